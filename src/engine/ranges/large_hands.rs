//! Two hands of more than two cards, and a board. There are then more hands than boards, so a column holds hands, and
//! the boards are taken one at a time.

use std::sync::Arc;

use num_traits::ToPrimitive;

use super::meeting::Meeting;
use super::overlaps::{OnBoard, Overlaps, Scratch};
use super::pairs::Counts;
use crate::base::number::binomial;
use crate::base::vector::{Column, ROWS};
use crate::cards::{HandRange, RangeHand};
use crate::engine::enumerate::{ChunkedWalk, Rows, Walk};
use crate::engine::job::Job;
use crate::engine::tally::{Probes, Summary};
use crate::engine::work::{CHUNK_COST, Chunks, Worker};
use crate::expr::columns::{Machine, Program};

const LARGEST_HAND: usize = 6;
/// Nominal nanoseconds for one hand on one board: to place and sort it, and for each counter and each tag of one.
const HAND_COST: f64 = 20.0;
const COUNTER_COST: f64 = 0.8;
const TAG_COST: f64 = 0.05;
/// For a board, whatever its hands.
const BOARD_COST: f64 = 2e4;
/// To find the counter of one subset of one hand.
const LISTING_COST: f64 = 15.0;

pub struct LargeHands {
    meeting: Meeting,
    /// `None` for random cards, whose hands are listed only if the plan is taken.
    ranges: [Option<Arc<HandRange>>; 2],
    sizes: [usize; 2],
}

impl LargeHands {
    /// `None` unless a range has more than two cards a hand.
    pub fn new(job: &Job, probes: &Probes) -> Option<LargeHands> {
        let layout = job.layout();
        layout.ranges.iter().find(|(_, range)| range.hand_size() > 2)?;
        let meeting = Meeting::new(job, probes, |size| size <= LARGEST_HAND)?;
        let places = meeting.contest.sides.each_ref().map(|side| side.place);
        let range =
            |place| layout.ranges.iter().find(|(ranged, _)| *ranged == place).map(|(_, range)| Arc::clone(range));
        Some(LargeHands { meeting, ranges: places.map(range), sizes: places.map(|place| layout.sizes[place]) })
    }

    fn hands(&self, side: usize) -> f64 {
        let any =
            || binomial(self.meeting.boards.route.layout.free.len(), self.sizes[side]).to_f64().unwrap_or(f64::MAX);
        self.ranges[side].as_ref().map_or_else(any, |range| range.hands().len() as f64)
    }

    fn subsets(&self, side: usize) -> f64 {
        self.hands(side) * f64::from(1 << self.sizes[side])
    }

    pub fn boards(&self) -> f64 {
        self.meeting.boards.rows()
    }

    /// A bound on the lists of counters and on the hands, with one thread's counters.
    pub fn bytes(&self) -> f64 {
        let counters = self.subsets(0).min(self.subsets(1));
        4.0 * (self.subsets(0) + self.subsets(1)) + 40.0 * (self.hands(0) + self.hands(1)) + 24.0 * counters
    }

    fn board_cost(&self) -> f64 {
        let valuing = |side: usize| {
            let programs = &self.meeting.programs[side];
            self.hands(side).max(ROWS as f64) * (HAND_COST + programs.tags.step_cost() + programs.value.step_cost())
        };
        let reading = 3.0 * self.subsets(0) * (COUNTER_COST + TAG_COST * (self.meeting.tags(1) - 1) as f64);
        BOARD_COST + valuing(0) + valuing(1) + reading + COUNTER_COST * self.subsets(1)
    }

    /// Rough nanoseconds.
    pub fn cost(&self) -> f64 {
        let listing = LISTING_COST * (self.subsets(0) + self.subsets(1));
        self.meeting.boards.cost() + listing + self.boards() * self.board_cost()
    }

    /// The boards in a chunk, unless stored work says otherwise.
    pub fn chunk_size(&self) -> u64 {
        ((CHUNK_COST / self.board_cost()) as u64).max(1)
    }

    pub fn into_chunks(self, probes: Arc<Probes>, chunk_size: u64) -> impl Chunks {
        let free = self.meeting.boards.route.layout.free;
        let ranges = [0, 1]
            .map(|side| self.ranges[side].clone().unwrap_or_else(|| Arc::new(HandRange::any(free, self.sizes[side]))));
        let hands = [ranges[0].hands(), ranges[1].hands()];
        Boards {
            overlaps: Overlaps::new(hands),
            blocks: hands.map(|hands| hands.chunks(ROWS).map(block).collect()),
            walk: ChunkedWalk::new(Walk::new(&self.meeting.boards.route), chunk_size.into()),
            meeting: self.meeting,
            ranges,
            probes,
        }
    }
}

/// A column of hands, as the planes of a place.
type Block = [Column<u16>; 4];

fn block(hands: &[RangeHand]) -> Block {
    // The last hand fills the spare rows, so that they are no dearer than the others.
    [0, 1, 2, 3].map(|plane| Column(std::array::from_fn(|row| hands[row.min(hands.len() - 1)].plane(plane))))
}

struct Boards {
    meeting: Meeting,
    ranges: [Arc<HandRange>; 2],
    blocks: [Vec<Block>; 2],
    overlaps: Overlaps,
    probes: Arc<Probes>,
    walk: ChunkedWalk<u64>,
}

impl Chunks for Boards {
    fn count(&self) -> u64 {
        self.walk.chunks()
    }

    fn worker(&self) -> Box<dyn Worker + '_> {
        Box::new(BoardWorker {
            boards: self,
            rows: Rows::new(&self.meeting.boards.program),
            machines: self.meeting.machines(),
            on_board: Default::default(),
            scratch: Scratch::default(),
            counts: self.meeting.empty_counts(),
        })
    }
}

struct BoardWorker<'a> {
    boards: &'a Boards,
    rows: Rows<'a, u64>,
    /// For each side, that of its tags and that of its value.
    machines: [[Machine<'a>; 2]; 2],
    on_board: [OnBoard; 2],
    scratch: Scratch,
    counts: Counts,
}

impl Boards {
    /// Sets `keys` to what `program` gives for each hand of a side. `board` has the cards of each of its places.
    fn run_hands(
        &self,
        side: usize,
        board: &[RangeHand],
        program: &Program,
        machine: &mut Machine,
        keys: &mut Vec<u16>,
    ) {
        let planes = self.meeting.boards.planes();
        for (cards, &place) in board.iter().zip(&self.meeting.boards.places) {
            for plane in 0..planes {
                machine.deals().cards[place * planes + plane].fill(cards.plane(plane));
            }
        }
        machine.deals().live.fill(1);
        keys.clear();
        for block in &self.blocks[side] {
            let place = self.meeting.contest.sides[side].place;
            for (column, hands) in machine.deals().cards[place * planes..][..planes].iter_mut().zip(block) {
                column.copy_from_slice(&hands[..]);
            }
            machine.run();
            keys.extend_from_slice(&machine.keys(&program.readouts[0])[..]);
        }
        keys.truncate(self.ranges[side].hands().len());
    }

    fn value_hands(
        &self,
        side: usize,
        board: &[RangeHand],
        [tagger, valuer]: &mut [Machine; 2],
        on_board: &mut OnBoard,
    ) {
        let programs = &self.meeting.programs[side];
        if on_board.tags.is_empty() || !self.meeting.contest.sides[side].has_fixed_tags {
            self.run_hands(side, board, &programs.tags, tagger, &mut on_board.tags);
        }
        self.run_hands(side, board, &programs.value, valuer, &mut on_board.values);
        let taken = board.iter().fold(0, |taken, place| taken | place.slots);
        let shift = self.meeting.shift(side);
        for (value, hand) in on_board.values.iter_mut().zip(self.ranges[side].hands()) {
            *value = if hand.slots & taken == 0 { value.wrapping_add(shift) } else { 0 };
        }
    }
}

impl Worker for BoardWorker<'_> {
    fn run(&mut self, chunk: u64) -> u64 {
        let boards = self.boards;
        let hands = [boards.ranges[0].hands(), boards.ranges[1].hands()];
        let walked = boards.walk.run(chunk, &mut self.rows, &mut |dealt, live, weights| {
            for row in 0..live {
                let cards = |place| RangeHand { slots: dealt.place(place, row).words()[0], weight: 1 };
                let board: Vec<RangeHand> = (0..boards.meeting.boards.places.len()).map(cards).collect();
                for side in 0..2 {
                    boards.value_hands(side, &board, &mut self.machines[side], &mut self.on_board[side]);
                }
                let weight = weights.map_or(1, |weights| weights[row]);
                boards.overlaps.count(hands, &self.on_board, weight, &mut self.scratch, &mut self.counts);
            }
        });
        walked.saturating_mul((hands[0].len() * hands[1].len()) as u64)
    }

    /// Its counts are an array of a fixed size.
    fn held_rows(&self) -> usize {
        0
    }

    fn take(&mut self) -> Summary {
        self.boards.meeting.take(&mut self.counts, &self.boards.probes)
    }
}

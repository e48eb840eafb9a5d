//! Two hands of two cards, and a board: walks the boards once, values each hand once a board, and counts the pairs.

use std::num::Wrapping;
use std::sync::Arc;

use itertools::Itertools;

use super::board_route::two_card_hands;
use super::count::Count;
use super::meeting::Meeting;
use super::pairs::{ByColumns, Counts, Hand, Spaced, Valued};
use super::sweeper::Sweeper;
use crate::base::vector::{Column, Level, ROWS};
use crate::cards::{RangeHand, Slot};
use crate::engine::enumerate::{ChunkedWalk, Rows, Walk};
use crate::engine::job::Job;
use crate::engine::tally::{Probes, Summary};
use crate::engine::work::{Chunks, Worker};
use crate::expr::columns::Machine;

/// Nominal nanoseconds on one board: for a pair in vector lanes, a hand in a sweep, and a tag of a hand in a sweep.
const PAIR_COST: f64 = 0.06;
const SWEPT_HAND_COST: f64 = 10.0;
const SWEPT_TAG_COST: f64 = 0.3;
/// And to put a hand into a row.
const PLACING_COST: f64 = 0.3;
/// Expected nanoseconds in a sweep: to visit a first hand, and for each tag then; to pass a hand; and to clear a tag.
const VISIT_COST: f64 = 14.0;
const VISITED_TAG_COST: f64 = 1.0;
const ARRANGING_COST: f64 = 4.0;
const CLEARED_TAG_COST: f64 = 10.0;
/// To turn the counts of a pair of tags into sums.
const CELL_COST: f64 = 100.0;
/// How much longer than its nominal cost the work in columns takes.
const SLOWNESS: f64 = 1.5;
/// The most columns in a chunk. A chunk ends with a column that is not full, so it should hold many.
const CHUNK_COLUMNS: u64 = 16;
const LONGEST_CHUNK: f64 = 2e8;
/// Narrow counts are used if they hold at least so many boards between two emptyings.
const FEWEST_BOARDS: u64 = 256;
/// With fewer, finding out how narrow they can be takes longer than it saves.
const MANY_BOARDS: f64 = 5000.0;

pub struct SharedZone {
    meeting: Meeting,
    hands: [Vec<Hand>; 2],
    pub compares_columns: bool,
    /// Rough nanoseconds a board: to value all hands, and in all.
    valuing_cost: f64,
    board_cost: f64,
}

impl SharedZone {
    pub fn new(job: &Job, probes: &Probes) -> Option<SharedZone> {
        let meeting = Meeting::new(job, probes, |size| size == 2)?;
        let Meeting { contest, programs, .. } = &meeting;
        let hands = contest.sides.each_ref().map(|side| {
            let hand = |hand: &RangeHand| Hand { cards: hand.two_slots().map(|slot| slot as u8), weight: hand.weight };
            two_card_hands(job.layout(), side.place).iter().map(hand).collect_vec()
        });

        let [first, second] = hands.each_ref().map(|hands| hands.len() as f64);
        let valuing = |side: usize| {
            let tagging = if contest.sides[side].has_fixed_tags { 0.0 } else { programs[side].tags.step_cost() };
            hands[side].len() as f64 * (PLACING_COST + tagging + programs[side].value.step_cost())
        };
        let sweeping = SWEPT_HAND_COST * (first + second) + SWEPT_TAG_COST * (first + 20.0) * meeting.tags(1) as f64;
        let comparing = if contest.has_fixed_tags() { PAIR_COST * first * second } else { f64::MAX };
        Some(SharedZone {
            valuing_cost: valuing(0) + valuing(1),
            board_cost: valuing(0) + valuing(1) + sweeping.min(comparing),
            compares_columns: comparing < sweeping,
            meeting,
            hands,
        })
    }

    #[cfg(test)]
    pub fn can_compare_columns(&self) -> bool {
        self.meeting.contest.has_fixed_tags()
    }

    pub fn boards(&self) -> f64 {
        self.meeting.boards.rows()
    }

    /// Rough nanoseconds. A column costs the same however few boards it has.
    pub fn cost(&self) -> f64 {
        self.meeting.boards.cost() + self.meeting.boards.rows() * self.board_cost + ROWS as f64 * self.valuing_cost
    }

    /// What it really takes, in nanoseconds.
    pub fn expected_cost(&self) -> f64 {
        let [first, second] = self.hands.each_ref().map(|hands| hands.len() as f64);
        let passes = if self.meeting.compares_values() { 3.0 } else { 1.0 };
        let sweeping = passes * first * (VISIT_COST + VISITED_TAG_COST * self.meeting.tags(1) as f64)
            + (passes + 1.0) * (first + second) * ARRANGING_COST
            + CLEARED_TAG_COST * self.meeting.tags(1) as f64;
        let pairing = if self.compares_columns { PAIR_COST * first * second * SLOWNESS } else { sweeping };
        let reading_cells = CELL_COST * (self.meeting.tags(0) * self.meeting.tags(1)) as f64;
        let valuing = self.valuing_cost * SLOWNESS * (self.meeting.boards.rows() + ROWS as f64);
        self.meeting.boards.cost() + self.meeting.boards.rows() * pairing + valuing + reading_cells
    }

    /// The most that a side's hands with one tag can weigh on a board.
    fn heaviest_tag(&self, side: usize) -> u64 {
        let (hands, own) = (&self.hands[side], &self.meeting.contest.sides[side]);
        if !own.has_fixed_tags || self.boards() < MANY_BOARDS {
            return hands.iter().map(|hand| hand.weight).sum();
        }
        let program = &self.meeting.programs[side].tags;
        let mut machine = Machine::new(program, Level::current());
        machine.deals().live.fill(1);
        let mut weights = vec![0; self.meeting.tags(side)];
        for hand in hands {
            self.meeting.boards.lay(hand.whole(), own.place, &mut machine);
            machine.run();
            weights[usize::from(machine.keys(&program.readouts[0])[0])] += hand.weight;
        }
        weights.into_iter().max().unwrap_or(0)
    }

    /// The boards in a chunk, unless stored work says otherwise.
    pub fn chunk_size(&self) -> u64 {
        let columns = (LONGEST_CHUNK / (self.board_cost * ROWS as f64)) as u64;
        columns.clamp(1, CHUNK_COLUMNS) * ROWS as u64
    }

    pub fn into_chunks(self, probes: Arc<Probes>, chunk_size: u64) -> impl Chunks {
        Boards {
            walk: ChunkedWalk::new(Walk::new(&self.meeting.boards.route), chunk_size.into()),
            greatest_count: self.heaviest_tag(0) * self.heaviest_tag(1),
            plan: self,
            probes,
        }
    }
}

struct Boards {
    plan: SharedZone,
    probes: Arc<Probes>,
    walk: ChunkedWalk<u64>,
    /// On one board, for one pair of tags.
    greatest_count: u64,
}

impl Chunks for Boards {
    fn count(&self) -> u64 {
        self.walk.chunks()
    }

    fn worker(&self) -> Box<dyn Worker + '_> {
        match self.greatest_count.saturating_mul(FEWEST_BOARDS) {
            ..=0xffff => Box::new(self.worker_with::<Wrapping<i16>>()),
            0x1_0000..=0xffff_ffff => Box::new(self.worker_with::<Wrapping<i32>>()),
            _ => Box::new(self.worker_with::<Wrapping<i64>>()),
        }
    }
}

impl Boards {
    fn worker_with<C: Count>(&self) -> BoardWorker<'_, C> {
        let plan = &self.plan;
        let valued = [0, 1].map(|side| {
            let columns = vec![Spaced::default(); plan.hands[side].len()];
            let tags = if plan.meeting.contest.sides[side].has_fixed_tags { Vec::new() } else { columns.clone() };
            Valued { values: columns, tags, fixed_tags: Vec::new() }
        });
        BoardWorker {
            boards: self,
            rows: Rows::new(&plan.meeting.boards.program),
            machines: plan.meeting.machines(),
            valued,
            sweeper: Sweeper::new([&plan.hands[0], &plan.hands[1]], &plan.meeting, self.greatest_count),
            counts: plan.meeting.empty_counts(),
        }
    }
}

struct BoardWorker<'a, C> {
    boards: &'a Boards,
    rows: Rows<'a, u64>,
    machines: [[Machine<'a>; 2]; 2],
    valued: [Valued; 2],
    sweeper: Sweeper<C>,
    counts: Counts,
}

/// Runs `machine` for each of one side's hands on the boards that `boards` holds, and hands it to `read`.
fn for_each_hand(
    plan: &SharedZone,
    side: usize,
    boards: &Machine,
    machine: &mut Machine,
    mut read: impl FnMut(usize, &Machine),
) {
    let place = plan.meeting.contest.sides[side].place;
    plan.meeting.boards.copy(boards, machine);
    for (at, hand) in plan.hands[side].iter().enumerate() {
        plan.meeting.boards.lay(hand.whole(), place, machine);
        machine.run();
        read(at, machine);
    }
}

fn value_hands(
    plan: &SharedZone,
    side: usize,
    boards: &Machine,
    [tagger, valuer]: &mut [Machine; 2],
    valued: &mut Valued,
) {
    let programs = &plan.meeting.programs[side];
    let (tags, value) = (&programs.tags.readouts[0], &programs.value.readouts[0]);
    if !valued.tags.is_empty() {
        for_each_hand(plan, side, boards, tagger, |at, machine| valued.tags[at].rows.clone_from(machine.keys(tags)));
    } else if valued.fixed_tags.is_empty() {
        for_each_hand(plan, side, boards, tagger, |_, machine| valued.fixed_tags.push(machine.keys(tags)[0]));
    }
    let shift = plan.meeting.shift(side);
    let on_board = plan.meeting.boards.taken(boards);
    for_each_hand(plan, side, boards, valuer, |at, machine| {
        let [(one, first), (other, second)] = plan.hands[side][at]
            .cards
            .map(|card| Slot::new(card.into()))
            .map(|card| (card.bit(), &on_board[card.plane()]));
        let (keys, out) = (machine.keys(value), &mut valued.values[at].rows);
        machine.level().run(
            #[inline(always)]
            move || {
                out.set(|row| {
                    keys[row].wrapping_add(shift)
                        & u16::from(first[row] & one | second[row] & other == 0).wrapping_neg()
                })
            },
        );
    });
}

impl<C: Count> Worker for BoardWorker<'_, C> {
    fn run(&mut self, chunk: u64) -> u64 {
        let Boards { plan, walk, .. } = self.boards;
        let hands = [&plan.hands[0][..], &plan.hands[1][..]];
        let boards = walk.run(chunk, &mut self.rows, &mut |boards, live, weights| {
            (0..2).for_each(|side| value_hands(plan, side, boards, &mut self.machines[side], &mut self.valued[side]));
            let weight = |row: usize| if row < live { weights.map_or(1, |weights| weights[row]) } else { 0 };
            if plan.compares_columns {
                let weights = Column(std::array::from_fn(|row| weight(row) as u16));
                boards.level().run_lanes(ByColumns {
                    hands,
                    valued: &self.valued,
                    weights: &weights,
                    counts: &mut self.counts,
                });
            } else {
                (0..live).for_each(|row| {
                    self.sweeper.sweep(boards.level(), hands, &self.valued, (row, weight(row)), &mut self.counts)
                });
            }
        });
        boards * (hands[0].len() * hands[1].len()) as u64
    }

    /// Its counts are an array of a fixed size.
    fn held_rows(&self) -> usize {
        0
    }

    fn take(&mut self) -> Summary {
        self.sweeper.empty_into(&mut self.counts);
        self.boards.plan.meeting.take(&mut self.counts, &self.boards.probes)
    }
}

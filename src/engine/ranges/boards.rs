//! The boards of a job, up to suits, and the valuing of one hand on a column of them.

use itertools::Itertools;

use crate::base::vector::{Column, ROWS};
use crate::cards::{PLANE_BITS, RangeHand, Slot};
use crate::engine::classes::Classes;
use crate::engine::enumerate::{CaseSpace, CaseWalk, ChunkedWalk};
use crate::engine::job::Job;
use crate::engine::symmetry::suit_families;
use crate::expr::columns::{Machine, Program, Readout};
use crate::expr::graph::{Graph, Layout};

/// The value of a hand that cannot be dealt with a board. It is above all others, also in signed lanes.
pub const DEAD: u16 = i16::MAX as u16;

pub struct Boards {
    /// The places that make up a board, among those of the job.
    pub places: Vec<usize>,
    pub space: CaseSpace,
    /// It computes nothing; the walk needs a machine to fill.
    pub program: Program,
}

impl Boards {
    pub fn new(job: &Job, player_places: &[usize]) -> Option<Boards> {
        let layout = job.layout();
        let suits = job.deck.ordinary()?.suit_sets();
        let places = (0..layout.stored().len()).filter(|place| !player_places.contains(place)).collect_vec();
        let mut sizes = places.iter().map(|&place| layout.sizes[place]).collect_vec();
        sizes.push(layout.free.len() - sizes.iter().sum::<usize>());
        let mut boards = Layout::new(layout.free, sizes);
        for (place, range) in &layout.ranges {
            if let Some(own_place) = places.iter().position(|board| board == place) {
                boards.ranges.push((own_place, range.clone()));
            }
        }

        let families = suit_families(&job.graph, &job.roots(), &suits);
        let mut space = CaseSpace::by_suits(&boards, &Classes::singletons(layout.free), &suits, families)?;
        for (_, range) in &boards.ranges {
            space.rows *= range.hands().len() as f64;
        }
        Some(Boards { places, space, program: Program::new(&Graph::new(boards), &[], &[]) })
    }

    /// About how many there are.
    pub fn count(&self) -> f64 {
        self.space.rows
    }

    /// Nanoseconds for the walk alone.
    pub fn cost(&self) -> f64 {
        self.space.cost([&self.program])
    }

    pub fn walk(&self, chunk_size: u64) -> ChunkedWalk<u64> {
        ChunkedWalk::new(CaseWalk::new(&self.space), chunk_size.into())
    }

    pub fn planes(&self) -> usize {
        self.space.layout.free.planes()
    }

    /// Gives a machine for the whole job the boards that the walk has put into `walked`.
    pub fn copy(&self, walked: &Machine, machine: &mut Machine) {
        let planes = self.planes();
        for ((from, &to), plane) in self.places.iter().enumerate().cartesian_product(0..planes) {
            machine.deals().cards[to * planes + plane].copy_from_slice(&walked.dealt()[from * planes + plane][..]);
        }
        machine.deals().live.copy_from_slice(&walked.live()[..]);
    }

    /// The boards in `walked`, but only in the rows that are `live`.
    pub fn column(&self, walked: &Machine, live: &Column<u16>) -> BoardColumn {
        let mut planes = vec![Column([0; ROWS]); self.planes()];
        for (at, of_place) in walked.dealt().iter().enumerate() {
            for (all, own) in planes[at % self.planes()].iter_mut().zip(of_place.iter()) {
                *all |= own;
            }
        }
        BoardColumn { live: live.clone(), planes }
    }
}

/// A board in each row.
pub struct BoardColumn {
    /// 1 in the rows that have one.
    pub live: Column<u16>,
    /// For each plane, the cards of all the board's places.
    planes: Vec<Column<u16>>,
}

impl BoardColumn {
    /// A bit for each card of the board in one row.
    pub fn cards(&self, row: usize) -> u64 {
        self.planes.iter().rfold(0, |cards, plane| cards << PLANE_BITS | u64::from(plane[row]))
    }

    /// Runs a machine that holds these boards, with a hand of two cards in `place`. The rows in which the board has a
    /// blocker of the hand are not live.
    #[inline(always)]
    pub fn run_with(&self, hand: RangeHand, place: usize, machine: &mut Machine) {
        let [low, high] = hand.two_slots().map(|card| Slot::new(card as usize));
        let (low_plane, high_plane) = (&self.planes[low.plane()], &self.planes[high.plane()]);
        let is_free = |row: usize| low_plane[row] & low.bit() | high_plane[row] & high.bit() == 0;
        machine.deals().live.set(|row| self.live[row] & u16::from(is_free(row)));

        let planes = self.planes.len();
        for (plane, column) in machine.deals().cards[place * planes..][..planes].iter_mut().enumerate() {
            // Hands come in order, so most planes are as the last hand left them.
            if column[0] != hand.plane(plane) {
                column.fill(hand.plane(plane));
            }
        }
        machine.run();
    }
}

/// After a run, sets `values` to the keys of the readout plus `shift`, and to [`DEAD`] in the rows that are not live.
#[inline(always)]
pub fn read_values(machine: &Machine, readout: Option<&Readout>, shift: u16, values: &mut Column<u16>) {
    const ZEROS: &Column<u16> = &Column([0; ROWS]);
    let (live, keys) = (machine.live(), readout.map_or(ZEROS, |readout| machine.keys(readout)));
    values.set(|row| std::hint::select_unpredictable(live[row] != 0, keys[row].wrapping_add(shift), DEAD));
}

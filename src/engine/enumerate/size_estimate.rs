//! Estimates the time and memory of an enumeration from a few random paths through its tree (Knuth's estimator).
//!
//! A walk costs more than its rows. Its patterns are listed beforehand, and each run of rows has a cost to set up,
//! which dominates where the runs are short.

use rand::RngExt;
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::Scan;
use super::case_space::{CaseSpace, room};
use super::shares::{Shares, Sizes, WaysByRoom, fits, minus};
use crate::cards::CardSet;
use crate::engine::cost::Cost;
use crate::expr::graph::Layout;

const PATHS: usize = 48;
const MOST_CANDIDATES: usize = 1 << 20;
/// With fewer rows than this a walk is quick, whatever its shape.
const FEW_ROWS: f64 = 1000.0;

const PATTERN_COST: Cost = Cost::nanoseconds(500.0);
/// To see whether a group of holdings fits what the parts before it have left.
const CANDIDATE_COST: Cost = Cost::nanoseconds(4.0);
/// To set up a run of rows, and more for each column of the deal and each part.
const RUN_COST: Cost = Cost::nanoseconds(40.0);
const COLUMN_COST: Cost = Cost::nanoseconds(4.0);
/// To copy one column of one row.
const COPY_COST: Cost = Cost::nanoseconds(0.05);
/// To list a group of holdings, for each column of the deal and a few more.
const GROUP_COST: Cost = Cost::nanoseconds(100.0);
const GROUP_BYTES: f64 = 60.0;
const PATTERN_BYTES: f64 = 100.0;
const HOLDING_BYTES: f64 = 40.0;

#[derive(Default)]
pub struct SizeEstimate {
    patterns: f64,
    candidates: f64,
    /// The mean length of a run of rows.
    run_length: f64,
    holdings: f64,
    /// The groups of holdings, each counted once for each of its lists.
    lists: f64,
    /// The same of the groups that are made on the way to those, and dropped again.
    passing_lists: f64,
    /// What finding all this took.
    pub survey: Cost,
}

/// The holdings of a part that give the places the same numbers of cards.
struct HoldingGroup {
    sizes: Sizes,
    holdings: f64,
}

impl SizeEstimate {
    pub fn of(space: &CaseSpace) -> SizeEstimate {
        let mut small = SizeEstimate { run_length: 16.0, holdings: space.holdings, ..SizeEstimate::default() };
        let all_room = room(&space.layout);
        if space.rows < FEW_ROWS {
            return small;
        }
        let parts = space.parts.iter().map(|classes| small.survey_part(classes, &space.layout));
        let Some(mut parts) = parts.collect::<Option<Vec<_>>>() else { return small };
        if let Some((place, least)) = space.floor {
            parts[0].retain(|group| group.sizes[place] >= least);
        }
        let longest_range = space.layout.ranges.iter().map(|(_, range)| range.hands().len() as f64).fold(1.0, f64::max);

        // A part with very many groups takes fewer paths, so that planning stays quick.
        let paths_taken = (MOST_CANDIDATES / parts.iter().map(Vec::len).sum::<usize>().max(1)).clamp(1, PATHS);
        let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
        let lists = parts.iter().map(Vec::len).sum::<usize>() as f64 * lists_a_group(&space.layout);
        let mut size_estimate = SizeEstimate { lists, ..small };
        let (mut rows, mut runs) = (0.0, 0.0);
        for _ in 0..paths_taken {
            let mut room = all_room.clone();
            // How many paths this one stands for.
            let mut paths = 1.0 / (paths_taken as f64 * f64::from(space.arrangements()));
            let (mut product, mut longest) = (1.0, longest_range);
            for (at, part) in parts.iter().enumerate() {
                let fitting: Vec<&HoldingGroup> = part.iter().filter(|group| fits(&group.sizes, &room)).collect();
                // The last part has to fill the places, and finds its one group directly.
                if at + 1 < parts.len() {
                    size_estimate.candidates += paths * part.len() as f64;
                }
                paths *= fitting.len() as f64;
                if fitting.is_empty() {
                    break;
                }
                let group = fitting[random.random_range(0..fitting.len())];
                room = minus(&room, &group.sizes);
                product *= group.holdings;
                longest = longest.max(group.holdings);
            }
            size_estimate.patterns += paths;
            rows += paths * product * longest_range;
            runs += paths * product * longest_range / longest;
        }
        size_estimate.run_length = if runs > 0.0 { rows / runs } else { small.run_length };
        size_estimate
    }

    /// The groups of one part. `None` if there are too many to count.
    fn survey_part(&mut self, classes: &[CardSet], layout: &Layout) -> Option<Vec<HoldingGroup>> {
        let all_room = room(layout);
        let mut ways_by_room = WaysByRoom::new(&all_room);
        for &class in classes {
            let next = ways_by_room.with(class, f64::INFINITY)?;
            // Each share of the class that is met gets a group of its own, which is joined to those in hand.
            let shares = Shares::new(class.len(), &all_room).count().min((next.steps() - ways_by_room.steps()) as f64);
            self.passing_lists += (ways_by_room.rooms() as f64 + shares) * lists_a_group(layout);
            ways_by_room = next;
        }
        self.survey = self.survey + ways_by_room.cost();
        let group = |(room, holdings): (&Sizes, f64)| HoldingGroup { sizes: minus(&all_room, room), holdings };
        Some(ways_by_room.sorted_entries().into_iter().map(group).collect())
    }

    pub fn bytes(&self) -> f64 {
        self.patterns * PATTERN_BYTES + self.holdings * HOLDING_BYTES + self.lists * GROUP_BYTES
    }

    pub fn expected_cost(&self, scan: &Scan) -> Cost {
        let space = &scan.space;
        let columns = columns(&space.layout);
        let run = RUN_COST + COLUMN_COST * (columns * (1.0 + space.parts.len() as f64 / 4.0));
        let row = run * (1.0 / self.run_length) + COPY_COST * columns;
        let walking = row * (space.rows * scan.evaluations.len() as f64);
        let grouping = GROUP_COST * (self.lists + self.passing_lists);
        let preparing = grouping + PATTERN_COST * self.patterns + CANDIDATE_COST * self.candidates;
        Cost::nanoseconds(scan.cost()) + walking + preparing
    }
}

/// The least that listing the holdings of some cards takes, however few classes they have.
pub fn grouping_cost(cards: CardSet, layout: &Layout) -> Cost {
    // Each group is made from a passing one.
    let groups = 2.0 * Shares::new(cards.len(), &room(layout)).count();
    GROUP_COST * (groups * lists_a_group(layout))
}

fn columns(layout: &Layout) -> f64 {
    (layout.stored().len() * layout.free.planes()) as f64
}

fn lists_a_group(layout: &Layout) -> f64 {
    columns(layout) + 4.0
}

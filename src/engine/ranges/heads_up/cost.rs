//! The time and the memory that a heads-up showdown takes, and the size of its chunks. Times are in nanoseconds.

use super::pairwise::LONG_GROUP;
use super::plan::HeadsUp;
use super::player::Player;
use crate::base::vector::ROWS;

/// To put a hand into a row.
const PLACING_COST: f64 = 0.3;
/// How much longer valuing takes than the steps of its programs say.
const VALUING_SLOWNESS: f64 = 1.5;
/// To compare two hands on one board, in vector lanes.
const PAIR_COST: f64 = 0.09;
/// And to add up the comparisons of one hand with one bucket.
const PAIRED_BUCKET_COST: f64 = 0.3;
/// To look a hand up among many alike ones and to compare it with those that it blocks; and to list one of those.
const LOOKUP_COST: f64 = 6.0;
const LISTED_HAND_COST: f64 = 1.5;
/// In a sweep: to list and sort a hand, to visit one of its counters, and to read one bucket of a counter.
const SORTING_COST: f64 = 10.0;
const COUNTER_COST: f64 = 2.0;
const BUCKET_COST: f64 = 0.04;
/// For a board in a sweep, whatever its hands.
const BOARD_COST: f64 = 200.0;
/// To find the counter of one subset of one hand.
const LISTING_COST: f64 = 15.0;
/// To turn the counts of a pair of buckets into sums.
const SUMMING_COST: f64 = 100.0;

impl HeadsUp {
    pub fn cost(&self) -> f64 {
        let [hero, villain] = &self.players;
        let valuing = VALUING_SLOWNESS * (hero.valuing_cost() + villain.valuing_cost());
        let on_boards = match self.is_pairwise {
            // A column costs the same however few boards it has.
            true => valuing * (self.boards() + ROWS as f64) + self.pairwise_cost() * self.boards(),
            false => (valuing + self.sweep_cost()) * self.boards(),
        };
        let listing = LISTING_COST * (hero.subsets() + villain.subsets());
        let summing = SUMMING_COST * (hero.buckets * villain.buckets) as f64;
        self.boards.cost() + listing + on_boards + summing
    }

    /// On one board, once the hands are valued.
    pub(super) fn pairwise_cost(&self) -> f64 {
        let [hero, villain] = &self.players;
        let is_looked_up = villain.are_hands_alike() && villain.hands > LONG_GROUP as f64;
        let of_pairs = if is_looked_up { LOOKUP_COST } else { PAIR_COST * villain.hands };
        let listing = if is_looked_up { LISTED_HAND_COST * villain.hands + BOARD_COST } else { 0.0 };
        listing + hero.hands * (of_pairs + PAIRED_BUCKET_COST * villain.buckets_on_a_board())
    }

    /// On one board, once the hands are valued.
    pub(super) fn sweep_cost(&self) -> f64 {
        let [hero, villain] = &self.players;
        let readings = if self.compares_values() { 3.0 } else { 1.0 };
        let reading = readings * hero.subsets() * (COUNTER_COST + BUCKET_COST * villain.buckets_on_a_board());
        BOARD_COST + SORTING_COST * (hero.hands + villain.hands) + COUNTER_COST * villain.subsets() + reading
    }

    /// A bound on the hands and their lists of counters, with one thread's counters.
    pub fn bytes(&self) -> f64 {
        let [hero, villain] = &self.players;
        let counters = hero.subsets().min(villain.subsets());
        4.0 * (hero.subsets() + villain.subsets()) + 80.0 * (hero.hands + villain.hands) + 24.0 * counters
    }

    /// The boards in a chunk. Stored work that does not give the size of its chunks was cut by this rule, so the rule
    /// has its own rough times, and does not follow the costs above.
    pub fn chunk_size(&self) -> u64 {
        let [hero, villain] = &self.players;
        if hero.cards > 2 || villain.cards > 2 {
            let valuing = |player: &Player| {
                let steps = 20.0 + player.bucket_program.step_cost() + player.value_program.step_cost();
                player.hands.max(ROWS as f64) * steps
            };
            let reading = 3.0 * hero.subsets() * (0.8 + 0.05 * (villain.buckets - 1) as f64);
            let board_time = 2e4 + valuing(hero) + valuing(villain) + reading + 0.8 * villain.subsets();
            return ((1e6 / board_time) as u64).max(1);
        }
        let sweep = 10.0 * (hero.hands + villain.hands) + 0.3 * (hero.hands + 20.0) * villain.buckets as f64;
        let pairwise = if self.can_be_pairwise() { 0.06 * hero.hands * villain.hands } else { f64::MAX };
        let board_time = hero.valuing_cost() + villain.valuing_cost() + sweep.min(pairwise);
        // A chunk ends with a column that is not full, so it should hold many.
        let columns = (2e8 / (board_time * ROWS as f64)) as u64;
        columns.clamp(1, 16) * ROWS as u64
    }
}

impl Player {
    /// For all hands on one board.
    fn valuing_cost(&self) -> f64 {
        let bucketing = if self.has_fixed_buckets { 0.0 } else { self.bucket_program.step_cost() };
        self.hands * (PLACING_COST + bucketing + self.value_program.step_cost())
    }

    /// A guess. A short range fills few of the possible buckets, as a pair alone is six hands.
    fn buckets_on_a_board(&self) -> f64 {
        (self.hands / 6.0).min(self.buckets as f64)
    }

    /// Those of all hands.
    fn subsets(&self) -> f64 {
        self.hands * f64::from(1 << self.cards)
    }
}

//! What the ways to draw the hands of several ranges have in common.

use num_bigint::BigUint;

use crate::base::vector::Level;
use crate::engine::sample::generator::RandomWords;

/// A proposal distribution for rejection sampling. An attempt gives each valid deal of the ranges with a chance of the
/// product of its hands' weights, divided by `frame`.
pub trait RangeProposal: Send + Sync {
    fn frame(&self) -> &BigUint;

    /// Modelled nanoseconds.
    fn attempt_cost(&self) -> f64;

    fn attempts(&self) -> Box<dyn Attempts + '_>;
}

/// One thread's attempts.
pub trait Attempts: Send {
    /// Makes `count` new ones, which is whole blocks of one column. `fitting` gets the numbers of those that succeed.
    fn make(&mut self, count: usize, words: &mut RandomWords, level: Level, fitting: &mut Vec<u16>);

    /// Writes a range's two cards in each of some attempts, as their places among the free cards.
    fn write(&self, range: usize, attempts: &[u16], cards: [&mut [u16]; 2]);
}

/// The indices of a hand's two cards among the `free` ones.
pub fn places(slots: u64, free: u64) -> [u8; 2] {
    [slots.trailing_zeros(), slots.ilog2()].map(|slot| (free & ((1 << slot) - 1)).count_ones() as u8)
}

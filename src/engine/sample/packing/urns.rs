//! Draws among weighted outcomes in one step, with exact chances: Walker's alias method.
//!
//! An urn has a power of two of cells. Random bits pick one, and further bits are compared with its threshold. Below
//! that the outcome is the cell's own, and above it its alias. A threshold is a fraction, of which only the first bits
//! fit a cell. In the rare case of a tie with those, the rest of the fraction decides.

use crate::engine::convolve::Randomness;
use crate::engine::tally::Weight;

/// An outcome has so many bits.
pub const OUTCOME_BITS: u32 = 24;
const THRESHOLD_BITS: u32 = 16;

/// Its own outcome and its alias, each with a byte of the threshold's first bits below it.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(8))]
pub struct Cell {
    own: u32,
    alias: u32,
}

impl Cell {
    fn new(threshold: u16, own: u32, alias: u32) -> Cell {
        let [low, high] = threshold.to_le_bytes().map(u32::from);
        Cell { own: own << 8 | high, alias: alias << 8 | low }
    }

    #[inline(always)]
    pub fn threshold(self) -> u32 {
        (self.own & 0xff) << 8 | self.alias & 0xff
    }

    #[inline(always)]
    pub fn outcome(self, is_own: bool) -> u32 {
        std::hint::select_unpredictable(is_own, self.own, self.alias) >> 8
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Chance {
    pub outcome: u32,
    pub weight: u64,
}

/// The cells of many urns, one after another.
#[derive(Debug, Default)]
pub struct Urns {
    pub cells: Vec<Cell>,
    /// For each cell, its threshold times the weight of its urn.
    thresholds: Vec<u64>,
    totals: Vec<Total>,
    /// Working lists: the cells that have too little weight, and those that have enough.
    short: Vec<usize>,
    full: Vec<usize>,
}

/// The weight of all the outcomes of an urn.
#[derive(Debug)]
struct Total {
    first_cell: usize,
    weight: u64,
}

impl Urns {
    /// The total weight, times twice the number of chances, fits 64 bits. If it is 0, the first outcome is certain.
    pub fn add(&mut self, chances: &[Chance]) {
        let count = chances.len().next_power_of_two();
        let total: u64 = chances.iter().map(|chance| chance.weight).sum();
        let first_cell = self.cells.len();
        self.totals.push(Total { first_cell, weight: total.max(1) });
        self.cells.resize(first_cell + count, Cell::new(0, chances[0].outcome, chances[0].outcome));
        self.thresholds.extend(chances.iter().map(|chance| chance.weight * count as u64));
        self.thresholds.resize(first_cell + count, 0);
        if total == 0 {
            return;
        }
        let (cells, thresholds) = (&mut self.cells[first_cell..], &mut self.thresholds[first_cell..]);
        let outcome = |at: usize| chances[at.min(chances.len() - 1)].outcome;

        // A cell has room for `total`. One with too little is filled up from one with too much, which is its alias.
        let (mut short, mut full) = (0, 0);
        self.short.resize(count, 0);
        self.full.resize(count, 0);
        for (at, &threshold) in thresholds.iter().enumerate() {
            (self.short[short], self.full[full]) = (at, at);
            short += usize::from(threshold < total);
            full += usize::from(threshold >= total);
        }
        while short > 0 {
            let (taker, giver) = (self.short[short - 1], self.full[full - 1]);
            let first_bits = (u128::from(thresholds[taker]) << THRESHOLD_BITS) / u128::from(total);
            cells[taker] = Cell::new(first_bits as u16, outcome(taker), outcome(giver));
            thresholds[giver] -= total - thresholds[taker];
            // A giver that has too little left takes the taker's place in the list.
            let is_short = thresholds[giver] < total;
            self.short[short - 1] = giver;
            short -= usize::from(!is_short);
            full -= usize::from(is_short);
        }
        for &own in &self.full[..full] {
            cells[own] = Cell::new(0, outcome(own), outcome(own));
        }
    }

    /// The outcome of a cell, if the random bits were just those of its threshold.
    #[cold]
    pub fn decide_tie(&self, cell: usize, random: &mut impl Randomness) -> u32 {
        let total = self.totals[self.totals.partition_point(|total| total.first_cell <= cell) - 1].weight;
        self.cells[cell].outcome(total.draw_below(|| random.word()) < self.rest_of_threshold(cell, total))
    }

    /// What follows the first bits of a cell's threshold, times the `total` of its urn.
    fn rest_of_threshold(&self, cell: usize, total: u64) -> u64 {
        ((u128::from(self.thresholds[cell]) << THRESHOLD_BITS) % u128::from(total)) as u64
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;
    use rand::RngExt;

    use super::*;

    #[test]
    fn every_outcome_has_exactly_the_chance_of_its_weight() {
        let (mut random, mut urns) = (crate::testing::generator(1), Urns::default());
        for _ in 0..300 {
            let (count, power) = (random.random_range(1..20), random.random_range(1..18));
            let mut weights = (0..count).map(|_| random.random_range(0..8u64).pow(power)).collect_vec();
            weights[random.random_range(0..count)] += 1;
            let first_cell = urns.cells.len();
            urns.add(&(0..).zip(&weights).map(|(outcome, &weight)| Chance { outcome, weight }).collect_vec());

            // Each cell has so many tickets for each value of the random bits.
            let total = weights.iter().sum::<u64>();
            let mut tickets = vec![0u128; count];
            for (at, cell) in urns.cells.iter().enumerate().skip(first_cell) {
                let own =
                    u128::from(cell.threshold()) * u128::from(total) + u128::from(urns.rest_of_threshold(at, total));
                tickets[cell.outcome(true) as usize] += own;
                tickets[cell.outcome(false) as usize] += (u128::from(total) << THRESHOLD_BITS) - own;
            }
            let scale = ((urns.cells.len() - first_cell) as u128) << THRESHOLD_BITS;
            assert_eq!(tickets, weights.iter().map(|&weight| u128::from(weight) * scale).collect_vec());
        }
    }
}

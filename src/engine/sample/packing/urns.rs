//! Draws among weighted outcomes in one step, with exact chances: Walker's alias method, in integers.

use crate::engine::convolve::Randomness;
use crate::engine::tally::Weight;

/// The cells of many urns.
#[derive(Clone, Debug, Default)]
pub struct Urns(Vec<AliasCell>);

/// A power of two of cells, each of which is as likely as the others.
#[derive(Clone, Copy, Debug)]
pub struct Urn {
    first_cell: u32,
    cell_bits: u32,
    /// The number of cells times the weight of all outcomes.
    tickets: u64,
}

/// Its tickets below `cut` give the first outcome, and the others the second.
#[derive(Clone, Copy, Debug)]
struct AliasCell {
    cut: u64,
    outcomes: [u32; 2],
}

#[derive(Clone, Copy, Debug)]
pub struct Chance {
    pub outcome: u32,
    pub weight: u64,
}

impl Urns {
    /// An urn whose weights add up to `total`, as `rest` takes what the `chances` leave. `total` is at least 1, and
    /// times twice the number of chances it fits 64 bits.
    pub fn add(&mut self, chances: &[Chance], rest: u32, total: u64) -> Urn {
        let left = total - chances.iter().map(|chance| chance.weight).sum::<u64>();
        let mut chances = chances.to_vec();
        chances.push(Chance { outcome: rest, weight: left });
        chances.retain(|chance| chance.weight > 0);
        let count = chances.len().next_power_of_two();
        chances.resize(count, Chance { outcome: rest, weight: 0 });

        let first_cell = self.0.len();
        self.0
            .extend(chances.iter().map(|own| AliasCell { cut: own.weight * count as u64, outcomes: [own.outcome; 2] }));
        let cells = &mut self.0[first_cell..];
        // A cell has room for `total` tickets. One with too few is filled up from one with too many.
        let (mut short, mut full): (Vec<usize>, Vec<usize>) = (0..count).partition(|&at| cells[at].cut < total);
        while let (Some(taker), Some(&giver)) = (short.pop(), full.last()) {
            cells[taker].outcomes[1] = cells[giver].outcomes[0];
            cells[giver].cut -= total - cells[taker].cut;
            if cells[giver].cut < total {
                short.extend(full.pop());
            }
        }
        Urn { first_cell: first_cell as u32, cell_bits: count.ilog2(), tickets: total * count as u64 }
    }

    #[inline(always)]
    pub fn cells(&self) -> AliasCells<'_> {
        AliasCells(&self.0)
    }
}

/// What a draw reads, in a form that a loop can keep in registers.
#[derive(Clone, Copy)]
pub struct AliasCells<'a>(&'a [AliasCell]);

impl AliasCells<'_> {
    /// `word` is uniform. In the rare case that it would bias the draw, others are taken from `spare`.
    #[inline(always)]
    pub fn draw(self, urn: Urn, word: u64, spare: &mut impl Randomness) -> u32 {
        let product = u128::from(word) * u128::from(urn.tickets);
        if (product as u64) < urn.tickets {
            return self.outcome(urn, careful_ticket(urn.tickets, word, spare));
        }
        self.outcome(urn, (product >> 64) as u64)
    }

    #[inline(always)]
    fn outcome(self, urn: Urn, ticket: u64) -> u32 {
        let cell = &self.0[urn.first_cell as usize + (ticket & ((1 << urn.cell_bits) - 1)) as usize];
        std::hint::select_unpredictable(ticket >> urn.cell_bits < cell.cut, cell.outcomes[0], cell.outcomes[1])
    }
}

#[cold]
fn careful_ticket(tickets: u64, word: u64, spare: &mut impl Randomness) -> u64 {
    let mut first = Some(word);
    tickets.draw_below(|| first.take().unwrap_or_else(|| spare.word()))
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;
    use rand::RngExt;

    use super::*;

    #[test]
    fn every_outcome_has_tickets_in_exact_proportion_to_its_weight() {
        let (mut random, mut urns) = (crate::testing::generator(1), Urns::default());
        for _ in 0..300 {
            let count = random.random_range(0..20);
            let mut weights = (0..=count).map(|_| random.random_range(0..4u64).pow(3)).collect_vec();
            weights[random.random_range(0..=count)] += 1;
            let chances = (0..count).map(|at| Chance { outcome: at as u32, weight: weights[at] }).collect_vec();
            let urn = urns.add(&chances, count as u32, weights.iter().sum());

            let mut tickets = vec![0; count + 1];
            for ticket in 0..urn.tickets {
                tickets[urns.cells().outcome(urn, ticket) as usize] += 1;
            }
            assert_eq!(tickets, weights.iter().map(|weight| weight << urn.cell_bits).collect_vec());
        }
    }
}

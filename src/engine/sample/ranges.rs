//! Draws the hands of ranges. Each is drawn on its own, and a deal in which two share a card is rejected whole: filling
//! one seat after another from what is left would favour the first.

use itertools::Itertools;

use crate::base::vector::{Column, ROWS};
use crate::engine::convolve::Randomness;
use crate::engine::tally::Weight;
use crate::expr::graph::Layout;

/// Rough nanoseconds to draw one hand.
const HAND_COST: f64 = 8.0;

#[derive(Clone, Debug)]
pub struct RangeDealer(Vec<Hands>);

#[derive(Clone, Debug)]
struct Hands {
    /// As places among the free cards.
    cards: Vec<[u8; 2]>,
    /// Running totals; empty if all weights are equal.
    weights: Vec<u64>,
}

impl RangeDealer {
    pub fn new(layout: &Layout) -> RangeDealer {
        let free = layout.free.iter().collect_vec();
        let hands = layout.ranges.iter().map(|(_, range)| {
            let place = |card| free.partition_point(|&earlier| earlier < card) as u8;
            let weights = range.hands().iter().map(|hand| hand.1);
            let running =
                weights.clone().scan(0, |total, weight| Some(std::mem::replace(total, *total + weight) + weight));
            Hands {
                cards: range.hands().iter().filter_map(|hand| hand.0.iter().map(place).collect_array()).collect(),
                weights: if weights.clone().all_equal() { Vec::new() } else { running.collect() },
            }
        });
        RangeDealer(hands.collect())
    }

    pub fn seats(&self) -> usize {
        2 * self.0.len()
    }

    pub fn cost(&self) -> f64 {
        HAND_COST * self.0.len() as f64
    }

    /// Sets each seat's pick, counted among the cards that earlier seats left, and whether the row's hands all fit.
    pub fn draw(&self, random: &mut impl Randomness, picks: &mut [Column<u16>], fits: &mut Column<u16>) {
        for row in 0..ROWS {
            let mut taken = 0u64;
            for (hands, picks) in self.0.iter().zip(picks.chunks_mut(2)) {
                let hand = match hands.weights.last() {
                    None => (hands.cards.len() as u64).draw_below(|| random.word()) as usize,
                    Some(total) => {
                        let draw = total.draw_below(|| random.word());
                        hands.weights.partition_point(|&up_to| up_to <= draw)
                    }
                };
                for (card, pick) in hands.cards[hand].into_iter().zip(picks) {
                    pick[row] = u16::from(card) - (taken & ((1 << card) - 1)).count_ones() as u16;
                    taken |= 1 << card;
                }
            }
            fits[row] = u16::from(taken.count_ones() as usize == self.seats());
        }
    }
}

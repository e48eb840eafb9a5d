//! Draws the hands of ranges plainly. Each is drawn on its own, and a deal in which two share a card is rejected whole:
//! filling one seat after another from what is left would favour the first.

use itertools::Itertools;

use crate::base::vector::{Column, ROWS};
use crate::cards::HandRange;
use crate::engine::convolve::Randomness;
use crate::engine::tally::Weight;
use crate::expr::graph::Layout;

/// Modelled nanoseconds to draw two cards of a hand.
const HAND_COST: f64 = 8.0;
/// The high bits of a draw by weight that are looked up. The hand is then seldom more than a few places on.
const GUIDE_BITS: u32 = 15;

/// The ranges' hands in a column of deals.
pub struct RangeColumns {
    /// Seat by seat, a card's place among the free cards.
    pub cards: Vec<Column<u16>>,
    /// 0 in the rows whose ranges share a card. Such a row is a deal that was drawn and rejected.
    pub fits: Box<Column<u16>>,
    /// The drawn deals that each row stands for: itself, and those that were rejected just before it and got no row.
    pub tries: Box<Column<u32>>,
}

impl RangeColumns {
    pub fn new(seats: usize) -> RangeColumns {
        RangeColumns { cards: vec![Column([0; ROWS]); seats], fits: Column::filled(1), tries: Column::filled(1) }
    }
}

#[derive(Clone, Debug)]
pub struct RangeDealer(Vec<Hands>);

#[derive(Clone, Debug)]
struct Hands {
    size: usize,
    count: u64,
    /// Hand after hand, as places among the free cards.
    cards: Vec<u8>,
    /// Running totals; empty if all weights are equal.
    weights: Vec<u64>,
    /// For each value of the high bits of a draw, the first hand that it can give.
    guide: Vec<u32>,
    low_bits: u32,
}

impl RangeDealer {
    pub fn new(layout: &Layout) -> RangeDealer {
        let free = layout.free.words()[0];
        let hands = layout.ranges.iter().map(|(_, range)| {
            let mut cards = Vec::new();
            for hand in range.hands() {
                HandRange::for_each_hand(hand.slots, 1, &mut |card| cards.push((free & (card - 1)).count_ones() as u8));
            }
            let weights = range.hands().iter().map(|hand| hand.weight);
            let running =
                weights.clone().scan(0, |total, weight| Some(std::mem::replace(total, *total + weight) + weight));
            let weights: Vec<u64> = if weights.clone().all_equal() { Vec::new() } else { running.collect() };
            let total = weights.last().copied().unwrap_or(0);
            let low_bits = (u64::BITS - total.leading_zeros()).saturating_sub(GUIDE_BITS);
            let mut guide = Vec::new();
            for (&up_to, hand) in weights.iter().zip(0..) {
                guide.resize(up_to.div_ceil(1 << low_bits) as usize, hand);
            }
            Hands { size: range.hand_size(), count: range.hands().len() as u64, cards, weights, guide, low_bits }
        });
        RangeDealer(hands.collect())
    }

    pub fn seats(&self) -> usize {
        self.0.iter().map(|hands| hands.size).sum()
    }

    pub fn cost(&self) -> f64 {
        HAND_COST * self.seats() as f64 / 2.0
    }

    #[inline(always)]
    pub fn draw(&self, random: &mut impl Randomness, RangeColumns { cards, fits, .. }: &mut RangeColumns) {
        let seats = self.seats();
        for row in 0..ROWS {
            let mut taken = 0u64;
            let mut columns = cards.iter_mut();
            for hands in &self.0 {
                let hand = match hands.weights.last() {
                    None => hands.count.draw_below(|| random.word()) as usize,
                    Some(total) => {
                        let draw = total.draw_below(|| random.word());
                        let first = hands.guide[(draw >> hands.low_bits) as usize] as usize;
                        first + hands.weights[first..].iter().take_while(|&&up_to| up_to <= draw).count()
                    }
                };
                for (&card, column) in hands.cards[hand * hands.size..][..hands.size].iter().zip(&mut columns) {
                    column[row] = card.into();
                    taken |= 1 << card;
                }
            }
            fits[row] = u16::from(taken.count_ones() as usize == seats);
        }
    }
}

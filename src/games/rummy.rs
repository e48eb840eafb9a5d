//! Gin rummy: the least points that a hand leaves outside melds.
//!
//! A meld is three or four of a rank, or three or more in a row of one suit. The ace is low and counts 1, and a face
//! card 10. A hand is four masks of ranks, one a suit.

use crate::base::vector::{Column, ROWS};
use crate::cards::with_ace_lowest;

/// The search tries up to six ways for each rank that is held four times, so it must end somewhere.
pub const MOST_CARDS: usize = 21;
pub const MOST_POINTS: u16 = 10 * MOST_CARDS as u16;

/// For each binary digit, the ranks whose points have it, with the ace lowest.
const POINT_DIGITS: [u16; 4] = [0b0_0001_0101_0101, 0b1_1110_0110_0110, 0b0_0000_0111_1000, 0b1_1111_1000_0000];

#[inline(always)]
fn points(ranks: u16) -> u16 {
    let count = |digit: usize| (ranks & POINT_DIGITS[digit]).count_ones() as u16;
    count(0).wrapping_add(count(1) << 1).wrapping_add(count(2) << 2).wrapping_add(count(3) << 3)
}

/// The ranks of a suit that are in a run of three or more.
#[inline(always)]
fn in_runs(ranks: u16) -> u16 {
    let feet = ranks & ranks >> 1 & ranks >> 2;
    feet | feet << 1 | feet << 2
}

/// A hand with the ace lowest.
#[derive(Clone, Copy)]
struct Hand([u16; 4]);

impl Hand {
    #[inline(always)]
    fn new([a, b, c, d]: [u16; 4]) -> Hand {
        Hand([with_ace_lowest(a), with_ace_lowest(b), with_ace_lowest(c), with_ace_lowest(d)])
    }

    /// The ranks that it has three or four times.
    #[inline(always)]
    fn sets(self) -> u16 {
        let [a, b, c, d] = self.0;
        a & b & (c | d) | c & d & (a | b)
    }

    /// The ranks of sets that have a card which a run could use too.
    #[inline(always)]
    fn contested(self) -> u16 {
        let [a, b, c, d] = self.0;
        self.sets() & (in_runs(a) | in_runs(b) | in_runs(c) | in_runs(d))
    }

    /// The points that are in no run, and not of the ranks `melded`.
    #[inline(always)]
    fn points_outside(self, melded: u16) -> u16 {
        let mut sum = 0u16;
        for suit in self.0 {
            sum = sum.wrapping_add(points(suit & !in_runs(suit) & !melded));
        }
        sum
    }

    /// Tries each rank of `contested` in runs, as a set, and as a set that spares one of four cards.
    fn search(self, contested: u16, melded: u16) -> u16 {
        if contested == 0 {
            return self.points_outside(melded);
        }
        let rank = contested & contested.wrapping_neg();
        let later = contested ^ rank;
        let with_set = Hand(self.0.map(|suit| suit & !rank));
        let mut least = self.search(later, melded).min(with_set.search(later, melded));
        if self.0.iter().all(|suit| suit & rank != 0) {
            for suit in (0..4).filter(|&suit| in_runs(self.0[suit]) & rank != 0) {
                let mut sparing = with_set;
                sparing.0[suit] |= rank;
                least = least.min(sparing.search(later, melded));
            }
        }
        least
    }
}

/// Of more than [`MOST_CARDS`], it is some number up to [`MOST_POINTS`].
pub fn deadwood(suits: [u16; 4]) -> u16 {
    if suits.iter().map(|suit| suit.count_ones() as usize).sum::<usize>() > MOST_CARDS {
        return 0;
    }
    let hand = Hand::new(suits);
    hand.search(hand.contested(), hand.sets() & !hand.contested())
}

/// In most hands no set shares a card with a run. Those are done in vector lanes, and the others one by one.
#[inline(always)]
pub fn deadwoods([a, b, c, d]: [&Column<u16>; 4], out: &mut Column<u16>) {
    let mut contested = Column([0; ROWS]);
    for row in 0..ROWS {
        let hand = Hand::new([a[row], b[row], c[row], d[row]]);
        contested[row] = hand.contested();
        out[row] = hand.points_outside(hand.sets()).min(MOST_POINTS);
    }
    for row in (0..ROWS).filter(|&row| contested[row] != 0) {
        out[row] = deadwood([a[row], b[row], c[row], d[row]]);
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;
    use rand::RngExt;
    use rand::seq::IndexedRandom;

    use super::*;
    use crate::base::vector::Level;
    use crate::testing::{generator, seeds};

    #[derive(Clone, Copy, Debug, PartialEq)]
    struct Card {
        /// From 1 for the ace.
        rank: u16,
        suit: usize,
    }

    /// The first card is deadwood, or in any meld that the others allow. The cards come lowest first.
    fn plain_deadwood(cards: &[Card]) -> u16 {
        let Some((&first, others)) = cards.split_first() else { return 0 };
        let of_rank = others.iter().copied().filter(|card| card.rank == first.rank);
        let mut melds = of_rank.clone().combinations(2).chain(of_rank.combinations(3)).collect_vec();
        let above = (first.rank + 1..).map(|rank| Card { rank, ..first }).take_while(|card| others.contains(card));
        let above = above.collect_vec();
        melds.extend((2..=above.len()).map(|length| above[..length].to_vec()));

        let mut least = first.rank.min(10) + plain_deadwood(others);
        for meld in melds {
            let rest = others.iter().copied().filter(|card| !meld.contains(card)).collect_vec();
            least = least.min(plain_deadwood(&rest));
        }
        least
    }

    #[test]
    fn both_forms_agree_with_trying_every_meld() {
        for seed in seeds(4) {
            let mut random = generator(seed);
            let mut suits = [const { Column([0; ROWS]) }; 4];
            let mut expected = Column([0; ROWS]);
            for row in 0..ROWS {
                // Few ranks make sets and runs cross.
                let lowest = random.random_range(1..=10);
                let ranks = lowest..=13.min(lowest + random.random_range(3..=12));
                let deck = ranks.cartesian_product(0..4).map(|(rank, suit)| Card { rank, suit }).collect_vec();
                let size = random.random_range(0..=14);
                let cards = deck.sample(&mut random, size).copied().sorted_by_key(|card| card.rank).collect_vec();
                for card in &cards {
                    suits[card.suit][row] |= 1 << ((card.rank + 11) % 13);
                }
                expected[row] = plain_deadwood(&cards);
                assert_eq!(deadwood(suits.each_ref().map(|suit| suit[row])), expected[row], "{cards:?}");
            }
            for level in Level::available() {
                let mut out = Column([0; ROWS]);
                level.run(|| deadwoods(suits.each_ref(), &mut out));
                assert_eq!(out.0, expected.0);
            }
        }
    }
}

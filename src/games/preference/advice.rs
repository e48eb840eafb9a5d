//! The cards to point out to a player. Expressions only count them.

use std::cmp::Reverse;

use super::hand::Hand;
use super::holding::Holding;
use super::weight::WeightModel;
use crate::base::number::Number;

impl Hand {
    pub fn is_empty(self) -> bool {
        self == Hand::default()
    }

    pub fn without(self, other: Hand) -> Hand {
        Hand(std::array::from_fn(|suit| self.0[suit].without(other.0[suit])))
    }

    /// The practical weight.
    pub fn tricks(self) -> usize {
        self.0.iter().map(|holding| holding.tricks()).sum()
    }

    /// The cards that the defenders, on lead, may be able to make win a trick.
    pub fn holes(self) -> Hand {
        Hand(self.0.map(|held| held.holes(held.missing()).fold(Holding(0), Holding::with)))
    }

    /// The unseen cards that give a clean misère whatever comes with them, as that card can be the second discard.
    pub fn mending_cards(self, seen: Hand) -> Hand {
        self.unseen(seen).cards().filter(|&card| self.with(card).discards_for_misere() <= 1).collect()
    }
}

/// The two cards whose loss keeps the most tricks; of several, those that keep the most on average, then the lowest.
pub fn best_discard(cards: Hand) -> Hand {
    let merit = |&discard: &Hand| {
        let left = cards.without(discard);
        let expected: Number = left.0.iter().map(|&holding| WeightModel::Expected.weight(holding).clone()).sum();
        (left.tricks(), expected, Reverse(discard.0.iter().map(|holding| u32::from(holding.0)).sum::<u32>()))
    };
    cards.pairs().max_by_key(merit).unwrap_or_default()
}

/// The two cards whose loss leaves the fewest holes; of several, those that leave a safe lead, then the highest.
pub fn misere_discard(cards: Hand) -> Hand {
    let merit = |&discard: &Hand| {
        let left = cards.without(discard);
        let has_safe_lead = left.0.iter().any(|held| !held.is_empty() && held.is_misere_safe_on_lead());
        (Reverse(left.holes().len()), has_safe_lead, discard.0.iter().map(|holding| u32::from(holding.0)).sum::<u32>())
    };
    cards.pairs().max_by_key(merit).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::super::hand::examples::hand;
    use super::*;

    #[test]
    fn the_best_discard_spares_the_length_that_takes_tricks() {
        assert_eq!(best_discard(hand("A987.AK.KJ.AKQJ")), hand("-.-.KJ.-"));
    }

    #[test]
    fn a_miseres_discard_takes_out_the_holes() {
        assert_eq!(misere_discard(hand("789TJQA.789.Q.9")), hand("-.-.Q.9"));
    }
}

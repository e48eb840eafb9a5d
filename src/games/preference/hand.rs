//! Cards of the preference deck, suit by suit.

use itertools::Itertools;

use super::holding::Holding;
use super::play::Cards;
use crate::cards::{CardSet, Rank};

pub const HAND_SIZE: usize = 10;
/// The two other hands; the talon is never seen.
pub const MOST_SEEN: usize = 2 * HAND_SIZE;

/// Any number of cards, as a holding for each suit in the deck's order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Hand(pub [Holding; 4]);

impl Hand {
    pub fn from_planes(planes: [u16; 4]) -> Hand {
        Hand(planes.map(|plane| Holding((plane >> Rank::SEVEN.bit()) as u8)))
    }

    pub fn of_suit(suit: usize, holding: Holding) -> Hand {
        let mut hand = Hand::default();
        hand.0[suit] = holding;
        hand
    }

    pub fn len(self) -> usize {
        self.0.iter().map(|holding| holding.len()).sum()
    }

    pub fn with(self, other: Hand) -> Hand {
        Hand(std::array::from_fn(|suit| self.0[suit].with(other.0[suit])))
    }

    /// The cards that may lie in the talon.
    pub fn unseen(self, seen: Hand) -> Hand {
        Hand(self.with(seen).0.map(Holding::missing))
    }

    /// Each card alone: suit by suit, lowest first.
    pub fn cards(self) -> impl Iterator<Item = Hand> + Clone {
        (0..4).flat_map(move |suit| self.0[suit].cards().map(move |card| Hand::of_suit(suit, card)))
    }

    pub fn pairs(self) -> impl Iterator<Item = Hand> {
        self.cards().tuple_combinations().map(|(first, second)| first.with(second))
    }
}

impl From<CardSet> for Hand {
    fn from(cards: CardSet) -> Hand {
        Hand::from_planes(cards.suits())
    }
}

impl From<Hand> for CardSet {
    fn from(hand: Hand) -> CardSet {
        CardSet::from_planes(hand.0.map(|holding| u16::from(holding.0) << Rank::SEVEN.bit()))
    }
}

impl From<Hand> for Cards {
    fn from(hand: Hand) -> Cards {
        Cards(u32::from_le_bytes(hand.0.map(|holding| holding.0)))
    }
}

impl From<Cards> for Hand {
    fn from(cards: Cards) -> Hand {
        Hand(cards.0.to_le_bytes().map(Holding))
    }
}

impl FromIterator<Hand> for Hand {
    fn from_iter<I: IntoIterator<Item = Hand>>(parts: I) -> Hand {
        parts.into_iter().fold(Hand::default(), Hand::with)
    }
}

#[cfg(test)]
pub mod examples {
    use proptest::prelude::*;

    use super::*;
    use crate::cards::{Deck, Suited};

    pub fn hand(text: &str) -> Hand {
        Deck::Suited(Suited::preference()).take(text, CardSet::EMPTY).unwrap().into()
    }

    /// A hand from the lowest `ranks` of each suit, and some cards seen elsewhere.
    pub fn hand_and_seen(ranks: u32) -> impl Strategy<Value = (Hand, Hand)> {
        let pack = Hand([Holding(u8::MAX >> (8 - ranks)); 4]).cards().collect_vec();
        (Just(pack).prop_shuffle(), 0..=MOST_SEEN).prop_map(|(pack, seen)| {
            (pack[..HAND_SIZE].iter().copied().collect(), pack[HAND_SIZE..].iter().copied().take(seen).collect())
        })
    }
}

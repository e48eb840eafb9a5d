//! How answers write preference cards.

use itertools::Itertools;

use crate::cards::{Alphabet, Card, Deck, Rank, Suited};
use crate::games::preference::Hand;

/// The ten is always `10`, since `T` could be taken for the Russian ace.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Notation(Alphabet);

impl Notation {
    pub const LATIN: Notation = Notation(Alphabet::Latin);

    /// In the alphabet that `text` uses.
    pub fn like(text: &str) -> Notation {
        Notation(Alphabet::of(text))
    }

    /// All four suits, voids included.
    pub fn hand(self, hand: Hand) -> String {
        Deck::preference().hand(hand.into(), self.0).replace('T', "10")
    }

    /// The suits that have a card.
    pub fn cards(self, cards: Hand) -> String {
        self.hand(cards).split(' ').filter(|group| !group.ends_with('-')).join(" ")
    }
}

/// The cards as the library hands them out: suit by suit, the highest first.
pub fn listed(cards: Hand) -> Vec<Card> {
    let mut listed = Vec::new();
    for (suit, holding) in Suited::preference().suits.into_iter().zip(cards.0) {
        let is_held = |rank: &Rank| holding.0 >> (rank.value() - Rank::SEVEN.value()) & 1 == 1;
        listed.extend(Rank::SEVEN.and_above().rev().filter(is_held).map(|rank| Card { rank, suit }));
    }
    listed
}

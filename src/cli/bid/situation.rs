//! What the bidder knows, and how its cards are read and written.

use std::ops::RangeInclusive;

use itertools::Itertools;

use crate::base::error::{BadInput, Result};
use crate::cards::{Alphabet, CardSet, Deck, Suited};
use crate::preference::{HAND_SIZE, Hand, MOST_SEEN};

#[derive(Debug, thiserror::Error)]
enum SituationError {
    #[error("a hand has {HAND_SIZE} cards, but this one has {0}")]
    HandSize(usize),
    #[error("a card cannot be both held and seen elsewhere: {0}")]
    HeldAndSeen(String),
    #[error("{0} cards are seen, but the other hands hold only {MOST_SEEN}")]
    TooManySeen(usize),
}

impl BadInput for SituationError {}

pub struct Rules {
    pub system: String,
    pub players: usize,
    /// What the hand would take in an all-pass.
    pub pass_tricks: Option<RangeInclusive<usize>>,
}

pub struct Situation {
    pub hand: Hand,
    pub seen: Hand,
    pub rules: Rules,
}

fn deck() -> Deck {
    Deck::Suited(Suited::preference())
}

impl Situation {
    pub fn read(hand: &str, seen: &[String], rules: Rules) -> Result<Situation> {
        let (notation, held) = (Notation::like(hand), deck().take(hand, CardSet::EMPTY)?);
        if held.len() != HAND_SIZE {
            let note = format!("it was read as {}", notation.hand(held.into()));
            return Err(SituationError::HandSize(held.len()).error().note(note).help("give the hand before the talon"));
        }
        let seen = seen.iter().try_fold(CardSet::EMPTY, |seen, text| deck().take(text, seen).map(|more| seen | more));
        let seen = seen.map_err(|error| error.note("in `--seen`"))?;
        if !held.is_disjoint(seen) {
            let error = SituationError::HeldAndSeen(notation.cards((held & seen).into())).error();
            return Err(error.help("`--seen` is for cards in the other players' hands"));
        }
        if seen.len() > MOST_SEEN {
            return Err(SituationError::TooManySeen(seen.len()).error().help("two cards must be left for the talon"));
        }
        Ok(Situation { hand: held.into(), seen: seen.into(), rules })
    }
}

/// Writes cards for players. The ten is always `10`, since `T` could be taken for the Russian ace.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Notation(Alphabet);

impl Notation {
    pub const LATIN: Notation = Notation(Alphabet::Latin);

    /// In the alphabet that `text` uses.
    pub fn like(text: &str) -> Notation {
        let is_russian = text.contains(|letter| ('А'..='я').contains(&letter));
        Notation(if is_russian { Alphabet::Russian } else { Alphabet::Latin })
    }

    /// All four suits, voids included.
    pub fn hand(self, hand: Hand) -> String {
        deck().hand(hand.into(), self.0).replace('T', "10")
    }

    /// The suits that have a card.
    pub fn cards(self, cards: Hand) -> String {
        self.hand(cards).split(' ').filter(|group| !group.ends_with('-')).join(" ")
    }
}

pub fn suit_name(suit: usize) -> &'static str {
    Suited::preference().suits[suit].name()
}

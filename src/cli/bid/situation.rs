//! What the bidder knows, and how it is read.

use std::ops::RangeInclusive;

use crate::base::error::{BadInput, Result};
use crate::cards::{CardSet, Deck, Suited};
use crate::cli::notation::Notation;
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

pub fn suit_name(suit: usize) -> &'static str {
    Suited::preference().suits[suit].name()
}

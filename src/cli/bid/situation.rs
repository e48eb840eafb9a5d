//! What the bidder knows, and how it is read.

use std::ops::RangeInclusive;

use super::Bid;
use crate::base::error::{BadInput, Error, Result};
use crate::cards::{CardSet, Deck, Suited};
use crate::cli::notation::Notation;
use crate::cli::open_play::{Place, Rules};
use crate::games::preference::{HAND_SIZE, Hand, MOST_SEEN};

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

pub struct Situation {
    pub hand: Hand,
    pub seen: Hand,
    pub rules: Rules,
    pub place: Option<Place>,
    /// What the hand would take in an all-pass.
    pub pass_tricks: Option<RangeInclusive<usize>>,
}

impl Situation {
    pub fn read(command: &Bid) -> Result<Situation> {
        let Bid { hand, seen, .. } = command;
        let notation = Notation::like(hand);
        let deck = Deck::preference();
        // An `x` is no card that is named in another place.
        let named: CardSet = seen.iter().map(|text| Suited::preference().named_in(text)).collect();
        let held = deck.take_beside(hand, CardSet::EMPTY, named)?;
        if held.len() != HAND_SIZE {
            let note = format!("it was read as {}", notation.hand(held.into()));
            return Err(SituationError::HandSize(held.len()).error().note(note).help("give the hand before the talon"));
        }
        let add = |seen: CardSet, text: &String| Ok(seen | deck.take_beside(text, seen, named | held)?);
        let seen = seen.iter().try_fold(CardSet::EMPTY, add).map_err(|error: Error| error.note("in `--seen`"))?;
        if !held.is_disjoint(seen) {
            let error = SituationError::HeldAndSeen(notation.cards((held & seen).into())).error();
            return Err(error.help("`--seen` is for cards in the other players' hands"));
        }
        if seen.len() > MOST_SEEN {
            return Err(SituationError::TooManySeen(seen.len()).error().help("two cards must be left for the talon"));
        }
        Ok(Situation {
            hand: held.into(),
            seen: seen.into(),
            rules: command.rules.clone(),
            place: command.sampling.seat,
            pass_tricks: command.pass_tricks.clone(),
        })
    }
}

pub fn suit_name(suit: usize) -> &'static str {
    Suited::preference().suits[suit].name()
}

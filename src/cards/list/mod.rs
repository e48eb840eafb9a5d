//! Deck lists, as deck builders and game clients export them.
//!
//! Each line is read alone (`line`, `card`, `heading`) or by those below it (`counted`), and then the lines
//! are sorted into the main deck and the rest (`sections`), and under their headings (`groups`).

mod card;
mod counted;
mod groups;
mod heading;
mod hearthstone;
mod line;
mod printing;
mod sections;
mod sheet;
#[cfg(test)]
mod tests;

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxHashMap;

pub use groups::{GroupDoubt, HeadingGroup};

use super::kinds::plain_spelling;
use crate::base::error::{BadInput, Result};
use crate::base::limits::{DECK_CARDS, LIST_LINES};

/// What to do with a link to a deck.
pub const EXPORT: &str =
    "open the deck in its builder or game, export it as text or as a .ydk file, and name that file";

#[derive(Debug, thiserror::Error)]
enum ListError {
    #[error("line {0} of the deck list is no card, heading or comment")]
    Unreadable(usize),
    #[error("line {0} of the deck list has no number of copies, though others do")]
    NoCount(usize),
    #[error("the cards from line {0} of the deck list could be a sideboard, or more of the main deck")]
    DoubtfulBreak(usize),
    #[error("the number in line {0} of the deck list could be the copies, or part of the name")]
    DoubtfulCount(usize),
    #[error("line {0} of the deck list could be a heading, or a card of that name")]
    DoubtfulHeading(usize),
    #[error("line {0} of the deck list looks like a heading, but the cards below it are not so many")]
    Miscounted(usize),
    #[error("the cards under line {0} of the deck list could be tokens, or cards of the main deck that make them")]
    DoubtfulTokens(usize),
    #[error("by line {0} the deck list has more commanders or companions than a deck can")]
    TooManyLeaders(usize),
    #[error("line {0} of the deck list is a link or a deck code, which does not name the cards")]
    Link(usize),
    #[error("line {0} of the deck list is the header of a table with more than two columns")]
    WideTable(usize),
    #[error("line {0} of the deck list begins a second deck")]
    SecondDeck(usize),
    #[error("the deck list has no card in its main deck")]
    NoMainDeck,
    #[error("by line {0} the main deck has more cards than the limit of {DECK_CARDS}")]
    TooManyCards(usize),
    #[error("the deck list has more lines than the limit of {LIST_LINES}")]
    TooManyLines,
}

impl BadInput for ListError {}

#[derive(Debug, PartialEq, Eq)]
pub struct DeckList {
    /// Each different name with its copies, in the order of their first lines. A name may end in its printing.
    pub main: Vec<(String, usize)>,
    /// The same of the sideboard and all else that is not dealt.
    pub others: Vec<(String, usize)>,
    pub groups: Vec<HeadingGroup>,
}

impl DeckList {
    /// The places in its errors are in `text`.
    pub fn parse(text: &str) -> Result<DeckList> {
        if text.lines().count() > LIST_LINES {
            return Err(ListError::TooManyLines.into());
        }
        let lines = line::read_all(text)?;
        let mut main = IndexMap::new();
        let mut others = IndexMap::new();
        let mut places = FxHashMap::default();
        let mut dealt = 0;
        for placed in sections::place_cards(&lines)? {
            let cards = if placed.is_dealt { &mut main } else { &mut others };
            let name = placed.card.name;
            let copies = placed.card.copies.unwrap_or(1) as usize;
            let entry = cards.entry(plain_spelling(name));
            if placed.is_dealt {
                places.insert(placed.line.number, entry.index());
                dealt += copies;
            }
            entry.or_insert_with(|| (name.split_whitespace().join(" "), 0)).1 += copies;
            if dealt > DECK_CARDS {
                return Err(ListError::TooManyCards(placed.line.number).at(placed.line.span));
            }
        }
        if dealt == 0 {
            return Err(ListError::NoMainDeck.error().help("write a card a line, as `4 Lightning Bolt`"));
        }
        let groups = groups::of_headings(&lines, &places);
        Ok(DeckList { main: main.into_values().collect(), others: others.into_values().collect(), groups })
    }
}

/// The name of each of these cards without its printing.
pub fn bare_names(cards: &[(String, usize)]) -> Vec<&str> {
    printing::bare_names(&cards.iter().map(|(name, _)| name.as_str()).collect_vec())
}

//! Deck lists, as deck builders and game clients export them.
//!
//! Each line is read alone (`classify`, `card`, `heading`) or by those below it (`counted`), and then the lines
//! are sorted into the main deck and the rest (`sections`), and under their headings (`groups`).

mod card;
mod classify;
mod counted;
mod error;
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

pub use error::EXPORT;
pub use groups::{GroupDoubt, HeadingGroup};
pub use printing::bare_names;

use super::notation::plain_spelling;
use crate::base::error::{BadInput, Result};
use crate::base::limits::{DECK_CARDS, LIST_LINES};
use error::ListError;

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
        let lines = classify::read_all(text)?;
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

//! What can be wrong with a deck list.

use crate::base::error::BadInput;
use crate::base::limits::{DECK_CARDS, LIST_LINES};

/// What to do with a link to a deck, or a file of XML.
pub const EXPORT: &str =
    "open the deck in its builder or game, export it as text or as a .ydk file, and give that instead";

#[derive(Debug, thiserror::Error)]
pub enum ListError {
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

//! What can be wrong with a deck, or with the cards that a text names in it.

use crate::base::error::BadInput;
use crate::base::limits::DECK_CARDS;

#[derive(Debug, thiserror::Error)]
pub enum DeckError {
    #[error("unknown deck `{0}`")]
    Unknown(String),
    #[error("the deck has no cards")]
    Empty,
    #[error("the deck has {0} cards, more than the limit of {DECK_CARDS}")]
    TooLarge(u128),
    #[error("the deck lists {0} twice")]
    Repeated(&'static str),
    #[error("the deck has no card `{0}`")]
    NoSuchCard(String),
    #[error("the cards from line {line} of the deck list could belong to its heading `{group}`, or not")]
    DoubtfulGroup { group: String, line: usize },
    #[error("the number in line {line} of the deck list does not tell which of the cards below it are `{group}`")]
    MiscountedGroup { group: String, line: usize },
    #[error("`{0}` could be one card of each suit, or whole ranks")]
    LoneRanks(String),
    #[error("the card {0} is used twice")]
    UsedTwice(String),
    #[error("no card of {0} is left for an `x`")]
    NoSmallCard(&'static str),
    #[error("`{card}` is used more often than the {copies} times that the deck has it")]
    NoCopyLeft { card: String, copies: usize },
}

impl BadInput for DeckError {}

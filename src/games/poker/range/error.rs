//! What can be wrong with a range, and what is worth a warning.

use crate::base::error::BadInput;
use crate::base::limits::RANGE_HANDS;

/// What a range of hands of this size may list.
pub fn forms(size: usize) -> String {
    if size == 2 {
        return "a range lists hands such as `AA, AKs, AKo, AK, AhKd, Ax, TT+, ATs+, 22-55, A5s-A2s, JTs-76s, 15%, random`".to_owned();
    }
    format!(
        "an item has a rank, a card or `x` for each card, as `{:x<size$}` or `{:x<wider$}`, and may end in `ds`, `ss` or `r`",
        "AA",
        "AsKs",
        wider = size + 2
    )
}

/// How to get hands of this size, in place of the usual two cards.
pub fn omaha_size(size: usize) -> String {
    format!("for Omaha, add `size = {size}` to the zone")
}

#[derive(Debug, thiserror::Error)]
pub enum RangeError {
    #[error("`{0}` is not a hand or a range of hands")]
    NotHands(String),
    #[error("`{item}` has {found} cards, but a hand of this range has {size}")]
    WrongSize { item: String, found: usize, size: usize },
    #[error("`{0}` is read in different ways by the usual tools")]
    TwoReadings(String),
    #[error("no hand of this deck is `{0}`")]
    NoSuchHand(String),
    #[error("the items of the range have more hands than the limit of {RANGE_HANDS}")]
    TooManyHands,
    #[error("the ends of `{0}` do not lie on one line")]
    CrookedDash(String),
    #[error("`{0}` is not a weight")]
    BadWeight(String),
    #[error("`{0}` seems to have a decimal comma, but in a range a comma separates hands")]
    DecimalComma(String),
    #[error("a weight in brackets is not opened and closed alike at `{0}`")]
    BadBracket(String),
    #[error("the deck has no `{0}`")]
    NotInDeck(String),
    #[error("`{0}` needs the 52-card deck, for which the order of hands is worked out")]
    NoOrder(String),
    #[error("the range has no hands")]
    Empty,
    #[error("a range needs a deck with ranks and suits, one copy of each card and at most 12 jokers")]
    WrongDeck,
    #[error("every hand of this range needs a card that is known to be elsewhere")]
    Emptied,
    #[error("this range cannot be dealt beside the others: their hands always share a card")]
    Crowded,
}

impl BadInput for RangeError {}

/// The range has been read, but perhaps not as its writer meant.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RangeWarning {
    #[error("`{earlier}` and `{later}` give a hand two weights, and the last one counts")]
    TwoWeights { earlier: String, later: String },
    #[error("{items} items give a new weight to a hand named before, the first `{later}`, and the last weight counts")]
    ManyWeights { items: usize, later: String },
    #[error("the weights are rounded to {0} decimals of the greatest one")]
    Rounded(u32),
}

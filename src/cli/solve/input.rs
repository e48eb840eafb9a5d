//! Reads a deal to solve, from arguments or from a row of a table.

use crate::base::error::{BadInput, Error};
use crate::base::sheet::folded;
use crate::base::suggest::suggestion;
use crate::cards::{CardSet, Deck, Suited};
use crate::cli::notation::Notation;
use crate::games::preference::play::{Cards, Deal, DealError, MOST_CARDS, Seat, Strain};
use crate::games::preference::{Hand, name_for};

pub const FIELDS: [&str; 5] = ["declarer", "left", "right", "strain", "leader"];

#[derive(Debug, thiserror::Error)]
enum SolveError {
    #[error("the hands must be of equal size, but declarer has {} cards, left {} and right {}", .0[0], .0[1], .0[2])]
    Unequal([usize; 3]),
    #[error("a hand has at most {MOST_CARDS} cards, but these have {0}")]
    TooLong(usize),
    #[error("the hands have no cards")]
    NoCards,
    #[error("{card} is in two hands: {} and {}", seats[0].name(), seats[1].name())]
    Shared { card: String, seats: [Seat; 2] },
    #[error("`{word}` is not a {what}")]
    Unknown { word: String, what: &'static str },
}

impl BadInput for SolveError {}

pub struct Refusal {
    pub error: Error,
    /// Which of [`FIELDS`] is at fault.
    pub field: usize,
}

/// `words` are in the order of [`FIELDS`].
pub fn deal(words: [&str; 5]) -> Result<Deal, Refusal> {
    let deck = Deck::preference();
    // An `x` is no card that another hand has.
    let mut elsewhere: CardSet = words[..3].iter().map(|text| Suited::preference().named_in(text)).collect();
    let mut hands = [Cards::default(); 3];
    for (field, hand) in hands.iter_mut().enumerate() {
        let refusal = |error: Error| Refusal { error: error.note(format!("in the hand `{}`", FIELDS[field])), field };
        let cards = deck.take_beside(words[field], CardSet::EMPTY, elsewhere).map_err(refusal)?;
        elsewhere |= cards;
        *hand = Hand::from(cards).into();
    }
    let (strain, leader) = (choice(words, 3, &Strain::NAMED)?, choice(words, 4, &Seat::NAMED)?);
    let notation = Notation::like(&words[..3].concat());
    let (field, error) = match Deal::new(hands, strain, leader) {
        Ok(deal) if deal.size() > 0 => return Ok(deal),
        Ok(_) => (0, SolveError::NoCards),
        Err(DealError::Unequal(sizes @ [a, b, c])) => {
            (usize::from(a == c) + 2 * usize::from(a == b), SolveError::Unequal(sizes))
        }
        Err(DealError::TooLong(size)) => (0, SolveError::TooLong(size)),
        Err(DealError::Shared(card, seats)) => {
            (seats[1] as usize, SolveError::Shared { card: notation.cards(Cards::from(card).into()), seats })
        }
    };
    let read = format!("the hands were read as {}", hands.map(|hand| notation.hand(hand.into())).join(", "));
    Err(Refusal { error: error.error().note(read), field })
}

fn choice<T: Copy>(words: [&str; 5], field: usize, choices: &[(&str, T)]) -> Result<T, Refusal> {
    let word = folded(name_for(words[field]));
    choices.iter().find(|choice| choice.0 == word).map(|choice| choice.1).ok_or_else(|| {
        let error = SolveError::Unknown { word: words[field].to_owned(), what: FIELDS[field] }.error();
        Refusal { error: error.help(suggestion(&word, choices.iter().map(|choice| choice.0))), field }
    })
}

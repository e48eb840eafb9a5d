//! A card set as a key. Its code has a digit for each different card of the deck: how many copies the set holds.

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{ToPrimitive, Zero};

use crate::base::number::Number;
use crate::cards::{CardSet, Deck};

const NO_CARDS: &str = "-";

/// The copies of each card, with what one of them adds to the code.
pub(super) fn digits(deck: &Deck) -> Vec<(CardSet, Number)> {
    let mut worth = Number::ONE;
    let mut digits = Vec::new();
    for copies in deck.faces().into_iter().rev() {
        digits.push((copies, worth.clone()));
        worth = &worth * &(copies.len() + 1).into();
    }
    digits
}

pub fn code_of(deck: &Deck, cards: CardSet) -> Number {
    digits(deck).iter().map(|(copies, worth)| worth * &(cards & *copies).len().into()).sum()
}

/// `None` if the number is the code of no set.
pub fn cards_of(deck: &Deck, code: &Number) -> Option<CardSet> {
    let mut rest: BigUint = Some(code).filter(|code| code.is_whole())?.to_ratio().to_integer().try_into().ok()?;
    let mut cards = CardSet::EMPTY;
    for copies in deck.faces().into_iter().rev() {
        let (higher, held) = rest.div_rem(&(copies.len() + 1).into());
        cards |= copies.iter().take(held.to_usize()?).collect();
        rest = higher;
    }
    rest.is_zero().then_some(cards)
}

pub fn text_of(deck: &Deck, cards: CardSet) -> String {
    if cards.is_empty() { NO_CARDS.to_owned() } else { deck.list(cards) }
}

/// The set that a key names, in any order and in any notation for cards.
pub fn read(deck: &Deck, text: &str) -> Option<CardSet> {
    let text = text.trim();
    if [NO_CARDS, "–", "—"].contains(&text) {
        return Some(CardSet::EMPTY);
    }
    deck.take(text, CardSet::EMPTY).ok().filter(|cards| !cards.is_empty())
}

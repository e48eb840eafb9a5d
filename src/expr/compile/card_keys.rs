//! A card set as a key. Its code has a digit for each different card of the deck: how many copies the set holds.

use std::sync::Arc;

use itertools::Itertools;
use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{ToPrimitive, Zero};

use super::Compiler;
use super::context::Meaning;
use super::value::{Operand, Value};
use crate::base::error::Result;
use crate::base::number::Number;
use crate::cards::{CardSet, Deck, Kinds};
use crate::expr::graph::NodeId;

const NO_CARDS: &str = "-";

/// The copies of each card, with what one of them adds to the code.
fn digits(deck: &Deck) -> Vec<(CardSet, Number)> {
    let mut worth = Number::ONE;
    let mut digits = Vec::new();
    for copies in deck.faces().into_iter().rev() {
        digits.push((copies, worth.clone()));
        worth = &worth * &(copies.len() + 1).into();
    }
    digits
}

#[cfg(feature = "cli")]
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

impl Compiler<'_> {
    /// As `unify`, but the operands may be card sets too.
    pub fn unify_keys(&mut self, operands: &[Operand]) -> Result<(Vec<NodeId>, Meaning)> {
        if !matches!(operands[0].value, Value::Cards(_)) {
            return self.unify(operands);
        }
        let deck = self.workspace.setup.deck.clone();
        if deck.kinds().is_some_and(Kinds::joins_printings) {
            self.workspace.revisions.insert("printings add up in keys");
        }
        let digits = digits(&deck);
        let graph = self.graph();
        let mut codes = Vec::new();
        for operand in operands {
            let set = operand.cards()?;
            let terms = digits.iter().map(|(copies, worth)| (worth.clone(), graph.len_within(set, *copies)));
            let terms = terms.collect_vec();
            codes.push(graph.linear(Number::ZERO, terms));
        }
        Ok((codes, Meaning::Cards(Arc::new(deck))))
    }
}

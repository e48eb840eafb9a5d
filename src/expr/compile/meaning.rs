//! What the numbers of a node stand for: themselves, truth values, labels or sets of cards.

use std::sync::Arc;

use super::card_keys;
use super::labels::Labels;
use super::value::{Operand, Scalar, Value};
use crate::base::error::{BadInput, Result};
use crate::base::number::Number;
use crate::cards::Deck;
use crate::expr::ExprError;
use crate::expr::graph::NodeId;

/// How to show the numbers of a node.
#[derive(Clone, Debug, PartialEq)]
pub enum Meaning {
    Number,
    Truth,
    Label(Arc<Labels>),
    /// A set of this deck's cards. Only a key can be one.
    Cards(Arc<Deck>),
}

impl Meaning {
    pub fn admits(&self, number: &Number) -> bool {
        match self {
            Meaning::Label(labels) => labels.text(number).is_some(),
            Meaning::Cards(deck) => card_keys::cards_of(deck, number).is_some(),
            Meaning::Number | Meaning::Truth => true,
        }
    }

    pub fn scalar(&self, number: &Number) -> Scalar {
        match self {
            Meaning::Number => Scalar::Number(number.clone()),
            Meaning::Truth => Scalar::Truth(!number.is_zero()),
            Meaning::Label(labels) => {
                Scalar::Text(labels.text(number).expect("a label node takes only its labels' codes").into())
            }
            Meaning::Cards(deck) => {
                let cards = card_keys::cards_of(deck, number).expect("a key takes only the codes of sets");
                Scalar::Text(card_keys::text_of(deck, cards).into())
            }
        }
    }

    pub fn value(&self, node: NodeId) -> Value {
        match self {
            Meaning::Number | Meaning::Cards(_) => Value::Number(node),
            Meaning::Truth => Value::Truth(node),
            Meaning::Label(labels) => Value::Label(node, Arc::clone(labels)),
        }
    }

    /// Refuses what `<`, `min` and `max` cannot order.
    pub fn require_order(&self, operand: &Operand) -> Result<()> {
        match self {
            Meaning::Truth => Err(operand.mismatch("a number")),
            Meaning::Label(labels) if !labels.ordered => {
                Err(ExprError::Unordered.at(operand.span).help("compare them with `==`, `!=` or `in`"))
            }
            _ => Ok(()),
        }
    }
}

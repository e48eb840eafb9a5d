//! A hand's suit lengths as one label.

use std::sync::Arc;

use itertools::Itertools;

use super::builtin::suited;
use crate::base::error::{BadInput, Result};
use crate::base::number::Number;
use crate::base::source::Span;
use crate::expr::ExprError;
use crate::expr::compile::{Compiler, Labels, Operand, Value, Vocabulary};
use crate::expr::graph::{NodeId, Op, shape_code};

/// More than any hand of a real game has.
const MOST_SHAPES: usize = 200_000;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Order {
    LongestFirst,
    OfTheDeck,
}

pub fn shape(compiler: &mut Compiler, arguments: &[Operand], span: Span) -> Result<Value> {
    let hand = arguments[0].cards()?;
    let shapes = possible_lengths(compiler, hand, Order::LongestFirst, span)?;
    let lengths = lengths_of_suits(compiler, hand);
    let most = compiler.graph().set_bounds(hand).most;
    let code = |shape: &[usize]| shape_code(shape.iter().map(|&length| length as i64).collect(), most);
    let labels = labels(
        &shapes,
        code,
        "a shape that this hand can have, longest suit first; `lengths` keeps the suits in order",
    );
    Ok(Value::Label(compiler.graph().add(Op::Shape { most }, lengths), labels))
}

/// The code of a label has the lengths as its digits.
pub fn lengths(compiler: &mut Compiler, arguments: &[Operand], span: Span) -> Result<Value> {
    let hand = arguments[0].cards()?;
    let shapes = possible_lengths(compiler, hand, Order::OfTheDeck, span)?;
    let base = shapes.iter().flatten().max().map_or(1, |longest| longest + 1);
    let code = |shape: &[usize]| shape.iter().fold(0, |code, length| code * base + length) as i64;
    let labels = labels(&shapes, code, "a list of suit lengths that this hand can have");
    let digits = lengths_of_suits(compiler, hand).into_iter().rev();
    let terms = (0..).map(|place| Number::from(base.pow(place))).zip(digits).collect_vec();
    Ok(Value::Label(compiler.graph().linear(Number::ZERO, terms), labels))
}

fn lengths_of_suits(compiler: &mut Compiler, hand: NodeId) -> Vec<NodeId> {
    let (deck, graph) = (suited(compiler), compiler.graph());
    deck.suit_sets().into_iter().map(|suit| graph.len_within(hand, suit)).collect()
}

/// Every list of lengths that a hand of its size may have, the least first.
fn possible_lengths(compiler: &mut Compiler, hand: NodeId, order: Order, span: Span) -> Result<Vec<Vec<usize>>> {
    let (deck, bounds) = (suited(compiler), compiler.graph().set_bounds(hand));
    let whole_suit = deck.ranks.len() * deck.copies;
    // A joker is of no suit.
    let least = bounds.least.saturating_sub((bounds.possible & deck.joker_set()).len());
    let mut shapes = vec![vec![]];
    for suits_left in (1..=deck.suits.len()).rev() {
        let longer = |shape: Vec<usize>| {
            let dealt: usize = shape.iter().sum();
            let missing = least.saturating_sub(dealt);
            let (shortest, longest) = match order {
                Order::LongestFirst => (missing.div_ceil(suits_left), shape.last().copied().unwrap_or(whole_suit)),
                Order::OfTheDeck => (missing.saturating_sub((suits_left - 1) * whole_suit), whole_suit),
            };
            (shortest..=longest.min(bounds.most - dealt)).map(move |next| [&shape[..], &[next]].concat())
        };
        shapes = shapes.into_iter().flat_map(longer).take(MOST_SHAPES + 1).collect();
        if shapes.len() > MOST_SHAPES {
            return Err(ExprError::TooManyShapes
                .at(span)
                .help("ask about the suit lengths, as in `len(hand & spades)`"));
        }
    }
    Ok(shapes)
}

fn labels(shapes: &[Vec<usize>], code: impl Fn(&[usize]) -> i64, what: &str) -> Arc<Labels> {
    let entries = shapes.iter().map(|shape| (code(shape), shape.iter().join("-").into())).collect();
    Arc::new(Labels { entries, ordered: false, what: what.to_owned(), vocabulary: Some(&NOTATIONS) })
}

/// Books run the lengths together, and then set ten or more apart: `5332`, `(10)111`, `T111`. Or they write `4=4=1=4`.
static NOTATIONS: Vocabulary = Vocabulary {
    words: |label| {
        let lengths = || label.split('-');
        let in_brackets = |length: &str| if length.len() > 1 { format!("({length})") } else { length.to_owned() };
        let words = [
            lengths().join(""),
            lengths().map(in_brackets).join(""),
            lengths().map(|length| if length == "10" { "T" } else { length }).join(""),
            lengths().join("/"),
            lengths().join("="),
        ];
        words.into_iter().unique().collect()
    },
    includes: &[],
    is_notation: true,
};

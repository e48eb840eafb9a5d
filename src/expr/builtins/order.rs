//! Functions of zones whose order counts.

use itertools::Itertools;

use super::builtin::{Body, Builtin, Decks, Takes};
use crate::base::error::{BadInput, Result};
use crate::base::number::Operator;
use crate::base::source::Span;
use crate::cards::CardSet;
use crate::expr::ExprError;
use crate::expr::compile::{Compiler, Operand, Value};
use crate::expr::graph::{Graph, NodeId, Op};

const PARAMETERS: &[(&str, Takes)] = &[("pile", Takes::Cards), ("n", Takes::Number)];

pub const BUILTINS: &[Builtin] = &[
    Builtin {
        name: "top",
        parameters: PARAMETERS,
        decks: Decks::Any,
        help: "the first `n` cards of an ordered zone",
        body: Body::Native(top),
    },
    Builtin {
        name: "nth",
        parameters: PARAMETERS,
        decks: Decks::Any,
        help: "the card at place `n` of an ordered zone, counted from 1",
        body: Body::Native(nth),
    },
];

/// The cards of the pile one by one. A place below `least` or past the pile's end is a fault.
fn cards_in_order(compiler: &mut Compiler, arguments: &[Operand], least: usize) -> Result<Vec<NodeId>> {
    let (pile, place) = (arguments[0].cards()?, arguments[1].number()?);
    let Some(cards) = compiler.workspace.orders.get(&pile).cloned() else {
        let help = "name a zone that is dealt as `{ size = 12, ordered = true }`, or the `top` of one";
        return Err(ExprError::NoOrder.at(arguments[0].span).help(help));
    };
    let graph = compiler.graph();
    let first = graph.number(least);
    let last = graph.len(pile);
    let whole = graph.add(Op::Apply(Operator::Floor), [place]);
    let outside = [graph.less(place, first), graph.less(last, place), graph.less(whole, place)];
    let outside = graph.any(outside);
    let help = format!("give a whole number from {least} to the size of the zone");
    compiler.raise(outside, ExprError::NoSuchPlace.error().help(help), arguments[1].span);
    Ok(cards)
}

/// Each card where `is_taken` holds for its place, and else no card.
fn taken(graph: &mut Graph, cards: &[NodeId], is_taken: impl Fn(&mut Graph, NodeId) -> NodeId) -> Vec<NodeId> {
    let nothing = graph.cards(CardSet::EMPTY);
    let mut taken = Vec::new();
    for (place, &card) in (1usize..).zip(cards) {
        let place = graph.number(place);
        let condition = is_taken(graph, place);
        taken.push(graph.choose(condition, card, nothing));
    }
    taken.into_iter().filter(|&card| card != nothing).collect_vec()
}

fn top(compiler: &mut Compiler, arguments: &[Operand], span: Span) -> Result<Value> {
    let cards = cards_in_order(compiler, arguments, 0)?;
    compiler.spend(cards.len() as u64, span)?;
    let count = arguments[1].number()?;
    let graph = compiler.graph();
    let first = taken(graph, &cards, |graph, place| graph.at_most(place, count));
    let set = graph.union(first.iter().copied());
    compiler.workspace.orders.insert(set, first);
    Ok(Value::Cards(set))
}

fn nth(compiler: &mut Compiler, arguments: &[Operand], span: Span) -> Result<Value> {
    let cards = cards_in_order(compiler, arguments, 1)?;
    compiler.spend(cards.len() as u64, span)?;
    let wanted = arguments[1].number()?;
    let graph = compiler.graph();
    let candidates = taken(graph, &cards, |graph, place| graph.equal(place, wanted));
    Ok(Value::Cards(graph.union(candidates)))
}

//! What the functions that play a deal out have in common: the checks of the hands, and the trumps as a set of cards.

use itertools::Itertools;

use crate::base::error::{BadInput, Result};
use crate::base::source::Span;
use crate::cards::CardSet;
use crate::expr::compile::{Compiler, Operand};
use crate::expr::graph::{Graph, NodeId, SetOperator};

/// An argument that is a set of cards, with the name of its parameter.
#[derive(Clone, Copy)]
pub struct NamedCards {
    pub name: &'static str,
    pub cards: NodeId,
}

#[derive(Debug, thiserror::Error)]
enum PlayError {
    #[error("`{function}` needs {hands} hands of equal size")]
    Unequal { function: &'static str, hands: &'static str },
    #[error("`{0}` needs hands with no card in common, but {1} and {2} share one")]
    Shared(&'static str, &'static str, &'static str),
}

impl BadInput for PlayError {}

/// As many of the arguments as there are names.
pub fn named_cards(names: &[&'static str], arguments: &[Operand]) -> Result<Vec<NamedCards>> {
    names.iter().zip(arguments).map(|(&name, argument)| Ok(NamedCards { name, cards: argument.cards()? })).collect()
}

pub fn require_equal_sizes(
    compiler: &mut Compiler,
    function: &'static str,
    hands: &[NamedCards],
    help: &'static str,
    span: Span,
) {
    let graph = compiler.graph();
    let sizes = hands.iter().map(|hand| graph.len(hand.cards)).collect_vec();
    let are_equal = sizes[1..].iter().map(|&size| graph.equal(sizes[0], size)).collect_vec();
    let are_equal = graph.all(are_equal);
    let are_unequal = graph.not(are_equal);
    let error = PlayError::Unequal { function, hands: if hands.len() == 3 { "three" } else { "four" } };
    compiler.raise(are_unequal, error.error().help(help), span);
}

pub fn require_no_shared_card(compiler: &mut Compiler, function: &'static str, sets: &[NamedCards], span: Span) {
    for (a, b) in sets.iter().tuple_combinations() {
        let graph = compiler.graph();
        let common = graph.combine(SetOperator::Intersection, a.cards, b.cards);
        let count = graph.len(common);
        let is_shared = graph.positive(count);
        let help = "make known cards a zone of `[deal]`, so that they are dealt to nobody else";
        compiler.raise(is_shared, PlayError::Shared(function, a.name, b.name).error().help(help), span);
    }
}

/// The cards that go with the strain that is named. A kernel takes its strain so, since the planner then sees which
/// suit is not like the others.
pub fn strain_cards(graph: &mut Graph, strains: &[(&str, CardSet)], are_named: &[NodeId]) -> NodeId {
    let mut set = graph.cards(CardSet::EMPTY);
    for (&(_, cards), &is_named) in strains.iter().zip(are_named) {
        let own = graph.cards(cards);
        set = graph.choose(is_named, own, set);
    }
    set
}

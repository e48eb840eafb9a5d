//! What follows from knowing who has won: the result of a comparison, and perhaps of the whole question.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::base::number::{Number, Operator};
use crate::expr::graph::{Datum, Extreme, Graph, NodeId, Op, compute};

/// The values that are best: a bit for each player, and then one for each value of the board.
pub type Winners = u16;

/// A comparison as a test of the winners.
#[derive(Clone, Copy)]
pub struct WinnerTest {
    /// Else it is `==`.
    pub is_less: bool,
    /// The values of which each operand is the greatest.
    pub operands: [Winners; 2],
}

impl WinnerTest {
    /// `None` if it compares losers.
    pub fn holds(self, winners: Winners) -> Option<bool> {
        match self.operands.map(|operand| operand & winners != 0) {
            [false, false] => None,
            [first_wins, _] if self.is_less => Some(!first_wins),
            [first_wins, second_wins] => Some(first_wins && second_wins),
        }
    }
}

/// What the winners say about a node.
#[derive(Clone)]
enum Knowledge {
    Is(Number),
    /// The features say the rest.
    WithFeatures,
    /// It may depend on the order among the losers.
    Open,
}

/// Whether the roots follow from the winners and the features, whoever of the `contestants` wins. The sorted `leaves`
/// are the features and the `tests`. The work doubles with each contestant.
pub fn settle_all(
    graph: &Graph,
    roots: &[NodeId],
    leaves: &[NodeId],
    tests: &FxHashMap<NodeId, WinnerTest>,
    contestants: Winners,
) -> bool {
    let is_leaf = |id: NodeId| leaves.binary_search(&id).is_ok();
    let nodes = graph.below_until(roots, is_leaf);
    let mut known = FxHashMap::<NodeId, Knowledge>::default();
    for winners in (1..=contestants).filter(|winners| winners & !contestants == 0) {
        for &id in &nodes {
            let knowledge = match tests.get(&id).map(|test| test.holds(winners)) {
                Some(Some(holds)) => Knowledge::Is(holds.into()),
                Some(None) => Knowledge::Open,
                None if is_leaf(id) => Knowledge::WithFeatures,
                None => infer(graph, id, &known),
            };
            known.insert(id, knowledge);
        }
        if roots.iter().any(|root| matches!(known[root], Knowledge::Open)) {
            return false;
        }
    }
    true
}

/// What is known of a node from what is known of its operands. It may say too little, but never too much.
fn infer(graph: &Graph, id: NodeId, known: &FxHashMap<NodeId, Knowledge>) -> Knowledge {
    let node = graph.node(id);
    let operands = node.operands.iter().map(|operand| &known[operand]).collect_vec();
    if let (Op::If, [Knowledge::Is(condition), yes, no]) = (&node.op, &operands[..]) {
        return if condition.is_zero() { (*no).clone() } else { (*yes).clone() };
    }

    // One operand with this value settles the node.
    let decisive = match (&node.op, graph.bounds(id)) {
        (Op::Apply(Operator::Multiply), Some(_)) => Some(Number::ZERO),
        (Op::Extreme(Extreme::Min), Some((low, _))) => Some(low),
        (Op::Extreme(Extreme::Max), Some((_, high))) => Some(high),
        _ => None,
    };
    let mut numbers = Vec::new();
    for operand in &operands {
        match operand {
            Knowledge::Is(number) if Some(number) == decisive.as_ref() => return Knowledge::Is(number.clone()),
            Knowledge::Is(number) => numbers.push(Datum::Number(number.clone())),
            Knowledge::WithFeatures | Knowledge::Open => {}
        }
    }

    if operands.iter().any(|operand| matches!(operand, Knowledge::Open)) {
        Knowledge::Open
    } else if numbers.len() < operands.len() || graph.is_set(id) {
        Knowledge::WithFeatures
    } else {
        Knowledge::Is(compute(&node.op, &numbers.iter().collect_vec(), &[]).number().clone())
    }
}

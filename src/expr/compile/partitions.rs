//! A choice of a subset partitions a set into the chosen cards and the rest. People write a game by either part, but
//! the engine is quick only with the cards that are kept. So the complement and its size are put in terms of those.

use super::Compiler;
use super::context::Partition;
use super::value::{Operand, Value};
use crate::base::error::Result;
use crate::expr::graph::{Graph, Node, NodeId, Op, SetOperator};
use crate::expr::stages::{Action, Step};

impl Compiler<'_> {
    pub(super) fn difference(&mut self, whole: NodeId, part: NodeId) -> NodeId {
        match self.workspace.partitions.iter().find(|partition| partition.whole == whole && partition.rest == part) {
            Some(partition) => partition.chosen,
            None => self.graph().combine(SetOperator::Difference, whole, part),
        }
    }

    /// The number of cards in a set or a pile.
    pub fn size_of_cards(&mut self, cards: &Operand) -> Result<NodeId> {
        match &cards.value {
            Value::Cards(_, Some(pile)) if pile.is_held() => Ok(pile.len(self.graph())),
            _ => Ok(self.size_of(cards.cards()?)),
        }
    }

    /// The number of cards in a set.
    pub fn size_of(&mut self, set: NodeId) -> NodeId {
        if let Some(left) = self.workspace.undealt.and_then(|undealt| undealt.size_if_it_is(self.graph(), set)) {
            return left;
        }
        let partition = self.workspace.partitions.iter().copied().find(|partition| partition.rest == set);
        let graph = self.graph();
        let Some(Partition { whole, chosen, .. }) = partition else { return graph.len(set) };
        let (all, taken) = (graph.len(whole), graph.len(chosen));
        graph.minus(all, taken)
    }
}

/// Whether the first of `steps` is a choice of discards: the steps read the cards that it leaves, and of its own only
/// how many there are.
pub(super) fn reads_only_the_rest(steps: &[Step], graph: &Graph) -> bool {
    let Step { action: Action::Subset { of, .. }, result, .. } = steps[0] else { return false };
    let rest = Node { op: Op::Combine(SetOperator::Difference), operands: vec![of, result] };
    let read = graph.below(&steps.iter().flat_map(Step::nodes).collect::<Vec<_>>());
    let readers = read.into_iter().map(|id| graph.node(id)).filter(|node| node.operands.contains(&result));
    let of_cards: Vec<&Node> = readers.filter(|node| node.op != Op::Len).collect();
    of_cards == [&rest]
}

//! Evaluates a graph for one deal in exact numbers.

use smallvec::SmallVec;

use super::graph::{Datum, Graph, NodeId, Op, compute};
use crate::base::number::Number;
use crate::cards::CardSet;

/// The part of a graph between some roots and some leaves, ready to be run many times.
#[derive(Clone, Debug)]
pub struct Evaluator {
    leaves: Vec<NodeId>,
    /// Operands are indices into the values: first the leaves, then the operations.
    operations: Vec<(Op, Vec<usize>)>,
    roots: Vec<usize>,
}

impl Evaluator {
    /// The leaves are the highest nodes below the roots that `is_leaf`.
    pub fn new(graph: &Graph, roots: &[NodeId], is_leaf: impl Fn(NodeId) -> bool) -> Evaluator {
        let (leaves, inner): (Vec<NodeId>, Vec<NodeId>) =
            graph.below_until(roots, &is_leaf).into_iter().partition(|&id| is_leaf(id));
        let index = |id: &NodeId| match leaves.binary_search(id) {
            Ok(leaf) => leaf,
            Err(_) => leaves.len() + inner.partition_point(|earlier| earlier < id),
        };
        let operation = |&id: &NodeId| (graph.node(id).op.clone(), graph.node(id).operands.iter().map(index).collect());
        let (operations, roots) = (inner.iter().map(operation).collect(), roots.iter().map(index).collect());
        Evaluator { leaves, operations, roots }
    }

    pub fn leaves(&self) -> &[NodeId] {
        &self.leaves
    }

    /// The places of the leaves that the roots at these places depend on.
    pub fn leaves_below(&self, roots: impl IntoIterator<Item = usize>) -> Vec<usize> {
        let mut is_read = vec![false; self.leaves.len() + self.operations.len()];
        roots.into_iter().for_each(|root| is_read[self.roots[root]] = true);
        for (at, (_, operands)) in self.operations.iter().enumerate().rev() {
            if is_read[self.leaves.len() + at] {
                operands.iter().for_each(|&operand| is_read[operand] = true);
            }
        }
        (0..self.leaves.len()).filter(|&leaf| is_read[leaf]).collect()
    }

    pub fn steps(&self) -> usize {
        self.operations.len()
    }

    /// The roots' values, from those of the leaves and, if anything reads it, a deal.
    pub fn run(&self, leaves: impl IntoIterator<Item = Number>, deal: &[CardSet]) -> Vec<Number> {
        let mut values = Vec::with_capacity(self.leaves.len() + self.operations.len());
        values.extend(leaves.into_iter().map(Datum::Number));
        for (op, operands) in &self.operations {
            let operands: SmallVec<[&Datum; 8]> = operands.iter().map(|&operand| &values[operand]).collect();
            let value = compute(op, &operands, deal);
            drop(operands);
            values.push(value);
        }
        self.roots.iter().map(|&root| values[root].number().clone()).collect()
    }
}

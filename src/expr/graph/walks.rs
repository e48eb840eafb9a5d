//! Walks down a graph. Each gives its nodes in order, operands first.

use rustc_hash::FxHashSet;

use super::{Graph, NodeId, Op, SetOperator};

impl Graph {
    /// The roots and all that they use. Nothing is taken from below a node that `is_leaf`.
    pub fn below_until(&self, roots: &[NodeId], is_leaf: impl Fn(NodeId) -> bool) -> Vec<NodeId> {
        let mut seen = FxHashSet::default();
        let mut waiting = roots.to_vec();
        while let Some(id) = waiting.pop() {
            if seen.insert(id) && !is_leaf(id) {
                waiting.extend(&self.node(id).operands);
            }
        }
        let mut below: Vec<NodeId> = seen.into_iter().collect();
        below.sort_unstable();
        below
    }

    pub fn below(&self, roots: &[NodeId]) -> Vec<NodeId> {
        self.below_until(roots, |_| false)
    }

    /// The highest nodes at or below the roots that pass the test.
    pub fn leaves(&self, roots: &[NodeId], is_leaf: impl Fn(NodeId) -> bool) -> Vec<NodeId> {
        let mut nodes = self.below_until(roots, &is_leaf);
        nodes.retain(|&id| is_leaf(id));
        nodes
    }

    /// The nodes that are worked out on the way from the leaves to the roots.
    pub fn above_leaves(&self, roots: &[NodeId], is_leaf: impl Fn(NodeId) -> bool) -> Vec<NodeId> {
        let mut nodes = self.below_until(roots, &is_leaf);
        nodes.retain(|&id| !is_leaf(id));
        nodes
    }

    /// The sets that these are unions of. A set that is no union is its own term.
    pub fn union_terms(&self, sets: &[NodeId]) -> Vec<NodeId> {
        self.leaves(sets, |set| self.node(set).op != Op::Combine(SetOperator::Union))
    }

    /// The steps whose results the roots read, other than through a node that `is_seen`. One may come several times.
    pub fn steps_read(&self, roots: &[NodeId], is_seen: impl Fn(NodeId) -> bool) -> impl Iterator<Item = usize> {
        let unseen = self.above_leaves(roots, is_seen).into_iter();
        unseen.filter_map(|id| if let Op::Step(result) = &self.node(id).op { Some(result.step) } else { None })
    }
}

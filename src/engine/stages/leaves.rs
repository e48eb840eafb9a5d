//! The nodes at which a walk down a graph stops.

use crate::expr::graph::{Graph, NodeId, Op, SetOperator};

/// The highest nodes at or below the roots that pass the test, in order.
pub fn leaves(graph: &Graph, roots: &[NodeId], is_leaf: impl Fn(NodeId) -> bool) -> Vec<NodeId> {
    let mut nodes = graph.below_until(roots, &is_leaf);
    nodes.retain(|&node| is_leaf(node));
    nodes
}

/// The sets that these are unions of, in order. A set that is no union is its own term.
pub fn union_terms(graph: &Graph, sets: &[NodeId]) -> Vec<NodeId> {
    leaves(graph, sets, |set| graph.node(set).op != Op::Combine(SetOperator::Union))
}

//! Drops the checks for what cannot go wrong. A step that has one must be made even if nothing reads it.

use rustc_hash::FxHashMap;

use super::Script;
use crate::expr::graph::{Graph, NodeId, Op};

/// The most conditions of which every combination is tried.
const MOST_CONDITIONS: usize = 6;

impl Script {
    /// A list that is `if a then [1] else [2]` is never empty, but each item has its own condition.
    pub(super) fn drop_impossible_faults(&mut self) {
        for place in 0..self.steps.len() {
            if self.is_always_false(self.steps[place].fault) {
                self.steps[place].fault = Graph::FALSE;
            }
        }
    }

    fn is_always_false(&mut self, fault: NodeId) -> bool {
        let graph = &self.graph;
        let is_truth = |id: NodeId| graph.grid(id).is_some_and(|grid| (grid.scale, grid.low, grid.high) == (1, 0, 1));
        let is_logic = |id: NodeId| {
            let node = graph.node(id);
            let reads_truths = node.operands.iter().all(|&operand| is_truth(operand) || graph.is_constant(operand));
            !matches!(node.op, Op::Step(_)) && !graph.is_set(id) && (reads_truths || !is_truth(id))
        };
        let conditions = graph.leaves(&[fault], |id| !is_logic(id));
        if conditions.len() > MOST_CONDITIONS || !conditions.iter().all(|&id| is_truth(id)) {
            return false;
        }
        (0..1 << conditions.len()).all(|case: usize| {
            let value_of = |nth: usize| if case >> nth & 1 == 1 { Graph::TRUE } else { Graph::FALSE };
            let values: FxHashMap<NodeId, NodeId> = conditions.iter().copied().zip((0..).map(value_of)).collect();
            self.with_replaced(fault, &values) == Graph::FALSE
        })
    }
}

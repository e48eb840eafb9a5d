//! The few numbers through which the cards of a draw meet the numbers of the past, such as the strength of a hand.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::frame::Frames;
use super::rows::Rows;
use crate::expr::columns::{Field, RowProgram};
use crate::expr::graph::NodeId;

#[derive(Debug)]
pub struct Features {
    pub nodes: Vec<NodeId>,
    /// The sets of the frame that they read.
    pub sets: Vec<NodeId>,
    /// From a row of only those sets.
    program: RowProgram,
}

#[derive(Clone, Copy, Default)]
struct Reads {
    drawn_cards: bool,
    numbers: bool,
}

impl Features {
    /// `None` if some function takes both cards and numbers of the past.
    pub fn of_step(frames: &Frames, step: usize) -> Option<Features> {
        let (graph, layout) = (&frames.game.graph, &frames.at(step).layout);
        let roots = frames.layout(step + 1).initials();
        let is_variable = |node: NodeId| layout.offset_of(node).is_some() && !graph.is_constant(node);
        let mut reads: FxHashMap<NodeId, Reads> = FxHashMap::default();
        let is_feature = |node: NodeId, reads: Reads| reads.drawn_cards && !reads.numbers && graph.grid(node).is_some();
        let mut nodes = Vec::new();
        for id in graph.below_until(&roots, is_variable) {
            let operands = if is_variable(id) { &[][..] } else { &graph.node(id).operands };
            let mut own = Reads {
                drawn_cards: is_variable(id) && graph.is_set(id) && frames.game.level(id) > step,
                numbers: is_variable(id) && !graph.is_set(id),
            };
            own.drawn_cards |= operands.iter().any(|operand| reads[operand].drawn_cards);
            own.numbers |= operands.iter().any(|operand| reads[operand].numbers);
            if own.numbers && operands.iter().any(|&operand| graph.is_set(operand)) {
                return None;
            }
            if !is_feature(id, own) {
                nodes.extend(operands.iter().filter(|&&operand| is_feature(operand, reads[&operand])));
            }
            reads.insert(id, own);
        }
        nodes.extend(roots.iter().filter(|&&root| is_feature(root, reads[&root])));
        let nodes = nodes.into_iter().unique().collect_vec();

        let sets = graph.leaves(&nodes, is_variable);
        let inputs =
            sets.iter().zip(0..).map(|(&node, nth)| Field { node, offset: nth * layout.set_words }).collect_vec();
        let outputs = nodes.iter().zip(0..).map(|(&node, offset)| Field { node, offset }).collect_vec();
        Some(Features { program: RowProgram::new(graph, &inputs, &outputs), nodes, sets })
    }

    /// A row of the features for each row of the sets.
    pub fn of(&self, sets: &Rows) -> Rows {
        sets.outputs_of(&self.program, self.nodes.len())
    }

    /// Rough nanoseconds a row.
    pub fn cost(&self) -> f64 {
        self.program.cost()
    }
}

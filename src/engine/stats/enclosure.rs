//! All the values that a formula can have while each of its statistics stays within an interval.

use super::sample_error::Margins;
use crate::base::number::Number;
use crate::expr::compile::StatisticInput;
use crate::expr::graph::{Extremes, Graph, NodeId};

/// Floats and exact numbers give the same value if they agree to this part of it.
const AGREEMENT: f64 = 1e-9;

/// A formula in a graph of its own, for interval arithmetic.
#[derive(Debug)]
pub struct Enclosure {
    graph: Graph,
    root: NodeId,
    inputs: Vec<(NodeId, StatisticInput)>,
}

impl Enclosure {
    pub fn new(from: &Graph, root: NodeId, inputs: impl Iterator<Item = (NodeId, StatisticInput)>) -> Enclosure {
        let mut graph = Graph::new(from.layout().clone());
        let moved = graph.import(from, &[root], Clone::clone);
        let inputs = inputs.filter_map(|(node, input)| Some((*moved.get(&node)?, input))).collect();
        Enclosure { graph, root: moved[&root], inputs }
    }

    /// How far the formula can get from `value`. A statistic that is `None` is undefined.
    pub fn margins(&self, value: &Number, statistics: &[Option<Extremes>]) -> Margins {
        let extremes_of = |input: StatisticInput| match input {
            StatisticInput::Value(at) => statistics[at].unwrap_or(Extremes::only(0.0)),
            StatisticInput::IsUndefined(at) => Extremes::only(f64::from(statistics[at].is_none())),
        };
        let inputs = self.inputs.iter().map(|&(node, input)| (node, extremes_of(input))).collect();
        let reached = self.graph.extremes_given(&[self.root], inputs)[&self.root];
        let value = value.to_f64();
        if reached.width() == 0.0 && (reached.low - value).abs() <= AGREEMENT * value.abs() {
            return Margins::default();
        }
        let reached = reached.union(Extremes::only(value));
        Margins { below: value - reached.low, above: reached.high - value }
    }
}

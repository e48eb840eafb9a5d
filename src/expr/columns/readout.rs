//! Turns the machine integers of a row back into exact numbers.

use smallvec::SmallVec;

use super::instruction::Register;
use crate::base::number::Number;
use crate::expr::evaluate::Evaluator;
use crate::expr::graph::{Graph, Grid, NodeId};

/// Works out numbers exactly from the numerators in some columns.
#[derive(Debug)]
pub struct ExactEvaluator {
    pub evaluator: Evaluator,
    pub grids: Vec<Grid>,
}

impl ExactEvaluator {
    /// As [`Evaluator::new`]. Every leaf must have a grid.
    pub fn new(graph: &Graph, roots: &[NodeId], is_leaf: impl Fn(NodeId) -> bool) -> ExactEvaluator {
        let evaluator = Evaluator::new(graph, roots, is_leaf);
        ExactEvaluator { grids: evaluator.leaves().iter().filter_map(|&leaf| graph.grid(leaf)).collect(), evaluator }
    }

    pub fn run(&self, numerators: impl IntoIterator<Item = i64>) -> Vec<Number> {
        self.evaluator.run(self.grids.iter().zip(numerators).map(|(grid, numerator)| grid.number(numerator)), &[])
    }
}

/// Where a group of outputs is found after a run, and how to read it.
#[derive(Debug)]
pub struct Readout {
    pub(super) exact: ExactEvaluator,
    pub(super) columns: Vec<Register>,
    /// If the outputs are packed into one narrow column, the number of its possible values.
    pub packed_keys: Option<usize>,
}

impl Readout {
    /// A bound on the different rows that its columns can have.
    pub fn most_rows(&self) -> f64 {
        self.exact.grids.iter().map(|grid| grid.points() as f64).product()
    }

    /// Whether the columns are the outputs themselves, so that different rows are different outputs.
    pub fn has_plain_outputs(&self) -> bool {
        self.exact.evaluator.steps() == 0
    }

    /// The outputs in a row with these columns.
    pub fn values(&self, numerators: &[i64]) -> Vec<Number> {
        self.exact.run(numerators.iter().copied())
    }

    /// The outputs in a row with this packed key.
    pub fn unpack(&self, key: usize) -> Vec<Number> {
        self.values(&self.numerators_of(key))
    }

    /// What a packed key is made of.
    pub fn numerators_of(&self, key: usize) -> SmallVec<[i64; 8]> {
        let mut rest = key as u64;
        let numerator = |grid: &Grid| {
            let digit = rest % grid.points();
            rest /= grid.points();
            grid.low + digit as i64
        };
        self.exact.grids.iter().map(numerator).collect()
    }

    /// Those of its numerators.
    pub fn grids(&self) -> &[Grid] {
        &self.exact.grids
    }

    /// The places of the numerators that some of its outputs depend on.
    pub fn numerators_below(&self, outputs: impl IntoIterator<Item = usize>) -> Vec<usize> {
        self.exact.evaluator.leaves_below(outputs)
    }
}

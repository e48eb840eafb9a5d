//! Turns the machine integers of a row back into exact numbers.

use super::instruction::Register;
use crate::base::number::Number;
use crate::expr::evaluate::Evaluator;
use crate::expr::graph::{Graph, Grid};

/// Works out numbers exactly from the steps in some columns.
#[derive(Debug)]
pub struct Exact {
    pub evaluator: Evaluator,
    pub grids: Vec<Grid>,
}

impl Exact {
    pub fn new(graph: &Graph, evaluator: Evaluator) -> Exact {
        Exact { grids: evaluator.leaves().iter().filter_map(|&leaf| graph.grid(leaf)).collect(), evaluator }
    }

    pub fn run(&self, steps: impl IntoIterator<Item = i64>) -> Vec<Number> {
        self.evaluator.run(self.grids.iter().zip(steps).map(|(grid, steps)| grid.number(steps)), &[])
    }
}

/// Where a group of outputs is found after a run, and how to read it.
#[derive(Debug)]
pub struct Readout {
    pub(super) exact: Exact,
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
    pub fn values(&self, steps: &[i64]) -> Vec<Number> {
        self.exact.run(steps.iter().copied())
    }

    /// The outputs in a row with this packed key.
    pub fn unpack(&self, key: usize) -> Vec<Number> {
        let mut rest = key as u64;
        self.exact.run(self.exact.grids.iter().map(|grid| {
            let step = rest % grid.points();
            rest /= grid.points();
            grid.low + step as i64
        }))
    }
}

//! The states after the last step.

use super::layout::RowLayout;
use crate::base::number::Number;
use crate::engine::stages::game::Game;
use crate::engine::stages::meter::{Outcome, Stop};
use crate::expr::evaluate::Evaluator;
use crate::expr::graph::{Grid, NodeId, Op};

pub struct End {
    pub step: usize,
    pub layout: RowLayout,
    evaluator: Evaluator,
    leaves: Vec<Leaf>,
}

/// Where the evaluator gets a number from.
enum Leaf {
    Held { offset: usize, grid: Grid },
    Supplied(usize),
}

impl End {
    pub fn new(game: &Game, step: usize, roots: &[NodeId]) -> End {
        let graph = &game.graph;
        let (sets, numbers): (Vec<NodeId>, Vec<NodeId>) = roots.iter().partition(|&&root| graph.is_set(root));
        let layout = RowLayout::new(game, step, None, &numbers, &sets);
        let as_leaf = |node: NodeId| match graph.node(node).op {
            Op::Input(nth) => Some(Leaf::Supplied(nth)),
            _ => Some(Leaf::Held { offset: layout.offset_of(node)?, grid: graph.grid(node)? }),
        };
        let evaluator = Evaluator::new(graph, &numbers, |node| as_leaf(node).is_some());
        let leaves = evaluator.leaves().iter().filter_map(|&leaf| as_leaf(leaf)).collect();
        End { step, layout, evaluator, leaves }
    }

    /// Those of the roots that are numbers. `supplied` has the values of the graph's inputs.
    pub fn values(&self, row: &[u64], supplied: &[Number]) -> Vec<Number> {
        let value_of = |leaf: &Leaf| match *leaf {
            Leaf::Held { offset, grid } => grid.number(row[offset] as i64),
            Leaf::Supplied(nth) => supplied[nth].clone(),
        };
        self.evaluator.run(self.leaves.iter().map(value_of), &[])
    }

    /// The first `count` values, of an end whose other roots are the codes of faults.
    pub fn checked_values(&self, row: &[u64], count: usize) -> Outcome<Vec<Number>> {
        let mut values = self.values(row, &[]);
        let fault = values.drain(count..).max().filter(|code| !code.is_zero());
        match fault {
            Some(code) => Err(Stop::Fault(code)),
            None => Ok(values),
        }
    }

    /// Rough nanoseconds for `values`.
    pub fn cost(&self) -> f64 {
        200.0 + 100.0 * self.evaluator.steps() as f64
    }
}

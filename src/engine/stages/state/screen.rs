//! Tests the quick parts of `given` as soon as a step is over, so that a slow search is made only where they hold.

use itertools::Itertools;

use super::layout::RowLayout;
use super::rows::Rows;
use crate::engine::stages::game::Game;
use crate::engine::stages::meter::Meter;
use crate::expr::columns::{Field, RowProgram};
use crate::expr::graph::{Extreme, Graph, NodeId, Op};

#[derive(Debug)]
pub struct Screen {
    /// It writes one word for each condition.
    program: RowProgram,
    conditions: usize,
}

impl Screen {
    /// `None` unless the step completes both a slow search and a quick condition. `layout` is that of the step.
    pub fn new(game: &Game, step: usize, given: NodeId, layout: &RowLayout) -> Option<Screen> {
        if given == Graph::TRUE {
            return None;
        }
        let graph = &game.graph;
        let is_completed = |node: NodeId| game.level(node) == step + 1;
        let is_slow = |node: NodeId| matches!(&graph.node(node).op, Op::Kernel(kernel) if kernel.is_slow());
        game.nodes().find(|&node| is_completed(node) && is_slow(node))?;

        let mut conditions = Vec::new();
        let mut waiting = vec![given];
        while let Some(node) = waiting.pop() {
            if graph.node(node).op == Op::Extreme(Extreme::Min) {
                waiting.extend(&graph.node(node).operands);
            } else if is_completed(node) && graph.grid(node).is_some() && graph.slow_cost(&[node]) == 0.0 {
                conditions.push(Field { node, offset: conditions.len() });
            }
        }
        let program = || RowProgram::new(graph, &layout.fields(), &conditions);
        (!conditions.is_empty()).then(|| Screen { program: program(), conditions: conditions.len() })
    }

    /// The places of the rows that meet the conditions.
    pub fn passing(&self, rows: &Rows, meter: &Meter) -> Vec<usize> {
        meter.add(rows.len() as f64 * self.program.cost());
        let holds = rows.outputs_of(&self.program, self.conditions);
        holds.iter().positions(|of_row| !of_row.contains(&0)).collect()
    }
}

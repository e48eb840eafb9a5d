//! Picks the comparisons of a question that make its showdown.
//!
//! The operands of any other comparison become features. So it picks those with the most possible values, which would
//! make the most buckets.

use itertools::Itertools;

use super::reads::Reads;
use crate::expr::graph::{Extreme, Graph, Grid, NodeId, Op};

/// Values are compared in signed 16-bit lanes, with room for a marker below and above them.
const MOST_VALUES: u64 = 30_000;

/// Some values, and the comparisons among them. A question may have none.
#[derive(Default)]
pub struct Contest<'g> {
    pub values: Vec<NodeId>,
    pub comparisons: Vec<Comparison<'g>>,
}

/// A node that is `<` or `==` between the greatest of some values and the greatest of some others.
pub struct Comparison<'g> {
    pub node: NodeId,
    pub operands: [&'g [NodeId]; 2],
}

impl<'g> Comparison<'g> {
    /// Takes each operand as one value.
    fn direct(graph: &'g Graph, id: NodeId) -> Option<Comparison<'g>> {
        let node = graph.node(id);
        let is_comparison = matches!(node.op, Op::Less | Op::Equal);
        is_comparison.then(|| Comparison { node: id, operands: [&node.operands[..1], &node.operands[1..]] })
    }

    /// Takes an operand that is a maximum as the values in it.
    fn of_maxima(graph: &'g Graph, id: NodeId) -> Option<Comparison<'g>> {
        let operands = Comparison::direct(graph, id)?.operands.map(|operand| match graph.node(operand[0]) {
            maximum if maximum.op == Op::Extreme(Extreme::Max) => &maximum.operands[..],
            _ => operand,
        });
        Some(Comparison { node: id, operands })
    }

    fn values(&self) -> Vec<NodeId> {
        self.operands.concat()
    }
}

impl<'g> Contest<'g> {
    /// One value of each of two players, which are compared directly.
    pub fn heads_up(graph: &'g Graph, nodes: &[NodeId], reads: &Reads) -> Contest<'g> {
        let is_between_players = |comparison: &Comparison| {
            reads.players(comparison.node) == 2 && comparison.values().iter().all(|&value| reads.players(value) == 1)
        };
        let comparisons = nodes.iter().filter_map(|&id| Comparison::direct(graph, id)).filter(is_between_players);
        let comparisons = comparisons.collect_vec();
        let with_size = |values: Vec<NodeId>| Some((common_grid(graph, &values)?.points(), values));
        let finest = comparisons.iter().map(Comparison::values).filter_map(with_size).max_by_key(|(size, _)| *size);
        finest.map_or_else(Contest::default, |(_, values)| Contest::among(values, comparisons))
    }

    /// The values of the finest comparison, and all that other players compare with them. Some may be of the board.
    pub fn multiway(graph: &'g Graph, nodes: &[NodeId], reads: &Reads) -> Contest<'g> {
        let comparisons = nodes.iter().filter_map(|&id| Comparison::of_maxima(graph, id)).collect_vec();
        let is_candidate = |comparison: &&Comparison| {
            let values = comparison.values();
            let varying = values.iter().filter(|&&value| !graph.is_constant(value)).count();
            varying >= 2 && reads.players(comparison.node) > 0 && values.iter().all(|&value| reads.players(value) <= 1)
        };
        let mut candidates = comparisons.iter().filter(is_candidate).collect_vec();
        let fineness = |values: &Vec<NodeId>| Some((common_grid(graph, values)?.points(), values.len()));
        let Some(finest) = candidates.iter().map(|candidate| candidate.values()).max_by_key(fineness) else {
            return Contest::default();
        };

        let mut values = finest.into_iter().unique().collect_vec();
        candidates.retain(|candidate| reads.players(candidate.node) > 1);
        while let Some(at) = candidates.iter().position(|next| next.values().iter().any(|own| values.contains(own))) {
            values = values.into_iter().chain(candidates.remove(at).values()).unique().collect();
        }
        Contest::among(values, comparisons)
    }

    /// Keeps the comparisons that read nothing but these values.
    fn among(values: Vec<NodeId>, mut comparisons: Vec<Comparison<'g>>) -> Contest<'g> {
        comparisons.retain(|comparison| comparison.values().iter().all(|value| values.contains(value)));
        Contest { values, comparisons }
    }
}

/// The grid on which these values can be compared in lanes, if there is one.
pub fn common_grid(graph: &Graph, values: &[NodeId]) -> Option<Grid> {
    let mut all = graph.grid(*values.first()?)?;
    for &value in values {
        let own = graph.grid(value).filter(|own| own.scale == all.scale)?;
        all = all.union(own)?;
    }
    (all.points() <= MOST_VALUES).then_some(all)
}

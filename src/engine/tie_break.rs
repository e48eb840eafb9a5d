//! Makes the players of a point break their ties so that one value rises.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::measure::Member;
use super::point::Point;
use super::stats::{Gradient, GradientPart, Term};
use super::tally::Terms;
use crate::base::number::{Number, Operator};
use crate::expr::graph::{Graph, NodeId, Op};
use crate::expr::stages::{Action, Step};

/// Weights are rounded to this fraction of the largest, which keeps the engine's numbers short.
const WEIGHT_SCALE: i128 = 1 << 30;

impl Point {
    /// Of equally good options, the choices with these names then take those that raise the value most.
    ///
    /// A value that reads a `mean` step leaves the ties as they are, since that mean may depend on how they are broken.
    /// So does a deal with rounds, whose choices weigh nothing but their own aims.
    pub fn break_ties_to_raise(&mut self, gradient: &Gradient, choices: &[String], graph: &mut Graph) {
        let score = self.score(gradient, graph);
        let is_a_mean = |step: usize| matches!(self.steps[step].action, Action::Mean { .. });
        if self.steps.iter().any(Step::is_of_a_round)
            || graph.is_constant(score)
            || graph.steps_read(&[score], |_| false).any(is_a_mean)
        {
            return;
        }
        for step in self.steps.iter_mut().filter(|step| choices.contains(&step.name.value)) {
            step.rule.iter_mut().for_each(|rule| rule.tie_break = Some(score));
        }
    }

    /// The number of a deal whose mean the value follows, to first order.
    fn score(&self, gradient: &Gradient, graph: &mut Graph) -> NodeId {
        let mut weights: BTreeMap<NodeId, f64> = BTreeMap::new();
        for part in gradient.parts.iter().filter(|part| part.point == self.index) {
            for &(term, slope) in &part.slopes.by_terms {
                for node in self.nodes_of(term, part, graph) {
                    *weights.entry(node).or_default() += part.slopes.by_statistic * slope;
                }
            }
        }
        weights.retain(|&node, weight| !graph.is_constant(node) && weight.is_normal());
        let largest = weights.values().fold(0.0, |largest: f64, weight| largest.max(weight.abs()));
        let rounded =
            |weight: f64| Number::fraction((weight / largest * WEIGHT_SCALE as f64).round() as i128, WEIGHT_SCALE);
        graph.linear(Number::ZERO, weights.into_iter().map(|(node, weight)| (rounded(weight), node)))
    }

    /// The numbers that add up to a term of a row.
    fn nodes_of(&self, term: Term, part: &GradientPart, graph: &mut Graph) -> Vec<NodeId> {
        let Term::Tallied(term) = term else { return vec![self.given] };
        let members = self.cells[part.cell].measure.iter().flat_map(|measure| &measure.members);
        let of_member = |member: &Member| {
            let has_keys = member.keys.iter().zip(&part.key).map(|(&key, own)| graph.equals(key, own.clone()));
            let conditions = has_keys.chain([self.given]).collect_vec();
            let is_in_the_row = graph.all(conditions);
            tallied_term(term, member, is_in_the_row, graph)
        };
        members.map(of_member).collect()
    }
}

/// What one member of a deal adds to a term.
fn tallied_term(term: usize, member: &Member, is_in_the_row: NodeId, graph: &mut Graph) -> NodeId {
    let Some(statistic) = Terms::statistic_of(term) else { return is_in_the_row };
    let [condition, value] = member.arguments[statistic];
    let is_counted = graph.all([is_in_the_row, condition]);
    let added = match Terms::of(statistic) {
        terms if term == terms.count => return is_counted,
        terms if term == terms.sum => value,
        _ => graph.add(Op::Apply(Operator::Multiply), [value, value]),
    };
    graph.choose(is_counted, added, Graph::FALSE)
}

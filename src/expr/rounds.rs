//! Rounds among the steps of a compiled deal.
//!
//! A round is a step for each variable of its state, a test, the steps of one pass, and an end that leads back to the
//! test. The node of a variable has its present value inside the round, and its last value below it.

use std::ops::Range;

use itertools::Itertools;

use super::ExprError;
use super::graph::{Graph, NodeId, Op};
use super::stages::{Action, Quantity, Step};
use crate::base::error::{BadInput, Error};
use crate::base::limits::WRITTEN_OUT_STEPS;
use crate::base::source::Located;

/// The steps that only a deal with rounds has.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum RoundAction {
    /// `overflow` is the fault of a next value that the variable cannot hold.
    Variable { first: NodeId, next: NodeId, overflow: NodeId },
    /// `endless` is the code of the fault for too many passes. The loop of an `until` has none, as its cards run out.
    Test { is_over: NodeId, endless: Option<usize>, most_passes: i64 },
    /// `aims` are the ids of the choices and means whose numbers are taken here.
    End { aims: Vec<usize>, reshuffles: bool },
    /// A choice of a whole number between two ends. `too_many` is the code of the fault for ends that are too far apart.
    Number { low: NodeId, high: NodeId, too_many: usize },
}

impl RoundAction {
    pub(super) fn nodes_mut(&mut self) -> Vec<&mut NodeId> {
        match self {
            RoundAction::Variable { first, next, overflow } => vec![first, next, overflow],
            RoundAction::Test { is_over, .. } => vec![is_over],
            RoundAction::End { .. } => Vec::new(),
            RoundAction::Number { low, high, .. } => vec![low, high],
        }
    }
}

/// The places of the steps of one round.
#[derive(Clone, Debug)]
pub struct Round {
    pub variables: Range<usize>,
    pub test: usize,
    pub end: usize,
}

impl Round {
    /// Inner rounds come before those that they are in.
    pub fn all(steps: &[Step]) -> Vec<Round> {
        let is_variable = |step: &&Step| matches!(step.action, Action::Round(RoundAction::Variable { .. }));
        let (mut open, mut rounds) = (Vec::new(), Vec::new());
        for (place, step) in steps.iter().enumerate() {
            match step.action {
                Action::Round(RoundAction::Test { .. }) => open.push(place),
                Action::Round(RoundAction::End { .. }) => {
                    let test = open.pop().expect("an end has its test");
                    let variables = steps[..test].iter().rev().take_while(is_variable).count();
                    rounds.push(Round { variables: test - variables..test, test, end: place });
                }
                _ => {}
            }
        }
        rounds
    }

    /// Whether the step at `place` is its test, or part of its pass.
    pub fn repeats(&self, place: usize) -> bool {
        (self.test..=self.end).contains(&place)
    }
}

/// A deal with rounds, cut into *runs*: stretches of steps whose choices and means look no further than the end of
/// their own run. Given what came before, a run is a staged deal like any other.
///
/// Between the runs lie the steps of the rounds themselves, and the choices that look further.
pub struct Outline<'a> {
    graph: &'a Graph,
    /// The id of each is its place.
    steps: &'a [Step],
    rounds: Vec<Round>,
    pub runs: Vec<Range<usize>>,
}

/// What a step maximises, or is the mean of.
fn aim_of(step: &Step) -> Option<Quantity> {
    match step.action {
        Action::Mean { of, .. } => Some(of),
        _ => step.rule.as_ref().map(|rule| rule.objective),
    }
}

/// The place of the end of the pass at which the aim of the step with this id is taken. `None` for the end of the deal.
pub fn horizon_of(steps: &[Step], id: usize) -> Option<usize> {
    steps
        .iter()
        .position(|step| matches!(&step.action, Action::Round(RoundAction::End { aims, .. }) if aims.contains(&id)))
}

impl<'a> Outline<'a> {
    pub fn of(graph: &'a Graph, steps: &'a [Step]) -> Outline<'a> {
        let mut outline = Outline { graph, steps, rounds: Round::all(steps), runs: Vec::new() };
        if outline.rounds.is_empty() {
            return outline;
        }
        let mut end = steps.len();
        for place in (0..steps.len()).rev() {
            if steps[place].is_of_a_round() || outline.looks_past(place, end) {
                outline.runs.push(place + 1..end);
                end = place;
            }
        }
        outline.runs.push(0..end);
        outline.runs.retain(|run| !run.is_empty());
        outline.runs.reverse();
        outline
    }

    /// Whether the aim of the step at `place` is still open when the steps before `end` are over.
    fn looks_past(&self, place: usize, end: usize) -> bool {
        let Some(aim) = aim_of(&self.steps[place]) else { return false };
        let horizon = horizon_of(self.steps, place).unwrap_or(self.steps.len());
        let goes_on = |round: &&Round| round.repeats(place) && round.end < horizon;
        let is_open = |read: usize| {
            read >= end || self.rounds.iter().filter(goes_on).any(|round| round.variables.contains(&read))
        };
        self.graph.steps_read(&[aim.value, aim.fault], |_| false).any(is_open)
    }

    fn run_of(&self, place: usize) -> Option<&Range<usize>> {
        self.runs.iter().find(|run| run.contains(&place))
    }

    /// Whether a run has a mean, or a choice that does not simply take the best option in the full state.
    pub fn is_subtle(&self, run: &Range<usize>) -> bool {
        let is_subtle = |place: usize| match &self.steps[place] {
            Step { action: Action::Mean { .. }, .. } => true,
            Step { rule: Some(rule), .. } => {
                let has_hidden_above = self.steps[run.start..place].iter().any(|step| step.is_hidden);
                rule.sees.is_some() || rule.lookahead.is_some() || has_hidden_above
            }
            _ => false,
        };
        run.clone().any(is_subtle)
    }

    pub fn reads_piles(&self, run: &Range<usize>) -> bool {
        let steps = &self.steps[run.clone()];
        let is_of_the_run = |node: NodeId| self.graph.steps_read(&[node], |_| false).any(|read| run.contains(&read));
        let below = self.graph.below(&steps.iter().flat_map(Step::nodes).collect_vec());
        below.into_iter().any(|node| {
            (self.graph.is_pile(node) || matches!(self.graph.node(node).op, Op::Pile(_))) && is_of_the_run(node)
        })
    }

    /// The error for a deal that cannot be played with its rounds as loops. `tabled` names the choice of a strategy table.
    pub fn obstacle(&self, tabled: Option<&Located<String>>) -> Option<Error> {
        let any_round = self.rounds.last()?;
        let (place, reason) =
            (0..self.steps.len()).find_map(|place| Some((place, self.obstacle_at(place, tabled)?)))?;
        let round = self.rounds.iter().find(|round| round.repeats(place)).unwrap_or(any_round);
        let error = ExprError::NeedsWritingOut { round: self.steps[round.test].name.value.clone(), reason };
        let help = format!(
            "such a deal has its passes written out, so every round needs `times`, and all may come to \
             {WRITTEN_OUT_STEPS} steps. Or else keep what is hidden, and what is maximised, within a pass that has \
             `reshuffle = true`"
        );
        Some(error.at(self.steps[place].name.span).help(help))
    }

    fn obstacle_at(&self, place: usize, tabled: Option<&Located<String>>) -> Option<String> {
        let step = &self.steps[place];
        let name = &step.name.value;
        let sees = step.rule.as_ref().and_then(|rule| rule.sees.as_ref());
        let run = self.run_of(place);
        if step.rule.is_some() && tabled.is_some_and(|tabled| tabled.value == *name) {
            return Some(format!("`{name}` has a strategy table"));
        }
        if let Some(hidden) = (0..self.steps.len()).find(|&hidden| self.is_hidden_across_runs(hidden, place)) {
            return Some(format!("`{}` stays hidden from `{name}` over its passes", self.steps[hidden].name.value));
        }
        match (run, sees) {
            (None, _) if matches!(step.action, Action::Mean { .. }) => {
                Some(format!("the mean `{name}` is taken over its passes"))
            }
            (None, Some(_)) => Some(format!("`{name}` has `sees`, and looks ahead over its passes")),
            (Some(run), Some(seen)) if self.reads_more_of_the_past(run, seen) => {
                Some(format!("`{name}` has `sees`, and its odds depend on more than that of what came before its pass"))
            }
            (Some(run), _) if aim_of(step).is_some() && self.is_subtle(run) && self.reads_piles(run) => {
                Some(format!("`{name}` reads a pile, and has `sees`, `hidden`, `mean` or `lookahead` beside it"))
            }
            _ => None,
        }
    }

    fn reads_more_of_the_past(&self, run: &Range<usize>, seen: &[NodeId]) -> bool {
        let nodes = self.steps[run.clone()].iter().flat_map(Step::nodes).collect_vec();
        self.graph.steps_read(&nodes, |node| seen.contains(&node)).any(|read| read < run.start)
    }

    /// Whether a step is hidden from a choice that comes in a later run, or in a later pass.
    fn is_hidden_across_runs(&self, hidden: usize, choice: usize) -> bool {
        if !self.steps[hidden].is_hidden || self.steps[choice].rule.is_none() {
            return false;
        }
        // When a pass ends, all that is left of it is the state, which is seen, and the cards that do not go back.
        let leaves_nothing = |round: &&Round| {
            let reshuffles =
                matches!(self.steps[round.end].action, Action::Round(RoundAction::End { reshuffles: true, .. }));
            reshuffles || self.steps[hidden].pack().is_none()
        };
        let around = self.rounds.iter().filter(|round| round.repeats(hidden));
        if around.clone().find(leaves_nothing).is_some_and(|round| !round.repeats(choice)) {
            return false;
        }
        let comes_again = around.take_while(|round| !leaves_nothing(round)).any(|round| round.repeats(choice));
        comes_again || (choice > hidden && self.run_of(hidden).is_none_or(|run| !run.contains(&choice)))
    }
}

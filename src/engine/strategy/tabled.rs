//! Compiles the choice of a strategy table, and the one measure that is tallied for it.

use itertools::Itertools;

use crate::base::error::{BadInput, Result};
use crate::base::source::{Located, Span};
use crate::engine::EngineError;
use crate::engine::measure::{Measure, Member};
use crate::expr::compile::{Compiler, Labels, Meaning, Names, StatisticKind, Value, Workspace};
use crate::expr::graph::{Extreme, Graph, NodeId, Op, Part};
use crate::expr::stages::{Action, Entry, Step};
use crate::scenario::Strategy;

/// The statistics of the measure, by their places: the worth of an option, and the chance that the policy takes it.
pub(super) const WORTH: usize = 0;
pub(super) const SHARE: usize = 1;

const STOP_OPTIONS: [&str; 2] = ["draw", "stop"];

/// A `by` column, compiled.
pub struct Key {
    /// What is tallied.
    pub code: NodeId,
    /// For a card set, the set itself. Otherwise the same as `code`.
    pub value: NodeId,
}

/// The choice of a strategy table, at one point of a sweep.
#[derive(Debug)]
pub struct TabledChoice {
    pub option_meaning: Meaning,
    pub(super) extreme: Extreme,
    pub(super) is_rounded: bool,
    /// Whether each group is all the deals in which a choice with `sees` sees one thing.
    pub(super) is_by_sight: bool,
    step: Step,
    /// The names of all the steps, by their ids.
    step_names: Vec<String>,
    entry: NodeId,
    is_deal: NodeId,
    option: NodeId,
    /// Numbers that decide which options are on offer.
    offer: Vec<NodeId>,
}

impl TabledChoice {
    /// Also marks the choice among the `steps`.
    pub fn compile(
        strategy: &Strategy,
        steps: &mut [Step],
        names: Names,
        workspace: &mut Workspace,
    ) -> Result<TabledChoice> {
        let step_names = steps.iter().map(|step| step.name.value.clone()).collect();
        let step = steps.iter_mut().find(|step| step.name.value == strategy.step.value).expect("it names a step");
        let rule = step.rule.as_mut().expect("it names a step that has an aim");
        rule.is_tabled = true;

        let graph = &mut workspace.graph;
        let is_rounded = graph.may_be_rounded(rule.objective.value);
        let entry = Step::part(graph, step.id, Part::Entry);
        let is_deal = graph.equals(entry, Entry::Deal as i64);
        let is_option = graph.equals(entry, Entry::Option as i64);

        let mut compiler = Compiler::new(workspace, names);
        let (option, option_meaning) = if is_stop(step) {
            (is_option, Meaning::Label(Labels::listed(STOP_OPTIONS, false, "an option of a stop")))
        } else {
            let (taken, _) = compiler.per_deal(&strategy.option)?;
            let (codes, meaning) = compiler.unify_keys(&[taken])?;
            (compiler.graph().choose(is_option, codes[0], Graph::FALSE), meaning)
        };
        let offer = offer_as_keys(step, &mut compiler)?;
        Ok(TabledChoice {
            option_meaning,
            extreme: strategy.extreme,
            is_rounded,
            is_by_sight: false,
            step: step.clone(),
            step_names,
            entry,
            is_deal,
            option,
            offer,
        })
    }

    /// Refuses a key or a condition that reads a step which has not been made when the chooser is asked.
    pub fn require_known(&self, graph: &Graph, nodes: &[NodeId], span: Span) -> Result<()> {
        let first_unknown = self.step.id + usize::from(is_stop(&self.step));
        let Some(unknown) = graph.steps_read(nodes, |_| false).filter(|&id| id >= first_unknown).min() else {
            return Ok(());
        };
        let choice = self.step.name.value.clone();
        let help = match unknown == self.step.id {
            true => "leave it out: the table has a row for each option already",
            false => "the keys and `given` of a strategy table may read only the steps above its choice",
        };
        Err(EngineError::UnknownAtChoice { used: self.step_names[unknown].clone(), choice }.at(span).help(help))
    }

    /// A condition on the cards that a stop has so far picks the times at which it is asked. It leaves the deals, which
    /// the probabilities are out of, as they are.
    pub fn condition_on_entries(&self, graph: &mut Graph, condition: NodeId) -> NodeId {
        let mut conjuncts = graph.conjuncts(condition);
        for conjunct in &mut conjuncts {
            if self.reads_own_cards(graph, *conjunct) {
                *conjunct = graph.any([self.is_deal, *conjunct]);
            }
        }
        graph.all(conjuncts)
    }

    pub fn reads_own_cards(&self, graph: &Graph, node: NodeId) -> bool {
        graph.steps_read(&[node], |_| false).contains(&self.step.id)
    }

    /// A stop may never be asked, and its keys need no value then.
    pub fn fault_where_asked(&self, graph: &mut Graph, fault: NodeId) -> NodeId {
        if is_stop(&self.step) { graph.choose(self.is_deal, Graph::FALSE, fault) } else { fault }
    }

    /// Its keys are the `by` columns, what decides the offer, the entry and the option.
    pub fn measure(&mut self, graph: &mut Graph, by: &[Key], given: NodeId) -> Measure {
        let sees = self.step.rule.as_ref().and_then(|rule| rule.sees.as_ref());
        let has_the_keys = |sees: &Vec<NodeId>| {
            let keys = by.iter().map(|key| key.value);
            keys.sorted().dedup().eq(sees.iter().copied().sorted().dedup())
        };
        self.is_by_sight = given == Graph::TRUE && sees.is_some_and(has_the_keys);

        let keys = by.iter().map(|key| key.code).chain(self.offer.iter().copied()).chain([self.entry, self.option]);
        let arguments = [Step::worth(graph), graph.add(Op::Input(SHARE), [])].map(|input| [Graph::TRUE, input]);
        let member = Member { keys: keys.collect(), arguments: arguments.to_vec() };
        Measure { statistics: vec![StatisticKind::Mean; arguments.len()], members: vec![member] }
    }
}

fn is_stop(step: &Step) -> bool {
    matches!(step.action, Action::DrawUntil { .. })
}

fn offer_as_keys(step: &Step, compiler: &mut Compiler) -> Result<Vec<NodeId>> {
    let mut keys = Vec::new();
    for node in step.options().into_iter().unique() {
        if compiler.graph().is_constant(node) {
            continue;
        }
        let value = if compiler.graph().is_set(node) { Value::set(node) } else { Value::Number(node) };
        let (codes, _) = compiler.unify_keys(&[Located::new(value, step.name.span)])?;
        keys.extend(codes);
    }
    Ok(keys)
}

//! What a chooser knows of a staged deal, as far as the expressions show it. In doubt, a thing counts as unknown.

use std::collections::BTreeSet;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::compile::{StepValue, Workspace};
use super::graph::NodeId;
use super::stages::{Action, Step};

/// Steps are given by their places, in a deal as it is compiled.
pub struct Knowledge<'a> {
    workspace: &'a Workspace,
    steps: &'a [Step],
    /// The chooser's own step.
    place: usize,
    seen: FxHashSet<NodeId>,
    /// For each step, whether all of its result is known.
    is_known: Vec<bool>,
}

impl<'a> Knowledge<'a> {
    /// Of the choice at `place`. `workspace` has the names of these steps.
    pub fn of_choice(workspace: &'a Workspace, steps: &'a [Step], place: usize) -> Knowledge<'a> {
        let mut knowledge = Knowledge::of_nothing(workspace, steps, place);
        if let Action::Subset { of, size } = steps[place].action {
            knowledge.seen.extend([of].into_iter().chain(size));
        }
        match listed_sight(&steps[place]) {
            Some(sees) => knowledge.learn(sees),
            None => default_sight(steps, place).for_each(|visible| knowledge.is_known[visible] = true),
        }
        knowledge
    }

    fn of_nothing(workspace: &'a Workspace, steps: &'a [Step], place: usize) -> Knowledge<'a> {
        Knowledge { workspace, steps, place, seen: FxHashSet::default(), is_known: vec![false; steps.len()] }
    }

    fn learn(&mut self, nodes: &[NodeId]) {
        self.seen.extend(nodes);
        for place in 0..self.steps.len() {
            self.is_known[place] |= self.sees_the_result_of(place);
        }
    }

    /// The name of a step may stand for its cards with the known ones, or for what a choice of discards leaves.
    fn sees_the_result_of(&self, place: usize) -> bool {
        let step = &self.steps[place];
        if self.seen.contains(&step.value) {
            return true;
        }
        if let Some(partition) = self.workspace.partitions.iter().find(|partition| partition.chosen == step.result) {
            return self.seen.contains(&partition.rest) && self.determines(&[partition.whole]);
        }
        let named = self.workspace.steps.iter().find(|named| named.name == step.name);
        // The cards of an ordered zone do not show their order.
        matches!(named.and_then(|named| named.value.as_ref()), Some(StepValue::Cards(zone, None)) if self.seen.contains(zone))
    }

    /// The steps of which `nodes` read more than is known.
    pub fn unknown_steps(&self, nodes: &[NodeId]) -> BTreeSet<usize> {
        let read = self.workspace.graph.steps_read(nodes, |node| self.seen.contains(&node));
        read.filter(|&place| !self.is_known[place]).collect()
    }

    fn determines(&self, nodes: &[NodeId]) -> bool {
        self.unknown_steps(nodes).is_empty()
    }

    /// Whether the chooser surely knows all that the choice at `earlier` saw and did.
    pub fn recalls(&self, earlier: usize) -> bool {
        let sees = listed_sight(&self.steps[earlier]);
        if listed_sight(&self.steps[self.place]).is_none() {
            // A player remembers the options of its own choices above, and how each of its stops ended.
            let is_its_own = self.is_known[earlier] && self.steps[earlier].has_the_aim_of(&self.steps[self.place]);
            let knows_the_course = is_its_own || self.knows_the_course_of(earlier) || self.can_work_out(earlier);
            return knows_the_course && self.determines(sees.unwrap_or_default());
        }
        let knows_the_sight = match sees {
            Some(sees) => self.determines(sees),
            None => default_sight(self.steps, earlier).all(|visible| self.knows_the_course_of(visible)),
        };
        knows_the_sight && self.knows_the_course_of(earlier)
    }

    /// A hidden choice among items is no secret from later choosers who share its aim and see all that it saw.
    fn can_work_out(&self, earlier: usize) -> bool {
        let mut rules = self.steps[earlier..].iter().filter_map(|step| step.rule.as_ref());
        let has_one_aim = rules.clone().map(|rule| rule.objective).all_equal();
        let knows_the_options = self.steps[earlier].pack().is_none() && self.determines(&self.steps[earlier].options());
        knows_the_options && has_one_aim && rules.all(|rule| rule.sees.is_none())
    }

    /// Whether it knows what a step gave, and all else that there was to notice: the options, or why the cards ended.
    fn knows_the_course_of(&self, place: usize) -> bool {
        let step = &self.steps[place];
        let circumstances = match &step.action {
            // A mean that is not hidden follows from the visible steps above it.
            Action::Mean { .. } => return true,
            Action::DrawUntil { is_done, .. } => return self.is_known[place] && self.knows_the_end(place, *is_done),
            _ if step.rule.is_some() => step.options(),
            _ => Vec::new(),
        };
        self.is_known[place] && self.determines(&circumstances)
    }

    /// Whether it can tell when an `until` has to end: by its condition, or because no card is left.
    fn knows_the_end(&self, place: usize, is_done: NodeId) -> bool {
        let has_one_size = |&above: &usize| {
            let bounds = self.workspace.graph.set_bounds(self.steps[above].result);
            bounds.least == bounds.most
        };
        let barred = self.steps[place].pack().map(|pack| pack.barred);
        let is_dealt = |above: &usize| self.steps[*above].pack().is_some();
        let knows_the_cards_left =
            self.unknown_steps(barred.as_slice()).iter().all(|above| is_dealt(above) && has_one_size(above));
        knows_the_cards_left && self.determines(&[is_done])
    }

    /// Whether the chooser surely knows, before each card of a stop, what it saw before the earlier cards.
    pub fn recalls_earlier_cards(&self) -> bool {
        let own = &self.steps[self.place];
        let (Action::DrawUntil { is_done, .. }, Some(sees)) = (&own.action, listed_sight(own)) else { return true };
        // Its earlier views follow from its own cards and from what is the same before every card.
        let mut lasting = Knowledge::of_nothing(self.workspace, self.steps, self.place);
        let is_lasting = |&node: &NodeId| !lasting.unknown_steps(&[node]).contains(&self.place);
        let unchanging = sees.iter().copied().filter(is_lasting).collect_vec();
        lasting.learn(&unchanging);
        lasting.is_known[self.place] = true;
        self.is_known[self.place] && lasting.determines(sees) && lasting.determines(&[*is_done])
    }
}

fn listed_sight(step: &Step) -> Option<&[NodeId]> {
    step.rule.as_ref()?.sees.as_deref()
}

/// The steps above a choice that are not hidden, and a stop itself.
fn default_sight(steps: &[Step], place: usize) -> impl Iterator<Item = usize> {
    let own_cards = steps[place].pack().map(|_| place);
    (0..place).filter(|&above| !steps[above].is_hidden).chain(own_cards)
}

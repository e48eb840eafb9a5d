//! Settles what each choice sees. Afterwards no step is hidden, and a choice either sees every step above it or has a
//! list of all that it sees.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Script;
use crate::cards::CardSet;
use crate::expr::graph::{Graph, Node, NodeId, Op, Part, SetOperator};
use crate::expr::stages::{Action, ListItem, Step, steps_behind};

/// The most values of hidden numbers that a condition is tried with.
const MOST_CASES: u64 = 64;

impl Script {
    pub fn settle_sight(&mut self) {
        let limits_sight = |step: &Step| step.is_hidden || step.rule.as_ref().is_some_and(|rule| rule.sees.is_some());
        if std::mem::replace(&mut self.is_sight_settled, true) || !self.steps.iter().any(limits_sight) {
            return;
        }
        // A mean stands in the way of the hidden steps above it.
        let is_mean = |step: &Step| matches!(step.action, Action::Mean { .. });
        let of_others = self.steps.iter().filter(|step| !is_mean(step)).flat_map(Step::nodes);
        let is_read = steps_behind(&self.graph, &self.steps, &of_others.chain(self.all_roots()).collect_vec());
        let is_kept = |(step, is_read): (&Step, bool)| is_read || !is_mean(step);
        self.keep_steps(&self.steps.iter().zip(is_read).map(is_kept).collect_vec());
        self.reveal_choices_of_one_aim();
        self.put_off_the_hidden();

        let sights = (0..self.steps.len()).map(|place| self.sight(place)).collect_vec();
        for (step, sight) in self.steps.iter_mut().zip(sights) {
            step.is_hidden = false;
            if let Some(rule) = &mut step.rule {
                rule.sees = sight;
            }
        }
    }

    /// A later chooser with the same aim, who sees all that an earlier one saw, can work out what that one did.
    fn reveal_choices_of_one_aim(&mut self) {
        for place in 0..self.steps.len() {
            let mut rules = self.steps[place..].iter().filter_map(|step| step.rule.as_ref());
            let is_choice_of_items = self.steps[place].rule.is_some() && self.steps[place].pack().is_none();
            let has_one_aim = rules.clone().map(|rule| rule.objective).all_equal();
            let read = self.steps_read(&self.steps[place].options());
            let has_secret_options = self.steps.iter().any(|step| step.is_hidden && read.contains(&step.id));
            if is_choice_of_items && has_one_aim && !has_secret_options && rules.all(|rule| rule.sees.is_none()) {
                self.steps[place].is_hidden = false;
            }
        }
    }

    /// `None` unless the step is a choice that sees less than all the steps above.
    fn sight(&mut self, place: usize) -> Option<Vec<NodeId>> {
        let mut seen = match self.steps[place].rule.as_ref()?.sees.clone() {
            Some(listed) => listed,
            None if self.steps[..place].iter().any(|step| step.is_hidden) => self.sight_of_the_visible(place),
            None => return None,
        };
        seen.extend(self.offer(place));
        seen.retain(|&node| !self.graph.is_constant(node));
        let is_stop = self.steps[place].pack().is_some();
        let sees_all = self.steps[..place + usize::from(is_stop)].iter().all(|step| seen.contains(&step.value));
        (!sees_all).then(|| seen.into_iter().unique().collect())
    }

    /// Nodes that tell the options of a choice.
    fn offer(&mut self, place: usize) -> Vec<NodeId> {
        match self.steps[place].action.clone() {
            Action::Subset { of, size: None } => vec![of],
            // The one subset with no cards shows nothing of the set.
            Action::Subset { of, size: Some(size) } => {
                let (has_cards, nothing) = (self.graph.positive(size), self.graph.cards(CardSet::EMPTY));
                vec![self.graph.choose(has_cards, of, nothing), size]
            }
            Action::Item { items } => self.offer_of_items(&items),
            Action::Draw { .. } | Action::DrawUntil { .. } | Action::Mean { .. } | Action::Round(_) => Vec::new(),
        }
    }

    fn offer_of_items(&mut self, items: &[ListItem]) -> Vec<NodeId> {
        let graph = &mut self.graph;
        if items.iter().all(|item| item.present == Graph::TRUE) {
            return items.iter().map(|item| item.value).collect();
        }
        if items.iter().all(|item| graph.is_constant(item.value)) && items.iter().map(|item| item.value).all_unique() {
            return items.iter().map(|item| item.present).collect();
        }
        // Two lists with the same items are one offer, so only the items that are there take a place.
        let nothing = if graph.is_set(items[0].value) { graph.cards(CardSet::EMPTY) } else { Graph::FALSE };
        let mut offered = vec![nothing; items.len()];
        let mut count = Graph::FALSE;
        for (at, item) in items.iter().enumerate() {
            for (nth, value) in offered[..=at].iter_mut().enumerate() {
                let is_next = graph.equals(count, nth);
                let is_here = graph.all([item.present, is_next]);
                *value = graph.choose(is_here, item.value, *value);
            }
            count = graph.sum([count, item.present]);
        }
        offered.push(count);
        offered
    }

    /// What a choice knows of the steps above it that are not hidden, and of the options that the same player had there.
    fn sight_of_the_visible(&mut self, place: usize) -> Vec<NodeId> {
        let is_stop = self.steps[place].pack().is_some();
        let is_visible = |&above: &usize| above == place || !self.steps[above].is_hidden;
        let visible = (0..place + usize::from(is_stop)).filter(is_visible).collect_vec();

        let mut history = Vec::new();
        let mut orders = Vec::new();
        for &above in &visible {
            let step = self.steps[above].clone();
            if above < place && step.has_the_aim_of(&self.steps[place]) {
                history.extend(self.offer(above));
                history.extend(self.is_over(&step));
            }
            if !matches!(step.action, Action::Mean { .. }) {
                history.push(step.value);
            }
            if self.order_tells(above, &history) {
                orders.push(Step::part(&mut self.graph, step.id, Part::Order));
            }
        }
        let is_simple = |(at, step): (usize, &Step)| match (&step.action, &step.rule) {
            (Action::Mean { .. }, _) if step.is_hidden => false,
            (_, Some(rule)) if at < place && (step.is_hidden || rule.sees.is_some()) => false,
            (_, Some(_)) if at < place && !step.has_the_aim_of(&self.steps[place]) => false,
            _ => step.pack().is_none() || self.is_from_the_undealt(at),
        };
        if orders.is_empty() && self.steps.iter().enumerate().all(is_simple) {
            return self.sufficient_statistic(place, &visible, &history);
        }
        [history, orders].concat()
    }

    /// Whether a stop came to its end without its chooser being asked again.
    fn is_over(&mut self, step: &Step) -> Option<NodeId> {
        let Action::DrawUntil { pack, is_done, .. } = step.action else { return None };
        let has_known_sizes =
            |step: &Step| !step.is_hidden || step.pack().is_none() || step.fixed_size(&self.graph).is_some();
        let place = self.steps.iter().position(|other| other.id == step.id)?;
        if self.is_from_the_undealt(place) && self.steps.iter().all(has_known_sizes) {
            return Some(is_done);
        }
        let graph = &mut self.graph;
        let (cards, gone) = (graph.cards(pack.cards), graph.combine(SetOperator::Union, pack.barred, step.result));
        let left = graph.combine(SetOperator::Difference, cards, gone);
        let left = graph.len(left);
        let has_run_out = graph.equals(left, pack.reserved);
        Some(graph.any([is_done, has_run_out]))
    }

    /// Whether the order of the cards of an `until` can tell something of what is hidden. It cannot if all that hidden
    /// things do is to end the step before its first card.
    fn order_tells(&mut self, place: usize, history: &[NodeId]) -> bool {
        let step = self.steps[place].clone();
        let Action::DrawUntil { is_done, .. } = step.action else { return false };
        let known = self.determined_by(history);
        let mut levels = self.levels();
        let past: FxHashSet<NodeId> =
            self.graph.below(&[is_done]).into_iter().filter(|&id| levels.of(&self.graph, id) <= place).collect();
        let read = self.graph.below_until(&[is_done], |id| past.contains(&id));
        let hidden = read.into_iter().filter(|id| past.contains(id) && !known.contains(id)).collect_vec();
        if hidden.is_empty() || past.contains(&is_done) {
            return false;
        }
        let Some(grids) = hidden.iter().map(|&node| self.graph.grid(node)).collect::<Option<Vec<_>>>() else {
            return true;
        };
        if grids
            .iter()
            .try_fold(1, |cases: u64, grid| cases.checked_mul(grid.points()))
            .is_none_or(|cases| cases > MOST_CASES)
        {
            return true;
        }
        let mut conditions = FxHashSet::default();
        for case in
            grids.iter().map(|grid| (grid.low..=grid.high).map(|value| grid.number(value))).multi_cartesian_product()
        {
            let constants = case.into_iter().map(|value| self.graph.number(value)).collect_vec();
            let replacements: FxHashMap<NodeId, NodeId> = hidden.iter().copied().zip(constants).collect();
            conditions.insert(self.with_replaced(is_done, &replacements));
        }
        conditions.into_iter().filter(|&condition| condition != Graph::TRUE).count() > 1
    }

    /// The nodes of the script whose values follow from those of `seen`.
    fn determined_by(&self, seen: &[NodeId]) -> FxHashSet<NodeId> {
        let mut known: FxHashSet<NodeId> = seen.iter().copied().collect();
        for id in self.graph.below(&[&self.nodes(), seen].concat()) {
            let Node { op, operands } = self.graph.node(id);
            let is_known = match op {
                // A mean that is not hidden rests only on what is seen.
                Op::Step(result) => self.steps.iter().any(|step| {
                    step.id == result.step && !step.is_hidden && matches!(step.action, Action::Mean { .. })
                }),
                _ => operands.iter().all(|operand| known.contains(operand)),
            };
            known.extend(is_known.then_some(id));
        }
        known
    }

    /// Less than the whole `history`, but enough to choose as well: what the future reads of it, and what bears on the
    /// odds of the hidden steps. So two orders of the same cards stay one state.
    fn sufficient_statistic(&mut self, place: usize, visible: &[usize], history: &[NodeId]) -> Vec<NodeId> {
        let known = self.determined_by(history);
        let dealt = visible.iter().map(|&above| &self.steps[above]).filter(|step| step.pack().is_some());
        let mut seen = vec![self.graph.union(dealt.map(|step| step.result).collect_vec())];

        let mut waiting = self.steps[place..].iter().flat_map(Step::nodes).collect_vec();
        // What a step gives is not read merely by being there. Of the cards that it cannot give, only all together matter.
        let is_unread =
            |step: &Step, node: NodeId| step.result == node || step.pack().is_some_and(|pack| pack.barred == node);
        waiting.retain(|&node| !self.steps[place..].iter().any(|step| is_unread(step, node)));
        waiting.extend((place..self.steps.len()).flat_map(|later| self.inputs(&self.steps[later])));
        for above in 0..place {
            let step = self.steps[above].clone();
            let inputs = self.inputs(&step);
            let is_telling = !self.follows_from(&inputs, history, &step);
            if step.is_hidden || is_telling {
                waiting.extend(&inputs);
            }
            if !step.is_hidden && is_telling {
                seen.push(step.value);
                if step.rule.is_some() {
                    seen.extend(self.offer(above));
                    seen.extend(self.is_over(&step));
                }
            }
        }

        let own_cards = self.steps[place].pack().map(|_| self.steps[place].result);
        let mut levels = self.levels();
        let mut visited = FxHashSet::default();
        while let Some(id) = waiting.pop() {
            if !visited.insert(id) {
                continue;
            }
            let mut is_in_sight = |graph: &Graph, id: NodeId| {
                let can_be_held = graph.is_set(id) || graph.grid(id).is_some();
                Some(id) == own_cards || (known.contains(&id) && can_be_held && levels.of(graph, id) <= place)
            };
            if is_in_sight(&self.graph, id) {
                seen.push(id);
            } else if self.graph.node(id).op == Op::Combine(SetOperator::Union) {
                let (in_sight, others): (Vec<NodeId>, Vec<NodeId>) =
                    self.union_terms(id).into_iter().partition(|&term| is_in_sight(&self.graph, term));
                seen.push(self.graph.union(in_sight));
                waiting.extend(others);
            } else {
                waiting.extend(&self.graph.node(id).operands);
            }
        }
        seen
    }

    /// Whether the inputs of a step follow from the results of the steps that are not hidden, so that how it went tells
    /// nothing new.
    fn follows_from(&self, inputs: &[NodeId], history: &[NodeId], step: &Step) -> bool {
        let is_result = |node: &NodeId| self.steps.iter().any(|other| other.value == *node && other.id != step.id);
        let mut results = history.iter().copied().filter(is_result).collect_vec();
        results.extend(step.pack().map(|_| step.result));
        let known = self.determined_by(&results);
        inputs.iter().all(|input| known.contains(input))
    }
}

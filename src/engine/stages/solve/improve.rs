//! Finds a strategy for choosers who do not see the whole state, by policy iteration.
//!
//! Each round finds the means of all states under the present strategy, and how likely each state is. At each
//! information set it then takes the options that are best over that set's states. If the choosers forget nothing, that
//! ends in the best strategy. If they do forget, changes that are made together may undo each other, and a stop may meet
//! one set twice. So the last changes are tried one at a time, and kept only if the whole game is then worth more.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::batch::{Batch, Piece};
use super::gains::{Gains, ReachProbabilities, means_at_the_start};
use super::strategy::{Strategy, options_at};
use crate::base::number::Number;
use crate::engine::stages::layer::Turn;
use crate::engine::stages::meter::{Meter, Outcome, Stop};
use crate::engine::stages::model::Model;
use crate::engine::stages::state::{RowSet, Rows, hash_of};
use crate::engine::stages::words::{Reader, Writer};

const MOST_ROUNDS_TOGETHER: usize = 100;

#[derive(Default)]
pub struct Search {
    strategy: Strategy,
    /// A hash of each strategy that the present stage has had.
    history: Vec<u64>,
    /// `None` while all changes are made together.
    singly: Option<Pass>,
    /// Under the present strategy, if they have been worked out since it changed.
    gains: Option<Gains>,
    /// Under random play.
    random_reach: Option<ReachProbabilities>,
}

/// A pass through all the options, each of which may be tried alone.
#[derive(Clone, Copy)]
struct Pass {
    next_option: usize,
    has_changed: bool,
}

impl Search {
    pub fn into_strategy(self) -> Strategy {
        self.strategy
    }

    /// One round, on batches that have all the states up to the last such choice. Says whether it was the last, which
    /// leaves the layers with their means under the strategy.
    pub fn improve(&mut self, model: &Model, batches: &[Batch], meter: &Meter) -> Outcome<bool> {
        if self.strategy.observations.is_empty() {
            self.list_information_sets(model, batches);
        }
        if self.gains.is_none() {
            self.gains = Some(self.strategy.gains(model, batches, &mut self.random_reach, meter));
        }
        match self.singly {
            None => Ok(self.change_together(model, batches)),
            Some(pass) => self.change_singly(model, batches, pass, meter),
        }
    }

    fn list_information_sets(&mut self, model: &Model, batches: &[Batch]) {
        let has_one_aim = model.choices.iter().flatten().map(|choice| choice.preference.goal).all_equal();
        let saved = std::mem::take(&mut self.strategy.taken);
        for step in 0..model.choices.len() {
            let mut options_of: FxHashMap<&[u64], usize> = FxHashMap::default();
            for (transitions, seen) in batches
                .iter()
                .filter(|batch| batch.layer.turn.step == step)
                .flat_map(|batch| &batch.pieces)
                .map(Piece::waiting)
            {
                let states =
                    seen.into_iter().flat_map(Rows::iter).zip(transitions.branching.forks.iter().map(options_at));
                options_of.extend(states.filter(|&(_, options)| options > 1));
            }
            let mut observations = RowSet::new(model.observation_width(step));
            for (seen, options) in options_of.into_iter().sorted() {
                observations.insert(seen);
                // Choosers with one aim gain by agreeing on something. Opponents gain by not being foreseen.
                self.strategy.taken.extend((1..=options).map(|nth| !has_one_aim || nth == options));
                self.strategy.ends.push(self.strategy.taken.len());
            }
            self.strategy.observations.push(observations);
        }
        if saved.len() == self.strategy.taken.len() {
            self.strategy.taken = saved;
        }
    }

    /// Says whether the search is over.
    fn change_together(&mut self, model: &Model, batches: &[Batch]) -> bool {
        let gains = self.gains.as_ref().expect("they have been found");
        let mut best = self.strategy.taken.clone();
        for (set, step) in self.sets_with_steps() {
            let (options, preference) = (self.strategy.options(set), model.preference(step));
            let most = gains.of_options.numerators[options.clone()].iter().max();
            options.clone().for_each(|option| best[option] = Some(&gains.of_options.numerators[option]) == most);
            preference.ties.apply(&mut best[options]);
        }
        self.history.push(hash_of_flags(&self.strategy.taken));
        if best == self.strategy.taken && !self.may_recur(batches).contains(&true) {
            return true;
        }
        if self.history.contains(&hash_of_flags(&best)) || self.history.len() > MOST_ROUNDS_TOGETHER {
            self.history.clear();
            self.singly = Some(Pass { next_option: 0, has_changed: false });
        } else {
            self.strategy.taken = best;
            self.gains = None;
        }
        false
    }

    fn change_singly(&mut self, model: &Model, batches: &[Batch], pass: Pass, meter: &Meter) -> Outcome<bool> {
        let (gains, may_recur) = (self.gains.as_ref().expect("they have been found"), self.may_recur(batches));
        let is_promising = |set: usize, option: usize| {
            let taken = self.strategy.options(set).filter(|&other| self.strategy.taken[other]).collect_vec();
            let gain_of = |option: usize| &gains.of_options.numerators[option];
            let seems_better = taken.iter().any(|&other| gain_of(option) > gain_of(other));
            option >= pass.next_option && gains.is_reached[set] && taken != [option] && (seems_better || may_recur[set])
        };
        let mut changes = self
            .sets_with_steps()
            .flat_map(|(set, step)| self.strategy.options(set).map(move |option| (step, set, option)));
        let Some((step, set, option)) = changes.find(|&(_, set, option)| is_promising(set, option)) else {
            drop(changes);
            self.singly = Some(Pass { next_option: 0, has_changed: false });
            if !pass.has_changed {
                self.strategy.evaluate(model, batches, meter);
            }
            return Ok(!pass.has_changed);
        };
        drop(changes);

        let goal = model.preference(step).goal;
        let worth = |means: &[Number]| &means[goal.quantity] * &goal.sign.into();
        let (before, taken_before) = (worth(&gains.at_the_start), self.strategy.taken.clone());
        self.strategy.options(set).for_each(|other| self.strategy.taken[other] = other == option);
        self.strategy.evaluate(model, batches, meter);
        let is_better = worth(&means_at_the_start(model, batches)) > before;
        self.singly = Some(Pass { next_option: option + 1, has_changed: pass.has_changed || is_better });
        if !is_better {
            self.strategy.taken = taken_before;
            return Ok(false);
        }
        self.gains = None;
        let hash = hash_of_flags(&self.strategy.taken);
        if self.history.contains(&hash) {
            return Err(Stop::Fault(
                model.tree.frames.game.steps[step].rule.as_ref().map_or(0, |rule| rule.unsettled).into(),
            ));
        }
        self.history.push(hash);
        Ok(false)
    }

    fn sets_with_steps(&self) -> impl Iterator<Item = (usize, usize)> {
        (0..self.strategy.observations.len()).flat_map(|step| self.strategy.sets_of(step).map(move |set| (set, step)))
    }

    /// For each set, whether a deal might meet it twice. Such a set is on a cycle of sets that lead to each other by one
    /// card. What is left when sets with no way in or no way out are taken away, again and again, has all the cycles.
    fn may_recur(&self, batches: &[Batch]) -> Vec<bool> {
        let mut sets_of_states: FxHashMap<(Turn, usize, usize), usize> = FxHashMap::default();
        let mut arrows = Vec::new();
        for (batch, piece) in
            batches.iter().rev().flat_map(|batch| batch.pieces.iter().map(move |piece| (batch, piece)))
        {
            let (turn, (transitions, Some(seen))) = (batch.layer.turn, piece.waiting()) else { continue };
            let (forks, targets) = (&transitions.branching.forks, &transitions.draws.targets);
            for (((part, state), fork), set) in
                piece.span.states().zip(forks).zip(self.strategy.sets(turn.step, seen, forks))
            {
                let Some(set) = set.filter(|_| !fork.drawn.is_empty()) else { continue };
                sets_of_states.insert((turn, part, state), set);
                for place in &targets.places[fork.drawn.clone()] {
                    let next = (targets.layers[usize::from(place.layer)].turn, place.part.into(), place.state as usize);
                    arrows.extend(sets_of_states.get(&next).map(|&next| [set, next]));
                }
            }
        }
        arrows = arrows.into_iter().unique().collect();
        loop {
            let mut has_ends = vec![[false; 2]; self.strategy.ends.len()];
            arrows.iter().for_each(|&[from, to]| [has_ends[from][0], has_ends[to][1]] = [true; 2]);
            let before = arrows.len();
            arrows.retain(|arrow| arrow.iter().all(|&set| has_ends[set] == [true; 2]));
            if arrows.len() == before {
                return has_ends.into_iter().map(|ends| ends == [true; 2]).collect();
            }
        }
    }

    pub fn save(&self, writer: &mut Writer) {
        writer.list(self.strategy.taken.iter().map(|&is_taken| is_taken.into()));
        writer.list(self.history.iter().copied());
        writer.list(
            self.singly
                .iter()
                .flat_map(|pass| [pass.next_option as u64, pass.has_changed.into()])
                .collect_vec()
                .into_iter(),
        );
    }

    pub fn restore(reader: &mut Reader) -> Option<Search> {
        let strategy =
            Strategy { taken: reader.list()?.iter().map(|&word| word != 0).collect(), ..Strategy::default() };
        let history = reader.list()?.to_vec();
        let singly = reader
            .list()?
            .first_chunk()
            .map(|&[next, changed]| Pass { next_option: next as usize, has_changed: changed != 0 });
        Some(Search { strategy, history, singly, ..Search::default() })
    }
}

fn hash_of_flags(flags: &[bool]) -> u64 {
    hash_of(&flags.chunks(60).map(|flags| flags.iter().fold(1, |word, &flag| 2 * word + u64::from(flag))).collect_vec())
}

//! The mean of each aim from each state on, when every choice is made by its own rule.
//!
//! A state is valued after all that it leads to. Where states come back to each other, that takes policy iteration:
//! begin with every option as likely, solve the linear equations, take the options that are better, and solve again.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::base::number::{Number, Whole};
use crate::engine::stages::meter::{Meter, Outcome, Stop};
use crate::engine::stages::rounds::chain::{Chain, Components, Coupling, Edge, Share, Shares, System};
use crate::engine::stages::rounds::flows::{Chooser, Model};
use crate::engine::stages::words::{Reader, Writer};
use crate::expr::stages::Ties;

/// Players with one aim settle long before. Those with several may never.
const MOST_IMPROVEMENTS: usize = 200;

pub struct Values {
    model: Arc<Model>,
    /// For each state, and each aim.
    means: Vec<Share>,
    shares: Shares,
    /// Of the states from the `first` on, and how many of them are valued.
    components: Components,
    first: usize,
    done: usize,
    bytes: usize,
}

/// The edges that are taken from each state of a component.
type Policy = FxHashMap<usize, Vec<Edge>>;

impl Values {
    pub fn new(model: Arc<Model>) -> Values {
        Values {
            model,
            means: Vec::new(),
            shares: Shares::default(),
            components: Components::default(),
            first: 0,
            done: 0,
            bytes: 0,
        }
    }

    pub fn take_cost(&mut self) -> f64 {
        self.shares.take_cost()
    }

    fn place(&self, state: usize, aim: usize) -> usize {
        state * self.model.aims.len() + aim
    }

    /// Values the states that the chain has gained. All of them must have their edges.
    pub fn extend(&mut self, chain: &Chain, meter: &Meter) -> Outcome<()> {
        let known = self.means.len() / self.model.aims.len();
        if known < chain.len() {
            (self.components, self.first, self.done) = (Components::of(chain, known), known, 0);
            self.means.resize(self.place(chain.len(), 0), Share::ZERO);
        }
        while self.done < self.components.len() {
            let states = self.components.states(self.done).collect_vec();
            let step = chain.flow.step_at(chain.block_of(states[0]));
            meter.allow(step)?;
            match self.components.single_state(chain, self.done) {
                Some(state) => self.value_state(chain, state, meter)?,
                None => self.value_cycle(chain, &states, meter, step)?,
            }
            self.done += 1;
            self.bytes +=
                states.len() * self.shares.denominator(&self.means[self.place(states[0], 0)]).bits() as usize / 8;
            meter.add(150.0 + self.shares.take_cost());
            meter.hold(step, chain.bytes() + self.bytes + self.shares.bytes())?;
            if self.shares.is_too_long {
                return Err(chain.too_large());
            }
        }
        Ok(())
    }

    pub fn save(&self, writer: &mut Writer) {
        [self.first, self.done, self.means.len()].into_iter().for_each(|count| writer.count(count));
        self.means.iter().for_each(|mean| self.shares.write(mean, writer));
    }

    pub fn restore(&mut self, reader: &mut Reader, chain: &Chain) -> Option<()> {
        let (first, done) = (reader.count().filter(|&first| first <= chain.len())?, reader.count()?);
        self.means = (0..reader.count()?).map(|_| self.shares.read(reader)).collect::<Option<_>>()?;
        // States are added only while none are being valued.
        if self.means.len() == self.place(chain.len(), 0) {
            (self.components, self.first, self.done) = (Components::of(chain, first), first, done);
        }
        (self.means.len() <= self.place(chain.len(), 0)).then_some(())
    }

    /// Of a branch that leads to `state`.
    pub fn worth(&mut self, aim: usize, state: usize, increments: &[i64]) -> Share {
        let mut worth = self.reward(aim, increments);
        let mean = &self.means[self.place(state, aim)];
        self.shares.add(&mut worth, mean, &Whole::ONE);
        worth
    }

    fn reward(&mut self, aim: usize, increments: &[i64]) -> Share {
        let terms = self.model.aims[aim].rates.iter().zip(increments);
        let reward: Number = terms.map(|(rate, &increment)| rate * &increment.into()).sum();
        if reward.is_zero() { Share::ZERO } else { self.shares.of_number(&reward) }
    }

    fn worth_of(&mut self, chain: &Chain, aim: usize, edge: Edge) -> Share {
        self.worth(aim, edge.target as usize, &chain.label(edge).increments)
    }

    /// For each of some options, whether it is taken.
    pub fn best_of(&mut self, worths: &[Share], ties: Ties) -> Vec<bool> {
        let best = worths.iter().max_by(|a, b| self.shares.compare(a, b));
        let mut are_best =
            worths.iter().map(|worth| best.is_some_and(|best| self.shares.compare(worth, best).is_eq())).collect_vec();
        ties.apply(&mut are_best);
        are_best
    }

    fn best_edges(&mut self, chain: &Chain, state: usize, aim: usize, ties: Ties) -> Vec<Edge> {
        let edges = chain.edges_of(state);
        let worths = edges.iter().map(|&edge| self.worth_of(chain, aim, edge)).collect_vec();
        edges.iter().zip(self.best_of(&worths, ties)).filter_map(|(&edge, is_taken)| is_taken.then_some(edge)).collect()
    }

    /// Gives a state the aims that are taken there, and returns those of which it has a mean over its edges.
    fn open_aims(&mut self, chain: &Chain, state: usize, meter: &Meter) -> Outcome<Vec<usize>> {
        let (model, block) = (Arc::clone(&self.model), chain.block_of(state));
        let mut open = Vec::new();
        for (nth, aim) in model.aims.iter().enumerate().filter(|(_, aim)| aim.blocks.contains(&block)) {
            if block + 1 < aim.blocks.end {
                open.push(nth);
                continue;
            }
            let numbers = chain.flow.values(block, chain.row_of(state), &vec![Number::ZERO; chain.flow.sums.len()]);
            meter.add(1000.0);
            if !numbers[aim.number + 1].is_zero() {
                return Err(Stop::Fault(numbers[aim.number + 1].clone()));
            }
            let place = self.place(state, nth);
            self.means[place] = self.shares.of_number(&numbers[aim.number]);
        }
        Ok(open)
    }

    fn value_state(&mut self, chain: &Chain, state: usize, meter: &Meter) -> Outcome<()> {
        let model = Arc::clone(&self.model);
        let chooser = model.choosers[chain.block_of(state)].as_ref();
        let best = chooser.map(|chooser| self.best_edges(chain, state, chooser.aim, chooser.rule.ties));
        for aim in self.open_aims(chain, state, meter)? {
            let mut taken = best.as_deref().unwrap_or(chain.edges_of(state));
            // Options that are worth the same need no dividing, which keeps the denominator small.
            if chooser.is_some_and(|chooser| chooser.aim == aim) {
                taken = &taken[..1];
            }
            let mut mean = Share::ZERO;
            for &edge in taken {
                let worth = self.worth_of(chain, aim, edge);
                self.shares.add(&mut mean, &worth, &chain.label(edge).ways);
            }
            self.shares.divide(&mut mean, &chain.total_ways(taken.iter().copied()));
            let place = self.place(state, aim);
            self.means[place] = mean;
        }
        Ok(())
    }

    fn value_cycle(&mut self, chain: &Chain, states: &[usize], meter: &Meter, step: usize) -> Outcome<()> {
        let model = Arc::clone(&self.model);
        let mut unknowns = vec![Vec::new(); model.aims.len()];
        for &state in states {
            self.open_aims(chain, state, meter)?.into_iter().for_each(|aim| unknowns[aim].push(state));
        }
        let choices = states
            .iter()
            .filter_map(|&state| Some((state, model.choosers[chain.block_of(state)].as_ref()?)))
            .collect_vec();
        let mut policy: Policy = states.iter().map(|&state| (state, chain.edges_of(state).to_vec())).collect();
        for _ in 0..MOST_IMPROVEMENTS {
            for (aim, unknowns) in unknowns.iter().enumerate() {
                self.evaluate(chain, aim, unknowns, &policy, meter, step)?;
            }
            // Ties are left alone until nothing is better, since a tie may be with an option that only marks time.
            let has_improved = self.improve(chain, &choices, &mut policy);
            if !has_improved && (model.aims.len() == 1 || !self.break_ties(chain, &choices, &mut policy)) {
                return Ok(());
            }
        }
        Err(Stop::Fault(choices[0].1.rule.unsettled.into()))
    }

    /// Says whether anything has changed.
    fn improve(&mut self, chain: &Chain, choices: &[(usize, &Chooser)], policy: &mut Policy) -> bool {
        let mut has_changed = false;
        for &(state, chooser) in choices {
            let best = self.best_edges(chain, state, chooser.aim, Ties::Even);
            let (worth, place) = (self.worth_of(chain, chooser.aim, best[0]), self.place(state, chooser.aim));
            if self.shares.compare(&worth, &self.means[place]).is_gt() {
                policy.insert(state, best);
                has_changed = true;
            }
        }
        has_changed
    }

    /// A tie is nothing to the chooser, but may matter to another. Says whether anything has changed.
    fn break_ties(&mut self, chain: &Chain, choices: &[(usize, &Chooser)], policy: &mut Policy) -> bool {
        let mut has_changed = false;
        for &(state, chooser) in choices {
            let taken = self.best_edges(chain, state, chooser.aim, chooser.rule.ties);
            has_changed |= policy.insert(state, taken.clone()) != Some(taken);
        }
        has_changed
    }

    /// Finds the means of an aim at some states of a component, if the policy is followed.
    fn evaluate(
        &mut self,
        chain: &Chain,
        aim: usize,
        states: &[usize],
        policy: &Policy,
        meter: &Meter,
        step: usize,
    ) -> Outcome<()> {
        let place_of: FxHashMap<usize, usize> = states.iter().copied().zip(0..).collect();
        let mut couplings = Vec::new();
        let mut given = vec![Share::ZERO; states.len()];
        let mut can_leave = vec![false; states.len()];
        for (equation, state) in states.iter().enumerate() {
            for &edge in &policy[state] {
                let (label, unknown) = (chain.label(edge), place_of.get(&(edge.target as usize)).copied());
                let known = if unknown.is_some() {
                    self.reward(aim, &label.increments)
                } else {
                    self.worth_of(chain, aim, edge)
                };
                self.shares.add(&mut given[equation], &known, &label.ways);
                couplings.extend(unknown.map(|unknown| Coupling { equation, unknown, ways: label.ways.clone() }));
                can_leave[equation] |= unknown.is_none();
            }
        }
        let trapped = trapped(&couplings, can_leave);
        if !trapped.is_empty() {
            return Err(chain.endless(trapped.into_iter().map(|place| states[place])));
        }
        let totals = states.iter().map(|state| chain.total_ways(policy[state].iter().copied())).collect();
        let solution = System { totals, couplings }.factor(meter, step)?.solve(&self.shares.over_one(&given))?;
        for (&state, mean) in states.iter().zip(self.shares.of_fractions(solution)) {
            let place = self.place(state, aim);
            self.means[place] = mean;
        }
        Ok(())
    }
}

/// The unknowns from which no couplings lead to one that can leave.
fn trapped(couplings: &[Coupling], mut can_leave: Vec<bool>) -> Vec<usize> {
    let equations_with = couplings.iter().map(|coupling| (coupling.unknown, coupling.equation)).into_group_map();
    let mut waiting = can_leave.iter().positions(|&can_leave| can_leave).collect_vec();
    while let Some(unknown) = waiting.pop() {
        for &equation in equations_with.get(&unknown).into_iter().flatten() {
            if !std::mem::replace(&mut can_leave[equation], true) {
                waiting.push(equation);
            }
        }
    }
    can_leave.iter().positions(|&can_leave| !can_leave).collect()
}

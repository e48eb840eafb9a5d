//! The exact count of a game: play goes forwards, layer by layer, and asks the solver at each choice.

use std::sync::Arc;

use itertools::Itertools;

use super::layers::{Layer, Layers, Share, Shipment, Turn};
use super::meter::{Meter, Outcome, Stop};
use super::ratio::Ratio;
use super::rows::Rows;
use super::saved;
use super::shortcuts::{Blockers, Endings};
use super::solver::Solver;
use super::tree::{Frame, Trees};
use super::verdict::Verdict;
use crate::base::control::Control;
use crate::base::number::Number;
use crate::engine::cost::Cost;
use crate::engine::tally::{Aggregation, Summary};
use crate::engine::work::{Abandoned, SavedStates, Strides};

/// Rough nanoseconds to add one last state to the sums.
pub(super) const FOLD_COST: f64 = 3000.0;
/// A choice is not saved half done, so a time limit breaks into one only after so long.
const LONGEST_STRIDE: Cost = Cost::seconds(2.0);
const FOLDED_AT_ONCE: usize = 4096;
/// The first choices of a layer pay for states that later ones share. So the rest of a layer is judged by its last
/// batch only when this share of it is done, and so many states.
const TELLING_SHARE: f64 = 0.25;
const TELLING_STATES: usize = 256;

pub struct Count {
    trees: Arc<Trees>,
    aggregation: Arc<Aggregation>,
    /// What a probability of one counts as.
    multiplier: Number,
    solver: Solver,
    blockers: Option<Blockers>,
    endings: Option<Endings>,
    waiting: Layers,
    current: Option<Current>,
    pub spent: Cost,
    /// What it is thought to take in all.
    pub forecast: Cost,
    limits: Limits,
    /// How far an earlier run had come, if this one had to start from the beginning.
    reached_before: Cost,
}

/// The layer whose turn it is.
struct Current {
    turn: Turn,
    layer: Layer,
    /// The states that have been played on.
    done: usize,
    /// What each state of the last batch took.
    cost_a_state: Cost,
}

pub struct Limits {
    pub cost: Cost,
    pub memory: u64,
    /// What one stride takes.
    pub stride_cost: Cost,
    /// Whether a sample takes the place of a count that is past the limits.
    pub leads_to_sample: bool,
}

impl Count {
    pub fn new(trees: Arc<Trees>, aggregation: Arc<Aggregation>, multiplier: Number, limits: Limits) -> Count {
        let last_draw = trees.last_draw(&trees.play);
        let start = Layer::certain(trees.start.get(0));
        Count {
            blockers: last_draw.and_then(Blockers::new),
            endings: last_draw.and_then(Endings::new),
            solver: Solver::new(Arc::clone(&trees)),
            trees,
            aggregation,
            multiplier,
            waiting: Layers([(Turn { step: 0, gone: 0 }, start)].into()),
            current: None,
            spent: Cost::ZERO,
            forecast: Cost::ZERO,
            limits,
            reached_before: Cost::ZERO,
        }
    }

    /// Counts until `allowance` more is spent, and says whether it is finished.
    pub fn try_out(&mut self, allowance: Cost, summary: &mut Summary, control: Control) -> Outcome<bool> {
        let mut meter = self.meter(control);
        meter.allowance = self.spent + allowance;
        self.go_on(Cost::ENDLESS, summary, meter)
    }

    fn meter<'a>(&self, control: Control<'a>) -> Meter<'a> {
        Meter { spent: self.spent, ..Meter::new(self.limits.cost, self.limits.memory, control) }
    }

    /// Plays whole batches until they have cost `enough`.
    fn go_on(&mut self, enough: Cost, summary: &mut Summary, mut meter: Meter) -> Outcome<bool> {
        let end = self.spent + enough;
        loop {
            if self.current.as_ref().is_none_or(|current| current.done == current.layer.weights.len()) {
                let Some((turn, layer)) = self.waiting.0.pop_first() else {
                    return Ok(true);
                };
                self.current = Some(Current { turn, layer, done: 0, cost_a_state: Cost::ZERO });
            }
            if self.spent >= end {
                return Ok(false);
            }
            let mut current = self.current.take().expect("a layer has its turn");
            let played = self.play_batch(&mut current, summary, &mut meter);
            self.current = Some(current);
            self.spent = meter.spent;
            match played {
                Ok(()) => {}
                Err(Stop::Paused) => return Ok(false),
                Err(Stop::Fault(code)) => {
                    *summary = Summary::of_fault(code);
                    return Ok(true);
                }
                Err(stop) => return Err(stop),
            }
        }
    }

    fn play_batch(&mut self, current: &mut Current, summary: &mut Summary, meter: &mut Meter) -> Outcome<()> {
        let trees = Arc::clone(&self.trees);
        let frame = trees.play.frame(current.turn.step);
        let step = current.turn.step.min(trees.game.steps.len().saturating_sub(1));
        let layer = &current.layer;
        let first = layer.states.rows().get(current.done);
        let is_telling = current.done >= TELLING_STATES.max((TELLING_SHARE * layer.weights.len() as f64) as usize);
        let rest = if is_telling { current.rest() * 0.5 } else { Cost::ZERO };
        meter.allow(step, rest.in_nanoseconds().max(frame.map_or(0.0, |frame| frame.least_cost(first))))?;
        meter.hold(step, layer.bytes() + self.waiting.bytes())?;

        let mut size = frame.map_or(FOLDED_AT_ONCE, |frame| frame.batch_size(first));
        if trees.game.steps.get(current.turn.step).is_some_and(|step| step.rule.is_some()) {
            // One choice may take long, so the batches start small.
            let affordable = self.limits.stride_cost.in_nanoseconds() / current.cost_a_state.in_nanoseconds().max(1.0);
            size = size.min(current.done + 1).min(affordable as usize + 1);
        }
        let batch = current.done..layer.weights.len().min(current.done + size);
        let states = batch.clone().filter(|&state| !layer.weights[state].is_zero()).collect_vec();
        let before = meter.spent;
        match frame {
            Some(frame) => self.play(frame, layer, states, meter)?,
            None => self.fold(layer, states, summary, meter),
        }
        current.cost_a_state = (meter.spent - before) * (1.0 / batch.len() as f64);
        current.done = batch.end;
        Ok(())
    }

    /// Nothing is added to the waiting layers unless all of the batch is.
    fn play(&mut self, frame: &Frame, layer: &Layer, mut states: Vec<usize>, meter: &mut Meter) -> Outcome<()> {
        let trees = Arc::clone(&self.trees);
        let tree = &trees.play;
        let ended = self.by_endings(frame, layer, &mut states, meter)?;
        let rows = layer.states.rows().picked(states.iter().copied());
        let (forks, verdict) = match trees.game.steps[frame.step].rule {
            Some(_) => self.solver.judge(frame, &rows, meter)?,
            None => Verdict::by_chance(frame.forks(&rows, false, meter)?),
        };

        let mut leaving = Shipment::new(tree, frame.step);
        let mut shares = Vec::with_capacity(forks.drawn.ways.len());
        for (&state, fork) in states.iter().zip(&forks.forks) {
            // A card that the player does not draw is sent on with no ways, which spares a copy of the others.
            let ways = &forks.drawn.ways[fork.drawn.clone()];
            let (cards, draws): (u64, bool) = (ways.iter().sum(), verdict.draws(fork));
            shares.extend(ways.iter().map(|&ways| Share::new(state, if draws { ways } else { 0 }, cards)));
            let options: u64 = verdict.taken(fork).map(|branch| forks.leaving.ways[branch]).sum();
            for branch in verdict.taken(fork) {
                leaving.push(forks.leaving.rows.get(branch), Share::new(state, forks.leaving.ways[branch], options));
            }
        }
        let mut drawn = Shipment::of(frame.step, forks.drawn.rows, shares);
        if tree.is_last(frame.step) && frame.should_leave_unmerged(drawn.rows()) {
            drawn = drawn.leave(frame, meter);
        }
        let left = self.without_blockers(leaving.leave(frame, meter));
        for shipment in [drawn, left, ended] {
            self.waiting.receive(tree, shipment, layer, meter);
        }
        Ok(())
    }

    /// Takes out of `states` those that the endings of the last draw can finish.
    fn by_endings(
        &mut self,
        frame: &Frame,
        layer: &Layer,
        states: &mut Vec<usize>,
        meter: &mut Meter,
    ) -> Outcome<Shipment> {
        let tree = &self.trees.play;
        let mut shipment = Shipment::new(tree, tree.end.step);
        let Some(endings) = self.endings.as_mut().filter(|_| tree.is_last(frame.step)) else {
            return Ok(shipment);
        };
        let rows: Rows = layer.states.rows().picked(states.iter().copied());
        let all_ended = endings.finish(frame, &rows, meter)?;
        meter.hold(frame.step, endings.bytes())?;
        for (state, ended) in std::mem::take(states).into_iter().zip(all_ended) {
            let Some(ended) = ended else {
                states.push(state);
                continue;
            };
            let all_ways: u128 = ended.ways.iter().sum();
            for (row, &ways) in ended.rows.iter().zip(&ended.ways) {
                shipment.push(row, Share::new(state, ways, all_ways));
            }
        }
        Ok(shipment)
    }

    /// If the states are at the start of the last draw, puts the terms of each in its place.
    fn without_blockers(&self, shipment: Shipment) -> Shipment {
        let tree = &self.trees.play;
        let frame = tree.frame(shipment.step).filter(|_| tree.is_last(shipment.step));
        let Some((frame, blockers)) = frame.zip(self.blockers.as_ref()) else { return shipment };
        let mut terms = Shipment::new(tree, shipment.step);
        for (row, share) in shipment.iter() {
            let Some(blocked) = blockers.of(frame, row) else {
                terms.push(row, share);
                continue;
            };
            for term in blocked.terms() {
                let taken = term.count_ones() as usize;
                let share = Share {
                    ways: share.ways * u128::from(blockers.draws_of_term(&blocked, taken)),
                    all_ways: share.all_ways * u128::from(blockers.draws(&blocked)),
                    is_negative: taken % 2 == 1,
                    ..share
                };
                blocked.make_term(frame, term, terms.push(row, share));
            }
        }
        terms
    }

    fn fold(&self, layer: &Layer, states: Vec<usize>, summary: &mut Summary, meter: &mut Meter) {
        let end = &self.trees.play.end;
        meter.add((FOLD_COST + end.cost()) * states.len() as f64);
        for state in states {
            let values = end.values(layer.states.rows().get(state));
            let (meets_given, outputs) = values.split_first().expect("the condition comes first");
            if !meets_given.is_zero() {
                let probability = Ratio::new(layer.weights[state].clone(), layer.denominator.clone()).to_number();
                self.aggregation.fold_all(outputs, &(&probability * &self.multiplier), summary);
            }
        }
    }
}

impl Current {
    fn rest(&self) -> Cost {
        self.cost_a_state * (self.layer.weights.len() - self.done) as f64
    }
}

impl Strides for Count {
    fn stride(&mut self, summary: &mut Summary, control: Control) -> Result<bool, Abandoned> {
        // Each run goes twice as far as the last, so that short runs come to an end.
        let length = self.limits.stride_cost.max(self.reached_before * 2.0 - self.spent);
        let meter = Meter { grace: self.spent + length.max(LONGEST_STRIDE), ..self.meter(control) };
        self.go_on(length, summary, meter).map_err(|_| Abandoned)
    }

    fn progress(&self) -> f64 {
        // The forecast may be short, so the last part stretches to fit.
        let seen = self.spent + self.current.as_ref().map_or(Cost::ZERO, Current::rest).min(self.spent);
        self.spent.in_seconds() / self.forecast.max(seen * 1.25).in_seconds().max(1e-9)
    }

    fn save(&self) -> SavedStates {
        if self.limits.leads_to_sample {
            return saved::write(&self.trees.play, self.spent, std::iter::empty());
        }
        let current = self.current.iter().map(|current| (current.turn, &current.layer, current.done));
        let waiting = self.waiting.0.iter().map(|(&turn, layer)| (turn, layer, 0));
        saved::write(&self.trees.play, self.spent, current.chain(waiting))
    }

    fn restore(&mut self, states: &SavedStates) -> bool {
        let Some((spent, layers)) = saved::read(&self.trees.play, states) else { return false };
        // The solver's tables are not saved, so a count that goes on from its layers does other work than one that is
        // left alone. That must not decide between an exact result and a sample, so such a count starts again.
        if self.limits.leads_to_sample {
            self.reached_before = spent;
            return false;
        }
        self.spent = spent;
        self.waiting = layers;
        self.current = None;
        true
    }
}

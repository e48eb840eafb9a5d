//! Estimates what playing or solving a tree will take, by doing it for a sample of each layer.
//!
//! A small layer is taken whole. For a large one, the states that the sampled branches lead to only once or twice tell
//! how many there are in all. The seed is fixed, so the estimate is the same on every machine.

mod branches;
mod sample;

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::layer::{Arrivals, Phase, Turn};
use super::meter::{Eagerness, Meter, Outcome, Stop};
use super::model::{Link, Model};
use super::state::{Frame, Rows};
use super::tail::planner;
use super::tree::Tree;
use crate::base::control::Control;
use crate::engine::cost::Cost;
use sample::{Family, Past, Sample, Share, Visit};

/// Past this it makes no difference how long a step would take.
const HOPELESS: Cost = Cost::seconds(1e9);
/// Planning a state takes a while, so the planner is not asked about less work than this.
const WORTH_PLANNING: Cost = Cost::seconds(0.1);
/// Rough nanoseconds for a layer, for a state and for a branch, beside what the frames charge.
const LAYER_COST: f64 = 15_000.0;
const STATE_COST: f64 = 100.0;
const BRANCH_COST: f64 = 40.0;
/// To add one last state to the sums.
pub const FOLD_COST: f64 = 2000.0;
/// A state of a layer with more bytes than these is seldom in the processor's cache, which costs so much more.
const CACHE_BYTES: f64 = 8e6;
const MISS_COST: f64 = 40.0;

#[derive(Clone, Copy)]
pub enum Role<'a> {
    /// With a link for each step that has one.
    Playing(&'a Tree, &'a [Option<Link>]),
    Solving(&'a Model),
}

#[derive(Clone, Copy)]
pub struct Estimate {
    /// It is endless if some step cannot be made within the memory, or has too many options.
    pub cost: Cost,
    /// The id of the step that takes the most, and what that takes.
    pub largest_step: usize,
    largest: Cost,
}

struct Survey<'a> {
    role: Role<'a>,
    layers: BTreeMap<Turn, Sample>,
    /// How many there have been.
    families: usize,
    generator: Xoshiro256PlusPlus,
    estimate: Estimate,
    /// Of each step.
    costs: BTreeMap<usize, f64>,
    /// The models that have been charged for.
    solved: Vec<Arc<Model>>,
    asks_the_planner: bool,
    /// It ends when it has found so much.
    enough: Cost,
    /// It counts the survey's own work.
    meter: &'a Meter<'a>,
}

/// A layer of play that has more bytes than this is played on before it is complete.
pub fn most_bytes_a_layer(memory: u64) -> usize {
    (memory / 5).min(400 << 20) as usize
}

/// What the whole of a tree takes.
pub fn survey(role: Role, meter: &Meter) -> Estimate {
    let tree = role.tree();
    survey_from(role, &tree.arriving(0, tree.frames.start(), meter), 1.0, meter)
}

/// What so many states take, of which these are a sample.
pub fn survey_from(role: Role, arrivals: &Arrivals, states: f64, meter: &Meter) -> Estimate {
    Survey::new(role, arrivals, states, meter).run()
}

/// Whether the planner is the quicker for the tail of a layer, of which these `rows` are a sample.
pub fn planner_pays(role: Role, turn: Turn, rows: &Rows, states: usize, meter: &Meter) -> bool {
    cost_by_the_planner(role, turn, rows, states as f64, &Meter::new(meter.resources, Control::default())).is_some()
}

/// `None` unless that is less than it takes without the planner.
fn cost_by_the_planner(role: Role, turn: Turn, rows: &Rows, states: f64, meter: &Meter) -> Option<Cost> {
    let frames = &role.tree().frames;
    let arrivals = Arrivals::at(turn, rows.clone());
    let is_slower_than = |enough: Cost| {
        let without = Survey { asks_the_planner: false, enough, ..Survey::new(role, &arrivals, states, meter) };
        meter.resources.eagerness == Eagerness::AlwaysThePlanner || without.run().cost > enough
    };
    if states > planner::MOST_STATES as f64 || !is_slower_than(WORTH_PLANNING) {
        return None;
    }
    frames.at(turn.step).check_faults(rows).ok()?;
    Some(planner::cost(frames, turn.step, rows.iter().max()?, meter)? * states).filter(|&cost| is_slower_than(cost))
}

impl<'a> Role<'a> {
    fn tree(self) -> &'a Tree {
        match self {
            Role::Playing(tree, _) => tree,
            Role::Solving(model) => &model.tree,
        }
    }

    fn waits_for_a_strategy(self, step: usize) -> bool {
        matches!(self, Role::Solving(model) if model.is_partly_observed_from(step))
    }

    fn link(self, step: usize) -> Option<&'a Link> {
        match self {
            Role::Playing(_, links) => links[step].as_ref(),
            Role::Solving(model) => model.links[step].as_ref(),
        }
    }
}

impl Estimate {
    fn include(&mut self, other: Estimate) {
        self.cost = self.cost + other.cost;
        if other.largest > self.largest {
            (self.largest, self.largest_step) = (other.largest, other.largest_step);
        }
    }
}

impl<'a> Survey<'a> {
    fn new(role: Role<'a>, arrivals: &Arrivals, states: f64, meter: &'a Meter<'a>) -> Survey<'a> {
        let mut survey = Survey {
            role,
            layers: BTreeMap::new(),
            families: 0,
            generator: Xoshiro256PlusPlus::seed_from_u64(0),
            estimate: Estimate { cost: Cost::ZERO, largest_step: 0, largest: Cost::ZERO },
            costs: BTreeMap::new(),
            solved: Vec::new(),
            asks_the_planner: true,
            enough: HOPELESS,
            meter,
        };
        let (families, each) = (survey.new_families(arrivals.rows.len()), states / arrivals.rows.len() as f64);
        survey.record(arrivals, &families, Share::of_states(each), Past { fillings: 1.0, bits: 0.0, cards: 0.0 });
        survey
    }

    fn run(mut self) -> Estimate {
        let frames = &self.role.tree().frames;
        while let Some((turn, sample)) = self.layers.pop_first() {
            let states = (sample.estimate() * sample.past.fillings).min(sample.branches.max(1.0));
            let bytes = states * (8.0 * frames.layout(turn.step).width as f64 + 40.0);
            let fillings = (bytes / self.most_bytes()).max(sample.past.fillings);
            let visit = sample.visit(turn, states, fillings);
            self.charge(
                turn.step,
                LAYER_COST + states * STATE_COST + if bytes > CACHE_BYTES { MISS_COST * sample.branches } else { 0.0 },
            );
            let outcome = if self.role.waits_for_a_strategy(turn.step) && fillings > 1.0 {
                Err(Stop::TooLarge(turn.step))
            } else {
                self.visit(visit)
            };
            // A fault may be in a branch that play does not take. The count itself will tell.
            if let Err(Stop::TooLarge(step)) = outcome {
                self.charge(step, f64::INFINITY);
            }
            if self.estimate.cost + Cost::nanoseconds(self.costs.values().sum()) > self.enough {
                break;
            }
        }
        let steps = &frames.game.steps;
        for (&step, &nanoseconds) in self.costs.iter().filter(|_| !steps.is_empty()) {
            let (cost, largest_step) =
                (Cost::nanoseconds(nanoseconds), steps[step.min(frames.end.step.saturating_sub(1))].id);
            self.estimate.include(Estimate { cost, largest_step, largest: cost });
        }
        self.estimate
    }

    fn most_bytes(&self) -> f64 {
        let memory = self.meter.resources.memory;
        if let Role::Playing(..) = self.role { most_bytes_a_layer(memory) as f64 } else { memory as f64 / 2.0 }
    }

    fn charge(&mut self, step: usize, nanoseconds: f64) {
        *self.costs.entry(step).or_default() += nanoseconds;
    }

    /// Each row has one of the `families`.
    fn record(&mut self, arrivals: &Arrivals, families: &[Family], share: Share, past: Past) {
        for ((row, turn), &family) in arrivals.rows.iter().zip(&arrivals.turns).zip(families) {
            let Some(turn) = *turn else { continue };
            self.layers.entry(turn).or_insert_with(|| Sample::new(row.len(), past)).add(row, family, share);
        }
    }

    /// For so many states that have been sampled apart from each other.
    fn new_families(&mut self, count: usize) -> Vec<Family> {
        self.families += count;
        (self.families - count..self.families).collect()
    }

    fn visit(&mut self, visit: Visit) -> Outcome<()> {
        let (tree, step) = (self.role.tree(), visit.turn.step);
        let Some(frame) = tree.frames.get(step) else {
            let folding =
                if let Role::Playing(..) = self.role { FOLD_COST + 10.0 * visit.past.bits.min(1000.0) } else { 0.0 };
            self.charge(step, visit.states * (tree.frames.end.cost() + folding));
            return Ok(());
        };
        let is_sound = |row: &[u64]| frame.fault.is_none_or(|offset| row[offset] == 0);
        let visit = visit.picked(&visit.rows.iter().positions(is_sound).collect_vec());
        if visit.rows.is_empty() {
            return Ok(());
        }
        if let Some(link) = self.role.link(step) {
            self.charge_for_solving(link, frame, &visit);
        }
        if !self.is_finished_by_a_tail(frame, &visit) {
            self.deal(frame, &visit)?;
        }
        Ok(())
    }

    fn charge_for_solving(&mut self, link: &Link, frame: &Frame, visit: &Visit) {
        // A table of keeps leaves the states below its choice unsolved.
        let is_solved = |model: &Arc<Model>| {
            model.is_same(&link.model) && model.tree.tails.keeps.as_ref().is_none_or(|keeps| link.step <= keeps.step)
        };
        if self.solved.iter().any(is_solved) {
            return;
        }
        self.solved.push(Arc::clone(&link.model));
        let role = Role::Solving(&link.model);
        let of_model = match link.model.is_partly_observed_from(0) {
            true => survey(role, self.meter),
            false => survey_from(
                role,
                &link.model.tree.arriving(link.step, link.rows(frame, &visit.rows), self.meter),
                visit.states,
                self.meter,
            ),
        };
        self.estimate.include(of_model);
    }

    fn is_finished_by_a_tail(&mut self, frame: &Frame, visit: &Visit) -> bool {
        let (tree, step) = (self.role.tree(), frame.step);
        let is_at_the_start = visit.turn.phase == Phase::Start;
        if is_at_the_start
            && self.asks_the_planner
            && tree.tails.planned_from == Some(step)
            && let Some(cost) = cost_by_the_planner(self.role, visit.turn, &visit.rows, visit.states, self.meter)
        {
            self.charge(step, cost.in_nanoseconds());
            return true;
        }
        let showdown = tree.tails.showdown_at(step).filter(|_| is_at_the_start);
        let by_sweeping =
            showdown.and_then(|showdown| showdown.cost(&tree.frames, &visit.rows, visit.states, self.meter));
        let keeps = tree.tails.keeps_at(step);
        let by_keeps = keeps.and_then(|keeps| keeps.cost(&tree.frames, &visit.rows, visit.states, self.meter));
        // Each filling of the layer is swept by itself.
        by_sweeping
            .map(|cost| cost * visit.past.fillings.sqrt())
            .or(by_keeps)
            .map(|cost| self.charge(step, cost))
            .is_some()
    }
}

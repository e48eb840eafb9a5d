//! A run of steps that is played in one move. With what it reads of the past filled in, it is a deal without rounds.

use std::ops::Range;
use std::sync::{Arc, Mutex};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::flow::Field;
use crate::base::control::Control;
use crate::base::number::Number;
use crate::cards::{PLANE_BITS, PLANES_A_WORD};
use crate::engine::cost::Cost;
use crate::engine::job::Job;
use crate::engine::request::ASKED_BUDGET;
use crate::engine::stages::game::Game;
use crate::engine::stages::meter::{Meter, Outcome, Stop};
use crate::engine::stages::policies::Policies;
use crate::engine::stages::subjob::{Outcomes, request, subjob};
use crate::expr::graph::{Datum, Graph, Grid, NodeId};
use crate::expr::stages::Step;

/// To make a job and to plan it.
pub const JOB_COST: Cost = Cost::seconds(0.001);

pub struct Subgame {
    /// The places of its steps.
    pub steps: Range<usize>,
    pub inputs: Vec<Field>,
    pub outputs: Vec<Field>,
}

/// A subgame with the values of its inputs.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Start {
    first_step: usize,
    inputs: Vec<u64>,
}

struct JobToCount {
    job: Job,
    /// Of its keys.
    grids: Vec<Grid>,
}

/// The subgames of one flow that have been counted.
#[derive(Default)]
pub struct Counts {
    pub policies: Policies,
    known: Mutex<FxHashMap<Start, Arc<Outcomes>>>,
}

impl Subgame {
    /// Those that it works out from its inputs.
    pub fn nodes(&self, game: &Game) -> Vec<NodeId> {
        let of_steps = game.steps[self.steps.clone()].iter().flat_map(Step::nodes);
        let is_an_input = |node: NodeId| self.inputs.iter().any(|input| input.node == node);
        game.graph.above_leaves(&of_steps.chain(self.output_nodes()).collect_vec(), is_an_input)
    }

    fn output_nodes(&self) -> Vec<NodeId> {
        self.outputs.iter().map(|output| output.node).collect()
    }

    /// Otherwise its count has to tell every card from every other.
    pub fn gives_only_numbers(&self) -> bool {
        !self.outputs.iter().any(|output| output.is_set() || output.is_pile())
    }

    pub fn start(&self, row: &[u64]) -> Start {
        let inputs = self.inputs.iter().flat_map(|input| &row[input.words()]).copied().collect();
        Start { first_step: self.steps.start, inputs }
    }

    /// The frequency table of its outputs, from a row of its block.
    pub fn job(&self, game: &Game, row: &[u64], policies: &Policies) -> Job {
        let known = |input: &Field| match game.graph.grid(input.node) {
            Some(grid) => (input.node, Datum::Number(grid.number(input.number(row)))),
            None => (input.node, Datum::of_cards(input.set(row))),
        };
        let job = subjob(
            game,
            &game.steps[self.steps.clone()],
            self.inputs.iter().map(known).collect(),
            &self.output_nodes(),
        );
        Job { policies: policies.clone(), ..job }
    }

    /// The keys of a count are numbers, so here a set is a key for each of its planes.
    fn job_to_count(&self, game: &Game, row: &[u64], policies: &Policies) -> JobToCount {
        let mut job = self.job(game, row, policies);
        let (mut keys, mut grids) = (Vec::new(), Vec::new());
        for (output, &key) in self.outputs.iter().zip(&job.measures[0].members[0].keys) {
            if let Some(grid) = game.graph.grid(output.node) {
                keys.push(key);
                grids.push(grid);
                continue;
            }
            for plane in 0..output.words().len() * PLANES_A_WORD {
                keys.push(plane_as_a_number(&mut job.graph, key, plane));
                grids.push(Grid::whole(0, u16::MAX.into()));
            }
        }
        job.measures[0].members[0].keys = keys;
        JobToCount { job, grids }
    }

    /// A subgame that is past the meter's limit is not counted, but its cost is added.
    pub fn count(&self, game: &Game, row: &[u64], policies: &Policies, meter: &Meter) -> Outcome<Outcomes> {
        let too_large = Stop::TooLarge(self.steps.start);
        if self.outputs.iter().any(|output| output.is_pile()) {
            return Err(too_large);
        }
        meter.allow(self.steps.start)?;
        let JobToCount { job, grids } = self.job_to_count(game, row, policies);
        let (request, subplanner) = (request(meter), meter.resources.subplanner);
        let control = Control { deadlines: None, ..meter.control.for_part(0.0) };
        let Some(counted) = (subplanner.count)(&job, &request, meter.limit - meter.spent(), control) else {
            control.check().map_err(|_| Stop::Paused)?;
            let plan = (subplanner.plan)(&job, &request, ASKED_BUDGET).ok_or(too_large.clone())?;
            meter.add(plan.cost.in_nanoseconds());
            return Err(too_large);
        };
        meter.add((counted.cost + JOB_COST).in_nanoseconds());
        Outcomes::of(&counted.summary, &grids)
    }

    /// Gives a row of its block the outputs of one counted outcome.
    pub fn give(&self, outcome: &[u64], row: &mut [u64]) {
        let mut keys = outcome.iter();
        for output in &self.outputs {
            let keys_a_word = if output.is_set() { PLANES_A_WORD } else { 1 };
            for word in &mut row[output.words()] {
                *word = keys.by_ref().take(keys_a_word).enumerate().map(|(nth, key)| key << (nth * PLANE_BITS)).sum();
            }
        }
    }
}

/// The number with a bit for each card that the set has in one plane.
fn plane_as_a_number(graph: &mut Graph, set: NodeId, plane: usize) -> NodeId {
    let mut bits = Vec::new();
    for card in graph.set_bounds(set).possible.iter().filter(|card| card.plane() == plane) {
        let is_held = graph.len_within(set, card.into());
        bits.push((Number::whole(card.bit().into()), is_held));
    }
    graph.linear(0.into(), bits)
}

impl Counts {
    pub fn new(policies: Policies) -> Counts {
        Counts { policies, ..Counts::default() }
    }

    pub fn outcomes(&self, subgame: &Subgame, game: &Game, row: &[u64], meter: &Meter) -> Outcome<Arc<Outcomes>> {
        let start = subgame.start(row);
        if let Some(outcomes) = self.known.lock().expect("no holder panics").get(&start) {
            return Ok(Arc::clone(outcomes));
        }
        let outcomes = Arc::new(subgame.count(game, row, &self.policies, meter)?);
        self.known.lock().expect("no holder panics").insert(start, Arc::clone(&outcomes));
        Ok(outcomes)
    }
}

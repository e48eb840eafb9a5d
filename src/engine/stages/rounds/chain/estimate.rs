//! Estimates what a chain will take, from random walks through it.
//!
//! How often the walks meet a state once, and how often twice, tells how many they have missed. That is Chao's
//! estimator. It is a lower bound, which is the further off the less the walks have covered, and so it is scaled by that.

use itertools::Itertools;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use rustc_hash::{FxHashMap, FxHashSet};

use super::forks::LANES_COST;
use super::shares::{product_cost, reducing_cost};
use super::{Advice, Chain, Components, EDGE_COST, Meters, log2};
use crate::engine::cost::Cost;
use crate::engine::stages::distinct::Sightings;
use crate::engine::stages::meter::{Outcome, Stop};
use crate::engine::stages::rounds::flow::Act;

const WALKS: usize = 64;
/// Of all the walks together.
const VISITS: usize = 30_000;
/// Shorter walks tell nothing.
const FEWEST_STEPS: usize = 8;

/// What the walks have seen.
#[derive(Default)]
struct Survey {
    visits: FxHashMap<usize, u32>,
    /// Whether some walk has come back to a state.
    has_cycles: bool,
    /// The most passes that the round may have, over those that the first walks had made when time was up.
    unseen_length: f64,
}

impl Chain {
    /// The work of finding every state, and of carrying so many numbers through each.
    pub fn estimate(
        &mut self,
        numbers: usize,
        advice: Option<&mut (dyn Advice + '_)>,
        meters: Meters,
    ) -> Outcome<Cost> {
        if self.is_explored() && self.len() > 0 {
            return Ok(self.cost_of_arithmetic(numbers));
        }
        let start = self.start(meters.own)?.state;
        let survey = self.walk(start, advice, meters)?;
        let Sightings { different: seen, once, twice, all: all_visits } =
            Sightings::of_counts(survey.visits.values().copied());
        let coverage = (1.0 - once / all_visits).max(1.0 / all_visits);
        let length = if survey.has_cycles { 1.0 } else { survey.unseen_length.max(1.0) };
        let states = (seen + once * once / (2.0 * twice + 1.0)) / coverage * length;

        let bits = survey.visits.keys().map(|&state| f64::from(self.states[state].bits)).fold(0.0, f64::max) * length;
        if bits > self.most_bits as f64 {
            return Ok(Cost::ENDLESS);
        }
        let explored = self.states.iter().filter(|state| state.edges.is_some()).count().max(1) as f64;
        let edges = states * self.edges.len() as f64 / explored;
        let width = self.flow.blocks.iter().map(|block| block.layout.width).max().unwrap_or(1) as f64;
        let ways_bits = self.labels.iter().map(|label| f64::from(log2(&label.ways))).fold(0.0, f64::max);
        let of_an_edge = EDGE_COST + 60.0 * width + numbers as f64 * product_cost(bits / 2.0, ways_bits);
        let ends = self.tables.last().map_or(0.0, |table| table.states.len() as f64) * length.sqrt();
        let layers = length * all_visits / WALKS as f64;
        Ok(Cost::nanoseconds(
            300.0 * states + edges * of_an_edge + 2.0 * layers * LANES_COST + ends * folding_cost(bits, numbers),
        ))
    }

    fn walk(&mut self, start: usize, mut advice: Option<&mut (dyn Advice + '_)>, meters: Meters) -> Outcome<Survey> {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
        let mut survey = Survey::default();
        let mut walks = (0..WALKS).map(|number| Walk { number, state: start, passes: 0 }).collect_vec();
        let mut has_been: FxHashSet<[usize; 2]> = FxHashSet::default();
        'walking: for step in 1..=VISITS / WALKS {
            for (block, states) in walks
                .iter()
                .map(|walk| walk.state)
                .unique()
                .into_group_map_by(|&state| self.block_of(state))
                .into_iter()
                .sorted()
            {
                match self.expand(block, &states, advice.as_deref_mut(), meters) {
                    // What they have seen so far tells more than the time that they took.
                    Err(Stop::TooLarge(_)) if meters.own.spent() > meters.own.limit && step > FEWEST_STEPS => {
                        break 'walking;
                    }
                    outcome => outcome?,
                }
            }
            for (nth, walk) in walks.iter_mut().enumerate() {
                *survey.visits.entry(walk.state).or_default() += 1;
                survey.has_cycles |= !has_been.insert([walk.number, walk.state]);
                let block = self.block_of(walk.state);
                walk.passes += usize::from(
                    matches!(self.flow.blocks[block].act, Act::Test(_)) && self.flow.outermost(block) == block,
                );
                let chances =
                    self.edges_of(walk.state).iter().map(|&edge| f64::from(log2(&self.label(edge).ways))).collect_vec();
                *walk = match drawn(&chances, &mut random) {
                    Some(edge) => Walk { state: self.edges_of(walk.state)[edge].target as usize, ..*walk },
                    None => Walk { number: step * WALKS + nth, state: start, passes: 0 },
                };
            }
        }
        let unseen_length = |walk: &Walk| match &self.flow.blocks[self.flow.outermost(self.block_of(walk.state))].act {
            Act::Test(test) if walk.number < WALKS => test.most_passes as f64 / walk.passes.max(1) as f64,
            _ => 1.0,
        };
        survey.unseen_length = walks.iter().map(unseen_length).fold(1.0, f64::max);
        Ok(survey)
    }

    /// Of a chain that has all its edges.
    fn cost_of_arithmetic(&self, numbers: usize) -> Cost {
        let components = Components::of(self, 0);
        let mut bits = vec![0.0; self.len()];
        let mut cost = 0.0;
        for component in (0..components.len()).rev() {
            let states = components.states(component);
            let before = states.clone().map(|state| bits[state]).fold(0.0, f64::max);
            // The ways of all the states bound the determinant of a cycle, which is mostly much smaller.
            let own: f64 = states
                .clone()
                .map(|state| f64::from(log2(&self.total_ways(self.edges_of(state).iter().copied()))))
                .sum();
            let edges = states.clone().flat_map(|state| self.edges_of(state)).collect_vec();
            let (mut after, mut rounds) = (before + own, 1.0);
            if components.single_state(self, component).is_none() {
                after = before + own / 2.0;
                rounds = 2.0 * after / 60.0 * numbers as f64;
                cost += numbers as f64
                    * (reducing_cost(2.0 * after) + 3.0 * states.len() as f64 * product_cost(2.0 * after, after));
            }
            cost += rounds
                * edges.len() as f64
                * product_cost(if rounds > 1.0 { 62.0 } else { before }, own / states.len() as f64)
                * numbers as f64;
            cost += if edges.is_empty() { folding_cost(after, numbers) } else { 100.0 };
            edges.iter().for_each(|edge| bits[edge.target as usize] = after.max(bits[edge.target as usize]));
        }
        Cost::nanoseconds(cost)
    }
}

#[derive(Clone, Copy)]
struct Walk {
    /// The first walks have the lowest.
    number: usize,
    state: usize,
    passes: usize,
}

/// Rough nanoseconds to tally the deals of one last state, whose numbers have so many bits.
pub fn folding_cost(bits: f64, numbers: usize) -> f64 {
    numbers as f64 * (2000.0 + 6.0 * reducing_cost(bits))
}

/// One of some branches, by the logarithms of their ways. `None` if there are none.
fn drawn(logarithms: &[f64], random: &mut Xoshiro256PlusPlus) -> Option<usize> {
    let largest = logarithms.iter().copied().reduce(f64::max)?;
    let chances = logarithms.iter().map(|logarithm| libm::exp2(logarithm - largest)).collect_vec();
    let mut ticket = random.random::<f64>() * chances.iter().sum::<f64>();
    let is_drawn = |chance: &f64| {
        ticket -= chance;
        ticket < 0.0
    };
    Some(chances.iter().position(is_drawn).unwrap_or(0))
}

//! Forecasts the rest of a pass from a few of the targets of each layer.
//!
//! The next layer's cost follows from the layer in hand. Its size is found by counting one of its targets. The layers
//! after it are taken to fill the same share of their possible keys.

use super::budget::WorkBudget;
use super::count::{self, Load, Slice, TargetGroup};
use super::pass::{Next, Pass};
use super::transition::Transition;
use crate::base::control::Control;
use crate::engine::enumerate::{Shares, Sizes};
use crate::engine::tally::Weight;

const SAMPLED_TARGETS: usize = 48;
/// More moves into a target give it more states, but ever fewer new ones: about as this power.
const SATURATION: f64 = 0.6;

#[derive(Clone, Copy)]
pub struct Forecast {
    /// In modelled nanoseconds.
    pub cost: f64,
    /// Of two layers that are held together.
    pub most_states: f64,
    pub last_states: f64,
}

/// Counts the first layers of a pass that is then thrown away, for as long as the `allowance` lasts.
pub fn forecast_from_the_start<W: Weight>(mut pass: Pass<W>, allowance: f64, control: Control) -> Forecast {
    let mut budget = WorkBudget::new(f64::MAX, u64::MAX);
    while budget.spent - pass.unfinished_cost() + pass.next_cost() <= allowance {
        let taken = match pass.next() {
            Next::List => pass.list_layer(&mut budget),
            Next::Count => pass.count_pieces(f64::MAX, &budget, control),
            Next::Fold => break,
        };
        taken.expect("the budget has no limit");
    }
    let rest = forecast(&pass, allowance);
    Forecast { cost: budget.spent - pass.unfinished_cost() + rest.cost, ..rest }
}

/// Counts no more than about `allowance` modelled nanoseconds.
pub fn forecast<W: Weight>(pass: &Pass<W>, allowance: f64) -> Forecast {
    let mut states = pass.layer.states() as f64;
    let mut forecast = Forecast { cost: 0.0, most_states: states, last_states: states };
    let (mut states_a_group, mut filled_share) = (0.0, 1.0);
    for (block, transition) in pass.transitions.iter().enumerate().skip(pass.block) {
        let shares = pass.shares_after(block);
        let sampled = sampled_targets(&shares);
        let loads: Vec<Load> = match block == pass.block {
            true => sampled.iter().map(|sizes| pass.layer.load(transition, sizes)).collect(),
            false => sampled.iter().map(|sizes| even_load(transition, sizes, states_a_group)).collect(),
        };
        let mean = |of: &dyn Fn(&Load) -> f64| loads.iter().map(of).sum::<f64>() / loads.len().max(1) as f64;
        forecast.cost += shares.count() * (2.0 * count::search_cost(transition) + mean(&|load| load.cost(transition)));

        let keys = transition.keys as f64;
        if block == pass.block {
            let trial = count_one(pass, &sampled, &loads, allowance);
            let reached = |load: &Load| trial.states * libm::pow(load.moves / trial.moves, SATURATION);
            states_a_group = mean(&|load| reached(load).min(load.moves).min(keys));
            filled_share = states_a_group / keys;
        } else {
            // The last layer has one target, which all the others lead to.
            let share = if block + 1 == pass.transitions.len() { 1.0 } else { filled_share };
            states_a_group = mean(&|load| load.moves.min(share * keys));
        }
        let next_states = shares.count() * states_a_group;
        forecast.most_states = forecast.most_states.max(states + next_states);
        states = next_states;
    }
    Forecast { last_states: states, ..forecast }
}

fn sampled_targets(shares: &Shares) -> Vec<Sizes> {
    let wanted = shares.count().min(SAMPLED_TARGETS as f64) as usize;
    (0..wanted).map(|at| shares.nth((at as f64 + 0.5) * shares.count() / wanted as f64)).collect()
}

/// The load of a target if every group before it has so many states.
fn even_load<W: Weight>(transition: &Transition<W>, target: &[u16], states: f64) -> Load {
    let mut load = Load::default();
    for moves in &transition.groups {
        if moves.sizes.iter().zip(target).all(|(taken, size)| taken <= size) {
            load.states += states;
            load.moves += states * moves.ways.len() as f64;
        }
    }
    load
}

struct Reached {
    moves: f64,
    states: f64,
}

/// Counts the heaviest of the sampled targets, or as much of it as the allowance pays for.
fn count_one<W: Weight>(pass: &Pass<W>, targets: &[Sizes], loads: &[Load], allowance: f64) -> Reached {
    let transition = &pass.transitions[pass.block];
    let heaviest = targets.iter().zip(loads).max_by(|a, b| a.1.moves.total_cmp(&b.1.moves));
    let Some((sizes, load)) = heaviest.filter(|(_, load)| load.moves > 0.0) else {
        return Reached { moves: 1.0, states: 0.0 };
    };
    let target = TargetGroup::new(sizes, load, transition);
    let of = (2.0 * target.cost / allowance.max(1.0)).ceil().max(1.0) as usize;
    let states = count::advance(&pass.layer, transition, &target, Slice { at: 0, of }, &|_| Ok(()))
        .map_or(0, |states| states.len());
    Reached { moves: load.moves / of as f64, states: states as f64 }
}

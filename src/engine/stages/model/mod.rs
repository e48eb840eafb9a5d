//! A game as a decision process: its tree with only what the objectives read, and the rewards that it pays on the way.
//!
//! A model does not depend on what a table asks, so all the tables and claims of a scenario can share its solution.
//! And a key that tells many deals apart does not make the choices slower.

mod link;
mod observation;
mod reward_program;

use std::sync::Arc;

use itertools::Itertools;

pub use link::Link;
pub use observation::Observation;
pub use reward_program::{Payment, RewardProgram};

use super::game::Game;
use super::script::{Join, Reward, Script};
use super::state::{Blueprint, Likeness, Needs};
use super::tail::{Objective, Tails, Wanted};
use super::tree::Tree;
use super::verdict::{Goal, Preference};
use crate::expr::graph::{Gives, Graph, NodeId, Op, Part};
use crate::expr::stages::{Action, Quantity, Step, sign_between, steps_for_mean};

/// How far a game is brought to a quicker form.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    Simplified,
    /// Alike states are merged, but a state holds all that the steps read as they are written.
    AsWritten,
    /// Every card is told from every other, and there are no tails.
    Plain,
}

pub struct Model {
    /// Its end gives what is left of each quantity, and then their faults.
    pub tree: Tree,
    pub quantities: usize,
    /// For each step.
    pub choices: Vec<Option<Choice>>,
    pub rewards: Vec<Option<RewardProgram>>,
    /// For each `mean` step.
    pub links: Vec<Option<Link>>,
    /// The step at which it is asked for `means`.
    asked_at: usize,
    means: Vec<Goal>,
    /// For each quantity: the whole of it, and for each step what has been taken out before.
    wholes: Vec<NodeId>,
    so_far: Vec<Vec<Reward>>,
    faults: Vec<NodeId>,
    joins: Vec<Join>,
    detail: Detail,
}

pub struct Choice {
    pub preference: Preference,
    /// `None` if the chooser sees the whole state.
    pub observation: Option<Observation>,
}

/// The numbers whose means a model finds. One that is another's negative is not among them.
#[derive(Default)]
struct Quantities {
    values: Vec<NodeId>,
    faults: Vec<NodeId>,
}

impl Quantities {
    fn goal(&mut self, graph: &Graph, quantity: Quantity) -> Goal {
        if !self.faults.contains(&quantity.fault) {
            self.faults.push(quantity.fault);
        }
        let as_known = |(nth, &known): (usize, &NodeId)| {
            Some(Goal { quantity: nth, sign: sign_between(graph, known, quantity.value)? })
        };
        self.values.iter().enumerate().find_map(as_known).unwrap_or_else(|| {
            self.values.push(quantity.value);
            Goal { quantity: self.values.len() - 1, sign: 1 }
        })
    }
}

impl Model {
    /// For making the choices at these places.
    pub fn of_choices(script: &Script, places: &[usize], detail: Detail) -> Model {
        let mut own = script.for_a_model();
        own.barrier = places.iter().copied().find(|&place| own.steps[place].is_tabled());
        own.roots =
            places.iter().map(|&place| Step::part(&mut own.graph, script.steps[place].id, Part::Entry)).collect();
        Model::new(own, detail)
    }

    /// For the means of some quantities over the steps from `place` on.
    pub fn of_means(script: &Script, place: usize, means: &[Quantity], detail: Detail) -> Model {
        let mut own = script.for_a_model();
        if let [only] = means {
            own.steps = steps_for_mean(&own.graph, &own.steps, place, *only);
        }
        own.barrier = Some(place);
        own.means = means.to_vec();
        Model::new(own, detail)
    }

    fn new(mut script: Script, detail: Detail) -> Model {
        script.steps.iter_mut().filter_map(|step| step.rule.as_mut()).for_each(|rule| rule.is_tabled = false);
        script.drop_the_unread();
        if detail == Detail::Simplified {
            script.simplify();
        }
        script.roots.clear();

        let mut quantities = Quantities::default();
        let mut preferences = Vec::new();
        for rule in script.steps.iter().map(|step| step.rule.as_ref()) {
            preferences.push(rule.map(|rule| {
                let goal = quantities.goal(&script.graph, rule.objective);
                let tie_break =
                    rule.tie_break.map(|value| quantities.goal(&script.graph, Quantity { value, fault: Graph::FALSE }));
                Preference { goal, tie_break, ties: rule.ties }
            }));
        }
        let means = script.means.iter().map(|&mean| quantities.goal(&script.graph, mean)).collect();

        let is_partly_observed =
            script.steps.iter().any(|step| step.rule.as_ref().is_some_and(|rule| rule.sees.is_some()));
        let paying_steps = if detail == Detail::Simplified && !is_partly_observed { paying_steps(&script) } else { 0 };
        let rewards = quantities.values.iter().map(|&value| script.rewards(value, paying_steps)).collect_vec();
        let of_rewards = rewards
            .iter()
            .flat_map(|own| own.of_steps.iter().chain(&own.so_far).flat_map(|reward| reward.nodes()).chain([own.rest]));
        let mut game = Game::new(&script, &of_rewards.collect_vec());
        let in_game = |reward: &Reward| Reward { paid: game.node(reward.paid), factor: game.node(reward.factor) };
        let so_far = rewards.iter().map(|own| own.so_far.iter().map(in_game).collect()).collect();
        let of_steps = (0..script.steps.len())
            .map(|step| rewards.iter().map(|own| in_game(&own.of_steps[step])).collect_vec())
            .collect_vec();
        let rests = rewards.iter().map(|own| game.node(own.rest)).collect_vec();
        let [wholes, faults] = [&quantities.values, &quantities.faults]
            .map(|nodes| nodes.iter().map(|&node| game.node(node)).collect_vec());

        let links = mean_links(&script, &mut game, script.steps.len(), detail);
        let needs_of = |step: usize| {
            let mut needs = links[step].as_ref().map_or_else(Needs::default, Link::needs);
            let written = &game.steps[step];
            let seen = written.rule.as_ref().and_then(|rule| rule.sees.as_ref());
            needs.computed.extend(seen.into_iter().flatten());
            needs.computed.extend(
                of_steps[step].iter().filter(|&&reward| reward != Reward::NONE).flat_map(|reward| reward.nodes()),
            );
            needs.is_never_skipped |= seen.is_some();
            needs.lists_as_written |= game.breaks_ties_among_subsets(step) && (rests.len() > 1 || seen.is_some());
            needs
        };
        let blueprint = Blueprint {
            needs: (0..game.steps.len()).map(needs_of).collect(),
            likeness: likeness(&script, &game, detail),
            steps: 0..game.steps.len(),
            roots: [&rests[..], &faults].concat(),
            given: Graph::TRUE,
            forgets: detail == Detail::Simplified,
            game: Arc::new(game),
        };
        let frames = blueprint.build();

        let choice_of = |(step, preference): (usize, &Option<Preference>)| {
            let seen = frames.game.steps[step].rule.as_ref()?.sees.as_ref();
            Some(Choice {
                preference: (*preference)?,
                observation: seen.map(|seen| Observation::new(&frames, frames.at(step), seen)),
            })
        };
        let choices = preferences.iter().enumerate().map(choice_of).collect_vec();
        let rewards =
            of_steps.iter().enumerate().map(|(step, own)| RewardProgram::new(&frames, step, own)).collect_vec();
        let sign = choices
            .iter()
            .flatten()
            .last()
            .filter(|choice| choice.observation.is_none())
            .map(|choice| choice.preference.goal.sign);
        let objective = (rests.len() == 1).then(|| Objective { value: rests[0], faults: faults.clone(), sign });
        let asks = |step: usize| choices[step].is_some() || links[step].is_some() || rewards[step].is_some();
        let tails = if detail == Detail::Plain {
            Tails::default()
        } else {
            Tails::new(&frames, &Wanted::Means(objective), asks)
        };
        Model {
            tree: Tree { frames, tails },
            quantities: rests.len(),
            choices,
            rewards,
            links,
            asked_at: script.barrier.unwrap_or(0),
            means,
            wholes,
            so_far,
            faults,
            joins: script.joins,
            detail,
        }
    }

    /// One of its nodes, in a game that it was made from.
    fn export(&self, node: NodeId, game: &mut Game) -> NodeId {
        game.import(&self.tree.frames.game.graph, &[node], &self.joins)[&node]
    }

    /// The id of the step at which a sweep of boards begins, if it has one.
    pub fn start_of_sweep(&self) -> Option<usize> {
        let showdown = self.tree.tails.showdowns.iter().find(|showdown| showdown.draws_a_board())?;
        Some(self.tree.frames.game.steps[showdown.first_step].id)
    }

    /// The id of a choice that is made within a sweep, and so is never looked up state by state.
    pub fn choice_within_sweep(&self) -> Option<usize> {
        let showdown = self.tree.tails.showdowns.iter().find(|showdown| showdown.has_choice())?;
        Some(self.tree.frames.game.steps[showdown.first_step + 1].id)
    }

    /// What that choice is made by, in a game that the model was made from.
    pub fn objective_in(&self, game: &mut Game) -> Objective {
        let sign = self.choices.iter().flatten().last().map(|choice| choice.preference.goal.sign);
        Objective {
            value: self.export(self.wholes[0], game),
            faults: self.faults.iter().map(|&fault| self.export(fault, game)).collect(),
            sign,
        }
    }

    /// How the choice at a step is made.
    pub fn preference(&self, step: usize) -> Preference {
        self.choices[step].as_ref().expect("it is a choice").preference
    }

    /// `None` unless the step is a choice that does not see the whole state.
    pub fn observation(&self, step: usize) -> Option<&Observation> {
        self.choices[step].as_ref()?.observation.as_ref()
    }

    /// Of what a step observes. A row has one word at least.
    pub fn observation_width(&self, step: usize) -> usize {
        self.observation(step).map_or(1, |observation| observation.width)
    }

    /// Whether some choice from this step on does not see the whole state. The means there then depend on a strategy
    /// for the whole game.
    pub fn is_partly_observed_from(&self, step: usize) -> bool {
        (step..self.choices.len()).any(|later| self.observation(later).is_some())
    }

    /// Whether it is much quicker to solve many states together than a few at a time.
    pub fn wants_all_at_once(&self) -> bool {
        !self.tree.tails.showdowns.is_empty()
    }

    /// Whether the two have the same states with the same means.
    pub fn is_same(&self, other: &Model) -> bool {
        let (own, others) = (&self.tree.frames.game, &other.tree.frames.game);
        let has_same_nodes =
            own.nodes().eq(others.nodes()) && own.nodes().all(|id| own.graph.node(id) == others.graph.node(id));
        let has_same_aims = self.wholes == other.wholes && self.faults == other.faults && self.detail == other.detail;
        has_same_aims && own.steps == others.steps && own.deck == others.deck && has_same_nodes
    }
}

/// A link for each `mean` among the first `steps` of a game.
pub fn mean_links(script: &Script, game: &mut Game, steps: usize, detail: Detail) -> Vec<Option<Link>> {
    let mut link_of = |(place, step): (usize, &Step)| match step.action {
        Action::Mean { of, .. } if place < steps => {
            Some(Link::to_means(game, Model::of_means(script, place, &[of], detail)))
        }
        _ => None,
    };
    script.steps.iter().enumerate().map(&mut link_of).collect()
}

/// How many steps give rewards. A tail takes none, so they end with the last choice, or before a tail that has it.
fn paying_steps(script: &Script) -> usize {
    let Some(last_choice) = script.steps.iter().rposition(|step| step.rule.is_some()) else { return 0 };
    let is_before_the_last = last_choice + 2 == script.steps.len();
    let is_between_draws =
        || last_choice > 0 && script.fixed_size(last_choice - 1).and(script.fixed_size(last_choice + 1)).is_some();
    match script.steps[last_choice].action {
        Action::Subset { .. } if is_before_the_last => last_choice,
        Action::Item { .. } if is_before_the_last && is_between_draws() => last_choice - 1,
        _ => last_choice + 1,
    }
}

/// To one who does not see all, a card of a class must tell as much as any other of it, and an option must be the same
/// in all the states that look the same.
fn likeness(script: &Script, game: &Game, detail: Detail) -> Likeness {
    let is_order = |id: NodeId| matches!(&game.graph.node(id).op, Op::Step(result) if matches!(result.gives, Gives::Part(Part::Order, _)));
    let is_plain = |(place, step): (usize, &Step)| match step.action {
        Action::Subset { .. } => false,
        _ => step.pack().is_none() || script.is_from_the_undealt(place),
    };
    let last_partly_observed =
        script.steps.iter().rposition(|step| step.rule.as_ref().is_some_and(|rule| rule.sees.is_some()));
    match last_partly_observed {
        _ if detail == Detail::Plain => Likeness::None,
        None => Likeness::FromThereOn,
        Some(last) if script.steps[..=last].iter().enumerate().all(is_plain) && !game.nodes().any(is_order) => {
            Likeness::Throughout
        }
        Some(_) => Likeness::None,
    }
}

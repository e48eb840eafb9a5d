//! The frames that a sample is dealt on.
//!
//! They follow the steps as they are written, since those decide which deals a seed gives.

use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;

use super::lookahead::Lookahead;
use crate::engine::job::Job;
use crate::engine::stages::game::Game;
use crate::engine::stages::model::{Detail, Link, Model, mean_links};
use crate::engine::stages::script::Script;
use crate::engine::stages::state::{Blueprint, Frame, Frames, Holds, Likeness, Needs, Rows, projected};
use crate::expr::graph::{Graph, NodeId};

pub struct Trees {
    pub game: Arc<Game>,
    /// `given`, and then the outputs.
    pub roots: Vec<NodeId>,
    /// Its end gives those of the roots that are numbers.
    pub play: Frames,
    /// That of the continuations of a lookahead. Its end gives each objective, and then the faults of the objectives.
    pub choosing: Frames,
    pub objectives: Vec<NodeId>,
    pub lookaheads: Vec<Lookahead>,
    /// For each step that is a mean, or a choice that is made exactly.
    pub links: Vec<Option<Link>>,
}

impl Trees {
    /// `outputs` are nodes of the job.
    pub fn new(job: &Job, outputs: &[NodeId]) -> Trees {
        let mut script = Script::of(job, &[&[job.given], outputs].concat());
        script.settle_sight();
        let played = script.steps_to_play();
        let mut game = Game::new(&script, &[]);
        let roots = script.roots.iter().map(|&root| game.node(root)).collect_vec();

        let chosen = steps_of_choosing(&game, played);
        let rules = game.steps[chosen.clone()].iter().filter_map(|step| step.rule.as_ref());
        let objectives = rules.clone().map(|rule| rule.objective.value).unique().collect_vec();
        let of_rules = objectives.iter().copied().chain(rules.map(|rule| rule.objective.fault).unique()).collect_vec();
        let lookaheads = Lookahead::all(&game, chosen.clone());
        let looks_ahead = |place: usize| lookaheads.iter().any(|lookahead| lookahead.steps.contains(&place));
        let (continued, detail) =
            if lookaheads.is_empty() { (0..0, Detail::Simplified) } else { (chosen, Detail::AsWritten) };

        let dealt = played.max(continued.end);
        let mut links = mean_links(&script, &mut game, dealt, detail);
        let exact = (0..dealt).filter(|&place| script.is_to_be_weighed(place) && !looks_ahead(place)).collect_vec();
        if !exact.is_empty() {
            let model = Arc::new(Model::of_choices(&script, &exact, detail));
            exact.into_iter().for_each(|place| links[place] = Some(Link::to_choice(&mut game, place, &model)));
        }

        let game = Arc::new(game);
        let mut needs = links.iter().map(|link| link.as_ref().map_or_else(Needs::default, Link::needs)).collect_vec();
        for (step, needs) in needs.iter_mut().enumerate() {
            needs.lists_as_written |= game.breaks_ties_among_subsets(step);
        }
        let blueprint = |steps, roots, given, needs| Blueprint {
            game: Arc::clone(&game),
            steps,
            roots,
            given,
            needs,
            likeness: Likeness::FromThereOn,
            forgets: false,
        };
        let choosing =
            blueprint(continued, if lookaheads.is_empty() { Vec::new() } else { of_rules }, Graph::TRUE, needs.clone())
                .build();
        for chooser in choosing.iter().filter(|frame| choosing.has_rule(frame.step)) {
            needs[chooser.step].held.extend(chooser.layout.fields().iter().map(|field| field.node));
            needs[chooser.step].looked_up_in = Some(chooser);
        }
        let play = blueprint(0..played, roots.clone(), roots[0], needs).build();
        Trees { game: Arc::clone(&game), roots, play, choosing, objectives, lookaheads, links }
    }

    /// The place among the objectives of the one that a step maximises.
    pub fn objective_of(&self, step: usize) -> Option<usize> {
        let rule = self.game.steps[step].rule.as_ref()?;
        self.objectives.iter().position(|&objective| objective == rule.objective.value)
    }

    /// Rows of a frame of either tree, in the frame of choosing.
    pub fn as_chooser_sees(&self, frame: &Frame, rows: &Rows) -> Rows {
        let own = &self.choosing.at(frame.step).layout;
        let sources: Vec<Holds> = own.variables.iter().map(|variable| variable.holds).collect();
        projected(rows, &frame.layout, &sources, own)
    }
}

/// From the first choice that is played, to the last step that a choice on the way maximises something of.
fn steps_of_choosing(game: &Game, played: usize) -> Range<usize> {
    let mut chosen = 0..0;
    for (at, step) in game.steps.iter().enumerate() {
        if let Some(rule) = step.rule.as_ref().filter(|_| at < played.max(chosen.end)) {
            let end = game.level(rule.objective.value).max(game.level(rule.objective.fault)).max(at + 1);
            chosen = if chosen.is_empty() { at..end } else { chosen.start..end.max(chosen.end) };
        }
    }
    chosen
}

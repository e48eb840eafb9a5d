//! Tails: ways to finish the last steps of many states at once. All rest on one fact: cards that are gone, and that
//! nothing reads any more, change only the weights of the outcomes.
//!
//! Each knows a structure and no game. Where one does not apply or does not pay, cards are dealt one by one.

mod blockers;
mod keeps;
mod objective;
pub mod planner;
mod showdown;
mod subset_index;
mod until;

pub use blockers::Blockers;
pub use keeps::Keeps;
pub use objective::Objective;
pub use showdown::{Showdown, Sweep};
pub use subset_index::choose;
pub use until::Until;

use super::state::{Frame, Frames, Move, Rows};
use super::verdict::Ways;

#[derive(Default)]
pub struct Tails {
    /// The one that begins with a board comes first.
    pub showdowns: Vec<Showdown>,
    pub keeps: Option<Keeps>,
    blockers: Option<Blockers>,
    untils: Vec<Until>,
    /// The step from which on the planner may count each state as a job of its own.
    pub planned_from: Option<usize>,
}

/// What is wanted of the end of a tree.
pub enum Wanted {
    /// The probabilities of its states. A choice just before the dealer's cards can be made on the way if its objective
    /// is there.
    Probabilities(Option<Objective>),
    /// Means. If there is only one quantity, that is the objective.
    Means(Option<Objective>),
}

/// What a tail makes of some states: for each, a range of weighted rows.
pub struct Endings {
    pub rows: Rows,
    pub ways: Ways,
    /// For each state, where its rows end.
    pub ends: Vec<usize>,
}

impl Tails {
    /// `asks` says whether a step needs an answer from outside the tree, or gives a reward.
    pub fn new(frames: &Frames, wanted: &Wanted, asks: impl Fn(usize) -> bool) -> Tails {
        let untils =
            frames.iter().filter(|frame| !asks(frame.step)).filter_map(|frame| Until::new(frames, frame)).collect();
        let first_of_chance = frames.iter().rfind(|frame| asks(frame.step)).map_or(0, |frame| frame.step + 1);
        let planned_from = planner::first_step(frames, first_of_chance);
        let last_draw = frames.iter().rfind(|frame| !frame.pack.is_empty());
        let is_coin = |frame: &Frame| matches!(frame.action, Move::Item { .. }) && frame.fault.is_none();
        let is_last = |draw: &&Frame| {
            let only_coins_follow = frames.iter().skip_while(|frame| frame.step <= draw.step).all(is_coin);
            draw.step >= first_of_chance && only_coins_follow && frames.layout(draw.step + 1).sets == 0
        };
        let Some(last) = last_draw.filter(is_last) else { return Tails { untils, planned_from, ..Tails::default() } };
        let keeps = if let Wanted::Means(Some(objective)) = wanted { Keeps::new(frames, objective) } else { None };
        let showdowns = Showdown::all(frames, last.step, wanted);
        Tails { showdowns, keeps, blockers: Blockers::new(last), untils, planned_from }
    }

    pub fn showdown_at(&self, step: usize) -> Option<&Showdown> {
        self.showdowns.iter().find(|showdown| showdown.first_step == step)
    }

    pub fn keeps_at(&self, step: usize) -> Option<&Keeps> {
        self.keeps.as_ref().filter(|keeps| keeps.step == step)
    }

    pub fn until_at(&self, step: usize) -> Option<&Until> {
        self.untils.iter().find(|until| until.step == step)
    }

    pub fn blockers_at(&self, step: usize) -> Option<&Blockers> {
        self.blockers.as_ref().filter(|blockers| blockers.step == step)
    }

    /// Whether one may begin at a step.
    pub fn begin_at(&self, step: usize) -> bool {
        let is_listed = self.until_at(step).is_some() || self.blockers_at(step).is_some();
        is_listed || self.showdown_at(step).is_some() || self.planned_from == Some(step)
    }
}

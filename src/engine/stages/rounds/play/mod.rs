//! Plays deals with rounds at random, side by side in lanes. A lane whose deal has ended begins the next.

mod choices;
mod draws;
mod pilot;
mod subgames;
mod table;

use std::sync::{Arc, Mutex};

use super::advisor::Advisor;
use super::flow::{Act, Flow};
use super::flows::{Flows, Model, Use};
use crate::base::control::Control;
use crate::base::error::Result;
use crate::base::number::Number;
use crate::cards::CardSet;
use crate::engine::job::Job;
use crate::engine::request::Request;
use crate::engine::stages::meter::{Resources, Stop};
use crate::engine::stages::sample::{Batches, Dealer, Trial};
use crate::engine::tally::Summary;
use crate::engine::technique::Subplanner;
use crate::expr::graph::{Graph, NodeId};
use crate::expr::stages::Rule;
use subgames::Subgames;
use table::Table;

pub struct RoundDealer {
    flow: Arc<Flow>,
    /// The threads share it, so that each state is worked out once.
    advisor: Option<Mutex<Advisor>>,
    model: Option<Arc<Model>>,
    subgames: Subgames,
    resources: Resources,
    given: NodeId,
}

impl RoundDealer {
    pub fn new(job: &Job, outputs: &[NodeId], request: &Request, subplanner: Subplanner) -> RoundDealer {
        let Flows { play, model } = Flows::new(job, &[&[job.given], outputs].concat(), Use::Sample);
        let Act::Score(score) = &play.blocks[play.last_block()].act else { unreachable!("a flow ends in a score") };
        RoundDealer {
            given: score.numbers[0],
            flow: play,
            advisor: model.clone().map(|model| Mutex::new(Advisor::new(model, job.policies.clone()))),
            model,
            subgames: Subgames::new(job.policies.clone(), *request),
            resources: Resources::new(request, subplanner),
        }
    }

    fn meets_given(&self, end: &[u64]) -> bool {
        match self.given {
            Graph::TRUE | Graph::FALSE => self.given == Graph::TRUE,
            given => self.flow.blocks[self.flow.last_block()].layout.field(given).number(end) != 0,
        }
    }

    /// The rule of the choice to blame if the states at a step outgrow their limits.
    fn choice_near(&self, place: usize) -> Option<Rule> {
        let of_a_subgame = self.flow.subgames().find(|subgame| subgame.steps.contains(&place));
        let own = of_a_subgame
            .and_then(|subgame| self.flow.game.steps[subgame.steps.clone()].iter().find_map(|step| step.rule.clone()));
        own.or_else(|| self.model.as_ref()?.choosers.iter().flatten().next().map(|chooser| chooser.rule.clone()))
    }

    /// The code of the fault to report for work that has stopped. `None` if it has only been paused.
    fn fault_of(&self, stop: Stop) -> Option<Number> {
        match stop {
            Stop::Paused => None,
            Stop::Fault(code) => Some(code),
            Stop::TooLarge(place) => {
                Some(self.choice_near(place).map_or(Summary::OUT_OF_MEMORY, |rule| rule.too_large.into()))
            }
        }
    }
}

impl Dealer for RoundDealer {
    fn begin(&self, batch: usize) -> Box<dyn Batches + '_> {
        Box::new(Table::new(self, batch))
    }

    fn end_width(&self) -> usize {
        self.flow.blocks[self.flow.last_block()].layout.width
    }

    fn outputs(&self, end: &[u64]) -> (Vec<Number>, Vec<CardSet>) {
        let Act::Score(score) = &self.flow.blocks[self.flow.last_block()].act else {
            unreachable!("a flow ends in a score")
        };
        let sets = score.sets.iter().map(|set| set.set(end)).collect();
        (self.flow.values(self.flow.last_block(), end, &[]).split_off(1), sets)
    }

    fn trial(&self, request: &Request, control: Control) -> Result<Trial> {
        self.pilot(request, control)
    }
}

//! Plans a staged deal. One technique counts it and one samples it, so there are no offers to compare.

use super::exact::Refusal;
use super::state::Planner;
use crate::base::error::{BadInput, Error, Result};
use crate::engine::EngineError;
use crate::engine::cost::Cost;
use crate::engine::job::Job;
use crate::engine::plan::Plan;
use crate::engine::stages::{StepByStep, TOO_MANY_STATES, plan_sample};
use crate::engine::technique::{Alternatives, Offer, Technique};

impl Planner<'_> {
    pub(super) fn exact_in_steps(&self, job: &Job, budget: Cost) -> Result<Plan, Refusal> {
        let alternatives = Alternatives { plain: Cost::ENDLESS, offers: Vec::new(), budget };
        let offer =
            if self.allows(&StepByStep) { StepByStep.offer(&self.problem(job), &alternatives) } else { Offer::None };
        let obstacle = match offer {
            Offer::Plan(plan) | Offer::Decisive(plan) => return Ok(plan),
            Offer::Obstacle(obstacle) => obstacle.span,
            Offer::None => None,
        };
        Err(Refusal { cost: Cost::ENDLESS, reason: TOO_MANY_STATES.to_owned(), obstacle, rows: 0.0 })
    }

    /// `None` if counting shows that no deal meets `given`.
    pub(super) fn sampled_in_steps(&self, job: &Job, why: &str) -> Result<Option<Plan>> {
        let has_met_no_deal = |error: &Error| matches!(error.cause(), Some(EngineError::NeverMet(_)));
        match plan_sample(job, self.request, why, self.control) {
            Err(error) if has_met_no_deal(&error) && self.has_no_deals(job)? => Ok(None),
            plan => plan.map(Some),
        }
    }
}

pub fn too_many_states(job: &Job, refusal: &Refusal) -> Error {
    let blamed = job.steps.iter().find(|step| Some(step.name.span) == refusal.obstacle);
    let step = blamed.or(job.steps.last()).expect("a staged deal has a step");
    let help = "sample it with `--method sample`, allow more with `--max-memory`, or tell fewer cards apart";
    EngineError::TooManyStates(step.name.value.clone()).at(step.name.span).help(help)
}

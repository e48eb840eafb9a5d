//! Plans a staged deal. One technique counts it and one samples it, so there are no offers to compare.

use super::exact::Refusal;
use super::small_jobs::SUBPLANNER;
use super::state::{AUTO_BUDGET, Planner};
use crate::base::error::{BadInput, Error, Result};
use crate::engine::EngineError;
use crate::engine::cost::Cost;
use crate::engine::job::Job;
use crate::engine::plan::Plan;
use crate::engine::request::{ASKED_BUDGET, Request, UNASKED_BUDGET};
use crate::engine::stages::{RoundByRound, StepByStep, TOO_MANY_STATES, plan_count, plan_count_of_rounds, plan_sample};
use crate::scenario::Settings;

const ABANDONED: &str = "a count was begun and abandoned, as it outgrew its estimate or the memory";

impl Planner<'_> {
    pub(super) fn exact_in_steps(&self, job: &Job, budget: Cost) -> Result<Plan, Refusal> {
        let is_allowed = self.allows(if job.has_rounds() { &RoundByRound } else { &StepByStep });
        let plan_of = if job.has_rounds() { plan_count_of_rounds } else { plan_count };
        let plan = plan_of(&self.problem(job), if is_allowed { budget } else { Cost::ZERO });
        let (cost, reason) = match is_allowed {
            true if plan.cost <= budget => return Ok(plan),
            true => (plan.cost, TOO_MANY_STATES),
            false => (Cost::ENDLESS, ABANDONED),
        };
        Err(Refusal { cost, reason: reason.to_owned(), obstacle: plan.explanation.obstacle, rows: 0.0 })
    }

    /// A count that is past the budget of `auto`, if a sample would take about as long. A sample of a staged deal has to
    /// work out the same choices, and one with a slow search may have as many deals as there are.
    pub(super) fn count_in_place_of_a_sample(&self, job: &Job, refusal: &Refusal) -> Option<Plan> {
        let may_be_as_quick = job.is_staged() || job.graph.slow_cost(&job.roots()) > 0.0;
        if !may_be_as_quick || refusal.cost > self.request.sample_budget().min(ASKED_BUDGET) {
            return None;
        }
        // A time limit or a precision must not change the method, so no more than the usual samples are priced.
        let samples = self.request.settings.samples().min(Settings::default().samples());
        let request = Request {
            settings: Settings { samples: Some(samples), ..self.request.settings },
            is_patient: true,
            ..*self.request
        };
        let sample = match job.is_staged() {
            true => plan_sample(job, &request, "", SUBPLANNER, self.control),
            false => Planner::new(&request, self.control).sampled(job, None),
        };
        let budget = match sample {
            Ok(sample) => sample.cost * 2.0 + AUTO_BUDGET,
            Err(_) => UNASKED_BUDGET,
        };
        (refusal.cost <= budget).then(|| self.exact(job, budget).ok()).flatten()
    }

    /// `None` if counting shows that no deal meets `given`. `refusal` says why it is not counted, if that was tried.
    pub(super) fn sampled_in_steps(&self, job: &Job, why: &str, refusal: Option<&Refusal>) -> Result<Option<Plan>> {
        let has_met_no_deal = |error: &Error| matches!(error.cause(), Some(EngineError::NeverMet(_)));
        match (plan_sample(job, self.request, why, SUBPLANNER, self.control), refusal) {
            (Err(error), _) if has_met_no_deal(&error) && self.has_no_deals(job)? => Ok(None),
            (Err(error), Some(refusal)) if refusal.cost <= ASKED_BUDGET => {
                Err(error.note(format!("`--method exact` would count it in {} on one thread", refusal.cost)))
            }
            (Err(error), Some(refusal)) => Err(error.note(why_not_counted(refusal))),
            (plan, _) => plan.map(Some),
        }
    }

    /// The error for a count that was asked for. It advises a sample only if one can be had.
    pub(super) fn hopeless_in_steps(&self, job: &Job, refusal: &Refusal) -> Error {
        let error = too_many_states(job, refusal);
        if self.request.must_count {
            return error;
        }
        let request = Request {
            settings: Settings { samples: None, ..self.request.settings },
            is_patient: false,
            ..*self.request
        };
        let has_exact_choices =
            job.steps.iter().any(|step| step.rule.as_ref().is_some_and(|rule| rule.lookahead.is_none()));
        error.help(match plan_sample(job, &request, "", SUBPLANNER, self.control) {
            Ok(_) => "sample it with `--method sample`",
            Err(_) if has_exact_choices => {
                "give each choice a `lookahead`, such as 100, and sample it with `--method sample`"
            }
            Err(_) => "tell fewer cards apart, or take a small sample with `--method sample --samples 1000`",
        })
    }
}

/// Points at the step that the refusal blames, or else at the last.
pub(super) fn too_many_states(job: &Job, refusal: &Refusal) -> Error {
    let blamed = job.steps.iter().find(|step| Some(step.name.span) == refusal.obstacle);
    let step = blamed.or(job.steps.last()).expect("a staged deal has a step");
    EngineError::TooManyStates(step.name.value.clone()).at(step.name.span).note(why_not_counted(refusal))
}

fn why_not_counted(refusal: &Refusal) -> String {
    match refusal.cost {
        _ if refusal.reason == ABANDONED => ABANDONED.to_owned(),
        Cost::ENDLESS => {
            "no count was begun: it would not fit the memory, or the limit on the options of a choice".to_owned()
        }
        cost => format!("no count was begun: it would take {cost} or more"),
    }
}

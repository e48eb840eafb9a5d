//! The count of a game, as a technique.

use std::sync::Arc;

use super::count::{Count, Limits};
use super::meter::{Outcome, Stop};
use super::survey::Survey;
use super::tree::{Detail, Trees};
use crate::base::number::Number;
use crate::engine::cost::Cost;
use crate::engine::plan::{Plan, TechniqueName, Work};
use crate::engine::tally::Summary;
use crate::engine::technique::{Alternatives, CountingProblem, Obstacle, Offer, Technique};
use crate::scenario::Method;

/// A small game is counted at once, and only a larger one is surveyed.
const TRIAL: Cost = Cost::seconds(0.04);
/// A survey errs on the low side, by about so much.
const UNSEEN: f64 = 1.3;

pub struct StepByStep;

impl Technique for StepByStep {
    fn name(&self) -> TechniqueName {
        TechniqueName::exact("step_by_step", "count step by step")
    }

    fn offer(&self, problem: &CountingProblem, alternatives: &Alternatives) -> Offer {
        let job = problem.job;
        let is_sequence = job.has_order && !problem.has_ranges();
        if !job.is_staged() && !is_sequence {
            return Offer::None;
        }
        let allowance = problem.trials.allowance().min(TRIAL);
        let Tried { trees, mut count, summary, outcome } = Tried::new(problem, alternatives.budget, allowance);
        problem.trials.spend(count.spent);

        let is_done = matches!(outcome, Ok(true));
        let cost = if is_done {
            count.spent
        } else {
            let mut survey = Survey::new(&trees, alternatives.budget * (1.0 / UNSEEN));
            let surveyed = outcome.and_then(|_| survey.whole_cost());
            problem.trials.spend(survey.meter.spent);
            match surveyed {
                Ok(cost) => (cost.max(count.spent) * UNSEEN).min(alternatives.budget),
                // The walk may have taken a branch that play does not. The count itself will tell.
                Err(Stop::Fault(_)) => alternatives.budget.min(TRIAL * 10.0),
                Err(Stop::TooLarge(step)) if job.is_staged() => {
                    let span = Some(trees.game.steps[step].name.span);
                    return Offer::Obstacle(Obstacle { reason: TOO_MANY_STATES, span });
                }
                Err(_) => return Offer::None,
            }
        };
        count.forecast = cost;

        let reason = match trees.objectives.len() {
            0 => "states that the rest of the deal cannot tell apart are merged",
            _ => "the choices are worked out backwards, and alike states are merged",
        };
        let arguments = [alternatives.budget, allowance, cost].map(Cost::to_bits).to_vec();
        let plan = |work| Plan::new(self.name(), reason, cost, work).with_arguments(arguments);
        match is_done {
            true => Offer::Decisive(plan(Work::Done(summary))),
            false => Offer::Plan(plan(Work::Strides(Box::new(count), summary))),
        }
    }

    /// Its arguments are the limit of the count, the allowance of its trial, and its forecast.
    fn work(&self, problem: &CountingProblem, arguments: &[u64]) -> Option<Work> {
        let [limit, allowance, forecast] = <[u64; 3]>::try_from(arguments).ok()?.map(Cost::from_bits);
        // The trial is made again, since where it pauses has a bearing on the work that is counted against the limit.
        let Tried { mut count, summary, outcome, .. } = Tried::new(problem, limit, allowance);
        count.forecast = forecast;
        Some(if outcome.ok()? { Work::Done(summary) } else { Work::Strides(Box::new(count), summary) })
    }
}

/// A count after its trial.
struct Tried {
    trees: Arc<Trees>,
    count: Count,
    summary: Summary,
    /// Whether it is finished.
    outcome: Outcome<bool>,
}

impl Tried {
    fn new(problem: &CountingProblem, limit: Cost, allowance: Cost) -> Tried {
        let job = problem.job;
        let method = problem.request.settings.method();
        let detail = if method == Method::Enumerate { Detail::Plain } else { Detail::Merged };
        let trees = Arc::new(Trees::new(job, &problem.aggregation.outputs.concat(), detail));
        let multiplier = if job.is_staged() { Number::ONE } else { job.all_deals().into() };
        let limits = Limits {
            cost: limit,
            memory: problem.request.memory_for_states(),
            stride_cost: problem.trials.stride,
            leads_to_sample: method == Method::Auto,
        };
        let mut count = Count::new(Arc::clone(&trees), Arc::clone(&problem.aggregation), multiplier, limits);
        let mut summary = Summary::default();
        let outcome = count.try_out(allowance, &mut summary, problem.control);
        Tried { trees, count, summary, outcome }
    }
}

pub const TOO_MANY_STATES: &str = "the steps have too many states to count";

//! Picks the cheapest correct way to tally a job. It asks the techniques, and knows nothing of how they work.

mod exact;
mod neighbours;
mod parts;
mod staged;
mod sums;
#[cfg(test)]
mod sums_tests;
mod tally_cost;
#[cfg(test)]
mod tests;

use super::EngineError;
use super::convolve::Convolve;
use super::cost::Cost;
use super::enumerate::{ByRanks, Lump, Plain, UpToSuits};
use super::job::{Job, Portion};
use super::matches::Matches;
use super::plan::Plan;
use super::ranges::{BoardByBoard, CountShowdown, HandByHand, SweepSharedZone};
use super::request::{ASKED_BUDGET, Request};
use super::sample::Supply;
use super::seats::AlikeSeats;
use super::stages::StepByStep;
use super::tally::Summary;
use super::technique::{Counter, Technique, Trials};
use super::work::{Chained, Chunks, Execution, GaveUp, Strides};
use crate::base::control::Control;
use crate::base::error::{BadInput, Error, Result};
use crate::base::limits::TABLE_ROWS;
use crate::base::units::short;
use crate::scenario::Method;
use exact::Refusal;
pub use parts::portions;
use sums::Apart;

/// The exact techniques, in the order in which they are asked. [`Plain`] is the last resort.
const TECHNIQUES: [&dyn Technique; 11] = [
    &Matches,
    &Lump,
    &AlikeSeats,
    &Convolve,
    &ByRanks,
    &UpToSuits,
    &SweepSharedZone,
    &BoardByBoard,
    &CountShowdown,
    &HandByHand,
    &StepByStep,
];

const FOR_LONG_ORDERS: [&dyn Technique; 2] = [&Matches, &StepByStep];

/// `auto` counts a point of a sweep if that takes no more than this.
const AUTO_BUDGET: Cost = Cost::seconds(7.0);

pub const COUNTER: Counter = Counter {
    plan: |job, request, budget| Planner::new(request, Control::default()).exact(job, budget).ok(),
    count: |job, request| {
        let planner = Planner::new(request, Control::default());
        planner.count_now(job, Cost::ENDLESS).ok().flatten().expect("with no budget some technique applies")
    },
};

/// The exact technique that has this stored name.
pub fn technique_named(stored: &str) -> Option<&'static dyn Technique> {
    TECHNIQUES.into_iter().chain([&Plain as &dyn Technique]).find(|technique| technique.name().stored == stored)
}

pub struct Planner<'a> {
    request: &'a Request,
    control: Control<'a>,
    trials: Trials,
    /// The stored names of techniques whose count of this job outgrew its limits.
    abandoned: Vec<String>,
}

impl<'a> Planner<'a> {
    pub fn new(request: &'a Request, control: Control<'a>) -> Planner<'a> {
        // A trial is not progress.
        let control = control.for_part(0.0);
        Planner { request, control, trials: Trials::new(), abandoned: Vec::new() }
    }

    /// The planner for another attempt, after the count by each of these techniques was abandoned.
    pub fn without(self, abandoned: Vec<String>) -> Planner<'a> {
        Planner { abandoned, trials: Trials::new(), ..self }
    }

    /// What its trials have taken.
    pub fn effort(&self) -> Cost {
        self.trials.spent()
    }

    /// What finding the sizes of enumerations has taken.
    pub fn surveying(&self) -> Cost {
        self.trials.surveyed()
    }

    pub fn budget(&self, job: &Job) -> Cost {
        match self.request.settings.method() {
            Method::Exact | Method::Enumerate => ASKED_BUDGET,
            Method::Auto | Method::Sample | Method::Reject => AUTO_BUDGET * job.points as f64,
        }
    }

    pub fn plan(&self, job: &Job) -> Result<Plan> {
        let method = self.request.settings.method();
        if matches!(method, Method::Sample | Method::Reject) {
            return self.sampled(job, None);
        }
        let refusal = match self.exact(job, self.budget(job)) {
            Ok(plan) => return Ok(self.quicker_by_summands(job, &plan).unwrap_or(plan)),
            Err(refusal) => refusal,
        };
        if refusal.rows > TABLE_ROWS as f64 {
            return Err(EngineError::too_many_rows());
        }
        if method == Method::Enumerate || self.request.must_count {
            return Err(hopeless(job, refusal));
        }
        let neighbours = match self.countable_neighbours(job) {
            neighbours::Countable::All(plan) => return Ok(*plan),
            neighbours::Countable::Some(neighbours) => neighbours,
        };
        match self.with_summands(job, neighbours) {
            Apart::All(plan) => Ok(plan),
            Apart::Some(_) if method == Method::Exact => Err(hopeless(job, refusal)),
            Apart::Some(apart) => self.sampled_beside(job, apart, &refusal),
        }
    }

    /// `refusal` says why the job is not counted, if that was tried.
    pub fn sampled(&self, job: &Job, refusal: Option<&Refusal>) -> Result<Plan> {
        let why = refusal.map_or("sampling was asked for", |refusal| refusal.reason.as_str());
        let plan = if job.is_staged() { self.sampled_in_steps(job, why)? } else { self.sampled_at_once(job, why)? };
        let Some(mut plan) = plan else {
            return Ok(Plan::impossible("counting shows that no deal meets `given`"));
        };
        plan.explanation.obstacle = refusal.and_then(|refusal| refusal.obstacle);
        Ok(plan)
    }

    /// `None` if counting shows that no deal meets `given`.
    fn sampled_at_once(&self, job: &Job, why: &str) -> Result<Option<Plan>> {
        let Some(supply) = self.supply(job)? else { return Ok(None) };
        let tally = tally_cost::of_sample(&supply, self.request.settings.samples());
        let mut plan = supply.into_plan(self.request, why);
        plan.cost = plan.cost + tally;
        Ok(Some(plan))
    }

    /// `None` if counting shows that no deal meets `given`.
    pub fn supply(&self, job: &Job) -> Result<Option<Supply>> {
        let Some(supply) = Supply::cheapest(job, self.request, self.control) else { return Ok(None) };
        if supply.has_met_no_deal() && self.has_no_deals(job)? {
            return Ok(None);
        }
        self.trials.spend(supply.planning_cost());
        supply.check_rate(self.request)?;
        Ok(Some(supply))
    }

    /// Whether a quick count of `given` alone finds no deal.
    fn has_no_deals(&self, job: &Job) -> Result<bool> {
        let mut request = *self.request;
        request.settings.method = Some(Method::Exact);
        let summary =
            Planner::new(&request, self.control).count_now(&job.narrowed_to(&Portion::default()), AUTO_BUDGET)?;
        Ok(summary.is_some_and(|summary| summary.deals.is_zero()))
    }

    /// Counts a small job to its end, and keeps nothing on the way. `None` if it is not within the budget.
    fn count_now(self, job: &Job, budget: Cost) -> Result<Option<Summary>> {
        let Ok(plan) = self.exact(job, budget) else { return Ok(None) };
        let control = Control { deadlines: None, ..self.control };
        let mut parts = Vec::new();
        for part in plan.parts {
            match part.work.into_chunks(|strides, summary| finish(strides, summary, control)) {
                Ok(chunks) => parts.push(chunks),
                Err(GaveUp) => {
                    let abandoned = [&self.abandoned[..], &[part.technique.stored.to_owned()]].concat();
                    return self.without(abandoned).count_now(job, budget);
                }
            }
        }
        let work = Chained(parts);
        let mut summary = Summary::default();
        // The size of the tallies is checked where they are added up.
        let chunks = 0..work.count();
        Execution { work: &work, control, max_memory: None }.run(chunks, &mut summary, &mut |_, _| Ok(()))?;
        control.check()?;
        Ok(Some(summary))
    }
}

fn finish(mut strides: Box<dyn Strides>, mut summary: Summary, control: Control) -> Result<Summary, GaveUp> {
    while !strides.stride(&mut summary, control)? {}
    Ok(summary)
}

fn hopeless(job: &Job, refusal: Refusal) -> Error {
    if job.is_staged() {
        return staged::too_many_states(job, &refusal);
    }
    let deals = short(&job.layout().distinct_deals().into());
    let error = EngineError::Hopeless { deals, time: refusal.cost.to_string() }.error();
    let error = error.note(refusal.reason).help("sample it with `--method sample`, or ask about fewer zones");
    match refusal.obstacle {
        Some(span) => error.at(span),
        None => error,
    }
}

//! Picks the cheapest correct way to tally a job. It asks the techniques, and knows nothing of how they work.

mod countable;
mod exact;
mod parts;
mod small_jobs;
mod staged;
mod state;
mod strategy;
mod sums;
#[cfg(test)]
mod sums_tests;
mod tally_cost;
mod techniques;
#[cfg(test)]
mod tests;

use super::EngineError;
use super::job::Job;
use super::plan::Plan;
use super::sample::{DealSource, stream_of_new_sample};
use crate::base::error::{BadInput, Error, Result};
use crate::base::limits::TABLE_ROWS;
use crate::base::units::short;
use crate::expr::stages::Step;
use crate::scenario::Method;
use countable::Countable;
use exact::Refusal;
pub use parts::portions;
pub use small_jobs::SUBPLANNER;
pub use state::Planner;
pub use techniques::technique_named;

impl Planner<'_> {
    pub fn plan(&self, job: &Job) -> Result<Plan> {
        if job.steps.iter().any(Step::is_tabled) {
            return self.strategy_table(job);
        }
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
            return Err(self.hopeless(job, refusal));
        }
        if method == Method::Auto
            && let Some(plan) = self.count_in_place_of_a_sample(job, &refusal)
        {
            return Ok(plan);
        }
        match self.countable(job) {
            Countable::All(plan) => Ok(plan),
            Countable::Some(_) if method == Method::Exact => Err(self.hopeless(job, refusal)),
            Countable::Some(apart) => self.sampled_beside(job, apart, &refusal),
        }
    }

    /// `refusal` says why the job is not counted, if that was tried.
    pub fn sampled(&self, job: &Job, refusal: Option<&Refusal>) -> Result<Plan> {
        let why = refusal.map_or("sampling was asked for", |refusal| refusal.reason.as_str());
        let plan =
            if job.is_staged() { self.sampled_in_steps(job, why, refusal)? } else { self.sampled_at_once(job, why)? };
        let Some(mut plan) = plan else {
            return Ok(Plan::impossible("counting shows that no deal meets `given`"));
        };
        plan.explanation.obstacle = refusal.and_then(|refusal| refusal.obstacle);
        Ok(plan)
    }

    /// `None` if counting shows that no deal meets `given`.
    fn sampled_at_once(&self, job: &Job, why: &str) -> Result<Option<Plan>> {
        let stream = stream_of_new_sample(job, self.request)?;
        let Some(source) = self.deal_source(job)? else { return Ok(None) };
        let tally = tally_cost::of_sample(&source, self.request.settings.samples());
        let mut plan = source.into_plan(self.request, why, stream);
        plan.cost = plan.cost + tally;
        Ok(Some(plan))
    }

    /// `None` if counting shows that no deal meets `given`.
    pub fn deal_source(&self, job: &Job) -> Result<Option<DealSource>> {
        let Some(source) = DealSource::cheapest(job, self.request, self.control) else { return Ok(None) };
        if source.has_met_no_deal() && self.has_no_deals(job)? {
            return Ok(None);
        }
        self.trials.spend(source.planning_cost());
        source.check_rate(self.request)?;
        Ok(Some(source))
    }

    fn hopeless(&self, job: &Job, refusal: Refusal) -> Error {
        if job.is_staged() {
            return self.hopeless_in_steps(job, &refusal);
        }
        let deals = short(&job.layout().distinct_deals().into());
        let error = EngineError::Hopeless { deals, time: refusal.cost.to_string() }.error();
        let error = error.note(refusal.reason).help("sample it with `--method sample`, or ask about fewer zones");
        match refusal.obstacle {
            Some(span) => error.at(span),
            None => error,
        }
    }
}

//! Finds the terms of sums that are worth counting, in a job that cannot be counted whole.

use itertools::Itertools;

use super::countable::Countable;
use super::exact::Refusal;
use super::state::{AUTO_BUDGET, Planner};
use crate::base::error::Result;
use crate::engine::cost::Cost;
use crate::engine::job::Job;
use crate::engine::plan::{CountedApart, CountedMeasures, Plan};
use crate::engine::request::Request;
use crate::engine::sample::SUMMAND_STREAM;
use crate::engine::stages::LOOKAHEAD;
use crate::engine::summands::Summands;
use crate::scenario::{Method, Settings};

/// Terms may cancel, as in the difference of two like numbers, and one of them alone then has the larger error. So some
/// terms of a value are counted only if that leaves no more than this part of its range to the sample.
const MOST_LEFT: f64 = 0.25;

#[derive(Default)]
pub struct CountableSummands {
    pub groups: Vec<CountedMeasures>,
    /// The measures of the job that they make up, so that nothing of them is left to sample.
    pub whole_measures: usize,
}

impl Planner<'_> {
    /// A plan that counts the job term by term, if `whole` is slow and `auto` would find one. Otherwise
    /// `--method exact` could take hours where `auto` takes seconds.
    pub(super) fn quicker_by_summands(&self, job: &Job, whole: &Plan) -> Option<Plan> {
        let is_slow = whole.cost > AUTO_BUDGET * job.points as f64;
        if !is_slow || self.request.settings.method() != Method::Exact || self.request.must_count {
            return None;
        }
        let settings = Settings { method: Some(Method::Auto), ..self.request.settings };
        let request = Request { settings, ..*self.request };
        let Countable::All(plan) = Planner::new(&request, self.control).countable(job) else { return None };
        plan.is_all_apart().then_some(plan)
    }

    /// A sample, with the counts that go beside it.
    pub(super) fn sampled_beside(&self, job: &Job, mut apart: CountedApart, refusal: &Refusal) -> Result<Plan> {
        let counted = apart.summands.iter().flat_map(|group| &group.measures).copied().collect_vec();
        let mut plan = self.sampled_rest(job, &counted, Some(refusal))?;
        // A count plays best and a sample with lookahead only nearly so. A sum of both would be no player's mean.
        if plan.explanation.is_of(LOOKAHEAD) && !counted.is_empty() {
            apart.summands.clear();
            plan = self.sampled(job, Some(refusal))?;
        }
        Ok(if plan.sample.is_some() { Plan { apart, ..plan } } else { plan })
    }

    /// The summands of the measures that are not among the `counted` ones.
    pub(super) fn countable_summands(&self, job: &Job, counted: &[CountedMeasures]) -> CountableSummands {
        // The error of a published estimate needs all the terms of a deal together.
        if !self.request.may_split_sums() || self.request.source_trials.is_some() {
            return CountableSummands::default();
        }
        let summands = Summands::of(job);
        let is_counted = |measure: &usize| counted.iter().any(|group| group.measures.contains(measure));
        let sums = (0..job.measures.len())
            .filter(|measure| !is_counted(measure) && summands.of_measure(*measure).len() > 1)
            .collect_vec();
        if sums.is_empty() {
            return CountableSummands::default();
        }
        let candidates = sums.iter().flat_map(|&measure| summands.of_measure(measure)).collect_vec();
        let budget = self.budget(job) - counted.iter().map(|group| group.cost).sum::<Cost>();
        let found = self.countable_measures(&summands.job, candidates, budget);
        let mut groups = found.into_iter().map(|(group, _)| group).collect_vec();

        let countable = groups.iter().flat_map(|group| group.measures.iter().copied()).collect_vec();
        let whole = sums.iter().copied().filter(|&measure| summands.make_up(measure, &countable)).collect_vec();
        // A probability that is left in a sampled value keeps its hits, which say how far it can be trusted.
        let of_means = countable.into_iter().filter(|&summand| !summands.is_probability(summand)).collect_vec();
        let (before, after) = (widths(job), widths(&summands.rest(&of_means)));
        let is_worth_counting = |&summand: &usize| {
            let measure = summands.measure_of(summand);
            whole.contains(&measure) || of_means.contains(&summand) && after[measure] < MOST_LEFT * before[measure]
        };
        groups.iter_mut().for_each(|group| group.measures.retain(is_worth_counting));
        groups.retain(|group| !group.measures.is_empty());
        CountableSummands { groups, whole_measures: whole.len() }
    }

    /// A sample of what the `counted` summands leave of the job.
    pub fn sampled_rest(&self, job: &Job, counted: &[usize], refusal: Option<&Refusal>) -> Result<Plan> {
        if counted.is_empty() {
            return self.sampled(job, refusal);
        }
        let mut plan = self.sampled(&Summands::of(job).rest(counted), refusal)?;
        if let Some(sample) = &mut plan.sample {
            sample.stream = sample.stream.max(SUMMAND_STREAM);
        }
        Ok(plan)
    }
}

/// For each measure, the ranges of its statistics' arguments added up.
fn widths(job: &Job) -> Vec<f64> {
    job.extremes().iter().map(|statistics| statistics.iter().map(|extremes| extremes.width()).sum()).collect()
}

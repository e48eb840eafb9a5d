//! Finds the values that can be counted in a job that cannot be counted whole.
//!
//! The sample still has those values, so that its deals do not depend on which of them were counted.

use itertools::Itertools;

use super::state::Planner;
use super::sums::CountableSummands;
use crate::engine::classes::Distinctions;
use crate::engine::cost::Cost;
use crate::engine::job::Job;
use crate::engine::plan::{CountedApart, CountedMeasures, Plan};

/// After so many refusals the other values are not tried, since each try takes planning.
const MOST_REFUSALS: usize = 12;

/// What can be counted of a job, value by value and term by term.
pub enum Countable {
    /// Everything can be counted, though not together.
    All(Plan),
    Some(CountedApart),
}

impl Planner<'_> {
    pub(super) fn countable(&self, job: &Job) -> Countable {
        let found = self.countable_measures(job, (0..job.measures.len()).collect(), self.budget(job));
        let (measures, plans): (Vec<CountedMeasures>, Vec<Plan>) = found.into_iter().unzip();
        let uncounted = job.measures.len() - measures.iter().map(|group| group.measures.len()).sum::<usize>();
        if uncounted == 0 && plans.len() > 1 {
            return Countable::All(Plan::of_parts(plans));
        }
        // Their trials hold states, which are of no more use.
        drop(plans);

        let CountableSummands { groups, whole_measures } = self.countable_summands(job, &measures);
        let apart = CountedApart { measures, summands: groups };
        if whole_measures > 0 && whole_measures == uncounted {
            Countable::All(Plan::all_apart(apart))
        } else {
            Countable::Some(apart)
        }
    }

    /// Finds groups of the `candidates` that can be counted within one shared budget. The caller has already found that
    /// all of them together cannot.
    pub(super) fn countable_measures(
        &self,
        job: &Job,
        candidates: Vec<usize>,
        mut budget: Cost,
    ) -> Vec<(CountedMeasures, Plan)> {
        let all = candidates.len();
        let distinctions = |&measure: &usize| Distinctions::in_job(job, job.measures[measure].nodes());
        let mut waiting =
            candidates.into_iter().into_group_map_by(distinctions).into_values().sorted().rev().collect_vec();
        let mut refusals = 0;
        let mut found = Vec::new();
        while let Some(measures) = waiting.pop().filter(|_| refusals < MOST_REFUSALS) {
            let is_refused_already = measures.len() == all;
            let plan = if is_refused_already { None } else { self.exact(&job.of_measures(&measures), budget).ok() };
            let Some(plan) = plan else {
                refusals += 1;
                if measures.len() > 1 {
                    waiting.extend(measures.into_iter().rev().map(|measure| vec![measure]));
                }
                continue;
            };
            let cost = plan.cost;
            budget = budget - cost;
            let plan = plan.for_portion(&job.portion_of(&measures));
            found.push((CountedMeasures { measures, explanation: plan.explanation.clone(), cost }, plan));
        }
        found
    }
}

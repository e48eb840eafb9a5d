//! Counts a job's values apart where they look at the deal in different ways. One may need only suit lengths and
//! another only points, and be quick alone, while together they tell nearly all cards apart. The same goes for the
//! members of `each`, which look at different zones.

use itertools::Itertools;

use super::exact::Refusal;
use super::state::Planner;
use crate::engine::classes::Distinctions;
use crate::engine::cost::Cost;
use crate::engine::job::{Job, MemberIndex, Portion};
use crate::engine::plan::Plan;
use crate::engine::request::Request;
use crate::engine::tally::Purpose;
use crate::engine::technique::CountingProblem;
use crate::expr::graph::Graph;

impl Planner<'_> {
    /// `None` if all the values look at the deal alike.
    pub(super) fn in_parts(&self, job: &Job, mut budget: Cost) -> Option<Result<Plan, Refusal>> {
        let mut plans = Vec::new();
        for portion in portions(job, self.request)? {
            let plan = match self.exact(&job.narrowed_to(&portion), budget) {
                Ok(plan) => plan,
                Err(refusal) => return Some(Err(refusal)),
            };
            budget = budget - plan.cost;
            plans.push(plan.for_portion(&portion));
        }
        Some(Ok(Plan::of_parts(plans)))
    }
}

/// One portion for each way of looking at the deal, and one for the faults. `None` if there is only one way.
pub fn portions(job: &Job, request: &Request) -> Option<Vec<Portion>> {
    let distinctions = |at: &MemberIndex| match CountingProblem::purpose(request) {
        Purpose::Count => Distinctions::in_job(job, job.member(*at).nodes()),
        // A variance needs the members of one deal together.
        Purpose::CountWithSpread | Purpose::Sample => Distinctions::in_job(job, job.measures[at.measure].nodes()),
    };
    let groups = job.members_of(0..job.measures.len()).into_iter().into_group_map_by(distinctions);
    if groups.len() < 2 {
        return None;
    }
    let mut portions =
        groups.into_values().sorted().map(|members| Portion { members, has_faults: false }).collect_vec();
    if job.fault != Graph::FALSE {
        portions.push(Portion { members: Vec::new(), has_faults: true });
    }
    Some(portions)
}

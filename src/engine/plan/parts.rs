//! Counts a job's values apart where they look at the deal in different ways. One may need only suit lengths and
//! another only points, and be quick alone, while together they tell nearly all cards apart. The same goes for the
//! members of `each`, which look at different zones.

use itertools::Itertools;

use super::exact::{self, Refusal};
use super::{Explanation, Plan, Request, Way};
use crate::engine::enumerate::Classes;
use crate::engine::job::{Job, MemberPlace, place_groups};
use crate::engine::tally::{Purpose, Summary};
use crate::engine::work::{Work, Worker};
use crate::expr::graph::Graph;

/// `None` if all the values look at the deal alike.
pub fn by_parts(job: &Job, request: &Request, mut budget: f64) -> Option<Result<Plan, Refusal>> {
    let outlook = |at: &MemberPlace| {
        // A spread needs the members of one deal together.
        let own = match request.purpose() {
            Purpose::Count => job.member(*at).nodes().collect_vec(),
            _ => job.measures[at.measure].nodes().collect(),
        };
        let roots = [own, vec![job.given]].concat();
        (place_groups(&job.graph, &roots), Classes::of(&job.graph, &job.deck, &roots))
    };
    let members =
        |measure: usize| (0..job.measures[measure].members.len()).map(move |member| MemberPlace { measure, member });
    let groups = (0..job.measures.len()).flat_map(members).into_group_map_by(outlook);
    let mut jobs = groups.into_values().sorted().map(|members| job.part(&members, Graph::FALSE)).collect_vec();
    if jobs.len() < 2 {
        return None;
    }
    jobs.extend((job.fault != Graph::FALSE).then(|| job.part(&[], job.fault)));
    let plan = |job: Job| {
        let plan = exact::plan(&job, request, budget)?;
        budget -= plan.cost();
        Ok((plan, job))
    };
    Some(jobs.into_iter().map(plan).collect::<Result<Vec<_>, _>>().map(|parts| {
        let slowest = parts
            .iter()
            .map(|(plan, _)| &plan.explanation)
            .max_by(|a, b| a.seconds.total_cmp(&b.seconds))
            .expect("two parts");
        let reason = format!("in {} parts, of which the slowest: {}", parts.len(), slowest.reason);
        let explanation = Explanation::new(slowest.technique, reason, parts.iter().map(|(plan, _)| plan.cost()).sum());
        Plan { explanation, way: Way::Parts(parts) }
    }))
}

/// The chunks of one work after those of another.
pub struct Parts(pub Vec<Box<dyn Work>>);

impl Work for Parts {
    fn chunks(&self) -> u64 {
        self.0.iter().map(|work| work.chunks()).sum()
    }

    fn worker(&self) -> Box<dyn Worker + '_> {
        Box::new(Workers(self.0.iter().map(|work| (work.chunks(), work.worker())).collect()))
    }

    fn subtracts(&self) -> bool {
        self.0.iter().any(|work| work.subtracts())
    }
}

struct Workers<'a>(Vec<(u64, Box<dyn Worker + 'a>)>);

impl Worker for Workers<'_> {
    fn run(&mut self, mut chunk: u64) -> u64 {
        for (chunks, worker) in &mut self.0 {
            if chunk < *chunks {
                return worker.run(chunk);
            }
            chunk -= *chunks;
        }
        0
    }

    /// Every part counts the same deals, so only the first one's count is kept.
    fn take(&mut self) -> Summary {
        let mut whole = self.0[0].1.take();
        let deals = whole.deals.clone();
        self.0[1..].iter_mut().for_each(|(_, worker)| whole.merge(worker.take()));
        whole.deals = deals;
        whole
    }
}

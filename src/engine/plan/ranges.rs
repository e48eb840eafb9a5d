//! Plans for the methods of `engine::ranges`.

use std::sync::Arc;

use super::exact::{self, Methods};
use super::{Explanation, Plan, Request, Technique, Way};
use crate::base::units::roughly;
use crate::engine::ranges::{ByHands, SharedZone};
use crate::engine::tally::Summary;
use crate::engine::work::{Work, Worker};

/// Rough nanoseconds to plan the job of one combination, and the most that counting it may take, as it is one chunk.
const PLANNING_COST: f64 = 4e5;
const COMBINATION_BUDGET: f64 = 1e9;

impl Plan {
    pub(super) fn shared_zone(zone: SharedZone) -> Plan {
        let reason = format!(
            "two hands meet only in one comparison, so each is valued once on each of about {} boards",
            roughly(zone.boards())
        );
        Plan {
            explanation: Explanation::new(Technique::SharedZone, reason, zone.cost()),
            way: Way::SharedZone(Arc::new(zone)),
        }
    }
}

pub fn by_shared_zone(methods: &Methods) -> Option<Plan> {
    SharedZone::new(methods.job, &methods.probes).map(Plan::shared_zone)
}

/// The cost is reckoned from a few of the combinations.
pub fn by_hands(methods: &Methods, request: &Request, budget: f64) -> Option<Plan> {
    // Suits leave at least one combination in 24, less those that share a card.
    let by_hands = ByHands::new(methods.job, 100.0 * budget / PLANNING_COST)?;
    let count = by_hands.combinations.len();
    let tried = (0..count).step_by(count.div_ceil(3).max(1));
    let seconds =
        tried.map(|at| Some(exact::plan(&by_hands.job(at), request, COMBINATION_BUDGET).ok()?.explanation.seconds));
    let each = seconds.collect::<Option<Vec<f64>>>()?.into_iter().fold(0.0, f64::max) * 1e9 + PLANNING_COST;
    let reason = format!("each of {count} combinations of the ranges' hands is counted as known cards");
    Some(Plan {
        explanation: Explanation::new(Technique::ByHands, reason, each * count as f64),
        way: Way::ByHands(Box::new(by_hands)),
    })
}

/// One chunk a combination.
pub struct Combinations {
    pub by_hands: Box<ByHands>,
    pub request: Request,
}

impl Work for Combinations {
    fn chunks(&self) -> u64 {
        self.by_hands.combinations.len() as u64
    }

    fn worker(&self) -> Box<dyn Worker + '_> {
        Box::new(Counter { combinations: self, summary: Summary::default() })
    }
}

struct Counter<'a> {
    combinations: &'a Combinations,
    summary: Summary,
}

impl Worker for Counter<'_> {
    fn run(&mut self, chunk: u64) -> u64 {
        let Combinations { by_hands, request } = self.combinations;
        let job = by_hands.job(chunk as usize);
        let plan = exact::plan(&job, request, f64::MAX).ok().expect("with no budget some method applies");
        let work = plan.into_work(&job, request);
        let mut worker = work.worker();
        let deals = (0..work.chunks()).map(|chunk| worker.run(chunk)).sum();
        self.summary.merge(worker.take());
        deals
    }

    fn take(&mut self) -> Summary {
        std::mem::take(&mut self.summary)
    }
}

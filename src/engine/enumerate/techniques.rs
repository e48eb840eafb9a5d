//! The techniques that go through deals: all of them, or one for each class of deals that are alike.

use std::sync::Arc;

use itertools::Itertools;

use super::case_space::CaseSpace;
use super::size_estimate::SizeEstimate;
use super::{Evaluation, Scan, passes, row_cost};
use crate::base::units::roughly;
use crate::engine::classes::Classes;
use crate::engine::cost::Cost;
use crate::engine::plan::{Plan, TechniqueName, Work};
use crate::engine::symmetry::suit_families;
use crate::engine::tally::with_weight;
use crate::engine::technique::{Alternatives, CountingProblem, Obstacle, Offer, Technique};

/// The most that putting suits in order can save.
const SUIT_ORDERS: f64 = 24.0;
/// An offer that costs so many times the cheapest so far will not be taken, so a rough cost is enough.
const HOPELESS: f64 = 100.0;

pub struct Plain;
pub struct Lump;
pub struct UpToSuits;

impl Plain {
    /// The least that it can cost.
    pub fn cost(problem: &CountingProblem) -> Cost {
        let layout = problem.job.layout();
        Cost::nanoseconds(CaseSpace::plain_rows(layout) * row_cost(layout, &problem.program))
    }

    fn space(problem: &CountingProblem) -> Option<CaseSpace> {
        let layout = problem.job.layout();
        CaseSpace::new(layout, &Classes::singletons(layout.free))
    }
}

impl Technique for Plain {
    fn name(&self) -> TechniqueName {
        TechniqueName::exact("enumerate", "enumerate")
    }

    fn offer(&self, problem: &CountingProblem, alternatives: &Alternatives) -> Offer {
        if alternatives.least() < Plain::cost(problem) || Plain::cost(problem) > alternatives.budget {
            return Offer::None;
        }
        let Some(space) = Plain::space(problem) else { return Offer::None };
        offer(single_scan(space, problem), self.name(), "every deal of the mentioned zones", problem, alternatives)
    }

    fn work(&self, problem: &CountingProblem, chunk_sizes: &[u64]) -> Option<Work> {
        work(single_scan(Plain::space(problem)?, problem), chunk_sizes, problem)
    }
}

impl Technique for Lump {
    fn name(&self) -> TechniqueName {
        TechniqueName::exact("lump", "lump equal cards")
    }

    fn offer(&self, problem: &CountingProblem, alternatives: &Alternatives) -> Offer {
        let classes = Classes::of_job(problem.job);
        if problem.has_ranges() || !classes.lumps() {
            return Offer::None;
        }
        let Some(space) = CaseSpace::surveyed(problem.job.layout(), &classes, |cost| problem.trials.survey(cost))
        else {
            return Offer::None;
        };
        let reason = format!("only {} classes of cards are told apart", classes.0.len());
        offer(single_scan(space, problem), self.name(), &reason, problem, alternatives)
    }

    fn work(&self, problem: &CountingProblem, chunk_sizes: &[u64]) -> Option<Work> {
        let space = CaseSpace::new(problem.job.layout(), &Classes::of_job(problem.job))?;
        work(single_scan(space, problem), chunk_sizes, problem)
    }
}

impl UpToSuits {
    /// `None` unless some suits are interchangeable.
    fn space(problem: &CountingProblem) -> Option<CaseSpace> {
        let job = problem.job;
        let suits = job.deck.suited().filter(|_| !problem.has_ranges())?.suit_sets();
        let families = suit_families(&job.graph, &job.roots(), &suits);
        if families.iter().all_unique() {
            return None;
        }
        CaseSpace::by_suits(job.layout(), &Classes::of_job(job), &suits, families)
    }
}

impl Technique for UpToSuits {
    fn name(&self) -> TechniqueName {
        TechniqueName::exact("symmetry", "enumerate up to suits")
    }

    fn offer(&self, problem: &CountingProblem, alternatives: &Alternatives) -> Offer {
        if alternatives.least() <= alternatives.of(Lump.name()) * (1.0 / SUIT_ORDERS) {
            return Offer::None;
        }
        let Some(space) = UpToSuits::space(problem) else { return Offer::None };
        let reason = format!("one deal stands for up to {} arrangements of the suits", space.arrangements());
        offer(single_scan(space, problem), self.name(), &reason, problem, alternatives)
    }

    fn work(&self, problem: &CountingProblem, chunk_sizes: &[u64]) -> Option<Work> {
        work(single_scan(UpToSuits::space(problem)?, problem), chunk_sizes, problem)
    }
}

/// One scan, which evaluates the job's own program on every case.
fn single_scan(space: CaseSpace, problem: &CountingProblem) -> Vec<Scan> {
    let evaluation =
        Evaluation { program: Arc::clone(&problem.program), multiplier: problem.job.multiplier.clone().into() };
    vec![Scan { space, evaluations: vec![evaluation] }]
}

/// `reason` is followed by the number of cases. The scans must share a layout.
pub(super) fn offer(
    scans: Vec<Scan>,
    technique: TechniqueName,
    reason: &str,
    problem: &CountingProblem,
    alternatives: &Alternatives,
) -> Offer {
    let cases: f64 = scans.iter().map(|scan| scan.space.rows).sum();
    let reason = match cases < 1.5 {
        true => format!("{reason}: one case"),
        false => format!("{reason}: about {} cases", roughly(cases)),
    };
    // Estimating the size is work too, so it is skipped where the rows alone rule the plan out.
    let mut cost = Cost::nanoseconds(scans.iter().map(Scan::cost).sum());
    if cost <= alternatives.budget && cost <= alternatives.least() * HOPELESS {
        let Some(size_estimates) = size_estimates(&scans, problem) else {
            let reason = "and the list of its cases does not fit `--max-memory`";
            return Offer::Obstacle(Obstacle { reason, span: None });
        };
        cost = scans.iter().zip(&size_estimates).map(|(scan, size_estimate)| size_estimate.expected_cost(scan)).sum();
    }
    let chunk_sizes = scans.iter().flat_map(Scan::chunk_sizes).collect_vec();
    let work = enumeration(scans, chunk_sizes.clone(), problem);
    Offer::Plan(Plan { cases, ..Plan::new(technique, reason, cost, work).with_arguments(chunk_sizes) })
}

pub(super) fn work(scans: Vec<Scan>, chunk_sizes: &[u64], problem: &CountingProblem) -> Option<Work> {
    let evaluations: usize = scans.iter().map(|scan| scan.evaluations.len()).sum();
    let fits =
        chunk_sizes.len() == evaluations && !chunk_sizes.contains(&0) && size_estimates(&scans, problem).is_some();
    fits.then(|| enumeration(scans, chunk_sizes.to_vec(), problem))
}

/// `None` if they do not fit the memory.
fn size_estimates(scans: &[Scan], problem: &CountingProblem) -> Option<Vec<SizeEstimate>> {
    let size_estimates = scans.iter().map(|scan| SizeEstimate::of(&scan.space)).collect_vec();
    problem.trials.survey(size_estimates.iter().map(|size_estimate| size_estimate.survey).sum());
    let bytes: f64 = size_estimates.iter().map(SizeEstimate::bytes).sum();
    (bytes <= problem.request.memory_for_states() as f64).then_some(size_estimates)
}

fn enumeration(scans: Vec<Scan>, chunk_sizes: Vec<u64>, problem: &CountingProblem) -> Work {
    let aggregation = Arc::clone(&problem.aggregation);
    let deals = scans[0].space.layout.deals();
    Work::chunks(move || with_weight!(deals, W => passes::<W>(scans, &chunk_sizes, &aggregation)))
}

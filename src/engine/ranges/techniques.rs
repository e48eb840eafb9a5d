//! What the techniques for hands that meet and for ranges offer.

use std::sync::Arc;

use super::by_hands::ByHands;
use super::heads_up::HeadsUp;
use super::multiway::Multiway;
use crate::base::control::Control;
use crate::base::units::roughly;
use crate::engine::cost::Cost;
use crate::engine::plan::{Plan, TechniqueName, Work};
use crate::engine::tally::Summary;
use crate::engine::technique::{Alternatives, CountingProblem, Obstacle, Offer, Technique};
use crate::engine::work::SummaryChunks;

/// To plan the job of one combination.
const PLANNING_COST: Cost = Cost::nanoseconds(4e5);
/// The most that counting one combination may take, as it is one chunk.
const COMBINATION_BUDGET: Cost = Cost::seconds(1.4);
/// So many combinations are planned, to learn what the others cost.
const TRIED_COMBINATIONS: usize = 3;

pub struct SweepSharedZone;
pub struct BoardByBoard;
pub struct CountShowdown;
pub struct HandByHand;

impl SweepSharedZone {
    pub fn plan(heads_up: HeadsUp, problem: &CountingProblem) -> Plan {
        plan_of_sweep(SweepSharedZone.name(), "each is valued once", heads_up, problem)
    }
}

/// `on_each_board` says what is done with the two hands.
fn plan_of_sweep(technique: TechniqueName, on_each_board: &str, heads_up: HeadsUp, problem: &CountingProblem) -> Plan {
    let boards = roughly(heads_up.boards());
    let reason = format!("two hands meet only in one comparison, so {on_each_board} on each of about {boards} boards");
    let cost = Cost::nanoseconds(heads_up.cost());
    let chunk_size = heads_up.chunk_size();
    Plan::new(technique, reason, cost, work_of_sweep(heads_up, chunk_size, problem)).with_arguments(vec![chunk_size])
}

fn work_of_sweep(heads_up: HeadsUp, chunk_size: u64, problem: &CountingProblem) -> Work {
    let aggregation = Arc::clone(&problem.aggregation);
    Work::chunks(move || heads_up.into_chunks(aggregation, chunk_size))
}

impl Technique for SweepSharedZone {
    fn name(&self) -> TechniqueName {
        TechniqueName::exact("shared_zone", "sweep the shared zone")
    }

    fn offer(&self, problem: &CountingProblem, _: &Alternatives) -> Offer {
        let Some(heads_up) = HeadsUp::of_two_cards(problem.job, &problem.aggregation) else { return Offer::None };
        Offer::Plan(SweepSharedZone::plan(heads_up, problem))
    }

    fn work(&self, problem: &CountingProblem, arguments: &[u64]) -> Option<Work> {
        let &[chunk_size @ 1..=u64::MAX] = arguments else { return None };
        let heads_up = HeadsUp::of_two_cards(problem.job, &problem.aggregation)?;
        Some(work_of_sweep(heads_up, chunk_size, problem))
    }
}

impl Technique for BoardByBoard {
    fn name(&self) -> TechniqueName {
        TechniqueName::exact("board_by_board", "board by board")
    }

    fn offer(&self, problem: &CountingProblem, _: &Alternatives) -> Offer {
        let Some(heads_up) = HeadsUp::of_large_hands(problem.job, &problem.aggregation) else { return Offer::None };
        if heads_up.bytes() > problem.request.memory_for_states() as f64 {
            return Offer::Obstacle(Obstacle { reason: "and its hands do not fit `--max-memory`", span: None });
        }
        Offer::Plan(plan_of_sweep(self.name(), "they are sorted", heads_up, problem))
    }

    fn work(&self, problem: &CountingProblem, arguments: &[u64]) -> Option<Work> {
        let &[chunk_size @ 1..=u64::MAX] = arguments else { return None };
        let heads_up = HeadsUp::of_large_hands(problem.job, &problem.aggregation)?;
        let fits = heads_up.bytes() <= problem.request.memory_for_states() as f64;
        fits.then(|| work_of_sweep(heads_up, chunk_size, problem))
    }
}

impl Technique for CountShowdown {
    fn name(&self) -> TechniqueName {
        TechniqueName::exact("showdown", "count the showdown")
    }

    fn offer(&self, problem: &CountingProblem, alternatives: &Alternatives) -> Offer {
        let budget = alternatives.least().min(alternatives.budget).in_nanoseconds();
        let Some(showdown) = Multiway::first_within(problem.job, &problem.aggregation, budget) else {
            return Offer::None;
        };
        let boards = roughly(showdown.boards());
        let reason =
            format!("the hands meet only in who is best, so each is valued once on each of about {boards} boards");
        let cost = Cost::nanoseconds(showdown.cost());
        let aggregation = Arc::clone(&problem.aggregation);
        let chunk_size = showdown.chunk_size();
        let arguments = vec![chunk_size, showdown.choice];
        let work = Work::chunks(move || showdown.into_chunks(aggregation, chunk_size));
        Offer::Plan(Plan::new(self.name(), reason, cost, work).with_arguments(arguments))
    }

    fn work(&self, problem: &CountingProblem, arguments: &[u64]) -> Option<Work> {
        let &[chunk_size @ 1..=u64::MAX, choice] = arguments else { return None };
        let showdown = Multiway::new(problem.job, &problem.aggregation, choice)?;
        let aggregation = Arc::clone(&problem.aggregation);
        Some(Work::chunks(move || showdown.into_chunks(aggregation, chunk_size)))
    }
}

impl Technique for HandByHand {
    fn name(&self) -> TechniqueName {
        TechniqueName::exact("by_hands", "hand by hand")
    }

    fn offer(&self, problem: &CountingProblem, alternatives: &Alternatives) -> Offer {
        // Suits leave at least one combination in 24, less those that share a card.
        let affordable =
            alternatives.least().min(alternatives.budget).in_nanoseconds() / PLANNING_COST.in_nanoseconds();
        let Some(by_hands) = ByHands::new(problem.job, 100.0 * affordable) else { return Offer::None };
        let count = by_hands.combinations.len();
        let mut costs = Vec::new();
        for tried in (0..count).step_by(count.div_ceil(TRIED_COMBINATIONS).max(1)) {
            match (problem.subplanner.plan)(&by_hands.job(tried), problem.request, COMBINATION_BUDGET) {
                Some(plan) => costs.push(plan.cost),
                None => return Offer::None,
            }
        }
        let mean = costs.iter().copied().sum::<Cost>() * (1.0 / costs.len().max(1) as f64);
        let cost = (mean + PLANNING_COST) * count as f64;

        let reason = format!("each of {count} combinations of the ranges' hands is counted as known cards");
        Offer::Plan(Plan::new(self.name(), reason, cost, work_by_hands(by_hands, problem)))
    }

    fn work(&self, problem: &CountingProblem, _: &[u64]) -> Option<Work> {
        Some(work_by_hands(ByHands::new(problem.job, f64::INFINITY)?, problem))
    }
}

/// One chunk a combination.
fn work_by_hands(by_hands: ByHands, problem: &CountingProblem) -> Work {
    let (request, subplanner) = (*problem.request, problem.subplanner);
    let count = by_hands.combinations.len() as u64;
    let run = move |combination: u64, summary: &mut Summary| -> u64 {
        let job = by_hands.job(combination as usize);
        let counted = (subplanner.count)(&job, &request, Cost::ENDLESS, Control::default());
        summary.merge(counted.expect("with no budget some technique applies").summary);
        job.layout().deals().try_into().unwrap_or(0)
    };
    Work::chunks(move || SummaryChunks { count, run })
}

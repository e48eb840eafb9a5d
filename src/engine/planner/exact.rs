//! Asks the exact techniques for offers, and takes the best that is within the budget.

use super::tally_cost::TallyCost;
use super::{COUNTER, FOR_LONG_ORDERS, Planner, TECHNIQUES};
use crate::base::source::Span;
use crate::engine::cost::Cost;
use crate::engine::enumerate::{Lump, Plain};
use crate::engine::job::Job;
use crate::engine::plan::{Plan, Work};
use crate::engine::technique::{Case, Obstacle, Offer, Rivals, Technique};
use crate::expr::graph::Graph;
use crate::scenario::Method;

/// A count that takes no more than this is not worth planning further.
const TRIVIAL: Cost = Cost::nanoseconds(2e5);
/// A count that takes longer than this in one pass is tried in parts.
const WORTH_PARTING: Cost = Cost::seconds(0.1);
/// No technique saves more than this on the cheapest that needs no symmetry, unless it does so for the parts too.
const MOST_SAVING: f64 = 24.0;

/// The work of most techniques grows steeply with the places, of which an ordered zone may make many.
const MOST_PLACES: usize = 10;

/// Why a job cannot be counted within a budget.
pub struct Refusal {
    /// Of the best offer.
    pub cost: Cost,
    pub reason: String,
    pub obstacle: Option<Span>,
    /// The fewest rows that the table has, where they are all that stands in the way; else 0.
    pub rows: f64,
}

/// The offers for one job.
struct Auction<'a> {
    case: &'a Case<'a>,
    rivals: Rivals,
    plans: Vec<Plan>,
    obstacle: Option<Obstacle>,
    is_closed: bool,
}

impl<'a> Auction<'a> {
    fn new(case: &'a Case<'a>, budget: Cost) -> Auction<'a> {
        let rivals = Rivals { plain: Plain::cost(case), offers: Vec::new(), budget };
        let is_closed = case.request.settings.method() == Method::Enumerate;
        Auction { case, rivals, plans: Vec::new(), obstacle: None, is_closed }
    }

    fn is_open(&self) -> bool {
        !self.is_closed && self.rivals.least() > TRIVIAL
    }

    fn ask(&mut self, technique: &dyn Technique) {
        let offer = technique.offer(self.case, &self.rivals);
        self.is_closed |= matches!(offer, Offer::Clear(_));
        match offer {
            Offer::None => {}
            Offer::Obstacle(obstacle) => self.obstacle = Some(obstacle),
            Offer::Plan(plan) | Offer::Clear(plan) => {
                self.rivals.offers.push((technique.name(), plan.cost));
                self.plans.push(plan);
            }
        }
    }
}

impl Planner<'_> {
    pub fn exact(&self, job: &Job, budget: Cost) -> Result<Plan, Refusal> {
        if job.given == Graph::FALSE {
            return Ok(Plan::impossible("`given` can never hold"));
        }
        if job.is_staged() {
            return self.exact_in_steps(job, budget);
        }
        let case = self.case(job);
        let mut auction = Auction::new(&case, budget);
        let is_long_order = job.has_order && job.layout().places() > MOST_PLACES;
        for &technique in if is_long_order { &FOR_LONG_ORDERS[..] } else { &TECHNIQUES[..] } {
            if auction.is_open() && self.allows(technique) {
                auction.ask(technique);
            }
            // Parts are tried as soon as lumping has failed to make the job small.
            if technique.name() == Lump.name() && auction.is_open() && auction.rivals.least() > WORTH_PARTING {
                match self.in_parts(job, budget) {
                    Some(Ok(plan)) => return Ok(plan),
                    // Parts repeat the walk, so where they are too slow one pass for all may still do.
                    Some(Err(refusal)) if auction.rivals.least() > budget * MOST_SAVING => return Err(refusal),
                    Some(Err(_)) | None => {}
                }
            }
        }
        auction.ask(&Plain);
        self.choose(auction)
    }

    /// The plan of one technique, as if it had no rival.
    pub fn by_technique(&self, job: &Job, technique: &dyn Technique) -> Option<Plan> {
        let rivals = Rivals { plain: Cost::ENDLESS, offers: Vec::new(), budget: Cost::ENDLESS };
        match technique.offer(&self.case(job), &rivals) {
            Offer::Plan(plan) | Offer::Clear(plan) => Some(plan),
            Offer::None | Offer::Obstacle(_) => None,
        }
    }

    pub(super) fn case<'a>(&'a self, job: &'a Job) -> Case<'a> {
        Case::new(job, self.request, &self.trials, COUNTER, self.control)
    }

    pub(super) fn allows(&self, technique: &dyn Technique) -> bool {
        !self.abandoned.iter().any(|name| name == technique.name().stored)
    }

    /// The cheapest plan that is still within the budget when the tallying is added.
    fn choose(&self, auction: Auction) -> Result<Plan, Refusal> {
        let Auction { case, rivals, mut plans, obstacle, .. } = auction;
        plans.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        plans.retain(|plan| plan.cost <= rivals.budget);
        let Some(first) = plans.first() else {
            return Err(refusal(rivals.least(), obstacle, case));
        };
        if first.cost <= TRIVIAL || matches!(first.parts[0].work, Work::Done(_)) {
            return Ok(plans.remove(0));
        }

        let tally = TallyCost::of_count(case);
        let mut least = Cost::ENDLESS;
        for mut plan in plans {
            plan.cost = plan.cost + tally.for_cases(plan.cases);
            if plan.cost <= rivals.budget && tally.fits_row_limit() {
                return Ok(plan);
            }
            least = least.min(plan.cost);
        }
        Err(Refusal { rows: tally.fewest_rows, ..refusal(least, obstacle, case) })
    }
}

fn refusal(cost: Cost, obstacle: Option<Obstacle>, case: &Case) -> Refusal {
    let mut reason = format!("going through the deals would take {cost}");
    match &obstacle {
        Some(obstacle) => reason += &format!(", {}", obstacle.reason),
        None if case.has_ranges() => reason += ", as the ranges have too many combinations of hands",
        None => {}
    }
    Refusal { cost, reason, obstacle: obstacle.and_then(|obstacle| obstacle.span), rows: 0.0 }
}

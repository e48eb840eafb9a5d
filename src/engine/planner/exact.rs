//! Asks the exact techniques for offers, and takes the best that is within the budget.

use super::small_jobs::SUBPLANNER;
use super::state::Planner;
use super::tally_cost::TallyCost;
use super::techniques::{FOR_LONG_ORDERS, TECHNIQUES};
use crate::base::source::Span;
use crate::engine::cost::Cost;
use crate::engine::enumerate::{Lump, Plain};
use crate::engine::job::Job;
use crate::engine::plan::{Plan, Work};
use crate::engine::technique::{Alternatives, CountingProblem, Obstacle, Offer, Technique};
use crate::expr::graph::Graph;
use crate::scenario::Method;

/// A count that takes no more than this is not worth planning further.
const TRIVIAL: Cost = Cost::nanoseconds(2e5);
/// A count that takes longer than this in one pass is tried in parts.
const WORTH_SPLITTING: Cost = Cost::seconds(0.1);
/// The most that the later techniques can save by the symmetry of suits, which is 4!. Any greater saving would help the
/// parts too.
const MOST_SAVING: f64 = 24.0;

/// The work of most techniques grows steeply with the places, of which an ordered zone may make many.
const MOST_PLACES: usize = 10;

/// Why a job cannot be counted within a budget.
pub struct Refusal {
    /// Of the best offer.
    pub cost: Cost,
    pub reason: String,
    pub obstacle: Option<Span>,
    /// A lower bound on the rows of the table, if the count itself is within the budget; else 0.
    pub rows: f64,
}

/// Collects the offers for one job.
struct PlanSearch<'a> {
    problem: &'a CountingProblem<'a>,
    alternatives: Alternatives,
    plans: Vec<Plan>,
    obstacle: Option<Obstacle>,
    is_decided: bool,
}

impl<'a> PlanSearch<'a> {
    fn new(problem: &'a CountingProblem<'a>, budget: Cost) -> PlanSearch<'a> {
        let alternatives = Alternatives { plain: Plain::cost(problem), offers: Vec::new(), budget };
        let is_decided = problem.request.settings.method() == Method::Enumerate;
        PlanSearch { problem, alternatives, plans: Vec::new(), obstacle: None, is_decided }
    }

    /// Whether another technique is worth asking.
    fn should_continue(&self) -> bool {
        !self.is_decided && self.alternatives.least() > TRIVIAL
    }

    fn ask(&mut self, technique: &dyn Technique) {
        let offer = technique.offer(self.problem, &self.alternatives);
        self.is_decided |= matches!(offer, Offer::Decisive(_));
        match offer {
            Offer::None => {}
            Offer::Obstacle(obstacle) => self.obstacle = Some(obstacle),
            Offer::Plan(plan) | Offer::Decisive(plan) => {
                self.alternatives.offers.push((technique.name(), plan.cost));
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
        let problem = self.problem(job);
        let mut search = PlanSearch::new(&problem, budget);
        let is_long_order = job.has_order && job.layout().places() > MOST_PLACES;
        for &technique in if is_long_order { &FOR_LONG_ORDERS[..] } else { &TECHNIQUES[..] } {
            if search.should_continue() && self.allows(technique) {
                search.ask(technique);
            }
            // Parts are tried as soon as lumping has failed to make the job small.
            if technique.name() == Lump.name()
                && search.should_continue()
                && search.alternatives.least() > WORTH_SPLITTING
            {
                match self.in_parts(job, budget) {
                    Some(Ok(plan)) => return Ok(plan),
                    // Each part goes through the deals again, so one pass may be within the budget when the parts are
                    // not.
                    Some(Err(refusal)) if search.alternatives.least() > budget * MOST_SAVING => return Err(refusal),
                    Some(Err(_)) | None => {}
                }
            }
        }
        search.ask(&Plain);
        self.choose(search)
    }

    /// The plan of one technique, however much it costs.
    pub fn by_technique(&self, job: &Job, technique: &dyn Technique) -> Option<Plan> {
        let alternatives = Alternatives { plain: Cost::ENDLESS, offers: Vec::new(), budget: self.budget(job) };
        match technique.offer(&self.problem(job), &alternatives) {
            Offer::Plan(plan) | Offer::Decisive(plan) => Some(plan),
            Offer::None | Offer::Obstacle(_) => None,
        }
    }

    pub(super) fn problem<'a>(&'a self, job: &'a Job) -> CountingProblem<'a> {
        CountingProblem::new(job, self.request, &self.trials, SUBPLANNER, self.control)
    }

    /// Whether the technique has not been abandoned for this job.
    pub(super) fn allows(&self, technique: &dyn Technique) -> bool {
        !self.abandoned.iter().any(|name| name == technique.name().stored)
    }

    /// The cheapest plan that is still within the budget when the tallying is added.
    fn choose(&self, search: PlanSearch) -> Result<Plan, Refusal> {
        let PlanSearch { problem, alternatives, mut plans, obstacle, .. } = search;
        plans.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        plans.retain(|plan| plan.cost <= alternatives.budget);
        let Some(first) = plans.first() else {
            return Err(refusal(alternatives.least(), obstacle, problem));
        };
        if first.cost <= TRIVIAL || matches!(first.parts[0].work, Work::Done(_)) {
            return Ok(plans.remove(0));
        }

        let tally = TallyCost::of_count(problem);
        let mut least = Cost::ENDLESS;
        for mut plan in plans {
            plan.cost = plan.cost + tally.for_cases(plan.cases);
            if plan.cost <= alternatives.budget && tally.fits_row_limit() {
                return Ok(plan);
            }
            least = least.min(plan.cost);
        }
        Err(Refusal { rows: tally.fewest_rows, ..refusal(least, obstacle, problem) })
    }
}

fn refusal(cost: Cost, obstacle: Option<Obstacle>, problem: &CountingProblem) -> Refusal {
    let mut reason = format!("going through the deals would take {cost}");
    match &obstacle {
        Some(obstacle) => reason += &format!(", {}", obstacle.reason),
        None if problem.has_ranges() => reason += ", as the ranges have too many combinations of hands",
        None => {}
    }
    Refusal { cost, reason, obstacle: obstacle.and_then(|obstacle| obstacle.span), rows: 0.0 }
}

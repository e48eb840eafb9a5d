//! Counting with a number for each kind of seat, where a question treats several seats alike.
//!
//! `split` parts the expressions into what each seat is like alone, and a rest that does not change when alike seats
//! change places. `machine` makes the smallest machine that reads a seat's cards, class by class, and ends in what the
//! seat is like. `count` deals the classes in turn. Its state is how many seats are in each state of the machine, and
//! not which, so eight seats cost little more than one.

mod count;
mod machine;
mod split;

use itertools::Itertools;

use super::classes::Classes;
use super::cost::Cost;
use super::plan::{Plan, TechniqueName, Work};
use super::tally::{Summary, Weight, with_weight};
use super::technique::{Alternatives, CountingProblem, Offer, Technique};
use super::work::Strides;
use crate::cards::CardSet;
use count::SeatCount;
use machine::{Machines, SeatMachine};
use split::SeatSplit;

/// With fewer alike seats a convolution does as well.
const FEWEST_SEATS: usize = 3;
/// A job that costs less is not worth the trial.
const WORTH_A_TRIAL: Cost = Cost::seconds(0.02);
/// A count that its trial has not finished must be so many times cheaper than the alternatives, since it may yet be
/// abandoned.
const ADVANTAGE: f64 = 4.0;
/// How much longer a count takes if its numbers do not fit 128 bits.
const LONG_SLOWNESS: f64 = 4.0;

pub struct AlikeSeats;

impl Technique for AlikeSeats {
    fn name(&self) -> TechniqueName {
        TechniqueName::exact("alike_seats", "count alike seats")
    }

    fn offer(&self, problem: &CountingProblem, alternatives: &Alternatives) -> Offer {
        if problem.has_ranges() || alternatives.least() < WORTH_A_TRIAL {
            return Offer::None;
        }
        let limit = alternatives.budget.min(alternatives.least() * (1.0 / ADVANTAGE));
        offer_within(problem, FEWEST_SEATS, limit)
    }

    /// Its argument is the limit of the count.
    fn work(&self, problem: &CountingProblem, arguments: &[u64]) -> Option<Work> {
        let &[limit] = arguments else { return None };
        let split = SeatSplit::new(problem.job, &problem.aggregation)?;
        let machines = smallest_machines(&split, orders_of_classes(problem));
        let limit = Cost::from_bits(limit);
        let count: Box<dyn Strides> = with_weight!(problem.job.layout().deals(), W => {
            Box::new(SeatCount::<W>::new(split, machines, problem, limit))
        });
        Some(Work::Strides(count, Summary::default()))
    }
}

/// The offer for a job with at least so many alike `seats`.
pub fn offer_within(problem: &CountingProblem, seats: usize, limit: Cost) -> Offer {
    let sizes = &problem.job.layout().sizes;
    if sizes.iter().counts().values().all(|&count| count < seats) {
        return Offer::None;
    }
    let Some(split) = SeatSplit::new(problem.job, &problem.aggregation).filter(|split| split.most_alike() >= seats)
    else {
        return Offer::None;
    };
    let orders = orders_of_classes(problem);
    let cost_an_order: Cost = split.families.iter().map(|family| SeatMachine::cost(family, &orders[0])).sum();
    let machines_cost = cost_an_order * orders.len() as f64;
    if machines_cost > problem.trials.allowance() {
        return Offer::None;
    }
    problem.trials.spend(machines_cost);
    let machines = smallest_machines(&split, orders);
    with_weight!(problem.job.layout().deals(), W => offer::<W>(split, machines, machines_cost, problem, limit))
}

/// The orders of classes to try. Pairs need fewer states if the cards come rank by rank, and suited hands if they come
/// suit by suit.
fn orders_of_classes(problem: &CountingProblem) -> Vec<Vec<CardSet>> {
    let by_suit = Classes::of_job(problem.job).0;
    let mut orders = vec![by_suit.clone()];
    if let Some(deck) = problem.job.deck.suited() {
        let rank = |class: &CardSet| class.first().and_then(|slot| deck.card(slot)).map(|card| card.rank);
        orders.push(by_suit.into_iter().sorted_by_key(rank).collect());
    }
    orders.dedup();
    orders
}

fn smallest_machines(split: &SeatSplit, orders: Vec<Vec<CardSet>>) -> Machines {
    let build = |classes: Vec<CardSet>| {
        let of_families = split.families.iter().map(|family| SeatMachine::new(family, &classes)).collect();
        Machines { classes, of_families }
    };
    let size = |machines: &Machines| {
        let sizes = machines.of_families.iter().zip(&split.families);
        sizes.map(|(machine, family)| machine.states() * family.places.len()).sum::<usize>()
    };
    orders.into_iter().map(build).min_by_key(size).expect("there is an order")
}

fn offer<W: Weight>(
    split: SeatSplit,
    machines: Machines,
    machines_cost: Cost,
    problem: &CountingProblem,
    limit: Cost,
) -> Offer {
    let reason = format!("{} seats are treated alike, so only the number of each kind is kept", split.most_alike());
    let mut count = SeatCount::<W>::new(split, machines, problem, limit);
    let mut summary = Summary::default();
    let slowness = if problem.job.layout().deals().bits() > 128 { LONG_SLOWNESS } else { 1.0 };
    let trial = count.try_out(problem.trials.allowance() * (1.0 / slowness), &mut summary);
    problem.trials.spend(count.spent() * slowness);

    let cost = machines_cost + count.forecast() * slowness;
    let plan = |work| Plan::new(AlikeSeats.name(), reason, cost, work).with_arguments(vec![limit.to_bits()]);
    match trial {
        Ok(true) => Offer::Decisive(plan(Work::Done(summary))),
        Ok(false) if cost <= limit => Offer::Plan(plan(Work::Strides(Box::new(count), summary))),
        Ok(false) | Err(_) => Offer::None,
    }
}

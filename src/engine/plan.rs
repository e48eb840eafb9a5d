//! A plan: how one job will be tallied, why, and at what price. Making one counts nothing large.

use std::num::NonZeroU64;

use super::cost::{Cost, Price};
use super::tally::Summary;
use super::work::{Chunks, Finished, Strides};
use crate::base::number::Number;
use crate::base::source::{Source, Span};

/// What a method is called. Both names are released, and so stay as they are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MethodName {
    /// In checkpoints and shards.
    pub stored: &'static str,
    /// In `plan` and `run.json`.
    pub shown: &'static str,
    pub is_exact: bool,
}

impl MethodName {
    /// For what needs no deals.
    pub const FORMULA: MethodName = MethodName::exact("formula", "formula");

    pub const fn exact(stored: &'static str, shown: &'static str) -> MethodName {
        MethodName { stored, shown, is_exact: true }
    }
}

/// A plan as it is told to people. Nothing may depend on its words.
#[derive(Clone, Debug)]
pub struct Explanation {
    pub method: MethodName,
    pub reason: String,
    /// The part of an expression that stands in the way of counting.
    pub obstacle: Option<Span>,
}

impl Explanation {
    pub fn new(method: MethodName, reason: impl Into<String>) -> Explanation {
        Explanation { method, reason: reason.into(), obstacle: None }
    }

    /// The reason, with the obstacle quoted from the scenario.
    pub fn describe(&self, scenario: &Source) -> String {
        let Some(span) = self.obstacle else { return self.reason.clone() };
        format!("{}; the cause is {}", self.reason, scenario.quote(span))
    }
}

/// The use of one method in a question.
#[derive(Clone, Debug)]
pub struct Account {
    /// Of the first point that takes the method.
    pub explanation: Explanation,
    pub points: usize,
    /// Of all those points.
    pub cost: Cost,
}

impl Account {
    /// One account for each method, in the order of first use.
    pub fn by_method(accounts: impl IntoIterator<Item = Account>) -> Vec<Account> {
        let mut merged: Vec<Account> = Vec::new();
        for account in accounts {
            match merged.iter_mut().find(|known| known.explanation.method == account.explanation.method) {
                Some(known) => {
                    known.points += account.points;
                    known.cost = known.cost + account.cost;
                }
                None => merged.push(account),
            }
        }
        merged
    }
}

pub struct Plan {
    pub explanation: Explanation,
    pub price: Price,
    /// About how many cases it puts into histograms one by one. The planner adds what tallying those costs.
    pub cases: f64,
    /// Each goes through all the deals, and tallies some of the measures.
    pub parts: Vec<Part>,
    /// `None` for a count.
    pub sample: Option<SampleOutline>,
    pub apart: CountedApart,
}

/// What is counted beside a plan's own work, each group as a job of its own.
#[derive(Default)]
pub struct CountedApart {
    /// Groups of the job's measures. Their sampled values are not used.
    pub measures: Vec<CountedMeasures>,
    /// Groups of its [summands](super::summands). The sample leaves them out.
    pub summands: Vec<CountedMeasures>,
}

pub struct Part {
    pub method: MethodName,
    pub work: Work,
}

pub enum Work {
    /// Pieces that can be done in any order. Listing them is work too, and waits until the plan is run.
    Chunks(Box<dyn FnOnce() -> Box<dyn Chunks> + Send>),
    /// Pieces that each need those before, with the tallies of those that planning has tried.
    Strides(Box<dyn Strides>, Summary),
    /// So small that trying it has finished it.
    Done(Summary),
}

#[derive(Clone, Debug)]
pub struct SampleOutline {
    pub chunk_size: NonZeroU64,
    /// The number of deals that are drawn from.
    pub frame: Number,
    pub rejects: bool,
    pub stream: u32,
}

#[derive(Clone, Debug)]
pub struct CountedMeasures {
    pub measures: Vec<usize>,
    pub explanation: Explanation,
    pub cost: Cost,
}

impl Plan {
    /// A count by one method.
    pub fn new(method: MethodName, reason: impl Into<String>, price: Price, work: Work) -> Plan {
        Plan {
            explanation: Explanation::new(method, reason),
            price,
            cases: 0.0,
            parts: vec![Part { method, work }],
            sample: None,
            apart: CountedApart::default(),
        }
    }

    /// The plan of a job that is known to have no deals.
    pub fn impossible(reason: &str) -> Plan {
        Plan::new(MethodName::FORMULA, reason, Price::default(), Work::Done(Summary::default()))
    }

    /// The plan of a job that has nothing left to do when these are counted.
    pub fn all_apart(apart: CountedApart) -> Plan {
        let work = Work::Done(Summary::default());
        Plan { apart, ..Plan::new(MethodName::FORMULA, "each term is counted apart", Price::default(), work) }
    }

    pub fn is_all_apart(&self) -> bool {
        self.sample.is_none() && !self.apart.summands.is_empty()
    }

    /// Counts that each tally some of one job's measures, as one. There are at least two.
    pub fn of_parts(plans: Vec<Plan>) -> Plan {
        let by_cost = |a: &&Plan, b: &&Plan| a.price.nominal.in_seconds().total_cmp(&b.price.nominal.in_seconds());
        let slowest = &plans.iter().max_by(by_cost).expect("there are parts").explanation;
        let reason = format!("in {} parts, of which the slowest: {}", plans.len(), slowest.reason);
        Plan {
            explanation: Explanation::new(slowest.method, reason),
            price: plans.iter().map(|plan| plan.price).sum(),
            cases: 0.0,
            parts: plans.into_iter().flat_map(|plan| plan.parts).collect(),
            sample: None,
            apart: CountedApart::default(),
        }
    }

    /// Whether planning has found that no deal meets `given`.
    pub fn is_impossible(&self) -> bool {
        !self.is_all_apart() && matches!(&self.parts[0].work, Work::Done(summary) if summary.deals.is_zero())
    }
}

impl Work {
    pub fn chunks<C: Chunks + 'static>(list: impl FnOnce() -> C + Send + 'static) -> Work {
        Work::Chunks(Box::new(|| Box::new(list())))
    }

    /// The work as chunks. Strides are taken to their end by `finish`, and are then one chunk.
    pub fn into_chunks<E>(
        self,
        finish: impl FnOnce(Box<dyn Strides>, Summary) -> Result<Summary, E>,
    ) -> Result<Box<dyn Chunks>, E> {
        Ok(match self {
            Work::Chunks(list) => list(),
            Work::Strides(strides, summary) => Box::new(Finished(finish(strides, summary)?)),
            Work::Done(summary) => Box::new(Finished(summary)),
        })
    }
}

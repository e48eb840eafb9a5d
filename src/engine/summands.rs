//! The mean of a sum is the sum of the means of its terms, so each term can be counted by a technique of its own, and
//! only the others need a sample.
//!
//! Stored work names summands by their numbers, so the order in which they are listed is frozen.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::job::Job;
use super::measure::{Measure, Member};
use super::tally::{Summary, Terms};
use crate::base::number::Number;
use crate::expr::compile::StatisticKind;
use crate::expr::graph::{Graph, NodeId, Op};

/// The terms of a job's means. A probability is a mean of one term.
pub struct Summands {
    whole: Job,
    /// The same deals, with one measure for each summand: its mean, under the keys and the condition of its statistic.
    pub job: Job,
    /// For each measure of `job`.
    owners: Vec<Owner>,
}

/// The statistic of the whole job that a summand is a term of.
#[derive(Clone, Copy, PartialEq)]
struct Owner {
    measure: usize,
    statistic: usize,
}

/// A summand that has been counted.
#[derive(Clone, Copy)]
pub struct CountedSummand<'a> {
    pub summand: usize,
    pub summary: &'a Summary,
}

/// For each group of a measure, by its key: the exact mean of the counted terms of each statistic.
pub type CountedMeans = BTreeMap<Vec<Number>, Vec<Number>>;

/// The terms of a value, each with its factor. A constant goes with the first.
fn terms_of(graph: &mut Graph, value: NodeId) -> Vec<NodeId> {
    let node = graph.node(value).clone();
    let Op::Sum { mut offset, factors } = node.op else { return vec![value] };
    let terms = factors.into_iter().zip(node.operands);
    terms.map(|term| graph.linear(std::mem::take(&mut offset), [term])).collect()
}

impl Summands {
    pub fn of(whole: &Job) -> Summands {
        let mut job = Job { measures: Vec::new(), ..whole.clone() };
        let mut owners = Vec::new();
        for (measure_index, measure) in whole.measures.iter().enumerate() {
            for (statistic, kind) in measure.statistics.iter().enumerate() {
                let terms = |member: &Member| match (kind, member.arguments[statistic][1]) {
                    (StatisticKind::Mean, value) => terms_of(&mut job.graph, value),
                    (StatisticKind::Probability, value) => vec![value],
                    _ => Vec::new(),
                };
                let terms_by_member = measure.members.iter().map(terms).collect_vec();
                // However the terms of the members of `each` are paired, they add up to the same.
                for nth in 0..terms_by_member.iter().map(Vec::len).max().unwrap_or(0) {
                    let members = measure.members.iter().zip(&terms_by_member).map(|(member, terms)| {
                        let condition = member.arguments[statistic][0];
                        let term = terms.get(nth).copied().unwrap_or(Graph::FALSE);
                        Member { keys: member.keys.clone(), arguments: vec![[condition, term]] }
                    });
                    job.measures.push(Measure { statistics: vec![StatisticKind::Mean], members: members.collect() });
                    owners.push(Owner { measure: measure_index, statistic });
                }
            }
        }
        Summands { whole: whole.clone(), job, owners }
    }

    /// The summands of one measure of the whole job.
    pub fn of_measure(&self, measure: usize) -> Vec<usize> {
        self.owners.iter().positions(|owner| owner.measure == measure).collect()
    }

    pub fn measure_of(&self, summand: usize) -> usize {
        self.owners[summand].measure
    }

    pub fn is_probability(&self, summand: usize) -> bool {
        let Owner { measure, statistic } = self.owners[summand];
        self.whole.measures[measure].statistics[statistic] == StatisticKind::Probability
    }

    /// Whether the `counted` summands are all the terms of the measure, so that nothing of it is left to sample.
    pub fn make_up(&self, measure: usize, counted: &[usize]) -> bool {
        let own = self.of_measure(measure);
        let statistics_with_summands = own.iter().map(|&summand| self.owners[summand].statistic).dedup().count();
        !own.is_empty()
            && statistics_with_summands == self.whole.measures[measure].statistics.len()
            && own.iter().all(|summand| counted.contains(summand))
    }

    /// The whole job, with the `counted` summands taken out of their sums.
    pub fn rest(&self, counted: &[usize]) -> Job {
        let mut rest = Job { graph: self.job.graph.clone(), ..self.whole.clone() };
        for (owner, summands) in &(0..self.owners.len()).chunk_by(|&summand| self.owners[summand]) {
            let (taken, left): (Vec<usize>, Vec<usize>) = summands.partition(|summand| counted.contains(summand));
            if taken.is_empty() {
                continue;
            }
            for (at, member) in rest.measures[owner.measure].members.iter_mut().enumerate() {
                let terms = left.iter().map(|&summand| self.job.measures[summand].members[at].arguments[0][1]);
                member.arguments[owner.statistic][1] = rest.graph.sum(terms);
            }
        }
        rest.of_measures(&(0..rest.measures.len()).collect_vec())
    }

    /// What the counted summands add to the statistics of a measure.
    pub fn counted_means(&self, measure: usize, counted: &[CountedSummand]) -> CountedMeans {
        let statistics = self.whole.measures[measure].statistics.len();
        let only = Terms::of(0);
        let mut means = CountedMeans::new();
        for own in counted.iter().filter(|own| self.measure_of(own.summand) == measure) {
            for (key, moments) in own.summary.groups(own.summand) {
                let mean = moments.sum(only.sum).over(&moments.sum(only.count)).unwrap_or_default();
                let of_group = means.entry(key.clone()).or_insert_with(|| vec![Number::ZERO; statistics]);
                of_group[self.owners[own.summand].statistic] += &mean;
            }
        }
        means
    }

    /// The tallies that a count of the measure would give, if the counted summands make it up.
    pub fn joined(&self, measure: usize, counted: &[CountedSummand]) -> Summary {
        let only = Terms::of(0);
        let mut joined = Summary::default();
        for own in counted.iter().filter(|own| self.measure_of(own.summand) == measure) {
            let owner = self.owners[own.summand];
            let terms = Terms::of(owner.statistic);
            // Every summand has counted the same deals and members, so only the first one's count is kept.
            let is_first_of_statistic = own.summand == 0 || self.owners[own.summand - 1] != owner;
            joined.deals = own.summary.deals.clone();
            for (key, moments) in own.summary.groups(own.summand) {
                let mut sums = vec![Number::ZERO; terms.sum + 1];
                sums[terms.sum] = moments.sum(only.sum);
                if is_first_of_statistic {
                    sums[terms.count] = moments.sum(only.count);
                }
                if is_first_of_statistic && owner.statistic == 0 {
                    sums[Terms::MEMBERS] = moments.sum(Terms::MEMBERS);
                }
                joined.group(measure, key.clone()).add_trial(&sums, &Number::ONE, false);
            }
        }
        joined
    }
}

//! Which outputs are tallied together, and how their counts become sums.

use std::ops::Range;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::summary::{Moments, Summary, Terms};
use crate::base::number::Number;
use crate::engine::job::Job;
use crate::expr::compile::StatisticKind;
use crate::expr::graph::{Graph, NodeId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// Sums only, so each statistic and each member is tallied alone. That keeps the states of exact techniques few.
    Count,
    /// Also the sums of products, which give the variance of an estimate from some number of trials.
    CountWithSpread,
    /// As `CountWithSpread`, and distributions may be sketched.
    Sample,
}

/// The tuples of outputs that a technique counts, and the sums that each tuple adds to.
#[derive(Debug)]
pub struct Aggregation {
    /// The tuples to count. None has a constant or the same node twice.
    pub outputs: Vec<Vec<NodeId>>,
    /// For each tuple, the aggregates that it adds to.
    pub(super) aggregates: Vec<Vec<Aggregate>>,
    statistics: Vec<Vec<StatisticKind>>,
    purpose: Purpose,
}

#[derive(Debug)]
pub(super) struct Aggregate {
    /// Member by member, the keys and then each statistic's condition and value.
    pub reads: Vec<ValueSource>,
    pub destination: Destination,
}

#[derive(Debug)]
pub(super) enum ValueSource {
    Output(usize),
    Constant(Number),
}

#[derive(Debug)]
pub(super) enum Destination {
    Fault,
    Measure { measure: usize, members: usize, keys: usize, statistics: Range<usize> },
}

impl ValueSource {
    pub fn of<'a>(&'a self, values: &'a [Number]) -> &'a Number {
        match self {
            ValueSource::Output(output) => &values[*output],
            ValueSource::Constant(constant) => constant,
        }
    }
}

impl Aggregation {
    pub fn new(job: &Job, purpose: Purpose) -> Aggregation {
        let mut wanted = Vec::new();
        for (index, measure) in job.measures.iter().enumerate().filter(|(_, measure)| !measure.members.is_empty()) {
            let count = measure.statistics.len();
            let (together, parts) = match purpose {
                Purpose::Count => (1, (0..count.max(1)).map(|at| at..count.min(at + 1)).collect_vec()),
                _ => (measure.members.len(), std::iter::once(0..count).collect()),
            };
            for (members, statistics) in measure.members.chunks(together).cartesian_product(parts) {
                let arguments =
                    members.iter().map(|member| [&member.keys, member.arguments[statistics.clone()].as_flattened()]);
                let nodes = arguments.flatten().flatten().copied().collect_vec();
                let destination =
                    Destination::Measure { measure: index, members: together, keys: members[0].keys.len(), statistics };
                wanted.push((nodes, destination));
            }
        }
        // The first aggregate also counts the deals, so there has to be one.
        if job.fault != Graph::FALSE || wanted.is_empty() {
            wanted.push((vec![job.fault], Destination::Fault));
        }

        let (mut outputs, mut aggregates, mut places) =
            (Vec::new(), Vec::<Vec<Aggregate>>::new(), FxHashMap::default());
        for (nodes, destination) in wanted {
            let tuple =
                nodes.iter().copied().filter(|&node| !job.graph.is_constant(node)).sorted().dedup().collect_vec();
            let read = |node: &NodeId| match job.graph.constant(*node) {
                Some(constant) => ValueSource::Constant(constant.clone()),
                None => ValueSource::Output(tuple.partition_point(|earlier| earlier < node)),
            };
            let aggregate = Aggregate { reads: nodes.iter().map(read).collect(), destination };
            let place = *places.entry(tuple.clone()).or_insert_with(|| {
                outputs.push(tuple);
                aggregates.push(Vec::new());
                aggregates.len() - 1
            });
            aggregates[place].push(aggregate);
        }
        let statistics = job.measures.iter().map(|measure| measure.statistics.clone()).collect();
        Aggregation { outputs, aggregates, statistics, purpose }
    }

    /// `given`, and then the outputs as `fold_all` takes them.
    pub fn roots(&self, given: NodeId) -> Vec<NodeId> {
        [given].into_iter().chain(self.outputs.iter().flatten().copied()).collect()
    }

    /// Whether each different row of a tuple is a row of a frequency table.
    pub fn are_keys(&self, outputs: usize) -> bool {
        let is_of_keys = |aggregate: &Aggregate| match &aggregate.destination {
            Destination::Measure { members, statistics, .. } => *members == 1 && statistics.is_empty(),
            Destination::Fault => false,
        };
        self.aggregates[outputs].iter().any(is_of_keys)
    }

    /// As `fold`, for every tuple. `values` has those of one tuple after another.
    pub fn fold_all(&self, mut values: &[Number], count: &Number, summary: &mut Summary) {
        for (at, outputs) in self.outputs.iter().enumerate() {
            let own = values.split_off(..outputs.len()).expect("a value for each output");
            self.fold(at, own, count, summary);
        }
    }

    /// Adds `count` deals in which the tuple `outputs` had these `values`.
    pub fn fold(&self, outputs: usize, values: &[Number], count: &Number, summary: &mut Summary) {
        if outputs == 0 {
            summary.deals += count;
        }
        for aggregate in &self.aggregates[outputs] {
            self.fold_into(aggregate, values, count, summary);
        }
    }

    pub(super) fn fold_into(&self, aggregate: &Aggregate, values: &[Number], count: &Number, summary: &mut Summary) {
        let read: SmallVec<[&Number; 16]> = aggregate.reads.iter().map(|read| read.of(values)).collect();
        match &aggregate.destination {
            Destination::Fault if read[0].is_zero() => {}
            Destination::Fault => *summary.faults.entry(read[0].clone()).or_default() += count,
            Destination::Measure { measure, members, keys, statistics } => {
                let width = read.len() / members;
                let member = |member: usize| {
                    let (key, arguments) = read[member * width..][..width].split_at(*keys);
                    (key_of(key), arguments)
                };
                let mut members: SmallVec<[_; 4]> = (0..*members).map(member).collect();
                members.sort_unstable_by(|a, b| a.0.cmp(&b.0));
                for group in members.chunk_by_mut(|a, b| a.0 == b.0) {
                    let moments = summary.group(*measure, std::mem::take(&mut group[0].0));
                    self.fold_trial(*measure, statistics, group.iter().map(|member| member.1), count, moments);
                }
            }
        }
    }

    /// The members of one deal that fall in one group are a single trial.
    pub(super) fn fold_trial<'a>(
        &self,
        measure: usize,
        statistics: &Range<usize>,
        members: impl Iterator<Item = &'a [&'a Number]>,
        count: &Number,
        moments: &mut Moments,
    ) {
        let kinds = &self.statistics[measure];
        let mut trial: SmallVec<[Number; 8]> = smallvec![Number::ZERO; Terms::of(kinds.len()).count];
        for arguments in members {
            if statistics.start == 0 {
                trial[Terms::MEMBERS] += &Number::ONE;
            }
            for (statistic, pair) in statistics.clone().zip(arguments.chunks(2)).filter(|(_, pair)| !pair[0].is_zero())
            {
                let (terms, value) = (Terms::of(statistic), pair[1]);
                trial[terms.count] += &Number::ONE;
                if let StatisticKind::Quantile(_) = kinds[statistic] {
                    moments.distribution(statistic).add(value, count, self.purpose == Purpose::Sample);
                    continue;
                }
                trial[terms.sum] += value;
                if kinds[statistic].has_squares() {
                    trial[terms.squares] += &(value * value);
                }
            }
        }
        moments.add_trial(&trial, count, self.purpose != Purpose::Count);
    }
}

/// Equal numbers are one key, however they were arrived at.
pub(super) fn key_of(numbers: &[&Number]) -> Vec<Number> {
    numbers.iter().map(|&number| number.clone().marked(false)).collect()
}

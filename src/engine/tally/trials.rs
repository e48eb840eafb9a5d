//! Turns the rows of a histogram into sums.
//!
//! With `each`, a row holds all the members of a deal, so nearly every row may be a new one. But a member alone has few
//! values, and the members that fall in one group, a *trial*, make few combinations. So members and trials are numbered
//! and counted, and only the different trials are worked out in exact numbers.

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::aggregation::{Aggregate, Destination, ValueSource, key_of};
use super::{Aggregation, Summary, Weight};
use crate::base::number::Number;
use crate::expr::columns::Readout;

/// The rows of one tuple of outputs, on their way to a summary.
pub struct Trials<'a, W> {
    aggregation: &'a Aggregation,
    outputs: usize,
    readout: &'a Readout,
    deals: W,
    /// The aggregates that have several members.
    numbered: Vec<NumberedTrials<'a, W>>,
    /// The others, and the sums that they have so far.
    plain: Vec<&'a Aggregate>,
    multiplier: &'a Number,
    summary: &'a mut Summary,
}

struct NumberedTrials<'a, W> {
    aggregate: &'a Aggregate,
    keys: usize,
    members: Vec<Member<'a>>,
    groups: IndexSet<Vec<Number>, FxBuildHasher>,
    /// The different lists of a member's conditions and values.
    arguments: IndexSet<Vec<Number>, FxBuildHasher>,
    /// Each trial's members are in order.
    counts: FxHashMap<SmallVec<[Numbered; 4]>, W>,
}

struct Member<'a> {
    reads: &'a [ValueSource],
    /// The places of the numerators that it depends on.
    numerators: Vec<usize>,
    known: FxHashMap<SmallVec<[i64; 3]>, Numbered>,
}

/// What a member comes to in one deal.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Numbered {
    group: u32,
    arguments: u32,
}

impl<'a, W: Weight> Trials<'a, W> {
    /// A count of one stands for `multiplier` deals.
    pub fn new(
        aggregation: &'a Aggregation,
        outputs: usize,
        readout: &'a Readout,
        multiplier: &'a Number,
        summary: &'a mut Summary,
    ) -> Trials<'a, W> {
        let numbered = |aggregate: &'a Aggregate| NumberedTrials::new(aggregate, readout).ok_or(aggregate);
        let (numbered, plain) = aggregation.aggregates[outputs].iter().map(numbered).partition_result();
        Trials { aggregation, outputs, readout, deals: W::zero(), numbered, plain, multiplier, summary }
    }

    pub fn add(&mut self, numerators: &[i64], count: W) {
        self.deals.increase(&count);
        for trials in &mut self.numbered {
            trials.add(self.readout, numerators, &count);
        }
        if !self.plain.is_empty() {
            let (values, deals) = (self.readout.values(numerators), &count.into() * self.multiplier);
            for aggregate in &self.plain {
                self.aggregation.fold_into(aggregate, &values, &deals, self.summary);
            }
        }
    }

    pub fn finish(self) {
        if self.outputs == 0 {
            self.summary.deals += &(&self.deals.into() * self.multiplier);
        }
        for NumberedTrials { aggregate, groups, arguments, counts, .. } in self.numbered {
            let Destination::Measure { measure, statistics, .. } = &aggregate.destination else { continue };
            let arguments = arguments.iter().map(|own| own.iter().collect_vec()).collect_vec();
            for (trial, count) in counts {
                let moments = self.summary.group(*measure, groups[trial[0].group as usize].clone());
                let members = trial.iter().map(|member| &arguments[member.arguments as usize][..]);
                self.aggregation.fold_trial(*measure, statistics, members, &(&count.into() * self.multiplier), moments);
            }
        }
    }
}

impl<'a, W: Weight> NumberedTrials<'a, W> {
    /// `None` unless the aggregate has several members.
    fn new(aggregate: &'a Aggregate, readout: &Readout) -> Option<NumberedTrials<'a, W>> {
        let &Destination::Measure { members: members @ 2.., keys, .. } = &aggregate.destination else { return None };
        let width = aggregate.reads.len() / members;
        let member = |member: usize| {
            let reads = &aggregate.reads[member * width..][..width];
            let output = |read: &ValueSource| if let ValueSource::Output(output) = read { Some(*output) } else { None };
            let numerators = readout.numerators_below(reads.iter().filter_map(output));
            Member { reads, numerators, known: FxHashMap::default() }
        };
        let members = (0..members).map(member).collect();
        let (groups, arguments, counts) = Default::default();
        Some(NumberedTrials { aggregate, keys, members, groups, arguments, counts })
    }

    fn add(&mut self, readout: &Readout, numerators: &[i64], count: &W) {
        let mut values = None;
        let mut deal: SmallVec<[Numbered; 16]> = SmallVec::new();
        for member in &mut self.members {
            let own = member.numerators.iter().map(|&at| numerators[at]).collect();
            deal.push(*member.known.entry(own).or_insert_with(|| {
                let values = values.get_or_insert_with(|| readout.values(numerators));
                let read = member.reads.iter().map(|read| read.of(values)).collect_vec();
                let (key, arguments) = read.split_at(self.keys);
                let (group, _) = self.groups.insert_full(key_of(key));
                let (arguments, _) = self.arguments.insert_full(arguments.iter().copied().cloned().collect());
                Numbered { group: group as u32, arguments: arguments as u32 }
            }));
        }
        deal.sort_unstable();
        for trial in deal.chunk_by(|a, b| a.group == b.group) {
            match self.counts.get_mut(trial) {
                Some(known) => known.increase(count),
                None => _ = self.counts.insert(trial.into(), count.clone()),
            }
        }
    }
}

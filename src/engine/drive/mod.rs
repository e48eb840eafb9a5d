//! Takes one job as far as it is to go: from the chunks that are kept already, to the end or to a reason to stop.

mod chunks;
mod keeper;
mod rebuild;
mod start;
mod strides;

use std::ops::Range;

pub use start::Started;

use super::job::Job;
use super::request::Request;
use super::stored::{Content, Cut, Record, Shard, Store, Tallies, join};
use super::tally::Summary;
use crate::base::control::Control;

#[derive(Clone, Copy)]
pub struct Drive<'a> {
    pub job: &'a Job,
    pub store: &'a Store<'a>,
    pub request: &'a Request,
    pub shard: Shard,
    pub control: Control<'a>,
}

/// What has been tallied of a job.
pub struct Driven {
    pub cut: Cut,
    /// The shard's whole chunks, and then the short one if it has it.
    pub stretches: Vec<Stretch>,
    pub ending: Ending,
}

pub struct Stretch {
    span: Range<u64>,
    short_by: u64,
    /// The first chunk that is not in the summary.
    reached: u64,
    pub summary: Summary,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Complete,
    Precise,
    OutOfTime,
    /// A deal went wrong.
    Fault,
}

impl Drive<'_> {
    /// The shard's part of a cut, with as much of it as the `stored` tallies hold.
    fn taken_up(&self, cut: &Cut, stored: &[&Tallies]) -> Driven {
        let length = cut.length(self.request.settings.samples());
        let own = self.shard.of(length.chunks);
        let whole_chunks = length.chunks - u64::from(length.short_by > 0);
        let matching = stored.iter().copied().filter(|tallies| tallies.cut.has_same_chunks(cut));
        let stretch = |span: Range<u64>, short_by: u64| {
            let joined = join(matching.clone().filter(|tallies| tallies.short_by == short_by), &span);
            Stretch { span, short_by, reached: joined.reached, summary: joined.summary }
        };
        let stretches = vec![
            stretch(own.start.min(whole_chunks)..own.end.min(whole_chunks), 0),
            stretch(own.start.max(whole_chunks)..own.end.max(whole_chunks), length.short_by),
        ];
        Driven { cut: cut.clone(), stretches, ending: Ending::Complete }
    }
}

impl Driven {
    fn is_finished(&self) -> bool {
        self.stretches.iter().all(|stretch| stretch.reached == stretch.span.end)
    }

    fn chunks(&self) -> u64 {
        self.stretches.iter().map(|stretch| stretch.span.end - stretch.span.start).sum()
    }

    fn chunks_done(&self) -> u64 {
        self.stretches.iter().map(|stretch| stretch.reached - stretch.span.start).sum()
    }

    pub fn share_done(&self) -> f64 {
        self.chunks_done() as f64 / self.chunks().max(1) as f64
    }

    pub fn take_summary(&mut self) -> Summary {
        let mut whole = Summary::default();
        for stretch in self.stretches.drain(..) {
            whole.merge(stretch.summary);
        }
        whole
    }

    pub fn into_records(self, store: &Store) -> Vec<Record> {
        let record = |Stretch { span, short_by, reached, summary }| {
            let cut = self.cut.clone();
            store.record(Content::Tallies(Tallies { cut, chunks: span.start..reached, short_by, summary }))
        };
        self.stretches.into_iter().map(record).collect()
    }
}

//! Runs one job: it continues from the stored chunks, until the job is complete or there is a reason to stop.

mod checkpointer;
mod chunks;
mod rebuild;
mod start;
mod strides;

use std::ops::Range;

pub use start::StartedJob;

use super::job::Job;
use super::request::Request;
use super::stored::{Cut, Record, RecordContent, Shard, Store, Tallies, join};
use super::tally::Summary;
use crate::base::control::Control;

#[derive(Clone, Copy)]
pub struct JobRunner<'a> {
    pub job: &'a Job,
    pub store: &'a Store<'a>,
    pub request: &'a Request,
    pub shard: Shard,
    pub control: Control<'a>,
}

/// What has been tallied of a job.
pub struct JobProgress {
    pub cut: Cut,
    /// The shard's full chunks, and then the last chunk of a sample if that is short and belongs to the shard.
    pub chunk_ranges: Vec<ChunkRange>,
    pub stop_reason: StopReason,
}

/// Consecutive chunks, and the sums of those that are done.
pub struct ChunkRange {
    chunks: Range<u64>,
    /// The samples that the last chunk lacks.
    short_by: u64,
    /// The first chunk that is not in the summary.
    reached: u64,
    pub summary: Summary,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StopReason {
    Complete,
    Precise,
    OutOfTime,
    /// A deal went wrong.
    Fault,
}

impl JobRunner<'_> {
    /// The shard's chunks of a cut, with the sums that the `stored` tallies already hold for them.
    fn stored_progress(&self, cut: &Cut, stored: &[&Tallies]) -> JobProgress {
        let length = cut.length(self.request.settings.samples());
        let own = self.shard.of(length.chunks);
        let whole_chunks = length.chunks - u64::from(length.short_by > 0);
        let matching = stored.iter().copied().filter(|tallies| tallies.cut.has_same_chunks(cut));
        let stored_range = |chunks: Range<u64>, short_by: u64| {
            let joined = join(matching.clone().filter(|tallies| tallies.short_by == short_by), &chunks);
            ChunkRange { chunks, short_by, reached: joined.reached, summary: joined.summary }
        };
        let chunk_ranges = vec![
            stored_range(own.start.min(whole_chunks)..own.end.min(whole_chunks), 0),
            stored_range(own.start.max(whole_chunks)..own.end.max(whole_chunks), length.short_by),
        ];
        JobProgress { cut: cut.clone(), chunk_ranges, stop_reason: StopReason::Complete }
    }
}

impl JobProgress {
    fn is_finished(&self) -> bool {
        self.chunk_ranges.iter().all(|range| range.reached == range.chunks.end)
    }

    fn chunks(&self) -> u64 {
        self.chunk_ranges.iter().map(|range| range.chunks.end - range.chunks.start).sum()
    }

    fn chunks_done(&self) -> u64 {
        self.chunk_ranges.iter().map(|range| range.reached - range.chunks.start).sum()
    }

    pub fn share_done(&self) -> f64 {
        self.chunks_done() as f64 / self.chunks().max(1) as f64
    }

    pub fn take_summary(&mut self) -> Summary {
        let mut whole = Summary::default();
        for range in self.chunk_ranges.drain(..) {
            whole.merge(range.summary);
        }
        whole
    }

    pub fn into_records(self, store: &Store) -> Vec<Record> {
        let record = |ChunkRange { chunks, short_by, reached, summary }| {
            let cut = self.cut.clone();
            store.record(RecordContent::Tallies(Tallies { cut, chunks: chunks.start..reached, short_by, summary }))
        };
        self.chunk_ranges.into_iter().map(record).collect()
    }
}

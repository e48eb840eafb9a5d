//! Runs one job: it continues from the stored chunks, until the job is complete or there is a reason to stop.

mod checkpointer;
mod chunks;
mod rebuild;
mod start;
mod strides;

use std::ops::Range;

use itertools::Itertools;
use rustc_hash::FxHashMap;

pub use start::StartedJob;

use super::job::Job;
use super::request::Request;
use super::stored::{Cut, Record, RecordContent, Shard, Store, Tallies};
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
    /// The shard's chunks, in order. The last chunk of a sample has a range of its own if it is short.
    chunk_ranges: Vec<ChunkRange>,
    pub stop_reason: StopReason,
}

/// Consecutive chunks, and the sums of those that are done.
struct ChunkRange {
    chunks: Range<u64>,
    /// The samples that the last chunk lacks.
    short_by: u64,
    /// The first chunk that is not in the summary.
    reached: u64,
    summary: Summary,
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
        let matching = stored.iter().copied().filter(|tallies| tallies.cut.has_same_chunks(cut)).collect_vec();
        let ranges_in = |span: Range<u64>, short_by: u64| {
            let mut ranges = vec![ChunkRange::first_in(span.clone(), short_by, &matching)];
            while let Some(start) = ranges.last().map(|last| last.chunks.end).filter(|&end| end < span.end) {
                ranges.push(ChunkRange::first_in(start..span.end, short_by, &matching));
            }
            ranges
        };
        let mut chunk_ranges = ranges_in(own.start.min(whole_chunks)..own.end.min(whole_chunks), 0);
        chunk_ranges.extend(ranges_in(own.start.max(whole_chunks)..own.end.max(whole_chunks), length.short_by));
        JobProgress { cut: cut.clone(), chunk_ranges, stop_reason: StopReason::Complete }
    }
}

impl ChunkRange {
    /// Joins the `stored` tallies that lead from the start of `span` as far into it as they can. The range ends where
    /// the next tallies start, after a gap, or else with the span.
    fn first_in(span: Range<u64>, short_by: u64, stored: &[&Tallies]) -> ChunkRange {
        let is_inside =
            |own: &&Tallies| span.start <= own.chunks.start && !own.chunks.is_empty() && own.chunks.end <= span.end;
        let inside = stored.iter().copied().filter(|own| own.short_by == short_by).filter(is_inside);
        let mut ending_at: FxHashMap<u64, &Tallies> = FxHashMap::default();
        for own in inside.clone().sorted_by_key(|own| own.chunks.start) {
            if own.chunks.start == span.start || ending_at.contains_key(&own.chunks.start) {
                ending_at.entry(own.chunks.end).or_insert(own);
            }
        }
        let reached = ending_at.keys().copied().max().unwrap_or(span.start);
        let mut summary = Summary::default();
        let mut end = reached;
        while let Some(own) = ending_at.get(&end) {
            summary.merge(own.summary.clone());
            end = own.chunks.start;
        }
        let next_start = inside.map(|own| own.chunks.start).filter(|&start| start > reached).min();
        ChunkRange { chunks: span.start..next_start.unwrap_or(span.end), short_by, reached, summary }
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

    pub fn into_summary(self) -> Summary {
        let mut whole = Summary::default();
        for range in self.chunk_ranges {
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

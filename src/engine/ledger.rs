//! Work as it is kept between runs and passed between machines. These types are part of the file format.
//!
//! Records are matched by their structure. The words in them are only there to be shown again.

use std::num::NonZeroU64;
use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::sample::{FIRST_STREAM, SUMMAND_STREAM};
use super::tally::Summary;
use super::work::SavedStates;
use crate::base::error::Result;
use crate::base::number::Number;
use crate::base::source::Span;

/// The tallies of consecutive chunks of one job.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    /// A hash of all that decides what the job tallies.
    pub job: String,
    pub plan: Outline,
    pub chunks: Range<u64>,
    /// The samples that the last chunk lacks. Such a chunk has a record of its own, as a larger sample cannot use it.
    pub short_by: u64,
    pub summary: Summary,
    /// For strides that are not finished: where they stand. The range of chunks then counts how often they were saved.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub states: Option<SavedStates>,
    /// For formulas: the values at each of some points, but for those that are worked out again.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub values: Vec<Option<Vec<StoredValue>>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged)]
pub enum StoredValue {
    Truth(bool),
    Number(Number),
}

/// What has to be known of a plan to use its chunks without planning again.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Outline {
    pub explanation: StoredExplanation,
    pub extent: Extent,
    /// The method of each part of a count, by its stored name. The first release did not write it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<String>,
    /// Groups of a sampled job's measures that are counted besides, each as a job of its own.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub counted: Vec<Vec<usize>>,
    /// Groups of the job's [summands](super::summands) that are counted likewise. Its own tallies leave them out.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub summands: Vec<Vec<usize>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StoredExplanation {
    /// Its stored name. For a count in parts, that of the slowest.
    #[serde(rename = "technique")]
    pub method: String,
    pub reason: String,
    pub obstacle: Option<Span>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Extent {
    Counted {
        chunks: u64,
    },
    Sampled {
        chunk_size: NonZeroU64,
        frame: Number,
        rejects: bool,
        #[serde(default = "first_stream", skip_serializing_if = "is_first_stream")]
        stream: u32,
    },
}

fn first_stream() -> u32 {
    FIRST_STREAM
}

fn is_first_stream(stream: &u32) -> bool {
    *stream == FIRST_STREAM
}

/// How a job is cut up.
#[derive(Clone, Copy, Debug)]
pub struct Cut {
    pub chunks: u64,
    /// The samples that the last chunk lacks.
    pub short_by: u64,
}

impl Record {
    pub fn new(job: &str, plan: Outline, chunks: Range<u64>, summary: Summary) -> Record {
        Record { job: job.to_owned(), plan, chunks, short_by: 0, summary, states: None, values: Vec::new() }
    }

    /// Whether it holds all that an `older` record of the same job does.
    #[cfg(feature = "cli")]
    pub fn extends(&self, older: &Record) -> bool {
        let starts_alike = self.chunks.start == older.chunks.start && self.short_by == older.short_by;
        starts_alike && self.chunks.end >= older.chunks.end && self.plan.matches(&older.plan)
    }
}

impl Outline {
    /// For work that is kept whole, under a key of its own.
    pub fn of_one_piece(method: &str) -> Outline {
        let explanation = StoredExplanation { method: method.to_owned(), reason: String::new(), obstacle: None };
        Outline {
            explanation,
            extent: Extent::Counted { chunks: 1 },
            parts: vec![method.to_owned()],
            counted: Vec::new(),
            summands: Vec::new(),
        }
    }

    /// Whether the two cut the work into the same chunks.
    pub fn matches(&self, other: &Outline) -> bool {
        let have_same_methods = match self.parts.is_empty() || other.parts.is_empty() {
            true => self.explanation.method == other.explanation.method,
            false => self.parts == other.parts,
        };
        have_same_methods && self.extent == other.extent && self.summands == other.summands
    }

    pub fn is_sample(&self) -> bool {
        matches!(self.extent, Extent::Sampled { .. })
    }

    /// `None` for a count, unless it is one of summands: earlier streams sample such a job.
    pub fn stream(&self) -> Option<u32> {
        match self.extent {
            Extent::Counted { .. } => (!self.summands.is_empty()).then_some(SUMMAND_STREAM),
            Extent::Sampled { stream, .. } => Some(stream),
        }
    }

    pub fn cut(&self, samples: u64) -> Cut {
        match self.extent {
            Extent::Counted { chunks } => Cut { chunks, short_by: 0 },
            Extent::Sampled { chunk_size, .. } => {
                let chunk_size = chunk_size.get();
                Cut { chunks: samples.div_ceil(chunk_size), short_by: (chunk_size - samples % chunk_size) % chunk_size }
            }
        }
    }
}

/// Where records are kept.
pub trait Ledger: Sync {
    fn records(&self, job: &str) -> Vec<Arc<Record>>;

    /// Whether it surely has no records, so that no key need be made to look for one.
    fn is_empty(&self) -> bool {
        false
    }

    /// The record stands in for those that it extends.
    fn keep(&self, record: Record) -> Result<()>;

    /// Drops the records of every job whose key starts so.
    fn forget(&self, _key: &str) {}

    /// Whether all work is supposed to be there already, so that none may be computed.
    fn is_closed(&self) -> bool {
        false
    }
}

/// Records that follow each other without a gap.
pub struct Joined {
    /// The first chunk that they do not hold.
    pub reached: u64,
    pub summary: Summary,
}

/// Joins the records that lead from the start of `span` as far into it as they can.
pub fn join<'a>(records: impl Iterator<Item = &'a Record>, span: &Range<u64>) -> Joined {
    let is_inside = |record: &&Record| {
        span.start <= record.chunks.start && !record.chunks.is_empty() && record.chunks.end <= span.end
    };
    let mut ending_at: FxHashMap<u64, &Record> = FxHashMap::default();
    for record in records.filter(is_inside).sorted_by_key(|record| record.chunks.start) {
        if record.chunks.start == span.start || ending_at.contains_key(&record.chunks.start) {
            ending_at.entry(record.chunks.end).or_insert(record);
        }
    }
    let reached = ending_at.keys().copied().max().unwrap_or(span.start);
    let mut summary = Summary::default();
    let mut end = reached;
    while let Some(record) = ending_at.get(&end) {
        summary.merge(record.summary.clone());
        end = record.chunks.start;
    }
    Joined { reached, summary }
}

/// One of several parts of a run, numbered from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    pub index: u64,
    pub count: u64,
}

impl Shard {
    pub const WHOLE: Shard = Shard { index: 1, count: 1 };

    /// Its share of so many chunks.
    pub fn of(self, chunks: u64) -> Range<u64> {
        let boundary = |shards: u64| (u128::from(chunks) * u128::from(shards)).div_ceil(self.count.into()) as u64;
        boundary(self.index - 1)..boundary(self.index)
    }

    /// Whether it gets the nth of many things that are dealt round.
    pub fn takes(self, nth: usize) -> bool {
        nth as u64 % self.count == self.index - 1
    }
}

impl std::fmt::Display for Shard {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

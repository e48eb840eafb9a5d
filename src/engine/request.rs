//! How a question is to be answered, beyond what the scenario's expressions say.

use std::fmt;

use super::cost::Cost;
use super::sample::SUMMAND_STREAM;
use crate::base::limits::DEFAULT_MEMORY;
use crate::scenario::Settings;

/// Past two days even a count or a sample that was asked for is refused.
pub const ASKED_BUDGET: Cost = Cost::seconds(2.0 * 86_400.0);
/// How long a sample may take if nobody has said how many deals they want.
pub const UNASKED_BUDGET: Cost = Cost::seconds(600.0);

#[derive(Clone, Copy, Debug, Default)]
pub struct Request {
    pub settings: Settings,
    /// In bytes, if the user gave it.
    pub max_memory: Option<u64>,
    /// The trials behind the published estimate that the result will be compared with.
    pub source_trials: Option<u64>,
    pub precision: Option<Precision>,
    /// Whether the user has planned for a long run, so that a rare condition is no mistake.
    pub is_patient: bool,
    /// Whether `auto` refuses what it cannot count, as a sample of it is taken anyway.
    pub must_count: bool,
    /// The latest stream that a sample may have, if not the latest of all.
    pub stream: Option<u32>,
    /// Whether no terms of a sum are counted on their own, as such a count has failed.
    pub keeps_sums_whole: bool,
    /// Of a growing sample, counted from 0.
    pub round: u32,
}

impl Request {
    pub fn allows_stream(&self, stream: u32) -> bool {
        self.stream.is_none_or(|latest| stream <= latest)
    }

    pub fn may_split_sums(&self) -> bool {
        self.allows_stream(SUMMAND_STREAM) && !self.keeps_sums_whole
    }

    /// A sample that takes longer than this may be refused as a mistake.
    pub fn sample_budget(&self) -> Cost {
        match self.settings.samples {
            _ if self.is_patient => Cost::ENDLESS,
            Some(_) => ASKED_BUDGET,
            None => UNASKED_BUDGET,
        }
    }

    /// The bytes that the states of one exact plan may take.
    pub fn memory_for_states(&self) -> u64 {
        self.max_memory.unwrap_or(DEFAULT_MEMORY)
    }
}

/// The half-width that every 95% interval is to reach.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Precision {
    Absolute(f64),
    /// As a part of the value.
    Relative(f64),
}

impl Precision {
    /// The next number of chunks, above `after`, at which the precision is checked. Each is a sixteenth above the last.
    /// They depend neither on the threads nor on interruptions, so neither does the size of the sample.
    pub fn next_check(after: u64) -> u64 {
        let mut chunks = 1u64;
        while chunks <= after && chunks < u64::MAX {
            chunks = chunks.saturating_add(chunks.div_ceil(16));
        }
        chunks
    }
}

/// This is part of the key of stored work, and so must not be reworded.
impl fmt::Display for Precision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Precision::Absolute(width) => write!(f, "within {width}"),
            Precision::Relative(part) => write!(f, "within {part} of the value"),
        }
    }
}

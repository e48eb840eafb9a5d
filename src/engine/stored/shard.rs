//! One machine's part of a run.

use std::ops::Range;

use serde::{Deserialize, Serialize};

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

    /// Whether it gets the nth item, when items go to the shards in turn (round robin).
    pub fn takes(self, nth: usize) -> bool {
        nth as u64 % self.count == self.index - 1
    }
}

impl std::fmt::Display for Shard {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

//! The two shapes of work: chunks, which are independent, and strides, which are not.

mod execute;
mod strides;

pub use execute::{Execution, check_size};
pub use strides::{Abandoned, SavedGroup, SavedStates, Strides};

use super::tally::Summary;

/// The modelled nanoseconds that a chunk should take.
pub const CHUNK_COST: f64 = 1e6;

/// A chunk's tallies depend on its number alone, and they add up in any order.
pub trait Chunks: Send + Sync {
    fn count(&self) -> u64;

    fn worker(&self) -> Box<dyn Worker + '_>;

    /// Whether some chunks have negative weights, so that only the sum of all is meaningful.
    fn subtracts(&self) -> bool {
        false
    }
}

/// One thread's tallies.
pub trait Worker: Send {
    /// Returns how many deals it went through.
    fn run(&mut self, chunk: u64) -> u64;

    /// About how many rows it has tallied since the last `take`.
    fn held_rows(&self) -> usize;

    /// All that has been tallied since the last call.
    fn take(&mut self) -> Summary;
}

/// Work that is done already, as a single chunk.
pub struct Finished(pub Summary);

impl Chunks for Finished {
    fn count(&self) -> u64 {
        1
    }

    fn worker(&self) -> Box<dyn Worker + '_> {
        Box::new(FinishedWorker { whole: &self.0, taken: Summary::default() })
    }
}

struct FinishedWorker<'a> {
    whole: &'a Summary,
    taken: Summary,
}

impl Worker for FinishedWorker<'_> {
    fn run(&mut self, _: u64) -> u64 {
        self.taken = self.whole.clone();
        0
    }

    fn held_rows(&self) -> usize {
        self.taken.rows()
    }

    fn take(&mut self) -> Summary {
        std::mem::take(&mut self.taken)
    }
}

/// The chunks of each part of a plan, one part after another.
pub struct Chained(pub Vec<Box<dyn Chunks>>);

impl Chunks for Chained {
    fn count(&self) -> u64 {
        self.0.iter().map(|part| part.count()).sum()
    }

    fn worker(&self) -> Box<dyn Worker + '_> {
        let workers = self.0.iter().map(|part| PartWorker { chunks: part.count(), worker: part.worker() });
        Box::new(ChainedWorker(workers.collect()))
    }

    fn subtracts(&self) -> bool {
        self.0.iter().any(|part| part.subtracts())
    }
}

struct ChainedWorker<'a>(Vec<PartWorker<'a>>);

struct PartWorker<'a> {
    chunks: u64,
    worker: Box<dyn Worker + 'a>,
}

impl Worker for ChainedWorker<'_> {
    fn run(&mut self, mut chunk: u64) -> u64 {
        for part in &mut self.0 {
            if chunk < part.chunks {
                return part.worker.run(chunk);
            }
            chunk -= part.chunks;
        }
        0
    }

    fn held_rows(&self) -> usize {
        self.0.iter().map(|part| part.worker.held_rows()).sum()
    }

    /// Every part counts the same deals, so only the first one's count is kept.
    fn take(&mut self) -> Summary {
        let mut whole = self.0[0].worker.take();
        let deals = whole.deals.clone();
        for part in &mut self.0[1..] {
            whole.merge(part.worker.take());
        }
        whole.deals = deals;
        whole
    }
}

//! The two shapes of work: chunks, which are independent, and strides, which are not.

mod execute;
mod strides;

pub use execute::{Execution, check_size};
pub use strides::{Abandoned, SavedGroup, SavedStates, Strides, progress_of};

use super::tally::Summary;
use crate::base::control::Control;

/// The modelled nanoseconds that a chunk should take.
pub const CHUNK_COST: f64 = 1e6;

/// The deals in a chunk of a sample, if each takes slow searches of this cost. It is a power of two.
pub fn chunk_size_for_slow_searches(cost: f64) -> u64 {
    const SLOW_CHUNK_COST: f64 = 2e7;
    ((SLOW_CHUNK_COST / cost) as u64).next_power_of_two()
}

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

    /// The same for a chunk that may take long. `None` if the control stopped it half done, which spoils the tallies.
    fn run_in_time(&mut self, chunk: u64, _control: Control) -> Option<u64> {
        Some(self.run(chunk))
    }

    /// About how many rows it has tallied since the last `take`.
    fn held_rows(&self) -> usize;

    /// All that has been tallied since the last call.
    fn take(&mut self) -> Summary;
}

/// Chunks that each give a whole summary, and need nothing kept from one to the next.
pub struct SummaryChunks<F> {
    pub count: u64,
    /// Adds a chunk to the summary, and returns how many deals it went through.
    pub run: F,
}

/// Work that is done already, as a single chunk.
pub fn finished(whole: Summary) -> Box<dyn Chunks> {
    let run = move |_: u64, summary: &mut Summary| {
        summary.merge(whole.clone());
        0
    };
    Box::new(SummaryChunks { count: 1, run })
}

impl<F: Fn(u64, &mut Summary) -> u64 + Send + Sync> Chunks for SummaryChunks<F> {
    fn count(&self) -> u64 {
        self.count
    }

    fn worker(&self) -> Box<dyn Worker + '_> {
        Box::new(SummaryWorker { run: &self.run, summary: Summary::default() })
    }
}

struct SummaryWorker<F> {
    run: F,
    summary: Summary,
}

impl<F: Fn(u64, &mut Summary) -> u64 + Send> Worker for SummaryWorker<F> {
    fn run(&mut self, chunk: u64) -> u64 {
        (self.run)(chunk, &mut self.summary)
    }

    fn held_rows(&self) -> usize {
        self.summary.rows()
    }

    fn take(&mut self) -> Summary {
        std::mem::take(&mut self.summary)
    }
}

/// The chunks of each part, one part after another.
pub struct Chained {
    pub parts: Vec<Box<dyn Chunks>>,
    /// Whether every part counts the same deals, as those of a plan do. Only the first one's count is then kept.
    pub repeats_deals: bool,
}

impl Chunks for Chained {
    fn count(&self) -> u64 {
        self.parts.iter().map(|part| part.count()).sum()
    }

    fn worker(&self) -> Box<dyn Worker + '_> {
        let parts = self.parts.iter().map(|part| PartWorker { chunks: part.count(), worker: part.worker() });
        Box::new(ChainedWorker { parts: parts.collect(), repeats_deals: self.repeats_deals })
    }

    fn subtracts(&self) -> bool {
        self.parts.iter().any(|part| part.subtracts())
    }
}

struct ChainedWorker<'a> {
    parts: Vec<PartWorker<'a>>,
    repeats_deals: bool,
}

struct PartWorker<'a> {
    chunks: u64,
    worker: Box<dyn Worker + 'a>,
}

impl Worker for ChainedWorker<'_> {
    fn run(&mut self, chunk: u64) -> u64 {
        self.run_in_time(chunk, Control::default()).expect("nothing stops it")
    }

    fn run_in_time(&mut self, mut chunk: u64, control: Control) -> Option<u64> {
        for part in &mut self.parts {
            if chunk < part.chunks {
                return part.worker.run_in_time(chunk, control);
            }
            chunk -= part.chunks;
        }
        Some(0)
    }

    fn held_rows(&self) -> usize {
        self.parts.iter().map(|part| part.worker.held_rows()).sum()
    }

    fn take(&mut self) -> Summary {
        let mut whole = self.parts[0].worker.take();
        let deals_of_first = whole.deals.clone();
        for part in &mut self.parts[1..] {
            whole.merge(part.worker.take());
        }
        if self.repeats_deals {
            whole.deals = deals_of_first;
        }
        whole
    }
}

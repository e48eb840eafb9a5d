//! Seeded Monte Carlo.
//!
//! A chunk is a fixed number of deals that meet `given`, drawn from generators of its own. So a run of N samples is a
//! prefix of any longer one, and threads make no difference.
//!
//! The size of a chunk is a power of two, at most 2^20, and follows from the modelled cost of a deal. Only the last
//! chunk is cut short.

mod dealer;
mod generator;
mod packing;
mod ranges;
mod source;
mod streams;
mod technique;
#[cfg(test)]
mod tests;

pub use generator::{FIRST_STREAM, LATEST_STREAM, RandomWords, SUMMAND_STREAM, SingleWords};
pub use source::{ColumnSampler, DealSource};
pub use streams::stream_of_new_sample;
pub use technique::work;

use std::num::NonZeroU64;

use super::tally::{Summary, Tally};
use super::work::{Chunks, Worker};
use crate::base::number::Number;
use crate::scenario::Settings;

struct SampleChunks {
    source: DealSource,
    settings: Settings,
    chunk_size: NonZeroU64,
}

impl Chunks for SampleChunks {
    fn count(&self) -> u64 {
        self.settings.samples().div_ceil(self.chunk_size.get())
    }

    fn worker(&self) -> Box<dyn Worker + '_> {
        let DealSource { program, aggregation, .. } = &self.source;
        Box::new(SampleWorker {
            settings: self.settings,
            chunk_size: self.chunk_size.get(),
            sampler: ColumnSampler::new(&self.source, program),
            tally: Tally::new(program, aggregation, Number::ONE),
            attempts: 0,
        })
    }
}

struct SampleWorker<'a> {
    settings: Settings,
    chunk_size: u64,
    sampler: ColumnSampler<'a>,
    tally: Tally<'a, u64>,
    attempts: u64,
}

impl Worker for SampleWorker<'_> {
    fn run(&mut self, chunk: u64) -> u64 {
        let mut words = RandomWords::new(self.settings.generator(), self.settings.seed(), chunk);
        let size = self.chunk_size.min(self.settings.samples() - chunk * self.chunk_size);
        let mut wanted = size;
        while wanted > 0 {
            let batch = self.sampler.next(&mut words, wanted);
            self.tally.add(&self.sampler.machine, batch.accepted as usize, None);
            self.attempts += batch.attempts;
            wanted -= batch.accepted;
        }
        size
    }

    fn held_rows(&self) -> usize {
        self.tally.held_rows()
    }

    fn take(&mut self) -> Summary {
        let mut summary = self.tally.take();
        summary.attempts = std::mem::take(&mut self.attempts).into();
        summary
    }
}

//! Seeded Monte Carlo.
//!
//! A chunk is a fixed number of deals that meet `given`, drawn from generators of its own. So a run of N samples is a
//! prefix of any longer one, and threads make no difference.

mod dealer;
mod generator;
mod packing;
mod ranges;
mod supply;
mod technique;
#[cfg(test)]
mod tests;

pub use generator::{FIRST_STREAM, LATEST_STREAM, SUMMAND_STREAM, SingleWords, Words};
pub use supply::{Drawing, Supply};
pub use technique::work;

use std::num::NonZeroU64;

use super::tally::{Summary, Tally};
use super::work::{Chunks, Worker};
use crate::base::number::Number;
use crate::scenario::Settings;

struct SampleChunks {
    supply: Supply,
    settings: Settings,
    chunk_size: NonZeroU64,
}

impl Chunks for SampleChunks {
    fn count(&self) -> u64 {
        self.settings.samples().div_ceil(self.chunk_size.get())
    }

    fn worker(&self) -> Box<dyn Worker + '_> {
        let Supply { program, probes, .. } = &self.supply;
        Box::new(Sampler {
            settings: self.settings,
            chunk_size: self.chunk_size.get(),
            drawing: Drawing::new(&self.supply, program),
            tally: Tally::new(program, probes, Number::ONE),
            attempts: 0,
        })
    }
}

struct Sampler<'a> {
    settings: Settings,
    chunk_size: u64,
    drawing: Drawing<'a>,
    tally: Tally<'a, u64>,
    attempts: u64,
}

impl Worker for Sampler<'_> {
    fn run(&mut self, chunk: u64) -> u64 {
        let mut words = Words::new(self.settings.generator(), self.settings.seed(), chunk);
        let size = self.chunk_size.min(self.settings.samples() - chunk * self.chunk_size);
        let mut wanted = size;
        while wanted > 0 {
            let batch = self.drawing.next(&mut words, wanted);
            self.tally.add(&self.drawing.machine, batch.accepted as usize, None);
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

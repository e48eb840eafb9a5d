//! Seeded Monte Carlo.
//!
//! A chunk is a fixed number of deals that meet `given`, drawn from generators of its own. So a run of N samples is a
//! prefix of any longer one, and threads make no difference.

mod dealer;
mod generator;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use num_bigint::BigUint;

pub use generator::STREAM;

use super::job::Job;
use super::tally::{Probes, Purpose, Summary, Tally};
use super::work::{CHUNK_COST, Work, Worker};
use crate::base::number::Number;
use crate::base::vector::{Level, ROWS};
use crate::expr::columns::{Machine, Program};
use crate::scenario::Generator;
use dealer::{Dealer, Scratch};
use generator::Words;

/// A trial run ends at this many accepted deals, or at this cost.
const PILOT_DEALS: u64 = 100;
const PILOT_COST: f64 = 5e8;
/// No run has a chunk of this number, so the trial run shares no deals with one.
const PILOT_CHUNK: u64 = u64::MAX;
const LARGEST_CHUNK: u64 = 1 << 20;

/// A way to draw deals that meet a job's `given`.
pub struct Source {
    dealer: Dealer,
    /// Rejects the deals that do not meet the rest of `given`, and computes the outputs.
    program: Program,
    probes: Probes,
    /// The number of whole deals that are drawn from.
    pub frame: BigUint,
    pub rejects: bool,
    /// What a trial run saw.
    pub pilot: Acceptance,
}

#[derive(Clone, Copy, Debug)]
pub struct Acceptance {
    pub accepted: u64,
    pub attempts: u64,
}

impl Acceptance {
    pub fn rate(self) -> f64 {
        self.accepted as f64 / self.attempts as f64
    }
}

impl Source {
    pub fn new(job: &Job) -> Source {
        let (probes, conditions) = (Probes::new(job, Purpose::Sample), job.graph.conjuncts(job.given));
        let mut source = Source {
            dealer: Dealer::new(job.layout()),
            program: Program::new(&job.graph, &conditions, &probes.outputs),
            probes,
            frame: job.all_deals(),
            rejects: !conditions.is_empty(),
            pilot: Acceptance { accepted: 1, attempts: 1 },
        };
        if source.rejects {
            source.pilot = source.try_out(&Program::new(&job.graph, &conditions, &[]));
        }
        source
    }

    /// Its seed is fixed, so that the plan depends on the scenario alone.
    fn try_out(&self, conditions: &Program) -> Acceptance {
        let budget = (PILOT_COST / (self.dealer.cost() + conditions.cost())) as u64;
        let mut drawing = Drawing::new(self, conditions);
        let mut words = Words::new(Generator::Xoshiro, 0, PILOT_CHUNK);
        let mut seen = Acceptance { accepted: 0, attempts: 0 };
        while seen.accepted < PILOT_DEALS && seen.attempts <= budget {
            let batch = drawing.next(&mut words, u64::MAX);
            seen = Acceptance { accepted: seen.accepted + batch.accepted, attempts: seen.attempts + batch.attempts };
        }
        seen
    }

    /// Rough nanoseconds for each deal that meets `given`.
    pub fn cost(&self) -> f64 {
        (self.dealer.cost() + self.program.cost()) / self.pilot.rate()
    }

    /// A power of two, so that small changes to the cost model seldom change it.
    pub fn chunk_size(&self) -> u64 {
        ((CHUNK_COST / self.cost()) as u64).clamp(1, LARGEST_CHUNK).next_power_of_two()
    }
}

/// One thread's columns.
struct Drawing<'a> {
    dealer: &'a Dealer,
    scratch: Scratch,
    machine: Machine<'a>,
    rejects: bool,
}

impl<'a> Drawing<'a> {
    fn new(source: &'a Source, program: &'a Program) -> Drawing<'a> {
        let machine = Machine::new(program, Level::current());
        Drawing { dealer: &source.dealer, scratch: source.dealer.scratch(), machine, rejects: source.rejects }
    }

    /// Deals and runs one column. It ends at the row of the last deal that is `wanted`.
    fn next(&mut self, words: &mut Words, wanted: u64) -> Acceptance {
        self.dealer.deal(self.machine.level(), words, &mut self.scratch, self.machine.deals());
        if !self.rejects {
            self.machine.keep_first(wanted);
        }
        let dealt = self.machine.live().clone();
        let accepted = self.machine.run() as u64;
        let end = if accepted >= wanted { self.machine.keep_first(wanted) } else { ROWS };
        Acceptance { accepted: accepted.min(wanted), attempts: dealt[..end].iter().sum::<u16>().into() }
    }
}

pub struct Sampling {
    pub source: Arc<Source>,
    pub generator: Generator,
    pub seed: u64,
    pub samples: u64,
}

impl Work for Sampling {
    fn chunks(&self) -> u64 {
        self.samples.div_ceil(self.source.chunk_size())
    }

    fn worker(&self) -> Box<dyn Worker + '_> {
        let Source { program, probes, .. } = &*self.source;
        let (drawing, tally) = (Drawing::new(&self.source, program), Tally::new(program, probes, Number::ONE));
        Box::new(Sampler { sampling: self, chunk_size: self.source.chunk_size(), drawing, tally, attempts: 0 })
    }
}

struct Sampler<'a> {
    sampling: &'a Sampling,
    chunk_size: u64,
    drawing: Drawing<'a>,
    tally: Tally<'a, u64>,
    attempts: u64,
}

impl Worker for Sampler<'_> {
    fn run(&mut self, chunk: u64) -> u64 {
        let mut words = Words::new(self.sampling.generator, self.sampling.seed, chunk);
        let size = self.chunk_size.min(self.sampling.samples - chunk * self.chunk_size);
        let mut wanted = size;
        while wanted > 0 {
            let batch = self.drawing.next(&mut words, wanted);
            self.tally.add(&self.drawing.machine, batch.accepted as usize, None);
            self.attempts += batch.attempts;
            wanted -= batch.accepted;
        }
        size
    }

    fn take(&mut self) -> Summary {
        let mut summary = self.tally.take();
        summary.attempts = std::mem::take(&mut self.attempts).into();
        summary
    }
}

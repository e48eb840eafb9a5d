//! Work as numbered chunks, and the loop that shares them among threads.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::EngineError;
use super::tally::Summary;
use crate::base::error::{BadInput, Result};
use crate::base::interrupt;
use crate::base::limits::TABLE_ROWS;

/// What a chunk should take, in the nanoseconds of the cost model.
pub const CHUNK_COST: f64 = 1e6;
/// Threads meet after this long at first, so that a fault shows at once, and then ever more seldom.
const FIRST_WAVE: Duration = Duration::from_millis(100);
const LONGEST_WAVE: Duration = Duration::from_secs(1);

/// A chunk's tallies depend on its number alone, and they add up in any order.
pub trait Work: Send + Sync {
    fn chunks(&self) -> u64;

    fn worker(&self) -> Box<dyn Worker + '_>;

    /// Whether some chunks take back what others add, so that only the whole sum means anything.
    fn subtracts(&self) -> bool {
        false
    }
}

pub trait Worker: Send {
    /// Returns how many deals it went through.
    fn run(&mut self, chunk: u64) -> u64;

    /// All that has been tallied since the last call.
    fn take(&mut self) -> Summary;
}

/// Follows the computing of one table or claim.
pub trait Monitor: Sync {
    /// Another `part` of the whole is done, by going through this many deals.
    fn advance(&self, part: f64, deals: u64);
}

pub struct Quiet;

impl Monitor for Quiet {
    fn advance(&self, _: f64, _: u64) {}
}

/// What follows a run of chunks, and may end it early.
pub struct Watch<'a> {
    /// Hears of each chunk's deals.
    pub advance: &'a (dyn Fn(u64) + Sync),
    pub deadline: Option<Instant>,
    /// Gets the next chunk and the tallies of all before it, whenever the threads meet.
    pub after_wave: &'a mut dyn FnMut(u64, &Summary) -> Result<()>,
}

/// Runs the first of `chunks` into `summary`, and then the others until a deal goes wrong, time is up or the run is
/// interrupted. Returns the first chunk that was not run.
pub fn execute(work: &dyn Work, chunks: Range<u64>, summary: &mut Summary, watch: Watch) -> Result<u64> {
    let Watch { advance, deadline, after_wave } = watch;
    let threads = (rayon::current_num_threads() as u64).min(chunks.end - chunks.start);
    let mut workers: Vec<_> = (0..threads).map(|_| work.worker()).collect();
    let (next, mut wave) = (AtomicU64::new(chunks.start), FIRST_WAVE);
    let claim =
        || next.fetch_update(Ordering::Relaxed, Ordering::Relaxed, |at| (at < chunks.end).then_some(at + 1)).ok();
    let must_stop = || interrupt::is_requested() || deadline.is_some_and(|deadline| Instant::now() >= deadline);
    loop {
        let meeting = Instant::now() + wave;
        let run = |worker: &mut Box<dyn Worker + '_>| {
            while let Some(chunk) = claim() {
                advance(worker.run(chunk));
                if Instant::now() >= meeting || must_stop() {
                    break;
                }
            }
            worker.take()
        };
        workers.par_iter_mut().map(run).collect::<Vec<_>>().into_iter().for_each(|part| summary.merge(part));
        if summary.largest_table() > TABLE_ROWS {
            return Err(too_many_rows());
        }
        let reached = next.load(Ordering::Relaxed);
        if reached == chunks.end || must_stop() || (summary.fault().is_some() && !work.subtracts()) {
            return Ok(reached);
        }
        after_wave(reached, summary)?;
        wave = LONGEST_WAVE.min(wave * 2);
    }
}

pub fn execute_all(work: &dyn Work) -> Result<Summary> {
    let mut summary = Summary::default();
    execute(
        work,
        0..work.chunks(),
        &mut summary,
        Watch { advance: &|_| (), deadline: None, after_wave: &mut |_, _| Ok(()) },
    )?;
    interrupt::check().map(|()| summary)
}

pub fn too_many_rows() -> crate::base::error::Error {
    EngineError::TooManyRows.error().help("group by fewer columns, or by coarser ones such as `floor(x / 100)`")
}

/// Work that is done already, as a single chunk.
pub struct Finished(pub Summary);

impl Work for Finished {
    fn chunks(&self) -> u64 {
        1
    }

    fn worker(&self) -> Box<dyn Worker + '_> {
        Box::new(Handover { whole: &self.0, taken: Summary::default() })
    }
}

struct Handover<'a> {
    whole: &'a Summary,
    taken: Summary,
}

impl Worker for Handover<'_> {
    fn run(&mut self, _: u64) -> u64 {
        self.taken = self.whole.clone();
        0
    }

    fn take(&mut self) -> Summary {
        std::mem::take(&mut self.taken)
    }
}

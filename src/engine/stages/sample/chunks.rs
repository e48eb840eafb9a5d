//! A chunk of a staged sample is a fixed number of deals that meet `given`, from generators of its own.

use std::num::NonZeroU64;
use std::time::Duration;

use super::GameDealer;
use crate::base::control::{Control, Deadlines};
use crate::base::error::{BadInput, Error, Result};
use crate::base::number::Number;
use crate::base::units::{grouped, roughly};
use crate::cards::CardSet;
use crate::engine::EngineError;
use crate::engine::cost::Cost;
use crate::engine::job::Job;
use crate::engine::plan::{Plan, SampleOutline, TechniqueName, Work};
use crate::engine::request::Request;
use crate::engine::sample::{FIRST_STREAM, LATEST_STREAM, RandomWords};
use crate::engine::stages::rounds::RoundDealer;
use crate::engine::stages::state::{RowSet, Rows};
use crate::engine::tally::{Aggregation, Purpose, Summary};
use crate::engine::technique::Subplanner;
use crate::engine::work::{Chunks, Strides, Worker};
use crate::expr::graph::{Graph, NodeId};

const STAGED_SAMPLE: TechniqueName = TechniqueName::sampled("staged_sample", "sample");
pub const LOOKAHEAD: TechniqueName = TechniqueName::sampled("lookahead", "sample with lookahead");
/// A chunk that is under way when the time is up gets so much more, since half of one is of no use.
const OVERTIME: Duration = Duration::from_millis(1200);
/// A chunk is given up after so many deals in a row that miss `given`. The pilot may have met it by other choices.
const MOST_MISSES: u64 = 100_000_000;
/// A sample that goes on until its time is up is prepared as one of so many deals.
const DEALS_IN_SIGHT: u64 = 10_000_000;

/// Stored work names the size of its chunks, which has to be checked.
const LARGEST_BATCH: u64 = 1 << 16;

/// Deals a game at random.
pub trait Dealer: Send + Sync {
    /// For one thread. Which cards a seed gives depends on the `batch`: the deals that are made together.
    fn begin(&self, batch: usize) -> Box<dyn Batches + '_>;

    /// The words of a finished deal.
    fn end_width(&self) -> usize;

    /// The outputs of a finished deal: those that are numbers, and those that are sets.
    fn outputs(&self, end: &[u64]) -> (Vec<Number>, Vec<CardSet>);

    /// Deals a few, and refuses a sample that is out of reach.
    fn trial(&self, request: &Request, control: Control) -> Result<Trial>;

    /// The work that is best done before so many deals are made, if there is any.
    fn preparation(&self, _deals: u64) -> Option<Box<dyn Strides>> {
        None
    }
}

/// The batches of deals that one thread makes.
pub trait Batches: Send {
    /// Deals one batch, up to the last deal that is `wanted`. `None` if the control stops it, and the error is the code
    /// of a fault.
    fn next(&mut self, words: &mut RandomWords, wanted: u64, control: Control) -> Option<Result<Accepted, Number>>;
}

/// The deals of one batch that meet `given`.
pub struct Accepted {
    /// States after the last step.
    pub rows: Rows,
    pub attempts: u64,
}

impl Accepted {
    /// Those of some `ends` that meet `given`, up to the last that is `wanted`. Each comes with its place among the
    /// `attempts`.
    pub fn of(
        ends: &Rows,
        places: impl IntoIterator<Item = usize>,
        attempts: usize,
        wanted: u64,
        meets_given: impl Fn(&[u64]) -> bool,
    ) -> Accepted {
        let mut accepted = Accepted { rows: Rows::new(ends.width()), attempts: attempts as u64 };
        for (end, place) in ends.iter().zip(places).filter(|(end, _)| meets_given(end)) {
            accepted.rows.push(end);
            if accepted.rows.len() as u64 == wanted {
                accepted.attempts = place as u64 + 1;
                break;
            }
        }
        accepted
    }
}

#[derive(Default)]
pub struct Trial {
    pub accepted: u64,
    pub attempts: u64,
    /// A deal reached it.
    pub fault: Option<Number>,
    /// Of the whole sample.
    pub cost: Cost,
    /// The deals that a chunk should have.
    pub batch: usize,
    pub has_choices: bool,
    pub looks_ahead: bool,
}

/// `outputs` are nodes of the job.
pub fn dealer_of(job: &Job, outputs: &[NodeId], request: &Request, subplanner: Subplanner) -> Box<dyn Dealer> {
    match job.has_rounds() {
        true => Box::new(RoundDealer::new(job, outputs, request, subplanner)),
        false => Box::new(GameDealer::new(job, outputs, request, subplanner)),
    }
}

pub fn too_slow(samples: u64, cost: Cost) -> Error {
    EngineError::SlowSample { samples: grouped(&samples.to_string()), time: cost.to_string() }.error()
}

/// `why` says why the job is not counted.
pub fn plan(job: &Job, request: &Request, why: &str, subplanner: Subplanner, control: Control) -> Result<Plan> {
    let aggregation = Aggregation::new(job, Purpose::Sample);
    let dealer = dealer_of(job, &aggregation.outputs.concat(), request, subplanner);
    let trial = dealer.trial(request, control)?;
    if let Some(code) = trial.fault {
        let work = Work::Done(Summary::of_fault(code));
        return Ok(Plan::new(TechniqueName::FORMULA, "a trial deal goes wrong", Cost::ZERO, work));
    }

    let rejects = job.given != Graph::TRUE;
    let mut reasons = Vec::new();
    if trial.looks_ahead {
        reasons.push("options are compared on sampled continuations, so the player is only nearly best".to_owned());
    } else if trial.has_choices {
        reasons.push("the choices are made exactly".to_owned());
    }
    if rejects {
        reasons.push(format!(
            "about 1 drawn deal in {} is accepted",
            roughly(trial.attempts as f64 / trial.accepted as f64)
        ));
    }
    reasons.push(why.to_owned());

    let chunk_size = (trial.batch as u64).try_into().expect("a batch has deals");
    let outline = SampleOutline { chunk_size, frame: Number::ONE, rejects, stream: FIRST_STREAM };
    let work = SampleChunks { dealer, aggregation, request: *request, chunk_size }.into_work();
    let technique = if trial.looks_ahead { LOOKAHEAD } else { STAGED_SAMPLE };
    let plan = Plan::new(technique, reasons.join("; "), trial.cost, work);
    Ok(Plan { sample: Some(outline), ..plan })
}

/// The work of an earlier plan. `None` if that had another sampler.
pub fn work(
    job: &Job,
    request: &Request,
    technique: &str,
    outline: &SampleOutline,
    subplanner: Subplanner,
) -> Option<Work> {
    let aggregation = Aggregation::new(job, Purpose::Sample);
    let dealer = dealer_of(job, &aggregation.outputs.concat(), request, subplanner);
    let is_own = [STAGED_SAMPLE, LOOKAHEAD].iter().any(|own| own.stored == technique)
        && (FIRST_STREAM..=LATEST_STREAM).contains(&outline.stream);
    let chunks = SampleChunks { dealer, aggregation, request: *request, chunk_size: outline.chunk_size };
    is_own.then(|| chunks.into_work())
}

struct SampleChunks {
    dealer: Box<dyn Dealer>,
    aggregation: Aggregation,
    request: Request,
    chunk_size: NonZeroU64,
}

impl SampleChunks {
    fn into_work(self) -> Work {
        match self.dealer.preparation(self.request.settings.samples().min(DEALS_IN_SIGHT)) {
            Some(preparation) => Work::Prepared(preparation, Box::new(self)),
            None => Work::chunks(|| self),
        }
    }
}

impl Chunks for SampleChunks {
    fn count(&self) -> u64 {
        self.request.settings.samples().div_ceil(self.chunk_size.get())
    }

    fn worker(&self) -> Box<dyn Worker + '_> {
        Box::new(Sampler {
            chunks: self,
            batches: self.dealer.begin(self.chunk_size.get().min(LARGEST_BATCH) as usize),
            ends: RowSet::new(self.dealer.end_width()),
            counts: Vec::new(),
            summary: Summary::default(),
        })
    }
}

struct Sampler<'a> {
    chunks: &'a SampleChunks,
    batches: Box<dyn Batches + 'a>,
    ends: RowSet,
    /// The deals that came to each of the ends.
    counts: Vec<u64>,
    summary: Summary,
}

impl Worker for Sampler<'_> {
    fn run(&mut self, chunk: u64) -> u64 {
        self.run_in_time(chunk, Control::default()).expect("nothing stops it")
    }

    fn run_in_time(&mut self, chunk: u64, control: Control) -> Option<u64> {
        let later =
            |deadlines: Deadlines| Deadlines { own: deadlines.last + OVERTIME, last: deadlines.last + OVERTIME };
        let control = Control { deadlines: control.deadlines.map(later), ..control };
        let settings = self.chunks.request.settings;
        let chunk_size = self.chunks.chunk_size.get();
        let size = chunk_size.min(settings.samples() - chunk * chunk_size);
        let mut words = RandomWords::new(settings.generator(), settings.seed(), chunk);
        let (mut wanted, mut misses) = (size, 0);
        while wanted > 0 && self.summary.fault().is_none() {
            match self.batches.next(&mut words, wanted, control)? {
                Ok(_) if misses > MOST_MISSES => self.summary.merge(Summary::of_fault(Summary::NEVER_MET)),
                Ok(accepted) => {
                    for row in accepted.rows.iter() {
                        let end = self.ends.insert(row);
                        self.counts.resize(self.ends.len(), 0);
                        self.counts[end] += 1;
                    }
                    misses = if accepted.rows.is_empty() { misses + accepted.attempts } else { 0 };
                    wanted -= accepted.rows.len() as u64;
                    self.summary.attempts += &accepted.attempts.into();
                }
                Err(code) => self.summary.merge(Summary::of_fault(code)),
            }
        }
        Some(size)
    }

    fn held_rows(&self) -> usize {
        self.ends.len()
    }

    fn take(&mut self) -> Summary {
        let dealer = &self.chunks.dealer;
        let ends = std::mem::replace(&mut self.ends, RowSet::new(dealer.end_width()));
        for (row, count) in ends.rows().iter().zip(self.counts.drain(..)) {
            self.chunks.aggregation.fold_all(&dealer.outputs(row).0, &count.into(), &mut self.summary);
        }
        std::mem::take(&mut self.summary)
    }
}

//! Samples of a staged deal. A chunk is a fixed number of deals that meet `given`, from generators of its own.

mod contest;
mod lookahead;
mod pilot;
mod player;
mod walk;

use std::num::NonZeroU64;
use std::sync::Arc;

use super::meter::{Meter, Outcome, Stop};
use super::rows::{RowSet, Rows};
use super::tree::{Detail, Trees};
use crate::base::control::Control;
use crate::base::error::Result;
use crate::base::number::Number;
use crate::base::units::roughly;
use crate::base::vector::Level;
use crate::engine::cost::Cost;
use crate::engine::job::Job;
use crate::engine::plan::{Plan, SampleOutline, TechniqueName, Work};
use crate::engine::request::{ASKED_BUDGET, Request};
use crate::engine::sample::{FIRST_STREAM, LATEST_STREAM, RandomWords, SingleWords};
use crate::engine::tally::{Aggregation, Purpose, Summary};
use crate::engine::work::{Chunks, Worker};
use crate::expr::graph::{Graph, NodeId};
use lookahead::Lookahead;
use player::{Foresight, Player};
use walk::{Deals, Walk};

const STAGED_SAMPLE: TechniqueName = TechniqueName::sampled("staged_sample", "sample");
pub const LOOKAHEAD: TechniqueName = TechniqueName::sampled("lookahead", "sample with lookahead");

/// Deals a game at random.
pub struct GameDealer {
    trees: Arc<Trees>,
    foresight: Arc<Foresight>,
    /// The deals that are made side by side. Which cards a seed gives depends on it.
    batch: usize,
    memory: u64,
}

impl GameDealer {
    pub fn new(job: &Job, outputs: &[NodeId], request: &Request) -> GameDealer {
        let trees = Arc::new(Trees::new(job, outputs, Detail::Merged));
        let lookaheads = Lookahead::all(&trees);
        // A chunk cannot be stopped, so it is shorter where a deal may take long.
        let batch_for = |lookahead: &Lookahead| {
            let most = if lookahead.is_race && lookaheads.len() > 1 { 1 } else { 32 };
            (32_768 / lookahead.continuations.next_power_of_two()).clamp(1, most)
        };
        let exact_batch = if trees.objectives.is_empty() { 4096 } else { 256 };
        let batch = lookaheads.iter().map(batch_for).min().unwrap_or(exact_batch);
        let foresight = Foresight::new(lookaheads, request.settings.seed());
        GameDealer { trees, foresight, batch, memory: request.memory_for_states() }
    }

    fn technique(&self) -> TechniqueName {
        if self.foresight.lookaheads.is_empty() { STAGED_SAMPLE } else { LOOKAHEAD }
    }

    pub fn begin(&self) -> Dealing<'_> {
        self.begin_with(Arc::clone(&self.foresight))
    }

    fn begin_with(&self, foresight: Arc<Foresight>) -> Dealing<'_> {
        Dealing { dealer: self, player: Player::new(Arc::clone(&self.trees), foresight) }
    }

    /// The outputs of a finished deal: those that are numbers, and those that are sets.
    pub fn outputs(&self, end: &[u64]) -> (Vec<Number>, Vec<crate::cards::CardSet>) {
        let Trees { game, play, .. } = &*self.trees;
        let layout = &play.end.layout;
        let sets =
            game.outputs.iter().filter(|&&node| game.graph.is_set(node)).filter_map(|&node| layout.offset_of(node));
        (play.end.values(end).split_off(1), sets.map(|offset| layout.cards(end, offset)).collect())
    }

    fn meets_given(&self, end: &[u64]) -> bool {
        let given = self.trees.game.given;
        self.trees.play.end.layout.offset_of(given).map_or(given == Graph::TRUE, |offset| end[offset] != 0)
    }
}

/// One thread's dealing.
pub struct Dealing<'a> {
    dealer: &'a GameDealer,
    player: Player,
}

/// The deals of one batch that meet `given`.
pub struct Accepted {
    /// States after the last step.
    pub rows: Rows,
    pub attempts: u64,
}

impl Dealing<'_> {
    fn deal(&mut self, deals: usize, words: &mut RandomWords, meter: &mut Meter) -> Outcome<Deals> {
        let trees = &self.dealer.trees;
        let mut luck = SingleWords::new(words, Level::current());
        let deals = Deals::new(0, Rows::repeated(trees.start.get(0), deals));
        Walk { luck: &mut luck, player: &mut self.player, meter }.finish(&trees.play, deals)
    }

    /// Deals one batch, up to the last deal that is `wanted`. The error is the code of a fault.
    pub fn next(&mut self, words: &mut RandomWords, wanted: u64) -> Result<Accepted, Number> {
        let dealer = self.dealer;
        let mut meter = Meter::new(ASKED_BUDGET, dealer.memory, Control::default());
        let deals = self.deal(dealer.batch, words, &mut meter).map_err(|stop| match stop {
            Stop::Fault(code) => code,
            Stop::TooLarge(step) => dealer.trees.game.steps[..=step]
                .iter()
                .rev()
                .find_map(|step| step.rule)
                .map_or(0, |rule| rule.too_large)
                .into(),
            Stop::Paused => unreachable!("it has no allowance, and is never cancelled"),
        })?;
        let mut accepted = Accepted { rows: Rows::new(deals.rows.width()), attempts: dealer.batch as u64 };
        for (row, deal) in deals.rows.iter().zip(deals.numbers).filter(|(row, _)| dealer.meets_given(row)) {
            accepted.rows.push(row);
            if accepted.rows.len() as u64 == wanted {
                accepted.attempts = deal as u64 + 1;
                break;
            }
        }
        Ok(accepted)
    }
}

/// `why` says why the job is not counted.
pub fn plan(job: &Job, request: &Request, why: &str, control: Control) -> Result<Plan> {
    let aggregation = Aggregation::new(job, Purpose::Sample);
    let dealer = GameDealer::new(job, &aggregation.outputs.concat(), request);
    let pilot = dealer.pilot(request, control)?;
    if let Some(code) = pilot.fault {
        let work = Work::Done(Summary::of_fault(code));
        return Ok(Plan::new(TechniqueName::FORMULA, "a trial deal goes wrong", Cost::ZERO, work));
    }

    let rejects = job.given != Graph::TRUE;
    let mut reasons = Vec::new();
    let technique = dealer.technique();
    if technique == LOOKAHEAD {
        reasons.push("options are compared on sampled continuations, so the player is only nearly best".to_owned());
    } else if !dealer.trees.objectives.is_empty() {
        reasons.push("the choices are made exactly".to_owned());
    }
    if rejects {
        reasons.push(format!(
            "about 1 drawn deal in {} is accepted",
            roughly(pilot.attempts as f64 / pilot.accepted as f64)
        ));
    }
    reasons.push(why.to_owned());

    let chunk_size = (dealer.batch as u64).try_into().expect("a batch has deals");
    let outline = SampleOutline { chunk_size, frame: Number::ONE, rejects, stream: FIRST_STREAM };
    let cost = pilot.cost(request.settings.samples());
    let request = *request;
    let work = Work::chunks(move || SampleChunks { dealer, aggregation, request, chunk_size });
    let plan = Plan::new(technique, reasons.join("; "), cost, work);
    Ok(Plan { sample: Some(outline), ..plan })
}

/// The work of an earlier plan. `None` if that had another sampler.
pub fn work(job: &Job, request: &Request, technique: &str, outline: &SampleOutline) -> Option<Work> {
    let aggregation = Aggregation::new(job, Purpose::Sample);
    let dealer = GameDealer::new(job, &aggregation.outputs.concat(), request);
    let is_own = technique == dealer.technique().stored && (FIRST_STREAM..=LATEST_STREAM).contains(&outline.stream);
    let chunks = SampleChunks { dealer, aggregation, request: *request, chunk_size: outline.chunk_size };
    is_own.then(|| Work::chunks(|| chunks))
}

struct SampleChunks {
    dealer: GameDealer,
    aggregation: Aggregation,
    request: Request,
    chunk_size: NonZeroU64,
}

impl Chunks for SampleChunks {
    fn count(&self) -> u64 {
        self.request.settings.samples().div_ceil(self.chunk_size.get())
    }

    fn worker(&self) -> Box<dyn Worker + '_> {
        Box::new(Sampler {
            chunks: self,
            dealing: self.dealer.begin(),
            ends: RowSet::new(self.dealer.trees.play.end.layout.width),
            counts: Vec::new(),
            summary: Summary::default(),
        })
    }
}

struct Sampler<'a> {
    chunks: &'a SampleChunks,
    dealing: Dealing<'a>,
    ends: RowSet,
    /// The deals that came to each of the ends.
    counts: Vec<u64>,
    summary: Summary,
}

impl Worker for Sampler<'_> {
    fn run(&mut self, chunk: u64) -> u64 {
        let settings = self.chunks.request.settings;
        let chunk_size = self.chunks.chunk_size.get();
        let size = chunk_size.min(settings.samples() - chunk * chunk_size);
        let mut words = RandomWords::new(settings.generator(), settings.seed(), chunk);
        let mut wanted = size;
        while wanted > 0 && self.summary.fault().is_none() {
            match self.dealing.next(&mut words, wanted) {
                Ok(accepted) => {
                    for row in accepted.rows.iter() {
                        let end = self.ends.insert(row);
                        self.counts.resize(self.ends.len(), 0);
                        self.counts[end] += 1;
                    }
                    wanted -= accepted.rows.len() as u64;
                    self.summary.attempts += &accepted.attempts.into();
                }
                Err(code) => self.summary.merge(Summary::of_fault(code)),
            }
        }
        size
    }

    fn held_rows(&self) -> usize {
        self.ends.len()
    }

    fn take(&mut self) -> Summary {
        let end = &self.chunks.dealer.trees.play.end;
        let ends = std::mem::replace(&mut self.ends, RowSet::new(end.layout.width));
        for (row, count) in ends.rows().iter().zip(self.counts.drain(..)) {
            // The first value is that of `given`.
            self.chunks.aggregation.fold_all(&end.values(row)[1..], &count.into(), &mut self.summary);
        }
        std::mem::take(&mut self.summary)
    }
}

//! Plans a sample: by rejection where `given` is common, and by a direct draw where it is rare.
//!
//! This choice decides which deals are drawn, so a change to it or to its costs needs a new stream.

use num_traits::Zero;

use super::generator::{FIRST_STREAM, LATEST_STREAM};
use super::streams::{is_retired, proposal_for};
use super::{DealSource, SampleChunks};
use crate::base::control::Control;
use crate::base::error::{BadInput, Result};
use crate::base::units::roughly;
use crate::engine::EngineError;
use crate::engine::convolve::{DirectDraw, WorkBudget, best_direct_draw};
use crate::engine::cost::Cost;
use crate::engine::job::Job;
use crate::engine::plan::{Plan, SampleOutline, TechniqueName, Work};
use crate::engine::request::Request;
use crate::scenario::Method;

const REJECTION: TechniqueName = TechniqueName::sampled("sample", "sample");
const DIRECT_DRAW: TechniqueName = TechniqueName::sampled("direct_sample", "draw directly");

/// Modelled nanoseconds for a first look at the acceptance rate, and for a thorough one.
const QUICK_PILOT: f64 = 1e6;
const FULL_PILOT: f64 = 5e8;
/// Rejection that wastes less than this for each accepted deal cannot be beaten by a direct draw.
const CHEAP_REJECTION: f64 = 300.0;
/// What the tables of a direct draw may take. It is fixed, as `--max-memory` must not change a sample.
const DRAW_BUDGET: f64 = 2e9;
const DRAW_MEMORY: u64 = 32 << 20;
/// Below this rate of acceptance a long run is taken for a mistake.
const RARE: f64 = 1e-4;
/// Such a run is refused if it would take so many times its budget.
const OVERRUN: f64 = 2.0;
/// How much longer a sample takes than the sum of its steps.
const SLOWNESS: f64 = 2.0;

impl DealSource {
    /// `None` if counting shows that there are no deals.
    pub fn cheapest(job: &Job, request: &Request, control: Control) -> Option<DealSource> {
        if let Some(proposal) = proposal_for(job, request) {
            return Some(DealSource::packed(job, proposal, FULL_PILOT));
        }
        if request.settings.method() == Method::Reject || !job.layout().ranges.is_empty() {
            return Some(DealSource::new(job, None, FULL_PILOT));
        }
        let rejection = DealSource::new(job, None, QUICK_PILOT);
        if !rejection.rejects || rejection.cost() * (1.0 - rejection.pilot.rate()) < CHEAP_REJECTION {
            return Some(rejection);
        }
        let direct = match direct_draw(job, control) {
            Some(draw) if draw.deals.is_zero() => return None,
            Some(draw) => Some(DealSource::new(job, Some(draw), FULL_PILOT)),
            None => None,
        };
        if direct.as_ref().is_some_and(|direct| !direct.rejects && direct.cost() <= rejection.cost()) {
            return direct;
        }
        let rejection = DealSource::new(job, None, FULL_PILOT);
        Some(direct.filter(|direct| direct.cost() < rejection.cost()).unwrap_or(rejection))
    }

    pub fn has_met_no_deal(&self) -> bool {
        self.pilot.accepted == 0
    }

    /// About what finding the source took.
    pub fn planning_cost(&self) -> Cost {
        let pilot = self.pilot.rows as f64 * (self.dealing_cost() + self.program.cost());
        Cost::nanoseconds(if self.draw.is_some() { pilot + DRAW_BUDGET / 20.0 } else { pilot })
    }

    fn cost_of_sample(&self, request: &Request) -> Cost {
        Cost::nanoseconds(self.cost() * SLOWNESS * request.settings.samples() as f64)
    }

    /// Refuses a condition that is too rare.
    pub fn check_rate(&self, request: &Request) -> Result<()> {
        let pilot = self.pilot;
        if self.has_met_no_deal() {
            return Err(EngineError::never_met(pilot.attempts));
        }
        if pilot.rate() < RARE && self.cost_of_sample(request) > request.sample_budget() * OVERRUN {
            let (one_in, time) = (roughly(1.0 / pilot.rate()), self.cost_of_sample(request).to_string());
            let error = EngineError::TooRare { one_in, samples: request.settings.samples(), time };
            return Err(error.error().help("say how many samples you want with `--samples`, or try `--method exact`"));
        }
        Ok(())
    }

    /// `why` says why the job is not counted.
    pub fn into_plan(self, request: &Request, why: &str, stream: u32) -> Plan {
        let cost = self.cost_of_sample(request);
        let mut reasons = Vec::new();
        if let Some(draw) = &self.draw {
            let part = if self.rejects { "part of `given`" } else { "`given`" };
            reasons.push(format!("deals are drawn {0} by {0} among those that meet {part}", draw.block_name));
        }
        if self.rejects {
            reasons.push(format!("about 1 drawn deal in {} is accepted", roughly(1.0 / self.pilot.rate())));
        }
        reasons.push(why.to_owned());

        let technique = if self.draw.is_some() { DIRECT_DRAW } else { REJECTION };
        let chunk_size = self.chunk_size().try_into().expect("a power of two is not zero");
        let outline = SampleOutline { chunk_size, frame: self.frame.clone().into(), rejects: self.rejects, stream };
        let settings = request.settings;
        let work = Work::chunks(move || SampleChunks { source: self, settings, chunk_size });
        Plan { sample: Some(outline), ..Plan::new(technique, reasons.join("; "), cost, work) }
    }
}

/// The work of an earlier plan. `None` if that had a sampler which this release lacks.
pub fn work(job: &Job, request: &Request, technique: &str, outline: &SampleOutline, control: Control) -> Option<Work> {
    if !(FIRST_STREAM..=LATEST_STREAM).contains(&outline.stream) || is_retired(outline.stream, job, request) {
        return None;
    }
    // The outline has all that a pilot run would tell, so the pilot gets a budget of 0.
    let source = if technique == DIRECT_DRAW.stored {
        DealSource::new(job, Some(direct_draw(job, control).filter(|draw| !draw.deals.is_zero())?), 0.0)
    } else if technique == REJECTION.stored {
        match proposal_for(job, &Request { stream: Some(outline.stream), ..*request }) {
            Some(proposal) => DealSource::packed(job, proposal, 0.0),
            None => DealSource::new(job, None, 0.0),
        }
    } else {
        return None;
    };
    let fits = outline.frame == source.frame.clone().into() && outline.rejects == source.rejects;
    let chunks = SampleChunks { source, settings: request.settings, chunk_size: outline.chunk_size };
    fits.then(|| Work::chunks(|| chunks))
}

fn direct_draw(job: &Job, control: Control) -> Option<DirectDraw> {
    let mut budget = WorkBudget::new(DRAW_BUDGET, DRAW_MEMORY);
    best_direct_draw(&job.graph, &job.deck, &job.graph.conjuncts(job.given), &mut budget, control)
}

//! Plans a sample: by rejection where `given` is common, and by a direct draw where it is rare.
//!
//! This choice decides which deals are drawn, so a change to it or to its costs needs a new stream.

use num_traits::Zero;

use super::generator::PACKING_STREAM;
use super::packing::cheapest_scheme;
use super::{SampleChunks, Supply};
use crate::base::control::Control;
use crate::base::error::{BadInput, Result};
use crate::base::units::roughly;
use crate::engine::EngineError;
use crate::engine::convolve::{Budget, drawer};
use crate::engine::cost::{Cost, Price};
use crate::engine::job::Job;
use crate::engine::plan::{MethodName, Plan, SampleOutline, Work};
use crate::engine::request::Request;
use crate::scenario::Approach;

pub const REJECTION: MethodName = MethodName { stored: "sample", shown: "sample", is_exact: false };
pub const DIRECT_DRAW: MethodName = MethodName { stored: "direct_sample", shown: "draw directly", is_exact: false };

/// Nominal nanoseconds for a first look at the acceptance rate, and for a thorough one.
const QUICK_PILOT: f64 = 1e6;
const FULL_PILOT: f64 = 5e8;
/// Rejection that wastes less than this for each accepted deal cannot be beaten by a direct draw.
const CHEAP_REJECTION: f64 = 300.0;
/// What the tables of a direct draw may take. It is fixed, as `--max-memory` must not change a sample.
const DRAW_BUDGET: f64 = 2e9;
const DRAW_MEMORY: u64 = 32 << 20;
/// Below this rate of acceptance a long run is taken for a mistake.
const RARE: f64 = 1e-4;
/// How much longer than its nominal cost a sample takes.
const SLOWNESS: f64 = 2.0;

impl Supply {
    /// `None` if counting shows that there are no deals.
    pub fn cheapest(job: &Job, request: &Request, control: Control) -> Option<Supply> {
        if request.allows_stream(PACKING_STREAM)
            && request.settings.method() != Approach::Reject
            && let Some(scheme) = cheapest_scheme(job.layout())
        {
            return Some(Supply::packed(job, scheme, FULL_PILOT));
        }
        if request.settings.method() == Approach::Reject || !job.layout().ranges.is_empty() {
            return Some(Supply::new(job, None, FULL_PILOT));
        }
        let rejection = Supply::new(job, None, QUICK_PILOT);
        if !rejection.rejects || rejection.cost() * (1.0 - rejection.pilot.rate()) < CHEAP_REJECTION {
            return Some(rejection);
        }
        let conditions = job.graph.conjuncts(job.given);
        let mut budget = Budget::new(DRAW_BUDGET, DRAW_MEMORY);
        let direct = match drawer(&job.graph, &job.deck, &conditions, &mut budget, control) {
            Some(draw) if draw.deals.is_zero() => return None,
            Some(draw) => Some(Supply::new(job, Some(draw), FULL_PILOT)),
            None => None,
        };
        if direct.as_ref().is_some_and(|direct| !direct.rejects && direct.cost() <= rejection.cost()) {
            return direct;
        }
        let rejection = Supply::new(job, None, FULL_PILOT);
        Some(direct.filter(|direct| direct.cost() < rejection.cost()).unwrap_or(rejection))
    }

    pub fn has_met_no_deal(&self) -> bool {
        self.pilot.accepted == 0
    }

    /// About what finding the supply took.
    pub fn planning_cost(&self) -> Cost {
        let pilot = self.pilot.rows as f64 * (self.dealing_cost() + self.program.cost());
        Cost::nanoseconds(if self.draw.is_some() { pilot + DRAW_BUDGET / 20.0 } else { pilot })
    }

    fn cost_of_sample(&self, request: &Request) -> Cost {
        Cost::nanoseconds(self.cost() * request.settings.samples() as f64)
    }

    /// Refuses a condition that is too rare.
    pub fn check_rate(&self, request: &Request) -> Result<()> {
        let pilot = self.pilot;
        if self.has_met_no_deal() {
            return Err(EngineError::never_met(pilot.attempts));
        }
        if pilot.rate() < RARE && self.cost_of_sample(request) > request.sample_budget() {
            let (one_in, time) = (roughly(1.0 / pilot.rate()), self.cost_of_sample(request).to_string());
            let error = EngineError::TooRare { one_in, samples: request.settings.samples(), time };
            return Err(error.error().help("say how many samples you want with `--samples`, or try `--method exact`"));
        }
        Ok(())
    }

    /// `why` says why the job is not counted.
    pub fn into_plan(self, request: &Request, why: &str) -> Plan {
        let nominal = self.cost_of_sample(request);
        let mut reasons = Vec::new();
        if let Some(draw) = &self.draw {
            let part = if self.rejects { "part of `given`" } else { "`given`" };
            reasons.push(format!("deals are drawn {0} by {0} among those that meet {part}", draw.block_name));
        }
        if self.rejects {
            reasons.push(format!("about 1 drawn deal in {} is accepted", roughly(1.0 / self.pilot.rate())));
        }
        reasons.push(why.to_owned());

        let method = if self.draw.is_some() { DIRECT_DRAW } else { REJECTION };
        let outline = SampleOutline {
            chunk_size: self.chunk_size().try_into().expect("a power of two is not zero"),
            frame: self.frame.clone().into(),
            rejects: self.rejects,
            stream: self.stream(),
        };
        let settings = request.settings;
        let work = Work::chunks(move || SampleChunks { supply: self, settings });
        let price = Price { nominal, expected: nominal * SLOWNESS };
        Plan { sample: Some(outline), ..Plan::new(method, reasons.join("; "), price, work) }
    }
}

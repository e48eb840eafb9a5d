//! Plans a sample: by rejection where `given` is common, and by a direct draw where it is rare.

use std::sync::Arc;

use num_traits::Zero;

use super::exact::{self, Refusal};
use super::{AUTO_BUDGET, EXACT_BUDGET, Explanation, Plan, Request, Technique, Way};
use crate::base::error::{BadInput, Result};
use crate::base::units::{duration, grouped, roughly};
use crate::engine::EngineError;
use crate::engine::convolve::{Budget, drawer};
use crate::engine::job::Job;
use crate::engine::sample::Source;
use crate::engine::work::execute_all;
use crate::expr::graph::Graph;
use crate::scenario::{Method, Settings};

/// Nanoseconds for a first look at the acceptance rate, and for a thorough one.
const QUICK_PILOT: f64 = 1e6;
const FULL_PILOT: f64 = 5e8;
/// Rejection that wastes less than this for each accepted deal cannot be beaten by a direct draw.
const CHEAP_REJECTION: f64 = 300.0;
/// What the tables of a direct draw may take. It is fixed, as `--max-memory` must not change a sample.
const DRAW_BUDGET: f64 = 2e9;
const DRAW_MEMORY: u64 = 32 << 20;
/// Below this rate of acceptance a long run is taken for a mistake.
const RARE: f64 = 1e-4;
/// Ten minutes: how long such a run may take if nobody has said how many samples they want.
const UNASKED_BUDGET: f64 = 600e9;

const IMPOSSIBLE: &str = "counting shows that no deal meets `given`";

/// The cheapest source of deals; `None` if counting shows that there are none.
fn source(job: &Job, method: Method) -> Option<Source> {
    if method == Method::Reject || !job.layout().ranges.is_empty() {
        return Some(Source::new(job, None, FULL_PILOT));
    }
    let rejection = Source::new(job, None, QUICK_PILOT);
    if !rejection.rejects || rejection.cost() * (1.0 - rejection.pilot.rate()) < CHEAP_REJECTION {
        return Some(rejection);
    }
    let conditions = job.graph.conjuncts(job.given);
    let direct = match drawer(&job.graph, &job.deck, &conditions, &mut Budget::new(DRAW_BUDGET, DRAW_MEMORY)) {
        Some(draw) if draw.deals.is_zero() => return None,
        draw => draw.map(|draw| Source::new(job, Some(draw), FULL_PILOT)),
    };
    if direct.as_ref().is_some_and(|direct| !direct.rejects && direct.cost() <= rejection.cost()) {
        return direct;
    }
    let rejection = Source::new(job, None, FULL_PILOT);
    Some(direct.filter(|direct| direct.cost() < rejection.cost()).unwrap_or(rejection))
}

/// `refusal` says why the job is not counted, if that was tried.
pub fn plan(job: &Job, request: &Request, refusal: Option<Refusal>) -> Result<Plan> {
    let Some(source) = source(job, request.settings.method()) else { return Ok(Plan::impossible(IMPOSSIBLE)) };
    if source.pilot.accepted == 0 {
        if is_impossible(job, request)? {
            return Ok(Plan::impossible(IMPOSSIBLE));
        }
        let help = "make the rare cards known in `[deal]`, loosen the condition, or try `--method exact`";
        return Err(EngineError::NeverMet(grouped(&source.pilot.attempts.to_string())).error().help(help));
    }
    let (samples, rate) = (request.settings.samples(), source.pilot.rate());
    let cost = source.cost() * samples as f64;
    if rate < RARE
        && !request.is_patient
        && cost > if request.settings.samples.is_some() { EXACT_BUDGET } else { UNASKED_BUDGET }
    {
        let error = EngineError::TooRare { one_in: roughly(1.0 / rate), samples, time: duration(cost * 1e-9) };
        return Err(error.error().help("say how many samples you want with `--samples`, or try `--method exact`"));
    }
    let mut reasons = Vec::new();
    if let Some(draw) = &source.draw {
        let part = if source.rejects { "part of `given`" } else { "`given`" };
        reasons.push(format!("deals are drawn {0} by {0} among those that meet {part}", draw.unit));
    }
    if source.rejects {
        reasons.push(format!("about 1 drawn deal in {} is accepted", roughly(1.0 / rate)));
    }
    let obstacle = refusal.as_ref().and_then(|refusal| refusal.obstacle);
    reasons.push(refusal.map_or_else(|| "sampling was asked for".to_owned(), |refusal| refusal.reason));
    let technique = if source.draw.is_some() { Technique::DirectSample } else { Technique::Sample };
    let explanation = Explanation { obstacle, ..Explanation::new(technique, reasons.join("; "), cost) };
    Ok(Plan { explanation, way: Way::Sample(Arc::new(source)) })
}

/// Whether a quick count of `given` alone finds no deal.
fn is_impossible(job: &Job, request: &Request) -> Result<bool> {
    let job = job.part(&[], Graph::FALSE);
    let request = Request { settings: Settings { method: Some(Method::Exact), ..request.settings }, ..*request };
    let Ok(plan) = exact::plan(&job, &request, AUTO_BUDGET) else { return Ok(false) };
    Ok(execute_all(&*plan.into_work(&job, &request))?.deals.is_zero())
}

//! Plans a sample, and refuses one whose condition is too rare.

use std::sync::Arc;

use super::exact::{self, Refusal};
use super::{AUTO_BUDGET, EXACT_BUDGET, Explanation, Plan, Request, Technique, Way};
use crate::base::error::{BadInput, Result};
use crate::base::units::{duration, roughly};
use crate::engine::EngineError;
use crate::engine::job::Job;
use crate::engine::sample::Source;
use crate::engine::tally::Summary;
use crate::engine::work::execute;
use crate::scenario::{Method, Settings};

/// Below this rate of acceptance a long run is taken for a mistake.
const RARE: f64 = 1e-4;
/// Ten minutes: how long such a run may take if nobody has said how many samples they want.
const UNASKED_BUDGET: f64 = 600e9;

/// `refusal` says why the job is not counted, if that was tried.
pub fn plan(job: &Job, request: &Request, refusal: Option<Refusal>) -> Result<Plan> {
    let source = Source::new(job);
    if source.pilot.accepted == 0 {
        if is_impossible(job, request)? {
            let explanation = Explanation::new(Technique::Formula, "counting shows that no deal meets `given`", 0.0);
            return Ok(Plan { explanation, way: Way::Known(Summary::default()) });
        }
        let help = "make the rare cards known in `[deal]`, loosen the condition, or try `--method exact`";
        return Err(EngineError::NeverMet(source.pilot.attempts).error().help(help));
    }
    let (samples, rate) = (request.settings.samples(), source.pilot.rate());
    let cost = source.cost() * samples as f64;
    if rate < RARE && cost > if request.settings.samples.is_some() { EXACT_BUDGET } else { UNASKED_BUDGET } {
        let error = EngineError::TooRare { one_in: roughly(1.0 / rate), samples, time: duration(cost * 1e-9) };
        return Err(error.error().help("say how many samples you want with `--samples`, or try `--method exact`"));
    }
    let obstacle = refusal.as_ref().and_then(|refusal| refusal.obstacle);
    let mut reason = refusal.map_or_else(|| "sampling was asked for".to_owned(), |refusal| refusal.reason);
    if source.rejects {
        reason += &format!("; about 1 drawn deal in {} meets `given`", roughly(1.0 / rate));
    }
    let explanation = Explanation { obstacle, ..Explanation::new(Technique::Sample, reason, cost) };
    Ok(Plan { explanation, way: Way::Sample(Arc::new(source)) })
}

/// Whether a quick count of `given` alone finds no deal.
fn is_impossible(job: &Job, request: &Request) -> Result<bool> {
    let job = job.of_given(job.given);
    let request = Request { settings: Settings { method: Some(Method::Exact), ..request.settings }, ..*request };
    let Ok(plan) = exact::plan(&job, &request, AUTO_BUDGET) else { return Ok(false) };
    let (work, mut summary) = (plan.into_work(&job, &request), Summary::default());
    execute(&*work, 0..work.chunks(), &mut summary, &|_| ())?;
    Ok(summary.deals.is_zero())
}

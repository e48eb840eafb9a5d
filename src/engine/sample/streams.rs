//! Which stream a sample's deals belong to, and so how its ranges are drawn.
//!
//! Ranges are packed if there are several, or if one has more than two cards. They are drawn plainly under
//! `--method reject`, for the command `deal`, and if their weights as whole numbers add up to 2^32 or more.

use super::generator::{FIRST_STREAM, PACKING_STREAM, RETIRED_STREAM};
use super::packing::Proposal;
use crate::base::error::{BadInput, Result};
use crate::cards::HandRange;
use crate::engine::EngineError;
use crate::engine::job::Job;
use crate::engine::request::Request;
use crate::scenario::Method;

/// Whether the latest stream packs the job's ranges.
fn is_packed(job: &Job, request: &Request) -> bool {
    let is_light = |range: &HandRange| range.total_weight() < 1 << 32;
    (job.layout().ranges.len() > 1 || job.layout().has_large_hands())
        && job.layout().ranges.iter().all(|(_, range)| is_light(range))
        && request.settings.method() != Method::Reject
}

/// How the ranges are dealt together, if they are.
pub fn proposal_for(job: &Job, request: &Request) -> Option<Proposal> {
    (request.allows_stream(PACKING_STREAM) && is_packed(job, request)).then(|| Proposal::new(job.layout())).flatten()
}

/// Whether `stream` had a sampler for the job that has gone.
pub fn is_retired(stream: u32, job: &Job, request: &Request) -> bool {
    (RETIRED_STREAM..PACKING_STREAM).contains(&stream) && is_packed(job, request) && !job.layout().has_large_hands()
}

/// The stream of a new sample. It is an error if `--stream` asks for deals that this release cannot repeat.
pub fn stream_of_new_sample(job: &Job, request: &Request) -> Result<u32> {
    match request.stream.filter(|&latest| latest < PACKING_STREAM) {
        // Earlier streams gave large hands another cost, so even a plain sample of them has other chunks there.
        None if is_packed(job, request) || job.layout().has_large_hands() => Ok(PACKING_STREAM),
        Some(stream) if is_retired(stream, job, request) || job.layout().has_large_hands() => {
            let help = format!(
                "leave out `--stream`; or repeat the old result with a release whose latest stream is {}",
                stream.min(RETIRED_STREAM)
            );
            Err(EngineError::RetiredStream(stream).error().help(help))
        }
        _ => Ok(FIRST_STREAM),
    }
}

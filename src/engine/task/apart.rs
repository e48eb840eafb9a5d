//! Counts the measures and the summands that a job's plan sets apart, each group as a job of its own.

use itertools::Itertools;

use super::key::{key_of_counted, key_of_summands};
use super::tallies::foreign_work;
use crate::base::error::Result;
use crate::engine::EngineError;
use crate::engine::drive::{Drive, Driven, Started};
use crate::engine::job::Job;
use crate::engine::ledger::Outline;
use crate::engine::request::Request;
use crate::engine::sample::SUMMAND_STREAM;
use crate::engine::summands::Summands;

/// The share of a job's progress that is made by what is counted apart, if a sample follows.
const SHARE_OF_COUNTED: f64 = 0.5;

/// A job whose counts are made, and whose own chunks are still to be run.
pub struct Prepared {
    pub started: Started,
    /// The share of the progress that is left.
    pub share: f64,
    pub measures: Vec<CountedGroup>,
    /// `None` if no sum is taken apart.
    pub summands: Option<Summands>,
    pub of_summands: Vec<CountedGroup>,
}

pub struct CountedGroup {
    /// Places among the job's measures, or among its summands.
    pub places: Vec<usize>,
    pub key: String,
    pub driven: Driven,
}

/// Plans the job, and makes its counts. A group of measures that turns out too large stays sampled.
pub fn prepare(drive: &Drive) -> Result<Prepared> {
    let started = drive.start()?;
    let outline = started.driven.outline.clone();
    let groups = outline.counted.len() + outline.summands.len();
    let share_of_counted = share_of_counted(&outline);
    let counting = Drive { control: drive.control.for_part(share_of_counted / groups.max(1) as f64), ..*drive };

    let summands = (!outline.summands.is_empty()).then(|| Summands::of(drive.job));
    let of_summands = match &summands {
        Some(summands) => count_groups(&counting, &summands.job, &outline.summands, key_of_summands)?,
        None => Vec::new(),
    };
    let measures = count_groups(&counting, drive.job, &outline.counted, key_of_counted)?;

    let lacks_a_summand = of_summands.len() < outline.summands.len();
    let lacks_a_measure = measures.len() < outline.counted.len() && !outline.is_sample();
    if summands.is_some() && (lacks_a_summand || lacks_a_measure) {
        // No sample stands in for that count, so the job is planned again with its sums whole.
        let request = Request { stream: Some(SUMMAND_STREAM - 1), ..*drive.request };
        return prepare(&Drive { request: &request, ..*drive });
    }
    Ok(Prepared { started, share: 1.0 - share_of_counted, measures, summands, of_summands })
}

fn share_of_counted(outline: &Outline) -> f64 {
    match outline.counted.is_empty() && outline.summands.is_empty() {
        true => 0.0,
        false if outline.is_sample() => SHARE_OF_COUNTED,
        false => 1.0,
    }
}

/// Counts these groups of the measures of `job`, and leaves out those that turn out too large.
fn count_groups(
    drive: &Drive,
    job: &Job,
    groups: &[Vec<usize>],
    key_of: fn(&str, &[usize]) -> String,
) -> Result<Vec<CountedGroup>> {
    if !groups.iter().flatten().all_unique() || groups.iter().flatten().any(|&place| place >= job.measures.len()) {
        return Err(foreign_work());
    }
    let request = Request { must_count: true, ..*drive.request };
    let mut counted = Vec::new();
    for places in groups {
        let (part, key) = (job.of_measures(places), key_of(drive.key, places));
        let own = Drive { job: &part, key: &key, request: &request, ..*drive };
        match own.start().and_then(|started| own.finish(started, &|_| false)) {
            Ok(driven) => counted.push(CountedGroup { places: places.clone(), key, driven }),
            Err(error)
                if matches!(error.cause(), Some(EngineError::Hopeless { .. } | EngineError::TooManyStates(_))) => {}
            Err(error) => return Err(error),
        }
    }
    Ok(counted)
}

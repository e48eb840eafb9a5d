//! Counts the measures and the summands that a job's plan sets apart, each group as a job of its own.

use crate::base::error::Result;
use crate::engine::EngineError;
use crate::engine::job::Job;
use crate::engine::request::Request;
use crate::engine::runner::{JobProgress, JobRunner, StartedJob};
use crate::engine::stored::Cut;
use crate::engine::summands::Summands;

/// The share of a job's progress that is made by what is counted apart, if a sample follows.
const SHARE_OF_COUNTED: f64 = 0.5;

/// A job whose counts are made, and whose own chunks are still to be run.
pub struct Prepared {
    pub started: StartedJob,
    pub measures: Vec<CountedGroup>,
    /// `None` if no sum is taken apart.
    pub summands: Option<Summands>,
    pub of_summands: Vec<CountedGroup>,
}

pub struct CountedGroup {
    /// Places among the job's measures, or among its summands.
    pub indices: Vec<usize>,
    /// What its records are stored under, beside the job's key.
    pub apart: String,
    pub progress: JobProgress,
}

/// Plans the job, and makes its counts. A group of measures that turns out too large stays sampled.
pub fn prepare(runner: &JobRunner) -> Result<Prepared> {
    let mut started = runner.start()?;
    let cut = started.progress.cut.clone();
    let groups = cut.counted.len() + cut.summands.len();
    let share_of_counted = share_of_counted(&cut);
    let counting = JobRunner { control: runner.control.for_part(share_of_counted / groups.max(1) as f64), ..*runner };

    let summands = (!cut.summands.is_empty()).then(|| Summands::of(runner.job));
    let of_summands = match &summands {
        Some(summands) => count_groups(&counting, &summands.job, &cut.summands, "summands")?,
        None => Vec::new(),
    };
    let measures = count_groups(&counting, runner.job, &cut.counted, "measures")?;

    let lacks_a_summand = of_summands.len() < cut.summands.len();
    let lacks_a_measure = measures.len() < cut.counted.len() && !cut.is_sample();
    if summands.is_some() && (lacks_a_summand || lacks_a_measure) {
        // No sample stands in for that count, so the job is planned again with its sums whole.
        let request = Request { keeps_sums_whole: true, ..*runner.request };
        return prepare(&JobRunner { request: &request, ..*runner });
    }
    // A count that was abandoned is not tried again when the sample goes on, or when its shards are merged.
    started.progress.cut.counted = measures.iter().map(|group| group.indices.clone()).collect();
    started.share *= 1.0 - share_of_counted;
    Ok(Prepared { started, measures, summands, of_summands })
}

fn share_of_counted(cut: &Cut) -> f64 {
    match cut.counted.is_empty() && cut.summands.is_empty() {
        true => 0.0,
        false if cut.is_sample() => SHARE_OF_COUNTED,
        false => 1.0,
    }
}

/// Counts these groups of the measures of `job`, and leaves out those that turn out too large. `what` names
/// them in stored work.
fn count_groups(runner: &JobRunner, job: &Job, groups: &[Vec<usize>], what: &str) -> Result<Vec<CountedGroup>> {
    if !job.has_measures(&groups.concat()) {
        return Err(EngineError::foreign_work());
    }
    let request = Request { must_count: true, ..*runner.request };
    let mut counted = Vec::new();
    for indices in groups {
        let (part, store) = (job.of_measures(indices), runner.store.apart(what, indices));
        let own = JobRunner { job: &part, store: &store, request: &request, ..*runner };
        match own.start().and_then(|started| own.finish(started, &|_| false)) {
            Ok(progress) => counted.push(CountedGroup { indices: indices.clone(), apart: store.apart, progress }),
            Err(error) if error.cause().is_some_and(EngineError::is_too_large_to_count) => {}
            Err(error) => return Err(error),
        }
    }
    Ok(counted)
}

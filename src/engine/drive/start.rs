//! Finds the plan to go on with: that of the stored work, or else a new one.

use std::sync::Arc;

use itertools::Itertools;

use super::strides::Halt;
use super::{Drive, Driven};
use crate::base::error::{BadInput, Result};
use crate::engine::EngineError;
use crate::engine::ledger::{Extent, Outline, Record, StoredExplanation};
use crate::engine::plan::{CountedMeasures, MethodName, Plan, SampleOutline, Work};
use crate::engine::planner::{Planner, method_stored_as};
use crate::engine::request::Request;
use crate::engine::work::{Chained, Chunks};

/// A job whose chunks are listed.
pub struct Started {
    pub driven: Driven,
    /// `None` if the records hold it all.
    pub(super) work: Option<Chained>,
    /// The share of the job's progress that its chunks make.
    pub(super) share: f64,
}

/// A plan whose strides are done, so that only chunks are left.
struct Listed {
    outline: Outline,
    work: Chained,
    share: f64,
}

impl Drive<'_> {
    pub fn start(&self) -> Result<Started> {
        let mut records = self.records(self.key);
        records.retain(|record| record.plan.stream().is_none_or(|stream| self.request.allows_stream(stream)));
        let outlines = records.iter().map(|record| &record.plan).dedup_by(|a, b| a.matches(b)).collect_vec();
        // Work of an earlier stream beside that of a later one was asked for by its number, and so comes second.
        let latest = outlines.iter().filter_map(|outline| outline.stream()).max();
        let (outlines, earlier): (Vec<_>, Vec<_>) =
            outlines.into_iter().partition(|outline| outline.stream().is_none() || outline.stream() == latest);
        for outline in outlines.iter().chain(&earlier) {
            let driven = self.taken_up(outline, &records);
            if driven.is_finished() {
                return Ok(Started { driven, work: None, share: 1.0 });
            }
        }
        if self.ledger.is_some_and(|ledger| ledger.is_closed()) {
            return Err(EngineError::WorkMissing.error().help("compute the shards again with this release"));
        }
        if let Some(started) = outlines.last().map(|outline| self.resume(outline, &records)).transpose()?.flatten() {
            return Ok(started);
        }

        let mut planner = self.planner();
        loop {
            match self.list(planner.plan(self.job)?) {
                Ok(listed) => return Ok(self.started(listed, &records)),
                Err(Halt::GaveUp(method)) => planner = planner.without(method),
                Err(Halt::Failed(error)) => return Err(error),
            }
        }
    }

    fn planner(&self) -> Planner<'_> {
        Planner::new(self.request, self.control)
    }

    /// Plans the job as it was planned for stored work, whatever would be chosen now. `None` if that cannot be done.
    fn resume(&self, outline: &Outline, records: &[Arc<Record>]) -> Result<Option<Started>> {
        let by_methods = |stored: &[String]| {
            let methods: Option<Vec<MethodName>> = stored.iter().map(|name| method_stored_as(name)).collect();
            self.planner().by_methods(self.job, &methods?)
        };
        let of_its_stream = Request { stream: outline.stream(), ..*self.request };
        let as_sample =
            || Planner::new(&of_its_stream, self.control).sampled_rest(self.job, &outline.summands.concat(), None).ok();
        let as_stored = || by_methods(&outline.parts);
        let as_in_format_1 = || self.planner().of_format_1().exact(self.job, self.planner().budget(self.job)).ok();
        let by_named_method = || by_methods(std::slice::from_ref(&outline.explanation.method));
        let attempts: &[&dyn Fn() -> Option<Plan>] = match outline.parts[..] {
            _ if outline.is_sample() => &[&as_sample],
            // The job has no work of its own, and the counts of its summands have their own records.
            _ if !outline.summands.is_empty() => &[],
            [] => &[&as_in_format_1, &by_named_method],
            _ => &[&as_stored],
        };
        for plan in attempts.iter().filter_map(|attempt| attempt()) {
            let mut listed = match self.list(plan) {
                Ok(listed) => listed,
                Err(Halt::GaveUp(_)) => continue,
                Err(Halt::Failed(error)) => return Err(error),
            };
            listed.outline.summands.clone_from(&outline.summands);
            if listed.outline.matches(outline) {
                return Ok(Some(self.started(listed, records)));
            }
        }
        Ok(None)
    }

    fn started(&self, Listed { outline, work, share }: Listed, records: &[Arc<Record>]) -> Started {
        Started { driven: self.taken_up(&outline, records), work: Some(work), share }
    }

    /// Every shard does the strides itself, since only their end shows whether the plan holds.
    fn list(&self, plan: Plan) -> Result<Listed, Halt> {
        let methods = plan.parts.iter().map(|part| part.method.stored.to_owned()).collect_vec();
        let with_strides = plan.parts.iter().filter(|part| matches!(part.work, Work::Strides(..))).count();
        let share_each = 1.0 / methods.len() as f64;
        let mut parts = Vec::new();
        for (at, part) in plan.parts.into_iter().enumerate() {
            let drive = Drive { control: self.control.for_part(share_each), ..*self };
            let is_alone = methods.len() == 1;
            parts.push(
                part.work.into_chunks(|strides, summary| {
                    drive.finish_strides(strides, summary, part.method, at, is_alone)
                })?,
            );
        }
        let work = Chained(parts);

        let explanation = StoredExplanation {
            method: plan.explanation.method.stored.to_owned(),
            reason: plan.explanation.reason,
            obstacle: plan.explanation.obstacle,
        };
        let share = 1.0 - share_each * with_strides as f64;
        let (extent, parts) = match plan.sample {
            Some(SampleOutline { chunk_size, frame, rejects, stream }) => {
                (Extent::Sampled { chunk_size, frame, rejects, stream }, Vec::new())
            }
            None => (Extent::Counted { chunks: work.count() }, methods),
        };
        let places = |groups: Vec<CountedMeasures>| groups.into_iter().map(|group| group.measures).collect();
        let (counted, summands) = (places(plan.apart.measures), places(plan.apart.summands));
        let outline = Outline { explanation, extent, parts, counted, summands };
        Ok(Listed { outline, work, share })
    }
}

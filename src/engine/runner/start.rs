//! Finds the work to go on with: that of a stored cut, or else that of a new plan.

use std::cmp::Reverse;

use itertools::Itertools;

use super::strides::StridesError;
use super::{JobProgress, JobRunner};
use crate::base::error::Result;
use crate::base::number::Number;
use crate::engine::plan::Work;
use crate::engine::planner::Planner;
use crate::engine::stored::{Cut, RecordContent, Tallies};
use crate::engine::tally::Summary;
use crate::engine::work::{Chained, Chunks, Strides, SummaryChunks};

/// The share of a sample's progress that solving its game makes.
const SHARE_OF_PREPARING: f64 = 0.5;

/// A job that has only chunks left to run.
pub struct StartedJob {
    pub progress: JobProgress,
    /// `None` if the records hold it all.
    pub(super) work: Option<Chained>,
    /// The share of the job's progress that its chunks make.
    pub share: f64,
}

struct CutAndWork {
    cut: Cut,
    /// For each part.
    work: Vec<Work>,
}

impl JobRunner<'_> {
    pub fn start(&self) -> Result<StartedJob> {
        let records = self.store.records()?;
        let is_allowed = |Tallies { cut, .. }: &&Tallies| {
            cut.stream().is_none_or(|stream| self.request.allows_stream(stream))
                && (cut.summands.is_empty() || self.request.may_split_sums())
        };
        let tallies = records.iter().filter_map(|record| record.content.tallies()).filter(is_allowed).collect_vec();
        let mut begun = self.begun(&tallies);
        if begun.first().is_some_and(JobProgress::is_finished) {
            return Ok(StartedJob { progress: begun.remove(0), work: None, share: 1.0 });
        }

        // A small stored sample must not start a large one that would be refused as too slow.
        if let Some(JobProgress { cut, .. }) = begun.first()
            && cut.is_sample()
            && !self.request.is_patient
        {
            Planner::new(self.request, self.control).sampled_rest(self.job, &cut.summands.concat(), None)?;
        }

        // Strides come before all chunks, so a job that has only those stored has no tallies yet.
        let strides = records.iter().rev().filter_map(|record| record.content.strides());
        let mut cuts = begun.into_iter().map(|progress| progress.cut).collect_vec();
        cuts.extend(strides.map(|stored| self.store.cut_in_file(&stored.cut)));
        let mut next = match self.resumed(cuts)? {
            Some(resumed) => resumed,
            None => self.planned(Vec::new())?,
        };
        loop {
            // Cancelling cuts trials short. A plan that rests on those must not be stored, as it would be resumed.
            self.control.check()?;
            let CutAndWork { cut, work } = next;
            let part = match self.with_strides_done(&cut, work, &tallies) {
                Ok(started) => return Ok(started),
                Err(StridesError::Abandoned(part)) => part,
                Err(StridesError::Failed(error)) => return Err(error),
            };
            // If `--max-memory` has been lowered, the states are kept for when it is raised again.
            if cut.memory <= self.request.memory_for_states() {
                self.store.forget_strides();
            }
            let technique = cut.parts()[part].technique.clone();
            next = self.planned([cut.abandoned, vec![technique]].concat())?;
        }
    }

    /// The stored progress under each distinct cut, the best to continue first.
    fn begun(&self, tallies: &[&Tallies]) -> Vec<JobProgress> {
        // Among cuts with the same chunks, prefer one that records a change of sampler. Then prefer the one with the
        // fewest values counted apart, since every record has those.
        let is_continued = |cut: &Cut| cut.sample().is_some_and(|sample| sample.continued_in.is_some());
        let cuts = tallies.iter().map(|own| &own.cut).sorted_by_key(|cut| (!is_continued(cut), cut.counted.len()));
        let mut begun: Vec<JobProgress> = Vec::new();
        for cut in cuts {
            if !begun.iter().any(|progress| progress.cut.has_same_chunks(cut)) {
                begun.push(self.stored_progress(&self.store.cut_in_file(cut), tallies));
            }
        }
        // If there are samples of two streams, the earlier was made with `--stream`. So the later is preferred.
        let merit = |progress: &JobProgress| {
            let is_counted = progress.is_finished() && !progress.cut.is_sample();
            (is_counted, progress.is_finished(), progress.cut.stream(), progress.share_done().to_bits())
        };
        begun.sort_by_key(|progress| Reverse(merit(progress)));
        begun
    }

    /// The first of the cuts whose work can be made again.
    fn resumed(&self, cuts: Vec<Cut>) -> Result<Option<CutAndWork>> {
        let Some(best) = cuts.first().map(|cut| cut.explanation.technique.clone()) else { return Ok(None) };
        for mut cut in cuts {
            if let Some(work) = self.rebuild(&mut cut) {
                return Ok(Some(CutAndWork { cut, work }));
            }
        }
        self.control.check()?;
        log::warn!("saved work by `{best}` cannot go on in this release or within `--max-memory`, so it is done again");
        Ok(None)
    }

    fn planned(&self, abandoned: Vec<String>) -> Result<CutAndWork> {
        let mut plan = Planner::new(self.request, self.control).without(abandoned.clone()).plan(self.job)?;
        let chunks = plan.list();
        let cut = Cut { abandoned, ..Cut::of(&plan, &chunks, self.request.memory_for_states()) };
        Ok(CutAndWork { cut, work: plan.parts.into_iter().map(|part| part.work).collect() })
    }

    /// Finishes the parts that run in strides. Every shard makes those that have one chunk itself, since a count may be
    /// abandoned until its end.
    fn with_strides_done(&self, cut: &Cut, work: Vec<Work>, tallies: &[&Tallies]) -> Result<StartedJob, StridesError> {
        let share_of_a_part = 1.0 / work.len() as f64;
        let mut share = 1.0;
        let mut parts: Vec<Box<dyn Chunks>> = Vec::new();
        let mut made = Vec::new();
        for (part, work) in work.into_iter().enumerate() {
            let own_share = match work {
                Work::Strides(..) => share_of_a_part,
                Work::Prepared(..) => SHARE_OF_PREPARING,
                Work::Chunks(_) | Work::Done(_) => 0.0,
            };
            share -= own_share;
            let runner = JobRunner { control: self.control.for_part(own_share), ..*self };
            parts.push(match work {
                Work::Strides(mut strides, _) if strides.chunks() > 1 => {
                    let first = parts.iter().map(|part| part.count()).sum();
                    made.extend(runner.count_undone_chunks(&mut *strides, cut, part, first, tallies)?);
                    let run = |_: u64, _: &mut Summary| unreachable!("the shard's chunks of this part are done");
                    Box::new(SummaryChunks { count: strides.chunks(), run })
                }
                work => work.into_chunks(|mut strides, summary| {
                    runner.finish_strides(&mut *strides, summary, cut, part, None)
                })?,
            });
        }
        let progress = self.stored_progress(cut, &tallies.iter().copied().chain(&made).collect_vec());
        Ok(StartedJob { progress, work: Some(Chained { parts, repeats_deals: true }), share })
    }

    /// Counts the shard's chunks of one part that the `stored` tallies lack. `first` is the number of its first chunk
    /// among those of the job.
    fn count_undone_chunks(
        &self,
        strides: &mut dyn Strides,
        cut: &Cut,
        part: usize,
        first: u64,
        stored: &[&Tallies],
    ) -> Result<Vec<Tallies>, StridesError> {
        let end = first + strides.chunks();
        let undone = self
            .stored_progress(cut, stored)
            .chunk_ranges
            .into_iter()
            .map(|range| range.reached.max(first)..range.chunks.end.min(end));
        let undone = undone.filter(|chunks| !chunks.is_empty()).collect_vec();
        self.control.advance(undone.is_empty().into(), 0);
        let runner = JobRunner { control: self.control.for_part(1.0 / undone.len().max(1) as f64), ..*self };
        let mut made = Vec::new();
        for chunks in undone {
            let own = chunks.start - first..chunks.end - first;
            strides.begin(own.clone());
            let mut summary = runner.finish_strides(strides, Summary::default(), cut, part, Some(own))?;
            // Every part counts the same deals, and only those of the first are kept.
            if part > 0 {
                summary.deals = Number::ZERO;
            }
            let tallies = Tallies { cut: cut.clone(), chunks, short_by: 0, summary };
            if tallies.summary.fault().is_none() && self.store.ledger.is_some() {
                self.store.keep(RecordContent::Tallies(tallies.clone()))?;
            }
            made.push(tallies);
        }
        Ok(made)
    }
}

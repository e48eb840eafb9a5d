//! Finds the work to go on with: that of a stored cut, or else that of a new plan.

use std::cmp::Reverse;

use itertools::Itertools;

use super::strides::Halt;
use super::{Drive, Driven};
use crate::base::error::Result;
use crate::engine::plan::Work;
use crate::engine::planner::Planner;
use crate::engine::stored::{Cut, Tallies};
use crate::engine::work::Chained;

/// A job that has only chunks left to run.
pub struct Started {
    pub driven: Driven,
    /// `None` if the records hold it all.
    pub(super) work: Option<Chained>,
    /// The share of the job's progress that its chunks make.
    pub(super) share: f64,
}

struct CutAndWork {
    cut: Cut,
    /// For each part.
    work: Vec<Work>,
}

impl Drive<'_> {
    pub fn start(&self) -> Result<Started> {
        let records = self.store.records()?;
        let is_allowed =
            |tallies: &&Tallies| tallies.cut.stream().is_none_or(|stream| self.request.allows_stream(stream));
        let tallies = records.iter().filter_map(|record| record.content.tallies()).filter(is_allowed).collect_vec();
        let mut begun = self.begun(&tallies);
        if begun.first().is_some_and(Driven::is_finished) {
            return Ok(Started { driven: begun.remove(0), work: None, share: 1.0 });
        }

        // Strides come before all chunks, so a job that has only those stored has no tallies yet.
        let strides = records.iter().rev().filter_map(|record| record.content.strides());
        let mut cuts = begun.into_iter().map(|driven| driven.cut).collect_vec();
        cuts.extend(strides.map(|stored| self.store.cut_in_file(&stored.cut)));
        let mut next = match self.resumed(cuts)? {
            Some(resumed) => resumed,
            None => self.planned(Vec::new())?,
        };
        loop {
            let CutAndWork { cut, work } = next;
            let part = match self.with_strides_done(&cut, work, &tallies) {
                Ok(started) => return Ok(started),
                Err(Halt::Abandoned(part)) => part,
                Err(Halt::Failed(error)) => return Err(error),
            };
            // States that are too many only for a lower `--max-memory` are of use again when that is raised.
            if cut.memory <= self.request.memory_for_states() {
                self.store.forget_strides();
            }
            let technique = cut.parts()[part].technique.clone();
            next = self.planned([cut.abandoned, vec![technique]].concat())?;
        }
    }

    /// What the tallies hold of each of their cuts, the best to go on with first.
    fn begun(&self, tallies: &[&Tallies]) -> Vec<Driven> {
        // Of equal cuts, one that tells of a change of sampler must be taken, and else the one with the fewest values
        // counted apart, since all the records have those.
        let is_continued = |cut: &Cut| cut.sample().is_some_and(|sample| sample.continued_in.is_some());
        let cuts = tallies.iter().map(|own| &own.cut).sorted_by_key(|cut| (!is_continued(cut), cut.counted.len()));
        let mut begun: Vec<Driven> = Vec::new();
        for cut in cuts {
            if !begun.iter().any(|driven| driven.cut.has_same_chunks(cut)) {
                begun.push(self.taken_up(&self.store.cut_in_file(cut), tallies));
            }
        }
        // Work of an earlier stream beside that of a later one was asked for by its number, and so comes second.
        let merit = |driven: &Driven| {
            let is_counted = driven.is_finished() && !driven.cut.is_sample();
            (is_counted, driven.is_finished(), driven.cut.stream(), driven.share_done().to_bits())
        };
        begun.sort_by_key(|driven| Reverse(merit(driven)));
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

    /// Every shard does the strides itself, since only their end shows whether the plan holds.
    fn with_strides_done(&self, cut: &Cut, work: Vec<Work>, tallies: &[&Tallies]) -> Result<Started, Halt> {
        let share_of_a_part = 1.0 / work.len() as f64;
        let parts_in_strides = work.iter().filter(|work| matches!(work, Work::Strides(..))).count();
        let drive = Drive { control: self.control.for_part(share_of_a_part), ..*self };
        let mut parts = Vec::new();
        for (part, work) in work.into_iter().enumerate() {
            parts.push(work.into_chunks(|strides, summary| drive.finish_strides(strides, summary, cut, part))?);
        }
        let share = 1.0 - share_of_a_part * parts_in_strides as f64;
        Ok(Started { driven: self.taken_up(cut, tallies), work: Some(Chained(parts)), share })
    }
}

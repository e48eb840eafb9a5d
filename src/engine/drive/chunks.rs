//! Runs the chunks that the records lack.

use super::keeper::Keeper;
use super::{Drive, Driven, Ending, Started, Stretch};
use crate::base::error::Result;
use crate::engine::EngineError;
use crate::engine::request::Precision;
use crate::engine::stored::{Content, Cut, Shard, Tallies};
use crate::engine::tally::Summary;
use crate::engine::work::Execution;

impl Drive<'_> {
    /// `is_precise` says whether a sample may end with these tallies.
    pub fn finish(&self, started: Started, is_precise: &dyn Fn(&Summary) -> bool) -> Result<Driven> {
        let Started { mut driven, work, share } = started;
        let Some(work) = work else {
            self.control.advance(share, 0);
            return Ok(driven);
        };
        let control = if driven.cut.is_sample() { self.control } else { self.control.with_all_the_time() };
        let control = control.for_part(share / driven.chunks().max(1) as f64);
        control.advance(driven.chunks_done() as f64, 0);

        let execution = Execution { work: &work, control, max_memory: self.request.max_memory };
        for at in 0..driven.stretches.len() {
            driven.ending = self.extend(&execution, &driven.cut, &mut driven.stretches[at], is_precise)?;
            if driven.ending != Ending::Complete {
                driven.stretches.truncate(at + 1);
                break;
            }
        }
        Ok(driven)
    }

    fn extend(
        &self,
        execution: &Execution,
        cut: &Cut,
        stretch: &mut Stretch,
        is_precise: &dyn Fn(&Summary) -> bool,
    ) -> Result<Ending> {
        let (span, short_by) = (stretch.span.clone(), stretch.short_by);
        let record = |reached: u64, summary: &Summary| {
            Content::Tallies(Tallies {
                cut: cut.clone(),
                chunks: span.start..reached,
                short_by,
                summary: summary.clone(),
            })
        };
        let mut keeper = Keeper::new(self.store, self.control.clock);
        let first = stretch.reached;
        let looks = cut.is_sample() && self.request.precision.is_some() && short_by == 0;

        let ending = loop {
            let is_at_a_look =
                looks && stretch.reached > 0 && Precision::next_look(stretch.reached - 1) == stretch.reached;
            if is_at_a_look && is_precise(&stretch.summary) {
                break Ending::Precise;
            }
            if stretch.reached == span.end {
                break Ending::Complete;
            }
            if stretch.reached > first && execution.control.must_stop() {
                break Ending::OutOfTime;
            }
            let end = if looks { Precision::next_look(stretch.reached).min(span.end) } else { span.end };
            let mut after_wave = |reached: u64, summary: &Summary| match keeper.is_due() {
                true => keeper.keep(|| record(reached, summary)),
                false => Ok(()),
            };
            stretch.reached = execution.run(stretch.reached..end, &mut stretch.summary, &mut after_wave)?;
            if stretch.summary.fault().is_some() && !execution.work.subtracts() {
                return Ok(Ending::Fault);
            }
        };
        if stretch.reached > first {
            keeper.keep(|| record(stretch.reached, &stretch.summary))?;
        }
        self.control.check()?;

        let is_result = cut.is_sample() && self.shard == Shard::WHOLE;
        if ending == Ending::OutOfTime && !is_result {
            return Err(EngineError::out_of_time(
                (stretch.reached - span.start) as f64 / (span.end - span.start) as f64,
            ));
        }
        Ok(ending)
    }
}

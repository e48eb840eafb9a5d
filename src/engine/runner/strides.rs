//! Runs a count in strides to its end, from its saved states.
//!
//! Whether a count is abandoned depends on the work that it has counted, and never on the clock. A count step by step is
//! abandoned only if one step cannot fit the memory, or once it has taken both twenty times its forecast and three
//! times its budget.

use std::ops::Range;

use super::JobRunner;
use super::checkpointer::Checkpointer;
use crate::base::control::Control;
use crate::base::error::Error;
use crate::engine::EngineError;
use crate::engine::stored::{Cut, RecordContent, StoredStrides};
use crate::engine::tally::Summary;
use crate::engine::work::{Strides, check_size};

/// Stands for the number of saves once the count is finished, so that its record supersedes all earlier ones.
const FINISHED: u64 = u64::MAX;

pub enum StridesError {
    /// The count of this part has outgrown its limits, and another technique has to be planned.
    Abandoned(usize),
    Failed(Error),
}

impl From<Error> for StridesError {
    fn from(error: Error) -> StridesError {
        StridesError::Failed(error)
    }
}

impl JobRunner<'_> {
    /// Returns the sums of the finished count. `part` is its index in the cut, and `chunks` are those of it that the
    /// strides have been narrowed to.
    pub(super) fn finish_strides(
        &self,
        strides: &mut dyn Strides,
        mut summary: Summary,
        cut: &Cut,
        part: usize,
        chunks: Option<Range<u64>>,
    ) -> Result<Summary, StridesError> {
        let memory = self.control.share_memory();
        let control = Control { held_bytes: Some(memory.bytes()), ..self.control.with_all_the_time() };
        let records = self.store.records()?;
        let own = records
            .iter()
            .filter_map(|record| record.content.strides())
            .filter(|stored| stored.is_of(cut, part) && stored.chunks == chunks);
        let mut saves = 0;
        if let Some(stored) = own.max_by_key(|stored| stored.saves) {
            let Some(states) = &stored.states else {
                control.advance(1.0, 0);
                return Ok(stored.summary.clone());
            };
            saves = stored.saves.min(FINISHED / 2);
            if strides.restore(states, control) {
                summary = stored.summary.clone();
            }
        }
        let record = |saves, summary: &Summary, states| {
            RecordContent::Strides(StoredStrides {
                cut: cut.clone(),
                part,
                chunks: chunks.clone(),
                saves,
                summary: summary.clone(),
                states,
            })
        };

        let mut checkpointer = Checkpointer::new(self.store, control.clock);
        let mut progress = strides.progress().min(1.0);
        control.advance(progress, 0);
        memory.wait_for_room(self.request.memory_for_states(), control)?;
        while !strides.stride(&mut summary, control).map_err(|_| StridesError::Abandoned(part))? {
            check_size(&summary, self.request.max_memory)?;
            let reached = strides.progress().clamp(progress, 1.0);
            control.advance(reached - progress, 0);
            progress = reached;

            // If the run is cancelled meanwhile, the states are saved first.
            let _ = memory.wait_for_room(self.request.memory_for_states(), control);
            let must_stop = control.must_stop();
            if must_stop || checkpointer.is_due() {
                saves += 1;
                checkpointer.keep(|| record(saves, &summary, Some(strides.save())))?;
            }
            if must_stop {
                control.check()?;
                return Err(EngineError::out_of_time(progress).into());
            }
        }
        control.advance(1.0 - progress, 0);
        if cut.is_sample() {
            // What prepares a sample is needed again whenever that goes on.
            if saves > 0 {
                checkpointer.keep(|| record(saves + 1, &summary, Some(strides.save())))?;
            }
            return Ok(summary);
        }
        // A count of one part that was never saved needs no record here: its sums are about to be saved as the job's.
        if saves > 0 || cut.parts().len() > 1 {
            checkpointer.keep(|| record(FINISHED, &summary, None))?;
        }
        Ok(summary)
    }
}

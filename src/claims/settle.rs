//! Computes as much as a claim's verdicts need.
//!
//! A sample grows fourfold until each figure meets one of three conditions. Its verdict would stand even with 1.5
//! standard errors more than a contradiction takes. Or our error is a tenth of what `consistent` needs, or of the
//! source's; that is not enough for a bound, or for a correction that is only `consistent`. Or the budget is spent.
//! A stray of 4.5 errors happens once in 150,000 looks, so a right figure is contradicted about as seldom as by one test.
//! Shards hold only the first million deals, and `verify` goes on from there.

use super::{Check, Claim, Verdict, table_verdicts};
use crate::base::error::Result;
use crate::base::units::grouped;
use crate::engine::{GrowingSample, Task};

impl Claim<'_> {
    /// A sample whose size nobody has given grows until no verdict is in doubt, or until its budget is spent.
    pub fn settle(&self, task: Task) -> Result<Vec<Check>> {
        task.read_tables()?;
        self.read_figures()?;
        if self.is_left_out() {
            return Ok(vec![self.unchecked("None of its figures is for the chosen values.".to_owned())]);
        }
        // A precision or a time limit also gives a size: the most that it may take.
        if task.request.settings.samples.is_some() {
            return table_verdicts::all(self, &task.answer()?, task);
        }
        let mut sample = GrowingSample::new(task);
        loop {
            let answer = sample.answer()?;
            let mut checks = table_verdicts::all(self, &answer, task)?;
            if !checks.iter().any(|check| check.wants_more_samples) {
                return Ok(checks);
            }
            if !sample.grow(&answer)? {
                checks.iter_mut().for_each(|check| note_the_end(check, sample.samples()));
                return Ok(checks);
            }
        }
    }
}

/// Tells the reader of an open verdict how many samples would be more.
fn note_the_end(check: &mut Check, samples: u64) {
    if let (true, Verdict::Inconclusive, Some(remark)) = (check.wants_more_samples, check.verdict, &mut check.remark) {
        let (samples, budget) = (grouped(&samples.to_string()), GrowingSample::BUDGET);
        *remark += &format!(
            " Sampling stopped at {samples} deals, as more would take over {budget}; `--samples` goes further."
        );
    }
}

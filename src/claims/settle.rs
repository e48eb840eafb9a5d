//! Computes as much as a claim's verdicts need.

use super::{Check, Claim};
use crate::base::error::Result;
use crate::engine::Task;

impl Claim<'_> {
    pub fn settle(&self, task: Task) -> Result<Vec<Check>> {
        self.judge(&task.answer()?)
    }
}

//! Runs whose work is kept: in checkpoints, or in a shard.

use itertools::Itertools;

use super::runner::{CheckedTable, Subject};
use super::{Options, Questions, Runner};
use crate::base::error::Result;
use crate::claims::Claim;
use crate::engine::{Ledger, Record, Request, Shard, Task};
use crate::scenario::Scenario;

impl Runner<'_> {
    /// The same runner, taking up the work in `ledger` and adding to it.
    pub fn keeping<'b>(&'b self, ledger: &'b dyn Ledger) -> Runner<'b> {
        let mut runner = self.clone();
        runner.ledger = Some(ledger);
        runner.control.clock = self.control.clock.running();
        runner
    }

    /// One shard's part of the work for the tables or for the claims.
    pub fn contribute(&self, scenario: &Scenario, questions: Questions, shard: Shard) -> Result<Vec<Record>> {
        match questions {
            Questions::Tables => {
                self.contribute_to(self.checked_tables(scenario)?.iter().map(CheckedTable::subject), shard)
            }
            Questions::Claims => self.contribute_to(self.checked_claims(scenario)?.iter().map(Claim::subject), shard),
        }
    }

    fn contribute_to<'s>(&self, subjects: impl Iterator<Item = Subject<'s>>, shard: Shard) -> Result<Vec<Record>> {
        // A shard has the same samples with a time limit as without, and many machines make a long run a short one.
        let options = Options { time_limit: None, ..self.options.clone() };
        let mut runner = self.clone();
        runner.options = &options;
        let subjects = subjects.collect_vec();
        let mut records = Vec::new();
        for subject in subjects.iter().filter(|subject| subject.context.waits_for_tables()) {
            records.extend(runner.task(subject, |task| task.contribute_read_tables(shard))?);
        }
        let contribute =
            |task: Task| Task { request: Request { is_patient: true, ..task.request }, ..task }.contribute(shard);
        let own = runner.try_map(subjects, |subject, runner| runner.task(&subject, contribute))?;
        records.extend(own.into_iter().flatten());
        Ok(records)
    }
}

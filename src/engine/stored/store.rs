//! The records of one job.

use std::sync::Arc;

use itertools::Itertools;

use super::cut::Cut;
use super::ledger::Ledger;
use super::record::{Record, RecordContent};
use crate::base::error::Result;
use crate::scenario::Identity;

/// Without a ledger it holds nothing and keeps nothing.
#[derive(Clone)]
pub struct Store<'a> {
    pub ledger: Option<&'a dyn Ledger>,
    /// Of the job's question. Stored positions count from its text, as those in the file move when a comment is added.
    pub identity: &'a Identity,
    pub job: String,
    pub apart: String,
    pub round: u32,
}

impl<'a> Store<'a> {
    pub fn new(ledger: Option<&'a dyn Ledger>, identity: &'a Identity, job: String, round: u32) -> Store<'a> {
        Store { ledger, identity, job, apart: String::new(), round }
    }

    /// The store of what is counted apart from the job: some of its `measures`, or of its `summands`.
    pub fn apart(&self, what: &str, indices: &[usize]) -> Store<'a> {
        Store { apart: format!("{what} {}", indices.iter().join(",")), ..self.clone() }
    }

    /// Those of this round and of the rounds before it.
    pub fn records(&self) -> Result<Vec<Arc<Record>>> {
        let Some(ledger) = self.ledger else { return Ok(Vec::new()) };
        let mut records = ledger.records(&self.job)?;
        records.retain(|record| record.apart == self.apart && record.round <= self.round);
        Ok(records)
    }

    /// The cut of one of its records, pointing into the scenario's file again.
    pub fn cut_in_file(&self, stored: &Cut) -> Cut {
        let mut cut = stored.clone();
        cut.explanation.obstacle = cut.explanation.obstacle.and_then(|span| self.identity.place_in_file(span));
        cut
    }

    pub fn record(&self, mut content: RecordContent) -> Record {
        if let Some(Cut { explanation, .. }) = content.cut_mut() {
            explanation.obstacle = explanation.obstacle.and_then(|span| self.identity.place_of(span));
        }
        Record { job: self.job.clone(), apart: self.apart.clone(), round: self.round, content }
    }

    pub fn keep(&self, content: RecordContent) -> Result<()> {
        self.ledger.map_or(Ok(()), |ledger| ledger.keep(self.record(content)))
    }

    pub fn forget_strides(&self) {
        let is_spent = |record: &Record| record.apart == self.apart && record.content.strides().is_some();
        self.ledger.inspect(|ledger| ledger.replace(&self.job, &is_spent, Vec::new()));
    }
}

//! Where records are kept.

use std::sync::{Arc, Mutex, MutexGuard};

use rustc_hash::FxHashMap;

use super::record::Record;
use crate::base::error::Result;

pub trait Ledger: Sync {
    fn records(&self, job: &str) -> Result<Vec<Arc<Record>>>;

    /// Whether it surely has no records, so that no key need be made to look for one.
    fn is_empty(&self) -> bool;

    /// Saves new work. The record replaces those that it extends.
    fn keep(&self, record: Record) -> Result<()>;

    /// Replaces the job's `spent` records with `successors`, which do not count as new work.
    fn replace(&self, job: &str, spent: &dyn Fn(&Record) -> bool, successors: Vec<Record>);
}

/// Records by their jobs. None extends another that came before it.
#[derive(Default)]
pub struct Records(FxHashMap<String, Vec<Arc<Record>>>);

impl Records {
    pub fn of(&self, job: &str) -> &[Arc<Record>] {
        self.0.get(job).map_or(&[], Vec::as_slice)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn add(&mut self, record: Arc<Record>) {
        let own = self.0.entry(record.job.clone()).or_default();
        own.retain(|old| !record.extends(old));
        own.push(record);
    }

    pub fn remove(&mut self, job: &str, spent: &dyn Fn(&Record) -> bool) {
        if let Some(own) = self.0.get_mut(job) {
            own.retain(|record| !spent(record));
        }
    }
}

/// A ledger that lasts as long as the run.
#[derive(Default)]
pub struct MemoryLedger(Mutex<Records>);

impl MemoryLedger {
    fn held(&self) -> MutexGuard<'_, Records> {
        self.0.lock().expect("no panic while the records are held")
    }

    #[cfg(feature = "cli")]
    pub fn all(&self) -> Vec<Arc<Record>> {
        self.held().0.values().flatten().cloned().collect()
    }
}

impl Ledger for MemoryLedger {
    fn records(&self, job: &str) -> Result<Vec<Arc<Record>>> {
        Ok(self.held().of(job).to_vec())
    }

    fn is_empty(&self) -> bool {
        self.held().is_empty()
    }

    fn keep(&self, record: Record) -> Result<()> {
        self.held().add(Arc::new(record));
        Ok(())
    }

    fn replace(&self, job: &str, spent: &dyn Fn(&Record) -> bool, successors: Vec<Record>) {
        let mut records = self.held();
        records.remove(job, spent);
        successors.into_iter().for_each(|record| records.add(Arc::new(record)));
    }
}

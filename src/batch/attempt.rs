//! Tells a quick claim from a slow one by trying it. A plan cannot tell: it knows neither what work is stored, nor how long
//! a claim must go on sampling.
//!
//! An attempt that runs out of time leaves no trace. So the clock decides when a claim is computed, and never its result.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::{Runner, Verification};
use crate::base::control::{Cancellable, Clock, Control};
use crate::base::error::Result;
use crate::claims::{Check, Claim};
use crate::engine::{Ledger, MemoryLedger, Record, Task};

/// A claim that takes longer than this is slow.
const QUICK: Duration = Duration::from_secs(1);
/// Under a time limit, an attempt may waste at most this part of the claim's share.
const PART_OF_SHARE: f64 = 0.25;

impl Runner<'_> {
    /// Computes each claim that is quick, and leaves the slow ones waiting.
    pub fn settle_quick(&self, verification: &mut Verification) -> Result<()> {
        let waiting = verification.waiting();
        self.settle_each(verification, &waiting, |open, runner| {
            runner.in_its_turn(open, |task| attempt(&open.claim, task)).transpose()
        })
    }
}

/// `None` if the claim is slow.
fn attempt(claim: &Claim, task: Task) -> Result<Option<Vec<Check>>> {
    let allowed = task.control.time_left().map_or(QUICK, |share| share.mul_f64(PART_OF_SHARE).min(QUICK));
    let (clock, has_expired) = (Clock::started(), AtomicBool::new(false));
    let is_needless = || {
        let is_late = clock.now() >= allowed;
        if is_late {
            has_expired.store(true, Ordering::Relaxed);
        }
        is_late
    };
    let timer = Cancellable { monitor: task.control.monitor, is_needless };
    let pending = task.ledger.map(|ledger| PendingLedger { ledger, pending: MemoryLedger::default() });
    let control = Control { monitor: &timer, ..task.control };
    let ledger = pending.as_ref().map(|pending| pending as &dyn Ledger);

    let outcome = claim.settle(Task { control, ledger, ..task });
    if has_expired.load(Ordering::Relaxed) {
        return task.control.check().map(|()| None);
    }
    if let Some(pending) = pending {
        pending.commit()?;
    }
    outcome.map(Some)
}

/// Reads through to a ledger, and holds new records back from it until they are committed.
struct PendingLedger<'a> {
    ledger: &'a dyn Ledger,
    pending: MemoryLedger,
}

impl PendingLedger<'_> {
    fn commit(self) -> Result<()> {
        self.pending.all().into_iter().try_for_each(|record| self.ledger.keep(Record::clone(&record)))
    }
}

impl Ledger for PendingLedger<'_> {
    fn records(&self, job: &str) -> Result<Vec<Arc<Record>>> {
        Ok([self.ledger.records(job)?, self.pending.records(job)?].concat())
    }

    fn is_empty(&self) -> bool {
        self.ledger.is_empty() && self.pending.is_empty()
    }

    fn keep(&self, record: Record) -> Result<()> {
        self.pending.keep(record)
    }

    fn replace(&self, job: &str, spent: &dyn Fn(&Record) -> bool, successors: Vec<Record>) {
        self.pending.replace(job, spent, Vec::new());
        self.ledger.replace(job, spent, successors);
    }
}

//! Saves work in the ledger at intervals.

use std::time::Duration;

use crate::base::control::Clock;
use crate::base::error::Result;
use crate::engine::stored::{RecordContent, Store};

/// A running job is saved this often, or less often if saving takes long.
const INTERVAL: Duration = Duration::from_millis(1500);
/// The work between two saves takes at least so many times as long as a save.
const WORK_PER_SAVE: u32 = 200;

pub struct Checkpointer<'a> {
    store: &'a Store<'a>,
    clock: Clock,
    due: Duration,
}

impl<'a> Checkpointer<'a> {
    pub fn new(store: &'a Store<'a>, clock: Clock) -> Checkpointer<'a> {
        Checkpointer { store, clock, due: clock.now() + INTERVAL }
    }

    pub fn is_due(&self) -> bool {
        self.store.ledger.is_some() && self.clock.now() >= self.due
    }

    /// The content is made only if there is a ledger.
    pub fn keep(&mut self, content: impl FnOnce() -> RecordContent) -> Result<()> {
        if self.store.ledger.is_none() {
            return Ok(());
        }
        let began = self.clock.now();
        self.store.keep(content())?;
        let now = self.clock.now();
        self.due = now + INTERVAL.max((now - began) * WORK_PER_SAVE);
        Ok(())
    }
}

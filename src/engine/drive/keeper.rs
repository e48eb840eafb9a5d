//! Hands work to the ledger now and then.

use std::time::Duration;

use crate::base::control::Clock;
use crate::base::error::Result;
use crate::engine::stored::{Content, Store};

/// A running job hands over its tallies this often, or less often if copying them takes long.
const INTERVAL: Duration = Duration::from_millis(1500);
/// The work between two copies takes at least so many times as long as a copy.
const WORK_A_COPY: u32 = 200;

pub struct Keeper<'a> {
    store: &'a Store<'a>,
    clock: Clock,
    due: Duration,
}

impl<'a> Keeper<'a> {
    pub fn new(store: &'a Store<'a>, clock: Clock) -> Keeper<'a> {
        Keeper { store, clock, due: clock.now() + INTERVAL }
    }

    pub fn is_due(&self) -> bool {
        self.store.ledger.is_some() && self.clock.now() >= self.due
    }

    /// The content is made only if there is a ledger.
    pub fn keep(&mut self, content: impl FnOnce() -> Content) -> Result<()> {
        if self.store.ledger.is_none() {
            return Ok(());
        }
        let began = self.clock.now();
        self.store.keep(content())?;
        let now = self.clock.now();
        self.due = now + INTERVAL.max((now - began) * WORK_A_COPY);
        Ok(())
    }
}

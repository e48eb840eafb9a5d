//! What the caller lends to long work: a way to stop it, to follow it, to time it and to spread it over threads.
//!
//! The engine has none of these of its own, so it runs alike under a terminal, inside another program, and where there
//! are no threads and no clock.

mod shared;
mod threads;

use std::sync::atomic::AtomicU64;
use std::time::{Duration, Instant};

pub use shared::Shared;

use super::error::{Error, ErrorKind, Result};

#[derive(Debug, thiserror::Error)]
#[error("interrupted")]
struct Interrupted;

/// Follows the computing of one table or claim.
pub trait Monitor: Sync {
    /// Another `part` of the whole is done, by going through this many deals.
    fn advance(&self, part: f64, deals: u64);

    fn is_cancelled(&self) -> bool;
}

/// Hears nothing and never cancels.
struct Quiet;

impl Monitor for Quiet {
    fn advance(&self, _: f64, _: u64) {}

    fn is_cancelled(&self) -> bool {
        false
    }
}

/// Follows some work, and cancels it also when `is_needless` says so.
pub struct Cancellable<'a, F> {
    pub monitor: &'a dyn Monitor,
    pub is_needless: F,
}

impl<F: Fn() -> bool + Sync> Monitor for Cancellable<'_, F> {
    fn advance(&self, part: f64, deals: u64) {
        self.monitor.advance(part, deals);
    }

    fn is_cancelled(&self) -> bool {
        (self.is_needless)() || self.monitor.is_cancelled()
    }
}

/// The time since a run began. The default stands still, and never asks the system.
#[derive(Clone, Copy, Debug, Default)]
pub struct Clock(Option<Instant>);

impl Clock {
    pub fn started() -> Clock {
        Clock(Some(Instant::now()))
    }

    /// The same clock, started if it stood still.
    #[cfg(feature = "cli")]
    pub fn running(self) -> Clock {
        if self.0.is_some() { self } else { Clock::started() }
    }

    pub fn now(self) -> Duration {
        self.0.map_or(Duration::ZERO, |start| start.elapsed())
    }
}

/// Times on a [`Clock`].
#[derive(Clone, Copy, Debug)]
pub struct Deadlines {
    /// The end of this work's share of the time. A sample stops there, with what it has.
    pub own: Duration,
    /// The end of the whole run. A part of a count is no result, so a count may go on until then.
    pub last: Duration,
}

#[derive(Clone, Copy)]
pub struct Control<'a> {
    pub monitor: &'a dyn Monitor,
    pub clock: Clock,
    pub deadlines: Option<Deadlines>,
    /// Whether it runs in a pool of threads. If not, no thread is ever started.
    pub is_parallel: bool,
    /// The part of the monitor's whole that this work is.
    pub weight: f64,
    /// What it shares with the tasks that run beside it.
    pub shared: Option<&'a Shared>,
    /// Where a count notes the most bytes that its states have taken.
    pub held_bytes: Option<&'a AtomicU64>,
}

impl Default for Control<'_> {
    fn default() -> Self {
        Control {
            monitor: &Quiet,
            clock: Clock::default(),
            deadlines: None,
            is_parallel: false,
            weight: 1.0,
            shared: None,
            held_bytes: None,
        }
    }
}

impl Control<'_> {
    /// The control for a `part` of this work.
    pub fn for_part(self, part: f64) -> Self {
        Control { weight: self.weight * part, ..self }
    }

    /// The same, with only a `share` of the time that is left.
    pub fn with_share_of_time(self, share: f64) -> Self {
        let shorten = |deadlines: Deadlines| {
            let now = self.clock.now();
            Deadlines { own: now + deadlines.own.saturating_sub(now).mul_f64(share), ..deadlines }
        };
        Control { deadlines: self.deadlines.map(shorten), ..self }
    }

    /// The same, for work that cannot end early.
    pub fn with_all_the_time(self) -> Self {
        Control { deadlines: self.deadlines.map(|deadlines| Deadlines { own: deadlines.last, ..deadlines }), ..self }
    }

    pub fn advance(self, part: f64, deals: u64) {
        self.monitor.advance(self.weight * part, deals);
    }

    /// What is left of this work's share of the time, if there is a limit.
    pub fn time_left(self) -> Option<Duration> {
        self.deadlines.map(|deadlines| deadlines.own.saturating_sub(self.clock.now()))
    }

    pub fn is_out_of_time(self) -> bool {
        self.deadlines.is_some_and(|deadlines| self.clock.now() >= deadlines.own)
    }

    pub fn must_stop(self) -> bool {
        self.monitor.is_cancelled() || self.is_out_of_time()
    }

    /// An error if the work has been cancelled.
    pub fn check(self) -> Result<()> {
        if self.monitor.is_cancelled() { Err(Error::new(ErrorKind::Interrupted, Interrupted)) } else { Ok(()) }
    }
}

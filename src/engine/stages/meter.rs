//! Work on a tree is counted and not timed, so that it is given up alike on every machine.

use std::sync::atomic::{AtomicU64, Ordering};

use crate::base::control::Control;
use crate::base::number::Number;
use crate::engine::cost::Cost;
use crate::engine::request::Request;
use crate::engine::technique::Subplanner;

/// A run that has had to catch up goes on for as long again, up to this.
const WORTH_A_RUN: Cost = Cost::seconds(0.3);

/// Why work on a tree ends early.
#[derive(Clone, Debug)]
pub enum Stop {
    /// A stride is over, or the run is cancelled or out of time. The work can go on from where it is.
    Paused,
    /// At the step with this place, the tree outgrew the time or the memory.
    TooLarge(usize),
    /// A deal reached the fault with this code.
    Fault(Number),
}

pub type Outcome<T> = Result<T, Stop>;

/// What work on a tree may use.
#[derive(Clone, Copy)]
pub struct Resources {
    /// In bytes.
    pub memory: u64,
    pub subplanner: Subplanner,
    pub eagerness: Eagerness,
}

/// Toy games are too small for a tail to pay, so tests have to ask for one. They give it as the seed, which a count has
/// no other use for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Eagerness {
    WhereItPays,
    AlwaysTables = 101,
    AlwaysThePlanner = 102,
}

pub struct Meter<'a> {
    nanoseconds: AtomicU64,
    /// The nanoseconds until some work was finished that a checkpoint would hold.
    until_the_first_advance: AtomicU64,
    /// Where the work is paused.
    pub allowance: Cost,
    /// Where it is given up.
    pub limit: Cost,
    pub resources: Resources,
    pub control: Control<'a>,
}

impl Stop {
    /// Blames this step if the work was too large, wherever it was that the states ran out.
    pub fn blaming(self, step: usize) -> Stop {
        if let Stop::TooLarge(_) = self { Stop::TooLarge(step) } else { self }
    }
}

impl Resources {
    pub fn new(request: &Request, subplanner: Subplanner) -> Resources {
        let is_asked_for = |eagerness: &Eagerness| cfg!(test) && request.settings.seed() == *eagerness as u64;
        let asked_for = [Eagerness::AlwaysTables, Eagerness::AlwaysThePlanner].into_iter().find(is_asked_for);
        let eagerness = asked_for.unwrap_or(Eagerness::WhereItPays);
        Resources { memory: request.memory_for_states(), subplanner, eagerness }
    }
}

impl<'a> Meter<'a> {
    pub fn new(resources: Resources, control: Control<'a>) -> Meter<'a> {
        let (allowance, limit) = (Cost::ENDLESS, Cost::ENDLESS);
        Meter { nanoseconds: 0.into(), until_the_first_advance: 0.into(), allowance, limit, resources, control }
    }

    /// For work that first does again what its checkpoint does not hold. However short a run is, it must get further.
    pub fn begin_to_catch_up(&self) {
        self.until_the_first_advance.store(u64::MAX, Ordering::Relaxed);
    }

    /// What has been spent, apart from catching up.
    pub fn spent_anew(&self) -> Cost {
        let nanoseconds = self.nanoseconds.load(Ordering::Relaxed);
        Cost::nanoseconds(nanoseconds.saturating_sub(self.until_the_first_advance.load(Ordering::Relaxed)) as f64)
    }

    pub fn spent(&self) -> Cost {
        Cost::nanoseconds(self.nanoseconds.load(Ordering::Relaxed) as f64)
    }

    pub fn add(&self, nanoseconds: f64) {
        self.nanoseconds.fetch_add(nanoseconds as u64, Ordering::Relaxed);
    }

    pub fn note_advance(&self) {
        self.until_the_first_advance.fetch_min(self.nanoseconds.load(Ordering::Relaxed), Ordering::Relaxed);
    }

    /// To be asked before each short piece of work at a step.
    pub fn allow(&self, step: usize) -> Outcome<()> {
        if self.spent() > self.limit {
            return Err(Stop::TooLarge(step));
        }
        let has_had_its_turn = self.spent() > self.allowance || self.control.is_out_of_time();
        let has_caught_up = self.spent_anew() > (self.spent() - self.spent_anew()).min(WORTH_A_RUN);
        if self.control.monitor.is_cancelled() || (has_had_its_turn && has_caught_up) {
            return Err(Stop::Paused);
        }
        Ok(())
    }

    pub fn hold(&self, step: usize, bytes: usize) -> Outcome<()> {
        self.control.note_memory(bytes as u64);
        if bytes as u64 > self.resources.memory { Err(Stop::TooLarge(step)) } else { Ok(()) }
    }

    /// `work` of each item on all the threads. The error is that of the first item to have one.
    pub fn map<A: Send, T: Send>(
        &self,
        items: Vec<A>,
        work: impl Fn(A) -> Outcome<T> + Sync + Send,
    ) -> Outcome<Vec<T>> {
        self.control.map(items, work).into_iter().collect()
    }
}

/// The fault whose code a row holds, if that is not zero.
pub fn fault_in(code: u64) -> Outcome<()> {
    if code == 0 { Ok(()) } else { Err(Stop::Fault(code.into())) }
}

//! A scenario's claims on their way to verdicts. They may be computed in any order, and are reported in their own.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use itertools::Itertools;

use super::Runner;
use crate::base::error::{Error, Result};
use crate::claims::{Check, Claim};
use crate::engine::{EngineError, Ledger, MemoryLedger, Task};
use crate::scenario::Scenario;

pub struct Verification<'s> {
    claims: Vec<Arc<OpenClaim<'s>>>,
    /// One for each claim.
    states: Vec<State>,
}

/// A claim as a task.
pub struct OpenClaim<'s> {
    pub(super) claim: Claim<'s>,
    /// Claims with one signature ask the same question, as those about two columns of a table do.
    signature: String,
    /// Where such claims find each other's work, if the run keeps none.
    ledger: Option<Arc<MemoryLedger>>,
}

enum State {
    /// It has the one check that stands for the claim if the run ends now.
    Waiting(Box<Check>),
    Judged(Vec<Check>),
    /// It would take too much time or memory, which is no reason to give up the others.
    Refused(Box<Check>, Error),
}

/// The note of a figure that has no verdict because of `cause`.
pub(super) fn not_checked(cause: &str) -> String {
    format!("Not checked: {cause}.")
}

/// The cause for a claim that has not had its turn, or was stopped in it.
pub const UNFINISHED: &str = "the run has not finished it";

impl<'s> Verification<'s> {
    /// The places in the scenario of the claims that are still to be computed.
    pub fn waiting(&self) -> Vec<usize> {
        (0..self.states.len()).filter(|&at| matches!(self.states[at], State::Waiting(_))).collect()
    }

    pub fn claim(&self, at: usize) -> &Arc<OpenClaim<'s>> {
        &self.claims[at]
    }

    /// Takes note of how a claim's computing ended. An error that is not about its cost is handed on.
    pub fn record(&mut self, at: usize, outcome: Result<Vec<Check>>) -> Result<()> {
        self.states[at] = match outcome {
            Ok(checks) => State::Judged(checks),
            Err(error) if is_too_costly(&error) => {
                State::Refused(unchecked(&self.claims[at].claim, &error.message()), error)
            }
            Err(error) => return Err(error),
        };
        Ok(())
    }

    /// The checks of one claim. One with no verdicts has a single check, which says why.
    pub fn checks_of(&self, at: usize) -> &[Check] {
        match &self.states[at] {
            State::Judged(checks) => checks,
            State::Waiting(check) | State::Refused(check, _) => std::slice::from_ref(check),
        }
    }

    /// Why a claim was refused, if it was.
    pub fn refusal_of(&self, at: usize) -> Option<&Error> {
        if let State::Refused(_, error) = &self.states[at] { Some(error) } else { None }
    }

    pub fn first_refusal(&self) -> Option<&Error> {
        (0..self.states.len()).find_map(|at| self.refusal_of(at))
    }

    pub fn has_verdicts(&self) -> bool {
        self.states.iter().any(|state| matches!(state, State::Judged(checks) if !checks.is_empty()))
    }

    /// All the checks, in the order of the claims.
    pub fn checks(&self) -> impl Iterator<Item = &Check> {
        (0..self.states.len()).flat_map(|at| self.checks_of(at))
    }
}

fn is_too_costly(error: &Error) -> bool {
    error.cause().is_some_and(EngineError::is_about_cost)
}

/// The check that stands for a whole claim that has no verdicts.
fn unchecked(claim: &Claim, cause: &str) -> Box<Check> {
    Box::new(claim.unchecked(not_checked(cause)))
}

impl Runner<'_> {
    /// A claim that is too costly is `unchecked`. If all are, that is an error.
    pub fn verify(&self, scenario: &Scenario) -> Result<Vec<Check>> {
        let mut verification = self.begin_verifying(scenario)?;
        let mut waiting = verification.waiting();
        // A slow count may take all the time there is, so it goes last.
        if self.control.deadlines.is_some() {
            self.sort_quickest_first(&mut waiting, |&at| (&verification, at));
        }
        self.settle_each(&mut verification, &waiting, |open, runner| Some(runner.settle(open)))?;
        match verification.first_refusal() {
            Some(error) if !verification.has_verdicts() => Err(error.clone()),
            _ => Ok(verification.checks().cloned().collect()),
        }
    }

    /// Reads all the claims, and computes none.
    pub fn begin_verifying<'s>(&self, scenario: &'s Scenario) -> Result<Verification<'s>> {
        let claims = self.checked_claims(scenario)?;
        // A run that checks nothing must not pass. So if all are left out, each goes on to be `unchecked`.
        let has_figures = !claims.iter().all(Claim::is_left_out);
        let state = |claim: &Claim| {
            if !has_figures || !claim.is_left_out() {
                return State::Waiting(unchecked(claim, UNFINISHED));
            }
            log::warn!(
                "{}: `{}` is left out, as it has no figure for the chosen values",
                scenario.name(),
                claim.spec.name
            );
            State::Judged(Vec::new())
        };
        let states = claims.iter().map(state).collect();
        let signatures = claims.iter().map(|claim| claim.context.signature()).collect_vec();
        let askers = signatures.iter().counts();
        let ledger = Arc::default();
        let open = |(claim, signature): (Claim<'s>, &String)| {
            let ledger = (askers[signature] > 1).then(|| Arc::clone(&ledger));
            Arc::new(OpenClaim { claim, signature: signature.clone(), ledger })
        };
        Ok(Verification { claims: claims.into_iter().zip(&signatures).map(open).collect(), states })
    }

    /// Runs `work` on the `waiting` claims side by side, and records the outcomes. A claim that gets none goes on
    /// waiting, and so keeps its share of the time.
    pub(super) fn settle_each(
        &self,
        verification: &mut Verification,
        waiting: &[usize],
        work: impl Fn(&OpenClaim, &Runner) -> Option<Result<Vec<Check>>> + Sync,
    ) -> Result<()> {
        let sharers = AtomicUsize::new(waiting.len());
        let tasks = waiting.iter().map(|&at| (at, Arc::clone(verification.claim(at)))).collect();
        let mut recorded = Ok(());
        self.side_by_side(
            tasks,
            |(at, open), runner| (at, work(&open, &runner.with_share_of_time(sharers.load(Ordering::Relaxed)))),
            |(at, outcome)| {
                if let Some(outcome) = outcome {
                    recorded = verification.record(at, outcome);
                    sharers.fetch_sub(1, Ordering::Relaxed);
                }
                if recorded.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            },
        );
        recorded
    }

    /// Computes one claim, however long that takes.
    pub fn settle(&self, open: &OpenClaim) -> Result<Vec<Check>> {
        self.in_its_turn(open, |task| open.claim.settle(task))
    }

    /// Runs `work` when no claim with the same question is being computed.
    pub(super) fn in_its_turn<T: Send>(
        &self,
        open: &OpenClaim,
        work: impl FnOnce(Task) -> Result<T> + Send,
    ) -> Result<T> {
        self.task(&open.claim.subject(), |task| {
            let _turn = task.control.take_turn(("claim", &open.signature))?;
            let ledger = task.ledger.or(open.ledger.as_deref().map(|ledger| ledger as &dyn Ledger));
            work(Task { ledger, ..task })
        })
    }

    /// Sorts claims by their modelled time. `locate` gives the verification that an item is of, and its place there.
    pub fn sort_quickest_first<'v, 's: 'v, T>(
        &self,
        items: &mut [T],
        locate: impl Fn(&T) -> (&'v Verification<'s>, usize),
    ) {
        let runner = self.with_share_of_time(items.len());
        items.sort_by_cached_key(|item| {
            let (verification, at) = locate(item);
            runner.expected_milliseconds(&verification.claim(at).claim)
        });
    }

    /// A claim that cannot be planned takes no time, since it is refused at once.
    fn expected_milliseconds(&self, claim: &Claim) -> u64 {
        let technique_uses = self.task(&claim.subject(), |task| task.explain()).unwrap_or_default();
        let share = self.control.time_left().map_or(f64::INFINITY, |time| time.as_secs_f64());
        let mut seconds = 0.0;
        for technique_use in technique_uses {
            let planned = technique_use.cost.in_seconds();
            // A sample ends with its share of a time limit.
            seconds += if technique_use.explanation.is_exact { planned } else { planned.min(share) };
        }
        (1000.0 * seconds) as u64
    }
}

//! Computes the claims of all scenarios in two rounds: first every quick one, and then the slow ones, the quickest first.
//! People see each verdict as soon as its round allows.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use itertools::Itertools;

use crate::base::error::Result;
use crate::batch::{Runner, UNFINISHED, Verification};
use crate::claims::Check;
use crate::cli::batch::{Batch, SavedWork};
use crate::cli::console::{Console, say};
use crate::cli::flags::Printing;
use crate::cli::scenarios::warn_of;
use crate::output::terminal::printable;
use crate::output::{Confirmed, checks_view};
use crate::scenario::Scenario;

pub struct Rounds<'a> {
    scenarios: &'a [Scenario],
    printing: Printing,
    confirmed: Confirmed,
    /// The scenarios whose claims could be read, in order.
    begun: Vec<Begun<'a>>,
}

struct Begun<'a> {
    scenario: &'a Scenario,
    verification: Verification<'a>,
    /// `None` once the scenario has no more to compute.
    saved_work: Option<Arc<SavedWork>>,
    /// After a mistake in one claim, none of the scenario's verdicts stands.
    has_failed: bool,
}

/// A scenario after the first round.
struct Tried<'a> {
    begun: Begun<'a>,
    outcome: Result<()>,
}

/// A claim that is left for the second round.
#[derive(Clone, Copy)]
struct SlowClaim {
    /// Its scenario's place among those begun.
    scenario: usize,
    /// Its place in the scenario.
    claim: usize,
}

impl<'a> Rounds<'a> {
    pub fn new(scenarios: &'a [Scenario], printing: Printing, confirmed: Confirmed) -> Rounds<'a> {
        Rounds { scenarios, printing, confirmed, begun: Vec::new() }
    }

    /// The first round.
    pub fn settle_quick(&mut self, batch: &mut Batch, console: &mut Console) {
        // A lone claim holds nothing back, so it need not be tried first.
        let is_lone = self.scenarios.iter().map(|scenario| scenario.claims.len()).sum::<usize>() == 1;
        let (folder, sharers) = (batch.folder, AtomicUsize::new(batch.waiting()));
        let begin = |scenario: &'a Scenario, runner: &Runner| -> Result<Tried<'a>> {
            let saved_work = Arc::new(folder.open(scenario)?);
            let mut verification = runner.begin_verifying(scenario)?;
            let runner = runner.with_share_of_time(sharers.load(Ordering::Relaxed));
            let outcome = saved_work.add_to(&runner, |runner| match is_lone {
                true => verification.record(0, runner.settle(verification.claim(0))),
                false => runner.settle_quick(&mut verification),
            });
            Ok(Tried {
                begun: Begun { scenario, verification, saved_work: Some(saved_work), has_failed: false },
                outcome,
            })
        };
        let work = |scenario, runner: &Runner| (scenario, begin(scenario, runner));
        batch.side_by_side(self.scenarios.iter().collect(), work, |batch, (scenario, tried)| {
            warn_of(scenario, scenario.claim_range_warnings());
            match tried {
                Ok(Tried { begun, outcome }) => {
                    self.begun.push(begun);
                    self.report(batch, console, self.begun.len() - 1, (0..scenario.claims.len()).collect(), outcome);
                }
                Err(error) => batch.fail(console, scenario, &error),
            }
            sharers.store(batch.waiting(), Ordering::Relaxed);
        });
    }

    /// The second round. `save` is called whenever there are new verdicts, and slow claims still to come.
    pub fn settle_slow(&mut self, batch: &mut Batch, console: &mut Console, save: impl Fn(&Rounds, &Batch) + Sync) {
        if !self.has_slow_claims(batch) {
            return;
        }
        save(self, batch);
        let slow_claims = self.slow_claims(batch.runner());
        let mut tasks = Vec::new();
        for (done, &slow) in slow_claims.iter().enumerate() {
            let begun = &self.begun[slow.scenario];
            // It is gone once the scenario has failed.
            let saved_work = Arc::downgrade(begun.saved_work.as_ref().expect("the scenario has more to compute"));
            tasks.push((slow, Arc::clone(begun.verification.claim(slow.claim)), saved_work, slow_claims.len() - done));
        }
        batch.side_by_side(
            tasks,
            |(slow, claim, saved_work, sharers), runner| {
                let runner = runner.with_share_of_time(sharers);
                Some((slow, saved_work.upgrade()?.add_to(&runner, |runner| runner.settle(&claim))))
            },
            |batch, settled| {
                let Some((slow, checks)) = settled.filter(|(slow, _)| !self.begun[slow.scenario].has_failed) else {
                    return;
                };
                let outcome = self.begun[slow.scenario].verification.record(slow.claim, checks);
                self.report(batch, console, slow.scenario, vec![slow.claim], outcome);
                if self.has_slow_claims(batch) {
                    save(self, batch);
                }
            },
        );
    }

    fn has_slow_claims(&self, batch: &Batch) -> bool {
        self.begun.iter().any(|begun| begun.saved_work.is_some()) && !batch.is_interrupted()
    }

    /// What the first round has left, in the order in which to take it.
    fn slow_claims(&self, runner: &Runner) -> Vec<SlowClaim> {
        let mut slow = Vec::new();
        for (scenario, begun) in self.begun.iter().enumerate().filter(|(_, begun)| !begun.has_failed) {
            slow.extend(begun.verification.waiting().into_iter().map(|claim| SlowClaim { scenario, claim }));
        }
        if !self.printing.quiet {
            let names = slow.iter().map(|slow| self.name_of(*slow)).join(", ");
            say(&printable(&format!("Still to check, as they take longer: {names}.")));
        }
        runner.sort_quickest_first(&mut slow, |slow| (&self.begun[slow.scenario].verification, slow.claim));
        slow
    }

    fn name_of(&self, slow: SlowClaim) -> String {
        let scenario = self.begun[slow.scenario].scenario;
        format!("{}/{}", scenario.name(), scenario.claims[slow.claim].name)
    }

    /// Shows what came of the claims of a scenario that were `tried`, and tells the batch if that ends the scenario.
    fn report(
        &mut self,
        batch: &mut Batch,
        console: &mut Console,
        scenario: usize,
        mut tried: Vec<usize>,
        outcome: Result<()>,
    ) {
        let begun = &mut self.begun[scenario];
        let Some(saved_work) = begun.saved_work.take() else { return };
        let waiting = begun.verification.waiting();
        tried.retain(|at| waiting.binary_search(at).is_err());

        if let Err(error) = &outcome {
            batch.fail(console, begun.scenario, error);
            begun.has_failed = !batch.is_interrupted();
        } else if !waiting.is_empty() {
            begun.saved_work = Some(saved_work);
        } else if let Some(refusal) = begun.verification.first_refusal() {
            batch.count_as_failed(begun.scenario, refusal);
        } else {
            batch.count_as_done(saved_work.had_it_all());
        }
        if !begun.has_failed {
            self.show(console, &self.begun[scenario], &tried);
        }
    }

    /// Shows the verdicts of the claims at these `places`, or why they were refused.
    fn show(&self, console: &mut Console, begun: &Begun, places: &[usize]) {
        let mut checks = Vec::new();
        for &at in places {
            if let Some(refusal) = begun.verification.refusal_of(at) {
                console.fail(refusal);
            }
            checks.extend_from_slice(begun.verification.checks_of(at));
        }
        console.say_readings(&checks);
        let format = self.printing.format();
        let is_wanted = !self.printing.is_silent() || checks.iter().any(|check| !check.passed());
        // Refusals alone need no table, as their errors have said it all.
        let refusals = places.iter().filter(|&&at| begun.verification.refusal_of(at).is_some()).count();
        let has_content = checks.len() > refusals;
        if is_wanted && has_content && !format.is_for_programs() {
            console.print_view(format, &checks_view(begun.scenario.name(), &checks, self.confirmed));
        }
    }

    /// The checks so far, in the order of the scenarios and their claims. There are none before the first verdict.
    pub fn checks(&self) -> Vec<&Check> {
        let standing = || self.begun.iter().filter(|begun| !begun.has_failed).map(|begun| &begun.verification);
        if !standing().any(Verification::has_verdicts) {
            return Vec::new();
        }
        standing().flat_map(Verification::checks).collect()
    }

    /// The names of the scenarios whose earlier verdicts no longer stand, and the causes.
    pub fn without_verdicts(&self, batch: &Batch) -> Vec<(String, String)> {
        let mut causes = batch.failed().to_vec();
        // A run that is stopped before its first verdict replaces nothing.
        if batch.is_interrupted() && !self.checks().is_empty() {
            causes.extend(self.scenarios.iter().map(|scenario| (scenario.name().to_owned(), UNFINISHED.to_owned())));
        }
        causes
    }
}

//! Computes the claims of all scenarios in two rounds: first every quick one, and then the slow ones, the quickest first.
//! People see each verdict as soon as its round allows.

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
    pub batch: Batch<'a>,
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
    saved_work: Option<SavedWork>,
    /// After a mistake in one claim, none of the scenario's verdicts stands.
    has_failed: bool,
}

/// A claim that is left for the second round.
#[derive(Clone, Copy)]
pub struct SlowClaim {
    /// Its scenario's place among those begun.
    scenario: usize,
    /// Its place in the scenario.
    claim: usize,
}

impl<'a> Rounds<'a> {
    pub fn new(batch: Batch<'a>, scenarios: &'a [Scenario], printing: Printing, confirmed: Confirmed) -> Rounds<'a> {
        Rounds { batch, scenarios, printing, confirmed, begun: Vec::new() }
    }

    /// The first round.
    pub fn settle_quick(&mut self, console: &mut Console) {
        // A lone claim holds nothing back, so it need not be tried first.
        let is_lone = self.scenarios.iter().map(|scenario| scenario.claims.len()).sum::<usize>() == 1;
        for scenario in self.scenarios {
            if self.batch.is_interrupted() {
                return;
            }
            warn_of(scenario, scenario.claim_range_warnings());
            match self.begin(scenario) {
                Ok(begun) => self.begun.push(begun),
                Err(error) => {
                    self.batch.fail(console, scenario, &error);
                    continue;
                }
            }
            let runner = self.batch.runner_for_next_scenario();
            self.advance(console, self.begun.len() - 1, &runner, |runner, verification| {
                if is_lone { runner.settle(verification, 0) } else { runner.settle_quick(verification) }
            });
        }
    }

    fn begin(&self, scenario: &'a Scenario) -> Result<Begun<'a>> {
        let saved_work = Some(self.batch.open_saved_work(scenario)?);
        let verification = self.batch.runner().begin_verifying(scenario)?;
        Ok(Begun { scenario, verification, saved_work, has_failed: false })
    }

    /// Whether the second round has work to do.
    pub fn has_slow_claims(&self) -> bool {
        self.begun.iter().any(|begun| begun.saved_work.is_some()) && !self.batch.is_interrupted()
    }

    /// What the first round has left, in the order in which to take it.
    pub fn slow_claims(&self) -> Vec<SlowClaim> {
        let mut slow = Vec::new();
        for (scenario, begun) in self.begun.iter().enumerate().filter(|(_, begun)| !begun.has_failed) {
            slow.extend(begun.verification.waiting().into_iter().map(|claim| SlowClaim { scenario, claim }));
        }
        if !self.printing.quiet {
            let names = slow.iter().map(|slow| self.name_of(*slow)).join(", ");
            say(&printable(&format!("Still to check, as they take longer: {names}.")));
        }
        let runner = self.batch.runner();
        runner.sort_quickest_first(&mut slow, |slow| (&self.begun[slow.scenario].verification, slow.claim));
        slow
    }

    fn name_of(&self, slow: SlowClaim) -> String {
        let scenario = self.begun[slow.scenario].scenario;
        format!("{}/{}", scenario.name(), scenario.claims[slow.claim].name)
    }

    /// Computes the first of `sharers` claims that share the time that is left.
    pub fn settle_slow(&mut self, console: &mut Console, slow: SlowClaim, sharers: usize) {
        let runner = self.batch.runner().with_share_of_time(sharers);
        self.advance(console, slow.scenario, &runner, |runner, verification| runner.settle(verification, slow.claim));
    }

    /// Does `work` on some claims of a scenario, shows what came of it, and tells the batch if that ends the scenario.
    fn advance(
        &mut self,
        console: &mut Console,
        scenario: usize,
        runner: &Runner,
        work: impl FnOnce(&Runner, &mut Verification) -> Result<()>,
    ) {
        let begun = &mut self.begun[scenario];
        let Some(saved_work) = begun.saved_work.take() else { return };
        let mut settled = begun.verification.waiting();
        let outcome = saved_work.add_to(runner, |runner| work(runner, &mut begun.verification));
        let waiting = begun.verification.waiting();
        settled.retain(|at| waiting.binary_search(at).is_err());

        if let Err(error) = &outcome {
            self.batch.fail(console, begun.scenario, error);
            begun.has_failed = !self.batch.is_interrupted();
        } else if !waiting.is_empty() {
            begun.saved_work = Some(saved_work);
        } else if let Some(refusal) = begun.verification.first_refusal() {
            self.batch.count_as_failed(begun.scenario, refusal);
        } else {
            self.batch.count_as_done(&saved_work);
        }
        if !begun.has_failed {
            self.show(console, &self.begun[scenario], &settled);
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
        let has_content = places.iter().any(|&at| begun.verification.refusal_of(at).is_none());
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
    pub fn without_verdicts(&self) -> Vec<(String, String)> {
        let mut causes = self.batch.failed().to_vec();
        // A run that is stopped before its first verdict replaces nothing.
        if self.batch.is_interrupted() && !self.checks().is_empty() {
            causes.extend(self.scenarios.iter().map(|scenario| (scenario.name().to_owned(), UNFINISHED.to_owned())));
        }
        causes
    }
}

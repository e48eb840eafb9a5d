//! A trial run before a sample, with a fixed seed. It prices the sample, and refuses one that is out of reach.

use super::GameDealer;
use super::player::Foresight;
use crate::base::control::Control;
use crate::base::error::{BadInput, Error, Result};
use crate::base::number::Number;
use crate::base::units::grouped;
use crate::engine::EngineError;
use crate::engine::cost::Cost;
use crate::engine::request::Request;
use crate::engine::sample::RandomWords;
use crate::engine::stages::meter::{Meter, Stop};
use crate::engine::stages::survey::Survey;

/// What a pilot takes at least and at most. It goes on past the first only while the sample seems out of reach, since
/// the first choices pay for states that later ones share.
const SHORT_PILOT: Cost = Cost::seconds(0.05);
const LONG_PILOT: Cost = Cost::seconds(8.0);
const PILOT_DEALS: u64 = 100;
const MOST_FAILURES: u64 = 5_000_000;
const LARGEST_BATCH: usize = 4096;
/// In continuations. A pilot runs a longer race at this length, and prices it in proportion.
const LONGEST_RACE: usize = 16;
/// Rough nanoseconds for each deal, beside its steps.
const DEAL_COST: f64 = 50.0;
/// Sharing states is taken to make the choices of a huge tree at most so many times cheaper.
const MOST_SHARING: f64 = 20.0;

pub struct Pilot {
    pub accepted: u64,
    pub attempts: u64,
    cost_an_attempt: Cost,
    /// A deal reached it.
    pub fault: Option<Number>,
}

impl Pilot {
    pub fn cost(&self, samples: u64) -> Cost {
        self.cost_an_attempt * (samples as f64 * self.attempts as f64 / self.accepted as f64)
    }
}

impl GameDealer {
    pub fn pilot(&self, request: &Request, control: Control) -> Result<Pilot> {
        let budget = request.sample_budget();
        let samples = request.settings.samples();
        let pilot = self.check_first_choice(samples, budget).and_then(|()| self.fly(samples, budget, control));
        pilot.map_err(|error| match request.max_memory {
            Some(_) => error.note("the choices may need more than `--max-memory` allows"),
            None => error,
        })
    }

    /// Refuses at once where a survey shows that trying would be in vain.
    fn check_first_choice(&self, samples: u64, budget: Cost) -> Result<()> {
        let steps = &self.trees.game.steps;
        let first_choice = steps.iter().position(|step| step.rule.is_some());
        let looks_ahead = |&step: &usize| self.foresight.lookahead(step).is_some();
        let Some(step) = first_choice.filter(|step| !looks_ahead(step)) else { return Ok(()) };
        let unshared = match Survey::new(&self.trees, LONG_PILOT).cost_of_one_choice() {
            Ok(cost) => cost * samples as f64,
            Err(Stop::TooLarge(_)) => return Err(steps[step].too_large()),
            Err(Stop::Fault(_) | Stop::Paused) => return Ok(()),
        };
        let is_huge = || matches!(Survey::new(&self.trees, budget).whole_cost(), Err(Stop::TooLarge(_)));
        if unshared > budget * MOST_SHARING && is_huge() {
            return Err(self.too_slow(samples, unshared));
        }
        Ok(())
    }

    fn fly(&self, samples: u64, budget: Cost, control: Control) -> Result<Pilot> {
        let mut meter = Meter::new(LONG_PILOT, self.memory, control);
        let mut lookaheads = self.foresight.lookaheads.clone();
        let mut shortening: f64 = 1.0;
        for race in lookaheads.iter_mut().filter(|lookahead| lookahead.is_race) {
            shortening = shortening.max(race.continuations as f64 / LONGEST_RACE as f64);
            race.continuations = race.continuations.min(LONGEST_RACE);
        }
        let mut dealing = self.begin_with(Foresight::new(lookaheads, 0));
        let mut words = RandomWords::for_trials();
        let mut pilot = Pilot { accepted: 0, attempts: 0, cost_an_attempt: Cost::ENDLESS, fault: None };
        let stop = loop {
            let before = meter.spent;
            let size = (pilot.attempts as usize).clamp(1, LARGEST_BATCH);
            let deals = match dealing.deal(size, &mut words, &mut meter) {
                Ok(deals) => deals,
                Err(stop) => break stop,
            };
            meter.add(DEAL_COST * size as f64);
            pilot.attempts += size as u64;
            pilot.accepted += deals.rows.iter().filter(|row| self.meets_given(row)).count() as u64;
            pilot.cost_an_attempt = (meter.spent - before) * (shortening / size as f64);
            let has_seen_enough = meter.spent >= SHORT_PILOT || (pilot.accepted >= PILOT_DEALS && size >= self.batch);
            if has_seen_enough && pilot.accepted > 0 && pilot.cost(samples) <= budget {
                return Ok(pilot);
            }
            if meter.spent > LONG_PILOT || (pilot.accepted == 0 && pilot.attempts > MOST_FAILURES) {
                break Stop::Paused;
            }
        };
        control.check()?;

        let steps = &self.trees.game.steps;
        match stop {
            Stop::Fault(code) => Ok(Pilot { fault: Some(code), ..pilot }),
            Stop::TooLarge(step) if pilot.attempts == 0 => {
                let choice = steps[..=step].iter().rfind(|step| step.rule.is_some());
                Err(choice.unwrap_or(&steps[step]).too_large())
            }
            _ if pilot.accepted == 0 => Err(EngineError::never_met(pilot.attempts)),
            _ if pilot.cost(samples) <= budget => Ok(pilot),
            _ => Err(self.too_slow(samples, pilot.cost(samples))),
        }
    }

    fn too_slow(&self, samples: u64, cost: Cost) -> Error {
        let error = EngineError::SlowSample { samples: grouped(&samples.to_string()), time: cost.to_string() }.error();
        let error =
            error.help("ask for fewer with `--samples`, try `--method exact`, or give the choices a small `lookahead`");
        match self.trees.game.steps.iter().find(|step| step.rule.is_some()) {
            Some(choice) => error.at(choice.name.span),
            None => error,
        }
    }
}

//! A trial run before a sample. It prices the sample, and refuses one that is out of reach.

use super::RoundDealer;
use super::table::Table;
use crate::base::control::Control;
use crate::base::error::{BadInput, Error, Result};
use crate::engine::EngineError;
use crate::engine::cost::Cost;
use crate::engine::request::{ASKED_BUDGET, Request};
use crate::engine::sample::RandomWords;
use crate::engine::stages::meter::{Meter, Outcome, Stop};
use crate::engine::stages::rounds::chain::Meters;
use crate::engine::stages::rounds::flow::Act;
use crate::engine::stages::sample::{Trial, too_slow};
use crate::expr::ExprError;

/// What a pilot takes at least and at most. It goes on past the first only while no deal has met `given`.
const SHORT_PILOT: Cost = Cost::seconds(0.02);
const LONG_PILOT: Cost = Cost::seconds(1.2);
/// The first batch is one deal, so that a round that never ends is found soon.
const GROWTH: usize = 8;
const LARGEST_BATCH: usize = 1 << 15;
/// The lanes empty at the end of a chunk, so one has at least so many deals if that takes no longer than the longest.
const FULL_CHUNK: f64 = 8192.0;
const USUAL_CHUNK: Cost = Cost::seconds(0.04);
const LONGEST_CHUNK: Cost = Cost::seconds(1.0);

impl RoundDealer {
    pub(super) fn pilot(&self, request: &Request, control: Control) -> Result<Trial> {
        let control = Control { deadlines: None, is_parallel: false, ..control };
        let [own, mut once] = [(); 2].map(|()| Meter::new(self.resources, control));
        once.limit = request.sample_budget().min(ASKED_BUDGET);
        let mut trial = Trial { batch: 1, ..Trial::default() };
        let mut table = Table::new(self, 1);
        let flown = self.check_choices(&once).and_then(|()| {
            let mut words = RandomWords::for_trials();
            let mut size = 1;
            loop {
                let ends = table.play(size, &mut words, Meters { own: &own, subgames: &once })?;
                trial.attempts += size as u64;
                trial.accepted += table.accept(&ends, u64::MAX).rows.len() as u64;
                let spent = own.spent().max(Cost::nanoseconds(table.cost_of_columns));
                let has_seen_enough = spent > SHORT_PILOT || size == LARGEST_BATCH;
                if (has_seen_enough && trial.accepted > 0) || spent > LONG_PILOT {
                    return Ok(());
                }
                size = (size * GROWTH).min(LARGEST_BATCH);
            }
        });
        control.check()?;
        match flown {
            Err(Stop::Fault(code)) => return Ok(Trial { fault: Some(code), ..trial }),
            Err(Stop::TooLarge(place)) => return Err(self.out_of_reach(place)),
            _ if trial.accepted == 0 => return Err(EngineError::never_met(trial.attempts)),
            _ => {}
        }
        let a_deal = own.spent().in_nanoseconds() / trial.attempts as f64;
        let deals_in = |time: Cost| time.in_nanoseconds() / a_deal;
        let deals = deals_in(USUAL_CHUNK).max(FULL_CHUNK.min(deals_in(LONGEST_CHUNK))) as usize;
        trial.batch = 1 << deals.clamp(1, LARGEST_BATCH).ilog2();
        let samples = request.settings.samples();
        trial.cost =
            once.spent() + Cost::nanoseconds(a_deal * samples as f64 * trial.attempts as f64 / trial.accepted as f64);
        trial.has_choices = self.model.is_some() || self.flow.game.steps.iter().any(|step| step.rule.is_some());
        trial.looks_ahead = self.subgames.looks_ahead(&self.flow);
        if trial.cost > request.sample_budget() {
            return Err(too_slow(samples, trial.cost).help("ask for fewer with `--samples`"));
        }
        Ok(trial)
    }

    /// Refuses choices that would take longer to work out than the meter allows.
    fn check_choices(&self, meter: &Meter) -> Outcome<()> {
        let Some(advisor) = &self.advisor else { return Ok(()) };
        let advisor = advisor.lock().expect("no holder panics");
        match advisor.estimate(Meters { own: meter, subgames: meter }) {
            Ok(cost) if cost > meter.limit => Err(advisor.chain.too_large()),
            // Whatever else has gone wrong, the deals will meet it too if it matters.
            Ok(_) | Err(Stop::Fault(_)) => Ok(()),
            Err(stop) => Err(stop),
        }
    }

    fn out_of_reach(&self, place: usize) -> Error {
        let steps = &self.flow.game.steps;
        if let Some(subgame) = self.flow.subgames().find(|subgame| subgame.steps.contains(&place)) {
            let own = &steps[subgame.steps.clone()];
            return own.iter().find(|step| step.rule.is_some()).unwrap_or(&own[0]).too_large();
        }
        let is_advised = |act: &Act| matches!(act, Act::Choice(choice) if choice.asked.is_some());
        let name = &steps
            [self.flow.blocks.iter().find(|block| is_advised(&block.act)).map_or(place, |block| block.place)]
        .name;
        let help = "maximise something of the pass itself, keep less in the state, or follow a fixed rule";
        ExprError::TreeTooLarge(name.value.clone()).at(name.span).help(help)
    }
}

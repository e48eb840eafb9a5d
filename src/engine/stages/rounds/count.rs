//! The count of a deal with rounds, as a technique.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::advisor::Advisor;
use super::chain::{Advice, Chain, Likeness, Meters, Spread, folding_cost};
use super::flows::{Flows, Use};
use super::script::degree_of;
use crate::base::control::Control;
use crate::engine::cost::Cost;
use crate::engine::job::Job;
use crate::engine::plan::{Plan, TechniqueName, Work};
use crate::engine::stages::meter::{Meter, Outcome, Resources, Stop};
use crate::engine::stages::words::{Reader, Writer};
use crate::engine::tally::{Aggregation, Purpose, Summary};
use crate::engine::technique::{Alternatives, CountingProblem, Offer, Technique};
use crate::engine::work::{Abandoned, SavedStates, Strides, progress_of};
use crate::expr::compile::StatisticKind;
use crate::expr::graph::NodeId;

const REASON: &str = "alike states of its rounds are merged, and those that come back are solved together";
/// A small game is counted at once.
const TRIAL: Cost = Cost::seconds(0.02);
/// An estimate may take this part of the budget, up to the longest. So may the subgames that read the past.
const PART_FOR_ESTIMATING: f64 = 0.03;
const LONGEST_ESTIMATE: Cost = Cost::seconds(1.0);
/// For a subgame that always starts alike. A sample would count it too.
const LONGEST_SUBGAME: Cost = Cost::seconds(3.0);
/// Work that took too long to try is taken to be so many times as much. Cards of the past can lie in far more ways.
const UNTRIED: f64 = 20.0;
const UNTRIED_CARDS: f64 = 10_000.0;
/// A count is abandoned if it takes so many times its budget.
const MOST_OVER_BUDGET: f64 = 2.0;
/// Rough nanoseconds to read and to write one word of saved states.
const RESTORING_COST: f64 = 100.0;
/// The highest moment of the sums that is carried.
const MOST_DEGREE: usize = 2;

pub struct RoundByRound;

impl Technique for RoundByRound {
    fn name(&self) -> TechniqueName {
        TechniqueName::exact("round_by_round", "count round by round")
    }

    fn offer(&self, problem: &CountingProblem, alternatives: &Alternatives) -> Offer {
        let plan = problem.job.has_rounds().then(|| plan(problem, alternatives.budget));
        plan.filter(|plan| plan.cost != Cost::ENDLESS).map_or(Offer::None, Offer::Plan)
    }

    /// Its arguments are its forecast and its limit. A count that planning has finished has none.
    fn work(&self, problem: &CountingProblem, arguments: &[u64]) -> Option<Work> {
        let mut count = problem.job.has_rounds().then(|| Count::new(problem))?;
        if let &[forecast, limit] = arguments {
            (count.forecast, count.limit) = (Cost::from_bits(forecast), Cost::from_bits(limit));
        }
        Some(Work::Strides(Box::new(count), Summary::default()))
    }
}

/// The count, whatever it costs. If that is more than the budget, its obstacle is the step with the most states.
pub fn plan(problem: &CountingProblem, budget: Cost) -> Plan {
    let mut count = Count::new(problem);
    let control = Control { deadlines: None, is_parallel: false, ..problem.control };
    let [mut own, mut subgames] = [(); 2].map(|()| Meter::new(count.resources, control));
    // A job that is refused is offered again value by value, and all those estimates share one allowance.
    let estimating = (LONGEST_ESTIMATE.min(budget * PART_FOR_ESTIMATING) - problem.trials.spent()).max(TRIAL);
    let inputs = count.chain.flow.subgames().flat_map(|subgame| &subgame.inputs).collect_vec();
    let starts = match inputs.iter().any(|input| input.is_set()) {
        true => UNTRIED_CARDS,
        false if inputs.is_empty() => 1.0,
        false => UNTRIED,
    };
    own.limit = TRIAL.min(budget);
    subgames.limit = if starts == UNTRIED_CARDS { estimating * 2.0 } else { LONGEST_SUBGAME.min(budget) };
    let mut summary = Summary::default();
    let mut outcome = count.go_on(&mut summary, Meters { own: &own, subgames: &subgames }).map(|()| None);
    if outcome.is_err() && own.spent() > own.limit && budget > Cost::ZERO {
        own.limit = own.spent() + estimating;
        outcome = count.estimate(budget, Meters { own: &own, subgames: &subgames }).map(Some);
    }
    let spent = own.spent() + subgames.spent();
    problem.trials.spend(spent);
    let cost = match outcome {
        Ok(None) => return Plan::new(RoundByRound.name(), REASON, spent, Work::Done(summary)),
        Err(Stop::Fault(code)) => {
            return Plan::new(RoundByRound.name(), REASON, spent, Work::Done(Summary::of_fault(code)));
        }
        Ok(Some(estimate)) => spent + estimate,
        Err(_) if subgames.spent() > subgames.limit => LONGEST_ESTIMATE + spent * starts,
        Err(_) if own.spent() > own.limit => LONGEST_ESTIMATE.max(spent) * UNTRIED,
        Err(_) => Cost::ENDLESS,
    };
    let obstacle = count.chain.flow.game.steps[count.chain.largest_step()].name.span;
    (count.forecast, count.limit, count.spent) = (cost, budget * MOST_OVER_BUDGET, spent.min(cost));
    let arguments = vec![count.forecast.to_bits(), count.limit.to_bits()];
    let mut plan =
        Plan::new(RoundByRound.name(), REASON, cost, Work::Strides(Box::new(count), summary)).with_arguments(arguments);
    plan.explanation.obstacle = (cost > budget).then_some(obstacle);
    plan
}

struct Count {
    chain: Chain,
    advisor: Option<Advisor>,
    /// It begins when the chain has all its edges.
    spread: Option<Spread>,
    /// Of the moments of the sums.
    degree: usize,
    aggregation: Arc<Aggregation>,
    resources: Resources,
    spent: Cost,
    /// What it took to read saved states back, until the next stride.
    restoring: Cost,
    forecast: Cost,
    limit: Cost,
    /// What one stride takes on each thread.
    stride: Cost,
}

/// For each node that a job tallies: the highest power of it that is summed. `None` if more than such sums is wanted.
fn powers_tallied(job: &Job, purpose: Purpose) -> FxHashMap<NodeId, Option<usize>> {
    let mut uses = vec![(job.given, None), (job.fault, None)];
    for measure in &job.measures {
        for member in &measure.members {
            uses.extend(member.keys.iter().map(|&key| (key, None)));
            for (kind, &[condition, value]) in measure.statistics.iter().zip(&member.arguments) {
                let power = if kind.has_squares() { Some(2) } else { (*kind == StatisticKind::Mean).then_some(1) };
                uses.extend([
                    (condition, None),
                    (value, power.map(|power| if purpose == Purpose::Count { power } else { 2 * power })),
                ]);
            }
        }
    }
    uses.into_iter().into_grouping_map().reduce(|a, _, b| Some(a?.max(b?))).into_iter().collect()
}

impl Count {
    fn new(problem: &CountingProblem) -> Count {
        let job = problem.job;
        let roots = problem.aggregation.roots(job.given);
        let powers = powers_tallied(job, CountingProblem::purpose(problem.request));
        let allowed = roots.iter().map(|root| powers[root].map_or(0, |power| MOST_DEGREE / power)).collect_vec();
        let Flows { play, model } = Flows::new(job, &roots, Use::Count(&allowed));
        let variables = play.sums.iter().map(|sum| sum.node).collect_vec();
        let degrees = roots.iter().filter_map(|root| Some(degree_of(&job.graph, *root, &variables)? * powers[root]?));
        let advisor = model.map(|model| Advisor::new(model, job.policies.clone()));
        let likeness = Likeness::of(&play, |block, classes| {
            advisor.iter().for_each(|own| own.refine(&play.blocks[block].act, classes))
        });
        Count {
            degree: degrees.max().unwrap_or(0),
            chain: Chain::new(play, Arc::new(likeness), job.policies.clone()),
            advisor,
            spread: None,
            aggregation: Arc::clone(&problem.aggregation),
            resources: Resources::new(problem.request, problem.subplanner),
            spent: Cost::ZERO,
            restoring: Cost::ZERO,
            forecast: Cost::ZERO,
            limit: Cost::ENDLESS,
            stride: problem.trials.stride,
        }
    }

    /// Of the work that is left. The choices come first, since the walks through play have to make them.
    fn estimate(&mut self, budget: Cost, meters: Meters) -> Outcome<Cost> {
        let of_choices = self.advisor.as_ref().map_or(Ok(Cost::ZERO), |advisor| advisor.estimate(meters))?;
        if of_choices > budget.min(LONGEST_ESTIMATE * 0.5) {
            return Ok(of_choices * 2.0);
        }
        let numbers = (1 + self.chain.flow.sums.len()).pow(self.degree as u32);
        self.chain.estimate(numbers, self.advisor.as_mut().map(|advisor| advisor as &mut dyn Advice), meters)
    }

    fn go_on(&mut self, summary: &mut Summary, meters: Meters) -> Outcome<()> {
        let spread = match &mut self.spread {
            Some(spread) => spread,
            None => {
                let start = self.chain.start(meters.own)?;
                self.chain.explore(self.advisor.as_mut().map(|advisor| advisor as &mut dyn Advice), meters)?;
                let spread = self.spread.insert(Spread::new(&self.chain, self.degree));
                spread.begin(start);
                spread
            }
        };
        let flow = &self.chain.flow;
        spread.run(&self.chain, meters.own, |row, ended| {
            let values = flow.values(flow.last_block(), row, &ended.sums);
            // The first value is that of `given`.
            if !values[0].is_zero() {
                self.aggregation.fold_all(&values[1..], &ended.weight, summary);
                meters.own.add(folding_cost(ended.weight.bits() as f64, 1));
            }
        })
    }
}

impl Strides for Count {
    fn stride(&mut self, summary: &mut Summary, control: Control) -> Result<bool, Abandoned> {
        let mut meter = Meter::new(self.resources, control);
        (meter.allowance, meter.limit) = (self.stride * control.threads() as f64, self.limit - self.spent);
        // A run that has read many states back goes on for at least as long as that took.
        let restoring = std::mem::replace(&mut self.restoring, Cost::ZERO);
        meter.begin_to_catch_up();
        meter.add(restoring.in_nanoseconds());
        let outcome = self.go_on(summary, Meters { own: &meter, subgames: &meter });
        self.spent = self.spent + meter.spent() - restoring;
        match outcome {
            Ok(()) => Ok(true),
            Err(Stop::Paused) => Ok(false),
            Err(Stop::Fault(code)) => {
                *summary = Summary::of_fault(code);
                Ok(true)
            }
            Err(Stop::TooLarge(_)) => Err(Abandoned),
        }
    }

    fn progress(&self) -> f64 {
        progress_of(self.spent, self.forecast)
    }

    fn save(&self) -> SavedStates {
        let mut writer = Writer::with_header(self.chain.fingerprint(), self.spent);
        self.chain.save(&mut writer);
        writer.count(self.spread.iter().count());
        self.spread.iter().for_each(|spread| spread.save(&mut writer));
        self.advisor.iter().filter(|_| self.spread.is_none()).for_each(|advisor| advisor.save(&mut writer));
        writer.into_saved()
    }

    fn restore(&mut self, saved: &SavedStates, _: Control) -> bool {
        self.restoring = Cost::nanoseconds(RESTORING_COST * saved.position.len() as f64);
        self.restored(&mut Reader(&saved.position)).is_some()
    }
}

impl Count {
    /// It changes nothing unless all of it can be read.
    fn restored(&mut self, reader: &mut Reader) -> Option<()> {
        let spent = reader.header(self.chain.fingerprint())?;
        let mut chain = self.chain.blank();
        chain.restore(reader)?;
        let mut spread = (reader.count()? == 1).then(|| Spread::new(&chain, self.degree));
        match (&mut spread, &mut self.advisor) {
            (Some(spread), _) => spread.restore(reader)?,
            (None, Some(advisor)) => advisor.restore(reader)?,
            (None, None) => {}
        }
        (self.chain, self.spread, self.spent) = (chain, spread, spent);
        Some(())
    }
}

//! Says how a question would be computed, without computing it.

use std::ops::Range;

use super::{Task, formulas};
use crate::base::error::Result;
use crate::engine::EngineError;
use crate::engine::bundle::{Bundle, Slab};
use crate::engine::cost::Cost;
use crate::engine::plan::{Account, Work};
use crate::engine::planner::Planner;
use crate::engine::summands::Summands;

/// A sweep of up to so many points is planned whole.
const ALL_PLANNED: usize = 32;
/// Of a longer one, stretches of so many points are planned, spread over the sweep, until they have cost so much.
const STRETCH: usize = 8;
const EFFORT: Cost = Cost::seconds(0.2);
/// What planning any job takes, beside its trials.
const JOB_COST: Cost = Cost::seconds(0.0005);
/// How much longer trials take than the sum of their steps.
const TRIAL_SLOWNESS: f64 = 2.0;
/// To make the row of one point, and to write it.
const POINT_COST: Cost = Cost::nanoseconds(4000.0);

#[derive(Default)]
struct Planned {
    /// With the first point that each is about.
    accounts: Vec<(usize, Account)>,
    points: usize,
    has_deals: bool,
    effort: Cost,
}

impl Task<'_> {
    /// One account for each technique.
    pub fn explain(&self) -> Result<Vec<Account>> {
        let all_points = self.context.sweep.points();
        let mut planned = Planned::default();
        for points in spread_stretches(all_points) {
            if planned.effort >= EFFORT {
                break;
            }
            self.plan_stretch(points, &mut planned)?;
        }
        if !planned.has_deals && planned.points == all_points {
            return Err(EngineError::impossible(self.context));
        }

        planned.accounts.sort_by_key(|(first, _)| *first);
        let mut accounts = Account::by_technique(planned.accounts.into_iter().map(|(_, account)| account));
        if planned.points < all_points {
            scale_up(&mut accounts, planned.points, all_points);
        }
        Ok(accounts)
    }

    fn plan_stretch(&self, points: Range<usize>, planned: &mut Planned) -> Result<()> {
        let mut slab = Slab::compile(self.context, points.clone(), self.control)?;
        let cost_a_point = slab.cost() * (1.0 / points.len() as f64) + POINT_COST;
        planned.effort = planned.effort + slab.cost();
        planned.points += points.len();
        let plan = |bundle: Bundle| {
            let own = self.plan_bundle(&bundle, cost_a_point * bundle.points.len() as f64);
            own.map_err(|error| bundle.locate(self.context, error))
        };
        for own in self.control.try_map(slab.bundles(), plan)? {
            planned.accounts.extend(own.accounts);
            planned.has_deals |= own.has_deals;
            planned.effort = planned.effort + own.effort;
        }
        Ok(())
    }

    fn plan_bundle(&self, bundle: &Bundle, compiling: Cost) -> Result<Planned> {
        let account =
            |explanation, cost| (bundle.points[0].index, Account { explanation, points: bundle.points.len(), cost });
        let Some(job) = &bundle.job else {
            return Ok(Planned {
                accounts: vec![account(formulas::explanation(), compiling)],
                has_deals: true,
                ..Planned::default()
            });
        };
        let planner = Planner::new(&self.request, self.control);
        let plan = planner.plan(job)?;
        let has_deals = !plan.is_impossible();
        // A run plans too. The trials of the technique that it takes are part of that technique's cost.
        let has_used_trials = plan.parts.iter().any(|part| !matches!(part.work, Work::Chunks(_)));
        let trying = if has_used_trials { Cost::ZERO } else { planner.effort() * TRIAL_SLOWNESS };
        let planning = JOB_COST + planner.surveying() + trying;
        let mut uses = Vec::new();
        if !plan.is_all_apart() {
            uses.push(account(plan.explanation, plan.cost).1);
        }
        for group in &plan.apart.measures {
            uses.push(account(bundle.about(&group.measures, &group.explanation, self.context), group.cost).1);
        }
        if !plan.apart.summands.is_empty() {
            let summands = Summands::of(job);
            for group in &plan.apart.summands {
                let explanation = bundle.about_summands(&summands, &group.measures, &group.explanation, self.context);
                uses.push(account(explanation, group.cost).1);
            }
        }
        uses[0].cost = uses[0].cost + compiling + planning;
        let merged = Account::by_technique(uses);
        let accounts = merged.into_iter().map(|merged| account(merged.explanation, merged.cost)).collect();
        Ok(Planned { accounts, points: 0, has_deals, effort: JOB_COST + planner.surveying() + planner.effort() })
    }
}

/// All the points, in stretches that are spread evenly however few of them are taken.
fn spread_stretches(points: usize) -> impl Iterator<Item = Range<usize>> {
    let stretches = Slab::ranges(points, if points <= ALL_PLANNED { points } else { STRETCH });
    let bits = stretches.len().next_power_of_two().ilog2();
    let reversed = move |nth: usize| nth.reverse_bits().checked_shr(usize::BITS - bits).unwrap_or(0);
    (0..1 << bits).filter_map(move |nth| stretches.get(reversed(nth)).cloned())
}

/// Takes the points that were not planned to be like those that were.
fn scale_up(accounts: &mut [Account], planned: usize, all: usize) {
    let scale = all as f64 / planned as f64;
    let (mut planned_before, mut given_before) = (0, 0);
    for account in accounts {
        // Rounding the running total keeps the sum right.
        planned_before += account.points;
        let given = (planned_before as f64 * scale).round() as usize;
        account.points = given - given_before;
        given_before = given;
        account.cost = account.cost * scale;
        account.explanation.reason += &format!(" (judged from {planned} of the {all} points)");
    }
}

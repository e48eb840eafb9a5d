//! Says how a question would be computed, without computing it.

use std::ops::Range;

use super::{Task, formulas};
use crate::base::control::Control;
use crate::base::error::Result;
use crate::engine::EngineError;
use crate::engine::cost::Cost;
use crate::engine::plan::{TechniqueUse, Work};
use crate::engine::planner::Planner;
use crate::engine::point_group::{PointGroup, Segment};
use crate::engine::summands::Summands;

/// A sweep of up to so many points is planned whole.
const ALL_PLANNED: usize = 32;
/// Of a longer one, ranges of so many points are planned, spread over the sweep, until they have cost so much.
const RANGE_POINTS: usize = 8;
const EFFORT: Cost = Cost::seconds(0.2);
/// What planning any job takes, beside its trials.
const JOB_COST: Cost = Cost::seconds(0.0005);
/// How much longer trials take than the sum of their steps.
const TRIAL_SLOWNESS: f64 = 2.0;
/// To make the row of one point, and to write it.
const POINT_COST: Cost = Cost::nanoseconds(4000.0);

/// The plan of one point group.
struct Planned {
    first_point: usize,
    technique_uses: Vec<TechniqueUse>,
    has_deals: bool,
    effort: Cost,
}

impl Task<'_> {
    /// How the question would use each technique.
    pub fn explain(&self) -> Result<Vec<TechniqueUse>> {
        if let Some(waiting) = self.plan_of_waiting()? {
            return Ok(vec![waiting]);
        }
        let all_points = self.context.sweep.points();
        let mut planned: Vec<Planned> = Vec::new();
        let mut planned_points = 0;
        let mut effort = Cost::ZERO;
        for points in spread_ranges(all_points) {
            if effort >= EFFORT {
                break;
            }
            let mut segment = Segment::compile(self.context, points.clone(), self.control)?;
            let cost_a_point = segment.cost() * (1.0 / points.len() as f64) + POINT_COST;
            effort = effort + segment.cost();
            planned_points += points.len();
            let plan = |point_group: PointGroup, _: Control| {
                let own = self.plan_point_group(&point_group, cost_a_point * point_group.points.len() as f64);
                own.map_err(|error| point_group.locate(self.context, error))
            };
            for own in self.control.try_map(segment.point_groups(), plan)? {
                effort = effort + own.effort;
                planned.push(own);
            }
        }
        if planned_points == all_points && !planned.iter().any(|own| own.has_deals) {
            return Err(EngineError::impossible(self.context));
        }

        planned.sort_by_key(|own| own.first_point);
        let mut technique_uses = TechniqueUse::by_technique(planned.into_iter().flat_map(|own| own.technique_uses));
        if planned_points < all_points {
            scale_up(&mut technique_uses, planned_points, all_points);
        }
        Ok(technique_uses)
    }

    fn plan_point_group(&self, point_group: &PointGroup, compiling: Cost) -> Result<Planned> {
        let first_point = point_group.points[0].index;
        let technique_use = |explanation, cost| TechniqueUse { explanation, points: point_group.points.len(), cost };
        let Some(job) = &point_group.job else {
            let technique_uses = vec![technique_use(formulas::explanation(), compiling)];
            return Ok(Planned { first_point, technique_uses, has_deals: true, effort: Cost::ZERO });
        };
        let planner = Planner::new(&self.request, self.control);
        let plan = planner.plan(job)?;
        let has_deals = !plan.is_impossible();
        // A run plans too. The trials of the technique that it takes are part of that technique's cost.
        let has_used_trials = plan.parts.iter().any(|part| !matches!(part.work, Work::Chunks(_)));
        let trying = if has_used_trials { Cost::ZERO } else { planner.trials.spent() * TRIAL_SLOWNESS };
        let planning = JOB_COST + planner.trials.surveyed() + trying;
        let effort = JOB_COST + planner.trials.surveyed() + planner.trials.spent();

        let mut uses = Vec::new();
        if !plan.is_all_apart() {
            uses.push(technique_use(plan.explanation, plan.cost));
        }
        for group in &plan.apart.measures {
            uses.push(technique_use(point_group.about(&group.measures, &group.explanation, self.context), group.cost));
        }
        if !plan.apart.summands.is_empty() {
            let summands = Summands::of(job);
            for group in &plan.apart.summands {
                let explanation =
                    point_group.about_summands(&summands, &group.measures, &group.explanation, self.context);
                uses.push(technique_use(explanation, group.cost));
            }
        }
        uses[0].cost = uses[0].cost + compiling + planning;
        let merged = TechniqueUse::by_technique(uses);
        let technique_uses = merged.into_iter().map(|merged| technique_use(merged.explanation, merged.cost)).collect();
        Ok(Planned { first_point, technique_uses, has_deals, effort })
    }
}

/// All the points, as ranges in bit-reversed order (a van der Corput sequence), so that any prefix is spread evenly
/// over the sweep.
fn spread_ranges(points: usize) -> impl Iterator<Item = Range<usize>> {
    let ranges = Segment::ranges(points, if points <= ALL_PLANNED { points } else { RANGE_POINTS });
    let bits = ranges.len().next_power_of_two().ilog2();
    let reversed = move |nth: usize| nth.reverse_bits().checked_shr(usize::BITS - bits).unwrap_or(0);
    (0..1 << bits).filter_map(move |nth| ranges.get(reversed(nth)).cloned())
}

/// Extrapolates from the points that were planned to all of them.
fn scale_up(technique_uses: &mut [TechniqueUse], planned: usize, all: usize) {
    let scale = all as f64 / planned as f64;
    let (mut planned_before, mut given_before) = (0, 0);
    for technique_use in technique_uses {
        // Rounding the running total keeps the sum right.
        planned_before += technique_use.points;
        let given = (planned_before as f64 * scale).round() as usize;
        technique_use.points = given - given_before;
        given_before = given;
        technique_use.cost = technique_use.cost * scale;
        technique_use.explanation.reason += &format!(" (judged from {planned} of the {all} points)");
    }
}

//! Takes a question through all the points of its sweep.

mod apart;
mod explain;
mod formulas;
mod growing;
mod other_ties;
mod read_tables;
mod stops;
mod tallies;
#[cfg(all(test, feature = "cli"))]
mod tests;

use std::sync::atomic::{AtomicUsize, Ordering};

use itertools::Itertools;

pub use growing::GrowingSample;
pub use read_tables::CountedTables;

use super::EngineError;
use super::answer::{Answer, PointAnswer, Row};
use super::job::Job;
use super::plan::TechniqueUse;
use super::point_group::{PointGroup, Segment};
use super::request::Request;
use super::review::review;
use super::runner::StopReason;
use super::sight::Sight;
use super::stages::{LOOKAHEAD, Policies};
use super::stored::{Ledger, Record, Shard, Store, key_of_job, key_of_segment, migrate};
use crate::base::control::Control;
use crate::base::error::{Error, Result};
use crate::base::limits::TABLE_ROWS;
use crate::scenario::{Context, Identity};

/// One question being computed.
#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub context: &'a Context<'a>,
    pub request: Request,
    pub ledger: Option<&'a dyn Ledger>,
    pub policies: &'a Policies,
    pub tables: &'a CountedTables,
    pub control: Control<'a>,
}

/// Some points of the sweep, answered together.
struct Answered {
    points: Vec<PointAnswer>,
    technique_uses: Vec<TechniqueUse>,
    sights: Vec<Sight>,
    stop_reason: StopReason,
    /// Of their job, if they have one.
    key: Option<String>,
}

impl Task<'_> {
    pub fn answer(&self) -> Result<Answer> {
        if self.is_of_read_table() { self.shared_answer() } else { self.own_answer() }
    }

    fn own_answer(&self) -> Result<Answer> {
        self.read_tables()?;
        let context = self.context;
        if context.sweep.points().saturating_mul(context.question.values.len()) > TABLE_ROWS {
            return Err(EngineError::too_many_rows());
        }
        let answered = if context.uses_deals { self.answer_point_groups()? } else { self.answer_formulas()? };
        let stops = self.early_stops(&answered);

        let mut points = Vec::new();
        let mut technique_uses = Vec::new();
        let mut sights = Vec::new();
        let mut keys = Vec::new();
        for part in answered {
            points.extend(part.points);
            technique_uses.extend(part.technique_uses);
            sights.extend(part.sights);
            keys.extend(part.key);
        }
        points.sort_by_key(|point| point.index);
        let forget_if_impossible = |error: &Error| {
            if let (Some(EngineError::Impossible), Some(ledger)) = (error.cause(), self.ledger) {
                for key in &keys {
                    ledger.replace(key, &|_| true, Vec::new());
                }
            }
        };
        let mut warnings = review(context, &points).inspect_err(forget_if_impossible)?;
        warnings.extend(stops);
        let is_nearly_best = technique_uses.iter().any(|technique_use| technique_use.explanation.is_of(LOOKAHEAD));
        if is_nearly_best {
            warnings
                .push("with `lookahead`, this is the result of a nearly best player, and not of the best".to_owned());
        }
        let technique_uses = TechniqueUse::by_technique(technique_uses);
        Ok(Answer { points, technique_uses, warnings, is_nearly_best, sights: Sight::of_sweep(sights) })
    }

    fn answer_point_groups(&self) -> Result<Vec<Answered>> {
        let rows = AtomicUsize::new(0);
        let waiting_points = AtomicUsize::new(self.context.sweep.points());
        self.for_each_point_group(|point_group, store, control| {
            let own_points = point_group.points.len();
            let share_of_time = own_points as f64 / waiting_points.fetch_sub(own_points, Ordering::Relaxed) as f64;
            let control = control.with_share_of_time(share_of_time);
            let answered = self.answer_point_group(point_group, store, control)?;

            let added: usize = answered.points.iter().flat_map(|point| &point.rows).map(Row::lines).sum();
            if rows.fetch_add(added, Ordering::Relaxed) + added > TABLE_ROWS {
                return Err(EngineError::too_many_rows());
            }
            Ok(answered)
        })
    }

    /// One shard's part of the work. A sweep of many jobs is shared out by job, and any other job by its chunks.
    pub fn contribute(&self, shard: Shard) -> Result<Vec<Record>> {
        if self.has_been_read() {
            return Ok(Vec::new());
        }
        self.read_tables()?;
        if !self.context.uses_deals {
            return self.contribute_formulas(shard);
        }
        let records = self.for_each_point_group(|point_group, store, control| {
            let control = control.with_all_the_time();
            let place = point_group.points[0].index / point_group.points.len();
            let point_groups = self.context.sweep.points() / point_group.points.len();
            let goes_whole = point_groups as u64 >= 2 * shard.count;
            if point_group.job.is_none() || (goes_whole && !shard.takes(place)) {
                control.advance(1.0, 0);
                return Ok(Vec::new());
            }
            self.contribute_point_group(point_group, store, if goes_whole { Shard::WHOLE } else { shard }, control)
        })?;
        Ok(records.into_iter().flatten().collect())
    }

    /// The question's identity, for the keys of stored work. It is empty if there is no ledger.
    fn identity(&self) -> Identity {
        self.ledger.map(|_| Identity::of(self.context)).unwrap_or_default()
    }

    /// `visit` gets the control for the group's part of the sweep.
    fn for_each_point_group<T: Send>(
        &self,
        visit: impl Fn(&PointGroup, &Store, Control) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let identity = self.identity();
        let all_points = self.context.sweep.points();
        let results = self.control.try_map(Segment::ranges(all_points, Segment::POINTS), |points, control| {
            let segment_key = self.ledger.map(|_| key_of_segment(&identity, self.context, points.clone()));
            let mut segment = Segment::compile(self.context, points, control)?;
            let visit = |mut point_group: PointGroup, control: Control| {
                control.check()?;
                point_group.job.iter_mut().for_each(|job| job.policies = self.policies.clone());
                // Tables of one game take turns, so that the later ones find its policy.
                let game = point_group.job.as_ref().and_then(Job::hash_of_game);
                let _turn = game.map(|game| control.take_turn(game)).transpose()?;
                let job =
                    segment_key.as_ref().map(|key| key_of_job(key, &point_group, &self.request)).unwrap_or_default();
                let store = Store::new(self.ledger, &identity, job, self.request.round);
                migrate(&store, self.context, &point_group, &self.request, control)?;
                let control = control.for_part(point_group.points.len() as f64 / all_points as f64);
                visit(&point_group, &store, control).map_err(|error| point_group.locate(self.context, error))
            };
            control.try_map(segment.point_groups(), visit)
        })?;
        Ok(results.into_iter().flatten().collect_vec())
    }
}

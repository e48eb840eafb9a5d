//! Sweeps of formulas. Compiling a formula works it out, so a segment of points is the piece of work that is kept.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use itertools::Itertools;

use super::{Answered, Task};
use crate::base::error::Result;
use crate::engine::EngineError;
use crate::engine::answer::{PointAnswer, Row};
use crate::engine::cost::Cost;
use crate::engine::plan::{Explanation, TechniqueName, TechniqueUse};
use crate::engine::point_group::Segment;
use crate::engine::runner::StopReason;
use crate::engine::stored::{Record, RecordContent, Shard, StoredValue, key_of_formulas};
use crate::expr::compile::Meaning;

/// A short sweep is cut into about so many segments, so that it too has pieces for the threads.
const FEWEST_SEGMENTS: usize = 64;
/// A sweep that takes less is worked out again sooner than it is saved and read.
const WORTH_KEEPING: Cost = Cost::seconds(1.0);

/// The points of one segment.
struct WorkedOut {
    points: Vec<PointAnswer>,
    /// If the sweep is worth keeping.
    record: Option<Arc<Record>>,
}

pub fn explanation() -> Explanation {
    Explanation::new(TechniqueName::FORMULA, "nothing depends on a deal")
}

impl Answered {
    pub(super) fn of_formulas(points: Vec<PointAnswer>) -> Answered {
        let technique_use = TechniqueUse { explanation: explanation(), points: points.len(), cost: Cost::ZERO };
        Answered {
            points,
            technique_uses: vec![technique_use],
            sights: Vec::new(),
            stop_reason: StopReason::Complete,
            key: None,
        }
    }
}

impl Task<'_> {
    pub(super) fn answer_formulas(&self) -> Result<Vec<Answered>> {
        let segments = self.work_out(self.formula_segments())?;
        Ok(segments.into_iter().map(|segment| Answered::of_formulas(segment.points)).collect())
    }

    pub(super) fn contribute_formulas(&self, shard: Shard) -> Result<Vec<Record>> {
        let own = self.formula_segments().into_iter().enumerate().filter(|(nth, _)| shard.takes(*nth));
        let segments = self.work_out(own.map(|(_, points)| points).collect())?;
        Ok(segments.into_iter().filter_map(|segment| segment.record).map(Arc::unwrap_or_clone).collect())
    }

    fn formula_segments(&self) -> Vec<Range<usize>> {
        let points = self.context.sweep.points();
        Segment::ranges(points, points.div_ceil(FEWEST_SEGMENTS).min(Segment::POINTS))
    }

    fn work_out(&self, segments: Vec<Range<usize>>) -> Result<Vec<WorkedOut>> {
        let all_points: usize = segments.iter().map(Range::len).sum();
        let control = self.control.with_all_the_time();
        let points_done = AtomicUsize::new(0);
        // The time limit applies only after one segment is saved, so every run makes progress. A sweep too short to
        // save is never stopped.
        let may_stop = AtomicBool::new(false);
        let identity = self.identity();
        control.try_map(segments, |points, control| {
            let key = || key_of_formulas(&identity, self.context, points.clone());
            let stored = match self.ledger.filter(|ledger| !ledger.is_empty()) {
                Some(ledger) => ledger.records(&key())?.pop(),
                None => None,
            };
            let worked_out = match stored.as_deref().map(|record| &record.content) {
                Some(RecordContent::Values(values)) if values.len() == points.len() => {
                    WorkedOut { points: self.read_segment(points.clone(), values)?, record: stored }
                }
                _ if may_stop.load(Ordering::Relaxed) && control.is_out_of_time() => {
                    return Err(EngineError::out_of_time(
                        points_done.load(Ordering::Relaxed) as f64 / all_points as f64,
                    ));
                }
                _ => self.compute_segment(points.clone(), key, &may_stop)?,
            };
            points_done.fetch_add(points.len(), Ordering::Relaxed);
            control.advance(points.len() as f64 / all_points as f64, 0);
            Ok(worked_out)
        })
    }

    /// Sets `may_stop` if the sweep is worth keeping.
    fn compute_segment(
        &self,
        points: Range<usize>,
        key: impl Fn() -> String,
        may_stop: &AtomicBool,
    ) -> Result<WorkedOut> {
        let segment = Segment::compile(self.context, points.clone(), self.control)?;
        let answers = segment.answers_of_formulas();
        let is_worth_keeping =
            segment.cost() * (self.context.sweep.points() as f64 / points.len() as f64) >= WORTH_KEEPING;
        may_stop.fetch_or(is_worth_keeping, Ordering::Relaxed);

        let Some(ledger) = self.ledger.filter(|_| is_worth_keeping) else {
            return Ok(WorkedOut { points: answers, record: None });
        };
        let values = answers.iter().map(|answer| answer.rows.iter().map(stored_value).collect()).collect();
        let record = Record { job: key(), apart: String::new(), round: 0, content: RecordContent::Values(values) };
        ledger.keep(record.clone())?;
        Ok(WorkedOut { points: answers, record: Some(Arc::new(record)) })
    }

    fn read_segment(&self, points: Range<usize>, stored: &[Option<Vec<StoredValue>>]) -> Result<Vec<PointAnswer>> {
        let mut answers = Vec::new();
        for (index, values) in points.zip(stored) {
            match values.as_ref().filter(|values| values.len() == self.context.question.values.len()) {
                Some(values) => {
                    let rows = values.iter().enumerate().map(|(cell, value)| read_value(cell, value)).collect_vec();
                    answers.push(PointAnswer { index, rows, tallied: None });
                }
                None => answers
                    .extend(Segment::compile(self.context, index..index + 1, self.control)?.answers_of_formulas()),
            }
        }
        Ok(answers)
    }
}

/// `None` for a label, cards or an undefined value. Those need more than a number, so their points are computed again.
fn stored_value(row: &Row) -> Option<StoredValue> {
    let value = &row.estimate.as_ref().ok()?.value;
    match row.meaning {
        Meaning::Number => Some(StoredValue::Number(value.clone())),
        Meaning::Truth => Some(StoredValue::Truth(!value.is_zero())),
        Meaning::Label(_) | Meaning::Cards(_) => None,
    }
}

fn read_value(cell: usize, value: &StoredValue) -> Row {
    match value {
        StoredValue::Number(number) => Row::of_formula(Vec::new(), cell, Meaning::Number, Ok(number.clone())),
        StoredValue::Truth(truth) => Row::of_formula(Vec::new(), cell, Meaning::Truth, Ok((*truth).into())),
    }
}

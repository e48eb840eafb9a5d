//! Gets the tallies of one point group: those of its job, and those of the measures and summands that are counted
//! apart.

use std::borrow::Cow;

use itertools::Itertools;

use super::apart::{CountedGroup, Prepared, prepare};
use super::{Answered, Task};
use crate::base::control::Control;
use crate::base::error::Result;
use crate::engine::EngineError;
use crate::engine::answer::{MeasureTallies, PointAnswer};
use crate::engine::cost::Cost;
use crate::engine::job::Job;
use crate::engine::plan::{Explanation, TechniqueUse};
use crate::engine::point_group::PointGroup;
use crate::engine::runner::{JobProgress, JobRunner, StopReason};
use crate::engine::stats::{Population, SampleFrame};
use crate::engine::stored::{Cut, Record, Shard, Store};
use crate::engine::strategy;
use crate::engine::summands::{CountedMeans, CountedSummand, Summands};
use crate::engine::tally::Summary;
use crate::expr::graph::Extremes;

/// The count of some measures of a job, or of some of its summands.
struct FinishedCount {
    indices: Vec<usize>,
    summary: Summary,
    explanation: Explanation,
}

/// Where one of a job's measures gets its value from.
enum MeasureSource<'a> {
    Apart(Cow<'a, Summary>),
    /// The job's own tallies. If they are a sample, the rest says what is known besides.
    Own {
        extremes: Vec<Extremes>,
        counted_means: CountedMeans,
    },
}

impl Task<'_> {
    pub(super) fn answer_point_group(
        &self,
        point_group: &PointGroup,
        store: &Store,
        control: Control,
    ) -> Result<Answered> {
        let Some(job) = &point_group.job else {
            control.advance(1.0, 0);
            let points =
                point_group.points.iter().map(|point| PointAnswer::of_formulas(point, &point_group.workspace.faults));
            return Ok(Answered::of_formulas(points.collect()));
        };
        let runner = JobRunner { job, store, request: &self.request, shard: Shard::WHOLE, control };
        let Prepared { started, measures, summands, of_summands } = prepare(&runner)?;
        let cut = started.progress.cut.clone();
        let (measures, of_summands) = (point_group.counted(measures)?, point_group.counted(of_summands)?);
        let sources = sources(job, &cut, &measures, summands.as_ref(), &of_summands);

        let is_precise = |summary: &Summary| {
            let answers = self.answers(point_group, &cut, summary, &sources);
            answers.is_ok_and(|answers| answers.iter().all(|answer| self.is_precise(answer)))
        };
        let progress = runner.finish(started, &is_precise)?;
        let stop_reason = progress.stop_reason;
        let summary = point_group.summary_of(progress)?;
        let points = self.answers(point_group, &cut, &summary, &sources)?;

        let mut apart = Vec::new();
        for group in &measures {
            apart.push(point_group.about(&group.indices, &group.explanation, self.context));
        }
        if let Some(summands) = &summands {
            for group in &of_summands {
                apart.push(point_group.about_summands(summands, &group.indices, &group.explanation, self.context));
            }
        }
        let own = (cut.is_sample() || apart.is_empty()).then(|| cut.explained());
        let explanations = own.into_iter().chain(apart).unique_by(|explanation| explanation.technique.clone());
        let technique_use = |explanation| TechniqueUse { explanation, points: points.len(), cost: Cost::ZERO };
        let technique_uses = explanations.map(technique_use).collect();
        // The points of a group have the same steps and the same `given`.
        let sights = point_group.points[0].sights.clone();
        Ok(Answered { points, technique_uses, sights, stop_reason, key: Some(store.job.clone()) })
    }

    pub(super) fn contribute_point_group(
        &self,
        point_group: &PointGroup,
        store: &Store,
        shard: Shard,
        control: Control,
    ) -> Result<Vec<Record>> {
        let job = point_group.job.as_ref().expect("formulas have no tallies");
        let runner = JobRunner { job, store, request: &self.request, shard, control };
        let Prepared { started, measures, of_summands, .. } = prepare(&runner)?;
        let own = runner.finish(started, &|_| false)?;

        let counted_apart = measures.into_iter().chain(of_summands).map(|group| (group.apart, group.progress));
        let mut records = Vec::new();
        for (apart, progress) in counted_apart.chain([(String::new(), own)]) {
            match progress.stop_reason {
                StopReason::Fault => {
                    let fault = point_group.summary_of(progress).err();
                    return Err(fault.unwrap_or_else(EngineError::foreign_work));
                }
                StopReason::OutOfTime => return Err(EngineError::out_of_time(progress.share_done())),
                StopReason::Complete | StopReason::Precise => {
                    records.extend(progress.into_records(&Store { apart, ..store.clone() }));
                }
            }
        }
        Ok(records)
    }

    fn answers(
        &self,
        point_group: &PointGroup,
        cut: &Cut,
        summary: &Summary,
        sources: &[MeasureSource],
    ) -> Result<Vec<PointAnswer>> {
        let population = |summary: &Summary, sample: Option<SampleFrame>| Population {
            deals: summary.deals.clone(),
            sample,
            source_trials: self.request.source_trials,
        };
        let sample = cut.sample().map(|sample| SampleFrame {
            deals: sample.outline.frame.clone(),
            attempts: summary.attempts.clone(),
            rejects: sample.outline.rejects,
            stream: sample.outline.stream,
        });
        let measured = |&measure_index: &usize| match &sources[measure_index] {
            MeasureSource::Apart(summary) => MeasureTallies::counted(summary, measure_index, population(summary, None)),
            MeasureSource::Own { extremes, counted_means } => MeasureTallies {
                summary,
                measure_index,
                population: population(summary, sample.clone()),
                extremes,
                counted_means,
            },
        };

        let mut answers = Vec::new();
        for (point, indices) in point_group.points.iter().zip(&point_group.measure_indices) {
            let measured = indices.iter().map(measured).collect_vec();
            if let Some(choice) = &point.tabled_choice {
                let answer = strategy::answer_of_tallies(point, choice, &measured[0]);
                answers.push(answer.ok_or_else(EngineError::foreign_work)?);
                continue;
            }
            if !PointAnswer::fits(point, &measured) {
                return Err(EngineError::foreign_work());
            }
            answers.push(PointAnswer::of_tallies(point, measured, &point_group.workspace.faults));
        }
        Ok(answers)
    }
}

/// The source of each of the job's measures.
fn sources<'a>(
    job: &Job,
    cut: &Cut,
    measures: &'a [FinishedCount],
    summands: Option<&Summands>,
    of_summands: &[FinishedCount],
) -> Vec<MeasureSource<'a>> {
    let mut counted = Vec::new();
    for group in of_summands {
        counted.extend(group.indices.iter().map(|&summand| CountedSummand { summand, summary: &group.summary }));
    }
    let taken = cut.summands.concat();
    let extremes = match summands {
        _ if !cut.is_sample() => vec![Vec::new(); job.measures.len()],
        Some(summands) => summands.rest(&taken).extremes(),
        None => job.extremes(),
    };
    let source = |(measure_index, extremes): (usize, Vec<Extremes>)| {
        if let Some(group) = measures.iter().find(|group| group.indices.contains(&measure_index)) {
            return MeasureSource::Apart(Cow::Borrowed(&group.summary));
        }
        if let Some(summands) = summands.filter(|summands| summands.make_up(measure_index, &taken)) {
            return MeasureSource::Apart(Cow::Owned(summands.joined(measure_index, &counted)));
        }
        let counted_means = summands.map(|summands| summands.counted_means(measure_index, &counted));
        MeasureSource::Own { extremes, counted_means: counted_means.unwrap_or_default() }
    };
    extremes.into_iter().enumerate().map(source).collect()
}

impl PointGroup<'_> {
    fn counted(&self, groups: Vec<CountedGroup>) -> Result<Vec<FinishedCount>> {
        let counted = |CountedGroup { indices, progress, .. }| {
            let explanation = progress.cut.explained();
            Ok(FinishedCount { indices, summary: self.summary_of(progress)?, explanation })
        };
        groups.into_iter().map(counted).collect()
    }

    /// The sums of all its chunks, unless a deal in them went wrong.
    fn summary_of(&self, progress: JobProgress) -> Result<Summary> {
        let summary = progress.into_summary();
        match summary.fault() {
            Some(code) => Err(EngineError::of_fault(code, &self.workspace.faults)),
            None => Ok(summary),
        }
    }
}

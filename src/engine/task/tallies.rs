//! Gets the tallies of one bundle: those of its job, and those of the measures and summands that are counted apart.

use std::borrow::Cow;

use itertools::Itertools;

use super::apart::{CountedGroup, Prepared, prepare};
use super::{Answered, Task};
use crate::base::control::Control;
use crate::base::error::{BadInput, Error, Result};
use crate::engine::EngineError;
use crate::engine::answer::{Measured, PointAnswer};
use crate::engine::bundle::Bundle;
use crate::engine::cost::Cost;
use crate::engine::drive::{Drive, Ending};
use crate::engine::job::Job;
use crate::engine::plan::{Account, Explanation};
use crate::engine::stats::{Population, SampleFrame};
use crate::engine::stored::{Cut, Record, Shard, Store};
use crate::engine::summands::{CountedMeans, CountedSummand, Summands};
use crate::engine::tally::Summary;
use crate::expr::graph::Extremes;

/// The count of some measures of a job, or of some of its summands.
struct Counted {
    places: Vec<usize>,
    summary: Summary,
    explanation: Explanation,
}

/// Where one of a job's measures gets its value from.
enum Source<'a> {
    Apart(Cow<'a, Summary>),
    /// The job's own tallies. If they are a sample, the rest says what is known besides.
    Own {
        extremes: Vec<Extremes>,
        counted_means: CountedMeans,
    },
}

pub(super) fn foreign_work() -> Error {
    EngineError::ForeignWork.error().help("compute it again, with `--fresh`")
}

impl Task<'_> {
    pub(super) fn answer_bundle(&self, bundle: &Bundle, store: &Store, control: Control) -> Result<Answered> {
        let Some(job) = &bundle.job else {
            control.advance(1.0, 0);
            let points = bundle.points.iter().map(|point| PointAnswer::of_formulas(point, &bundle.workspace.faults));
            return Ok(Answered::of_formulas(points.collect()));
        };
        let drive = Drive { job, store, request: &self.request, shard: Shard::WHOLE, control };
        let Prepared { started, share, measures, summands, of_summands } = prepare(&drive, store)?;
        let cut = started.driven.cut.clone();
        let (measures, of_summands) = (bundle.counted(measures)?, bundle.counted(of_summands)?);
        let sources = sources(job, &cut, &measures, summands.as_ref(), &of_summands);

        let is_precise = |summary: &Summary| {
            let answers = self.answers(bundle, &cut, summary, &sources);
            answers.is_ok_and(|answers| answers.iter().all(|answer| self.is_precise(answer)))
        };
        let mut driven = Drive { control: control.for_part(share), ..drive }.finish(started, &is_precise)?;
        let own = cut.explained();
        let summary = bundle.without_fault(driven.take_summary())?;
        let points = self.answers(bundle, &cut, &summary, &sources)?;

        let mut apart = Vec::new();
        for group in &measures {
            apart.push(bundle.about(&group.places, &group.explanation, self.context));
        }
        if let Some(summands) = &summands {
            for group in &of_summands {
                apart.push(bundle.about_summands(summands, &group.places, &group.explanation, self.context));
            }
        }
        let own = Some(own).filter(|_| cut.is_sample() || apart.is_empty());
        let explanations = own.into_iter().chain(apart).unique_by(|explanation| explanation.technique.clone());
        let account = |explanation| Account { explanation, points: bundle.points.len(), cost: Cost::ZERO };
        Ok(Answered { points, accounts: explanations.map(account).collect(), ending: driven.ending })
    }

    pub(super) fn contribute_bundle(
        &self,
        bundle: &Bundle,
        store: &Store,
        shard: Shard,
        control: Control,
    ) -> Result<Vec<Record>> {
        let job = bundle.job.as_ref().expect("formulas have no tallies");
        let drive = Drive { job, store, request: &self.request, shard, control };
        let Prepared { started, share, measures, of_summands, .. } = prepare(&drive, store)?;

        let mut jobs = measures.into_iter().chain(of_summands).map(|group| (group.store, group.driven)).collect_vec();
        jobs.push((store.clone(), Drive { control: control.for_part(share), ..drive }.finish(started, &|_| false)?));
        let mut records = Vec::new();
        for (store, mut driven) in jobs {
            match driven.ending {
                Ending::Fault => {
                    return Err(bundle.without_fault(driven.take_summary()).err().unwrap_or_else(foreign_work));
                }
                Ending::OutOfTime => return Err(EngineError::out_of_time(driven.share_done())),
                Ending::Complete | Ending::Precise => records.extend(driven.into_records(&store)),
            }
        }
        Ok(records)
    }

    fn answers(&self, bundle: &Bundle, cut: &Cut, summary: &Summary, sources: &[Source]) -> Result<Vec<PointAnswer>> {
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
        let measured = |&place: &usize| match &sources[place] {
            Source::Apart(summary) => Measured::counted(summary, place, population(summary, None)),
            Source::Own { extremes, counted_means } => {
                Measured { summary, place, population: population(summary, sample.clone()), extremes, counted_means }
            }
        };

        let mut answers = Vec::new();
        for (point, places) in bundle.points.iter().zip(&bundle.places) {
            let measured = places.iter().map(measured).collect_vec();
            if !PointAnswer::fits(point, &measured) {
                return Err(foreign_work());
            }
            answers.push(PointAnswer::of_tallies(point, measured, &bundle.workspace.faults));
        }
        Ok(answers)
    }
}

/// The source of each of the job's measures.
fn sources<'a>(
    job: &Job,
    cut: &Cut,
    measures: &'a [Counted],
    summands: Option<&Summands>,
    of_summands: &[Counted],
) -> Vec<Source<'a>> {
    let mut counted = Vec::new();
    for group in of_summands {
        counted.extend(group.places.iter().map(|&summand| CountedSummand { summand, summary: &group.summary }));
    }
    let taken = cut.summands.concat();
    let extremes = match summands {
        _ if !cut.is_sample() => vec![Vec::new(); job.measures.len()],
        Some(summands) => summands.rest(&taken).extremes(),
        None => job.extremes(),
    };
    let source = |(place, extremes): (usize, Vec<Extremes>)| match (
        measures.iter().find(|group| group.places.contains(&place)),
        summands,
    ) {
        (Some(group), _) => Source::Apart(Cow::Borrowed(&group.summary)),
        (None, Some(summands)) if summands.make_up(place, &taken) => {
            Source::Apart(Cow::Owned(summands.joined(place, &counted)))
        }
        (None, Some(summands)) => Source::Own { extremes, counted_means: summands.counted_means(place, &counted) },
        (None, None) => Source::Own { extremes, counted_means: CountedMeans::new() },
    };
    extremes.into_iter().enumerate().map(source).collect()
}

impl Bundle<'_> {
    fn counted(&self, groups: Vec<CountedGroup>) -> Result<Vec<Counted>> {
        let counted = |CountedGroup { places, mut driven, .. }| {
            let explanation = driven.cut.explained();
            Ok(Counted { places, summary: self.without_fault(driven.take_summary())?, explanation })
        };
        groups.into_iter().map(counted).collect()
    }

    /// The summary, unless a deal in it went wrong.
    fn without_fault(&self, summary: Summary) -> Result<Summary> {
        match summary.fault() {
            // A code that this job never gives can only have been stored.
            Some(code) => Err(self.workspace.faults.error(code).cloned().unwrap_or_else(foreign_work)),
            None => Ok(summary),
        }
    }
}

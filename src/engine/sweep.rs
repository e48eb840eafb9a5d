//! Takes a question through all the points of its sweep. Points that ask about the same deals share one job.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::EngineError;
use super::answer::{Answer, PointAnswer};
use super::enumerate::Classes;
use super::job::{Job, place_groups};
use super::plan::{Explanation, Plan, Request, Technique, Way};
use super::point::Point;
use super::stats::{Population, Sampling};
use super::tally::Summary;
use super::work::{Monitor, execute, too_many_rows};
use crate::base::error::{Error, Result};
use crate::base::limits::TABLE_ROWS;
use crate::base::number::ArithmeticError;
use crate::expr::ExprError;
use crate::expr::compile::{Names, Workspace};
use crate::preference::FormulaError;
use crate::scenario::Context;

/// Points that are compiled together.
const SLAB: usize = 256;
/// The most points in one job.
const SHARED_POINTS: usize = 32;

/// Compiled points that need one job, or none.
struct Unit<'a> {
    points: Vec<Point>,
    job: Option<(Job, Vec<usize>)>,
    workspace: &'a Workspace,
}

/// Compiles the first point, which shows nearly every mistake at no cost.
pub fn check(context: &Context) -> Result<()> {
    compile(context, 0..1).map(drop)
}

/// Plans every point without running it.
pub fn explain(context: &Context, request: &Request) -> Result<Vec<(Explanation, usize)>> {
    let plans = for_each_unit(context, 0..context.sweep.points(), &|unit| {
        let plan = unit.job.as_ref().map(|(job, _)| Plan::new(job, request)).transpose()?;
        let is_impossible = matches!(&plan, Some(Plan { way: Way::Known(summary), .. }) if summary.deals.is_zero());
        Ok(((plan.map_or_else(formula, |plan| plan.explanation), unit.points.len()), is_impossible))
    })?;
    if plans.iter().all(|&(_, is_impossible)| is_impossible) {
        return Err(EngineError::impossible(context));
    }
    Ok(by_technique(plans.into_iter().map(|(plan, _)| plan)))
}

pub fn answer(context: &Context, request: &Request, monitor: &dyn Monitor) -> Result<Answer> {
    if context.sweep.points().saturating_mul(context.question.values.len()) > TABLE_ROWS {
        return Err(too_many_rows());
    }
    let rows = AtomicUsize::new(0);
    let units = for_each_unit(context, 0..context.sweep.points(), &|unit| {
        let part = unit.points.len() as f64 / context.sweep.points() as f64;
        let (answers, explanation) = answer_unit(unit, request, &|done, deals| monitor.advance(part * done, deals))?;
        let added = answers.iter().map(|answer| answer.rows.len()).sum();
        if rows.fetch_add(added, Ordering::Relaxed) + added > TABLE_ROWS {
            return Err(too_many_rows());
        }
        Ok((answers, (explanation, unit.points.len())))
    })?;
    let (answers, plans): (Vec<_>, Vec<_>) = units.into_iter().unzip();
    let mut points = answers.into_iter().flatten().collect_vec();
    points.sort_by_key(|point| point.index);
    let warnings = review(context, &points)?;
    Ok(Answer { points, plans: by_technique(plans), warnings })
}

fn formula() -> Explanation {
    Explanation::new(Technique::Formula, "nothing depends on a deal", 0.0)
}

fn answer_unit(
    unit: &Unit,
    request: &Request,
    advance: &(dyn Fn(f64, u64) + Sync),
) -> Result<(Vec<PointAnswer>, Explanation)> {
    let faults = &unit.workspace.faults;
    let Some((job, places)) = &unit.job else {
        advance(1.0, 0);
        return Ok((unit.points.iter().map(|point| PointAnswer::of_formulas(point, faults)).collect(), formula()));
    };
    let plan = Plan::new(job, request)?;
    let explanation = plan.explanation.clone();
    let frame = if let Way::Sample(source) = &plan.way { Some((source.frame.clone(), source.rejects)) } else { None };
    let (work, mut summary) = (plan.into_work(job, request), Summary::default());
    let chunks = work.chunks();
    execute(&*work, 0..chunks, &mut summary, &|deals| advance(1.0 / chunks as f64, deals))?;
    if let Some(error) = summary.fault().and_then(|code| faults.error(code)) {
        return Err(error.clone());
    }
    let sampling =
        frame.map(|(frame, rejects)| Sampling { frame: frame.into(), attempts: summary.attempts.clone(), rejects });
    let population = Population { deals: summary.deals.clone(), sampling, source_trials: request.source_trials };
    let mut places = &places[..];
    let answers = unit.points.iter().map(|point| {
        let own = places.split_off(..point.measures().count()).expect("a place for each measure");
        PointAnswer::of_summary(point, own, &summary, population.clone(), faults)
    });
    Ok((answers.collect(), explanation))
}

fn for_each_unit<T: Send>(
    context: &Context,
    points: Range<usize>,
    visit: &(dyn Fn(&Unit) -> Result<T> + Sync),
) -> Result<Vec<T>> {
    let slabs = points.clone().step_by(SLAB).map(|start| start..points.end.min(start + SLAB)).collect_vec();
    let results = map_in_order(&slabs, |slab| {
        let mut compiled = compile(context, slab.clone())?;
        let units =
            compiled.iter_mut().flat_map(|(workspace, points)| units(workspace, std::mem::take(points))).collect_vec();
        map_in_order(&units, |unit| visit(unit).map_err(|error| at_point(context, &unit.points, error)))
    });
    Ok(results?.into_iter().flatten().collect())
}

/// In parallel, but the error is that of the first item to have one, whichever thread is quicker.
fn map_in_order<A: Sync, T: Send>(items: &[A], work: impl Fn(&A) -> Result<T> + Sync) -> Result<Vec<T>> {
    let first_failure = AtomicUsize::new(usize::MAX);
    let attempt = |(at, item): (usize, &A)| {
        (at < first_failure.load(Ordering::Relaxed))
            .then(|| work(item).inspect_err(|_| _ = first_failure.fetch_min(at, Ordering::Relaxed)))
    };
    items.par_iter().enumerate().with_max_len(1).filter_map(attempt).collect::<Vec<_>>().into_iter().collect()
}

/// The points, with one workspace for each distinct deck and deal.
fn compile(context: &Context, points: Range<usize>) -> Result<Vec<(Workspace, Vec<Point>)>> {
    let mut compiled: Vec<(Workspace, Vec<Point>)> = Vec::new();
    for index in points {
        let parameters = context.sweep.bindings(index);
        let names = Names { definitions: &context.scenario.definitions, parameters: &parameters, aliases: &[] };
        let located = |error: Error| at_index(context, index, error);
        let setup = context.setup(names).map_err(located)?;
        let shared = compiled.iter().rposition(|(workspace, _)| workspace.setup == setup).unwrap_or_else(|| {
            compiled.push((Workspace::new(setup), Vec::new()));
            compiled.len() - 1
        });
        let (workspace, points) = &mut compiled[shared];
        points.push(Point::compile(context, index, names, workspace).map_err(located)?);
    }
    Ok(compiled)
}

/// Points share a job if they have one `given` and tell apart the same places and cards, as then one plan suits all.
fn units(workspace: &mut Workspace, points: Vec<Point>) -> Vec<Unit<'_>> {
    let is_alone = points.len() == 1;
    let (mut groups, mut open) = (Vec::<Vec<Point>>::new(), FxHashMap::default());
    for point in points {
        let is_tallied = point.measures().next().is_some();
        let likeness = (is_tallied && !is_alone).then(|| {
            let (graph, roots) = (&workspace.graph, point.roots());
            (point.given, place_groups(graph, &roots), Classes::of(graph, &workspace.setup.deck, &roots))
        });
        let group = open.entry(likeness).or_insert(usize::MAX);
        if groups.get(*group).is_none_or(|group| is_tallied && group.len() == SHARED_POINTS) {
            *group = groups.len();
            groups.push(Vec::new());
        }
        groups[*group].push(point);
    }
    let jobs =
        groups.iter().map(|points| points[0].measures().next().map(|_| Job::new(workspace, points))).collect_vec();
    groups.into_iter().zip(jobs).map(|(points, job)| Unit { points, job, workspace }).collect()
}

fn at_index(context: &Context, index: usize, error: Error) -> Error {
    if context.sweep.points() > 1 { error.note(format!("at {}", context.sweep.describe(index))) } else { error }
}

fn at_point(context: &Context, points: &[Point], error: Error) -> Error {
    let is_of_given = matches!(error.cause(), Some(EngineError::NeverMet(_) | EngineError::TooRare { .. }));
    let error =
        error.at(context.given.last().filter(|_| is_of_given).map_or(context.question.span, |given| given.span));
    match points {
        [only] => at_index(context, only.index, error),
        _ => {
            error.note(format!("at one of {} points from {} on", points.len(), context.sweep.describe(points[0].index)))
        }
    }
}

fn by_technique(plans: impl IntoIterator<Item = (Explanation, usize)>) -> Vec<(Explanation, usize)> {
    let mut merged: Vec<(Explanation, usize)> = Vec::new();
    for (plan, points) in plans {
        match merged.iter_mut().find(|(known, _)| known.technique == plan.technique) {
            Some((known, count)) => (known.seconds, *count) = (known.seconds + plan.seconds, *count + points),
            None => merged.push((plan, points)),
        }
    }
    merged
}

/// Decides which gaps in an answer are errors, and words the warnings for the others.
fn review(context: &Context, points: &[PointAnswer]) -> Result<Vec<String>> {
    let place = |count: usize, first: usize| match (context.sweep.points(), count) {
        (1, _) => String::new(),
        (_, 1) => format!(" at {}", context.sweep.describe(first)),
        _ => format!(" at {count} points, the first {}", context.sweep.describe(first)),
    };
    let (impossible_points, possible): (Vec<_>, Vec<_>) = points.iter().partition(|point| point.is_impossible());
    let mut warnings = Vec::new();
    if let Some(first) = impossible_points.first() {
        if possible.is_empty() {
            return Err(EngineError::impossible(context));
        }
        warnings.push(format!("no deal meets `given`{}", place(impossible_points.len(), first.index)));
    }
    for (cell, (name, _)) in context.question.values.iter().enumerate() {
        let rows = || {
            possible.iter().flat_map(|point| point.rows.iter().filter(|row| row.cell == cell).map(|row| (*point, row)))
        };
        let gaps = rows().filter_map(|(point, row)| Some((point, row.estimate.as_ref().err()?))).collect_vec();
        let is_everywhere = gaps.len() == rows().count();
        for &(point, error) in &gaps {
            let is_mistake = match (error.cause::<ArithmeticError>(), error.cause::<ExprError>()) {
                (Some(ArithmeticError::NoRoot), _) | (_, Some(ExprError::EmptyCondition)) => false,
                // A statistic may turn out to be zero; a formula that never has a value is wrong.
                (Some(ArithmeticError::DivisionByZero), _) => is_everywhere && point.tallied.is_none(),
                // A sweep is bound to cross features that no hand has; alone, they are a slip.
                _ => match error.cause::<FormulaError>() {
                    Some(FormulaError::NoRoot) => false,
                    Some(_) => context.sweep.points() == 1,
                    None => true,
                },
            };
            if is_mistake {
                return Err(at_index(context, point.index, error.clone()));
            }
        }
        if let Some((first, error)) = gaps.first() {
            let count = gaps.iter().map(|(point, _)| point.index).dedup().count();
            warnings.push(format!("`{}` is undefined{}: {}", name.value, place(count, first.index), error.message()));
        }
    }
    Ok(warnings)
}

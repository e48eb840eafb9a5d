//! Gives every number of a claim its verdict, column by column. A column that is in doubt gives none.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::column::Column;
use super::error::ClaimError;
use super::expected::{Keys, Sense};
use super::figure::{Figure, Form};
use super::fit::{Fit, LEAST_P_VALUE};
use super::judge::Judge;
use super::reading::Reading;
use super::sights::ClaimSights;
use super::table::{COLUMN, Printed, Role, Series, key_readers};
use super::totals::{Counted, OwnTotal};
use super::trust::{self, Agreement, Judged};
use super::{Check, Claim, Verdict, ties};
use crate::base::error::{BadInput, Result};
use crate::base::number::Number;
use crate::engine::{Answer, Task};
use crate::expr::compile::Scalar;
use crate::scenario::Subject;

const NEARLY_BEST: &str = "With `lookahead` our player is only nearly best, which may account for a difference.";
const OTHER_TOTAL: &str = "The outcomes of a staged deal are not equally likely, so its counts depend on the total that \
                           the source chose. Add that as a row `Total`, or check a column of probabilities.";

/// The keys of a figure for the parameters.
type Point<'a> = &'a [Option<usize>];

pub fn all(claim: &Claim, answer: &Answer, task: Task) -> Result<Vec<Check>> {
    let mut checks = judge_all(claim, answer, task)?;
    let sights = Arc::new(ClaimSights { claim: claim.spec.name.clone(), sights: answer.sights.clone() });
    for check in &mut checks {
        check.sights = Some(Arc::clone(&sights));
    }
    Ok(checks)
}

fn judge_all(claim: &Claim, answer: &Answer, task: Task) -> Result<Vec<Check>> {
    let table = claim.published();
    let meanings = answer.points.iter().filter_map(|point| Some(&point.tallied.as_ref()?.key_meanings[..]));
    let readers = key_readers(claim.spec, &claim.context, meanings);
    let read_keys = table.read_keys(&readers)?;
    let keys = Keys::new(table, &readers, &read_keys);
    let mut judge = Judge::new(claim, &keys, answer);

    let is_observed = matches!(&claim.spec.subject, Subject::Table(file) if file.is_observed);
    let samples = if is_observed { observed_samples(&mut judge)? } else { Vec::new() };
    let size = |rows: &[Counted]| OwnTotal { deals: rows.iter().map(|row| row.count.clone()).sum(), is_observed };
    let sizes: FxHashMap<Point, OwnTotal> = samples.iter().map(|(point, rows)| (*point, size(rows))).collect();

    let mut judged = Vec::new();
    for at in 0..table.series.len() {
        let mut own = judge_series(&mut judge, at, &sizes)?;
        if own.series.column.is_count() && !is_observed {
            try_own_totals(&mut judge, &mut own)?;
        }
        if claim.context.is_staged() {
            spare_figures_of_a_game(&mut own, answer, is_observed);
        }
        judged.push(own);
    }
    if matches!(claim.spec.subject, Subject::Value { .. }) {
        ties::spare(&mut judge, &mut judged, answer, task)?;
        return Ok(judged.remove(0).checks);
    }

    let grid = trust::withdraw_doubtful(&mut judge, &mut judged)?;
    // A column that was misread has been withdrawn by now, so nothing is counted again for it.
    ties::spare(&mut judge, &mut judged, answer, task)?;
    let reading = Arc::new(Reading::new(claim, &judged, grid));
    let mut by_series = judged.into_iter().map(|own| own.checks.into_iter()).collect_vec();
    let mut checks = table.figures.iter().filter_map(|printed| by_series[printed.series].next()).collect_vec();
    checks.extend(unread(claim, &reading));
    if is_observed {
        checks.push(ties::spare_fit(fit(claim, &samples), &checks, claim));
    }
    for check in &mut checks {
        check.reading = Some(Arc::clone(&reading));
    }
    Ok(checks)
}

fn judge_series<'a>(judge: &mut Judge<'a>, at: usize, sizes: &FxHashMap<Point, OwnTotal>) -> Result<Judged<'a>> {
    let (table, keys) = (judge.table, judge.keys);
    let figures = table.figures.iter().filter(|printed| printed.series == at).collect_vec();
    let mut judge_as = |role: Role| -> Result<Judged<'a>> {
        let series = Series { role, ..table.series[at].clone() };
        let check =
            |printed: &&Printed| judge.check(printed, Sense { series: &series, total: sizes.get(keys.point(printed)) });
        let checks = figures.iter().map(check).try_collect()?;
        let totals = figures.iter().map(|printed| sizes.get(keys.point(printed)).cloned()).collect();
        Ok(Judged { series, figures: figures.clone(), checks, totals })
    };
    let mut best = judge_as(table.series[at].role)?;
    // `Cumulative` does not say from which end, and a table may begin after the first rows.
    if best.series.role == Role::Cumulative {
        for role in [Role::AtLeast, Role::AtMost] {
            let other = judge_as(role)?;
            let merit = |own: &Judged| (own.agreement().agreeing, own.agreement().confirmed);
            if merit(&other) > merit(&best) {
                best = other;
            }
        }
    }
    Ok(best)
}

/// The figures that are counts, each with our probability. `None` if one has no value.
fn counted(judge: &mut Judge, figures: &[&Printed], series: &Series) -> Option<Vec<Counted>> {
    let as_chances = Series { column: Column::Value, ..series.clone() };
    let keys = judge.keys;
    let mut rows = Vec::new();
    for printed in figures {
        let found =
            judge.expected.find(printed, &keys.widest_picks(printed), Sense { series: &as_chances, total: None });
        let chance = found.ok()?.estimate.ok()?;
        let count = printed.figure.numeric.as_ref().filter(|own| printed.is_bare && own.form == Form::Rounded)?;
        rows.push(Counted { count: count.value()?, chance, is_total: keys.is_total(printed) });
    }
    Some(rows)
}

/// Where most counts at a point differ from ours, and agree out of the table's own total, that is their total.
fn try_own_totals(judge: &mut Judge, judged: &mut Judged) -> Result<()> {
    let Judged { series, figures, checks, totals } = judged;
    let keys = judge.keys;
    for places in (0..figures.len()).into_group_map_by(|&at| keys.point(figures[at])).into_values() {
        if !Agreement::of(places.iter().map(|&at| (figures[at], &checks[at]))).mostly_differs() {
            continue;
        }
        let has_value = |&at: &usize| checks[at].computed.is_some();
        let own = places.iter().copied().filter(has_value).map(|at| figures[at]).collect_vec();
        let rows = counted(judge, &own, series).unwrap_or_default();
        for total in OwnTotal::candidates(&rows, judge.claim.spec.samples) {
            let sense = Sense { series, total: Some(&total) };
            let again: Vec<Check> = places.iter().map(|&at| judge.check(figures[at], sense)).try_collect()?;
            // The total agrees with itself, and so is no evidence.
            let evidence =
                places.iter().map(|&at| figures[at]).zip(&again).filter(|(printed, _)| !keys.is_total(printed));
            let agreement = Agreement::of(evidence);
            if agreement.mostly_agrees() && agreement.agreeing > 1 {
                let remark = format!("It is read as a count out of the table's own total, {}.", total.deals);
                for (&at, check) in places.iter().zip(again) {
                    checks[at] = Check { remark: check.remark.clone().or(Some(remark.clone())), ..check };
                    totals[at] = Some(total.clone());
                }
                break;
            }
        }
    }
    Ok(())
}

/// Takes back the accusations that rest on our own player, or on our own denominator. Observed counts are out of their
/// own sum.
fn spare_figures_of_a_game(judged: &mut Judged, answer: &Answer, is_observed: bool) {
    let has_other_total = !is_observed && judged.series.column.is_count() && judged.agreement().mostly_differs();
    for check in judged.checks.iter_mut().filter(|check| check.accuses()) {
        if check.is_sampled && answer.is_nearly_best {
            *check = check.clone().inconclusive(NEARLY_BEST.to_owned());
        } else if has_other_total {
            *check = check.clone().inconclusive(OTHER_TOTAL.to_owned());
        }
    }
}

/// At each point, the rows of the first column of counts. A sample with a key that matches nothing is left out, as its
/// size is not known.
fn observed_samples<'a>(judge: &mut Judge<'a>) -> Result<Vec<(Point<'a>, Vec<Counted>)>> {
    let (table, keys) = (judge.table, judge.keys);
    let refusal = || {
        let error = ClaimError::NothingObserved.error().in_source(&table.source);
        let help = "mend any key that matches nothing; for shares, give the size of the sample as `samples` or `--source-samples`";
        table.grid.shown_with(error.help(help))
    };
    let at =
        table.series.iter().position(|own| own.role == Role::Count && own.column.is_count()).ok_or_else(refusal)?;
    let rows = table.figures.iter().filter(|printed| printed.series == at && !keys.is_total(printed));
    let mut samples = Vec::new();
    for (point, figures) in
        rows.into_group_map_by(|printed| keys.point(printed)).into_iter().sorted_by_key(|(point, _)| *point)
    {
        let rows = counted(judge, &figures, &table.series[at]).ok_or_else(refusal)?;
        let overlap = rows.iter().map(|row| row.chance.value.clone()).sum::<Number>() > Number::ONE;
        let are_counts = rows.iter().all(|row| row.count.is_whole() && !row.count.is_negative());
        if overlap || !are_counts || rows.iter().all(|row| row.count.is_zero()) {
            return Err(refusal());
        }
        samples.push((point, rows));
    }
    Ok(samples)
}

fn fit(claim: &Claim, samples: &[(Point, Vec<Counted>)]) -> Check {
    let mut fit = Fit::default();
    samples.iter().for_each(|(_, rows)| fit.add_sample(rows));
    let check = claim.blank_check(format!("{}[fit]", claim.spec.name), LEAST_P_VALUE);
    let Some(p_value) = fit.p_value().and_then(Number::from_float) else {
        return check.inconclusive("There are too few deals for a test of fit.".to_owned());
    };
    let least = Figure::parse(LEAST_P_VALUE, None).ok().and_then(|figure| figure.value());
    let passed = Some(&p_value) >= least.as_ref();
    Check {
        verdict: if passed { Verdict::Consistent } else { Verdict::Contradicted },
        passed,
        as_printed: p_value.significant(3),
        computed: Some(Scalar::Number(p_value)),
        remark: Some("This is the p-value of Pearson's chi-squared test on the whole table.".to_owned()),
        ..check
    }
}

fn unread<'a>(claim: &'a Claim, reading: &'a Reading) -> impl Iterator<Item = Check> {
    claim.published().unread.iter().map(move |unread| {
        let series = unread.series.map(|at| &claim.published().series[at]);
        let column = series.map_or(String::new(), |series| format!(",{COLUMN}={}", series.name));
        let name = format!("{}[line={}{column}]", claim.spec.name, unread.line);
        let by_roles =
            || format!("Its column is none that we compute. To check or to `skip` it, {}.", reading.grid.advice());
        claim.blank_check(name, &unread.text).unchecked(unread.advice.map_or_else(by_roles, str::to_owned))
    })
}

//! Decides which columns were read rightly. A column that may be something else accuses nobody and passes nothing:
//! its figures are `unchecked`, with the roles that would settle it. No role is changed because another fits better.
//!
//! Unless `roles` names it, a column is in doubt in three cases. It is a guess, a running sum or a return, or has splits
//! for keys, and no more of its figures agree than differ. Or it stands beside a column that agrees, and more than three
//! quarters of its figures differ, at least two of them. Or it mostly differs, and it fits another role, has
//! probabilities above 1, or has counts that are one multiple of ours.

use itertools::Itertools;

use super::column::Column;
use super::error::ClaimError;
use super::expected::Sense;
use super::judge::Judge;
use super::table::{Basis, Grid, Printed, Role, Series};
use super::totals::OwnTotal;
use super::{Check, Verdict};
use crate::base::error::{BadInput, Result};
use crate::base::number::Number;
use crate::expr::compile::Scalar;

/// The roles that a column is tried in, with what a message says of each.
const OTHER_ROLES: [(Role, &str); 7] = [
    (Role::Percent, "percentages"),
    (Role::Probability, "plain values"),
    (Role::OneIn, "the N of \"1 in N\""),
    (Role::Odds, "odds against"),
    (Role::Count, "counts of deals"),
    (Role::AtLeast, "the row or any higher"),
    (Role::AtMost, "the row or any lower"),
];
/// So many figures of a column are tried in each.
const TRIED_FIGURES: usize = 30;
/// So many counts, each within 5% of one multiple of ours, show another total.
const FEWEST_MULTIPLES: usize = 3;
const SLACK: f64 = 0.05;

/// A series as it was judged.
pub struct Judged<'a> {
    pub series: Series,
    pub figures: Vec<&'a Printed>,
    pub checks: Vec<Check>,
    /// For each figure, what it was taken to be out of, if not all our deals.
    pub totals: Vec<Option<OwnTotal>>,
}

impl Judged<'_> {
    pub fn agreement(&self) -> Agreement {
        Agreement::of(self.figures.iter().copied().zip(&self.checks))
    }
}

/// How many figures of a column agree with ours, and how many are called wrong.
#[derive(Clone, Copy, Default)]
pub struct Agreement {
    pub agreeing: usize,
    /// Those of them that agree to their last digit.
    pub confirmed: usize,
    pub differing: usize,
}

impl Agreement {
    /// Zero agrees in most roles, and a known erratum is wrong in all, so neither is evidence.
    pub fn of<'a>(checks: impl Iterator<Item = (&'a Printed, &'a Check)>) -> Agreement {
        let mut agreement = Agreement::default();
        for (printed, check) in checks.filter(|(printed, _)| printed.correct.is_none()) {
            let is_zero = printed.figure.numeric.as_ref().is_some_and(|own| own.printed.value.is_zero());
            agreement.agreeing += usize::from(check.verdict.agrees() && !is_zero);
            agreement.confirmed += usize::from(check.verdict == Verdict::Confirmed && !is_zero);
            agreement.differing += usize::from(check.accuses());
        }
        agreement
    }

    pub fn mostly_agrees(self) -> bool {
        self.agreeing > self.differing
    }

    pub fn mostly_differs(self) -> bool {
        self.differing > self.agreeing
    }

    pub fn nearly_all_differ(self) -> bool {
        self.differing > 1 && self.differing > 3 * self.agreeing
    }
}

/// Why a column's verdicts are withdrawn.
#[derive(Clone, Copy)]
enum Doubt {
    OtherRole(Role, &'static str),
    AboveOne,
    OtherTotal(f64),
    /// It differs too much for what its header says, or for a guess.
    OtherQuantity,
}

impl Doubt {
    fn sign(self) -> String {
        match self {
            Doubt::OtherRole(_, meaning) => format!("most agree with ours as {meaning}"),
            Doubt::AboveOne => "a probability cannot exceed 1".to_owned(),
            Doubt::OtherTotal(ratio) => format!("most are about {ratio:.3e} times our counts"),
            Doubt::OtherQuantity => "too many differ from ours, so they may be another quantity".to_owned(),
        }
    }

    fn help(self) -> Option<String> {
        let unit = match self {
            Doubt::OtherRole(Role::Percent, _) => "%",
            Doubt::OtherRole(Role::Probability, _) => "plain",
            Doubt::OtherRole(role @ (Role::OneIn | Role::Odds), _) => role.name(),
            Doubt::OtherTotal(_) => {
                let help = "they may be out of another total: add it as a row `Total`, or give `observed` or `--observed` \
                            if they are of real deals";
                return Some(help.to_owned());
            }
            Doubt::OtherRole(..) | Doubt::AboveOne | Doubt::OtherQuantity => return None,
        };
        Some(format!("say what bare numbers are, as in `unit = \"{unit}\"` or `--unit {unit}`"))
    }
}

/// Returns the grid with the roles to suggest. If no column is left, and the cause is a unit, the table is refused.
pub fn withdraw_doubtful(judge: &mut Judge, all: &mut [Judged]) -> Result<Grid> {
    let one_agrees = all.iter().any(|own| own.agreement().mostly_agrees());
    let doubts: Vec<Option<Doubt>> = all.iter().map(|own| doubt(judge, own, one_agrees)).try_collect()?;
    let is_one_left = all.iter().zip(&doubts).any(|(own, doubt)| !own.figures.is_empty() && doubt.is_none());

    let has_other_role = doubts.iter().any(|doubt| matches!(doubt, Some(Doubt::OtherRole(..))));

    let values = &judge.claim.context.question.values;
    let mut grid = judge.table.grid.clone();
    for (Judged { series, .. }, doubt) in all.iter().zip(&doubts) {
        let role = match doubt {
            Some(Doubt::OtherRole(role, _)) => *role,
            Some(_) if is_one_left || has_other_role => Role::Skip,
            _ => series.role,
        };
        // A column that has the name of one of several values must keep it, and `unit` is the way there.
        let is_named =
            |column: usize| values.len() > 1 && values.iter().any(|(name, _)| name.value == grid.roles[column]);
        let changed = series
            .members
            .iter()
            .copied()
            .filter(|&column| role != series.role && (role == Role::Skip || !is_named(column)));
        for column in changed.collect_vec() {
            grid.roles[column] = role.name().to_owned();
        }
    }

    let is_alone = all.iter().filter(|own| !own.figures.is_empty()).count() == 1;
    for (Judged { series, figures, checks, .. }, doubt) in all.iter_mut().zip(doubts) {
        let Some(doubt) = doubt else { continue };
        let figures_named = if series.name.is_empty() {
            "the figures".to_owned()
        } else {
            format!("the figures under {}", series.shown())
        };
        if !is_one_left && !matches!(doubt, Doubt::OtherQuantity) {
            let example = checks.iter().position(Check::accuses).map_or(figures[0], |at| figures[at]);
            let error = ClaimError::UnitInDoubt { figures: figures_named, sign: doubt.sign() }.at(example.text.span);
            let error = grid.shown_with(error.in_source(&judge.table.source));
            return Err(doubt.help().filter(|_| is_alone).into_iter().fold(error, |error, help| error.help(help)));
        }
        let remark = format!("Of {figures_named}, {}. To check or to `skip` them, {}.", doubt.sign(), grid.advice());
        for check in checks {
            *check = check.clone().unchecked(remark.clone());
        }
    }
    Ok(grid)
}

fn doubt(judge: &mut Judge, judged: &Judged, one_agrees: bool) -> Result<Option<Doubt>> {
    let (series, agreement) = (&judged.series, judged.agreement());
    let is_vouched_for = series.basis == Basis::Roles || judge.table.is_in_our_form && series.column != Column::Value;
    if agreement.differing == 0 || agreement.mostly_agrees() || is_vouched_for {
        return Ok(None);
    }
    // The options in a chart have no unit to be mistaken about.
    if agreement.mostly_differs()
        && judge.claim.context.question.strategy.is_none()
        && let Some(doubt) = other_role(judge, judged)?.or_else(|| impossible_figures(judge, judged))
    {
        return Ok(Some(doubt));
    }
    let is_guess = series.basis == Basis::Guess || judge.keys.have_splits();
    Ok((is_guess || one_agrees && agreement.nearly_all_differ()).then_some(Doubt::OtherQuantity))
}

/// The role in which most of the column agrees, if there is one.
fn other_role(judge: &mut Judge, judged: &Judged) -> Result<Option<Doubt>> {
    let is_of_frequencies = judge.claim.context.question.is_of_frequencies();
    let figures = &judged.figures[..judged.figures.len().min(TRIED_FIGURES)];
    let mut fitting = Vec::new();
    for (role, meaning) in OTHER_ROLES {
        let keeps_quantity = role.is_derived() == judged.series.role.is_derived();
        let can_be_derived = is_of_frequencies && figures.len() > 2;
        if judged.series.role == Role::Return || !keeps_quantity && !can_be_derived {
            continue;
        }
        let series = judged.series.read_as(role, is_of_frequencies);
        let sense = Sense { series: &series, total: None };
        let checks: Vec<Check> = figures.iter().map(|printed| judge.check(printed, sense)).try_collect()?;
        // A figure of one digit agrees in some role by chance.
        let is_telling = |(printed, check): &(&Printed, &Check)| check.accuses() || !has_one_digit(printed);
        let agreement = Agreement::of(figures.iter().copied().zip(&checks).filter(is_telling));
        if agreement.mostly_agrees() {
            fitting.push((agreement.confirmed, Doubt::OtherRole(role, meaning)));
        }
    }
    // Of two that fit equally well, the earlier is the likelier.
    Ok(fitting.into_iter().rev().max_by_key(|(confirmed, _)| *confirmed).map(|(_, doubt)| doubt))
}

fn has_one_digit(printed: &Printed) -> bool {
    let digits = printed.figure.numeric.as_ref().and_then(|own| own.printed.value.over(&own.printed.unit));
    digits.is_some_and(|digits| digits.abs() < 10.into())
}

/// Probabilities above 1, or counts that are one multiple of ours.
fn impossible_figures(judge: &Judge, judged: &Judged) -> Option<Doubt> {
    let accused =
        judged.figures.iter().zip(&judged.checks).filter(|(printed, check)| printed.is_bare && check.accuses());
    let beside_ours = |(printed, check): (&&Printed, &Check)| match &check.computed {
        Some(Scalar::Number(ours)) => Some((printed.figure.value()?, ours.clone())),
        _ => None,
    };
    let pairs = accused.filter_map(beside_ours).collect_vec();
    if judged.series.column != Column::Deals {
        let is_chance = judged.series.role == Role::Probability && judge.claim.context.question.is_of_frequencies();
        let is_above_one =
            judged.series.column == Column::Value && pairs.iter().any(|(theirs, _)| *theirs > Number::ONE);
        return (is_chance && is_above_one && judged.series.basis != Basis::Guess).then_some(Doubt::AboveOne);
    }
    let ratios =
        pairs.iter().map(|(theirs, ours)| theirs.to_f64() / ours.to_f64()).sorted_by(f64::total_cmp).collect_vec();
    let ratio = *ratios.get(ratios.len() / 2)?;
    let alike = ratios.iter().filter(|&&own| (own / ratio - 1.0).abs() <= SLACK).count();
    let is_multiple = (ratio - 1.0).abs() > SLACK && alike >= FEWEST_MULTIPLES && 2 * alike > ratios.len();
    is_multiple.then_some(Doubt::OtherTotal(ratio))
}

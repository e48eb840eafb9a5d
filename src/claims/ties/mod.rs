//! Spares a figure that differs from ours only by how players break ties, where the scenario does not say how they do.
//!
//! The question is first counted with `even`, `first` and `last` on all the choices that have no `ties`. If none of
//! those gives the figure, a search looks further:
//!
//! - For a mean, a chance, a sum of rows or a ratio of means, it finds the range over all ways to break ties. The range
//!   is exact if all the choices have one objective and the strategy is proved best.
//! - For another smooth formula, such as `sd`, it follows the slope until that stops helping.
//! - For a value that jumps, it raises and lowers each statistic in turn.
//! - A quantile, a cell of a strategy table, a value that reads a `mean` step and a deal with rounds get only the three rules.

mod search;

use itertools::Itertools;

use super::expected::Sense;
use super::judge::Judge;
use super::reading::listed;
use super::table::Printed;
use super::totals::OwnTotal;
use super::trust::Judged;
use super::{Check, Claim, Column};
use crate::base::error::Result;
use crate::engine::{Answer, Task};
use search::{Accused, Reach, Recounts, TieSearch};

const ADVICE: &str = "To get a verdict, say how they are broken: write `ties = \"first\"` or `\"last\"` there.";

/// Gives `inconclusive` to each counted figure that ties can account for.
pub fn spare(plain: &mut Judge, all: &mut [Judged], answer: &Answer, task: Task) -> Result<()> {
    let Some(choices) = open_choices(plain.claim) else { return Ok(()) };
    let accusations = all.iter_mut().flat_map(|own| &mut own.checks).filter(|check| check.accuses());
    let (sampled, counted): (Vec<_>, Vec<_>) = accusations.partition(|check| check.is_sampled);
    for check in sampled {
        add_remark(
            check,
            format!("Other ways to break the ties of {choices} were not tried, as the value is sampled."),
        );
    }
    if counted.is_empty() {
        return Ok(());
    }

    let recounts = Recounts::new(answer, task)?;
    let keys = plain.keys.reborrowed();
    let mut search = TieSearch::new(plain.claim, &keys, &recounts, task);
    for Judged { series, figures, checks, totals } in all {
        for ((printed, check), total) in figures.iter().zip(checks).zip(totals) {
            if !check.accuses() || check.is_sampled {
                continue;
            }
            // Other ties give the probabilities another common denominator, and the figure is out of this one.
            let total = total.clone().or_else(|| our_total(plain, printed, Sense { series, total: None }));
            let reach = search.reach(Accused { printed, sense: Sense { series, total: total.as_ref() }, check })?;
            note_the_reach(check, reach, &choices);
        }
    }
    Ok(())
}

/// A test of fit that fails may do so only because of ties, unless one of the table's `figures` is out of their reach.
pub fn spare_fit(fit: Check, figures: &[Check], claim: &Claim) -> Check {
    match open_choices(claim) {
        Some(choices) if fit.accuses() && !figures.iter().any(Check::accuses) => {
            fit.inconclusive(format!("The fit may depend on how the ties of {choices} are broken. {ADVICE}"))
        }
        _ => fit,
    }
}

/// The names of the choices that have no `ties`, as a sentence lists them.
fn open_choices(claim: &Claim) -> Option<String> {
    let open = claim.context.choices().into_iter().filter(|choice| choice.has_open_ties);
    let names = open.map(|choice| format!("`{}`", choice.name.value)).collect_vec();
    (!names.is_empty()).then(|| listed(&names))
}

/// What our counts are out of, if the figure is a count.
fn our_total(judge: &mut Judge, printed: &Printed, sense: Sense) -> Option<OwnTotal> {
    if !sense.column(printed).is_count() {
        return None;
    }
    let picks = judge.keys.picks(printed);
    let total = judge.expected.index.find(&picks, Column::Total).ok()?.estimate.ok()?;
    Some(OwnTotal { deals: total.value, is_observed: false })
}

/// Takes the accusation back, unless the figure is out of reach.
fn note_the_reach(check: &mut Check, reach: Reach, choices: &str) {
    let remark = match reach {
        Reach::Nowhere => return,
        Reach::FallsShort(value) => {
            return add_remark(check, format!("Other ways to break the ties of {choices} bring ours only to {value}."));
        }
        Reach::ByKey { ties, verdict } => {
            let keys = ties.iter().map(|ties| format!("`ties = \"{}\"`", ties.name())).join(" or ");
            format!("It depends on how the ties of {choices} are broken. With {keys} there, it is {verdict}.")
        }
        Reach::AsFarAs(value) => format!(
            "It depends on how the ties of {choices} are broken, which can bring ours to {value}. {ADVICE} If the \
             source has another rule, list the options in its order, or add a small reward for it to the aim."
        ),
        Reach::Unknown => {
            format!("It differs, and to count how far the ties of {choices} can move it would take too long. {ADVICE}")
        }
    };
    *check = check.clone().inconclusive(remark);
}

fn add_remark(check: &mut Check, remark: String) {
    check.remark = Some(check.remark.take().into_iter().chain([remark]).join(" "));
}

//! One published figure beside the computed one.

use std::sync::Arc;

use itertools::Itertools;

use super::column::Column;
use super::comparison::Comparison;
use super::error::ClaimError;
use super::figure::{FORMS, Figure};
use super::index::Found;
use super::reading::Reading;
use super::sights::ClaimSights;
use super::table::Printed;
use super::verdict::{self, Judgement, Verdict};
use crate::base::error::{BadInput, Error, Result};
use crate::base::source::Located;
use crate::base::suggest::suggestion;
use crate::expr::compile::{Meaning, Scalar};
use crate::scenario::Erratum;

/// One published figure beside the computed one.
#[derive(Clone, Debug)]
pub struct Check {
    pub(crate) scenario: String,
    pub(crate) name: String,
    pub(crate) published: String,
    pub(crate) computed: Option<Scalar>,
    pub(crate) std_error: Option<f64>,
    /// The computed value in the form of the published one, such as a percentage. A sampled one has its margin.
    pub(crate) as_printed: String,
    pub(crate) verdict: Verdict,
    pub(crate) passed: bool,
    pub(crate) is_sampled: bool,
    /// Whether a larger sample may well change the verdict.
    pub(super) wants_more_samples: bool,
    pub(crate) source: String,
    pub(crate) erratum: Erratum,
    /// Why there is no value, or no verdict.
    pub(crate) remark: Option<String>,
    /// `None` unless both the figure and the value are numbers.
    pub(crate) comparison: Option<Comparison>,
    /// If the claim names a table, and the figure is about one row of it.
    pub(crate) row: Option<ClaimedRow>,
    /// Whether that row never occurs, and so is checked as zero.
    pub(crate) is_absent: bool,
    /// How the published table that has the figure was read. All its checks share this.
    pub(crate) reading: Option<Arc<Reading>>,
    /// `None` until the claim has been computed.
    pub(super) sights: Option<Arc<ClaimSights>>,
}

#[derive(Clone, Debug)]
pub struct ClaimedRow {
    /// Its place in the scenario.
    pub table: usize,
    /// As results show them.
    pub keys: Vec<String>,
    pub column: Column,
}

impl Check {
    /// The claim's name; for a cell of a table, `NAME[key=value,…]`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The figure as it was printed.
    pub fn published(&self) -> &str {
        &self.published
    }

    /// The computed value as `claims.csv` shows it, or `None` if it is undefined.
    pub fn computed(&self) -> Option<String> {
        self.computed.as_ref().map(Scalar::to_string)
    }

    /// How the published figure stands to the computed one.
    pub fn verdict(&self) -> Verdict {
        self.verdict
    }

    /// Whether the verdict is acceptable or, for a known erratum, the correction is confirmed.
    pub fn passed(&self) -> bool {
        self.passed
    }

    /// How the published table that has the figure was read. A claim about one value has none.
    pub fn reading(&self) -> Option<&Reading> {
        self.reading.as_deref()
    }

    /// All that there is to say besides the verdict.
    pub fn note(&self) -> String {
        let Erratum { correct, note, differs } = &self.erratum;
        let correction = correct.as_ref().map(|correct| {
            let doubt = match (self.passed, self.wants_more_samples) {
                (true, _) => "",
                (false, true) => ", which is not confirmed by a sample of this size",
                (false, false) => ", which is not confirmed",
            };
            match differs {
                Some(why) => format!("Difference of model, ours gives {}{doubt}: {why}", correct.value),
                None => format!("Erratum, should be {}{doubt}.", correct.value),
            }
        });
        correction.iter().chain(note).chain(&self.remark).join(" ")
    }

    /// Sets a figure, which is `printed`'s own or another reading of it, against a computed value.
    pub(super) fn judged(mut self, printed: &Printed, figure: &Figure, found: &Found, tolerated: f64) -> Result<Check> {
        self.is_sampled = found.is_sampled;
        self.is_absent = found.is_absent;
        self.wants_more_samples = found.is_sampled;
        let estimate = match &found.estimate {
            Ok(estimate) => estimate,
            Err(gap) => return Ok(self.without_value(gap)),
        };
        let meaning = &found.meaning;
        let judge = |figure: &Figure, text: &Located<String>| {
            verdict::judge(figure, estimate, meaning, tolerated).ok_or_else(|| misfit(text, meaning))
        };
        let Judgement { verdict, remark, is_final } = judge(figure, &printed.text)?;
        (self.verdict, self.remark) = (verdict, remark);
        self.passed = verdict.agrees();
        self.wants_more_samples = !is_final;
        if let Some(correct) = &printed.correct {
            let correction = judge(&correct.figure, &correct.text).map_err(|error| error.in_source(&correct.source))?;
            self.passed = correction.verdict == Verdict::Confirmed;
            self.wants_more_samples |=
                !correction.is_final || estimate.is_sampled && correction.verdict == Verdict::Consistent;
        }
        let numeric = figure.numeric.as_ref().filter(|_| *meaning == Meaning::Number);
        self.comparison = numeric.and_then(|figure| Comparison::new(figure, estimate));
        let computed = meaning.scalar(&estimate.value);
        self.as_printed = match estimate.is_sampled {
            true => figure.restate_sampled(&computed, estimate),
            false => figure.restate(&computed),
        };
        self.computed = Some(computed);
        self.std_error = estimate.std_error;
        Ok(self)
    }

    pub(super) fn without_value(self, gap: &Error) -> Check {
        self.inconclusive(format!("No value: {}.", gap.message()))
    }

    pub(super) fn inconclusive(self, remark: String) -> Check {
        Check { verdict: Verdict::Inconclusive, passed: false, remark: Some(remark), ..self }
    }

    /// What it was set against may be another quantity, and so is not shown.
    pub(super) fn unchecked(self, remark: String) -> Check {
        Check {
            verdict: Verdict::Unchecked,
            passed: false,
            remark: Some(remark),
            computed: None,
            std_error: None,
            as_printed: String::new(),
            is_sampled: false,
            comparison: None,
            row: None,
            ..self
        }
    }

    /// Of the checks of a cell that stands for several rows, the one that gives its verdict.
    pub(super) fn worst(checks: Vec<Check>) -> Option<Check> {
        checks.into_iter().rev().max_by_key(|check| (!check.passed, check.verdict))
    }

    /// Whether it says that a figure is wrong, which nobody has said before.
    pub(super) fn accuses(&self) -> bool {
        self.verdict == Verdict::Contradicted && !self.passed
    }
}

impl Reading {
    /// The readings of these checks, each once.
    pub fn all_of<'a>(checks: impl IntoIterator<Item = &'a Check>) -> Vec<&'a Reading> {
        let shared = checks.into_iter().filter_map(|check| check.reading.as_ref());
        shared.unique_by(|reading| Arc::as_ptr(reading)).map(Arc::as_ref).collect()
    }
}

pub fn misfit(text: &Located<String>, meaning: &Meaning) -> Error {
    let help = match meaning {
        Meaning::Number | Meaning::Cards(_) => FORMS.to_owned(),
        Meaning::Truth => "the value is a truth value, so the figure is `true` or `false`".to_owned(),
        Meaning::Label(labels) => suggestion(&text.value, labels.entries.iter().map(|entry| &*entry.1)),
    };
    ClaimError::NotAFigure(text.value.clone()).at(text.span).help(help)
}

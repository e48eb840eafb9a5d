//! Published figures, and verdicts on them.

mod band;
mod column;
mod comparison;
mod error;
mod figure;
mod index;
mod published;
mod verdict;

use itertools::Itertools;

pub use comparison::Comparison;
pub use verdict::Verdict;

use crate::base::error::{BadInput, Error, Result};
use crate::base::source::Located;
use crate::engine::{Answer, Row};
use crate::expr::compile::{Meaning, Scalar};
use crate::scenario::{ClaimSpec, Context, DecimalMark, Erratum, Scenario, Subject};
use column::Column;
use error::ClaimError;
use figure::Figure;
use index::Index;
use published::{Key, Printed};

/// Likely causes of a contradiction that lie in how the figure was copied.
const ABSENT: &str = "No deal has this key, so it is checked as zero. Keys must match exactly: write a third as `1/3`.";
const THOUSANDS: &str = "It agrees if the point marks thousands; to read it so, set `decimal = \",\"`.";

/// One published figure beside the computed one.
#[derive(Clone, Debug)]
pub struct Check {
    pub(crate) scenario: String,
    pub(crate) name: String,
    pub(crate) published: String,
    pub(crate) computed: Option<Scalar>,
    pub(crate) std_error: Option<f64>,
    /// The computed value in the form of the published one, such as a percentage.
    pub(crate) as_printed: String,
    pub(crate) verdict: Verdict,
    pub(crate) passed: bool,
    pub(crate) is_sampled: bool,
    pub(crate) source: String,
    pub(crate) erratum: Erratum,
    /// Why there is no value, or no verdict.
    pub(crate) remark: Option<String>,
    /// `None` unless both the figure and the value are numbers.
    pub(crate) comparison: Option<Comparison>,
    /// If the figure is the value of a table's row: that table's place in the scenario, and the row's keys.
    pub(crate) row: Option<(usize, Vec<String>)>,
    /// Whether that row never occurs, and so is checked as zero.
    pub(crate) is_absent: bool,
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

    /// All that there is to say besides the verdict.
    pub fn note(&self) -> String {
        let Erratum { correct, note, differs } = &self.erratum;
        let correction = correct.as_ref().map(|correct| {
            let doubt = if self.passed { "" } else { ", which is not confirmed" };
            match differs {
                Some(why) => format!("Difference of model, ours gives {}{doubt}: {why}", correct.value),
                None => format!("Erratum, should be {}{doubt}.", correct.value),
            }
        });
        correction.iter().chain(note).chain(&self.remark).join(" ")
    }
}

/// A claim whose figures have been read, so that mistakes in them show before anything is computed.
pub struct Claim<'a> {
    pub spec: &'a ClaimSpec,
    pub context: Context<'a>,
    column: Column,
    figures: Vec<Printed>,
}

impl<'a> Claim<'a> {
    pub fn read(scenario: &'a Scenario, spec: &'a ClaimSpec) -> Result<Claim<'a>> {
        let context = spec.context(scenario)?;
        let (column, figures) = match &spec.subject {
            Subject::Value { published, .. } => (
                Column::Value,
                vec![Printed::new(spec, vec![], published.clone(), spec.erratum.clone(), &scenario.source)?],
            ),
            Subject::Table(file) => (Column::read(file, &context)?, published::read(spec, file, &context)?),
        };
        Ok(Claim { spec, context, column, figures })
    }

    /// Refuses a figure that is a word, for a claim whose values are known to be numbers.
    pub fn require_numbers(&self) -> Result<()> {
        for printed in &self.figures {
            let correct = printed.correct.as_ref().zip(printed.erratum.correct.as_ref());
            if let Some((_, text)) = [(&printed.figure, &printed.text)]
                .into_iter()
                .chain(correct)
                .find(|(figure, _)| figure.numeric.is_none())
            {
                return Err(misfit(text, &Meaning::Number).in_source(&printed.source));
            }
        }
        Ok(())
    }

    pub fn judge(&self, answer: &Answer) -> Result<Vec<Check>> {
        let index = Index::new(self.spec, &self.context, answer);
        let tolerated = verdict::tolerated_errors(self.figures.len());
        let check = |printed: &Printed| self.check(printed, index.find(&printed.keys), tolerated);
        self.figures.iter().map(|printed| check(printed).map_err(|error| error.in_source(&printed.source))).collect()
    }

    fn check(&self, printed: &Printed, found: Result<(Vec<String>, Row)>, tolerated: f64) -> Result<Check> {
        let table = match (&self.spec.subject, self.column) {
            (Subject::Table(file), Column::Value) => Some(file.table),
            _ => None,
        };
        let keys = Key::list(&printed.keys);
        let mut check = Check {
            scenario: self.context.scenario.name().to_owned(),
            name: if printed.keys.is_empty() { self.spec.name.clone() } else { format!("{}[{keys}]", self.spec.name) },
            published: printed.text.value.clone(),
            computed: None,
            std_error: None,
            as_printed: String::new(),
            verdict: Verdict::Inconclusive,
            passed: false,
            is_sampled: found.as_ref().is_ok_and(|(_, row)| row.samples.is_some()),
            source: self.spec.source.clone(),
            erratum: printed.erratum.clone(),
            remark: None,
            comparison: None,
            row: table.zip(found.as_ref().ok()).map(|(table, (keys, _))| (table, keys.clone())),
            is_absent: found.as_ref().is_ok_and(|(_, row)| row.counts.is_some() && row.members.is_zero()),
        };
        let (estimate, meaning) = match found.and_then(|(_, row)| Ok((self.column.of(&row)?, row.meaning))) {
            Ok(found) => found,
            Err(gap) => return Ok(Check { remark: Some(format!("No value: {}.", gap.message())), ..check }),
        };
        let judge = |figure: &Figure, text: &Located<String>| {
            verdict::judge(figure, &estimate, &meaning, tolerated).ok_or_else(|| misfit(text, &meaning))
        };
        (check.verdict, check.remark) = judge(&printed.figure, &printed.text)?;
        check.passed = match printed.correct.as_ref().zip(printed.erratum.correct.as_ref()) {
            Some((figure, text)) => judge(figure, text)?.0 == Verdict::Confirmed,
            None => check.verdict.agrees(),
        };
        let agrees_as_thousands = || {
            self.spec.decimal.is_none()
                && printed.text.value.contains('.')
                && Figure::parse(&printed.text.value, Some(DecimalMark::Comma))
                    .and_then(|figure| judge(&figure, &printed.text))
                    .is_ok_and(|(verdict, _)| verdict.agrees())
        };
        if check.verdict == Verdict::Contradicted && !check.passed {
            let cause = if check.is_absent { Some(ABSENT) } else { agrees_as_thousands().then_some(THOUSANDS) };
            check.remark = cause.map(str::to_owned);
        }
        let numeric = printed.figure.numeric.as_ref().filter(|_| meaning == Meaning::Number);
        check.comparison = numeric.and_then(|figure| Comparison::new(figure, &estimate));
        let computed = meaning.scalar(&estimate.value);
        check.as_printed = printed.figure.restate(&computed);
        Ok(Check { computed: Some(computed), std_error: estimate.std_error, ..check })
    }
}

fn misfit(text: &Located<String>, meaning: &Meaning) -> Error {
    let help = match meaning {
        Meaning::Number => figure::FORMS.to_owned(),
        Meaning::Truth => "the value is a truth value, so the figure is `true` or `false`".to_owned(),
        Meaning::Label(labels) => {
            crate::base::suggest::suggestion(&text.value, labels.entries.iter().map(|entry| &*entry.1))
        }
    };
    ClaimError::NotAFigure(text.value.clone()).at(text.span).help(help)
}

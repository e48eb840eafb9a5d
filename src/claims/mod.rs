//! Published figures, and verdicts on them.

#[cfg(test)]
mod accounting_tests;
mod band;
mod check;
mod column;
mod comparison;
mod error;
mod expected;
mod figure;
mod fit;
mod index;
mod judge;
mod reading;
mod settle;
mod table;
mod table_verdicts;
mod totals;
mod trust;
mod verdict;

pub use check::{Check, ClaimedRow};
pub use column::Column;
pub use comparison::Comparison;
pub use reading::Reading;
pub use verdict::Verdict;

use crate::base::error::Result;
use crate::engine::{self, Answer};
use crate::expr::compile::Meaning;
use crate::scenario::{ClaimSpec, Context, Scenario, Subject};
use table::Published;

/// A claim whose figures have been read, so that mistakes in them show before anything is computed.
pub struct Claim<'a> {
    pub spec: &'a ClaimSpec,
    pub context: Context<'a>,
    published: Published,
}

impl<'a> Claim<'a> {
    pub fn read(scenario: &'a Scenario, spec: &'a ClaimSpec) -> Result<Claim<'a>> {
        let context = spec.context(scenario)?;
        let preview = engine::check(&context)?;
        let published = match &spec.subject {
            Subject::Value { published, .. } => Published::of_one(published, spec, &context)?,
            Subject::Table(file) => table::read(spec, file, &context, &preview)?,
        };
        if preview.values_are_numbers {
            require_numbers(&published)?;
        }
        Ok(Claim { spec, context, published })
    }

    /// The trials behind the published figures, if their source estimated them.
    pub fn source_trials(&self) -> Option<u64> {
        self.spec.samples
    }

    /// The one check that stands for the whole claim while it has no verdicts.
    pub fn unchecked(&self, remark: String) -> Check {
        let published = match &self.spec.subject {
            Subject::Value { published, .. } => published.value.as_str(),
            Subject::Table(_) => "",
        };
        Check::blank(self, self.spec.name.clone(), published).unchecked(remark)
    }

    fn judge(&self, answer: &Answer) -> Result<Vec<Check>> {
        table_verdicts::all(self, answer)
    }
}

/// Refuses a word where our own form must have a number. In a pasted table such a cell only has no verdict.
fn require_numbers(published: &Published) -> Result<()> {
    for printed in &published.figures {
        let own = Some((&printed.figure, &printed.text)).filter(|_| published.is_in_our_form);
        let correct = printed.correct.as_ref().zip(printed.erratum.correct.as_ref());
        for (figure, text) in own.into_iter().chain(correct) {
            if figure.numeric.is_none() {
                return Err(check::misfit(text, &Meaning::Number).in_source(&printed.source));
            }
        }
    }
    Ok(())
}

//! Published figures, and verdicts on them.

#[cfg(test)]
mod accounting_tests;
mod band;
mod chart;
mod check;
mod column;
mod comparison;
mod coverage;
mod error;
mod expected;
mod figure;
mod fit;
mod index;
mod judge;
mod reading;
mod settle;
mod sights;
mod table;
mod table_verdicts;
#[cfg(test)]
mod tests;
mod ties;
mod totals;
mod trust;
mod verdict;

pub use check::{Check, ClaimedRow};
pub use column::Column;
pub use comparison::Comparison;
pub use reading::Reading;
pub use sights::sight_lines;
pub use verdict::Verdict;

use std::sync::OnceLock;

use crate::base::error::Result;
use crate::engine;
use crate::expr::compile::Meaning;
use crate::scenario::{ClaimSpec, Context, Erratum, Scenario, Subject};
use table::Published;

/// A claim whose figures have been read, so that mistakes in them show before anything is computed.
pub struct Claim<'a> {
    pub spec: &'a ClaimSpec,
    pub context: Context<'a>,
    /// Those of a claim that reads tables wait until the tables are counted.
    published: OnceLock<Published>,
}

impl<'a> Claim<'a> {
    pub fn read(scenario: &'a Scenario, spec: &'a ClaimSpec) -> Result<Claim<'a>> {
        let claim = Claim { spec, context: spec.context(scenario)?, published: OnceLock::new() };
        claim.read_figures()?;
        Ok(claim)
    }

    fn read_figures(&self) -> Result<()> {
        let Claim { spec, context, .. } = self;
        if context.waits_for_tables() || self.published.get().is_some() {
            return Ok(());
        }
        let preview = engine::check(context)?;
        let published = match &spec.subject {
            Subject::Value { published, .. } => Published::of_one(published, spec, context)?,
            Subject::Table(file) => table::read(spec, file, context, &preview)?,
        };
        if preview.values_are_numbers {
            require_numbers(&published)?;
        }
        self.published.get_or_init(|| published);
        Ok(())
    }

    fn published(&self) -> &Published {
        self.published.get().expect("the figures are read before any verdict")
    }

    /// Whether all its figures are for values of a parameter that were not chosen.
    pub fn is_left_out(&self) -> bool {
        self.published.get().is_some_and(|table| !table.unchosen.is_empty() && table.figures.is_empty())
    }

    /// The trials behind the published figures, if their source estimated them.
    pub fn source_trials(&self) -> Option<u64> {
        self.spec.samples
    }

    /// A check with no verdict yet.
    fn blank_check(&self, name: String, published: &str) -> Check {
        Check {
            scenario: self.context.scenario.name().to_owned(),
            name,
            published: published.to_owned(),
            computed: None,
            std_error: None,
            as_printed: String::new(),
            verdict: Verdict::Inconclusive,
            passed: false,
            is_sampled: false,
            wants_more_samples: false,
            source: self.spec.source.clone(),
            erratum: Erratum::default(),
            remark: None,
            comparison: None,
            row: None,
            is_absent: false,
            reading: None,
            sights: None,
        }
    }

    /// The one check that stands for the whole claim while it has no verdicts.
    pub fn unchecked(&self, remark: String) -> Check {
        let published = match &self.spec.subject {
            Subject::Value { published, .. } => published.value.as_str(),
            Subject::Table(_) => "",
        };
        self.blank_check(self.spec.name.clone(), published).unchecked(remark)
    }
}

/// Refuses a word where our own form must have a number. In a pasted table such a cell only has no verdict.
fn require_numbers(published: &Published) -> Result<()> {
    for printed in &published.figures {
        if published.is_in_our_form && printed.figure.numeric.is_none() {
            return Err(check::misfit(&printed.text, &Meaning::Number).in_source(&published.source));
        }
        if let Some(correct) = printed.correct.as_ref().filter(|correct| correct.figure.numeric.is_none()) {
            return Err(check::misfit(&correct.text, &Meaning::Number).in_source(&correct.source));
        }
    }
    Ok(())
}

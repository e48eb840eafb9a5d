//! The flags that check the table of `ask` against a published one.

use std::path::PathBuf;

use clap::Args;
use clap::builder::PossibleValuesParser;

use super::flags::{assignment, samples};
use crate::base::error::Result;
use crate::base::text::Bytes;
use crate::questions;
use crate::scenario::{FigureUnit, Scenario};

/// What the claim calls its file.
const FILE: &str = "--against";

#[derive(Args)]
#[command(next_help_heading = "Checking a published table")]
pub struct Against {
    /// A table as it is printed, a web page or a workbook, or - for standard input. Prints a verdict on each figure, and exits with 1 if one fails
    #[arg(long, value_name = "FILE")]
    against: Option<PathBuf>,
    /// Which table of a workbook or a web page, by its name or its number
    #[arg(long, value_name = "NAME", requires = "against")]
    sheet: Option<String>,
    /// What each column is, from the left: key, the name of a key or a value, count, probability, percent, one_in, odds,
    /// at_least, at_most, more_than, less_than, cumulative, pays, return, skip or auto [default: what the headers say]
    #[arg(long, value_name = "ROLE,ROLE,…", requires = "against")]
    roles: Option<String>,
    /// Check only the column under this header, and waive the others
    #[arg(long, value_name = "HEADER", requires = "against")]
    published_column: Option<String>,
    /// Which of our columns that is, such as count or one_in, where its header and its cells do not say
    #[arg(long, value_name = "NAME", requires = "against")]
    column: Option<String>,
    /// Their header for our key
    #[arg(long, value_name = "KEY=HEADER", value_parser = assignment, requires = "against")]
    key_column: Vec<(String, String)>,
    /// What bare numbers are
    #[arg(long, value_parser = PossibleValuesParser::new(FigureUnit::NAMED.map(|(name, _)| name)), requires = "against")]
    unit: Option<String>,
    /// Their word for our label. Given again for the same word, it names a group of rows
    #[arg(long, value_name = "THEIRS=OURS", value_parser = assignment, requires = "against")]
    label: Vec<(String, String)>,
    /// The decimal mark, where the figures do not show it
    #[arg(long, value_name = "MARK", value_parser = [".", ","], requires = "against")]
    decimal: Option<String>,
    /// The accuracy that the source claims: a number, or a percentage of each figure such as 2%
    #[arg(long, value_name = "SIZE", requires = "against")]
    tolerance: Option<String>,
    /// The unit that the figures were rounded to, such as 100
    #[arg(long, value_name = "UNIT", requires = "against")]
    round_to: Option<f64>,
    /// The number of trials behind the figures, if the source estimated them
    #[arg(long, value_name = "N", value_parser = samples, requires = "against")]
    source_samples: Option<u64>,
    /// The counts are of real deals, and their sum is the size of that sample. Adds a test of fit
    #[arg(long, requires = "against", conflicts_with = "source_samples")]
    observed: bool,
}

impl Against {
    /// The published table that the flags tell of, if there is one to check.
    pub fn published(&self) -> Option<questions::Against> {
        self.against.is_some().then(|| questions::Against {
            file: FILE.to_owned(),
            sheet: self.sheet.clone(),
            roles: self.roles.as_deref().map(split_roles).unwrap_or_default(),
            tolerance: self.tolerance.clone(),
            round_to: self.round_to,
            source_samples: self.source_samples,
            observed: self.observed,
            published_column: self.published_column.clone(),
            column: self.column.clone(),
            key_columns: self.key_column.clone(),
            unit: self.unit.clone(),
            labels: self.label.clone(),
            decimal: self.decimal.clone(),
        })
    }

    /// Reads the table for the scenario's claim, and says whether there is one.
    pub fn attach_to(&self, scenario: &mut Scenario) -> Result<bool> {
        let Some(path) = &self.against else { return Ok(false) };
        scenario.attach_table(FILE, Bytes::of_argument(path)?)?;
        Ok(true)
    }
}

/// Cuts the text at its commas, but for those in brackets: a key may be called `min(a, b)`.
fn split_roles(text: &str) -> Vec<String> {
    let mut depth = 0;
    let is_cut = |c: char| {
        depth += i32::from("([{".contains(c)) - i32::from(")]}".contains(c));
        c == ',' && depth == 0
    };
    text.split(is_cut).map(|role| role.trim().to_owned()).collect()
}

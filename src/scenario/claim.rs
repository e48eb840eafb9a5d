//! `[[claim]]`: a published figure or table, as the scenario states it.

use itertools::Itertools;

use super::document::{Entry, Section, choose};
use super::question::Context;
use super::{Question, Scenario, ScenarioError, Settings, TableSpec};
use crate::base::error::{BadInput, Result};
use crate::base::limits;
use crate::base::number::Number;
use crate::base::source::{Located, Span};
use crate::expr::compile::Scalar;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecimalMark {
    Point,
    Comma,
}

#[derive(Clone, Debug)]
pub struct ClaimSpec {
    pub name: String,
    pub span: Span,
    pub subject: Subject,
    pub source: String,
    pub decimal: Option<DecimalMark>,
    pub round_to: Option<Number>,
    pub tolerance: Option<Located<String>>,
    /// The trials that the source's estimate rests on.
    pub samples: Option<u64>,
    pub erratum: Erratum,
    at: Vec<(Located<String>, Scalar)>,
}

#[derive(Clone, Debug)]
pub enum Subject {
    Value { question: Question, published: Located<String> },
    Table(TableFile),
}

#[derive(Clone, Debug)]
pub struct TableFile {
    /// An index into the scenario's tables.
    pub table: usize,
    pub file: Located<String>,
    pub column: Option<Located<String>>,
    pub errata: Option<Located<String>>,
}

/// What is known about a figure that is not ours.
#[derive(Clone, Debug, Default)]
pub struct Erratum {
    pub correct: Option<Located<String>>,
    pub note: Option<String>,
    pub differs: Option<String>,
}

impl DecimalMark {
    pub(super) fn read(section: Section) -> Result<Option<DecimalMark>> {
        section.optional("decimal", |entry| entry.choice("decimal mark", &[(".", Self::Point), (",", Self::Comma)]))
    }
}

fn figure(entry: Entry) -> Result<Located<String>> {
    entry.string().map_err(|error| error.help("write a figure in quotes, as printed, so that its last digit is kept"))
}

impl ClaimSpec {
    pub(super) fn read(section: Section, tables: &[TableSpec], decimal: Option<DecimalMark>) -> Result<ClaimSpec> {
        const VALUE_KEYS: [&str; 4] = ["value", "published", "correct", "differs"];
        const TABLE_KEYS: [&str; 4] = ["table", "file", "column", "errata"];
        const COMMON: [&str; 8] = ["name", "at", "source", "decimal", "round_to", "tolerance", "samples", "note"];
        section.only(&[&COMMON[..], &VALUE_KEYS, &TABLE_KEYS, &Question::KEYS].concat())?;
        section.exclude("table", &[VALUE_KEYS, Question::KEYS].concat())?;
        section.exclude("value", &TABLE_KEYS)?;
        if let (Some(differs), None) = (section.get("differs"), section.get("correct")) {
            return Err(ScenarioError::Needs("differs", "correct").at(differs.span).help("give our model's figure"));
        }
        let name = section.require("name")?.string()?;
        let subject = match section.optional("table", Entry::string)? {
            Some(table) => {
                let names = tables.iter().map(|table| table.name.as_str()).zip(0..).collect_vec();
                Subject::Table(TableFile {
                    table: choose(&table.value, "table", &names).map_err(|error| error.at(table.span))?,
                    file: section.require("file")?.string()?,
                    column: section.optional("column", Entry::string)?,
                    errata: section.optional("errata", Entry::string)?,
                })
            }
            None => {
                let mut question = Question::read(section)?;
                question.values.push((name.clone(), section.require("value")?.expression()?));
                Subject::Value { question, published: figure(section.require("published")?)? }
            }
        };
        let pinned = section.optional("at", Entry::section)?.into_iter().flat_map(Section::entries);
        let decimal = DecimalMark::read(section)?.or(decimal);
        Ok(ClaimSpec {
            name: name.value,
            span: name.span,
            subject,
            source: section.optional("source", Entry::plain_string)?.unwrap_or_default(),
            decimal,
            round_to: section.optional("round_to", |entry| match entry.number()? {
                unit if unit > Number::ZERO => Ok(unit),
                _ => Err(ScenarioError::Expected("a unit above zero, such as 100").at(entry.span)),
            })?,
            tolerance: section.optional("tolerance", |entry| match entry.number() {
                // It is read again as a figure, in which a point beside decimal commas would mark thousands.
                Ok(number) if decimal == Some(DecimalMark::Comma) => {
                    Ok(Located::new(number.to_string().replace('.', ","), entry.span))
                }
                Ok(number) => Ok(Located::new(number.to_string(), entry.span)),
                Err(_) => entry.string(),
            })?,
            samples: section.optional("samples", |entry| entry.whole(1..=limits::SAMPLES, Settings::SAMPLES_RANGE))?,
            erratum: Erratum {
                correct: section.optional("correct", figure)?,
                note: section.optional("note", Entry::plain_string)?,
                differs: section.optional("differs", Entry::plain_string)?,
            },
            at: pinned.map(|(name, entry)| entry.scalar().map(|value| (name, value))).try_collect()?,
        })
    }

    pub fn is_pinned(&self, parameter: &str) -> bool {
        self.at.iter().any(|(name, _)| name.value == parameter)
    }

    /// The claim's question, with the parameters of `at` fixed.
    pub fn context<'a>(&'a self, scenario: &'a Scenario) -> Result<Context<'a>> {
        let mut parameters = scenario.parameters.clone();
        for (name, value) in &self.at {
            parameters.replace(&name.value, vec![value.clone()]).map_err(|error| error.at(name.span))?;
        }
        let question = match &self.subject {
            Subject::Table(file) => return scenario.context(&scenario.tables[file.table].question, parameters),
            Subject::Value { question, .. } => question,
        };
        let context = scenario.context(question, parameters)?;
        if let Some(axis) = context.sweep.axes().find(|axis| axis.values.len() > 1) {
            let example =
                if let Scalar::Text(text) = &axis.values[0] { format!("{text:?}") } else { axis.values[0].to_string() };
            let help = format!("add `at = {{ {} = {example} }}`", axis.name);
            return Err(ScenarioError::NotPinned(axis.name.to_string()).at(self.span).help(help));
        }
        Ok(context)
    }
}

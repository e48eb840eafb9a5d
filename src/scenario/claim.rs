//! `[[claim]]`: a published figure or table, as the scenario states it.

use itertools::Itertools;

use super::document::{Entry, Section};
use super::error::ScenarioError;
use super::question::{Question, TableSpec};
use super::settings::Settings;
use crate::base::error::{BadInput, Result};
use crate::base::limits;
use crate::base::number::Number;
pub use crate::base::number::printed::DecimalMark;
use crate::base::source::{Located, Span};
use crate::expr::compile::Scalar;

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
    pub(super) at: Vec<(Located<String>, Scalar)>,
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
    /// Which table of a workbook or a web page.
    pub sheet: Option<Located<String>>,
    /// What each column is, from the left. Without them, the headers say.
    pub roles: Vec<Located<String>>,
    /// Whether the counts are of real deals.
    pub is_observed: bool,
    pub column: Option<Located<String>>,
    pub errata: Option<Located<String>>,
    pub published_column: Option<Located<String>>,
    pub key_columns: Vec<KeyHeader>,
    pub unit: Option<FigureUnit>,
    pub labels: Vec<LabelAlias>,
}

/// The header under which a published table has one of our keys.
#[derive(Clone, Debug)]
pub struct KeyHeader {
    pub key: Located<String>,
    pub header: Located<String>,
}

/// A published table's word for one of our keys, or for several.
#[derive(Clone, Debug)]
pub struct LabelAlias {
    pub theirs: String,
    pub ours: Vec<String>,
}

/// What the bare numbers of a published table are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FigureUnit {
    Plain,
    Percent,
    OneIn,
    Odds,
}

impl FigureUnit {
    pub const NAMED: [(&str, FigureUnit); 4] = [
        ("%", FigureUnit::Percent),
        ("one_in", FigureUnit::OneIn),
        ("odds", FigureUnit::Odds),
        ("plain", FigureUnit::Plain),
    ];
}

impl TableFile {
    const KEYS: [&str; 11] = [
        "table",
        "file",
        "sheet",
        "roles",
        "observed",
        "column",
        "errata",
        "published_column",
        "key_columns",
        "unit",
        "labels",
    ];

    fn read(section: Section, table: usize) -> Result<TableFile> {
        let mut key_columns = Vec::new();
        for (key, entry) in section.optional("key_columns", Entry::section)?.into_iter().flat_map(Section::entries) {
            key_columns.push(KeyHeader { key, header: entry.string()? });
        }
        let mut labels = Vec::new();
        for (theirs, entry) in section.optional("labels", Entry::section)?.into_iter().flat_map(Section::entries) {
            let ours: Vec<Scalar> = entry.one_or_more().into_iter().map(Entry::scalar).try_collect()?;
            labels.push(LabelAlias { theirs: theirs.value, ours: ours.iter().map(Scalar::to_string).collect() });
        }
        let roles = section.optional("roles", |entry| match entry.list() {
            Some(roles) if !roles.is_empty() => roles.into_iter().map(Entry::string).try_collect(),
            _ => Err(ScenarioError::Expected("a list of roles, such as `[\"key\", \"count\"]`").at(entry.span)),
        })?;
        let sheet = section.optional("sheet", |entry| match entry.whole(1..=u64::MAX, "a sheet's number") {
            Ok(number) => Ok(Located::new(number.to_string(), entry.span)),
            Err(_) => entry.string(),
        })?;
        let read_truth = |entry: Entry| entry.as_truth().ok_or_else(|| entry.mismatch("`true` or `false`"));
        let is_observed = section.optional("observed", read_truth)?.unwrap_or(false);
        if is_observed {
            section.exclude("observed", &["samples"])?;
        }
        Ok(TableFile {
            table,
            file: section.require("file")?.string()?,
            sheet,
            roles: roles.unwrap_or_default(),
            is_observed,
            column: section.optional("column", Entry::string)?,
            errata: section.optional("errata", Entry::string)?,
            published_column: section.optional("published_column", Entry::string)?,
            key_columns,
            unit: section.optional("unit", |entry| entry.choice("unit", &FigureUnit::NAMED))?,
            labels,
        })
    }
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
    const COMMON_KEYS: [&str; 8] = ["name", "at", "source", "decimal", "round_to", "tolerance", "samples", "note"];
    const VALUE_KEYS: [&str; 4] = ["value", "published", "correct", "differs"];

    pub(super) fn keys() -> Vec<&'static str> {
        [&ClaimSpec::COMMON_KEYS[..], &ClaimSpec::VALUE_KEYS, &TableFile::KEYS, &Question::KEYS].concat()
    }

    pub(super) fn read(section: Section, tables: &[TableSpec], decimal: Option<DecimalMark>) -> Result<ClaimSpec> {
        section.only(&ClaimSpec::keys())?;
        if let (Some(_), Some(correct)) = (section.get("table"), section.get("correct")) {
            let help =
                "list the wrong cells in a file with their keys and a column `correct`, and name it with `errata`";
            return Err(ScenarioError::Conflict("correct", "table").at(correct.span).help(help));
        }
        section.exclude("table", &[ClaimSpec::VALUE_KEYS, Question::KEYS].concat())?;
        section.exclude("value", &TableFile::KEYS)?;
        if let (Some(differs), None) = (section.get("differs"), section.get("correct")) {
            return Err(ScenarioError::Needs("differs", "correct").at(differs.span).help("give our model's figure"));
        }
        let name = section.require("name")?.string()?;
        let subject = match section.optional("table", Entry::string)? {
            Some(table) => {
                let table = TableSpec::place_of(&table.value, tables).map_err(|error| error.at(table.span))?;
                Subject::Table(TableFile::read(section, table)?)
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

    /// The value that `at` gives a parameter.
    pub fn pinned_value(&self, parameter: &str) -> Option<&Scalar> {
        self.at.iter().find(|(name, _)| name.value == parameter).map(|(_, value)| value)
    }
}

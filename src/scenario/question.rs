//! What a table or a claim asks.

use itertools::Itertools;

use super::deal::DealSpec;
use super::document::{Entry, Section, choose, require_name};
use super::error::ScenarioError;
use super::settings::Settings;
use super::strategy::Strategy;
use crate::base::error::{BadInput, Result};
use crate::base::source::{Located, Span};
use crate::base::windows;
use crate::expr::syntax::Expr;

pub(super) const FREQUENCY_COLUMNS: [&str; 8] =
    ["count", "total", "probability", "one_in", "std_error", "ci_low", "ci_high", "method"];
pub const VALUE_COLUMNS: [&str; 9] =
    ["name", "value", "numerator", "denominator", "std_error", "ci_low", "ci_high", "samples", "method"];
pub const STRATEGY_COLUMNS: [&str; 7] = ["option", "value", "numerator", "denominator", "probability", BEST, "method"];
/// The column of a strategy table that a published chart is checked against.
pub const BEST: &str = "best";

#[derive(Clone, Debug, Default)]
pub struct Question {
    pub by: Vec<(Located<String>, Expr)>,
    /// Empty for a frequency table or a strategy table.
    pub values: Vec<(Located<String>, Expr)>,
    pub strategy: Option<Strategy>,
    /// Names, each with as many members as the others.
    pub each: Vec<(Located<String>, Vec<Expr>)>,
    pub span: Span,
    /// Whether it is that of a table which other questions read.
    pub is_read: bool,
    pub(super) deal: Option<DealSpec>,
    pub(super) given: Vec<Expr>,
    pub(super) settings: Option<Settings>,
}

#[derive(Clone, Debug)]
pub struct TableSpec {
    pub name: String,
    pub title: Option<String>,
    pub pivot: Option<Located<String>>,
    pub question: Question,
}

impl Question {
    /// The keys that tables and claims share.
    pub(super) const KEYS: [&str; 4] = ["each", "deal", "given", "run"];

    pub(super) fn read(section: Section) -> Result<Question> {
        Ok(Question {
            by: vec![],
            values: vec![],
            strategy: None,
            each: section.optional("each", read_each)?.unwrap_or_default(),
            span: section.span,
            is_read: false,
            deal: section.optional("deal", DealSpec::read)?,
            given: section.optional("given", Entry::expressions)?.unwrap_or_default(),
            settings: section.optional("run", Settings::read)?,
        })
    }

    pub fn is_of_frequencies(&self) -> bool {
        self.values.is_empty() && self.strategy.is_none()
    }

    /// The columns of its results that follow the keys.
    pub fn fixed_columns(&self) -> &'static [&'static str] {
        match self.strategy {
            Some(_) => &STRATEGY_COLUMNS,
            None if self.values.is_empty() => &FREQUENCY_COLUMNS,
            None => &VALUE_COLUMNS,
        }
    }

    pub fn members(&self) -> usize {
        self.each.first().map_or(1, |(_, members)| members.len())
    }

    /// What the names of `each` stand for in one member.
    pub fn aliases(&self, member: usize) -> Vec<(&str, &Expr)> {
        self.each.iter().map(|(name, members)| (name.value.as_str(), &members[member])).collect()
    }

    pub(super) fn expressions(&self) -> impl Iterator<Item = &Expr> {
        let named = self.by.iter().chain(&self.values).map(|(_, expr)| expr);
        named.chain(self.each.iter().flat_map(|(_, members)| members))
    }
}

fn read_each(entry: Entry) -> Result<Vec<(Located<String>, Vec<Expr>)>> {
    let mut each: Vec<(Located<String>, Vec<Expr>)> = Vec::new();
    for (name, list) in entry.section()?.entries() {
        require_name(&name)?;
        let members = list.expressions()?;
        if members.is_empty() || each.first().is_some_and(|(_, first)| first.len() != members.len()) {
            let error = ScenarioError::Expected("lists of one length, with at least one zone").at(list.span);
            return Err(error.help("as in `each = { hand = [\"south\", \"west\"] }`"));
        }
        each.push((name, members));
    }
    Ok(each)
}

/// `{ name = "expr" }`, or expressions that are their own names.
fn read_named(entry: Entry) -> Result<Vec<(Located<String>, Expr)>> {
    let entries = match entry.section() {
        Ok(section) => section.entries().collect_vec(),
        Err(_) => entry.one_or_more().into_iter().map(|item| item.string().map(|name| (name, item))).try_collect()?,
    };
    if entries.is_empty() {
        return Err(ScenarioError::Expected("at least one expression").at(entry.span).help("as in `{ name = \"…\" }`"));
    }
    if let Some((name, _)) = entries.iter().duplicates_by(|(name, _)| &name.value).next() {
        return Err(ScenarioError::Repeated(name.value.clone()).at(name.span).help("remove one"));
    }
    entries.into_iter().map(|(name, entry)| Ok((name, entry.expression()?))).collect()
}

impl TableSpec {
    pub(super) fn keys() -> Vec<&'static str> {
        [&["name", "title", "by", "values", "strategy", "pivot"][..], &Question::KEYS].concat()
    }

    /// The place of the table that has this name.
    pub(super) fn place_of(name: &str, tables: &[TableSpec]) -> Result<usize> {
        let places = tables.iter().map(|table| table.name.as_str()).zip(0..).collect_vec();
        choose(name, "table", &places)
    }

    /// `deal` is that of the file.
    pub(super) fn read(section: Section, deal: &DealSpec) -> Result<TableSpec> {
        section.only(&TableSpec::keys())?;
        section.exclude("strategy", &["values", "each"])?;
        let name = section.require("name")?.string()?;
        check_file_name(&name.value).map_err(|error| error.at(name.span))?;
        let mut question = Question {
            by: section.optional("by", read_named)?.unwrap_or_default(),
            values: section.optional("values", read_named)?.unwrap_or_default(),
            ..Question::read(section)?
        };
        if let Some(step) = section.optional("strategy", Entry::string)? {
            let strategy = Strategy::find(step, question.deal.as_ref().unwrap_or(deal))?;
            if question.by.is_empty() {
                question.by.clone_from(&strategy.default_keys);
            }
            question.strategy = Some(strategy);
        }
        if question.by.is_empty() && question.is_of_frequencies() {
            let help =
                "`by = { name = \"…\" }` makes a frequency table, and `values = { name = \"P(…)\" }` a table of values";
            return Err(ScenarioError::Expected("`by` or `values` in this table").at(section.span).help(help));
        }
        let (title, pivot) =
            (section.optional("title", Entry::plain_string)?, section.optional("pivot", Entry::string)?);
        Ok(TableSpec { name: name.value, title, pivot, question })
    }
}

/// A name that stays inside its folder, on any system, and that this system can write.
pub fn check_file_name(name: &str) -> Result<()> {
    let unfit = |c: char| c.is_control() || r#"/\:*?"<>|"#.contains(c);
    if name.is_empty()
        || name.len() > 200
        || name.starts_with(['.', ' '])
        || name.ends_with(' ')
        || name.contains(unfit)
    {
        let help = "use letters, digits, `_` and `-`, and at most 200 bytes";
        return Err(ScenarioError::BadFileName(name.to_owned()).error().help(help));
    }
    if cfg!(windows)
        && let Some(objection) = windows::objection_to(name)
    {
        return Err(ScenarioError::BadFileName(name.to_owned()).error().note(objection).help("give it another name"));
    }
    Ok(())
}

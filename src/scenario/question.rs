//! What a table or a claim asks, and what in the scenario that depends on.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::deal::{self, DealSpec};
use super::deck::DeckSpec;
use super::document::{Entry, Section, choose, require_name};
use super::template::Scope;
use super::{Parameters, Scenario, ScenarioError, Settings, Sweep, definitions};
use crate::base::error::{BadInput, Result};
use crate::base::source::{Located, Span};
use crate::base::windows;
use crate::expr::builtins;
use crate::expr::compile::{Names, Setup, Workspace, compile_stages, is_built_in_name};
use crate::expr::stages::Step;
use crate::expr::syntax::{Expr, Mention};

pub const FREQUENCY_COLUMNS: [&str; 8] =
    ["count", "total", "probability", "one_in", "std_error", "ci_low", "ci_high", "method"];
pub const VALUE_COLUMNS: [&str; 9] =
    ["name", "value", "numerator", "denominator", "std_error", "ci_low", "ci_high", "samples", "method"];

/// The functions that suit any deck, and look up names in it.
const CARD_NAMERS: [&str; 2] = ["cards", "names"];

#[derive(Clone, Debug, Default)]
pub struct Question {
    pub by: Vec<(Located<String>, Expr)>,
    /// Empty for a frequency table.
    pub values: Vec<(Located<String>, Expr)>,
    /// Names, each with as many members as the others.
    pub each: Vec<(Located<String>, Vec<Expr>)>,
    pub span: Span,
    pub(super) deal: Option<DealSpec>,
    pub(super) given: Vec<Expr>,
    settings: Option<Settings>,
}

#[derive(Clone, Debug)]
pub struct TableSpec {
    pub name: String,
    pub title: Option<String>,
    pub pivot: Option<Located<String>>,
    pub question: Question,
}

/// A question with all that it takes from its scenario.
#[derive(Clone, Debug)]
pub struct Context<'a> {
    pub scenario: &'a Scenario,
    pub question: &'a Question,
    pub sweep: Sweep,
    pub settings: Settings,
    /// The file's conditions and the question's own; none for pure formulas.
    pub given: Vec<&'a Expr>,
    /// If not, the question is one of pure formulas.
    pub uses_deals: bool,
    uses_deck: bool,
    uses_zones: bool,
    is_staged: bool,
}

impl Question {
    /// The keys that tables and claims share.
    pub(super) const KEYS: [&str; 4] = ["each", "deal", "given", "run"];

    pub(super) fn read(section: Section) -> Result<Question> {
        Ok(Question {
            by: vec![],
            values: vec![],
            each: section.optional("each", read_each)?.unwrap_or_default(),
            span: section.span,
            deal: section.optional("deal", DealSpec::read)?,
            given: section.optional("given", Entry::expressions)?.unwrap_or_default(),
            settings: section.optional("run", Settings::read)?,
        })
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
        Err(_) => entry
            .list()
            .unwrap_or(vec![entry])
            .into_iter()
            .map(|item| item.string().map(|name| (name, item)))
            .try_collect()?,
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
        [&["name", "title", "by", "values", "pivot"][..], &Question::KEYS].concat()
    }

    pub(super) fn read(section: Section) -> Result<TableSpec> {
        section.only(&TableSpec::keys())?;
        let name = section.require("name")?.string()?;
        check_file_name(&name.value).map_err(|error| error.at(name.span))?;
        let question = Question {
            by: section.optional("by", read_named)?.unwrap_or_default(),
            values: section.optional("values", read_named)?.unwrap_or_default(),
            ..Question::read(section)?
        };
        if question.by.is_empty() && question.values.is_empty() {
            let help =
                "`by = { name = \"…\" }` makes a frequency table, and `values = { name = \"P(…)\" }` a table of values";
            return Err(ScenarioError::Expected("`by` or `values` in this table").at(section.span).help(help));
        }
        let (title, pivot) =
            (section.optional("title", Entry::plain_string)?, section.optional("pivot", Entry::string)?);
        Ok(TableSpec { name: name.value, title, pivot, question })
    }

    pub fn context<'a>(&'a self, scenario: &'a Scenario) -> Result<Context<'a>> {
        let context = scenario.context(&self.question, scenario.parameters.clone())?;
        let mut columns = context.key_columns()?;
        columns.extend((!self.question.values.is_empty()).then(|| VALUE_COLUMNS[0].to_owned()));
        if let Some(pivot) = &self.pivot {
            let choices = columns.iter().map(|column| (column.as_str(), ())).collect_vec();
            choose(&pivot.value, "column to pivot on", &choices).map_err(|error| error.at(pivot.span))?;
        }
        Ok(context)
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

impl Scenario {
    pub(crate) fn context<'a>(&'a self, question: &'a Question, mut parameters: Parameters) -> Result<Context<'a>> {
        let deal = question.deal.as_ref().unwrap_or(&self.deal);
        let mut mentions = self.mentions(question.expressions());
        let built_in = |mention: &Mention| builtins::find(mention.name).filter(|_| mention.called);
        let uses_deals = question.values.is_empty()
            || !question.by.is_empty()
            || mentions.iter().filter_map(built_in).any(|builtin| builtin.is_statistic());
        let is_zone = |mention: &Mention| deal.names().any(|zone| zone.value == mention.name);
        let uses_zones = uses_deals || mentions.iter().any(is_zone);
        let is_card_set = |name: &str| {
            (is_built_in_name(name) && name.parse::<bool>().is_err())
                || self.deck.as_ref().is_some_and(|deck| deck.may_define(name))
        };
        let uses_deck = uses_zones
            || mentions.iter().filter_map(built_in).any(|builtin| builtin.needs_deck())
            || mentions.iter().any(|mention| {
                if mention.called { CARD_NAMERS.contains(&mention.name) } else { is_card_set(mention.name) }
            });

        let given = self.given.iter().chain(&question.given).filter(|_| uses_deals).collect_vec();
        let deck = self.deck.iter().filter(|_| uses_deck).flat_map(|deck| deck.expressions());
        mentions
            .extend(self.mentions(deck.chain(deal.expressions().filter(|_| uses_zones)).chain(given.iter().copied())));
        let used: FxHashSet<&str> =
            mentions.iter().filter(|mention| !mention.called).map(|mention| mention.name).collect();
        self.list_card_names(&mut parameters, |name| used.contains(name))?;
        let sweep = parameters.sweep(|name| used.contains(name))?;
        let settings = question.settings.unwrap_or(self.settings);
        let is_staged = uses_zones && deal.is_staged(|size| self.mentions([size].into_iter()).iter().any(is_zone));
        Ok(Context { scenario: self, question, sweep, settings, given, uses_deals, uses_deck, uses_zones, is_staged })
    }

    /// The names that `roots` use, directly or through `let`.
    pub(super) fn mentions<'a>(&'a self, roots: impl Iterator<Item = &'a Expr>) -> Vec<Mention<'a>> {
        let mut waiting = roots.flat_map(|root| root.mentions(&[])).collect_vec();
        let (mut seen, mut found) = (FxHashSet::default(), Vec::new());
        while let Some(mention) = waiting.pop() {
            match definitions::target(&self.definitions, &mention) {
                _ if !seen.insert((mention.name, mention.called)) => {}
                Some(definition) => waiting.extend(definitions::mentions(definition)),
                None => found.push(mention),
            }
        }
        found
    }
}

impl Context<'_> {
    pub(super) fn deck(&self) -> Option<&DeckSpec> {
        self.scenario.deck.as_ref().filter(|_| self.uses_deck)
    }

    pub(super) fn deal(&self) -> Option<&DealSpec> {
        self.uses_zones.then(|| self.question.deal.as_ref().unwrap_or(&self.scenario.deal))
    }

    pub fn is_staged(&self) -> bool {
        self.is_staged
    }

    pub fn setup(&self, names: Names) -> Result<Setup> {
        deal::setup(self.deck(), self.deal().unwrap_or(&DealSpec::default()), self.is_staged, names)
    }

    /// Compiles the steps of a staged deal, and gives their names a meaning in `workspace`. Other deals have none.
    pub fn steps(&self, names: Names, workspace: &mut Workspace) -> Result<Vec<Step>> {
        let Some(deal) = self.deal().filter(|_| self.is_staged) else { return Ok(Vec::new()) };
        let written = deal.steps(Scope { names, deck: &workspace.setup.deck, ranking: workspace.setup.ranking })?;
        compile_stages(&written, names, workspace)
    }

    /// The swept parameters and the `by` columns, checked against each other and the fixed columns.
    pub fn key_columns(&self) -> Result<Vec<String>> {
        let axes = self.sweep.axes().map(|axis| Located::new(axis.name.to_string(), axis.span));
        let mut columns = Vec::new();
        for Located { value: name, span } in axes.chain(self.question.by.iter().map(|(name, _)| name.clone())) {
            let other = match FREQUENCY_COLUMNS.iter().chain(&VALUE_COLUMNS).contains(&name.as_str()) {
                true => Some("a column of the results"),
                false => columns.contains(&name).then_some("a swept parameter"),
            };
            if let Some(other) = other {
                return Err(ScenarioError::NameTaken { name, other }.at(span).help("give it another name"));
            }
            columns.push(name);
        }
        Ok(columns)
    }
}

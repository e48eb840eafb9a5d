//! A question with all that it takes from its scenario: the deck, the deal, the conditions and the parameters.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::claim::{ClaimSpec, Subject};
use super::data::DataFile;
use super::deal::{self, DealSpec};
use super::deck::DeckSpec;
use super::document::choose;
use super::error::ScenarioError;
use super::model::Scenario;
use super::parameters::{Parameters, Sweep};
use super::question::{FREQUENCY_COLUMNS, Question, STRATEGY_COLUMNS, TableSpec, VALUE_COLUMNS};
use super::read_tables::ReadTable;
use super::settings::Settings;
use super::template::Scope;
use crate::base::error::{BadInput, Result};
use crate::base::source::Located;
use crate::expr::builtins;
use crate::expr::compile::{Names, Scalar, Setup, Workspace, compile_stages, is_built_in_name};
use crate::expr::stages::{Step, Ties};
use crate::expr::syntax::{Expr, Mention};

/// The built-in name that reads every zone.
const UNDEALT: &str = "undealt";
/// The functions that suit any deck, and look up names in it.
const CARD_NAMERS: [&str; 2] = ["cards", "names"];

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
    /// Stands in for the key `ties` wherever a choice has none.
    pub assumed_ties: Option<Ties>,
    pub read_tables: Vec<ReadTable<'a>>,
    /// Whether it calls a function that takes milliseconds for a deal.
    pub has_slow_function: bool,
    pub(super) data_files: Vec<&'a DataFile>,
    uses_deck: bool,
    uses_zones: bool,
    is_staged: bool,
}

/// What a question takes from its scenario, whatever the values of the parameters.
pub(super) struct Usage<'a> {
    /// The names in the question, and in the parts of the file that it uses.
    pub mentions: Vec<Mention<'a>>,
    given: Vec<&'a Expr>,
    uses_deals: bool,
    uses_deck: bool,
    uses_zones: bool,
    is_staged: bool,
}

impl Scenario {
    pub(super) fn usage<'a>(&'a self, question: &'a Question) -> Usage<'a> {
        let deal = question.deal.as_ref().unwrap_or(&self.deal);
        let mut mentions = self.mentions(question.expressions());
        let is_built_in_call = |mention: &Mention| mention.called && self.data_file(mention.name).is_none();
        let built_in = |mention: &Mention| builtins::find(mention.name).filter(|_| is_built_in_call(mention));
        let uses_deals = question.values.is_empty()
            || !question.by.is_empty()
            || mentions.iter().filter_map(built_in).any(|builtin| builtin.is_statistic());

        let zones = deal.all_names();
        let hides_undealt = self.parameters.find(UNDEALT).is_some()
            || self.deck.as_ref().is_some_and(|deck| deck.kinds().any(|kind| kind.value == UNDEALT));
        let is_zone = |mention: &Mention| {
            zones.iter().any(|zone| zone.value == mention.name) || (mention.name == UNDEALT && !hides_undealt)
        };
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
        let is_staged = uses_zones && deal.is_staged(|size| self.mentions([size].into_iter()).iter().any(is_zone));
        Usage { mentions, given, uses_deals, uses_deck, uses_zones, is_staged }
    }

    pub(crate) fn context<'a>(&'a self, question: &'a Question, mut parameters: Parameters) -> Result<Context<'a>> {
        let Usage { mentions, given, uses_deals, uses_deck, uses_zones, is_staged } = self.usage(question);
        let (read_tables, their_mentions) = self.tables_read_by(&mentions);
        let is_called = |name: &str| mentions.iter().any(|mention| mention.called && mention.name == name);
        let data_files = self.data.iter().filter(|file| is_called(&file.name.value)).collect();
        let has_slow_function = builtins::all()
            .any(|builtin| builtin.is_slow() && is_called(builtin.name) && self.data_file(builtin.name).is_none());

        // The sweeps of a table that is read are its keys. Its other parameters are those of the reader too.
        let is_shared = |mention: &&Mention| {
            parameters.find(mention.name).is_some_and(|own| !own.is_swept_in_file && !own.is_set_by_cases())
        };
        let all_mentions = mentions.iter().chain(their_mentions.iter().filter(is_shared));
        let used: FxHashSet<&str> =
            all_mentions.filter(|mention| !mention.called).map(|mention| mention.name).collect();
        self.list_card_names(&mut parameters, |name| used.contains(name))?;
        let sweep = parameters.sweep(|name| used.contains(name))?;
        Ok(Context {
            scenario: self,
            question,
            sweep,
            settings: question.settings.unwrap_or(self.settings),
            given,
            uses_deals,
            assumed_ties: None,
            read_tables,
            has_slow_function,
            data_files,
            uses_deck,
            uses_zones,
            is_staged,
        })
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
        let scope = Scope { names, deck: &workspace.setup.deck, ranking: workspace.setup.ranking };
        let written = deal.steps(scope, self.assumed_ties)?;
        compile_stages(&written, self.question.strategy.as_ref().map(|strategy| &strategy.step), names, workspace)
    }

    /// The swept parameters and the `by` columns, checked against each other and the fixed columns.
    pub fn key_columns(&self) -> Result<Vec<String>> {
        let axes = self.sweep.axes().map(|axis| Located::new(axis.name.to_string(), axis.span));
        let fixed = match self.question.strategy {
            Some(_) => STRATEGY_COLUMNS.to_vec(),
            None => [&FREQUENCY_COLUMNS[..], &VALUE_COLUMNS].concat(),
        };
        let mut columns = Vec::new();
        for Located { value: name, span } in axes.chain(self.question.by.iter().map(|(name, _)| name.clone())) {
            let other = match fixed.contains(&name.as_str()) {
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

impl TableSpec {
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

impl ClaimSpec {
    /// If so, it is about other figures than any table of the scenario has.
    pub fn changes_a_fixed_parameter(&self, scenario: &Scenario) -> bool {
        let is_changed = |(name, value): &(Located<String>, Scalar)| {
            let parameter = scenario.parameters.find(&name.value);
            parameter.is_some_and(|parameter| {
                !parameter.swept && (parameter.is_set_by_cases() || parameter.values[0] != *value)
            })
        };
        self.at.iter().any(is_changed)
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

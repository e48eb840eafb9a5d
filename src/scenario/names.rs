//! Checks that the names which a scenario uses exist, and that those which it defines do not clash.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::claim::Subject;
use super::deal::DealSpec;
use super::deck::DeckSpec;
use super::definitions;
use super::error::ScenarioError;
use super::model::Scenario;
use super::parameters::Parameter;
use super::question::Question;
use crate::base::error::{BadInput, Result};
use crate::base::source::{Located, Span};
use crate::cards::is_separator;
use crate::expr::builtins;
use crate::expr::compile::{Definition, Scalar, is_built_in_name, unknown_name};
use crate::expr::syntax::{Expr, Mention, is_name};

/// Keys that change results, and that `[let]`, `[params]`, `[[case]]` and `[deal]` would take for names.
const MISPLACEABLE: [&str; 3] = ["given", "ranking", "decimal"];

/// Those of the tables, in order, and then those of the claims.
pub(super) fn questions(scenario: &Scenario) -> impl Iterator<Item = &Question> {
    let claimed = scenario.claims.iter().filter_map(|claim| match &claim.subject {
        Subject::Value { question, .. } => Some(question),
        Subject::Table(_) => None,
    });
    scenario.tables.iter().map(|table| &table.question).chain(claimed)
}

fn deals(scenario: &Scenario) -> impl Iterator<Item = &DealSpec> {
    [&scenario.deal].into_iter().chain(questions(scenario).filter_map(|question| question.deal.as_ref()))
}

pub(super) fn check_clashes(scenario: &Scenario) -> Result<()> {
    let taken = |name: &str, span: Span, other| {
        ScenarioError::NameTaken { name: name.to_owned(), other }.at(span).help("give it another name")
    };
    // Table names are file names, and some systems ignore letter case in those.
    if let Some(table) = scenario.tables.iter().duplicates_by(|table| table.name.to_lowercase()).next() {
        return Err(taken(&table.name, table.question.span, "another table"));
    }
    if let Some(claim) = scenario.claims.iter().duplicates_by(|claim| &claim.name).next() {
        return Err(taken(&claim.name, claim.span, "another claim"));
    }
    let is_function = |name: &str| scenario.definitions.get(name).is_some_and(|own| own.arguments.is_some());
    if let Some(file) = scenario.data.iter().find(|file| is_function(&file.name.value)) {
        return Err(taken(&file.name.value, file.name.span, "a `let`"));
    }
    let mut owners: FxHashMap<&str, &'static str> =
        scenario.parameters.iter().map(|parameter| (&*parameter.name, "a parameter")).collect();
    let kinds = scenario.deck.iter().flat_map(DeckSpec::kinds).map(|name| (name, "a kind of card"));
    let kinds = kinds.chain(scenario.deck.iter().flat_map(DeckSpec::groups).map(|name| (name, "a group")));
    let zones = deals(scenario).flat_map(DealSpec::all_names).map(|name| (name, "a zone"));
    let defined = definitions::in_order(&scenario.definitions).filter(|definition| definition.arguments.is_none());
    for (Located { value: name, span }, owner) in
        kinds.chain(zones).chain(defined.map(|plain| (&plain.name, "a `let`")))
    {
        if let Some(other) = owners.insert(name, owner).filter(|&other| other != owner) {
            return Err(taken(name, *span, other));
        }
    }
    match deals(scenario).flat_map(DealSpec::all_names).next() {
        Some(zone) if scenario.deck.is_none() => Err(ScenarioError::Needs("[deal]", "deck")
            .at(zone.span)
            .help("add `deck = \"poker\"` above the first section")),
        _ => Ok(()),
    }
}

/// The names that the scenario defines, each with whether it is a function.
fn own_names(scenario: &Scenario) -> Vec<(&str, bool)> {
    let kinds = scenario.deck.iter().flat_map(|deck| deck.kinds().chain(deck.groups()));
    let kinds = kinds.filter(|kind| is_name(&kind.value));
    let aliases = questions(scenario).flat_map(|question| question.each.iter().map(|(name, _)| name));
    let values =
        kinds.chain(deals(scenario).flat_map(DealSpec::all_names)).chain(aliases).map(|name| name.value.as_str());
    let values = values.chain(scenario.parameters.iter().map(|parameter| &*parameter.name)).map(|name| (name, false));
    let defined = definitions::in_order(&scenario.definitions);
    let data = scenario.data.iter().map(|file| (file.name.value.as_str(), true));
    values.chain(data).chain(defined.map(|own| (own.name.value.as_str(), own.arguments.is_some()))).collect()
}

/// All but those of `[let]`.
fn expressions(scenario: &Scenario) -> impl Iterator<Item = &Expr> {
    let asked = questions(scenario).flat_map(|question| question.expressions().chain(&question.given));
    let templates =
        scenario.deck.iter().flat_map(DeckSpec::expressions).chain(deals(scenario).flat_map(DealSpec::expressions));
    let lists = scenario.parameters.iter().filter_map(|parameter| parameter.card_names.as_ref());
    scenario.given.iter().chain(templates).chain(lists).chain(asked)
}

fn mentions(scenario: &Scenario) -> impl Iterator<Item = Mention<'_>> {
    let in_definitions = definitions::in_order(&scenario.definitions).flat_map(Definition::mentions);
    expressions(scenario).flat_map(|expr| expr.mentions(&[])).chain(in_definitions)
}

/// Every name and text that may be looked up in the deck.
pub(super) fn names_for_the_deck(scenario: &Scenario) -> Vec<&str> {
    // Zones and the names of `each` may hold in some tables only, so they hide nothing for certain.
    let is_own = |name: &str| {
        let is_group = scenario.deck.iter().flat_map(DeckSpec::groups).any(|group| group.value == name);
        let is_defined = scenario.definitions.get(name).is_some_and(|own| own.arguments.is_none());
        is_group || is_defined || scenario.parameters.find(name).is_some()
    };
    let names =
        mentions(scenario).filter(|mention| !mention.called && !is_own(mention.name)).map(|mention| mention.name);

    let bodies = scenario.definitions.values().map(|definition| &definition.body);
    let labels = expressions(scenario).chain(bodies).flat_map(Expr::labels);
    let claims_and_parameters = scenario.claims.iter().cartesian_product(scenario.parameters.iter().collect_vec());
    let pinned = claims_and_parameters.filter_map(|(claim, parameter)| claim.pinned_value(&parameter.name));
    let values = scenario.parameters.iter().flat_map(Parameter::all_values).chain(pinned);
    let values = values.filter_map(Scalar::as_text);
    // The text of `points` has a name before each `=`, and a number after it.
    let valued =
        |text| str::split(text, '=').enumerate().map(|(at, part)| if at == 0 { part } else { after_number(part) });
    let grouped = scenario.deck.iter().flat_map(DeckSpec::grouped_names);
    names.chain(labels.chain(values).flat_map(valued)).chain(grouped).collect()
}

fn after_number(text: &str) -> &str {
    text.trim_start().split_once(is_separator).map_or("", |(_, rest)| rest)
}

/// Catches a misspelt name even in a `let` that nothing uses, or a claim that this command does not compute.
pub(super) fn check_names(scenario: &Scenario) -> Result<()> {
    let own = own_names(scenario);
    let known: FxHashSet<(&str, bool)> = own.iter().copied().collect();
    let mut used = FxHashSet::default();
    for mention in mentions(scenario) {
        used.insert(mention.name);
        if mention.name.contains('.') {
            scenario.table_with_column(&mention)?;
            continue;
        }
        let built_in =
            if mention.called { builtins::find(mention.name).is_some() } else { is_built_in_name(mention.name) };
        let may_be_card = !mention.called && scenario.deck.as_ref().is_some_and(|deck| deck.list().is_some());
        if !built_in && !may_be_card && !known.contains(&(mention.name, mention.called)) {
            return Err(unknown_name(mention.name, mention.called, own.into_iter()).at(mention.span));
        }
    }
    check_misplaced(scenario, &used)
}

/// TOML gives a key to the section above it, so a `given` written too low would be a name that nothing uses.
fn check_misplaced(scenario: &Scenario, used: &FxHashSet<&str>) -> Result<()> {
    let defined = definitions::in_order(&scenario.definitions).map(|definition| &definition.name);
    let names =
        defined.chain(deals(scenario).flat_map(DealSpec::all_names)).map(|name| (name.value.as_str(), name.span));
    let mut names = names.chain(scenario.parameters.iter().map(|parameter| (&*parameter.name, parameter.span)));
    match names.find(|(name, _)| MISPLACEABLE.contains(name) && !used.contains(name)) {
        Some((name, span)) => Err(ScenarioError::Misplaced(name.to_owned())
            .at(span)
            .help("a key belongs to the section above it; move this line above the first `[section]`")),
        None => Ok(()),
    }
}

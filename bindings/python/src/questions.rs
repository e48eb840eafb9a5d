//! The questions that need no scenario file.

use dealodds::{Against, Ask, Equity};
use pyo3::prelude::*;

use crate::options::Options;
use crate::results::Table;
use crate::scenario::Scenario;
use crate::work;

/// Reads the dict that `_scenario` of `_questions.py` makes.
fn read_question(question: &Bound<'_, PyAny>) -> PyResult<Ask> {
    let entries = |key: &str| question.get_item(key)?.extract::<Vec<(String, String)>>();
    let expressions = |key: &str| question.get_item(key)?.extract::<Vec<(Option<String>, String)>>();
    let mut ask = Ask::new();
    if let Some(deck) = question.get_item("deck")?.extract::<Option<String>>()? {
        ask.deck(&deck);
    }
    if let Some(ranking) = question.get_item("ranking")?.extract::<Option<String>>()? {
        ask.ranking(&ranking);
    }
    for (name, cards) in entries("deal")? {
        ask.zone(&name, &cards);
    }
    for condition in question.get_item("given")?.extract::<Vec<String>>()? {
        ask.given(&condition);
    }
    for (name, values) in entries("params")? {
        ask.parameter(&name, &values);
    }
    for (name, expression) in entries("definitions")? {
        ask.define(&name, &expression);
    }
    for (name, expression) in expressions("by")? {
        ask.by(name.as_deref(), &expression);
    }
    for (name, expression) in expressions("values")? {
        ask.value(name.as_deref(), &expression);
    }
    Ok(ask)
}

/// Reads the dict that `verify_table` of `_questions.py` makes.
fn read_claim(claim: &Bound<'_, PyAny>) -> PyResult<Against> {
    let mut against = Against::default();
    against.file = claim.get_item("file")?.extract()?;
    against.sheet = claim.get_item("sheet")?.extract()?;
    against.roles = claim.get_item("roles")?.extract()?;
    against.tolerance = claim.get_item("tolerance")?.extract()?;
    against.round_to = claim.get_item("round_to")?.extract()?;
    against.source_samples = claim.get_item("source_samples")?.extract()?;
    against.observed = claim.get_item("observed")?.extract()?;
    against.published_column = claim.get_item("published_column")?.extract()?;
    against.column = claim.get_item("column")?.extract()?;
    against.key_columns = claim.get_item("key_columns")?.extract()?;
    against.unit = claim.get_item("unit")?.extract()?;
    against.labels = claim.get_item("labels")?.extract()?;
    against.decimal = claim.get_item("decimal")?.extract()?;
    Ok(against)
}

#[pyfunction]
pub fn ask(question: Bound<'_, PyAny>, claim: Option<Bound<'_, PyAny>>) -> PyResult<Scenario> {
    let mut ask = read_question(&question)?;
    if let Some(claim) = claim {
        ask.against(read_claim(&claim)?);
    }
    work::plain(question.py(), move || ask.scenario()).map(Scenario)
}

#[pyfunction]
pub fn equity(
    players: Vec<String>,
    board: String,
    dead: String,
    game: String,
    by: Option<String>,
    options: Options<'_>,
) -> PyResult<Table> {
    let table = work::computing(&options, move |options| {
        let mut equity = Equity::new(players);
        equity.board = board;
        equity.dead = dead;
        equity.game = game.parse()?;
        equity.by = by.map(|split| split.parse()).transpose()?;
        equity.table(options)
    })?;
    Ok(Table::of_equity(table))
}

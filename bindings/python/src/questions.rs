//! The questions that need no scenario file.

use dealodds::{Against, Ask, Equity};
use pyo3::prelude::*;

use crate::options::Options;
use crate::results::Table;
use crate::scenario::Scenario;
use crate::work;

/// Read from a `WrittenQuestion` of `_writing.py`.
#[derive(FromPyObject)]
pub struct Question {
    deck: Option<String>,
    ranking: Option<String>,
    deal: Vec<(String, String)>,
    given: Vec<String>,
    params: Vec<(String, String)>,
    definitions: Vec<(String, String)>,
    by: Vec<(Option<String>, String)>,
    values: Vec<(Option<String>, String)>,
}

/// Read from a `WrittenClaim` of `_writing.py`.
#[derive(FromPyObject)]
pub struct Claim {
    file: String,
    sheet: Option<String>,
    roles: Vec<String>,
    tolerance: Option<String>,
    round_to: Option<f64>,
    source_samples: Option<u64>,
    observed: bool,
    published_column: Option<String>,
    column: Option<String>,
    key_columns: Vec<(String, String)>,
    unit: Option<String>,
    labels: Vec<(String, String)>,
    decimal: Option<String>,
}

impl Question {
    fn for_library(&self) -> Ask {
        let mut ask = Ask::new();
        if let Some(deck) = &self.deck {
            ask.deck(deck);
        }
        if let Some(ranking) = &self.ranking {
            ask.ranking(ranking);
        }
        for (name, cards) in &self.deal {
            ask.zone(name, cards);
        }
        for condition in &self.given {
            ask.given(condition);
        }
        for (name, values) in &self.params {
            ask.parameter(name, values);
        }
        for (name, expression) in &self.definitions {
            ask.define(name, expression);
        }
        for (name, expression) in &self.by {
            ask.by(name.as_deref(), expression);
        }
        for (name, expression) in &self.values {
            ask.value(name.as_deref(), expression);
        }
        ask
    }
}

impl Claim {
    fn for_library(self) -> Against {
        let mut against = Against::default();
        against.file = self.file;
        against.sheet = self.sheet;
        against.roles = self.roles;
        against.tolerance = self.tolerance;
        against.round_to = self.round_to;
        against.source_samples = self.source_samples;
        against.observed = self.observed;
        against.published_column = self.published_column;
        against.column = self.column;
        against.key_columns = self.key_columns;
        against.unit = self.unit;
        against.labels = self.labels;
        against.decimal = self.decimal;
        against
    }
}

#[pyfunction]
pub fn ask(py: Python<'_>, question: Question, claim: Option<Claim>) -> PyResult<Scenario> {
    let mut ask = question.for_library();
    if let Some(claim) = claim {
        ask.against(claim.for_library());
    }
    work::plain(py, move || ask.scenario()).map(Scenario)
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

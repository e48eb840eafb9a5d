//! What the report shows of one scenario.

use super::gallery::Gallery;
use super::marks::{self, Mark};
use crate::base::error::Result;
use crate::claims::Check;
use crate::output::table::Table;
use crate::scenario::{Scenario, Wording};

/// A scenario's tables and verdicts, as the report shows them.
pub struct Chapter<'a> {
    pub(crate) scenario: &'a Scenario,
    /// In the scenario's order.
    pub(crate) tables: Vec<(Table, Wording)>,
    pub(crate) checks: Vec<Check>,
    /// Example deals, or why there are none; `None` if the scenario deals nothing.
    pub(crate) gallery: Option<Result<Gallery>>,
    pub(super) marks: Vec<Mark>,
}

impl<'a> Chapter<'a> {
    /// `tables` and `checks` are what [`run`](crate::run) and [`verify`](crate::verify) gave for this scenario.
    pub fn new(scenario: &'a Scenario, tables: Vec<Table>, checks: Vec<Check>) -> Result<Chapter<'a>> {
        let mut worded = Vec::new();
        for (table, spec) in tables.into_iter().zip(&scenario.tables) {
            worded.push((table, spec.context(scenario)?.wording()));
        }
        let marks = marks::find(scenario, &worded, &checks);
        Ok(Chapter { scenario, tables: worded, checks, gallery: None, marks })
    }

    /// Gives the tables back.
    pub fn into_tables(self) -> Vec<Table> {
        self.tables.into_iter().map(|(table, _)| table).collect()
    }

    pub(super) fn title(&self) -> &str {
        self.scenario.title().unwrap_or(self.scenario.name())
    }
}

//! The checked model of a scenario.

use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::claim::{ClaimSpec, DecimalMark};
use super::data::DataFile;
use super::deal::DealSpec;
use super::deck::DeckSpec;
use super::document::Node;
use super::parameters::Parameters;
use super::question::TableSpec;
use super::settings::Settings;
use crate::base::document::Document;
use crate::base::source::Source;
use crate::expr::compile::{Definitions, mentions_through};
use crate::expr::syntax::{Expr, Mention};

/// A scenario, read and checked for unknown keys and names.
#[derive(Clone, Debug)]
pub struct Scenario {
    pub(super) name: String,
    pub(super) title: Option<String>,
    /// SHA-256 of the file's text, or of the fields of a scenario that has no file.
    pub(super) text_hash: String,
    pub(crate) source: Arc<Source>,
    /// What it was read from.
    pub(super) document: Arc<Node>,
    /// Published files are found from here.
    pub(super) folder: PathBuf,
    /// Files that were handed over in memory, by the path that the scenario has for them.
    pub(super) attached: FxHashMap<String, Document>,
    pub(super) deck: Option<DeckSpec>,
    pub(super) deal: DealSpec,
    pub(super) given: Vec<Expr>,
    /// The decimal mark of the claims that name none.
    pub(super) decimal: Option<DecimalMark>,
    pub(crate) parameters: Parameters,
    pub(crate) definitions: Definitions,
    pub(crate) tables: Vec<TableSpec>,
    /// Those that other questions read. They stay when tables are dropped.
    pub(super) read_tables: Vec<TableSpec>,
    pub(crate) data: Vec<DataFile>,
    pub(crate) claims: Vec<ClaimSpec>,
    pub(crate) settings: Settings,
    /// What [`Scenario::set`] was given, in order.
    pub(crate) overrides: Vec<(String, String)>,
}

impl Scenario {
    /// The name of the scenario, and of the folder for its results.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The scenario's `title`.
    pub fn title(&self) -> Option<&str> {
        self.title.as_deref()
    }

    /// The names of its tables, in order.
    pub fn table_names(&self) -> impl Iterator<Item = &str> {
        self.tables.iter().map(|table| table.name.as_str())
    }

    /// Whether it has a `[[claim]]` to check.
    pub fn has_claims(&self) -> bool {
        !self.claims.is_empty()
    }

    /// Whether the file itself has a `[deal]`.
    pub(crate) fn has_zones(&self) -> bool {
        self.deal.names().next().is_some()
    }

    pub(super) fn data_file(&self, name: &str) -> Option<&DataFile> {
        self.data.iter().find(|file| file.name.value == name)
    }

    /// The names that `roots` use, directly or through `let`.
    pub(super) fn mentions<'a>(&'a self, roots: impl Iterator<Item = &'a Expr>) -> Vec<Mention<'a>> {
        mentions_through(&self.definitions, roots)
    }
}

//! Tables that other questions read, as in `edge.mean('5s')`.
//!
//! Such a table keeps the sweeps that the file gives it, since those are its keys. Every other parameter has the value
//! that it has for the question that reads the table.

use std::sync::{Arc, OnceLock};

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::context::Context;
use super::document::choose;
use super::error::ScenarioError;
use super::model::Scenario;
use super::names::questions;
use super::question::{BEST, Question, TableSpec};
use super::settings::{Method, Settings};
use crate::base::digest::hex_digest;
use crate::base::error::{BadInput, Result};
use crate::expr::compile::{Binding, KeyColumn, KeyedValues, Names, Tables};
use crate::expr::syntax::Mention;

pub const PROBABILITY: &str = "probability";
pub const COUNT: &str = "count";

/// The columns of a table that has been counted, by their names.
pub type Columns = FxHashMap<String, Arc<KeyedValues>>;

/// A table that a question reads, directly or through other tables.
#[derive(Clone, Debug)]
pub struct ReadTable<'a> {
    pub spec: &'a TableSpec,
    /// The engine counts the table, and fills this in, before it compiles the question.
    pub columns: OnceLock<Arc<Columns>>,
}

/// The name of the table, if this is a column such as `edge.mean`.
fn table_of<'a>(mention: &Mention<'a>) -> Option<&'a str> {
    mention.name.split_once('.').map(|(table, _)| table)
}

impl TableSpec {
    fn readable_columns(&self) -> Vec<&str> {
        match &self.question {
            question if question.strategy.is_some() => vec![BEST],
            question if question.values.is_empty() => vec![PROBABILITY, COUNT],
            question => question.values.iter().map(|(name, _)| name.value.as_str()).collect(),
        }
    }
}

impl Scenario {
    /// The place of the table that a column such as `edge.mean` belongs to.
    pub(super) fn table_with_column(&self, mention: &Mention) -> Result<usize> {
        let (table, column) = mention.name.split_once('.').expect("a column has its table's name before a point");
        let place = TableSpec::place_of(table, &self.tables).map_err(|error| error.at(mention.span))?;
        let columns = self.tables[place].readable_columns().into_iter().map(|name| (name, ())).collect_vec();
        choose(column, "column", &columns).map_err(|error| error.at(mention.span))?;
        Ok(place)
    }

    /// Checks that each table reads only those above it, and has all that are read counted.
    pub(super) fn find_read_tables(&mut self) -> Result<()> {
        let mut is_read = vec![false; self.tables.len()];
        let of_examples = Question::default();
        // The claims and the example deals come after all tables.
        for (reader, question) in questions(self).chain([&of_examples]).enumerate() {
            for mention in self.usage(question).mentions.iter().filter(|mention| table_of(mention).is_some()) {
                let place = self.table_with_column(mention)?;
                if place >= reader {
                    return Err(self.not_above(reader, place).at(mention.span));
                }
                is_read[place] = true;
            }
        }
        for (table, _) in self.tables.iter_mut().zip(is_read).filter(|(_, is_read)| *is_read) {
            let own_method = table.question.settings.and_then(|settings| settings.method);
            if matches!(own_method, Some(Method::Sample | Method::Reject)) {
                let error = ScenarioError::SampledAndRead(table.name.clone()).at(table.question.span);
                return Err(error.help("remove its `method`"));
            }
            let settings = table.question.settings.unwrap_or(self.settings);
            table.question.settings = Some(Settings { method: Some(settings.method().for_counting()), ..settings });
            table.question.is_read = true;
            self.read_tables.push(table.clone());
        }
        Ok(())
    }

    fn not_above(&self, reader: usize, place: usize) -> crate::base::error::Error {
        let (own, other) = (self.tables[reader].name.clone(), self.tables[place].name.clone());
        if reader == place {
            let help = "if the file's `[deal]` or `given` reads it, give this table a `deal` of its own";
            return ScenarioError::TableReadsItself(own).error().help(help);
        }
        let mentions = self.usage(&self.tables[place].question).mentions;
        match mentions.iter().any(|mention| table_of(mention) == Some(&own)) {
            true => {
                ScenarioError::TablesReadEachOther(own, other).error().help("a table reads only the tables above it")
            }
            false => {
                let help = format!("move `{other}` above `{own}`");
                ScenarioError::TableBelow { reader: own, table: other }.error().help(help)
            }
        }
    }

    /// The tables that these mentions read, directly or through other tables, in the order of the file. With them come
    /// the mentions of those tables.
    pub(super) fn tables_read_by<'a>(&'a self, mentions: &[Mention]) -> (Vec<ReadTable<'a>>, Vec<Mention<'a>>) {
        let mut wanted: FxHashSet<String> = mentions.iter().filter_map(table_of).map(str::to_owned).collect();
        let mut tables = Vec::new();
        let mut their_mentions = Vec::new();
        for spec in self.read_tables.iter().rev() {
            if wanted.contains(&spec.name) {
                let own = self.usage(&spec.question).mentions;
                wanted.extend(own.iter().filter_map(table_of).map(str::to_owned));
                their_mentions.extend(own);
                tables.push(ReadTable { spec, columns: OnceLock::new() });
            }
        }
        tables.reverse();
        (tables, their_mentions)
    }

    /// Its own names at some values of the parameters, where no table is read.
    pub(crate) fn names<'a>(&'a self, parameters: &'a [Binding]) -> Names<'a> {
        Names { definitions: &self.definitions, parameters, tables: self, aliases: &[] }
    }
}

impl Tables for Scenario {
    fn find(&self, name: &str, keys: usize) -> Option<Result<Arc<KeyedValues>>> {
        if name.contains('.') {
            return Some(Err(ScenarioError::TableNotCountedYet(name.to_owned()).error()));
        }
        self.data_file(name).map(|file| file.values(keys))
    }
}

impl Tables for Context<'_> {
    fn find(&self, name: &str, keys: usize) -> Option<Result<Arc<KeyedValues>>> {
        let counted = name.split_once('.').and_then(|(table, column)| {
            let read = self.read_tables.iter().find(|read| read.spec.name == table)?;
            read.columns.get()?.get(column)
        });
        counted.map(|column| Ok(Arc::clone(column))).or_else(|| self.scenario.find(name, keys))
    }
}

impl<'a> Context<'a> {
    /// The question's own names at some values of the parameters.
    pub fn names<'b>(&'b self, parameters: &'b [Binding]) -> Names<'b> {
        Names { tables: self, ..self.scenario.names(parameters) }
    }

    /// Whether it cannot be compiled yet, as a table that it reads has not been counted.
    pub fn waits_for_tables(&self) -> bool {
        self.read_tables.iter().any(|read| read.columns.get().is_none())
    }

    /// The question of a table that this one reads.
    pub fn of_read_table(&self, table: &ReadTable<'a>) -> Result<Context<'a>> {
        let parameters = self.sweep.parameters().with_sweeps_of(&self.scenario.parameters);
        self.scenario.context(&table.spec.question, parameters)
    }

    /// Its key columns, for those who read it.
    pub fn keys_for_readers(&self) -> Vec<KeyColumn> {
        let axes =
            self.sweep.axes().map(|axis| KeyColumn { name: axis.name.to_string(), is_implied: !axis.is_swept_in_file });
        axes.chain(self.question.by.iter().map(|(name, _)| KeyColumn { name: name.value.clone(), is_implied: false }))
            .collect()
    }

    /// A text that two contexts share only if they have the same answer.
    pub fn signature(&self) -> String {
        let Context { scenario, question, sweep, assumed_ties, .. } = self;
        let parameters = sweep.signature();
        format!("{} {:?} {} {assumed_ties:?} {parameters}", scenario.hash(), scenario.overrides, question.span.start)
    }

    /// A digest of all that it reads from tables and data files. It is empty if that is nothing.
    pub(super) fn digest_of_reads(&self) -> String {
        let mut facts = String::new();
        for columns in self.read_tables.iter().filter_map(|read| read.columns.get()) {
            for (name, column) in columns.iter().sorted_by_key(|(name, _)| *name) {
                facts += &format!("{name}\n{}\n", column.facts());
            }
        }
        // Nothing that needs a file which cannot be read is ever computed.
        for contents in self.data_files.iter().filter_map(|file| file.contents().ok()) {
            facts += &format!("{}\n{:?}\n", contents.facts(), self.scenario.decimal);
        }
        if facts.is_empty() { facts } else { hex_digest(facts.as_bytes()) }
    }
}

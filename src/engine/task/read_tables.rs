//! Counts the tables that a question reads, before the question itself is compiled.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Task;
use crate::base::error::{Error, Result};
use crate::engine::EngineError;
use crate::engine::answer::{Answer, Row};
use crate::engine::cost::Cost;
use crate::engine::plan::{Explanation, TechniqueUse};
use crate::engine::request::Request;
use crate::engine::stored::{Record, Shard};
use crate::expr::compile::{Key, KeyedValue, KeyedValues, Meaning, Scalar};
use crate::scenario::{BEST, COUNT, Columns, Context, PROBABILITY, ReadTable, Settings};

/// To plan a question, the tables that it reads are counted if each takes no longer than this.
const COUNTED_FOR_A_PLAN: Cost = Cost::seconds(5.0);

/// The tables that have been counted for others to read, so that each is counted once in a run.
#[derive(Clone, Default)]
pub struct CountedTables {
    /// Those that the caller gave, which come before those of any scenario.
    settings: Settings,
    /// By the signatures of their questions.
    known: Arc<Mutex<FxHashMap<String, Arc<CountedTable>>>>,
}

struct CountedTable {
    answer: Answer,
    columns: OnceLock<Arc<Columns>>,
}

impl CountedTables {
    pub fn new(settings: Settings) -> CountedTables {
        CountedTables { settings, known: Arc::default() }
    }

    fn held(&self) -> MutexGuard<'_, FxHashMap<String, Arc<CountedTable>>> {
        self.known.lock().expect("no panic while the tables are held")
    }

    fn has(&self, context: &Context) -> bool {
        self.held().contains_key(&context.signature())
    }
}

impl<'a> Task<'a> {
    /// Counts the tables that the question reads, unless that has been done.
    pub fn read_tables(&self) -> Result<()> {
        self.context.read_tables.iter().try_for_each(|table| self.read(table))
    }

    fn read(&self, table: &ReadTable<'a>) -> Result<()> {
        if table.columns.get().is_none() {
            let context = self.context.of_read_table(table)?;
            let counted = self.of_read_table(&context).counted().map_err(|error| in_read_table(error, table))?;
            let columns = counted.columns.get_or_init(|| Arc::new(columns(&context, &counted.answer)));
            table.columns.get_or_init(|| Arc::clone(columns));
        }
        Ok(())
    }

    /// The task has the request that the table has when it is run for itself, so that both find the same stored work.
    fn of_read_table<'b>(&self, context: &'b Context<'b>) -> Task<'b>
    where
        'a: 'b,
    {
        let settings = self.tables.settings.or(context.settings);
        let settings = Settings { method: Some(settings.method().for_counting()), ..settings };
        let request = Request { settings, source_trials: None, round: 0, ..self.request };
        let Task { ledger, policies, tables, .. } = *self;
        Task { context, request, ledger, policies, tables, control: self.control.for_part(0.0) }
    }

    /// Whether its answer is the very one that other questions read.
    pub(super) fn is_of_read_table(&self) -> bool {
        let method = self.request.settings.method();
        self.context.question.is_read && method == method.for_counting() && self.request.source_trials.is_none()
    }

    pub(super) fn shared_answer(&self) -> Result<Answer> {
        Ok(self.counted()?.answer.clone())
    }

    fn counted(&self) -> Result<Arc<CountedTable>> {
        let signature = self.context.signature();
        let _turn = self.control.take_turn(("table", &signature))?;
        if let Some(known) = self.tables.held().get(&signature) {
            return Ok(Arc::clone(known));
        }
        let counted = Arc::new(CountedTable { answer: self.own_answer()?, columns: OnceLock::new() });
        self.tables.held().insert(signature.clone(), Arc::clone(&counted));
        Ok(counted)
    }

    /// Reads the tables if that is quick. If it is not, this is all that can be said of the question's plan.
    pub(super) fn plan_of_waiting(&self) -> Result<Option<TechniqueUse>> {
        for table in self.context.read_tables.iter().filter(|table| table.columns.get().is_none()) {
            let context = self.context.of_read_table(table)?;
            if !self.tables.has(&context) {
                let technique_uses =
                    self.of_read_table(&context).explain().map_err(|error| in_read_table(error, table))?;
                let cost: Cost = technique_uses.iter().map(|technique_use| technique_use.cost).sum();
                if cost > COUNTED_FOR_A_PLAN {
                    let explanation = Explanation {
                        technique: "not planned yet".to_owned(),
                        is_exact: !self.context.uses_deals,
                        reason: format!("it reads the table `{}`, which has to be counted first", table.spec.name),
                        obstacle: None,
                    };
                    return Ok(Some(TechniqueUse { explanation, points: self.context.sweep.points(), cost }));
                }
            }
            self.read(table)?;
        }
        Ok(None)
    }

    /// Every shard needs the whole of a table that is read. The first shard hands it on.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub fn contribute_read_tables(&self, shard: Shard) -> Result<Vec<Record>> {
        let mut records = Vec::new();
        for table in &self.context.read_tables {
            let context = self.context.of_read_table(table)?;
            if shard.takes(0) && !self.tables.has(&context) {
                let own = self.of_read_table(&context).contribute(Shard::WHOLE);
                records.extend(own.map_err(|error| in_read_table(error, table))?);
            }
            self.read(table)?;
        }
        Ok(records)
    }

    pub(super) fn has_been_read(&self) -> bool {
        self.is_of_read_table() && self.tables.has(self.context)
    }
}

fn in_read_table(error: Error, table: &ReadTable) -> Error {
    let name = &table.spec.name;
    if error.cause().is_some_and(EngineError::is_too_large_to_count) {
        error.help(format!("the table `{name}` is read elsewhere, so it cannot be sampled; make its deal smaller"))
    } else {
        error.note(format!("in the table `{name}`, which is counted first since it is read"))
    }
}

fn columns(context: &Context, answer: &Answer) -> Columns {
    let column = |value_of: &dyn Fn(&Row) -> Option<Scalar>| {
        let mut rows = Vec::new();
        let mut values_are_cards = false;
        for point in &answer.points {
            let axes = context.sweep.keys(point.index);
            for row in &point.rows {
                let Some(value) = value_of(row) else { continue };
                values_are_cards |= matches!(row.meaning, Meaning::Cards(_));
                rows.push(KeyedValue { keys: axes.iter().chain(&row.keys).map(Key::of).collect(), value });
            }
        }
        Arc::new(KeyedValues::new(context.keys_for_readers(), rows, values_are_cards))
    };
    let value = |row: &Row| Some(row.meaning.scalar(&row.estimate.as_ref().ok()?.value));

    let question = context.question;
    if question.strategy.is_some() {
        return Columns::from_iter([(BEST.to_owned(), column(&value))]);
    }
    if question.is_of_frequencies() {
        let count = |row: &Row| row.counts.as_ref().map(|(hits, _)| Scalar::Number(hits.clone()));
        return Columns::from_iter([(PROBABILITY.to_owned(), column(&value)), (COUNT.to_owned(), column(&count))]);
    }
    let names = question.values.iter().map(|(name, _)| name.value.clone()).collect_vec();
    let of_cell = |cell: usize| column(&|row| if row.cell == cell { value(row) } else { None });
    names.into_iter().enumerate().map(|(cell, name)| (name, of_cell(cell))).collect()
}

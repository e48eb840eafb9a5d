//! `run.json`: all that it takes to get a scenario's tables again. It holds no time or path, so it repeats too.
//!
//! The file has the fields of these types, in their order.

use indexmap::IndexMap;
use itertools::Itertools;
use serde::Serialize;

use crate::engine::{FIRST_STREAM, TechniqueUse};
use crate::output::Table;
use crate::scenario::{Scenario, Settings};

const FORMAT: u32 = 1;

#[derive(Serialize)]
pub struct RunRecord<'a> {
    format: u32,
    version: &'static str,
    stream: u32,
    scenario: &'a str,
    scenario_hash: String,
    set: IndexMap<String, String>,
    seed: u64,
    generator: &'static str,
    tables: IndexMap<&'a str, TableRecord>,
}

#[derive(Serialize)]
struct TableRecord {
    plan: Vec<PlanRecord>,
    #[serde(flatten)]
    sample: Option<SampleRecord>,
}

#[derive(Serialize)]
struct PlanRecord {
    technique: String,
    points: usize,
    reason: String,
}

#[derive(Serialize)]
struct SampleRecord {
    samples: Reached,
    seed: u64,
    generator: &'static str,
    /// Only where it is not that of the run.
    #[serde(skip_serializing_if = "Option::is_none")]
    stream: Option<u32>,
}

/// A run that stops on precision or time may reach another number of samples at each point.
#[derive(Serialize)]
#[serde(untagged)]
enum Reached {
    Everywhere(i64),
    ByPoint(Vec<i64>),
}

impl<'a> RunRecord<'a> {
    /// `settings` are those of the scenario as a whole; a sampled table records its own.
    pub fn new(scenario: &'a Scenario, settings: Settings, tables: &'a [Table]) -> RunRecord<'a> {
        let stream = tables.iter().filter_map(Table::later_stream).max().unwrap_or(FIRST_STREAM);
        let mut table_records = IndexMap::new();
        for table in tables {
            if let Some(record) = TableRecord::new(scenario, table, stream > FIRST_STREAM) {
                table_records.insert(table.name(), record);
            }
        }
        RunRecord {
            format: FORMAT,
            version: env!("CARGO_PKG_VERSION"),
            stream,
            scenario: scenario.name(),
            scenario_hash: scenario.hash(),
            set: scenario.overrides.iter().cloned().collect(),
            seed: settings.seed(),
            generator: settings.generator().name(),
            tables: table_records,
        }
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("the record has text for keys")
    }
}

impl TableRecord {
    fn new(scenario: &Scenario, table: &Table, run_has_later_stream: bool) -> Option<TableRecord> {
        let results = table.results()?;
        let mut plans = Vec::new();
        for TechniqueUse { explanation, points, .. } in &results.answer.technique_uses {
            let reason = explanation.describe(&scenario.source);
            plans.push(PlanRecord { technique: explanation.technique.clone(), points: *points, reason });
        }
        if results.answer.technique_uses.iter().all(|technique_use| technique_use.explanation.is_exact) {
            return Some(TableRecord { plan: plans, sample: None });
        }

        let mut reached = Vec::new();
        for tallied in results.answer.points.iter().filter_map(|point| point.tallied.as_ref()) {
            if tallied.population.sample.is_some() {
                reached.extend(tallied.population.deals.to_i64());
            }
        }
        let samples = match reached.iter().all_equal_value() {
            Ok(&samples) => Reached::Everywhere(samples),
            Err(_) => Reached::ByPoint(reached),
        };
        let settings = results.settings;
        let stream = (run_has_later_stream && table.later_stream().is_none()).then_some(FIRST_STREAM);
        let sample = SampleRecord { samples, seed: settings.seed(), generator: settings.generator().name(), stream };
        Some(TableRecord { plan: plans, sample: Some(sample) })
    }
}

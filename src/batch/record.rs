//! `run.json`: all that it takes to get a scenario's tables again. It holds no time or path, so it repeats too.

use serde_json::{Map, Value, json};
use sha2::{Digest, Sha256};

use crate::engine::STREAM;
use crate::output::Table;
use crate::scenario::{Scenario, Settings};

const FORMAT: u32 = 1;

/// SHA-256 of the scenario's text, so that line ends and encodings make no difference.
pub fn scenario_hash(scenario: &Scenario) -> String {
    Sha256::digest(&scenario.source.text).iter().map(|byte| format!("{byte:02x}")).collect()
}

fn table_record(scenario: &Scenario, table: &Table) -> Option<Value> {
    let results = table.results()?;
    let plans = results.answer.plans.iter().map(|(plan, points)| {
        json!({ "technique": plan.technique.name(), "points": points, "reason": plan.describe(&scenario.source) })
    });
    let mut record = json!({ "plan": plans.collect::<Vec<_>>() });
    if results.answer.plans.iter().any(|(plan, _)| !plan.technique.is_exact()) {
        record["samples"] = results.settings.samples().into();
        record["seed"] = results.settings.seed().into();
        record["generator"] = results.settings.generator().name().into();
    }
    Some(record)
}

/// `settings` are those of the scenario as a whole; a sampled table records its own.
pub fn run_record(scenario: &Scenario, settings: Settings, tables: &[Table]) -> Value {
    let overrides = scenario.overrides.iter().map(|(name, value)| (name.clone(), value.as_str().into()));
    let tables = tables.iter().filter_map(|table| Some((table.name().to_owned(), table_record(scenario, table)?)));
    json!({
        "format": FORMAT,
        "version": env!("CARGO_PKG_VERSION"),
        "stream": STREAM,
        "scenario": scenario.name(),
        "scenario_hash": scenario_hash(scenario),
        "set": overrides.collect::<Map<_, _>>(),
        "seed": settings.seed(),
        "generator": settings.generator().name(),
        "tables": tables.collect::<Map<_, _>>(),
    })
}

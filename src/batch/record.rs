//! `run.json`: all that it takes to get a scenario's tables again. It holds no time or path, so it repeats too.

use itertools::Itertools;
use serde_json::{Map, Value, json};

use crate::output::Table;
use crate::scenario::{Scenario, Settings};

const FORMAT: u32 = 1;

fn table_record(scenario: &Scenario, table: &Table) -> Option<Value> {
    let results = table.results()?;
    let plans = results.answer.plans.iter().map(|(plan, points)| {
        json!({ "technique": plan.technique.name(), "points": points, "reason": plan.describe(&scenario.source) })
    });
    let mut record = json!({ "plan": plans.collect::<Vec<_>>() });
    if results.answer.plans.iter().any(|(plan, _)| !plan.technique.is_exact()) {
        // A run that stops on precision or time may reach another number at each point.
        let populations = results.answer.points.iter().filter_map(|point| Some(&point.tallied.as_ref()?.population));
        let reached = populations
            .filter(|population| population.sampling.is_some())
            .filter_map(|population| population.deals.to_i64())
            .collect_vec();
        record["samples"] =
            reached.iter().all_equal_value().map_or_else(|_| reached.clone().into(), |&samples| samples.into());
        record["seed"] = results.settings.seed().into();
        record["generator"] = results.settings.generator().name().into();
    }
    Some(record)
}

/// `settings` are those of the scenario as a whole; a sampled table records its own.
pub fn run_record(scenario: &Scenario, settings: Settings, stream: u32, tables: &[Table]) -> Value {
    let overrides = scenario.overrides.iter().map(|(name, value)| (name.clone(), value.as_str().into()));
    let tables = tables.iter().filter_map(|table| Some((table.name().to_owned(), table_record(scenario, table)?)));
    json!({
        "format": FORMAT,
        "version": env!("CARGO_PKG_VERSION"),
        "stream": stream,
        "scenario": scenario.name(),
        "scenario_hash": scenario.hash(),
        "set": overrides.collect::<Map<_, _>>(),
        "seed": settings.seed(),
        "generator": settings.generator().name(),
        "tables": tables.collect::<Map<_, _>>(),
    })
}

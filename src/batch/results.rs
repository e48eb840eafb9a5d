//! A scenario's tables in the results folder.

use std::path::{Path, PathBuf};

use super::Options;
use super::files::stage;
use super::record::RunRecord;
use super::replace::replace_together;
use crate::base::error::Result;
use crate::output::{Table, csv};
use crate::scenario::{Scenario, check_file_name};

const RECORD: &str = "run.json";

fn table_path(folder: &Path, table: &str) -> PathBuf {
    folder.join(format!("{table}.csv"))
}

/// The files that [`write_tables`] will replace.
pub fn table_paths(out: &Path, scenario: &Scenario) -> Vec<PathBuf> {
    let folder = out.join(scenario.name());
    let mut paths: Vec<PathBuf> = scenario.tables.iter().map(|table| table_path(&folder, &table.name)).collect();
    if !paths.is_empty() {
        paths.push(folder.join(RECORD));
    }
    paths
}

/// Either all the files of the scenario are replaced, or none is.
pub fn write_tables(out: &Path, scenario: &Scenario, options: &Options, tables: &[Table]) -> Result<()> {
    check_file_name(scenario.name()).map_err(|error| error.in_source(&scenario.source))?;
    let folder = out.join(scenario.name());
    let mut staged = Vec::new();
    for table in tables {
        staged.push(stage(&table_path(&folder, table.name()), |file| csv::write(table, file))?);
    }
    let record = RunRecord::new(scenario, options.settings.or(scenario.settings), tables).to_json();
    staged.push(stage(&folder.join(RECORD), |file| writeln!(file, "{record}"))?);
    replace_together(out, &folder, staged)
}

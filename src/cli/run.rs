//! `dealodds run`

use std::path::{Path, PathBuf};

use clap::Args;

use super::batch::{Batch, Keeping};
use super::console::{Console, say};
use super::error::CommandError;
use super::flags::{Computing, Printing};
use super::printer::TablePrinter;
use super::progress::Progress;
use super::scenarios::Scenarios;
use crate::base::error::{BadInput, Result};
use crate::base::suggest::suggestion;
use crate::batch::{OTHER_FOLDER, Questions, Runner, table_paths, write_tables};
use crate::output::Table;
use crate::scenario::Scenario;

#[derive(Args)]
#[command(after_help = "Examples:\n  dealodds run scenarios\n  dealodds run splits.toml --set missing=4 --format csv")]
pub struct Run {
    #[command(flatten)]
    scenarios: Scenarios,
    /// The folder for SCENARIO/TABLE.csv [default: results, or none with --set]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Compute and print this table only, and write no files
    #[arg(long, value_name = "NAME", conflicts_with = "out")]
    table: Option<String>,
    #[command(flatten)]
    computing: Computing,
    #[command(flatten)]
    keeping: Keeping,
    #[command(flatten)]
    printing: Printing,
}

impl Run {
    pub fn execute(self, console: &mut Console) -> Result<()> {
        let (options, progress) = (self.computing.options(), Progress { quiet: self.printing.quiet });
        let loaded = self.scenarios.load(console, self.printing.quiet)?;
        let is_alone = loaded.scenarios.len() + loaded.failed.len() == 1;
        let scenarios = self.select(loaded.scenarios)?;
        let folder = self.scenarios.folder(self.out.as_deref()).filter(|_| self.table.is_none());
        if let Some(out) = folder {
            loaded.inputs.protect_from(self.outputs(out, &scenarios), OTHER_FOLDER)?;
        }
        let mut printer = TablePrinter::new(self.printing, folder.is_some(), is_alone, scenarios.iter())?;
        let mut batch = Batch::new(&options, &progress, folder, self.keeping, scenarios.len(), loaded.failed)?;
        let compute = |scenario: &Scenario, runner: &Runner| {
            let tables = runner.run(scenario)?;
            let folder = folder.filter(|_| !tables.is_empty());
            folder.map_or(Ok(()), |out| write_tables(out, scenario, &options, &tables)).map(|()| tables)
        };
        if self.keeping.shard.is_some() {
            batch.take_shards(console, &scenarios, Questions::Tables);
        } else {
            let rows_of = |tables: &Vec<Table>| tables.iter().map(Table::computed_rows).sum();
            let show = |console: &mut Console, scenario, tables| printer.print(console, scenario, tables);
            batch.take(console, &scenarios, compute, rows_of, show);
        }
        printer.finish(console);
        batch.sum_up();
        Ok(())
    }

    fn outputs(&self, out: &Path, scenarios: &[Scenario]) -> Vec<PathBuf> {
        match self.keeping.shard {
            Some(_) => self.keeping.shard_paths(out, scenarios, Questions::Tables),
            None => scenarios.iter().flat_map(|scenario| table_paths(out, scenario)).collect(),
        }
    }

    fn select(&self, mut scenarios: Vec<Scenario>) -> Result<Vec<Scenario>> {
        let tables = |scenarios: &[Scenario]| {
            scenarios.iter().flat_map(|scenario| &scenario.tables).map(|table| table.name.clone()).collect::<Vec<_>>()
        };
        if let Some(name) = self.table.as_ref().filter(|_| !scenarios.is_empty()) {
            let known = tables(&scenarios);
            if !known.contains(name) {
                let help = suggestion(name, known.iter().map(String::as_str));
                return Err(CommandError::NoSuch { what: "table", name: name.clone() }.error().help(help));
            }
            scenarios.iter_mut().for_each(|scenario| scenario.tables.retain(|table| table.name == *name));
        }
        if tables(&scenarios).is_empty() && !scenarios.is_empty() {
            say("warning: there is no `[[table]]` to compute; `verify` computes claims");
        }
        Ok(scenarios)
    }
}

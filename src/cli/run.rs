//! `dealodds run`

use std::path::PathBuf;

use clap::Args;

use super::console::Console;
use super::error::CommandError;
use super::flags::{Computing, Printing};
use super::progress::Progress;
use super::scenarios::Scenarios;
use crate::base::error::{BadInput, Result};
use crate::base::suggest::suggestion;
use crate::batch::{Runner, write_tables};
use crate::output::{Format, View, json};
use crate::scenario::Scenario;

/// A terminal shows no more rows than this of a table that is also in a file.
const SHOWN_ROWS: usize = 200;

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
    printing: Printing,
}

impl Run {
    pub fn execute(self, console: &mut Console) -> Result<()> {
        let (options, progress, format) =
            (self.computing.options(), Progress { quiet: self.printing.quiet }, self.printing.format());
        let runner = Runner::new(&options, &progress)?;
        let loaded = self.scenarios.load(console)?;
        let is_alone = loaded.scenarios.len() + loaded.failed.len() == 1;
        let scenarios = self.select(loaded.scenarios)?;
        let folder = self.scenarios.folder(self.out.as_deref()).filter(|_| self.table.is_none());
        let shown_rows = if folder.is_some() && format == Format::Table { SHOWN_ROWS } else { usize::MAX };

        let mut for_json = Vec::new();
        for scenario in &scenarios {
            let tables = runner.run(scenario).inspect_err(|error| console.fail(error)).unwrap_or_default();
            if let Some(Err(error)) =
                folder.filter(|_| !tables.is_empty()).map(|out| write_tables(out, scenario, &options, &tables))
            {
                console.fail(&error);
            }
            for table in tables {
                let title = format!("{}/{}", scenario.name(), table.name());
                console.warn(&title, &table);
                match format {
                    _ if self.printing.is_silent() && folder.is_some() => {}
                    Format::Table | Format::Markdown => {
                        console.print_view(format, &View::of(&table, &title, shown_rows))
                    }
                    Format::Csv => console.print_table(format, &table),
                    Format::Json => for_json.push((if is_alone { table.name().to_owned() } else { title }, table)),
                }
            }
        }
        if format == Format::Json {
            console.print(|out| json::write(for_json.iter().map(|(name, table)| (name.as_str(), table)), out));
        }
        Ok(())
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
        match tables(&scenarios).len() {
            count @ 2.. if self.printing.format() == Format::Csv => Err(CommandError::SeveralTables(count)
                .error()
                .help("pick one with `--table NAME`, or use `--format json`")),
            0 if !scenarios.is_empty() => {
                super::console::say("warning: there is no `[[table]]` to compute; `verify` computes claims");
                Ok(scenarios)
            }
            _ => Ok(scenarios),
        }
    }
}

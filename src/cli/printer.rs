//! Prints the tables of one scenario after another.

use super::console::Console;
use super::error::CommandError;
use super::flags::Printing;
use super::format::Format;
use crate::base::error::{BadInput, Result};
use crate::output::{Table, View, json};
use crate::scenario::Scenario;

/// A terminal shows no more rows than this of a table that is also in a file.
const SHOWN_ROWS: usize = 200;

pub struct TablePrinter {
    printing: Printing,
    has_files: bool,
    /// Whether there is one scenario only, so that table names need no prefix.
    is_alone: bool,
    for_json: Vec<(String, Table)>,
}

impl TablePrinter {
    pub fn new<'a>(
        printing: Printing,
        has_files: bool,
        is_alone: bool,
        scenarios: impl Iterator<Item = &'a Scenario>,
    ) -> Result<TablePrinter> {
        match scenarios.map(|scenario| scenario.tables.len()).sum() {
            count @ 2.. if printing.format() == Format::Csv => Err(CommandError::SeveralTables(count)
                .error()
                .help("pick one with `run --table NAME`, or use `--format json`")),
            _ => Ok(TablePrinter { printing, has_files, is_alone, for_json: Vec::new() }),
        }
    }

    pub fn print(&mut self, console: &mut Console, scenario: &Scenario, tables: Vec<Table>) {
        let format = self.printing.format();
        let shown_rows = if self.has_files && format == Format::Table { SHOWN_ROWS } else { usize::MAX };
        for table in tables {
            let title = format!("{}/{}", scenario.name(), table.name());
            console.warn(&title, &table);
            match format {
                _ if self.printing.is_silent() && self.has_files => {}
                Format::Table | Format::Markdown => console.print_view(format, &View::of(&table, &title, shown_rows)),
                Format::Csv => console.print_table(format, &table),
                Format::Json => {
                    self.for_json.push((if self.is_alone { table.name().to_owned() } else { title }, table))
                }
            }
        }
    }

    pub fn finish(self, console: &mut Console) {
        if self.printing.format() == Format::Json {
            console.print(|out| json::write(self.for_json.iter().map(|(name, table)| (name.as_str(), table)), out));
        }
    }
}

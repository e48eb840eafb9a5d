//! JSON: `{table: [rows]}`, with counts as strings.

use std::io::{self, Write};

use itertools::Itertools;
use serde_json::Value;

use super::cell::Cell;
use super::table::Table;

fn literal(cell: &Cell) -> String {
    match cell {
        Cell::Empty => "null".to_owned(),
        Cell::Truth(_) | Cell::Number(_) | Cell::Sampled(_) => cell.to_string(),
        Cell::Text(_) | Cell::Count(_) => Value::from(cell.to_string()).to_string(),
    }
}

pub fn object(columns: &[String], row: &[Cell]) -> String {
    let members =
        columns.iter().zip(row).map(|(column, cell)| format!("{}: {}", Value::from(column.as_str()), literal(cell)));
    format!("{{{}}}", members.format(", "))
}

/// One row a line.
pub fn write<'a>(tables: impl IntoIterator<Item = (&'a str, &'a Table)>, out: &mut dyn Write) -> io::Result<()> {
    let comma = |at: usize| if at == 0 { "" } else { "," };
    write!(out, "{{")?;
    for (at, (name, table)) in tables.into_iter().enumerate() {
        write!(out, "{}\n  {}: [", comma(at), Value::from(name))?;
        for (at, row) in table.cells().enumerate() {
            write!(out, "{}\n    {}", comma(at), object(&table.columns, &row))?;
        }
        write!(out, "\n  ]")?;
    }
    writeln!(out, "\n}}")
}

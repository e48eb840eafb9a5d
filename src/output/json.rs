//! JSON: `{table: [rows]}`, with counts as strings.

use std::io::{self, Write};

use itertools::Itertools;
use serde_json::Value;

use super::table::{Cell, Table};

fn literal(cell: &Cell) -> String {
    match cell {
        Cell::Empty => "null".to_owned(),
        Cell::Truth(_) | Cell::Number(_) => cell.to_string(),
        Cell::Text(_) | Cell::Count(_) => Value::from(cell.to_string()).to_string(),
    }
}

/// One row a line.
pub fn write<'a>(tables: impl IntoIterator<Item = (&'a str, &'a Table)>, out: &mut dyn Write) -> io::Result<()> {
    let comma = |at: usize| if at == 0 { "" } else { "," };
    write!(out, "{{")?;
    for (at, (name, table)) in tables.into_iter().enumerate() {
        write!(out, "{}\n  {}: [", comma(at), Value::from(name))?;
        let keys = table.columns.iter().map(|column| Value::from(column.as_str())).collect_vec();
        for (at, row) in table.cells().enumerate() {
            let members = keys.iter().zip(&row).map(|(key, cell)| format!("{key}: {}", literal(cell))).join(", ");
            write!(out, "{}\n    {{{members}}}", comma(at))?;
        }
        write!(out, "\n  ]")?;
    }
    writeln!(out, "\n}}")
}

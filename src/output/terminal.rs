//! Tables for a terminal.

use std::io::{self, Write};

use comfy_table::{CellAlignment, LineStyle, Table, TableStyle};

use super::view::View;

/// Control characters could move the cursor or recolour the screen.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

pub fn write(view: &View, out: &mut dyn Write) -> io::Result<()> {
    if !view.title.is_empty() {
        writeln!(out, "{}", printable(&view.title))?;
    }
    if !view.rows.is_empty() {
        let mut table = Table::new();
        table.load_style(TableStyle::new().header_separator(LineStyle::none().fill('─')));
        table.set_header(view.header.iter().map(|cell| printable(cell)));
        table.add_rows(view.rows.iter().map(|row| row.iter().map(|cell| printable(cell))));
        for (_, column) in table.column_iter_mut().enumerate().filter(|&(at, _)| view.is_numeric(at)) {
            column.set_cell_alignment(CellAlignment::Right);
        }
        writeln!(out, "{}", table.trim_fmt())?;
    }
    view.notes.iter().try_for_each(|note| writeln!(out, "{}", printable(note)))?;
    writeln!(out)
}

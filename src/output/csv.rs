//! CSV: UTF-8, commas, a decimal point and one header row.

use std::borrow::Cow;
use std::fmt::Write as _;
use std::io::{self, Write};

use super::cell::Cell;
use super::table::Table;

impl Table {
    /// The CSV file.
    pub fn to_csv(&self) -> String {
        let mut bytes = Vec::new();
        write(self, &mut bytes).expect("writing to memory cannot fail");
        String::from_utf8(bytes).expect("cells are text")
    }
}

/// A spreadsheet runs text that starts like a formula, unless an apostrophe stands before it. A signed figure is safe.
fn inert(text: &str) -> Cow<'_, str> {
    let start = text.trim_start_matches(' ');
    let is_figure = start.starts_with(['-', '+'])
        && (start[1..].chars().all(|c| c.is_ascii_digit() || " .,%".contains(c)) || start.parse::<f64>().is_ok());
    if start.starts_with(['=', '+', '-', '@', '\t', '\r', '\n']) && !is_figure {
        format!("'{text}").into()
    } else {
        text.into()
    }
}

/// Keeps the kind of an I/O error, which the `csv` crate's own conversion hides.
fn io_error(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(cause) => cause,
        other => io::Error::other(format!("{other:?}")),
    }
}

pub fn write_rows(
    columns: Option<&[String]>,
    rows: impl Iterator<Item = Vec<Cell>>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(out);
    if let Some(columns) = columns {
        writer.write_record(columns.iter().map(|column| inert(column).into_owned())).map_err(io_error)?;
    }
    let mut shown = String::new();
    for row in rows {
        for cell in &row {
            let written = match cell {
                Cell::Text(text) => writer.write_field(inert(text).as_bytes()),
                other => {
                    shown.clear();
                    write!(shown, "{other}").map_err(io::Error::other)?;
                    writer.write_field(&shown)
                }
            };
            written.map_err(io_error)?;
        }
        // An empty record ends the row.
        writer.write_record(None::<&[u8]>).map_err(io_error)?;
    }
    writer.flush()
}

pub fn write(table: &Table, out: &mut dyn Write) -> io::Result<()> {
    write_rows(Some(&table.columns), table.cells(), out)
}

#[cfg(test)]
mod tests {
    use super::inert;

    #[test]
    fn text_is_never_a_formula() {
        assert_eq!(["=1+1", " @x", "-2+3", "+cmd|x"].map(inert), ["'=1+1", "' @x", "'-2+3", "'+cmd|x"]);
        assert_eq!(["-0.372", "5-3-3-2", "a=b"].map(inert), ["-0.372", "5-3-3-2", "a=b"]);
    }
}

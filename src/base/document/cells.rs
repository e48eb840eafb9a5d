//! The cells of a web page's table or of a worksheet, each in its position.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use crate::base::error::{BadInput, Result};
use crate::base::limits;

#[derive(Debug, thiserror::Error)]
#[error("{0} has more than the limit of {cells} cells, or of {size} MiB of text", cells = limits::SHEET_CELLS, size = limits::FILE_BYTES >> 20)]
pub struct TooLarge(pub String);

impl BadInput for TooLarge {}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub row: usize,
    pub column: usize,
}

/// How much the tables of one file may still take. A small file can hold a great many cells, merged or packed.
pub struct Budget<'a> {
    file: &'a str,
    cells: usize,
    bytes: usize,
}

impl Budget<'_> {
    pub fn new(file: &str) -> Budget<'_> {
        Budget { file, cells: limits::SHEET_CELLS, bytes: limits::FILE_BYTES as usize }
    }

    fn take(&mut self, cells: usize, bytes: usize) -> Result<()> {
        if cells > self.cells || bytes > self.bytes {
            return Err(TooLarge(self.file.to_owned()).into());
        }
        self.cells -= cells;
        self.bytes -= bytes;
        Ok(())
    }
}

#[derive(Default)]
pub struct Cells {
    texts: BTreeMap<Position, String>,
}

impl Cells {
    pub fn is_taken(&self, position: Position) -> bool {
        self.texts.contains_key(&position)
    }

    pub fn put(&mut self, position: Position, text: &str, budget: &mut Budget) -> Result<()> {
        budget.take(1, text.len())?;
        let words = text.split([' ', '\t', '\r', '\n']).filter(|word| !word.is_empty()).join(" ");
        self.texts.insert(position, words);
        Ok(())
    }

    /// Makes the cell at `first` reach to `last`. A word in the body, such as `Stand` in a chart, holds for every
    /// position that it covers. A figure, a key or a header stands once.
    pub fn merge(&mut self, first: Position, last: Position, budget: &mut Budget) -> Result<()> {
        let text = self.texts.get(&first).cloned().unwrap_or_default();
        let is_in_body = self.texts.range(Position { column: 0, ..first }..first).any(|(_, key)| !key.is_empty());
        let is_repeated = is_in_body && first.row > 0 && !text.contains(|c: char| c.is_ascii_digit());
        for (row, column) in (first.row..=last.row).cartesian_product(first.column..=last.column).skip(1) {
            self.put(Position { row, column }, if is_repeated { &text } else { "" }, budget)?;
        }
        Ok(())
    }

    /// A line for each row, without the columns that are empty. `None` if it has no two rows and columns.
    pub fn into_text(mut self, budget: &mut Budget) -> Result<Option<String>> {
        self.texts.retain(|_, text| !text.is_empty());
        let columns: BTreeSet<usize> = self.texts.keys().map(|position| position.column).collect();
        let rows = self.texts.keys().map(|position| position.row).dedup().collect_vec();
        if columns.len() < 2 || rows.len() < 2 {
            return Ok(None);
        }
        budget.take(0, rows.len().saturating_mul(columns.len()).saturating_add(rows[rows.len() - 1]))?;
        let mut text = String::new();
        let mut lines = 0;
        for row in rows {
            // Empty rows are kept, so that a message's line is the row of the worksheet.
            text += &"\n".repeat(row - lines);
            let cell =
                |&column: &usize| self.texts.get(&Position { row, column }).map_or(String::new(), |text| quoted(text));
            text += &columns.iter().map(cell).join("\t");
            text.push('\n');
            lines = row + 1;
        }
        Ok(Some(text))
    }
}

fn quoted(text: &str) -> String {
    if text.contains('"') { format!("\"{}\"", text.replace('"', "\"\"")) } else { text.to_owned() }
}

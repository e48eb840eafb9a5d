//! A file with tables in it: plain text, a web page or a workbook. Each table becomes text, with tabs between its cells.

mod cells;
mod html;
// The live page is handed text only, and is smaller without this.
#[cfg(not(target_family = "wasm"))]
mod workbook;

use std::sync::Arc;

use itertools::Itertools;

use super::error::{BadInput, Error, Result};
use super::source::{Located, Source};
use super::text::Bytes;

/// So many sheets are listed in a message, each with so many characters of its start.
const LISTED_SHEETS: usize = 20;
const SHOWN_START: usize = 60;

#[derive(Debug, thiserror::Error)]
enum DocumentError {
    #[error("{0} has no table")]
    NoTable(String),
    #[error("{0} has {1} tables")]
    SeveralTables(String, usize),
    #[error("{0} has no sheet or table `{1}`")]
    NoSuchSheet(String, String),
}

impl BadInput for DocumentError {}

#[derive(Clone, Debug)]
pub struct Document {
    pub name: String,
    sheets: Vec<Table>,
}

/// One table of a document.
#[derive(Clone, Debug)]
struct Table {
    /// That of a worksheet. The tables of a page have only their numbers.
    name: String,
    source: Arc<Source>,
}

impl Table {
    fn new(name: String, file: &str, text: String) -> Table {
        Table { name, source: Arc::new(Source { name: file.to_owned(), text }) }
    }
}

/// The tables of a web page, each as the text that a check reads: a line for each row, with tabs between its cells.
///
/// ```
/// let page = "<table><tr><th>Hand<th>Chance<tr><td>Full house<td>0.144%</table>";
/// assert_eq!(dealodds::tables_in_html(page)?, ["Hand\tChance\nFull house\t0.144%\n"]);
/// # Ok::<(), dealodds::Error>(())
/// ```
///
/// # Errors
///
/// If the tables have more cells or text than a file may.
pub fn tables_in_html(page: &str) -> Result<Vec<String>> {
    let source = Source { name: "the page".to_owned(), text: page.to_owned() };
    Ok(html::tables(&source)?.unwrap_or_default())
}

impl Document {
    pub fn read(file: Bytes) -> Result<Document> {
        let name = file.name.clone();
        #[cfg(not(target_family = "wasm"))]
        if let Some(sheets) = workbook::sheets(&file)? {
            return Ok(Document { name, sheets });
        }
        let source = file.into_text()?;
        if let Some(tables) = html::tables(&source)? {
            let sheets = tables.into_iter().map(|text| Table::new(String::new(), &name, text)).collect();
            return Ok(Document { name, sheets });
        }
        Ok(Document { sheets: vec![Table::new(String::new(), &name, source.text)], name })
    }

    /// The table of this name or number, or else the only one.
    pub fn sheet(&self, wanted: Option<&Located<String>>) -> Result<Arc<Source>> {
        let name = self.name.clone();
        if self.sheets.is_empty() {
            return Err(DocumentError::NoTable(name).error().help("copy the rows that it shows into a text file"));
        }
        let found = match wanted {
            Some(wanted) => {
                self.find(&wanted.value).ok_or_else(|| DocumentError::NoSuchSheet(name, wanted.value.clone()))
            }
            None => self.sheets.iter().exactly_one().map_err(|_| DocumentError::SeveralTables(name, self.sheets.len())),
        };
        found.map(|sheet| Arc::clone(&sheet.source)).map_err(|error| self.with_list(error.error()))
    }

    fn find(&self, wanted: &str) -> Option<&Table> {
        let by_number = || self.sheets.get(wanted.parse::<usize>().ok()?.checked_sub(1)?);
        self.sheets.iter().find(|sheet| sheet.name.to_lowercase() == wanted.to_lowercase()).or_else(by_number)
    }

    fn with_list(&self, mut error: Error) -> Error {
        for (number, sheet) in (1..).zip(&self.sheets).take(LISTED_SHEETS) {
            let words = sheet.source.text.split_whitespace().take(SHOWN_START).join(" ");
            let start: String = words.chars().take(SHOWN_START).collect();
            let name = if sheet.name.is_empty() { String::new() } else { format!(", `{}`,", sheet.name) };
            error = error.note(format!("{number}{name} starts with: {start}"));
        }
        error.help("say which one to check, by its number or its name, as in `--sheet 1` or `sheet = 1`")
    }
}

//! How a published table was read, and how much of it was checked.

use std::fmt;
use std::path::Path;

use itertools::Itertools;

use super::table::Grid;

/// How many lines or columns a sentence lists.
const LISTED: usize = 8;

/// How a published table was read, and how much of it was checked. `Display` gives what the command says of it on
/// standard error, which is nothing for a table under our own column names.
///
/// ```
/// use dealodds::{Options, Scenario, Verdict};
///
/// let text = r#"
///     deck = "poker"
///     deal = { hand = 1 }
///     table = [{ name = "aces", by = { aces = "len(hand & aces)" } }]
///     claim = [{ name = "book", table = "aces", file = "book.csv" }]
/// "#;
/// let mut scenario = Scenario::parse("aces", text)?;
/// scenario.attach("book.csv", "Aces,Ways,Variance\n0,48,0.005\n1,4,0.066\n")?;
/// let checks = dealodds::verify(&scenario, &Options::new())?;
///
/// let reading = checks[0].reading().unwrap();
/// assert_eq!((reading.checked(), reading.figures()), (2, 4));
/// assert_eq!(reading.roles(), ["key", "count", "skip"]);
/// assert_eq!(checks[2].verdict(), Verdict::Unchecked);
/// # Ok::<(), dealodds::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Reading {
    pub(super) file: String,
    pub(super) grid: Grid,
    pub(super) figures: usize,
    pub(super) checked: usize,
    /// The columns and lines that have figures with no verdict.
    pub(super) unchecked: Vec<String>,
    pub(super) left_out: Vec<String>,
    /// The lines that `Display` gives.
    pub(super) remarks: Vec<String>,
}

impl Reading {
    /// The name of the table's file.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The header of each column, from the left. One with none is called `column 3`, and so on.
    pub fn headers(&self) -> &[String] {
        &self.grid.headers
    }

    /// For each column, the word of a claim's `roles`: the one that it was read in, or for an unchecked column the one
    /// that is suggested.
    pub fn roles(&self) -> &[String] {
        &self.grid.roles
    }

    /// The first rows as they were cut into cells, the last one, and the first of those whose cells are in doubt.
    pub fn rows(&self) -> &[Vec<String>] {
        &self.grid.rows
    }

    /// How many figures the table has. Keys, pays and the numbers in notes, formulas and titles are none.
    pub fn figures(&self) -> usize {
        self.figures
    }

    /// How many of them were set against a computed value. The others were waived, or do not pass.
    pub fn checked(&self) -> usize {
        self.checked
    }

    /// One line, such as "table.txt: checked 22 of 44 figures", which also names what was not.
    pub fn summary(&self) -> String {
        self.summary_for(&self.file)
    }

    /// The summary without the file's folder, for a page that is sent to other people.
    pub(crate) fn summary_without_path(&self) -> String {
        self.summary_for(&Path::new(&self.file).file_name().unwrap_or_default().to_string_lossy())
    }

    fn summary_for(&self, file: &str) -> String {
        let noun = if self.figures == 1 { "figure" } else { "figures" };
        let mut text = format!("{file}: checked {} of {} {noun}", self.checked, self.figures);
        if !self.unchecked.is_empty() {
            text += &format!("; not checked: {}", listed(&self.unchecked));
        }
        if !self.left_out.is_empty() {
            text += &format!("; left out: {}", listed(&self.left_out));
        }
        text + "."
    }
}

impl fmt::Display for Reading {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.remarks.iter().format("\n"))
    }
}

pub(super) fn listed(items: &[impl fmt::Display]) -> String {
    let first = items.iter().take(LISTED).join(", ");
    if items.len() <= LISTED { first } else { format!("{first} and {} more", items.len() - LISTED) }
}

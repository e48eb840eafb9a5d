//! How a published table was read, and how much of it was checked.

use std::fmt;
use std::sync::Arc;

use itertools::Itertools;

use super::table::{Grid, Role};
use super::table_verdicts::Judged;
use super::{Check, Claim, Verdict};

/// How many lines or columns a sentence lists.
const LISTED: usize = 8;
/// Fewer figures say nothing of the question that a table answers.
const FEWEST_FOR_A_WARNING: usize = 4;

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
    file: String,
    grid: Grid,
    figures: usize,
    checked: usize,
    /// The columns and lines that have figures with no verdict.
    unchecked: Vec<String>,
    left_out: Vec<String>,
    /// The lines that `Display` gives.
    remarks: Vec<String>,
}

impl Reading {
    pub(super) fn new(claim: &Claim, judged: &[Judged], grid: Grid) -> Reading {
        let table = &claim.published;
        let checks = || judged.iter().flat_map(|own| &own.checks);
        let mut reading = Reading {
            file: table.source.name.clone(),
            grid,
            figures: table.figures.len() + table.unread.len() + table.waived,
            checked: checks().filter(|check| check.computed.is_some()).count(),
            unchecked: Vec::new(),
            left_out: Vec::new(),
            remarks: Vec::new(),
        };
        for (at, Judged { series, checks, .. }) in judged.iter().enumerate() {
            let unread = table.unread.iter().filter(|unread| unread.series == Some(at)).count();
            let unchecked = unread + checks.iter().filter(|check| check.computed.is_none()).count();
            if unchecked > 0 {
                let under = if series.name.is_empty() { "of" } else { "under" };
                reading.unchecked.push(format!("{unchecked} {under} {}", series.shown()));
            }
            match series.role {
                Role::Skip => reading.left_out.push(format!("{} (waived)", series.shown())),
                Role::Pays => reading.left_out.push(format!("{} (pays)", series.shown())),
                Role::Other(content) if !content.is_empty() => {
                    reading.left_out.push(format!("{} ({content})", series.shown()))
                }
                _ => {}
            }
        }
        reading.left_out.extend(table.waived_lines.iter().map(|line| format!("line {line} (a comment)")));
        let lines = table.unread.iter().filter(|unread| unread.series.is_none());
        reading.unchecked.extend(lines.map(|unread| format!("line {}", unread.line)));

        if !table.is_in_our_form || !table.skipped_lines.is_empty() {
            reading.remarks.push(reading.description(claim, judged));
        }
        if reading.checked + table.waived < reading.figures {
            reading.remarks.extend(reading.grid.lines());
            reading.remarks.push(format!("if a role is wrong, or to waive a column, {}", reading.advice()));
        }
        for own in judged {
            let agreement = own.agreement();
            if agreement.nearly_all_differ() && agreement.agreeing + agreement.differing >= FEWEST_FOR_A_WARNING {
                let (file, series) = (&reading.file, own.series.shown());
                reading.remarks.push(format!(
                    "warning: {file}: nearly all of {series} differ, so the table may answer another question"
                ));
            }
        }
        reading
    }

    fn description(&self, claim: &Claim, judged: &[Judged]) -> String {
        let (table, is_of_frequencies) = (&claim.published, claim.context.question.values.is_empty());
        let is_checked = |own: &&Judged| own.checks.iter().any(|check| check.verdict != Verdict::Unchecked);
        let series = judged.iter().filter(is_checked).map(|own| &own.series);
        let series = series.map(|series| format!("{} as {}", series.shown(), series.meaning(is_of_frequencies)));
        let mut text =
            format!("{}: read {}", self.file, table.key_places.iter().cloned().chain(series).unique().join(", "));
        if !self.left_out.is_empty() {
            text += &format!("; left out {}", listed(&self.left_out));
        }
        if !table.skipped_lines.is_empty() {
            text += &format!("; skipped as text: line {}", listed(&table.skipped_lines));
        }
        text
    }

    pub(super) fn advice(&self) -> String {
        self.grid.advice()
    }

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
        let noun = if self.figures == 1 { "figure" } else { "figures" };
        let mut text = format!("{}: checked {} of {} {noun}", self.file, self.checked, self.figures);
        if !self.unchecked.is_empty() {
            text += &format!("; not checked: {}", listed(&self.unchecked));
        }
        if !self.left_out.is_empty() {
            text += &format!("; left out: {}", listed(&self.left_out));
        }
        text + "."
    }

    /// The readings of these checks, each once.
    pub fn all_of<'a>(checks: impl IntoIterator<Item = &'a Check>) -> Vec<&'a Reading> {
        let shared = checks.into_iter().filter_map(|check| check.reading.as_ref());
        shared.unique_by(|reading| Arc::as_ptr(reading)).map(Arc::as_ref).collect()
    }
}

impl fmt::Display for Reading {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.remarks.iter().format("\n"))
    }
}

impl Check {
    /// How the published table that has the figure was read. A claim about one value has none.
    pub fn reading(&self) -> Option<&Reading> {
        self.reading.as_deref()
    }
}

fn listed(items: &[impl fmt::Display]) -> String {
    let first = items.iter().take(LISTED).join(", ");
    if items.len() <= LISTED { first } else { format!("{first} and {} more", items.len() - LISTED) }
}

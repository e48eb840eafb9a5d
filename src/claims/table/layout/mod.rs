//! The second stage: which lines are the header, the rows, and the text around them.

mod align;
mod aside;
mod body;
mod header;
mod reshape;
mod spaced;

use std::sync::Arc;

use itertools::Itertools;

use super::cells::Style;
use super::grid::Grid;
use super::request::Request;
use crate::base::error::{BadInput, Error};
use crate::base::sheet::{Row, folded};
use crate::base::source::{Located, Source, Span};
use crate::base::suggest::suggestion;
use crate::claims::error::ClaimError;
use crate::claims::figure::without_footnote_marks;

/// A grid keeps so many of the first rows, and as many of the later ones that are last or in doubt.
const SHOWN_ROWS: usize = 6;

pub struct Layout {
    pub source: Arc<Source>,
    pub header: Vec<Header>,
    /// Each as wide as the header.
    pub lines: Vec<Line>,
    /// Whether the header has our own name for the figures.
    pub is_our_list: bool,
    /// Text below the header that is not a row, such as a source or a footnote.
    pub skipped: Vec<Span>,
    /// The comments that could be rows. The user has waived them, or has not seen that they are comments.
    pub waived: Vec<Span>,
    /// The lines that could be rows, and were not read as such.
    pub unread: Vec<Located<String>>,
}

/// What stands over one column.
#[derive(Clone, Debug)]
pub struct Header {
    pub text: Located<String>,
    /// The cell that spans it in a second header row, or nothing.
    pub above: String,
    /// Whether the column holds a later figure of cells such as `4.75% (1 in 21)`.
    pub is_in_brackets: bool,
}

/// A row of the table.
pub struct Line {
    pub cells: Row,
    pub styles: Vec<Style>,
    /// Whether its first cells were missing, and not merely empty.
    pub was_short: bool,
    /// Whether its cells may belong under other columns.
    pub is_in_doubt: bool,
}

impl Header {
    fn new(text: Located<String>) -> Header {
        Header { text, above: String::new(), is_in_brackets: false }
    }

    fn unnamed(span: Span) -> Header {
        Header::new(Located::new(String::new(), span))
    }

    /// Both rows together.
    pub fn whole(&self) -> String {
        format!("{} {}", self.above, self.text.value).trim().to_owned()
    }
}

impl Line {
    fn new(cells: Row) -> Line {
        let styles = cells.iter().map(|cell| Style::of(&cell.value)).collect();
        Line { cells, styles, was_short: false, is_in_doubt: false }
    }

    fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.value.is_empty()).count()
    }

    /// Whether there is anything after the first cell.
    fn is_wide(&self) -> bool {
        self.cells.iter().skip(1).any(|cell| !cell.value.is_empty())
    }

    /// Whether there is a figure after the first cell, or one before a label. A first cell alone may be a key.
    fn has_figure(&self, request: &Request) -> bool {
        let has_words = || self.styles[1..].contains(&Style::Text) && request.is_key(&self.cells[0].value);
        let has_number = self.styles.iter().skip(1).any(|style| style.is_figure());
        has_number || self.is_figure_and_label(request) || !request.preview.values_are_numbers && has_words()
    }

    fn is_figure_and_label(&self, request: &Request) -> bool {
        let labels = self.cells.iter().skip(1).filter(|cell| request.is_label(&cell.value));
        self.styles.first().is_some_and(|style| style.is_figure()) && labels.count() == 1
    }

    fn span(&self) -> Span {
        self.cells[0].span.to(self.cells[self.cells.len() - 1].span)
    }

    /// Adds empty cells at the start.
    fn shift(&mut self, columns: usize) {
        let empty = Located::new(String::new(), self.span());
        self.cells.splice(..0, vec![empty; columns]);
        self.styles.splice(..0, vec![Style::Blank; columns]);
        self.was_short = columns > 0;
    }

    /// Adds empty cells at the end, or drops them, to make the row so wide.
    fn widen(&mut self, width: usize) {
        let empty = Located::new(String::new(), self.span());
        self.cells.resize(width, empty);
        self.styles.resize(width, Style::Blank);
    }
}

impl Layout {
    /// The cells as they were read, with no roles yet.
    pub fn grid(&self) -> Grid {
        let (first, later) = self.lines.split_at(self.lines.len().min(SHOWN_ROWS));
        let is_of_note = |&at: &usize| later[at].is_in_doubt || at + 1 == later.len();
        let later = (0..later.len()).filter(is_of_note).take(SHOWN_ROWS).map(|at| &later[at]);
        let lines = first.iter().chain(later);
        let rows = lines.map(|line| line.cells.iter().map(|cell| cell.value.clone()).collect()).collect_vec();
        Grid {
            headers: (0..self.header.len()).map(|column| self.name(column)).collect(),
            roles: Vec::new(),
            omitted_rows: self.lines.len() - rows.len(),
            rows,
        }
    }

    /// The column under a header. Names that differ only in letter case are told apart where the header has both.
    pub fn column(&self, name: &str, others: &[&str]) -> Option<usize> {
        let is_alike = |text: &str| {
            folded(without_footnote_marks(text)) == folded(name) && (text == name || !others.contains(&text))
        };
        let exact = self.header.iter().position(|header| header.text.value == name);
        exact
            .or_else(|| self.header.iter().position(|header| is_alike(&header.text.value)))
            .or_else(|| (0..self.header.len()).find(|&column| is_alike(&self.name(column))))
    }

    /// The error for a header that the claim names and the table lacks.
    pub fn no_such_header(&self, name: &str) -> Error {
        let names = (0..self.header.len()).map(|column| self.name(column)).collect_vec();
        let error = ClaimError::MissingColumn(name.to_owned()).at(self.header[0].text.span);
        error.help(suggestion(name, names.iter().map(String::as_str)))
    }

    /// The name of a column in messages.
    pub fn name(&self, column: usize) -> String {
        let header = &self.header[column];
        match header.whole() {
            whole if whole.is_empty() => format!("column {}", column + 1),
            whole if header.is_in_brackets => format!("{whole} (in brackets)"),
            whole => whole,
        }
    }
}

//! The second stage: which lines are the header, the rows, and the text around them.

mod align;
mod aside;
mod body;
mod header;
mod spaced;

use std::sync::Arc;

use itertools::Itertools;

use super::Request;
use super::cells::{Style, figure_among_words, may_hold_figure, several_figures, split_brackets};
use super::grid::Grid;
use super::heading::Heading;
use crate::base::error::Result;
use crate::base::sheet::Row;
use crate::base::source::{Located, Source, Span};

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
    /// `figures` is our own name for the column of figures.
    pub(super) fn find(source: &Arc<Source>, request: &Request, figures: &str) -> Result<Layout> {
        let top = header::find(&source.text, request, figures)?;
        let mut layout = Layout {
            source: Arc::clone(source),
            header: top.header.clone(),
            lines: Vec::new(),
            is_our_list: top.is_our_list,
            skipped: Vec::new(),
            waived: Vec::new(),
            unread: Vec::new(),
        };
        if let Err(error) = body::read(&mut layout, &top, request) {
            return Err(Grid::without_roles(&layout).shown_with(error));
        }
        if !layout.is_our_list {
            layout.stack_blocks(request);
            layout.turn(request);
            layout.split_double_columns(request);
        }
        Ok(layout)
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

    /// The width after which the headers repeat. With no header, it is that after which further keys follow.
    fn width_of_blocks(&self, request: &Request) -> Option<usize> {
        let names = self.header.iter().map(Header::whole).collect_vec();
        let column = |at: usize| self.lines.iter().map(move |line| &line.cells[at].value).filter(|key| !key.is_empty());
        let is_next_key = |at: usize| {
            let last = column(0).next_back().and_then(|key| key.parse::<i32>().ok());
            let counts_on = last.is_some_and(|last| column(at).next() == Some(&(i64::from(last) + 1).to_string()));
            counts_on || column(at).next().is_some_and(|key| request.is_label(key))
        };
        let repeats = |&width: &usize| match names[0].is_empty() {
            true => names.len().is_multiple_of(width) && names.iter().all(String::is_empty) && is_next_key(width),
            false => names.iter().enumerate().all(|(at, name)| *name == names[at % width]),
        };
        (2..names.len()).find(repeats)
    }

    /// A long table is often printed in two or three blocks, side by side.
    fn stack_blocks(&mut self, request: &Request) {
        let given = request.width_of_given_blocks().filter(|_| request.file.roles.len() == self.header.len());
        let is_one_block = request.file.roles.len() == self.header.len() && given.is_none();
        let Some(width) = given.or_else(|| self.width_of_blocks(request)).filter(|_| !is_one_block) else { return };
        let mut stacked = Vec::new();
        for start in (0..self.header.len()).step_by(width) {
            for line in &self.lines {
                let mut block = Line::new(line.cells.iter().skip(start).take(width).cloned().collect());
                if block.filled() > 0 {
                    block.widen(width);
                    block.is_in_doubt = line.is_in_doubt;
                    stacked.push(block);
                }
            }
        }
        self.header.truncate(width);
        self.lines = stacked;
    }

    /// A short table is often printed across, with the keys in its first row and a row for each kind of figure.
    fn turn(&mut self, request: &Request) {
        // `1 in` is no key, though it reads as one that counts something.
        let is_key = |text: &str| request.is_label(text) || request.is_key(text) && !Heading::read(text).is_plain;
        if self.lines.iter().any(|line| is_key(&line.cells[0].value)) {
            return;
        }
        let is_named = |line: &Line| line.styles[0] == Style::Text;
        let names_kind =
            |line: &Line| !line.styles[0].is_figure() && Heading::read(&line.cells[0].value).kind.is_some();
        let has_row_names =
            self.lines.iter().any(names_kind) || request.needed_keys() == 1 && self.lines.iter().all(is_named);
        if !has_row_names || !header::has_keys(self.header.iter().map(|header| &header.text), request) {
            return;
        }
        let mut columns: Vec<Row> = self.header.iter().map(|header| vec![header.text.clone()]).collect();
        for line in &self.lines {
            for (column, cell) in columns.iter_mut().zip(&line.cells) {
                column.push(cell.clone());
            }
        }
        self.header = columns.remove(0).into_iter().map(Header::new).collect();
        let is_in_doubt = self.lines.iter().any(|line| line.is_in_doubt);
        self.lines = columns.into_iter().map(|cells| Line { is_in_doubt, ..Line::new(cells) }).collect();
    }

    /// A column whose cells are like `4.75% (1 in 21)` becomes two, and so does one of keys like `Flush (5108 ways)`.
    fn split_double_columns(&mut self, request: &Request) {
        let parts = |cell: &Located<String>| {
            let (head, remark) = split_brackets(&cell.value).unwrap_or_default();
            let is_key =
                !head.is_empty() && !request.is_label(&cell.value) && request.is_key(head) && !request.is_label(remark);
            let in_key = figure_among_words(remark).filter(|figure| is_key && may_hold_figure(figure));
            let texts = in_key.map(|figure| vec![&cell.value, figure]).or_else(|| several_figures(&cell.value))?;
            Some(texts.into_iter().map(|text| Located::new(text.to_owned(), cell.span)).collect_vec())
        };
        for column in (0..self.header.len()).rev() {
            let Some(width) = self.lines.iter().filter_map(|line| Some(parts(&line.cells[column])?.len())).max() else {
                continue;
            };
            let is_lone_chance = |line: &Line| line.styles[column].is_chance() && parts(&line.cells[column]).is_none();
            let is_of_chances = self.lines.iter().any(is_lone_chance);
            let further = Header { is_in_brackets: true, ..self.header[column].clone() };
            self.header.splice(column + 1..column + 1, vec![further; width - 1]);
            for line in &mut self.lines {
                let mut cells = parts(&line.cells[column]).unwrap_or_else(|| vec![line.cells[column].clone()]);
                // The count in `304 = 4.26%` must not come to stand among percentages.
                cells.sort_by_key(|cell| is_of_chances && !Style::of(&cell.value).is_chance());
                cells.resize(width, Located::new(String::new(), line.span()));
                line.styles.splice(column..=column, cells.iter().map(|cell| Style::of(&cell.value)));
                line.cells.splice(column..=column, cells);
            }
        }
    }
}

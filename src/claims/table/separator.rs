//! The first stage: from text to rows of cells.

use itertools::Itertools;

use super::cells::Style;
use super::keys::KeyReader;
use super::request::Request;
use crate::base::number::is_digits;
use crate::base::sheet::{self, Comments, Row};
use crate::base::source::{Located, Span};

/// What stands between two cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Separator {
    Delimiter(u8),
    /// As many tabs as it takes to line the cells up.
    Tabs,
    /// The upright lines of a table that is drawn with box characters.
    Drawn,
    /// The `&` of a table in LaTeX.
    Latex,
    /// A colon, a dash or an equals sign, as in a list with a key and a figure on each line.
    Sign,
    /// Two or more spaces, as in a book or a terminal.
    Gap,
    /// One space, as a PDF file is copied. Cells of several words have to be put together again.
    Space,
    /// The end of a line, as some pages and PDF files are copied.
    LineEnd,
}

pub const TAB: Separator = Separator::Delimiter(b'\t');
pub const COMMA: Separator = Separator::Delimiter(b',');

const UPRIGHTS: [char; 4] = ['│', '┃', '║', '┆'];
const LATEX_ROW_END: &str = r"\\";
const BULLETS: [&str; 6] = ["• ", "- ", "* ", "– ", "— ", "· "];
const SIGNS: [&str; 5] = [" = ", " ≈ ", " — ", " – ", " - "];

impl Separator {
    /// The surest first.
    pub const ALL: [Separator; 11] = [
        TAB,
        Separator::Tabs,
        Separator::Delimiter(b'|'),
        Separator::Delimiter(b';'),
        Separator::Drawn,
        Separator::Latex,
        COMMA,
        Separator::Sign,
        Separator::Gap,
        Separator::Space,
        Separator::LineEnd,
    ];

    /// Whether an empty cell leaves a trace.
    pub fn keeps_places(self) -> bool {
        matches!(self, Separator::Delimiter(_) | Separator::Drawn | Separator::Latex)
    }

    /// Whether a line with several cells was meant to have them, and is not just any line of several words.
    pub fn is_more_than_a_space(self) -> bool {
        self != Separator::Space
    }

    /// Whether it is worth trying. A table of one column has no delimiter at all, and is read as one with tabs.
    pub fn may_be_in(self, text: &str) -> bool {
        match self {
            TAB => !is_lined_up_with_tabs(text),
            Separator::Tabs => is_lined_up_with_tabs(text),
            Separator::Sign | Separator::Gap | Separator::Space | Separator::LineEnd => true,
            Separator::Delimiter(delimiter) => text.contains(char::from(delimiter)),
            Separator::Drawn => text.contains(UPRIGHTS),
            Separator::Latex => text.contains(LATEX_ROW_END),
        }
    }

    /// The rows that have something in them.
    pub(super) fn rows<'a>(
        self,
        text: &'a str,
        comments: Comments,
        request: &Request,
    ) -> impl Iterator<Item = Row> + use<'a> {
        let rows: Box<dyn Iterator<Item = Row>> = match self {
            Separator::Delimiter(delimiter) => Box::new(sheet::rows(text, delimiter, comments)),
            Separator::Tabs => Box::new(sheet::rows(text, b'\t', comments).map(without_gaps)),
            Separator::LineEnd => {
                Box::new(rows_of_cells(self.rows_of_lines(text, comments).flatten(), request).into_iter())
            }
            _ => Box::new(self.rows_of_lines(text, comments)),
        };
        rows.filter(|row| !row.iter().all(|cell| is_rule(&cell.value)))
    }

    /// Without quotes, a row is always one line.
    fn rows_of_lines(self, text: &str, comments: Comments) -> impl Iterator<Item = Row> {
        let mut next_line = 0;
        text.split_inclusive('\n').filter_map(move |line| {
            let start = next_line;
            next_line += line.len();
            if line.starts_with("```") || comments == Comments::Skip && sheet::is_comment(line, b' ') {
                return None;
            }
            let spans = match self {
                Separator::Drawn => drawn_cells(line, start),
                Separator::Latex => latex_cells(line, start),
                Separator::Sign => key_and_figure(line, start),
                Separator::LineEnd => vec![trimmed(line, start)],
                _ => self.spaced_cells(text, words(line, start)),
            };
            Some(spans.into_iter().map(|span| Located::new(text[span.start..span.end].to_owned(), span)).collect())
        })
    }

    fn spaced_cells(self, text: &str, words: impl Iterator<Item = Span>) -> Vec<Span> {
        let mut cells = Vec::new();
        for word in words {
            let joins = |last: &&mut Span| match self {
                Separator::Gap => matches!(&text[last.end..word.start], " " | "\u{a0}" | "\u{202f}"),
                _ => belong_together(&text[last.start..last.end], &text[word.start..word.end]),
            };
            match cells.last_mut().filter(joins) {
                Some(last) => last.end = word.end,
                None => cells.push(word),
            }
        }
        cells
    }
}

/// Whether the fullest lines have their cells after different numbers of tabs, so that no empty cell is meant.
fn is_lined_up_with_tabs(text: &str) -> bool {
    let is_cell = |(at, cell): &(usize, &str)| *at == 0 || !cell.trim().is_empty();
    let places = |line: &str| line.split('\t').enumerate().filter(is_cell).map(|(at, _)| at).collect_vec();
    text.contains("\t\t") && !text.lines().map(places).max_set_by_key(Vec::len).iter().all_equal()
}

fn without_gaps(row: Row) -> Row {
    row.into_iter().enumerate().filter(|(at, cell)| *at == 0 || !cell.value.is_empty()).map(|(_, cell)| cell).collect()
}

/// Rows from cells that each had a line. A row reaches from one label to the next. Where the keys are numbers, it is as
/// wide as `roles`, or else as the most that fits of what stands above the first key.
fn rows_of_cells(cells: impl Iterator<Item = Located<String>>, request: &Request) -> Vec<Row> {
    let cells = cells.filter(|cell| !cell.value.is_empty()).collect_vec();
    let starts_row = |cell: &Located<String>| request.is_label(&cell.value) || KeyReader::is_sum(&cell.value);
    let Some(first) = cells.iter().position(|cell| request.names_rows(&cell.value)) else { return Vec::new() };
    let has_labels = starts_row(&cells[first]);
    let labels = cells.iter().positions(|cell| request.is_label(&cell.value));
    let to_next_label = labels.tuple_windows().map(|(own, next)| next - own).min();
    let Some(width) = (match request.file.roles.len() {
        0 if has_labels => Some(to_next_label.unwrap_or(cells.len() - first)),
        0 => (2..=first).rfind(|&width| has_number_keys(&cells[first..], width)),
        given => Some(given).filter(|_| has_labels || has_number_keys(&cells[first..], given)),
    }) else {
        return Vec::new();
    };
    let mut rows = cells[..first].rchunks(width).rev().map(<[_]>::to_vec).collect_vec();
    for stretch in cells[first..].chunk_by(|_, next| !starts_row(next)) {
        // A total often lacks cells, and the text below the table is none of them.
        let is_in_total = |cell: &&Located<String>| Style::of(&cell.value) != Style::Text;
        let is_total = KeyReader::is_total(&stretch[0].value);
        let end = if is_total { 1 + stretch[1..].iter().take_while(is_in_total).count() } else { stretch.len() };
        rows.extend(stretch[..end].chunks(width).chain(stretch[end..].chunks(1)).map(<[_]>::to_vec));
    }
    rows
}

/// Whether rows of this width would each start with a whole number, up to any total or text below them.
fn has_number_keys(cells: &[Located<String>], width: usize) -> bool {
    let is_in_rows = |cell: &&Located<String>| Style::of(&cell.value) != Style::Text || cell.value.ends_with('+');
    let rows = &cells[..cells.iter().take_while(is_in_rows).count()];
    let is_key = |cell: &Located<String>| is_digits(cell.value.trim_end_matches('+'));
    rows.len() > width && rows.len().is_multiple_of(width) && rows.iter().step_by(width).all(is_key)
}

/// The place of a piece of text that begins at `start`, without the spaces around it.
fn trimmed(piece: &str, start: usize) -> Span {
    let start = start + piece.len() - piece.trim_start().len();
    Span { start, end: start + piece.trim().len() }
}

/// The places of the cells between `marks`, in a line that begins at `start`.
fn cells_between(marks: &[char], line: &str, mut start: usize) -> Vec<Span> {
    let mut cells = Vec::new();
    for piece in line.split_inclusive(marks) {
        cells.push(trimmed(piece.strip_suffix(marks).unwrap_or(piece), start));
        start += piece.len();
    }
    cells
}

fn drawn_cells(line: &str, start: usize) -> Vec<Span> {
    let mut cells = cells_between(&UPRIGHTS, line.trim_end(), start);
    // There is no cell to the left of the frame.
    if line.trim_start().starts_with(UPRIGHTS) {
        cells.remove(0);
    }
    cells
}

fn latex_cells(line: &str, start: usize) -> Vec<Span> {
    let is_command = line.trim_start().starts_with('\\') && !line.contains('&') && !line.contains(LATEX_ROW_END);
    if is_command {
        return Vec::new();
    }
    let row = line.rsplit_once(LATEX_ROW_END).map_or(line, |(row, _)| row);
    let without_dollars = |span: Span| match &row[span.start - start..span.end - start] {
        cell if cell.len() > 1 && cell.starts_with('$') && cell.ends_with('$') => {
            Span { start: span.start + 1, end: span.end - 1 }
        }
        _ => span,
    };
    cells_between(&['&'], row, start).into_iter().map(without_dollars).collect()
}

/// The two cells of a line such as `• Flush: 0.197%` or `P(X = 2) = 0.04`.
fn key_and_figure(line: &str, start: usize) -> Vec<Span> {
    let indented = line.trim_start();
    let item = BULLETS.iter().find_map(|bullet| indented.strip_prefix(bullet)).unwrap_or(indented);
    let start = start + line.len() - item.len();
    // The colon of odds has a space before it, or none after it.
    let at_colon = item.split_once(": ").filter(|(key, _)| !key.ends_with(' '));
    let at_sign = || SIGNS.iter().find_map(|sign| item.rsplit_once(sign));
    match at_colon.or_else(at_sign) {
        Some((key, figure)) => vec![trimmed(key, start), trimmed(figure, start + item.len() - figure.len())],
        None => vec![trimmed(item, start)],
    }
}

/// The places of the words of a line that begins at `start`. No-break spaces are inside words.
fn words(line: &str, start: usize) -> impl Iterator<Item = Span> {
    cells_between(&[' ', '\t', '\n'], line, start).into_iter().filter(|word| word.start < word.end)
}

/// Whether the next word of a line with single spaces goes on the cell before it.
fn belong_together(cell: &str, word: &str) -> bool {
    const LINKS: [&str; 11] = [":", "of", "to", "in", "из", "к", "zu", "×", "x", "or", "/"];
    const PREFIXES: [&str; 8] = ["≈", "~", "<", ">", "≤", "≥", "Approx.", "Cumulative"];
    let last = cell.rsplit(' ').next().unwrap_or(cell);
    let is_in_brackets = cell.rfind('(') > cell.rfind(')');
    let is_end_of_group = word.len() == 3 && word.bytes().all(|byte| byte.is_ascii_digit());
    if LINKS.contains(&last) || LINKS.contains(&word) || PREFIXES.contains(&last) || is_in_brackets {
        return true;
    }
    // `1 098`: no number starts with a zero.
    let is_unit = word == "%" && cell.ends_with(|c: char| c.is_ascii_digit() || c == ',');
    is_unit || word.starts_with(|c: char| c.is_lowercase() || c == '(') || is_end_of_group && word.starts_with('0')
}

/// Whether a cell is empty, or part of a line drawn across the table.
fn is_rule(cell: &str) -> bool {
    cell.chars().all(|c| "-–—=_+: ".contains(c) || ('\u{2500}'..='\u{257f}').contains(&c))
}

//! Tells the text around a table from a row that could not be read. Only the former may be skipped.

use itertools::Itertools;

use super::{Layout, Line};
use crate::claims::figure::starts_with_footnote_mark;
use crate::claims::table::cells::{Style, has_chance, has_number, may_hold_figure, split_brackets};
use crate::claims::table::keys::KeyReader;
use crate::claims::table::request::Request;

/// The first words of a title, or of a line below a table.
const CAPTIONS: &str = "table figure fig page p source sources note notes copyright © updated last published retrieved \
                        таблица табл стр источник примечание примечания tabelle tab seite quelle anmerkung stand";
/// No key has more words.
const LONGEST_PHRASE: usize = 6;

impl Line {
    pub fn text(&self) -> String {
        self.cells.iter().map(|cell| cell.value.as_str()).filter(|text| !text.is_empty()).join(" ")
    }

    fn starts_with_caption(&self) -> bool {
        let word = self.cells[0].value.split([' ', ':', '.']).next().unwrap_or_default().to_lowercase();
        CAPTIONS.split(' ').contains(word.as_str())
    }

    /// Whether it starts as a source or a footnote does, and has no cells like those of a row.
    pub fn is_footer(&self, has_own_cells: bool, request: &Request) -> bool {
        let first = &self.cells[0].value;
        if !self.starts_with_caption() && !starts_with_footnote_mark(first) {
            return false;
        }
        // A source may end in a year, but a line with other figures in cells of their own is a row.
        let figures = self.styles[1..].iter().filter(|style| style.is_figure()).collect_vec();
        let has_figures = has_own_cells && !matches!(figures[..], [] | [Style::Whole]);
        !has_figures && !request.is_key(first)
    }
}

/// Where a line stands that is no row of the table.
#[derive(Clone, Copy, PartialEq)]
pub enum Position {
    AboveHeader,
    /// Among the rows or below them, or above rows that have no header.
    BesideRows,
}

/// `has_own_cells` says whether more than spaces part the line's cells.
pub fn could_be_row(line: &Line, position: Position, has_own_cells: bool, layout: &Layout, request: &Request) -> bool {
    let text = line.text();
    let words = text.split_whitespace().collect_vec();
    let has_key_and_number = |is_key: &dyn Fn(&str) -> bool| {
        (1..words.len().min(LONGEST_PHRASE + 1)).any(|length| {
            let has_figure = !request.preview.values_are_numbers || has_number(&words[length..].join(" "));
            has_figure && is_key(words[..length].join(" ").trim_matches([':', ',', '-', '*', '•', '(', ' ']))
        })
    };
    if has_key_and_number(&|key| request.is_label(key) || KeyReader::is_sum(key)) {
        return true;
    }
    if line.starts_with_caption() && line.is_footer(has_own_cells, request) {
        return false;
    }
    match position {
        Position::AboveHeader => has_own_cells && line.is_wide() && has_figure_like_the_rows(&text, layout),
        Position::BesideRows => {
            let has_cell = has_own_cells && line.cells[1..].iter().any(|cell| may_hold_figure(&cell.value));
            has_cell && !line.is_footer(has_own_cells, request)
                || has_key_and_number(&|key| request.is_key(key))
                || has_figure_like_the_rows(&text, layout)
        }
    }
}

/// Whether the text has a chance anywhere, or ends in a number that is written as some of the table's figures are.
fn has_figure_like_the_rows(text: &str, layout: &Layout) -> bool {
    if has_chance(text) {
        return true;
    }
    let style = |phrase: &[&str]| Style::of(phrase.join(" ").trim_end_matches([',', ')']));
    let without_remark = split_brackets(text)
        .map_or(text, |(head, remark)| if head.is_empty() { remark } else { head })
        .split_whitespace()
        .collect_vec();
    let mut endings = (1..=2).filter_map(|length| without_remark.rchunks(length).next()).map(style);
    let is_in_table = |style: Style| layout.lines.iter().any(|line| line.styles[1..].contains(&style));
    !text.ends_with('.') && endings.any(|style| style.is_figure() && (style != Style::Whole || is_in_table(style)))
}

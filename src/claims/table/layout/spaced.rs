//! Puts cells together where only spaces part them.

use std::ops::Range;

use itertools::Itertools;

use super::{Header, Layout, Line};
use crate::base::error::{BadInput, Result};
use crate::base::source::{Located, Span};
use crate::claims::error::ClaimError;
use crate::claims::table::cells::Style;
use crate::claims::table::heading::Heading;
use crate::claims::table::request::Request;

pub const USE_TABS: &str = "single spaces do not show where its cells end; put tabs between them";

/// The cell that runs from one to another.
fn joined(first: &Located<String>, last: &Located<String>, text: &str) -> Located<String> {
    let span = first.span.to(last.span);
    Located::new(text[span.start..span.end].to_owned(), span)
}

/// In a row with single spaces, `Full House` is one cell. So is `2 Pair` or `4 4 3 2`, if the row is too wide otherwise.
pub fn with_whole_words(line: Line, width: usize, text: &str, request: &Request) -> Line {
    let mut whole = Line::new(Vec::new());
    for (cell, style) in line.cells.into_iter().zip(line.styles) {
        match whole.cells.last_mut() {
            Some(last) if style == Style::Text && whole.styles.last() == Some(&Style::Text) => {
                *last = joined(last, &cell, text);
            }
            _ => {
                whole.cells.push(cell);
                whole.styles.push(style);
            }
        }
    }
    let surplus = whole.cells.len().saturating_sub(width);
    if surplus > 0 {
        let label = joined(&whole.cells[0], &whole.cells[surplus], text);
        if request.is_label(&label.value) {
            whole.cells.splice(..=surplus, [label]);
            return Line::new(whole.cells);
        }
    }
    whole
}

/// Makes a header with single spaces as narrow as its rows, by taking `Share %` and then `Poker Hand` for one cell.
/// If that does not do, it cannot be told which words stand over which column, and the header is not used.
pub fn narrow_header(header: &mut Vec<Header>, width: usize, text: &str) {
    while header.len() > width
        && let Some(sign) = (2..header.len()).rfind(|&at| header[at].text.value == "%")
    {
        let unit = header.remove(sign);
        header[sign - 1].text = joined(&header[sign - 1].text, &unit.text, text);
    }
    let surplus = header.len().saturating_sub(width);
    if surplus == 0 {
        return;
    }
    let names_kind = |header: &Header| Heading::read(&header.text.value).kind.is_some();
    let corner = joined(&header[0].text, &header[surplus].text, text);
    if header[1..=surplus].iter().any(names_kind) {
        *header = vec![Header::unnamed(corner.span); width];
    } else {
        header.splice(..=surplus, [Header::new(corner)]);
    }
}

/// In a grid that is set with spaces, an empty cell shows only in where the others stand.
pub fn placed_under_header(line: &Line, layout: &Layout) -> Result<Line> {
    let text = &layout.source.text;
    let across = |span: Span| {
        let start = text[..span.start].rsplit('\n').next().unwrap_or_default().chars().count();
        start..start + text[span.start..span.end].chars().count()
    };
    let headers = layout.header.iter().map(|header| across(header.text.span)).collect_vec();
    let mut cells = vec![Located::new(String::new(), line.span()); headers.len()];
    for cell in &line.cells {
        let own = across(cell.span);
        let is_over = |header: &Range<usize>| header.start < own.end && own.start < header.end;
        let is_corner = headers.get(1).is_some_and(|second| own.end < second.start) && cells[0].value.is_empty();
        let column = headers.iter().positions(is_over).exactly_one().ok().or(is_corner.then_some(0));
        match column.filter(|&column| cells[column].value.is_empty()) {
            Some(column) => cells[column] = cell.clone(),
            None => return Err(ClaimError::UnclearRow.at(line.span()).help("put a dash in each empty cell")),
        }
    }
    Ok(Line::new(cells))
}

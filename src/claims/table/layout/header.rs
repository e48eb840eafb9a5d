//! Finds the header, and with it what separates the cells.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use itertools::Itertools;

use super::{Header, Line};
use crate::base::error::{BadInput, Result};
use crate::base::sheet::{Comments, Row, SheetError, TITLE_ROWS, folded};
use crate::base::source::{Located, Span};
use crate::claims::table::cells::{Style, has_number};
use crate::claims::table::heading::Heading;
use crate::claims::table::keys::KeyReader;
use crate::claims::table::request::Request;
use crate::claims::table::separator::{COMMA, Separator, TAB};

/// So many rows are looked at to choose between separators.
const SAMPLED_ROWS: usize = TITLE_ROWS + 30;

/// The top of a table.
pub struct Top {
    pub separator: Separator,
    pub comments: Comments,
    pub header: Vec<Header>,
    /// The lines above the header.
    pub titles: Vec<Line>,
    /// The first line below the header.
    pub body_start: usize,
    pub is_our_list: bool,
    /// Whether the header has the values of a key, as a grid's does.
    pub has_keys: bool,
}

/// How well a way to split the text does. The fields are in order of importance.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Merit {
    is_our_list: bool,
    /// Spaces also part the words of cells, so they are the last resort.
    has_delimiter: bool,
    has_header: bool,
    rows_that_fit: usize,
    names: usize,
}

struct Search<'a> {
    request: &'a Request<'a>,
    figures: &'a str,
    separator: Separator,
    comments: Comments,
    lines: Vec<Line>,
}

pub fn find(text: &str, request: &Request, figures: &str) -> Result<Top> {
    let mut found = Vec::new();
    for separator in Separator::ALL.into_iter().filter(|separator| separator.may_be_in(text)) {
        let is_settled = found.iter().any(|(merit, _): &(Merit, Top)| merit.has_delimiter && merit.has_header);
        if is_settled && !separator.keeps_places() && separator != Separator::Tabs {
            break;
        }
        // A header such as `# of aces` looks like a comment.
        for comments in [Comments::Skip, Comments::Keep] {
            let lines = separator.rows(text, comments, request).take(SAMPLED_ROWS).map(Line::new).collect();
            let top = Search { request, figures, separator, comments, lines }.top();
            let has_header = top.as_ref().is_some_and(|(merit, _)| merit.has_header);
            found.extend(top);
            if has_header {
                break;
            }
        }
    }
    let best = found.into_iter().min_by_key(|&(merit, _)| Reverse(merit));
    best.map(|(_, top)| top).ok_or_else(|| {
        let help = "a table is a header and rows of keys and figures such as `5108`, `0.197%` or `1 in 509`, with tabs, commas, semicolons, bars or spaces between them";
        SheetError::NoHeader.error().help(help)
    })
}

/// Whether the cells after the corner are mostly the values of one key.
pub fn has_keys<'a>(cells: impl Iterator<Item = &'a Located<String>>, request: &Request) -> bool {
    let texts = cells.skip(1).map(|cell| cell.value.as_str()).filter(|text| !text.is_empty()).collect_vec();
    let others = request.keys.len().saturating_sub(1);
    let are_of = |key: &KeyReader| {
        let fitting = texts.iter().filter(|text| key.fits(text)).count();
        fitting > 0 && 2 * (fitting + others) >= texts.len()
    };
    texts.iter().all_unique() && request.keys.iter().any(are_of)
}

impl Search<'_> {
    fn top(mut self) -> Option<(Merit, Top)> {
        let (first, is_our_list) = match self.named_row() {
            Some(at) => (Some(at), self.lines[at].cells.iter().any(|cell| folded(&cell.value) == self.figures)),
            None => ((0..self.lines.len().min(TITLE_ROWS)).find(|&at| self.stands_over_figures(at)), false),
        };
        let Some(mut at) = first else { return self.without_header() };
        let names = self.names(&self.lines[at]);
        let mut joined_lines = 0;
        if let Some(lines) = self.wrapped_header(at).filter(|_| !is_our_list) {
            (at, joined_lines) = (*lines.start(), lines.end() - lines.start());
            let pieces = self.lines.drain(lines).collect_vec();
            self.lines.insert(at, unwrapped(pieces));
        } else if !is_our_list && self.is_upper_row(at) {
            at += 1;
        }
        let upper = at.checked_sub(1).filter(|&upper| !is_our_list && self.can_span(&self.lines[upper]));
        let header = self.header(upper, at, is_our_list);
        let merit = Merit { is_our_list, has_header: true, names, ..self.merit(at + 1, header.len()) };
        if merit.rows_that_fit == 0 && names == 0 {
            return None;
        }
        let has_keys = !is_our_list && has_keys(header.iter().map(|header| &header.text), self.request);
        self.lines.truncate(upper.unwrap_or(at));
        let Search { separator, comments, lines: titles, .. } = self;
        let body_start = at + 1 + joined_lines;
        Some((merit, Top { separator, comments, header, titles, body_start, is_our_list, has_keys }))
    }

    /// The lines around `at` that are one header with line breaks in its cells, as their number of cells shows.
    fn wrapped_header(&self, at: usize) -> Option<RangeInclusive<usize>> {
        let first_row = (at + 1..self.lines.len()).find(|&row| self.lines[row].has_figure(self.request))?;
        let last = (at..first_row).rfind(|&line| self.lines[line].is_wide())?;
        let width = self.lines[first_row..].iter().map(|line| line.cells.len()).max()?;
        if self.separator != TAB || self.lines[last].cells.len() >= width || self.has_keys(&self.lines[last]) {
            return None;
        }
        let tabs = |first: usize| self.lines[first..=last].iter().map(|line| line.cells.len() - 1).sum::<usize>();
        let first = (0..=at).rfind(|&first| tabs(first) + 1 == width)?;
        // One cell that spans all the figures gives the same count.
        let may_span = last == first + 1 && self.lines[first].cells.len() == 2;
        let has_figure = self.lines[first..=last].iter().any(|line| line.has_figure(self.request));
        (!may_span && !has_figure).then_some(first..=last)
    }

    /// Rows that were copied without their header.
    fn without_header(mut self) -> Option<(Merit, Top)> {
        let is_row = |line: &Line| line.has_figure(self.request) && self.request.is_key(&line.cells[0].value);
        let has_figure = |line: &Line| line.has_figure(self.request) && !line.is_footer(true, self.request);
        let any_row = || self.lines.iter().position(has_figure).filter(|_| self.separator == TAB);
        let known = self.lines.iter().position(is_row).or_else(any_row)?;
        // The first rows may have keys that match nothing.
        let is_alike = |line: &&Line| has_figure(line) && line.styles[1..] == self.lines[known].styles[1..];
        let start = known - self.lines[..known].iter().rev().take_while(is_alike).count();
        let header = self.lines[start].cells.iter().map(|cell| Header::unnamed(cell.span)).collect_vec();
        let merit = self.merit(start, header.len());
        self.lines.truncate(start);
        let Search { separator, comments, lines: titles, .. } = self;
        Some((
            merit,
            Top { separator, comments, header, titles, body_start: start, is_our_list: false, has_keys: false },
        ))
    }

    fn merit(&self, body_start: usize, width: usize) -> Merit {
        let fits = |line: &&Line| {
            let has_key = || self.request.is_key(&line.cells[0].value);
            let is_whole = match self.separator {
                // In `Flush;0,197` the comma is a decimal mark.
                COMMA => line.filled() <= width && !line.cells[0].value.contains([';', '\t']),
                Separator::Sign => has_key(),
                _ => true,
            };
            // A figure that cannot be read is named later, which says more than that there is no table.
            let is_firm = self.separator != COMMA && self.separator.keeps_places();
            let has_unread_figure =
                || is_firm && line.cells[1..].iter().any(|cell| has_number(&cell.value)) && has_key();
            (line.has_figure(self.request) || has_unread_figure()) && is_whole
        };
        let rows_that_fit = self.lines[body_start..].iter().filter(fits).count();
        // A few commas or dashes in a table that is set with spaces are not what parts its cells.
        let has_delimiter = match self.separator {
            COMMA | Separator::Sign => 2 * rows_that_fit >= self.lines.len() - body_start,
            separator => separator.keeps_places() || separator == Separator::Tabs,
        };
        Merit { is_our_list: false, has_delimiter, has_header: false, rows_that_fit, names: 0 }
    }

    /// How many cells have one of our names, or a name that the claim gives.
    fn names(&self, line: &Line) -> usize {
        let request = self.request;
        let keys = request.keys.iter().map(|key| request.header_of(key));
        let names = keys.chain([self.figures]).map(folded).collect_vec();
        line.cells.iter().filter(|cell| names.contains(&folded(&cell.value))).count()
    }

    /// The first row with the most names. A title of one word may be a name too.
    fn named_row(&self) -> Option<usize> {
        let is_title = |line: &Line| line.filled() < 2 && folded(&line.cells[0].value) != self.figures;
        let rows = self.lines.iter().take(TITLE_ROWS).enumerate().filter(|(_, line)| !is_title(line));
        let (at, line) = rows.min_by_key(|&(at, line)| (Reverse(self.names(line)), at))?;
        (self.names(line) > 0).then_some(at)
    }

    /// Whether a row has the values of a key across.
    fn has_keys(&self, line: &Line) -> bool {
        let request = self.request;
        let has_units = line.styles.iter().any(|style| style.has_unit());
        if has_units || line.is_figure_and_label(request) || !has_keys(line.cells.iter(), request) {
            return false;
        }
        let starts_with_key = |line: &Line| request.names_rows(&line.cells[0].value);
        let keys_down = self.lines.iter().filter(|other| other.filled() > 1 && starts_with_key(other)).count();
        let has_pivot = request.pivot().is_some();
        let is_turned = self.lines.iter().any(|other| Heading::read(&other.cells[0].value).is_plain);
        if !starts_with_key(line) {
            let has_only_keys = line.filled() > 2 && line.cells[1..].iter().all(|cell| request.is_key(&cell.value));
            return request.needed_keys() > 1 || has_pivot || is_turned || keys_down == 0 && has_only_keys;
        }
        // The corner may have been dropped, which leaves a key in its place.
        let is_narrow = self.lines.iter().any(|other| other.cells.len() > line.cells.len());
        if is_narrow {
            return request.needed_keys() > 1 || has_pivot || is_turned;
        }
        // One row of keys over one row of figures has no corner.
        let rows = self.lines.iter().filter(|other| other.has_figure(self.request)).count();
        request.needed_keys() == 1 && rows == 2 && (has_pivot || keys_down == 1)
    }

    fn can_be_header(&self, line: &Line) -> bool {
        let first = &line.cells[0].value;
        let has_unread_figure =
            self.request.is_label(first) && line.cells[1..].iter().any(|cell| has_number(&cell.value));
        line.is_wide() && (!line.has_figure(self.request) && !has_unread_figure || self.has_keys(line))
    }

    /// Whether the row can be a header, and the next row of several cells has figures.
    fn stands_over_figures(&self, at: usize) -> bool {
        let next = self.lines[at + 1..].iter().find(|line| line.is_wide());
        let is_row = |line: &Line| line.has_figure(self.request) || self.request.is_key(&line.cells[0].value);
        self.can_be_header(&self.lines[at]) && next.is_some_and(is_row)
    }

    /// Whether the row below this one belongs to the header too.
    fn is_upper_row(&self, at: usize) -> bool {
        let Some(next) = self.lines.get(at + 1) else { return false };
        let has_own_keys = has_keys(self.lines[at].cells.iter(), self.request);
        let names_kinds = next.cells.iter().any(|cell| Heading::read(&cell.value).is_plain);
        let is_header = match next.has_figure(self.request) {
            true => {
                !has_own_keys && self.has_keys(next) && next.styles[1..].iter().all(|style| *style != Style::Decimal)
            }
            false => names_kinds || !has_own_keys && self.has_keys(next),
        };
        let is_list = self.lines[at].filled() == next.filled() && !next.cells[0].value.is_empty() && names_kinds;
        is_header && !is_list && self.lines[at + 2..].iter().any(|line| line.has_figure(self.request))
    }

    /// Whether a row above the header has cells over its columns, and is not a title or a stray row.
    fn can_span(&self, line: &Line) -> bool {
        let is_prose =
            self.separator == Separator::Space || self.separator == COMMA && line.filled() == line.cells.len();
        !is_prose && self.can_be_header(line)
    }

    /// The header of each column, from one row or two.
    fn header(&self, upper: Option<usize>, lower: usize, is_our_list: bool) -> Vec<Header> {
        let mut cells = self.lines[lower].cells.clone();
        let rows = self.lines[lower + 1..].iter().filter(|line| line.has_figure(self.request));
        let widest = rows.map(|line| line.cells.iter().rposition(|cell| !cell.value.is_empty()).unwrap_or(0) + 1).max();
        // A browser drops the cells that the upper row spans, and a paste may lose an empty corner.
        let first = &cells[0].value;
        let lacks_corner =
            !first.is_empty() && (upper.is_some() || Heading::read(first).is_plain || self.request.names_rows(first));
        if lacks_corner && !is_our_list && self.separator != COMMA {
            let corner = Located::new(String::new(), Span { start: cells[0].span.start, end: cells[0].span.start });
            let missing = widest.unwrap_or(0).saturating_sub(cells.len());
            cells.splice(..0, vec![corner; missing]);
        }
        while cells.len() > widest.unwrap_or(0).max(1) && cells[cells.len() - 1].value.is_empty() {
            cells.pop();
        }
        let mut header = cells.into_iter().map(Header::new).collect_vec();
        if let Some(upper) = upper {
            spread(&self.lines[upper], &mut header);
        }
        header
    }
}

/// One line from several, of which each goes on in the cell where the one before ended.
fn unwrapped(pieces: Vec<Line>) -> Line {
    let mut cells: Row = Vec::new();
    for mut piece in pieces {
        if let Some(start) = cells.pop() {
            let end = &piece.cells[0];
            piece.cells[0] = Located::new(format!("{} {}", start.value, end.value), start.span.to(end.span));
        }
        cells.extend(piece.cells);
    }
    Line::new(cells)
}

/// Puts each cell of the upper row over the columns that it spans.
fn spread(upper: &Line, header: &mut [Header]) {
    let mut spans = upper.cells.iter().collect_vec();
    let corner = header.iter().take_while(|header| header.text.value.is_empty()).count().max(1);
    if spans.len() < header.len() && upper.filled() + 1 >= spans.len() {
        // The empty cells were dropped, so the spans are taken to be of one width.
        let over = spans.split_off(corner.min(spans.len() - 1));
        let columns = header.len() - spans.len();
        if !columns.is_multiple_of(over.len()) {
            return;
        }
        spans.extend(over.iter().flat_map(|&cell| std::iter::repeat_n(cell, columns / over.len())));
    }
    let mut spanning = "";
    for (at, header) in header.iter_mut().enumerate() {
        let own = spans.get(at).copied().filter(|cell| !cell.value.is_empty());
        match own {
            Some(cell) if header.text.value.is_empty() => {
                header.text = cell.clone();
                spanning = "";
            }
            Some(cell) => spanning = &cell.value,
            None => {}
        }
        if !header.text.value.is_empty() && header.text.value != spanning {
            spanning.clone_into(&mut header.above);
        }
    }
}

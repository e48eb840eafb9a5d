//! Tells the rows of a table from the text around them, and puts each cell under its column.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::aside::{Position, could_be_row};
use super::header::{self, Top};
use super::{Header, Layout, Line, align, spaced};
use crate::base::error::{BadInput, Result};
use crate::base::sheet::{self, Comments, SheetError};
use crate::base::source::{Located, Source, Span};
use crate::claims::error::ClaimError;
use crate::claims::table::cells::{Style, may_hold_figure};
use crate::claims::table::heading::Heading;
use crate::claims::table::keys::KeyReader;
use crate::claims::table::request::Request;
use crate::claims::table::separator::{COMMA, Separator};

impl Layout {
    /// `figures` is our own name for the column of figures.
    pub fn find(source: &Arc<Source>, request: &Request, figures: &str) -> Result<Layout> {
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
        if let Err(error) = read(&mut layout, &top, request) {
            return Err(layout.grid().shown_with(error));
        }
        if !layout.is_our_list {
            layout.stack_blocks(request);
            layout.turn(request);
            layout.split_double_columns(request);
        }
        Ok(layout)
    }
}

fn read(layout: &mut Layout, top: &Top, request: &Request) -> Result<()> {
    let source = Arc::clone(&layout.source);
    let mut lines = Vec::new();
    for row in top.separator.rows(&source.text, top.comments, request).skip(top.body_start) {
        // Comments may have been kept, for a header such as `# cards` or for ranks such as `# 1`.
        if is_comment(&row[0].value) && !row[0].value[2..].starts_with(|c: char| c.is_ascii_digit()) {
            continue;
        }
        sheet::check_row(&row, &source.text)?;
        let mut line = Line::new(row);
        if top.separator == Separator::Space {
            line = spaced::with_whole_words(line, layout.header.len(), &source.text, request);
        }
        lines.push(line);
    }
    if top.separator == Separator::Space && !top.has_keys && !top.is_our_list {
        let rows = lines.iter().filter(|line| is_row(line, top, request));
        let widest = rows.map(|line| line.cells.len()).max().unwrap_or(layout.header.len());
        spaced::narrow_header(&mut layout.header, widest, &source.text);
        // The roles say what a header that is cut wrongly cannot.
        if widest > layout.header.len() && widest == request.file.roles.len() {
            layout.header = vec![Header::unnamed(layout.header[0].text.span); widest];
        }
    }
    let last_row = lines.iter().rposition(|line| is_row(line, top, request));
    let mut body = Body {
        layout,
        top,
        request,
        lone_keys: Vec::new(),
        sections: Vec::new(),
        asides: Vec::new(),
        styles: FxHashSet::default(),
    };
    for (at, line) in lines.into_iter().enumerate() {
        body.take(line, Some(at) > last_row)?;
    }
    body.skip_lone_lines()?;
    let Body { sections, asides, .. } = body;

    if layout.lines.is_empty() {
        return Err(SheetError::NoRows.at(layout.header[0].text.span));
    }
    if layout.is_our_list {
        layout.lines.iter_mut().for_each(|line| line.widen(layout.header.len()));
    }
    align::place_short_rows(layout, matches!(top.separator, COMMA | Separator::Delimiter(b';')));
    let rows = layout.lines.iter().map(|line| &line.cells);
    sheet::check_titles(top.titles.iter().map(|title| &title.cells), rows)?;
    account_for_asides(layout, top, &asides, request);
    add_section_column(layout, sections);
    Ok(())
}

/// Every line that is neither the header nor a row is text, or is left unread for all to see.
fn account_for_asides(layout: &mut Layout, top: &Top, asides: &[Line], request: &Request) {
    let has_header = top.header.iter().any(|header| !header.text.value.is_empty());
    let above = if has_header { Position::AboveHeader } else { Position::BesideRows };
    let titles = top.titles.iter().filter(|title| !is_comment(&title.cells[0].value)).map(|line| (line, above));
    for (line, position) in titles.chain(asides.iter().map(|line| (line, Position::BesideRows))) {
        if could_be_row(line, position, top.separator.is_more_than_a_space(), layout, request) {
            layout.unread.push(Located::new(line.text(), line.span()));
        } else if position == Position::BesideRows {
            layout.skipped.push(line.span());
        }
    }

    let source = Arc::clone(&layout.source);
    let row_starts: FxHashSet<usize> = layout.lines.iter().map(|line| line.span().start).collect();
    let below_header = layout.header[0].text.span.end;
    for start in source.text.match_indices("\n# ").map(|(at, _)| at + 1) {
        let text = source.text[start..].lines().next().unwrap_or_default();
        if start > below_header && !row_starts.contains(&start) && may_hold_figure(text) {
            layout.waived.push(Span { start, end: start + text.len() });
        }
    }
}

/// `# of hands` is the name of a row or a column.
fn is_comment(first_cell: &str) -> bool {
    first_cell.starts_with("# ") && !first_cell.starts_with("# of ")
}

/// A line of one cell, such as `7 cards`, that gives a key to the rows below it.
struct Section {
    key: Located<String>,
    first_row: usize,
}

/// Makes the sections a first column of merged cells.
fn add_section_column(layout: &mut Layout, sections: Vec<Section>) {
    let Some(first) = sections.first() else { return };
    let empty = Located::new(String::new(), first.key.span);
    layout.header.insert(0, Header::unnamed(empty.span));
    for line in &mut layout.lines {
        line.cells.insert(0, empty.clone());
        line.styles.insert(0, Style::Blank);
    }
    for Section { key, first_row } in sections {
        let line = &mut layout.lines[first_row];
        line.styles[0] = Style::of(&key.value);
        line.cells[0] = key;
    }
}

fn is_footer(line: &Line, top: &Top, request: &Request) -> bool {
    line.is_footer(top.separator.keeps_places(), request)
}

fn is_row(line: &Line, top: &Top, request: &Request) -> bool {
    let has_key = || line.filled() > 1 && request.is_key(&line.cells[0].value);
    let has_words = !request.preview.values_are_numbers && line.is_wide() && top.separator.is_more_than_a_space();
    (line.has_figure(request) || has_key() || has_words) && !is_footer(line, top, request)
}

struct Body<'a> {
    layout: &'a mut Layout,
    top: &'a Top,
    request: &'a Request<'a>,
    /// The lines of one cell since the last row. One of them may be the key of the next.
    lone_keys: Vec<Located<String>>,
    sections: Vec<Section>,
    /// The lines that are no rows.
    asides: Vec<Line>,
    /// Each column with each style that it has in a whole row.
    styles: FxHashSet<(usize, Style)>,
}

impl Body<'_> {
    fn take(&mut self, line: Line, is_below_table: bool) -> Result<()> {
        let header = &self.layout.header;
        let repeats_header = line.cells.iter().zip(header).all(|(cell, header)| cell.value == header.text.value)
            && line.filled() <= header.len();
        let is_lone = line.filled() == 1 && !line.cells[0].value.is_empty() && header.len() > 1;
        if repeats_header && line.filled() > 1 {
            return Ok(());
        }
        if is_lone {
            return self.take_lone(line.cells[0].clone());
        }
        if is_footer(&line, self.top, self.request) || is_below_table && header.len() > 1 {
            self.asides.push(line);
            return Ok(());
        }
        if !is_row(&line, self.top, self.request) && line.cells.iter().any(|cell| Heading::read(&cell.value).is_plain) {
            return Err(ClaimError::SecondHeader.at(line.span()).help("put each table in a file of its own"));
        }
        self.take_row(line)
    }

    /// A row whose tabs have become spaces is a line of one cell, and must not be skipped as text.
    fn take_lone(&mut self, cell: Located<String>) -> Result<()> {
        let words = Separator::Space.rows(&cell.value, Comments::Keep, self.request).next();
        let words = words.filter(|words| words.len() > 1);
        if let Some(words) = words.filter(|_| !self.request.is_key(&cell.value)) {
            let width = self.layout.header.len();
            let line = spaced::with_whole_words(Line::new(words), width, &cell.value, self.request);
            let has_only_figures = line.styles.len() > 1 && line.styles[1..].iter().all(|style| style.is_figure());
            // With a key that matches nothing, only the figures show that it is a row. `Page 2` is none.
            let is_like_the_rows = line.cells.len() == width
                && line.styles.iter().enumerate().all(|(at, style)| at == 0 || self.styles.contains(&(at, *style)))
                && line.styles.iter().any(|style| style.is_figure() && *style != Style::Whole)
                && !is_footer(&Line::new(vec![cell.clone()]), self.top, self.request);
            if has_only_figures && (is_like_the_rows || self.request.is_key(&line.cells[0].value)) {
                let is_short_total = line.cells.len() < width && KeyReader::is_total(&line.cells[0].value);
                if line.cells.len() != width && !is_short_total {
                    return Err(ClaimError::UnclearRow.at(cell.span).help("separate its cells as in the other rows"));
                }
                let cells = line.cells.into_iter().map(|word| Located::new(word.value, cell.span));
                return self.take_row(Line::new(cells.collect()));
            }
        }
        self.lone_keys.push(cell);
        Ok(())
    }

    fn take_row(&mut self, mut line: Line) -> Result<()> {
        let missing = self.layout.header.len().saturating_sub(line.cells.len());
        let lone_key = self.lone_keys.iter().rposition(|cell| self.request.is_key(&cell.value));
        if missing > 0 && matches!(self.top.separator, Separator::Gap | Separator::Space) && self.top.has_keys {
            line = spaced::placed_under_header(&line, self.layout)?;
        } else if missing > 0 && !line.cells[0].value.is_empty() {
            let starts_with_label = self.request.is_label(&line.cells[0].value);
            let lacks_lone_key = lone_key.is_some() && !starts_with_label && self.request.needed_keys() == 1;
            let shift = if lacks_lone_key { 1 } else { self.missing_keys(&line, missing) };
            line.shift(shift);
        }
        if line.cells[0].value.is_empty() {
            let only_key = (self.request.needed_keys() == 1 && !self.lone_keys.is_empty()).then_some(0);
            if let Some(at) = lone_key.or(only_key) {
                line.cells[0] = self.lone_keys.remove(at);
                line.styles[0] = Style::of(&line.cells[0].value);
            }
        } else if let Some(at) = lone_key.filter(|_| self.may_have_sections()) {
            self.sections.push(Section { key: self.lone_keys.remove(at), first_row: self.layout.lines.len() });
        }
        self.skip_lone_lines()?;
        self.make_room(&line)?;
        if missing == 0 || self.layout.lines.is_empty() {
            self.styles.extend(line.styles.iter().copied().enumerate());
        }
        self.layout.lines.push(line);
        Ok(())
    }

    /// How many of the keys that the table must have are not in its header.
    fn keys_down(&self) -> usize {
        self.request.needed_keys().saturating_sub(usize::from(self.top.has_keys))
    }

    /// The first section stands above the first row, and its key has no column.
    fn may_have_sections(&self) -> bool {
        let is_first = self.layout.lines.is_empty();
        let is_named = |name: &str| self.layout.column(name, &[]).is_some();
        let needed = self.request.keys.iter().filter(|key| key.is_needed);
        let lacks_column = || needed.clone().any(|key| !is_named(self.request.header_of(key)));
        !self.sections.is_empty() || is_first && self.keys_down() > 1 && !self.layout.is_our_list && lacks_column()
    }

    fn skip_lone_lines(&mut self) -> Result<()> {
        for cell in self.lone_keys.drain(..) {
            if self.layout.is_our_list && self.request.is_key(&cell.value) {
                return Err(ClaimError::NoFigure.at(cell.span).help("fill it in, or remove the row"));
            }
            self.asides.push(Line::new(vec![cell]));
        }
        Ok(())
    }

    /// How many of the cells that a short row lacks are its first keys. A browser drops a cell that spans rows.
    fn missing_keys(&self, line: &Line, missing: usize) -> usize {
        let keys_down = self.keys_down();
        if self.layout.lines.is_empty() || keys_down < 2 {
            return 0;
        }
        let fits = |shift: usize| {
            let is_usual = |(at, style): &(usize, &Style)| match style {
                Style::Blank => true,
                // A column of decimals has a whole number now and then.
                Style::Whole => {
                    [Style::Whole, Style::Decimal].iter().any(|&own| self.styles.contains(&(at + shift, own)))
                }
                _ => self.styles.contains(&(at + shift, **style)),
            };
            line.styles.iter().enumerate().filter(is_usual).count()
        };
        let shifts = 0..=missing.min(keys_down - 1);
        // A grid, or a list with optional columns, is often short at its end. Another list has its figures there.
        let may_end_early = self.top.has_keys || self.layout.is_our_list && line.cells.len() > keys_down;
        let best = match may_end_early {
            true => shifts.rev().max_by_key(|&shift| fits(shift)),
            false => shifts.max_by_key(|&shift| fits(shift)),
        };
        best.unwrap_or(0)
    }

    /// Adds a column for a cell that has no header, unless the cell may be half of another.
    fn make_room(&mut self, line: &Line) -> Result<()> {
        let header = &mut self.layout.header;
        let has_header = header.iter().any(|header| !header.text.value.is_empty());
        let is_strict = self.layout.is_our_list || matches!(self.top.separator, COMMA | Separator::Space);
        for (at, cell) in line.cells.iter().enumerate().filter(|(_, cell)| !cell.value.is_empty()) {
            let is_unnamed = at >= header.len() || at > 0 && has_header && header[at].text.value.is_empty();
            if is_unnamed && (is_strict || self.top.has_keys && at >= header.len()) {
                let help = match self.top.separator {
                    Separator::Space => spaced::USE_TABS,
                    _ => sheet::STRAY_CELL_HELP,
                };
                return Err(SheetError::StrayCell(cell.value.clone()).at(cell.span).help(help));
            }
            if at >= header.len() {
                header.resize(at + 1, Header::unnamed(cell.span));
            }
        }
        Ok(())
    }
}

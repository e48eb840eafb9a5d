//! The third stage: where the table has each of our keys.

use itertools::Itertools;

use super::cells::{Style, split_brackets};
use super::grid::shell_word;
use super::heading::{Heading, bound_sign, is_ordinal, mentions};
use super::keys::{KeyKind, KeyReader};
use super::layout::{Header, Layout};
use super::role::{Given, Role};
use super::{COLUMN, CORRECT, DIFFERS, NOTE, PUBLISHED, Request};
use crate::base::error::{BadInput, Error, Result};
use crate::base::sheet::{SheetError, folded};
use crate::base::source::Located;
use crate::base::suggest::suggestion;
use crate::claims::error::ClaimError;
use crate::claims::figure::without_footnote_marks;

const OUR_COLUMNS: [&str; 5] = [PUBLISHED, CORRECT, NOTE, DIFFERS, COLUMN];
/// So many cells of a column show whether it holds a key.
const SAMPLED_CELLS: usize = 200;

/// Where the published table has a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Down(usize),
    /// In the headers of a grid.
    Across,
    /// `roles` gives the name of a value for each column.
    InRoles,
    /// The key has one value, and is left out.
    Nowhere,
}

pub struct Columns {
    /// For each key column of ours.
    pub places: Vec<Place>,
    /// In a grid, for each column, the key in its header.
    pub across: Vec<Option<HeaderKey>>,
    /// For each column, what `roles` says, and the name of the value that it gives the column.
    pub given: Vec<Option<Given>>,
    pub values: Vec<Option<Located<String>>>,
    /// Why the table is refused, if a key's place is only a guess. The guess goes into the advice.
    pub refusal: Option<Error>,
    /// Whether the table is a list or a grid of ours, with every key under our own name for it or across.
    pub is_in_our_form: bool,
}

/// A header that holds the value of a key.
pub struct HeaderKey {
    pub text: Located<String>,
    /// The rest of the header, which may say what the figures are.
    pub rest: String,
}

pub fn check_key_names(request: &Request) -> Result<()> {
    let names = || request.keys.iter().map(|key| key.name.as_str());
    for given in &request.file.key_columns {
        if !names().contains(given.key.value.as_str()) {
            let help = suggestion(&given.key.value, names());
            return Err(ClaimError::NoSuchKey(given.key.value.clone()).at(given.key.span).help(help));
        }
    }
    Ok(())
}

impl Layout {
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

    /// Whether most of a column's cells are values of the key.
    fn holds(&self, column: usize, key: &KeyReader) -> bool {
        let texts = self.lines.iter().map(|line| line.cells[column].value.as_str());
        let sampled =
            texts.filter(|text| !text.is_empty() && !KeyReader::is_sum(text)).take(SAMPLED_CELLS).collect_vec();
        2 * sampled.iter().filter(|text| key.fits(text)).count() > sampled.len()
    }
}

struct Assignment<'a> {
    layout: &'a Layout,
    request: &'a Request<'a>,
    places: Vec<Place>,
    given: Vec<Option<Given>>,
    refusal: Option<Error>,
}

impl Columns {
    pub(super) fn assign(layout: &Layout, request: &Request, given: Vec<Option<Given>>) -> Result<Columns> {
        let places = vec![Place::Nowhere; request.keys.len()];
        let mut assignment = Assignment { layout, request, places, given, refusal: None };
        let mut is_in_our_form = layout.is_our_list;
        if assignment.given.iter().any(Option::is_some) {
            assignment.place_given_keys()?;
        } else {
            assignment.place_named_keys()?;
            assignment.place_key_across();
            let has_our_header =
                |header: &Header| header.above.is_empty() && Heading::read(&header.text.value).kind.is_none();
            let is_our_grid = assignment.places.contains(&Place::Across) && layout.header.iter().all(has_our_header);
            is_in_our_form = assignment.open_keys().is_empty() && (layout.is_our_list || is_our_grid);
            assignment.place_open_keys()?;
        }
        if layout.is_our_list {
            assignment.check_our_list()?;
        }
        let across = (0..layout.header.len()).map(|column| assignment.key_above(column)).collect();
        let values = assignment.values();
        let Assignment { places, given, refusal, .. } = assignment;
        Ok(Columns { places, across, given, values, refusal, is_in_our_form })
    }

    pub fn is_key(&self, column: usize) -> bool {
        self.places.contains(&Place::Down(column))
    }
}

/// The part of a header that is a value of the key: `4`, `5 cards`, or the brackets of `Probability (7 cards)`.
fn header_key(header: &Header, key: &KeyReader) -> Option<HeaderKey> {
    let (own, above) = (header.text.value.as_str(), header.above.as_str());
    let is_value = |text: &str| key.has_label(text) || !Heading::read(text).is_plain && key.fits(text);
    let found = |text: &str, rest: String| HeaderKey { text: Located::new(text.to_owned(), header.text.span), rest };
    if let Some((head, inside)) = split_brackets(own) {
        for (value, rest) in [(head, inside), (inside, head)] {
            if is_value(value) && Heading::read(rest).kind.is_some() {
                return Some(found(value, format!("{above} {rest}")));
            }
        }
    }
    if is_value(own) {
        return Some(found(own, above.to_owned()));
    }
    if let Some(value) =
        own.strip_suffix('%').map(|head| head.trim_end_matches([' ', ','])).filter(|head| key.has_label(head))
    {
        return Some(found(value, format!("{above} %")));
    }
    is_value(above).then(|| found(above, own.to_owned()))
}

/// A header of a grid that is no value of its key, such as `Total`.
fn unmatched(header: &Header) -> HeaderKey {
    let names_kind = Heading::read(&header.text.value).kind.is_some();
    match names_kind && !header.above.is_empty() {
        true => {
            HeaderKey { text: Located::new(header.above.clone(), header.text.span), rest: header.text.value.clone() }
        }
        false => HeaderKey { text: header.text.clone(), rest: header.above.clone() },
    }
}

impl Assignment<'_> {
    fn is_free(&self, column: usize) -> bool {
        !self.places.contains(&Place::Down(column)) && self.given[column] != Some(Given::AnyKey)
    }

    /// In a grid, the key in the header of a column. Beside its keys there may be a column of another kind, such as notes.
    fn key_above(&self, column: usize) -> Option<HeaderKey> {
        let key = self.places.iter().position(|&place| place == Place::Across).filter(|_| self.is_free(column))?;
        let header = &self.layout.header[column];
        let has_figures = self.layout.lines.iter().any(|line| line.styles[column].is_figure());
        let may_be_key = |own: &HeaderKey| {
            let is_other = Heading::read(&own.text.value).kind.is_some()
                || !has_figures && self.request.preview.values_are_numbers;
            !is_other || self.request.is_key(&own.text.value)
        };
        header_key(header, &self.request.keys[key]).or_else(|| Some(unmatched(header)).filter(may_be_key))
    }

    /// The name of a value in `roles` also holds for the columns after it, up to the next name.
    fn values(&self) -> Vec<Option<Located<String>>> {
        let name = |given: &Option<Given>| if let Some(Given::Value(name)) = given { Some(name.clone()) } else { None };
        let mut current = self.given.iter().find_map(name);
        let mut values = Vec::new();
        for given in &self.given {
            current = name(given).or(current);
            values.push(current.clone());
        }
        values
    }

    /// A plain `key` is the first of our keys that its column can hold.
    fn place_given_keys(&mut self) -> Result<()> {
        let Assignment { layout, request, .. } = *self;
        for (column, given) in self.given.iter().enumerate() {
            match given {
                Some(Given::Key(key)) => self.places[*key] = Place::Down(column),
                Some(Given::Value(_)) => self.places[request.keys.len() - 1] = Place::InRoles,
                _ => {}
            }
        }
        let columns = self.given.iter().positions(|given| *given == Some(Given::AnyKey)).collect_vec();
        if self.open_keys().len() > columns.len() {
            self.place_key_across();
        }
        for column in columns {
            let unplaced = self.places.iter().positions(|&place| place == Place::Nowhere);
            let rank = |&key: &usize| (!request.keys[key].is_needed, !layout.holds(column, &request.keys[key]));
            let Some(key) = unplaced.min_by_key(rank) else {
                let help = "make it `skip`, or ask by that key too";
                return Err(ClaimError::SpareKey(layout.name(column)).at(layout.header[column].text.span).help(help));
            };
            self.places[key] = Place::Down(column);
        }
        self.open_keys().first().map_or(Ok(()), |&key| Err(self.missing(key)))
    }

    fn free_columns(&self) -> Vec<usize> {
        (0..self.layout.header.len()).filter(|&column| self.is_free(column)).collect()
    }

    /// The keys that the table must have and that have no place yet.
    fn open_keys(&self) -> Vec<usize> {
        (0..self.places.len())
            .filter(|&key| self.places[key] == Place::Nowhere && self.request.keys[key].is_needed)
            .collect()
    }

    fn place_named_keys(&mut self) -> Result<()> {
        let Assignment { layout, request, .. } = *self;
        let names = request.keys.iter().map(|key| request.header_of(key)).chain(OUR_COLUMNS).collect_vec();
        // A grid's corner may name both keys, as in `held \ n`.
        let corner = layout.header[0].text.value.split(['\\', '/']).next().unwrap_or_default().trim();
        for (at, key) in request.keys.iter().enumerate() {
            let name = request.header_of(key);
            let column = layout.column(name, &names).or((folded(corner) == folded(name)).then_some(0));
            // `Name` often heads the names of something else than our values.
            let is_meant = |&column: &usize| {
                key.is_needed || key.kind != KeyKind::Name || layout.is_our_list || layout.holds(column, key)
            };
            let spans_columns = layout.header.iter().any(|header| folded(&header.above) == folded(name));
            match column.filter(is_meant) {
                Some(column) => self.places[at] = Place::Down(column),
                None if name != key.name && !spans_columns && !layout.is_our_list => {
                    return Err(layout.no_such_header(name));
                }
                // A list in our own form may be the errata of a table with other headers.
                None => {
                    self.places[at] =
                        layout.column(&key.name, &names).filter(is_meant).map_or(Place::Nowhere, Place::Down)
                }
            }
        }
        Ok(())
    }

    /// Finds the key whose values head the columns, if the table is a grid.
    fn place_key_across(&mut self) {
        let Assignment { layout, request, .. } = *self;
        if layout.is_our_list {
            return;
        }
        let free = self.free_columns().into_iter().map(|column| &layout.header[column]).collect_vec();
        let open = self.open_keys();
        let mut candidates = Vec::new();
        for (at, key) in request.keys.iter().enumerate().filter(|&(at, _)| self.places[at] == Place::Nowhere) {
            let fitting = free.iter().filter(|header| header_key(header, key).is_some()).count();
            // `At least one ace` reads as a group of keys, but heads figures if the only key is in the first column.
            let is_prose = |header: &&Header| {
                let has_number = header.text.value.contains(|c: char| c.is_ascii_digit());
                header_key(header, key).is_none_or(|own| !has_number && !key.has_label(&own.text.value))
            };
            if open == [at] && layout.holds(0, key) && free.iter().all(is_prose) {
                continue;
            }
            if fitting > 0 && (key.kind != KeyKind::Name || key.is_needed || open.len() < free.len()) {
                candidates.push((at, fitting));
            }
        }
        let mut best = candidates.into_iter().max_set_by_key(|&(at, fitting)| (open.contains(&at), fitting));
        if best.len() > 1 {
            let is_named = |at: usize, text: &str| {
                let name = request.header_of(&request.keys[at]);
                mentions(text, name) || folded(text) == folded(name)
            };
            let corner = &layout.header[0].text.value;
            let (down, across) = corner.split_once(['\\', '/']).unwrap_or((corner, ""));
            let is_above =
                |at: usize| is_named(at, across.trim()) || free.iter().any(|header| is_named(at, &header.above));
            best = best.into_iter().max_set_by_key(|&(at, _)| {
                let can_be_down = layout.holds(0, &request.keys[at]);
                (is_above(at), !is_named(at, down), !can_be_down, request.pivot() == Some(at))
            });
        }
        if let [(key, _), _, ..] = best[..] {
            self.refusal = self.given.iter().all(Option::is_none).then(|| self.unclear(key, 0));
        }
        if let Some(&(key, _)) = best.last() {
            self.places[key] = Place::Across;
        }
    }

    /// Gives each key without a header of its name the one column that can hold it.
    fn place_open_keys(&mut self) -> Result<()> {
        loop {
            let open = self.open_keys();
            let Some(&first) = open.first() else { return Ok(()) };
            let candidates = open.iter().map(|&key| (key, self.candidates(key, open.len()))).collect_vec();
            let is_sure = |(_, columns): &&(usize, Vec<usize>)| {
                let rivals = candidates.iter().filter(|(_, others)| others == columns);
                columns.len() == 1 && rivals.count() == 1
            };
            match (candidates.iter().find(is_sure), candidates[0].1.first()) {
                (Some((key, columns)), _) => self.places[*key] = Place::Down(columns[0]),
                (None, Some(&leftmost)) => {
                    let rivals = &candidates[0].1;
                    let column =
                        rivals.iter().copied().find(|&column| self.is_in_expression(first, column)).unwrap_or(leftmost);
                    self.refusal = self.refusal.take().or(Some(self.unclear(first, column)));
                    self.places[first] = Place::Down(column);
                    // What could be a key is unlikely to be a figure.
                    rivals.iter().for_each(|&rival| self.given[rival] = Some(Given::Role(Role::Skip)));
                }
                (None, None) => {
                    self.refusal = self.refusal.take().or(Some(self.missing(first)));
                    self.places[first] = self.last_resort(first).ok_or_else(|| self.missing(first))?;
                }
            }
        }
    }

    /// Whether a column's header is a word of the expression of a key, as `Aces` is of `len(hand & aces)`.
    fn is_in_expression(&self, key: usize, column: usize) -> bool {
        let context = self.request.context;
        let by = context.question.by.iter().find(|(name, _)| name.value == self.request.keys[key].name);
        let text =
            by.and_then(|(_, expression)| context.scenario.source.text.get(expression.span.start..expression.span.end));
        text.is_some_and(|text| mentions(text, &self.layout.header[column].text.value))
    }

    /// A place to suggest for a key that no column seems to hold. The names of our values go to the last columns.
    fn last_resort(&mut self, key: usize) -> Option<Place> {
        let Assignment { layout, request, .. } = *self;
        let free = self.free_columns();
        if request.keys[key].kind != KeyKind::Name {
            let is_no_figure = |&column: &usize| !Heading::read(&layout.header[column].text.value).is_plain;
            return free
                .first()
                .copied()
                .filter(is_no_figure)
                .filter(|_| free.len() > 1 && !layout.is_our_list)
                .map(Place::Down);
        }
        let values = &request.context.question.values;
        let columns = &free[free.len().checked_sub(values.len()).filter(|_| !layout.is_our_list)?..];
        for (&column, (name, _)) in columns.iter().zip(values) {
            self.given[column] = Some(Given::Value(name.clone()));
        }
        Some(Place::InRoles)
    }

    /// The columns that may hold a key, when `open` keys have no place yet.
    fn candidates(&self, key: usize, open: usize) -> Vec<usize> {
        let Assignment { layout, request, .. } = *self;
        let reader = &request.keys[key];
        let heading = |column: usize| Heading::read(&layout.header[column].text.value);
        let across = self.places.iter().position(|&place| place == Place::Across).map(|key| &request.keys[key]);
        let mut columns = self.free_columns();
        columns.retain(|&column| {
            let header = &layout.header[column];
            let is_ours = layout.is_our_list && OUR_COLUMNS.contains(&folded(&header.text.value).as_str());
            let is_of_grid = across.is_some_and(|key| {
                header_key(header, key).is_some() || column > 0 && KeyReader::is_sum(&header.text.value)
            });
            let is_asked_for = request.published_column().is_some_and(|name| layout.column(name, &[]) == Some(column));
            // `2 to 3` is a group of keys in the first column, and odds in any other.
            let has_units = layout.lines.iter().any(|line| line.styles[column].has_unit());
            let has_figures = has_units && !(column == 0 && layout.holds(0, reader));
            !is_ours && !is_of_grid && !is_asked_for && !has_figures
        });
        // The last column left holds the figures.
        let has_other_figures = self.free_columns().len() > columns.len();
        let has_labels = |column: usize| layout.lines.iter().any(|line| reader.has_label(&line.cells[column].value));
        let holding = columns.iter().copied().filter(|&column| layout.holds(column, reader));
        let is_of_bounds = |column: usize| column == 0 && bound_sign(&layout.header[0].text.value).is_some();
        let may_be_key =
            |&column: &usize| !heading(column).names_other_figures() || has_labels(column) || is_of_bounds(column);
        let mut holding = holding.filter(may_be_key).collect_vec();
        let has_decimals = |column: usize| layout.lines.iter().any(|line| line.styles[column] == Style::Decimal);
        let starts_with_figures = holding.first().is_some_and(|&first| heading(first).is_plain && has_decimals(first));
        if !has_other_figures && !starts_with_figures && holding.len() > 1 && holding.last() == columns.last() {
            holding.pop();
        }
        // Under a header such as `Frequency`, a number is a figure. The first column may be `Count` all the same.
        holding.retain(|&column| {
            let holds_chances = reader.kind == KeyKind::By && heading(column).is_plain && has_decimals(column);
            let may_be_count = column == 0 && !holds_chances;
            may_be_count
                || heading(column).kind.is_none()
                || has_labels(column)
                || !heading(column).is_plain && open > 1
        });
        if holding.is_empty() {
            // Keys that match nothing are named one by one, which says more than a refusal.
            let is_text = |&column: &usize| layout.lines.iter().all(|line| !line.styles[column].is_figure());
            let is_open = |&column: &usize| !heading(column).names_other_figures() && open == 1;
            return columns.into_iter().filter(is_text).filter(is_open).take(1).collect();
        }
        holding.into_iter().max_set_by_key(|&column| {
            let header = &layout.header[column].text.value;
            // Bare numbers are sooner figures than keys, so words count for more.
            let has_words = layout.lines.iter().any(|line| line.styles[column] == Style::Text);
            let has_long_numbers = layout
                .lines
                .iter()
                .any(|line| line.styles[column] == Style::Whole && line.cells[column].value.len() > 3);
            (
                mentions(header, &reader.name),
                !heading(column).is_plain,
                !is_ordinal(header),
                !has_decimals(column),
                has_words && open == 1,
                !has_long_numbers,
            )
        })
    }

    fn missing(&self, key: usize) -> Error {
        let name = &self.request.keys[key].name;
        let help = format!(
            "the table needs a column for each of our keys, unless `at` fixes it; if it has one, name its header with \
             `key_columns = {{ {name} = \"…\" }}` or `--key-column`"
        );
        ClaimError::MissingColumn(name.clone()).at(self.layout.header[0].text.span).help(help)
    }

    fn unclear(&self, key: usize, column: usize) -> Error {
        let (name, header) = (&self.request.keys[key].name, self.layout.name(column));
        let flag = shell_word(&format!("{name}={header}"));
        let help = format!("say which, as in `key_columns = {{ {name:?} = {header:?} }}` or `--key-column {flag}`");
        ClaimError::UnclearKey(name.clone()).at(self.layout.header[column].text.span).help(help)
    }

    /// In a list with `published`, any other header may be a misspelt `correct`.
    fn check_our_list(&self) -> Result<()> {
        let names = self.request.keys.iter().map(|key| key.name.as_str()).chain(OUR_COLUMNS).collect_vec();
        let known = OUR_COLUMNS.iter().filter_map(|name| self.layout.column(name, &names)).collect_vec();
        for (column, Header { text, .. }) in self.layout.header.iter().enumerate() {
            if text.value.is_empty() || !self.is_free(column) || known.contains(&column) {
                continue;
            }
            if self.layout.header[..column].iter().any(|earlier| earlier.text.value == text.value) {
                return Err(SheetError::RepeatedColumn(text.value.clone()).at(text.span).help("remove one"));
            }
            return Err(ClaimError::UnknownColumn(text.value.clone())
                .at(text.span)
                .help(suggestion(&text.value, names)));
        }
        Ok(())
    }
}

//! The third stage: where the table has each of our keys.

mod across;
mod unnamed;

use itertools::Itertools;

use super::heading::Heading;
use super::keys::{KeyKind, KeyReader};
use super::layout::{Header, Layout};
use super::request::{COLUMN, CORRECT, DIFFERS, NOTE, PUBLISHED, Request};
use super::role::Given;
use crate::base::error::{BadInput, Error, Result};
use crate::base::sheet::{SheetError, folded};
use crate::base::source::Located;
use crate::base::suggest::{shell_word, suggestion};
use crate::claims::error::ClaimError;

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

/// A header that holds the value of a key.
pub struct HeaderKey {
    pub text: Located<String>,
    /// The rest of the header, which may say what the figures are.
    pub rest: String,
}

/// What the columns of a layout hold, for one claim.
pub struct Columns<'a> {
    pub layout: &'a Layout,
    pub request: &'a Request<'a>,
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
    /// Whether most of a column's cells are values of the key.
    fn holds(&self, column: usize, key: &KeyReader) -> bool {
        let texts = self.lines.iter().map(|line| line.cells[column].value.as_str());
        let sampled =
            texts.filter(|text| !text.is_empty() && !KeyReader::is_sum(text)).take(SAMPLED_CELLS).collect_vec();
        2 * sampled.iter().filter(|text| key.fits(text)).count() > sampled.len()
    }
}

impl<'a> Columns<'a> {
    pub(super) fn assign(layout: &'a Layout, request: &'a Request, given: Vec<Option<Given>>) -> Result<Columns<'a>> {
        let mut columns = Columns {
            layout,
            request,
            places: vec![Place::Nowhere; request.keys.len()],
            across: Vec::new(),
            given,
            values: Vec::new(),
            refusal: None,
            is_in_our_form: layout.is_our_list,
        };
        if columns.given.iter().any(Option::is_some) {
            columns.place_given_keys()?;
        } else {
            columns.place_named_keys()?;
            columns.place_key_across();
            let has_our_header =
                |header: &Header| header.above.is_empty() && Heading::read(&header.text.value).kind.is_none();
            let is_our_grid = columns.key_across().is_some() && layout.header.iter().all(has_our_header);
            columns.is_in_our_form = columns.open_keys().is_empty() && (layout.is_our_list || is_our_grid);
            columns.place_open_keys()?;
        }
        if layout.is_our_list {
            columns.check_our_list()?;
        }
        columns.across = (0..layout.header.len()).map(|column| columns.key_above(column)).collect();
        columns.name_values();
        Ok(columns)
    }

    pub fn is_key(&self, column: usize) -> bool {
        self.places.contains(&Place::Down(column))
    }

    /// The key whose values head the columns, if the table is a grid.
    fn key_across(&self) -> Option<usize> {
        self.places.iter().position(|&place| place == Place::Across)
    }

    fn is_free(&self, column: usize) -> bool {
        !self.is_key(column) && self.given[column] != Some(Given::AnyKey)
    }

    /// The name of a value in `roles` also holds for the columns after it, up to the next name.
    fn name_values(&mut self) {
        let name = |given: &Option<Given>| if let Some(Given::Value(name)) = given { Some(name.clone()) } else { None };
        let mut current = self.given.iter().find_map(name);
        for given in &self.given {
            current = name(given).or(current);
            self.values.push(current.clone());
        }
    }

    /// A plain `key` is the first of our keys that its column can hold.
    fn place_given_keys(&mut self) -> Result<()> {
        let Columns { layout, request, .. } = *self;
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
        let Columns { layout, request, .. } = *self;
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

//! Reads a published table as it is printed.
//!
//! The stages, in order: `separator` splits the text, `layout` finds the header and the rows, `columns` says which
//! columns hold our keys, `series` says what the others hold, and `account` gives every cell its fate. `keys` reads the
//! keys, with the labels of the computed table. No stage sees a computed value.

mod account;
mod cells;
mod columns;
mod errata;
mod figures;
mod grid;
mod heading;
mod keys;
mod layout;
mod mark;
mod role;
mod row_keys;
mod separator;
mod series;

use std::sync::Arc;

pub use account::{ROW_IN_DOUBT, Unread};
pub use figures::Printed;
pub use grid::Grid;
pub use keys::{Key, KeyKind, KeyReader, Listed, Rows, key_readers};
pub use role::Role;
pub use series::{Basis, Series};

use crate::base::error::{Error, Result};
use crate::base::source::{Located, Source};
use crate::engine::Preview;
use crate::scenario::{ClaimSpec, Context, DecimalMark, TableFile};
use columns::Columns;
use figures::FigureReader;
use layout::Layout;

/// The columns of a list in our own form, beside the keys.
const PUBLISHED: &str = "published";
const CORRECT: &str = "correct";
const NOTE: &str = "note";
const DIFFERS: &str = "differs";
/// A name that no cell has, as spaces around a cell are dropped.
const NO_HEADER: &str = "\n";
/// In errata, and in the names of claims: which of several published columns is meant.
pub const COLUMN: &str = "column";

/// A published table whose figures have been read.
pub struct Published {
    pub figures: Vec<Printed>,
    /// The numbers that cannot be judged.
    pub unread: Vec<Unread>,
    /// How many figures the user has waived. A line that is a comment counts as one.
    pub waived: usize,
    pub waived_lines: Vec<usize>,
    /// For each of our key columns, the different texts that the table has for it.
    pub key_texts: Vec<Vec<Located<String>>>,
    /// The key of `by` along which a cumulative figure is summed.
    pub summed_key: Option<usize>,
    pub series: Vec<Series>,
    /// The mark that the claim gives, or else that the figures show.
    pub decimal: Option<DecimalMark>,
    /// Whether it is a list or a grid under our own column names, which is taken at its word.
    pub is_in_our_form: bool,
    pub grid: Grid,
    /// Where each key was found, in words.
    pub key_places: Vec<String>,
    /// The numbers of the lines that were skipped as text.
    pub skipped_lines: Vec<usize>,
    pub source: Arc<Source>,
}

/// What every stage knows: the claim, and the keys of the computed table.
struct Request<'a> {
    spec: &'a ClaimSpec,
    file: &'a TableFile,
    context: &'a Context<'a>,
    preview: &'a Preview,
    keys: &'a [KeyReader],
}

impl Request<'_> {
    fn pivot(&self) -> Option<usize> {
        let pivot = self.context.scenario.tables[self.file.table].pivot.as_ref()?;
        self.keys.iter().position(|key| key.name == pivot.value)
    }

    fn needed_keys(&self) -> usize {
        self.keys.iter().filter(|key| key.is_needed).count()
    }

    /// Whether a cell names rows of the computed table, by any of its keys.
    fn names_rows(&self, text: &str) -> bool {
        self.keys.iter().any(|key| key.fits(text))
    }

    /// Whether a cell could be a key of the computed table, or the key of a sum.
    fn is_key(&self, text: &str) -> bool {
        self.names_rows(text) || KeyReader::is_sum(text)
    }

    fn is_label(&self, text: &str) -> bool {
        self.keys.iter().any(|key| key.has_label(text))
    }

    fn is_of_frequencies(&self) -> bool {
        self.context.question.values.is_empty()
    }

    /// The header under which a key is looked for.
    fn header_of<'a>(&'a self, key: &'a KeyReader) -> &'a str {
        let given = self.file.key_columns.iter().find(|given| given.key.value == key.name);
        given.map_or(&key.name, |given| &given.header.value)
    }

    /// `roles` says more, and overrides it.
    fn published_column(&self) -> Option<&str> {
        self.file.published_column.as_ref().filter(|_| self.file.roles.is_empty()).map(|name| name.value.as_str())
    }

    fn read_table(&self) -> Result<Published> {
        let source = self.context.scenario.published_table(&self.file.file, self.file.sheet.as_ref())?;
        // With `roles`, a column that is headed `published` is one like any other.
        let figures = if self.file.roles.is_empty() { PUBLISHED } else { NO_HEADER };
        let layout = Layout::find(&source, self, figures).map_err(|error| error.in_source(&source))?;
        let with_grid = |grid: &Grid, error: Error| grid.shown_with(error).in_source(&source);

        let read_columns = || {
            let columns = Columns::assign(&layout, self, self.given_roles(&layout)?)?;
            Ok((series::choose(&layout, &columns, self)?, columns))
        };
        let (series, columns) = read_columns().map_err(|error| with_grid(&Grid::without_roles(&layout), error))?;
        let grid = Grid::new(&layout, &columns, &series, self);
        let untried = grid.without_guesses(&series);
        account::read(&layout, &columns, series, grid, self).map_err(|error| with_grid(&untried, error))
    }

    fn apply_errata(&self, path: &Located<String>, table: &mut Published, keys: &[Vec<Key>]) -> Result<()> {
        let source = self.context.scenario.published_table(path, None)?;
        let apply = |table: &mut Published| {
            let layout = Layout::find(&source, self, CORRECT)?;
            let columns = Columns::assign(&layout, self, vec![None; layout.header.len()])?;
            columns.refusal.clone().map_or(Ok(()), Err)?;
            errata::apply(&layout, &columns, self, table, keys)
        };
        apply(table).map_err(|error| error.in_source(&source))
    }
}

pub fn read(spec: &ClaimSpec, file: &TableFile, context: &Context, preview: &Preview) -> Result<Published> {
    let keys = key_readers(spec, context, [&preview.key_meanings[..]]);
    let request = Request { spec, file, context, preview, keys: &keys };
    columns::check_key_names(&request)?;

    let mut published = request.read_table()?;
    // A key that is in doubt is refused now, before anything is computed.
    let read_keys = published.read_keys(&keys)?;
    if let Some(path) = &file.errata {
        request.apply_errata(path, &mut published, &read_keys)?;
    }
    Ok(published)
}

impl Published {
    /// The figure of a claim about one value, as a table of one cell.
    pub fn of_one(text: &Located<String>, spec: &ClaimSpec, context: &Context) -> Result<Published> {
        let source = &context.scenario.source;
        let series = Series::of_one(spec.decimal);
        let printed = FigureReader::new(spec, &series, source)?.printed(text.clone(), spec.erratum.clone(), source)?;
        // The parameters, and the name of the value.
        let keys = context.sweep.axes().count() + 1;
        Ok(Published {
            figures: vec![Printed { keys: vec![None; keys], ..printed }],
            unread: Vec::new(),
            waived: 0,
            waived_lines: Vec::new(),
            key_texts: vec![Vec::new(); keys],
            summed_key: None,
            series: vec![series],
            decimal: spec.decimal,
            is_in_our_form: true,
            grid: Grid::default(),
            key_places: Vec::new(),
            skipped_lines: Vec::new(),
            source: Arc::clone(source),
        })
    }

    /// What each of `key_texts` means.
    pub fn read_keys(&self, readers: &[KeyReader]) -> Result<Vec<Vec<Key>>> {
        let mut columns = Vec::new();
        for (reader, texts) in readers.iter().zip(&self.key_texts) {
            columns.push(reader.read_all(texts, self.decimal).map_err(|error| error.in_source(&self.source))?);
        }
        Ok(columns)
    }
}

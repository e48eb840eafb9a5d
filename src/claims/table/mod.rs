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
mod request;
mod role;
mod row_keys;
mod separator;
mod series;
mod unchosen;

use itertools::Itertools;

pub use account::{Published, ROW_IN_DOUBT};
pub use figures::Printed;
pub use grid::Grid;
pub use keys::{Key, KeyKind, KeyReader, Listed, Rows, key_readers};
pub use request::COLUMN;
pub use role::Role;
pub use series::{Basis, Series};

use crate::base::error::{Error, Result};
use crate::base::sheet::SheetError;
use crate::base::source::Located;
use crate::engine::Preview;
use crate::expr::syntax::is_name;
use crate::scenario::{BEST, ClaimSpec, Context, TableFile};
use columns::{Columns, Place};
use layout::Layout;
use request::{AUTO, CORRECT, KEY, PUBLISHED, Request};

/// A name that no cell has, as spaces around a cell are dropped.
const NO_HEADER: &str = "\n";

pub fn read(spec: &ClaimSpec, file: &TableFile, context: &Context, preview: &Preview) -> Result<Published> {
    let mut keys = key_readers(spec, context, [&preview.key_meanings[..]]);
    // Where one value of a parameter is chosen, the table may still have the others, and must then be read with them.
    for narrowed in keys.iter().positions(|key| !key.is_needed && !key.unchosen.is_empty()).collect_vec() {
        keys[narrowed].is_needed = true;
        let table = Request { spec, file, context, preview, keys: &keys }.read_table();
        keys[narrowed].is_needed = table.is_ok_and(|table| unchosen::occur_in(&table, &keys, narrowed));
    }
    let request = Request { spec, file, context, preview, keys: &keys };
    columns::check_key_names(&request)?;

    let mut published = request.read_table()?;
    // A key that is in doubt is refused now, before anything is computed.
    let read_keys = published.read_keys(&keys)?;
    if let Some(path) = &file.errata {
        request.apply_errata(path, &mut published, &read_keys)?;
    }
    unchosen::leave_out(&mut published, spec, &keys, &read_keys);
    Ok(published)
}

impl Request<'_> {
    fn read_table(&self) -> Result<Published> {
        let source = self.context.scenario.published_table(&self.file.file, self.file.sheet.as_ref())?;
        // With `roles`, a column that is headed `published` is one like any other.
        let figures = if self.file.roles.is_empty() { PUBLISHED } else { NO_HEADER };
        let layout = Layout::find(&source, self, figures).map_err(|error| error.in_source(&source))?;
        let with_grid = |grid: &Grid, error: Error| grid.shown_with(error).in_source(&source);

        let without_roles = |error: Error| with_grid(&layout.grid(), error);
        let given = self.given_roles(&layout).map_err(without_roles)?;
        let columns = Columns::assign(&layout, self, given).map_err(without_roles)?;
        let series = series::choose(&columns).map_err(without_roles)?;
        let grid = grid_with_roles(&columns, &series);
        let untried = without_guesses(&grid, &series);
        account::read(&columns, series, grid).map_err(|error| with_grid(&untried, error))
    }

    fn apply_errata(&self, path: &Located<String>, table: &mut Published, keys: &[Vec<Key>]) -> Result<()> {
        let source = self.context.scenario.published_table(path, None)?;
        let apply = |table: &mut Published| {
            let layout = match Layout::find(&source, self, CORRECT) {
                // No mistake has been found yet.
                Err(error) if matches!(error.cause(), Some(SheetError::NoRows)) => return Ok(()),
                layout => layout?,
            };
            let columns = Columns::assign(&layout, self, vec![None; layout.header.len()])?;
            columns.refusal.clone().map_or(Ok(()), Err)?;
            errata::apply(&columns, table, keys)
        };
        apply(table).map_err(|error| error.in_source(&source))
    }
}

/// The grid with the word of `roles` for each column.
fn grid_with_roles(columns: &Columns, series: &[Series]) -> Grid {
    let Columns { layout, request, .. } = *columns;
    let mut roles = vec![Role::Skip.name().to_owned(); layout.header.len()];
    for (key, place) in request.keys.iter().zip(&columns.places) {
        let is_plain = request.keys.iter().filter(|key| key.kind != KeyKind::Name || key.is_needed).count() == 1;
        let hides_role = series.iter().any(|own| own.role.name() == key.name);
        if let Place::Down(column) = *place {
            roles[column] = if is_plain && !hides_role { KEY.to_owned() } else { key.name.clone() };
        }
    }
    for own in series.iter().filter(|own| own.role.is_judged() || own.role == Role::Pays) {
        for &column in &own.members {
            // The only value of a table may be a mean or a word, which nobody would call a probability.
            let only_value = request.context.question.values.iter().map(|(name, _)| name).exactly_one().ok();
            let only_value = only_value.filter(|name| own.role == Role::Probability && is_name(&name.value));
            let value = columns.values[column].as_ref().filter(|_| own.role.is_judged()).or(only_value);
            let is_chart = request.context.question.strategy.is_some() && own.role.is_judged();
            let role = if is_chart { BEST } else { own.role.name() };
            roles[column] = value.map_or_else(|| role.to_owned(), |value| value.value.clone());
        }
    }
    Grid { roles, ..layout.grid() }
}

/// For a refusal that comes before anything is computed. A guess that has not been tried is no advice.
fn without_guesses(grid: &Grid, series: &[Series]) -> Grid {
    let mut grid = grid.clone();
    for own in series.iter().filter(|own| own.basis == Basis::Guess && own.role.is_judged()) {
        own.members.iter().for_each(|&column| grid.roles[column] = AUTO.to_owned());
    }
    grid
}

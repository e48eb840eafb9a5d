//! Applies a list of known errata to the figures of a published table.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::account::Published;
use super::columns::Columns;
use super::figures::{Correction, FigureReader, Remarks};
use super::keys::{Key, Rows, read_keys};
use super::request::{COLUMN, CORRECT, Request};
use super::row_keys::RowKeys;
use crate::base::error::{BadInput, Result};
use crate::base::sheet::folded;
use crate::base::source::Located;
use crate::claims::error::ClaimError;
use crate::claims::figure::{FORMS, Figure};

/// `keys` are the table's own, as read.
pub(super) fn apply(columns: &Columns, table: &mut Published, keys: &[Vec<Key>]) -> Result<()> {
    let Columns { layout, request, .. } = *columns;
    if !layout.is_our_list {
        return Err(layout.no_such_header(CORRECT));
    }
    let (remarks, series_column) = (Remarks::find(layout, request), layout.column(COLUMN, &[]));
    let mut by_keys: FxHashMap<String, Vec<usize>> = FxHashMap::default();
    for (at, printed) in table.figures.iter().enumerate() {
        by_keys.entry(identity(&printed.keys, keys, request)).or_default().push(at);
    }

    let mut own = RowKeys::new(columns);
    let mut rows = Vec::new();
    for line in &layout.lines {
        own.read(line)?;
        rows.push((line, own.current.clone()));
    }
    let own_keys = read_keys(request.keys, &own.texts, table.decimal)?;

    for (line, row_keys) in rows {
        let erratum = remarks.read(line, &layout.source)?;
        let unquoted = || Located::new(String::new(), line.cells[0].span);
        let quoted = remarks.published.map_or_else(unquoted, |column| line.cells[column].clone());
        let name = identity(&row_keys, &own_keys, request);
        let header = series_column.map(|column| line.cells[column].value.as_str()).filter(|header| !header.is_empty());
        let mut cells = by_keys.get(&name).cloned().unwrap_or_default();
        cells.retain(|&at| {
            header.is_none_or(|header| folded(header) == folded(&table.series[table.figures[at].series].name))
        });
        if cells.iter().any(|&at| table.figures[at].text.value == quoted.value) {
            cells.retain(|&at| table.figures[at].text.value == quoted.value);
        }
        if !cells.iter().map(|&at| table.figures[at].series).all_equal() {
            let help = "quote the figure under `published`, or give its header under `column`";
            return Err(ClaimError::UnclearErratum(name).at(quoted.span).help(help));
        }
        let Some(&at) = cells.first() else {
            return Err(ClaimError::StrayErratum(name).at(quoted.span).help("check its keys, and the header"));
        };

        let printed = &mut table.figures[at];
        let reader = FigureReader::new(request.spec, &table.series[printed.series], &request.context.scenario.source)?;
        let fresh = reader.printed(quoted.clone(), erratum, &layout.source)?;
        if !quoted.value.is_empty() && fresh.figure.numeric != printed.figure.numeric {
            return Err(ClaimError::ErratumMisquotes(quoted.value, printed.text.value.clone()).at(quoted.span));
        }
        if printed.correct.is_some() {
            return Err(ClaimError::RepeatedErratum.at(quoted.span).help("remove one"));
        }
        if let Some(Correction { figure: Figure { numeric: None, .. }, text, .. }) = &fresh.correct
            && printed.figure.numeric.is_some()
        {
            return Err(ClaimError::NotAFigure(text.value.clone()).at(text.span).help(FORMS));
        }
        printed.erratum = fresh.erratum;
        printed.correct = fresh.correct;
    }
    Ok(())
}

/// What tells one row from another, as in `n=5,kind=oblique`.
fn identity(places: &[Option<usize>], keys: &[Vec<Key>], request: &Request) -> String {
    let mut parts = Vec::new();
    for ((reader, keys), place) in request.keys.iter().zip(keys).zip(places) {
        let Some(place) = *place else { continue };
        let key = &keys[place];
        // A key with one value may be left out of either file.
        match &key.rows {
            Rows::One(value) if !reader.is_needed && reader.fits(value) => {}
            Rows::Unknown { written, .. } => parts.push(format!("{}={}", reader.name, written.to_lowercase())),
            rows => parts.push(format!("{}{rows}", reader.name)),
        }
    }
    parts.join(",")
}

//! The keys of each row, with merged cells filled in.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::cells::Style;
use super::columns::{Columns, Place};
use super::heading::bound_sign;
use super::keys::KeyReader;
use super::layout::Line;
use crate::base::error::{BadInput, Result};
use crate::base::source::Located;
use crate::claims::error::ClaimError;

/// What books print for "the same as above".
const DITTOS: [&str; 7] = ["〃", "″", "”", "»", "-//-", "do.", "ditto"];

/// A key that has a column.
struct KeyColumn {
    key: usize,
    column: usize,
    /// The sign that its header puts before each number.
    bound: Option<char>,
}

/// The keys of a table's rows, with each different text kept once.
pub(super) struct RowKeys<'a> {
    columns: &'a Columns<'a>,
    /// From left to right.
    down: Vec<KeyColumn>,
    pub texts: Vec<Vec<Located<String>>>,
    known: Vec<FxHashMap<String, usize>>,
    /// Those of the row in hand.
    pub current: Vec<Option<usize>>,
    /// The first row with each set of keys.
    first_rows: FxHashMap<Vec<Option<usize>>, &'a Line>,
}

impl<'a> RowKeys<'a> {
    pub fn new(columns: &'a Columns) -> RowKeys<'a> {
        let Columns { layout, request, .. } = *columns;
        let mut down = Vec::new();
        for (key, place) in columns.places.iter().enumerate() {
            let Place::Down(column) = *place else { continue };
            // A key of ours that is itself called `at_least` is a bound already.
            let is_our_bound = bound_sign(&request.keys[key].name).is_some();
            let bound = bound_sign(&layout.header[column].text.value).filter(|_| !is_our_bound);
            down.push(KeyColumn { key, column, bound: bound.filter(|_| request.is_of_frequencies()) });
        }
        down.sort_by_key(|own| own.column);
        let keys = request.keys.len();
        RowKeys {
            columns,
            down,
            texts: vec![Vec::new(); keys],
            known: vec![FxHashMap::default(); keys],
            current: vec![None; keys],
            first_rows: FxHashMap::default(),
        }
    }

    pub fn set(&mut self, key: usize, text: &Located<String>) {
        let known = self.known[key].get(&text.value).copied();
        self.current[key] = known.or_else(|| {
            self.known[key].insert(text.value.clone(), self.texts[key].len());
            self.texts[key].push(text.clone());
            Some(self.texts[key].len() - 1)
        });
    }

    /// Moves to the next row. An empty key repeats the one above it, as long as a key to its right is filled in.
    pub fn read(&mut self, line: &Line) -> Result<()> {
        let last_filled = self.down.iter().rposition(|own| !line.cells[own.column].value.is_empty());
        let last_cell = last_filled.map(|at| &line.cells[self.down[at].column]);
        let total = last_cell.filter(|cell| KeyReader::is_sum(&cell.value));
        for at in 0..self.down.len() {
            let KeyColumn { key, column, bound } = self.down[at];
            let cell = &line.cells[column];
            let is_ditto =
                DITTOS.contains(&cell.value.as_str()) && !self.columns.request.keys[key].has_label(&cell.value);
            let is_merged = Some(at) < last_filled && (cell.value.is_empty() || is_ditto);
            if is_merged && self.current[key].is_some() {
                continue;
            }
            match (bound, total) {
                (Some(sign), _) if line.styles[column] == Style::Whole => {
                    self.set(key, &Located::new(format!("{sign} {}", cell.value), cell.span));
                }
                _ if !cell.value.is_empty() => self.set(key, cell),
                (_, Some(total)) => self.set(key, total),
                // A key in the middle of its rows would be given to the first rows of the next.
                _ if self.columns.is_in_our_form || is_merged => {
                    let error = ClaimError::EmptyCell(self.columns.request.keys[key].name.clone()).at(cell.span);
                    return Err(error.help("fill it in; only a key to the left of another repeats the one above"));
                }
                _ => self.set(key, cell),
            }
        }
        Ok(())
    }

    /// Refuses the row in hand if an earlier one has its keys and other figures. Such rows answer two questions.
    pub fn check_is_new(&mut self, line: &'a Line, figure_columns: impl IntoIterator<Item = usize>) -> Result<()> {
        let keys = self.down.iter().map(|own| self.current[own.key]).collect_vec();
        let first = *self.first_rows.entry(keys).or_insert(line);
        let differs = |column: usize| {
            let are_figures = first.styles[column].is_figure() && first.styles[column] == line.styles[column];
            are_figures && first.cells[column].value != line.cells[column].value
        };
        let last = self.down.last();
        let cell = &line.cells[last.map_or(0, |last| last.column)];
        let is_known = last.is_none_or(|last| self.columns.request.keys[last.key].fits(&cell.value));
        if figure_columns.into_iter().any(differs) && is_known {
            let help =
                "if these are two tables, put each in a file of its own; if a key tells them apart, ask by it too";
            return Err(ClaimError::RepeatedRow(cell.value.clone()).at(cell.span).help(help));
        }
        Ok(())
    }
}

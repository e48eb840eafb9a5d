//! A table's rows as typed cells.

use super::cell::Cell;
use crate::output::table::Table;

impl Table {
    /// The rows of [`Table::rows`] as typed cells, one for each of the [columns](Table::columns).
    ///
    /// A sampled `probability`, `one_in`, `value` or `equity` is a [`Cell::Estimate`]. A sampled label or truth value is as any
    /// other, and only the row's `method` tells of the sample.
    ///
    /// ```
    /// use dealodds::{Cell, Options, Scenario};
    ///
    /// let text = r#"
    ///     deck = "poker"
    ///     deal = { hand = 5 }
    ///     table = [{ name = "hands", by = { category = "category(hand)" } }]
    /// "#;
    /// let tables = dealodds::run(&Scenario::parse("hands", text)?, &Options::new())?;
    /// let best = tables[0].typed_rows().last().unwrap();
    ///
    /// assert_eq!(tables[0].columns()[..2], ["category", "count"]);
    /// assert_eq!(best[..2], [Cell::Label("royal_flush".to_owned()), Cell::Integer(4.into())]);
    /// # Ok::<(), dealodds::Error>(())
    /// ```
    pub fn typed_rows(&self) -> impl Iterator<Item = Vec<Cell>> {
        self.cells().map(|row| row.into_iter().map(Cell::of_written).collect())
    }

    /// One column of [`Table::typed_rows`], or `None` if the table has no column of that name.
    pub fn typed_column(&self, name: &str) -> Option<impl Iterator<Item = Cell> + use<'_>> {
        let place = self.columns.iter().position(|column| column == name)?;
        Some(self.typed_rows().map(move |mut row| row.swap_remove(place)))
    }
}

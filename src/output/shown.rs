//! Views as the library hands them out, for a program that shows results to people.

use std::fmt;

use super::checks::{Confirmed, checks_view};
use super::table::Table;
use super::view::View;
use super::{report, terminal};
use crate::claims::{Check, Reading};

impl View {
    /// A table, with no more than `most_rows` of a scenario's rows.
    ///
    /// ```
    /// use dealodds::{Options, Scenario, View};
    ///
    /// let scenario = Scenario::parse("thirds", "table = [{ name = 'one', values = { third = '1 / 3' } }]")?;
    /// let view = View::of_table(&dealodds::run(&scenario, &Options::new())?[0], 10);
    ///
    /// assert!(view.to_string().contains("third  0.333333"));
    /// assert!(view.to_html().contains("<td>third</td>"));
    /// # Ok::<(), dealodds::Error>(())
    /// ```
    pub fn of_table(table: &Table, most_rows: usize) -> View {
        View::of(table, "", most_rows)
    }

    /// Verdicts, and how each published table was read. Where there are many, those that are simply confirmed are only counted.
    pub fn of_checks(checks: &[Check]) -> View {
        let mut view = checks_view("", checks, Confirmed::ListedBy("Going through the checks"));
        let readings = Reading::all_of(checks).into_iter().map(Reading::to_string).collect::<Vec<_>>();
        view.notes.splice(0..0, readings.iter().flat_map(|reading| reading.lines()).map(str::to_owned));
        view
    }

    /// A piece of HTML with no styles and no scripts. All text in it is escaped.
    pub fn to_html(&self) -> String {
        report::view(self)
    }
}

impl fmt::Display for View {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut bytes = Vec::new();
        terminal::write(self, &mut bytes).map_err(|_| fmt::Error)?;
        f.write_str(String::from_utf8_lossy(&bytes).trim_end())
    }
}

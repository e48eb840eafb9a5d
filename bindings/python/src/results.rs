//! Tables and verdicts as Python values.

use std::sync::Arc;

use dealodds::{Cell, Check, Reading, Verdict, View};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};

use crate::failure::without_panic;
use crate::work;

/// A table of 169 starting hands is still shown whole.
const SHOWN_ROWS: usize = 200;

/// A view in both forms, for a terminal and for a notebook.
#[derive(IntoPyObject)]
pub struct Shown {
    text: String,
    html: String,
}

impl Shown {
    fn of(view: &View) -> Shown {
        Shown { text: view.to_string(), html: view.to_html() }
    }

    pub fn of_several(views: &[View]) -> Shown {
        let texts: Vec<String> = views.iter().map(View::to_string).collect();
        Shown { text: texts.join("\n\n"), html: views.iter().map(View::to_html).collect() }
    }
}

#[pyclass(frozen, module = "dealodds._native")]
pub struct Table {
    table: Arc<dealodds::Table>,
    /// In these columns an exact number is a `Fraction` even if it is whole, so that its type does not depend on luck.
    fraction_columns: &'static [&'static str],
}

impl Table {
    pub fn of_scenario(table: dealodds::Table) -> Table {
        Table { table: Arc::new(table), fraction_columns: &["probability", "one_in", "value"] }
    }

    pub fn of_equity(table: dealodds::Table) -> Table {
        Table { table: Arc::new(table), fraction_columns: &["equity"] }
    }

    /// Its floats of open play are held as rounded numbers, and so stay floats.
    pub fn of_preference(table: dealodds::Table) -> Table {
        Table { table: Arc::new(table), fraction_columns: &["value", "vists"] }
    }
}

#[pymethods]
impl Table {
    fn name(&self) -> &str {
        self.table.name()
    }

    fn columns(&self) -> &[String] {
        self.table.columns()
    }

    fn rows<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyDict>>> {
        let columns = self.table.columns();
        let keys: Vec<_> = columns.iter().map(|column| PyString::new(py, column)).collect();
        without_panic(|| {
            let mut rows = Vec::new();
            for cells in self.table.typed_rows() {
                // There may be millions.
                py.check_signals()?;
                let row = PyDict::new(py);
                for (at, cell) in cells.into_iter().enumerate() {
                    let wants_fraction = self.fraction_columns.contains(&columns[at].as_str());
                    row.set_item(&keys[at], if wants_fraction { figure(py, cell)? } else { value(py, cell)? })?;
                }
                rows.push(row);
            }
            Ok(rows)
        })
    }

    fn csv(&self, py: Python<'_>) -> PyResult<String> {
        let table = Arc::clone(&self.table);
        work::plain(py, move || Ok(table.to_csv()))
    }

    fn shown(&self, py: Python<'_>) -> PyResult<Shown> {
        let table = Arc::clone(&self.table);
        work::plain(py, move || Ok(Shown::of(&View::of_table(&table, SHOWN_ROWS))))
    }
}

#[pyclass(frozen, module = "dealodds._native")]
pub struct Verdicts(pub Vec<Check>);

/// The fields of a `Check` of `_results.py`.
#[derive(IntoPyObject)]
struct CheckFields<'py> {
    scenario: String,
    claim: String,
    published: String,
    computed: Bound<'py, PyAny>,
    std_error: Option<f64>,
    verdict: String,
    passed: bool,
    method: Option<&'static str>,
    source: String,
    note: String,
}

/// The fields of a `Reading` of `_results.py`.
#[derive(IntoPyObject)]
struct ReadingFields {
    file: String,
    headers: Vec<String>,
    roles: Vec<String>,
    rows: Vec<Vec<String>>,
    figures: usize,
    checked: usize,
    summary: String,
}

#[pymethods]
impl Verdicts {
    fn readings(&self) -> Vec<ReadingFields> {
        let fields = |reading: &Reading| ReadingFields {
            file: reading.file().to_owned(),
            headers: reading.headers().to_vec(),
            roles: reading.roles().to_vec(),
            rows: reading.rows().to_vec(),
            figures: reading.figures(),
            checked: reading.checked(),
            summary: reading.summary(),
        };
        Reading::all_of(&self.0).into_iter().map(fields).collect()
    }

    fn checks<'py>(&self, py: Python<'py>) -> PyResult<Vec<CheckFields<'py>>> {
        let fields = |check: &Check| {
            let method = if check.is_sampled() { "sample" } else { "exact" };
            Ok(CheckFields {
                scenario: check.scenario().to_owned(),
                claim: check.name().to_owned(),
                published: check.published().to_owned(),
                computed: figure(py, check.value())?,
                std_error: check.std_error(),
                verdict: check.verdict().to_string(),
                passed: check.passed(),
                method: (check.verdict() != Verdict::Unchecked).then_some(method),
                source: check.source().unwrap_or_default().to_owned(),
                note: check.note(),
            })
        };
        without_panic(|| self.0.iter().map(fields).collect())
    }

    fn shown(&self) -> PyResult<Shown> {
        without_panic(|| Ok(Shown::of(&View::of_checks(&self.0))))
    }
}

/// As [`value`], but an exact number is always a `Fraction`.
pub fn figure(py: Python<'_>, cell: Cell) -> PyResult<Bound<'_, PyAny>> {
    match cell.to_fraction() {
        Some(fraction) => fraction.into_bound_py_any(py),
        None => value(py, cell),
    }
}

fn value(py: Python<'_>, cell: Cell) -> PyResult<Bound<'_, PyAny>> {
    match cell {
        Cell::Integer(integer) => integer.into_bound_py_any(py),
        Cell::Fraction(fraction) => fraction.into_bound_py_any(py),
        Cell::Label(label) => label.into_bound_py_any(py),
        Cell::Truth(truth) => truth.into_bound_py_any(py),
        // A float for a rounded or sampled number, and `None` for an empty cell.
        other => other.to_f64().into_bound_py_any(py),
    }
}

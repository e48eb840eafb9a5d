//! A scenario, and computing it.

use std::path::PathBuf;

use pyo3::prelude::*;

use crate::options::Options;
use crate::results::{Table, Verdicts};
use crate::{warnings, work};

/// It never changes, so that threads can share it: each change gives a new one.
#[pyclass(frozen, module = "dealodds._native")]
pub struct Scenario(pub dealodds::Scenario);

#[pymethods]
impl Scenario {
    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf) -> PyResult<Scenario> {
        work::plain(py, move || dealodds::Scenario::load(path)).map(Scenario)
    }

    #[staticmethod]
    fn parse(py: Python<'_>, name: String, text: String) -> PyResult<Scenario> {
        work::plain(py, move || dealodds::Scenario::parse(&name, &text)).map(Scenario)
    }

    fn name(&self) -> &str {
        self.0.name()
    }

    fn title(&self) -> Option<&str> {
        self.0.title()
    }

    fn side_files(&self) -> Vec<&str> {
        self.0.side_files()
    }

    fn deck_list_summary(&self, py: Python<'_>) -> PyResult<Option<String>> {
        let scenario = self.0.clone();
        work::plain(py, move || scenario.deck_list_summary())
    }

    fn with_file(&self, py: Python<'_>, path: String, contents: &[u8]) -> PyResult<Scenario> {
        let mut scenario = self.0.clone();
        let contents = contents.to_vec();
        work::plain(py, move || scenario.attach(&path, contents).map(|()| Scenario(scenario)))
    }

    /// The arguments are the fields of a `WrittenParameter` of `_writing.py`.
    fn with_parameter(
        &self,
        py: Python<'_>,
        name: String,
        toml: String,
        fraction: Option<String>,
    ) -> PyResult<Scenario> {
        let mut scenario = self.0.clone();
        work::plain(py, move || {
            scenario.assign(&name, &toml)?;
            if let Some(fraction) = fraction {
                scenario.set(&name, &fraction)?;
            }
            Ok(Scenario(scenario))
        })
    }

    fn run(&self, py: Python<'_>, options: Options<'_>) -> PyResult<Vec<Table>> {
        let scenario = self.0.clone();
        let tables = work::computing(&options, move |options| dealodds::run(&scenario, options))?;
        for table in &tables {
            let messages = table.warnings().iter().map(|warning| format!("{}: {warning}", table.name()));
            warnings::issue(py, messages.collect())?;
        }
        Ok(tables.into_iter().map(Table::of_scenario).collect())
    }

    fn verify(&self, options: Options<'_>) -> PyResult<Verdicts> {
        let scenario = self.0.clone();
        work::computing(&options, move |options| dealodds::verify(&scenario, options)).map(Verdicts)
    }
}

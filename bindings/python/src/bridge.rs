//! The double-dummy tricks of bridge deals.

use std::path::PathBuf;

use dealodds::bridge::SolveQuestion;
use pyo3::prelude::*;

use crate::options::Options;
use crate::results::Table;
use crate::work;

#[pyfunction]
pub fn solve_bridge(hands: [String; 4], options: Options<'_>) -> PyResult<Table> {
    let answer = work::computing(&options, move |options| {
        SolveQuestion::new(hands.each_ref().map(String::as_str))?.answer(options)
    })?;
    Ok(Table::of_scenario(answer.table()))
}

#[pyfunction]
pub fn solve_pbn(path: PathBuf, options: Options<'_>) -> PyResult<Table> {
    let answer = work::computing(&options, move |options| SolveQuestion::load(path)?.answer(options))?;
    Ok(Table::of_scenario(answer.table()))
}

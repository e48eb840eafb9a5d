//! The module `dealodds._native`. It takes text and plain values; the Python package beside it words the rest.
//! `dealodds/_native.pyi` has its types.

mod bridge;
mod failure;
mod hints;
mod options;
mod preference;
mod questions;
mod results;
mod scenario;
mod warnings;
mod work;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use std::ffi::OsString;
    use std::panic;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::bridge::{solve_bridge, solve_pbn};
    #[pymodule_export]
    use crate::preference::{bid, declare, solve, talons};
    #[pymodule_export]
    use crate::questions::{ask, equity};
    #[pymodule_export]
    use crate::results::{Table, Verdicts};
    #[pymodule_export]
    use crate::scenario::Scenario;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// That of any Rust program. Python's own would be 1, which says that a claim failed.
    const STATUS_AFTER_PANIC: u8 = 101;

    #[pyfunction]
    fn command_line(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
        py.detach(|| panic::catch_unwind(|| dealodds::command_line_with(arguments)).unwrap_or(STATUS_AFTER_PANIC))
    }
}

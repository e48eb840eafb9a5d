//! Errors and panics as Python exceptions.

use std::any::Any;
use std::panic::{self, AssertUnwindSafe};

use dealodds::{Error, ErrorKind};
use pyo3::exceptions::{PyKeyboardInterrupt, PyOSError};
use pyo3::import_exception;
use pyo3::prelude::*;

use crate::hints;

import_exception!(dealodds._messages, InputError);
import_exception!(dealodds._messages, InternalError);

pub fn exception(error: Error) -> PyErr {
    match error.kind() {
        ErrorKind::Input => InputError::new_err(error.worded(hints::with_arguments).to_string()),
        ErrorKind::Interrupted => PyKeyboardInterrupt::new_err(()),
        _ => PyOSError::new_err(error.to_string()),
    }
}

/// Left to PyO3, a panic would be an exception that `except Exception` does not catch.
pub fn without_panic<T>(work: impl FnOnce() -> PyResult<T>) -> PyResult<T> {
    panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| Err(exception_of_panic(&*panic)))
}

fn exception_of_panic(panic: &(dyn Any + Send)) -> PyErr {
    let formatted = panic.downcast_ref::<String>().map(String::as_str);
    let cause = formatted.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no cause is known");
    InternalError::new_err(format!("this is a fault in dealodds, not in your input: {cause}"))
}

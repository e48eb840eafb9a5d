//! Turns the warnings that the library logs into Python's.
//!
//! The library logs on the thread that called it, and each call has a thread of its own. So a warning is kept by thread,
//! and reaches no other call.

use std::cell::RefCell;

use pyo3::prelude::*;

thread_local! {
    /// This thread does not hold the GIL, so its warnings wait here for the caller's.
    static LOGGED: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

/// This is not done on import, since the `dealodds` command sets a logger of its own.
pub fn collect() {
    dealodds::on_warning(|warning| LOGGED.with_borrow_mut(|logged| logged.push(warning)));
}

pub fn take_from_this_thread() -> Vec<String> {
    LOGGED.take()
}

pub fn issue(py: Python<'_>, messages: Vec<String>) -> PyResult<()> {
    if !messages.is_empty() {
        py.import("dealodds._messages")?.call_method1("warn", (messages,))?;
    }
    Ok(())
}

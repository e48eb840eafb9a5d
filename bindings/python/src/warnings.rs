//! Turns the warnings that the library logs into Python's.
//!
//! The library logs on the thread that called it, and each call has a thread of its own. So a warning is kept by thread,
//! and reaches no other call.

use std::cell::RefCell;

use log::{Level, LevelFilter, Log, Metadata, Record};
use pyo3::prelude::*;

thread_local! {
    /// This thread does not hold the GIL, so its warnings wait here for the caller's.
    static LOGGED: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

struct Logger;

impl Log for Logger {
    fn enabled(&self, metadata: &Metadata) -> bool {
        metadata.level() <= Level::Warn && metadata.target().starts_with("dealodds")
    }

    fn log(&self, record: &Record) {
        if self.enabled(record.metadata()) {
            let message = record.args().to_string();
            LOGGED.with_borrow_mut(|logged| logged.push(message));
        }
    }

    fn flush(&self) {}
}

/// This is not done on import, since the `dealodds` command sets a logger of its own.
pub fn collect() {
    if log::set_logger(&Logger).is_ok() {
        log::set_max_level(LevelFilter::Warn);
    }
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

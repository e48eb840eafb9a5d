//! Shows the warnings that the library logs.

use std::collections::BTreeSet;
use std::sync::Mutex;

use log::{Level, LevelFilter, Log, Metadata, Record};

use super::console::say;
use crate::output::terminal::printable;

struct Warnings {
    /// Several claims may read one file, and once is enough to hear of it.
    shown: Mutex<BTreeSet<String>>,
}

/// From now on each warning is written to standard error.
pub fn show() {
    static WARNINGS: Warnings = Warnings { shown: Mutex::new(BTreeSet::new()) };
    // A program that has set a logger of its own gets the warnings there.
    if log::set_logger(&WARNINGS).is_ok() {
        log::set_max_level(LevelFilter::Warn);
    }
}

impl Log for Warnings {
    fn enabled(&self, metadata: &Metadata) -> bool {
        metadata.level() <= Level::Warn && metadata.target().starts_with(env!("CARGO_CRATE_NAME"))
    }

    fn log(&self, record: &Record) {
        if !self.enabled(record.metadata()) {
            return;
        }
        let line = printable(&format!("warning: {}", record.args()));
        let mut shown = self.shown.lock().expect("no panic while a warning is shown");
        if shown.insert(line.clone()) {
            say(&line);
        }
    }

    fn flush(&self) {}
}

//! Hands the warnings that the library logs to the page.

use log::{Level, LevelFilter, Log, Metadata, Record};

use crate::host;

struct Logger;

impl Log for Logger {
    fn enabled(&self, metadata: &Metadata) -> bool {
        metadata.level() <= Level::Warn && metadata.target().starts_with("dealodds")
    }

    fn log(&self, record: &Record) {
        if self.enabled(record.metadata()) {
            host::say(&format!("warning: {}", record.args()));
        }
    }

    fn flush(&self) {}
}

pub fn forward() {
    if log::set_logger(&Logger).is_ok() {
        log::set_max_level(LevelFilter::Warn);
    }
}

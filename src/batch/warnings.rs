//! Hands the warnings that the library logs to a program that has no logger of its own.

use std::sync::OnceLock;

use log::{Level, LevelFilter, Log, Metadata, Record};

/// From now on `show` gets each warning that this crate logs, on the thread that logs it.
///
/// It sets the logger of the [`log`] crate. If the process has one already, the warnings go on to reach that.
pub fn on_warning(show: fn(String)) {
    static LOGGER: OnceLock<Logger> = OnceLock::new();
    if log::set_logger(LOGGER.get_or_init(|| Logger { show })).is_ok() {
        log::set_max_level(LevelFilter::Warn);
    }
}

struct Logger {
    show: fn(String),
}

impl Log for Logger {
    fn enabled(&self, metadata: &Metadata) -> bool {
        metadata.level() <= Level::Warn && metadata.target().starts_with(env!("CARGO_CRATE_NAME"))
    }

    fn log(&self, record: &Record) {
        if self.enabled(record.metadata()) {
            (self.show)(record.args().to_string());
        }
    }

    fn flush(&self) {}
}

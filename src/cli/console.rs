//! Standard output for results, standard error for messages, and the exit status.

use std::collections::BTreeSet;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;
use std::sync::{LazyLock, Mutex};

use clap::ColorChoice;
use indicatif::MultiProgress;

use super::format::Format;
use super::hints;
use crate::base::error::{Error, ErrorKind};
use crate::claims::{Check, Reading};
use crate::output::{Table, View, checks_table, csv, json, markdown, terminal};

/// The progress bars of the tables and claims that are under way. They make room for whatever else is printed.
pub static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// The highest wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Done = 0,
    ClaimFailed = 1,
    BadInput = 2,
    MachineFailure = 3,
    Interrupted = 130,
}

pub struct Console {
    status: Status,
    is_open: bool,
}

/// Such a terminal, as in an editor's shell, shows escape codes as they are.
fn is_dumb_terminal() -> bool {
    std::env::var_os("TERM").is_some_and(|name| name == "dumb")
}

pub fn wants_colour() -> bool {
    let is_unwanted = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
    io::stderr().is_terminal() && !is_dumb_terminal() && !is_unwanted
}

/// Left to itself, clap colours even a dumb terminal if the variable `CI` or `CLICOLOR` is set.
pub fn colour_of_help() -> ColorChoice {
    if is_dumb_terminal() { ColorChoice::Never } else { ColorChoice::Auto }
}

/// A message that cannot be written is not worth stopping for.
pub fn say(message: &str) {
    let _ = BARS.suspend(|| writeln!(io::stderr(), "{message}"));
}

/// Several claims may read one file, and once is enough to hear of it.
pub fn warn_once(warning: String) {
    static SHOWN: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    let line = terminal::printable(&format!("warning: {warning}"));
    let mut shown = SHOWN.lock().expect("no panic while a warning is shown");
    if shown.insert(line.clone()) {
        say(&line);
    }
}

impl Console {
    pub fn new() -> Console {
        Console { status: Status::Done, is_open: true }
    }

    fn raise(&mut self, status: Status) {
        self.status = self.status.max(status);
    }

    pub fn fail(&mut self, error: &Error) {
        say(&error.clone().worded(hints::with_flags).render(wants_colour()));
        self.raise(match error.kind() {
            ErrorKind::Input => Status::BadInput,
            ErrorKind::Machine => Status::MachineFailure,
            ErrorKind::Interrupted => Status::Interrupted,
        });
    }

    pub fn warn(&self, subject: &str, table: &Table) {
        table
            .warnings()
            .iter()
            .for_each(|warning| say(&terminal::printable(&format!("warning: {subject}: {warning}"))));
    }

    /// Says how each published table was read, where that was not plain from our own column names.
    pub fn say_readings(&self, checks: &[Check]) {
        for reading in Reading::all_of(checks) {
            reading.to_string().lines().for_each(|line| say(&terminal::printable(line)));
        }
    }

    /// Verdicts for a program. How much of each table was checked is for people, and so goes to standard error.
    pub fn print_checks(&mut self, format: Format, checks: &[&Check], is_quiet: bool) {
        self.print_table(format, &checks_table(checks.iter().copied()));
        for reading in Reading::all_of(checks.iter().copied()).into_iter().filter(|_| !is_quiet) {
            say(&terminal::printable(&reading.summary()));
        }
    }

    pub fn sum_up_claims<'a>(&mut self, checks: impl IntoIterator<Item = &'a Check>, is_quiet: bool) {
        let (all, passed) =
            checks.into_iter().fold((0, 0), |(all, passed), check| (all + 1, passed + usize::from(check.passed())));
        if passed < all {
            self.raise(Status::ClaimFailed);
        }
        if passed < all || (all > 0 && !is_quiet) {
            say(&format!("{passed} of {all} claims passed."));
        }
    }

    /// When the reader has gone, as `head` does, printing stops quietly and the files are still written.
    pub fn print(&mut self, content: impl FnOnce(&mut dyn Write) -> io::Result<()>) {
        if !self.is_open {
            return;
        }
        let mut out = BufWriter::new(io::stdout().lock());
        if let Err(cause) = BARS.suspend(|| content(&mut out).and_then(|()| out.flush())) {
            self.is_open = false;
            if cause.kind() != io::ErrorKind::BrokenPipe {
                self.fail(&Error::writing(Path::new("standard output"), cause));
            }
        }
    }

    pub fn print_view(&mut self, format: Format, view: &View) {
        self.print(
            |out| if format == Format::Markdown { markdown::write(view, out) } else { terminal::write(view, out) },
        );
    }

    /// The whole output of a command that has one table.
    pub fn print_table(&mut self, format: Format, table: &Table) {
        match format {
            Format::Csv => self.print(|out| csv::write(table, out)),
            Format::Json => self.print(|out| json::write([(table.name(), table)], out)),
            Format::Table | Format::Markdown => self.print_view(format, &View::of(table, "", usize::MAX)),
        }
    }

    pub fn exit_status(&self) -> u8 {
        self.status as u8
    }
}

//! `claims.csv`: the verdicts of the last run.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use ::csv::{Reader, StringRecord};
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::files::stage;
use super::inputs::{Inputs, OTHER_FOLDER, resolved};
use super::verification::not_checked;
use crate::base::error::{BadInput, Result};
use crate::claims::{Check, Verdict};
use crate::output::{Cell, checks_table, csv};

/// Checks are made into rows so many at a time, so that a large table is not held twice.
const CHECKS_AT_A_TIME: usize = 256;
/// The letters that our header starts with, whatever separator, quotes or encoding a spreadsheet has saved it with.
const HEADER_LETTERS: &[u8] = b"scenarioclaimpublishedcomputed";
/// Enough of a file to hold those.
const HEADER_BYTES: u64 = 200;

#[derive(Debug, thiserror::Error)]
#[error("writing {} would overwrite a file that holds something other than verdicts", .0.display())]
struct NotVerdicts(PathBuf);

impl BadInput for NotVerdicts {}

pub struct ClaimsFile {
    path: PathBuf,
}

impl ClaimsFile {
    /// The file in the folder `out`. It is refused if an input or any other table has that name, since a published table
    /// may belong to a scenario that is not in this run.
    pub fn reserve(out: &Path, inputs: &Inputs) -> Result<ClaimsFile> {
        let path = out.join("claims.csv");
        inputs.protect_from([path.clone()], OTHER_FOLDER)?;
        if holds_something_else(&resolved(&path)) {
            return Err(NotVerdicts(path).error().help(format!("{OTHER_FOLDER}, or move the file away")));
        }
        Ok(ClaimsFile { path })
    }

    /// Replaces the file with `checks`, and with the earlier rows of the scenarios that `failed` to give any, marked as not
    /// checked. If there are no checks at all, it only marks those rows. `failed` has names and causes.
    pub fn write<'a>(&self, checks: impl IntoIterator<Item = &'a Check>, failed: &[(String, String)]) -> Result<()> {
        let checks = checks.into_iter().collect_vec();
        let checked: FxHashSet<&str> = checks.iter().map(|check| check.scenario()).collect();
        let failed = failed.iter().filter(|(name, _)| !checked.contains(name.as_str())).collect_vec();
        let columns = checks_table([]).columns().to_vec();

        let earlier = if failed.is_empty() { EarlierRows::default() } else { EarlierRows::read(&self.path) };
        let mut kept = Vec::new();
        let mut has_marked = false;
        for row in &earlier.rows {
            if let Some((_, cause)) = failed.iter().find(|(name, _)| earlier.is_of_scenario(row, name)) {
                kept.push(columns.iter().map(|column| earlier.unchecked_cell(row, column, cause)).collect());
                has_marked = true;
            } else if checks.is_empty() {
                kept.push(columns.iter().map(|column| Cell::text(earlier.field(row, column))).collect());
            }
        }
        if checks.is_empty() && !has_marked {
            return Ok(());
        }

        let rows_of = |checks: &[&Check]| checks_table(checks.iter().copied()).cells().collect_vec();
        let rows = checks.chunks(CHECKS_AT_A_TIME).flat_map(rows_of).chain(kept);
        stage(&self.path, |file| csv::write_rows(Some(&columns), rows, file))?.commit()
    }
}

fn holds_something_else(path: &Path) -> bool {
    let mut start = Vec::new();
    let is_read =
        path.is_file() && File::open(path).and_then(|file| file.take(HEADER_BYTES).read_to_end(&mut start)).is_ok();
    let letters = start.iter().copied().filter(u8::is_ascii_alphabetic).collect_vec();
    is_read && !start.is_empty() && !letters.starts_with(HEADER_LETTERS)
}

/// What the file holds before it is replaced.
#[derive(Default)]
struct EarlierRows {
    header: StringRecord,
    rows: Vec<StringRecord>,
}

impl EarlierRows {
    /// A file that is missing, or cannot be read, has none.
    fn read(path: &Path) -> EarlierRows {
        let Ok(mut reader) = Reader::from_path(path) else { return EarlierRows::default() };
        let header = reader.headers().cloned().unwrap_or_default();
        EarlierRows { header, rows: reader.into_records().map_while(Result::ok).collect() }
    }

    fn field<'a>(&self, row: &'a StringRecord, column: &str) -> &'a str {
        let place = self.header.iter().position(|name| name == column);
        place.and_then(|place| row.get(place)).unwrap_or_default()
    }

    /// A name that starts like a formula was written with an apostrophe in front.
    fn is_of_scenario(&self, row: &StringRecord, name: &str) -> bool {
        let written = self.field(row, "scenario");
        !name.is_empty() && (written == name || written.strip_prefix('\'') == Some(name))
    }

    /// The row still says which figure it is about, and nothing of what was once computed.
    fn unchecked_cell(&self, row: &StringRecord, column: &str, cause: &str) -> Cell {
        match column {
            "scenario" | "claim" | "published" | "source" => Cell::text(self.field(row, column)),
            "verdict" => Cell::text(Verdict::Unchecked.to_string()),
            "passed" => Cell::Truth(false),
            "note" => Cell::text(not_checked(cause)),
            _ => Cell::Empty,
        }
    }
}

//! What long runs cost beyond the computing: checkpoints, and growth with the size of a batch.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::harness::{Row, race, time};

pub const ROWS: &[Row] = &[
    ("batch with checkpoints", checkpoints),
    ("batch of ten times the samples", || tenfold(50_000_000, 1, 1, [10, 1, 1])),
    ("batch of ten times the sweep points", || tenfold(1000, 2000, 1, [1, 10, 1])),
    ("batch of ten times the scenario files", || tenfold(1000, 1, 50, [1, 1, 10])),
];

/// Runs the program on a new folder of scenarios, and checks the size of the last table.
fn run(samples: usize, points: usize, files: usize, writes_files: bool) {
    let folder = tempfile::tempdir().unwrap();
    let text = format!(
        "deck = 'poker'\nparams.k = {{ from = 1, to = {points} }}\ndeal.hand = 7\nrun = {{ method = 'sample', samples = {samples} }}\n\
         table = [{{ name = 't', values.p = 'P(strength(hand) > k)' }}]"
    );
    (0..files).for_each(|file| fs::write(folder.path().join(format!("{file}.toml")), &text).unwrap());
    let flags: &[&str] = if writes_files { &["--out", "out"] } else { &["--table", "t", "--format", "csv"] };
    let output = Command::new(env!("CARGO_BIN_EXE_dealodds"))
        .current_dir(&folder)
        .args(["run", ".", "--quiet"])
        .args(flags)
        .output()
        .unwrap();
    let written = fs::read(folder.path().join(Path::new("out").join(format!("{}/t.csv", files - 1))));
    let table = String::from_utf8(written.unwrap_or(output.stdout)).unwrap();
    assert!(
        output.status.success()
            && table.lines().count() == points + 1
            && table.ends_with(&format!(",{samples},sample\n"))
    );
}

fn checkpoints() -> String {
    let [with, without] = race(|| run(5_000_000_000, 1, 1, true), || run(5_000_000_000, 1, 1, false));
    format!("{} | no files | {} | {:+.1}% time", time(with), time(without), 100.0 * (with / without - 1.0))
}

fn tenfold(samples: usize, points: usize, files: usize, [a, b, c]: [usize; 3]) -> String {
    let [large, small] = race(|| run(samples * a, points * b, files * c, true), || run(samples, points, files, true));
    format!("{} | a tenth of it | {} | {:.1}× the time", time(large), time(small), large / small)
}

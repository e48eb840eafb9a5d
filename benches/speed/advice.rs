//! `bid` and `declare` on two threads, as whole processes.

use std::process::Command;

use crate::harness::{Row, best_time, time};

pub const ROWS: &[Row] = &[
    ("advice by default, a clear game", || call("A7.AJ9.T.AKJ8", "bid")),
    ("advice by default, a clear pass", || call("J97.K8.QT8.97", "pass")),
    ("advice by default, a close game", || call("AQ97.KQ8.A7.8", "bid")),
    ("advice by default, a flat misère", || call("879.87Q.7J.T7", "misere")),
    // The values to expect are those of an earlier sampler, which tried more choices on more layouts.
    ("advice by open play, five tricks", || bid("A7.AJ9.T.AKJ8 --play --seat second", "expected_value", 16.4)),
    ("advice by open play, four tricks", || bid("AJ97.KQ8.K7.A --play --seat first", "expected_value", 5.3)),
    ("advice by open play, two tricks", || bid("KT7.Q98.AJ8.9 --play --seat third", "expected_value", -49.3)),
    // From tests/data/misere_bids.csv.
    ("advice on a misère and a game", || bid("789TJQK.7.7.Q --play --seat third", "misere_value", 14.7)),
    ("advice after the talon", declare),
];

/// In vists. The choices are only nearly best, and both figures are sampled.
const TOLERANCE: f64 = 1.5;

fn row_of(command: &str, check: impl Fn(&str)) -> String {
    let seconds = best_time(&mut || {
        let words = command.split(' ').chain(["--threads", "2", "--quiet", "--format", "csv"]);
        let output = Command::new(env!("CARGO_BIN_EXE_dealodds")).args(words).output().unwrap();
        check(&String::from_utf8(output.stdout).unwrap());
    });
    format!("{} | | |", time(seconds))
}

fn bid(arguments: &str, name: &str, expected: f64) -> String {
    row_of(&format!("bid {arguments}"), |csv| {
        let row = csv.lines().find(|row| row.split(',').nth(1) == Some(name)).unwrap();
        let value: f64 = row.split(',').nth(2).unwrap().parse().unwrap();
        assert!((value - expected).abs() < TOLERANCE, "{row}");
    })
}

fn call(hand: &str, expected: &str) -> String {
    row_of(&format!("bid {hand}"), |csv| assert!(csv.contains(&format!("\nadvice,{expected},")), "{csv}"))
}

fn declare() -> String {
    row_of("declare A7.AJ9.T87.AKJ8 --seat second", |csv| {
        assert!(csv.lines().nth(1).unwrap().starts_with("♦87,hearts,6,"))
    })
}

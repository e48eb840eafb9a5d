//! The scenarios under `scenarios/`. `scripts/regenerate --check` runs and verifies them all, against `results/`.

use std::collections::HashMap;
use std::fs;

use itertools::Itertools;

use crate::support::{Csv, Folder, Outcome, Row, number, project, toml_files};

const SAMPLES: f64 = 20_000.0;
/// Over the thousands of rows compared, chance alone seldom goes beyond four standard errors.
const TOLERATED_ERRORS: f64 = 5.0;

#[test]
fn the_claims_of_a_scenario_for_each_publication_pass() {
    let folder = Folder::new();
    let scenarios = ["poker/accordion", "poker/nicknames", "preference/clean_games", "preference/talon_hand"]
        .map(|name| project(&format!("scenarios/{name}.toml")));
    Outcome::of(folder.command("verify --out o").args(scenarios)).exits(0);
    let claims = folder.csv("o/claims.csv");
    assert!(claims.rows.iter().all(|row| row["passed"] == "true"));
    assert!(claims.rows.iter().any(|row| row["verdict"] == "contradicted" && row["note"].contains("model")));
}

#[test]
fn one_changed_figure_fails() {
    let scenario = fs::read_to_string(project("scenarios/poker/accordion.toml")).unwrap();
    let folder = Folder::with(&scenario.replace("0.165657", "0.166657"));
    folder.run("verify s.toml").exits(1);
    let mut failed = folder.csv("results/claims.csv");
    failed.rows.retain(|row| row["passed"] == "false");
    assert_eq!(failed.pick("claim verdict"), ["first_tie contradicted"]);
}

fn by_key(table: &Csv) -> HashMap<Vec<&String>, &Row> {
    let keys = table.header.iter().take_while(|column| !["count", "value"].contains(&column.as_str())).collect_vec();
    table.rows.iter().map(|row| (keys.iter().map(|&key| &row[key]).collect(), row)).collect()
}

/// How many rows could be compared.
fn compare(counted: &Csv, sampled: &Csv, title: &str) -> usize {
    let (counted, sampled) = (by_key(counted), by_key(sampled));
    let mut compared = 0;
    for (key, exact) in counted.iter().filter(|(_, row)| row["method"] == "exact") {
        let sample = sampled.get(key);
        if exact.contains_key("probability") {
            // Bernstein's bound, which also holds for rare keys, and for members of one deal that go together.
            let (p, seen) = (number(exact, "probability"), sample.map_or(0.0, |row| number(row, "probability")));
            let reach = TOLERATED_ERRORS * (p * (1.0 - p) / SAMPLES).sqrt() + TOLERATED_ERRORS.powi(2) / 3.0 / SAMPLES;
            assert!((seen - p).abs() <= reach, "{title} {key:?}: {seen} against {p}");
            compared += 1;
        } else if let Some(sample) = sample.filter(|row| !row["std_error"].is_empty()) {
            let (value, error) = (number(sample, "value"), number(sample, "std_error"));
            let truth = number(exact, "value");
            // An error that is a large part of the value rests on too few hits to be trusted itself.
            if error < value.abs() / 10.0 {
                assert!((value - truth).abs() <= TOLERATED_ERRORS * error, "{title} {key:?}: {value} against {truth}");
                compared += 1;
            }
        }
    }
    if counted.values().all(|row| row["method"] == "exact") {
        assert_eq!(sampled.keys().find(|key| !counted.contains_key(*key)), None, "{title}: an impossible key");
    }
    compared
}

#[test]
#[ignore = "slow"]
fn sampling_agrees_with_counting_on_every_table() {
    let mut compared = 0;
    for path in toml_files("scenarios") {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let files = project(&format!("results/{name}")).read_dir().into_iter().flatten();
        let files = files.map(|file| file.unwrap().file_name().into_string().unwrap());
        let mut counted = Vec::new();
        for title in files.filter(|file| file.ends_with(".csv")).map(|file| format!("{name}/{file}")) {
            counted.push((Csv::parse(&fs::read_to_string(project("results").join(&title)).unwrap()), title));
        }
        if counted.iter().flat_map(|(table, _)| &table.rows).all(|row| row["method"] != "exact") {
            continue;
        }

        let folder = Folder::new();
        Outcome::of(folder.command(&format!("run --method sample --samples {SAMPLES}")).arg(&path)).exits(0);
        for (table, title) in counted {
            compared += compare(&table, &folder.csv(&format!("results/{title}")), &title);
        }
    }
    assert!(compared >= 100, "only {compared} rows were compared");
}

//! Over many seeds, 95% intervals hold the exact value 95% of the time.

use itertools::Itertools;

use crate::support::{Folder, ask, number};

const SEEDS: usize = 400;
/// 380 and three and a half of its standard deviations, sqrt(400 * 0.95 * 0.05), each way.
const COVERING: std::ops::RangeInclusive<usize> = 365..=395;

const SCENARIO: &str = "
deck = { ranks = 'J Q K A' }
deal = { a = 3, b = 3 }

[[table]]
name = 'frequencies'
by = { spades = 'min(len(a & spades), 2)' }

[[table]]
name = 'values'
[table.values]
conditional = 'P(hcp(a) > 8 | hcp(b) < 7)'
mean = 'E(hcp(a))'
conditional_mean = 'E(hcp(a) | len(b & aces) > 0)'
deviation = 'sd(hcp(a))'
one_in = '1 / P(hcp(a) > 8)'
nested_ratio = 'P(hcp(a) > 8) / P(hcp(a) > 7)'
opposed_difference = 'E(hcp(a)) - E(hcp(b))'
hands = 'deals(hcp(a) > 8)'

[[table]]
name = 'given'
given = 'hcp(a) > 8'
values = { all = 'deals()', some = 'deals(hcp(b) > 6)', part = 'P(hcp(b) > 6)' }

# The members overlap, so to take them for independent trials would make the intervals too narrow.
[[table]]
name = 'each'
each = { hand = ['a', 'a', 'a + b'] }
by = { strong = 'hcp(hand) > 8' }

[[table]]
name = 'each_values'
each = { hand = ['a', 'a', 'b'] }
values = { mean = 'E(hcp(hand))', conditional = 'P(hcp(hand) > 8 | len(hand & aces) > 0)' }

[[table]]
name = 'quantiles'
values = { median = 'quantile(hcp(a) / hcp(b), 0.5)', upper = 'quantile(hcp(a) - hcp(b) / 11, 0.9)' }
";

#[test]
fn intervals_cover_the_exact_value_as_often_as_they_should() {
    let tables = ["frequencies", "values", "given", "each", "each_values", "quantiles"];
    // With --set no files are written, and so none has to be synced.
    let folder = Folder::with(&format!("params = {{ unused = 0 }}{SCENARIO}"));
    let run = |flags: &str| -> serde_json::Value {
        let words = format!("run s.toml --set unused=0 --format json --threads 1 {flags}");
        serde_json::from_str(&folder.run(&words).exits(0).out).unwrap()
    };
    let exact = run("--method exact");
    let samples = (1..=SEEDS).map(|seed| run(&format!("--method sample --samples 2000 --seed {seed}"))).collect_vec();
    for table in tables {
        for (at, row) in exact[table].as_array().unwrap().iter().enumerate() {
            let figure = |cell: &serde_json::Value| cell.as_f64().or_else(|| cell.as_str()?.parse().ok()).unwrap();
            let truth = figure(row.get("value").unwrap_or(&row["probability"]));
            let covers = |row: &&serde_json::Value| (figure(&row["ci_low"])..=figure(&row["ci_high"])).contains(&truth);
            let covering = samples.iter().map(|sample| &sample[table][at]).filter(covers).count();
            // Values tie, so an interval between order statistics can only promise at least 95%.
            let expected = if table == "quantiles" { *COVERING.start()..=SEEDS } else { COVERING };
            assert!(expected.contains(&covering), "{table}: {covering} of {SEEDS} cover {row}");
        }
    }
}

const SAMPLED: &str = "--deck poker --deal hand=2 --method sample --samples 1000";

#[test]
fn a_proportion_has_the_binomial_error_and_wilsons_interval() {
    let rows = ask(SAMPLED, &["P(hcp(hand) > 2)", "P(hcp(hand) > 8)"]).csv().rows;
    let (p, z) = (number(&rows[0], "value"), 1.959_963_984_540_054_f64);
    assert!((number(&rows[0], "std_error") - (p * (1.0 - p) / 1000.0).sqrt()).abs() < 1e-12);
    // Its ends are the probabilities from which the sample lies exactly z standard errors away.
    for end in ["ci_low", "ci_high"].map(|column| number(&rows[0], column)) {
        assert!(((p - end).abs() / (end * (1.0 - end) / 1000.0).sqrt() - z).abs() < 1e-9);
    }
    assert_eq!((rows[1]["value"].as_str(), rows[1]["std_error"].as_str()), ("0", ""));
    assert!((number(&rows[1], "ci_high") - z * z / (1000.0 + z * z)).abs() < 1e-12);
}

#[test]
fn an_error_that_the_sample_cannot_tell_is_left_empty() {
    let seen = number(&ask(SAMPLED, &["E(hcp(hand))"]).csv().rows[0], "value");
    let beside_a_jump = format!("E(hcp(hand)) + floor(E(hcp(hand)) - {seen} + 0.01)");
    let answer = ask(SAMPLED, &["E(len(hand))", "quantile(hcp(hand), 1)", &beside_a_jump]).csv();
    assert_eq!(answer.pick("std_error ci_low ci_high"), ["  "; 3]);
}

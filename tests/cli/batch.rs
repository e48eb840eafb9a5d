//! Several files in one run, the results folder and the exit status.

use num_bigint::BigInt;

use crate::support::{ACES_TABLE, Folder, TWO_CARDS};

const DIVIDES_BY_ZERO: &str = "[[table]]\nname = 'u'\nby = { x = '1 / len(hand & aces)' }\n";

fn good() -> String {
    format!("{TWO_CARDS}{ACES_TABLE}")
}

fn claim(published: &str) -> String {
    format!("{TWO_CARDS}[[claim]]\nname = 'c'\nvalue = 'deals()'\npublished = '{published}'\n")
}

#[test]
fn a_scenario_writes_to_one_place_however_it_is_reached() {
    let folder = Folder::new();
    folder.write("a/deep/b.toml", good());
    for (at, paths) in ["a", "a/deep/b.toml", "a ./a/deep/../deep/b.toml"].into_iter().enumerate() {
        folder.run(&format!("run {paths} --out o{at}")).exits(0);
        assert_eq!(folder.csv(&format!("o{at}/b/t.csv")).pick("count"), ["1128", "192", "6"]);
    }
}

#[test]
fn two_scenarios_of_one_name_are_refused() {
    let folder = Folder::new();
    folder.write("a/s.toml", good());
    folder.write("b/s.toml", good());
    folder.run("run a b").exits(2).says("rename one");
    assert!(!folder.path("results").exists());
}

#[test]
fn a_failure_leaves_earlier_results_whole() {
    let folder = Folder::with(&good());
    folder.run("run s.toml").exits(0);
    let files = || ["t.csv", "run.json"].map(|name| folder.read(&format!("results/s/{name}")));
    let before = files();
    // The first table changes and can be computed; the second fails only once deals are seen.
    folder.write("s.toml", good().replace("= 2", "= 3") + DIVIDES_BY_ZERO);
    folder.run("run s.toml").exits(2).says("division by zero");
    assert_eq!(files(), before);
    assert_eq!(folder.path("results/s").read_dir().unwrap().count(), 2);
}

#[test]
fn a_bad_file_does_not_stop_the_others() {
    let folder = Folder::new();
    folder.write("in/a.toml", "deck = ");
    folder.write("in/b.toml", good() + DIVIDES_BY_ZERO);
    folder.write("in/c.toml", good());
    folder.run("run missing.toml in").exits(2).says("missing.toml").says("a.toml").says("b.toml");
    assert_eq!(folder.csv("results/c/t.csv").pick("count"), ["1128", "192", "6"]);
}

#[test]
fn the_highest_status_wins() {
    let folder = Folder::with(&claim("1326"));
    folder.write("wrong.toml", claim("1327"));
    folder.write("bad.toml", "deck = ");
    folder.run("verify wrong.toml s.toml").exits(1);
    folder.run("verify bad.toml wrong.toml s.toml").exits(2);
    assert_eq!(folder.csv("results/claims.csv").pick("scenario passed"), ["wrong false", "s true"]);
}

#[test]
fn results_that_cannot_be_written_fail_the_run() {
    let folder = Folder::with(&good());
    folder.write("taken", "a file");
    let outcome = folder.run("run s.toml --out taken").says("taken");
    assert!(matches!(outcome.status, Some(2 | 3)), "{outcome:?}");
    assert_eq!(folder.read("taken"), "a file");
}

#[test]
fn plan_checks_the_files_and_writes_nothing() {
    let folder = Folder::with(&good());
    assert_eq!(folder.run("plan s.toml --format csv").csv().pick("name method"), ["t exact"]);
    assert_eq!(folder.run("plan s.toml --format csv --method sample").csv().pick("name method"), ["t sample"]);
    folder.write("s.toml", good().replace("len(hand & aces)", "hand + 1"));
    folder.run("plan s.toml").exits(2).says("s.toml:5:");
    assert!(!folder.path("results").exists());
}

#[test]
fn the_record_of_a_run_says_how_to_repeat_it() {
    let folder = Folder::with(&good());
    let record = || {
        folder.run("run s.toml --method sample --samples 100 --seed 7 --rng chacha").exits(0);
        serde_json::from_str::<serde_json::Value>(&folder.read("results/s/run.json")).unwrap()
    };
    let first = record();
    assert_eq!((first["seed"].as_u64(), first["generator"].as_str()), (Some(7), Some("chacha")));
    assert_eq!(first["version"], env!("CARGO_PKG_VERSION"));
    assert!(first["stream"].is_u64() && first["tables"]["t"]["plan"].is_array());
    folder.write("s.toml", good().replace("= 2", "= 3"));
    assert_ne!(record()["scenario_hash"], first["scenario_hash"]);
}

#[test]
fn the_record_of_a_run_keeps_the_order_in_which_things_were_written() {
    let table = |name: &str| format!("[[table]]\nname = '{name}'\nvalues = {{ z = 'z', a = 'a' }}\n");
    let folder = Folder::with(&format!("params = {{ z = 0, a = 0 }}\n{}{}", table("y"), table("b")));
    folder.run("run s.toml --set z=1 --set a=2 --set z=3 --out out").exits(0);
    assert_eq!(folder.csv("out/s/y.csv").pick("name value"), ["z 3", "a 2"]);

    let record: String = folder.read("out/s/run.json").split_whitespace().collect();
    assert!(record.starts_with(r#"{"format":1,"version":"#), "{record}");
    assert!(record.contains(r#""set":{"z":"3","a":"2"},"seed":"#), "{record}");
    assert!(record.contains(r#""tables":{"y":{"plan":[{"technique":"#), "{record}");
}

#[test]
fn json_keeps_every_digit_of_a_large_number() {
    let folder = Folder::with("[[table]]\nname = 't'\nvalues = { big = '2 ^ 130 + 1', small = '1 / 3 ^ 50' }");
    let json = folder.run("run s.toml --format json").exits(0).out;
    let big = (BigInt::from(2).pow(130) + 1_u32).to_string();
    assert!(
        json.lines().any(|row| row.contains("\"big\"") && row.replace('"', "").contains(&format!("value: {big},")))
    );
    assert!(json.contains(&format!("\"denominator\": \"{}\"", 3_u128.pow(50))), "{json}");
}

/// These tests are a program that depends on the library, so they get its features of these crates.
#[test]
fn depending_on_the_library_changes_nothing_in_json_or_toml() {
    #[derive(Debug, PartialEq, serde::Deserialize)]
    #[serde(tag = "kind")]
    enum Shape {
        Circle { radius: f64 },
    }
    let shape: Shape = serde_json::from_str(r#"{"kind": "Circle", "radius": 1.5}"#).unwrap();
    assert_eq!(shape, Shape::Circle { radius: 1.5 });

    assert_eq!(serde_json::json!({ "b": 1, "a": 2 }).to_string(), r#"{"a":2,"b":1}"#);
    assert_eq!("b = 1\na = 2\n".parse::<toml::Table>().unwrap().to_string(), "a = 2\nb = 1\n");
}

//! Each limit, at its edge and just past it.

use itertools::Itertools;

use crate::support::{ACES_TABLE, Folder, TWO_CARDS};

fn value(expression: &str) -> String {
    format!("[[table]]\nname = 't'\nvalues.v = '{expression}'\n")
}

/// `scenario(limit)` is taken, and `scenario(limit + 1)` is refused with `cause`.
#[track_caller]
fn edge(command: &str, limit: usize, cause: &str, scenario: impl Fn(usize) -> String) {
    Folder::with(&scenario(limit)).run(&format!("{command} s.toml")).exits(0);
    Folder::with(&scenario(limit + 1)).run(&format!("{command} s.toml")).exits(2).says(cause);
}

#[test]
fn cards_and_zones() {
    edge("run", 512, "limit of 512", |cards| {
        format!("deck = {{ cards = {{ a = {cards} }} }}\ndeal.hand = 3\n{}", value("deals()"))
    });
    let zones = |count| (0..count).map(|zone| format!("deal.z{zone} = 1\n")).join("");
    edge("run", 32, "limit of 32", |count| format!("deck = 'poker'\n{}{}", zones(count), value("deals()")));
}

#[test]
fn the_size_of_a_scenario_and_of_a_published_table() {
    let padded = |text: &str, bytes: usize| format!("{text}#{}", " ".repeat(bytes - text.len() - 1));
    edge("run", 16 << 20, "limit of 16 MiB", |bytes| padded(&value("1"), bytes));
    let folder = Folder::with(&format!("{TWO_CARDS}{ACES_TABLE}[[claim]]\nname = 'c'\ntable = 't'\nfile = 'p.csv'\n"));
    folder.write("p.csv", padded("aces,published\n2,1/221\n", (16 << 20) + 1));
    folder.run("verify s.toml").exits(2).says("limit of 16 MiB");
}

#[test]
fn nesting_operations_and_the_size_of_a_number() {
    edge("run", 256, "limit of 256", |depth| value(&format!("{}1{}", "abs(".repeat(depth), ")".repeat(depth))));
    edge("run", 65_535, "limit of 65536 bits", |power| value(&format!("2 ^ {power} > 0")));
    // A name of a thousand operations counts each time that it is used.
    let thousand = format!("let.k = '{}'\n", ["1"; 998].join(" + "));
    edge("run", 999, "limit of 1000000", |uses| format!("{thousand}{}", value(&vec!["k"; uses].join(" + "))));
}

#[test]
fn points_and_rows() {
    let sweep = |points: usize| format!("params.n = {{ from = 1, to = {points} }}\n");
    edge("verify", 1_000_000, "limit of 1000000", sweep);
    let product = format!("{}params.m = {{ from = 1, to = 1001 }}\n{}", sweep(1000), value("n * m"));
    Folder::with(&product).run("run s.toml").exits(2).says("more points than the limit of 1000000");
    let values = (0..11).map(|at| format!("values.v{at} = 'n'\n")).join("");
    Folder::with(&format!("{}[[table]]\nname = 't'\n{values}", sweep(909_091)))
        .run("run s.toml")
        .exits(2)
        .says("more rows than the limit of 10000000");
}

#[test]
fn samples() {
    let folder = Folder::with(&format!("{TWO_CARDS}{ACES_TABLE}"));
    folder.run("plan s.toml --method sample --samples 9223372036854775807").exits(0);
    folder.run("plan s.toml --samples 9223372036854775808").exits(2).says("limit of 2^63 − 1");
}

#[test]
fn states_that_do_not_fit_the_memory_send_auto_to_the_next_method() {
    let question = "by = ['hcp(north)', 'shape(north)', 'hcp(south)']";
    let folder = Folder::with(&format!(
        "deck = 'bridge'\ndeal = {{ north = 13, south = 13 }}\n[[table]]\nname = 't'\n{question}"
    ));
    let plan = |flags: &str| folder.run(&format!("plan s.toml --format csv {flags}")).csv().rows.remove(0);
    let (roomy, tight) = (plan(""), plan("--max-memory 1M"));
    assert_eq!([&roomy["technique"], &tight["technique"]], ["convolve", "sample"]);
    assert!(tight["reason"].contains("do not fit `--max-memory`"), "{tight:?}");
}

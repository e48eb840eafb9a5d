//! Scenarios, tables, claims and points run at the same time, and nothing that a user reads shows it.

use std::fs;

use itertools::Itertools;

use crate::support::{Folder, TWO_CARDS};

/// The first table is the slowest, so the later ones end before it. Its claims share a question with each other.
const SAMPLED: &str = "
deck = 'poker'
params.size = [7, 2, 5]
deal.hand = '{size}'

[[table]]
name = 'slow'
by = { category = 'category(hand)' }
run = { method = 'sample', samples = 1_200_000 }

[[table]]
name = 'quick'
by = { aces = 'len(hand & aces)' }

[[table]]
name = 'formula'
values.square = 'size * size'

[[claim]]
name = 'right'
deal.hand = 2
value = 'P(len(hand & aces) == 2)'
published = '1/221'

[[claim]]
name = 'wrong'
deal.hand = 2
value = 'P(len(hand & aces) == 2)'
published = '1/220'
";

const GAME: &str = "
deck = 'poker'
params.stake = [1, 2, 3]

[deal]
hand = 1
bet = { choose = '0..1', maximize = 'bet * (stake * rank(hand) + rank(next) - 20)' }
next = 1

[[table]]
name = 'bets'
by = 'bet'

[[table]]
name = 'ranks'
values = 'E(bet * rank(next))'
";

fn batch() -> Folder {
    let folder = Folder::new();
    folder.write("batch/a.toml", SAMPLED);
    folder.write("batch/b.toml", format!("{TWO_CARDS}[[table]]\nname = 't'\nby = '1 / len(hand & aces)'\n"));
    folder.write("batch/c.toml", GAME);
    folder.write("batch/d.toml", SAMPLED.replace("1_200_000", "1000"));
    folder
}

/// The status, the output and the result files. The messages are left out, as they give times.
fn all_that_is_seen(words: &str) -> String {
    let folder = batch();
    let outcome = folder.run(words);
    let mut seen = format!("{:?}\n{}", outcome.status, outcome.out);
    let failures = outcome.messages.lines().filter(|line| line.contains("error"));
    seen.extend(failures);
    for scenario in ["a", "b", "c", "d"] {
        let files = fs::read_dir(folder.path(&format!("results/{scenario}"))).into_iter().flatten();
        for file in files.map(|entry| entry.unwrap().path()).sorted() {
            seen += &fs::read_to_string(file).unwrap();
        }
    }
    seen + &fs::read_to_string(folder.path("results/claims.csv")).unwrap_or_default()
}

#[test]
fn threads_change_no_byte_and_no_order() {
    for (command, expected) in [("run", "bet,"), ("verify", "contradicted")] {
        let on = |threads| all_that_is_seen(&format!("{command} batch --threads {threads}"));
        let alone = on(1);
        assert!(alone.contains(expected), "{alone}");
        for threads in [2, 9] {
            assert_eq!(on(threads), alone, "{command} on {threads} threads");
        }
    }
}

#[test]
fn a_scenario_that_fails_stops_no_other() {
    let folder = batch();
    folder.run("run batch --threads 4").exits(2).says("3 done").says("1 failed");
    assert_eq!(folder.csv("results/d/formula.csv").pick("value"), ["49", "4", "25"]);
}

//! A seed and a number of samples decide the bytes of a result.

use itertools::Itertools;

use crate::support::{Folder, Outcome, number, table};

/// Rejection, both ways of dealing, floating sums, quantiles and `each`.
const SCENARIO: &str = "
deck = 'preference'
deal = { south = 10, west = 10, east = 10 }
run = { method = 'sample' }

[[table]]
name = 'tricks'
each = { hand = ['south', 'west', 'east'] }
by = { tricks = \"weight(hand, 'sure')\" }

[[table]]
name = 'values'
deal = { hole = 2, board = 5 }
given = 'hcp(hole) > 3'
[table.values]
deals = 'deals()'
root = 'E(sqrt(hcp(hole + board)))'
median = 'quantile(strength(hole + board) * 1001, 0.5)'
ratio = \"P(category(hole + board) > 'straight') / P(hcp(board) > 9)\"
";

fn bytes(flags: &str, vector: &str) -> [String; 2] {
    let folder = Folder::with(SCENARIO);
    Outcome::of(folder.command(&format!("run s.toml {flags}")).env("DEALODDS_VECTOR", vector)).exits(0);
    ["tricks", "values"].map(|table| folder.read(&format!("results/s/{table}.csv")))
}

#[test]
fn threads_and_vector_code_change_no_byte() {
    for generator in ["xoshiro", "chacha"] {
        // Chunks have 2^20 deals at most, so there are several, and the last is cut short.
        let run = |threads, vector| bytes(&format!("--samples 1100003 --rng {generator} --threads {threads}"), vector);
        let expected = run(1, "");
        for (threads, vector) in [(2, "off"), (7, "avx2")] {
            assert_eq!(run(threads, vector), expected, "{generator} on {threads} threads, vector code {vector}");
        }
    }
}

#[test]
fn the_default_seed_is_fixed_and_every_other_choice_matters() {
    let run = |flags| bytes(&format!("--samples 5000 {flags}"), "");
    assert_eq!(run(""), run("--seed 1 --rng xoshiro"));
    assert!(["", "--seed 2", "--rng chacha"].map(run).iter().flatten().all_unique());
}

#[test]
fn an_unknown_vector_level_is_refused() {
    Outcome::of(Folder::new().command("ask 1").env("DEALODDS_VECTOR", "of")).exits(2).says("DEALODDS_VECTOR");
}

#[test]
fn a_run_is_a_prefix_of_any_larger_one() {
    let scenario = "deck = 'poker'\ndeal = { hand = 3 }\ngiven = 'hcp(hand) > 0'\n\
                    [[table]]\nname = 't'\nby = { points = 'hcp(hand)', shape = 'shape(hand)' }";
    let counts = |samples: u64| {
        let tally = table(scenario, &format!("--method sample --samples {samples}"));
        assert!(tally.rows.iter().all(|row| row["total"] == samples.to_string()));
        let counts = tally.rows.iter().map(|row| number(row, "count") as i64).collect_vec();
        tally.pick("points shape").into_iter().zip(counts).collect::<std::collections::HashMap<_, _>>()
    };
    // One more sample adds one deal and moves none: inside a column of deals, past one, and past the end of a chunk.
    for samples in [1, 100, 512, 4096, 1 << 20] {
        let (fewer, more) = (counts(samples), counts(samples + 1));
        assert!(fewer.keys().all(|key| more.contains_key(key)));
        let added = more.iter().map(|(key, count)| count - fewer.get(key).unwrap_or(&0)).filter(|&added| added != 0);
        assert_eq!(added.collect_vec(), [1], "after {samples}");
    }
}

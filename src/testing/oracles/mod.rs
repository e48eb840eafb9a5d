//! Whole tables from the public library, against going through the deals one by one.
//!
//! `draw` makes up a [`question::Question`], `oracle` answers it plainly, and `compare` holds the product to that answer.
//! `DEALODDS_SEARCH=100 cargo test --lib oracles` searches for longer.

mod compare;
mod draw;
mod oracle;
mod question;
mod rounds;
mod stages;
mod term;

use crate::testing::seeds;
use compare::compare;
use draw::Draw;

const USUAL_CASES: u64 = 30;

/// Compares the questions that `ask` makes up. `first_seed` keeps the tests from meeting the same decks.
fn search(first_seed: u64, start: fn(u64) -> Draw, ask: fn(&mut Draw)) {
    let seeds = seeds(USUAL_CASES);
    let cases = seeds.end - seeds.start;
    let mut telling = 0;
    let mut by_shortcut = 0;
    for seed in seeds {
        let mut draw = start(first_seed + seed);
        ask(&mut draw);
        let compared = compare(&draw.question);
        telling += u64::from(compared.is_telling);
        by_shortcut += u64::from(compared.is_telling && compared.took_a_shortcut);
    }
    println!("of {cases} questions, {telling} were telling, and {by_shortcut} of those took a shortcut");
    assert!(telling >= cases / 2, "only {telling} of {cases} questions had an answer that depends on the deal");
    assert!(by_shortcut > cases / 100, "only {by_shortcut} of {cases} questions were not simply enumerated");
}

#[test]
fn values_and_arithmetic_on_them() {
    search(1_000_000, Draw::new, |draw| {
        draw.perhaps_given();
        draw.perhaps_key();
        draw.statistics();
        draw.arithmetic();
    });
}

#[test]
fn values_under_conditions() {
    search(2_000_000, Draw::new, |draw| {
        draw.perhaps_given();
        draw.perhaps_key();
        draw.statistics();
        draw.conditions();
        draw.arithmetic();
    });
}

#[test]
fn quantiles() {
    search(3_000_000, Draw::new, |draw| {
        draw.perhaps_given();
        draw.perhaps_key();
        draw.quantiles();
        draw.conditions();
        draw.arithmetic();
    });
}

#[test]
fn members_of_each() {
    search(4_000_000, Draw::new, |draw| {
        draw.perhaps_given();
        draw.each();
        draw.any_table();
    });
}

#[test]
fn sweeps_of_expressions_sizes_and_given() {
    search(5_000_000, Draw::new, |draw| {
        draw.perhaps_given();
        draw.any_table();
        draw.sweep();
    });
}

#[test]
fn weighted_ranges() {
    search(6_000_000, Draw::with_ranges, |draw| {
        draw.perhaps_given();
        draw.contest_or_any_table();
    });
}

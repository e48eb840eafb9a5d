//! Staged deals, against a plain walk of the tree.

mod draw;
mod game;
mod walk;

use std::collections::BTreeMap;

use num_bigint::BigInt;
use num_integer::Integer;

use crate::base::number::Number;
use crate::testing::seeds;
use crate::{Error, ErrorKind, Method, Options, Scenario, Table};
use draw::Draw;
use game::Game;
use walk::{Leaf, Walk};

const SAMPLES: u64 = 3000;

/// The oracle's answer.
struct Truth {
    keys: BTreeMap<String, Number>,
    mean: Number,
    deviation: f64,
}

enum Expected {
    Tables(Truth),
    Refusal,
    /// The game is too large, or it goes wrong only in deals that play avoids or that `given` drops.
    Unknown,
}

fn expected(game: &Game) -> (Expected, bool) {
    let mut walk = Walk::new(game);
    let Some(mut leaves) = walk.after(&[]) else { return (Expected::Unknown, false) };
    if walk.has_met_a_fault {
        let is_certain = game.given.is_none() && game.steps.iter().all(|step| step.aim.is_none());
        return (if is_certain { Expected::Refusal } else { Expected::Unknown }, false);
    }
    leaves.retain(|leaf| game.given.as_ref().is_none_or(|given| given.at(&leaf.steps)));
    let all: Number = leaves.iter().map(|leaf| leaf.probability.clone()).sum();
    let share = |leaf: &Leaf| leaf.probability.over(&all).unwrap();
    let mut keys: BTreeMap<String, Number> = BTreeMap::new();
    for leaf in &leaves {
        *keys.entry(game.key.at(&leaf.steps)).or_default() += &share(leaf);
    }
    let mean: Number = leaves.iter().map(|leaf| &share(leaf) * &game.value.at(&leaf.steps)).sum();
    let spread = |leaf: &Leaf| share(leaf).to_f64() * (&game.value.at(&leaf.steps) - &mean).to_f64().powi(2);
    let deviation = leaves.iter().map(spread).sum::<f64>().sqrt();
    let tables = Expected::Tables(Truth { keys, mean, deviation });
    (if leaves.is_empty() { Expected::Refusal } else { tables }, walk.has_met_a_tie)
}

fn compute(text: &str, method: Method) -> Result<Vec<Table>, Error> {
    crate::run(&Scenario::parse("generated", text)?, &Options::new().method(method).samples(SAMPLES).threads(1))
}

fn column(table: &Table, name: &str) -> Vec<String> {
    let place = table.columns().iter().position(|column| column == name).unwrap();
    table.rows().map(|mut row| row.swap_remove(place)).collect()
}

fn fractions(table: &Table, above: &str, below: &str) -> Vec<Number> {
    let whole = |text: String| Number::parse(&text).unwrap();
    let pairs = column(table, above).into_iter().zip(column(table, below));
    pairs.map(|(above, below)| whole(above).over(&whole(below)).unwrap()).collect()
}

fn assert_exact(text: &str, truth: &Truth, method: Method) {
    let tables = compute(text, method).unwrap_or_else(|error| panic!("{error}\nunder {method:?}:\n{text}"));
    let keys: BTreeMap<String, Number> =
        column(&tables[0], "key").into_iter().zip(fractions(&tables[0], "count", "total")).collect();
    assert_eq!(keys, truth.keys, "under {method:?}:\n{text}");
    assert_eq!(
        fractions(&tables[1], "numerator", "denominator"),
        std::slice::from_ref(&truth.mean),
        "under {method:?}:\n{text}"
    );

    if text.contains("choose") || text.contains("until") {
        let common = truth.keys.values().fold(BigInt::from(1), |common, share| common.lcm(share.to_ratio().denom()));
        assert_eq!(column(&tables[0], "total")[0], common.to_string(), "{text}");
    }
}

fn sampled_mean(tables: &[Table]) -> f64 {
    column(&tables[1], "value")[0].parse().unwrap()
}

/// Five standard errors, which no seeded case comes near unless something is wrong.
fn reach(deviation: f64) -> f64 {
    5.0 * deviation / (SAMPLES as f64).sqrt() + 1e-9
}

fn assert_sampled(text: &str, truth: &Truth) {
    let tables = compute(text, Method::Sample).unwrap_or_else(|error| panic!("{error}\nsampled:\n{text}"));
    assert!((sampled_mean(&tables) - truth.mean.to_f64()).abs() <= reach(truth.deviation), "sampled:\n{text}");
    for (key, share) in column(&tables[0], "key").into_iter().zip(fractions(&tables[0], "count", "total")) {
        let exact = truth.keys.get(&key).unwrap_or_else(|| panic!("no deal has the key {key}:\n{text}")).to_f64();
        let rare_hits = 3.0 / SAMPLES as f64;
        assert!((share.to_f64() - exact).abs() <= reach((exact * (1.0 - exact)).sqrt()) + rare_hits, "{key}:\n{text}");
    }
}

/// `first_seed` keeps the tests from meeting the same decks. Returns how many games had equally good options.
fn search(first_seed: u64, usual_cases: u64, make: fn(Draw) -> Game) -> u64 {
    let seeds = seeds(usual_cases);
    let cases = seeds.end - seeds.start;
    let (mut telling, mut with_ties) = (0, 0);
    for seed in seeds {
        let game = make(Draw::new(first_seed + seed));
        let text = game.text("");
        let (expected, has_ties) = expected(&game);
        match expected {
            Expected::Tables(truth) => {
                assert_exact(&text, &truth, Method::Exact);
                assert_exact(&text, &truth, Method::Enumerate);
                assert_sampled(&text, &truth);
                telling += u64::from(truth.keys.len() > 1);
                with_ties += u64::from(has_ties);
            }
            Expected::Refusal => match compute(&text, Method::Exact) {
                Ok(_) => panic!("no error:\n{text}"),
                Err(error) => assert_eq!(error.kind(), ErrorKind::Input, "{error}\n{text}"),
            },
            Expected::Unknown => {}
        }
    }
    assert!(telling >= cases / 4, "only {telling} of {cases} games had an answer that depends on the deal");
    with_ties
}

#[test]
fn any_steps() {
    let with_ties = search(1_000_000, 100, |mut draw| {
        draw.any_steps();
        draw.finish(None, false)
    });
    assert!(with_ties > 0);
}

#[test]
fn keeping_some_cards_and_drawing_others() {
    search(2_000_000, 40, |mut draw| {
        draw.keep_and_redraw();
        draw.finish(None, false)
    });
}

#[test]
fn discarding_some_cards_and_drawing_others() {
    search(6_000_000, 20, |mut draw| {
        draw.discard_and_redraw();
        draw.finish(None, false)
    });
}

#[test]
fn one_draw_until_after_another() {
    search(3_000_000, 40, |mut draw| {
        draw.two_draws_until();
        draw.finish(None, false)
    });
}

#[test]
fn ordered_zones_alone() {
    search(4_000_000, 50, |mut draw| {
        draw.ordered_pile();
        let key = draw.by_place();
        draw.finish(Some(key), false)
    });
}

/// The best of several noisy means is too high, so this fails if a choice is made on the cards that score it.
#[test]
fn a_player_who_looks_ahead_never_beats_the_best() {
    let mut fell_short = 0;
    for seed in seeds(60) {
        let mut draw = Draw::new(5_000_000 + seed);
        if seed % 2 == 0 {
            draw.any_steps()
        } else {
            draw.keep_and_redraw()
        }
        let game = draw.finish(None, true);
        let (Expected::Tables(truth), _) = expected(&game) else { continue };
        let text = game.text(&format!(", lookahead = {}", 1 + seed % 3));
        let tables = compute(&text, Method::Sample).unwrap_or_else(|error| panic!("{error}\n{text}"));
        let error: f64 = column(&tables[1], "std_error")[0].parse().unwrap_or(0.0);
        let excess = sampled_mean(&tables) - truth.mean.to_f64();
        assert!(excess <= 4.0 * error + reach(truth.deviation) / 5.0, "{excess} above the best:\n{text}");
        fell_short += u64::from(excess < -5.0 * error - 1e-9);
    }
    assert!(fell_short > 0, "so few continuations must sometimes mislead");
}

//! Poker equity, beside `pokers`.
//!
//! Players with the same range have equal equities whatever the evaluator does. So in those rows dealodds also gives
//! the equity of a player who holds an ace, and that is checked against what `pokers` finds for such a hand.

use dealodds::{Method, Options, Scenario};

use crate::files::project;
use crate::harness::{Row, best_time, check_mean, column, numbers, one_thread, race, rates, time, times};
use crate::holdem::Question;

const WIDE: [&str; 3] = ["22+,A2s+,KTs+,ATo+", "55+,A8s+,KJs+,AJo+", "99+,AJs+"];
const SIX_NARROW: [&str; 6] = ["QQ+,AK", "TT+,AQ+", "88+,AJs+,KQs", "JJ+,AK", "99+,AQs+", "77+,ATs+"];

pub const ROWS: &[Row] = &[
    ("equity of `AhAs` against `KdKc`, exact", || exact(&["AhAs", "KdKc"], "")),
    ("equity of `QQ+,AKs` against `22+,A2s+,KTs+,ATo+`, exact", || exact(&["QQ+,AKs", WIDE[0]], "")),
    ("equity of `random` against `AKs`, exact", || exact(&["random", "AKs"], "")),
    ("equity of `AA`, `QQ` and `AKo`, exact", || exact(&["AA", "QQ", "AKo"], "")),
    ("equity of `QQ+,AKs`, `JJ+` and `AQs+,KQs`, exact", || exact(&["QQ+,AKs", "JJ+", "AQs+,KQs"], "")),
    ("equity of three wide ranges on a flop, exact", || exact(&WIDE, "Kc7d2h")),
    ("equity of two random hands, sampled", || alike(RANDOM, 2, 30_000_000)),
    ("equity of six random hands, sampled", || alike(RANDOM, 6, 30_000_000)),
    ("equity of the three wide ranges, sampled", || sampled(&WIDE, 10_000_000)),
    ("equity of six narrow ranges, sampled", || sampled(&SIX_NARROW, 5_000_000)),
    ("equity of six ranges `22+,A2s+,KTs+,ATo+`, sampled", || alike(NARROW, 6, 5_000_000)),
    ("the 169 × 169 table, two threads", heads_up),
];

/// The range that every player of a sampled row has.
struct Field {
    hands: &'static str,
    /// Those of its hands that hold an ace.
    with_an_ace: &'static str,
}

const RANDOM: Field = Field { hands: "random", with_an_ace: "AA,A2s+,A2o+" };
const NARROW: Field = Field { hands: "22+,A2s+,KTs+,ATo+", with_an_ace: "AA,A2s+,ATo+" };

/// How far a sampled equity of `pokers` may be from the truth.
const THEIR_ERROR: f64 = 3e-3;
const THEIR_SAMPLES: u64 = 4_000_000;

/// Every player's equity must be the same on both sides.
fn exact(players: &[&str], board: &str) -> String {
    let question = Question::new(players, board);
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    let seconds = race(
        || ours = question.ours(None, &one_thread(Method::Exact)).unwrap(),
        || theirs = question.counted_by_pokers(),
    );
    assert_eq!(ours.len(), theirs.len());
    assert!(ours.iter().zip(&theirs).all(|(a, b)| (a - b).abs() < 1e-9), "{ours:?} is not {theirs:?}");
    times("`pokers`", seconds)
}

/// Our equities, which must be near theirs, and the cells of the row.
fn race_samples(question: &Question, condition: Option<&str>, samples: u64) -> (Vec<f64>, String) {
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    let mut their_samples = u64::MAX;
    let seconds = race(
        || ours = question.ours(condition, &one_thread(Method::Sample).samples(samples)).unwrap(),
        || {
            let results = question.sampled_by_pokers(THEIR_SAMPLES).unwrap();
            their_samples = their_samples.min(results.eval_count);
            theirs = results.equities;
        },
    );
    assert!(ours.iter().zip(&theirs).all(|(a, b)| (a - b).abs() < THEIR_ERROR), "{ours:?} is not {theirs:?}");
    (ours, rates("`pokers`", [samples, their_samples], seconds))
}

fn sampled(players: &[&str], samples: u64) -> String {
    race_samples(&Question::new(players, ""), None, samples).1
}

/// Players with one range have equal equities whatever the evaluator does. So the timed sample also gives the equity
/// of a player who holds an ace, which must be what `pokers` finds for such a hand.
fn alike(field: Field, seats: usize, samples: u64) -> String {
    let players = vec![field.hands; seats];
    let equal_part = 1.0 / seats as f64;

    let mut with_an_ace = players.clone();
    with_an_ace[0] = field.with_an_ace;
    let expected = Question::new(&with_an_ace, "").sampled_by_pokers(THEIR_SAMPLES).unwrap().equities[0];
    // Five standard errors. A share varies by at most 1/2, and at least a tenth of the deals give the player an ace.
    let tolerance = THEIR_ERROR + 5.0 * 0.5 / (samples as f64 / 10.0).sqrt();
    assert!((expected - equal_part).abs() > tolerance, "an ace is worth {expected}, too near to an equal part");

    let (found, cells) = race_samples(&Question::new(&players, ""), Some("len(p0 & aces) > 0"), samples);
    check_mean(found[0], (equal_part, 0.5), samples);
    assert!((found[seats] - expected).abs() < tolerance, "with an ace, {} is not {expected}", found[seats]);
    cells
}

fn heads_up() -> String {
    let scenario = Scenario::load(project("overnight/heads_up.toml")).unwrap();
    let seconds = best_time(&mut || {
        let table = dealodds::run(&scenario, &Options::new().threads(2)).unwrap().remove(0);
        let queens = column(&table, "against").iter().position(|hand| hand == "QQ").unwrap();
        assert!((numbers(&table, "value")[queens] - 0.815_470_558_966).abs() < 1e-12);
    });
    format!("{} | | |", time(seconds))
}

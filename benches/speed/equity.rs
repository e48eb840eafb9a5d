//! Poker equity, beside `pokers`.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use dealodds::{Method, Options, Scenario};
use pokers::HandRange;

use crate::harness::{Row, best_time, check_mean, column, numbers, one_thread, race, rates, run, time, times};

pub const ROWS: &[Row] = &[
    ("equity of `AhAs` against `KdKc`, exact", || exact(["AhAs", "KdKc"], 0.812_554_896_794)),
    ("equity of `QQ+,AKs` against `22+,A2s+,KTs+,ATo+`, exact", || {
        exact(["QQ+,AKs", "22+,A2s+,KTs+,ATo+"], 0.715_302_782_749)
    }),
    ("equity of `random` against `AKs`, exact", || exact(["random", "AKs"], 0.329_553_676_908)),
    ("equity of `AA`, `QQ` and `AKo`, exact", || exact(["AA", "QQ", "AKo"], 0.761_346_715_425)),
    ("equity of two random hands, sampled", || sampled(["random"; 2], 0.5)),
    ("equity of six random hands, sampled", || sampled(["random"; 6], 1.0 / 6.0)),
    ("equity of six ranges `22+,A2s+,KTs+,ATo+`, sampled", || sampled(["22+,A2s+,KTs+,ATo+"; 6], 1.0 / 6.0)),
    ("the 169 × 169 table, two threads", heads_up),
];

/// Every player's equity, as `pokers` gives them all.
fn equities(players: &[&str], options: &Options) -> Vec<f64> {
    let zone = |(at, hands): (usize, &&str)| match hands.contains(['h', 'd', 'c']) && *hands != "random" {
        true => format!("deal.p{at} = '{hands}'\n"),
        false => format!("deal.p{at} = {{ range = '{hands}' }}\n"),
    };
    let zones: String = players.iter().enumerate().map(zone).collect();
    let share = |first: usize| {
        let hands: Vec<String> =
            (0..players.len()).map(|at| format!("strength(p{} + board)", (first + at) % players.len())).collect();
        format!("E(share({}))", hands.join(", "))
    };
    let shares: Vec<String> = (0..players.len()).map(share).collect();
    numbers(
        &run(
            &format!("deck = 'poker'\n{zones}deal.board = 5\ntable = [{{ name = 't', values = {shares:?} }}]"),
            options,
        ),
        "value",
    )
}

fn ranges(players: &[&str]) -> Vec<HandRange> {
    HandRange::from_strings(players.iter().map(|&range| range.to_owned()).collect())
}

fn exact<const N: usize>(players: [&str; N], first: f64) -> String {
    let check = |equities: Vec<f64>| assert!((equities[0] - first).abs() < 1e-9, "{equities:?}");
    let theirs = || check(pokers::exact_equity(&ranges(&players), 0, 0, 1, Arc::default(), |_| ()).unwrap().equities);
    times("`pokers`", race(|| check(equities(&players, &one_thread(Method::Exact))), theirs))
}

fn sampled<const N: usize>(players: [&str; N], first: f64) -> String {
    let (samples, mut their_samples) = (if players[0] == "random" { 30_000_000 } else { 500_000 }, u64::MAX);
    let ours =
        || check_mean(equities(&players, &one_thread(Method::Sample).samples(samples))[0], (first, 0.5), samples);
    // `pokers` takes no number of samples, so it is cancelled after so many of its batches of 4096.
    let theirs = || {
        let (cancel, batches) = (Arc::new(AtomicBool::new(false)), AtomicUsize::new(0));
        let count = |_| cancel.store(batches.fetch_add(1, Relaxed) >= 1000, Relaxed);
        let results = pokers::approx_equity(&ranges(&players), 0, 0, 1, 1e-9, Arc::clone(&cancel), count).unwrap();
        assert!((results.equities[0] - first).abs() < 3e-3, "{:?}", results.equities);
        their_samples = their_samples.min(results.eval_count);
    };
    let seconds = race(ours, theirs);
    rates("`pokers`", [samples, their_samples], seconds)
}

fn heads_up() -> String {
    let scenario = Scenario::load(concat!(env!("CARGO_MANIFEST_DIR"), "/overnight/heads_up.toml")).unwrap();
    let seconds = best_time(&mut || {
        let table = dealodds::run(&scenario, &Options::new().threads(2)).unwrap().remove(0);
        let queens = column(&table, "against").iter().position(|hand| hand == "QQ").unwrap();
        assert!((numbers(&table, "value")[queens] - 0.815_470_558_966).abs() < 1e-12);
    });
    format!("{} | | |", time(seconds))
}

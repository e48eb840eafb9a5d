//! Monte Carlo.

use dealodds::{Method, Options};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::dealer;
use crate::harness::{Row, check_mean, moments, numbers, one_thread, peak_memory, race, rates, run};

pub const ROWS: &[Row] = &[
    ("memory of 10^6 and of 10^9 samples", memory),
    ("deal and weigh three preference hands", weigh_hands),
    ("two threads", two_threads),
    ("accepted no-trump deals, by rejection", || against_dealer(Method::Reject)),
    ("accepted no-trump deals, as planned", || against_dealer(Method::Sample)),
    ("accepted deals, `skewed` with `marriage`", rare_deals),
];

const THREE_HANDS: &str = r#"
deck = "preference"
deal = { south = 10, west = 10, east = 10, talon = 2 }
table = [{ name = "t", each = { hand = ["south", "west", "east"] }, by = { tricks = "weight(hand, 'practical')" } }]
"#;

/// Samples the scenario and checks the result against `exact`.
fn sample(text: &str, options: Options, samples: u64, exact: (f64, f64)) {
    check_mean(moments(&run(text, &options.samples(samples))).0, exact, samples);
}

fn exact(text: &str) -> (f64, f64) {
    moments(&run(text, &one_thread(Method::Exact)))
}

fn memory() -> String {
    let exact = exact(THREE_HANDS);
    let peaks = [1_000_000, 1_000_000_000].map(|samples| {
        peak_memory();
        sample(THREE_HANDS, Options::new().method(Method::Sample), samples, exact);
        peak_memory()
    });
    format!("{} | | |", peaks.join(", "))
}

/// The weights of the 256 holdings, the seven being the lowest bit.
fn weight_table() -> Vec<u8> {
    let holding = |bits: usize| {
        "789TJQKA"
            .chars()
            .enumerate()
            .filter(|(at, _)| bits >> at & 1 == 1)
            .map(|(_, rank)| format!("{rank}s "))
            .collect()
    };
    let holdings: Vec<String> = (0..256).map(holding).collect();
    let text = format!(
        "deck = 'preference'\nparams.h = {holdings:?}\ntable = [{{ name = 't', values = \"weight(cards(h), 'practical')\" }}]"
    );
    numbers(&run(&text, &Options::new()), "value").into_iter().map(|weight| weight as u8).collect()
}

fn weigh_hands() -> String {
    let (samples, exact) = ([50_000_000, 5_000_000], exact(THREE_HANDS));
    let weights: [u8; 256] = weight_table().try_into().unwrap();
    let by_hand = || {
        let (mut rng, mut cards) =
            (Xoshiro256PlusPlus::seed_from_u64(1), std::array::from_fn::<u8, 32, _>(|card| card as u8));
        let mut hands = [0u64; 11];
        for _ in 0..samples[1] {
            cards.shuffle(&mut rng);
            for hand in cards.chunks_exact(10) {
                let held = hand.iter().fold(0u32, |held, card| held | 1 << card);
                hands[held.to_le_bytes().map(|suit| usize::from(weights[usize::from(suit)])).iter().sum::<usize>()] +=
                    1;
            }
        }
        let tricks: u64 = hands.iter().zip(0..).map(|(count, tricks)| count * tricks).sum();
        check_mean(tricks as f64 / (3 * samples[1]) as f64, exact, samples[1]);
    };
    let seconds = race(|| sample(THREE_HANDS, one_thread(Method::Sample), samples[0], exact), by_hand);
    rates("a loop with rand's `shuffle`", samples, seconds)
}

fn two_threads() -> String {
    let (samples, exact) = (200_000_000, exact(THREE_HANDS));
    let on =
        |threads| move || sample(THREE_HANDS, Options::new().method(Method::Sample).threads(threads), samples, exact);
    rates("one thread", [samples; 2], race(on(2), on(1)))
}

fn against_dealer(method: Method) -> String {
    let (samples, exact) = (1_000_000, exact(dealer::SCENARIO));
    let Some((accepted, _)) = dealer::million() else { return dealer::MISSING.to_owned() };
    let theirs = || check_mean(dealer::million().unwrap().1, exact, accepted);
    rates(
        "`dealer`",
        [samples, accepted],
        race(|| sample(dealer::SCENARIO, one_thread(method), samples, exact), theirs),
    )
}

fn rare_deals() -> String {
    let text = r#"
        deck = "preference"
        given = ["is_deal('skewed', south, west, east)", "is_talon('marriage', talon)"]
        deal = { south = 10, west = 10, east = 10, talon = 2 }
        table = [{ name = "t", by = { tricks = "weight(south, 'practical')" } }]
    "#;
    let (samples, exact) = ([3_000_000, 10_000], exact(text));
    let sampler = |method, samples| move || sample(text, one_thread(method), samples, exact);
    rates("`--method reject`", samples, race(sampler(Method::Sample, samples[0]), sampler(Method::Reject, samples[1])))
}

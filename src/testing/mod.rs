//! Generators of cases, oracles and fuzzing, and what the unit tests share.

#[cfg(feature = "cli")]
mod fuzz;
pub mod generate;
mod oracles;

use std::cell::Cell;
use std::ops::Range;

use proptest::strategy::Strategy;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

/// A seed for each case to try. With `DEALODDS_SEARCH=N` they are N times as many, and start where the usual ones end.
pub fn seeds(usual_cases: u64) -> Range<u64> {
    match std::env::var("DEALODDS_SEARCH") {
        Ok(times) => usual_cases..usual_cases * (1 + times.parse::<u64>().unwrap()),
        Err(_) => 0..usual_cases,
    }
}

/// The same for proptest.
pub fn seeded(usual_cases: u64) -> Config {
    let seeds = seeds(usual_cases);
    let rng_seed = RngSeed::Fixed(1 + seeds.start);
    Config { cases: seeds.count() as u32, rng_seed, failure_persistence: None, ..Config::default() }
}

/// `check` says whether the input was accepted. Both answers must be common, or the inputs would be testing too little.
pub fn search<S: Strategy>(usual_cases: u64, inputs: S, check: impl Fn(S::Value) -> bool) {
    let config = seeded(usual_cases);
    let (all, accepted) = (config.cases, Cell::new(0));
    let outcome = TestRunner::new(config).run(&inputs, |input| {
        accepted.set(accepted.get() + u32::from(check(input)));
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
    assert!((all / 50..all - all / 50).contains(&accepted.get()), "{} of {all} were accepted", accepted.get());
}

pub fn generator(seed: u64) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(seed)
}

/// The rows of a file under `tests/data`, without its header and the comments that name its source.
pub fn reference_rows(text: &str) -> Vec<Vec<String>> {
    let mut reader = csv::ReaderBuilder::new().comment(Some(b'#')).from_reader(text.as_bytes());
    reader.records().map(|row| row.unwrap().iter().map(str::to_owned).collect()).collect()
}

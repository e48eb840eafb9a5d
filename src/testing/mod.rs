//! Generators of cases, oracles and fuzzing, and what the unit tests share.

#[cfg(feature = "cli")]
mod fuzz;
pub mod generate;
mod oracles;

use std::cell::Cell;

use proptest::strategy::Strategy;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

/// The same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// How many cases to try; `DEALODDS_CASES` asks for a longer search.
pub fn cases(usual: u64) -> u64 {
    std::env::var("DEALODDS_CASES").map_or(usual, |cases| cases.parse().unwrap())
}

/// `check` says whether the input was accepted. Both answers must be common, or the inputs would be testing too little.
pub fn search<S: Strategy>(usual: u64, inputs: S, check: impl Fn(S::Value) -> bool) {
    let (all, accepted) = (cases(usual), Cell::new(0));
    let outcome = TestRunner::new(seeded(all as u32)).run(&inputs, |input| {
        accepted.set(accepted.get() + u64::from(check(input)));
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

//! Preference: what a holding is worth in a game for tricks and in misère, and what the talon can add to a hand.

#[cfg(any(test, feature = "cli"))]
mod advice;
#[cfg(feature = "cli")]
mod auction;
mod discard;
mod error;
mod features;
mod hand;
mod holding;
mod measure;
mod misere;
// Only the command line shows lines of play.
#[cfg_attr(not(any(test, feature = "cli")), allow(dead_code, unused_imports))]
pub mod play;
#[cfg(test)]
mod play_tests;
mod weight;
mod words;

#[cfg(feature = "cli")]
pub use auction::{Bid, Contract, LOWEST_LEVEL};
pub use error::FormulaError;
pub use features::Feature;
pub use hand::{HAND_SIZE, Hand, MOST_SEEN};
pub use holding::Holding;
pub use measure::TalonMeasure;
pub use misere::MisereTest;
pub use weight::WeightModel;
pub use words::name_for;
#[cfg(feature = "cli")]
pub use {
    advice::{best_discard, misere_discard},
    discard::talon_counts,
    features::Features,
};

/// The systems of scoring.
pub const SYSTEMS: [&str; 4] = ["sochi", "leningrad", "rostov", "sochi_undivided"];

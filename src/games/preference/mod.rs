//! Preference: what a holding is worth in a game for tricks and in misère, and what the talon can add to a hand.

mod advice;
pub mod all_pass;
mod auction;
mod discard;
mod error;
mod features;
mod hand;
mod holding;
mod measure;
mod misere;
mod misere_risk;
pub mod play;
#[cfg(test)]
mod play_tests;
mod weight;

pub use advice::{best_discard, misere_discard};
pub use auction::{Bid, Contract, LOWEST_LEVEL, NotABid};
pub use discard::talon_counts;
pub use error::FormulaError;
pub use features::{Feature, Features};
pub use hand::{HAND_SIZE, Hand, MOST_SEEN};
pub use holding::Holding;
pub use measure::TalonMeasure;
pub use misere::MisereTest;
pub use misere_risk::{RISK_UNITS, misere_risk};
pub use weight::WeightModel;

/// The systems of scoring.
pub const SYSTEMS: [&str; 4] = ["sochi", "leningrad", "rostov", "sochi_undivided"];

//! Preference: what a holding is worth in a game for tricks and in misère, and what the talon can add to a hand.

mod declaration;
mod discard;
mod error;
mod features;
mod hand;
mod holding;
mod measure;
mod misere;
pub mod play;
#[cfg(test)]
mod play_tests;
mod weight;

pub use declaration::{Declaration, Declarer, Stakes};
pub use discard::{best_discard, talon_counts};
pub use error::FormulaError;
pub use features::{Feature, Features};
pub use hand::{HAND_SIZE, Hand, MOST_SEEN};
pub use holding::Holding;
pub use measure::TalonMeasure;
pub use misere::MisereTest;
pub use weight::WeightModel;

/// The systems of scoring.
pub const SYSTEMS: [&str; 4] = ["sochi", "leningrad", "rostov", "sochi_undivided"];

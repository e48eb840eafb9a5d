//! Preference: what a holding in one suit is worth, in a game for tricks and in misère.

mod holding;
mod misere;
mod weight;

pub use holding::Holding;
pub use misere::MisereTest;
pub use weight::WeightModel;

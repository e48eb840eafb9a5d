//! A deal played with open cards.

mod answer;
#[cfg(feature = "cli")]
pub mod batch;
mod question;

pub use answer::{Lead, SolveAnswer, Trick};
pub use question::SolveQuestion;

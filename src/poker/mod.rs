//! Poker: the order of hands.

mod category;
mod evaluator;
#[cfg(test)]
mod tests;

pub use category::{Category, Ranking};
pub use evaluator::{Evaluator, Flushes, HAND_SIZES};

//! Poker: the orders of hands, and ranges of starting hands.
//!
//! `evaluator` values the hands of hold'em and Omaha, as fast as it can. `valuer` values all others.

mod category;
mod classes;
mod evaluator;
mod hand;
mod low;
mod lowball;
mod omaha;
mod range;
mod rules;
mod starting_hand;
mod strengths;
#[cfg(test)]
mod tests;
mod valuer;
#[cfg(test)]
mod valuer_tests;

pub use category::{Category, Game, Ranking};
pub use evaluator::{Evaluator, Flushes, HAND_SIZES, HandValue};
pub use hand::Wilds;
pub use low::{BEST_LOW, omaha_low};
pub use omaha::{MOST_HOLE_CARDS, best_of_all_fives};
pub use range::{RANGE_SIZES, RangeError, ReadRange, written_size};
pub use starting_hand::StartingHand;
pub use valuer::{Reading, Valuer};

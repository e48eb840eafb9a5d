//! Ranges of hold'em and Omaha hands, as players write them.

mod error;
mod hands;
mod item;
mod pattern;
mod read;
#[cfg(test)]
mod tests;
mod weights;

pub use error::RangeError;
pub use pattern::RANGE_SIZES;
pub use read::{ReadRange, written_size};

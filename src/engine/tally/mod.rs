//! From rows of a machine to sums that merge in any order.
//!
//! Every technique counts how often each tuple of outputs occurs (`histogram`). Now and then those counts are folded
//! into exact sums (`summary`), as the job's `aggregation` says.

mod aggregation;
mod distribution;
mod histogram;
mod seen_keys;
mod summary;
mod trials;
mod weight;
mod wide_rows;

pub use aggregation::{Aggregation, Purpose};
pub use histogram::{HELD_ROWS, Histogram, Tally};
pub use summary::{Moments, Summary, Terms};
pub use weight::Weight;
pub(super) use weight::with_weight;

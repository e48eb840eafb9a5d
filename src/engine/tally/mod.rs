//! From rows of a machine to sums that merge in any order.
//!
//! Every technique counts how often each tuple of outputs occurs (`histogram`). Those counts are folded now and then into
//! exact sums (`summary`), in a way that the `probes` of the job lay down.

mod distribution;
mod histogram;
mod probes;
mod seen_keys;
mod summary;
mod weight;

pub use histogram::{HELD_ROWS, Histogram, Tally};
pub use probes::{Probes, Purpose};
pub use summary::{Moments, Summary, Terms};
pub use weight::Weight;
pub(super) use weight::with_weight;

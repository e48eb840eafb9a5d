//! From sums to values, standard errors and intervals.

mod enclosure;
mod estimate;
mod formula;
mod sample_error;
mod statistic;

pub use estimate::{Estimate, FURTHER_ERRORS, Quantity, Z_95};
pub use formula::Formula;
pub use sample_error::Arms;
pub use sample_error::SampleError;
pub use statistic::{Group, Known, Population, SampleFrame};

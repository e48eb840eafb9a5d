//! Answers questions: compiles each point of a sweep, plans, counts or samples, and turns tallies into estimates.

mod answer;
mod convolve;
mod enumerate;
mod error;
mod examples;
mod job;
mod plan;
mod point;
mod ranges;
mod sample;
mod stats;
mod sweep;
mod tally;
mod work;

pub use answer::{Answer, PointAnswer, Row};
pub use error::EngineError;
pub use examples::draw_deals;
pub use plan::{Explanation, Request};
pub use sample::STREAM;
pub use stats::{Estimate, Quantity};
pub use sweep::{answer, check, explain};
pub use work::{Monitor, Quiet};

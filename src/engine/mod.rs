//! Answers questions: compiles each point of a sweep, plans, counts or samples, and turns tallies into estimates.
//!
//! A module imports only from the groups below its own.

// Whole questions.
mod examples;
mod task;

// One job from its stored work to its end.
mod runner;
mod stored;

// The choice of a technique.
mod planner;

// The techniques.
mod convolve;
mod enumerate;
mod matches;
mod ranges;
mod sample;
mod seats;
mod stages;

// What techniques and answers are made of.
mod answer;
mod classes;
mod cost;
mod dependence;
mod error;
mod job;
mod measure;
mod plan;
mod point;
mod point_group;
mod request;
mod review;
mod sight;
mod stats;
mod strategy;
mod summands;
mod symmetry;
mod tally;
mod technique;
mod tie_break;
mod work;

pub use answer::{Answer, PointAnswer, Row};
pub use error::EngineError;
pub use examples::{Dealt, Examples};
pub use plan::TechniqueUse;
pub use point_group::{Preview, check};
pub use request::{Precision, Request};
#[cfg(feature = "cli")]
pub use sample::{FIRST_STREAM, LATEST_STREAM};
pub use sight::Sight;
#[cfg(test)]
pub use stages::Eagerness;
pub use stages::Policies;
pub use stats::{Estimate, FURTHER_ERRORS, Gradient, Margins, Quantity, SampleError, Z_95};
pub use stored::{Ledger, MemoryLedger};
#[cfg(feature = "cli")]
pub use stored::{Record, Records, Shard, read_jobs, read_records};
pub use strategy::{Decision, OptionValue, Standing};
pub use task::{CountedTables, GrowingSample, Task};

//! The double-dummy tricks of given bridge deals: the question of `dealodds solve` with four hands or a PBN file.
//!
//! Of the [`Options`](crate::Options), it uses the threads, the progress and the cancelling.

mod answer;
mod board;
mod pbn;
mod question;

pub use answer::{SolveAnswer, SolvedBoard};
pub use question::SolveQuestion;

pub use crate::games::bridge::Seat;

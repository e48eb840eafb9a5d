//! Staged deals: games of chance and choice.
//!
//! `script` rewrites the steps to a form that does not depend on the phrasing, and `game` arranges the graph by them.
//! `state` finds what a state must hold at each step, and `tail` has the ways to finish many states at once; a `tree`
//! is both. A `model` is the tree of what the objectives read. `solve` works it out backwards, `play` carries
//! probabilities forwards with its choices, and `sample` deals at random instead. `survey` tells what those will take.
//!
//! A deal with rounds has loops, and so is left to `rounds`.
//!
//! Nothing here knows a game. Every saving follows from what the graph reads.

mod count;
mod distinct;
mod fractions;
mod game;
mod layer;
mod meter;
mod model;
mod play;
mod policies;
mod rounds;
mod sample;
mod script;
mod solve;
mod state;
mod subjob;
mod survey;
mod tail;
mod tree;
mod verdict;
mod words;

pub use count::{StepByStep, TOO_MANY_STATES, plan as plan_count};
#[cfg(test)]
pub use meter::Eagerness;
pub use policies::Policies;
pub use rounds::{RoundByRound, plan_count as plan_count_of_rounds};
pub use sample::{Dealer, LOOKAHEAD, dealer_of, plan as plan_sample, work as work_of_sample};

//! Staged deals: games of chance and choice.
//!
//! `game` arranges the graph by the order of the steps. `tree` finds what a state must hold at each step, which states
//! are alike, and where each can go. `solver` works out the choices backwards, and `count` plays forwards with them.
//! `shortcuts` finish the last draw for many states at once, and `sample` deals at random instead. `survey`
//! tells beforehand what a count will take.
//!
//! Nothing here knows a game. Every saving follows from what the graph reads.

mod count;
mod game;
mod layers;
mod meter;
mod ratio;
mod rows;
mod sample;
mod saved;
mod shortcuts;
mod solver;
mod survey;
mod technique;
mod tree;
mod verdict;

pub use sample::GameDealer;
pub use sample::{LOOKAHEAD, plan as plan_sample, work as work_of_sample};
pub use technique::{StepByStep, TOO_MANY_STATES};

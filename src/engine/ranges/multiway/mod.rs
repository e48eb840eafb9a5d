//! A showdown of three or more hands.
//!
//! Up to three places of two cards are the players. All else is the board, the hands of other places too. It goes
//! through the boards once, values each player's hands once on each, and counts the trios of hands by their winners.

mod chunks;
mod plan;
mod trios;

pub use plan::Multiway;

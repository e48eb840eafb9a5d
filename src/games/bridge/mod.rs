//! Bridge with all four hands in view, which is called double dummy.

mod deal;
mod solver;
#[cfg(test)]
mod tests;

pub use deal::{Deal, HAND_SIZE, Hand, Play, STRAINS, Seat};
pub use solver::{reaches, tricks, tricks_of_each_declarer};

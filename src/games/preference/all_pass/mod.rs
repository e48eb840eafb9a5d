//! An all-pass with open cards, in which each of the three plays for himself.
//!
//! Each takes as few tricks as he can. Where that leaves a choice, he gives the next seat as many as he can. So a player
//! is never indifferent between two results, and a deal has one result.

mod position;
mod search;
#[cfg(test)]
mod tests;

pub use search::tricks;

use super::play::Cards;

/// Three hands of one size, ten cards or fewer, with no card in common.
#[derive(Clone, Copy, Debug)]
pub struct AllPass {
    /// From the first hand, which leads, to the third.
    pub hands: [Cards; 3],
    /// The suits of the first two tricks, if the talon is turned. The first hand then begins the first three tricks.
    pub talon_suits: Option<[u8; 2]>,
}

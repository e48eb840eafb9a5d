//! The answer to a yes/no search, with the cards whose ranks it depends on.
//!
//! This is partition search: the answer holds however the lower cards lie. So one table entry serves many positions,
//! and one small card stands for the others.

use std::hint::select_unpredictable;

use super::position::{down_to, end_of_run, whole_suit};

#[derive(Clone, Copy)]
pub struct Proof {
    /// Whether the declarer's tricks reach the target of the search.
    pub is_reached: bool,
    /// In each suit, every card down to the lowest whose rank mattered.
    pub ranks: u32,
    /// The cards that won the trick in progress by their rank, in any line of the proof.
    pub winners: u32,
}

impl Proof {
    pub fn new(is_reached: bool, ranks: u32) -> Proof {
        Proof { is_reached, ranks, winners: 0 }
    }

    /// Adds the `proof` that playing `card` from `hand` fails. Returns a mask of the cards that are still worth trying.
    #[inline(always)]
    pub fn rule_out(&mut self, card: u32, hand: u32, proof: Proof) -> u32 {
        self.ranks |= proof.ranks;
        self.winners |= proof.winners;
        // If the card won by its rank, the rest of its run would have as well.
        self.ranks |= select_unpredictable(proof.winners & card != 0, down_to(end_of_run(card, hand)), 0);
        // If this card's rank did not matter, the other small cards of its suit fail in the same way.
        select_unpredictable(proof.ranks & card == 0, proof.ranks | !whole_suit(card), !card)
    }
}

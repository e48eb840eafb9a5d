//! What an expression asks of the solver.

use super::rules::{Cards, Deal, MOST_CARDS, Seat, Strain};
use super::search::Solver;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Question {
    leader: Seat,
    /// With a target the answer is 1 if the declarer takes so many tricks, and else 0.
    target: Option<u8>,
    /// These two serve only to estimate the cost.
    size: usize,
    may_be_misere: bool,
}

impl Question {
    /// The number of tricks, for hands of at most `size` cards.
    pub fn tricks(leader: Seat, size: usize, may_be_misere: bool) -> Question {
        Question { leader, target: None, size: size.min(MOST_CARDS), may_be_misere }
    }

    /// Whether that number is at least `target`; `None` if this is a yes/no question already.
    pub fn at_least(self, target: u8) -> Option<Question> {
        self.target.is_none().then_some(Question { target: Some(target), ..self })
    }

    pub fn most(self) -> u8 {
        if self.target.is_some() { 1 } else { MOST_CARDS as u8 }
    }

    /// Rough nanoseconds for a random deal. Each card fewer halves the work, or better.
    pub fn cost(self) -> f64 {
        let full_deal = if self.may_be_misere { 1.2e6 } else { 1.2e5 };
        let share = if self.target.is_some() { 0.4 } else { 1.0 };
        200.0 + share * full_deal / f64::from(1 << (MOST_CARDS - self.size))
    }

    /// `strain` is the cards of the trump suit, no cards for no trump, or all of them for misère. Hands that make no
    /// deal give 0.
    pub fn answer(self, [declarer, left, right, strain]: [Cards; 4]) -> u8 {
        let trumps = (0..4).find(|&suit| Cards::of_suit(suit) == strain).map(Strain::Trumps);
        let strain = trumps.unwrap_or(if strain.is_empty() { Strain::NoTrump } else { Strain::Misere });
        let Ok(deal) = Deal::new([declarer, left, right], strain, self.leader) else { return 0 };
        Solver::with(|solver| match self.target {
            Some(target) => solver.reaches(&deal, target).into(),
            None => solver.tricks(&deal),
        })
    }
}

//! Which call the values of one seat favour.

use super::seat_values::SeatValues;
use crate::games::preference::Bid;
use crate::questions::preference::declaration::Mean;
use crate::questions::preference::rules::Place;

/// What a hand should say in the auction. A more cautious call is less.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Call {
    /// Pass.
    Pass,
    /// Bid, up to this level.
    Game(usize),
    /// Bid misère.
    Misere,
}

/// A bid is a misère, or the highest game to go on to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decision {
    /// It wins.
    Bid(Bid),
    /// It wins, but an all-pass wins more, and the hand calls last.
    PassIfAllPass(Bid),
    /// It loses, but less than an all-pass.
    BidToAvoidAllPass(Bid),
    Pass,
}

/// The bid of a decision in words, such as `up to 7♠`.
pub fn aim(bid: Bid) -> String {
    if bid == Bid::Misere { bid.to_string() } else { format!("up to {bid}") }
}

impl SeatValues {
    /// What to say from this seat.
    pub fn call(&self) -> Call {
        match self.decision() {
            Decision::Pass | Decision::PassIfAllPass(_) => Call::Pass,
            Decision::Bid(bid) | Decision::BidToAvoidAllPass(bid) => match bid {
                Bid::Game(contract) => Call::Game(contract.level),
                Bid::Misere => Call::Misere,
            },
        }
    }

    /// The better of a game and a misère, with its worth. A game is worth what its lowest bid is.
    pub(super) fn best_bid(&self) -> (Bid, Mean) {
        match self.misere.filter(|misere| misere.vists.value > self.game().value) {
            Some(misere) => (Bid::Misere, misere.vists),
            None => {
                let highest = self.auction.iter().rfind(|bid| bid.vists.value >= 0.0).unwrap_or(&self.auction[0]);
                (Bid::Game(highest.bid), self.game())
            }
        }
    }

    /// Whether an all-pass is worth more than the best bid. `None` if passing is not in question.
    pub(super) fn is_all_pass_better(&self) -> Option<bool> {
        let (_, vists) = self.best_bid();
        self.all_pass.map(|all_pass| all_pass.vists.value > vists.value)
    }

    pub(super) fn decision(&self) -> Decision {
        let (bid, vists) = self.best_bid();
        match (vists.value >= 0.0, self.is_all_pass_better()) {
            (true, Some(true)) if self.seat == Place::Third => Decision::PassIfAllPass(bid),
            (true, _) => Decision::Bid(bid),
            (false, Some(false)) => Decision::BidToAvoidAllPass(bid),
            (false, _) => Decision::Pass,
        }
    }
}

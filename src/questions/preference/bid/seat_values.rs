//! What each call is worth in open play, from one seat.

use crate::games::preference::Contract;
use crate::questions::preference::declaration::Mean;
use crate::questions::preference::rules::Place;

/// What each call is worth in open play, from one seat. Values are in vists.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SeatValues {
    /// The hand's place in the order of play.
    pub seat: Place,
    /// Each bid from the lowest, up to the first that loses.
    pub auction: Vec<BidValue>,
    /// `None` if a misère is hopeless, or too late to bid.
    pub misere: Option<MisereValue>,
    /// `None` if passing is not in question.
    pub all_pass: Option<AllPassValue>,
}

/// A bid, and the worth in open play of winning the auction with it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct BidValue {
    /// The bid that wins the auction.
    pub bid: Contract,
    /// Its mean over the talons. Above the lowest bid this is a floor: each talon keeps its discard and its strain.
    pub vists: Mean,
}

/// The worth of a misère in open play. That is a floor, since at the table the defenders do not see the discard.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct MisereValue {
    /// The share of the deals tried in which it was made.
    pub made: f64,
    /// Its mean over the talons.
    pub vists: Mean,
}

/// The worth of an all-pass in which all three see every card.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct AllPassValue {
    /// The hand's mean tricks. `None` if they were given, and no all-pass was played.
    pub tricks: Option<f64>,
    /// Its mean result.
    pub vists: Mean,
}

impl SeatValues {
    /// The worth of the lowest bid.
    pub(super) fn game(&self) -> Mean {
        self.auction[0].vists
    }
}

/// The bids up to the first that loses, with that one.
pub(super) fn up_to_a_loss(values: impl IntoIterator<Item = BidValue>) -> Vec<BidValue> {
    itertools::Itertools::take_while_inclusive(values.into_iter(), |value| value.vists.value >= 0.0).collect()
}

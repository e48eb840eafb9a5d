//! The numbers about the talon that an expression can ask of each deal.

use super::discard::{talon_counts, tricks_after_discard};
use super::features::{Feature, Features};
use super::hand::{HAND_SIZE, Hand};

/// The pairs in the deck.
const PAIRS: u16 = 32 * 31 / 2;

/// A function of a hand and a second set of cards. It has a value for any two sets, and treats all suits alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TalonMeasure {
    /// The tricks after the best discard; the second set is the talon.
    Tricks,
    /// Here and below, the second set is the cards seen elsewhere.
    Feature(Feature),
    /// The talons that bring the hand to so many tricks.
    Talons(usize),
    /// The talons that allow a clean misère.
    MisereTalons,
}

impl TalonMeasure {
    pub fn of(self, hand: Hand, other: Hand) -> u16 {
        match self {
            Self::Tricks => tricks_after_discard(hand.with(other)) as u16,
            Self::Feature(feature) => Features::of(hand, other).count(feature) as u16,
            Self::Talons(tricks) => talon_counts(hand, other)[tricks],
            Self::MisereTalons => hand.misere_talons(other).count() as u16,
        }
    }

    pub fn most(self) -> u16 {
        match self {
            Self::Tricks => HAND_SIZE as u16,
            Self::Feature(feature) => feature.most(),
            Self::Talons(_) | Self::MisereTalons => PAIRS,
        }
    }

    /// Rough nanoseconds a deal.
    pub fn cost(self) -> f64 {
        match self {
            Self::Tricks => 10.0,
            Self::Feature(_) => 50.0,
            Self::Talons(_) => 800.0,
            Self::MisereTalons => 4000.0,
        }
    }
}

//! The games that equity is worked out for, and the ways to split it.

use std::str::FromStr;

use crate::base::error::{Error, Result};
use crate::scenario::choose;

/// A poker game with a board of five cards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum PokerGame {
    /// Texas hold'em.
    #[default]
    Holdem,
    /// With four to six cards a hand, as many as are given.
    Omaha,
    /// Omaha high-low, eight or better.
    OmahaHilo,
    /// Hold'em with 36 cards, where a straight beats three of a kind.
    Short,
    /// Hold'em with 36 cards, where three of a kind beats a straight.
    ShortTrips,
}

impl PokerGame {
    pub(crate) const NAMED: [(&str, PokerGame); 5] = [
        ("holdem", PokerGame::Holdem),
        ("omaha", PokerGame::Omaha),
        ("omaha_hilo", PokerGame::OmahaHilo),
        ("short", PokerGame::Short),
        ("short_trips", PokerGame::ShortTrips),
    ];

    pub(super) fn is_omaha(self) -> bool {
        matches!(self, PokerGame::Omaha | PokerGame::OmahaHilo)
    }

    /// The name of its deck.
    pub(super) fn deck(self) -> &'static str {
        if matches!(self, PokerGame::Short | PokerGame::ShortTrips) { "short" } else { "poker" }
    }

    /// The name of its order of hands.
    pub(super) fn ranking(self) -> &'static str {
        match self {
            PokerGame::Short => "short",
            PokerGame::ShortTrips => "short_trips",
            PokerGame::Holdem | PokerGame::Omaha | PokerGame::OmahaHilo => "standard",
        }
    }
}

/// Takes the names of `--game`.
impl FromStr for PokerGame {
    type Err = Error;

    fn from_str(name: &str) -> Result<PokerGame> {
        choose(name, "game", &PokerGame::NAMED)
    }
}

/// What a player's figures are split by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EquitySplit {
    /// The kind of the two cards, such as `AKs`.
    StartingHand,
    /// The category of the final hand.
    Category,
}

impl EquitySplit {
    pub(crate) const NAMED: [(&str, EquitySplit); 3] = [
        ("starting_hand", EquitySplit::StartingHand),
        ("hand", EquitySplit::StartingHand),
        ("category", EquitySplit::Category),
    ];
}

/// Takes the names of `--by`.
impl FromStr for EquitySplit {
    type Err = Error;

    fn from_str(name: &str) -> Result<EquitySplit> {
        choose(name, "split", &EquitySplit::NAMED)
    }
}

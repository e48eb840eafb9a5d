//! The rules of a table and the places at it, and how their names are read.

use std::str::FromStr;

use itertools::Itertools;

use crate::base::error::{BadInput, Error, Result};
use crate::base::sheet::folded;
use crate::base::suggest::suggestion;
use crate::games::preference::play::{Seat, Strain};
use crate::games::preference::{Bid, Contract, NotABid, SYSTEMS};
use crate::games::words::name_for;
use crate::questions::error::QuestionError;
use crate::scenario::Fields;

/// How a game is scored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rules {
    /// The system of scoring.
    pub system: System,
    /// The players at the table, 3 or 4.
    pub players: usize,
}

/// Sochi, with four players.
impl Default for Rules {
    fn default() -> Rules {
        Rules { system: System::Sochi, players: 4 }
    }
}

impl Rules {
    pub(super) fn check(self) -> Result<()> {
        if (3..=4).contains(&self.players) {
            Ok(())
        } else {
            Err(QuestionError::PreferencePlayers(self.players).error())
        }
    }

    /// The start of a scenario in which they are the parameters `system` and `players`.
    pub(super) fn scenario(self) -> Fields {
        let parameters = Fields::new().with("system", self.system.name()).with("players", self.players);
        Fields::new().with("deck", "preference").with("params", parameters)
    }
}

/// A system of scoring.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum System {
    /// `sochi`
    Sochi,
    /// `leningrad`
    Leningrad,
    /// `rostov`
    Rostov,
    /// `sochi_undivided`
    SochiUndivided,
}

impl System {
    pub(crate) const NAMED: [(&str, System); SYSTEMS.len()] = [
        ("sochi", System::Sochi),
        ("leningrad", System::Leningrad),
        ("rostov", System::Rostov),
        ("sochi_undivided", System::SochiUndivided),
    ];

    /// As expressions write it.
    pub fn name(self) -> &'static str {
        System::NAMED[self as usize].0
    }
}

/// The declarer's place in the order of play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// The first hand, which leads.
    First,
    /// The second hand.
    Second,
    /// The third hand, which calls last.
    Third,
}

impl Place {
    pub(crate) const NAMED: [(&str, Place); 3] =
        [("first", Place::First), ("second", Place::Second), ("third", Place::Third)];

    /// The one that is given, or else all three.
    pub(super) fn or_all(place: Option<Place>) -> Vec<Place> {
        place.map_or(Place::NAMED.map(|(_, place)| place).into(), |place| vec![place])
    }

    /// Such as `the second or third hand`, or `any hand` for all three.
    pub(super) fn in_words(places: &[Place]) -> String {
        match places.len() == Place::NAMED.len() {
            true => "any hand".to_owned(),
            false => format!("the {} hand", places.iter().map(|place| place.name()).join(" or ")),
        }
    }

    /// `first`, `second` or `third`.
    pub fn name(self) -> &'static str {
        Place::NAMED[self as usize].0
    }

    /// Who leads to the first trick.
    pub fn leader(self) -> Seat {
        match self {
            Place::First => Seat::Declarer,
            Place::Second => Seat::Right,
            Place::Third => Seat::Left,
        }
    }
}

/// Reads one of the names of `choices`, or a player's word for it.
fn choose<T: Copy>(word: &str, what: &'static str, choices: &[(&str, T)]) -> Result<T> {
    let name = folded(name_for(word));
    choices.iter().find(|choice| choice.0 == name).map(|choice| choice.1).ok_or_else(|| {
        let help = suggestion(&name, choices.iter().map(|choice| choice.0));
        QuestionError::UnknownWord { word: word.to_owned(), what }.error().help(help)
    })
}

/// Takes its name, or a player's word for it such as `питер`.
impl FromStr for System {
    type Err = Error;

    fn from_str(word: &str) -> Result<System> {
        choose(word, "system of scoring", &System::NAMED)
    }
}

/// Takes its name, or a player's word for it such as `вторая`.
impl FromStr for Place {
    type Err = Error;

    fn from_str(word: &str) -> Result<Place> {
        choose(word, "seat", &Place::NAMED)
    }
}

/// Takes its name, or a player's word for it such as `пики`.
impl FromStr for Strain {
    type Err = Error;

    fn from_str(word: &str) -> Result<Strain> {
        choose(word, "strain", &Strain::NAMED)
    }
}

/// Takes its name, or a player's word for it such as `слева`.
impl FromStr for Seat {
    type Err = Error;

    fn from_str(word: &str) -> Result<Seat> {
        choose(word, "leader", &Seat::NAMED)
    }
}

/// Takes what a [`Bid`] does, but for a misère.
impl FromStr for Contract {
    type Err = Error;

    fn from_str(text: &str) -> Result<Contract> {
        match text.parse() {
            Ok(Bid::Game(contract)) => Ok(contract),
            Ok(Bid::Misere) => Err(QuestionError::MisereAsLowestBid.error()),
            Err(NotABid) => Err(QuestionError::NotAContract.error()),
        }
    }
}

impl BadInput for NotABid {}

//! The flags of `bid` and `declare`.

use std::ffi::OsStr;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Arg, Args, Command};

use crate::games::preference::play::Seat;
use crate::games::preference::{SYSTEMS, name_for};
use crate::scenario::Draft;

#[derive(Args, Clone)]
pub struct Rules {
    /// The system of scoring
    #[arg(long, default_value = SYSTEMS[0], value_parser = Word(&SYSTEMS))]
    pub system: String,
    /// The players at the table, 3 or 4
    #[arg(long, default_value_t = 4, value_parser = players)]
    pub players: usize,
}

impl Rules {
    /// The start of a scenario in which they are the parameters `system` and `players`.
    pub fn draft(&self) -> Draft {
        let mut draft = Draft::default();
        draft.text("deck", "preference");
        draft.section("params").text("system", &self.system).set("players", self.players);
        draft
    }
}

#[derive(Args)]
#[command(next_help_heading = "Open play")]
pub struct Sampling {
    /// The bidder's place in the order of play; the first hand leads
    #[arg(long, value_parser = Word(&PLACES).map(Place::named))]
    pub seat: Option<Place>,
    /// Layouts of the defenders' cards to try [default: 80 to 160 a talon for `bid`; 400 to 1000 for `declare`]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(16..=1_000_000))]
    pub layouts: Option<u32>,
    /// The seed of the layouts
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seed: u64,
    /// Threads to use; results do not depend on it [default: one a core]
    #[arg(long, value_name = "N")]
    pub threads: Option<usize>,
    /// Show no progress
    #[arg(long, short)]
    pub quiet: bool,
}

const PLACES: [&str; 3] = ["first", "second", "third"];

/// The declarer's, in the order of play.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    First,
    Second,
    Third,
}

impl Place {
    pub const ALL: [Place; 3] = [Place::First, Place::Second, Place::Third];

    fn named(name: String) -> Place {
        Place::ALL.into_iter().find(|place| place.name() == name).expect("the name is one of the places")
    }

    pub fn name(self) -> &'static str {
        PLACES[self as usize]
    }

    pub fn leader(self) -> Seat {
        match self {
            Place::First => Seat::Declarer,
            Place::Second => Seat::Right,
            Place::Third => Seat::Left,
        }
    }
}

/// One of some names, or a player's word for it.
#[derive(Clone)]
struct Word(&'static [&'static str]);

impl TypedValueParser for Word {
    type Value = String;

    fn parse_ref(&self, command: &Command, argument: Option<&Arg>, word: &OsStr) -> Result<String, clap::Error> {
        let name = word.to_str().map_or(word, |word| OsStr::new(name_for(word)));
        PossibleValuesParser::new(self.0).parse_ref(command, argument, name)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(self.0.iter().map(PossibleValue::new)))
    }
}

fn players(text: &str) -> Result<usize, &'static str> {
    text.parse().ok().filter(|players| (3..=4).contains(players)).ok_or("expected 3 or 4")
}

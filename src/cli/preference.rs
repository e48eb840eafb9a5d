//! The flags of `bid` and `declare`.

use std::ffi::OsStr;
use std::str::FromStr;

use clap::builder::{PossibleValue, TypedValueParser};
use clap::{Arg, Args, Command};

use super::flags::named;
use super::progress::Progress;
use crate::base::error::Error;
use crate::batch::Options;
use crate::games::words::name_for;
use crate::questions::preference::{self, LAYOUTS, Place, System};

#[derive(Args, Clone)]
pub struct Rules {
    /// The system of scoring
    #[arg(long, default_value = preference::Rules::default().system.name(), value_parser = Word(&System::NAMED))]
    system: System,
    /// The players at the table, 3 or 4
    #[arg(long, default_value_t = preference::Rules::default().players, value_parser = players)]
    players: usize,
}

impl Rules {
    pub fn rules(&self) -> preference::Rules {
        preference::Rules { system: self.system, players: self.players }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Open play")]
pub struct Sampling {
    /// The bidder's place in the order of play; the first hand leads [default: each of the three]
    #[arg(long, value_parser = Word(&Place::NAMED))]
    pub seat: Option<Place>,
    /// Layouts of the defenders' cards to try [default: for `bid` as many as the call needs, or with --play 80 to 160 a talon; 400 to 1000 for `declare`]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(i64::from(*LAYOUTS.start())..=i64::from(*LAYOUTS.end())))]
    pub layouts: Option<u32>,
    /// The seed of the layouts
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Threads to use; results do not depend on it [default: one a core]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    /// Show no progress
    #[arg(long, short)]
    quiet: bool,
}

impl Sampling {
    pub fn options(&self) -> Options {
        Options { threads: self.threads, ..Options::new().seed(self.seed) }
    }

    pub fn progress(&self) -> Progress {
        Progress { quiet: self.quiet }
    }
}

/// One of some names, or a player's word for it.
#[derive(Clone)]
struct Word<T: 'static>(&'static [(&'static str, T)]);

impl<T: Copy + Send + Sync> TypedValueParser for Word<T> {
    type Value = T;

    fn parse_ref(&self, command: &Command, argument: Option<&Arg>, word: &OsStr) -> Result<T, clap::Error> {
        let name = word.to_str().map_or(word, |word| OsStr::new(name_for(word)));
        named(self.0).parse_ref(command, argument, name)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(self.0.iter().map(|(name, _)| PossibleValue::new(name))))
    }
}

/// Reads a value as the library does. clap puts its own `error:` before the message.
pub fn parsed<T: FromStr<Err = Error>>(text: &str) -> Result<T, String> {
    text.parse().map_err(|error: Error| error.message())
}

fn players(text: &str) -> Result<usize, &'static str> {
    text.parse().ok().filter(|players| (3..=4).contains(players)).ok_or("expected 3 or 4")
}

//! `dealodds bid`

mod advice;
mod analysis;
mod calculator;
mod figures;
mod page;
mod play;
mod situation;

use std::ops::RangeInclusive;

use clap::Args;
use clap::builder::PossibleValuesParser;

use super::console::Console;
use super::notation::Notation;
use crate::base::error::Result;
use crate::output::Format;
use crate::preference::{HAND_SIZE, SYSTEMS};
use analysis::Analysis;
use situation::{Rules, Situation};

const EXAMPLES: &str = "\
Examples:
  dealodds bid 'Т7 ТВ9 10 ТКВ8'
  dealodds bid A7.AJ9.T.AKJ8 --seen '♥7 ♦AKQJ ♠KQ ♣KQ' --system rostov --pass-tricks 4-5
  dealodds bid A7.AJ9.T.AKJ8 --play --seat second";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Bid {
    /// Ten cards, with suit signs or as four groups in the order ♠ ♣ ♦ ♥; `-` is a void
    #[arg(allow_hyphen_values = true)]
    hand: String,
    /// Cards known to be in the other hands
    #[arg(long, value_name = "CARDS", allow_hyphen_values = true)]
    seen: Vec<String>,
    /// The system of scoring
    #[arg(long, default_value = SYSTEMS[0], value_parser = PossibleValuesParser::new(SYSTEMS))]
    system: String,
    /// The players at the table, 3 or 4
    #[arg(long, default_value_t = 4, value_parser = players)]
    players: usize,
    /// The tricks that the hand would take in an all-pass, such as 4 or 4-5
    #[arg(long, value_name = "TRICKS", value_parser = trick_range)]
    pass_tricks: Option<RangeInclusive<usize>>,
    /// List every possible talon with its best discard, in place of the analysis
    #[arg(long)]
    talons: bool,
    /// The format of standard output
    #[arg(long, value_enum, default_value = "table")]
    format: Format,
    #[command(flatten)]
    playing: play::Playing,
}

impl Bid {
    pub fn execute(self, console: &mut Console) -> Result<()> {
        let rules = Rules { system: self.system, players: self.players, pass_tricks: self.pass_tricks };
        let analysis = Analysis::of(Situation::read(&self.hand, &self.seen, rules)?)?;
        let notation = Notation::like(&self.hand);
        match (self.format, self.playing.run(&analysis)?) {
            (format, Some(played)) if self.talons => console.print_table(format, &played.talons(notation)),
            (format, None) if self.talons => console.print_table(format, &figures::talons(&analysis, notation)),
            (format @ (Format::Csv | Format::Json), played) => {
                console.print_table(format, &figures::summary(&analysis, played.as_ref()));
            }
            (format, played) => {
                let views =
                    page::views(&analysis, notation).into_iter().chain(played.map(|played| played.view(&analysis)));
                views.for_each(|view| console.print_view(format, &view));
            }
        }
        Ok(())
    }
}

fn players(text: &str) -> Result<usize, &'static str> {
    text.parse().ok().filter(|players| (3..=4).contains(players)).ok_or("expected 3 or 4")
}

fn trick_range(text: &str) -> Result<RangeInclusive<usize>, &'static str> {
    let (least, most) = text.split_once("..").or_else(|| text.split_once(['-', '–', '—'])).unwrap_or((text, text));
    let ends = least.trim().parse().ok().zip(most.trim().parse().ok());
    ends.filter(|&(least, most)| least <= most && most <= HAND_SIZE)
        .map(|(least, most)| least..=most)
        .ok_or("expected 0 to 10 tricks, or a rising range such as 4-5")
}

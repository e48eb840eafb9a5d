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

use super::console::Console;
use super::notation::Notation;
use super::open_play::{Rules, Sampling};
use crate::base::error::Result;
use crate::games::preference::{self, Contract, HAND_SIZE};
use crate::output::Format;
use analysis::Analysis;
use play::{Played, Wanted};
use situation::Situation;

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
    #[command(flatten)]
    rules: Rules,
    /// The tricks that the hand would take in an all-pass, such as 4 or 4-5
    #[arg(long, value_name = "TRICKS", value_parser = trick_range)]
    pass_tricks: Option<RangeInclusive<usize>>,
    /// List every possible talon with its best discard, in place of the analysis
    #[arg(long)]
    talons: bool,
    /// The format of standard output
    #[arg(long, value_enum, default_value = "table")]
    format: Format,
    /// Advise by open play: play every talon out, choosing discard and contract without seeing the defenders' cards
    #[arg(long, requires = "seat", help_heading = "Open play")]
    play: bool,
    /// The lowest bid that the auction leaves open, such as 6d or 7♥ [default: 6s]
    #[arg(long, requires = "play", value_parser = contract, help_heading = "Open play")]
    bid: Option<Contract>,
    #[command(flatten)]
    sampling: Sampling,
}

impl Bid {
    pub fn execute(self, console: &mut Console) -> Result<()> {
        let analysis = Analysis::of(Situation::read(&self)?, self.sampling.threads)?;
        // A misère ranks between eight and nine.
        let is_misere_open = self.bid.is_none_or(|bid| bid.level <= 8);
        let wanted = Wanted {
            game: self.play,
            misere: is_misere_open && (self.play || !self.talons),
            every_talon: self.talons || self.sampling.layouts.is_some(),
            bid: self.bid,
        };
        let played = Played::of(&analysis, &self.sampling, wanted)?;

        let notation = Notation::like(&self.hand);
        if self.talons {
            let talons = played.talons(notation).unwrap_or_else(|| figures::talons(&analysis, notation));
            console.print_table(self.format, &talons);
        } else if self.format.is_for_programs() {
            console.print_table(self.format, &figures::summary(&analysis, &played));
        } else {
            for view in page::views(&analysis, &played, notation) {
                console.print_view(self.format, &view);
            }
        }
        Ok(())
    }
}

fn contract(text: &str) -> Result<Contract, &'static str> {
    match text.parse() {
        Ok(preference::Bid::Game(contract)) => Ok(contract),
        Ok(preference::Bid::Misere) => Err("a misère is weighed anyway; this is for a bid such as `7♥`"),
        Err(_) => Err("expected a level from 6 to 10 with a strain, such as `7c`, `7♥`, `7ч` or `6nt`"),
    }
}

fn trick_range(text: &str) -> Result<RangeInclusive<usize>, &'static str> {
    let (least, most) = text.split_once("..").or_else(|| text.split_once(['-', '–', '—'])).unwrap_or((text, text));
    let ends = least.trim().parse().ok().zip(most.trim().parse().ok());
    ends.filter(|&(least, most)| least <= most && most <= HAND_SIZE)
        .map(|(least, most)| least..=most)
        .ok_or("expected 0 to 10 tricks, or a rising range such as 4-5")
}

//! `dealodds bid`

use clap::Args;

use super::console::Console;
use super::format::Format;
use super::hints;
use super::preference::{Rules, Sampling, parsed};
use crate::base::error::Result;
use crate::questions::preference::{BidQuestion, Contract, PassTricks};

const EXAMPLES: &str = "\
Examples:
  dealodds bid 'Т7 ТВ9 10 ТКВ8'
  dealodds bid A7.AJ9.T.AKJ8 --seen '♥7 ♦AKQJ ♠KQ ♣KQ' --system rostov --seat third
  dealodds bid A7.AJ9.T.AKJ8 --weights --pass-tricks 4-5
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
    /// The tricks that the hand would take in an all-pass, such as 4 or 4-5 [default: an all-pass is played out]
    #[arg(long, value_name = "TRICKS", value_parser = parsed::<PassTricks>)]
    pass_tricks: Option<PassTricks>,
    /// List every possible talon with its best discard, in place of the analysis
    #[arg(long)]
    talons: bool,
    /// The format of standard output
    #[arg(long, value_enum, default_value = "table")]
    format: Format,
    /// Advise by the talon article's model, which counts suit weights and plays no deal
    #[arg(long, conflicts_with_all = ["play", "bid"])]
    weights: bool,
    /// Give the full analysis, which plays every talon out and takes some seconds
    #[arg(long, requires = "seat", help_heading = "Open play")]
    play: bool,
    /// The lowest bid that the auction leaves open, such as 6d or 7♥ [default: 6s]
    #[arg(long, value_parser = parsed::<Contract>, help_heading = "Open play")]
    bid: Option<Contract>,
    #[command(flatten)]
    sampling: Sampling,
}

impl Bid {
    pub fn execute(self, console: &mut Console) -> Result<()> {
        let question = BidQuestion {
            hand: self.hand,
            seen: self.seen,
            rules: self.rules.rules(),
            pass_tricks: self.pass_tricks,
            seat: self.sampling.seat,
            weights: self.weights,
            play: self.play,
            lowest_bid: self.bid,
            layouts: self.sampling.layouts,
        };
        let (options, progress) = (self.sampling.options(), self.sampling.progress());
        if self.talons {
            console.print_table(self.format, &question.talons_for(&options, &progress)?);
            return Ok(());
        }
        let answer = question.answer_for(&options, &progress)?;
        if self.format.is_for_programs() {
            console.print_table(self.format, &answer.table(hints::with_flags));
        } else {
            answer.views(hints::with_flags).iter().for_each(|view| console.print_view(self.format, view));
        }
        Ok(())
    }
}

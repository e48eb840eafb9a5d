//! `dealodds declare`

use clap::Args;

use super::console::Console;
use super::format::Format;
use super::preference::{Rules, Sampling};
use crate::base::error::Result;
use crate::questions::preference::{Bid, DeclareQuestion};

const EXAMPLES: &str = "\
Examples:
  dealodds declare 'Т7 ТВ9 1087 ТКВ8' --seat second
  dealodds declare A7.AKQJ9.T.AKJ8 --bid 7d --seat first --system rostov
  dealodds declare 789TJQ.789.QK.9 --bid misere --seat third";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Declare {
    /// The hand and the talon: twelve cards, with suit signs or as four groups in the order ♠ ♣ ♦ ♥; `-` is a void
    #[arg(allow_hyphen_values = true)]
    cards: String,
    /// The bid that won the auction, such as 7c, 7♥, 6nt or misere
    #[arg(long, default_value = "6s")]
    bid: Bid,
    #[command(flatten)]
    rules: Rules,
    /// The format of standard output
    #[arg(long, value_enum, default_value = "table")]
    format: Format,
    #[command(flatten)]
    sampling: Sampling,
}

impl Declare {
    pub fn execute(self, console: &mut Console) -> Result<()> {
        let question = DeclareQuestion {
            cards: self.cards,
            seat: self.sampling.seat,
            bid: self.bid,
            rules: self.rules.rules(),
            layouts: self.sampling.layouts,
        };
        let answer = question.answer_for(&self.sampling.options(), &self.sampling.progress())?;
        if self.format.is_for_programs() {
            console.print_table(self.format, &answer.table());
        } else {
            console.print_view(self.format, &answer.view());
        }
        Ok(())
    }
}

//! `dealodds equity`

use clap::Args;

use super::console::Console;
use super::flags::{Computing, Printing, named};
use super::progress::Progress;
use crate::base::error::Result;
use crate::output::{Format, equity};
use crate::questions::{self, EquitySplit, PokerGame};

const EXAMPLES: &str = "\
Examples:
  dealodds equity AhKh 'QQ+, AKs'
  dealodds equity AsAh random random --board Kc7d2h --by category
  dealodds equity AsAh2s3h KdKcQdJc --game omaha_hilo
  dealodds equity 'AAxx, KKxx ds' 9s8s7d6d --game omaha --board Ts5d2c";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Equity {
    /// Two to ten players: known cards such as AhKh, a range such as 'QQ+, AKs' or 'AAxx ds', or random
    #[arg(required = true, num_args = questions::Equity::PLAYERS, value_name = "HAND")]
    players: Vec<String>,
    /// The cards on the board so far
    #[arg(long, value_name = "CARDS", default_value = "", hide_default_value = true)]
    board: String,
    /// Cards that are out of play
    #[arg(long, value_name = "CARDS", default_value = "", hide_default_value = true)]
    dead: String,
    /// The game. Omaha has four to six cards a hand, as many as are given, and its low is eight or better.
    /// The short games have 36 cards; in short_trips three of a kind beats a straight
    #[arg(long, value_parser = named(&PokerGame::NAMED), default_value = "holdem")]
    game: PokerGame,
    /// Split each player's figures by starting hand (or hand, for short) or by final category
    #[arg(long, value_parser = named(&EquitySplit::NAMED))]
    by: Option<EquitySplit>,
    #[command(flatten)]
    computing: Computing,
    #[command(flatten)]
    printing: Printing,
}

impl Equity {
    pub fn execute(self, console: &mut Console) -> Result<()> {
        let Equity { players, board, dead, game, by, computing, printing } = self;
        let question = questions::Equity { players, board, dead, game, by };
        let tables = question.tables(&computing.options(), &Progress { quiet: printing.quiet })?;
        let players = &question.players;
        match printing.format() {
            format @ (Format::Csv | Format::Json) => console.print_table(format, &equity::table(players, &tables)?),
            Format::Markdown => console.print_view(Format::Markdown, &equity::view(players, &tables)?),
            Format::Table => console.print_view(Format::Table, &equity::fitted(equity::view(players, &tables)?)),
        }
        Ok(())
    }
}

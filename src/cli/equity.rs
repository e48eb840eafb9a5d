//! `dealodds equity`

use clap::Args;

use super::console::Console;
use super::flags::{Computing, Printing, named};
use super::format::Format;
use super::progress::Progress;
use crate::base::error::Result;
use crate::output::View;
use crate::questions::{self, EquitySplit, PokerGame};

const EXAMPLES: &str = "\
Examples:
  dealodds equity AhKh 'QQ+, AKs'
  dealodds equity AsAh random random --board Kc7d2h --by category
  dealodds equity AsAh2s3h KdKcQdJc --game omaha_hilo
  dealodds equity 'AAxx, KKxx ds' 9s8s7d6d --game omaha --board Ts5d2c";

/// The columns of the narrowest terminal in common use.
const TERMINAL_WIDTH: usize = 80;
/// The spaces that a terminal's table puts around a cell.
const PADDING: usize = 2;
const HAND_COLUMN: usize = 1;
/// Room for five known cards with spaces between them.
const SHORTEST_HAND: usize = 14;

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
        let answer = question.answer_for(&computing.options(), &Progress { quiet: printing.quiet })?;
        match printing.format() {
            format @ (Format::Csv | Format::Json) => console.print_table(format, &answer.table()),
            Format::Markdown => console.print_view(Format::Markdown, &answer.view()),
            Format::Table => console.print_view(Format::Table, &fitted(answer.view())),
        }
        Ok(())
    }
}

/// Cuts long ranges short, to the room that the other columns leave in a terminal.
fn fitted(mut view: View) -> View {
    let mut room = TERMINAL_WIDTH.saturating_sub(PADDING * view.header.len());
    for column in (0..view.header.len()).filter(|&column| column != HAND_COLUMN) {
        let widths = view.rows.iter().chain([&view.header]).map(|row| row[column].chars().count());
        room = room.saturating_sub(widths.max().unwrap_or(0));
    }
    for row in &mut view.rows {
        row[HAND_COLUMN] = shortened(&row[HAND_COLUMN], room.max(SHORTEST_HAND));
    }
    view
}

/// Ends between two items if it can, as part of one would read as another hand or weight.
fn shortened(range: &str, width: usize) -> String {
    if range.chars().count() <= width {
        return range.to_owned();
    }
    let start: String = range.chars().take(width - 1).collect();
    let end = start.rfind([',', ' ']).map_or(start.len(), |separator| separator + 1);
    format!("{}…", &start[..end])
}

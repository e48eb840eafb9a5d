//! `dealodds solve`

use std::path::PathBuf;

use clap::Args;

use super::console::{Console, say};
use super::flags::Printing;
use super::format::Format;
use super::progress::Progress;
use crate::base::control::Control;
use crate::base::error::Result;
use crate::batch::{Options, Runner};
use crate::questions::preference::{SolveQuestion, batch};

const EXAMPLES: &str = "\
Examples:
  dealodds solve T987.8.987.98 AK.QJT.A.AKQT QJ.97.KQJT.J7 --strain misere --leader right
  dealodds solve --batch deals.csv --times

The defenders see every card and play as one side.";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Solve {
    /// The declarer's cards, ten or fewer, with suit signs or as four groups in the order ♠ ♣ ♦ ♥; `-` is a void
    #[arg(allow_hyphen_values = true, required_unless_present = "batch")]
    declarer: Option<String>,
    /// The defender who plays after the declarer
    #[arg(allow_hyphen_values = true, required_unless_present = "batch")]
    left: Option<String>,
    /// The defender who plays before the declarer
    #[arg(allow_hyphen_values = true, required_unless_present = "batch")]
    right: Option<String>,
    /// spades, clubs, diamonds, hearts, no_trump or misere
    #[arg(long, required_unless_present = "batch")]
    strain: Option<String>,
    /// Who leads to the first trick: declarer, left or right
    #[arg(long, required_unless_present = "batch")]
    leader: Option<String>,
    /// Solve every row of a table with the columns declarer, left, right, strain and leader, and print it as CSV with
    /// `tricks`; `-` is standard input
    #[arg(long, value_name = "FILE", conflicts_with_all = ["declarer", "left", "right", "strain", "leader"])]
    batch: Option<PathBuf>,
    /// With --batch, show the spread of the times to solve a deal, on standard error
    #[arg(long, conflicts_with = "declarer")]
    times: bool,
    /// Threads for --batch; results do not depend on it [default: one a core]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    #[command(flatten)]
    printing: Printing,
}

impl Solve {
    pub fn execute(self, console: &mut Console) -> Result<()> {
        if let Some(path) = &self.batch {
            let (batch, options) = (batch::Batch::read(path)?, Options { threads: self.threads, ..Options::new() });
            let monitor = Progress { quiet: self.printing.quiet }.task("solve");
            let solved = Runner::new(&options, &Progress::HIDDEN)?
                .with_threads(|control| batch.solve(Control { monitor: &*monitor, ..control }));
            drop(monitor);
            console.print_table(self.printing.format_or(Format::Csv), &batch.table(&solved));
            if self.times {
                say(&batch::spread(&solved));
            }
            return Ok(());
        }
        let [declarer, left, right, strain, leader] =
            [self.declarer, self.left, self.right, self.strain, self.leader].map(Option::unwrap_or_default);
        let answer = SolveQuestion::new([declarer, left, right], strain.parse()?, leader.parse()?).answer()?;
        match self.printing.format() {
            format if format.is_for_programs() => console.print_table(format, &answer.table()),
            format => answer.views().iter().for_each(|view| console.print_view(format, view)),
        }
        Ok(())
    }
}

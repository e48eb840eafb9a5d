//! `dealodds solve`

use std::path::{Path, PathBuf};

use clap::Args;
use itertools::Itertools;

use super::console::{Console, say};
use super::flags::Printing;
use super::format::Format;
use super::progress::Progress;
use crate::base::control::Control;
use crate::base::error::{BadInput, Result};
use crate::base::text;
use crate::batch::{Options, Runner};
use crate::output::{Table, View};
use crate::questions::bridge;
use crate::questions::preference::{SolveQuestion, batch};

const USAGE: &str = "\
dealodds solve <DECLARER> <LEFT> <RIGHT> --strain <STRAIN> --leader <LEADER> [OPTIONS]
       dealodds solve --batch <FILE> [OPTIONS]
       dealodds solve <NORTH> <EAST> <SOUTH> <WEST> [OPTIONS]
       dealodds solve <PBN_FILE> [OPTIONS]";
const EXAMPLES: &str = "\
Examples:
  dealodds solve T987.8.987.98 AK.QJT.A.AKQT QJ.97.KQJT.J7 --strain misere --leader right
  dealodds solve --batch deals.csv --times
  dealodds solve AJ52.K975.JT3.A7 QT93.T32.K764.T9 K7.A864.AQ8.6432 864.QJ.952.KQJ85
  dealodds solve boards.pbn

Everybody sees every card, and the defenders play as one side.";

#[derive(Args)]
#[command(after_help = EXAMPLES, override_usage = USAGE)]
pub struct Solve {
    /// For preference, the hands of the declarer, left and right, in the order ♠ ♣ ♦ ♥. For bridge, those of north, east,
    /// south and west, in the order ♠ ♥ ♦ ♣, or a PBN file. A hand has suit signs or four groups; `-` is a void
    #[arg(value_name = "HAND", allow_hyphen_values = true, required_unless_present = "batch")]
    first: Option<String>,
    // A list that takes hyphens would swallow the flags after it.
    #[arg(value_name = "HAND", allow_hyphen_values = true, hide = true)]
    second: Option<String>,
    #[arg(value_name = "HAND", allow_hyphen_values = true, hide = true)]
    third: Option<String>,
    #[arg(value_name = "HAND", allow_hyphen_values = true, hide = true)]
    fourth: Option<String>,
    /// In preference: spades, clubs, diamonds, hearts, no_trump or misere
    #[arg(long)]
    strain: Option<String>,
    /// In preference, who leads to the first trick: declarer, left or right
    #[arg(long)]
    leader: Option<String>,
    /// Solve every row of a table of preference deals with the columns declarer, left, right, strain and leader, and
    /// print it as CSV with `tricks`; `-` is standard input
    #[arg(long, value_name = "FILE", conflicts_with_all = ["first", "strain", "leader"])]
    batch: Option<PathBuf>,
    /// With --batch, show the spread of the times to solve a deal, on standard error
    #[arg(long, conflicts_with = "first")]
    times: bool,
    /// Threads for --batch and for bridge; results do not depend on it [default: one a core]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    #[command(flatten)]
    printing: Printing,
}

#[derive(Debug, thiserror::Error)]
enum UsageError {
    #[error("expected three hands for preference, or four hands or a PBN file for bridge, but found two hands")]
    TwoHands,
    #[error("three hands are a deal of preference, which needs `--strain` and `--leader`")]
    NoContract,
    #[error("a bridge deal is solved for every strain and declarer, so it takes no `--strain` or `--leader`")]
    BridgeContract,
}

impl BadInput for UsageError {}

impl Solve {
    pub fn execute(self, console: &mut Console) -> Result<()> {
        match self.batch.as_deref() {
            Some(path) if is_pbn(path) => return self.solve_bridge(&read_pbn(path)?, console),
            Some(path) => return self.solve_batch(path, console),
            None => {}
        }
        let arguments = [&self.first, &self.second, &self.third, &self.fourth].into_iter().flatten();
        match arguments.map(String::as_str).collect_vec()[..] {
            [declarer, left, right] => self.solve_preference([declarer, left, right], console),
            [north, east, south, west] => {
                self.solve_bridge(&bridge::SolveQuestion::new([north, east, south, west])?, console)
            }
            [only] => match only.split_whitespace().collect_array().filter(|_| !Path::new(only).exists()) {
                Some(hands) => self.solve_bridge(&bridge::SolveQuestion::new(hands)?, console),
                None => self.solve_bridge(&read_pbn(Path::new(only))?, console),
            },
            _ => Err(UsageError::TwoHands.error()),
        }
    }

    fn options(&self) -> Options {
        Options { threads: self.threads, ..Options::new() }
    }

    fn solve_preference(&self, hands: [&str; 3], console: &mut Console) -> Result<()> {
        let (Some(strain), Some(leader)) = (&self.strain, &self.leader) else {
            return Err(UsageError::NoContract.error().help("add, for instance, `--strain hearts --leader right`"));
        };
        let answer = SolveQuestion::new(hands, strain.parse()?, leader.parse()?).answer()?;
        self.print(&answer.table(), &answer.views(), console);
        Ok(())
    }

    fn solve_bridge(&self, question: &bridge::SolveQuestion, console: &mut Console) -> Result<()> {
        if self.strain.is_some() || self.leader.is_some() {
            return Err(UsageError::BridgeContract.error());
        }
        let answer = question.answer_for(&self.options(), &Progress { quiet: self.printing.quiet })?;
        self.print(&answer.table(), &answer.views(), console);
        Ok(())
    }

    fn solve_batch(&self, path: &Path, console: &mut Console) -> Result<()> {
        let batch = batch::Batch::read(path)?;
        let monitor = Progress { quiet: self.printing.quiet }.task("solve");
        let solved = Runner::new(&self.options(), &Progress::HIDDEN)?
            .with_threads(|control| batch.solve(Control { monitor: &*monitor, ..control }));
        drop(monitor);
        console.print_table(self.printing.format_or(Format::Csv), &batch.table(&solved));
        if self.times {
            say(&batch::spread(&solved));
        }
        Ok(())
    }

    fn print(&self, table: &Table, views: &[View], console: &mut Console) {
        match self.printing.format() {
            format if format.is_for_programs() => console.print_table(format, table),
            format => views.iter().for_each(|view| console.print_view(format, view)),
        }
    }
}

fn is_pbn(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("pbn"))
}

fn read_pbn(path: &Path) -> Result<bridge::SolveQuestion> {
    bridge::SolveQuestion::of_pbn(text::read_argument(path)?)
}

//! The command line: one file a command.

mod accordion;
mod against;
mod ask;
mod batch;
mod bid;
mod bundled;
mod completions;
mod console;
mod deal;
mod declare;
mod equity;
mod error;
mod examples;
mod flags;
mod format;
mod hints;
mod merge;
mod new;
mod plan;
mod preference;
mod printer;
mod progress;
mod report;
mod run;
mod scenarios;
mod schema;
mod signals;
mod solve;
mod verify;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use console::Console;

/// Card probabilities from scenario files: counted exactly where that is feasible, and sampled elsewhere
#[derive(Parser)]
#[command(name = "dealodds", version, after_help = EXAMPLES, color = console::colour_of_help())]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

const EXAMPLES: &str = "\
Examples:
  dealodds examples scenarios
  dealodds run scenarios
  dealodds verify scenarios
  dealodds report scenarios
  dealodds new my_question --like poker
  dealodds ask --deck poker --deal hand=5 --by 'category(hand)'

Exit status: 0 done, 1 a claim failed, 2 bad input, 3 a failure of the machine, 130 interrupted.";

#[derive(Subcommand)]
enum Command {
    /// Compute the tables of scenarios, print them and write them as CSV
    Run(run::Run),
    /// Check the published figures of scenarios, and write the verdicts to claims.csv
    Verify(verify::Verify),
    /// Write the verdicts and the tables of scenarios, with charts, as one HTML page
    Report(report::WriteReport),
    /// Answer one question, with no file
    Ask(Box<ask::Ask>),
    /// Check scenarios, and say how each table would be computed and about how long it would take
    Plan(plan::Plan),
    /// Join the shards of `run --shard` into tables
    Merge(merge::Merge),
    /// Print random deals that meet a scenario's `given`
    Deal(deal::Deal),
    /// Poker equity of hands and ranges against each other
    Equity(equity::Equity),
    /// Solve the olympiad problem «Казино „Аккордеон“»: win, tie and loss from a flop
    Accordion(accordion::Accordion),
    /// Say whether a preference hand should bid for the talon, or bid misère
    Bid(bid::Bid),
    /// Say what a preference hand should discard and play, once it has the talon
    Declare(declare::Declare),
    /// Play a deal of preference or bridge with open cards
    Solve(solve::Solve),
    /// Write a commented scenario to start from
    New(new::New),
    /// Write the bundled scenarios to a folder
    Examples(examples::Examples),
    /// Print a JSON Schema of scenario files, with which editors complete and check keys
    Schema(schema::Schema),
    /// Print a script that completes commands and flags in a shell
    Completions(completions::Completions),
}

/// Runs the `dealodds` program on the arguments of this process.
pub fn command_line() -> ExitCode {
    ExitCode::from(command_line_with(std::env::args_os()))
}

/// Runs the `dealodds` program on these arguments, of which the first is its name, and gives its exit status.
///
/// It is for a process that does nothing else: it takes over Ctrl-C, and may end the process, as it does after `--help`.
pub fn command_line_with(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let mut console = Console::new();
    signals::stop_gently();
    crate::batch::on_warning(console::warn_once);
    let outcome = match Arguments::parse_from(arguments).command {
        Command::Run(command) => command.execute(&mut console),
        Command::Verify(command) => command.execute(&mut console),
        Command::Report(command) => command.execute(&mut console),
        Command::Ask(command) => command.execute(&mut console),
        Command::Plan(command) => command.execute(&mut console),
        Command::Merge(command) => command.execute(&mut console),
        Command::Deal(command) => command.execute(&mut console),
        Command::Equity(command) => command.execute(&mut console),
        Command::Accordion(command) => command.execute(&mut console),
        Command::Bid(command) => command.execute(&mut console),
        Command::Declare(command) => command.execute(&mut console),
        Command::Solve(command) => command.execute(&mut console),
        Command::New(command) => command.execute(),
        Command::Examples(command) => command.execute(),
        Command::Schema(command) => command.execute(&mut console),
        Command::Completions(command) => command.execute(&mut console, Arguments::command()),
    };
    if let Err(error) = outcome {
        console.fail(&error);
    }
    console.exit_status()
}

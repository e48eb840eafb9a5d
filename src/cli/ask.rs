//! `dealodds ask`

use std::path::PathBuf;

use clap::Args;

use super::against::Against;
use super::console::Console;
use super::flags::{Computing, Printing, assignment};
use super::progress::Progress;
use super::scenarios::{tell_of_deck_list, warn_of};
use crate::base::error::{ErrorKind, Result};
use crate::batch::{ClaimsFile, Inputs, OTHER_FOLDER, Runner, table_paths, write_tables};
use crate::output::{Confirmed, checks_view};
use crate::questions;
use crate::scenario::Scenario;

const EXAMPLES: &str = "\
Examples:
  dealodds ask --deck poker --deal hand=5 --by 'category(hand)'
  dealodds ask --deck poker --deal hand=5 --by 'category(hand)' --against table.txt
  dealodds ask --deck poker --deal hero=AhKh --deal board=3 \"P(category(hero + board) >= 'pair')\"
  dealodds ask --deck '{ cards = { land = 24, spell = 36 } }' --deal hand=7 --by 'lands=len(hand & land)'
  dealodds ask --deck burn.txt --deal hand=7 \"P(has(hand, 'Lightning Bolt'))\"
  dealodds ask --deck burn.txt --set 'card=names(deck)' --deal seen=10 'P(has(seen, card))'";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Ask {
    /// Values to compute, such as "P(hcp(hand) >= 15)" or "mean=E(hcp(hand))"
    #[arg(value_name = "EXPRESSION")]
    values: Vec<String>,
    /// poker, bridge, short, preference, skat, the file of a deck list, or a deck in braces as in a scenario
    #[arg(long)]
    deck: Option<String>,
    /// The order of poker hands: standard, short or short_trips
    #[arg(long)]
    ranking: Option<String>,
    /// A zone: a number of cards, known cards, or a zone in braces as in a scenario
    #[arg(long, value_name = "ZONE=CARDS", value_parser = assignment)]
    deal: Vec<(String, String)>,
    /// Tally the deals by this expression
    #[arg(long, value_name = "EXPRESSION")]
    by: Vec<String>,
    /// Take only the deals that meet this condition
    #[arg(long, value_name = "CONDITION")]
    given: Vec<String>,
    /// Define a name or a function
    #[arg(long = "let", value_name = "NAME=EXPRESSION", value_parser = assignment)]
    definitions: Vec<(String, String)>,
    /// Define a parameter; a list such as [1,2] or a range such as 12..22 is swept
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    set: Vec<(String, String)>,
    /// Also write the table to DIR/ask/ask.csv, or with --against the verdicts to DIR/claims.csv
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    against: Against,
    #[command(flatten)]
    computing: Computing,
    #[command(flatten)]
    printing: Printing,
}

impl Ask {
    pub fn execute(self, console: &mut Console) -> Result<()> {
        let (options, progress) = (self.computing.options(), Progress { quiet: self.printing.quiet });
        let mut scenario = self.question().scenario()?;
        tell_of_deck_list(&scenario, self.printing.quiet)?;
        let runner = Runner::new(&options, &progress)?;
        let has_claim = self.against.attach_to(&mut scenario)?;
        let mut inputs = Inputs::default();
        inputs.add_side_files(&scenario);
        if has_claim {
            inputs.add_standard_input();
            let file = self.out.as_deref().map(|out| ClaimsFile::reserve(out, &inputs)).transpose()?;
            return self.check(console, &runner, &scenario, file);
        }
        inputs.protect_from(self.out.iter().flat_map(|out| table_paths(out, &scenario)), OTHER_FOLDER)?;
        let tables = runner.run(&scenario)?;
        console.warn(scenario.name(), &tables[0]);
        console.print_table(self.printing.format(), &tables[0]);
        self.out.map_or(Ok(()), |out| write_tables(&out, &scenario, &options, &tables))
    }

    /// Verifies the table of `--against` and prints the verdicts. With `--out`, it writes them or the error to `file`.
    fn check(
        &self,
        console: &mut Console,
        runner: &Runner,
        scenario: &Scenario,
        file: Option<ClaimsFile>,
    ) -> Result<()> {
        warn_of(scenario, scenario.claim_range_warnings());
        let checks = match runner.verify(scenario) {
            Ok(checks) => checks,
            Err(error) if error.kind() == ErrorKind::Interrupted => return Err(error),
            Err(error) => {
                console.fail(&error);
                return file.map_or(Ok(()), |file| file.write([], &[(scenario.name().to_owned(), error.message())]));
            }
        };
        console.say_readings(&checks);
        match self.printing.format() {
            format if format.is_for_programs() => {
                console.print_checks(format, &Vec::from_iter(&checks), self.printing.quiet)
            }
            format => console.print_view(format, &checks_view("", &checks, Confirmed::ListedBy("`--format csv`"))),
        }
        console.sum_up_claims(&checks, self.printing.quiet);
        file.map_or(Ok(()), |file| file.write(&checks, &[]))
    }

    fn question(&self) -> questions::Ask {
        let mut question = questions::Ask::new();
        if let Some(deck) = &self.deck {
            question.deck(deck);
        }
        if let Some(ranking) = &self.ranking {
            question.ranking(ranking);
        }
        for (name, cards) in &self.deal {
            question.zone(name, cards);
        }
        for condition in &self.given {
            question.given(condition);
        }
        for (name, values) in &self.set {
            question.parameter(name, values);
        }
        for (name, expression) in &self.definitions {
            question.define(name, expression);
        }
        for expression in &self.by {
            question.by(None, expression);
        }
        for expression in &self.values {
            question.value(None, expression);
        }
        if let Some(published) = self.against.published() {
            question.against(published);
        }
        question
    }
}

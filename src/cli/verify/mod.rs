//! `dealodds verify`

mod rounds;

use std::path::PathBuf;

use clap::Args;
use itertools::Itertools;

use super::batch::{Batch, Keeping};
use super::console::{Console, say};
use super::error::CommandError;
use super::flags::{Computing, Printing};
use super::progress::Progress;
use super::scenarios::{Loaded, Scenarios};
use crate::base::error::{BadInput, Result};
use crate::batch::{ClaimsFile, OTHER_FOLDER, Questions};
use crate::output::Confirmed;
use crate::output::terminal::printable;
use crate::scenario::Scenario;
use rounds::Rounds;

#[derive(Args)]
#[command(after_help = "Examples:\n  dealodds verify scenarios\n  dealodds verify nicknames.toml --all")]
pub struct Verify {
    #[command(flatten)]
    scenarios: Scenarios,
    /// The folder for claims.csv [default: results, or none with --set]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// List every claim, even where there are many
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    computing: Computing,
    #[command(flatten)]
    keeping: Keeping,
    #[command(flatten)]
    printing: Printing,
}

impl Verify {
    pub fn execute(self, console: &mut Console) -> Result<()> {
        let (options, progress) = (self.computing.options(), Progress { quiet: self.printing.quiet });
        let Loaded { scenarios, failed, inputs } = self.scenarios.load(console, self.printing.quiet)?;
        if failed.is_empty() && scenarios.iter().all(|scenario| scenario.claims.is_empty()) {
            return Err(CommandError::NoClaims.error().help("add one, or compute the tables with `dealodds run`"));
        }
        let scenarios = self.with_claims(scenarios);
        let folder = self.scenarios.folder(self.out.as_deref());
        let mut batch = Batch::new(&options, &progress, folder, self.keeping, scenarios.len(), failed)?;

        if let Some(out) = folder.filter(|_| self.keeping.shard.is_some()) {
            inputs.protect_from(self.keeping.shard_paths(out, &scenarios, Questions::Claims), OTHER_FOLDER)?;
            batch.take_shards(console, &scenarios, Questions::Claims);
            batch.sum_up();
            return Ok(());
        }
        let file = folder.map(|out| ClaimsFile::reserve(out, &inputs)).transpose()?;
        let confirmed = if self.all { Confirmed::AllListed } else { Confirmed::ListedBy("`--all`") };
        self.judge(console, batch, Rounds::new(&scenarios, self.printing, confirmed), file)
    }

    /// Names the others, so that they do not pass for verified.
    fn with_claims(&self, scenarios: Vec<Scenario>) -> Vec<Scenario> {
        let (without, with): (Vec<_>, Vec<_>) = scenarios.into_iter().partition(|scenario| scenario.claims.is_empty());
        if !without.is_empty() && !self.printing.quiet {
            say(&printable(&format!("No claims to check in: {}.", without.iter().map(Scenario::name).join(", "))));
        }
        with
    }

    fn judge(
        &self,
        console: &mut Console,
        mut batch: Batch,
        mut rounds: Rounds,
        file: Option<ClaimsFile>,
    ) -> Result<()> {
        let save = |rounds: &Rounds, batch: &Batch| match &file {
            Some(file) => file.write(rounds.checks(), &rounds.without_verdicts(batch)),
            None => Ok(()),
        };
        rounds.settle_quick(&mut batch, console);
        // The verdicts so far should outlive a run that is killed. If they cannot be saved, the last try says so.
        rounds.settle_slow(&mut batch, console, |rounds, batch| drop(save(rounds, batch)));
        // After Ctrl-C there is little time, so the file comes before the printing.
        let saved = save(&rounds, &batch);

        batch.sum_up();
        let checks = rounds.checks();
        if self.printing.format().is_for_programs() && !(checks.is_empty() && batch.is_interrupted()) {
            console.print_checks(self.printing.format(), &checks, self.printing.quiet);
        }
        console.sum_up_claims(checks, self.printing.quiet);
        saved
    }
}

//! `dealodds verify`

use std::path::PathBuf;

use clap::Args;

use super::console::{Console, Status, say};
use super::flags::{Computing, Printing};
use super::progress::Progress;
use super::scenarios::{Loaded, Scenarios};
use crate::base::error::Result;
use crate::batch::{Runner, write_checks};
use crate::output::{Format, checks_table, checks_view};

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
    printing: Printing,
}

impl Verify {
    pub fn execute(self, console: &mut Console) -> Result<()> {
        let (options, progress, format) =
            (self.computing.options(), Progress { quiet: self.printing.quiet }, self.printing.format());
        let runner = Runner::new(&options, &progress)?;
        let Loaded { scenarios, mut failed } = self.scenarios.load(console)?;
        let mut checks = Vec::new();
        for scenario in &scenarios {
            match runner.verify(scenario) {
                Ok(own) => {
                    let is_shown =
                        !own.is_empty() && (!self.printing.is_silent() || own.iter().any(|check| !check.passed()));
                    if is_shown && matches!(format, Format::Table | Format::Markdown) {
                        console.print_view(format, &checks_view(scenario.name(), &own, self.all));
                    }
                    checks.extend(own);
                }
                Err(error) => {
                    console.fail(&error);
                    failed.push(scenario.name().to_owned());
                }
            }
        }
        if matches!(format, Format::Csv | Format::Json) {
            console.print_table(format, &checks_table(&checks));
        }
        let failures = checks.iter().filter(|check| !check.passed()).count();
        if failures > 0 {
            console.raise(Status::ClaimFailed);
        }
        if checks.is_empty() && failed.is_empty() {
            say("warning: there is no `[[claim]]` to check");
        } else if !checks.is_empty() && (failures > 0 || !self.printing.quiet) {
            say(&format!("{} of {} claims passed.", checks.len() - failures, checks.len()));
        }
        let folder = self.scenarios.folder(self.out.as_deref()).filter(|_| !checks.is_empty() || failed.is_empty());
        folder.map_or(Ok(()), |out| write_checks(out, &checks, &failed))
    }
}

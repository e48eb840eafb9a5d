//! `dealodds report`

use std::path::PathBuf;

use clap::Args;

use super::batch::{Batch, Fresh};
use super::console::{Console, say};
use super::error::CommandError;
use super::flags::Computing;
use super::progress::Progress;
use super::scenarios::{Loaded, Scenarios, warn_of};
use crate::base::error::{BadInput, Result};
use crate::batch::{OTHER_FOLDER, report_path, write_report};
use crate::output::report::Report;
use crate::output::terminal::printable;

const EXAMPLES: &str = "\
Examples:
  dealodds report scenarios
  dealodds report big.toml --samples 1e10 --out night

Work that `run`, `verify` or `merge` left under --out with the same flags is not computed again.";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct WriteReport {
    #[command(flatten)]
    scenarios: Scenarios,
    /// The folder for report.html [default: results; needed with --set]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Example deals for each point of a sweep and each generator; 0 leaves them out
    #[arg(long, value_name = "N", default_value_t = 50, value_parser = clap::value_parser!(u64).range(..=1000))]
    deals: u64,
    /// Show no progress, and say only what failed
    #[arg(long, short)]
    quiet: bool,
    #[command(flatten)]
    computing: Computing,
    #[command(flatten)]
    fresh: Fresh,
}

impl WriteReport {
    pub fn execute(self, console: &mut Console) -> Result<()> {
        let (options, progress) = (self.computing.options(), Progress { quiet: self.quiet });
        let out = self.scenarios.folder(self.out.as_deref());
        let out = out.ok_or_else(|| CommandError::ReportWithoutFolder.error().help("add `--out DIR`"))?;
        let Loaded { scenarios, failed, inputs } = self.scenarios.load(console, self.quiet)?;
        inputs.protect_from([report_path(out)], OTHER_FOLDER)?;
        let mut batch = Batch::new(&options, &progress, Some(out), self.fresh.into(), scenarios.len(), failed)?;
        let mut chapters = Vec::new();
        // All the chapters are kept, so it saves no memory to hold later scenarios back.
        batch.take(
            console,
            &scenarios,
            |scenario, runner| runner.chapter(scenario, self.deals),
            |_| 0,
            |console, scenario, chapter| {
                for (table, _) in &chapter.tables {
                    console.warn(&format!("{}/{}", scenario.name(), table.name()), table);
                }
                warn_of(scenario, scenario.claim_range_warnings());
                chapters.push(chapter);
            },
        );
        batch.sum_up();
        // An earlier report is worth more than an empty or a broken-off one.
        if batch.is_interrupted() || chapters.is_empty() {
            return Ok(());
        }
        console.sum_up_claims(chapters.iter().flat_map(|chapter| &chapter.checks), self.quiet);
        let path = write_report(out, &Report { chapters, failed: batch.failed() })?;
        if !self.quiet {
            say(&printable(&format!("The report is in {}.", path.display())));
        }
        Ok(())
    }
}

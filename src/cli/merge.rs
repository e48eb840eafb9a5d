//! `dealodds merge`

use std::path::PathBuf;

use clap::Args;

use super::console::{Console, say};
use super::flags::Printing;
use super::printer::TablePrinter;
use super::signals;
use crate::base::error::Result;
use crate::batch::{
    Checkpoints, Gathered, Inputs, OTHER_FOLDER, Options, Questions, Runner, gather, table_paths, write_tables,
};
use crate::cli::progress::Progress;
use crate::engine::Ledger;
use crate::output::Table;

#[derive(Args)]
#[command(
    after_help = "Example:\n  dealodds run big.toml --shard 1/2 --out parts\n  dealodds run big.toml --shard 2/2 --out parts\n  dealodds merge parts --out results"
)]
pub struct Merge {
    /// Folders to search for shard files
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// The folder for SCENARIO/TABLE.csv
    #[arg(long, value_name = "DIR", default_value = "results")]
    out: PathBuf,
    /// Threads to use [default: one a core]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    #[command(flatten)]
    printing: Printing,
}

/// A shard does not say where its scenario was, so the files that it names are looked for from the current folder.
fn inputs_of(runs: &[Result<Gathered>]) -> Inputs {
    let mut inputs = Inputs::default();
    for run in runs.iter().flatten() {
        run.files.iter().for_each(|file| inputs.add(file));
        inputs.add_side_files(&run.scenario);
    }
    inputs
}

impl Merge {
    pub fn execute(self, console: &mut Console) -> Result<()> {
        let runs = gather(&self.folders);
        let scenarios = runs.iter().flatten().filter(|run| run.questions == Questions::Tables).map(|run| &run.scenario);
        let outputs = scenarios.clone().flat_map(|scenario| table_paths(&self.out, scenario));
        inputs_of(&runs).protect_from(outputs, OTHER_FOLDER)?;
        let mut printer = TablePrinter::new(self.printing, true, scenarios.clone().count() == 1, scenarios)?;
        for run in &runs {
            match run.as_ref().map_err(Clone::clone).and_then(|run| Ok((run, self.merge(run)?))) {
                Ok((run, tables)) => printer.print(console, &run.scenario, tables),
                Err(error) => console.fail(&error),
            }
        }
        printer.finish(console);
        Ok(())
    }

    /// The work also becomes checkpoints, for `verify` and for a larger sample to start from.
    fn merge(&self, run: &Gathered) -> Result<Vec<Table>> {
        let (scenario, options) = (&run.scenario, Options { threads: self.threads, ..run.options.clone() });
        let mut tables = Vec::new();
        if run.questions == Questions::Tables {
            tables = Runner::new(&options, &Progress::HIDDEN)?.keeping(run).run(scenario)?;
            write_tables(&self.out, scenario, &options, &tables)?;
        } else if !self.printing.quiet {
            say(&format!(
                "The claims of {} are merged; `verify` with the same flags and `--out` judges them.",
                scenario.name()
            ));
        }
        let checkpoints = Checkpoints::open(&self.out, scenario, false)?;
        checkpoints.saving(signals::is_received, || {
            run.records.all().into_iter().try_for_each(|record| checkpoints.keep((*record).clone()))
        })?;
        Ok(tables)
    }
}

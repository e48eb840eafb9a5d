//! Takes scenarios one after another with their checkpoints, and sums up at the end.

use std::path::{Path, PathBuf};

use clap::Args;

use super::console::{Console, say};
use super::error::CommandError;
use super::progress::Progress;
use super::scenarios::warn_of;
use super::signals;
use crate::base::error::{BadInput, Error, ErrorKind, Result};
use crate::batch::{Checkpoints, Options, Questions, Runner, shard_path, write_shard};
use crate::engine::Shard;
use crate::output::terminal::printable;
use crate::scenario::Scenario;

const MOST_SHARDS: u64 = 1_000_000;

#[derive(Args, Clone, Copy)]
#[command(next_help_heading = "Long runs")]
pub struct Keeping {
    /// Compute part I of N and write it as a shard file, for `merge`
    #[arg(long, value_name = "I/N", value_parser = shard, conflicts_with = "precision")]
    pub shard: Option<Shard>,
    #[command(flatten)]
    fresh: Fresh,
}

#[derive(Args, Clone, Copy)]
#[command(next_help_heading = "Long runs")]
pub struct Fresh {
    /// Start over, and remove the scenarios' checkpoints
    #[arg(long)]
    fresh: bool,
}

impl Keeping {
    /// The shard files that a run of these scenarios writes. It has none unless a shard is asked for.
    pub fn shard_paths(self, out: &Path, scenarios: &[Scenario], questions: Questions) -> Vec<PathBuf> {
        let Some(shard) = self.shard else { return Vec::new() };
        scenarios.iter().map(|scenario| shard_path(out, scenario, questions, shard)).collect()
    }
}

impl From<Fresh> for Keeping {
    fn from(fresh: Fresh) -> Keeping {
        Keeping { shard: None, fresh }
    }
}

fn shard(text: &str) -> Result<Shard, String> {
    let parts = text
        .split_once('/')
        .and_then(|(index, count)| Some(Shard { index: index.parse().ok()?, count: count.parse().ok()? }));
    let is_valid = |shard: &Shard| (1..=shard.count).contains(&shard.index) && shard.count <= MOST_SHARDS;
    parts.filter(is_valid).ok_or_else(|| format!("expected I/N, with I from 1 to N and N at most {MOST_SHARDS}"))
}

/// A scenario's checkpoints, if the command writes files.
pub struct SavedWork(Option<Checkpoints>);

impl SavedWork {
    /// Runs `work` with a runner that takes up the saved work and adds to it.
    pub fn add_to<T>(&self, runner: &Runner, work: impl FnOnce(&Runner) -> Result<T>) -> Result<T> {
        match &self.0 {
            Some(checkpoints) => checkpoints.saving(signals::is_received, || work(&runner.keeping(checkpoints))),
            None => work(runner),
        }
    }
}

pub struct Batch<'a> {
    runner: Runner<'a>,
    options: &'a Options,
    folder: Option<&'a Path>,
    keeping: Keeping,
    is_quiet: bool,
    /// Scenarios that are neither done nor failed.
    waiting: usize,
    done: usize,
    skipped: usize,
    /// Names and causes.
    failed: Vec<(String, String)>,
    is_interrupted: bool,
}

impl<'a> Batch<'a> {
    /// `failed` are the scenarios that could not be loaded.
    pub fn new(
        options: &'a Options,
        progress: &'a Progress,
        folder: Option<&'a Path>,
        keeping: Keeping,
        waiting: usize,
        failed: Vec<(String, String)>,
    ) -> Result<Batch<'a>> {
        if keeping.shard.is_some() && folder.is_none() {
            return Err(CommandError::ShardWithoutFolder.error().help("add `--out DIR`"));
        }
        let runner = Runner::new(options, progress)?;
        Ok(Batch {
            runner,
            options,
            folder,
            keeping,
            is_quiet: progress.quiet,
            waiting,
            done: 0,
            skipped: 0,
            failed,
            is_interrupted: false,
        })
    }

    /// Writes the scenario's shard of `questions`, if one is asked for.
    pub fn take_shard(&mut self, console: &mut Console, scenario: &Scenario, questions: Questions) {
        let Some((shard, out)) = self.keeping.shard.zip(self.folder) else { return };
        let options = self.options;
        self.take(console, scenario, |runner| {
            let warnings = match questions {
                Questions::Claims => scenario.claim_range_warnings(),
                Questions::Tables => scenario.table_range_warnings(),
            };
            warn_of(scenario, warnings);
            write_shard(out, scenario, options, questions, shard, runner.contribute(scenario, questions, shard)?)
        });
    }

    /// Does all of a scenario's work, in its share of the time. `None` if it failed.
    pub fn take<T>(
        &mut self,
        console: &mut Console,
        scenario: &Scenario,
        work: impl FnOnce(&Runner) -> Result<T>,
    ) -> Option<T> {
        if self.is_interrupted {
            return None;
        }
        let runner = self.runner_for_next_scenario();
        let outcome = self.open_saved_work(scenario).and_then(|saved_work| {
            let result = saved_work.add_to(&runner, work)?;
            self.count_as_done(&saved_work);
            Ok(result)
        });
        outcome.inspect_err(|error| self.fail(console, scenario, error)).ok()
    }

    /// It has all the time that is left.
    pub fn runner(&self) -> &Runner<'a> {
        &self.runner
    }

    /// It has one scenario's share of the time that is left.
    pub fn runner_for_next_scenario(&self) -> Runner<'a> {
        self.runner.with_share_of_time(self.waiting)
    }

    pub fn open_saved_work(&self, scenario: &Scenario) -> Result<SavedWork> {
        let Some(out) = self.folder else { return Ok(SavedWork(None)) };
        Ok(SavedWork(Some(Checkpoints::open(out, scenario, self.keeping.fresh.fresh)?)))
    }

    pub fn count_as_done(&mut self, saved_work: &SavedWork) {
        if saved_work.0.as_ref().is_some_and(Checkpoints::had_it_all) {
            self.skipped += 1;
        } else {
            self.done += 1;
        }
        self.waiting -= 1;
    }

    pub fn count_as_failed(&mut self, scenario: &Scenario, cause: &Error) {
        self.failed.push((scenario.name().to_owned(), cause.message()));
        self.waiting -= 1;
    }

    /// Reports the error that has ended a scenario. An interruption ends the batch too.
    pub fn fail(&mut self, console: &mut Console, scenario: &Scenario, error: &Error) {
        console.fail(error);
        if error.kind() == ErrorKind::Interrupted {
            self.is_interrupted = true;
        } else {
            self.count_as_failed(scenario, error);
        }
    }

    pub fn is_interrupted(&self) -> bool {
        self.is_interrupted
    }

    /// The names of the scenarios that failed, and the causes.
    pub fn failed(&self) -> &[(String, String)] {
        &self.failed
    }

    /// A lone scenario that was simply done or refused needs no summary.
    pub fn sum_up(&self) {
        let is_plain = self.done + self.failed.len() <= 1 && self.skipped == 0 && self.keeping.shard.is_none();
        if !self.is_interrupted && (is_plain || (self.is_quiet && self.failed.is_empty())) {
            return;
        }
        let part = self.keeping.shard.map_or("Scenarios".to_owned(), |shard| format!("Shard {shard} of the scenarios"));
        let unfinished = if self.is_interrupted { format!(", {} unfinished", self.waiting) } else { String::new() };
        say(&format!(
            "{part}: {} done, {} skipped as done before, {} failed{unfinished}.",
            self.done,
            self.skipped,
            self.failed.len()
        ));
        self.failed.iter().for_each(|(name, cause)| say(&printable(&format!("  {name}: {cause}"))));
        if self.is_interrupted && self.folder.is_some() {
            say("The work so far is saved. The same command, without `--fresh`, goes on from there.");
        }
    }
}

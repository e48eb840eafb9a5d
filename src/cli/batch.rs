//! Takes scenarios side by side with their checkpoints, reports them in order, and sums up at the end.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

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
/// While results with more rows than this wait for an earlier scenario, no later one is begun.
const HELD_ROWS: usize = 200_000;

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
    /// Whether the run had nothing to do but to use what was there.
    pub fn had_it_all(&self) -> bool {
        self.0.as_ref().is_some_and(Checkpoints::had_it_all)
    }

    /// Runs `work` with a runner that takes up the saved work and adds to it.
    pub fn add_to<T>(&self, runner: &Runner, work: impl FnOnce(&Runner) -> Result<T>) -> Result<T> {
        match &self.0 {
            Some(checkpoints) => checkpoints.saving(signals::is_received, || work(&runner.keeping(checkpoints))),
            None => work(runner),
        }
    }
}

/// Where saved work is looked for.
#[derive(Clone, Copy)]
pub struct Folder<'a> {
    out: Option<&'a Path>,
    is_fresh: bool,
}

impl Folder<'_> {
    pub fn open(self, scenario: &Scenario) -> Result<SavedWork> {
        self.out.map(|out| Checkpoints::open(out, scenario, self.is_fresh)).transpose().map(SavedWork)
    }
}

/// What came of one scenario.
struct Taken<'s, T> {
    scenario: &'s Scenario,
    outcome: Result<T>,
    was_done_before: bool,
    rows: usize,
}

pub struct Batch<'a> {
    runner: Runner<'a>,
    options: &'a Options,
    pub folder: Folder<'a>,
    shard: Option<Shard>,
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
            folder: Folder { out: folder, is_fresh: keeping.fresh.fresh },
            shard: keeping.shard,
            is_quiet: progress.quiet,
            waiting,
            done: 0,
            skipped: 0,
            failed,
            is_interrupted: false,
        })
    }

    /// Writes each scenario's shard of `questions`, if one is asked for.
    pub fn take_shards(&mut self, console: &mut Console, scenarios: &[Scenario], questions: Questions) {
        let Some((shard, out)) = self.shard.zip(self.folder.out) else { return };
        for scenario in scenarios {
            let warnings = match questions {
                Questions::Claims => scenario.claim_range_warnings(),
                Questions::Tables => scenario.table_range_warnings(),
            };
            warn_of(scenario, warnings);
        }
        let options = self.options;
        let write = |scenario: &Scenario, runner: &Runner| {
            write_shard(out, scenario, options, questions, shard, runner.contribute(scenario, questions, shard)?)
        };
        self.take(console, scenarios, write, |_| 0, |_, _, _| ());
    }

    /// Does all the `work` of each scenario, in its share of the time. `show` gets the results of those that did not fail,
    /// in order. `rows_of` says how large a result is.
    pub fn take<'s, T: Send>(
        &mut self,
        console: &mut Console,
        scenarios: &'s [Scenario],
        work: impl Fn(&'s Scenario, &Runner) -> Result<T> + Sync,
        rows_of: fn(&T) -> usize,
        mut show: impl FnMut(&mut Console, &'s Scenario, T) + Send,
    ) {
        let folder = self.folder;
        let (shown, held_rows) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let take = |(at, scenario): (usize, &'s Scenario), runner: &Runner| {
            let runner = runner.with_share_of_time(scenarios.len() - at);
            let mut was_done_before = false;
            let outcome = folder.open(scenario).and_then(|saved_work| {
                let result = saved_work.add_to(&runner, |runner| work(scenario, runner));
                was_done_before = saved_work.had_it_all();
                result
            });
            let rows = outcome.as_ref().map_or(0, rows_of);
            held_rows.fetch_add(rows, Ordering::Relaxed);
            let has_room = || held_rows.load(Ordering::Relaxed) <= HELD_ROWS || shown.load(Ordering::Relaxed) == at;
            let outcome = runner.with_threads(|control| control.wait_until(has_room)).and(outcome);
            Taken { scenario, outcome, was_done_before, rows }
        };
        self.side_by_side(scenarios.iter().enumerate().collect(), take, |batch, taken| {
            match taken.outcome {
                Ok(result) => {
                    batch.count_as_done(taken.was_done_before);
                    show(console, taken.scenario, result);
                }
                Err(error) => batch.fail(console, taken.scenario, &error),
            }
            held_rows.fetch_sub(taken.rows, Ordering::Relaxed);
            shown.fetch_add(1, Ordering::Relaxed);
        });
    }

    /// Does the tasks side by side, and delivers their outcomes in order until the batch is interrupted.
    pub fn side_by_side<A: Send, T: Send>(
        &mut self,
        tasks: Vec<A>,
        work: impl Fn(A, &Runner) -> T + Sync + Send,
        mut deliver: impl FnMut(&mut Self, T) + Send,
    ) {
        self.runner.clone().side_by_side(tasks, work, |outcome| {
            deliver(self, outcome);
            if self.is_interrupted { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
    }

    /// It has all the time that is left.
    pub fn runner(&self) -> &Runner<'a> {
        &self.runner
    }

    /// The scenarios that are neither done nor failed.
    pub fn waiting(&self) -> usize {
        self.waiting
    }

    pub fn count_as_done(&mut self, was_done_before: bool) {
        if was_done_before {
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
        let is_plain = self.done + self.failed.len() <= 1 && self.skipped == 0 && self.shard.is_none();
        if !self.is_interrupted && (is_plain || (self.is_quiet && self.failed.is_empty())) {
            return;
        }
        let part = self.shard.map_or("Scenarios".to_owned(), |shard| format!("Shard {shard} of the scenarios"));
        let unfinished = if self.is_interrupted { format!(", {} unfinished", self.waiting) } else { String::new() };
        say(&format!(
            "{part}: {} done, {} skipped as done before, {} failed{unfinished}.",
            self.done,
            self.skipped,
            self.failed.len()
        ));
        self.failed.iter().for_each(|(name, cause)| say(&printable(&format!("  {name}: {cause}"))));
        if self.is_interrupted && self.folder.out.is_some() {
            say("The work so far is saved. The same command, without `--fresh`, goes on from there.");
        }
    }
}

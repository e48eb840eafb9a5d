//! Shard files. Each holds its scenario and settings beside its tallies, so that merging needs nothing else.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::Options;
use super::sealed::{self, Sealed};
use crate::base::error::{BadInput, Error, Result};
use crate::cards::DeckList;
use crate::engine::{Ledger, MemoryLedger, Record, Shard};
use crate::scenario::{Scenario, Settings, check_file_name, differ_only_in_comments};

const KIND: &str = "shard";
/// How many missing shards a message names.
const NAMED: usize = 20;

/// Which of a scenario's questions a shard is part of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Questions {
    Tables,
    Claims,
}

/// What a shard was computed from.
#[derive(Serialize, Deserialize)]
struct Run {
    scenario: String,
    text: String,
    /// The text of the scenario's deck list.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    deck_list: Option<String>,
    /// The text of each data file, by the path that the scenario has for it.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    data: BTreeMap<String, String>,
    set: Vec<(String, String)>,
    /// The flags, without what the scenario says itself.
    settings: Settings,
    max_memory: Option<u64>,
    questions: Questions,
    shard: Shard,
}

#[derive(Serialize)]
struct Content {
    #[serde(flatten)]
    run: Run,
    records: Vec<Record>,
}

struct ShardFile {
    path: PathBuf,
    run: Run,
    records: Vec<Record>,
}

impl ShardFile {
    fn read(path: PathBuf) -> Result<ShardFile> {
        let sealed = Sealed::read(KIND, &path)?;
        Ok(ShardFile { path, run: sealed.fields()?, records: sealed.records()? })
    }
}

#[derive(Debug, thiserror::Error)]
enum MergeError {
    #[error("there are no shard files (*.shard) in {}", .0.display())]
    NoShards(PathBuf),
    #[error("{} and {} are not parts of one run: they differ in {what}", first.display(), other.display())]
    Foreign { first: PathBuf, other: PathBuf, what: &'static str },
    #[error("shard {shard} is there twice: {} and {}", first.display(), other.display())]
    Doubled { shard: Shard, first: PathBuf, other: PathBuf },
    #[error("shards of `{scenario}` are missing: {shards}")]
    Missing { scenario: String, shards: String },
    #[error("the shards of `{0}` are not parts of one run: they differ in the stream number, which `--stream` sets")]
    TwoStreams(String),
}

impl BadInput for MergeError {}

pub fn write_shard(
    out: &Path,
    scenario: &Scenario,
    options: &Options,
    questions: Questions,
    shard: Shard,
    records: Vec<Record>,
) -> Result<PathBuf> {
    let mut data = BTreeMap::new();
    for file in &scenario.data {
        let contents = file.contents().map_err(|error| error.in_source(&scenario.source))?;
        data.insert(file.path.value.clone(), contents.source.text.clone());
    }
    let run = Run {
        scenario: scenario.name().to_owned(),
        text: scenario.source.text.clone(),
        deck_list: scenario.deck_list()?.map(|contents| contents.source.text.clone()),
        data,
        set: scenario.overrides.clone(),
        settings: options.settings,
        max_memory: options.max_memory,
        questions,
        shard,
    };
    sealed::write(KIND, &Content { run, records }, |_| shard_path(out, scenario, questions, shard))
}

pub fn shard_path(out: &Path, scenario: &Scenario, questions: Questions, shard: Shard) -> PathBuf {
    let of = if questions == Questions::Tables { "tables" } else { "claims" };
    out.join(scenario.name()).join(format!("{of}-{}-of-{}.{KIND}", shard.index, shard.count))
}

/// All the shards of one run of one scenario.
pub struct Gathered {
    pub files: Vec<PathBuf>,
    pub scenario: Scenario,
    pub options: Options,
    pub questions: Questions,
    pub records: MemoryLedger,
}

impl Ledger for Gathered {
    fn records(&self, job: &str) -> Result<Vec<Arc<Record>>> {
        let records = self.records.records(job)?;
        let streams = records.iter().filter_map(|record| record.content.tallies()?.cut.stream());
        if let Some((earliest, _)) = streams.minmax().into_option().filter(|(earliest, latest)| earliest != latest) {
            let help = format!(
                "compute the shards of stream {earliest} again with this release; \
                 or the others with `--stream {earliest}`, in a release that has it"
            );
            return Err(MergeError::TwoStreams(self.scenario.name().to_owned()).error().help(help));
        }
        Ok(records)
    }

    fn is_empty(&self) -> bool {
        self.records.is_empty()
    }

    fn keep(&self, record: Record) -> Result<()> {
        log::warn!(
            "the shards of `{}` leave some work undone, as another release or `--max-memory` may cut it differently; \
             `merge` does that work now",
            self.scenario.name()
        );
        self.records.keep(record)
    }

    fn replace(&self, job: &str, spent: &dyn Fn(&Record) -> bool, successors: Vec<Record>) {
        self.records.replace(job, spent, successors);
    }
}

/// The runs under `folders`. What is wrong with one does not stop the others.
pub fn gather(folders: &[PathBuf]) -> Vec<Result<Gathered>> {
    let (mut failures, mut runs) = (Vec::new(), BTreeMap::<_, Vec<ShardFile>>::new());
    for folder in folders {
        let entries = WalkDir::new(folder)
            .follow_links(true)
            .sort_by_file_name()
            .into_iter()
            .map_ok(walkdir::DirEntry::into_path);
        let paths =
            entries.filter_ok(|path| path.extension().is_some_and(|end| end == KIND) && path.is_file()).collect_vec();
        if paths.is_empty() {
            failures.push(
                MergeError::NoShards(folder.clone()).error().help("`dealodds run --shard I/N --out DIR` writes them"),
            );
        }
        for path in paths {
            match path.map_err(|cause| Error::reading(folder, cause.into())).and_then(ShardFile::read) {
                Ok(file) => runs.entry((file.run.scenario.clone(), file.run.questions)).or_default().push(file),
                Err(failure) => failures.push(failure),
            }
        }
    }
    failures.into_iter().map(Err).chain(runs.into_values().map(join)).collect()
}

fn difference(a: &Run, b: &Run) -> Option<&'static str> {
    let main_deck = |run: &Run| DeckList::parse(run.deck_list.as_ref()?).ok().map(|list| (list.main, list.groups));
    let differences = [
        (!differ_only_in_comments(&a.text, &b.text), "the scenario"),
        (main_deck(a) != main_deck(b), "the deck list"),
        (a.data != b.data, "a data file"),
        (a.set != b.set, "`--set`"),
        (a.settings.seed != b.settings.seed, "the seed"),
        (a.settings.samples != b.settings.samples, "the number of samples"),
        (a.settings != b.settings, "the method or the generator"),
        (a.shard.count != b.shard.count, "the number of shards"),
    ];
    differences.into_iter().find(|(differs, _)| *differs).map(|(_, what)| what)
}

fn join(shards: Vec<ShardFile>) -> Result<Gathered> {
    let ShardFile { path: first_path, run: first, .. } = &shards[0];
    let mut seen = FxHashMap::default();
    for ShardFile { path, run, .. } in &shards {
        if let Some(what) = difference(first, run) {
            let error = MergeError::Foreign { first: first_path.clone(), other: path.clone(), what };
            return Err(error.error().help("compute every shard from the same file, with the same flags and release"));
        }
        if let Some(earlier) = seen.insert(run.shard.index, path) {
            return Err(MergeError::Doubled { shard: run.shard, first: earlier.clone(), other: path.clone() }
                .error()
                .help("leave one out"));
        }
    }
    let missing =
        (1..=first.shard.count).filter(|index| !seen.contains_key(index)).map(|index| Shard { index, ..first.shard });
    let missing = missing
        .take(NAMED + 1)
        .enumerate()
        .map(|(at, shard)| if at < NAMED { shard.to_string() } else { "and more".to_owned() })
        .join(", ");
    if !missing.is_empty() {
        return Err(MergeError::Missing { scenario: first.scenario.clone(), shards: missing }
            .error()
            .help("compute them, and merge again"));
    }
    check_file_name(&first.scenario)?;
    let mut scenario = Scenario::parse(&first.scenario, &first.text)?;
    if let Some(text) = &first.deck_list {
        scenario.attach_deck_list(text)?;
    }
    first.data.iter().try_for_each(|(path, text)| scenario.attach(path, text))?;
    first.set.iter().try_for_each(|(name, value)| scenario.set(name, value))?;
    let options = Options { settings: first.settings, max_memory: first.max_memory, ..Options::default() };
    let mut gathered =
        Gathered { files: Vec::new(), scenario, options, questions: first.questions, records: MemoryLedger::default() };
    for ShardFile { path, records, .. } in shards {
        gathered.files.push(path);
        records.into_iter().try_for_each(|record| gathered.records.keep(record))?;
    }
    Ok(gathered)
}

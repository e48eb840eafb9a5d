//! Shard files. Each holds its scenario and settings beside its tallies, so that merging needs nothing else.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::{Options, sealed};
use crate::base::error::{BadInput, Error, Result};
use crate::cards::DeckList;
use crate::engine::{FIRST_STREAM, Ledger, Record, Shard};
use crate::scenario::{Scenario, Settings, check_file_name};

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

#[derive(Serialize, Deserialize)]
struct Content {
    scenario: String,
    text: String,
    /// The text of the scenario's deck list.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    deck_list: Option<String>,
    set: Vec<(String, String)>,
    /// The flags, without what the scenario says itself.
    settings: Settings,
    max_memory: Option<u64>,
    /// That of the records which name none.
    stream: u32,
    questions: Questions,
    shard: Shard,
    records: Vec<Arc<Record>>,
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
    let content = Content {
        scenario: scenario.name().to_owned(),
        text: scenario.source.text.clone(),
        deck_list: scenario.deck_list()?.map(|contents| contents.source.text.clone()),
        set: scenario.overrides.clone(),
        settings: options.settings,
        max_memory: options.max_memory,
        stream: FIRST_STREAM,
        questions,
        shard,
        records: records.into_iter().map(Arc::new).collect(),
    };
    sealed::write(KIND, &content, |_| shard_path(out, scenario, questions, shard))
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
    pub stream: u32,
    pub questions: Questions,
    pub records: FxHashMap<String, Vec<Arc<Record>>>,
}

impl Ledger for Gathered {
    fn records(&self, job: &str) -> Vec<Arc<Record>> {
        self.records.get(job).cloned().unwrap_or_default()
    }

    fn keep(&self, _: Record) -> Result<()> {
        Ok(())
    }

    fn is_closed(&self) -> bool {
        true
    }
}

/// The runs under `folders`. What is wrong with one does not stop the others.
pub fn gather(folders: &[PathBuf]) -> Vec<Result<Gathered>> {
    let (mut failures, mut runs) = (Vec::new(), BTreeMap::<_, Vec<(PathBuf, Content)>>::new());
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
            let read = |path: PathBuf| sealed::read::<Content>(KIND, &path).map(|content| (path, content));
            match path.map_err(|cause| Error::reading(folder, cause.into())).and_then(read) {
                Ok((path, content)) => {
                    runs.entry((content.scenario.clone(), content.questions)).or_default().push((path, content))
                }
                Err(failure) => failures.push(failure),
            }
        }
    }
    failures.into_iter().map(Err).chain(runs.into_values().map(join)).collect()
}

fn has_job_of_two_streams(a: &Content, b: &Content) -> bool {
    let streams: FxHashMap<&str, u32> =
        a.records.iter().filter_map(|record| Some((record.job.as_str(), record.plan.stream()?))).collect();
    let differs = |record: &Arc<Record>| Some(*streams.get(record.job.as_str())? != record.plan.stream()?);
    b.records.iter().any(|record| differs(record) == Some(true))
}

fn difference(a: &Content, b: &Content) -> Option<&'static str> {
    let main_deck =
        |content: &Content| DeckList::parse(content.deck_list.as_ref()?).ok().map(|list| (list.main, list.groups));
    let differences = [
        (a.text != b.text, "the scenario"),
        (main_deck(a) != main_deck(b), "the deck list"),
        (a.set != b.set, "`--set`"),
        (a.stream != b.stream, "the stream number"),
        (has_job_of_two_streams(a, b), "the stream number, which `--stream` sets"),
        (a.settings.seed != b.settings.seed, "the seed"),
        (a.settings.samples != b.settings.samples, "the number of samples"),
        (a.settings != b.settings, "the method or the generator"),
        (a.max_memory != b.max_memory, "`--max-memory`"),
        (a.shard.count != b.shard.count, "the number of shards"),
    ];
    differences.into_iter().find(|(differs, _)| *differs).map(|(_, what)| what)
}

fn join(shards: Vec<(PathBuf, Content)>) -> Result<Gathered> {
    let ((first_path, first), mut seen) = (&shards[0], FxHashMap::default());
    for (path, content) in &shards {
        if let Some(what) = difference(first, content) {
            let error = MergeError::Foreign { first: first_path.clone(), other: path.clone(), what };
            return Err(error.error().help("compute every shard from the same file, with the same flags and release"));
        }
        if let Some(earlier) = seen.insert(content.shard.index, path) {
            return Err(MergeError::Doubled { shard: content.shard, first: earlier.clone(), other: path.clone() }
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
    first.set.iter().try_for_each(|(name, value)| scenario.set(name, value))?;
    Ok(Gathered {
        files: shards.iter().map(|(path, _)| path.clone()).collect(),
        scenario,
        options: Options { settings: first.settings, max_memory: first.max_memory, ..Options::default() },
        stream: first.stream,
        questions: first.questions,
        records: shards
            .iter()
            .flat_map(|(_, content)| &content.records)
            .cloned()
            .into_group_map_by(|record| record.job.clone())
            .into_iter()
            .collect(),
    })
}

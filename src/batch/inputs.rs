//! The files that a command reads, so that it writes over none of them.

use std::fs;
use std::path::{Component, Path, PathBuf};

use rustc_hash::FxHashMap;

use crate::base::error::{BadInput, Result};
use crate::base::text;
use crate::scenario::Scenario;

/// The advice for a command that has `--out`.
pub const OTHER_FOLDER: &str = "name another folder with `--out`";

#[derive(Debug, thiserror::Error)]
#[error("writing {} would overwrite an input: {input}", output.display())]
struct WouldOverwrite {
    output: PathBuf,
    input: String,
}

impl BadInput for WouldOverwrite {}

/// Each file has the words that a message calls it by.
#[derive(Default)]
pub struct Inputs(FxHashMap<FileId, String>);

impl Inputs {
    pub fn add(&mut self, path: &Path) {
        self.insert(FileId::of(path), path.display().to_string());
    }

    /// All that the scenario names, even if only another command would read it.
    pub fn add_side_files(&mut self, scenario: &Scenario) {
        for path in scenario.side_file_paths() {
            self.insert(FileId::of(&path), format!("{}, which `{}` reads", path.display(), scenario.name()));
        }
    }

    /// A scenario that cannot be loaded cannot say which files it names, so anything between quotes is taken for one.
    pub fn add_possible_side_files(&mut self, scenario: &Path) {
        // Reading a pipe again might wait for ever.
        let Some(source) = scenario.is_file().then(|| text::read_file(scenario).ok()).flatten() else { return };
        for quoted in ['"', '\''].into_iter().flat_map(|quote| source.text.split(quote)) {
            let path = scenario.with_file_name(quoted);
            self.insert(FileId::of(&path), format!("{}, which {} names", path.display(), scenario.display()));
        }
    }

    /// The file behind `< FILE`, if there is one.
    pub fn add_standard_input(&mut self) {
        self.insert(FileId::of_standard_input(), "standard input".to_owned());
    }

    fn insert(&mut self, file: Option<FileId>, description: String) {
        if let Some(file) = file {
            self.0.entry(file).or_insert(description);
        }
    }

    /// An error with this `advice` if one of `outputs` is an input, by whatever link or spelling.
    pub fn protect_from(&self, outputs: impl IntoIterator<Item = PathBuf>, advice: &str) -> Result<()> {
        for output in outputs {
            if let Some(input) = FileId::of(&resolved(&output)).and_then(|file| self.0.get(&file)) {
                return Err(WouldOverwrite { output, input: input.clone() }.error().help(advice));
            }
        }
        Ok(())
    }
}

/// Where `path` will lead once its missing folders are made. Until then the system cannot follow `new/../claims.csv`.
pub(super) fn resolved(path: &Path) -> PathBuf {
    let mut reached = PathBuf::new();
    for component in path.components() {
        let leaves_missing_folder =
            component == Component::ParentDir && reached.file_name().is_some() && !reached.exists();
        if leaves_missing_folder {
            reached.pop();
        } else {
            reached.push(component);
        }
    }
    reached
}

/// What all the names of one regular file have in common. Devices and pipes have none, as writing destroys nothing there.
#[cfg(unix)]
#[derive(PartialEq, Eq, Hash)]
struct FileId {
    device: u64,
    inode: u64,
}

#[cfg(unix)]
impl FileId {
    fn of(path: &Path) -> Option<FileId> {
        FileId::from_metadata(&fs::metadata(path).ok()?)
    }

    fn of_standard_input() -> Option<FileId> {
        use std::os::fd::AsFd;
        let file = fs::File::from(std::io::stdin().as_fd().try_clone_to_owned().ok()?);
        FileId::from_metadata(&file.metadata().ok()?)
    }

    fn from_metadata(metadata: &fs::Metadata) -> Option<FileId> {
        use std::os::unix::fs::MetadataExt;
        metadata.is_file().then(|| FileId { device: metadata.dev(), inode: metadata.ino() })
    }
}

/// The path of a regular file, with no links and in the letter case that it has on disk.
#[cfg(not(unix))]
#[derive(PartialEq, Eq, Hash)]
struct FileId(PathBuf);

#[cfg(not(unix))]
impl FileId {
    fn of(path: &Path) -> Option<FileId> {
        fs::canonicalize(path).ok().filter(|path| path.is_file()).map(FileId)
    }

    fn of_standard_input() -> Option<FileId> {
        None
    }
}

//! One scenario's checkpoints.
//!
//! A checkpoint file is written once and never changed. It holds the records that are new since the one before, and is
//! removed when later ones have extended them all. So saving costs no more as a sweep goes on, and two runs on one
//! folder cannot spoil each other's files.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, mpsc};
use std::time::{Duration, Instant};

use itertools::Itertools;
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::files::{WORKING_FOLDER, remove_leftovers, working_folder};
use super::sealed::{self, SealError, Sealed};
use crate::base::error::{Error, Result};
use crate::engine::{Ledger, Record, Records};
use crate::scenario::{Scenario, check_file_name};

const KIND: &str = "checkpoint";
const SAVING_INTERVAL: Duration = Duration::from_secs(2);
/// How soon an interruption is noticed.
const TICK: Duration = Duration::from_millis(50);
/// So much text of files is held until it is needed. Any more is read again then.
const HELD_BYTES: usize = 64 << 20;

#[derive(Serialize)]
struct Content<'a> {
    records: &'a [Arc<Record>],
}

pub struct Checkpoints {
    out: PathBuf,
    folder: PathBuf,
    state: Mutex<State>,
    /// Claims that run side by side each save. No file may be removed while its successor is still being written.
    saving: Mutex<()>,
}

#[derive(Default)]
struct State {
    records: Records,
    unsaved: Vec<Arc<Record>>,
    /// The files whose records have not been needed yet. They may hold large tables that the scenario no longer has.
    unread: Vec<UnreadFile>,
    files: Vec<File>,
    failure: Option<Error>,
    has_reused: bool,
    has_computed: bool,
}

struct UnreadFile {
    path: PathBuf,
    jobs: FxHashSet<String>,
    /// `None` if there was no room to hold it.
    sealed: Option<Sealed>,
}

struct File {
    path: PathBuf,
    /// Those of its records that were current at the last saving.
    records: Vec<Arc<Record>>,
}

struct Saving {
    records: Vec<Arc<Record>>,
    /// They may be removed once the records are on disk.
    spent_files: Vec<PathBuf>,
}

impl State {
    fn is_current(&self, record: &Arc<Record>) -> bool {
        self.records.of(&record.job).iter().any(|current| Arc::ptr_eq(current, record))
    }

    fn add_unsaved(&mut self, record: Record) {
        let record = Arc::new(record);
        self.unsaved.push(Arc::clone(&record));
        self.records.add(record);
    }

    fn next_saving(&mut self) -> Saving {
        let mut spent_files = Vec::new();
        for mut file in std::mem::take(&mut self.files) {
            // A record that was dropped would be read again from a file that stays, so the rest of that is written anew.
            let is_dropped = |old: &Arc<Record>| !self.records.of(&old.job).iter().any(|current| current.extends(old));
            if file.records.iter().any(is_dropped) {
                self.unsaved.append(&mut file.records);
            }
            file.records.retain(|record| self.is_current(record));
            match file.records.is_empty() {
                true => spent_files.push(file.path),
                false => self.files.push(file),
            }
        }
        let mut records = std::mem::take(&mut self.unsaved);
        records.retain(|record| self.is_current(record));
        Saving { records, spent_files }
    }

    fn read_files_of(&mut self, job: &str) {
        let mut read = Vec::new();
        for UnreadFile { path, sealed, .. } in self.unread.extract_if(.., |file| file.jobs.contains(job)) {
            let sealed = sealed.map_or_else(|| Sealed::read(KIND, &path), Ok);
            let Some(records) = or_warn(&path, sealed.and_then(|sealed| sealed.records())) else { continue };
            let records = records.into_iter().map(Arc::new).collect_vec();
            read.extend(records.iter().cloned());
            self.files.push(File { path, records });
        }
        for record in read {
            self.add_saved(record);
        }
    }

    /// A sum of chunks cannot be cut down, so a shorter one stays beside a longer one. It may be the work of a smaller
    /// sample or a smaller shard, which was computed later.
    fn add_saved(&mut self, record: Arc<Record>) {
        let known = self.records.of(&record.job);
        if known.iter().any(|known| known.extends(&record) && !has_more_chunks(known, &record)) {
            return;
        }
        let shorter = known.iter().filter(|known| has_more_chunks(&record, known)).cloned().collect_vec();
        // It replaces the shorter ones, so they are added again.
        self.records.add(record);
        for record in shorter {
            self.records.add(record);
        }
    }
}

/// Whether `record` sums the chunks of `other`, and further ones.
fn has_more_chunks(record: &Record, other: &Record) -> bool {
    record.content.tallies().is_some() && record.extends(other) && !other.extends(record)
}

/// A file that is damaged is put aside.
fn or_warn<T>(path: &Path, read: Result<T>) -> Option<T> {
    let warn = |error: &Error| {
        // Another run has just replaced a file that is gone.
        if path.exists() {
            log::warn!("{}; its work is done again", error.message());
        }
        if matches!(error.cause(), Some(SealError::Damaged { .. })) {
            let _ = fs::rename(path, path.with_extension("damaged"));
        }
    };
    read.inspect_err(warn).ok()
}

impl Checkpoints {
    /// Takes up the work that was saved under this scenario's name, unless `fresh`, which removes it.
    pub fn open(out: &Path, scenario: &Scenario, fresh: bool) -> Result<Checkpoints> {
        check_file_name(scenario.name()).map_err(|error| error.in_source(&scenario.source))?;
        let folder = out.join(WORKING_FOLDER).join(scenario.name());
        remove_leftovers(&folder);
        let paths = fs::read_dir(&folder).into_iter().flatten().flatten().map(|entry| entry.path());
        let mut state = State::default();
        let mut room = HELD_BYTES;
        for path in paths.filter(|path| path.extension().is_some_and(|end| end == KIND)).sorted() {
            if fresh {
                let _ = fs::remove_file(&path);
                continue;
            }
            let Some(sealed) = or_warn(&path, Sealed::read(KIND, &path)) else { continue };
            let Some(jobs) = or_warn(&path, sealed.jobs()) else { continue };
            let sealed = Some(sealed).filter(|sealed| sealed.bytes() <= room);
            room -= sealed.as_ref().map_or(0, Sealed::bytes);
            state.unread.push(UnreadFile { path, jobs: jobs.into_iter().collect(), sealed });
        }
        Ok(Checkpoints { out: out.to_owned(), folder, state: Mutex::new(state), saving: Mutex::default() })
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("no panic while the records are held")
    }

    /// Whether the run had nothing to do but to use what was there.
    pub fn had_it_all(&self) -> bool {
        let state = self.state();
        state.has_reused && !state.has_computed
    }

    /// Runs `work` while another thread saves what it keeps, and saves the rest at the end, however that comes.
    pub fn saving<T>(&self, is_interrupted: fn() -> bool, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let (done, waiting) = mpsc::channel::<()>();
        let outcome = std::thread::scope(|scope| {
            scope.spawn(move || {
                let mut saved = Instant::now();
                while waiting.recv_timeout(TICK) == Err(mpsc::RecvTimeoutError::Timeout) {
                    if saved.elapsed() >= SAVING_INTERVAL || is_interrupted() {
                        if let Err(failure) = self.save() {
                            return self.state().failure = Some(failure);
                        }
                        saved = Instant::now();
                    }
                }
            });
            let _ends_the_saver = done;
            work()
        });
        // Even after a failure, since the disk may have room again.
        let saved = self.save();
        let failure = self.state().failure.take();
        failure.map_or(saved, Err).and(outcome)
    }

    /// Writes what is new, and then removes the files that have become needless.
    fn save(&self) -> Result<()> {
        let _alone = self.saving.lock();
        let Saving { records, mut spent_files } = self.state().next_saving();
        if !records.is_empty() {
            let path = self.write(&records).inspect_err(|_| self.state().unsaved.extend_from_slice(&records))?;
            self.state().files.push(File { path, records });
        }
        // A file is named after its content, so a needless one may have been written again.
        spent_files.retain(|path| self.state().files.iter().all(|file| file.path != *path));
        for path in spent_files {
            let _ = fs::remove_file(path);
        }
        Ok(())
    }

    fn write(&self, records: &[Arc<Record>]) -> Result<PathBuf> {
        working_folder(&self.out)?;
        let name = |digest: &str| self.folder.join(format!("{}.{KIND}", &digest[..32]));
        sealed::write(KIND, &Content { records }, name)
    }
}

impl Ledger for Checkpoints {
    fn records(&self, job: &str) -> Result<Vec<Arc<Record>>> {
        let mut state = self.state();
        state.read_files_of(job);
        let records = state.records.of(job).to_vec();
        state.has_reused |= !records.is_empty();
        Ok(records)
    }

    fn is_empty(&self) -> bool {
        let state = self.state();
        state.records.is_empty() && state.unread.is_empty()
    }

    fn keep(&self, record: Record) -> Result<()> {
        let mut state = self.state();
        state.has_computed = true;
        state.add_unsaved(record);
        state.failure.clone().map_or(Ok(()), Err)
    }

    fn replace(&self, job: &str, spent: &dyn Fn(&Record) -> bool, successors: Vec<Record>) {
        let mut state = self.state();
        state.records.remove(job, spent);
        successors.into_iter().for_each(|record| state.add_unsaved(record));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::batch::{Options, Runner};
    use crate::scenario::Method;

    /// A whole number of chunks.
    const MEBI: u64 = 1 << 20;

    fn scenario() -> Scenario {
        let text = "deck = 'poker'\ndeal.hand = 2\ntable = [{ name = 't', by = 'len(hand & aces)' }]";
        Scenario::parse("s", text).unwrap()
    }

    fn sample(checkpoints: &Checkpoints, samples: u64, seed: u64) -> Result<()> {
        let options = Options::new().method(Method::Sample).samples(samples).seed(seed).threads(1);
        Runner::new(&options, &options.listener)?.keeping(checkpoints).run(&scenario()).map(drop)
    }

    /// Runs the sample on the folder `out`, and says whether all of it was saved there already.
    fn was_saved(out: &Path, samples: u64, seed: u64) -> bool {
        let checkpoints = Checkpoints::open(out, &scenario(), false).unwrap();
        checkpoints.saving(|| false, || sample(&checkpoints, samples, seed)).unwrap();
        checkpoints.had_it_all()
    }

    #[test]
    fn a_smaller_sample_is_kept_beside_a_larger_one() {
        // Files are read in the order of their hashes, which the seed changes.
        for seed in 1..=4 {
            let out = tempfile::tempdir().unwrap();
            let saved = [2, 1, 1, 2, 1].map(|size| was_saved(out.path(), size * MEBI, seed));
            assert_eq!(saved, [false, false, true, true, true]);
        }
    }

    #[test]
    fn work_that_could_not_be_written_is_saved_at_the_end() {
        let out = tempfile::tempdir().unwrap();
        let checkpoints = Checkpoints::open(out.path(), &scenario(), false).unwrap();
        let obstacle = out.path().join(WORKING_FOLDER);
        fs::write(&obstacle, "").unwrap();
        sample(&checkpoints, 100, 1).unwrap();
        checkpoints.state().failure = Some(checkpoints.save().unwrap_err());
        fs::remove_file(&obstacle).unwrap();

        assert!(checkpoints.saving(|| false, || Ok(())).is_err());
        assert!(was_saved(out.path(), 100, 1));
    }

    #[test]
    fn a_file_that_is_written_again_before_it_is_read_stays() {
        let out = tempfile::tempdir().unwrap();
        was_saved(out.path(), 100, 1);
        let checkpoints = Checkpoints::open(out.path(), &scenario(), false).unwrap();
        let path = checkpoints.state().unread[0].path.clone();
        let record = Sealed::read(KIND, &path).unwrap().records().unwrap().remove(0);

        checkpoints.keep(record.clone()).unwrap();
        checkpoints.save().unwrap();
        checkpoints.records(&record.job).unwrap();
        checkpoints.save().unwrap();
        assert!(was_saved(out.path(), 100, 1));
    }
}

//! Replaces several files as one, so that a folder never mixes the files of two runs.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use tempfile::TempPath;

use super::disk::{folder_of, sync_folder};
use super::files::{PARTIAL, Staged, not_replaced, remove_leftovers, working_folder};
use crate::base::error::{Error, Result};

/// Replaces `files`, which are all in `folder`, while no other run on `out` does. If one cannot be replaced, those before
/// it are put back.
pub fn replace_together(out: &Path, folder: &Path, files: Vec<Staged>) -> Result<()> {
    let marker = working_folder(out)?;
    // Some network file systems have no locks. Each file is still replaced whole there.
    let _turn = fs::OpenOptions::new().write(true).open(marker).ok().filter(|file| file.lock().is_ok());
    // The backups of another run look like leftovers, so this waits for its turn too.
    remove_leftovers(folder);

    let mut backups: Vec<Backup> = files.iter().map(|file| Backup::of(file.path())).try_collect()?;
    for (replaced, file) in files.into_iter().enumerate() {
        if let Err(error) = file.rename() {
            backups.truncate(replaced);
            return Err(restore_all(backups, error));
        }
    }
    // Syncing is slow, so it waits until all the renames are done.
    sync_folder(folder).map_err(|cause| Error::writing(folder, cause))
}

/// Adds a note to `error` for each file that stays new.
fn restore_all(backups: Vec<Backup>, mut error: Error) -> Error {
    for backup in backups {
        let path = backup.path.clone();
        if let Err(cause) = backup.restore() {
            error = error.note(format!("{} is new, and could not be put back: {cause}", path.display()));
        }
    }
    error
}

/// What a path held before it was replaced. Dropping it lets go of that.
struct Backup {
    path: PathBuf,
    /// `None` if there was no file.
    earlier: Option<TempPath>,
}

impl Backup {
    /// The file stays in its place meanwhile, so a reader never misses it.
    fn of(path: &Path) -> Result<Backup> {
        let earlier = match path.symlink_metadata() {
            Ok(found) if found.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
            Ok(_) => duplicate(path).map(Some),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(cause) => Err(cause),
        };
        Ok(Backup { path: path.to_owned(), earlier: earlier.map_err(|cause| not_replaced(path, cause))? })
    }

    fn restore(self) -> io::Result<()> {
        match self.earlier {
            Some(earlier) => earlier.persist(&self.path).map_err(|failure| failure.error),
            None => fs::remove_file(&self.path),
        }
    }
}

/// A second name for the file, or a copy on a file system that has no hard links.
fn duplicate(path: &Path) -> io::Result<TempPath> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(PARTIAL);
    if let Ok(link) = builder.make_in(folder_of(path), |name| fs::hard_link(path, name)) {
        return Ok(link.into_temp_path());
    }
    let copy = builder.tempfile_in(folder_of(path))?.into_temp_path();
    fs::copy(path, &copy)?;
    Ok(copy)
}

#[cfg(test)]
mod tests {
    use super::super::files::stage;
    use super::*;

    fn names_in(folder: &Path) -> Vec<PathBuf> {
        fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).sorted().collect()
    }

    #[test]
    fn a_rename_that_fails_takes_back_those_before_it() {
        let out = tempfile::tempdir().unwrap();
        let folder = out.path().join("s");
        let [old, added, locked] = ["a", "b", "c"].map(|name| folder.join(name));
        let staged = |path: &Path, text: &str| stage(path, |file| file.write_all(text.as_bytes())).unwrap();
        replace_together(out.path(), &folder, vec![staged(&old, "old"), staged(&locked, "old")]).unwrap();

        // A rename fails on every system, and for every user, if the temporary file has gone.
        let doomed = staged(&locked, "new");
        fs::remove_file(&names_in(&folder)[0]).unwrap();
        let files = vec![staged(&old, "new"), staged(&added, "new"), doomed];
        let error = replace_together(out.path(), &folder, files).unwrap_err();

        assert!(error.message().starts_with(&format!("cannot write {}", locked.display())), "{error}");
        assert_eq!([&old, &locked].map(|path| fs::read_to_string(path).unwrap()), ["old", "old"]);
        assert_eq!(names_in(&folder), [old, locked]);
    }
}

//! Writes files so that a reader sees the old one or the new one, never a part.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::TempPath;

use super::disk::{create_folder, folder_of, sync_file, sync_folder};
use crate::base::error::{Error, Result};

/// The hidden folder for checkpoints, inside the results folder.
pub const WORKING_FOLDER: &str = ".dealodds";
/// How the names of temporary files start.
pub const PARTIAL: &str = ".partial-";
/// A partial file that has not been written to for this long belongs to a run that was killed.
const ABANDONED: Duration = Duration::from_secs(600);

/// A file that is safely on disk under a temporary name. Dropping it removes it.
pub struct Staged {
    temporary: TempPath,
    path: PathBuf,
}

pub fn stage(path: &Path, content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<Staged> {
    let write = || {
        let folder = folder_of(path);
        create_folder(folder)?;
        let mut builder = tempfile::Builder::new();
        // Temporary files are private by default; a result gets the mode that the user's umask gives.
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        let (file, temporary) = builder.prefix(PARTIAL).tempfile_in(folder)?.into_parts();
        let mut writer = BufWriter::new(file);
        content(&mut writer)?;
        sync_file(&writer.into_inner()?)?;
        Ok(temporary)
    };
    Ok(Staged { temporary: write().map_err(|cause| Error::writing(path, cause))?, path: path.to_owned() })
}

impl Staged {
    pub fn commit(self) -> Result<()> {
        let path = self.rename()?;
        sync_name(&path)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Gives the file its own name, and returns that.
    pub fn rename(self) -> Result<PathBuf> {
        self.temporary.persist(&self.path).map_err(|failure| not_replaced(&self.path, failure.error))?;
        Ok(self.path)
    }
}

/// The error for a file that is there and cannot be replaced.
pub fn not_replaced(path: &Path, cause: io::Error) -> Error {
    let help = match path.is_dir() {
        true => "move that folder away",
        false => "if a program such as a spreadsheet has the file open, close it and run the command again",
    };
    Error::writing(path, cause).help(help)
}

fn sync_name(path: &Path) -> Result<()> {
    sync_folder(folder_of(path)).map_err(|cause| Error::writing(path, cause))
}

/// A device or a pipe, such as `/dev/stdout`, is written to, not replaced.
pub fn write_file(path: &Path, content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    if path.symlink_metadata().is_ok_and(|found| !found.is_file()) {
        return fs::File::create(path)
            .and_then(|mut file| content(&mut file))
            .map_err(|cause| Error::writing(path, cause));
    }
    stage(path, content)?.commit()
}

/// Never replaces a file, even one that appears meanwhile.
pub fn write_new_file(path: &Path, text: &str) -> Result<()> {
    let Staged { temporary, .. } = stage(path, |file| file.write_all(text.as_bytes()))?;
    temporary.persist_noclobber(path).map_err(|failure| Error::writing(path, failure.error))?;
    sync_name(path)
}

pub fn remove_leftovers(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let age = || entry.metadata().ok()?.modified().ok()?.elapsed().ok();
        if entry.file_name().to_string_lossy().starts_with(PARTIAL) && age().is_some_and(|age| age > ABANDONED) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// Makes the hidden folder for checkpoints, with a file that keeps it out of git, and returns that file.
pub fn working_folder(out: &Path) -> Result<PathBuf> {
    let folder = out.join(WORKING_FOLDER);
    let marker = folder.join(".gitignore");
    let create = || {
        create_folder(&folder)?;
        let mut file = fs::OpenOptions::new().create(true).write(true).truncate(false).open(&marker)?;
        if file.metadata()?.len() == 0 { file.write_all(b"*\n") } else { Ok(()) }
    };
    create().map_err(|cause| Error::writing(&marker, cause))?;
    Ok(marker)
}

//! Writes files so that a reader sees the old one or the new one, never a part.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::base::error::{Error, Result};

/// A file that is safely on disk under a temporary name. Dropping it removes it.
pub struct Staged {
    temporary: TempPath,
    path: PathBuf,
}

pub fn stage(path: &Path, content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<Staged> {
    let write = || {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        let mut builder = tempfile::Builder::new();
        // Temporary files are private by default; a result gets the mode that the user's umask gives.
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        let (file, temporary) = builder.prefix(".partial-").tempfile_in(folder)?.into_parts();
        let mut writer = BufWriter::new(file);
        content(&mut writer)?;
        writer.into_inner()?.sync_all()?;
        Ok(temporary)
    };
    Ok(Staged { temporary: write().map_err(|cause| Error::writing(path, cause))?, path: path.to_owned() })
}

impl Staged {
    pub fn commit(self) -> Result<()> {
        self.temporary.persist(&self.path).map_err(|failure| Error::writing(&self.path, failure.error))
    }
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

//! The file form of checkpoints and shards: one line that names the kind, the format and the SHA-256 of the rest, and
//! then JSON.

use std::fs;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::files::stage;
use crate::base::digest::hex_digest;
use crate::base::error::{BadInput, Error, Result};
use crate::engine::{Record, read_jobs, read_records};

const FORMAT: u32 = 2;

#[derive(Debug, thiserror::Error)]
pub enum SealError {
    #[error("the {kind} {} is damaged: it is cut off or has been altered", path.display())]
    Damaged { kind: &'static str, path: PathBuf },
    #[error("the {kind} {} is of format {format}, and this release reads formats up to {FORMAT}", path.display())]
    Newer { kind: &'static str, path: PathBuf, format: u32 },
}

impl BadInput for SealError {}

/// `path` gets the hash of the content, for naming the file after it.
pub fn write(kind: &str, content: &impl Serialize, path: impl FnOnce(&str) -> PathBuf) -> Result<PathBuf> {
    let body = serde_json::to_string(content).expect("stored types have text for keys") + "\n";
    let digest = hex_digest(body.as_bytes());
    let path = path(&digest);
    stage(&path, |file| write!(file, "dealodds {kind} {FORMAT} {digest}\n{body}"))?.commit()?;
    Ok(path)
}

/// A file whose first line fits the rest.
pub struct Sealed {
    kind: &'static str,
    path: PathBuf,
    format: u32,
    json: String,
}

impl Sealed {
    pub fn read(kind: &'static str, path: &Path) -> Result<Sealed> {
        let bytes = fs::read(path).map_err(|cause| Error::reading(path, cause))?;
        let damaged = || SealError::Damaged { kind, path: path.to_owned() }.error();
        let (first_line, json) =
            str::from_utf8(&bytes).ok().and_then(|text| text.split_once('\n')).ok_or_else(damaged)?;
        let seal = first_line.strip_prefix(&format!("dealodds {kind} ")).and_then(|rest| rest.split_once(' '));
        let (format, digest) = seal.ok_or_else(damaged)?;
        let format: u32 = format.parse().map_err(|_| damaged())?;
        if format > FORMAT {
            let error = SealError::Newer { kind, path: path.to_owned(), format }.error();
            return Err(error.help("use a newer release of dealodds"));
        }
        // Copying a file as text may change its line ends, which is no damage.
        let json = format!("{}\n", json.trim_end());
        if format == 0 || digest.trim_end() != hex_digest(json.as_bytes()) {
            return Err(damaged());
        }
        Ok(Sealed { kind, path: path.to_owned(), format, json })
    }

    /// The size of its JSON.
    pub fn bytes(&self) -> usize {
        self.json.len()
    }

    /// Those of its fields that `T` has.
    pub fn fields<T: DeserializeOwned>(&self) -> Result<T> {
        serde_json::from_str(&self.json).map_err(|_| self.damaged())
    }

    /// The keys of the jobs that it has records of.
    pub fn jobs(&self) -> Result<Vec<String>> {
        read_jobs(&self.json).ok_or_else(|| self.damaged())
    }

    pub fn records(&self) -> Result<Vec<Record>> {
        read_records(self.format, &self.json).ok_or_else(|| self.damaged())
    }

    fn damaged(&self) -> Error {
        SealError::Damaged { kind: self.kind, path: self.path.clone() }.error()
    }
}

//! The file form of checkpoints and shards: one line that names the kind, the format and the SHA-256 of the rest, and
//! then JSON.

use std::fs;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::files::stage;
use crate::base::digest::hex_digest;
use crate::base::error::{BadInput, Error, Result};

const FORMAT: u32 = 1;

#[derive(Debug, thiserror::Error)]
pub enum SealError {
    #[error("the {kind} {} is damaged: it is cut off or has been altered", path.display())]
    Damaged { kind: &'static str, path: PathBuf },
    #[error("the {kind} {} is of format {format}, and this release reads format {FORMAT}", path.display())]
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

pub fn read<T: DeserializeOwned>(kind: &'static str, path: &Path) -> Result<T> {
    let bytes = fs::read(path).map_err(|cause| Error::reading(path, cause))?;
    unseal(kind, &bytes).map_err(|format| match format {
        Some(format) => {
            SealError::Newer { kind, path: path.to_owned(), format }.error().help("use a newer release of dealodds")
        }
        None => SealError::Damaged { kind, path: path.to_owned() }.error(),
    })
}

/// The error is the format, if that is what is wrong.
fn unseal<T: DeserializeOwned>(kind: &str, bytes: &[u8]) -> Result<T, Option<u32>> {
    let (first, body) = str::from_utf8(bytes).ok().and_then(|text| text.split_once('\n')).ok_or(None)?;
    let (format, digest) =
        first.strip_prefix(&format!("dealodds {kind} ")).and_then(|rest| rest.split_once(' ')).ok_or(None)?;
    match format.parse() {
        // Copying a file as text may change its line ends, which is no damage.
        Ok(FORMAT) if digest.trim_end() == hex_digest(format!("{}\n", body.trim_end()).as_bytes()) => {
            serde_json::from_str(body).map_err(|_| None)
        }
        Ok(later) if later > FORMAT => Err(Some(later)),
        _ => Err(None),
    }
}

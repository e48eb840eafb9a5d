//! The request to stop, which a signal makes and long loops look at.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use super::error::{Error, ErrorKind, Result};

pub static FLAG: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

#[derive(Debug, thiserror::Error)]
#[error("interrupted")]
struct Interrupted;

pub fn is_requested() -> bool {
    FLAG.load(Ordering::Relaxed)
}

pub fn check() -> Result<()> {
    if is_requested() { Err(Error::new(ErrorKind::Interrupted, Interrupted)) } else { Ok(()) }
}

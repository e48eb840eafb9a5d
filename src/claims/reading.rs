//! How a published table was read.

/// How a published table was read.
#[derive(Clone, Debug)]
pub struct Reading {
    pub(crate) text: String,
}

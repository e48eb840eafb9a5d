//! Why a request has no answer.

use dealodds::Location;
use serde_json::{Value, json};

use crate::hints;

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("{}", .0.clone().worded(hints::with_fields))]
    Library(#[from] dealodds::Error),
    #[error("error: under “{label}”, expected a whole number, found `{text}`")]
    NotWhole { label: &'static str, text: String },
    #[error(
        "error: the scenario needs the file `{0}`, and a page cannot read files\nhelp: paste it under “Files that it names”"
    )]
    MissingFile(String),
}

impl Failure {
    /// The message, and its place if that is in the scenario of the name `edited`.
    pub fn to_json(&self, edited: Option<&str>) -> Value {
        let location = if let Failure::Library(error) = self { error.location() } else { None };
        let place = location.filter(|location| Some(location.file) == edited).map(in_utf16);
        json!({ "message": self.to_string(), "place": place })
    }
}

/// The editor counts in units of UTF-16.
fn in_utf16(Location { text, bytes, .. }: Location) -> [usize; 2] {
    [bytes.start, bytes.end].map(|end| text[..end].encode_utf16().count())
}

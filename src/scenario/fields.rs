//! A scenario that has no file, put together as data under the keys that a file would have.

use itertools::Itertools;
use serde::Serialize;

use super::document::{Node, Value};
use super::error::ScenarioError;
use super::syntax::parse_value;
use crate::base::digest::hex_digest;
use crate::base::error::{BadInput, Result};
use crate::base::number::Number;
use crate::base::source::{Located, Span};

/// The keys and values of a scenario or of one of its sections, in order.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Fields(Vec<(String, Data)>);

#[derive(Clone, Debug, Serialize)]
pub enum Data {
    /// An expression, cards or a name.
    Text(String),
    /// Its decimal digits, which are taken exactly.
    Number(String),
    Truth(bool),
    List(Vec<Data>),
    Section(Fields),
    /// What a user has typed: a value as a file has it, such as `5` or `{ size = 5 }`, or else text.
    Typed(String),
}

impl Fields {
    pub fn new() -> Fields {
        Fields::default()
    }

    pub fn add(&mut self, key: impl Into<String>, value: impl Into<Data>) {
        self.0.push((key.into(), value.into()));
    }

    pub fn with(mut self, key: impl Into<String>, value: impl Into<Data>) -> Fields {
        self.add(key, value);
        self
    }

    /// SHA-256 of all the keys and values.
    pub(super) fn hash(&self) -> String {
        hex_digest(&serde_json::to_vec(self).expect("fields are lists and text"))
    }

    /// Makes the fields a document. Messages need a source to point at, so each value is added to `listing`, as a line
    /// `key: value`. Nothing reads those lines again.
    pub(super) fn to_document(&self, listing: &mut String) -> Node {
        let start = listing.len();
        let mut entries = Vec::new();
        for (key, data) in &self.0 {
            // An expression that is its own name is listed once.
            let is_own_name = matches!(data, Data::Text(text) if text == key);
            let key_span = Span::from(listing.len()..listing.len() + key.len());
            if !is_own_name {
                *listing += &format!("{key}: ");
            }
            entries.push((Located::new(key.clone(), key_span), data.to_node(listing)));
        }
        Located::new(Value::Section(entries), start..start)
    }
}

impl Data {
    /// As [`Fields::to_document`].
    fn to_node(&self, listing: &mut String) -> Node {
        let start = listing.len();
        let mut line = |text: &str| {
            *listing += &format!("{text}\n");
            start..start + text.len()
        };
        match self {
            Data::Text(text) => Located::new(Value::Text(text.clone()), line(text)),
            Data::Number(digits) => Located::new(Value::Number(Number::parse(digits)), line(digits)),
            Data::Truth(truth) => Located::new(Value::Truth(*truth), line(&truth.to_string())),
            Data::Typed(text) => {
                let span = line(text);
                parse_value(text, start).unwrap_or_else(|_| Located::new(Value::Text(text.clone()), span))
            }
            Data::List(items) => {
                let span = line("");
                Located::new(Value::List(items.iter().map(|item| item.to_node(listing)).collect()), span)
            }
            Data::Section(fields) => {
                line("");
                fields.to_document(listing)
            }
        }
    }
}

/// TOML refuses a key that a section has twice, and this does the same for a document that was put together.
pub(super) fn check_keys(node: &Node) -> Result<()> {
    match &node.value {
        Value::List(items) => items.iter().try_for_each(check_keys),
        Value::Section(entries) => {
            if let Some((key, _)) = entries.iter().duplicates_by(|(key, _)| &key.value).next() {
                return Err(ScenarioError::Repeated(key.value.clone()).at(key.span).help("remove one"));
            }
            entries.iter().try_for_each(|(_, node)| check_keys(node))
        }
        _ => Ok(()),
    }
}

impl From<&str> for Data {
    fn from(text: &str) -> Data {
        Data::Text(text.to_owned())
    }
}

impl From<String> for Data {
    fn from(text: String) -> Data {
        Data::Text(text)
    }
}

impl From<usize> for Data {
    fn from(number: usize) -> Data {
        Data::Number(number.to_string())
    }
}

impl From<Fields> for Data {
    fn from(fields: Fields) -> Data {
        Data::Section(fields)
    }
}

impl<T: Into<Data>> From<Vec<T>> for Data {
    fn from(items: Vec<T>) -> Data {
        Data::List(items.into_iter().map(Into::into).collect())
    }
}

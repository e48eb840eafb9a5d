//! Text that came from a user, and places in it.

use std::ops::Range;

use itertools::Itertools;

/// A text that messages point into, with the name that they give it.
#[derive(Clone, Debug, Default)]
pub struct Source {
    pub name: String,
    pub text: String,
}

impl Source {
    /// The values that a caller gave, one a line. Nobody has seen this text, so messages name neither it nor its lines.
    pub fn without_file(text: String) -> Source {
        Source { name: String::new(), text }
    }

    pub fn is_file(&self) -> bool {
        !self.name.is_empty()
    }

    /// For messages: the words at `span` in backticks, and their line in a file.
    pub fn quote(&self, span: Span) -> String {
        let words = self.text.get(span.start..span.end).unwrap_or_default().split_whitespace().join(" ");
        let line = self.text.bytes().take(span.start).filter(|&byte| byte == b'\n').count() + 1;
        if self.is_file() { format!("`{words}` in line {line}") } else { format!("`{words}`") }
    }
}

/// A range of bytes in a [`Source`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    /// From the start of this span to the end of `last`.
    pub fn to(self, last: Span) -> Span {
        Span { start: self.start, end: last.end.max(self.start) }
    }
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Span {
        Span { start: range.start, end: range.end }
    }
}

/// A value and where it was written.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Located<T> {
    pub value: T,
    pub span: Span,
}

impl<T> Located<T> {
    pub fn new(value: T, span: impl Into<Span>) -> Self {
        Located { value, span: span.into() }
    }
}

//! The one error type that leaves the library: a typed cause, where it arose and what to try.

use std::fmt;
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Renderer, Snippet};

use super::source::{Source, Span};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Whose fault an [`Error`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// Bad input or an impossible request.
    Input,
    /// A failure of the machine, such as a full disk.
    Machine,
    /// The work was asked to stop.
    Interrupted,
}

/// When an error that leaves a value undefined is the user's mistake. Otherwise the cell is empty, with a warning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mistake {
    Always,
    Never,
    /// Only in a formula that reads no deals and has no value at any point.
    IfNeverDefined,
    /// Only where there is no sweep.
    UnlessSwept,
}

/// Why something could not be done. `Display` gives the whole message, with the line at fault where there is one.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    mistake: Mistake,
    cause: Arc<dyn std::error::Error + Send + Sync>,
    span: Option<Span>,
    source: Option<Arc<Source>>,
    field: Option<&'static str>,
    notes: Vec<String>,
    help: Option<String>,
}

/// The words that an [`Error`] points at.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location<'a> {
    /// The path of the file, or the name of a scenario that was parsed from text.
    pub file: &'a str,
    /// Its whole text.
    pub text: &'a str,
    /// Where the words are in `text`.
    pub bytes: Range<usize>,
}

impl<'a> Location<'a> {
    fn snippet(self) -> Snippet<'a, Annotation<'a>> {
        let Location { file, text, bytes } = self;
        if !file.is_empty() {
            return Snippet::source(text).path(file).annotation(AnnotationKind::Primary.span(bytes));
        }
        // With no file, the lines above the value at fault are not counted.
        let line = text[..bytes.start].rfind('\n').map_or(0, |end| end + 1);
        Snippet::source(&text[line..]).annotation(AnnotationKind::Primary.span(bytes.start - line..bytes.end - line))
    }
}

#[derive(Debug, thiserror::Error)]
#[error("cannot {action} {}: {cause}", path.display())]
struct FileError {
    action: &'static str,
    path: PathBuf,
    cause: io::Error,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, cause: impl std::error::Error + Send + Sync + 'static) -> Error {
        Error(Box::new(Details {
            kind,
            mistake: Mistake::Always,
            cause: Arc::new(cause),
            span: None,
            source: None,
            field: None,
            notes: vec![],
            help: None,
        }))
    }

    /// A file that the user named cannot be read, which is bad input.
    pub(crate) fn reading(path: &Path, cause: io::Error) -> Error {
        Error::new(ErrorKind::Input, FileError { action: "read", path: path.to_owned(), cause })
    }

    #[cfg(feature = "cli")]
    pub(crate) fn writing(path: &Path, cause: io::Error) -> Error {
        Error::new(ErrorKind::Machine, FileError { action: "write", path: path.to_owned(), cause })
    }

    /// Whose fault it is.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The cause in one line, without the place or the help.
    pub fn message(&self) -> String {
        self.0.cause.to_string()
    }

    /// What else the whole message says about the cause. A note may have several lines.
    pub fn notes(&self) -> &[String] {
        &self.0.notes
    }

    /// What to try, as a clause with no full stop.
    pub fn advice(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// The field of a question that is at fault, such as `board` of an [`Equity`](crate::Equity).
    /// It is `None` if the fault is in the hand or the players, or in no one field.
    pub fn field(&self) -> Option<&'static str> {
        self.0.field
    }

    /// The words that it points at, in a file or in the fields of a question.
    pub fn words(&self) -> Option<&str> {
        self.place().map(|place| &place.text[place.bytes])
    }

    /// The words that it points at, if they are in a scenario or another file.
    pub fn location(&self) -> Option<Location<'_>> {
        self.place().filter(|place| !place.file.is_empty())
    }

    /// As [`Error::location`], in any source.
    fn place(&self) -> Option<Location<'_>> {
        let (Source { name, text }, span) = self.0.source.as_deref().zip(self.0.span)?;
        let boundary = |at: usize| (0..=at.min(text.len())).rfind(|&at| text.is_char_boundary(at)).unwrap_or(0);
        Some(Location { file: name, text, bytes: boundary(span.start)..boundary(span.end) })
    }

    pub(crate) fn mistake(&self) -> Mistake {
        self.0.mistake
    }

    pub(crate) fn cause<T: std::error::Error + 'static>(&self) -> Option<&T> {
        self.0.cause.downcast_ref()
    }

    /// Points at `span`, unless a more exact place is known already.
    pub(crate) fn at(mut self, span: Span) -> Error {
        self.0.span.get_or_insert(span);
        self
    }

    /// Names the text that the span belongs to, unless that is known already.
    pub(crate) fn in_source(mut self, source: &Arc<Source>) -> Error {
        self.0.source.get_or_insert_with(|| Arc::clone(source));
        self
    }

    pub(crate) fn in_field(mut self, name: &'static str) -> Error {
        self.0.field = Some(name);
        self
    }

    pub(crate) fn help(mut self, help: impl Into<String>) -> Error {
        self.0.help = Some(help.into());
        self
    }

    pub(crate) fn note(mut self, note: impl Into<String>) -> Error {
        self.0.notes.push(note.into());
        self
    }

    pub(crate) fn render(&self, colour: bool) -> String {
        let Details { span, source, notes, help, .. } = &*self.0;
        let title = match (source, span) {
            (Some(source), None) if source.is_file() => format!("{}: {}", source.name, self.message()),
            _ => self.message(),
        };
        let mut group = Group::with_title(Level::ERROR.primary_title(title));
        group = group.elements(self.place().map(Location::snippet));
        group = group.elements(notes.iter().map(|note| Level::NOTE.message(note)));
        group = group.elements(help.iter().map(|help| Level::HELP.message(help)));
        if colour { Renderer::styled() } else { Renderer::plain() }.render(&[group])
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(false))
    }
}

impl std::error::Error for Error {}

/// A module's own kind of bad input.
pub trait BadInput: std::error::Error + Send + Sync + Sized + 'static {
    /// Whether a value that is undefined for this reason ends the run.
    fn mistake(&self) -> Mistake {
        Mistake::Always
    }

    fn error(self) -> Error {
        let mistake = self.mistake();
        let mut error = Error::new(ErrorKind::Input, self);
        error.0.mistake = mistake;
        error
    }

    fn at(self, span: Span) -> Error {
        self.error().at(span)
    }
}

impl<T: BadInput> From<T> for Error {
    fn from(cause: T) -> Error {
        cause.error()
    }
}

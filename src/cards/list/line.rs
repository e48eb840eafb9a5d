//! One line of a list.

use itertools::Itertools;

use super::card::CardLine;
use super::heading::Heading;
use crate::base::source::Span;

const COMMENT_MARKS: [&str; 5] = ["//", "#", "```", "--", "*****"];

#[derive(Clone)]
pub struct Line<'a> {
    /// From 1.
    pub number: usize,
    pub span: Span,
    /// Without the spaces, separators and quotes around it.
    pub text: &'a str,
    pub kind: LineKind<'a>,
}

#[derive(Clone, Copy)]
pub enum LineKind<'a> {
    Blank,
    Comment,
    Heading(Heading),
    Card(CardLine<'a>),
}

impl<'a> Line<'a> {
    pub fn card(&self) -> Option<CardLine<'a>> {
        if let LineKind::Card(card) = self.kind { Some(card) } else { None }
    }

    pub fn is_blank(&self) -> bool {
        self.text.is_empty()
    }

    /// Such a line may be a heading all the same.
    pub fn is_marked_as_comment(&self) -> bool {
        has_comment_mark(self.text)
    }
}

/// Pasting may put a blank line after every line.
pub fn is_double_spaced(lines: &[Line]) -> bool {
    lines.iter().tuple_windows().all(|(line, next)| line.is_blank() || next.is_blank())
}

pub fn has_comment_mark(text: &str) -> bool {
    COMMENT_MARKS.iter().any(|mark| text.starts_with(mark))
}

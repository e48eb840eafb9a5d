//! Reads TOML into a document.

use std::ops::Range;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::document::{Node, Value};
use super::error::ScenarioError;
use crate::base::error::{BadInput, Result};
use crate::base::number::Number;
use crate::base::source::{Located, Span};
use crate::base::stack;

/// The deepest nesting that is read. Anything deeper is replaced by an empty section. That hides no mistake: no valid
/// key lies half as deep, so the reader refuses the levels above it.
const MOST_LEVELS: usize = 16;

/// Reads lines of keys and values. `start` is where `text` begins in its source.
pub fn parse_section(text: &str, start: usize) -> Result<Node> {
    let position = Position { start, level: 0 };
    // Sections may nest thousands deep, so that even dropping them takes room on the stack.
    stack::with_room(|| match DeTable::parse(text) {
        Ok(table) => Ok(Located::new(position.section(table.get_ref()), start..start)),
        Err(cause) => {
            let stop = cause.span().unwrap_or_default();
            let help = syntax_help(text, stop.start);
            Err(ScenarioError::Toml(cause.message().to_owned()).at(position.span(stop)).help(help))
        }
    })
}

/// Reads one value, such as `5`, `[1, 2]` or `{ size = 5 }`. `start` is where `text` begins in its source.
pub fn parse_value(text: &str, start: usize) -> Result<Node> {
    stack::with_room(|| match DeValue::parse(text) {
        Ok(value) => Ok(Position { start, level: 0 }.node(&value)),
        Err(cause) => Err(ScenarioError::Toml(cause.message().to_owned()).error()),
    })
}

/// Where a value of TOML stands.
#[derive(Clone, Copy)]
struct Position {
    /// The offset of the parsed text in its source.
    start: usize,
    /// How many lists and sections are around the value.
    level: usize,
}

impl Position {
    fn span(self, range: Range<usize>) -> Span {
        Span { start: self.start + range.start, end: self.start + range.end }
    }

    fn node(self, written: &Spanned<DeValue>) -> Node {
        let inside = Position { level: self.level + 1, ..self };
        let value = match written.get_ref() {
            _ if self.level > MOST_LEVELS => Value::Section(Vec::new()),
            DeValue::String(text) => Value::Text(text.to_string()),
            DeValue::Integer(whole) if whole.radix() != 10 => {
                Value::Number(u64::from_str_radix(whole.as_str(), whole.radix()).ok().map(Number::from))
            }
            DeValue::Integer(whole) => Value::Number(Number::parse(whole.as_str())),
            DeValue::Float(float) => Value::Number(Number::parse(float.as_str())),
            DeValue::Boolean(truth) => Value::Truth(*truth),
            DeValue::Datetime(_) => Value::Date,
            DeValue::Array(items) => Value::List(items.iter().map(|item| inside.node(item)).collect()),
            DeValue::Table(table) => inside.section(table),
        };
        Located::new(value, self.span(written.span()))
    }

    fn section(self, table: &DeTable) -> Value {
        let mut entries = Vec::new();
        for (key, value) in table.iter() {
            entries.push((Located::new(key.get_ref().to_string(), self.span(key.span())), self.node(value)));
        }
        entries.sort_by_key(|(key, _)| key.span.start);
        Value::Section(entries)
    }
}

/// Advice for a syntax error at the offset `stop`. It recognises numbers that are written as `1,5` or `1 000`.
fn syntax_help(text: &str, stop: usize) -> &'static str {
    let (before, rest) = text.split_at_checked(stop).unwrap_or_default();
    let is_digit = |c: char| c.is_ascii_digit();
    let is_between_digits = |at: usize, mark: char| {
        text[..at].ends_with(is_digit) && text[at..].strip_prefix(mark).is_some_and(|rest| rest.starts_with(is_digit))
    };
    // The parser stops at the comma, or inside braces after the digits that follow it.
    let earlier_comma = before.trim_end().trim_end_matches(is_digit).strip_suffix(',').map(str::len);
    let digits = rest.len() - rest.trim_start_matches(is_digit).len();
    if earlier_comma.into_iter().chain([before.len()]).any(|at| is_between_digits(at, ',')) {
        "this comma could be a decimal or a thousands mark; write `1.5` or `1_500`"
    } else if digits > 0 && is_between_digits(stop + digits, ' ') {
        "put commas between numbers, and `_` between thousands, as in `[1_000, 2_000]`"
    } else {
        "each line is `key = value` with text in double quotes, and a key appears once in its section"
    }
}

//! A scenario as keys and values with their places in its source, read with messages that point at them.

use super::error::ScenarioError;
use crate::base::error::{BadInput, Error, Result};
use crate::base::number::Number;
use crate::base::source::{Located, Span};
use crate::base::suggest::suggestion;
use crate::expr::compile::Scalar;
use crate::expr::syntax::{Expr, is_name, parse};

/// A value, and where the source has it.
pub type Node = Located<Value>;

#[derive(Debug)]
pub enum Value {
    Text(String),
    /// `None` if it is infinite or too long.
    Number(Option<Number>),
    Truth(bool),
    Date,
    List(Vec<Node>),
    /// In the order written. No key is there twice.
    Section(Vec<(Located<String>, Node)>),
}

/// One value of a document.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    value: &'a Value,
    pub span: Span,
    /// The whole source.
    text: &'a str,
}

/// A value that has keys.
#[derive(Clone, Copy)]
pub struct Section<'a> {
    entries: &'a [(Located<String>, Node)],
    pub span: Span,
    text: &'a str,
}

impl<'a> Section<'a> {
    /// In the order written.
    pub fn entries(self) -> impl Iterator<Item = (Located<String>, Entry<'a>)> {
        self.entries.iter().map(move |(key, node)| (key.clone(), Entry::new(node, self.text)))
    }

    /// The entries of a section whose keys are the author's own names.
    pub fn named<T>(self, read: impl Fn(Entry) -> Result<T>) -> Result<Vec<(Located<String>, T)>> {
        self.entries().map(|(name, entry)| require_name(&name).and_then(|()| Ok((name, read(entry)?)))).collect()
    }

    /// Refuses any key but these.
    pub fn only(self, keys: &[&str]) -> Result<Section<'a>> {
        match self.entries().find(|(key, _)| !keys.contains(&key.value.as_str())) {
            Some((key, _)) => {
                let help = suggestion(&key.value, keys.iter().copied());
                Err(ScenarioError::UnknownKey(key.value).at(key.span).help(help))
            }
            None => Ok(self),
        }
    }

    pub fn get(self, key: &str) -> Option<Entry<'a>> {
        let (_, node) = self.entries.iter().find(|(own, _)| own.value == key)?;
        Some(Entry::new(node, self.text))
    }

    pub fn optional<T>(self, key: &str, read: impl FnOnce(Entry<'a>) -> Result<T>) -> Result<Option<T>> {
        self.get(key).map(read).transpose()
    }

    pub fn require(self, key: &'static str) -> Result<Entry<'a>> {
        self.get(key).ok_or_else(|| ScenarioError::MissingKey(key).at(self.span).help(format!("add `{key} = …`")))
    }

    /// Refuses `others` if `key` is there.
    pub fn exclude(self, key: &'static str, others: &[&'static str]) -> Result<()> {
        match others.iter().find_map(|&other| Some((other, self.get(key).and(self.get(other))?))) {
            Some((other, entry)) => Err(ScenarioError::Conflict(other, key).at(entry.span).help("remove one of them")),
            None => Ok(()),
        }
    }

    /// The sections written as `[[key]]`.
    pub fn repeated(self, key: &str) -> Result<Vec<Section<'a>>> {
        let Some(entry) = self.get(key) else { return Ok(vec![]) };
        let items =
            entry.list().ok_or_else(|| entry.mismatch("a list of sections").help(format!("write `[[{key}]]`")))?;
        items.into_iter().map(Entry::section).collect()
    }
}

impl<'a> Entry<'a> {
    /// `text` is the source that the node's places are in.
    pub fn new(node: &'a Node, text: &'a str) -> Entry<'a> {
        Entry { value: &node.value, span: node.span, text }
    }

    pub fn is_section(self) -> bool {
        matches!(self.value, Value::Section(_))
    }

    pub fn as_text(self) -> Option<&'a str> {
        if let Value::Text(text) = self.value { Some(text) } else { None }
    }

    pub fn as_truth(self) -> Option<bool> {
        if let Value::Truth(truth) = self.value { Some(*truth) } else { None }
    }

    pub fn mismatch(self, expected: &'static str) -> Error {
        let found = match self.value {
            Value::Text(_) => "text",
            Value::Number(_) => "a number",
            Value::Truth(_) => "a truth value",
            Value::Date => "a date",
            Value::List(_) => "a list",
            Value::Section(_) => "a section",
        };
        ScenarioError::WrongType { expected, found }.at(self.span).help(match expected {
            "text" | "an expression" => "put it in double quotes",
            "a number" => "write it without quotes, as in `1_000_000` or `2.5`",
            "a section" => "write it as `{ key = value }`",
            _ => "a value is a number, `true`, `false`, or text in double quotes",
        })
    }

    pub fn section(self) -> Result<Section<'a>> {
        let Value::Section(entries) = self.value else { return Err(self.mismatch("a section")) };
        Ok(Section { entries, span: self.span, text: self.text })
    }

    pub fn list(self) -> Option<Vec<Entry<'a>>> {
        let Value::List(items) = self.value else { return None };
        Some(items.iter().map(|item| Entry::new(item, self.text)).collect())
    }

    /// The items of a list, or else this one value.
    pub fn one_or_more(self) -> Vec<Entry<'a>> {
        self.list().unwrap_or_else(|| vec![self])
    }

    /// Whether nothing but a comma stands between this entry and the next.
    pub fn touches(self, next: Entry) -> bool {
        self.text.get(self.span.end..next.span.start) == Some(",")
    }

    pub fn string(self) -> Result<Located<String>> {
        Ok(Located::new(self.as_text().ok_or_else(|| self.mismatch("text"))?.to_owned(), self.span))
    }

    pub fn plain_string(self) -> Result<String> {
        Ok(self.string()?.value)
    }

    /// Exactly as written: `0.1` is one tenth.
    pub fn number(self) -> Result<Number> {
        let Value::Number(number) = self.value else { return Err(self.mismatch("a number")) };
        number.clone().ok_or_else(|| ScenarioError::Expected("a finite number of at most 65536 bits").at(self.span))
    }

    pub fn whole(self, range: std::ops::RangeInclusive<u64>, expected: &'static str) -> Result<u64> {
        let number = self.number()?;
        let whole = number.is_whole().then(|| u64::try_from(number.to_ratio().to_integer()).ok()).flatten();
        whole.filter(|whole| range.contains(whole)).ok_or_else(|| {
            ScenarioError::Expected(expected).at(self.span).help("write a whole number, or leave the key out")
        })
    }

    pub fn scalar(self) -> Result<Scalar> {
        match self.value {
            Value::Text(text) => Ok(Scalar::Text(text.as_str().into())),
            Value::Truth(truth) => Ok(Scalar::Truth(*truth)),
            Value::Number(_) => Ok(Scalar::Number(self.number()?)),
            _ => Err(self.mismatch("a single value")),
        }
    }

    pub fn choice<T: Copy>(self, what: &'static str, choices: &[(&str, T)]) -> Result<T> {
        choose(&self.string()?.value, what, choices).map_err(|error| error.at(self.span))
    }

    /// A string, or a bare number or truth value.
    pub fn expression(self) -> Result<Expr> {
        match self.value {
            Value::Text(text) => self.expression_in(text, 0..text.len()),
            Value::Number(_) | Value::Truth(_) => {
                parse(&self.text[self.span.start..self.span.end], &|at| self.span.start + at)
            }
            _ => Err(self.mismatch("an expression")),
        }
    }

    /// One expression or a list of them.
    pub fn expressions(self) -> Result<Vec<Expr>> {
        self.one_or_more().into_iter().map(Entry::expression).collect()
    }

    /// The expression in `part` of this entry's string, which reads `decoded`.
    pub fn expression_in(self, decoded: &str, part: std::ops::Range<usize>) -> Result<Expr> {
        let offsets = offsets(&self.text[self.span.start..self.span.end], decoded);
        parse(&decoded[part.clone()], &|at| self.span.start + offsets[part.start + at])
    }
}

pub fn choose<T: Copy>(found: &str, what: &'static str, choices: &[(&str, T)]) -> Result<T> {
    choices.iter().find(|(name, _)| *name == found).map(|&(_, chosen)| chosen).ok_or_else(|| {
        let help = suggestion(found, choices.iter().map(|&(name, _)| name));
        ScenarioError::UnknownChoice { what, found: found.to_owned() }.error().help(help)
    })
}

pub fn require_name(name: &Located<String>) -> Result<()> {
    if is_name(&name.value) {
        return Ok(());
    }
    let help = "a name has letters, digits and `_`, does not start with a digit, and is not a keyword such as `in`";
    Err(ScenarioError::BadName(name.value.clone()).at(name.span).help(help))
}

/// For each byte of a string's value and for its end, where it is in the string as written, quotes and escapes included.
fn offsets(written: &str, decoded: &str) -> Vec<usize> {
    // Text that came from no file has no quotes.
    if written == decoded {
        return (0..=decoded.len()).collect();
    }
    let mut at = if written.starts_with("\"\"\"") || written.starts_with("'''") { 3 } else { 1 };
    let rest = |at: usize| written.get(at..).unwrap_or("");
    if at == 3 {
        at += ["\n", "\r\n"].into_iter().find(|&end| rest(at).starts_with(end)).map_or(0, str::len);
    }
    let escapes = written.starts_with('"');
    let mut offsets = Vec::with_capacity(decoded.len() + 1);
    for character in decoded.chars() {
        while escapes && rest(at).starts_with('\\') && rest(at + 1).starts_with(char::is_whitespace) {
            at = written.len() - rest(at + 1).trim_start().len();
        }
        offsets.extend(std::iter::repeat_n(at.min(written.len()), character.len_utf8()));
        at += match rest(at).as_bytes() {
            [b'\\', b'u', ..] if escapes => 6,
            [b'\\', b'U', ..] if escapes => 10,
            [b'\\', b'x', ..] if escapes => 4,
            [b'\\', ..] if escapes => 2,
            _ => character.len_utf8(),
        };
    }
    offsets.push(at.min(written.len()));
    offsets
}

#[cfg(test)]
mod tests {
    use super::offsets;

    #[test]
    fn offsets_step_over_quotes_and_escapes() {
        assert_eq!(offsets(r#""a\"b""#, "a\"b"), [1, 2, 4, 5]);
        assert_eq!(offsets("'a'", "'a'"), [0, 1, 2, 3]);
        assert_eq!(offsets("'a\\b'", "a\\b"), [1, 2, 3, 4]);
        assert_eq!(offsets("\"\"\"\na \\\n  \\u0422b\"\"\"", "a Тb"), [4, 5, 10, 10, 16, 17]);
    }
}

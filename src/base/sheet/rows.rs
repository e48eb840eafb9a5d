//! Splits text into rows and cells, for one delimiter.

use std::borrow::Cow;
use std::io::Cursor;

use crate::base::source::{Located, Span};

/// Stand-ins while the text is split, for the `#` of a comment and for Markdown's `\|`. UTF-8 has no such bytes.
const COMMENT: u8 = 0xff;
const ESCAPED_BAR: [u8; 2] = [0xfe, b'!'];

pub type Row = Vec<Located<String>>;

/// What to do with a line that starts with `# `.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comments {
    Skip,
    Keep,
}

/// Whether a cell is `#N/A`, `#REF!` or the like.
pub fn is_broken(cell: &str) -> bool {
    cell.strip_prefix('#').is_some_and(|word| {
        word.starts_with(char::is_uppercase)
            && !word.contains(|c: char| c.is_lowercase() || c == ' ')
            && word.contains(['!', '?', '/'])
    })
}

/// `#1,5` and `# of hands,5` are rows. `# 1,5` and `#note` are comments.
pub fn is_comment(line: &str, delimiter: u8) -> bool {
    let Some(rest) = line.strip_prefix('#') else { return false };
    let may_be_row = rest.contains(char::from(delimiter)) || rest.starts_with(|c: char| c.is_ascii_digit());
    let is_heading = may_be_row && rest.starts_with(" of ");
    rest.trim_start_matches('#').starts_with(' ') && !is_heading || !may_be_row && !is_broken(line.trim_end())
}

/// The text with its stand-ins, and of the same length.
fn masked(text: &str, delimiter: u8, comments: Comments) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        let start = bytes.len();
        bytes.extend(line.bytes());
        if comments == Comments::Skip && is_comment(line, delimiter) {
            bytes[start] = COMMENT;
        }
    }
    if delimiter == b'|' {
        for (at, _) in text.match_indices("\\|") {
            bytes[at..][..2].copy_from_slice(&ESCAPED_BAR);
        }
    }
    bytes
}

fn unmasked(cell: &[u8]) -> Cow<'_, str> {
    if let Ok(plain) = str::from_utf8(cell) {
        return Cow::Borrowed(plain);
    }
    let (mut bytes, mut plain) = (cell.iter(), Vec::with_capacity(cell.len()));
    while let Some(&byte) = bytes.next() {
        plain.push(match byte {
            COMMENT => b'#',
            _ if byte == ESCAPED_BAR[0] => bytes.next().map_or(byte, |_| b'|'),
            _ => byte,
        });
    }
    Cow::Owned(String::from_utf8_lossy(&plain).into_owned())
}

/// The rows that have something in them, without Markdown rules and fences, or the `{|` of a wiki.
pub fn rows(text: &str, delimiter: u8, comments: Comments) -> impl Iterator<Item = Row> {
    let is_markdown = delimiter == b'|';
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true).quoting(!is_markdown).comment(Some(COMMENT));
    let records =
        builder.from_reader(Cursor::new(masked(text, delimiter, comments))).into_byte_records().map_while(Result::ok);
    let rows = records.map(move |record| {
        let mut at = record.position().map_or(0, |position| position.byte() as usize);
        let mut cell = |raw: &[u8]| {
            let raw = unmasked(raw);
            let value = tidy(&raw, is_markdown);
            let found =
                text[at..].char_indices().take(raw.len() + 200).find(|(skip, _)| text[at + skip..].starts_with(value));
            let start = at + found.map_or(0, |(skip, _)| skip);
            at = start + found.map_or(0, |_| value.len());
            Located::new(value.to_owned(), Span { start, end: at })
        };
        let mut row: Row = record.iter().map(&mut cell).collect();
        if is_markdown && row.len() > 1 && row[0].value.is_empty() {
            row.remove(0);
            row.pop_if(|last| last.value.is_empty());
        }
        row
    });
    let is_rule = |row: &Row| row.iter().all(|cell| cell.value.chars().all(|c| matches!(c, '-' | ':')));
    let is_fence = |row: &Row| row.len() == 1 && row[0].value.starts_with("```") || row[0].value == "{";
    rows.filter(move |row| !is_rule(row) && !is_fence(row))
}

fn tidy(cell: &str, is_markdown: bool) -> &str {
    let cell = cell.trim_matches(|c: char| c.is_whitespace() || c == '\u{200b}');
    let unwrap = |mark: &str| cell.strip_prefix(mark)?.strip_suffix(mark);
    let emphasised = || ["**", "`", "*", "_", "$"].into_iter().find_map(unwrap);
    let linked = || Some(cell.strip_prefix('[')?.strip_suffix(')')?.split_once("](")?.0);
    let marked_up = || if is_markdown { emphasised().or_else(linked) } else { None };
    let wrapped = unwrap("\"").or_else(marked_up);
    // Spreadsheets mark a cell as text with an apostrophe before it, or write it as ="…".
    let as_text =
        || cell.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"')).or_else(|| cell.strip_prefix('\''));
    wrapped.or_else(as_text).unwrap_or(cell)
}

//! Texts that are nearly right, which reach further into a parser than random ones.

use proptest::prelude::*;
use proptest::sample::{Index, select};

/// What means something to one parser or another, and the characters that are hard to slice or to fold.
const PIECES: &[&str] = &[
    "0",
    "1",
    "9",
    "10",
    "-1",
    "255",
    "256",
    "65536",
    "1e9",
    "1e-9",
    "1e19000",
    "18446744073709551616",
    "0.5",
    "1/0",
    "e",
    ".",
    "..",
    ",",
    ";",
    ":",
    "|",
    "\t",
    "\n",
    "\r",
    " ",
    "\u{a0}",
    "\"",
    "'",
    "\"\"\"",
    "\\",
    "\\u0422",
    "#",
    "=",
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    "+",
    "-",
    "−",
    "*",
    "/",
    "%",
    "^",
    "&",
    "<",
    ">",
    "@",
    "~",
    "_",
    "A",
    "T",
    "Т",
    "Д",
    "s",
    "o",
    "h",
    "♠",
    "\u{fe0f}",
    "\u{feff}",
    "\0",
    "İ",
    "ß",
    "٣",
    "🂡",
    " in ",
    " not ",
    " if ",
    " else ",
    " where ",
    "true",
    "deck",
    "suits",
    "hand",
    "len(",
    "P(",
    "null",
    "[]",
];

#[derive(Clone, Debug)]
enum Edit {
    Insert(String),
    Delete(usize),
    Replace(&'static str),
    /// Copies so many characters from elsewhere in the text.
    Copy(Index, usize),
    CutOff,
}

fn edit() -> impl Strategy<Value = (Index, Edit)> {
    let kind = prop_oneof![
        4 => select(PIECES).prop_map(|piece| Edit::Insert(piece.to_owned())),
        1 => any::<char>().prop_map(|character| Edit::Insert(character.into())),
        4 => (1..6usize).prop_map(Edit::Delete),
        8 => select(PIECES).prop_map(Edit::Replace),
        3 => (any::<Index>(), 1..30usize).prop_map(|(from, length)| Edit::Copy(from, length)),
        1 => Just(Edit::CutOff),
    ];
    (any::<Index>(), kind)
}

fn edited(text: String, (place, edit): (Index, Edit)) -> String {
    let mut text: Vec<char> = text.chars().collect();
    let (length, at) = (text.len(), place.index(text.len() + 1));
    let (removed, added): (_, Vec<char>) = match edit {
        Edit::Insert(piece) => (at..at, piece.chars().collect()),
        Edit::Delete(count) => (at..length.min(at + count), vec![]),
        // The whole word or number there, so that the syntax around it often survives.
        Edit::Replace(piece) => {
            let before = text[..at].iter().rev().take_while(|c| c.is_alphanumeric()).count();
            (at - before..at + text[at..].iter().take_while(|c| c.is_alphanumeric()).count(), piece.chars().collect())
        }
        Edit::Copy(from, count) => (at..at, text.iter().skip(from.index(length + 1)).take(count).copied().collect()),
        Edit::CutOff => (at..length, vec![]),
    };
    text.splice(removed, added);
    text.into_iter().collect()
}

/// One of `samples` with a few edits.
pub fn mutated(samples: &'static [&'static str]) -> impl Strategy<Value = String> {
    let edits = prop_oneof![2 => prop::collection::vec(edit(), 1), 1 => prop::collection::vec(edit(), 0..5)];
    (select(samples), edits).prop_map(|(sample, edits)| edits.into_iter().fold(sample.to_owned(), edited))
}

/// Mostly mutated `samples`, and otherwise heaps of pieces or of any characters.
pub fn hostile(samples: &'static [&'static str]) -> impl Strategy<Value = String> {
    prop_oneof![
        8 => mutated(samples),
        1 => prop::collection::vec(select(PIECES), 0..12).prop_map(|pieces| pieces.concat()),
        1 => prop::collection::vec(any::<char>(), 0..40).prop_map(String::from_iter),
    ]
}

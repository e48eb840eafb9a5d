//! Keys that are numbers or groups of numbers: `3`, `two aces`, `0-1`, `5+`, `4 or more`.

use std::ops::Bound::{Excluded, Included, Unbounded};

use itertools::Itertools;

use super::phrases::{self, Group};
use super::rows::{Key, Rows};
use crate::base::error::Result;
use crate::base::number::Number;
use crate::base::number::printed::decimal;
use crate::scenario::DecimalMark;

pub const DASHES: [char; 6] = ['-', '‐', '‑', '–', '—', '−'];
/// The words for 0, 1, 2 and so on.
const NUMBER_WORDS: [&str; 14] = [
    "zero void ноль null",
    "one singleton один одна eins ein eine",
    "two doubleton два две zwei",
    "three три drei",
    "four четыре vier",
    "five пять fünf",
    "six шесть sechs",
    "seven семь sieben",
    "eight восемь acht",
    "nine девять neun",
    "ten десять zehn",
    "eleven",
    "twelve",
    "thirteen",
];
/// `2 high cards` has two words for what is counted. More are a sentence.
const MOST_NOUNS: usize = 2;

pub fn read(text: &str, mark: Option<DecimalMark>) -> Result<Option<Key>> {
    if let Some(number) = number(text, mark)? {
        return Ok(Some(Rows::One(number.to_string()).into()));
    }
    let (mut pattern, mut numbers, mut nouns) = (Vec::new(), Vec::new(), Vec::new());
    for token in tokens(text) {
        if let Some(number) = number(&token, mark)?.or_else(|| spelt_number(&token)) {
            numbers.push(number);
            pattern.push("#".to_owned());
        } else if token != "#" && phrases::is_word_of_a_group(&token) {
            pattern.push(token);
        } else if !pattern.is_empty() && token.chars().all(char::is_alphabetic) && nouns.len() < MOST_NOUNS {
            nouns.push(token);
        } else {
            return Ok(None);
        }
    }
    let pattern = pattern.join(" ");
    let group = phrases::groups().find(|&(_, phrase)| phrase == pattern).map(|(group, _)| group);
    let rows = group.and_then(|group| rows(group, &numbers));
    Ok(rows.map(|rows| Key { noun: nouns.pop(), ..rows.into() }))
}

fn spelt_number(word: &str) -> Option<Number> {
    let is_among = |words: &&str| words.contains(word) && words.split(' ').contains(&word);
    NUMBER_WORDS.iter().position(is_among).map(Number::from)
}

fn number(text: &str, mark: Option<DecimalMark>) -> Result<Option<Number>> {
    // `0, 1` is two keys.
    if text.contains(", ") {
        return Ok(None);
    }
    if text.contains('/') {
        return Ok(Number::parse_fraction(text));
    }
    Ok(decimal(text, mark)?.map(|decimal| decimal.value))
}

fn rows(group: Group, numbers: &[Number]) -> Option<Rows> {
    let between = |low, high| Some(Rows::Between { low, high });
    match (group, numbers) {
        (Group::Zero, []) => Some(Rows::One(Number::ZERO.to_string())),
        (Group::Exactly | Group::Each, _) => Some(Rows::of(numbers.iter().map(Number::to_string).collect())),
        (Group::AtLeast, [low]) => between(Included(low.clone()), Unbounded),
        (Group::Above, [low]) => between(Excluded(low.clone()), Unbounded),
        (Group::AtMost, [high]) => between(Unbounded, Included(high.clone())),
        (Group::Below, [high]) => between(Unbounded, Excluded(high.clone())),
        (Group::FromTo, [low, high]) if low < high => between(Included(low.clone()), Included(high.clone())),
        _ => None,
    }
}

/// Numbers, words and signs, each sign in one spelling.
fn tokens(text: &str) -> Vec<String> {
    let mut text = text.to_lowercase().replace(DASHES, "-");
    for (written, sign) in [(">=", "≥"), ("<=", "≤"), ("⩾", "≥"), ("⩽", "≤"), ("...", "-"), ("..", "-"), ("…", "-")]
    {
        text = text.replace(written, sign);
    }
    let mut tokens = Vec::new();
    let mut rest = text.trim();
    while let Some(first) = rest.chars().next() {
        let follows_number = tokens.last().is_some_and(|last: &String| last.ends_with(|c: char| c.is_ascii_digit()));
        let is_minus = first == '-' && !follows_number && rest[1..].starts_with(|c: char| c.is_ascii_digit());
        let run = |belongs: fn(char) -> bool| {
            let tail = &rest[first.len_utf8()..];
            first.len_utf8() + tail.find(|c| !belongs(c)).unwrap_or(tail.len())
        };
        let token = if first.is_ascii_digit() || is_minus {
            rest[..run(|c| c.is_ascii_digit() || c == '.' || c == ',')].trim_end_matches(['.', ','])
        } else if first.is_alphabetic() {
            &rest[..run(char::is_alphabetic)]
        } else {
            &rest[..first.len_utf8()]
        };
        rest = &rest[token.len()..];
        // The hyphen of `5-card` and the point of `min.` mean nothing.
        let joins_word = token == "-" && rest.starts_with(char::is_alphabetic);
        if !joins_word && token != "." {
            tokens.push(token.to_owned());
        }
        rest = rest.trim_start();
    }
    tokens
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(text: &str) -> Option<String> {
        read(text, None).unwrap().map(|key| key.rows.to_string())
    }

    #[test]
    fn groups_are_read_in_their_usual_spellings() {
        let groups = [
            ("=2", &["2", "2.0", "Two", "exactly 2", "2 aces", "2-card suit", "ровно 2", "zwei Asse"][..]),
            ("=0", &["none", "No aces", "void", "keine"]),
            ("=2..3", &["2-3", "2–3", "2 – 3", "2..3", "2 to 3 lands", "от 2 до 3", "2 bis 3"]),
            ("=-3..-1", &["-3 to -1", "−3 – −1"]),
            (">=4", &["4+", "4+ lands", "≥4", ">= 4", "4 or more", "At least four", "4 aces or more", "4 и более"]),
            ("<=2", &["≤ 2", "2 or fewer", "up to 2", "no more than two", "höchstens 2", "не более 2"]),
            (">4", &["> 4", "more than 4"]),
            ("<2", &["<2", "fewer than 2"]),
            ("=0+1", &["0 or 1", "0, 1"]),
        ];
        for (expected, texts) in groups {
            for text in texts {
                assert_eq!(shown(text).as_deref(), Some(expected), "{text}");
            }
        }
    }

    #[test]
    fn other_text_is_no_key() {
        for text in ["", "3-2", "2-2", "4-4-3-2", "not 2", "Table 1", "12%", "3 : 1", "1 Ten to ace in one suit."] {
            assert_eq!(shown(text), None, "{text}");
        }
    }
}

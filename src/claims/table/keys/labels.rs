//! Keys that are labels, in our spelling or in everyday words.

use std::cmp::Ordering;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::phrases::{self, Group, spelling};
use super::rows::{Key, Rows};
use crate::base::number::is_digits;
use crate::base::sheet::folded;
use crate::base::suggest::nearest_meaning;
use crate::expr::compile::{Meaning, Scalar, Vocabulary};

const TRUTHS: [(&str, &[&str]); 2] = [("false", &["no", "нет", "nein"]), ("true", &["yes", "да", "ja"])];
/// What stands between the labels of one row. A slash may also part the words of one label: `Straight/Royal flush`.
const JOINS: [&str; 9] = ["/", " or ", " and ", " & ", " + ", ", ", " или ", " и ", " oder "];

/// The labels of one key column.
#[derive(Default)]
pub struct LabelBook {
    /// In the order of the table's rows.
    labels: Vec<String>,
    is_ordered: bool,
    exact: FxHashMap<String, usize>,
    /// Under looser and looser spellings. `None` marks one that two labels share.
    folded: FxHashMap<String, Option<usize>>,
    spelt: FxHashMap<String, Option<usize>>,
    everyday: FxHashMap<String, Option<usize>>,
    vocabulary: Option<&'static Vocabulary>,
}

fn enter(map: &mut FxHashMap<String, Option<usize>>, text: String, place: usize) {
    let known = map.entry(text).or_insert(Some(place));
    if *known != Some(place) {
        *known = None;
    }
}

impl LabelBook {
    pub fn add(&mut self, label: &str, words: &[String]) {
        if self.exact.contains_key(label) {
            return;
        }
        let place = self.labels.len();
        self.labels.push(label.to_owned());
        self.exact.insert(label.to_owned(), place);
        enter(&mut self.folded, folded(label), place);
        enter(&mut self.spelt, spelling(label), place);
        for word in words {
            enter(&mut self.everyday, spelling(word), place);
        }
    }

    pub fn add_meaning(&mut self, meaning: &Meaning) {
        let Meaning::Label(labels) = meaning else {
            for (label, words) in TRUTHS {
                self.add(label, &words.iter().map(|&word| word.to_owned()).collect_vec());
            }
            return;
        };
        let known = self.labels.len();
        for (_, label) in &labels.entries {
            let words = labels.vocabulary.map(|vocabulary| (vocabulary.words)(label));
            self.add(label, &words.unwrap_or_default());
        }
        if known < self.labels.len() {
            self.is_ordered = labels.ordered && known == 0;
        }
        self.vocabulary = self.vocabulary.or(labels.vocabulary);
    }

    fn place(&self, text: &str) -> Option<usize> {
        if self.labels.is_empty() {
            return None;
        }
        if let Some(&place) = self.exact.get(text) {
            return Some(place);
        }
        let spelt = spelling(text);
        *self.folded.get(&folded(text)).or_else(|| self.spelt.get(&spelt)).or_else(|| self.everyday.get(&spelt))?
    }

    pub fn find(&self, text: &str) -> Option<&str> {
        Some(&self.labels[self.place(text)?])
    }

    pub fn all(&self) -> &[String] {
        &self.labels
    }

    /// These labels with all that are higher, or all that are lower.
    pub fn and_beyond(&self, labels: &[String], side: Ordering) -> Option<Rows> {
        let (low, high) = labels.iter().filter_map(|label| self.place(label)).minmax().into_option()?;
        let labels = if side.is_gt() { &self.labels[low..] } else { &self.labels[..=high] };
        self.is_ordered.then(|| Rows::of(labels.to_vec()))
    }

    pub fn has_everyday_word(&self, text: &str) -> bool {
        !self.everyday.is_empty() && self.everyday.contains_key(&spelling(text))
    }

    /// One label or a group of them.
    pub fn read(&self, text: &str) -> Option<Key> {
        if self.labels.is_empty() {
            return None;
        }
        if let Some(label) = self.find(text).or_else(|| self.find(without_ornament(text))) {
            return Some(Rows::One(label.to_owned()).into());
        }
        let lower = text.to_lowercase();
        self.ranked_group(&lower).map(Key::from).or_else(|| self.joined(&lower))
    }

    /// `Flush or better` and the like.
    fn ranked_group(&self, text: &str) -> Option<Rows> {
        if !self.is_ordered {
            return None;
        }
        for (group, before, after) in phrases::open_groups() {
            let inner = text.strip_prefix(before).and_then(|rest| rest.strip_suffix(after));
            let Some(place) = inner.and_then(|inner| self.place(without_ornament(inner.trim()))) else { continue };
            let labels = match group {
                Group::AtLeast => &self.labels[place..],
                Group::Above => &self.labels[place + 1..],
                Group::AtMost => &self.labels[..=place],
                Group::Below => &self.labels[..place],
                Group::Exactly | Group::Zero | Group::FromTo | Group::Each => continue,
            };
            return Some(Rows::of(labels.to_vec()));
        }
        None
    }

    /// `No pair / High card`, which is one label, or `Flush or straight`, which is two. In `Straight or royal flush`
    /// the last word belongs to both.
    fn joined(&self, text: &str) -> Option<Key> {
        let join = JOINS.into_iter().find(|join| text.contains(join))?;
        let last = text.rsplit(join).next()?.trim();
        let shared = last.split_once(' ').map(|(_, rest)| rest);
        let mut labels = Vec::new();
        let mut has_two_readings = false;
        for part in text.split(join) {
            let completed = shared.and_then(|rest| self.find(&format!("{} {rest}", part.trim())));
            let completed = completed.filter(|&label| Some(label) != self.find(last));
            has_two_readings |= completed.is_some() && self.find(part).is_some();
            labels.push(completed.or(self.find(part))?.to_owned());
        }
        let doubt = has_two_readings.then(|| format!("the parts of `{text}` may not share a word"));
        Some(Key { doubt, ..Rows::of(labels).into() })
    }

    /// The rows together with those that a remark such as `including royal flush` adds.
    pub fn including(&self, rows: &Rows, remark: &str) -> Option<Rows> {
        let Rows::One(own) = rows else { return None };
        let mut labels = vec![own.clone()];
        match self.read(phrases::included(remark)?)?.rows {
            Rows::One(label) => labels.push(label),
            Rows::Several(more) => labels.extend(more),
            _ => return None,
        }
        Some(Rows::of(labels))
    }

    /// Whether a label is somewhere in the text, in any grammatical form that begins with it.
    pub fn is_mentioned_in(&self, text: &str) -> bool {
        /// A shorter word would be found inside others.
        const SHORTEST: usize = 4;
        let spelt = spelling(text);
        let mut words = self.spelt.keys().chain(self.everyday.keys());
        words.any(|word| word.chars().count() >= SHORTEST && spelt.contains(word))
    }

    /// Whether the keys name every label, but for those that another may take in.
    pub fn are_all_in(&self, keys: &[Key]) -> bool {
        let includes = self.vocabulary.map_or(&[][..], |vocabulary| vocabulary.includes);
        let is_optional = |label: &str| includes.iter().any(|&(_, narrow)| narrow == label);
        let is_listed = |label: &str| keys.iter().any(|key| key.rows.contain(&Scalar::Text(label.into())));
        self.labels.iter().all(|label| is_optional(label) || is_listed(label))
    }

    /// Gives a key its wider reading, where the table has no row for the label that it may take in.
    pub fn widen(&self, keys: &mut [Key]) {
        let Some(vocabulary) = self.vocabulary else { return };
        let listed: FxHashSet<String> = keys
            .iter()
            .filter_map(|key| if let Rows::One(label) = &key.rows { Some(label.clone()) } else { None })
            .collect();
        for &(wide, narrow) in vocabulary.includes {
            if listed.contains(narrow) || !self.exact.contains_key(narrow) {
                continue;
            }
            for key in keys.iter_mut().filter(|key| matches!(&key.rows, Rows::One(label) if label == wide)) {
                key.wider = Some(Rows::Several(vec![wide.to_owned(), narrow.to_owned()]));
            }
        }
    }

    /// The label that the text is a misspelling of, in any of its spellings.
    pub fn nearest(&self, text: &str) -> Option<&str> {
        let spellings = self.spelt.iter().chain(&self.everyday).filter_map(|(word, place)| Some((word, (*place)?)));
        Some(&self.labels[nearest_meaning(&spelling(text), spellings)?])
    }
}

/// A label without a bullet, the number of its row, an article or brackets around it.
fn without_ornament(text: &str) -> &str {
    if let Some(label) = text.strip_prefix(['*', '•', '†', '‡']) {
        return label.trim_start();
    }
    if let Some((number, label)) = text.strip_prefix('#').and_then(|rest| rest.split_once(' '))
        && is_digits(number)
    {
        return label;
    }
    let unnumbered = text.trim_start_matches(|c: char| c.is_ascii_digit());
    if let Some(label) = unnumbered.strip_prefix(['.', ')'])
        && label.contains(char::is_alphabetic)
    {
        return label.trim_start();
    }
    let unbracketed = text.strip_prefix('(').and_then(|inner| inner.strip_suffix(')'));
    unbracketed.or_else(|| ["a ", "A ", "any ", "Any "].iter().find_map(|word| text.strip_prefix(word))).unwrap_or(text)
}

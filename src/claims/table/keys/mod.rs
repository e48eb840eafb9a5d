//! Which of our rows a printed key stands for.

mod labels;
mod numbers;
mod phrases;
mod rows;
mod split;

use std::cmp::Ordering;
use std::ops::Bound;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashSet;

pub use rows::{Key, Listed, Rows};

use super::heading::mentions;
use crate::base::error::Result;
use crate::base::number::Number;
use crate::base::source::Located;
use crate::base::suggest::shell_word;
use crate::cards::Deck;
use crate::claims::figure::without_footnote_marks;
use crate::expr::compile::{Meaning, Scalar, card_keys};
use crate::scenario::{ClaimSpec, Context, DecimalMark, LabelAlias, STRATEGY_COLUMNS, Subject};
use labels::LabelBook;
use phrases::spelling;
use split::Split;

const NAME: &str = "name";
/// Finding the nearest label takes a look at every label, so it is done for the first few keys only.
const KEYS_WITH_HELP: usize = 50;
/// A message lists our labels if there are no more than this.
const LISTED_LABELS: usize = 16;

/// What a key column of the computed table is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyKind {
    Parameter,
    By,
    /// The names of the values.
    Name,
}

enum Numbers {
    None,
    Any,
    /// The values of a swept parameter, as results show them.
    Among(FxHashSet<String>),
}

/// Reads what is printed for one key column of the computed table.
pub struct KeyReader {
    pub name: String,
    pub kind: KeyKind,
    /// A file may leave out a column that has one value only.
    pub is_needed: bool,
    /// The values that the file sweeps this parameter over, and that `--set` or `at` has dropped.
    pub(super) unchosen: Vec<Scalar>,
    labels: LabelBook,
    numbers: Numbers,
    /// If the keys are sets of its cards.
    deck: Option<Arc<Deck>>,
    aliases: Vec<LabelAlias>,
    decimal: Option<DecimalMark>,
}

/// One reader for each key column, in the table's order. `meanings` are those of the `by` columns at some points.
pub fn key_readers<'a>(
    spec: &ClaimSpec,
    context: &Context,
    meanings: impl IntoIterator<Item = &'a [Meaning]>,
) -> Vec<KeyReader> {
    let mut readers = Vec::new();
    for axis in context.sweep.axes() {
        let mut reader = KeyReader::new(spec, &axis.name, KeyKind::Parameter);
        reader.is_needed = axis.values.len() > 1 && spec.pinned_value(&axis.name).is_none();
        reader.unchosen = axis.dropped_values();
        let shown = axis.values.iter().chain(&reader.unchosen).map(Scalar::to_string);
        match axis.values[0] {
            Scalar::Number(_) => reader.numbers = Numbers::Among(shown.collect()),
            Scalar::Truth(_) => reader.labels.add_meaning(&Meaning::Truth),
            Scalar::Text(_) => shown.for_each(|label| reader.labels.add(&label, &[])),
        }
        readers.push(reader);
    }
    let first_by = readers.len();
    readers.extend(context.question.by.iter().map(|(name, _)| KeyReader::new(spec, &name.value, KeyKind::By)));
    for meanings in meanings.into_iter().dedup() {
        for (reader, meaning) in readers[first_by..].iter_mut().zip(meanings) {
            reader.add_meaning(meaning);
        }
    }
    let values = &context.question.values;
    if !values.is_empty() {
        let mut reader = KeyReader::new(spec, NAME, KeyKind::Name);
        reader.is_needed = values.len() > 1;
        values.iter().for_each(|(name, _)| reader.labels.add(&name.value, &[]));
        readers.push(reader);
    }
    readers
}

/// What each text of each key column means.
pub fn read_keys(
    readers: &[KeyReader],
    texts: &[Vec<Located<String>>],
    mark: Option<DecimalMark>,
) -> Result<Vec<Vec<Key>>> {
    readers.iter().zip(texts).map(|(reader, texts)| reader.read_all(texts, mark)).collect()
}

impl KeyReader {
    fn new(spec: &ClaimSpec, name: &str, kind: KeyKind) -> KeyReader {
        let aliases = match &spec.subject {
            Subject::Table(file) => file.labels.clone(),
            Subject::Value { .. } => Vec::new(),
        };
        KeyReader {
            name: name.to_owned(),
            kind,
            is_needed: true,
            unchosen: Vec::new(),
            labels: LabelBook::default(),
            numbers: Numbers::None,
            deck: None,
            aliases,
            decimal: spec.decimal,
        }
    }

    /// Reads the cells of a table whose values are labels or truth values.
    pub fn of_words<'a>(spec: &ClaimSpec, meanings: impl Iterator<Item = &'a Meaning>) -> KeyReader {
        let mut reader = KeyReader::new(spec, "value", KeyKind::Name);
        meanings.filter(|meaning| **meaning != Meaning::Number).dedup().for_each(|own| reader.labels.add_meaning(own));
        reader
    }

    /// Reads the cells of a strategy table, whose options may be numbers or sets of cards too.
    pub fn of_options<'a>(spec: &ClaimSpec, meanings: impl Iterator<Item = &'a Meaning>) -> KeyReader {
        let mut reader = KeyReader::new(spec, STRATEGY_COLUMNS[0], KeyKind::Name);
        meanings.dedup().for_each(|meaning| reader.add_meaning(meaning));
        reader
    }

    fn add_meaning(&mut self, meaning: &Meaning) {
        match meaning {
            Meaning::Number => self.numbers = Numbers::Any,
            Meaning::Cards(deck) => self.deck = Some(Arc::clone(deck)),
            Meaning::Truth | Meaning::Label(_) => self.labels.add_meaning(meaning),
        }
    }

    /// Our label for a cell of such a table, or else advice.
    pub fn word(&self, text: &str) -> Result<String, String> {
        match self.read(text, None).ok().flatten().map(|key| key.rows) {
            Some(Rows::One(label)) => Ok(label),
            _ => Err(self.help_for(text, true)),
        }
    }

    /// The rows together with all that are higher, or all that are lower. `None` if the keys have no order.
    pub fn and_beyond(&self, rows: &Rows, side: Ordering) -> Option<Rows> {
        let keys = match rows {
            Rows::One(key) => std::slice::from_ref(key),
            Rows::Several(keys) => keys,
            Rows::Between { low, .. } if side.is_gt() => {
                return Some(Rows::Between { low: low.clone(), high: Bound::Unbounded });
            }
            Rows::Between { high, .. } => return Some(Rows::Between { low: Bound::Unbounded, high: high.clone() }),
            Rows::All | Rows::Unknown { .. } => return Some(rows.clone()),
            Rows::Rest => return None,
        };
        if matches!(self.numbers, Numbers::None) {
            return self.labels.and_beyond(keys, side);
        }
        let numbers: Vec<Number> = keys.iter().map(|key| Number::parse_fraction(key)).collect::<Option<_>>()?;
        let (low, high) = numbers.into_iter().minmax().into_option()?;
        self.and_beyond(&Rows::Between { low: Bound::Included(low), high: Bound::Included(high) }, side)
    }

    /// Whether the text names rows that this column has. `Total` would fit any column, and so does not count.
    pub fn fits(&self, text: &str) -> bool {
        match self.read(text, Some(DecimalMark::Point)).ok().flatten().map(|key| key.rows) {
            Some(Rows::One(key)) => !matches!(&self.numbers, Numbers::Among(values) if !values.contains(&key)),
            Some(Rows::Several(_) | Rows::Between { .. }) => true,
            Some(Rows::All | Rows::Rest | Rows::Unknown { .. }) => false,
            None => self.split(text).is_some(),
        }
    }

    /// Whether the text is one of this column's labels, as opposed to a number.
    pub fn has_label(&self, text: &str) -> bool {
        let names_cards = |deck: &Arc<Deck>| card_keys::read(deck, text).is_some();
        let is_number = text.chars().all(|c| c.is_ascii_digit() || ".,".contains(c));
        self.labels.find(text).is_some() || (!is_number && self.deck.as_ref().is_some_and(names_cards))
    }

    pub fn is_sum(text: &str) -> bool {
        phrases::total_or_rest(without_footnote_marks(text)).is_some()
    }

    pub fn is_total(text: &str) -> bool {
        phrases::total_or_rest(without_footnote_marks(text)) == Some(Rows::All)
    }

    /// The keys of one column. They are read together, since each is evidence of what the others are.
    fn read_all(&self, texts: &[Located<String>], table_mark: Option<DecimalMark>) -> Result<Vec<Key>> {
        let mut readings = Vec::new();
        for text in texts {
            readings.push(self.read(&text.value, table_mark).map_err(|error| error.at(text.span))?);
        }
        let splits = texts.iter().map(|text| self.split(&text.value)).collect_vec();
        let listed_splits: FxHashSet<Split> = splits.iter().flatten().copied().collect();
        let has_splits = Split::are_meant(&listed_splits);
        let nouns = readings.iter().flatten().filter_map(|key| key.noun.as_deref());
        let counts_one_thing = nouns.map(|noun| noun.chars().take(3).collect::<String>()).all_equal();

        let mut keys = Vec::new();
        let mut unknown = 0;
        for ((text, reading), split) in texts.iter().zip(readings).zip(splits) {
            if let Some(split) = split.filter(|_| has_splits) {
                keys.push(Key { is_split: true, ..split.rows(&listed_splits).into() });
                continue;
            }
            let Some(mut key) = reading else {
                unknown += 1;
                let help = self.help_for(&text.value, unknown <= KEYS_WITH_HELP);
                keys.push(Rows::Unknown { written: text.value.clone(), help }.into());
                continue;
            };
            if key.noun.as_ref().is_some_and(|noun| !counts_one_thing && !mentions(noun, &self.name)) {
                key.doubt = Some(format!("the rows count different things, and `{}` may not be ours", text.value));
            }
            keys.push(key);
        }
        self.labels.widen(&mut keys);
        let is_nothing =
            |text: &Located<String>| self.labels.has_everyday_word(&text.value) && phrases::is_nothing(&text.value);
        if let Some(at) = texts.iter().position(is_nothing)
            && !self.labels.are_all_in(&keys)
        {
            keys[at].doubt = Some(format!("`{}` may take in the rows that the table does not list", texts[at].value));
        }
        Ok(keys)
    }

    fn split(&self, text: &str) -> Option<Split> {
        let has_alias = self.aliases.iter().any(|alias| alias.theirs == text);
        Split::read(without_footnote_marks(text)).filter(|_| matches!(self.numbers, Numbers::Any) && !has_alias)
    }

    /// What to do about a key that matches nothing.
    fn help_for(&self, written: &str, looks_for_nearest: bool) -> String {
        if written.is_empty() {
            return "the row has no key; if it is a total, write `Total` there".to_owned();
        }
        let nearest = looks_for_nearest.then(|| self.labels.nearest(written)).flatten();
        let ours = nearest.unwrap_or("OURS");
        let flag = shell_word(&format!("{written}={ours}"));
        let advice = format!("say which is meant, as in `--label {flag}` or `labels = {{ {written:?} = {ours:?} }}`");
        match (nearest, self.labels.all()) {
            (Some(label), _) => format!("the nearest is `{label}`; {advice}"),
            (None, labels) if (1..=LISTED_LABELS).contains(&labels.len()) => {
                format!("ours are {}; {advice}", labels.join(", "))
            }
            (None, _) => format!("{advice}; if it is none of ours, start its line with `# `, or `skip` its column"),
        }
    }

    fn read(&self, text: &str, table_mark: Option<DecimalMark>) -> Result<Option<Key>> {
        let plain = without_footnote_marks(text);
        for alias in &self.aliases {
            let is_theirs = alias.theirs == text || spelling(&alias.theirs) == spelling(plain);
            if is_theirs && let Some(key) = self.read_ours(&alias.ours)? {
                return Ok(Some(key));
            }
        }
        match self.labels.find(text) {
            Some(label) => Ok(Some(Rows::One(label.to_owned()).into())),
            None => self.read_unaliased(plain, table_mark),
        }
    }

    /// The right side of an entry of `labels`.
    fn read_ours(&self, ours: &[String]) -> Result<Option<Key>> {
        let mut keys = Vec::new();
        for text in ours {
            match self.read_unaliased(text, Some(DecimalMark::Point))?.map(|key| key.rows) {
                Some(rows) if ours.len() == 1 => return Ok(Some(rows.into())),
                Some(Rows::One(key)) => keys.push(key),
                Some(Rows::Several(more)) => keys.extend(more),
                _ => return Ok(None),
            }
        }
        Ok(Some(Rows::of(keys).into()))
    }

    fn read_unaliased(&self, text: &str, table_mark: Option<DecimalMark>) -> Result<Option<Key>> {
        if let Some(deck) = &self.deck
            && let Some(cards) = card_keys::read(deck, text)
        {
            return Ok(Some(Rows::One(card_keys::text_of(deck, cards)).into()));
        }
        if let Some(key) = self.read_plain(text, table_mark)? {
            return Ok(Some(key));
        }
        // A heading such as `n = 4`.
        if let Some((name, value)) = text.split_once('=')
            && spelling(name) == spelling(&self.name)
        {
            return self.read_plain(value.trim(), table_mark);
        }
        if let Some(value) = phrases::after_variable(text) {
            return self.read_plain(value, table_mark);
        }
        let Some((head, remark)) = phrases::split_remark(text) else { return Ok(None) };
        let Some(mut key) = self.read_plain(head, table_mark)? else { return Ok(None) };
        let own = self.read_plain(remark, table_mark)?.map(|own| own.rows);
        // Our rows do not overlap, so leaving out another of them changes nothing. `Pair (not aces)` is another matter.
        let excludes_other_rows = phrases::is_exclusion(remark) && self.labels.is_mentioned_in(remark);
        if own.as_ref() == Some(&key.rows) || excludes_other_rows {
            return Ok(Some(key));
        }
        match self.labels.including(&key.rows, remark) {
            Some(rows) => key.rows = rows,
            None => key.doubt = Some(format!("the words `{remark}` may make it another row than ours")),
        }
        Ok(Some(key))
    }

    fn read_plain(&self, text: &str, table_mark: Option<DecimalMark>) -> Result<Option<Key>> {
        let in_words = self.labels.read(text).or_else(|| phrases::total_or_rest(text).map(Key::from));
        if in_words.is_some() || matches!(self.numbers, Numbers::None) {
            return Ok(in_words);
        }
        // The figures' mark is used only where the key is in doubt without it.
        numbers::read(text, self.decimal).or_else(|error| numbers::read(text, table_mark).map_err(|_| error))
    }
}

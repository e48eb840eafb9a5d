//! From the text of a range to its hands and their weights.
//!
//! ```text
//! range = item {("," | " ") item}
//! item  = hands [":" fraction | "@" percent] | "[" percent ["%"] "]" range "[/" percent ["%"] "]"
//! hands = "random" | percent "%" | card card | kind ["+"] | kind "-" kind | pattern
//! kind  = rank rank ["s" | "o"]
//! pattern = {rank | card | "x" | "*"} ["s" | "o" | "ds" | "ss" | "r"]
//! ```

use std::collections::BTreeMap;

use itertools::Itertools;

use super::error::{RangeError, RangeWarning, forms};
use super::hands::combinations;
use super::item::{WEIGHT_MARKS, WrittenItem};
use super::pattern::{Pattern, is_omaha_suffix};
use super::weights::{WholeWeights, read_weight, weight_digits};
use crate::base::error::{BadInput, Error, Result};
use crate::base::limits::RANGE_HANDS;
use crate::base::number::Number;
use crate::cards::{Deck, HandRange, RangeHand, Suited};

/// A range, and what its writer should know about how it was read.
#[derive(Debug)]
pub struct ReadRange {
    pub range: HandRange,
    pub warnings: Vec<RangeWarning>,
}

impl ReadRange {
    /// `None` for `random`, `xxxx` and the like, which are just random cards and may be too many to list.
    pub fn unless_any_hand(text: &str, deck: &Deck, size: usize) -> Result<Option<ReadRange>> {
        let is_any = |pattern: Pattern| pattern.is_any_hand() && pattern.size() == size;
        if text.trim().eq_ignore_ascii_case("random") || Pattern::parse(text.trim()).is_some_and(is_any) {
            return Ok(None);
        }
        ReadRange::parse(text, deck, size).map(Some)
    }

    /// A hand that is named twice counts once, with the weight given last.
    pub fn parse(text: &str, deck: &Deck, size: usize) -> Result<ReadRange> {
        let suited = deck.ordinary().ok_or(RangeError::WrongDeck)?;
        let text = tidied(text);
        let mut reader = Reader { deck, suited, size, given: Vec::new(), mentions: Vec::new(), open_bracket: None };
        // A decimal comma has no space beside it, so both its halves are in one word.
        for word in text.split_whitespace() {
            for (before, after) in word.split(',').tuple_windows() {
                reader.check_comma(before, after)?;
            }
            for item in word.split(',').filter(|item| !item.is_empty()) {
                reader.take(item)?;
            }
        }
        reader.finish()
    }
}

/// The cards of the first item that lists them one by one, as `AAxx` does, and leaves no doubt of their number.
pub fn written_size(text: &str) -> Option<usize> {
    let text = tidied(text);
    let items = text.split(|c: char| c.is_whitespace() || c == ',').filter(|item| !item.is_empty());
    let mut patterns = items.filter_map(|item| Pattern::parse(WrittenItem::of(item).hands));
    patterns.find(|pattern| !pattern.may_have_suit_letter()).map(|pattern| pattern.size())
}

/// Sets brackets apart with spaces, and removes the spaces inside an item.
fn tidied(text: &str) -> String {
    let mut text = text.replace(['–', '—', '−'], "-").replace('[', " [").replace(']', "] ");
    for mark in ["-", ":", "@"] {
        text = text.split(mark).map(str::trim).join(mark);
    }
    let mut joined = String::new();
    for word in text.split_whitespace() {
        let is_suffix = word.split([',', ':', '@']).next().is_some_and(is_omaha_suffix);
        joined += if is_suffix { "" } else { " " };
        joined += word;
    }
    joined
}

enum Item {
    OpeningBracket(Number),
    ClosingBracket(Number),
    Hands { hands: Vec<u64>, weight: Option<Number> },
}

/// A weight, and the item that gave it.
struct GivenWeight<'a> {
    weight: Number,
    item: &'a str,
}

/// One hand of one item.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Mention {
    hand: u64,
    /// Its place in `Reader::given`.
    item: usize,
}

struct Reader<'a> {
    deck: &'a Deck,
    suited: &'a Suited,
    size: usize,
    given: Vec<GivenWeight<'a>>,
    mentions: Vec<Mention>,
    open_bracket: Option<GivenWeight<'a>>,
}

impl<'a> Reader<'a> {
    fn item(&self, text: &str) -> Result<Item> {
        if let Some(tag) = text.strip_prefix('[').and_then(|tag| tag.strip_suffix(']')) {
            let weight = read_weight(tag.trim_start_matches('/'), true)?;
            return Ok(if tag.starts_with('/') { Item::ClosingBracket(weight) } else { Item::OpeningBracket(weight) });
        }
        let item = WrittenItem::of(text);
        let weight =
            item.weight.strip_prefix(WEIGHT_MARKS).map(|weight| read_weight(weight, item.weight.starts_with('@')));
        let weight = weight.transpose()?;
        Ok(Item::Hands { hands: combinations(item, self.deck, self.suited, self.size)?, weight })
    }

    /// Refuses a comma that may stand for a point. `AA:0,25` may; `AA:1,22` and `AA:0.5,22` can only be two items.
    fn check_comma(&self, before: &str, after: &str) -> Result<()> {
        if !after.starts_with(|c: char| c.is_ascii_digit()) {
            return Ok(());
        }
        let with_point = format!("{before}.{after}");
        let is_one_item = !before.is_empty() && self.item(&with_point).is_ok();
        let are_two_items = self.item(before).is_ok() && self.item(after).is_ok();
        // `AA:1,5` is wrong either way, and its comma is the first thing to mend.
        let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
        let ends_in_whole_weight = before.split_once(WEIGHT_MARKS).is_some_and(|(_, weight)| is_digits(weight));
        let help = match (is_one_item, are_two_items) {
            (true, true) => format!("write `{with_point}` for a fraction, or `{before}, {after}` for two items"),
            (true, false) => format!("write `{with_point}`"),
            (false, false) if ends_in_whole_weight && is_digits(after) => {
                "write a weight with a point, as `AQs:0.75` from 0 to 1, or `AQs@12.5` from 0 to 100".to_owned()
            }
            (false, _) => return Ok(()),
        };
        Err(RangeError::DecimalComma(format!("{before},{after}")).error().help(help))
    }

    fn take(&mut self, item: &'a str) -> Result<()> {
        let bracket_weight = self.open_bracket.as_ref().map(|open| open.weight.clone());
        match (self.item(item)?, bracket_weight) {
            (Item::OpeningBracket(weight), None) => self.open_bracket = Some(GivenWeight { weight, item }),
            (Item::ClosingBracket(weight), Some(opened)) if weight == opened => self.open_bracket = None,
            (Item::Hands { hands, weight }, outer) if weight.is_none() || outer.is_none() => {
                if self.mentions.len() + hands.len() > RANGE_HANDS {
                    return Err(RangeError::TooManyHands
                        .error()
                        .help("deal random cards, and select the hands with `given`"));
                }
                self.mentions.extend(hands.into_iter().map(|hand| Mention { hand, item: self.given.len() }));
                self.given.push(GivenWeight { weight: weight.or(outer).unwrap_or(Number::ONE), item });
            }
            _ => return Err(bad_bracket(item)),
        }
        Ok(())
    }

    /// One warning for all the items that change a hand's weight, as a long range may have hundreds.
    fn changed_weights(&self) -> Option<RangeWarning> {
        let mut earlier_by_later = BTreeMap::new();
        for (earlier, later) in self.mentions.iter().tuple_windows() {
            if earlier.hand == later.hand && self.given[earlier.item].weight != self.given[later.item].weight {
                earlier_by_later.insert(later.item, earlier.item);
            }
        }
        let (&later, &earlier) = earlier_by_later.first_key_value()?;
        let later = self.given[later].item.to_owned();
        Some(match earlier_by_later.len() {
            1 => RangeWarning::TwoWeights { earlier: self.given[earlier].item.to_owned(), later },
            items => RangeWarning::ManyWeights { items, later },
        })
    }

    fn finish(mut self) -> Result<ReadRange> {
        if let Some(open) = self.open_bracket {
            return Err(bad_bracket(open.item));
        }
        self.mentions.sort_unstable();
        let mut warnings = Vec::from_iter(self.changed_weights());
        let last_mentions = self.mentions.chunk_by(|a, b| a.hand == b.hand).filter_map(<[Mention]>::last);
        let counted = last_mentions.filter(|mention| !self.given[mention.item].weight.is_zero());
        let items = counted.clone().map(|mention| mention.item).dedup().unique().collect_vec();
        if items.is_empty() {
            return Err(RangeError::Empty.error().help(forms(self.size)));
        }

        let digits = weight_digits(self.size);
        let whole = WholeWeights::new(&items.iter().map(|&item| self.given[item].weight.clone()).collect_vec(), digits);
        if whole.is_rounded {
            warnings.push(RangeWarning::Rounded(digits));
        }
        let mut weights = vec![0; self.given.len()];
        for (&item, weight) in items.iter().zip(whole.weights) {
            weights[item] = weight;
        }
        let range =
            HandRange::new(counted.map(|mention| RangeHand { slots: mention.hand, weight: weights[mention.item] }));
        Ok(ReadRange { range, warnings })
    }
}

fn bad_bracket(text: &str) -> Error {
    RangeError::BadBracket(text.to_owned()).error().help("write `[25%]AKs, AQs[/25%]`, with no other weight inside")
}

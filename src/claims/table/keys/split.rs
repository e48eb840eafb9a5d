//! Keys such as `3-2`, which say how the missing cards of a suit lie in two hands.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::numbers::DASHES;
use super::rows::Rows;

/// No suit has more cards, even in two decks.
const MOST_CARDS: u16 = 26;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Split {
    first: u8,
    second: u8,
}

impl Split {
    /// Most such texts could be ranges too.
    pub fn read(text: &str) -> Option<Split> {
        let (first, second) =
            text.split_once(DASHES).or_else(|| text.split_once(':').filter(|_| !text.contains(' ')))?;
        let split = Split { first: first.trim().parse().ok()?, second: second.trim().parse().ok()? };
        (split.cards() <= MOST_CARDS).then_some(split)
    }

    fn cards(&self) -> u16 {
        u16::from(self.first) + u16::from(self.second)
    }

    /// Whether the keys of one column are splits and no ranges: one of them falls, or all have the same sum.
    pub fn are_meant(listed: &FxHashSet<Split>) -> bool {
        let have_one_sum = listed.len() > 1 && listed.iter().map(Split::cards).all_equal();
        have_one_sum || listed.iter().any(|split| split.first >= split.second)
    }

    /// Our key may be the longer holding, the shorter, or that of one hand. In each case the split is the rows of both
    /// its numbers, since a row that cannot occur adds nothing. A table that also lists `2-3` tells the hands apart.
    pub fn rows(self, listed: &FxHashSet<Split>) -> Rows {
        let is_ordered = listed.contains(&Split { first: self.second, second: self.first });
        let numbers = if is_ordered { vec![self.first] } else { vec![self.first, self.second] };
        Rows::of(numbers.iter().map(u8::to_string).collect())
    }
}

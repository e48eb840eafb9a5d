//! The 169 kinds of two cards.

use std::fmt;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::cards::{Card, Rank, Suit};

/// A pair is not suited.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StartingHand {
    pub high: Rank,
    pub low: Rank,
    pub is_suited: bool,
}

impl StartingHand {
    /// `AA`, `AKs`, `AKo`, `AQs` and so on down to `22`.
    pub fn all() -> impl Iterator<Item = StartingHand> {
        let ranks = Rank::TWO.and_above().rev();
        let hands = itertools::iproduct!(ranks.clone(), ranks, [true, false]);
        hands
            .filter(|&(high, low, is_suited)| low < high || (low == high && !is_suited))
            .map(|(high, low, is_suited)| StartingHand { high, low, is_suited })
    }

    /// Best first, by exact equity against one random hand in 52 cards. `scripts/regenerate` makes the list.
    pub fn by_equity() -> impl Iterator<Item = StartingHand> {
        let named: FxHashMap<String, StartingHand> = StartingHand::all().map(|hand| (hand.to_string(), hand)).collect();
        include_str!("hand_order.txt").lines().filter_map(move |name| named.get(name).copied())
    }

    /// What else tables call it: `AK suited`, `A10o`, `pocket aces`.
    pub fn everyday_words(self) -> Vec<String> {
        let endings: &[&str] = match self.is_suited {
            true => &["s", "suited"],
            false if self.high == self.low => &[""],
            false => &["o", "off", "offsuit", "unsuited"],
        };
        let mut words = Vec::new();
        for (ten, gap, ending) in itertools::iproduct!(["T", "10"], ["", "-", "/"], endings) {
            words.push(format!("{}{gap}{}{ending}", self.high.letter(), self.low.letter()).replace('T', ten));
        }
        if self.high == self.low {
            words.push(format!("pocket {}", self.high.plural()));
        }
        words
    }

    pub fn combinations(self, suits: &[Suit]) -> impl Iterator<Item = [Card; 2]> {
        let is_one = move |&((at, _), (other, _)): &((usize, _), (usize, _))| {
            if self.high == self.low { at < other } else { (at == other) == self.is_suited }
        };
        let pairs = suits.iter().enumerate().cartesian_product(suits.iter().enumerate()).filter(is_one);
        pairs.map(move |((_, &a), (_, &b))| [Card { rank: self.high, suit: a }, Card { rank: self.low, suit: b }])
    }
}

impl fmt::Display for StartingHand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let suits = if self.is_suited {
            "s"
        } else if self.high == self.low {
            ""
        } else {
            "o"
        };
        write!(f, "{}{}{suits}", self.high.letter(), self.low.letter())
    }
}

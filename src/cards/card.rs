//! The face of a playing card.

use std::fmt;

/// A rank from two to ace.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Rank(u8);

impl Rank {
    pub(crate) const TWO: Rank = Rank(2);
    pub(crate) const SIX: Rank = Rank(6);
    pub(crate) const SEVEN: Rank = Rank(7);
    pub(crate) const TEN: Rank = Rank(10);
    pub(crate) const JACK: Rank = Rank(11);
    pub(crate) const QUEEN: Rank = Rank(12);
    pub(crate) const KING: Rank = Rank(13);
    pub(crate) const ACE: Rank = Rank(14);

    /// The rank of a value from 2 to 14, where the ace is 14.
    pub fn new(value: u8) -> Option<Rank> {
        (2..=14).contains(&value).then_some(Rank(value))
    }

    /// From 2 for a two to 14 for an ace.
    pub fn value(self) -> u8 {
        self.0
    }

    /// This rank and those above it, lowest first.
    pub(crate) fn and_above(self) -> impl DoubleEndedIterator<Item = Rank> + Clone {
        (self.0..=14).map(Rank)
    }

    /// The rank's bit in the sixteen bits of a suit.
    pub(crate) fn bit(self) -> usize {
        usize::from(self.0 - 2)
    }

    pub(crate) fn letter(self) -> char {
        char::from(b"23456789TJQKA"[self.bit()])
    }

    pub(crate) fn plural(self) -> &'static str {
        const NAMES: [&str; 13] = [
            "twos", "threes", "fours", "fives", "sixes", "sevens", "eights", "nines", "tens", "jacks", "queens",
            "kings", "aces",
        ];
        NAMES[self.bit()]
    }
}

/// One of the four French suits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Suit {
    /// ♠
    Spades,
    /// ♥
    Hearts,
    /// ♦
    Diamonds,
    /// ♣
    Clubs,
}

impl Suit {
    pub(crate) const ALL: [Suit; 4] = [Suit::Spades, Suit::Hearts, Suit::Diamonds, Suit::Clubs];

    pub(crate) fn letter(self) -> char {
        ['s', 'h', 'd', 'c'][self as usize]
    }

    pub(super) fn sign(self) -> char {
        ['♠', '♥', '♦', '♣'][self as usize]
    }

    pub(crate) fn name(self) -> &'static str {
        ["spades", "hearts", "diamonds", "clubs"][self as usize]
    }
}

/// A rank and a suit. It prints as `Ah` or `Tc`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Card {
    /// The card's rank.
    pub rank: Rank,
    /// The card's suit.
    pub suit: Suit,
}

impl fmt::Display for Card {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.rank.letter(), self.suit.letter())
    }
}

//! Seats, hands, and what is to be played.

use itertools::Itertools;

use crate::cards::Suit;

pub const HAND_SIZE: usize = 13;

/// Each strain with its trumps, the highest first.
pub const STRAINS: [(&str, Option<Suit>); 5] = [
    ("no_trump", None),
    ("spades", Some(Suit::Spades)),
    ("hearts", Some(Suit::Hearts)),
    ("diamonds", Some(Suit::Diamonds)),
    ("clubs", Some(Suit::Clubs)),
];

/// A player. They play in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Seat {
    /// South's partner.
    North,
    /// West's partner.
    East,
    /// North's partner.
    South,
    /// East's partner.
    West,
}

impl Seat {
    pub(crate) const NAMED: [(&str, Seat); 4] =
        [("north", Seat::North), ("east", Seat::East), ("south", Seat::South), ("west", Seat::West)];

    /// `north`, `east`, `south` or `west`.
    pub fn name(self) -> &'static str {
        Seat::NAMED[self as usize].0
    }

    pub(crate) fn after(self, turns: usize) -> Seat {
        Seat::NAMED[(self as usize + turns) % 4].1
    }
}

/// Some cards: for each suit in the deck's order, one bit a rank from the two up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Hand(pub [u16; 4]);

impl Hand {
    pub fn len(self) -> usize {
        self.0.iter().map(|ranks| ranks.count_ones() as usize).sum()
    }

    pub fn has_any(self, cards: Hand) -> bool {
        (0..4).any(|suit| self.0[suit] & cards.0[suit] != 0)
    }

    /// The first suit that has a card.
    pub fn first_suit(self) -> Option<usize> {
        self.0.iter().position(|&ranks| ranks != 0)
    }
}

/// Four hands of one size, from one card to thirteen, with no card in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Deal([Hand; 4]);

impl Deal {
    /// The hands go from north clockwise. `None` if they make no deal.
    pub fn new(hands: [Hand; 4]) -> Option<Deal> {
        let size = hands.iter().map(|hand| hand.len()).all_equal_value().ok()?;
        let share_a_card = hands.iter().tuple_combinations().any(|(a, b)| a.has_any(*b));
        ((1..=HAND_SIZE).contains(&size) && !share_a_card).then_some(Deal(hands))
    }

    pub fn hand(self, seat: Seat) -> Hand {
        self.0[seat as usize]
    }

    /// The tricks to be played.
    pub fn size(self) -> u8 {
        self.0[0].len() as u8
    }
}

/// A deal with its trumps and its declarer. The player after the declarer leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Play {
    pub deal: Deal,
    /// The place of the suit in a [`Hand`].
    pub trumps: Option<usize>,
    pub declarer: Seat,
}

impl Play {
    pub fn leader(self) -> Seat {
        self.declarer.after(1)
    }
}

//! Cards, seats and strains, and the rules of a trick.

use std::ops::{BitAnd, BitOr, Sub};

pub const MOST_CARDS: usize = 10;

/// Suits are numbered 0 to 3 in the deck's order, and ranks from 0 for a seven to 7 for an ace.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Card(u8);

impl Card {
    pub fn suit(self) -> u8 {
        self.0 / 8
    }

    pub fn rank(self) -> u8 {
        self.0 % 8
    }
}

/// One byte a suit, and in it one bit a rank.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cards(pub u32);

impl Cards {
    pub fn of_suit(suit: u8) -> Cards {
        Cards(0xff << (8 * suit))
    }

    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Suit by suit, lowest first.
    pub fn iter(self) -> impl Iterator<Item = Card> + Clone {
        let mut left = self.0;
        std::iter::from_fn(move || {
            let card = (left != 0).then(|| Card(left.trailing_zeros() as u8));
            left &= left.wrapping_sub(1);
            card
        })
    }
}

impl From<Card> for Cards {
    fn from(card: Card) -> Cards {
        Cards(1 << card.0)
    }
}

impl BitOr for Cards {
    type Output = Cards;

    fn bitor(self, other: Cards) -> Cards {
        Cards(self.0 | other.0)
    }
}

impl BitAnd for Cards {
    type Output = Cards;

    fn bitand(self, other: Cards) -> Cards {
        Cards(self.0 & other.0)
    }
}

impl Sub for Cards {
    type Output = Cards;

    fn sub(self, other: Cards) -> Cards {
        Cards(self.0 & !other.0)
    }
}

/// A player of a deal. They play in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Seat {
    /// The winner of the auction.
    Declarer,
    /// The defender who plays after the declarer.
    Left,
    /// The defender who plays before the declarer.
    Right,
}

impl Seat {
    pub(crate) const NAMED: [(&str, Seat); 3] =
        [("declarer", Seat::Declarer), ("left", Seat::Left), ("right", Seat::Right)];

    /// `declarer`, `left` or `right`.
    pub fn name(self) -> &'static str {
        Seat::NAMED[self as usize].0
    }

    pub(crate) fn after(self, turns: usize) -> Seat {
        Seat::NAMED[(self as usize + turns) % 3].1
    }
}

/// What a deal is played in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Strain {
    /// The suit at this place of the order ♠ ♣ ♦ ♥, from 0. It is made from its name, as in `"hearts".parse()`.
    #[non_exhaustive]
    Trumps(u8),
    /// A game for tricks with no trumps.
    NoTrump,
    /// No trumps, and the declarer avoids tricks.
    Misere,
}

impl Strain {
    /// The suits are in preference's order.
    pub(crate) const NAMED: [(&str, Strain); 6] = [
        ("spades", Strain::Trumps(0)),
        ("clubs", Strain::Trumps(1)),
        ("diamonds", Strain::Trumps(2)),
        ("hearts", Strain::Trumps(3)),
        ("no_trump", Strain::NoTrump),
        ("misere", Strain::Misere),
    ];

    /// `spades`, `clubs`, `diamonds`, `hearts`, `no_trump` or `misere`.
    pub fn name(self) -> &'static str {
        Strain::NAMED.iter().find(|named| named.1 == self).expect("there are four suits").0
    }

    fn trumps(self) -> Cards {
        if let Strain::Trumps(suit) = self { Cards::of_suit(suit) } else { Cards::default() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DealError {
    Unequal([usize; 3]),
    TooLong(usize),
    Shared(Card, [Seat; 2]),
}

/// Three hands of one size with no card in common, at the start of a trick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Deal {
    hands: [Cards; 3],
    pub strain: Strain,
    pub leader: Seat,
}

impl Deal {
    pub fn new(hands: [Cards; 3], strain: Strain, leader: Seat) -> Result<Deal, DealError> {
        for seats in [[Seat::Declarer, Seat::Left], [Seat::Declarer, Seat::Right], [Seat::Left, Seat::Right]] {
            if let Some(card) = (hands[seats[0] as usize] & hands[seats[1] as usize]).iter().next() {
                return Err(DealError::Shared(card, seats));
            }
        }
        match hands.map(Cards::len) {
            sizes @ [a, b, c] if a != b || a != c => Err(DealError::Unequal(sizes)),
            [size, ..] if size > MOST_CARDS => Err(DealError::TooLong(size)),
            _ => Ok(Deal { hands, strain, leader }),
        }
    }

    pub fn hand(&self, seat: Seat) -> Cards {
        self.hands[seat as usize]
    }

    /// The tricks left to play.
    pub fn size(&self) -> u8 {
        self.hands[0].len() as u8
    }

    /// The cards open to the next player, after `played` in this trick.
    pub fn legal(&self, played: &[Card]) -> Cards {
        let hand = self.hand(self.leader.after(played.len()));
        let Some(led) = played.first() else { return hand };
        let duties = [Cards::of_suit(led.suit()), self.strain.trumps()];
        duties.into_iter().map(|suit| hand & suit).find(|cards| !cards.is_empty()).unwrap_or(hand)
    }

    /// What is left after a trick, with its winner on lead.
    pub(crate) fn after(&self, trick: [Card; 3]) -> Deal {
        let power = |card: Card| (self.strain == Strain::Trumps(card.suit()), card.suit() == trick[0].suit(), card);
        let winner = (0..3).max_by_key(|&turn| power(trick[turn])).unwrap_or(0);
        let gone = trick.into_iter().fold(Cards::default(), |gone, card| gone | card.into());
        Deal { hands: self.hands.map(|hand| hand - gone), strain: self.strain, leader: self.leader.after(winner) }
    }
}

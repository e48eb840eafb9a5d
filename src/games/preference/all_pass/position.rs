//! The cards that are left, as one word.
//!
//! A suit has sixteen bits. They hold the owner of each card that is still in play, two bits a card, from the lowest card
//! up and with no gaps: 1 for the player who begins the trick, 2 for the next and 3 for the last. A set of cards has the
//! lower bit of each of its cards, so within a suit a higher card is a larger number.

use crate::games::preference::play::Cards;

const LOWER_BITS: u64 = 0x5555_5555_5555_5555;
/// Every place but the highest of each suit.
const BELOW_THE_TOP: u64 = 0x3fff_3fff_3fff_3fff;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Position(pub u64);

/// All the places of a suit.
pub fn suit(number: u32) -> u64 {
    0xffff << (16 * number)
}

pub fn suit_of(card: u64) -> u64 {
    suit(card.trailing_zeros() / 16 % 4)
}

pub fn each_card(mut cards: u64) -> impl Iterator<Item = u64> {
    std::iter::from_fn(move || {
        let lowest = cards & cards.wrapping_neg();
        cards ^= lowest;
        (lowest != 0).then_some(lowest)
    })
}

impl Position {
    pub fn new(hands: [Cards; 3]) -> Position {
        let mut word = 0;
        for suit in 0..4 {
            let owner = |rank: usize| hands.iter().position(|hand| hand.0 >> (8 * suit + rank) & 1 == 1);
            for (place, seat) in (0..8).filter_map(owner).enumerate() {
                word |= (seat as u64 + 1) << (16 * suit + 2 * place);
            }
        }
        Position(word)
    }

    pub fn is_over(self) -> bool {
        self.0 == 0
    }

    /// The cards worth trying, for each player in the order of play. Of touching cards, the highest stands for all.
    #[inline(always)]
    pub fn options(self) -> [u64; 3] {
        let (lower, upper) = (self.0 & LOWER_BITS, self.0 >> 1 & LOWER_BITS);
        let hands = [lower & !upper, upper & !lower, lower & upper];
        hands.map(|hand| hand & !(hand >> 2 & BELOW_THE_TOP))
    }

    /// The same cards, with the next player to begin.
    #[inline(always)]
    pub fn turned(self) -> Position {
        let (lower, upper) = (self.0 & LOWER_BITS, self.0 >> 1 & LOWER_BITS);
        Position((lower ^ upper) | lower << 1)
    }

    #[inline(always)]
    pub fn without(self, [a, b, c]: [u64; 3]) -> Position {
        // The highest goes first, so that the others keep their places.
        let (highest, lowest) = (a.max(b).max(c), a.min(b).min(c));
        let mut word = self.0;
        for card in [highest, a ^ b ^ c ^ highest ^ lowest, lowest] {
            let moving = suit_of(card) & card.wrapping_neg();
            word = word & !moving | (word & moving) >> 2 & moving;
        }
        Position(word)
    }

    /// The form that it shares with every position that differs only in the names of the suits.
    #[inline(always)]
    pub fn with_suits_sorted(self) -> Position {
        let mut suits = [0, 16, 32, 48].map(|shift| (self.0 >> shift) as u16);
        for (low, high) in [(0, 1), (2, 3), (0, 2), (1, 3), (1, 2)] {
            (suits[low], suits[high]) = (suits[low].min(suits[high]), suits[low].max(suits[high]));
        }
        Position(suits.into_iter().fold(0, |word, suit| word << 16 | u64::from(suit)))
    }
}

//! A position as the search sees it: in relative ranks, with the trumps as the first suit.
//!
//! A set of cards is a byte for each suit. Bit 0 is the highest card still in play, and there are no gaps, so a lower
//! bit beats a higher one, and positions that differ only in the cards that are gone are the same.

use super::rules::{Deal, Seat, Strain};

/// The kinds of game, as numbers so that the search is compiled for each.
pub const TRUMPS: usize = 0;
pub const NO_TRUMP: usize = 1;
pub const MISERE: usize = 2;

pub const DECLARER: usize = 0;
pub const TRUMP_SUIT: u32 = 0xff;
/// The highest card of every suit.
pub const TOPS: u32 = 0x0101_0101;

#[derive(Clone, Copy)]
pub struct Position {
    pub hands: [u32; 3],
    /// Four bits for the length of each suit in each hand.
    pub shape: u64,
    pub leader: usize,
    pub size: i32,
}

pub fn next(seat: usize) -> usize {
    if seat == 2 { 0 } else { seat + 1 }
}

pub fn suit_of(card: u32) -> usize {
    card.trailing_zeros() as usize / 8 % 4
}

pub fn whole_suit(card: u32) -> u32 {
    0xff << (card.trailing_zeros() & 24)
}

/// The card and those above it in its suit.
pub fn down_to(card: u32) -> u32 {
    (card | (card - 1)) & whole_suit(card)
}

/// The lowest card of the run of touching cards that starts at `card`.
pub fn end_of_run(card: u32, hand: u32) -> u32 {
    let held = u64::from(hand & whole_suit(card));
    (((held + u64::from(card)) & !held) >> 1) as u32
}

impl Position {
    pub fn new(deal: &Deal) -> Position {
        let first = if let Strain::Trumps(suit) = deal.strain { u32::from(suit) } else { 0 };
        let held = Seat::NAMED.map(|(_, seat)| deal.hand(seat).0.rotate_right(8 * first));
        let mut position = Position { hands: [0; 3], shape: 0, leader: deal.leader as usize, size: deal.size().into() };
        for suit in 0..4 {
            let owner = |rank: usize| held.iter().position(|hand| hand >> (8 * suit + rank) & 1 == 1);
            for (place, seat) in (0..8).rev().filter_map(owner).enumerate() {
                position.hands[seat] |= 1 << (8 * suit + place);
                position.shape += 1 << (16 * seat + 4 * suit);
            }
        }
        position
    }

    pub fn length(&self, seat: usize, suit: usize) -> i32 {
        (self.shape >> (16 * seat + 4 * suit) & 15) as i32
    }

    pub fn holding(&self, seat: usize, suit: usize) -> u32 {
        self.hands[seat] >> (8 * suit) & 0xff
    }

    /// The position after a trick, and for each card taken out, in turn, the places that moved up or were freed.
    #[inline(always)]
    pub fn after(&self, trick: [u32; 3], winner: usize) -> (Position, [u32; 3]) {
        let (mut hands, mut shape, mut seat) = (self.hands, self.shape, self.leader);
        for card in trick {
            hands[seat] ^= card;
            shape -= 1 << (16 * seat + 4 * suit_of(card));
            seat = next(seat);
        }
        // The lowest card goes first, so that the others keep their places.
        let [a, b, c] = trick;
        let (low, high) = (a.max(b).max(c), a.min(b).min(c));
        let gaps = [low, a ^ b ^ c ^ low ^ high, high].map(|card| whole_suit(card) & card.wrapping_neg());
        for gap in gaps {
            hands = hands.map(|hand| hand & !gap | (hand & gap) >> 1);
        }
        (Position { hands, shape, leader: winner, size: self.size - 1 }, gaps)
    }
}

/// The top cards of a position that take in the top cards `ranks` of the position a trick later.
#[inline(always)]
pub fn before(ranks: u32, gaps: [u32; 3]) -> u32 {
    gaps.into_iter().rev().fold(ranks, |ranks, gap| ranks | (ranks & gap) << 1)
}

/// A trick in progress.
#[derive(Clone, Copy, Default)]
pub struct Trick {
    pub cards: [u32; 3],
    /// The card that is winning, and its owner.
    pub best: u32,
    pub winner: usize,
}

impl Trick {
    #[inline(always)]
    pub fn is_beaten_by<const GAME: usize>(&self, card: u32) -> bool {
        // Trumps are the lowest bits, so they compare as higher cards of any suit.
        card < self.best && card & (whole_suit(self.best) | if GAME == TRUMPS { TRUMP_SUIT } else { 0 }) != 0
    }

    #[inline(always)]
    pub fn with<const GAME: usize>(mut self, turn: usize, seat: usize, card: u32) -> Trick {
        self.cards[turn] = card;
        if turn == 0 || self.is_beaten_by::<GAME>(card) {
            (self.best, self.winner) = (card, seat);
        }
        self
    }

    /// The winning card if it had to beat another of its suit; else nothing.
    #[inline(always)]
    pub fn won_by_rank(&self) -> u32 {
        let [a, b, c] = self.cards;
        if (a | b | c) & whole_suit(self.best) == self.best { 0 } else { self.best }
    }
}

/// The cards of `hand` that may be played to a lead.
#[inline(always)]
pub fn replies<const GAME: usize>(hand: u32, led: u32) -> u32 {
    match hand & whole_suit(led) {
        0 if GAME == TRUMPS && hand & TRUMP_SUIT != 0 => hand & TRUMP_SUIT,
        0 => hand,
        following => following,
    }
}

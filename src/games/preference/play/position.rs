//! A position as the search sees it: in relative ranks, with the trumps as the first suit.
//!
//! A set of cards is a byte for each suit. Bit 0 is the highest card still in play, and there are no gaps, so a lower
//! bit beats a higher one, and positions that differ only in the cards that are gone are the same.

use std::hint::select_unpredictable;

use wide::u32x4;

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
    /// The fourth is empty, and fills a vector.
    pub hands: [u32; 4],
    /// Sixteen bits for each suit, and in them four for its length in each hand.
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

/// The highest card of the first suit that there is, so trumps come first.
pub fn highest(cards: u32) -> u32 {
    cards & cards.wrapping_neg()
}

/// The lowest card of the last suit that there is.
pub fn lowest(cards: u32) -> u32 {
    1 << (cards | 1).ilog2()
}

/// The card and those above it in its suit, or nothing for no card.
pub fn down_to(card: u32) -> u32 {
    (card | card.saturating_sub(1)) & whole_suit(card)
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
        let mut position = Position { hands: [0; 4], shape: 0, leader: deal.leader as usize, size: deal.size().into() };
        for suit in 0..4 {
            let owner = |rank: usize| held.iter().position(|hand| hand >> (8 * suit + rank) & 1 == 1);
            for (place, seat) in (0..8).rev().filter_map(owner).enumerate() {
                position.hands[seat] |= 1 << (8 * suit + place);
                position.shape += 1 << (16 * suit + 4 * seat);
            }
        }
        position
    }

    pub fn length(&self, seat: usize, suit: usize) -> i32 {
        (self.shape >> (16 * suit + 4 * seat) & 15) as i32
    }

    pub fn holding(&self, seat: usize, suit: usize) -> u32 {
        self.hands[seat] >> (8 * suit) & 0xff
    }

    /// The position after a trick, and for each card taken out, in turn, the places that moved up or were freed.
    #[inline(always)]
    pub fn after<const LEADER: usize>(&self, trick: [u32; 3], winner: usize) -> (Position, [u32; 3]) {
        let mut shape = self.shape;
        for (turn, card) in trick.into_iter().enumerate() {
            shape -= 1 << (4 * ((LEADER + turn) % 3)) << (2 * (card.trailing_zeros() & 24));
        }
        // The lowest card goes first, so that the others keep their places.
        let [a, b, c] = trick;
        let (low, high) = (a.max(b).max(c), a.min(b).min(c));
        let gaps = [low, a ^ b ^ c ^ low ^ high, high].map(|card| whole_suit(card) & card.wrapping_neg());
        let mut hands = u32x4::new(self.hands) & u32x4::splat(!(a | b | c));
        for gap in gaps {
            let moving = hands & u32x4::splat(gap);
            hands = hands ^ moving | moving >> 1;
        }
        (Position { hands: hands.to_array(), shape, leader: winner, size: self.size - 1 }, gaps)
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
    /// The cards that would take the lead in it.
    #[inline(always)]
    pub fn beaten_by<const GAME: usize>(&self) -> u32 {
        // Trumps are the lowest bits, so they compare as higher cards of any suit.
        self.best.wrapping_sub(1) & (whole_suit(self.best) | if GAME == TRUMPS { TRUMP_SUIT } else { 0 })
    }

    #[inline(always)]
    pub fn with<const GAME: usize>(mut self, turn: usize, seat: usize, card: u32) -> Trick {
        self.cards[turn] = card;
        let wins = turn == 0 || card & self.beaten_by::<GAME>() != 0;
        self.best = select_unpredictable(wins, card, self.best);
        self.winner = select_unpredictable(wins, seat, self.winner);
        self
    }

    /// The winning card if it had to beat another of its suit; else nothing.
    #[inline(always)]
    pub fn won_by_rank(&self) -> u32 {
        let [a, b, c] = self.cards;
        select_unpredictable((a | b | c) & whole_suit(self.best) == self.best, 0, self.best)
    }
}

/// The cards of `hand` that may be played to a lead.
#[inline(always)]
pub fn replies<const GAME: usize>(hand: u32, led: u32) -> u32 {
    let trumps = if GAME == TRUMPS { hand & TRUMP_SUIT } else { 0 };
    let (following, others) = (hand & whole_suit(led), select_unpredictable(trumps != 0, trumps, hand));
    select_unpredictable(following != 0, following, others)
}

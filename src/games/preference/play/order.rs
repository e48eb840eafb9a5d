//! Which card to try first. It bears on speed alone, never on an answer.
//!
//! A move is described by a few traits, and each description has a score. When a move succeeds after others have failed,
//! its scores rise and theirs fall, so the solver learns to play from the deals that it is given.

use super::ducking::lead_hunch;
use super::position::{DECLARER, MISERE, Position, TRUMP_SUIT, TRUMPS, Trick, next, replies, suit_of, whole_suit};

const DESCRIPTIONS: usize = 1 << 16;

/// A move's places in the table of scores.
#[derive(Clone, Copy, Default)]
pub struct Traits([u16; 2]);

pub struct Order(Box<[[i32; DESCRIPTIONS]; 3]>);

/// Packs small numbers, each with its count of values.
#[inline(always)]
fn pack<const N: usize>(fields: [(usize, usize); N]) -> usize {
    fields.into_iter().fold(0, |packed, (value, values)| packed * values + value)
}

/// How a hand stands to a card: it must trump, must discard, cannot beat it, may beat it, or must beat it.
#[inline(always)]
fn stance<const GAME: usize>(hand: u32, card: u32) -> usize {
    let held = hand & whole_suit(card);
    let (above, below) = (held & (card - 1) != 0, held > card);
    let void = usize::from(GAME != TRUMPS || hand & TRUMP_SUIT == 0);
    if held == 0 { void } else { 2 + usize::from(above) + usize::from(!below) }
}

impl Order {
    pub fn new() -> Order {
        Order(vec![[0; DESCRIPTIONS]; 3].try_into().expect("one table for each kind of game"))
    }

    #[inline(always)]
    pub fn judge<const GAME: usize, const TURN: usize>(
        &self,
        position: &Position,
        trick: &Trick,
        seat: usize,
        card: u32,
    ) -> (i32, Traits) {
        let (hands, suit, whole) = (position.hands, suit_of(card), whole_suit(card));
        let (second, third, held) = (next(seat), next(next(seat)), hands[seat] & whole);
        let is_highest = held & (card - 1) == 0;
        let is_lowest = held.wrapping_add(card) & held & card.wrapping_neg() == 0;
        let is_trump = GAME == TRUMPS && suit == 0;
        let top = whole & whole.wrapping_neg();
        let owner = |card: u32| usize::from(hands[1] & card != 0) + 2 * usize::from(hands[2] & card != 0);
        let length = |seat: usize| (position.length(seat, suit) as usize).min(4);
        let kind = pack([(seat, 3), (is_trump.into(), 2), (is_highest.into(), 2), (is_lowest.into(), 2)]);
        let lengths = pack([(length(seat).max(1) - 1, 4), (length(second), 5), (length(third), 5)]);
        let stances = pack([(stance::<GAME>(hands[second], card), 5), (stance::<GAME>(hands[third], card), 5)]);
        let (situation, hunch) = if TURN == 0 {
            let hunch = if GAME == MISERE { is_lowest } else { card == top };
            (pack([(owner(top << 1), 3), (owner(top), 3)]), hunch)
        } else {
            let wins = trick.is_beaten_by::<GAME>(card);
            let played = trick.with::<GAME>(TURN, seat, card);
            let answers = replies::<GAME>(hands[second], trick.cards[0]);
            let is_beaten = TURN == 1 && played.is_beaten_by::<GAME>(answers & answers.wrapping_neg());
            let is_discard = whole & trick.cards[0] == 0;
            let fields = [(wins.into(), 2), (is_discard.into(), 2), ((trick.winner == DECLARER).into(), 2)];
            let situation = 9 + pack([(TURN - 1 + 2 * usize::from(is_beaten), 3), (pack(fields), 8)]);
            let is_useful = wins && !is_beaten && (seat == DECLARER || trick.winner == DECLARER);
            (situation, is_useful || is_lowest && !wins)
        };
        let by_rank = pack([(situation, 33), (kind, 24), (stances, 25)]);
        let coarse = if TURN == 0 { owner(top) } else { situation - 6 };
        let by_length =
            33 * 24 * 25 + pack([(coarse, 27), (kind / 4 * 2 + usize::from(is_lowest), 12), (lengths, 100)]);
        let traits = Traits([by_rank as u16, by_length as u16]);
        let [a, b] = traits.0.map(|at| self.0[GAME][usize::from(at)]);
        let hunch = if GAME == MISERE && seat == DECLARER { lead_hunch(position, card) } else { 64 * i32::from(hunch) };
        (a + b + hunch, traits)
    }

    #[inline(always)]
    pub fn reward(&mut self, game: usize, traits: Traits, change: i32) {
        for at in traits.0 {
            let score = &mut self.0[game][usize::from(at)];
            *score = (*score + change).clamp(-(1 << 20), 1 << 20);
        }
    }
}

//! Which card to lead first. It bears on speed alone, never on an answer.
//!
//! A lead is described by a few traits, and each description has a score. When a lead succeeds after others have failed,
//! its scores rise and theirs fall, so the solver learns to play from the deals that it is given.

use std::hint::select_unpredictable;

use super::ducking::lead_hunch;
use super::position::{DECLARER, MISERE, Position, TRUMP_SUIT, TRUMPS, highest, next};
use super::rules::MOST_CARDS;

const DESCRIPTIONS: usize = 1 << 14;
/// A score takes the bits above those of the card's place in a set.
const PLACE_BITS: u32 = 5;

/// A lead's places in the table of scores.
type Traits = [u16; 2];

pub struct Order(Box<[[i32; DESCRIPTIONS]; 3]>);

/// The leads of one position that have not been tried.
pub struct Leads {
    /// Each with its card's place below it.
    scores: [i32; MOST_CARDS.next_multiple_of(4)],
    /// By the place of the card.
    traits: [Traits; 32],
}

/// Packs small numbers, each with its count of values.
#[inline(always)]
fn pack<const N: usize>(fields: [(u32, u32); N]) -> u32 {
    fields.into_iter().fold(0, |packed, (value, values)| packed * values + value)
}

impl Leads {
    /// The best of the `open` cards.
    #[inline(always)]
    pub fn take_best(&mut self, open: u32) -> u32 {
        loop {
            let best = self.scores.into_iter().fold(i32::MIN, i32::max);
            self.scores = self.scores.map(|score| if score == best { i32::MIN } else { score });
            let card = 1 << (best as u32 % u32::BITS);
            if card & open != 0 {
                return card;
            }
        }
    }
}

impl Order {
    pub fn new() -> Order {
        Order(vec![[0; DESCRIPTIONS]; 3].try_into().expect("one table for each kind of game"))
    }

    #[inline(always)]
    pub fn leads<const GAME: usize, const LEADER: usize>(&self, position: &Position, mut cards: u32) -> Leads {
        let mut leads = Leads { scores: [i32::MIN; MOST_CARDS.next_multiple_of(4)], traits: [[0; 2]; 32] };
        let others = [next(LEADER), next(next(LEADER))];
        let must_trump = others.map(|seat| GAME == TRUMPS && position.hands[seat] & TRUMP_SUIT != 0);
        for score in &mut leads.scores {
            let place = cards.trailing_zeros() % u32::BITS;
            let (suit, card) = (place as usize / 8, 1 << (place % 8));
            let own = position.holding(LEADER, suit);
            let is_highest = own & (card - 1) == 0;
            let is_lowest = own.wrapping_add(card) & own & card.wrapping_neg() == 0;
            let owner =
                |rank: u32| (position.holding(1, suit) >> rank & 1) + 2 * (position.holding(2, suit) >> rank & 1);
            let length = |seat: usize| (position.length(seat, suit) as u32).min(4);
            // A hand must trump, must discard, cannot beat the card, may beat it, or must beat it.
            let stance = |other: usize| {
                let held = position.holding(others[other], suit);
                let following = 2 + u32::from(held & (card - 1) != 0) + u32::from(held < card);
                select_unpredictable(held == 0, u32::from(!must_trump[other]), following)
            };
            let kind = pack([
                (owner(0), 3),
                (LEADER as u32, 3),
                ((GAME == TRUMPS && suit == 0).into(), 2),
                (is_lowest.into(), 2),
            ]);
            let by_rank = pack([(kind, 36), (owner(1), 3), (is_highest.into(), 2), (stance(0), 5), (stance(1), 5)]);
            let by_length = pack([(kind, 36), (length(LEADER) - 1, 4), (length(others[0]), 5), (length(others[1]), 5)]);
            let traits = [by_rank as u16, (DESCRIPTIONS as u32 / 2 + by_length) as u16];
            let hunch = match GAME {
                MISERE if LEADER == DECLARER => lead_hunch(position, highest(cards)),
                MISERE => 64 * i32::from(is_lowest),
                _ => 64 * i32::from(card == 1),
            };
            let learnt: i32 = traits.iter().map(|&at| self.0[GAME][usize::from(at) % DESCRIPTIONS]).sum();
            *score = (learnt + hunch) << PLACE_BITS | place as i32;
            leads.traits[place as usize] = traits;
            cards &= cards - 1;
            if cards == 0 {
                break;
            }
        }
        leads
    }

    /// The lead of `card` has succeeded after those that `failed`, with so many tricks to play.
    #[inline(always)]
    pub fn learn(&mut self, game: usize, leads: &Leads, card: u32, mut failed: u32, tricks: i32) {
        while failed != 0 {
            for (card, change) in [(failed, -tricks), (card, tricks)] {
                for at in leads.traits[card.trailing_zeros() as usize % 32] {
                    let score = &mut self.0[game][usize::from(at) % DESCRIPTIONS];
                    *score = (*score + change).clamp(-(1 << 20), 1 << 20);
                }
            }
            failed &= failed - 1;
        }
    }
}

//! The max-n search: each player takes the best for himself of the results that his cards lead to.
//!
//! With three sides there is next to nothing to prune. The speed comes from small positions and a table of results.

use std::cell::RefCell;

use super::AllPass;
use super::position::{Position, each_card, suit, suit_of};

/// The table takes 4 MB. A larger one finds more, but is slower to read.
const SLOT_BITS: u32 = 19;
const OUTCOME_BITS: u32 = 16;

/// The tricks of the three, four bits each. From the top: those of one player, of the player before him, and of the one
/// before that. So of two outcomes, that player prefers the smaller number.
///
/// An outcome is the last player's, unless it is said otherwise. The leader's tricks are then its lowest bits.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Outcome(u32);

impl Outcome {
    const NO_TRICKS: Outcome = Outcome(0);
    const WORSE_THAN_ANY: Outcome = Outcome(u32::MAX);

    /// The same tricks, as the outcome of the player so many seats earlier.
    #[inline(always)]
    fn for_earlier(self, seats: usize) -> Outcome {
        Outcome((self.0 << 12 | self.0) >> (12 - 4 * seats) & 0xfff)
    }

    #[inline(always)]
    fn with_trick_for(self, turn: usize) -> Outcome {
        Outcome(self.0 + (1 << (4 * turn)))
    }
}

/// The tricks of the first, the second and the third hand.
pub fn tricks(deal: AllPass) -> [u8; 3] {
    thread_local!(static SOLVER: RefCell<Solver> = Solver { table: vec![0; 1 << SLOT_BITS] }.into());
    let talon_suits = deal.talon_suits.as_ref().map_or(&[][..], |suits| suits);
    let outcome = SOLVER.with_borrow_mut(|solver| solver.with_talon(Position::new(deal.hands), talon_suits));
    [0, 4, 8].map(|shift| (outcome.0 >> shift & 15) as u8)
}

struct Solver {
    /// An entry has an outcome, and above it the bits of the position's hash that its slot does not tell. No two
    /// positions have the same hash, and an outcome does not depend on the deal, so the table is never cleared.
    table: Vec<u64>,
}

impl Solver {
    /// `talon_suits` are those of the talon's cards that are still to be turned.
    fn with_talon(&mut self, position: Position, talon_suits: &[u8]) -> Outcome {
        let Some((&number, later_suits)) = talon_suits.split_first().filter(|_| !position.is_over()) else {
            return self.outcome(position);
        };
        let led_suit = suit(number.into());
        let options = position.options();
        best_trick(
            following(options[0], led_suit),
            options,
            |_| led_suit,
            |cards, _| {
                let rest = self.with_talon(position.without(cards), later_suits);
                // Only with short hands can it happen that nobody has the suit.
                let is_taken = cards.iter().any(|card| card & led_suit != 0);
                if is_taken { rest.with_trick_for(winner(cards, led_suit)) } else { rest }
            },
        )
    }

    #[inline(always)]
    fn outcome(&mut self, position: Position) -> Outcome {
        let word = position.with_suits_sorted().0;
        let hash = (word ^ word >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let slot = (hash >> (64 - SLOT_BITS)) as usize;
        let stored = self.table[slot] ^ hash << OUTCOME_BITS;
        // An empty slot could pass for an outcome of no tricks, so that one is never taken from the table.
        if (1..1 << OUTCOME_BITS).contains(&stored) {
            return Outcome(stored as u32);
        }
        let outcome = self.search(Position(word));
        self.table[slot] = hash << OUTCOME_BITS | u64::from(outcome.0);
        outcome
    }

    #[inline(never)]
    fn search(&mut self, position: Position) -> Outcome {
        if position.is_over() {
            return Outcome::NO_TRICKS;
        }
        let options = position.options();
        let led_by = [position, position.turned(), position.turned().turned()];
        best_trick(options[0], options, suit_of, |cards, led_suit| {
            let winner = winner(cards, led_suit);
            let rest = self.outcome(led_by[winner].without(cards));
            rest.with_trick_for(0).for_earlier(winner)
        })
    }
}

/// The outcome if each plays his best card to a trick. The leader has the cards `leads`, each of which calls for the
/// suit that `suit_led_by` gives. `outcome_of` gets the three cards and that suit.
#[inline(always)]
fn best_trick(
    leads: u64,
    options: [u64; 3],
    suit_led_by: impl Fn(u64) -> u64,
    mut outcome_of: impl FnMut([u64; 3], u64) -> Outcome,
) -> Outcome {
    let mut best_for_leader = Outcome::WORSE_THAN_ANY;
    for lead in each_card(leads) {
        let led_suit = suit_led_by(lead);
        let mut best_for_second = Outcome::WORSE_THAN_ANY;
        for second in each_card(following(options[1], led_suit)) {
            let mut best_for_last = Outcome::WORSE_THAN_ANY;
            for last in each_card(following(options[2], led_suit)) {
                best_for_last = best_for_last.min(outcome_of([lead, second, last], led_suit));
            }
            best_for_second = best_for_second.min(best_for_last.for_earlier(1));
        }
        best_for_leader = best_for_leader.min(best_for_second.for_earlier(1));
    }
    best_for_leader.for_earlier(1)
}

/// Those of the cards that may be played to a suit.
#[inline(always)]
fn following(cards: u64, led_suit: u64) -> u64 {
    if cards & led_suit == 0 { cards } else { cards & led_suit }
}

/// The turn of the highest card of the suit.
#[inline(always)]
fn winner(cards: [u64; 3], led_suit: u64) -> usize {
    let [first, second, last] = cards.map(|card| card & led_suit);
    let highest = first.max(second).max(last);
    usize::from(highest == second) + 2 * usize::from(highest == last)
}

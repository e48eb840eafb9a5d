//! Finds the *crowded* ranks, in which ranges collide most, and the states that the seats can be in.
//!
//! A *state* says how many cards of each crowded rank the earlier seats have taken. A hand's *kind* is what it adds to that.

use itertools::Itertools;

use super::urns::OUTCOME_BITS;
use crate::base::bits::set_bits;
use crate::cards::{HandRange, PLANE_BITS};

const SUITS: usize = 4;
/// A rank has four bits in a set of cards, one a suit, and four bits in a state, for its count.
pub const NIBBLE: u64 = 0xf;
const LOWEST_BITS: u64 = 0x1111_1111_1111_1111;
const MOST_RANKS: usize = 7;
/// Making the urns takes time for each *choice*, which is a state and a kind of one seat. The last crowded rank must avoid
/// a collision a deal for every so many, and there is a limit besides.
const CHOICES_A_COLLISION: f64 = 8e5;
const MOST_CHOICES: f64 = 3e5;
/// So many fit beside a kind in the outcome of an urn.
const MOST_STATES: usize = 1 << (OUTCOME_BITS - 8);
/// Drawing a kind first only pays if it avoids so many collisions a deal.
const WORTH_AVOIDING: f64 = 0.9;

#[derive(Clone, Copy)]
pub struct WeightedHand {
    /// Rank by rank, a bit for each suit.
    pub cards: u64,
    pub weight: u64,
}

/// The bit of a slot in such a set of cards.
pub fn bit_of(slot: usize) -> usize {
    slot % PLANE_BITS * SUITS + slot / PLANE_BITS
}

pub fn hands_of(range: &HandRange) -> Vec<WeightedHand> {
    let by_ranks = |slots: u64| set_bits(slots).fold(0, |cards, slot| cards | 1 << bit_of(slot));
    range.hands().iter().map(|hand| WeightedHand { cards: by_ranks(hand.slots), weight: hand.weight }).collect()
}

/// For each rank, how many of `cards` it has.
pub fn counts(cards: u64) -> u64 {
    (0..SUITS).map(|suit| cards >> suit & LOWEST_BITS).sum()
}

/// For each rank, how many collisions a deal would have in it if every seat drew on its own.
fn collisions(seats: &[Vec<WeightedHand>]) -> [f64; PLANE_BITS] {
    let mut collisions = [0.0; PLANE_BITS];
    let mut earlier_holders = [0.0; 64];
    for hands in seats {
        let mut holding = [0; 64];
        for hand in hands {
            set_bits(hand.cards).for_each(|card| holding[card] += hand.weight);
        }
        let total: u64 = hands.iter().map(|hand| hand.weight).sum();
        for (card, earlier_holders) in earlier_holders.iter_mut().enumerate() {
            let chance = holding[card] as f64 / total as f64;
            collisions[card / SUITS] += *earlier_holders * chance;
            *earlier_holders += chance;
        }
    }
    collisions
}

/// A count for each crowded rank.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct State {
    /// Each in the four bits of its rank.
    pub counts: u64,
    /// The same as the digits of a number in base 5.
    pub number: u32,
}

pub struct Crowding {
    /// The cards of the crowded ranks.
    pub cards: u64,
    /// The cards that some seat can hold.
    pub held: u64,
    /// For each seat, the kinds of its hands.
    pub kinds: Vec<Vec<State>>,
    /// Before each seat, and after the last.
    pub states: Vec<Vec<State>>,
}

impl Crowding {
    /// With as many crowded ranks as help and can be afforded. Hands of more than two cards have none.
    pub fn best(seats: &[Vec<WeightedHand>]) -> Crowding {
        let none = Crowding::new(seats, 0, usize::MAX).expect("each seat has one choice");
        if seats.iter().any(|hands| hands[0].cards.count_ones() > 2) {
            return none;
        }
        let collisions = collisions(seats);
        let ranks = (0..PLANE_BITS).sorted_by(|&a, &b| collisions[b].total_cmp(&collisions[a]));
        let ranks = ranks.filter(|&rank| collisions[rank] > 0.0).take(MOST_RANKS).collect_vec();
        for ranks in (1..=ranks.len()).rev().map(|count| &ranks[..count]) {
            if ranks.iter().map(|&rank| collisions[rank]).sum::<f64>() < WORTH_AVOIDING {
                break;
            }
            let cards = ranks.iter().map(|rank| NIBBLE << (SUITS * rank)).sum();
            let most_choices = MOST_CHOICES.min(CHOICES_A_COLLISION * collisions[ranks[ranks.len() - 1]]);
            if let Some(crowding) = Crowding::new(seats, cards, most_choices as usize) {
                return crowding;
            }
        }
        none
    }

    /// `None` if there are too many states.
    fn new(seats: &[Vec<WeightedHand>], cards: u64, most_choices: usize) -> Option<Crowding> {
        let held = seats.iter().flatten().fold(0, |held, hand| held | hand.cards);
        let mut crowding = Crowding { cards, held, kinds: Vec::new(), states: vec![vec![State::default()]] };
        // With this added, a count above the cards of its rank reaches the top one of its four bits.
        let headroom = 7 * LOWEST_BITS - counts(held);
        let mut choices = 0;
        for (seat, hands) in seats.iter().enumerate() {
            let kinds = hands.iter().map(|hand| counts(hand.cards & cards)).dedup().sorted_unstable().dedup();
            let kinds = kinds.map(|counts| crowding.state_of(counts)).collect_vec();
            choices += crowding.states[seat].len() * kinds.len();
            if choices > most_choices {
                return None;
            }
            let mut is_met = vec![false; crowding.numbers()];
            let mut next = Vec::new();
            for (state, kind) in crowding.states[seat].iter().cartesian_product(&kinds) {
                let after = State { counts: state.counts + kind.counts, number: state.number + kind.number };
                let is_possible = (after.counts + headroom) & (8 * LOWEST_BITS) == 0;
                if is_possible && !std::mem::replace(&mut is_met[after.number as usize], true) {
                    next.push(after);
                }
            }
            if next.len() > MOST_STATES {
                return None;
            }
            crowding.kinds.push(kinds);
            crowding.states.push(next);
        }
        Some(crowding)
    }

    /// By the number of a state before a seat, its place in the list of those.
    pub fn places_of_states(&self, seat: usize) -> Vec<u32> {
        let mut places = vec![0; self.numbers()];
        for (state, place) in self.states[seat].iter().zip(0..) {
            places[state.number as usize] = place;
        }
        places
    }

    /// Every state's number is below this.
    fn numbers(&self) -> usize {
        5usize.pow(self.cards.count_ones() / SUITS as u32)
    }

    fn state_of(&self, counts: u64) -> State {
        let digits = set_bits(self.cards & LOWEST_BITS).map(|shift| (counts >> shift & NIBBLE) as u32);
        State { counts, number: digits.fold(0, |number, digit| 5 * number + digit) }
    }
}

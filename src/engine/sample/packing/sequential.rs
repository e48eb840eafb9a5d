//! The chances with which ranges of two-card hands draw in turn, so that they seldom collide and no deal is favoured.
//!
//! Ranges mostly collide in a few *crowded* ranks. A *state* says how many cards of each the earlier seats have taken,
//! and a hand's *kind* says which of them it holds. A seat first draws a kind, in proportion to the weight that its
//! hands can have in that state, times the weight of all the ways for the later seats to go on. It then draws one of
//! the hands that the crowded cards really taken allow. The state does not know suits, so that weight is an upper
//! bound, and what the hands lack of it rejects the deal. So does a collision in another rank.
//!
//! The ways to go on cancel from one seat to the next. So each deal comes with the product of its hands' weights,
//! over one number for all deals, the *frame*.

use std::collections::BTreeMap;

use itertools::Itertools;
use num_bigint::BigUint;
use num_traits::One;
use rustc_hash::FxHashMap;

use super::proposal::places;
use super::urns::{Chance, Urn, Urns};
use crate::cards::{HandRange, PLANE_BITS};
use crate::expr::graph::Layout;

const SUITS: usize = 4;
/// A rank has four bits in a set of cards, one a suit, and four bits in a state, for its count.
const NIBBLE: u64 = 0xf;
/// The ways to go on are rounded up to so many bits. With weights below 2^32, all tickets then fit a word.
const WAYS_BITS: u32 = 24;
/// The most pairs of a state and a kind, over all seats. It bounds the time to make the urns.
const MOST_CHOICES: usize = 120_000;
/// Ranks are taken for crowded until the others are expected to have fewer collisions a deal than this.
const FEW_COLLISIONS: f64 = 0.1;
/// Drawing a kind first only pays if it avoids so many collisions a deal.
const WORTH_AVOIDING: f64 = 0.7;

#[derive(Clone, Debug)]
pub struct SequentialProposal {
    pub seats: Vec<SeatUrns>,
    pub urns: Urns,
    pub frame: BigUint,
}

#[derive(Clone, Debug)]
pub struct SeatUrns {
    /// The last has no hands.
    pub kinds: Vec<HandKind>,
    /// For each state, an urn of choices. There are none if no rank is crowded.
    pub choices: Vec<Urn>,
    /// For each kind, and each set of its crowded cards that may be taken, an urn of hands.
    pub hand_urns: Vec<Urn>,
}

#[derive(Clone, Copy, Debug)]
struct WeightedHand {
    /// Rank by rank, a bit for each suit.
    cards: u64,
    drawn: PackedHand,
    weight: u64,
}

/// An outcome of a seat's draw of a hand. Its bytes are the places of two cards among the free ones, and then their
/// bits.
#[derive(Clone, Copy, Debug)]
pub struct PackedHand(pub u32);

impl PackedHand {
    const NO_HAND: PackedHand = PackedHand(0);

    #[inline(always)]
    pub fn is_hand(self) -> bool {
        self.0 != PackedHand::NO_HAND.0
    }

    #[inline(always)]
    pub fn places(self) -> [u16; 2] {
        [self.0 as u8, (self.0 >> 8) as u8].map(u16::from)
    }

    /// Rank by rank, a bit for each suit.
    #[inline(always)]
    pub fn cards(self) -> u64 {
        1 << ((self.0 >> 16) % 64) | 1 << ((self.0 >> 24) % 64)
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct HandKind {
    /// Where the bits of its crowded ranks start, and for each `NIBBLE`, or 0 if it has fewer than two.
    shifts: [u8; 2],
    masks: [u8; 2],
    first_urn: u32,
}

/// An outcome of a seat's first draw.
#[derive(Clone, Copy)]
pub struct KindChoice(pub u32);

impl KindChoice {
    fn new(kind: usize, next_state: usize) -> KindChoice {
        KindChoice((next_state << 8 | kind) as u32)
    }

    #[inline(always)]
    pub fn kind(self) -> usize {
        self.0 as usize & 0xff
    }

    #[inline(always)]
    pub fn next_state(self) -> u32 {
        self.0 >> 8
    }
}

impl HandKind {
    /// `counts` is what its hands add to a state.
    fn new(counts: u64, first_urn: usize) -> HandKind {
        let mut kind = HandKind { first_urn: first_urn as u32, ..HandKind::default() };
        for (at, shift) in (0..64).step_by(SUITS).filter(|shift| counts >> shift & NIBBLE != 0).enumerate() {
            kind.shifts[at] = shift;
            kind.masks[at] = NIBBLE as u8;
        }
        kind
    }

    /// The nibbles of its ranks, side by side. `word` is a set of cards or a state.
    #[inline(always)]
    fn key(self, word: u64) -> usize {
        let nibble = |at: usize| (word >> (self.shifts[at] % 64)) as u8 & self.masks[at];
        usize::from(nibble(0) | nibble(1) << SUITS)
    }

    /// Among the urns of hands.
    #[inline(always)]
    pub fn urn(self, taken: u64) -> usize {
        self.first_urn as usize + self.key(taken)
    }
}

/// For each rank, how many of `cards` it has.
fn counts(cards: u64) -> u64 {
    (0..SUITS).map(|suit| cards >> suit & 0x1111_1111_1111_1111).sum()
}

fn hands_of(range: &HandRange, free: u64) -> Vec<WeightedHand> {
    let mut hands = Vec::new();
    for hand in range.hands() {
        let slots = hand.two_slots().map(|slot| slot as usize);
        let places = places(hand.slots, free);
        let bits = slots.map(|slot| (slot % PLANE_BITS * SUITS + slot / PLANE_BITS) as u8);
        let drawn = PackedHand(u32::from_le_bytes([places[0], places[1], bits[0], bits[1]]));
        hands.push(WeightedHand { cards: drawn.cards(), drawn, weight: hand.weight });
    }
    hands
}

/// For each rank, how many collisions a deal would have in it if every seat drew on its own.
fn collisions(seats: &[Vec<WeightedHand>]) -> [f64; PLANE_BITS] {
    let mut collisions = [0.0; PLANE_BITS];
    for card in 0..64 {
        let mut earlier_holders = 0.0;
        for hands in seats {
            let holding: u64 = hands.iter().filter(|hand| hand.cards >> card & 1 != 0).map(|hand| hand.weight).sum();
            let chance = holding as f64 / hands.iter().map(|hand| hand.weight).sum::<u64>() as f64;
            collisions[card / SUITS] += earlier_holders * chance;
            earlier_holders += chance;
        }
    }
    collisions
}

/// The states that the seats can be in, for some crowded ranks.
struct CrowdedStates {
    crowded: u64,
    /// For each seat, its hands by what they add to a state.
    kinds: Vec<BTreeMap<u64, Vec<WeightedHand>>>,
    /// Before each seat and after the last, the number of each state.
    numbers: Vec<FxHashMap<u64, usize>>,
}

impl CrowdedStates {
    /// `None` if there are too many.
    fn new(seats: &[Vec<WeightedHand>], crowded: u64) -> Option<CrowdedStates> {
        let mut states = CrowdedStates { crowded, kinds: Vec::new(), numbers: vec![FxHashMap::from_iter([(0, 0)])] };
        let mut choices = 0;
        for (seat, hands) in seats.iter().enumerate() {
            let mut kinds = BTreeMap::<u64, Vec<WeightedHand>>::new();
            for &hand in hands {
                kinds.entry(counts(hand.cards & crowded)).or_default().push(hand);
            }
            choices += states.numbers[seat].len() * kinds.len();
            if choices > MOST_CHOICES {
                return None;
            }
            let mut next = FxHashMap::default();
            for state in in_order(&states.numbers[seat]) {
                // Three more make a count above four reach the nibble's top bit.
                let is_possible = |after: &u64| (after + 0x3333_3333_3333_3333) & 0x8888_8888_8888_8888 == 0;
                for after in kinds.keys().map(|added| state + added).filter(is_possible) {
                    let number = next.len();
                    next.entry(after).or_insert(number);
                }
            }
            states.kinds.push(kinds);
            states.numbers.push(next);
        }
        Some(states)
    }

    /// With as many crowded ranks as help and can be afforded.
    fn best(seats: &[Vec<WeightedHand>]) -> Option<CrowdedStates> {
        let collisions = collisions(seats);
        let all: f64 = collisions.iter().sum();
        let mut best = CrowdedStates::new(seats, 0)?;
        let mut avoided = 0.0;
        for rank in (0..PLANE_BITS).sorted_by(|&a, &b| collisions[b].total_cmp(&collisions[a])) {
            if all < WORTH_AVOIDING || all - avoided < FEW_COLLISIONS {
                break;
            }
            let Some(states) = CrowdedStates::new(seats, best.crowded | NIBBLE << (SUITS * rank)) else { break };
            best = states;
            avoided += collisions[rank];
        }
        if avoided < WORTH_AVOIDING { CrowdedStates::new(seats, 0) } else { Some(best) }
    }
}

fn in_order(numbers: &FxHashMap<u64, usize>) -> Vec<u64> {
    let mut states = vec![0; numbers.len()];
    for (&state, &number) in numbers {
        states[number] = state;
    }
    states
}

/// By the counts of a kind's ranks, as `HandKind::key` gives them, the most that its hands can weigh.
type Bounds = [u64; 256];

impl SeatUrns {
    /// Adds a kind and the urns of its hands. `earlier` has the cards that the seats before may have taken.
    fn add_kind(&mut self, added: u64, hands: &[WeightedHand], earlier: u64, urns: &mut Urns) -> Bounds {
        let kind = HandKind::new(added, self.hand_urns.len());
        let no_hand = PackedHand::NO_HAND.0;
        let allowed = |taken: usize| {
            let free = hands.iter().filter(move |hand| kind.key(hand.cards) & taken == 0);
            free.map(|hand| Chance { outcome: hand.drawn.0, weight: hand.weight })
        };
        let can_be_taken = |taken: &usize| taken & !kind.key(earlier) == 0;
        let keys = 0..=kind.key(u64::MAX);

        let mut bounds = [0; 256];
        for taken in keys.clone().filter(can_be_taken) {
            let bound = &mut bounds[counts(taken as u64) as usize];
            *bound = allowed(taken).map(|chance| chance.weight).sum::<u64>().max(*bound);
        }
        let rejecting = urns.add(&[], no_hand, 1);
        for taken in keys {
            self.hand_urns.push(match bounds[counts(taken as u64) as usize] {
                bound @ 1.. if can_be_taken(&taken) => urns.add(&allowed(taken).collect_vec(), no_hand, bound),
                _ => rejecting,
            });
        }
        self.kinds.push(kind);
        bounds
    }
}

impl SequentialProposal {
    /// `None` if it shows that there is no deal.
    pub fn new(layout: &Layout) -> Option<SequentialProposal> {
        let hands = layout.ranges.iter().map(|(_, range)| hands_of(range, layout.free.words()[0])).collect_vec();
        let states = CrowdedStates::best(&hands)?;

        let mut sequential = SequentialProposal { seats: Vec::new(), urns: Urns::default(), frame: BigUint::one() };
        // For each state after the seat in hand, the weight of the ways to go on, in units of the frame so far.
        let mut ways = vec![1; states.numbers[hands.len()].len()];
        for seat in (0..hands.len()).rev() {
            ways = sequential.add_seat(&hands, &states, seat, &ways);
        }
        sequential.seats.reverse();
        sequential.frame *= ways[0];
        (ways[0] > 0).then_some(sequential)
    }

    /// Returns the ways to go on from each of the seat's states.
    fn add_seat(
        &mut self,
        hands: &[Vec<WeightedHand>],
        states: &CrowdedStates,
        at: usize,
        later_ways: &[u64],
    ) -> Vec<u64> {
        let earlier = hands[..at].iter().flatten().fold(0, |cards, hand| cards | hand.cards);
        let mut seat = SeatUrns { kinds: Vec::new(), choices: Vec::new(), hand_urns: Vec::new() };
        let mut bounds = Vec::new();
        for (&added, members) in &states.kinds[at] {
            bounds.push(seat.add_kind(added, members, earlier, &mut self.urns));
        }
        if states.crowded == 0 {
            self.frame *= bounds[0][0];
            self.seats.push(seat);
            return vec![1];
        }
        let rejection = KindChoice::new(seat.kinds.len(), 0);
        seat.add_kind(0, &[], earlier, &mut self.urns);

        let mut chances_by_state = Vec::new();
        for state in in_order(&states.numbers[at]) {
            let mut chances = Vec::new();
            for (kind, added) in states.kinds[at].keys().enumerate() {
                if let Some(&next) = states.numbers[at + 1].get(&(state + added)) {
                    let weight = bounds[kind][seat.kinds[kind].key(state)] * later_ways[next];
                    chances.push(Chance { outcome: KindChoice::new(kind, next).0, weight });
                }
            }
            chances_by_state.push(chances);
        }
        let total = |chances: &Vec<Chance>| chances.iter().map(|chance| chance.weight).sum::<u64>();
        let greatest = chances_by_state.iter().map(total).max().unwrap_or(0);
        let unit = 1 << (u64::BITS - greatest.leading_zeros()).saturating_sub(WAYS_BITS);
        let mut ways = Vec::new();
        for chances in &chances_by_state {
            let rounded_up = total(chances).div_ceil(unit);
            seat.choices.push(self.urns.add(chances, rejection.0, (rounded_up * unit).max(1)));
            ways.push(rounded_up);
        }
        self.frame *= unit;
        self.seats.push(seat);
        ways
    }
}

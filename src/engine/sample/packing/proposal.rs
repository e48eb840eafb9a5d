//! The chances with which ranges draw in turn, so that they seldom collide and no deal is favoured.
//!
//! A seat first draws a [kind](super::crowding), in proportion to the weight that its hands can have in that state,
//! times the weight of all the ways for the later seats to go on. It then draws one of the hands that the crowded cards
//! really taken allow. The state does not know suits, so that weight is an upper bound, and what the hands lack of it
//! rejects the deal. So does a collision in another rank.
//!
//! The ways to go on cancel from one seat to the next. So each deal comes with the product of its hands' weights,
//! over one number for all deals, the *frame*.

use itertools::Itertools;
use num_bigint::BigUint;
use num_traits::One;
use rustc_hash::FxHashMap;

use super::crowding::{Crowding, NIBBLE, State, WeightedHand, bit_of, counts, hands_of};
use super::urns::{Chance, Urns};
use crate::base::bits::set_bits;
use crate::base::vector::{LookupTable, SHORT_TABLE};
use crate::expr::graph::Layout;

/// The ways to go on are rounded up to so many bits. With weights below 2^32, the sums of an urn then fit a word.
const WAYS_BITS: u32 = 24;
/// Modelled nanoseconds for a seat to draw a kind, or a hand.
const DRAW_COST: f64 = 1.5;
/// More than a seat can have.
pub const MOST_KINDS: usize = 64;

/// A proposal distribution for rejection sampling.
pub struct Proposal {
    pub(super) seats: Vec<Seat>,
    pub(super) urns: Urns,
    /// For each bit of a hand's cards, the card's place among the free ones.
    pub(super) places: LookupTable,
    pub frame: BigUint,
}

pub(super) struct Seat {
    /// In a hand.
    pub cards: usize,
    /// One urn for each state, whose outcomes are a kind in the low byte, and above it the next state. `None` if no
    /// rank is crowded, so that there is only one kind.
    pub choices: Option<UrnList>,
    pub kinds: Box<[Kind; MOST_KINDS]>,
    /// The cards of each hand, if they are more than two. An outcome of its urn is then a place in this list.
    pub large_hands: Vec<u64>,
}

/// Urns of one size, one after another.
#[derive(Clone, Copy, Default)]
pub(super) struct UrnList {
    pub first_cell: u32,
    /// Each has two to this power of cells.
    pub cell_bits: u8,
}

/// The outcomes of its urns of hands are two bytes, which with its `offsets` added are the bits of two cards.
#[derive(Clone, Copy, Default)]
#[repr(C, align(8))]
pub(super) struct Kind {
    /// There is an urn for each key.
    pub first_cell: u32,
    /// For a card of a crowded rank, where the bits of that rank start. Otherwise 0.
    pub offsets: [u8; 2],
    pub cell_bits: u8,
    /// It has four bits for each of the kind's crowded ranks.
    last_key: u8,
}

impl Kind {
    fn new(counts: u64) -> Kind {
        let shifts = (0..64).step_by(4).filter(|shift| counts >> shift & NIBBLE != 0).collect_vec();
        let (offsets, last_key) = match shifts[..] {
            [] => ([0, 0], 0),
            [only] if counts >> only == 1 => ([only, 0], 0xf),
            [both] => ([both, both], 0xf),
            [low, high, ..] => ([low, high], 0xff),
        };
        Kind { offsets, last_key, ..Kind::default() }
    }

    /// The bits of its crowded ranks, side by side. `word` is a set of cards or a state.
    #[inline(always)]
    pub fn key(self, word: u64) -> u64 {
        let [low, high] = self.offsets.map(|offset| word >> (offset % 64));
        (low & NIBBLE | high << 4) & u64::from(self.last_key)
    }

    /// The outcome that stands for a hand of two cards.
    fn outcome(self, cards: u64, crowded: u64) -> u32 {
        let crowded_first = set_bits(cards & crowded).chain(set_bits(cards & !crowded));
        crowded_first
            .zip(self.offsets)
            .zip([0, 8])
            .map(|((bit, offset), byte)| (bit as u32 - u32::from(offset)) << byte)
            .sum()
    }
}

/// All that the urns of a kind depend on. Many kinds are alike in that, and share them.
#[derive(PartialEq, Eq, Hash)]
struct Blocking {
    hands: Vec<KeyedHand>,
    last_key: u64,
    /// The key of the cards that some seat can hold.
    held: u64,
}

#[derive(PartialEq, Eq, Hash)]
struct KeyedHand {
    key: u64,
    outcome: u32,
    weight: u64,
}

struct HandUrns {
    list: UrnList,
    /// By the key of a state, the most that the hands can weigh.
    bounds: Vec<u64>,
}

impl UrnList {
    /// The urns that are added next, with so many outcomes each.
    fn next_in(urns: &Urns, outcomes: usize) -> UrnList {
        UrnList { first_cell: urns.cells.len() as u32, cell_bits: outcomes.next_power_of_two().ilog2() as u8 }
    }
}

impl Blocking {
    fn add_urns(&self, urns: &mut Urns) -> HandUrns {
        let left = |taken: u64| self.hands.iter().map(move |hand| if hand.key & taken == 0 { hand.weight } else { 0 });
        let mut bounds = vec![0; self.last_key as usize + 1];
        for taken in (0..=self.last_key).filter(|taken| taken & !self.held == 0) {
            let bound = &mut bounds[counts(taken) as usize];
            *bound = left(taken).sum::<u64>().max(*bound);
        }
        let list = UrnList::next_in(urns, self.hands.len());
        let mut chances = Vec::new();
        for taken in 0..=self.last_key {
            chances.clear();
            chances.extend(
                self.hands.iter().zip(left(taken)).map(|(hand, weight)| Chance { outcome: hand.outcome, weight }),
            );
            // What the hands lack of the bound goes to one that is blocked, and so rejects the deal.
            if let Some(blocked) = chances.iter_mut().find(|chance| chance.weight == 0) {
                blocked.weight = bounds[counts(taken) as usize].saturating_sub(left(taken).sum());
            }
            urns.add(&chances);
        }
        HandUrns { list, bounds }
    }
}

struct Builder {
    crowding: Crowding,
    urns: Urns,
    hand_urns: FxHashMap<Blocking, HandUrns>,
    frame: BigUint,
    /// For each state after the seat in hand, the weight of the ways to go on, in units of the frame so far.
    ways: Vec<u64>,
}

/// A kind while its seat is built.
struct BoundedKind {
    kind: Kind,
    added: State,
    bounds: Vec<u64>,
}

impl Proposal {
    /// `None` if it shows that there is no deal. The weights of a range add up to less than 2^32.
    pub fn new(layout: &Layout) -> Option<Proposal> {
        let hands = layout.ranges.iter().map(|(_, range)| hands_of(range)).collect_vec();
        let crowding = Crowding::best(&hands);
        let ways = vec![1; crowding.states[hands.len()].len()];
        let mut builder =
            Builder { crowding, urns: Urns::default(), hand_urns: FxHashMap::default(), frame: BigUint::one(), ways };
        if builder.ways.is_empty() {
            return None;
        }
        let mut seats = hands.iter().enumerate().rev().map(|(at, hands)| builder.seat(at, hands)).collect_vec();
        seats.reverse();

        let mut places = vec![0; SHORT_TABLE];
        for (slot, place) in set_bits(layout.free.words()[0]).zip(0..) {
            places[bit_of(slot)] = place;
        }
        let Builder { urns, frame, ways, .. } = builder;
        (ways[0] > 0).then(|| Proposal { seats, urns, places: LookupTable::new(places), frame: frame * ways[0] })
    }

    /// Modelled nanoseconds.
    pub fn attempt_cost(&self) -> f64 {
        self.seats.iter().map(|seat| if seat.choices.is_some() { 2.0 * DRAW_COST } else { DRAW_COST }).sum()
    }
}

impl Builder {
    fn seat(&mut self, at: usize, hands: &[WeightedHand]) -> Seat {
        let cards = hands[0].cards.count_ones() as usize;
        let crowded = self.crowding.cards;
        let mut kinds = Vec::new();
        for added in self.crowding.kinds[at].clone() {
            let kind = Kind::new(added.counts);
            let keyed = |(hand, place): (&WeightedHand, u32)| {
                let outcome = if cards > 2 { place } else { kind.outcome(hand.cards, crowded) };
                KeyedHand { key: kind.key(hand.cards), outcome, weight: hand.weight }
            };
            let own = hands.iter().zip(0..).filter(|(hand, _)| counts(hand.cards & crowded) == added.counts);
            kinds.push(self.with_urns(kind, added, own.map(keyed).collect()));
        }
        let mut choices = None;
        if crowded == 0 {
            self.frame *= kinds[0].bounds[0];
        } else {
            choices = Some(self.add_choices(at, &kinds));
            // The last kind rejects the deal, as its hand has one card twice.
            let twice = KeyedHand { key: 0, outcome: 0, weight: 1 };
            kinds.push(self.with_urns(Kind::default(), State::default(), vec![twice]));
        }
        let kinds = Box::new(std::array::from_fn(|at| kinds[at.min(kinds.len() - 1)].kind));
        Seat { cards, choices, kinds, large_hands: hands.iter().filter(|_| cards > 2).map(|hand| hand.cards).collect() }
    }

    fn with_urns(&mut self, kind: Kind, added: State, hands: Vec<KeyedHand>) -> BoundedKind {
        let blocking = Blocking { hands, last_key: kind.last_key.into(), held: kind.key(self.crowding.held) };
        let urns = self.hand_urns.entry(blocking).or_insert_with_key(|own| own.add_urns(&mut self.urns));
        let UrnList { first_cell, cell_bits } = urns.list;
        BoundedKind { kind: Kind { first_cell, cell_bits, ..kind }, added, bounds: urns.bounds.clone() }
    }

    /// Adds the seat's urns of kinds, and replaces the ways to go on by those from before the seat.
    fn add_choices(&mut self, at: usize, kinds: &[BoundedKind]) -> UrnList {
        let next_places = self.crowding.places_of_states(at + 1);
        let rejection = Chance { outcome: kinds.len() as u32, weight: 0 };
        let mut chances = Vec::new();
        for state in &self.crowding.states[at] {
            for (BoundedKind { kind, added, bounds }, number) in kinds.iter().zip(0..) {
                // The bound is 0 if too few cards are left, and there is no next state then.
                let bound = bounds[kind.key(state.counts) as usize];
                let next = if bound == 0 { 0 } else { next_places[(state.number + added.number) as usize] };
                chances.push(Chance { outcome: next << 8 | number, weight: bound * self.ways[next as usize] });
            }
            chances.push(rejection);
        }

        let total = |chances: &[Chance]| chances.iter().map(|chance| chance.weight).sum::<u64>();
        let greatest = chances.chunks(kinds.len() + 1).map(total).max().unwrap_or(0);
        let unit = 1 << (u64::BITS - greatest.leading_zeros()).saturating_sub(WAYS_BITS);
        self.frame *= unit;
        self.ways.clear();
        let list = UrnList::next_in(&self.urns, kinds.len() + 1);
        for chances in chances.chunks_mut(kinds.len() + 1) {
            let rounded_up = total(chances).div_ceil(unit);
            chances[kinds.len()].weight = (rounded_up * unit).max(1) - total(chances);
            self.urns.add(chances);
            self.ways.push(rounded_up);
        }
        list
    }
}

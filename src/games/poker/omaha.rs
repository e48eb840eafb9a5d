//! Omaha after the flop. Few boards are left then, so every two cards are valued on each of them once, and a hand is
//! worth the best of its pairs.

use std::hash::{Hash, Hasher};
use std::sync::{Arc, Mutex, OnceLock, Weak};

use super::evaluator::{Evaluator, Flushes, HandValue};
use crate::base::vector::{Column, Level, ROWS};
use crate::cards::{HandRange, PLANE_BITS, RangeHand};

/// Room for every two of 64 slots.
const PAIRS: usize = 4 * ROWS;
const MOST_HOLE_CARDS: usize = 6;

/// Sets of cards are words here, as the deck is ordinary.
#[derive(Debug)]
pub struct KnownBoard {
    pub evaluator: Arc<Evaluator>,
    pub value: HandValue,
    deck: u64,
    known: u64,
    /// The cards still to come: two at most.
    to_come: usize,
    /// By the index of those cards, and of two hole cards. Empty where they cannot come.
    values: OnceLock<Vec<Vec<u16>>>,
}

/// Of two different slots, from their places.
#[inline(always)]
fn pair_index(low: u32, high: u32) -> usize {
    (high.wrapping_mul(high.wrapping_sub(1)) / 2).wrapping_add(low) as usize % PAIRS
}

/// Of none, one or two cards.
#[inline(always)]
fn board_index(cards: u64) -> usize {
    pair_index(cards.trailing_zeros() % 64, (cards | 1).ilog2() + 1)
}

impl KnownBoard {
    /// Equal boards share their table for as long as one is in use.
    pub fn new(evaluator: Arc<Evaluator>, value: HandValue, deck: u64, known: u64, to_come: usize) -> Arc<KnownBoard> {
        static IN_USE: Mutex<Vec<Weak<KnownBoard>>> = Mutex::new(Vec::new());
        let board = KnownBoard { evaluator, value, deck, known, to_come, values: OnceLock::new() };
        let mut in_use = IN_USE.lock().expect("no panic while the list is held");
        in_use.retain(|other| other.strong_count() > 0);
        in_use.iter().filter_map(Weak::upgrade).find(|other| **other == board).unwrap_or_else(|| {
            let board = Arc::new(board);
            in_use.push(Arc::downgrade(&board));
            board
        })
    }

    /// 0 if the board is not one of those that it knows.
    #[inline(always)]
    pub fn value_of(&self, mut hole: u64, board: u64) -> u16 {
        let pairs = &self.values.get_or_init(|| self.table())[board_index(board & !self.known)];
        let Ok(pairs) = <&[u16; PAIRS]>::try_from(&pairs[..]) else { return 0 };
        let mut earlier = [0; MOST_HOLE_CARDS];
        let mut best = 0;
        for nth in 0..MOST_HOLE_CARDS {
            if hole == 0 {
                break;
            }
            let card = hole.trailing_zeros();
            for &lower in &earlier[..nth] {
                best = best.max(pairs[pair_index(lower, card)]);
            }
            earlier[nth] = card;
            hole &= hole - 1;
        }
        best
    }

    #[cold]
    fn table(&self) -> Vec<Vec<u16>> {
        let mut holes = vec![RangeHand { slots: 0, weight: 1 }; PAIRS];
        HandRange::for_each_hand(self.deck, 2, &mut |two| {
            holes[pair_index(two.trailing_zeros(), two.ilog2())].slots = two
        });
        let suits =
            |holes: &[RangeHand]| [0, 1, 2, 3].map(|suit| Column(std::array::from_fn(|row| holes[row].plane(suit))));
        let holes: Vec<[Column<u16>; 4]> = holes.chunks(ROWS).map(suits).collect();

        let mut table = vec![Vec::new(); PAIRS];
        HandRange::for_each_hand(self.deck & !self.known, self.to_come, &mut |coming| {
            let mut best = vec![0; PAIRS];
            HandRange::for_each_hand(self.known | coming, 3, &mut |three| {
                for (holes, best) in holes.iter().zip(best.chunks_mut(ROWS)) {
                    self.raise(best, holes, three);
                }
            });
            table[board_index(coming)] = best;
        });
        table
    }

    /// Raises each of `best` to the value of its hole cards with these three.
    fn raise(&self, best: &mut [u16], holes: &[Column<u16>; 4], three: u64) {
        Level::current().run(
            #[inline(always)]
            || {
                let mut fives = holes.clone();
                for (suit, five) in fives.iter_mut().enumerate() {
                    five.iter_mut().for_each(|ranks| *ranks |= (three >> (suit * PLANE_BITS)) as u16);
                }
                let mut values = Column([0; ROWS]);
                self.evaluator.values(self.value, fives.each_ref(), Flushes::Counted, &mut values);
                best.iter_mut().zip(values.iter()).for_each(|(best, &value)| *best = value.max(*best));
            },
        );
    }

    fn identity(&self) -> impl Eq + Hash {
        (&self.evaluator, self.value, self.deck, self.known, self.to_come)
    }
}

impl PartialEq for KnownBoard {
    fn eq(&self, other: &KnownBoard) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for KnownBoard {}

impl Hash for KnownBoard {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.identity().hash(state);
    }
}

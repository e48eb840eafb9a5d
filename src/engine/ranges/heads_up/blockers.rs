//! Card removal by inclusion-exclusion.
//!
//! The villain's hands that share no card with a hand H of the hero are all of them, less those that hold one card of
//! H, plus those that hold two, and so on: the sum, over the subsets S of H, of (-1)^|S| times the hands that hold S.
//! So each subset gets a counter. A hand of the villain is added, with the sign, to the counters of its subsets, and a
//! hand of the hero adds up the counters of its own.
//!
//! Only subsets that both players have need a counter. Nor does a whole hand, if the hands are of one size: its term is
//! the one identical hand, and is added apart.

use itertools::{EitherOrBoth, Itertools};
use rustc_hash::FxHashMap;

use super::player::{HERO, VILLAIN};
use crate::cards::RangeHand;

/// The counter that fills up a list. Its sign is 0, so it stays empty.
const PADDING: u32 = 0;

pub struct Blockers {
    pub lists: [CounterLists; 2],
    /// For each counter.
    pub signs: Vec<i8>,
    pub identical: Vec<Identical>,
}

/// A hand that both players have.
pub struct Identical {
    pub slots: u64,
    /// The product of its two weights.
    pub weight: u64,
    /// Its index among the hands of each.
    pub hero: usize,
    pub villain: usize,
}

/// The counters of each hand of one player. They come in threes, which is all that a hand of two cards has.
#[derive(Default)]
pub struct CounterLists {
    counters: Vec<[u32; 3]>,
    /// Where each hand's list starts, and where the last ends.
    starts: Vec<u32>,
}

/// (-1)^|S|
pub fn sign(subset: u64) -> i8 {
    if subset.count_ones().is_multiple_of(2) { 1 } else { -1 }
}

impl Blockers {
    /// Each player's hands are in the order of their slots.
    pub fn new(hands: [&[RangeHand]; 2]) -> Blockers {
        let [hero_size, villain_size] = hands.map(|hands| hands.first().map(|hand| hand.slots.count_ones()));
        let subsets = |hand: &RangeHand| {
            let cards = hand.slots;
            let all = std::iter::successors(Some(cards), move |&subset| (subset != 0).then(|| (subset - 1) & cards));
            all.skip(usize::from(hero_size == villain_size))
        };
        // The hash favours the low half of a word.
        let key = |subset: u64| subset ^ subset >> 32;

        let (shorter, longer) =
            if hands[VILLAIN].len() < hands[HERO].len() { (VILLAIN, HERO) } else { (HERO, VILLAIN) };
        let mut counters: FxHashMap<u64, Option<u32>> =
            hands[shorter].iter().flat_map(subsets).map(|subset| (key(subset), None)).collect();
        let mut signs = vec![0];
        let mut lists: [CounterLists; 2] = Default::default();
        lists[longer] = CounterLists::new(hands[longer].iter().map(subsets), |subset| {
            let counter = counters.get_mut(&key(subset))?.get_or_insert_with(|| {
                signs.push(sign(subset));
                signs.len() as u32 - 1
            });
            Some(*counter)
        });
        lists[shorter] = CounterLists::new(hands[shorter].iter().map(subsets), |subset| counters[&key(subset)]);

        let [heroes, villains] = hands.map(|hands| hands.iter().enumerate());
        let merged = heroes.merge_join_by(villains, |(_, hero), (_, villain)| hero.slots.cmp(&villain.slots));
        let identical = merged.filter_map(EitherOrBoth::both).map(|((hero, own), (villain, other))| Identical {
            slots: own.slots,
            weight: own.weight * other.weight,
            hero,
            villain,
        });
        Blockers { lists, signs, identical: identical.collect() }
    }
}

impl CounterLists {
    fn new(
        subsets_of_hands: impl Iterator<Item = impl Iterator<Item = u64>>,
        mut counter_of: impl FnMut(u64) -> Option<u32>,
    ) -> CounterLists {
        let mut lists = CounterLists { counters: Vec::new(), starts: vec![0] };
        for subsets in subsets_of_hands {
            let mut counters = subsets.filter_map(&mut counter_of).fuse();
            while let Some(first) = counters.next() {
                lists.counters.push([first, counters.next().unwrap_or(PADDING), counters.next().unwrap_or(PADDING)]);
            }
            lists.starts.push(lists.counters.len() as u32);
        }
        lists
    }

    #[inline(always)]
    pub fn of(&self, hand: usize) -> &[[u32; 3]] {
        &self.counters[self.starts[hand] as usize..self.starts[hand + 1] as usize]
    }
}

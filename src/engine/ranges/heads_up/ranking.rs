//! One thread's work on a player's hands: it values them on a batch of boards, and ranks them on one board at a time.

use std::ops::Range;

use super::blockers::CounterLists;
use super::player::{Hands, Keys, Player};
use crate::engine::ranges::boards::Boards;
use crate::expr::columns::Machine;

/// With fewer hands, a comparison sort is quicker than a radix sort.
const FEWEST_FOR_RADIX: usize = 64;
/// The number of a bucket that has none.
const UNNUMBERED: u32 = u32::MAX;

/// A hand on a board.
#[derive(Clone, Copy, Default)]
#[repr(align(8))]
pub struct Ranked {
    pub value: u16,
    pub bucket: u16,
    /// Its index among the player's hands.
    hand: u32,
}

/// All that a sweep reads of a hand, in one place.
pub struct Entry<'a> {
    pub value: u16,
    /// That of its bucket.
    pub number: u32,
    pub weight: u64,
    pub counters: &'a [[u32; 3]],
}

pub struct Ranking<'a> {
    pub hands: &'a Hands,
    lists: &'a CounterLists,
    shift: u16,
    values: Keys<'a>,
    buckets: Keys<'a>,
    /// The hands that the board does not block.
    ranked: Vec<Ranked>,
    spare: Vec<Ranked>,
    pub entries: Vec<Entry<'a>>,
    /// Of many possible buckets, few may occur on any one board. So they are numbered as they are met.
    pub numbered_buckets: Vec<usize>,
    /// For each bucket.
    numbers: Vec<u32>,
}

impl<'a> Ranking<'a> {
    pub fn new(player: &'a Player, hands: &'a Hands, lists: &'a CounterLists) -> Ranking<'a> {
        Ranking {
            hands,
            lists,
            shift: player.shift,
            values: Keys::new(&player.value_program),
            buckets: Keys::new(&player.bucket_program),
            ranked: Vec::new(),
            spare: Vec::new(),
            entries: Vec::new(),
            numbered_buckets: Vec::new(),
            numbers: vec![UNNUMBERED; player.buckets],
        }
    }

    /// The batch is these rows of `walked`.
    pub fn value_batch(&mut self, boards: &Boards, walked: &Machine, rows: Range<usize>) {
        if self.hands.fixed_buckets.is_none() {
            self.buckets.compute(self.hands, boards, walked, rows.clone());
        }
        self.values.compute(self.hands, boards, walked, rows);
    }

    /// Gives a hand on one board of the batch, by its index. That means nothing if the board blocks it.
    #[inline(always)]
    pub fn on_board(&self, board: usize) -> impl Fn(usize) -> Ranked {
        let (start, count, shift) = (board * self.hands.all().len(), self.hands.all().len(), self.shift);
        let values = &self.values.keys[start..][..count];
        let buckets = &self.hands.fixed_buckets.as_deref().unwrap_or_else(|| &self.buckets.keys[start..])[..count];
        move |hand| Ranked { value: values[hand].wrapping_add(shift), bucket: buckets[hand], hand: hand as u32 }
    }

    /// Lists the hands that are not blocked on one board of the batch, which has these `cards`.
    pub fn list(&mut self, board: usize, cards: u64) {
        let mut live = std::mem::take(&mut self.ranked);
        live.resize(self.hands.all().len(), Ranked::default());
        let mut count = 0;
        for (hand, ranked) in self.hands.all().iter().zip((0..).map(self.on_board(board))) {
            // The next hand takes the place of a blocked one, which saves a branch.
            live[count] = ranked;
            count += usize::from(hand.slots & cards == 0);
        }
        live.truncate(count);
        self.ranked = live;
    }

    /// Lowest first, by a radix sort on the low byte and then on the high one.
    pub fn sort(&mut self) {
        if self.ranked.len() < FEWEST_FOR_RADIX {
            return self.ranked.sort_unstable_by_key(|hand| hand.value);
        }
        let mut sizes = [[0u32; 256]; 2];
        for hand in &self.ranked {
            let [low, high] = hand.value.to_le_bytes();
            sizes[0][usize::from(low)] += 1;
            sizes[1][usize::from(high)] += 1;
        }
        self.spare.resize(self.ranked.len(), Ranked::default());
        for (byte, starts) in sizes.iter_mut().enumerate() {
            let mut total = 0;
            for start in starts.iter_mut() {
                total += std::mem::replace(start, total);
            }
            let sorted = &mut self.spare[..];
            for &hand in &self.ranked {
                let start = &mut starts[usize::from(hand.value.to_le_bytes()[byte])];
                sorted[*start as usize] = hand;
                *start += 1;
            }
            std::mem::swap(&mut self.ranked, &mut self.spare);
        }
    }

    /// Makes an entry of each listed hand, in their order. A bucket that has no number gets the next.
    pub fn make_entries(&mut self) {
        let (hands, lists, numbers) = (self.hands.all(), self.lists, &mut self.numbers[..]);
        self.entries.clear();
        self.entries.extend(self.ranked.iter().map(|&Ranked { value, bucket, hand }| {
            let number = &mut numbers[usize::from(bucket)];
            if *number == UNNUMBERED {
                *number = self.numbered_buckets.len() as u32;
                self.numbered_buckets.push(bucket.into());
            }
            Entry { value, number: *number, weight: hands[hand as usize].weight, counters: lists.of(hand as usize) }
        }));
    }

    pub fn forget_numbers(&mut self) {
        for bucket in self.numbered_buckets.drain(..) {
            self.numbers[bucket] = UNNUMBERED;
        }
    }

    /// That of the hand's bucket.
    #[inline(always)]
    pub fn number(&self, hand: Ranked) -> usize {
        self.numbers[usize::from(hand.bucket)] as usize
    }
}

//! Counts the pairs of hands on one board at a time, in a time that grows with the hands and not with the pairs.
//!
//! It goes up through the values. The villain's hands that it has passed are in the counters of [`Blockers`], so a hand
//! of the hero finds there those that it beats and can be dealt against.

use super::blockers::{Blockers, sign};
use super::counts::{Counts, PairCounter, Villains};
use super::plan::HeadsUp;
use super::player::{HERO, Hands, VILLAIN};
use super::ranking::{Entry, Ranking};
use crate::base::vector::ROWS;
use crate::engine::ranges::count::Count;
use crate::expr::columns::Machine;

/// Boards are valued in batches, on which a player has about so many hands in all.
const BATCH_HANDS: usize = 32 * ROWS;

/// A vector holds `LANES` counts.
pub struct Sweep<'a, C, const LANES: usize> {
    plan: &'a HeadsUp,
    blockers: &'a Blockers,
    hero: Ranking<'a>,
    villain: Ranking<'a>,
    /// The length of a line, which has an entry for each numbered bucket of the villain: 1, or whole vectors.
    width: usize,
    /// A line for each counter.
    counters: Vec<C>,
    /// The counts since the last flush: for each numbered bucket of the hero, a line for each of [`Villains`].
    sums: Vec<C>,
    /// The weight of the boards in the sums, and the most that they can take.
    boards: u64,
    most_boards: u64,
}

#[derive(Clone, Copy)]
struct Board {
    /// Its index in the batch.
    at: usize,
    cards: u64,
    weight: u64,
}

impl<'a, C: Count, const LANES: usize> Sweep<'a, C, LANES> {
    /// No count on one board exceeds `greatest_count`.
    pub fn new(plan: &'a HeadsUp, hands: &'a [Hands; 2], blockers: &'a Blockers, greatest_count: u64) -> Self {
        let [hero, villain] =
            [HERO, VILLAIN].map(|player| Ranking::new(&plan.players[player], &hands[player], &blockers.lists[player]));
        let most_boards = C::MOST / greatest_count.max(1);
        Sweep { plan, blockers, hero, villain, width: 1, counters: vec![], sums: vec![], boards: 0, most_boards }
    }

    /// Ranks the hands on a board, and readies empty counters and sums that can take it.
    fn prepare(&mut self, board: Board, counts: &mut Counts) {
        for ranking in [&mut self.hero, &mut self.villain] {
            ranking.list(board.at, board.cards);
            if self.plan.compares_values() {
                ranking.sort();
            }
        }
        self.villain.make_entries();
        if self.villain.numbered_buckets.len() > self.width || self.boards + board.weight > self.most_boards {
            self.flush(counts);
            self.villain.make_entries();
        }
        if self.villain.numbered_buckets.len() > self.width {
            self.width = self.villain.numbered_buckets.len().next_multiple_of(LANES);
        }
        self.hero.make_entries();
        self.boards += board.weight;
        self.sums.resize(self.hero.numbered_buckets.len() * 3 * self.width, C::default());
        self.counters.clear();
        self.counters.resize(self.blockers.signs.len() * self.width, C::default());
    }

    #[inline(always)]
    fn sweep(&mut self, board: Board) {
        let mut pass = Pass::<C, LANES> {
            ahead: &self.villain.entries,
            signs: &self.blockers.signs,
            width: self.width,
            counters: &mut self.counters,
            sums: &mut self.sums,
            board_weight: board.weight,
        };
        // If no values are compared, every pair may as well count as a loss.
        let compares_values = self.plan.compares_values();
        if compares_values {
            for tied in self.hero.entries.chunk_by(|a, b| a.value == b.value) {
                pass.count(tied, Villains::Beaten, tied[0].value);
                pass.count(tied, Villains::BeatenOrTied, tied[0].value);
            }
        }
        pass.count(&self.hero.entries, Villains::All, 0);
        match compares_values {
            true => self.count_identical(&Villains::EACH, board),
            false => self.count_identical(&[Villains::All], board),
        }
    }

    /// Adds the terms of inclusion-exclusion that have no counter.
    #[inline(always)]
    fn count_identical(&mut self, each: &[Villains], board: Board) {
        let (hero_at, villain_at) = (self.hero.on_board(board.at), self.villain.on_board(board.at));
        let (sums, width) = (&mut self.sums[..], self.width);
        for identical in self.blockers.identical.iter().filter(|identical| identical.slots & board.cards == 0) {
            let (hero, villain) = (hero_at(identical.hero), villain_at(identical.villain));
            let term = C::of(board.weight) * C::of(identical.weight) * C::of(sign(identical.slots) as u64);
            let first = 3 * self.hero.number(hero) * width + self.villain.number(villain);
            for &against in each {
                let sum = &mut sums[first + against as usize * width];
                *sum = *sum + term * C::of((villain.value < against.limit(hero.value)).into());
            }
        }
    }
}

impl<C: Count, const LANES: usize> PairCounter for Sweep<'_, C, LANES> {
    fn count(&mut self, walked: &Machine, weights: &[u64], counts: &mut Counts) {
        let boards = &self.plan.boards;
        let column = boards.column(walked, walked.live());
        let batch_size = BATCH_HANDS.div_ceil(self.hero.hands.all().len().max(self.villain.hands.all().len()));
        for first in (0..weights.len()).step_by(batch_size) {
            let rows = first..weights.len().min(first + batch_size);
            self.hero.value_batch(boards, walked, rows.clone());
            self.villain.value_batch(boards, walked, rows.clone());
            for row in rows {
                let board = Board { at: row - first, cards: column.cards(row), weight: weights[row] };
                self.prepare(board, counts);
                walked.level().run(
                    #[inline(always)]
                    || self.sweep(board),
                );
            }
        }
    }

    fn flush(&mut self, counts: &mut Counts) {
        for (&hero_bucket, lines) in self.hero.numbered_buckets.iter().zip(self.sums.chunks(3 * self.width)) {
            for (against, sums) in Villains::EACH.into_iter().zip(lines.chunks(self.width)) {
                let line = counts.line(hero_bucket, against);
                for (&villain_bucket, sum) in self.villain.numbered_buckets.iter().zip(sums) {
                    line[villain_bucket] += sum.get();
                }
            }
        }
        self.hero.forget_numbers();
        self.villain.forget_numbers();
        self.sums.clear();
        self.boards = 0;
    }
}

/// The way up through the values on one board.
struct Pass<'a, C, const LANES: usize> {
    /// The villain's hands that are not in the counters yet.
    ahead: &'a [Entry<'a>],
    signs: &'a [i8],
    width: usize,
    counters: &'a mut [C],
    sums: &'a mut [C],
    board_weight: u64,
}

impl<C: Count, const LANES: usize> Pass<'_, C, LANES> {
    /// Counts these of the villain's hands against the `heroes`, which have the `value` if that matters.
    #[inline(always)]
    fn count(&mut self, heroes: &[Entry], against: Villains, value: u16) {
        while let Some(villain) = self.ahead.first().filter(|villain| villain.value < against.limit(value)) {
            self.add_to_counters(villain);
            self.ahead = &self.ahead[1..];
        }
        for hero in heroes {
            self.read_counters(hero, against);
        }
    }

    #[inline(always)]
    fn add_to_counters(&mut self, villain: &Entry) {
        let (weight, number) = (C::of(villain.weight), villain.number as usize);
        for &three in villain.counters {
            for counter in three {
                let sum = &mut self.counters[counter as usize * self.width + number];
                *sum = *sum + weight * C::of(self.signs[counter as usize] as u64);
            }
        }
    }

    /// Adds to the sums the hands in the counters that the hero's does not block.
    #[inline(always)]
    fn read_counters(&mut self, hero: &Entry, against: Villains) {
        let weight = C::of(self.board_weight * hero.weight);
        let line = 3 * hero.number as usize + against as usize;
        if self.width == 1 {
            let mut unblocked = C::default();
            for &[a, b, c] in hero.counters {
                unblocked =
                    unblocked + self.counters[a as usize] + self.counters[b as usize] + self.counters[c as usize];
            }
            self.sums[line] = self.sums[line] + weight * unblocked;
            return;
        }
        let sums = self.sums[line * self.width..][..self.width].as_chunks_mut::<LANES>().0;
        let vectors =
            |counter: u32| self.counters[counter as usize * self.width..][..self.width].as_chunks::<LANES>().0;
        for &[a, b, c] in hero.counters {
            for (((sums, &a), &b), &c) in sums.iter_mut().zip(vectors(a)).zip(vectors(b)).zip(vectors(c)) {
                let mut own = *sums;
                for lane in 0..LANES {
                    own[lane] = own[lane] + weight * (a[lane] + b[lane] + c[lane]);
                }
                *sums = own;
            }
        }
    }
}

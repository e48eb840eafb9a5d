//! The objective, summed over the draws to each set of kept cards.

use std::sync::atomic::Ordering;

use itertools::Itertools;

use super::Keeps;
use crate::base::bits::set_bits;
use crate::engine::stages::meter::{Eagerness, Meter};
use crate::engine::stages::state::{BATCH_BRANCHES, Frame, Frames, Move, Permutation, RowSet, Rows, SuitGroup};
use crate::engine::stages::tail::subset_index::{LARGEST_SUBSET, SubsetIndex, choose, subsets};

/// The most sets that a table has draws for.
const MOST_SETS: f64 = 3e6;
/// Rough nanoseconds for one option without a table.
const PLAIN_OPTION_COST: f64 = 250.0;

/// How many cards are drawn.
#[derive(Clone, Copy, PartialEq)]
pub enum Draw {
    /// As many as make a hand of this size.
    UpTo(usize),
    /// One, to this many kept cards.
    OneTo(usize),
}

pub struct Table {
    pub draw: Draw,
    pub index: SubsetIndex,
    /// For each set that lacks at least one card: the objective summed over all the ways to fill it up from the pack.
    pub sums: Vec<i64>,
    /// For each set that lacks one card, in the same order: where it is in `by_card`, with its suits renamed.
    places: Vec<Place>,
    /// The objective after each last card.
    by_card: Vec<[i32; 64]>,
}

#[derive(Clone, Copy)]
struct Place {
    class: u32,
    renaming: Permutation,
}

impl Keeps {
    /// The numbers of cards that may be kept.
    fn sizes(&self, setting: &[u64]) -> std::ops::RangeInclusive<usize> {
        self.size.map_or(0..=setting[self.hand] as usize, |size| setting[size] as usize..=setting[size] as usize)
    }

    /// The states at the start of the draw, after each of these sets is kept.
    fn after_keeping(&self, frames: &Frames, setting: &[u64], kept: impl Iterator<Item = u64>, meter: &Meter) -> Rows {
        let choice = frames.at(self.step);
        let mut rows = Rows::new(setting.len());
        for cards in kept {
            let row = rows.push(setting);
            row[self.hand] = 0;
            choice.take_all(row, cards);
        }
        choice.leave(&rows, meter)
    }

    pub(super) fn draw_in(&self, frames: &Frames, setting: &[u64], meter: &Meter) -> Option<Draw> {
        let (last, sizes) = (frames.at(self.step + 1), self.sizes(setting));
        let Move::Draw { left } = last.action else { return None };
        if setting[self.hand] as usize > LARGEST_SUBSET || *sizes.end() > setting[self.hand] as usize {
            return None;
        }
        let any_cards = |size: usize| set_bits(self.cards).take(size).map(|slot| 1 << slot).sum();
        let rows = self.after_keeping(frames, setting, sizes.clone().map(any_cards), meter);
        last.check_faults(&rows).ok()?;
        let whole =
            sizes.clone().zip(rows.iter()).map(|(kept, row)| kept + row[left] as usize).all_equal_value().ok()?;
        let draw = match self.reads_the_union {
            true => Draw::UpTo(whole),
            false => {
                (*sizes.start() + 1 == whole && sizes.start() == sizes.end()).then_some(Draw::OneTo(*sizes.start()))?
            }
        };
        ((1..=LARGEST_SUBSET).contains(&whole) && self.sets(draw) <= MOST_SETS).then_some(draw)
    }

    pub(super) fn sets(&self, draw: Draw) -> f64 {
        choose(self.cards.count_ones() as usize, draw.all_but_one())
    }

    fn suits(&self, choice: &Frame, setting: &[u64]) -> SuitGroup {
        let sets = self.read.iter().filter(|&&word| word < choice.layout.sets).map(|&word| setting[word]);
        choice.suits.fixing(&sets.chain([self.cards, self.pack]).collect_vec())
    }

    pub(super) fn table_cost(&self, frames: &Frames, setting: &[u64], draw: Draw) -> f64 {
        let classes = self.sets(draw) / self.suits(frames.at(self.step), setting).size() as f64;
        let by_card = frames.at(self.step + 1).leaving_cost() + 6.0;
        50.0 * self.sets(draw) + 1.4 * classes * f64::from(self.cards.count_ones()) * by_card
    }

    pub(super) fn pays(&self, frames: &Frames, setting: &[u64], draw: Draw, states: f64, meter: &Meter) -> bool {
        let options: f64 = self.sizes(setting).map(|size| choose(setting[self.hand] as usize, size)).sum();
        // To keep nothing takes all the draws anyway.
        let needs_all = self.size.is_none() && !frames.at(self.step + 1).lumps.has_any();
        let is_eager = meter.resources.eagerness == Eagerness::AlwaysTables;
        is_eager || needs_all || states * options * PLAIN_OPTION_COST > self.table_cost(frames, setting, draw)
    }

    /// `None` if some draw goes wrong. It may be one that no state can make, which working out the states will tell.
    pub(super) fn table(&self, frames: &Frames, setting: &[u64], draw: Draw, meter: &Meter) -> Option<Table> {
        let size = draw.all_but_one();
        let index = SubsetIndex::new(self.cards, size);
        let suits = self.suits(frames.at(self.step), setting);
        let sets = subsets(self.cards, size);
        let mut classes = RowSet::new(1);
        let mut places = vec![Place { class: 0, renaming: Permutation::IDENTITY }; sets.len()];
        for &set in &sets {
            let renaming = suits.normalising(set);
            places[index.of(set) - index.below(size)] =
                Place { class: classes.insert(&[renaming.of(set)]) as u32, renaming };
        }
        let by_card = self.by_card(frames, setting, classes.rows().words(), meter)?;

        let total_of =
            |(&set, scores): (&u64, &[i32; 64])| set_bits(self.pack & !set).map(|slot| i64::from(scores[slot])).sum();
        let totals: Vec<i64> = classes.rows().words().iter().zip(&by_card).map(total_of).collect();
        let mut sums = vec![0; index.below(size)];
        sums.extend(places.iter().map(|place| totals[place.class as usize]));
        // A way to fill a set up is counted once for each card that it adds.
        for smaller in (0..size).rev().filter(|_| draw == Draw::UpTo(size + 1)) {
            for set in subsets(self.cards, smaller + 1) {
                let sum = sums[index.of(set)];
                set_bits(set & self.pack).for_each(|slot| sums[index.of(set ^ 1 << slot)] += sum);
            }
            sums[index.below(smaller)..index.below(smaller + 1)]
                .iter_mut()
                .for_each(|sum| *sum /= (size + 1 - smaller) as i64);
        }
        meter.add(50.0 * sets.len() as f64);
        self.bytes.fetch_add(8 * sums.len() + size_of_val(&places[..]) + size_of_val(&by_card[..]), Ordering::Relaxed);
        Some(Table { draw, index, sums, places, by_card })
    }

    fn by_card(&self, frames: &Frames, setting: &[u64], sets: &[u64], meter: &Meter) -> Option<Vec<[i32; 64]>> {
        let last = frames.at(self.step + 1);
        let mut by_card = Vec::with_capacity(sets.len());
        for sets in sets.chunks(BATCH_BRANCHES / 64) {
            let starts = self.after_keeping(frames, setting, sets.iter().copied(), meter);
            let mut drawn = Rows::new(starts.width());
            for (row, set) in starts.iter().zip(sets) {
                set_bits(self.cards & !set).for_each(|slot| last.take_all(drawn.push(row), 1 << slot));
            }
            meter.add(6.0 * drawn.len() as f64);
            let ends = last.leave(&drawn, meter);
            let mut ends = ends.iter();
            for set in sets {
                let mut scores = [0; 64];
                for (slot, end) in set_bits(self.cards & !set).zip(&mut ends) {
                    scores[slot] = (self.sign * self.score.of(end)?).try_into().ok()?;
                }
                by_card.push(scores);
            }
        }
        Some(by_card)
    }
}

impl Draw {
    /// The cards of a hand that lacks only its last.
    pub fn all_but_one(self) -> usize {
        match self {
            Draw::UpTo(whole) => whole - 1,
            Draw::OneTo(kept) => kept,
        }
    }
}

impl Table {
    /// The objective if the set with this number, which lacks one card, gets the card in `slot`.
    #[inline]
    pub fn with_card(&self, number: usize, slot: usize) -> i64 {
        let place = self.places[number - self.index.below(self.draw.all_but_one())];
        self.by_card[place.class as usize][place.renaming.of(1 << slot).trailing_zeros() as usize % 64].into()
    }

    /// The objective summed over the ways to fill `set` up to `whole` cards with none of the `blockers`.
    pub fn sum_avoiding(&self, set: u64, blockers: u64, whole: usize) -> i64 {
        let size = set.count_ones() as usize;
        if size >= whole {
            let top = set.ilog2() as usize;
            return if size == whole { self.with_card(self.index.of(set ^ 1 << top), top) } else { 0 };
        }
        // The ways that have a blocker are counted under the lowest one that they have.
        let with = |slot: usize| self.sum_avoiding(set | 1 << slot, blockers & ((1 << slot) - 1), whole);
        self.sums[self.index.of(set)] - set_bits(blockers).map(with).sum::<i64>()
    }
}

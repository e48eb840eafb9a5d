//! Weighs all the options of one hand at once.

use num_integer::Integer;
use smallvec::SmallVec;

use super::Keeps;
use super::table::{Draw, Table};
use crate::base::bits::set_bits;
use crate::engine::stages::tail::subset_index::{LARGEST_SUBSET, choose, size_at};

/// The options of one state. That at place `n` keeps the cards of the hand at the bits of `n`.
pub struct Options {
    /// More is better. One that is not on offer has the least.
    pub worths: Vec<i64>,
    numbers: Vec<u32>,
    /// For each number of kept cards, what brings its sum over the denominator.
    factors: [i64; LARGEST_SUBSET + 1],
    pub denominator: i64,
    /// The cards left to draw from, for which those two hold.
    available: usize,
}

impl Options {
    pub fn blank() -> Options {
        let numbers = vec![0; 1 << LARGEST_SUBSET];
        Options { worths: Vec::new(), numbers, factors: [0; LARGEST_SUBSET + 1], denominator: 1, available: 0 }
    }
}

impl Keeps {
    /// `None` if the row is not of the expected kind.
    #[inline]
    pub(super) fn weigh(&self, table: &Table, row: &[u64], options: &mut Options) -> Option<()> {
        let (hand, gone) = (row[self.hand], row[self.barred] & self.pack);
        let (count, others) = (hand.count_ones() as usize, gone & !hand);
        let size = self.size.map(|offset| row[offset] as usize);
        if hand & self.pack & !gone != 0 {
            return None;
        }
        let available = (self.pack & !gone).count_ones() as usize;
        if available != options.available || available == 0 {
            self.find_factors(table.draw, size.map_or(0..=count, |size| size..=size), available, options)?;
        }
        table.index.of_subsets(hand, count, &mut options.numbers);
        options.worths.clear();
        options.worths.resize(1 << count, i64::MIN);
        let hand_slots: SmallVec<[usize; LARGEST_SUBSET]> = set_bits(hand).collect();
        let cards_at = |place: usize| set_bits(place as u64).map(|nth| 1 << hand_slots[nth]).sum::<u64>();

        let Draw::UpTo(whole) = table.draw else {
            for place in (0..1 << count).filter(|&place| size_at(place) == table.draw.all_but_one()) {
                let number = options.numbers[place] as usize;
                let blockers = set_bits(gone & !cards_at(place));
                let blocked: i64 = blockers.map(|slot| table.with_card(number, slot)).sum();
                options.worths[place] = table.sums[number] - blocked;
            }
            return Some(());
        };
        if others.count_ones() as usize + count > LARGEST_SUBSET {
            return None;
        }
        for (place, total) in options.worths.iter_mut().enumerate() {
            *total = match size_at(place) {
                _ if others != 0 => table.sum_avoiding(cards_at(place), others, whole),
                kept if kept < whole => table.sums[options.numbers[place] as usize],
                kept if kept == whole => {
                    table.with_card(options.numbers[place] as usize, hand_slots[place.ilog2() as usize])
                }
                _ => 0,
            };
        }
        // For one card of the hand after another: an option without it loses the draws that have it.
        for (nth, _) in hand_slots.iter().enumerate().filter(|(_, slot)| self.pack >> **slot & 1 == 1) {
            for block in options.worths.chunks_exact_mut(2 << nth) {
                let (without, with) = block.split_at_mut(1 << nth);
                without.iter_mut().zip(with).for_each(|(without, with)| *without = without.wrapping_sub(*with));
            }
        }
        for (place, worth) in options.worths.iter_mut().enumerate() {
            let factor = options.factors[size_at(place)];
            *worth = if factor == 0 { i64::MIN } else { worth.wrapping_mul(factor) };
        }
        Some(())
    }

    /// The mean of an option is its total over the number of its draws. The denominator is a multiple of all those.
    fn find_factors(
        &self,
        draw: Draw,
        sizes: std::ops::RangeInclusive<usize>,
        available: usize,
        options: &mut Options,
    ) -> Option<()> {
        let draws_after = |kept: usize| choose(available, draw.all_but_one() + 1 - kept) as i64;
        let denominator =
            sizes.clone().map(|kept| i128::from(draws_after(kept))).fold(1, |multiple, draws| draws.lcm(&multiple));
        let most_terms = denominator as f64 + self.sets(draw) * 64.0 * f64::from(1 << LARGEST_SUBSET);
        if denominator == 0 || !self.score.can_add_up(most_terms) {
            return None;
        }
        options.denominator = denominator.try_into().ok()?;
        sizes.for_each(|kept| options.factors[kept] = options.denominator / draws_after(kept));
        options.available = available;
        Some(())
    }
}

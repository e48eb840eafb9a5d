//! Numbers the small subsets of some cards without gaps, in the combinatorial number system.

use crate::base::bits::set_bits;
use crate::cards::HandRange;

pub const LARGEST_SUBSET: usize = 10;

/// The empty set is 0, then come the sets of one card, and so on.
pub struct SubsetIndex {
    /// What the nth lowest card of a set adds to its number, by the card's slot.
    terms: [[u32; 64]; LARGEST_SUBSET + 1],
    /// The number of the first set of each size.
    starts: [usize; LARGEST_SUBSET + 2],
}

/// The ways to choose `size` of `count`, roughly if they are very many.
pub fn choose(count: usize, size: usize) -> f64 {
    (0..size).fold(1.0, |ways, taken| ways * count.saturating_sub(taken) as f64 / (taken + 1) as f64)
}

/// Every set of `size` of the cards.
pub fn subsets(cards: u64, size: usize) -> Vec<u64> {
    let mut subsets = Vec::new();
    HandRange::for_each_hand(cards, size, &mut |subset| subsets.push(subset));
    subsets
}

impl SubsetIndex {
    /// For the subsets of up to `most` of the cards.
    pub fn new(cards: u64, most: usize) -> SubsetIndex {
        let mut index = SubsetIndex { terms: [[0; 64]; LARGEST_SUBSET + 1], starts: [0; LARGEST_SUBSET + 2] };
        for size in 0..=most {
            index.starts[size + 1] = index.starts[size] + choose(cards.count_ones() as usize, size) as usize;
        }
        for size in 1..=most {
            for (lower_cards, slot) in set_bits(cards).enumerate() {
                let to_its_size = index.starts[size] - index.starts[size - 1];
                index.terms[size][slot] = (to_its_size + choose(lower_cards, size) as usize) as u32;
            }
        }
        index
    }

    /// The number of the sets that have fewer cards than `size`.
    pub fn below(&self, size: usize) -> usize {
        self.starts[size]
    }

    #[inline(always)]
    pub fn of(&self, cards: u64) -> usize {
        set_bits(cards).zip(&self.terms[1..]).map(|(slot, terms)| terms[slot] as usize).sum()
    }

    /// Writes the number of each subset of `count` cards. That at place `n` has the cards at the bits of `n`. A subset
    /// that is too large gets the number of its lowest cards.
    #[inline(always)]
    pub fn of_subsets(&self, cards: u64, count: usize, numbers: &mut [u32]) {
        numbers[0] = 0;
        let mut rest = cards;
        for nth in 0..count {
            let slot = rest.trailing_zeros() as usize % 64;
            rest &= rest.wrapping_sub(1);
            for lower in 0..1usize << nth {
                numbers[(1 << nth) + lower] = numbers[lower] + self.terms[size_at(lower) + 1][slot];
            }
        }
    }
}

/// The number of bits in a place among the subsets. Not every processor has an instruction for it.
#[inline(always)]
pub fn size_at(place: usize) -> usize {
    const SIZES: [u8; 1 << LARGEST_SUBSET] = {
        let mut sizes = [0; 1 << LARGEST_SUBSET];
        let mut place = 1;
        while place < sizes.len() {
            sizes[place] = sizes[place / 2] + (place % 2) as u8;
            place += 1;
        }
        sizes
    };
    SIZES[place % SIZES.len()].into()
}

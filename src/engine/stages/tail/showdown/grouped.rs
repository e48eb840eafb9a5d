//! Items sorted by small keys, with a counting sort that touches only the keys that occur.

use std::ops::Range;

use crate::base::bits::set_bits;

#[derive(Default)]
pub struct Grouped<T> {
    pub unsorted: Vec<T>,
    /// One for each of those.
    pub keys: Vec<u32>,
    pub items: Vec<T>,
    /// In the order of their keys.
    pub groups: Vec<Group>,
    /// By key. Between two sorts they are all zero.
    sizes: Vec<u32>,
    /// A bit for each key.
    occurring: Vec<u64>,
}

#[derive(Clone)]
pub struct Group {
    pub key: u32,
    pub items: Range<usize>,
}

impl<T: Copy + Default> Grouped<T> {
    pub fn clear(&mut self) {
        self.unsorted.clear();
        self.keys.clear();
    }

    /// All keys are below `bound`.
    pub fn sort(&mut self, bound: usize) {
        let (unsorted, keys) = (std::mem::take(&mut self.unsorted), std::mem::take(&mut self.keys));
        self.sort_these(&unsorted, &keys, bound);
        (self.unsorted, self.keys) = (unsorted, keys);
    }

    /// The same for items that it does not hold.
    pub fn sort_these(&mut self, unsorted: &[T], keys: &[u32], bound: usize) {
        self.sizes.resize(bound.max(self.sizes.len()), 0);
        self.occurring.resize(self.sizes.len().div_ceil(64), 0);
        let (sizes, occurring) = (&mut self.sizes[..], &mut self.occurring[..]);
        for key in keys.iter().map(|&key| key as usize) {
            sizes[key] += 1;
            occurring[key / 64] |= 1 << (key % 64);
        }

        self.groups.clear();
        let mut start = 0;
        for (nth, word) in occurring.iter_mut().enumerate() {
            for key in set_bits(std::mem::take(word)).map(|bit| 64 * nth + bit) {
                let size = std::mem::replace(&mut sizes[key], start as u32) as usize;
                self.groups.push(Group { key: key as u32, items: start..start + size });
                start += size;
            }
        }

        self.items.resize(keys.len(), T::default());
        let items = &mut self.items[..];
        for (&key, &item) in keys.iter().zip(unsorted) {
            let next = &mut sizes[key as usize];
            items[*next as usize] = item;
            *next += 1;
        }
        self.groups.iter().for_each(|group| sizes[group.key as usize] = 0);
    }
}

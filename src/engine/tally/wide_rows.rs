//! Counts rows of outputs that have too many possible values for an array.
//!
//! A row's numbers are first packed into as few words as their grids allow, a whole column at a time.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::Weight;
use crate::base::vector::{Column, ROWS};
use crate::expr::columns::{Machine, Readout};

/// Where one number of a row is packed.
#[derive(Clone, Copy)]
struct Field {
    word: usize,
    shift: u32,
    mask: u64,
    /// The lowest numerator of its grid, which is packed as 0.
    low: i64,
}

pub struct WideRows<W> {
    fields: Vec<Field>,
    /// The machine's rows, word by word.
    packed: Vec<Column<u64>>,
    /// The different rows, one after another in the order in which they were met.
    rows: Vec<u64>,
    counts: Vec<W>,
    /// Places among those.
    index: HashTable<u32>,
}

fn hash_of(words: impl Iterator<Item = u64>) -> u64 {
    words.fold(0, |hash, word| FxBuildHasher.hash_one(hash ^ word))
}

impl<W: Weight> WideRows<W> {
    pub fn new(readout: &Readout) -> WideRows<W> {
        let (mut fields, mut word, mut shift) = (Vec::new(), 0, 0);
        for grid in readout.grids() {
            let bits = u64::BITS - grid.high.abs_diff(grid.low).max(1).leading_zeros();
            if shift + bits > u64::BITS {
                (word, shift) = (word + 1, 0);
            }
            fields.push(Field { word, shift, mask: u64::MAX >> (u64::BITS - bits), low: grid.low });
            shift += bits;
        }
        let packed = vec![Column([0; ROWS]); word + 1];
        WideRows { fields, packed, rows: Vec::new(), counts: Vec::new(), index: HashTable::new() }
    }

    pub fn len(&self) -> usize {
        self.counts.len()
    }

    /// Adds these rows of the machine, each with its weight.
    pub fn add<'a>(&mut self, machine: &Machine, readout: &Readout, rows: impl Iterator<Item = (usize, &'a W)>) {
        self.pack(machine, readout);
        let width = self.packed.len();
        for (row, weight) in rows {
            let words = || self.packed.iter().map(|column| column[row]);
            let hash = hash_of(words());
            let stored = |at: &u32| self.rows[*at as usize * width..][..width].iter().copied();
            match self.index.find(hash, |at| stored(at).zip(words()).all(|(own, other)| own == other)) {
                Some(&at) => self.counts[at as usize].increase(weight),
                None => {
                    self.index.insert_unique(hash, self.counts.len() as u32, |at| hash_of(stored(at)));
                    self.rows.extend(words());
                    self.counts.push(weight.clone());
                }
            }
        }
    }

    fn pack(&mut self, machine: &Machine, readout: &Readout) {
        machine.level().run(
            #[inline(always)]
            || {
                self.packed.iter_mut().for_each(|words| words.fill(0));
                for (field, numerators) in self.fields.iter().zip(machine.numerators(readout)) {
                    for (word, numerator) in self.packed[field.word].iter_mut().zip(numerators.iter()) {
                        *word |= (numerator.wrapping_sub(field.low) as u64) << (field.shift % u64::BITS);
                    }
                }
            },
        );
    }

    /// Empties it into `sink`, one row of numerators at a time.
    pub fn drain(&mut self, mut sink: impl FnMut(&[i64], W)) {
        let mut numerators = Vec::new();
        for (words, count) in self.rows.chunks(self.packed.len()).zip(self.counts.drain(..)) {
            let numerator =
                |field: &Field| field.low.wrapping_add((words[field.word] >> field.shift & field.mask) as i64);
            numerators.clear();
            numerators.extend(self.fields.iter().map(numerator));
            sink(&numerators, count);
        }
        self.rows.clear();
        self.index.clear();
    }
}

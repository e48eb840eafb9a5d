//! States, as rows of words. What the words mean is up to the frame that the state is in.

use std::hash::Hasher;
use std::ops::Range;

use hashbrown::HashTable;
use rustc_hash::FxHasher;

use crate::expr::columns::RowProgram;

#[derive(Clone, Debug)]
pub struct Rows {
    /// At least one.
    width: usize,
    words: Vec<u64>,
}

impl Rows {
    pub fn new(width: usize) -> Rows {
        Rows { width, words: Vec::new() }
    }

    pub fn with_room_for(rows: usize, width: usize) -> Rows {
        Rows { width, words: Vec::with_capacity(rows * width) }
    }

    /// A row has at least one word.
    pub fn zeros(rows: usize, width: usize) -> Rows {
        Rows { width: width.max(1), words: vec![0; rows * width.max(1)] }
    }

    /// So many copies of one row.
    pub fn repeated(row: &[u64], times: usize) -> Rows {
        Rows { width: row.len(), words: row.repeat(times) }
    }

    /// `None` unless the words make whole rows.
    pub fn of_words(width: usize, words: Vec<u64>) -> Option<Rows> {
        words.len().is_multiple_of(width).then_some(Rows { width, words })
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn len(&self) -> usize {
        self.words.len() / self.width
    }

    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    pub fn words(&self) -> &[u64] {
        &self.words
    }

    pub fn words_mut(&mut self) -> &mut [u64] {
        &mut self.words
    }

    #[inline]
    pub fn get(&self, at: usize) -> &[u64] {
        &self.words[at * self.width..][..self.width]
    }

    #[inline]
    pub fn get_mut(&mut self, at: usize) -> &mut [u64] {
        &mut self.words[at * self.width..][..self.width]
    }

    /// Adds a copy of `row`, and lends the copy out to be changed.
    #[inline]
    pub fn push(&mut self, row: &[u64]) -> &mut [u64] {
        let start = self.words.len();
        // A copy whose length is known needs no call.
        match *row {
            [a] => self.words.push(a),
            [a, b] => self.words.extend_from_slice(&[a, b]),
            [a, b, c] => self.words.extend_from_slice(&[a, b, c]),
            [a, b, c, d] => self.words.extend_from_slice(&[a, b, c, d]),
            _ => self.words.extend_from_slice(row),
        }
        &mut self.words[start..]
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u64]> {
        self.words.chunks_exact(self.width)
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut [u64]> {
        self.words.chunks_exact_mut(self.width)
    }

    /// Adds copies of some of another's rows.
    pub fn extend(&mut self, other: &Rows, places: Range<usize>) {
        self.words.extend_from_slice(&other.words[places.start * self.width..places.end * self.width]);
    }

    /// Puts these rows in the opposite order.
    pub fn reverse(&mut self, places: Range<usize>) {
        let words = &mut self.words[places.start * self.width..places.end * self.width];
        words.reverse();
        words.chunks_exact_mut(self.width).for_each(<[u64]>::reverse);
    }

    /// For each row, the `width` words that a program makes of it.
    pub fn outputs_of(&self, program: &RowProgram, width: usize) -> Rows {
        let mut outputs = Rows::zeros(self.len(), width);
        program.run(&self.words, self.width, &mut outputs.words, outputs.width);
        outputs
    }

    pub fn picked(&self, places: impl IntoIterator<Item = usize>) -> Rows {
        let mut picked = Rows::new(self.width);
        for at in places {
            picked.push(self.get(at));
        }
        picked
    }
}

/// Different rows, numbered in the order in which they came.
#[derive(Debug)]
pub struct RowSet {
    rows: Rows,
    entries: HashTable<Entry>,
}

/// With its hash, so that the table grows without going through the rows.
#[derive(Clone, Copy, Debug)]
struct Entry {
    number: u32,
    hash: u32,
}

/// The table reads both ends of a hash.
#[inline]
fn doubled(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

#[inline]
pub fn hash_of(row: &[u64]) -> u64 {
    let mut hasher = FxHasher::default();
    for &word in row {
        // A set's cards may all be in the high half of its word, which one product would not spread.
        hasher.write_u64(word ^ (word >> 29));
    }
    hasher.finish()
}

#[inline]
fn are_equal(a: &[u64], b: &[u64]) -> bool {
    a.iter().zip(b).fold(0, |difference, (a, b)| difference | (a ^ b)) == 0
}

impl RowSet {
    pub fn new(width: usize) -> RowSet {
        RowSet { rows: Rows::new(width), entries: HashTable::new() }
    }

    pub fn rows(&self) -> &Rows {
        &self.rows
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// The number of a row. A new one gets the number that `len` had.
    #[inline]
    pub fn insert(&mut self, row: &[u64]) -> usize {
        self.insert_hashed(hash_of(row), row)
    }

    #[inline]
    pub fn insert_hashed(&mut self, hash: u64, row: &[u64]) -> usize {
        self.find_hashed(hash, row).unwrap_or_else(|| self.add(hash, row))
    }

    #[inline(never)]
    fn add(&mut self, hash: u64, row: &[u64]) -> usize {
        let entry = Entry { number: self.len() as u32, hash: hash as u32 };
        self.entries.insert_unique(doubled(entry.hash), entry, |known| doubled(known.hash));
        self.rows.push(row);
        entry.number as usize
    }

    pub fn find(&self, row: &[u64]) -> Option<usize> {
        self.find_hashed(hash_of(row), row)
    }

    #[inline(always)]
    pub fn find_hashed(&self, hash: u64, row: &[u64]) -> Option<usize> {
        let is_it = |entry: &Entry| entry.hash == hash as u32 && are_equal(self.rows.get(entry.number as usize), row);
        self.entries.find(doubled(hash as u32), is_it).map(|entry| entry.number as usize)
    }

    /// With the room that its table keeps spare.
    pub fn bytes(&self) -> usize {
        self.len() * (8 * self.rows.width + 16)
    }
}

//! What has been proved about positions between tricks.
//!
//! An entry holds for every position with the same suit lengths and the same owners of the top cards that its proof
//! used. That does not depend on the deal, so the table is never cleared.

use super::position::Position;
use super::proof::Proof;

const BUCKET_BITS: u32 = 14;
const ENTRIES: usize = 15;

#[derive(Clone, Copy, Default)]
struct Entry {
    /// Which of `ranks` the declarer and the left defender hold.
    owners: [u32; 2],
    ranks: u32,
    least: i8,
    most: i8,
}

/// The entries of one shape, leader and kind of game. The oldest gives way.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
struct Bucket {
    key: u64,
    filled: u8,
    oldest: u8,
    entries: [Entry; ENTRIES],
}

pub struct Table(Vec<Bucket>);

fn locate(game: usize, position: &Position) -> (u64, usize) {
    let key = position.shape | ((4 * game + position.leader) as u64) << 48;
    (key, (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - BUCKET_BITS)) as usize)
}

impl Table {
    pub fn new() -> Table {
        Table(vec![Bucket::default(); 1 << BUCKET_BITS])
    }

    #[inline(always)]
    pub fn find(&self, game: usize, position: &Position, target: i32) -> Option<Proof> {
        let (key, at) = locate(game, position);
        let bucket = &self.0[at];
        if bucket.key != key {
            return None;
        }
        let ([declarer, left, _], target) = (position.hands, target as i8);
        let settles = |entry: &&Entry| {
            let fits = ((declarer ^ entry.owners[0]) | (left ^ entry.owners[1])) & entry.ranks == 0;
            fits & ((entry.least >= target) | (entry.most < target))
        };
        let entry = bucket.entries[..bucket.filled.into()].iter().find(settles)?;
        Some(Proof::new(entry.least >= target, entry.ranks))
    }

    #[inline(always)]
    pub fn add(&mut self, game: usize, position: &Position, target: i32, proof: Proof) {
        let (key, at) = locate(game, position);
        let bucket = &mut self.0[at];
        if bucket.key != key {
            (bucket.key, bucket.filled, bucket.oldest) = (key, 0, 0);
        }
        let (ranks, target) = (proof.ranks, target as i8);
        let owners = [position.hands[0] & ranks, position.hands[1] & ranks];
        let (least, most) = if proof.is_reached { (target, i8::MAX) } else { (0, target - 1) };
        let known = &mut bucket.entries[..bucket.filled.into()];
        if let Some(entry) = known.iter_mut().find(|entry| entry.ranks == ranks && entry.owners == owners) {
            (entry.least, entry.most) = (entry.least.max(least), entry.most.min(most));
            return;
        }
        bucket.entries[usize::from(bucket.oldest)] = Entry { owners, ranks, least, most };
        bucket.oldest = (bucket.oldest + 1) % ENTRIES as u8;
        bucket.filled = (bucket.filled + 1).min(ENTRIES as u8);
    }
}

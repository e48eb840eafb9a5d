//! What has been proved about positions between tricks.
//!
//! An entry holds for every position with the same suit lengths and the same owners of the top cards that its proof
//! used. That does not depend on the deal, so the table is never cleared.

use wide::{i8x16, u32x4};

use super::position::Position;
use super::proof::Proof;
use crate::base::vector::prefetch;

const BUCKET_BITS: u32 = 14;
const ENTRIES: usize = 16;
/// It is in an entry that says nothing of the most tricks.
const ANY_NUMBER: i8 = i8::MAX;

/// The entries of one shape, leader and kind of game. The oldest gives way.
///
/// Each field is listed for all the entries, so that they are compared at once.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
struct Bucket {
    key: u64,
    oldest: usize,
    least: [i8; ENTRIES],
    most: [i8; ENTRIES],
    ranks: [[u32; 4]; ENTRIES / 4],
    /// Which of `ranks` the declarer and the left defender hold.
    owners: [[[u32; 4]; ENTRIES / 4]; 2],
}

pub struct Table(Vec<Bucket>);

/// Where a position belongs.
#[derive(Clone, Copy)]
pub struct Slot {
    key: u64,
    bucket: usize,
}

impl Bucket {
    /// A bit for each entry whose top cards lie as they do in the position.
    #[inline(always)]
    fn fitting(&self, position: &Position) -> u32 {
        let mut fitting = 0;
        for four in 0..ENTRIES / 4 {
            let differences = |seat: usize| u32x4::splat(position.hands[seat]) ^ u32x4::new(self.owners[seat][four]);
            let differences = (differences(0) | differences(1)) & u32x4::new(self.ranks[four]);
            fitting |= differences.simd_eq(u32x4::splat(0)).to_bitmask() << (4 * four);
        }
        fitting
    }
}

impl Table {
    pub fn new() -> Table {
        Table(vec![Bucket::default(); 1 << BUCKET_BITS])
    }

    /// It begins to fetch the bucket from memory, so it should be called early.
    #[inline(always)]
    pub fn slot(&self, game: usize, position: &Position) -> Slot {
        // The top four bits of each suit's lengths are free.
        let key = position.shape | ((4 * game + position.leader) as u64) << 12;
        let bucket = (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - BUCKET_BITS)) as usize;
        prefetch(&self.0[bucket]);
        Slot { key, bucket }
    }

    #[inline(always)]
    pub fn find(&self, slot: Slot, position: &Position, target: i32) -> Option<Proof> {
        let (bucket, target) = (&self.0[slot.bucket], target as i8);
        let reached = i8x16::new(bucket.least).simd_gt(i8x16::splat(target - 1)).to_bitmask();
        let missed = i8x16::splat(target).simd_gt(i8x16::new(bucket.most)).to_bitmask();
        let settling = bucket.fitting(position) & (reached | missed);
        if (bucket.key != slot.key) | (settling == 0) {
            return None;
        }
        let entry = settling.trailing_zeros() as usize % ENTRIES;
        Some(Proof::new(reached >> entry & 1 == 1, bucket.ranks.as_flattened()[entry]))
    }

    #[inline(always)]
    pub fn add(&mut self, slot: Slot, position: &Position, target: i32, proof: Proof) {
        let (bucket, target) = (&mut self.0[slot.bucket], target as i8);
        if bucket.key != slot.key {
            (bucket.key, bucket.oldest, bucket.least, bucket.most) = (slot.key, 0, [0; ENTRIES], [ANY_NUMBER; ENTRIES]);
        }
        let entry = bucket.oldest % ENTRIES;
        bucket.oldest = entry + 1;
        (bucket.least[entry], bucket.most[entry]) =
            if proof.is_reached { (target, ANY_NUMBER) } else { (0, target - 1) };
        bucket.ranks.as_flattened_mut()[entry] = proof.ranks;
        for (owners, hand) in bucket.owners.iter_mut().zip(position.hands) {
            owners.as_flattened_mut()[entry] = hand;
        }
    }
}

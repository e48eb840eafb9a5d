//! Columns of random 16-bit words. Each chunk has its own generators, seeded by a hash.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha12Rng;
use sha2::{Digest, Sha256};

use crate::base::vector::{Column, ROWS};
use crate::scenario::Generator;

/// Rises with any release that changes which deals are drawn or how they are tallied.
pub const STREAM: u32 = 1;
/// Independent xoshiro generators that advance side by side.
const LANES: usize = 16;

pub enum Words {
    Xoshiro(Box<[[u64; LANES]; 4]>),
    ChaCha(Box<ChaCha12Rng>),
}

fn lane_seed(seed: u64, chunk: u64, lane: usize) -> [u8; 32] {
    let mut hasher = Sha256::new_with_prefix("dealodds");
    for part in [STREAM.into(), seed, chunk, lane as u64] {
        hasher.update(part.to_le_bytes());
    }
    hasher.finalize().into()
}

impl Words {
    pub fn new(generator: Generator, seed: u64, chunk: u64) -> Words {
        if generator == Generator::ChaCha {
            return Words::ChaCha(Box::new(ChaCha12Rng::from_seed(lane_seed(seed, chunk, 0))));
        }
        let seeds: [[u8; 32]; LANES] = std::array::from_fn(|lane| lane_seed(seed, chunk, lane));
        Words::Xoshiro(Box::new(std::array::from_fn(|word| {
            seeds.map(|seed| u64::from_le_bytes(seed.as_chunks().0[word]))
        })))
    }

    #[inline(always)]
    pub fn fill(&mut self, out: &mut Column<u16>) {
        let bytes: &mut [u8; 2 * ROWS] = bytemuck::cast_mut(&mut out.0);
        match self {
            Words::ChaCha(generator) => generator.fill_bytes(bytes),
            Words::Xoshiro(state) => {
                let [a, b, c, d] = &mut **state;
                for step in bytes.as_chunks_mut::<8>().0.as_chunks_mut::<LANES>().0 {
                    for lane in 0..LANES {
                        step[lane] = a[lane].wrapping_add(d[lane]).rotate_left(23).wrapping_add(a[lane]).to_le_bytes();
                        let shifted = b[lane] << 17;
                        c[lane] ^= a[lane];
                        d[lane] ^= b[lane];
                        b[lane] ^= c[lane];
                        a[lane] ^= d[lane];
                        c[lane] ^= shifted;
                        d[lane] = d[lane].rotate_left(45);
                    }
                }
            }
        }
        if cfg!(target_endian = "big") {
            out.iter_mut().for_each(|word| *word = u16::from_le(*word));
        }
    }

    /// A number below `bound` in each row. Rows whose word would bias it are taken out of `live`.
    #[inline(always)]
    pub fn fill_below(&mut self, bound: u16, out: &mut Column<u16>, live: &mut Column<u16>) {
        self.fill(out);
        let biased = bound.wrapping_neg() % bound;
        for row in 0..ROWS {
            live[row] &= u16::from(out[row].wrapping_mul(bound) >= biased);
            out[row] = ((u32::from(out[row]) * u32::from(bound)) >> 16) as u16;
        }
    }
}

#[cfg(test)]
mod tests {
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;
    use crate::base::vector::Level;

    #[test]
    fn each_lane_is_xoshiro_on_every_vector_path() {
        for level in Level::available() {
            let (mut words, mut column) = (Words::new(Generator::Xoshiro, 7, 3), Column([0; ROWS]));
            let mut lanes: Vec<_> =
                (0..LANES).map(|lane| Xoshiro256PlusPlus::from_seed(lane_seed(7, 3, lane))).collect();
            for _ in 0..3 {
                level.run(
                    #[inline(always)]
                    || words.fill(&mut column),
                );
                for (at, four) in column.chunks(4).enumerate() {
                    let expected = lanes[at % LANES].next_u64();
                    assert_eq!(four, [0, 16, 32, 48].map(|shift| (expected >> shift) as u16));
                }
            }
        }
    }

    #[test]
    fn the_words_that_are_kept_give_every_number_equally_often() {
        for bound in [1u16, 2, 3, 31, 52, 312, 511, 512] {
            let mut times = vec![0; bound.into()];
            for word in (0..=u16::MAX).filter(|word| word.wrapping_mul(bound) >= bound.wrapping_neg() % bound) {
                times[(usize::from(word) * usize::from(bound)) >> 16] += 1;
            }
            assert_eq!(times, vec![65_536 / usize::from(bound); bound.into()]);
        }
    }
}

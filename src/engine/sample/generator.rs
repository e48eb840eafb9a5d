//! Random 16-bit words. Each chunk has its own generators, seeded by a hash.
//!
//! A generator's seed is the SHA-256 of `dealodds`, the number 1, the user's seed, the chunk's number and the lane.
//! `xoshiro` is eight lanes of xoshiro256++, and `chacha` is one ChaCha generator of twelve rounds.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha12Rng;
use sha2::{Digest, Sha256};

use crate::base::vector::{LANES, LaneKernel, Lanes, Level};
use crate::engine::convolve::Randomness;
use crate::scenario::Generator;

/// The stream of the first release, which every job keeps unless it has a reason for a later one.
pub const FIRST_STREAM: u32 = 1;
/// For several ranges of two cards. Its sampler has gone.
pub const RETIRED_STREAM: u32 = 2;
/// For a job with sums of which some terms are counted, so that the sample has only the others.
pub const SUMMAND_STREAM: u32 = 3;
/// For several ranges, or one of more than two cards. Their hands are packed into columns before the rest is dealt.
pub const PACKING_STREAM: u32 = 4;
pub const LATEST_STREAM: u32 = PACKING_STREAM;
/// Independent xoshiro generators that advance side by side; each gives four words a step.
const GENERATORS: usize = LANES / 4;

pub enum RandomWords {
    /// Each word of the state, for all the generators.
    Xoshiro(Box<[[u16; LANES]; 4]>),
    ChaCha(Box<ChaCha12Rng>),
}

/// A kernel that needs random words.
pub trait Consumer {
    fn consume<V: Lanes>(self, words: &mut impl WordSource<V>);
}

pub trait WordSource<V: Lanes> {
    fn next(&mut self) -> V;

    /// A number below `bound` in each lane. Lanes whose word would bias it become nonzero in `spoilt`.
    #[inline(always)]
    fn below(&mut self, bound: Bound, spoilt: &mut V) -> V {
        let (word, limit) = (self.next(), V::splat(bound.limit));
        *spoilt = spoilt.or(V::splat(bound.biased).saturating_sub(word.mul_low(limit)));
        word.mul_high(limit)
    }
}

/// Draws again where a word would be biased, so that no lane is spoilt.
pub struct Redrawing<'a, S>(pub &'a mut S);

impl<V: Lanes, S: WordSource<V>> WordSource<V> for Redrawing<'_, S> {
    #[inline(always)]
    fn next(&mut self) -> V {
        self.0.next()
    }

    #[inline(always)]
    fn below(&mut self, bound: Bound, _: &mut V) -> V {
        let (mut draws, mut waiting) = (V::splat(0), V::splat(u16::MAX));
        while waiting.store() != [0; LANES] {
            let mut spoilt = V::splat(0);
            let draw = self.0.below(bound, &mut spoilt);
            let settled = waiting.and(spoilt.equal(V::splat(0)));
            draws = draws.or(draw.and(settled));
            waiting = waiting.xor(settled);
        }
        draws
    }
}

/// Lemire's method for a uniform number below `limit`: take the high half of a word times `limit`, and reject the word
/// if the low half is below `biased`.
#[derive(Clone, Copy, Debug)]
pub struct Bound {
    limit: u16,
    biased: u16,
}

impl Bound {
    pub fn new(limit: u16) -> Bound {
        Bound { limit, biased: limit.wrapping_neg() % limit }
    }
}

/// xoshiro256++, with its state in registers.
struct Xoshiro<V>([V; 4]);

impl<V: Lanes> WordSource<V> for Xoshiro<V> {
    #[inline(always)]
    fn next(&mut self) -> V {
        let [a, b, c, d] = self.0;
        let (mixed_c, mixed_d) = (c.xor(a), d.xor(b));
        self.0 = [a.xor(mixed_d), b.xor(mixed_c), mixed_c.xor(b.shift_left_64(17)), mixed_d.rotate_left_64(45)];
        a.add_64(d).rotate_left_64(23).add_64(a)
    }
}

impl<V: Lanes> WordSource<V> for ChaCha12Rng {
    #[inline(always)]
    fn next(&mut self) -> V {
        let mut bytes = [[0; 2]; LANES];
        self.fill_bytes(bytes.as_flattened_mut());
        V::load(&bytes.map(u16::from_le_bytes))
    }
}

fn lane_seed(seed: u64, chunk: u64, lane: usize) -> [u8; 32] {
    let mut hasher = Sha256::new_with_prefix("dealodds");
    for part in [FIRST_STREAM.into(), seed, chunk, lane as u64] {
        hasher.update(part.to_le_bytes());
    }
    hasher.finalize().into()
}

impl RandomWords {
    /// The words of the planner's trials. No run has a chunk of this number, so a trial shares no deals with one.
    pub fn for_trials() -> RandomWords {
        RandomWords::new(Generator::Xoshiro, 0, u64::MAX)
    }

    pub fn new(generator: Generator, seed: u64, chunk: u64) -> RandomWords {
        if generator == Generator::ChaCha {
            return RandomWords::ChaCha(Box::new(ChaCha12Rng::from_seed(lane_seed(seed, chunk, 0))));
        }
        let seeds: [[u8; 32]; GENERATORS] = std::array::from_fn(|lane| lane_seed(seed, chunk, lane));
        let quarter = |word: usize, at: usize| u16::from_le_bytes(seeds[at / 4].as_chunks().0[4 * word + at % 4]);
        RandomWords::Xoshiro(Box::new(std::array::from_fn(|word| std::array::from_fn(|at| quarter(word, at)))))
    }

    pub fn feed(&mut self, level: Level, consumer: impl Consumer) {
        level.run_lanes(Feeding { words: self, consumer });
    }
}

struct Feeding<'a, C> {
    words: &'a mut RandomWords,
    consumer: C,
}

impl<C: Consumer> LaneKernel for Feeding<'_, C> {
    #[inline(always)]
    fn run<V: Lanes>(self) {
        match self.words {
            RandomWords::ChaCha(generator) => self.consumer.consume::<V>(&mut **generator),
            RandomWords::Xoshiro(state) => {
                let mut stream =
                    Xoshiro([V::load(&state[0]), V::load(&state[1]), V::load(&state[2]), V::load(&state[3])]);
                self.consumer.consume(&mut stream);
                for (stored, word) in state.iter_mut().zip(stream.0) {
                    *stored = word.store();
                }
            }
        }
    }
}

/// Takes the words as they come.
impl Consumer for &mut [[u16; LANES]] {
    #[inline(always)]
    fn consume<V: Lanes>(self, words: &mut impl WordSource<V>) {
        for block in self {
            *block = words.next().store();
        }
    }
}

/// The same words one at a time, for dealing that is not done in lanes.
pub struct SingleWords<'a> {
    words: &'a mut RandomWords,
    level: Level,
    blocks: [[u16; LANES]; 16],
    used: usize,
}

impl SingleWords<'_> {
    pub fn new(words: &mut RandomWords, level: Level) -> SingleWords<'_> {
        SingleWords { words, level, blocks: [[0; LANES]; 16], used: usize::MAX }
    }

    #[inline]
    fn next<const COUNT: usize>(&mut self) -> [u16; COUNT] {
        loop {
            if let Some(words) = self.blocks.as_flattened().get(self.used..).and_then(|rest| rest.first_chunk()) {
                self.used += COUNT;
                return *words;
            }
            self.words.feed(self.level, &mut self.blocks[..]);
            self.used = 0;
        }
    }
}

impl Randomness for SingleWords<'_> {
    #[inline]
    fn word(&mut self) -> u64 {
        bytemuck::cast(self.next::<4>())
    }

    #[inline]
    fn below(&mut self, limit: usize) -> usize {
        loop {
            let product = usize::from(self.next::<1>()[0]) * limit;
            // The remainder is below `limit`, so the division is seldom needed.
            if product as u16 >= limit as u16 || product as u16 >= Bound::new(limit as u16).biased {
                return product >> 16;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;

    #[test]
    fn each_lane_is_xoshiro_on_every_vector_path() {
        for level in Level::available() {
            let (mut words, mut blocks) = (RandomWords::new(Generator::Xoshiro, 7, 3), [[0; LANES]; 5]);
            let mut lanes: Vec<_> =
                (0..GENERATORS).map(|lane| Xoshiro256PlusPlus::from_seed(lane_seed(7, 3, lane))).collect();
            for _ in 0..3 {
                words.feed(level, &mut blocks[..]);
                for (at, four) in blocks.as_flattened().chunks(4).enumerate() {
                    let expected = lanes[at % GENERATORS].next_u64();
                    assert_eq!(four, [0, 16, 32, 48].map(|shift| (expected >> shift) as u16));
                }
            }
        }
    }

    /// Every 16-bit word once, in order.
    struct EveryWord(u16);

    impl<V: Lanes> WordSource<V> for EveryWord {
        fn next(&mut self) -> V {
            self.0 = self.0.wrapping_add(LANES as u16);
            V::load(&std::array::from_fn(|lane| self.0 + lane as u16))
        }
    }

    struct DrawAll(u16);

    impl LaneKernel for DrawAll {
        fn run<V: Lanes>(self) {
            let (mut counter, mut times) = (EveryWord(0), vec![0; self.0.into()]);
            for _ in 0..65_536 / LANES {
                let mut spoilt = V::splat(0);
                let draws = counter.below(Bound::new(self.0), &mut spoilt).store();
                let kept = draws.into_iter().zip(spoilt.store()).filter(|&(_, spoilt)| spoilt == 0);
                kept.for_each(|(draw, _)| times[usize::from(draw)] += 1);
            }
            assert_eq!(times, vec![65_536 / usize::from(self.0); self.0.into()]);
        }
    }

    #[test]
    fn the_words_that_are_kept_give_every_number_equally_often() {
        for (level, limit) in itertools::iproduct!(Level::available(), [1, 2, 3, 31, 52, 312, 511, 512]) {
            level.run_lanes(DrawAll(limit));
        }
    }
}

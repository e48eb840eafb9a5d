//! The bits of a word, one by one.

/// The places of the bits that are set, lowest first.
#[inline(always)]
pub fn set_bits(word: u64) -> impl Iterator<Item = usize> {
    SetBits(word)
}

/// Unlike that of `iter::from_fn`, its `next` is always inlined, as vector code needs.
struct SetBits(u64);

impl Iterator for SetBits {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        // The remainder spares a check of bounds where the place is an index.
        let place = (self.0 != 0).then_some(self.0.trailing_zeros() as usize % 64);
        self.0 &= self.0.wrapping_sub(1);
        place
    }
}

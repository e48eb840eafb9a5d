//! A table that a whole column is looked up in.

use super::Level;
use super::column::Column;

/// The length of a table that can be looked up in vector registers.
pub const SHORT_TABLE: usize = 256;

#[derive(Debug)]
pub struct LookupTable {
    entries: Vec<u16>,
    #[cfg(target_arch = "x86_64")]
    in_bytes: Option<super::x86::ByteTables>,
}

impl LookupTable {
    /// The number of entries is a power of two.
    pub fn new(entries: Vec<u16>) -> LookupTable {
        assert!(entries.len().is_power_of_two());
        LookupTable {
            #[cfg(target_arch = "x86_64")]
            in_bytes: entries[..].try_into().ok().map(super::x86::ByteTables::new),
            entries,
        }
    }

    /// Sets each row to the entry at the low bits of `at`.
    #[inline(never)]
    #[allow(unsafe_code)]
    pub fn look_up(&self, level: Level, at: &Column<u16>, out: &mut Column<u16>) {
        #[cfg(target_arch = "x86_64")]
        match (level.0, self.entries[..].try_into(), &self.in_bytes) {
            // SAFETY: `available` makes this level only after it has detected the features that the function needs.
            (super::Instructions::Avx512, Ok(table), _) => return unsafe { super::x86::permute_256(table, at, out) },
            // SAFETY: likewise.
            (super::Instructions::Avx2, _, Some(tables)) => return unsafe { tables.look_up(at, out) },
            _ => {}
        }
        #[cfg(not(target_arch = "x86_64"))]
        let _ = level;
        let mask = self.entries.len() - 1;
        out.set(|row| self.entries[usize::from(at[row]) & mask]);
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::base::vector::ROWS;

    #[test]
    fn every_path_looks_up_what_plain_indexing_does() {
        let mut rng = crate::testing::generator(1);
        let (lengths, bits, varied) = ([1, 64, 256, 512], [0x7, 0xf, 0x1f, 0xff, 0x1ff, 0xffff], [7, 15, 16, 17, 512]);
        for (level, length, bits, varied) in itertools::iproduct!(Level::available(), lengths, bits, varied) {
            let mut entries: Vec<u16> = (0..length).map(|_| rng.random::<u16>() & bits).collect();
            let padding = entries[0];
            entries[varied.min(length)..].fill(padding);
            let at = Column(std::array::from_fn(|row| rng.random::<u16>() << 9 | (row * 37 % ROWS) as u16));
            let mut out = Column([0; ROWS]);
            LookupTable::new(entries.clone()).look_up(level, &at, &mut out);
            assert_eq!(out.0, at.map(|at| entries[usize::from(at) % length]), "{level:?}, {length} entries");
        }
    }
}

//! A column: one value for each of the deals that are handled at once.

use std::ops::{Deref, DerefMut};

use super::lanes::LANES;

/// Deals handled at once. Seeded draws depend on it, so changing it starts a new stream.
pub const ROWS: usize = 512;

/// One value for each row, aligned for the widest loads.
#[derive(Clone)]
#[repr(align(64))]
pub struct Column<T>(pub [T; ROWS]);

impl<T: Copy> Column<T> {
    pub fn filled(value: T) -> Box<Column<T>> {
        Box::new(Column([value; ROWS]))
    }

    /// Sets every row to `value(row)`.
    #[inline(always)]
    pub fn set(&mut self, value: impl Fn(usize) -> T) {
        for row in 0..ROWS {
            self.0[row] = value(row);
        }
    }
}

impl Column<u16> {
    #[inline(always)]
    pub fn blocks(&self) -> &[[u16; LANES]] {
        self.0.as_chunks().0
    }

    #[inline(always)]
    pub fn blocks_mut(&mut self) -> &mut [[u16; LANES]] {
        self.0.as_chunks_mut().0
    }
}

impl<T> Deref for Column<T> {
    type Target = [T; ROWS];

    #[inline(always)]
    fn deref(&self) -> &[T; ROWS] {
        &self.0
    }
}

impl<T> DerefMut for Column<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T; ROWS] {
        &mut self.0
    }
}

//! The low hand of Omaha high-low: five different ranks of eight or lower, two from the hand and three from the board.

use std::sync::LazyLock;

use itertools::Itertools;

use crate::cards::with_ace_lowest;

/// The number of lows, which is the value of 5-4-3-2-A.
pub const BEST_LOW: u16 = 56;

/// The ace and the ranks up to the eight, the ace lowest.
#[inline(always)]
fn low_ranks(ranks: u16) -> usize {
    usize::from(with_ace_lowest(ranks) & 0xff)
}

/// From 1 for 8-7-6-5-4 up to [`BEST_LOW`], or 0 for no low. The arguments are masks of ranks.
#[inline(always)]
pub fn omaha_low(hole: u16, board: u16) -> u16 {
    static LOWS: LazyLock<Vec<u8>> = LazyLock::new(|| {
        let with_bits = |bits: u32| (0..256usize).filter(move |mask| mask.count_ones() == bits);
        // Lows compare by their highest card first, as their masks do.
        let order = with_bits(5).rev().collect_vec();
        let mut lows = vec![0; 1 << 16];
        for (two, three) in with_bits(2).cartesian_product(with_bits(3)) {
            lows[two << 8 | three] =
                order.iter().position(|&five| five == two | three).map_or(0, |worse| worse as u8 + 1);
        }
        // More cards are as good as the best of their parts.
        for (bit, cards) in (0..16).cartesian_product(0..lows.len()) {
            lows[cards] = lows[cards].max(lows[cards & !(1 << bit)]);
        }
        lows
    });
    LOWS[low_ranks(hole) << 8 | low_ranks(board)].into()
}

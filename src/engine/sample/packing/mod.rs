//! Fills a column with ranges' hands that fit together, so that no board is dealt or valued for a rejected deal.
//!
//! This is rejection sampling, from a `proposal` that wastes few attempts even where the ranges want the same cards.

mod attempts;
mod crowding;
mod proposal;
#[cfg(test)]
mod tests;
mod urns;

use super::generator::RandomWords;
use super::ranges::RangeColumns;
use crate::base::vector::{LANES, Level, ROWS};
pub use attempts::Attempts;
pub use proposal::Proposal;

/// Modelled nanoseconds to put two cards into columns.
pub const PACKING_COST: f64 = 1.0;
/// The last rows of a column are tried for with so many attempts at a time. Any that are left over are dropped.
const FEWEST_ATTEMPTS: usize = LANES;
/// After so many attempts a column is left as it is, since the ranges may have no deal at all.
const MOST_ATTEMPTS: u32 = 1 << 17;

pub fn fill(attempts: &mut Attempts, words: &mut RandomWords, level: Level, columns: &mut RangeColumns) {
    let mut fitting = Vec::with_capacity(ROWS);
    let mut filled = 0;
    // The attempts made so far, and those of them that filled rows stand for.
    let (mut made, mut counted) = (0, 0);
    while filled < ROWS && made < MOST_ATTEMPTS {
        let at_this_rate = (ROWS - filled) * (made as usize + 1) / (filled + 1);
        let count = at_this_rate.clamp(FEWEST_ATTEMPTS, ROWS).next_multiple_of(LANES);
        attempts.make(count, words, level, &mut fitting);
        fitting.truncate(ROWS - filled);

        attempts.write(&fitting, filled, &mut columns.cards);
        for (&attempt, tries) in fitting.iter().zip(&mut columns.tries[filled..]) {
            let so_far = made + u32::from(attempt) + 1;
            *tries = so_far - counted;
            counted = so_far;
        }
        filled += fitting.len();
        made += count as u32;
    }

    attempts.finish(level, &mut columns.cards);
    columns.fits[..filled].fill(1);
    columns.fits[filled..].fill(0);
    columns.tries[filled..].fill(0);
    if let Some(tries) = columns.tries.get_mut(filled) {
        *tries = made - counted;
    }
}

//! Fills a column with ranges' hands that fit together, so that no board is dealt or valued for a rejected deal.
//!
//! This is rejection sampling, with a choice of two proposal distributions. `groups` is the quicker for each attempt,
//! and `sequential` wastes far fewer attempts where the ranges want the same cards.

mod groups;
mod proposal;
mod sequential;
mod sequential_attempts;
#[cfg(test)]
mod tests;
mod urns;

use super::generator::RandomWords;
use super::ranges::RangeColumns;
use crate::base::vector::{LANES, Level, ROWS};
use crate::cards::HandRange;
use crate::expr::graph::Layout;
use groups::GroupedProposal;
pub use proposal::{Attempts, RangeProposal};
use sequential::SequentialProposal;

/// Modelled nanoseconds to put a hand into a column.
pub const PACKING_COST: f64 = 1.5;
/// If groups take no more than these nanoseconds for each seat of a deal, the sequential proposal cannot beat them.
const CHEAP_SEAT: f64 = 15.0;
/// The last rows of a column are tried for with so many attempts at a time. Any that are left over are dropped.
const FEWEST_ATTEMPTS: usize = 2 * LANES;
/// After so many attempts a column is left as it is, since the ranges may have no deal at all.
const MOST_ATTEMPTS: u32 = 1 << 17;

/// `None` unless there are several ranges, all of two cards, and they may have a deal.
pub fn cheapest_proposal(layout: &Layout) -> Option<Box<dyn RangeProposal>> {
    let is_ordinary = |range: &HandRange| range.hand_size() == 2 && range.total_weight() < 1 << 32;
    let seats = layout.ranges.len();
    if seats < 2 || !layout.ranges.iter().all(|(_, range)| is_ordinary(range)) {
        return None;
    }
    let Some(groups) = GroupedProposal::new(layout) else { return Some(Box::new(SequentialProposal::new(layout)?)) };
    let by_groups = deal_cost(&groups, seats);
    if by_groups <= CHEAP_SEAT * seats as f64 {
        return Some(Box::new(groups));
    }
    let sequential = SequentialProposal::new(layout)?;
    Some(if deal_cost(&sequential, seats) < by_groups { Box::new(sequential) } else { Box::new(groups) })
}

/// Modelled nanoseconds for each attempt that succeeds, from a trial with a fixed seed.
fn deal_cost(proposal: &dyn RangeProposal, seats: usize) -> f64 {
    let mut columns = RangeColumns::new(2 * seats);
    fill(&mut *proposal.attempts(), &mut RandomWords::for_trials(), Level::current(), &mut columns);
    let attempts: u32 = columns.tries.iter().sum();
    let deals: u16 = columns.fits.iter().sum();
    proposal.attempt_cost() * f64::from(attempts) / f64::from(deals)
}

pub fn fill(attempts: &mut dyn Attempts, words: &mut RandomWords, level: Level, columns: &mut RangeColumns) {
    let mut fitting = Vec::with_capacity(ROWS);
    let mut filled = 0;
    // The attempts made so far, and those of them that filled rows stand for.
    let (mut made, mut counted) = (0, 0);
    while filled < ROWS && made < MOST_ATTEMPTS {
        let at_this_rate = (ROWS - filled) * (made as usize + 1) / (filled + 1);
        let count = at_this_rate.clamp(FEWEST_ATTEMPTS, ROWS).next_multiple_of(LANES);
        attempts.make(count, words, level, &mut fitting);
        fitting.truncate(ROWS - filled);

        for (range, cards) in columns.cards.as_chunks_mut::<2>().0.iter_mut().enumerate() {
            attempts.write(range, &fitting, cards.each_mut().map(|column| &mut column[filled..]));
        }
        for (&attempt, tries) in fitting.iter().zip(&mut columns.tries[filled..]) {
            let so_far = made + u32::from(attempt) + 1;
            *tries = so_far - counted;
            counted = so_far;
        }
        filled += fitting.len();
        made += count as u32;
    }

    columns.fits[..filled].fill(1);
    columns.fits[filled..].fill(0);
    columns.tries[filled..].fill(0);
    if let Some(tries) = columns.tries.get_mut(filled) {
        *tries = made - counted;
    }
}

//! Counts the villain's hands below each of the hero's by a table of running totals, with no regard to shared cards.

use crate::base::vector::{Column, LANES};
use crate::engine::ranges::boards::DEAD;

/// For each hero and each of [`Villains`](super::counts::Villains): how many of the `villains` are among them, added over
/// the boards by their weights. A hand has a value on each board of a column.
#[inline(always)]
pub fn look_up_all(heroes: &[Column<u16>], villains: &[&Column<u16>], weights: &Column<u16>) -> Vec<[u32; 3]> {
    let highest =
        |values: &Column<u16>| values.iter().fold(0, |high, &own| high.max(if own == DEAD { 0 } else { own }));
    // The hands that a board blocks get this value, so that they are above all others.
    let blocked = villains.iter().map(|values| highest(values)).max().unwrap_or(0) + 1;
    // For each value, the hands below it on each board of one block.
    let mut below = vec![[0u16; LANES]; usize::from(blocked) + 2];
    let mut sums = vec![[0; 3]; heroes.len()];
    for (block, weights) in weights.blocks().iter().enumerate() {
        below.fill([0; LANES]);
        for villain in villains {
            count(&mut below[1..], &villain.blocks()[block].map(|value| value.min(blocked)));
        }
        let mut total = [0; LANES];
        for line in &mut below[..=usize::from(blocked)] {
            total = std::array::from_fn(|lane| total[lane] + line[lane]);
            *line = total;
        }
        below[usize::from(blocked) + 1] = total;

        for (hero, sums) in heroes.iter().zip(&mut sums) {
            let values = &hero.blocks()[block];
            let [beaten, beaten_or_tied] = read(&below, &values.map(|value| value.min(blocked)));
            for (sum, hands) in sums.iter_mut().zip([beaten, beaten_or_tied, total]) {
                // A board stands for 24 at most, and there are fewer than 2,080 hands.
                let weighted =
                    |lane: usize| if values[lane] == DEAD { 0 } else { hands[lane].wrapping_mul(weights[lane]) };
                *sum += (0..LANES).map(|lane| u32::from(weighted(lane))).sum::<u32>();
            }
        }
    }
    sums
}

/// The lookups are kept out of the vector code, where they would become slower gathers.
#[inline(never)]
fn count(lines: &mut [[u16; LANES]], values: &[u16; LANES]) {
    for (lane, &value) in values.iter().enumerate() {
        lines[usize::from(value)][lane] += 1;
    }
}

/// The entries at the values, and those just above.
#[inline(never)]
fn read(lines: &[[u16; LANES]], values: &[u16; LANES]) -> [[u16; LANES]; 2] {
    let mut entries = [[0; LANES]; 2];
    for (lane, &value) in values.iter().enumerate() {
        let two = &lines[usize::from(value)..][..2];
        (entries[0][lane], entries[1][lane]) = (two[0][lane], two[1][lane]);
    }
    entries
}

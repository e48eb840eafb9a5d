//! Counts the villain's hands below each of the hero's by a table of running totals, less those that share a card with it.

use crate::base::vector::{Column, LANES, Lanes};
use crate::engine::ranges::boards::DEAD;

/// For each hero and each of [`Villains`](super::counts::Villains): how many of the `villains` are among them, added over
/// the boards by their weights. A hand has a value on each board of a column. `blocked` has, for each hero, the places
/// of the villains that share a card with it.
#[inline(always)]
pub fn look_up_all<V: Lanes>(
    heroes: &[Column<u16>],
    villains: &[&Column<u16>],
    blocked: &[Vec<u16>],
    weights: &Column<u16>,
) -> Vec<[u32; 3]> {
    let mut highest = 0;
    for values in villains {
        for &value in values.iter() {
            highest = highest.max(if value == DEAD { 0 } else { value });
        }
    }
    // The hands that share a card with a board get this value, so that they are above all others.
    let dead = highest + 1;
    // For each value, the hands below it on each board of one block.
    let mut below = vec![[0u16; LANES]; usize::from(dead) + 2];
    // The villains' values on that block. In their columns they are too far apart for the cache.
    let mut others = vec![[0u16; LANES]; villains.len()];
    let mut sums = vec![[0; 3]; heroes.len()];
    for (block, weights) in weights.blocks().iter().enumerate() {
        below.fill([0; LANES]);
        for (values, villain) in others.iter_mut().zip(villains) {
            *values = capped(&villain.blocks()[block], dead);
            count(&mut below[1..], values);
        }
        let mut total = V::splat(0);
        for line in &mut below[..=usize::from(dead)] {
            total = total.add(V::load(line));
            *line = total.store();
        }
        below[usize::from(dead) + 1] = total.store();

        for ((hero, blocked), sums) in heroes.iter().zip(blocked).zip(&mut sums) {
            let values = &hero.blocks()[block];
            let own = capped(values, dead);
            let [beaten, beaten_or_tied] = read(&below, &own);
            let mut hands = [V::load(&beaten), V::load(&beaten_or_tied), total];
            let limits =
                [V::load(&own), V::load(&capped(&V::load(&own).add(V::splat(1)).store(), dead)), V::splat(dead)];
            for &villain in blocked {
                let other = V::load(&others[usize::from(villain)]);
                for limit in 0..3 {
                    // A comparison that holds gives -1.
                    hands[limit] = hands[limit].add(other.less(limits[limit]));
                }
            }
            for (sum, hands) in sums.iter_mut().zip(hands) {
                // A board stands for 24 at most, and there are fewer than 2,080 hands.
                let weighted = hands.mul_low(V::load(weights)).store();
                for lane in 0..LANES {
                    *sum += if values[lane] == DEAD { 0 } else { u32::from(weighted[lane]) };
                }
            }
        }
    }
    sums
}

#[inline(always)]
fn capped(values: &[u16; LANES], most: u16) -> [u16; LANES] {
    let mut capped = *values;
    for value in &mut capped {
        *value = most.min(*value);
    }
    capped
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

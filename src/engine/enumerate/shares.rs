//! Counts the ways to share classes of cards among places, without listing them.
//!
//! A *share* says how many cards of one class each place takes: it is a weak composition of the class's size. The
//! *room* of a place is the number of cards that it can still take.

use std::ops::ControlFlow;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::cards::CardSet;
use crate::engine::cost::Cost;

/// Counting stops after this many steps, since the cases would be far too many to list.
const STEPS: usize = 1 << 20;
const STEP_COST: Cost = Cost::nanoseconds(30.0);
/// To make an entry, and to go on from it.
const ENTRY_COST: Cost = Cost::nanoseconds(200.0);

/// How many cards each place has taken, the last place included.
pub type Sizes = SmallVec<[u16; 12]>;

/// Calls `visit` with each way to share out `cards` cards so that no place takes more than its `room`.
pub fn for_each_share<B>(
    cards: usize,
    room: &[u16],
    visit: &mut impl FnMut(&[u16]) -> ControlFlow<B>,
) -> ControlFlow<B> {
    fn fill<B>(
        share: &mut Sizes,
        left: usize,
        room: &[u16],
        visit: &mut impl FnMut(&[u16]) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let Some((&own, later)) = room.split_first() else { return visit(share) };
        let later_room: usize = later.iter().map(|&room| usize::from(room)).sum();
        for taken in left.saturating_sub(later_room)..=left.min(own.into()) {
            share.push(taken as u16);
            fill(share, left - taken, later, visit)?;
            share.pop();
        }
        ControlFlow::Continue(())
    }
    fill(&mut Sizes::new(), cards, room, visit)
}

/// The shares that [`for_each_share`] goes through, without going through them.
pub struct Shares {
    cards: usize,
    room: Sizes,
    /// By place and number of cards: the ways to share those among that place and the later ones.
    ways: Vec<Vec<f64>>,
}

impl Shares {
    pub fn new(cards: usize, room: &[u16]) -> Shares {
        let mut ways = vec![vec![0.0; cards + 1]; room.len() + 1];
        ways[room.len()][0] = 1.0;
        for (place, &own_room) in room.iter().enumerate().rev() {
            for left in 0..=cards {
                ways[place][left] = ways[place + 1][left.saturating_sub(own_room.into())..=left].iter().sum();
            }
        }
        Shares { cards, room: room.into(), ways }
    }

    pub fn count(&self) -> f64 {
        self.ways[0][self.cards]
    }

    /// `nth` is from 0, and less than the count.
    pub fn nth(&self, mut nth: f64) -> Sizes {
        let mut share = Sizes::new();
        let mut left = self.cards;
        for (later, &own_room) in self.ways[1..].iter().zip(&self.room) {
            let mut taken = 0;
            while taken < left.min(own_room.into()) && nth >= later[left - taken] {
                nth -= later[left - taken];
                taken += 1;
            }
            share.push(taken as u16);
            left -= taken;
        }
        share
    }
}

pub fn plus(a: &[u16], b: &[u16]) -> Sizes {
    a.iter().zip(b).map(|(a, b)| a + b).collect()
}

pub fn minus(a: &[u16], b: &[u16]) -> Sizes {
    a.iter().zip(b).map(|(a, b)| a - b).collect()
}

pub fn fits(sizes: &[u16], room: &[u16]) -> bool {
    sizes.iter().zip(room).all(|(size, room)| size <= room)
}

/// A dynamic program over classes: for each room that the places can have left, the number of ways to get there.
#[derive(Clone)]
pub struct WaysByRoom {
    /// By a hash of the room, which can be kept up as the room changes. A clash would only spoil an estimate.
    entries: FxHashMap<u64, Entry>,
    steps: usize,
    /// Its own entries, and those of the tables that it was made from.
    entries_made: usize,
}

#[derive(Clone)]
struct Entry {
    room: Sizes,
    ways: f64,
}

/// Shares one more class, from one entry of a table into the next table.
struct Sharing<'a> {
    next: &'a mut WaysByRoom,
    most_steps: usize,
    room: Sizes,
    ways: f64,
}

/// What one card of room in a place adds to the hash.
fn hash_of_place(place: usize) -> u64 {
    let mixed = (place as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) | 1
}

impl Sharing<'_> {
    /// `room_from_here` is that of this place and the later ones together. `None` after too many steps.
    fn share(&mut self, place: usize, cards: usize, room_from_here: usize, hash: u64) -> Option<()> {
        if cards == 0 {
            let entry = self.next.entries.entry(hash).or_insert_with(|| Entry { room: self.room.clone(), ways: 0.0 });
            entry.ways += self.ways;
            self.next.steps += 1;
            return (self.next.steps <= self.most_steps).then_some(());
        }
        let own_room = self.room[place];
        let later_room = room_from_here - usize::from(own_room);
        for taken in cards.saturating_sub(later_room)..=cards.min(own_room.into()) {
            self.room[place] = own_room - taken as u16;
            let hash = hash.wrapping_sub(hash_of_place(place).wrapping_mul(taken as u64));
            self.share(place + 1, cards - taken, later_room, hash)?;
        }
        self.room[place] = own_room;
        Some(())
    }
}

impl WaysByRoom {
    pub fn new(room: &[u16]) -> WaysByRoom {
        let entries = [(0, Entry { room: room.into(), ways: 1.0 })].into_iter().collect();
        WaysByRoom { entries, steps: 0, entries_made: 0 }
    }

    /// The modelled cost of making it.
    pub fn cost(&self) -> Cost {
        STEP_COST * self.steps as f64 + ENTRY_COST * self.entries_made as f64
    }

    pub fn cost_at_step_limit() -> Cost {
        STEP_COST * STEPS as f64
    }

    /// How many different rooms are left.
    pub fn rooms(&self) -> usize {
        self.entries.len()
    }

    pub fn steps(&self) -> usize {
        self.steps
    }

    /// The ways to share one class alone; `None` if they are more than [`STEPS`].
    pub fn total_of_one(class: CardSet, room: &[u16]) -> Option<f64> {
        Some(Shares::new(class.len(), room).count()).filter(|&shares| shares <= STEPS as f64)
    }

    /// The table after one more class. `None` if its total exceeds `most`, or it takes too many steps.
    pub fn with(&self, class: CardSet, most: f64) -> Option<WaysByRoom> {
        // Each step adds at least one to the total.
        let most_steps = STEPS.min(self.steps.saturating_add(most as usize));
        let mut next = WaysByRoom { entries: FxHashMap::default(), ..*self };
        for (&hash, Entry { room, ways }) in &self.entries {
            let all_room = room.iter().map(|&room| usize::from(room)).sum();
            Sharing { next: &mut next, most_steps, room: room.clone(), ways: *ways }.share(
                0,
                class.len(),
                all_room,
                hash,
            )?;
        }
        next.entries_made += next.rooms();
        (most == f64::INFINITY || next.total() <= most).then_some(next)
    }

    pub fn with_all(self, classes: &[CardSet]) -> Option<WaysByRoom> {
        classes.iter().try_fold(self, |ways_by_room, &class| ways_by_room.with(class, f64::INFINITY))
    }

    /// Each room with its ways, in an order that is the same on every machine.
    pub fn sorted_entries(&self) -> Vec<(&Sizes, f64)> {
        let mut entries: Vec<(u64, &Entry)> = self.entries.iter().map(|(&hash, entry)| (hash, entry)).collect();
        entries.sort_unstable_by_key(|&(hash, _)| hash);
        entries.into_iter().map(|(_, entry)| (&entry.room, entry.ways)).collect()
    }

    pub fn retain(&mut self, keeps_room: impl Fn(&[u16]) -> bool) {
        self.entries.retain(|_, entry| keeps_room(&entry.room));
    }

    /// Summed in a fixed order, as rounding must not differ from machine to machine.
    pub fn total(&self) -> f64 {
        let mut ways: Vec<f64> = self.entries.values().map(|entry| entry.ways).collect();
        ways.sort_by(f64::total_cmp);
        ways.into_iter().sum()
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::cards::Slot;
    use crate::testing::{generator, seeds};

    fn listed(cards: usize, room: &[u16]) -> Vec<Sizes> {
        let mut shares = Vec::new();
        let _ = for_each_share::<()>(cards, room, &mut |share| {
            shares.push(share.into());
            ControlFlow::Continue(())
        });
        shares
    }

    #[test]
    fn counted_shares_are_those_that_are_listed() {
        for seed in seeds(200) {
            let mut random = generator(seed);
            let room: Sizes = (0..random.random_range(1..=5)).map(|_| random.random_range(0..=4)).collect();
            let all: usize = room.iter().map(|&room| usize::from(room)).sum();
            let first = random.random_range(0..=all);
            let second = random.random_range(0..=all - first);

            let (shares, expected) = (Shares::new(first, &room), listed(first, &room));
            assert_eq!(shares.count(), expected.len() as f64);
            assert!(expected.iter().enumerate().all(|(nth, share)| shares.nth(nth as f64) == *share));

            let classes = [first, second].map(|cards| (0..cards).map(Slot::new).collect());
            let pairs: usize = expected.iter().map(|share| listed(second, &minus(&room, share)).len()).sum();
            assert_eq!(WaysByRoom::new(&room).with_all(&classes).unwrap().total(), pairs as f64);
        }
    }
}

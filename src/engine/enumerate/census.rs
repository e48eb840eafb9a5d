//! How many ways there are to share classes of cards among places, without listing them.

use std::ops::ControlFlow;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::cards::CardSet;

/// A census gives up after this many steps; what it was to count is then far too much to list.
const STEPS: usize = 1 << 20;

/// How many cards each place has taken, the last place included.
pub type Sizes = SmallVec<[u16; 8]>;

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

pub fn plus(a: &[u16], b: &[u16]) -> Sizes {
    a.iter().zip(b).map(|(a, b)| a + b).collect()
}

pub fn minus(a: &[u16], b: &[u16]) -> Sizes {
    a.iter().zip(b).map(|(a, b)| a - b).collect()
}

pub fn fits(sizes: &[u16], room: &[u16]) -> bool {
    sizes.iter().zip(room).all(|(size, room)| size <= room)
}

/// The number of ways to share some classes, by the room that they leave.
#[derive(Clone)]
pub struct Census {
    ways: FxHashMap<Sizes, f64>,
    steps: usize,
}

impl Census {
    pub fn new(room: &[u16]) -> Census {
        Census { ways: [(room.into(), 1.0)].into_iter().collect(), steps: 0 }
    }

    pub fn with(&self, class: CardSet) -> Option<Census> {
        let mut next = Census { ways: FxHashMap::default(), steps: self.steps };
        for (room, ways) in &self.ways {
            let mut count = |share: &[u16]| {
                *next.ways.entry(minus(room, share)).or_default() += ways;
                next.steps += 1;
                if next.steps > STEPS { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            };
            for_each_share(class.len(), room, &mut count).continue_value()?;
        }
        Some(next)
    }

    pub fn with_all(self, classes: &[CardSet]) -> Option<Census> {
        classes.iter().try_fold(self, |census, &class| census.with(class))
    }

    pub fn retain(&mut self, keeps_room: impl Fn(&[u16]) -> bool) {
        self.ways.retain(|room, _| keeps_room(room));
    }

    /// Summed in a fixed order, as rounding must not differ from machine to machine.
    pub fn total(&self) -> f64 {
        let mut ways: Vec<f64> = self.ways.values().copied().collect();
        ways.sort_by(f64::total_cmp);
        ways.into_iter().sum()
    }
}

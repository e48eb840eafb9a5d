//! Counts that go from one layer of states to the next. Their size shows only as they go.

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use crate::base::control::Control;
use crate::engine::tally::{Summary, Weight};

/// A count that goes on from its own states.
pub trait Strides: Send {
    /// Does a fraction of a second's work on each thread, and says whether that was the last.
    fn stride(&mut self, summary: &mut Summary, control: Control) -> Result<bool, GaveUp>;

    /// How far it is, from 0 to 1, as well as that is known.
    fn progress(&self) -> f64;

    fn save(&self) -> SavedStates;

    /// Goes on from saved states instead, if they are its own.
    fn restore(&mut self, saved: &SavedStates) -> bool;
}

/// The states have outgrown the time or the memory that the plan had. That depends on counted work alone.
#[derive(Clone, Copy, Debug)]
pub struct GaveUp;

/// Part of the file format. What the numbers mean is up to the technique.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SavedStates {
    /// Where the count is, and enough of its shape to tell it from another.
    pub position: Vec<u64>,
    pub layers: Vec<Vec<SavedGroup>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SavedGroup {
    pub name: Vec<u32>,
    keys: Vec<u64>,
    /// The ways to reach each key, each as the same number of 32-bit digits.
    ways: Vec<u32>,
}

impl SavedGroup {
    pub fn new<W: Weight>(name: Vec<u32>, states: &[(u64, W)]) -> SavedGroup {
        let largest = states.iter().map(|(_, ways)| ways).max();
        let width = largest.map_or(0, |ways| ways.to_big().iter_u32_digits().len());
        let mut group = SavedGroup { name, keys: Vec::new(), ways: Vec::new() };
        for (key, ways) in states {
            group.keys.push(*key);
            group.ways.extend(ways.to_big().iter_u32_digits());
            group.ways.resize(width * group.keys.len(), 0);
        }
        group
    }

    /// `None` unless every state has at most `most_ways`.
    pub fn states<W: Weight>(&self, most_ways: &BigUint) -> Option<Vec<(u64, W)>> {
        let width = self.ways.len().checked_div(self.keys.len()).filter(|&width| width > 0)?;
        let mut states = Vec::with_capacity(self.keys.len());
        for (&key, digits) in self.keys.iter().zip(self.ways.chunks(width)) {
            let ways = Some(BigUint::from_slice(digits)).filter(|ways| ways <= most_ways)?;
            states.push((key, W::from_big(ways)));
        }
        Some(states)
    }
}

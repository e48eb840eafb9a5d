//! Layers of states, each state with exact numbers: its probability in play, or its means when a game is solved.
//!
//! A layer is divided into parts by the hashes of its states, so that many threads can add to it at once.

mod single;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound;
use std::sync::{Arc, Mutex, MutexGuard};

use itertools::Itertools;

pub use single::{Layer, Part, Span};

use super::fractions::Fractions;
use super::state::{Rows, hash_of};
use crate::base::number::Whole;

const MOST_PARTS: usize = 64;
const NO_PANIC: &str = "no thread panics while it holds a layer";

/// Every move leads to a later turn. So when a layer's turn comes, all the ways into its states have been added up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Turn {
    pub step: usize,
    pub phase: Phase,
    /// In a draw, the number of cards that it can no longer give.
    pub gone: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Phase {
    /// The step has not begun, and a tail may finish it.
    Start,
    Dealing,
}

/// States in their normal form, each with the turn of its layer. One that cannot meet `given` has none.
pub struct Arrivals {
    pub rows: Rows,
    pub turns: Vec<Option<Turn>>,
}

pub struct Layers {
    /// Of each layer.
    parts: usize,
    index: Mutex<Index>,
}

#[derive(Default)]
struct Index {
    layers: BTreeMap<Turn, Arc<Layer>>,
    /// The layers that have got states since they were last asked for.
    waiting: BTreeSet<Turn>,
}

/// Where some states are.
#[derive(Default)]
pub struct Targets {
    pub layers: Vec<Arc<Layer>>,
    pub places: Vec<Place>,
}

#[derive(Clone, Copy, Default)]
pub struct Place {
    /// Among the layers of the targets.
    pub layer: u16,
    pub part: u16,
    pub state: u32,
}

/// Arrivals in the order of their layers and parts, so that each part is locked once.
struct Sorted {
    turns: Vec<Turn>,
    hashes: Vec<u64>,
    /// For each turn and each part, the numbers of its rows.
    rows: Vec<Vec<u32>>,
}

impl Arrivals {
    /// States of one layer.
    pub fn at(turn: Turn, rows: Rows) -> Arrivals {
        Arrivals { turns: vec![Some(turn); rows.len()], rows }
    }
}

impl Layers {
    pub fn new(threads: usize) -> Layers {
        let parts = if threads == 1 { 1 } else { (4 * threads).next_power_of_two().min(MOST_PARTS) };
        Layers { parts, index: Mutex::default() }
    }

    fn index(&self) -> MutexGuard<'_, Index> {
        self.index.lock().expect(NO_PANIC)
    }

    pub fn all(&self) -> Vec<Arc<Layer>> {
        self.index().layers.values().cloned().collect()
    }

    pub fn bytes(&self) -> usize {
        self.all().iter().map(|layer| layer.bytes()).sum()
    }

    /// The first layer after `turn` that has got new states.
    pub fn next_after(&self, turn: Option<Turn>) -> Option<Arc<Layer>> {
        let index = self.index();
        let next = index.waiting.range((turn.map_or(Bound::Unbounded, Bound::Excluded), Bound::Unbounded)).next()?;
        Some(Arc::clone(&index.layers[next]))
    }

    /// Notes that a layer has no states left to hand out.
    pub fn mark_as_taken(&self, turn: Turn) {
        self.index().waiting.remove(&turn);
    }

    /// Those that have new states stay too.
    pub fn forget_all_but(&self, kept: &[Turn]) {
        let Index { layers, waiting } = &mut *self.index();
        layers.retain(|turn, _| kept.contains(turn) || waiting.contains(turn));
    }

    pub fn remove(&self, turn: Turn) {
        let mut index = self.index();
        index.layers.remove(&turn);
        index.waiting.remove(&turn);
    }

    fn layer(&self, turn: Turn, width: usize) -> Arc<Layer> {
        let new = || Arc::new(Layer::new(turn, self.parts, width));
        Arc::clone(self.index().layers.entry(turn).or_insert_with(new))
    }

    fn sorted(&self, arrivals: &Arrivals) -> Sorted {
        let hashes = arrivals.rows.iter().map(hash_of).collect_vec();
        let mut sorted = Sorted { turns: Vec::new(), hashes, rows: Vec::new() };
        for (row, turn) in arrivals.turns.iter().enumerate() {
            let Some(turn) = *turn else { continue };
            // There are few turns, and neighbours mostly have the same one.
            let nth = sorted.turns.iter().rposition(|&known| known == turn).unwrap_or_else(|| {
                sorted.turns.push(turn);
                sorted.rows.resize_with(sorted.turns.len() * self.parts, || Vec::with_capacity(64));
                sorted.turns.len() - 1
            });
            // The table of a part uses the low half of a hash.
            let part = (sorted.hashes[row] >> 36) as usize & (self.parts - 1);
            sorted.rows[nth * self.parts + part].push(row as u32);
        }
        sorted
    }

    /// Adds the states that are new, and says where each is.
    pub fn insert(&self, arrivals: &Arrivals) -> Targets {
        let Sorted { turns, hashes, rows } = self.sorted(arrivals);
        let layers = turns.iter().map(|&turn| self.layer(turn, arrivals.rows.width())).collect_vec();
        let mut places = vec![Place::default(); hashes.len()];
        for (nth, (layer, of_parts)) in layers.iter().zip(rows.chunks(self.parts)).enumerate() {
            let mut has_grown = false;
            layer.visit_parts(of_parts, |at, part, rows| {
                let before = part.states.len();
                for row in rows.iter().map(|&row| row as usize) {
                    let state = part.states.insert_hashed(hashes[row], arrivals.rows.get(row));
                    places[row] = Place { layer: nth as u16, part: at as u16, state: state as u32 };
                }
                has_grown |= part.states.len() > before;
            });
            self.index().waiting.extend(has_grown.then_some(layer.turn));
        }
        Targets { layers, places }
    }

    /// Where the states are. `None` unless each is there, and has its numbers.
    pub fn find(&self, arrivals: &Arrivals, numbers_each: usize) -> Option<Targets> {
        let Sorted { turns, hashes, rows } = self.sorted(arrivals);
        let layers: Vec<Arc<Layer>> =
            turns.iter().map(|turn| self.index().layers.get(turn).cloned()).collect::<Option<_>>()?;
        let mut places = vec![Place::default(); hashes.len()];
        for (nth, (layer, of_parts)) in layers.iter().zip(rows.chunks(self.parts)).enumerate() {
            for (at, (part, rows)) in layer.parts().iter().zip(of_parts).enumerate() {
                for row in rows.iter().map(|&row| row as usize) {
                    let state = part.states.find_hashed(hashes[row], arrivals.rows.get(row));
                    let state = state.filter(|state| state * numbers_each < part.numerators.len())?;
                    places[row] = Place { layer: nth as u16, part: at as u16, state: state as u32 };
                }
            }
        }
        Some(Targets { layers, places })
    }

    /// Adds to the numbers of each state, which has equally many of the `fractions`. New states begin with zeros.
    pub fn add(&self, arrivals: &Arrivals, fractions: &Fractions) {
        let Sorted { turns, hashes, rows } = self.sorted(arrivals);
        let each = fractions.numerators.len() / hashes.len().max(1);
        for (&turn, of_parts) in turns.iter().zip(rows.chunks(self.parts)) {
            let layer = self.layer(turn, arrivals.rows.width());
            layer.admit(&fractions.denominator);
            let denominator = layer.denominator.read().expect(NO_PANIC);
            let factor = &*denominator / &fractions.denominator;
            layer.visit_parts(of_parts, |_, part, rows| {
                // With the look-ups in a loop of their own, the processor waits for several at once.
                let insert =
                    |&row: &u32| part.states.insert_hashed(hashes[row as usize], arrivals.rows.get(row as usize));
                let states = rows.iter().map(insert).collect_vec();
                part.numerators.resize(part.states.len() * each, Whole::ZERO);
                for (&row, state) in rows.iter().zip(states) {
                    let added = &fractions.numerators[row as usize * each..][..each];
                    for (sum, added) in part.numerators[state * each..].iter_mut().zip(added) {
                        if factor == Whole::ONE { *sum += added } else { sum.add_product(added, &factor) }
                    }
                }
            });
            self.index().waiting.insert(turn);
        }
    }
}

//! Counts the ways to reach each state, one block after another.

use std::ops::ControlFlow;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use rustc_hash::FxHashMap;

use super::budget::{Failure, WorkBudget};
use super::mover::{Digits, Mover, Source};
use super::transition::{Moves, Transition};
use crate::base::control::Control;
use crate::engine::enumerate::{Sizes, for_each_share, room};
use crate::engine::tally::Weight;
use crate::expr::graph::Layout;

/// Modelled nanoseconds to look for a group, to take up a state, and to make a move into an array or a hash table.
const GROUP_COST: f64 = 15.0;
const STATE_COST: f64 = 15.0;
const ARRAY_MOVE_COST: f64 = 1.5;
const HASHED_MOVE_COST: f64 = 15.0;
/// The most keys that are added up in an array.
const ARRAY_KEYS: u64 = 1 << 20;
const TARGET_BYTES: usize = 128;
/// So many states make a move together.
const BATCH: usize = 512;

/// The states after some blocks, grouped by the cards that the places have taken.
pub struct Layer<W> {
    pub groups: Vec<StateGroup<W>>,
    index: FxHashMap<Sizes, usize>,
    /// For each group, once it is moved on from.
    digits: Vec<OnceLock<Digits>>,
}

pub struct StateGroup<W> {
    pub sizes: Sizes,
    /// Keys in order, and their ways.
    pub states: Vec<(u64, W)>,
}

/// A group of the next layer.
pub struct TargetGroup {
    pub sizes: Sizes,
    /// Whether its states are best added up in an array.
    uses_array: bool,
    /// In modelled nanoseconds.
    pub cost: f64,
}

/// The states that lead to a target, and their moves.
#[derive(Default)]
pub struct Load {
    pub states: f64,
    pub moves: f64,
}

/// The states of each group whose index is `at` modulo `of`.
#[derive(Clone, Copy)]
pub struct Slice {
    pub at: usize,
    pub of: usize,
}

impl Load {
    fn uses_array<W>(&self, transition: &Transition<W>) -> bool {
        transition.keys <= ARRAY_KEYS && transition.keys as f64 <= HASHED_MOVE_COST * self.moves
    }

    pub fn cost<W: Weight>(&self, transition: &Transition<W>) -> f64 {
        let adding = match self.uses_array(transition) {
            true => ARRAY_MOVE_COST * self.moves + transition.keys as f64,
            false => HASHED_MOVE_COST * self.moves,
        };
        STATE_COST * self.states + adding * W::SLOWNESS
    }
}

impl TargetGroup {
    pub fn new<W: Weight>(sizes: &[u16], load: &Load, transition: &Transition<W>) -> TargetGroup {
        TargetGroup { sizes: sizes.into(), uses_array: load.uses_array(transition), cost: load.cost(transition) }
    }
}

impl<W: Weight> Layer<W> {
    /// A state is held twice while its group is put together.
    pub const STATE_BYTES: usize = 2 * size_of::<(u64, W)>();

    /// The layer before any block.
    pub fn first(layout: &Layout) -> Layer<W> {
        Layer::new(vec![StateGroup { sizes: Sizes::from_elem(0, layout.places()), states: vec![(0, W::one())] }])
    }

    pub fn new(mut groups: Vec<StateGroup<W>>) -> Layer<W> {
        groups.retain(|group| !group.states.is_empty());
        let digits = groups.iter().map(|_| OnceLock::new()).collect();
        Layer { digits, index: groups.iter().map(|group| group.sizes.clone()).zip(0..).collect(), groups }
    }

    pub fn find(&self, sizes: &[u16]) -> Option<usize> {
        self.index.get(sizes).copied()
    }

    pub fn states(&self) -> usize {
        self.groups.iter().map(|group| group.states.len()).sum()
    }

    pub fn load(&self, transition: &Transition<W>, target: &[u16]) -> Load {
        let mut load = Load::default();
        for (at, moves) in self.sources(transition, target) {
            let group = &self.groups[at];
            load.states += group.states.len() as f64;
            load.moves += (group.states.len() * moves.ways.len()) as f64;
        }
        load
    }

    /// The places of the groups of this layer, and the moves that take them to `target`.
    fn sources<'a>(
        &'a self,
        transition: &'a Transition<W>,
        target: &'a [u16],
    ) -> impl Iterator<Item = (usize, &'a Moves<W>)> {
        let mut before = Sizes::from(target);
        transition.groups.iter().filter_map(move |moves| {
            for ((before, target), taken) in before.iter_mut().zip(target).zip(&moves.sizes) {
                *before = target.checked_sub(*taken)?;
            }
            Some((self.find(&before)?, moves))
        })
    }
}

/// The layer before any block, and those after each.
pub fn all_layers<W: Weight>(
    transitions: &[Transition<W>],
    layout: &Layout,
    budget: &mut WorkBudget,
    control: Control,
) -> Result<Vec<Layer<W>>, Failure> {
    let mut layers = vec![Layer::first(layout)];
    let mut cards = 0;
    for transition in transitions {
        cards += transition.cards;
        let layer = &layers[layers.len() - 1];
        let targets = targets(layer, transition, cards, layout, budget)?;

        // Whether the states outgrow the memory does not depend on the order in which threads add them.
        let held = AtomicUsize::new(layers.iter().map(Layer::states).sum());
        let budget = &*budget;
        let hold = |states: usize| budget.hold(held.load(Ordering::Relaxed) + states, Layer::<W>::STATE_BYTES);
        let count = |target: TargetGroup| {
            hold(0)?;
            let states = advance(layer, transition, &target, Slice { at: 0, of: 1 }, &hold)?;
            held.fetch_add(states.len(), Ordering::Relaxed);
            hold(0)?;
            Ok(StateGroup { sizes: target.sizes, states })
        };
        let groups = control.map(targets, count).into_iter().collect::<Result<_, Failure>>()?;
        layers.push(Layer::new(groups));
    }
    Ok(layers)
}

/// The modelled nanoseconds to find the sources of one target.
pub fn search_cost<W>(transition: &Transition<W>) -> f64 {
    GROUP_COST * (transition.groups.len() + 4) as f64
}

/// The groups that the next layer can have, when the places have so many `cards`. Pays for the whole layer.
pub fn targets<W: Weight>(
    layer: &Layer<W>,
    transition: &Transition<W>,
    cards: usize,
    layout: &Layout,
    budget: &mut WorkBudget,
) -> Result<Vec<TargetGroup>, Failure> {
    let mut targets = Vec::new();
    let (mut searched, mut cost) = (0.0, 0.0);
    let _ = for_each_share(cards, &room(layout), &mut |sizes| {
        let load = layer.load(transition, sizes);
        searched += search_cost(transition);
        if load.moves > 0.0 {
            let target = TargetGroup::new(sizes, &load, transition);
            cost += target.cost;
            targets.push(target);
        }
        let is_too_much = 2.0 * searched + cost > budget.left() || budget.hold(targets.len(), TARGET_BYTES).is_err();
        if is_too_much { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    budget.spend(searched)?;
    budget.hold(targets.len(), TARGET_BYTES)?;
    // Counting finds the sources again.
    budget.spend(searched + cost)?;
    Ok(targets)
}

/// The states that a slice of the layer gives a target, in order. `hold` is told how many there are so far.
pub fn advance<W: Weight>(
    layer: &Layer<W>,
    transition: &Transition<W>,
    target: &TargetGroup,
    slice: Slice,
    hold: &impl Fn(usize) -> Result<(), Failure>,
) -> Result<Vec<(u64, W)>, Failure> {
    let mut mover = Mover::new(transition, target.uses_array);
    for (at, moves) in layer.sources(transition, &target.sizes) {
        let states = &layer.groups[at].states;
        let digits = layer.digits[at].get_or_init(|| Digits::of(transition, states));
        for first in (slice.at..states.len()).step_by(slice.of * BATCH) {
            let batch = (first..states.len()).step_by(slice.of).take(BATCH);
            mover.make(moves, Source { states, digits }, batch, hold)?;
        }
    }
    Ok(mover.into_states())
}

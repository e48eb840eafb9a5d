//! Counts the ways to reach each state, one block after another.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::budget::{Budget, Failure};
use super::stage::{Moves, Stage};
use crate::engine::enumerate::{Sizes, for_each_share, room};
use crate::engine::tally::Weight;
use crate::expr::graph::Layout;

/// Rough nanoseconds to look for a group, to take up a state, and to make a move into an array or a hash table.
const GROUP_COST: f64 = 15.0;
const STATE_COST: f64 = 15.0;
const ARRAY_MOVE_COST: f64 = 1.5;
const HASHED_MOVE_COST: f64 = 15.0;
/// The most keys that are added up in an array.
const ARRAY_KEYS: u64 = 1 << 20;

/// The states after some blocks, grouped by the cards that the places have taken.
pub struct Layer<W> {
    pub groups: Vec<Group<W>>,
    index: FxHashMap<Sizes, usize>,
}

pub struct Group<W> {
    pub sizes: Sizes,
    /// Keys in order, and their ways.
    pub states: Vec<(u64, W)>,
}

impl<W: Weight> Layer<W> {
    fn new(groups: Vec<Group<W>>) -> Layer<W> {
        Layer { index: groups.iter().map(|group| group.sizes.clone()).zip(0..).collect(), groups }
    }

    pub fn find(&self, sizes: &[u16]) -> Option<usize> {
        self.index.get(sizes).copied()
    }

    pub fn states(&self) -> usize {
        self.groups.iter().map(|group| group.states.len()).sum()
    }

    /// The groups of this layer and the moves that take them to `target`.
    fn sources<'a>(
        &'a self,
        stage: &'a Stage<W>,
        target: &'a [u16],
    ) -> impl Iterator<Item = (&'a Group<W>, &'a Moves<W>)> {
        let mut before = Sizes::from(target);
        stage.groups.iter().filter_map(move |moves| {
            for ((before, target), taken) in before.iter_mut().zip(target).zip(&moves.sizes) {
                *before = target.checked_sub(*taken)?;
            }
            Some((&self.groups[self.find(&before)?], moves))
        })
    }
}

/// The layer before any block and those after each; only the last one unless `keeps_all`.
pub fn layers<W: Weight>(
    stages: &[Stage<W>],
    layout: &Layout,
    budget: &mut Budget,
    keeps_all: bool,
) -> Result<Vec<Layer<W>>, Failure> {
    let start = Group { sizes: Sizes::from_elem(0, layout.places()), states: vec![(0, W::one())] };
    let (mut layers, mut cards) = (vec![Layer::new(vec![start])], 0);
    for stage in stages {
        cards += stage.cards;
        let (layer, held) = (&layers[layers.len() - 1], AtomicUsize::new(layers.iter().map(Layer::states).sum()));
        let targets = targets(layer, stage, cards, layout, budget)?;
        let budget = &*budget;
        // Whether the states outgrow the memory does not depend on the order in which threads add them.
        let hold = |states: usize| budget.hold(held.load(Ordering::Relaxed) + states, 2 * size_of::<(u64, W)>());
        let advance = |(sizes, uses_array): (Sizes, bool)| {
            let states = advance(layer, stage, &sizes, uses_array, &hold)?;
            held.fetch_add(states.len(), Ordering::Relaxed);
            hold(0).map(|()| Group { sizes, states })
        };
        let mut groups: Vec<Group<W>> = targets.into_par_iter().map(advance).collect::<Result<_, Failure>>()?;
        groups.retain(|group| !group.states.is_empty());
        if !keeps_all {
            layers.clear();
        }
        layers.push(Layer::new(groups));
    }
    Ok(layers)
}

/// The sizes that the next layer can have, and whether each is best added up in an array. Pays for the whole layer.
fn targets<W: Weight>(
    layer: &Layer<W>,
    stage: &Stage<W>,
    cards: usize,
    layout: &Layout,
    budget: &mut Budget,
) -> Result<Vec<(Sizes, bool)>, Failure> {
    let (mut targets, mut searched, mut cost) = (Vec::new(), 0.0, 0.0);
    let _ = for_each_share(cards, &room(layout), &mut |sizes| {
        let (mut states, mut moves) = (0.0, 0.0);
        for (group, own) in layer.sources(stage, sizes) {
            states += group.states.len() as f64;
            moves += (group.states.len() * own.ways.len()) as f64;
        }
        searched += GROUP_COST * (stage.groups.len() + 4) as f64;
        if moves > 0.0 {
            let uses_array = stage.keys <= ARRAY_KEYS && stage.keys as f64 <= HASHED_MOVE_COST * moves;
            let adding =
                if uses_array { ARRAY_MOVE_COST * moves + stage.keys as f64 } else { HASHED_MOVE_COST * moves };
            cost += STATE_COST * states + adding * W::SLOWNESS;
            targets.push((sizes.into(), uses_array));
        }
        let is_too_much = 2.0 * searched + cost > budget.left() || budget.hold(targets.len(), 128).is_err();
        if is_too_much { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    budget.spend(searched)?;
    budget.hold(targets.len(), 128).and_then(|()| budget.spend(searched + cost)).map(|()| targets)
}

fn advance<W: Weight>(
    layer: &Layer<W>,
    stage: &Stage<W>,
    target: &[u16],
    uses_array: bool,
    hold: &impl Fn(usize) -> Result<(), Failure>,
) -> Result<Vec<(u64, W)>, Failure> {
    let mut array = vec![W::zero(); if uses_array { stage.keys as usize } else { 0 }];
    let (mut hashed, mut rows) = (FxHashMap::<u64, W>::default(), Vec::new());
    for (group, moves) in layer.sources(stage, target) {
        for (key, ways) in &group.states {
            stage.rows(*key, &mut rows);
            if uses_array {
                moves.follow(&rows, |at, next| array[next as usize].increase(&ways.times(&moves.ways[at])));
            } else {
                moves.follow(&rows, |at, next| {
                    hashed.entry(next).or_insert_with(W::zero).increase(&ways.times(&moves.ways[at]))
                });
                hold(hashed.len())?;
            }
        }
    }
    let from_array = (0..).zip(array).filter(|(_, ways)| !ways.is_zero());
    Ok(from_array.chain(hashed.into_iter().sorted_unstable_by_key(|&(key, _)| key)).collect())
}

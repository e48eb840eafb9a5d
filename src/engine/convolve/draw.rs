//! Deals uniformly among the deals that meet some conditions, with no rejection.

use itertools::Itertools;
use num_bigint::BigUint;

use super::budget::{Budget, Failure};
use super::chooser::{Chooser, States};
use super::structure::{Blocks, Structure};
use crate::base::vector::ROWS;
use crate::cards::{Deck, Slot};
use crate::engine::job::Reduced;
use crate::engine::tally::with_weight;
use crate::expr::columns::DealColumns;
use crate::expr::graph::{Graph, Layout, NodeId, Op};

/// Rough nanoseconds to deal one card.
const CARD_COST: f64 = 6.0;

pub trait Randomness {
    fn word(&mut self) -> u64;
    /// Uniform below `limit`, which is at most 512.
    fn below(&mut self, limit: usize) -> usize;
}

/// Deals on the layout of the graph that it was made for.
pub struct Draw {
    /// The conditions that every deal meets.
    pub conditions: Vec<NodeId>,
    /// The deals that meet them.
    pub deals: BigUint,
    /// Rough nanoseconds a deal.
    pub cost: f64,
    pub unit: &'static str,
    chooser: Box<dyn Chooser>,
    /// For each place that the conditions tell apart, the places of the layout that it is made of, with their sizes.
    splits: Vec<Vec<(usize, usize)>>,
    planes: usize,
}

/// Draws under as many of `conditions` as can be counted within `budget`, if any can.
pub fn drawer(graph: &Graph, deck: &Deck, conditions: &[NodeId], budget: &mut Budget) -> Option<Draw> {
    // Such a condition may be one term of a fold, and then it differs between cards of one class.
    let takes_sets_apart =
        |condition: NodeId| graph.below(&[condition]).iter().any(|&id| graph.node(id).op == Op::Lowest);
    let countable = |blocks: Blocks| {
        let is_countable = |&condition: &NodeId| {
            !takes_sets_apart(condition) && Structure::new(graph, blocks.clone(), &[condition]).is_ok()
        };
        let conditions = conditions.iter().copied().filter(is_countable).collect_vec();
        Some((Structure::new(graph, blocks.clone(), &conditions).ok()?.running_values(), blocks, conditions))
    };
    let candidates = Blocks::candidates(graph, deck, conditions).into_iter().filter_map(countable);
    let (_, blocks, mut conditions) =
        candidates.min_by_key(|(running, _, conditions)| (std::cmp::Reverse(conditions.len()), *running))?;
    while !conditions.is_empty() {
        let reduced = Reduced::new(graph, &conditions);
        match Draw::new(graph.layout(), &reduced, deck, blocks.clone(), &conditions, budget) {
            Ok(draw) => return Some(draw),
            Err(failure) => {
                let is_blamed = |condition: &NodeId| {
                    failure.node().is_some_and(|node| reduced.graph.below(&[reduced.moved[condition]]).contains(&node))
                };
                conditions.remove(conditions.iter().position(is_blamed).unwrap_or(conditions.len() - 1));
            }
        }
    }
    None
}

impl Draw {
    fn new(
        layout: &Layout,
        reduced: &Reduced,
        deck: &Deck,
        blocks: Blocks,
        conditions: &[NodeId],
        budget: &mut Budget,
    ) -> Result<Draw, Failure> {
        let (roots, unit) = (conditions.iter().map(|condition| reduced.moved[condition]).collect_vec(), blocks.unit);
        let structure = Structure::new(&reduced.graph, blocks, &roots)?;
        let (chooser, deals, cost): (Box<dyn Chooser>, _, _) = with_weight!(reduced.graph.layout().deals(), W => {
            let states = States::<W>::new(&structure, deck, &roots, budget)?;
            let (deals, cost) = (states.deals(), states.cost());
            (Box::new(states), deals, cost)
        });
        Ok(Draw {
            conditions: conditions.to_vec(),
            deals: deals * &reduced.multiplier,
            cost: cost + CARD_COST * layout.free.len() as f64,
            unit,
            chooser,
            splits: reduced
                .groups
                .iter()
                .map(|group| group.iter().map(|&place| (place, layout.sizes[place])).collect())
                .collect(),
            planes: layout.free.planes(),
        })
    }

    /// Fills every row. There must be a deal to draw.
    pub fn deal(&self, random: &mut impl Randomness, deals: DealColumns) {
        let columns = deals.cards.len();
        deals.live.fill(1);
        deals.cards.iter_mut().for_each(|column| column.fill(0));
        let (stored, mut classes) = (self.splits.len() - 1, self.chooser.classes().to_vec());
        let (mut pools, mut outcomes) = (vec![Vec::new(); self.splits.len()], Vec::new());
        for row in 0..ROWS {
            pools.iter_mut().for_each(Vec::clear);
            self.chooser.choose(&mut || random.word(), &mut outcomes);
            for (block, (classes, &outcome)) in classes.iter_mut().zip(&outcomes).enumerate() {
                let shares = self.chooser.shares(block, outcome);
                for (at, class) in classes.iter_mut().enumerate() {
                    let mut left = &mut class[..];
                    for (pool, &share) in pools.iter_mut().zip(&shares[at * stored..][..stored]) {
                        pool.extend_from_slice(take(&mut left, share.into(), random));
                    }
                    pools[stored].extend_from_slice(left);
                }
            }
            for (pool, split) in pools.iter_mut().zip(&self.splits) {
                let mut left = &mut pool[..];
                // The layout's last place has no columns, and is last in its split.
                for &(place, size) in split.iter().filter(|&&(place, _)| place * self.planes < columns) {
                    for card in take(&mut left, size, random) {
                        deals.cards[place * self.planes + card.plane()][row] |= card.bit();
                    }
                }
            }
        }
    }
}

/// Splits `count` random cards off the front of `cards`.
#[inline]
fn take<'a>(cards: &mut &'a mut [Slot], count: usize, random: &mut impl Randomness) -> &'a [Slot] {
    if count < cards.len() {
        (0..count).for_each(|at| cards.swap(at, at + random.below(cards.len() - at)));
    }
    cards.split_off_mut(..count).expect("the shares fit the class")
}

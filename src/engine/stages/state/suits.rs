//! Suits that the rest of the game treats alike. States that differ only by a swap of such suits are one state.

use itertools::Itertools;

use super::layout::{Holds, RowLayout};
use crate::cards::{CardSet, JOKER_SLOTS, PLANE_BITS, RANK_BITS, with_suits_swapped};
use crate::engine::stages::game::Game;
use crate::expr::graph::{Node, NodeId, Op};

/// Two suits of an ordinary deck, and what becomes of each node of a game when they change places.
pub struct SuitSwap {
    suits: [usize; 2],
    /// `None` where the game has no such node.
    images: Vec<Option<NodeId>>,
}

/// A swap of two suits in the rows of one layout.
#[derive(Clone, Debug)]
pub struct RowSwap {
    /// Its place in [`SuitSwap::all`].
    pub suit_swap: usize,
    pub suits: [usize; 2],
    /// For each variable, the one that it changes places with.
    partners: Vec<usize>,
    /// The same as pairs of words, without those that stay.
    moved_words: Vec<[usize; 2]>,
}

impl RowSwap {
    /// Whether it changes only the cards of the sets, and leaves every word in its place.
    pub fn moves_only_cards(&self) -> bool {
        self.moved_words.is_empty()
    }
}

impl SuitSwap {
    /// In an order in which comparing and swapping each pair sorts the suits.
    pub fn all(game: &Game) -> Vec<SuitSwap> {
        let suits = game.deck.ordinary().map_or(0, |deck| deck.suits.len());
        (0..suits).tuple_combinations().map(|(first, second)| SuitSwap::new(game, [first, second])).collect()
    }

    fn new(game: &Game, suits: [usize; 2]) -> SuitSwap {
        let mut suit_swap = SuitSwap { suits, images: Vec::new() };
        for id in game.nodes() {
            let Node { op, operands } = game.graph.node(id);
            let op = match op {
                Op::Cards(selection) => Op::Cards(selection.map(|cards| suit_swap.cards(cards))),
                other => other.clone(),
            };
            let operands: Option<Vec<NodeId>> = operands.iter().map(|&operand| suit_swap.image(operand)).collect();
            suit_swap.images.push(operands.and_then(|operands| game.graph.find(Node { op, operands })));
        }
        suit_swap
    }

    fn image(&self, node: NodeId) -> Option<NodeId> {
        self.images[node.index()]
    }

    pub fn cards(&self, cards: CardSet) -> CardSet {
        CardSet::from_words(&[with_suits_swapped(cards.words()[0], self.suits)])
    }

    pub fn keeps(&self, nodes: &[NodeId]) -> bool {
        nodes.iter().all(|&node| self.image(node) == Some(node))
    }

    /// The swap in a layout, if every variable has a partner there. `at` is its place in [`SuitSwap::all`].
    pub fn swap(&self, at: usize, game: &Game, layout: &RowLayout) -> Option<RowSwap> {
        let mut swap = RowSwap { suit_swap: at, suits: self.suits, partners: Vec::new(), moved_words: Vec::new() };
        for (own, variable) in layout.variables.iter().enumerate() {
            let Holds::Node(node) = variable.holds else {
                swap.partners.push(own);
                continue;
            };
            let image = self.image(node)?;
            let possible = |set: NodeId| game.graph.set_bounds(set).possible;
            if variable.is_set && self.cards(possible(node)) != possible(image) {
                return None;
            }
            let partner = layout.variables.iter().position(|other| other.holds == Holds::Node(image))?;
            swap.partners.push(partner);
            if own < partner {
                swap.moved_words.push([variable.offset, layout.variables[partner].offset]);
            }
        }
        Some(swap)
    }

    /// Whether swapping before a step begins gives what `swap` gives after it has begun.
    pub fn leads_to(&self, swap: &RowSwap, layout: &RowLayout) -> bool {
        let initials = layout.initials();
        initials.iter().zip(&swap.partners).all(|(&own, &partner)| self.image(own) == Some(initials[partner]))
    }
}

/// Puts the suits that are alike in the order of what the sets of a row hold of them.
#[derive(Debug)]
pub struct SuitOrder {
    swaps: Vec<RowSwap>,
    sets: usize,
    /// Whether all four suits are alike, no variable moves with them, and what the sets hold of one fits a word.
    is_plain: bool,
}

impl SuitOrder {
    pub fn new(swaps: Vec<RowSwap>, sets: usize) -> SuitOrder {
        let is_plain = swaps.len() == 6 && sets <= 4 && swaps.iter().all(RowSwap::moves_only_cards);
        SuitOrder { swaps, sets, is_plain }
    }

    pub fn is_idle(&self) -> bool {
        self.swaps.is_empty()
    }

    #[inline]
    pub fn sort(&self, row: &mut [u64]) {
        let mut holdings = [0u64; 4];
        for &set in &row[..self.sets] {
            for (suit, holding) in holdings.iter_mut().enumerate() {
                *holding = holding.rotate_left(PLANE_BITS as u32) ^ (set >> (suit * PLANE_BITS) & u64::from(RANK_BITS));
            }
        }
        if self.is_plain {
            return write_sorted(holdings, &mut row[..self.sets]);
        }
        for swap in &self.swaps {
            let [first, second] = swap.suits;
            if holdings[first] < holdings[second] {
                holdings.swap(first, second);
                for set in &mut row[..self.sets] {
                    *set = with_suits_swapped(*set, swap.suits);
                }
                for &[a, b] in &swap.moved_words {
                    row.swap(a, b);
                }
            }
        }
    }
}

/// Sorts with no branch, since a processor cannot guess these.
#[inline]
fn write_sorted(mut holdings: [u64; 4], sets: &mut [u64]) {
    for [a, b] in [[0, 1], [2, 3], [0, 2], [1, 3], [1, 2]] {
        [holdings[a], holdings[b]] = [holdings[a].max(holdings[b]), holdings[a].min(holdings[b])];
    }
    for set in sets.iter_mut().rev() {
        *set &= JOKER_SLOTS;
        for (suit, holding) in holdings.iter_mut().enumerate() {
            *set |= u64::from(*holding as u16) << (suit * PLANE_BITS);
            *holding >>= PLANE_BITS;
        }
    }
}

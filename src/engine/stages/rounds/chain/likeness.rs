//! Cards that the rest of a deal cannot tell apart. States that differ only in those are one.

use itertools::Itertools;
use smallvec::SmallVec;

use crate::cards::{CardSet, Slot};
use crate::engine::classes::Classes;
use crate::engine::stages::rounds::flow::{Act, Block, Flow, Layout};
use crate::engine::stages::state::{Group, Lumps, MOST_SETS, group_of};

/// For each block.
pub struct Likeness(Vec<Lumps>);

impl Likeness {
    /// `more` adds to the classes of a block what else has to be told apart there.
    pub fn of(flow: &Flow, more: impl Fn(usize, &mut Classes)) -> Likeness {
        let (graph, deck) = (&flow.game.graph, &flow.game.deck);
        let mut classes = Classes(vec![deck.cards()]);
        let mut from_there_on = Vec::new();
        for (at, block) in flow.blocks.iter().enumerate().rev() {
            classes.split_by(graph, deck, block.computed.iter().copied());
            // A set must keep within the cards that the graph knows it can have.
            let sets = block.layout.fields.iter().filter(|field| graph.is_set(field.node));
            let steps = match &block.act {
                Act::Subgame(subgame) => &flow.game.steps[subgame.steps.clone()],
                Act::Draw(_) => &flow.game.steps[block.place..=block.place],
                Act::Test(_) | Act::Choice(_) | Act::Score(_) => &[],
            };
            let packs = steps.iter().filter_map(|step| Some(step.pack()?.cards));
            sets.map(|field| graph.set_bounds(field.node).possible)
                .chain(packs)
                .unique()
                .for_each(|cards| classes.split(cards));
            if block.layout.sets > MOST_SETS {
                classes.separate(deck.cards());
            }
            more(at, &mut classes);
            from_there_on.push(classes.clone());
        }
        from_there_on.reverse();
        let lumps_of = |(at, block): (usize, &Block)| {
            Lumps::new(from_there_on[flow.outermost(at)].clone(), block.layout.sets, block.layout.set_words)
        };
        Likeness(flow.blocks.iter().enumerate().map(lumps_of).collect())
    }

    pub fn classes(&self, block: usize) -> &Classes {
        &self.0[block].classes
    }

    /// Brings a row to the form that it shares with all that are like it.
    pub fn tidy(&self, block: usize, layout: &Layout, row: &mut [u64]) {
        let lumps = &self.0[block];
        if lumps.has_any() && layout.piles().next().is_some() {
            tidy_with_piles(lumps, layout, row);
        } else {
            lumps.tidy(row);
        }
    }

    /// Parts some cards of a row into groups. A card of a pile has a place of its own, and so is like no other.
    pub fn groups(&self, block: usize, layout: &Layout, row: &[u64], cards: CardSet) -> Vec<Group> {
        let in_piles: CardSet = layout.piles().flat_map(|pile| pile.pile(row)).collect();
        let mut groups = (cards & in_piles).iter().map(|card| Group::from_slice(&[card])).collect_vec();
        self.0[block].for_each_group(row, &(cards - in_piles).words()[..layout.set_words], |card, words| {
            groups.push(group_of(card, words))
        });
        groups
    }
}

/// Gives the lowest slots of each class to the cards of the piles, from the top down, and the next ones to the other
/// cards by the sets that hold them.
fn tidy_with_piles(lumps: &Lumps, layout: &Layout, row: &mut [u64]) {
    let old = SmallVec::<[u64; 32]>::from_slice(row);
    let sets = &layout.fields[..layout.sets];
    let holders_of = |card: Slot| {
        sets.iter().fold(0u64, |holders, set| {
            holders << 1 | old[set.words().start + card.index() / 64] >> (card.index() % 64) & 1
        })
    };
    let in_sets: CardSet = sets.iter().map(|set| set.set(&old)).collect();
    let in_piles = layout.piles().flat_map(|pile| pile.pile(&old));

    let mut new_slots: Vec<Option<Slot>> = vec![None; 64 * layout.set_words];
    let mut taken = vec![0; lumps.classes.0.len()];
    for card in in_piles.chain(in_sets.iter().sorted_by_key(|&card| holders_of(card))) {
        new_slots[card.index()].get_or_insert_with(|| {
            let class = lumps.class_of(card);
            taken[class] += 1;
            lumps.members(class)[taken[class] - 1]
        });
    }
    let moved = |card: Slot| new_slots[card.index()].expect("every card that is held has moved");
    for field in sets.iter().copied().chain(layout.piles()) {
        row[field.words()].fill(0);
        match field.is_pile() {
            true => field.pile(&old).enumerate().for_each(|(place, card)| field.put(row, place, moved(card))),
            false => field.set(&old).iter().for_each(|card| field.insert(row, moved(card))),
        }
    }
}

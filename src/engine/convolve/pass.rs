//! One pass over the blocks, in pieces that are small enough to stop between.

use itertools::Itertools;

use super::budget::{Failure, WorkBudget};
use super::count::{self, Layer, Slice, StateGroup, TargetGroup};
use super::transition::Transition;
use crate::base::control::Control;
use crate::engine::enumerate::{Shares, room};
use crate::engine::tally::Weight;
use crate::engine::work::{SavedGroup, SavedStates};
use crate::expr::graph::Layout;

pub struct Pass<W> {
    pub transitions: Vec<Transition<W>>,
    pub layout: Layout,
    /// The next block to deal.
    pub block: usize,
    pub layer: Layer<W>,
    listed: Option<NextLayer<W>>,
    /// Modelled nanoseconds. A target that costs more is counted in several pieces.
    piece_cost: f64,
}

/// The next layer, while it is counted.
struct NextLayer<W> {
    targets: Vec<TargetGroup>,
    pieces: Vec<Piece>,
    pieces_done: usize,
    /// For each target, what the pieces have given it so far.
    states: Vec<Vec<(u64, W)>>,
    held: usize,
    unfinished_cost: f64,
}

#[derive(Clone, Copy)]
struct Piece {
    target: usize,
    slice: Slice,
    cost: f64,
}

pub enum Next {
    List,
    Count,
    Fold,
}

impl<W: Weight> Pass<W> {
    pub fn new(transitions: Vec<Transition<W>>, layout: Layout, piece_cost: f64) -> Pass<W> {
        Pass { transitions, layer: Layer::first(&layout), layout, block: 0, listed: None, piece_cost }
    }

    pub fn next(&self) -> Next {
        match &self.listed {
            _ if self.is_counted() => Next::Fold,
            None => Next::List,
            Some(_) => Next::Count,
        }
    }

    pub fn is_counted(&self) -> bool {
        self.block == self.transitions.len()
    }

    /// The ways in which the places can share the cards up to and with a block.
    pub fn shares_after(&self, block: usize) -> Shares {
        Shares::new(self.cards_after(block), &room(&self.layout))
    }

    fn cards_after(&self, block: usize) -> usize {
        self.transitions[..=block].iter().map(|transition| transition.cards).sum()
    }

    /// The modelled nanoseconds of listing the next layer, or of counting it if it is listed.
    pub fn next_cost(&self) -> f64 {
        match self.next() {
            Next::List => self.shares_after(self.block).count() * count::search_cost(&self.transitions[self.block]),
            Next::Count => self.unfinished_cost(),
            Next::Fold => 0.0,
        }
    }

    /// What has been paid for and is not done yet.
    pub fn unfinished_cost(&self) -> f64 {
        self.listed.as_ref().map_or(0.0, |listed| listed.unfinished_cost)
    }

    /// Pays for the whole layer, and returns what listing it took.
    pub fn list_layer(&mut self, budget: &mut WorkBudget) -> Result<f64, Failure> {
        let before = budget.spent;
        let transition = &self.transitions[self.block];
        let targets = count::targets(&self.layer, transition, self.cards_after(self.block), &self.layout, budget)?;
        let mut pieces = Vec::new();
        for (target, TargetGroup { cost, .. }) in targets.iter().enumerate() {
            let of = (cost / self.piece_cost).ceil().max(1.0) as usize;
            pieces.extend((0..of).map(|at| Piece { target, slice: Slice { at, of }, cost: cost / of as f64 }));
        }
        let unfinished_cost = pieces.iter().map(|piece| piece.cost).sum();
        let states = vec![Vec::new(); targets.len()];
        self.listed = Some(NextLayer { targets, pieces, pieces_done: 0, states, held: 0, unfinished_cost });
        Ok(budget.spent - before - unfinished_cost)
    }

    /// Counts pieces of about this `cost` in all, and returns what they took.
    pub fn count_pieces(&mut self, cost: f64, budget: &WorkBudget, control: Control) -> Result<f64, Failure> {
        let listed = self.listed.as_mut().expect("the layer is listed");
        let (mut pieces, mut taken) = (Vec::new(), 0.0);
        for &piece in &listed.pieces[listed.pieces_done..] {
            if taken >= cost && !pieces.is_empty() {
                break;
            }
            taken += piece.cost;
            pieces.push(piece);
        }

        // Whether the states outgrow the memory depends neither on the threads nor on where the pieces end.
        let (layer, transition, targets) = (&self.layer, &self.transitions[self.block], &listed.targets);
        let earlier_states = layer.states();
        let hold = |states: usize| budget.hold(earlier_states + states, Layer::<W>::STATE_BYTES);
        let count = |piece: Piece| count::advance(layer, transition, &targets[piece.target], piece.slice, &hold);
        for (piece, states) in pieces.iter().zip(control.map(pieces.clone(), count)) {
            let own = &mut listed.states[piece.target];
            listed.held -= own.len();
            *own = merged(std::mem::take(own), states?);
            listed.held += own.len();
        }
        hold(listed.held)?;
        control.note_memory(((earlier_states + listed.held) * Layer::<W>::STATE_BYTES) as u64);

        listed.pieces_done += pieces.len();
        listed.unfinished_cost -= taken;
        if let Some(listed) = self.listed.take_if(|listed| listed.pieces_done == listed.pieces.len()) {
            let groups = listed.targets.into_iter().zip(listed.states);
            self.layer =
                Layer::new(groups.map(|(target, states)| StateGroup { sizes: target.sizes, states }).collect());
            self.block += 1;
        }
        Ok(taken)
    }

    pub fn states_to_fold(&self) -> usize {
        self.layer.states()
    }

    /// After the last block the places are full, so there is one group at most.
    pub fn take_last_states(&mut self, most: usize) -> Vec<(u64, W)> {
        let Some(group) = self.layer.groups.first_mut() else { return Vec::new() };
        group.states.split_off(group.states.len().saturating_sub(most))
    }

    /// The state of each machine in a key of the last layer.
    pub fn machine_states(&self, key: u64) -> impl Iterator<Item = usize> {
        self.transitions[self.transitions.len() - 1].states_after(key)
    }

    /// A number that differs between passes whose keys mean different things.
    fn fingerprint(&self) -> u64 {
        let mix = |fingerprint: u64, own: &Transition<W>| {
            fingerprint.rotate_left(17) ^ own.keys ^ (own.groups.len() as u64) << 40
        };
        self.transitions.iter().fold(0, mix)
    }

    pub fn save(&self) -> SavedStates {
        let name = |sizes: &[u16]| sizes.iter().map(|&size| u32::from(size)).collect();
        let layer = self.layer.groups.iter().map(|group| SavedGroup::new(name(&group.sizes), &group.states));
        let mut saved =
            SavedStates { position: vec![self.fingerprint(), self.block as u64], layers: vec![layer.collect()] };
        if let Some(listed) = &self.listed {
            let begun = listed.targets.iter().zip(&listed.states).filter(|(_, states)| !states.is_empty());
            saved.layers.push(begun.map(|(target, states)| SavedGroup::new(name(&target.sizes), states)).collect());
            saved.position.extend([listed.pieces.len() as u64, listed.pieces_done as u64]);
        }
        saved
    }

    /// `None` if the states are not those of this pass, which is then of no use.
    pub fn restore(&mut self, position: &[u64], layers: &[Vec<SavedGroup>]) -> Option<()> {
        let (&[fingerprint, block], of_listed) = position.split_first_chunk()?;
        let deals = self.layout.deals();
        let read = |saved: &Vec<SavedGroup>| -> Option<Vec<StateGroup<W>>> {
            let group = |saved: &SavedGroup| {
                let sizes = saved.name.iter().map(|&size| u16::try_from(size).ok()).collect::<Option<_>>()?;
                Some(StateGroup { sizes, states: saved.states(&deals)? })
            };
            saved.iter().map(group).collect()
        };
        if fingerprint != self.fingerprint() || block > self.transitions.len() as u64 {
            return None;
        }
        self.block = block as usize;
        self.layer = Layer::new(read(layers.first()?)?);
        let &[pieces, pieces_done] = of_listed else { return Some(()) };

        let begun = Layer::new(read(layers.get(1).filter(|_| !self.is_counted())?)?);
        self.list_layer(&mut WorkBudget::new(f64::MAX, u64::MAX)).ok()?;
        let listed =
            self.listed.as_mut().filter(|listed| listed.pieces.len() as u64 == pieces && pieces_done <= pieces)?;
        for (target, states) in listed.targets.iter().zip(&mut listed.states) {
            *states = begun.find(&target.sizes).map_or(Vec::new(), |group| begun.groups[group].states.clone());
        }
        listed.held = begun.states();
        listed.pieces_done = pieces_done as usize;
        listed.unfinished_cost = listed.pieces[listed.pieces_done..].iter().map(|piece| piece.cost).sum();
        Some(())
    }
}

/// Both lists are in the order of their keys.
fn merged<W: Weight>(first: Vec<(u64, W)>, second: Vec<(u64, W)>) -> Vec<(u64, W)> {
    if first.is_empty() {
        return second;
    }
    let in_order = first.into_iter().merge_by(second, |a, b| a.0 <= b.0);
    in_order.coalesce(|a, b| if a.0 == b.0 { Ok((a.0, a.1 + b.1)) } else { Err((a, b)) }).collect()
}

//! The states that play has reached and not yet left, each with its probability.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::meter::Meter;
use super::ratio::missing_factor;
use super::rows::{RowSet, Rows};
use super::tree::{Frame, Tree};
use crate::base::number::Whole;

/// Every move leads to a later turn. So when a layer's turn comes, all the ways into its states have been added up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Turn {
    pub step: usize,
    /// In a draw, the number of cards that it can no longer give.
    pub gone: usize,
}

pub struct Layer {
    pub states: RowSet,
    /// Over the denominator. One may be negative, since terms of a draw can be.
    pub weights: Vec<Whole>,
    pub denominator: Whole,
}

#[derive(Default)]
pub struct Layers(pub BTreeMap<Turn, Layer>);

/// States on their way from one layer into others.
pub struct Shipment {
    pub step: usize,
    rows: Rows,
    shares: Vec<Share>,
}

/// The part of a state's probability that goes down one branch.
#[derive(Clone, Copy)]
pub struct Share {
    /// The state's number in its layer.
    pub source: usize,
    pub ways: u128,
    pub is_negative: bool,
    pub all_ways: u128,
}

/// The branches of a shipment that go to one layer, and have one denominator.
struct Parcel {
    gone: usize,
    all_ways: u128,
    branches: Vec<usize>,
}

impl Share {
    pub fn new(source: usize, ways: impl Into<u128>, all_ways: impl Into<u128>) -> Share {
        Share { source, ways: ways.into(), is_negative: false, all_ways: all_ways.into() }
    }
}

impl Shipment {
    pub fn new(tree: &Tree, step: usize) -> Shipment {
        Shipment::of(step, Rows::new(tree.layout(step).width), Vec::new())
    }

    pub fn of(step: usize, rows: Rows, shares: Vec<Share>) -> Shipment {
        Shipment { step, rows, shares }
    }

    #[inline]
    pub fn push(&mut self, row: &[u64], share: Share) -> &mut [u64] {
        self.shares.push(share);
        self.rows.push(row)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&[u64], Share)> {
        self.rows.iter().zip(self.shares.iter().copied())
    }

    pub fn rows(&self) -> &Rows {
        &self.rows
    }

    /// The same after a step that is over in all its states.
    pub fn leave(self, frame: &Frame, meter: &mut Meter) -> Shipment {
        Shipment::of(self.step + 1, frame.leave(&self.rows, meter), self.shares)
    }
}

impl Layer {
    pub fn new(width: usize) -> Layer {
        Layer { states: RowSet::new(width), weights: Vec::new(), denominator: Whole::ONE }
    }

    /// The layer of one state that is certain.
    pub fn certain(row: &[u64]) -> Layer {
        let mut layer = Layer::new(row.len());
        layer.states.insert(row);
        layer.weights.push(Whole::ONE);
        layer
    }

    pub fn bytes(&self) -> usize {
        self.states.bytes(size_of::<Whole>() + self.weight_words() * 8)
    }

    fn weight_words(&self) -> usize {
        self.denominator.bits().div_ceil(64) as usize
    }

    /// Makes the denominator a multiple of `divisor`.
    fn admit(&mut self, divisor: &Whole) {
        let factor = missing_factor(&self.denominator, divisor);
        if factor != Whole::ONE {
            self.denominator *= &factor;
            self.weights.iter_mut().for_each(|weight| *weight *= &factor);
        }
    }
}

impl Layers {
    pub fn bytes(&self) -> usize {
        self.0.values().map(Layer::bytes).sum()
    }

    /// Adds a shipment from `source` to the layers of its states. Those that cannot meet `given` are dropped.
    pub fn receive(&mut self, tree: &Tree, mut shipment: Shipment, source: &Layer, meter: &mut Meter) {
        let frame = tree.frame(shipment.step);
        if let Some(frame) = frame {
            frame.normalise_all(&mut shipment.rows, meter);
        }
        let rows = &shipment.rows;
        // There are few addresses, and neighbours mostly have the same one.
        let mut parcels: Vec<Parcel> = Vec::new();
        for (at, (row, share)) in rows.iter().zip(&shipment.shares).enumerate() {
            if share.ways == 0 || frame.is_some_and(|frame| frame.is_ruled_out(row)) {
                continue;
            }
            let gone = frame.map_or(0, |frame| frame.gone(row));
            match parcels.iter_mut().rfind(|parcel| parcel.gone == gone && parcel.all_ways == share.all_ways) {
                Some(parcel) => parcel.branches.push(at),
                None => parcels.push(Parcel { gone, all_ways: share.all_ways, branches: vec![at] }),
            }
        }
        for Parcel { gone, all_ways, branches } in parcels {
            let turn = Turn { step: shipment.step, gone };
            let layer = self.0.entry(turn).or_insert_with(|| Layer::new(shipment.rows.width()));
            let denominator = &source.denominator * &all_ways.into();
            layer.admit(&denominator);
            let factor = &layer.denominator / &denominator;
            meter.add(branches.len() as f64 * (25.0 + 15.0 * layer.weight_words() as f64));
            // With the look-ups in a loop of their own, the processor waits for several at once.
            let states = branches.iter().map(|&at| layer.states.insert(rows.get(at))).collect_vec();
            layer.weights.resize(layer.states.len(), Whole::ZERO);
            let mut branches = branches.into_iter().map(|at| &shipment.shares[at]).zip(states).peekable();
            while let Some(from) = branches.peek().map(|(share, _)| share.source) {
                let unit = &source.weights[from] * &factor;
                while let Some((share, state)) = branches.next_if(|(share, _)| share.source == from) {
                    let part = if share.ways == 1 { &unit } else { &(&unit * &share.ways.into()) };
                    let sum = &mut layer.weights[state];
                    if share.is_negative { *sum -= part } else { *sum += part }
                }
            }
        }
    }
}

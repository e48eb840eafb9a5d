//! Lists the holdings of one part, laid out to be copied into columns. A *holding* is one way to share the part's
//! classes among the places.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use rustc_hash::FxHashMap;

use super::shares::{Sizes, for_each_share, minus, plus};
use crate::base::number::multinomial;
use crate::cards::{CardSet, HandRange};
use crate::engine::tally::Weight;

/// The holdings of one part that give the places the same numbers of cards.
#[derive(Clone, Debug)]
pub struct Holdings<W> {
    /// For each column of a deal, the part's cards in each holding; empty where the part has none.
    pub columns: Vec<Vec<u16>>,
    /// How many sets of real cards each holding stands for.
    pub weights: Vec<W>,
}

impl<W: Weight> Holdings<W> {
    pub fn len(&self) -> usize {
        self.weights.len()
    }

    /// Appends every holding of `self` joined with the single holding `other`.
    fn join_into(&self, other: &Holdings<W>, joined: &mut Holdings<W>) {
        let before = joined.len();
        for ((column, own), more) in joined.columns.iter_mut().zip(&self.columns).zip(&other.columns) {
            let more = more.first().copied().unwrap_or(0);
            if !own.is_empty() || more != 0 || !column.is_empty() {
                column.resize(before, 0);
                column.extend(own.iter().map(|bits| bits | more));
                column.resize(before + self.len(), more);
            }
        }
        joined.weights.extend(self.weights.iter().map(|weight| weight.times(&other.weights[0])));
    }
}

/// All holdings of `classes`, grouped by how many cards each place takes. Parts that differ only in their suit get the
/// same order.
pub fn list<W: Weight>(classes: &[CardSet], room: &[u16], planes: usize) -> Vec<(Sizes, Holdings<W>)> {
    let nothing = Holdings { columns: vec![Vec::new(); (room.len() - 1) * planes], weights: Vec::new() };
    let mut groups =
        BTreeMap::from([(Sizes::from_elem(0, room.len()), Holdings { weights: vec![W::one()], ..nothing.clone() })]);
    for &class in classes {
        let mut representatives: FxHashMap<Sizes, Holdings<W>> = FxHashMap::default();
        let mut next = BTreeMap::new();
        for (sizes, holdings) in &groups {
            let _ = for_each_share::<()>(class.len(), &minus(room, sizes), &mut |share| {
                let single =
                    representatives.entry(share.into()).or_insert_with(|| representative(class, share, planes));
                holdings.join_into(single, next.entry(plus(sizes, share)).or_insert_with(|| nothing.clone()));
                ControlFlow::Continue(())
            });
        }
        groups = next;
    }
    groups.into_iter().collect()
}

/// A range's hands, which take no room from the other parts.
pub fn of_range<W: Weight>(range: &HandRange, place: usize, places: usize, planes: usize) -> Vec<(Sizes, Holdings<W>)> {
    let mut columns = vec![Vec::new(); (places - 1) * planes];
    for (plane, column) in columns[place * planes..][..planes].iter_mut().enumerate() {
        column.extend(range.hands().iter().map(|hand| hand.plane(plane)));
    }
    vec![(
        Sizes::from_elem(0, places),
        Holdings { columns, weights: range.hands().iter().map(|hand| W::from_big(hand.weight.into())).collect() },
    )]
}

/// One holding with this `share` of the class. Its weight is the number of all such holdings, a multinomial
/// coefficient.
fn representative<W: Weight>(class: CardSet, share: &[u16], planes: usize) -> Holdings<W> {
    let mut cards = class.iter();
    let places = share[..share.len() - 1].iter().map(|&size| cards.by_ref().take(size.into()).collect::<CardSet>());
    let column = |bits: u16| if bits == 0 { Vec::new() } else { vec![bits] };
    let columns = places.flat_map(|place| (0..planes).map(move |plane| column(place.plane(plane)))).collect();
    let weight =
        if class.len() == 1 { W::one() } else { W::from_big(multinomial(share.iter().map(|&size| size.into()))) };
    Holdings { columns, weights: vec![weight] }
}

//! Piles: cards in an order.
//!
//! A pile is a list of slices of other piles. So to take cards off one, or to put two together, moves no card, and only
//! works out where the slices begin and end.

use std::iter::zip;
use std::sync::Arc;

use itertools::Itertools;

use crate::base::limits::DECK_CARDS;
use crate::base::number::Number;
use crate::cards::CardSet;
use crate::expr::graph::{Extreme, Graph, NodeId, Op, PileOp};

/// So many cards past the end of a pile may be read, to no effect.
const NEAR: usize = 8;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Pile {
    slices: Vec<Slice>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Slice {
    source: Source,
    /// The cards of the source that come before it.
    start: NodeId,
    len: NodeId,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Source {
    /// A set of at most one card for each place.
    Cards(Arc<[NodeId]>),
    /// A pile that the engine holds.
    Held(NodeId),
}

impl Pile {
    /// The first `len` of these sets have one card each, and the others none.
    pub fn of_cards(cards: Vec<NodeId>, len: NodeId) -> Pile {
        Pile::of_slices([Slice { source: Source::Cards(cards.into()), start: Graph::FALSE, len }])
    }

    pub fn held(pile: NodeId, len: NodeId) -> Pile {
        Pile::of_slices([Slice { source: Source::Held(pile), start: Graph::FALSE, len }])
    }

    fn of_slices(slices: impl IntoIterator<Item = Slice>) -> Pile {
        Pile { slices: slices.into_iter().filter(|slice| slice.len != Graph::FALSE).collect() }
    }

    pub fn stack<'p>(piles: impl IntoIterator<Item = &'p Pile>) -> Pile {
        Pile::of_slices(piles.into_iter().flat_map(|pile| pile.slices.iter().cloned()))
    }

    pub fn slices(&self) -> &[Slice] {
        &self.slices
    }

    pub fn is_held(&self) -> bool {
        self.slices.iter().any(|slice| matches!(slice.source, Source::Held(_)))
    }

    pub fn len(&self, graph: &mut Graph) -> NodeId {
        graph.sum(self.slices.iter().map(|slice| slice.len))
    }

    pub fn top(&self, graph: &mut Graph, count: NodeId) -> Pile {
        self.parted(graph, count, |graph, slice, wanted| Slice {
            len: least(graph, wanted, slice.len),
            ..slice.clone()
        })
    }

    pub fn after(&self, graph: &mut Graph, count: NodeId) -> Pile {
        self.parted(graph, count, |graph, slice, wanted| {
            // Where a slice is empty its start may be a little too far, and a start that is fixed is quicker to read.
            let is_near =
                graph.constant(wanted).is_some_and(|cards| *cards <= NEAR.into()) && slice.start == Graph::FALSE;
            let taken = if is_near { wanted } else { least(graph, wanted, slice.len) };
            let left = graph.minus(slice.len, wanted);
            Slice { source: slice.source.clone(), start: graph.sum([slice.start, taken]), len: graph.any([left]) }
        })
    }

    /// `change` gets each slice, and how many of the first `count` cards the slices before it do not have.
    fn parted(&self, graph: &mut Graph, count: NodeId, change: impl Fn(&mut Graph, &Slice, NodeId) -> Slice) -> Pile {
        let mut wanted = as_count(graph, count);
        let mut slices = Vec::new();
        for slice in &self.slices {
            slices.push(change(graph, slice, wanted));
            let still_wanted = graph.minus(wanted, slice.len);
            wanted = graph.any([still_wanted]);
        }
        Pile::of_slices(slices)
    }

    /// The card at a place that the pile has, counted from 1.
    pub fn nth(&self, graph: &mut Graph, place: NodeId) -> Pile {
        let before = graph.minus(place, Graph::TRUE);
        match &self.slices[..] {
            [only] if !self.is_held() => {
                Pile::of_slices([Slice { start: graph.sum([only.start, before]), len: Graph::TRUE, ..only.clone() }])
            }
            _ => self.after(graph, before).top(graph, Graph::TRUE),
        }
    }

    /// `yes` in the deals where the condition holds, and `no` in the others.
    pub fn either(graph: &mut Graph, holds: NodeId, yes: &Pile, no: &Pile) -> Pile {
        // Where both begin or end with slices of the same sources, one slice serves for the two.
        let is_shared = |(own, other): &(&Slice, &Slice)| own.has_the_source_of(other);
        let at_the_top = zip(&yes.slices, &no.slices).take_while(is_shared).count();
        let ((yes_top, yes), (no_top, no)) = (yes.slices.split_at(at_the_top), no.slices.split_at(at_the_top));
        let at_the_end = zip(yes.iter().rev(), no.iter().rev()).take_while(is_shared).count();
        let ((yes, yes_end), (no, no_end)) = (yes.split_at(yes.len() - at_the_end), no.split_at(no.len() - at_the_end));

        let mut slices = zip(yes_top, no_top).map(|(yes, no)| Slice::either(graph, holds, yes, no)).collect_vec();
        for slice in yes {
            slices.push(Slice { len: graph.choose(holds, slice.len, Graph::FALSE), ..slice.clone() });
        }
        for slice in no {
            slices.push(Slice { len: graph.choose(holds, Graph::FALSE, slice.len), ..slice.clone() });
        }
        slices.extend(zip(yes_end, no_end).map(|(yes, no)| Slice::either(graph, holds, yes, no)));
        Pile::of_slices(slices)
    }

    /// Sets whose union is the pile's cards.
    pub fn parts(&self, graph: &mut Graph) -> Vec<NodeId> {
        self.slices.iter().flat_map(|slice| slice.parts(graph)).collect()
    }

    /// A set for each of the first `most` places. Those past the end are empty.
    pub fn one_by_one(&self, graph: &mut Graph, most: usize) -> Vec<NodeId> {
        if let [Slice { source: Source::Cards(cards), start: Graph::FALSE, len }] = &self.slices[..]
            && graph.constant(*len) == Some(&cards.len().into())
        {
            return cards.to_vec();
        }
        let card_after = |before: usize| {
            let before = graph.number(before);
            let parts = self.after(graph, before).top(graph, Graph::TRUE).parts(graph);
            graph.union(parts)
        };
        (0..most).map(card_after).collect()
    }

    /// The pile as the engine holds it.
    pub fn as_node(&self, graph: &mut Graph) -> NodeId {
        let mut operands = Vec::new();
        for Slice { source, start, len } in &self.slices {
            match source {
                Source::Held(pile) => operands.extend([*pile, *start, *len]),
                Source::Cards(cards) => {
                    let card = cards.iter().exactly_one().expect("where piles are held, ordered zones are too");
                    operands.extend([*card, Graph::FALSE, *len]);
                }
            }
        }
        graph.add(Op::Pile(PileOp::Stack), operands)
    }
}

impl Slice {
    /// The held pile or the single card that it is taken from.
    pub fn source_node(&self) -> Option<NodeId> {
        match &self.source {
            Source::Held(pile) => Some(*pile),
            Source::Cards(cards) => cards.iter().copied().exactly_one().ok(),
        }
    }

    pub fn has_the_source_of(&self, other: &Slice) -> bool {
        self.source == other.source
    }

    /// The truth value that it ends where the other starts, or earlier.
    pub fn ends_before(&self, graph: &mut Graph, other: &Slice) -> NodeId {
        let end = graph.sum([self.start, self.len]);
        graph.at_most(end, other.start)
    }

    /// The two have one source.
    fn either(graph: &mut Graph, holds: NodeId, yes: &Slice, no: &Slice) -> Slice {
        let (start, len) = (graph.choose(holds, yes.start, no.start), graph.choose(holds, yes.len, no.len));
        Slice { source: yes.source.clone(), start, len }
    }

    fn parts(&self, graph: &mut Graph) -> Vec<NodeId> {
        let cards = match &self.source {
            Source::Held(pile) => return vec![graph.add(Op::Pile(PileOp::Cards), [*pile, self.start, self.len])],
            Source::Cards(cards) => cards,
        };
        let (first, last) = (graph.sum([self.start, Graph::TRUE]), graph.sum([self.start, self.len]));
        let as_index = |place: Number| place.floor().to_i64().unwrap_or(i64::MAX).clamp(0, cards.len() as i64) as usize;
        let lowest = graph.bounds(self.start).map_or(0, |(low, _)| as_index(low));
        let highest = graph.bounds(last).map_or(cards.len(), |(_, high)| as_index(high));
        let cards = cards[..highest].iter().enumerate().skip(lowest);
        if graph.is_constant(first) && graph.is_constant(last) {
            return cards.map(|(_, &card)| card).collect();
        }
        let nothing = graph.cards(CardSet::EMPTY);
        let if_inside = |(before, &card): (usize, &NodeId)| {
            let place = graph.number(before + 1);
            let is_inside = match self.len {
                Graph::TRUE => graph.equal(place, first),
                _ => {
                    let ends = [graph.at_most(first, place), graph.at_most(place, last)];
                    graph.all(ends)
                }
            };
            graph.choose(is_inside, card, nothing)
        };
        cards.map(if_inside).filter(|&card| card != nothing).collect()
    }
}

fn least(graph: &mut Graph, a: NodeId, b: NodeId) -> NodeId {
    graph.add(Op::Extreme(Extreme::Min), [a, b])
}

/// The same number of cards, on a grid of whole numbers from 0 on. Any other number is a fault, and so may give anything.
pub fn as_count(graph: &mut Graph, count: NodeId) -> NodeId {
    graph.whole_up_to(count, DECK_CARDS as i64 + 1)
}

//! The cards that no step has dealt so far.

use itertools::Itertools;

use super::context::Workspace;
use crate::base::number::Number;
use crate::cards::CardSet;
use crate::expr::graph::{Graph, NodeId, SetOperator};
use crate::expr::stages::Pack;

#[derive(Clone, Copy, Debug)]
pub struct Undealt {
    pub pack: Pack,
    /// How many cards the pack bars. It is kept only in a deal with rounds, and until a step deals `from` a set.
    pub dealt: Option<NodeId>,
    /// How many of the workspace's dealt piles are still dealt. A reshuffle takes the last ones back.
    pub dealt_piles: usize,
}

impl Undealt {
    /// After a step has dealt `cards`. `count` is their number, if all of them were undealt.
    pub fn without(self, graph: &mut Graph, cards: NodeId, count: Option<NodeId>) -> Undealt {
        let pack = Pack { barred: union(graph, self.pack.barred, cards), ..self.pack };
        Undealt { pack, dealt: self.dealt.zip(count).map(|(before, more)| graph.sum([before, more])), ..self }
    }

    fn cards(self, graph: &mut Graph) -> NodeId {
        let all = graph.cards(self.pack.cards);
        graph.combine(SetOperator::Difference, all, self.pack.barred)
    }

    /// The size of `set` if that is these cards, and their number is known without them.
    pub fn size_if_it_is(self, graph: &mut Graph, set: NodeId) -> Option<NodeId> {
        let dealt = self.dealt.filter(|_| self.cards(graph) == set)?;
        Some(graph.linear(self.pack.cards.len().into(), [(Number::whole(-1), dealt)]))
    }
}

impl Workspace {
    pub(super) fn undealt(&self) -> Undealt {
        self.undealt.expect("the deal is staged")
    }

    pub(super) fn undealt_cards(&mut self) -> NodeId {
        if let Some(undealt) = self.undealt {
            return undealt.cards(&mut self.graph);
        }
        let zones = self.setup.zones.iter().map(|(_, zone)| self.graph.select(zone.clone())).collect_vec();
        let (deck, dealt) = (self.graph.cards(self.setup.deck.cards()), self.graph.union(zones));
        self.graph.combine(SetOperator::Difference, deck, dealt)
    }
}

/// The union, which is `b` itself if `a` is the empty set.
pub fn union(graph: &mut Graph, a: NodeId, b: NodeId) -> NodeId {
    if a == graph.cards(CardSet::EMPTY) { b } else { graph.combine(SetOperator::Union, a, b) }
}

//! Classes of cards that no expression tells apart.

use itertools::Itertools;

use crate::cards::{CardSet, Deck};
use crate::expr::graph::{Graph, NodeId, Op};

/// The free cards as classes, in the order of their lowest slots.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Classes(pub Vec<CardSet>);

impl Classes {
    pub fn singletons(cards: CardSet) -> Classes {
        Classes(cards.iter().map(CardSet::from).collect())
    }

    /// Swapping two cards of a class changes none of `roots`.
    pub fn of(graph: &Graph, deck: &Deck, roots: &[NodeId]) -> Classes {
        let mut classes = Classes(vec![graph.layout().free]);
        let (mut by_rank, mut by_card) = (CardSet::EMPTY, CardSet::EMPTY);
        let mut masks = Vec::new();
        for id in graph.below(roots) {
            let node = graph.node(id);
            let seen = || node.operands.iter().map(|&set| graph.set_bounds(set).possible).collect::<CardSet>();
            match &node.op {
                Op::Cards(selection) => masks.extend(selection.masks()),
                Op::TopRank => by_rank |= seen(),
                Op::Kernel(kernel) if kernel.sees_ranks_only() => by_rank |= seen(),
                Op::Kernel(_) | Op::Holding { .. } => by_card |= seen(),
                _ => {}
            }
        }
        let ranks = deck.suited().filter(|_| !by_rank.is_empty()).map_or(vec![], |deck| deck.rank_sets());
        let masks = masks.into_iter().chain(ranks.into_iter().map(|rank| rank & by_rank)).unique();
        masks.for_each(|mask| classes.split(mask));
        classes.separate(by_card);
        classes
    }

    pub fn split(&mut self, mask: CardSet) {
        self.0 =
            self.0.iter().flat_map(|&class| [class & mask, class - mask]).filter(|class| !class.is_empty()).collect();
        self.0.sort_by_key(|class| class.first());
    }

    /// Makes each of `cards` a class of its own.
    pub fn separate(&mut self, cards: CardSet) {
        let alone = Classes::singletons(self.cards() & cards).0;
        self.0 = self.0.iter().map(|&class| class - cards).filter(|class| !class.is_empty()).chain(alone).collect();
        self.0.sort_by_key(|class| class.first());
    }

    pub fn within(&self, cards: CardSet) -> Classes {
        let parts = self.0.iter().map(|&class| class & cards).filter(|class| !class.is_empty());
        Classes(parts.sorted_by_key(|class| class.first()).collect())
    }

    pub fn cards(&self) -> CardSet {
        self.0.iter().copied().collect()
    }

    pub fn lumps(&self) -> bool {
        self.0.len() < self.cards().len()
    }
}

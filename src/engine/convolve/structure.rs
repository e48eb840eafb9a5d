//! Expressions as folds, over the blocks, of nodes that each read one block.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::budget::Failure;
use crate::base::number::Number;
use crate::cards::{CardSet, Deck};
use crate::engine::classes::Classes;
use crate::engine::dependence::Dependence;
use crate::expr::graph::{Extreme, Graph, Node, NodeId, Op};

/// With more classes than this, a block for each is too long a chain to be worth trying.
const MOST_CLASS_BLOCKS: usize = 64;

/// A partition of the deck.
#[derive(Clone, Debug)]
pub struct Blocks {
    /// What a block is.
    pub name: &'static str,
    pub cards: Vec<CardSet>,
}

impl Blocks {
    pub fn candidates(graph: &Graph, deck: &Deck, roots: &[NodeId]) -> Vec<Blocks> {
        let suited = deck.suited().into_iter().flat_map(|deck| {
            let jokers = Some(deck.joker_set()).filter(|jokers| !jokers.is_empty());
            let with_jokers = |blocks: Vec<CardSet>| blocks.into_iter().chain(jokers).collect_vec();
            [("suit", with_jokers(deck.suit_sets())), ("rank", with_jokers(deck.rank_sets()))]
        });
        let mut classes = Classes::of(graph, deck, roots).0;
        classes.push(deck.cards() - graph.layout().free);
        classes.retain(|class| !class.is_empty());
        let by_class = (classes.len() <= MOST_CLASS_BLOCKS).then_some(("class", classes));
        suited.chain(by_class).map(|(name, cards)| Blocks { name, cards }).collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BlockFold {
    Sum,
    Extreme(Extreme),
}

/// How a node's value is computed from the blocks.
#[derive(Clone, Debug)]
pub struct BlockTerm {
    /// Folded over the blocks, each with one node or none.
    pub parts: Option<(BlockFold, Vec<Option<NodeId>>)>,
    /// Applied to the fold, if there is one, and then to the terms of the operands.
    pub rest: Option<Node>,
}

pub struct Structure {
    /// The job's graph and the parts that have been added to it.
    pub graph: Graph,
    pub blocks: Blocks,
    /// Operands come first.
    pub terms: Vec<(NodeId, BlockTerm)>,
}

impl Blocks {
    /// Whether every node below `roots` comes apart by these blocks.
    pub fn split(&self, graph: &Graph, roots: &[NodeId]) -> bool {
        self.dependences(graph, roots).is_ok()
    }

    fn dependences(&self, graph: &Graph, roots: &[NodeId]) -> Result<FxHashMap<NodeId, Dependence>, Failure> {
        let mut dependences = FxHashMap::default();
        for id in graph.below(roots) {
            let dependence = match graph.selection(id).map(|selection| selection.uncertain()) {
                Some(CardSet::EMPTY) => Dependence::Nothing,
                Some(cards) => self
                    .cards
                    .iter()
                    .position(|&block| cards.is_subset(block))
                    .map_or(Dependence::Several, Dependence::One),
                None => graph.node(id).operands.iter().map(|operand| dependences[operand]).collect(),
            };
            dependences.insert(id, dependence);
        }
        let reads_sets = |id: &&NodeId| {
            graph.node(**id).operands.iter().any(|&operand| graph.is_set(operand)) && !graph.is_set(**id)
        };
        let is_opaque = |id: &&NodeId| dependences[*id] == Dependence::Several && !splits(graph, **id);
        if let Some(&opaque) = dependences.keys().filter(reads_sets).filter(is_opaque).min() {
            return Err(Failure::Opaque(opaque));
        }
        Ok(dependences)
    }
}

impl Structure {
    pub fn new(graph: &Graph, blocks: Blocks, roots: &[NodeId]) -> Result<Structure, Failure> {
        let dependences = blocks.dependences(graph, roots)?;
        let mut structure = Structure { graph: graph.clone(), blocks, terms: Vec::new() };
        let (mut waiting, mut terms) = (roots.to_vec(), FxHashMap::default());
        while let Some(id) = waiting.pop() {
            terms.entry(id).or_insert_with(|| {
                let term = structure.term(id, &dependences);
                waiting.extend(term.rest.iter().flat_map(|rest| &rest.operands));
                term
            });
        }
        structure.terms = terms.into_iter().sorted_by_key(|&(id, _)| id).collect();
        Ok(structure)
    }

    /// The folds that run over several blocks. The fewer, the fewer states.
    pub fn running_values(&self) -> usize {
        self.terms
            .iter()
            .filter_map(|(_, term)| term.parts.as_ref())
            .filter(|(_, parts)| parts.iter().flatten().count() > 1)
            .count()
    }

    /// The nodes that read `block`, in order.
    pub fn parts_in(&self, block: usize) -> Vec<NodeId> {
        self.terms.iter().filter_map(|(_, term)| term.parts.as_ref()?.1[block]).sorted().dedup().collect()
    }

    fn term(&mut self, id: NodeId, dependences: &FxHashMap<NodeId, Dependence>) -> BlockTerm {
        let Node { op, operands } = self.graph.node(id).clone();
        let (fold, factors) = match (dependences[&id], &op) {
            (Dependence::Nothing, _) => return BlockTerm { parts: None, rest: Some(Node { op, operands }) },
            (Dependence::One(_), _) | (_, Op::Len) => {
                return self.folded(BlockFold::Sum, vec![(Number::ONE, id)], dependences).0;
            }
            (_, Op::TopRank) => {
                return self.folded(BlockFold::Extreme(Extreme::Max), vec![(Number::ONE, id)], dependences).0;
            }
            (_, Op::Sum { factors, .. }) => (BlockFold::Sum, factors.clone()),
            (_, Op::Extreme(extreme)) => (BlockFold::Extreme(*extreme), vec![Number::ONE; operands.len()]),
            _ => return BlockTerm { parts: None, rest: Some(Node { op, operands }) },
        };
        let (term, others) = self.folded(fold, factors.into_iter().zip(operands).collect(), dependences);
        let (factors, operands): (Vec<Number>, Vec<NodeId>) = others.into_iter().unzip();
        let op = match op {
            Op::Sum { offset, .. } => {
                Op::Sum { offset, factors: term.parts.iter().map(|_| Number::ONE).chain(factors).collect() }
            }
            extreme => extreme,
        };
        BlockTerm { rest: Some(Node { op, operands }), ..term }
    }

    /// Folds those of `operands` that come apart by block, and hands back the others.
    fn folded(
        &mut self,
        fold: BlockFold,
        operands: Vec<(Number, NodeId)>,
        dependences: &FxHashMap<NodeId, Dependence>,
    ) -> (BlockTerm, Vec<(Number, NodeId)>) {
        let (mut by_block, mut others) = (vec![Vec::new(); self.blocks.cards.len()], Vec::new());
        for (factor, id) in operands {
            let Node { op, operands } = self.graph.node(id).clone();
            match (dependences[&id], &op, fold) {
                (Dependence::One(block), ..) => by_block[block].push((factor, id)),
                (Dependence::Several, Op::Len, BlockFold::Sum)
                | (Dependence::Several, Op::TopRank, BlockFold::Extreme(Extreme::Max)) => {
                    let possible = self.graph.set_bounds(operands[0]).possible;
                    for (parts, &block) in
                        by_block.iter_mut().zip(&self.blocks.cards).filter(|(_, block)| !block.is_disjoint(possible))
                    {
                        let within = self.graph.within(operands[0], block);
                        parts.push((factor.clone(), self.graph.add(op.clone(), [within])));
                    }
                }
                _ => others.push((factor, id)),
            }
        }
        let join = |parts: Vec<(Number, NodeId)>| match fold {
            _ if parts.is_empty() => None,
            BlockFold::Sum => Some(self.graph.linear(Number::ZERO, parts)),
            BlockFold::Extreme(extreme) => {
                Some(self.graph.add(Op::Extreme(extreme), parts.into_iter().map(|part| part.1).collect_vec()))
            }
        };
        let parts = by_block.into_iter().map(join).collect_vec();
        (BlockTerm { parts: parts.iter().any(Option::is_some).then_some((fold, parts)), rest: None }, others)
    }
}

/// Whether a function of a set is a fold of the same function over the blocks.
fn splits(graph: &Graph, id: NodeId) -> bool {
    let node = graph.node(id);
    matches!(node.op, Op::Len | Op::TopRank) && graph.selection(node.operands[0]).is_some()
}

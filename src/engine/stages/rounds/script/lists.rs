//! Rewrites a script for a sample. There a draw gives a list of cards, and a sum over a few cards of a large deck is
//! much quicker from that list than from a set.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::card_functions::{CardFunctions, CardWeights, PairTable};
use crate::base::number::{Number, Operator};
use crate::cards::{CardSet, PLANE_BITS, Slot};
use crate::engine::stages::rounds::division::Run;
use crate::engine::stages::script::Script;
use crate::expr::graph::{Gives, Graph, Grid, Node, NodeId, Op, PileOp, SetOperator, TABLE_SIZE};
use crate::expr::stages::{Action, Step};

/// Afterwards the result of each draw that is in no subgame is a pile.
pub fn deal_lists(script: &mut Script, subgames: &[Run]) {
    // A subgame deals from a set, and so the other draws cannot tell by their number which cards are out.
    let has_a_stock = !script.steps.iter().any(|step| step.pack().is_some() && is_in(subgames, step));
    if !has_a_stock {
        script.steps.iter_mut().for_each(|step| step.dealt_before = None);
    }
    let mut rewriter = Rewriter {
        old: &script.graph,
        graph: Graph::new(script.graph.layout().clone()),
        moved: FxHashMap::default(),
        lists: FxHashMap::default(),
        of_the_stock: script.steps.iter().filter(|step| step.dealt_before.is_some()).map(|step| step.result).collect(),
        card_functions: CardFunctions::new(&script.graph, script.deck.cards()),
        slots: script.deck.cards().planes() * PLANE_BITS,
    };
    for step in script.steps.iter().filter(|step| !is_in(subgames, step)) {
        if let Action::Draw { size, .. } = step.action {
            let pile = rewriter.graph.result_of(step.id, Gives::Pile(script.graph.set_bounds(step.result)));
            rewriter.lists.insert(step.result, List { pile, size });
        }
    }
    for node in script.graph.below(&script.nodes()) {
        rewriter.rewrite(node);
    }
    let Rewriter { graph, moved, lists, .. } = rewriter;
    for step in &mut script.steps {
        let pile = lists.get(&step.result).map(|list| list.pile);
        *step = step.map(|node| moved[&node]);
        (step.result, step.value) = pile.map_or((step.result, step.value), |pile| (pile, pile));
    }
    script.roots.iter_mut().for_each(|root| *root = moved[root]);
    script.graph = graph;
}

fn is_in(subgames: &[Run], step: &Step) -> bool {
    subgames.iter().any(|run| run.steps.contains(&step.id))
}

#[derive(Clone, Copy)]
struct List {
    /// In the new graph.
    pile: NodeId,
    /// In the old one.
    size: NodeId,
}

struct Rewriter<'a> {
    old: &'a Graph,
    graph: Graph,
    moved: FxHashMap<NodeId, NodeId>,
    /// By the results of the draws.
    lists: FxHashMap<NodeId, List>,
    /// The results of the steps that deal from the undealt cards. No two of them share a card.
    of_the_stock: FxHashSet<NodeId>,
    card_functions: CardFunctions<'a>,
    slots: usize,
}

impl Rewriter<'_> {
    fn rewrite(&mut self, id: NodeId) -> NodeId {
        if let Some(&node) = self.moved.get(&id) {
            return node;
        }
        let Node { op, operands } = self.old.node(id);
        let quicker = match (op, self.lists.get(&id).copied()) {
            (_, Some(List { pile, size })) => {
                let size = self.operand(size);
                Some(self.graph.add(Op::Pile(PileOp::Cards), [pile, Graph::FALSE, size]))
            }
            (Op::Len, _) => self.count(operands[0], self.old.set_bounds(operands[0]).possible),
            (Op::Sum { offset, factors }, _) => {
                let terms = operands.iter().map(|&term| self.rewrite(term)).collect_vec();
                let sum = self.graph.linear(offset.clone(), factors.iter().cloned().zip(terms));
                Some(self.with_one_term_a_slice(sum))
            }
            _ => None,
        };
        let node = self.of_one_card(id).or(quicker).or_else(|| self.of_two_cards(id)).unwrap_or_else(|| {
            let operands = operands.iter().map(|&operand| self.operand(operand)).collect_vec();
            in_whole_numbers(&mut self.graph, op, &operands).unwrap_or_else(|| self.graph.add(op.clone(), operands))
        });
        self.moved.insert(id, node);
        node
    }

    /// A number that depends on nothing but one card of a list is a weight of that card.
    fn of_one_card(&mut self, id: NodeId) -> Option<NodeId> {
        let is_one_card =
            |set: NodeId| self.lists.contains_key(&set) || self.old.node(set).op == Op::Pile(PileOp::Cards);
        let weights = self.card_functions.weights(id, is_one_card)?;
        self.weigh(weights)
    }

    fn of_two_cards(&mut self, id: NodeId) -> Option<NodeId> {
        let PairTable { places: [first, second], values } = self.card_functions.pair_table(id)?;
        let terms = [self.weigh(first)?, self.weigh(second)?];
        let place = self.graph.sum(terms);
        // The grid of a sum of weights may have places that no cards give.
        let value_at = |place: &Number| values.get(usize::try_from(place.to_i64()?).ok()?).cloned();
        self.graph.tabulate(place, |place| value_at(place).unwrap_or_default())
    }

    fn weigh(&mut self, CardWeights { card, without_it, weights }: CardWeights) -> Option<NodeId> {
        let same_for_all =
            self.old.set_bounds(card).possible.iter().map(|card| weights[card.index()]).all_equal_value();
        let card = self.rewrite(card);
        let slice = Some(self.graph.node(card)).filter(|node| node.op == Op::Pile(PileOp::Cards))?.operands.clone();
        let term = match same_for_all {
            Ok(weight) => (i64::from(weight).into(), slice[2]),
            Err(_) => (Number::ONE, self.graph.add(Op::Pile(PileOp::Weigh(weights.into())), slice)),
        };
        Some(self.graph.linear(without_it, [term]))
    }

    /// A sum of weights may seem to have more values than the count that it stands for, and would then be slower to use.
    fn operand(&mut self, id: NodeId) -> NodeId {
        let node = self.rewrite(id);
        self.old.grid(id).map_or(node, |grid| self.graph.add(Op::Within(grid), [node]))
    }

    /// How many of the `cards` a set has, if that is a sum over its lists.
    fn count(&mut self, set: NodeId, cards: CardSet) -> Option<NodeId> {
        let old = self.old;
        let Node { op, operands } = old.node(set);
        let fixed = |at: usize| old.selection(operands[at]).map(|selection| selection.certain());
        match op {
            Op::Combine(SetOperator::Intersection) => {
                let side = (0..2).find(|&side| fixed(side).is_some())?;
                self.count(operands[1 - side], cards & fixed(side)?)
            }
            Op::Combine(SetOperator::Difference) => self.count(operands[0], cards - fixed(1)?),
            Op::Combine(SetOperator::Union) => {
                let terms = old.union_terms(&[set]).into_iter();
                let (known, dealt): (Vec<NodeId>, Vec<NodeId>) = terms.partition(|&term| old.is_constant(term));
                let known: CardSet = known.into_iter().map(|term| old.set_bounds(term).possible).collect();
                let are_disjoint = dealt.len() == 1 || dealt.iter().all(|term| self.of_the_stock.contains(term));
                let counts =
                    dealt.into_iter().filter(|_| are_disjoint).map(|term| self.count_of_any(term, cards - known));
                let counts = counts.map(|count| (Number::ONE, count)).collect_vec();
                are_disjoint.then(|| self.graph.linear((cards & known).len().into(), counts))
            }
            _ => {
                let rewritten = self.rewrite(set);
                let slice = Some(self.graph.node(rewritten))
                    .filter(|node| node.op == Op::Pile(PileOp::Cards))?
                    .operands
                    .clone();
                if old.set_bounds(set).possible.is_subset(cards) {
                    return Some(slice[2]);
                }
                let weights = (0..self.slots).map(|slot| cards.contains(Slot::new(slot)).into()).collect();
                Some(self.graph.add(Op::Pile(PileOp::Weigh(weights)), slice))
            }
        }
    }

    fn count_of_any(&mut self, set: NodeId, cards: CardSet) -> NodeId {
        self.count(set, cards).unwrap_or_else(|| {
            let set = self.rewrite(set);
            self.graph.len_within(set, cards)
        })
    }

    /// Joins the terms of a sum that weigh the same cards.
    fn with_one_term_a_slice(&mut self, sum: NodeId) -> NodeId {
        let Node { op: Op::Sum { offset, factors }, operands } = self.graph.node(sum).clone() else { return sum };
        let mut terms = Vec::new();
        let mut slices: Vec<(Vec<NodeId>, Arc<[i16]>)> = Vec::new();
        for (factor, term) in factors.into_iter().zip(operands) {
            let Node { op: Op::Pile(PileOp::Weigh(weights)), operands: slice } = self.graph.node(term) else {
                terms.push((factor, term));
                continue;
            };
            let place = slices.iter().position(|(known, _)| known == slice);
            match (self.weights_with(place.map(|place| &*slices[place].1), &factor, weights, slice[2]), place) {
                (Some(joined), Some(place)) => slices[place].1 = joined,
                (Some(joined), None) => slices.push((slice.clone(), joined)),
                (None, _) => terms.push((factor, term)),
            }
        }
        for (slice, weights) in slices {
            terms.push((Number::ONE, self.graph.add(Op::Pile(PileOp::Weigh(weights)), slice)));
        }
        self.graph.linear(offset, terms)
    }

    /// The weights so far plus `factor` times some more. `None` unless their sum over `len` cards fits a narrow column.
    fn weights_with(&self, so_far: Option<&[i16]>, factor: &Number, more: &[i16], len: NodeId) -> Option<Arc<[i16]>> {
        let factor = factor.to_i64().filter(|_| !factor.is_rounded())?;
        let grid = self.graph.grid(len)?;
        let joined = |(slot, &weight): (usize, &i16)| {
            let weight = factor.checked_mul(weight.into())?.checked_add(so_far.map_or(0, |own| own[slot].into()))?;
            i16::try_from(weight.checked_abs()?.checked_mul(grid.high.max(-grid.low))?).and(i16::try_from(weight)).ok()
        };
        more.iter().enumerate().map(joined).collect()
    }
}

/// Rounding, remainders and comparisons of quotients, which otherwise need exact fractions for each deal.
fn in_whole_numbers(graph: &mut Graph, op: &Op, operands: &[NodeId]) -> Option<NodeId> {
    match (op, operands) {
        (Op::Apply(Operator::Floor), &[number]) => {
            let [dividend, divisor] = as_a_quotient(graph, number)?;
            rounded_down(graph, dividend, divisor)
        }
        (Op::Apply(Operator::Ceil), &[number]) => {
            let [dividend, divisor] = as_a_quotient(graph, number)?;
            let negated = graph.negate(dividend);
            let down = rounded_down(graph, negated, divisor)?;
            Some(graph.negate(down))
        }
        (Op::Apply(Operator::Remainder), &[dividend, divisor])
            if !(is_small(graph, dividend) && graph.is_constant(divisor)) =>
        {
            let (grid, by) = (graph.grid(dividend)?, graph.grid(divisor).filter(|grid| grid.low >= 0)?);
            let times = rounded_down(graph, dividend, divisor)?;
            let product = graph.add(Op::Apply(Operator::Multiply), [times, divisor]);
            let (remainder, (_, by)) = (graph.minus(dividend, product), grid.aligned(by)?);
            Some(graph.add(Op::Within(Grid { low: 0, high: (by.high - 1).max(0), ..by }), [remainder]))
        }
        (Op::Less | Op::Equal, &[a, b]) if graph.grid(a).is_none() || graph.grid(b).is_none() => {
            let ([a, below_a], [b, below_b]) = (as_a_quotient(graph, a)?, as_a_quotient(graph, b)?);
            // A divisor of zero is a fault in each deal in which the comparison counts.
            [below_a, below_b]
                .iter()
                .all(|&divisor| graph.grid(divisor).is_some_and(|grid| grid.low >= 0))
                .then_some(())?;
            let sides = [[a, below_b], [b, below_a]].map(|factors| graph.add(Op::Apply(Operator::Multiply), factors));
            sides.iter().all(|&side| graph.grid(side).is_some()).then(|| graph.add(op.clone(), sides))
        }
        _ => None,
    }
}

/// A dividend and a divisor that both have grids.
fn as_a_quotient(graph: &Graph, number: NodeId) -> Option<[NodeId; 2]> {
    match graph.node(number) {
        _ if graph.grid(number).is_some() => Some([number, Graph::TRUE]),
        Node { op: Op::Apply(Operator::Divide), operands } if operands.iter().all(|&own| graph.grid(own).is_some()) => {
            Some([operands[0], operands[1]])
        }
        _ => None,
    }
}

fn rounded_down(graph: &mut Graph, dividend: NodeId, divisor: NodeId) -> Option<NodeId> {
    let grid = graph.grid(dividend)?;
    // The graph has quicker forms for these.
    if divisor == Graph::TRUE && (grid.scale == 1 || is_small(graph, dividend)) {
        return Some(graph.add(Op::Apply(Operator::Floor), [dividend]));
    }
    grid.quotient(graph.grid(divisor)?).map(|_| graph.add(Op::Quotient, [dividend, divisor]))
}

/// Whether a function of it alone becomes a table.
fn is_small(graph: &Graph, number: NodeId) -> bool {
    graph.grid(number).is_some_and(|grid| grid.points() <= TABLE_SIZE as u64)
}

//! Refuses a comparison of card sets that has two readings.
//!
//! A card's name stands for all its copies, so `bolt in hand` would ask for every Bolt of the deck, where a player asks
//! for one. The name of a group misleads in the same way. And `card == aces` never holds, where a player asks for an ace.

use rustc_hash::FxHashSet;

use super::Compiler;
use super::context::StepValue;
use super::value::Value;
use crate::base::error::{BadInput, Error, Result};
use crate::cards::{CardSet, Suited};
use crate::expr::ExprError;
use crate::expr::graph::{Graph, NodeId, Op, SetOperator};
use crate::expr::syntax::{Expr, Relation};

/// One side of a comparison.
#[derive(Clone, Copy)]
pub struct Side<'s> {
    pub expr: &'s Expr,
    pub value: &'s Value,
}

impl Compiler<'_> {
    pub(super) fn require_one_reading(&mut self, relation: Relation, left: Side, right: Side) -> Result<()> {
        if self.is_inside_built_in() {
            return Ok(());
        }
        let not = if matches!(relation, Relation::NotIn | Relation::Unequal) { "not " } else { "" };
        let (left_text, right_text) = (&left.expr.written, &right.expr.written);
        let help = match (relation, left.value, right.value) {
            (Relation::In | Relation::NotIn, &Value::Cards(part, _), &Value::Cards(whole, _))
                if self.may_hold_only_some(whole, part) =>
            {
                let (some, all) = if not.is_empty() { ("at least one", "all") } else { ("none", "fewer than all") };
                let mut help = format!(
                    "write `{not}has({right_text}, {left_text})` for {some} of them, \
                     or `{not}has_all({right_text}, {left_text})` for {all}"
                );
                if not.is_empty() && self.has_copies_of_several_cards(part) {
                    help +=
                        &format!("; one of each card is `all(each in names({left_text}): has({right_text}, each))`");
                }
                help
            }
            (Relation::In | Relation::NotIn, &Value::Cards(set, _), Value::List(items)) => {
                let mut listed = items.iter().filter_map(|item| match item.value {
                    Value::Cards(cards, _) => Some(cards),
                    _ => None,
                });
                let are_single_cards = self.most_cards(items) == Some(1);
                if listed.clone().any(|named| self.is_too_small(left, named)) {
                    format!("write `{not}has({left_text}, sum({right_text}))` for one of them")
                } else if are_single_cards && self.is_several_fixed_cards(set) && listed.any(|card| self.is_dealt(card))
                {
                    format!("write `{not}has(sum({right_text}), {left_text})` for one of them")
                } else {
                    return Ok(());
                }
            }
            (Relation::Equal | Relation::Unequal, &Value::Cards(a, _), &Value::Cards(b, _)) => {
                let (smaller, held, named) = match (self.is_too_small(left, b), self.is_too_small(right, a)) {
                    (true, _) => (a, left_text, right_text),
                    (_, true) => (b, right_text, left_text),
                    _ => return Ok(()),
                };
                match self.workspace.graph.set_bounds(smaller).most {
                    0 | 1 => format!("write `{not}has({held}, {named})` for one of them"),
                    _ => format!("write `{not}all(each in names({named}): has({held}, each))` for one of each card"),
                }
            }
            _ => return Ok(()),
        };
        Err(two_readings(relation, left.expr, right.expr).help(help))
    }

    /// Whether `part` names several cards by one name, and in some deal `whole` may hold some of those but not all.
    fn may_hold_only_some(&mut self, whole: NodeId, part: NodeId) -> bool {
        self.sets_of_one_name(part).into_iter().any(|named| !self.holds_all_or_none(whole, named))
    }

    /// So it does if each set that it is made of does, as the whole suits in `suit(card)`.
    fn holds_all_or_none(&mut self, set: NodeId, cards: CardSet) -> bool {
        let graph = self.graph();
        let is_made_of_sets =
            |graph: &Graph, id| graph.is_set(id) && matches!(graph.node(id).op, Op::If | Op::Combine(_));
        let mut parts = graph.leaves(&[set], |id| !is_made_of_sets(graph, id));
        parts.retain(|&id| graph.is_set(id));
        parts.into_iter().all(|part| {
            let held = graph.len_within(part, cards);
            graph.constant(held).is_some_and(|held| held.is_zero() || *held == cards.len().into())
        })
    }

    /// Whether `side` is a card and `named` is several, or `named` has more cards by one name than `side` can ever have.
    fn is_too_small(&self, side: Side, named: NodeId) -> bool {
        let &Value::Cards(set, _) = side.value else { return false };
        let graph = &self.workspace.graph;
        let (own, other) = (graph.set_bounds(set), graph.set_bounds(named));
        // `hand & bolt == bolt` says plainly that it means every copy, and two fixed sets may just differ.
        let is_plain = own.possible.is_subset(other.possible) || !self.is_dealt(set);
        // A fold's variable is as large as its largest item, and is fixed only for the moment.
        let most = match self.most_cards_in_fold(side.expr) {
            Some(1) => 1,
            _ if is_plain => return false,
            in_fold => in_fold.unwrap_or(own.most),
        };
        let is_one_of_several = most == 1 && self.is_several_fixed_cards(named);
        is_one_of_several || ((1..other.least).contains(&most) && !self.sets_of_one_name(named).is_empty())
    }

    fn is_dealt(&self, set: NodeId) -> bool {
        self.workspace.graph.facts(set).depends_on_deal
    }

    fn is_several_fixed_cards(&self, set: NodeId) -> bool {
        !self.is_dealt(set) && self.workspace.graph.set_bounds(set).least > 1
    }

    fn has_copies_of_several_cards(&self, set: NodeId) -> bool {
        let possible = self.workspace.graph.set_bounds(set).possible;
        let cards = self.workspace.setup.deck.faces().into_iter().map(|copies| (copies & possible).len());
        let copies: Vec<usize> = cards.filter(|&copies| copies > 0).collect();
        copies.len() > 1 && copies.iter().any(|&copies| copies > 1)
    }

    /// The groups, and the cards with several copies, that a set takes in whole.
    fn sets_of_one_name(&self, set: NodeId) -> Vec<CardSet> {
        let (graph, deck) = (&self.workspace.graph, &self.workspace.setup.deck);
        if deck.suited().is_some_and(Suited::is_plain) || graph.set_bounds(set).most <= 1 {
            return Vec::new();
        }
        let mut sets = Vec::new();
        let mut waiting = vec![set];
        let mut seen = FxHashSet::default();
        while let Some(id) = waiting.pop() {
            let node = graph.node(id);
            match &node.op {
                _ if !seen.insert(id) => {}
                Op::If => waiting.extend(&node.operands[1..]),
                _ if self.is_zone(id) => {}
                Op::Combine(SetOperator::Union) => waiting.extend(&node.operands),
                Op::Cards(selection) if selection.uncertain().is_empty() && selection.certain() != deck.cards() => {
                    let cards = selection.certain();
                    sets.extend(self.named_groups.contains(&id).then_some(cards));
                    sets.extend(deck.sets_of_copies().into_iter().filter(|copies| copies.is_subset(cards)));
                }
                _ => {}
            }
        }
        sets.retain(|set| set.len() > 1);
        sets
    }

    /// The cards of a zone are particular copies, even if it happens to have all that there are.
    fn is_zone(&self, set: NodeId) -> bool {
        let workspace = &self.workspace;
        let is_step =
            workspace.steps.iter().any(|step| matches!(step.value, Some(StepValue::Cards(own, _)) if own == set));
        is_step || workspace.setup.zones.iter().any(|(_, zone)| workspace.graph.selection(set) == Some(zone))
    }
}

fn two_readings(relation: Relation, left: &Expr, right: &Expr) -> Error {
    let comparison = format!("{} {} {}", left.written, relation.symbol(), right.written);
    ExprError::OneOrAll(comparison).at(left.span.to(right.span))
}

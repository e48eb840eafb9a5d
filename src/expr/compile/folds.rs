//! Folds over lists, ranges and the cards of a set.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::labels::unknown_label;
use super::value::{Item, Operand, Value};
use super::{Compiler, Local};
use crate::base::error::{BadInput, Result};
use crate::base::number::{Number, Operator};
use crate::base::source::{Located, Span};
use crate::cards::CardSet;
use crate::expr::ExprError;
use crate::expr::graph::{Extreme, Graph, NodeId, Op, SetOperator};
use crate::expr::syntax::Fold;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reduction {
    Sum,
    Mean,
    Min,
    Max,
    Any,
    All,
    Count,
}

#[derive(Clone, Copy)]
enum FoldKind {
    Reduce(Reduction),
    BestItem(Extreme),
}

impl FoldKind {
    const NAMED: [(&str, FoldKind); 9] = [
        ("sum", FoldKind::Reduce(Reduction::Sum)),
        ("mean", FoldKind::Reduce(Reduction::Mean)),
        ("min", FoldKind::Reduce(Reduction::Min)),
        ("max", FoldKind::Reduce(Reduction::Max)),
        ("any", FoldKind::Reduce(Reduction::Any)),
        ("all", FoldKind::Reduce(Reduction::All)),
        ("count", FoldKind::Reduce(Reduction::Count)),
        ("argmin", FoldKind::BestItem(Extreme::Min)),
        ("argmax", FoldKind::BestItem(Extreme::Max)),
    ];
}

/// A value and how many times a fold meets it: once or not at all, unless the value is a constant.
struct Term {
    times: NodeId,
    value: Operand,
}

impl<'a> Compiler<'a> {
    pub(super) fn fold(&mut self, fold: &'a Fold, span: Span) -> Result<Value> {
        let name = &fold.name.value;
        let Some(&(_, kind)) = FoldKind::NAMED.iter().find(|(known, _)| known == name) else {
            return Err(unknown_label(name, "a fold", FoldKind::NAMED.map(|(name, _)| name)).at(fold.name.span));
        };
        let over = self.compile(&fold.over)?;
        let length = match &over.value {
            Value::List(items) => items.len(),
            Value::Cards(set, _) => self.graph().set_bounds(*set).possible.len(),
            _ => 0,
        };
        self.folds.push(Located::new(length, span));
        let value = match kind {
            FoldKind::Reduce(reduction) => self.fold_over(fold, reduction, over, span),
            FoldKind::BestItem(extreme) => self.best_item(fold, extreme, &over, span),
        };
        self.folds.pop();
        value
    }

    fn fold_over(&mut self, fold: &'a Fold, reduction: Reduction, over: Operand, span: Span) -> Result<Value> {
        if let Value::Cards(set, _) = over.value
            && let Some(terms) = self.terms_by_card(fold, set)?
            && !terms.is_empty()
        {
            return self.reduce_terms(reduction, &terms, span);
        }
        let items = self.items(&over)?;
        self.folds.last_mut().expect("this fold is among them").value = items.len();
        let terms: Vec<Term> = if items.iter().any(|item| item.present != Graph::FALSE) {
            let most_cards = self.most_cards(&items);
            items.into_iter().map(|item| self.term(fold, item, most_cards)).try_collect()?
        } else if matches!(reduction, Reduction::Sum | Reduction::Min | Reduction::Max) {
            // These take their type from the body.
            self.unmet_term(fold, &over)?.into_iter().collect()
        } else {
            Vec::new()
        };
        self.reduce_terms(reduction, &terms, span)
    }

    /// The first item with the best body.
    fn best_item(&mut self, fold: &'a Fold, extreme: Extreme, over: &Operand, span: Span) -> Result<Value> {
        let items = match over.value {
            Value::Cards(..) => self.cards_in_their_order(over)?,
            _ => self.typed_items(over)?,
        };
        let most_cards = self.most_cards(&items);
        let terms: Vec<Term> = items.iter().map(|item| self.term(fold, item.clone(), most_cards)).try_collect()?;
        self.require_terms(&fold.name.value, &terms, span);
        let best = Located::new(self.extreme_of_any(extreme, &terms)?, span);
        let bodies = terms.iter().map(|term| term.value.clone()).chain([best]).collect_vec();
        let (bodies, _) = self.unify(&bodies)?;
        let graph = self.graph();
        let mut places = Vec::new();
        let last = graph.number(terms.len().saturating_sub(1));
        for (place, (term, &body)) in terms.iter().zip(&bodies).enumerate() {
            let conditions = [term.times, graph.equal(body, bodies[terms.len()])];
            let (is_best, place) = (graph.all(conditions), graph.number(place));
            places.push(graph.choose(is_best, place, last));
        }
        if places.is_empty() {
            return Ok(Value::Number(Graph::FALSE));
        }
        let first = graph.add(Op::Extreme(Extreme::Min), places);
        self.value_at(first, &items.into_iter().map(|item| Located::new(item.value, over.span)).collect_vec(), span)
    }

    /// Those of a pile from its top, and those of a set in the order of the deck.
    fn cards_in_their_order(&mut self, cards: &Operand) -> Result<Vec<Item>> {
        let set = cards.cards()?;
        let graph = self.graph();
        let bounds = graph.set_bounds(set);
        let singles = match &cards.value {
            Value::Cards(_, Some(pile)) => pile.one_by_one(graph, bounds.most),
            _ => bounds.possible.iter().map(|card| graph.cards(card.into())).collect(),
        };
        let item = |card: NodeId| {
            let held = graph.combine(SetOperator::Intersection, set, card);
            let count = graph.len(held);
            Item { present: graph.positive(count), value: Value::set(card) }
        };
        let items = singles.into_iter().map(item).collect_vec();
        Ok(if items.is_empty() { vec![Item::absent(self.first_cards(1))] } else { items })
    }

    /// For a fold over no items: a term that is never met, and only shows the type of the body. There is none if the
    /// body does not compile, which is no error, as no item reaches it.
    fn unmet_term(&mut self, fold: &'a Fold, over: &Operand) -> Result<Option<Term>> {
        let stand_ins = match self.typed_items(over)?.into_iter().next() {
            Some(item) => vec![item.value],
            // `[]` could be a list of either.
            None => vec![Value::Number(Graph::FALSE), self.first_cards(1)],
        };
        for value in stand_ins {
            let operations = self.operations;
            match self.term(fold, Item::absent(value), None) {
                Ok(term) => return Ok(Some(term)),
                Err(_) => self.operations = operations,
            }
        }
        Ok(None)
    }

    /// A reduction of a list, as in `sum([a, b])`, or of several arguments, as in `max(a, b)`.
    pub fn reduce(&mut self, reduction: Reduction, arguments: &[Operand], span: Span) -> Result<Value> {
        let terms = if let [list] = arguments {
            let term = |item: Item| Term { times: item.present, value: Located::new(item.value, list.span) };
            self.typed_items(list)?.into_iter().map(term).collect_vec()
        } else {
            arguments.iter().map(|argument| Term { times: Graph::TRUE, value: argument.clone() }).collect()
        };
        self.reduce_terms(reduction, &terms, span)
    }

    /// As `items`, but an empty range or set has one item that is never there, to show the type that its items have.
    pub(super) fn typed_items(&mut self, container: &Operand) -> Result<Vec<Item>> {
        let items = self.items(container)?;
        Ok(match container.value {
            Value::Range(low, _) if items.is_empty() => vec![Item::absent(Value::Number(low))],
            Value::Cards(_, _) if items.is_empty() => vec![Item::absent(self.first_cards(1))],
            _ => items,
        })
    }

    /// A set to stand in for any other of its size.
    pub fn first_cards(&mut self, size: usize) -> Value {
        let cards = self.workspace.setup.deck.cards().iter().take(size).collect();
        Value::set(self.graph().cards(cards))
    }

    /// The members of a list or a range, or the cards of a set one by one.
    pub fn items(&mut self, container: &Operand) -> Result<Vec<Item>> {
        match container.value {
            Value::List(ref items) => Ok(items.to_vec()),
            Value::Range(low, high) => self.range_items(low, high, container.span),
            Value::Cards(set, _) => {
                let most = self.most_cards_in(set);
                let graph = self.graph();
                let (size, mut rest) = (graph.len(set), set);
                let card = |before: usize| {
                    let (before, card) = (graph.number(before), graph.add(Op::Lowest, [rest]));
                    rest = graph.add(Op::WithoutLowest, [rest]);
                    Item { present: graph.less(before, size), value: Value::set(card) }
                };
                Ok((0..most).map(card).collect())
            }
            _ => Err(container.mismatch("a list")),
        }
    }

    /// The graph itself takes an `until` to draw up to its whole pack.
    pub fn most_cards_in(&self, set: NodeId) -> usize {
        let graph = &self.workspace.graph;
        let terms = graph.union_terms(&[set]).into_iter();
        let most_in =
            |term: NodeId| self.workspace.longest_draws.get(&term).copied().unwrap_or(graph.set_bounds(term).most);
        terms.map(most_in).sum::<usize>().min(graph.set_bounds(set).most)
    }

    fn range_items(&mut self, low: NodeId, high: NodeId, span: Span) -> Result<Vec<Item>> {
        self.require_whole_ends(low, high, span);
        let graph = self.graph();
        let ((first, _), (_, last)) =
            graph.bounds(low).zip(graph.bounds(high)).ok_or_else(|| ExprError::NotConstant.at(span))?;
        let first = first.ceil();
        let count = (&(&last.floor() - &first) + &Number::ONE).max(Number::ZERO).to_i64().unwrap_or(i64::MAX);
        self.spend(count as u64, span)?;
        let graph = self.graph();
        let item = |step: i64| {
            let number = graph.number(&first + &step.into());
            let inside = [graph.at_most(low, number), graph.at_most(number, high)];
            Item { present: graph.all(inside), value: Value::Number(number) }
        };
        Ok((0..count).map(item).collect())
    }

    /// The most cards that any of the items has, if they are card sets.
    pub(super) fn most_cards(&self, items: &[Item]) -> Option<usize> {
        let most = |item: &Item| match item.value {
            Value::Cards(set, _) => Some(self.workspace.graph.set_bounds(set).most),
            _ => None,
        };
        items.iter().filter_map(most).max()
    }

    fn term(&mut self, fold: &'a Fold, item: Item, most_cards: Option<usize>) -> Result<Term> {
        self.locals.push(Local { name: &fold.variable, value: item.value, most_cards });
        let term = self.guarded(item.present, |compiler| {
            let passes = fold.filter.as_ref().map_or(Ok(Graph::TRUE), |filter| compiler.compile(filter)?.truth())?;
            let value = compiler.guarded(passes, |compiler| compiler.compile(&fold.body))?;
            Ok(Term { times: compiler.graph().all([item.present, passes]), value })
        });
        self.locals.pop();
        term
    }

    /// Where the body depends on nothing but the card, the fold is a count of cards for each value of the body. The
    /// planner can work with that, and it cannot with cards taken out of a set one by one.
    fn terms_by_card(&mut self, fold: &'a Fold, set: NodeId) -> Result<Option<Vec<Term>>> {
        let (mut cards, mut values) = (Vec::new(), Vec::new());
        for card in self.graph().set_bounds(set).possible.iter() {
            let item = Item { present: Graph::TRUE, value: Value::set(self.graph().cards(card.into())) };
            let (term, fault) = self.branch(|compiler| compiler.term(fold, item, Some(1)))?;
            if matches!(term.value.value, Value::Cards(_, _)) {
                return Ok(None);
            }
            let (nodes, _) = self.unify(std::slice::from_ref(&term.value))?;
            if fault != Graph::FALSE
                || ![term.times, nodes[0]].iter().all(|&node| self.workspace.graph.is_constant(node))
            {
                return Ok(None);
            }
            cards.push(if term.times == Graph::TRUE { card.into() } else { CardSet::EMPTY });
            values.push(term.value);
        }
        let mut groups: BTreeMap<NodeId, (CardSet, &Operand)> = BTreeMap::new();
        for ((node, card), value) in self.unify(&values)?.0.into_iter().zip(cards).zip(&values) {
            groups.entry(node).or_insert((CardSet::EMPTY, value)).0 |= card;
        }
        let term = |(cards, value): (CardSet, &Operand)| Term {
            times: self.graph().len_within(set, cards),
            value: value.clone(),
        };
        Ok(Some(groups.into_values().map(term).collect()))
    }

    fn reduce_terms(&mut self, reduction: Reduction, terms: &[Term], span: Span) -> Result<Value> {
        let node_of = match reduction {
            Reduction::Min => return self.extreme(Extreme::Min, terms, span),
            Reduction::Max => return self.extreme(Extreme::Max, terms, span),
            Reduction::Sum if terms.first().is_some_and(|term| matches!(term.value.value, Value::Cards(_, _))) => {
                return self.union(terms);
            }
            Reduction::Sum | Reduction::Mean => Operand::number,
            Reduction::Any | Reduction::All | Reduction::Count => Operand::truth,
        };
        let mut parts = Vec::new();
        for term in terms {
            let value = node_of(&term.value)?;
            let graph = self.graph();
            let met = graph.positive(term.times);
            parts.push(match (reduction, graph.constant(value).cloned()) {
                (Reduction::Any, _) => graph.all([met, value]),
                (Reduction::All, _) => {
                    let missed = graph.not(met);
                    graph.any([missed, value])
                }
                (_, Some(constant)) => graph.linear(Number::ZERO, [(constant, term.times)]),
                (_, None) => graph.choose(term.times, value, Graph::FALSE),
            });
        }
        Ok(match reduction {
            Reduction::Any => Value::Truth(self.graph().any(parts)),
            Reduction::All => Value::Truth(self.graph().all(parts)),
            Reduction::Mean => {
                let (total, count) = (self.add_up(parts, span), self.require_terms("mean", terms, span));
                let count = self.graph().any([count, Graph::TRUE]);
                Value::Number(self.apply(Operator::Divide, &[total, count], span))
            }
            _ => Value::Number(self.add_up(parts, span)),
        })
    }

    fn union(&mut self, terms: &[Term]) -> Result<Value> {
        let graph = self.graph();
        let nothing = graph.cards(CardSet::EMPTY);
        let add = |union, term: &Term| {
            let met = graph.choose(term.times, term.value.cards()?, nothing);
            Ok(graph.combine(SetOperator::Union, union, met))
        };
        terms.iter().try_fold(nothing, add).map(Value::set)
    }

    /// How many terms the fold meets. With none there is no answer, and a made-up one could pass unnoticed.
    fn require_terms(&mut self, name: &str, terms: &[Term], span: Span) -> NodeId {
        let count = self.graph().sum(terms.iter().map(|term| term.times));
        let none = self.graph().equals(count, 0);
        if none != Graph::FALSE {
            let help = format!("say what such deals get, as in `{name}(x in items: if condition then x else 0)`");
            self.raise(none, ExprError::EmptyFold(name.to_owned()).error().help(help), span);
        }
        count
    }

    fn extreme(&mut self, extreme: Extreme, terms: &[Term], span: Span) -> Result<Value> {
        self.require_terms(if extreme == Extreme::Min { "min" } else { "max" }, terms, span);
        self.extreme_of_any(extreme, terms)
    }

    /// It means nothing in a deal that meets no term.
    fn extreme_of_any(&mut self, extreme: Extreme, terms: &[Term]) -> Result<Value> {
        let Some(first) = terms.first() else { return Ok(Value::Number(Graph::FALSE)) };
        let (nodes, meaning) = self.unify(&terms.iter().map(|term| term.value.clone()).collect_vec())?;
        meaning.require_order(&first.value)?;
        let graph = self.graph();
        if terms.iter().all(|term| term.times == Graph::TRUE) {
            return Ok(meaning.value(graph.add(Op::Extreme(extreme), nodes)));
        }
        // A term that is not met is replaced by a value that cannot win.
        let mut loser = graph.add(Op::Extreme(extreme.opposite()), nodes.clone());
        if let Some((low, high)) = graph.bounds(loser) {
            loser = graph.number(extreme.opposite().of(low, high));
        }
        let contender = |(term, node): (&Term, NodeId)| {
            let met = graph.positive(term.times);
            graph.choose(met, node, loser)
        };
        let contenders = terms.iter().zip(nodes).map(contender).collect_vec();
        Ok(meaning.value(graph.add(Op::Extreme(extreme), contenders)))
    }
}

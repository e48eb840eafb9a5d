//! Short ways to add nodes.

use std::sync::Arc;

use super::node::{Extreme, Gives, Node, NodeId, Op, SetOperator, StepResult, Table};
use super::{Graph, Grid, Selection};
use crate::base::limits::NUMBER_BITS;
use crate::base::number::{ArithmeticError, Number, Operator};
use crate::cards::CardSet;

/// The most entries of a table.
pub const TABLE_SIZE: usize = 1024;

impl Graph {
    pub fn number(&mut self, value: impl Into<Number>) -> NodeId {
        self.insert(Node { op: Op::Constant(value.into()), operands: vec![] })
    }

    /// `offset` plus each term times its factor. The caller sees to it that this cannot overflow.
    pub fn linear(&mut self, offset: Number, terms: impl IntoIterator<Item = (Number, NodeId)>) -> NodeId {
        let (factors, operands): (Vec<Number>, Vec<NodeId>) = terms.into_iter().unzip();
        self.add(Op::Sum { offset, factors }, operands)
    }

    pub fn sum(&mut self, terms: impl IntoIterator<Item = NodeId>) -> NodeId {
        self.linear(Number::ZERO, terms.into_iter().map(|term| (Number::ONE, term)))
    }

    /// Whether [`Graph::sum`] of these terms is surely within the size limit.
    pub fn sum_is_safe(&self, terms: &[NodeId]) -> bool {
        let op = Op::Sum { offset: Number::ZERO, factors: vec![Number::ONE; terms.len()] };
        let node = Node { op, operands: terms.to_vec() };
        self.grid_of(&node).is_some() || self.bits_of(&node) <= NUMBER_BITS
    }

    pub fn negate(&mut self, value: NodeId) -> NodeId {
        self.linear(Number::ZERO, [(Number::whole(-1), value)])
    }

    /// The same number, marked as rounded.
    pub fn as_rounded(&mut self, value: NodeId) -> NodeId {
        let one = self.number(Number::ONE.marked(true));
        self.add(Op::Apply(Operator::Multiply), [value, one])
    }

    pub fn not(&mut self, condition: NodeId) -> NodeId {
        self.linear(Number::ONE, [(Number::whole(-1), condition)])
    }

    pub fn all(&mut self, conditions: impl IntoIterator<Item = NodeId>) -> NodeId {
        self.add(Op::Extreme(Extreme::Min), conditions.into_iter().chain([Graph::TRUE]).collect::<Vec<_>>())
    }

    /// Also the greatest of numbers that are not negative.
    pub fn any(&mut self, conditions: impl IntoIterator<Item = NodeId>) -> NodeId {
        self.add(Op::Extreme(Extreme::Max), conditions.into_iter().chain([Graph::FALSE]).collect::<Vec<_>>())
    }

    pub fn less(&mut self, a: NodeId, b: NodeId) -> NodeId {
        self.add(Op::Less, [a, b])
    }

    pub fn at_most(&mut self, a: NodeId, b: NodeId) -> NodeId {
        let greater = self.less(b, a);
        self.not(greater)
    }

    pub fn equal(&mut self, a: NodeId, b: NodeId) -> NodeId {
        self.add(Op::Equal, [a, b])
    }

    pub fn equals(&mut self, value: NodeId, constant: impl Into<Number>) -> NodeId {
        let constant = self.number(constant);
        self.equal(value, constant)
    }

    pub fn positive(&mut self, value: NodeId) -> NodeId {
        if self.grid(value) == Some(Grid::TRUTH) { value } else { self.less(Graph::FALSE, value) }
    }

    pub fn choose(&mut self, condition: NodeId, yes: NodeId, no: NodeId) -> NodeId {
        self.add(Op::If, [condition, yes, no])
    }

    /// The deals in which `operator` fails, for each way in which it can.
    pub fn failures(&mut self, operator: Operator, operands: &[NodeId]) -> Vec<(ArithmeticError, NodeId)> {
        let node = Node { op: Op::Apply(operator), operands: operands.to_vec() };
        if self.bits_of(&node) > NUMBER_BITS {
            let code = self.add(Op::Fails(operator), operands);
            let ways = (1..).zip(ArithmeticError::ALL).filter(|&(_, error)| operator.may_fail_by(error));
            return ways.map(|(way, error)| (error, self.equals(code, way))).collect();
        }
        match operator {
            Operator::Divide | Operator::Remainder => {
                vec![(ArithmeticError::DivisionByZero, self.equals(operands[1], 0))]
            }
            Operator::Log => vec![(ArithmeticError::NoLogarithm, self.at_most(operands[0], Graph::FALSE))],
            Operator::Sqrt => vec![(ArithmeticError::NoRoot, self.less(operands[0], Graph::FALSE))],
            _ => vec![],
        }
    }

    /// `function` of `argument` as a table, if the argument has few enough values.
    pub fn tabulate(&mut self, argument: NodeId, function: impl Fn(&Number) -> Number) -> Option<NodeId> {
        let (table, argument) = match self.node(argument) {
            Node { op: Op::Table(inner), operands } => {
                (Table::new(inner.domain, inner.values.iter().map(function).collect()), operands[0])
            }
            _ => {
                let domain = self.grid(argument).filter(|grid| grid.points() <= TABLE_SIZE as u64)?;
                let values = (domain.low..=domain.high).map(|numerator| function(&domain.number(numerator)));
                (Table::new(domain, values.collect()), argument)
            }
        };
        Some(self.add(Op::Table(Arc::new(table)), [argument]))
    }

    /// `number`, or the nearer of the two ends if it is outside them.
    pub fn clamp(&mut self, number: NodeId, low: NodeId, high: NodeId) -> NodeId {
        let at_least_low = self.add(Op::Extreme(Extreme::Max), [number, low]);
        self.add(Op::Extreme(Extreme::Min), [at_least_low, high])
    }

    /// The same number, on the grid of the whole numbers from 0 to `most`. Any other number may give any of those.
    pub fn whole_up_to(&mut self, number: NodeId, most: i64) -> NodeId {
        let limit = self.number(most);
        let clamped = self.clamp(number, Graph::FALSE, limit);
        self.add(Op::Within(Grid::whole(0, most)), [clamped])
    }

    pub fn minus(&mut self, a: NodeId, b: NodeId) -> NodeId {
        self.linear(Number::ZERO, [(Number::ONE, a), (Number::whole(-1), b)])
    }

    /// Whether a number is negative or not whole.
    pub fn is_no_count(&mut self, number: NodeId) -> NodeId {
        let whole = self.add(Op::Apply(Operator::Floor), [number]);
        let wrong = [self.less(number, Graph::FALSE), self.less(whole, number)];
        self.any(wrong)
    }

    /// What a step gives.
    pub fn result_of(&mut self, step: usize, gives: Gives) -> NodeId {
        self.add(Op::Step(Box::new(StepResult { step, gives })), [])
    }

    pub fn select(&mut self, selection: Selection) -> NodeId {
        self.insert(Node { op: Op::Cards(selection), operands: vec![] })
    }

    pub fn cards(&mut self, cards: CardSet) -> NodeId {
        self.select(Selection::fixed(&self.layout, cards))
    }

    pub fn combine(&mut self, operator: SetOperator, a: NodeId, b: NodeId) -> NodeId {
        self.add(Op::Combine(operator), [a, b])
    }

    pub fn union(&mut self, sets: impl IntoIterator<Item = NodeId>) -> NodeId {
        let union = sets.into_iter().reduce(|a, b| self.combine(SetOperator::Union, a, b));
        union.unwrap_or_else(|| self.cards(CardSet::EMPTY))
    }

    /// The part of `set` among `cards`.
    pub fn within(&mut self, set: NodeId, cards: CardSet) -> NodeId {
        let cards = self.cards(cards);
        self.combine(SetOperator::Intersection, set, cards)
    }

    pub fn len(&mut self, set: NodeId) -> NodeId {
        self.add(Op::Len, [set])
    }

    pub fn len_within(&mut self, set: NodeId, cards: CardSet) -> NodeId {
        let part = self.within(set, cards);
        self.len(part)
    }
}

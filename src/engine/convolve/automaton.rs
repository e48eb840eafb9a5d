//! For each expression, the smallest machine that reads the blocks' outcomes in turn and ends in the expression's
//! value.
//!
//! Machines are built from the folds upwards and minimised at every step. So a sum that is only compared with 17 stops
//! counting at 18, and a condition that can no longer hold is in one dead state, with no rule for either case.

use std::hash::Hash;

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::budget::{Failure, WorkBudget};
use super::outcomes::TabulatedBlock;
use super::structure::{BlockFold, BlockTerm, Structure};
use crate::base::number::Number;
use crate::expr::graph::{Datum, Node, NodeId, Op, compute};

/// Modelled nanoseconds to find one transition, and to work out one final value.
const TRANSITION_COST: f64 = 30.0;
const VALUE_COST: f64 = 200.0;
/// A cap on the growth that is forecast from operands that a trial has not reached. They may be correlated and add far
/// fewer states, so a count with a long budget should still be tried.
const MOST_GROWTH: f64 = 50.0;

/// What one block does to a machine. Outcomes that do the same have the same symbol.
#[derive(Clone, Debug)]
pub struct BlockStep {
    pub symbol_of: Vec<u32>,
    pub symbols: usize,
    /// The next state, by state and symbol.
    pub next: Vec<u32>,
    pub states_after: usize,
}

/// It starts in state 0.
#[derive(Clone, Debug)]
pub struct Automaton {
    pub steps: Vec<BlockStep>,
    /// For each last state; a single number once the machine is finished.
    values: Vec<Vec<Number>>,
}

/// Numbers distinct items in the order that they are met. Gives the number of each item, and the distinct items.
fn numbered<T: Hash + Eq>(items: impl IntoIterator<Item = T>) -> (Vec<u32>, Vec<T>) {
    let mut distinct = IndexSet::with_hasher(FxBuildHasher);
    let numbers = items.into_iter().map(|item| distinct.insert_full(item).0 as u32).collect();
    (numbers, distinct.into_iter().collect())
}

impl Automaton {
    /// Explores from `start`, given the [`numbered`] symbols of each block's outcomes and the state that follows a symbol.
    fn explore<S: Hash + Eq, Y>(
        start: S,
        symbols_by_block: impl ExactSizeIterator<Item = (Vec<u32>, Vec<Y>)>,
        advance: impl Fn(usize, &S, &Y) -> S,
        value: impl Fn(&S) -> Vec<Number>,
        budget: &mut WorkBudget,
    ) -> Result<Automaton, Failure> {
        let (mut states, mut steps) = (vec![start], Vec::new());
        let blocks = symbols_by_block.len();
        for (block, (symbol_of, symbols)) in symbols_by_block.enumerate() {
            let cost = TRANSITION_COST * (states.len() * symbols.len() + symbol_of.len()) as f64;
            budget.spend(cost).inspect_err(|_| budget.project((blocks - block) as f64))?;
            budget.hold(states.len() * symbols.len(), size_of::<(S, S, u64)>())?;
            let (next, after) = numbered(
                states.iter().cartesian_product(&symbols).map(|(state, symbol)| advance(block, state, symbol)),
            );
            steps.push(BlockStep { symbol_of, symbols: symbols.len(), next, states_after: after.len() });
            states = after;
        }
        budget.spend(VALUE_COST * states.len() as f64)?;
        Ok(Automaton { steps, values: states.iter().map(value).collect() }.minimised())
    }

    fn constant<W>(value: Vec<Number>, blocks: &[TabulatedBlock<W>]) -> Automaton {
        let step = |block: &TabulatedBlock<W>| BlockStep {
            symbol_of: vec![0; block.outcomes.len()],
            symbols: 1,
            next: vec![0],
            states_after: 1,
        };
        Automaton { steps: blocks.iter().map(step).collect(), values: vec![value] }
    }

    fn fold<W>(
        fold: BlockFold,
        parts: &[Option<NodeId>],
        blocks: &[TabulatedBlock<W>],
        budget: &mut WorkBudget,
    ) -> Result<Automaton, Failure> {
        let read = blocks.iter().zip(parts).map(|(block, part)| {
            let at = part.and_then(|part| block.parts.binary_search(&part).ok());
            match at {
                Some(at) => numbered(block.outcomes.iter().map(|outcome| Some(&outcome.values[at]))),
                None => (vec![0; block.outcomes.len()], vec![None]),
            }
        });
        let advance = |_, running: &Option<Number>, part: &Option<&Number>| match (running, part, fold) {
            (Some(running), Some(part), BlockFold::Sum) => Some(running + *part),
            (Some(running), Some(part), BlockFold::Extreme(extreme)) => Some(extreme.of(running, part).clone()),
            _ => running.clone().or_else(|| part.cloned()),
        };
        Automaton::explore(None, read, advance, |running| running.iter().cloned().collect(), budget)
    }

    /// The product automaton, which runs both machines side by side.
    fn product(
        &self,
        other: &Automaton,
        value: impl Fn(&[Number], &Number) -> Vec<Number>,
        budget: &mut WorkBudget,
    ) -> Result<Automaton, Failure> {
        let read = self.steps.iter().zip(&other.steps).map(|(own, other)| own.symbols_with(other));
        let advance = |block: usize, state: &(u32, u32), symbol: &(u32, u32)| {
            (self.steps[block].after(state.0, symbol.0), other.steps[block].after(state.1, symbol.1))
        };
        Automaton::explore(
            (0, 0),
            read,
            advance,
            |&(a, b)| value(&self.values[a as usize], other.value(b as usize)),
            budget,
        )
    }

    fn mapped(self, change: impl Fn(Vec<Number>) -> Vec<Number>) -> Automaton {
        Automaton { values: self.values.into_iter().map(change).collect(), steps: self.steps }.minimised()
    }

    /// Joins, from the last block backwards, the states that lead to the same values, and the symbols that act alike.
    fn minimised(mut self) -> Automaton {
        let (mut renamed, values) = numbered(self.values);
        let mut states_after = values.len();
        for step in self.steps.iter_mut().rev() {
            step.next.iter_mut().for_each(|next| *next = renamed[*next as usize]);
            let rows;
            (renamed, rows) = numbered(step.next.chunks(step.symbols));
            let (symbol_names, columns) =
                numbered((0..step.symbols).map(|symbol| rows.iter().map(|row| row[symbol]).collect_vec()));
            let states_before = rows.len();
            step.symbol_of.iter_mut().for_each(|symbol| *symbol = symbol_names[*symbol as usize]);
            step.next = (0..states_before).flat_map(|state| columns.iter().map(move |column| column[state])).collect();
            (step.symbols, step.states_after) = (columns.len(), std::mem::replace(&mut states_after, states_before));
        }
        Automaton { steps: self.steps, values }
    }

    fn most_transitions(&self) -> usize {
        self.steps.iter().map(|step| step.next.len()).max().unwrap_or(1)
    }

    pub fn value(&self, state: usize) -> &Number {
        &self.values[state][0]
    }

    /// For a condition, after each block: the state from which it can no longer hold.
    pub fn dead_states(&self) -> Vec<Option<u32>> {
        let mut dead = vec![self.values.iter().position(|value| value[0].is_zero()).map(|state| state as u32)];
        for step in self.steps[1..].iter().rev() {
            let is_hopeless = |row: &[u32]| row.iter().all(|&next| Some(next) == dead[0]);
            dead.insert(0, step.next.chunks(step.symbols).position(is_hopeless).map(|state| state as u32));
        }
        dead
    }
}

impl BlockStep {
    /// The [`numbered`] pairs of symbols that the outcomes give two machines.
    fn symbols_with(&self, other: &BlockStep) -> (Vec<u32>, Vec<(u32, u32)>) {
        let pairs = self.symbol_of.iter().copied().zip(other.symbol_of.iter().copied());
        if self.symbols * other.symbols > self.symbol_of.len() {
            return numbered(pairs);
        }
        let (mut numbers, mut distinct) = (vec![None; self.symbols * other.symbols], Vec::new());
        let number = |pair: (u32, u32)| {
            *numbers[pair.0 as usize * other.symbols + pair.1 as usize].get_or_insert_with(|| {
                distinct.push(pair);
                distinct.len() as u32 - 1
            })
        };
        (pairs.map(number).collect(), distinct)
    }

    fn after(&self, state: u32, symbol: u32) -> u32 {
        self.next[state as usize * self.symbols + symbol as usize]
    }
}

/// How many times more transitions a machine has when these are joined to it.
fn growth(operands: &[&Automaton]) -> f64 {
    let transitions = operands.iter().map(|operand| operand.most_transitions() as f64);
    transitions.product::<f64>().min(MOST_GROWTH)
}

/// A machine for every term of a structure.
pub struct Automata(FxHashMap<NodeId, Automaton>);

impl Automata {
    pub fn new<W>(
        structure: &Structure,
        blocks: &[TabulatedBlock<W>],
        budget: &mut WorkBudget,
    ) -> Result<Automata, Failure> {
        let mut automata = Automata(FxHashMap::default());
        for (id, term) in &structure.terms {
            let automaton = automata.build(term, blocks, budget).map_err(|failure| failure.blame(Some(*id)))?;
            automata.0.insert(*id, automaton);
        }
        Ok(automata)
    }

    pub fn of(&self, node: NodeId) -> &Automaton {
        &self.0[&node]
    }

    /// The one of `nodes` with the most states.
    pub fn largest<'a>(&self, nodes: impl Iterator<Item = &'a NodeId>) -> Option<NodeId> {
        nodes.copied().max_by_key(|&node| self.of(node).steps.iter().map(|step| step.states_after).max())
    }

    fn build<W>(
        &self,
        term: &BlockTerm,
        blocks: &[TabulatedBlock<W>],
        budget: &mut WorkBudget,
    ) -> Result<Automaton, Failure> {
        let folded =
            term.parts.as_ref().map(|(fold, parts)| Automaton::fold(*fold, parts, blocks, budget)).transpose()?;
        let Some(Node { op, operands }) = &term.rest else { return Ok(folded.expect("a term has parts or a rest")) };
        // Operands are taken in one at a time, and what they come to so far is kept as short as the operation allows.
        let take_in = |at: usize, so_far: &[Number], operand: &Number| match (op, so_far.first()) {
            (Op::Sum { offset, factors }, sum) => vec![sum.unwrap_or(offset) + &(&factors[at] * operand)],
            (Op::Extreme(extreme), Some(best)) => vec![extreme.of(best, operand).clone()],
            (Op::Shape { .. }, _) => so_far.iter().chain([operand]).cloned().sorted().collect(),
            _ => so_far.iter().chain([operand]).cloned().collect(),
        };
        let mut automaton = None::<Automaton>;
        let operands = folded.iter().chain(operands.iter().map(|&operand| self.of(operand))).collect_vec();
        for (at, operand) in operands.iter().enumerate() {
            automaton = Some(match automaton {
                None => Automaton {
                    values: operand.values.iter().map(|value| take_in(at, &[], &value[0])).collect(),
                    steps: operand.steps.clone(),
                },
                Some(so_far) => so_far
                    .product(operand, |so_far, operand| take_in(at, so_far, operand), budget)
                    .inspect_err(|_| budget.project(growth(&operands[at + 1..])))?,
            });
        }
        Ok(automaton.unwrap_or_else(|| Automaton::constant(vec![], blocks)).mapped(|values| match op {
            Op::Sum { .. } | Op::Extreme(_) => values,
            _ => vec![
                compute(op, &values.into_iter().map(Datum::Number).collect_vec().iter().collect_vec(), &[])
                    .number()
                    .clone(),
            ],
        }))
    }
}

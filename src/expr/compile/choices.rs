//! Compiles a choice: its options, what it sees, and its rule.

use itertools::Itertools;

use super::Compiler;
use super::context::{Partition, StepValue};
use super::meaning::Meaning;
use super::steps::StepBuilder;
use super::value::{Operand, Value};
use super::written::Aim;
use crate::base::error::{BadInput, Error, Result};
use crate::base::limits::STATE_NUMERATOR;
use crate::base::source::{Located, Span};
use crate::cards::CardSet;
use crate::expr::ExprError;
use crate::expr::graph::{Extreme, Gives, Graph, Grid, NodeId, Op, SetBounds, SetOperator};
use crate::expr::rounds::RoundAction;
use crate::expr::stages::{Action, ListItem, Quantity, Rule, Step, Ties, size_bounds, too_large};
use crate::expr::syntax::{Expr, ExprKind};

/// In a deal with loops, a range that may have more numbers is not listed. A state may be bounded only by its play.
const MOST_LISTED: usize = 64;

/// What a choice is among. Subsets stay unlisted, so that the engine sees what they are.
enum Alternatives {
    Subsets {
        of: NodeId,
        size: Option<NodeId>,
    },
    Items {
        present: Vec<NodeId>,
        values: Vec<Operand>,
    },
    /// The whole numbers between two ends.
    Range {
        low: NodeId,
        high: NodeId,
    },
}

impl Alternatives {
    /// The same, with one option in the deals that do not reach the choice.
    fn only_where(self, graph: &mut Graph, is_reached: NodeId) -> Alternatives {
        match self {
            Alternatives::Subsets { of, size } => {
                let nothing = graph.cards(CardSet::EMPTY);
                let size = size.map(|size| graph.choose(is_reached, size, Graph::FALSE));
                Alternatives::Subsets { of: graph.choose(is_reached, of, nothing), size }
            }
            Alternatives::Items { mut present, values } => {
                for (place, present) in present.iter_mut().enumerate() {
                    *present = graph.choose(is_reached, *present, if place == 0 { Graph::TRUE } else { Graph::FALSE });
                }
                Alternatives::Items { present, values }
            }
            Alternatives::Range { .. } => self,
        }
    }
}

fn too_many_numbers(step: &Located<String>) -> Error {
    ExprError::TooManyOptions(step.value.clone()).error().help("bound the range, as in `1..min(money, 100)`")
}

impl StepBuilder<'_, '_> {
    pub(super) fn choose<'a>(
        &mut self,
        compiler: &mut Compiler<'a>,
        name: &Located<String>,
        list: &'a Expr,
    ) -> Result<StepValue> {
        let (options, fault) = compiler.branch(|compiler| {
            let options = compiler.options(list, name, self.has_loops)?;
            let graph = compiler.graph();
            let is_empty = match &options {
                Alternatives::Subsets { size: None, .. } => Graph::FALSE,
                Alternatives::Subsets { of, size: Some(size) } => {
                    let cards = graph.len(*of);
                    graph.less(cards, *size)
                }
                Alternatives::Items { present, .. } => {
                    let has_one = graph.any(present.iter().copied());
                    graph.not(has_one)
                }
                Alternatives::Range { low, high } => graph.less(*high, *low),
            };
            let help = "give the list an item for every deal";
            compiler.raise(is_empty, ExprError::NothingToChoose(name.value.clone()).error().help(help), list.span);
            Ok(options)
        })?;

        let graph = compiler.graph();
        match options.only_where(graph, self.is_reached) {
            Alternatives::Range { low, high } => {
                let ends = [low, high].map(|end| graph.grid(end).expect("the ends have grids"));
                let grid = Grid::whole(ends[0].low, ends[1].high.max(ends[0].low));
                let result = self.result(graph, Gives::Number { grid, usual: None });
                let too_many = compiler.workspace.faults.code(too_many_numbers(name), list.span);
                self.push(name, result, fault, Action::Round(RoundAction::Number { low, high, too_many }));
                Ok(StepValue::Other(result, Meaning::Number))
            }
            Alternatives::Subsets { of, mut size } => {
                let is_discard = self.uses.is_discard(self.steps.len());
                if let Some(size) = size.as_mut().filter(|_| is_discard) {
                    let all = graph.len(of);
                    *size = graph.minus(all, *size);
                }
                let whole = graph.set_bounds(of);
                let sizes =
                    size.map_or(SetBounds { least: 0, ..whole }, |size| size_bounds(graph, size, whole.possible));
                let bounds =
                    SetBounds { least: sizes.least.min(whole.most), most: sizes.most.min(whole.most), ..whole };
                let result = self.result(graph, Gives::Cards(bounds));
                self.push(name, result, fault, Action::Subset { of, size });
                let rest = graph.combine(SetOperator::Difference, of, result);
                compiler.workspace.partitions.push(Partition { whole: of, chosen: result, rest });
                Ok(StepValue::Cards(if is_discard { rest } else { result }, None))
            }
            Alternatives::Items { present, values } => {
                let result = self.result(graph, Gives::Item(present.len()));
                let chosen = Located::new(compiler.value_at(result, &values, list.span)?, list.span);
                let (value, step_value, nodes) = match chosen.value {
                    Value::Cards(set, order) => {
                        (set, StepValue::Cards(set, order), values.iter().map(Operand::cards).try_collect()?)
                    }
                    _ => {
                        let (nodes, meaning) = compiler.unify(&[chosen])?;
                        (nodes[0], StepValue::Other(nodes[0], meaning), compiler.unify(&values)?.0)
                    }
                };
                let items =
                    present.into_iter().zip(nodes).map(|(present, value)| ListItem { present, value }).collect();
                self.push(name, result, fault, Action::Item { items }).value = value;
                Ok(step_value)
            }
        }
    }
}

impl<'a> Compiler<'a> {
    fn options(&mut self, list: &'a Expr, step: &Located<String>, has_loops: bool) -> Result<Alternatives> {
        if let ExprKind::Call(call) = &self.written_out(list).kind
            && call.name.value == "subsets"
            && self.names.definitions.get("subsets").is_none_or(|own| own.arguments.is_none())
            && let ([cards, size @ ..], None) = (&call.arguments[..], &call.condition)
            && size.len() <= 1
        {
            let of = self.in_one_deal(cards)?.cards()?;
            let size = size.first().map(|size| self.step_size(size, 0, step, has_loops)).transpose()?;
            return Ok(Alternatives::Subsets { of, size });
        }
        let list = self.in_one_deal(list)?;
        if let Value::Cards(of, _) = list.value {
            return Ok(Alternatives::Subsets { of, size: Some(Graph::TRUE) });
        }
        if let Value::Range(low, high) = list.value
            && has_loops
            && let Some(range) = self.long_range(low, high, list.span)
        {
            return Ok(range);
        }
        let help = "write a list such as `['hit', 'stand']`, `0..3` or `subsets(hand)`";
        let mut items = match list.value {
            Value::List(_) | Value::Range(..) => self.items(&list)?,
            _ => return Err(list.mismatch("a list").help(help)),
        };
        // The state of a round may yet turn out to allow some.
        if items.is_empty() && self.workspace.is_inferring {
            items = self.typed_items(&list)?;
        }
        if items.is_empty() {
            return Err(ExprError::NothingToChoose(step.value.clone()).at(list.span).help(help));
        }
        let present = items.iter().map(|item| item.present).collect();
        Ok(Alternatives::Items {
            present,
            values: items.into_iter().map(|item| Located::new(item.value, list.span)).collect(),
        })
    }

    /// `None` if the numbers that the range can have are few enough to be listed.
    fn long_range(&mut self, low: NodeId, high: NodeId, span: Span) -> Option<Alternatives> {
        let graph = &self.workspace.graph;
        let bounds = graph.bounds(low).zip(graph.bounds(high));
        if bounds.is_some_and(|((first, _), (_, last))| &last - &first < MOST_LISTED.into()) {
            return None;
        }
        self.require_whole_ends(low, high, span);
        let grid = Grid::whole(-STATE_NUMERATOR, STATE_NUMERATOR);
        let graph = self.graph();
        let [lowest, highest] = [grid.low, grid.high].map(|end| graph.number(end));
        let [low, high] = [low, high].map(|end| {
            let end = graph.clamp(end, lowest, highest);
            graph.add(Op::Within(grid), [end])
        });
        Some(Alternatives::Range { low, high })
    }

    /// The rule of a chooser who sees everything above.
    pub(super) fn rule(&mut self, aim: &'a Aim, ties: Option<Ties>, step: &Step, is_discard: bool) -> Result<Rule> {
        let Quantity { value, fault } = self.quantity(&aim.objective)?;
        let value = if aim.extreme == Extreme::Max { value } else { self.graph().negate(value) };
        let ties = match ties {
            None if step.pack().is_some() => Ties::Last,
            // The cards that stay are listed in the opposite order to the discards.
            Some(Ties::First) if is_discard => Ties::Last,
            Some(Ties::Last) if is_discard => Ties::First,
            ties => ties.unwrap_or(Ties::Even),
        };
        let name = &step.name;
        let faults = &mut self.workspace.faults;
        let help = "give all the choices one aim, or let them see more";
        Ok(Rule {
            objective: Quantity { value, fault },
            sees: None,
            ties,
            tie_break: None,
            lookahead: aim.lookahead,
            is_tabled: false,
            too_large: faults.code(too_large(name, aim.lookahead.is_some()), name.span),
            unsettled: faults.code(ExprError::Unsettled(name.value.clone()).error().help(help), name.span),
        })
    }
}

//! Checks types and expands names, functions and folds into graph nodes.
//!
//! Both sides of `if`, `and` and `or` become nodes. They are lazy all the same, because what can go wrong is collected
//! as faults, and a fault counts only under the conditions that lead to it.

mod apart;
pub mod card_keys;
mod choices;
mod context;
mod copies;
mod definitions;
mod draws;
mod folds;
mod joined_labels;
mod key_classes;
mod labels;
mod lookup;
mod meaning;
mod means;
mod names;
mod operators;
mod partitions;
mod pile;
mod rounds;
mod sees;
mod state;
mod steps;
mod table_calls;
mod tables;
mod undealt;
mod unify;
mod value;
mod written;

use std::rc::Rc;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

pub use context::{
    Binding, Faults, Names, Output, Setup, Statistic, StatisticInput, StatisticKind, StepValue, Workspace,
};
pub use definitions::{Definition, Definitions, mentions_through};
pub use folds::Reduction;
pub use labels::{Labels, Vocabulary, unknown_label};
pub use meaning::Meaning;
pub use names::{built_in_names, is_built_in_name, unknown_name};
pub use pile::Pile;
pub use steps::compile_stages;
pub use tables::{Key, KeyColumn, KeyedValue, KeyedValues, NoTables, Numbers, Tables};
pub use value::{Item, Operand, Origin, Scalar, Text, Value};
pub use written::{Aim, RoundKeys, StateName, WrittenAction, WrittenStep};

use super::ExprError;
use super::error::LOOKUP_USAGE;
use super::graph::{Graph, NodeId};
use super::syntax::{Expr, ExprKind, Logic};
use crate::base::error::{BadInput, Error, Result};
use crate::base::limits::{EXPANDED_NESTING, OPERATIONS};
use crate::base::number::Number;
use crate::base::source::{Located, Span};

pub struct Compiler<'a> {
    pub workspace: &'a mut Workspace,
    /// One for each call of `P`, `E` and the like, in order.
    pub statistics: Vec<Statistic>,
    names: Names<'a>,
    /// Arguments and fold variables, innermost last.
    locals: Vec<Local<'a>>,
    /// Inside a built-in that is written in the language: where the user called it. The user's names are hidden there.
    built_in_call: Option<Span>,
    definitions: FxHashMap<Usage<'a>, CompiledDefinition>,
    /// The calls of built-in functions that cannot go wrong, by the name and the arguments.
    built_in_values: FxHashMap<(&'static str, Vec<Value>), Value>,
    /// The card sets that have been written as the name of a group.
    named_groups: FxHashSet<NodeId>,
    /// Fault nodes of what has been compiled in the current branch.
    faults: Vec<NodeId>,
    operations: u64,
    /// The folds that are being expanded, outermost first, each with the number of its items.
    folds: Vec<Located<usize>>,
    /// The place among the named steps of the one that is being compiled.
    current_step: Option<usize>,
    depth: usize,
}

/// An argument or a fold's variable.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Local<'a> {
    name: &'a str,
    value: Value,
    /// If it stands for the items of a fold in turn: the most cards that any of them has.
    most_cards: Option<usize>,
}

/// A `let` with its arguments.
#[derive(PartialEq, Eq, Hash)]
struct Usage<'a> {
    name: &'a str,
    arguments: Vec<Local<'a>>,
}

/// A `let` that has been compiled before.
#[derive(Clone)]
struct CompiledDefinition {
    value: Value,
    fault: NodeId,
}

impl<'a> Compiler<'a> {
    pub fn new(workspace: &'a mut Workspace, names: Names<'a>) -> Compiler<'a> {
        let definitions = FxHashMap::default();
        Compiler {
            workspace,
            statistics: vec![],
            names,
            locals: vec![],
            built_in_call: None,
            definitions,
            built_in_values: FxHashMap::default(),
            named_groups: FxHashSet::default(),
            faults: vec![],
            operations: 0,
            folds: vec![],
            current_step: None,
            depth: 0,
        }
    }

    /// A whole expression that has a value in each deal, and its fault.
    pub fn per_deal(&mut self, expr: &'a Expr) -> Result<(Operand, NodeId)> {
        self.operations = 0;
        let (operand, fault) = self.branch(|compiler| compiler.compile(expr))?;
        let node = match operand.value {
            Value::Cards(set, _) => set,
            _ => self.unify(std::slice::from_ref(&operand))?.0[0],
        };
        self.require_per_deal(&[node, fault], expr.span)?;
        Ok((operand, fault))
    }

    /// A whole expression that has one value for all deals.
    pub fn over_all_deals(&mut self, expr: &'a Expr) -> Result<Output> {
        self.operations = 0;
        let (operand, fault) = self.branch(|compiler| compiler.compile(expr))?;
        self.output(operand, fault, expr.span)
    }

    /// An expression of parameters, where nothing is dealt. A card set comes as the text that names its cards.
    pub fn template(&mut self, expr: &'a Expr) -> Result<Scalar> {
        let (mut operand, fault) = self.branch(|compiler| compiler.compile(expr))?;
        if let Value::Cards(set, _) = operand.value {
            let text = self.workspace.setup.deck.list(self.workspace.graph.set_bounds(set).possible).into();
            operand.value = Value::Text(Text { text, origin: Origin::Written(expr.span) });
        }
        let Output { node, meaning, fault } = self.output(operand, fault, expr.span)?;
        let constant = |node| self.workspace.graph.constant(node).expect("with no deal everything is constant");
        self.workspace.faults.error(constant(fault)).cloned().map_or_else(|| Ok(meaning.scalar(constant(node))), Err)
    }

    /// An expression of parameters that gives a list of labels, where nothing is dealt.
    pub fn labels(&mut self, expr: &'a Expr) -> Result<Vec<Scalar>> {
        let (list, fault) = self.branch(|compiler| compiler.compile(expr))?;
        if let Some(error) = self.workspace.graph.constant(fault).and_then(|code| self.workspace.faults.error(code)) {
            return Err(error.clone());
        }
        let items = self.items(&list)?.into_iter().filter(|item| item.present == Graph::TRUE);
        items.map(|item| Ok(Scalar::Text(Located::new(item.value, list.span).text()?.text.clone()))).collect()
    }

    /// Whether what is being compiled is the body of a built-in function, and not the user's own text.
    pub fn is_inside_built_in(&self) -> bool {
        self.built_in_call.is_some()
    }

    fn output(&mut self, operand: Operand, fault: NodeId, span: Span) -> Result<Output> {
        let per_deal = || {
            let wrapper = if matches!(operand.value, Value::Number(_)) { "E(…)" } else { "P(…)" };
            ExprError::PerDeal.at(span).help(format!("put it inside `{wrapper}`, or tally it with `by`"))
        };
        if matches!(operand.value, Value::Cards(cards, _) if self.graph().facts(cards).depends_on_deal) {
            return Err(per_deal());
        }
        let (nodes, meaning) = self.unify(std::slice::from_ref(&operand))?;
        if [nodes[0], fault].iter().any(|&node| self.workspace.graph.facts(node).depends_on_deal) {
            return Err(per_deal());
        }
        Ok(Output { node: nodes[0], meaning, fault })
    }

    pub fn require_per_deal(&self, nodes: &[NodeId], span: Span) -> Result<()> {
        if nodes.iter().any(|&node| self.workspace.graph.facts(node).depends_on_inputs) {
            let help = "`P`, `E` and the like belong in `values` and claims, and cannot be nested";
            return Err(ExprError::OverAllDeals.at(span).help(help));
        }
        Ok(())
    }

    pub fn graph(&mut self) -> &mut Graph {
        &mut self.workspace.graph
    }

    /// The order of some cards. A set that never has two has one too.
    pub fn as_pile(&mut self, cards: &Value) -> Option<Arc<Pile>> {
        let Value::Cards(set, order) = cards else { return None };
        let graph = self.graph();
        let is_single = graph.set_bounds(*set).most <= 1;
        order.clone().or_else(|| is_single.then(|| Arc::new(Pile::of_cards(vec![*set], graph.len(*set)))))
    }

    /// A number that is needed now, such as the size of a subset.
    pub fn constant(&self, operand: &Operand) -> Result<Number> {
        self.workspace.graph.constant(operand.number()?).cloned().ok_or_else(|| ExprError::NotConstant.at(operand.span))
    }

    /// Makes the deals in which `condition` holds an error, if they get here.
    pub fn raise(&mut self, condition: NodeId, error: impl Into<Error>, span: Span) {
        if condition != Graph::FALSE {
            let code = self.fault_code(error.into(), span);
            let fault = self.graph().linear(Number::ZERO, [(code, condition)]);
            self.faults.push(fault);
        }
    }

    fn fault_code(&mut self, error: Error, span: Span) -> Number {
        let error = self.workspace.in_the_open_round(error);
        self.workspace.faults.code(error, self.built_in_call.unwrap_or(span)).into()
    }

    /// Compiles something that not every deal may reach, and hands back its fault instead of recording it.
    pub fn branch<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<(T, NodeId)> {
        let outer = std::mem::take(&mut self.faults);
        let result = work(self);
        let faults = std::mem::replace(&mut self.faults, outer);
        Ok((result?, if faults.is_empty() { Graph::FALSE } else { self.graph().any(faults) }))
    }

    /// Compiles something that only the deals in which `reached` holds get to.
    pub fn guarded<T>(&mut self, reached: NodeId, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let (result, fault) = self.branch(work)?;
        self.record(fault, reached);
        Ok(result)
    }

    fn record(&mut self, fault: NodeId, reached: NodeId) {
        if fault != Graph::FALSE {
            let fault = self.graph().choose(reached, fault, Graph::FALSE);
            self.faults.push(fault);
        }
    }

    pub fn spend(&mut self, operations: u64, span: Span) -> Result<()> {
        self.operations = self.operations.saturating_add(operations);
        if self.operations > OPERATIONS {
            // The leaf that happens to pass the limit is not the cause. The longest fold around it is.
            let longest = self.folds.iter().rev().max_by_key(|fold| fold.value);
            let mut error = ExprError::TooLong.at(longest.map_or(self.built_in_call.unwrap_or(span), |fold| fold.span));
            if !self.folds.is_empty() {
                let items = self.folds.iter().map(|fold| fold.value).join(" × ");
                error = error.note(format!("the folds here run over {items} items"));
            }
            return Err(error.help("fold over fewer items, or split the question into several"));
        }
        Ok(())
    }

    pub fn compile(&mut self, expr: &'a Expr) -> Result<Operand> {
        let span = self.built_in_call.unwrap_or(expr.span);
        self.spend(1, span)?;
        if self.depth == EXPANDED_NESTING {
            return Err(ExprError::ExpandsTooDeep.at(span));
        }
        self.depth += 1;
        let value = self.value(expr, span);
        self.depth -= 1;
        if let Ok(Value::Number(node) | Value::Truth(node) | Value::Label(node, _)) = value
            && self.workspace.graph.facts(node).depends_on_deal
        {
            self.workspace.origins.entry(node).or_insert(span);
        }
        Ok(Located::new(value?, span))
    }

    fn value(&mut self, expr: &'a Expr, span: Span) -> Result<Value> {
        Ok(match &expr.kind {
            ExprKind::Number(number) => Value::Number(self.graph().number(number.clone())),
            ExprKind::Label(text) => Value::Text(Text { text: text.as_str().into(), origin: Origin::Written(span) }),
            ExprKind::Name(name) => self.name(name, span)?,
            ExprKind::List(items) => self.list(items)?,
            ExprKind::Map(_) => return Err(ExprError::StrayMap.at(span).help(LOOKUP_USAGE)),
            ExprKind::Range(ends) => Value::Range(self.compile(&ends[0])?.number()?, self.compile(&ends[1])?.number()?),
            ExprKind::Negate(operand) => {
                let number = self.compile(operand)?.number()?;
                Value::Number(self.graph().negate(number))
            }
            ExprKind::Not(operand) => {
                let truth = self.compile(operand)?.truth()?;
                Value::Truth(self.graph().not(truth))
            }
            ExprKind::Arithmetic(first, rest) => self.arithmetic(first, rest)?,
            ExprKind::Comparison(first, rest) => Value::Truth(self.comparison(first, rest)?),
            ExprKind::Logic(logic, operands) => Value::Truth(self.logic(*logic, operands)?),
            ExprKind::If(parts) => self.conditional(parts)?,
            ExprKind::Call(call) => self.call(call, span)?,
            ExprKind::Fold(fold) => self.fold(fold, span)?,
        })
    }

    fn list(&mut self, items: &'a [Expr]) -> Result<Value> {
        let items: Vec<Operand> = items.iter().map(|item| self.compile(item)).try_collect()?;
        if let Some(odd) = items.iter().find(|item| item.value.describe() != items[0].value.describe()) {
            let error = ExprError::Type { expected: items[0].value.describe(), found: odd.value.describe() };
            return Err(error.at(odd.span).help("the items of a list are of one type"));
        }
        Ok(Value::List(items.into_iter().map(|item| Item { present: Graph::TRUE, value: item.value }).collect()))
    }

    fn logic(&mut self, logic: Logic, operands: &'a [Expr]) -> Result<NodeId> {
        let join = |graph: &mut Graph, truths: &[NodeId]| match logic {
            Logic::And => graph.all(truths.iter().copied()),
            Logic::Or => graph.any(truths.iter().copied()),
        };
        let mut truths = Vec::new();
        for operand in operands {
            let (truth, fault) = self.branch(|compiler| compiler.compile(operand)?.truth())?;
            if fault != Graph::FALSE {
                let so_far = join(self.graph(), &truths);
                let reached = if logic == Logic::And { so_far } else { self.graph().not(so_far) };
                self.record(fault, reached);
            }
            truths.push(truth);
        }
        Ok(join(self.graph(), &truths))
    }

    fn conditional(&mut self, [condition, yes, no]: &'a [Expr; 3]) -> Result<Value> {
        let holds = self.compile(condition)?.truth()?;
        let fails = self.graph().not(holds);
        let yes = self.guarded(holds, |compiler| compiler.compile(yes))?;
        let no = self.guarded(fails, |compiler| compiler.compile(no))?;
        self.either(holds, yes, no)
    }

    /// `yes` in the deals where a condition holds, and `no` in the others.
    fn either(&mut self, holds: NodeId, yes: Operand, no: Operand) -> Result<Value> {
        let fails = self.graph().not(holds);
        let (expected, found) = (yes.value.describe(), no.value.describe());
        if expected != found {
            return Err(ExprError::Type { expected, found }.at(no.span).help("both branches of `if` are of one type"));
        }
        match (&yes.value, &no.value) {
            (&Value::Cards(own, ref own_order), &Value::Cards(other, ref other_order)) => {
                let cards = self.graph().choose(holds, own, other);
                let has_an_order = own_order.is_some() || other_order.is_some();
                let piles = has_an_order.then(|| self.as_pile(&yes.value).zip(self.as_pile(&no.value))).flatten();
                let Some((yes_pile, no_pile)) = piles else { return Ok(Value::set(cards)) };
                let pile = Pile::either(self.graph(), holds, &yes_pile, &no_pile);
                self.spend(pile.slices().len() as u64, no.span)?;
                Ok(Value::pile(cards, pile))
            }
            (Value::List(own), Value::List(other)) if self.graph().is_constant(holds) => {
                let (taken, passed_over) = if holds == Graph::TRUE { (own, other) } else { (other, own) };
                Ok(Value::List(with_labels_of(taken, passed_over)))
            }
            (Value::List(_) | Value::Range(..), _) | (Value::Text(_), Value::Text(_))
                if self.graph().is_constant(holds) =>
            {
                Ok(if holds == Graph::TRUE { yes.value } else { no.value })
            }
            (Value::List(_) | Value::Range(..), _) => {
                let mut items = Vec::new();
                for (list, reached) in [(&yes, holds), (&no, fails)] {
                    for item in self.items(list)? {
                        items.push(Item { present: self.graph().all([item.present, reached]), ..item });
                    }
                }
                self.spend(items.len() as u64, no.span)?;
                Ok(Value::List(items.into()))
            }
            _ => {
                let (nodes, meaning) = self.unify(&[yes, no])?;
                Ok(meaning.value(self.graph().choose(holds, nodes[0], nodes[1])))
            }
        }
    }
}

/// A list, and as absent items those labels of another that it lacks. So an option that a parameter takes off a list
/// may still be named in comparisons.
fn with_labels_of(list: &[Item], other: &[Item]) -> Rc<[Item]> {
    let label = |item: &Item| item.value.as_text().map(|label| Arc::clone(&label.text));
    let own: Option<FxHashSet<Arc<str>>> = list.iter().map(label).collect();
    let is_lacking = |item: &&Item| own.as_ref().zip(label(item)).is_some_and(|(own, label)| !own.contains(&label));
    let absent = other.iter().filter(is_lacking).map(|item| Item::absent(item.value.clone()));
    list.iter().cloned().chain(absent).collect()
}

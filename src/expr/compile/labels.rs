//! Labels as whole numbers, and how labels of different origins are brought together.

use std::sync::Arc;

use itertools::Itertools;

use super::Compiler;
use super::context::{Meaning, Scalar};
use super::value::{Operand, Origin, Text, Value};
use crate::base::error::{BadInput, Error, Result};
use crate::base::number::Number;
use crate::base::suggest::{did_you_mean, nearest_meaning, suggestion};
use crate::expr::ExprError;
use crate::expr::graph::{Graph, NodeId};

/// Shorter labels are too often one letter apart on purpose.
const SLIP_LENGTH: usize = 5;

/// The labels that a node can take.
#[derive(Clone, Debug, PartialEq)]
pub struct Labels {
    /// In the order of their codes, which is the order of rows.
    pub entries: Vec<(i64, Arc<str>)>,
    /// Whether `<` means anything.
    pub ordered: bool,
    /// Completes "`x` is not …".
    pub what: String,
    pub vocabulary: Option<&'static Vocabulary>,
}

/// How publications write the labels of a built-in function.
#[derive(Debug)]
pub struct Vocabulary {
    /// The everyday words for a label. Letter case, spaces and hyphens make no difference.
    pub words: fn(&str) -> Vec<String>,
    /// Pairs of labels of which the first often stands for both, in a table with no row for the second.
    pub includes: &'static [(&'static str, &'static str)],
}

/// Each is a static of its own.
impl PartialEq for Vocabulary {
    fn eq(&self, other: &Vocabulary) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Labels {
    pub fn listed<'a>(labels: impl IntoIterator<Item = &'a str>, ordered: bool, what: &str) -> Arc<Labels> {
        let entries = (0..).zip(labels.into_iter().map(Arc::from)).collect();
        Arc::new(Labels { entries, ordered, what: what.into(), vocabulary: None })
    }

    pub fn with_vocabulary(mut self: Arc<Labels>, vocabulary: &'static Vocabulary) -> Arc<Labels> {
        Arc::make_mut(&mut self).vocabulary = Some(vocabulary);
        self
    }

    pub fn code(&self, label: &str) -> Option<i64> {
        self.entries.iter().find(|(_, text)| **text == *label).map(|&(code, _)| code)
    }

    pub fn text(&self, code: &Number) -> Option<&str> {
        let entry = self.entries.binary_search_by_key(&code.to_i64(), |&(code, _)| Some(code));
        Some(&self.entries[entry.ok()?].1)
    }

    fn texts(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().map(|(_, text)| &**text)
    }

    /// The error for a label that is none of these. Its hint knows their everyday words too.
    fn unknown(&self, label: &str) -> Error {
        let error = unknown_label(label, &self.what, self.texts());
        let Some(vocabulary) = self.vocabulary else { return error };
        let spellings = self.texts().flat_map(|text| {
            let words = (vocabulary.words)(text).into_iter().chain([text.to_owned()]);
            words.map(move |word| (word, text))
        });
        match nearest_meaning(label, spellings) {
            Some(meant) => error.help(did_you_mean(meant)),
            None => error,
        }
    }

    /// Adds a label at the end, which costs the list its order.
    fn include(labels: &mut Arc<Labels>, label: &str) -> i64 {
        labels.code(label).unwrap_or_else(|| {
            let labels = Arc::make_mut(labels);
            let code = labels.entries.last().map_or(0, |(last, _)| last + 1);
            labels.entries.push((code, label.into()));
            (labels.ordered, labels.what) = (false, "a label that this can be".to_owned());
            code
        })
    }

    /// Adds `own`, which are the labels of `node`, and gives that node in the codes of `labels`.
    fn include_all(labels: &mut Arc<Labels>, own: &Labels, node: NodeId, graph: &mut Graph) -> NodeId {
        let codes = own.entries.iter().map(|(old, text)| (*old, Labels::include(labels, text)));
        recode(graph, node, &codes.collect_vec())
    }
}

impl Compiler<'_> {
    /// The nodes of numbers, truth values or labels, which must all be of one type, in one common coding.
    pub fn unify(&mut self, operands: &[Operand]) -> Result<(Vec<NodeId>, Meaning)> {
        match operands.first().map(|first| &first.value) {
            None | Some(Value::Number(_)) => Ok((operands.iter().map(Operand::number).try_collect()?, Meaning::Number)),
            Some(Value::Truth(_)) => Ok((operands.iter().map(Operand::truth).try_collect()?, Meaning::Truth)),
            Some(Value::Text(_) | Value::Label(..)) => self.unify_labels(operands),
            Some(_) => Err(operands[0].mismatch("a number, a truth value or a label")),
        }
    }

    fn unify_labels(&mut self, operands: &[Operand]) -> Result<(Vec<NodeId>, Meaning)> {
        // A built-in's labels keep their codes and order; the user's own come in the order written.
        let built_in = operands.iter().filter_map(|operand| match &operand.value {
            Value::Label(_, labels) if labels.ordered || operands.len() == 1 => Some(Arc::clone(labels)),
            _ => None,
        });
        // The categories with wild cards go on from those without.
        let built_in =
            built_in.reduce(|first, other| if other.entries.starts_with(&first.entries) { other } else { first });
        let first = if let Value::Label(_, labels) = &operands[0].value { Some(Arc::clone(labels)) } else { None };
        let mut common = built_in.or(first).unwrap_or_else(|| Labels::listed([], false, ""));
        let mut nodes = Vec::new();
        for operand in operands {
            nodes.push(match &operand.value {
                Value::Text(label) => self.graph().number(Labels::include(&mut common, &label.text)),
                Value::Label(node, labels) if *labels == common => *node,
                // Two orders of the same words, as of five cards and of three, make no order together.
                Value::Label(node, labels) if labels.ordered && !common.entries.starts_with(&labels.entries) => {
                    Arc::make_mut(&mut common).ordered = false;
                    Labels::include_all(&mut common, labels, *node, self.graph())
                }
                Value::Label(node, labels) => Labels::include_all(&mut common, labels, *node, self.graph()),
                _ => return Err(operand.mismatch("a label")),
            });
        }
        Ok((nodes, Meaning::Label(common)))
    }

    /// As `unify`, for a comparison: there a label that the other side can never be is a slip of the pen.
    pub(super) fn unify_compared(&mut self, left: &Operand, right: &Operand) -> Result<(NodeId, NodeId, Meaning)> {
        let mut sides = [left.clone(), right.clone()];
        for (side, other) in [(0, right), (1, left)] {
            let Value::Text(label) = &sides[side].value else { continue };
            match &other.value {
                Value::Label(_, labels) if labels.code(&label.text).is_none() => {
                    self.refuse_label(&sides[side], labels.unknown(&label.text))?;
                    sides[side].value = other.value.clone();
                }
                Value::Text(Text { origin: Origin::Parameter(Some(values)), .. }) => check_slip(&sides[side], values)?,
                Value::Text(Text { origin: Origin::Deck, .. }) => self.check_card_name(label)?,
                _ => {}
            }
        }
        let (nodes, meaning) = self.unify(&sides)?;
        Ok((nodes[0], nodes[1], meaning))
    }

    /// Names are compared as text, so one that is spelt otherwise than in the deck would never match.
    fn check_card_name(&self, label: &Text) -> Result<()> {
        let Origin::Written(span) = label.origin else { return Ok(()) };
        let deck = &self.workspace.setup.deck;
        let copies = deck.every_copy(&label.text).map_err(|error| error.at(span))?;
        let names = copies.iter().map(|copy| deck.list(copy.into())).unique().collect_vec();
        if names.iter().all(|name| **name == *label.text) {
            return Ok(());
        }
        Err(unknown_label(&label.text, "the name of a card as the deck has it", names.iter().map(String::as_str))
            .at(span))
    }

    /// Which of `choices` a label names.
    pub fn choice<T: Copy>(&mut self, operand: &Operand, what: &str, choices: &[(&str, T)]) -> Result<T> {
        let label = &operand.text()?.text;
        if let Some(&(_, chosen)) = choices.iter().find(|(name, _)| *name == &**label) {
            return Ok(chosen);
        }
        self.refuse_label(operand, unknown_label(label, what, choices.iter().map(|&(name, _)| name)))?;
        Ok(choices[0].1)
    }

    /// A written label is wrong wherever it stands. A parameter's is wrong only if it is reached, since an `if` may
    /// send that point of the sweep another way.
    fn refuse_label(&mut self, operand: &Operand, error: Error) -> Result<()> {
        if matches!(operand.text()?.origin, Origin::Written(_)) {
            return Err(error.at(operand.origin()));
        }
        self.raise(Graph::TRUE, error, operand.span);
        Ok(())
    }
}

fn unknown_label<'a>(label: &str, what: &str, choices: impl IntoIterator<Item = &'a str>) -> Error {
    ExprError::UnknownLabel { label: label.to_owned(), what: what.to_owned() }.error().help(suggestion(label, choices))
}

/// A sweep may leave out a value that an expression allows for, so only a near miss counts as misspelt.
fn check_slip(operand: &Operand, values: &[Scalar]) -> Result<()> {
    let Value::Text(Text { text, origin: Origin::Written(span) }) = &operand.value else { return Ok(()) };
    let values = values.iter().filter_map(|value| if let Scalar::Text(value) = value { Some(&**value) } else { None });
    let is_word = text.chars().count() >= SLIP_LENGTH && !text.contains(|c: char| c.is_ascii_digit());
    if is_word && values.clone().map(|value| strsim::osa_distance(value, text)).min() == Some(1) {
        return Err(unknown_label(text, "a value of this parameter", values).at(*span));
    }
    Ok(())
}

fn recode(graph: &mut Graph, node: NodeId, codes: &[(i64, i64)]) -> NodeId {
    if codes.iter().all(|(old, new)| old == new) {
        return node;
    }
    if let Ok(shift) = codes.iter().map(|(old, new)| new - old).all_equal_value() {
        return graph.linear(shift.into(), [(Number::ONE, node)]);
    }
    let new_code = |old: &Number| codes.iter().find(|pair| old.to_i64() == Some(pair.0)).unwrap_or(&codes[0]).1.into();
    graph.tabulate(node, new_code).unwrap_or_else(|| {
        let terms = codes.iter().map(|&(old, new)| (new.into(), graph.equals(node, old))).collect_vec();
        graph.linear(Number::ZERO, terms)
    })
}

impl Meaning {
    pub fn value(&self, node: NodeId) -> Value {
        match self {
            Meaning::Number | Meaning::Cards(_) => Value::Number(node),
            Meaning::Truth => Value::Truth(node),
            Meaning::Label(labels) => Value::Label(node, Arc::clone(labels)),
        }
    }

    /// Refuses what `<`, `min` and `max` cannot order.
    pub fn require_order(&self, operand: &Operand) -> Result<()> {
        match self {
            Meaning::Truth => Err(operand.mismatch("a number")),
            Meaning::Label(labels) if !labels.ordered => {
                Err(ExprError::Unordered.at(operand.span).help("compare them with `==`, `!=` or `in`"))
            }
            _ => Ok(()),
        }
    }
}

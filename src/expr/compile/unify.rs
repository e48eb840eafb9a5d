//! Brings operands to one coding, so that labels of different origins can be compared or chosen between.

use std::sync::Arc;

use itertools::Itertools;

use super::labels::{Labels, unknown_label};
use super::meaning::Meaning;
use super::value::{Operand, Origin, Scalar, Text, Value};
use super::{Compiler, card_keys};
use crate::base::error::{Error, Result};
use crate::base::number::Number;
use crate::cards::Kinds;
use crate::expr::graph::{Graph, NodeId};

/// Shorter labels are too often one letter apart on purpose.
const SHORTEST_MISSPELT: usize = 5;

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

    /// As `unify`, but the operands may be card sets too.
    pub fn unify_keys(&mut self, operands: &[Operand]) -> Result<(Vec<NodeId>, Meaning)> {
        if !matches!(operands[0].value, Value::Cards(_, _)) {
            return self.unify(operands);
        }
        let deck = self.workspace.setup.deck.clone();
        if deck.kinds().is_some_and(Kinds::joins_printings) {
            self.workspace.revisions.insert("printings add up in keys");
        }
        let digits = card_keys::digits(&deck);
        let graph = self.graph();
        let mut codes = Vec::new();
        for operand in operands {
            let set = operand.cards()?;
            let terms = digits.iter().map(|(copies, worth)| (worth.clone(), graph.len_within(set, *copies)));
            let terms = terms.collect_vec();
            codes.push(graph.linear(Number::ZERO, terms));
        }
        Ok((codes, Meaning::Cards(Arc::new(deck))))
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

    /// As `unify`, for a comparison: there a label that the other side can never be is a typo.
    pub(super) fn unify_compared(&mut self, left: &Operand, right: &Operand) -> Result<(NodeId, NodeId, Meaning)> {
        let mut sides = [left.clone(), right.clone()];
        for (side, other) in [(0, right), (1, left)] {
            let Value::Text(label) = &sides[side].value else { continue };
            match &other.value {
                Value::Label(..) if self.workspace.is_writing_out && matches!(label.origin, Origin::Written(_)) => {}
                Value::Label(_, labels) if labels.code(&label.text).is_none() => {
                    sides[side].value = match labels.written_as(&label.text) {
                        Some(text) => Value::Text(Text { text, ..label.clone() }),
                        None => {
                            self.refuse_label(&sides[side], labels.unknown(&label.text))?;
                            other.value.clone()
                        }
                    };
                }
                Value::Text(Text { origin: Origin::Parameter(Some(values)), .. }) => check_typo(&sides[side], values)?,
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
        if self.workspace.is_inferring {
            return Ok(());
        }
        if matches!(operand.text()?.origin, Origin::Written(_)) {
            return Err(error.at(operand.origin()));
        }
        self.raise(Graph::TRUE, error, operand.span);
        Ok(())
    }
}

/// A sweep may leave out a value that an expression allows for, so only a near miss counts as misspelt.
fn check_typo(operand: &Operand, values: &[Scalar]) -> Result<()> {
    let Value::Text(Text { text, origin: Origin::Written(span) }) = &operand.value else { return Ok(()) };
    let values = values.iter().filter_map(Scalar::as_text);
    let is_word = text.chars().count() >= SHORTEST_MISSPELT && !text.contains(|c: char| c.is_ascii_digit());
    let is_known = values.clone().any(|value| value == &**text);
    if is_word && !is_known && values.clone().any(|value| strsim::osa_distance(value, text) == 1) {
        return Err(unknown_label(text, "a value of this parameter", values).at(*span));
    }
    Ok(())
}

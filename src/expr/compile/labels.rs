//! Labels as whole numbers.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use itertools::Itertools;

use crate::base::error::{BadInput, Error};
use crate::base::number::Number;
use crate::base::suggest::{did_you_mean, nearest_meaning, suggestion};
use crate::expr::ExprError;
use crate::expr::graph::{Graph, NodeId};

/// The labels that a node can take.
#[derive(Clone, Debug, PartialEq, Eq)]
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
    /// Whether the words are only other ways to write the label. An expression may then compare with them too.
    pub is_notation: bool,
}

/// Each is a static of its own.
impl PartialEq for Vocabulary {
    fn eq(&self, other: &Vocabulary) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for Vocabulary {}

/// A list may be long, and is hashed for each call of a function that takes its labels.
impl Hash for Labels {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.entries.len().hash(state);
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

    /// The label that `word` is another way to write, if there is just one.
    pub(super) fn written_as(&self, word: &str) -> Option<Arc<str>> {
        let vocabulary = self.vocabulary.filter(|vocabulary| vocabulary.is_notation)?;
        let is_meant = |text: &&Arc<str>| (vocabulary.words)(text).iter().any(|own| own == word);
        self.entries.iter().map(|(_, text)| text).filter(is_meant).exactly_one().ok().cloned()
    }

    pub fn text(&self, code: &Number) -> Option<&str> {
        let entry = self.entries.binary_search_by_key(&code.to_i64(), |&(code, _)| Some(code));
        Some(&self.entries[entry.ok()?].1)
    }

    pub(super) fn texts(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().map(|(_, text)| &**text)
    }

    /// The place among the entries of the label whose code is `node`.
    pub(super) fn place_of(&self, graph: &mut Graph, node: NodeId) -> NodeId {
        let places = self.entries.iter().map(|&(code, _)| code).zip(0..).collect_vec();
        recode(graph, node, &places)
    }

    /// The error for a label that is none of these. Its hint knows their everyday words too.
    pub(super) fn unknown(&self, label: &str) -> Error {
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
    pub(super) fn include(labels: &mut Arc<Labels>, label: &str) -> i64 {
        labels.code(label).unwrap_or_else(|| {
            let labels = Arc::make_mut(labels);
            let code = labels.entries.last().map_or(0, |(last, _)| last + 1);
            labels.entries.push((code, label.into()));
            (labels.ordered, labels.what) = (false, "a label that this can be".to_owned());
            code
        })
    }

    /// Adds `own`, which are the labels of `node`, and gives that node in the codes of `labels`.
    pub(super) fn include_all(labels: &mut Arc<Labels>, own: &Labels, node: NodeId, graph: &mut Graph) -> NodeId {
        let codes = own.entries.iter().map(|(old, text)| (*old, Labels::include(labels, text)));
        recode(graph, node, &codes.collect_vec())
    }
}

pub fn unknown_label<'a>(label: &str, what: &str, choices: impl IntoIterator<Item = &'a str>) -> Error {
    ExprError::UnknownLabel { label: label.to_owned(), what: what.to_owned() }.error().help(suggestion(label, choices))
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

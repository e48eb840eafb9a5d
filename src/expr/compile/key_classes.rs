//! Divides the values of an argument into classes, so that each key of a table stands for whole classes.

use std::ops::Range;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::tables::{Key, Numbers};
use super::value::{Operand, Value};
use super::{Compiler, card_keys};
use crate::base::error::Result;
use crate::base::number::Number;
use crate::cards::CardSet;
use crate::expr::graph::{Graph, NodeId};

pub(super) struct KeyClasses {
    /// The number of the argument's class, counted from 0.
    pub class: NodeId,
    /// Each class in words, for messages.
    pub names: Vec<String>,
    /// The classes of each key. `None` for a key that is not of the argument's type.
    pub of_keys: Vec<Option<Range<usize>>>,
}

/// The least number of a class, or the one just below it.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Start {
    number: Number,
    is_excluded: bool,
}

impl Start {
    fn at(number: &Number) -> Start {
        Start { number: number.clone(), is_excluded: false }
    }

    fn above(number: &Number) -> Start {
        Start { number: number.clone(), is_excluded: true }
    }
}

impl Compiler<'_> {
    pub(super) fn key_classes(&mut self, argument: &Operand, keys: &[&Key]) -> Result<KeyClasses> {
        match &argument.value {
            Value::Number(node) => {
                let numbers = keys.iter().map(|key| key.numbers.clone()).collect_vec();
                Ok(classes_of_numbers(self.graph(), *node, &numbers, &Number::to_string))
            }
            Value::Truth(node) => {
                let truths =
                    keys.iter().map(|key| truth_of(key).map(|truth| Numbers::only(truth.into()))).collect_vec();
                Ok(classes_of_numbers(self.graph(), *node, &truths, &|code| (!code.is_zero()).to_string()))
            }
            Value::Text(text) => Ok(classes_of_labels(Graph::FALSE, &[&text.text], keys)),
            Value::Label(node, labels) => {
                let class = labels.place_of(self.graph(), *node);
                Ok(classes_of_labels(class, &labels.texts().collect_vec(), keys))
            }
            Value::Cards(..) => {
                let code = self.unify_keys(std::slice::from_ref(argument))?.0[0];
                let deck = self.workspace.setup.deck.clone();
                let cards_of = |key: &Key| match &*key.text {
                    "" => Some(CardSet::EMPTY),
                    text => card_keys::read(&deck, text),
                };
                let code_of = |cards| Numbers::only(card_keys::code_of(&deck, cards));
                let codes = keys.iter().map(|key| cards_of(key).map(code_of)).collect_vec();
                let name = |code: &Number| {
                    card_keys::cards_of(&deck, code).map_or_else(String::new, |cards| card_keys::text_of(&deck, cards))
                };
                let mut classes = classes_of_numbers(self.graph(), code, &codes, &name);
                // The order of the codes means nothing to a reader.
                for name in classes.names.iter_mut().filter(|name| name.starts_with(A_NUMBER)) {
                    *name = "other cards".to_owned();
                }
                Ok(classes)
            }
            Value::List(_) | Value::Range(..) => Err(argument.mismatch("a number, a truth value, a label or cards")),
        }
    }
}

/// How the name of a class of several numbers starts.
const A_NUMBER: &str = "a number";

fn truth_of(key: &Key) -> Option<bool> {
    match key.text.to_lowercase().as_str() {
        "true" | "yes" | "1" => Some(true),
        "false" | "no" | "0" => Some(false),
        _ => None,
    }
}

/// Letter case and the kind of space make no difference, unless they tell two of the labels apart.
fn classes_of_labels(class: NodeId, labels: &[&str], keys: &[&Key]) -> KeyClasses {
    let folded = |text: &str| text.to_lowercase().split_whitespace().join(" ");
    let exactly: FxHashMap<&str, usize> = labels.iter().copied().zip(0..).collect();
    let loosely = (0..labels.len()).into_group_map_by(|&place| folded(labels[place]));
    let class_of = |key: &&Key| {
        let in_another_spelling = || loosely.get(&folded(&key.text))?.iter().exactly_one().ok();
        let place = exactly.get(&*key.text).or_else(in_another_spelling);
        Some(place.map_or(0..0, |&place| place..place + 1))
    };
    let names = labels.iter().map(|label| format!("'{label}'")).collect();
    KeyClasses { class, names, of_keys: keys.iter().map(class_of).collect() }
}

/// A class starts wherever the numbers of some key start or end.
fn classes_of_numbers(
    graph: &mut Graph,
    node: NodeId,
    keys: &[Option<Numbers>],
    name: &dyn Fn(&Number) -> String,
) -> KeyClasses {
    // On a grid, the next number above another is known. That leaves no class that is empty.
    let scale = graph.grid(node).map(|grid| Number::from(grid.scale));
    let on_grid = |start: Start| match &scale {
        Some(scale) => {
            let numerator = &start.number * scale;
            let least = if start.is_excluded { &numerator.floor() + &Number::ONE } else { numerator.ceil() };
            Start::at(&least.over(scale).expect("a scale is above zero"))
        }
        None => start,
    };
    let first_of = |key: &Numbers| key.low.as_ref().map(|low| on_grid(Start::at(low)));
    let first_past = |key: &Numbers| key.high.as_ref().map(|high| on_grid(Start::above(high)));

    // The first class has no start, so class `n` begins at `starts[n - 1]`.
    let bounds = graph.bounds(node);
    let is_below = |start: &Start| bounds.as_ref().is_some_and(|(least, _)| *start <= Start::at(least));
    let is_above = |start: &Start| bounds.as_ref().is_some_and(|(_, most)| *start > Start::at(most));
    let ends = keys.iter().flatten().flat_map(|key| [first_of(key), first_past(key)]).flatten();
    let starts = ends.filter(|start| !is_below(start) && !is_above(start)).sorted().dedup().collect_vec();
    let classes_before = |start: Start| match &start {
        start if is_below(start) => 0,
        start => 1 + starts.partition_point(|known| known < start),
    };
    let classes_of = |key: &Numbers| {
        first_of(key).map_or(0, classes_before)..first_past(key).map_or(starts.len() + 1, classes_before)
    };
    let of_keys = keys.iter().map(|key| key.as_ref().map(classes_of)).collect();

    let own_starts =
        [bounds.as_ref().map(|(least, _)| Start::at(least))].into_iter().chain(starts.iter().cloned().map(Some));
    let next_starts =
        starts.iter().cloned().map(Some).chain([bounds.as_ref().map(|(_, most)| on_grid(Start::above(most)))]);
    let describe = |(own, next): (Option<Start>, Option<Start>)| match (own, next) {
        (Some(own), Some(next)) if next == on_grid(Start::above(&own.number)) => name(&own.number),
        (Some(own), _) if own.is_excluded => format!("{A_NUMBER} above {}", name(&own.number)),
        (Some(own), _) => format!("{A_NUMBER} from {} on", name(&own.number)),
        (None, Some(next)) => format!("{A_NUMBER} below {}", name(&next.number)),
        (None, None) => A_NUMBER.to_owned(),
    };
    let names = own_starts.zip(next_starts).map(describe).collect();

    let class_of = |number: &Number| Number::from(starts.partition_point(|start| *start <= Start::at(number)));
    let class = graph.tabulate(node, class_of).unwrap_or_else(|| search(graph, node, &starts, 0));
    KeyClasses { class, names, of_keys }
}

/// A binary search for the class of `node`. `starts` are those of the classes after the class `first`.
fn search(graph: &mut Graph, node: NodeId, starts: &[Start], first: usize) -> NodeId {
    if starts.is_empty() {
        return graph.number(first);
    }
    let middle = starts.len() / 2;
    let number = graph.number(starts[middle].number.clone());
    let is_earlier = if starts[middle].is_excluded { graph.at_most(node, number) } else { graph.less(node, number) };
    let earlier = search(graph, node, &starts[..middle], first);
    let later = search(graph, node, &starts[middle + 1..], first + middle + 1);
    graph.choose(is_earlier, earlier, later)
}

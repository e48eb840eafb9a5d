//! `label(a, …)`: one label made of several labels and numbers, such as `hard 12`.

use itertools::Itertools;

use super::Compiler;
use super::labels::Labels;
use super::meaning::Meaning;
use super::value::{Operand, Value};
use crate::base::error::{BadInput, Result};
use crate::base::limits::JOINED_LABELS;
use crate::base::number::Number;
use crate::base::source::Span;
use crate::expr::ExprError;
use crate::expr::graph::{Graph, NodeId};

/// One argument.
struct Word {
    /// All that it can be, in order.
    texts: Vec<String>,
    /// Which of them it is in a deal.
    place: NodeId,
}

impl Compiler<'_> {
    /// The labels are sorted by their first word, then by their second, and so on.
    pub fn joined_label(&mut self, parts: &[Operand], span: Span) -> Result<Value> {
        let mut texts = vec![String::new()];
        let mut code = Graph::FALSE;
        for (at, part) in parts.iter().enumerate() {
            let word = self.word(part, JOINED_LABELS / texts.len())?;
            let space = if at == 0 { "" } else { " " };
            let pairs = texts.iter().cartesian_product(&word.texts);
            texts = pairs.map(|(before, text)| format!("{before}{space}{text}")).collect();
            code = self.graph().linear(Number::ZERO, [(word.texts.len().into(), code), (Number::ONE, word.place)]);
        }
        self.spend(texts.len() as u64, span)?;
        if let Some(text) = texts.iter().duplicates().next() {
            return Err(ExprError::LabelMadeTwice(text.clone()).at(span).help("put a word between its parts"));
        }
        Ok(Value::Label(code, Labels::listed(texts.iter().map(String::as_str), false, "a label that this can be")))
    }

    /// It may have no more than `most_texts` values.
    fn word(&mut self, part: &Operand, most_texts: usize) -> Result<Word> {
        if !matches!(part.value, Value::Number(_) | Value::Text(_) | Value::Label(..)) {
            let error = ExprError::Type { expected: "a label or a number", found: part.value.describe() };
            return Err(error.at(part.span).help("put it in words, as in `if x then 'soft' else 'hard'`"));
        }
        let too_many = || {
            let help = "bound the number, as in `max(0, min(floor(x), 30))`, or make it a key of its own";
            ExprError::TooManyLabels.at(part.span).help(help)
        };
        let (nodes, meaning) = self.unify(std::slice::from_ref(part))?;
        let graph = self.graph();
        if let Meaning::Label(labels) = meaning {
            if labels.entries.len() > most_texts {
                return Err(too_many());
            }
            let texts = labels.texts().map(str::to_owned).collect();
            return Ok(Word { texts, place: labels.place_of(graph, nodes[0]) });
        }
        let grid = graph.grid(nodes[0]).filter(|grid| grid.points() <= most_texts as u64).ok_or_else(too_many)?;
        let texts = (grid.low..=grid.high).map(|numerator| grid.number(numerator).to_string()).collect();
        let place = graph.linear(-&Number::from(grid.low), [(grid.scale.into(), nodes[0])]);
        Ok(Word { texts, place })
    }
}

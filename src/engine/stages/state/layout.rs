//! What a state holds at one step: all that the rest of the game reads of the past, and no more.

use std::ops::Range;

use itertools::Itertools;

use super::rows::Rows;
use crate::cards::CardSet;
use crate::engine::stages::game::Game;
use crate::expr::columns::{Field, RowProgram};
use crate::expr::graph::{Graph, NodeId};
use crate::expr::stages::Action;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holds {
    /// The cards that a draw cannot give. It is the first variable of a draw, and takes in each card that is drawn.
    Barred,
    /// The number of cards that are still to be drawn.
    Left,
    /// Whether the step is left out, since nothing that it could give would matter.
    IsSkipped,
    Node(NodeId),
}

/// One set or number of a row.
#[derive(Clone, Copy, Debug)]
pub struct Variable {
    pub holds: Holds,
    /// Its value when the step begins.
    pub initial: NodeId,
    /// Whether it is a set that takes in the step's cards.
    pub grows: bool,
    pub is_set: bool,
    pub offset: usize,
}

/// A row has its sets first, and then its numbers.
#[derive(Clone, Debug)]
pub struct RowLayout {
    pub variables: Vec<Variable>,
    /// Of one set.
    pub set_words: usize,
    pub sets: usize,
    pub width: usize,
}

impl RowLayout {
    /// The layout at `step` from which `roots` can be worked out. Each of `inputs` has a variable, even a constant.
    pub fn new(game: &Game, step: usize, action: Option<&Action>, roots: &[NodeId], inputs: &[NodeId]) -> RowLayout {
        let graph = &game.graph;
        let can_be_held = |id: NodeId| graph.is_set(id) || graph.grid(id).is_some();
        let is_leaf = |id: NodeId| {
            let is_past = (1..=step).contains(&game.level(id)) && can_be_held(id);
            is_past || game.before_growing(id, step).is_some()
        };
        let read = graph.leaves(roots, is_leaf);

        let variable =
            |holds, initial, grows| Variable { holds, initial, grows, is_set: graph.is_set(initial), offset: 0 };
        let mut variables = match action {
            Some(Action::Draw { pack, size }) => {
                vec![variable(Holds::Barred, pack.barred, true), variable(Holds::Left, *size, false)]
            }
            Some(Action::DrawUntil { pack, .. }) => vec![variable(Holds::Barred, pack.barred, true)],
            Some(Action::Subset { .. } | Action::Item { .. } | Action::Mean { .. } | Action::Round(_)) | None => vec![],
        };
        for node in read.into_iter().chain(inputs.iter().copied()).sorted().dedup() {
            variables.push(match game.before_growing(node, step) {
                Some(before) => variable(Holds::Node(node), before, graph.is_set(node)),
                None => variable(Holds::Node(node), node, false),
            });
        }
        variables.sort_by_key(|variable| !variable.is_set);

        let set_words = game.deck.cards().planes().div_ceil(4);
        let mut width = 0;
        for variable in &mut variables {
            variable.offset = width;
            width += if variable.is_set { set_words } else { 1 };
        }
        RowLayout {
            sets: variables.iter().filter(|variable| variable.is_set).count(),
            variables,
            set_words,
            width: width.max(1),
        }
    }

    /// Adds a word for [`Holds::IsSkipped`], and returns its offset.
    pub fn add_skipping(&mut self) -> usize {
        let offset = if self.variables.is_empty() { 0 } else { self.width };
        self.variables.push(Variable {
            holds: Holds::IsSkipped,
            initial: Graph::FALSE,
            grows: false,
            is_set: false,
            offset,
        });
        self.width = offset + 1;
        offset
    }

    pub fn variable(&self, holds: Holds) -> Option<&Variable> {
        self.variables.iter().find(|variable| variable.holds == holds)
    }

    pub fn offset_of(&self, node: NodeId) -> Option<usize> {
        self.variable(Holds::Node(node)).map(|variable| variable.offset)
    }

    /// The places of its words in a row.
    pub fn words_of(&self, variable: &Variable) -> Range<usize> {
        variable.offset..variable.offset + if variable.is_set { self.set_words } else { 1 }
    }

    pub fn fields(&self) -> Vec<Field> {
        let field = |variable: &Variable| match variable.holds {
            Holds::Node(node) => Some(Field { node, offset: variable.offset }),
            Holds::Barred | Holds::Left | Holds::IsSkipped => None,
        };
        self.variables.iter().filter_map(field).collect()
    }

    pub fn initials(&self) -> Vec<NodeId> {
        self.variables.iter().map(|variable| variable.initial).collect()
    }

    #[inline]
    pub fn cards(&self, row: &[u64], offset: usize) -> CardSet {
        CardSet::from_words(&row[offset..offset + self.set_words])
    }
}

/// Makes the rows of one layout from those of another.
#[derive(Debug)]
pub struct Transfer {
    /// A new row, with its constants.
    blank: Vec<u64>,
    copies: Vec<WordCopy>,
    program: RowProgram,
}

#[derive(Clone, Copy, Debug)]
struct WordCopy {
    from: usize,
    to: usize,
}

impl Transfer {
    /// From the end of a step to the beginning of the next.
    pub fn onward(game: &Game, from: &RowLayout, to: &RowLayout) -> Transfer {
        let graph = &game.graph;
        let mut blank = vec![0; to.width];
        let mut copies = Vec::new();
        let mut computed = Vec::new();
        for variable in &to.variables {
            let words = to.words_of(variable).len();
            if let Some(offset) = from.offset_of(variable.initial) {
                copies.extend((0..words).map(|word| WordCopy { from: offset + word, to: variable.offset + word }));
            } else if let Some(selection) = graph.selection(variable.initial) {
                blank[variable.offset..][..words].copy_from_slice(&selection.certain().words()[..words]);
            } else if let (Some(_), Some(grid)) = (graph.constant(variable.initial), graph.grid(variable.initial)) {
                blank[variable.offset] = grid.low as u64;
            } else {
                computed.push(Field { node: variable.initial, offset: variable.offset });
            }
        }
        Transfer { blank, copies, program: RowProgram::new(graph, &from.fields(), &computed) }
    }

    /// Rough nanoseconds a row.
    pub fn cost(&self) -> f64 {
        2.0 + self.copies.len() as f64 + self.program.cost()
    }

    pub fn apply(&self, from: &Rows) -> Rows {
        let mut to = Rows::repeated(&self.blank, from.len());
        copy_words(&self.copies, from, &mut to);
        let width = to.width();
        self.program.run(from.words(), from.width(), to.words_mut(), width);
        to
    }
}

/// Rows of the layout `to`, whose variables are copies of the `sources` in rows of the layout `from`.
pub fn projected(rows: &Rows, from: &RowLayout, sources: &[Holds], to: &RowLayout) -> Rows {
    let mut copies = Vec::new();
    for (variable, &source) in to.variables.iter().zip(sources) {
        let source = from.variable(source).expect("the wider layout holds every source");
        copies.extend(from.words_of(source).zip(to.words_of(variable)).map(|(from, to)| WordCopy { from, to }));
    }
    let mut narrow = Rows::zeros(rows.len(), to.width);
    copy_words(&copies, rows, &mut narrow);
    narrow
}

fn copy_words(copies: &[WordCopy], from: &Rows, to: &mut Rows) {
    for (from, to) in from.iter().zip(to.iter_mut()) {
        copies.iter().for_each(|copy| to[copy.to] = from[copy.from]);
    }
}

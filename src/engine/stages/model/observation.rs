//! What a chooser sees of a state, where that is not all of it.

use itertools::Itertools;

use crate::engine::stages::meter::{Meter, Outcome, Stop};
use crate::engine::stages::state::{Frame, Frames, Lumps, Permutation, Rows};
use crate::expr::columns::{Field, RowProgram};
use crate::expr::evaluate::Evaluator;
use crate::expr::graph::{Grid, NodeId};

/// From a state to a row that is the same wherever the chooser sees the same, up to cards and suits that are alike in
/// the whole game. The row has the sets, then the numbers that have a grid, then the two parts of each other number.
pub struct Observation {
    step: usize,
    /// It gives the sets and the numbers with a grid, and after them what the other numbers are made from.
    program: RowProgram,
    sets: usize,
    set_words: usize,
    plain_words: usize,
    fractions: Evaluator,
    grids: Vec<Grid>,
    pub width: usize,
    lumps: Lumps,
    /// Rough nanoseconds for one row.
    tidying_cost: f64,
    /// Without the identity.
    renamings: Vec<Permutation>,
}

impl Observation {
    pub fn new(frames: &Frames, frame: &Frame, seen: &[NodeId]) -> Observation {
        let (graph, set_words) = (&frames.game.graph, frame.layout.set_words);
        let (sets, numbers): (Vec<NodeId>, Vec<NodeId>) = seen.iter().partition(|&&node| graph.is_set(node));
        let (on_grids, others): (Vec<NodeId>, Vec<NodeId>) =
            numbers.iter().partition(|&&node| graph.grid(node).is_some());
        let fractions = Evaluator::new(graph, &others, |node| graph.grid(node).is_some());
        let of_sets = sets.iter().zip((0..).step_by(set_words));
        let of_numbers = on_grids.iter().chain(fractions.leaves()).zip(sets.len() * set_words..);
        let outputs = of_sets.chain(of_numbers).map(|(&node, offset)| Field { node, offset }).collect_vec();
        let plain_words = sets.len() * set_words + on_grids.len();
        // A renaming that keeps every card in its class is undone by tidying.
        let classes = &frame.lumps.classes.0;
        let moves_a_class =
            |renaming: &Permutation| classes.iter().any(|class| renaming.of(class.words()[0]) != class.words()[0]);
        let renamings = frames.suits_at_the_end.permutations().into_iter().filter(moves_a_class).collect();
        Observation {
            step: frame.step,
            program: RowProgram::new(graph, &frame.layout.fields(), &outputs),
            sets: sets.len(),
            set_words,
            plain_words,
            grids: fractions.leaves().iter().filter_map(|&leaf| graph.grid(leaf)).collect(),
            fractions,
            width: (plain_words + 2 * others.len()).max(1),
            lumps: Lumps::new(frame.lumps.classes.clone(), sets.len(), set_words),
            tidying_cost: if sets.is_empty() { 0.0 } else { frame.row_cost() },
            renamings,
        }
    }

    pub fn of(&self, states: &Rows, meter: &Meter) -> Outcome<Rows> {
        let computed = states.outputs_of(&self.program, self.plain_words + self.grids.len());
        meter.add(states.len() as f64 * (self.program.cost() + self.tidying_cost * (1 + self.renamings.len()) as f64));

        let mut observations = Rows::zeros(states.len(), self.width);
        for (row, computed) in observations.iter_mut().zip(computed.iter()) {
            row[..self.plain_words].copy_from_slice(&computed[..self.plain_words]);
            self.normalise(&mut row[..self.sets * self.set_words]);
            if self.width == self.plain_words {
                continue;
            }
            let leaves =
                self.grids.iter().zip(&computed[self.plain_words..]).map(|(grid, &word)| grid.number(word as i64));
            for (words, fraction) in row[self.plain_words..].chunks_exact_mut(2).zip(self.fractions.run(leaves, &[])) {
                let (numerator, denominator) = fraction.small_parts().ok_or(Stop::TooLarge(self.step))?;
                words.copy_from_slice(&[numerator as u64, denominator as u64]);
            }
        }
        Ok(observations)
    }

    /// Every renaming is tried, since a form that depended on how the state was written would tell the chooser more.
    fn normalise(&self, sets: &mut [u64]) {
        self.lumps.tidy(sets);
        if self.renamings.is_empty() {
            return;
        }
        let original = sets.to_vec();
        let mut renamed = original.clone();
        for renaming in &self.renamings {
            renamed.iter_mut().zip(&original).for_each(|(renamed, &set)| *renamed = renaming.of(set));
            self.lumps.tidy(&mut renamed);
            if *renamed < *sets {
                sets.copy_from_slice(&renamed);
            }
        }
    }
}

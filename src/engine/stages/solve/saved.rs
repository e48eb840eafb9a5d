//! What a solver knows, in a checkpoint. Whatever is left out can be worked out again.

use std::sync::Arc;

use super::Solver;
use super::improve::Search;
use super::strategy::Strategy;
use crate::engine::stages::state::{RowSet, Rows};
use crate::engine::stages::tail::Sweep;
use crate::engine::stages::words::{Reader, Writer};

/// Of one layer, and of all. The states that were solved last are those that the open batches wait for.
const MOST_WORDS_A_LAYER: usize = 1 << 21;
const MOST_WORDS: usize = 1 << 23;

impl Solver {
    pub fn save(&self, writer: &mut Writer) {
        let (frames, quantities) = (&self.model.tree.frames, self.model.quantities);
        writer.count(self.sweeps.len());
        for sweep in &self.sweeps {
            writer.count(sweep.first_step);
            sweep.save(writer);
        }
        writer.count(usize::from(self.search.is_some()) + 2 * usize::from(self.strategy.is_some()));
        self.search.iter().for_each(|search| search.save(writer));
        if let Some(strategy) = &self.strategy {
            strategy.observations.iter().for_each(|seen| writer.list(seen.rows().words().iter().copied()));
            writer.list(strategy.ends.iter().map(|&end| end as u64));
            writer.list(strategy.taken.iter().map(|&is_taken| is_taken.into()));
        }

        let mut states = Writer::default();
        let is_swept = |step: usize| self.sweeps.iter().any(|sweep| sweep.first_step == step);
        for layer in
            self.layers.all().iter().filter(|layer| !self.is_of_the_strategy(layer.turn) && !is_swept(layer.turn.step))
        {
            let words_each =
                frames.layout(layer.turn.step).width + quantities * (2 + layer.denominator().bits() as usize / 64);
            let words = MOST_WORDS.saturating_sub(states.0.len()).clamp(MOST_WORDS_A_LAYER / 64, MOST_WORDS_A_LAYER);
            let span = layer.latest(words / words_each, quantities);
            states.states(layer.turn, &layer.rows(&span), &layer.fractions(&span, quantities));
        }
        writer.list(states.0.into_iter());
        self.nested.iter().flatten().for_each(|nested| nested.save(writer));
    }

    /// A new solver for the same model, which knows what was saved.
    pub fn restored(&self, reader: &mut Reader) -> Option<Solver> {
        let mut solver = Solver::new(Arc::clone(&self.model), self.threads);
        let tree = &self.model.tree;
        for _ in 0..reader.count()? {
            solver.sweeps.push(Sweep::restore(tree.tails.showdown_at(reader.count()?)?, &tree.frames, reader)?);
        }
        match reader.count()? {
            1 => solver.search = Some(Search::restore(reader)?),
            2 => solver.strategy = Some(Arc::new(self.read_strategy(reader)?)),
            _ => {}
        }
        let mut states = Reader(reader.list()?);
        while !states.0.is_empty() {
            let (arrivals, means) = states.states(&tree.frames, self.model.quantities)?;
            solver.layers.add(&arrivals, &means);
        }
        for layer in solver.layers.all() {
            layer.take(&layer.rest());
            solver.layers.mark_as_taken(layer.turn);
        }
        for nested in solver.nested.iter_mut().flatten() {
            *nested = nested.restored(reader)?;
        }
        Some(solver)
    }

    fn read_strategy(&self, reader: &mut Reader) -> Option<Strategy> {
        let mut observations = Vec::new();
        for step in 0..self.model.choices.len() {
            let width = self.model.observation_width(step);
            let mut seen = RowSet::new(width);
            Rows::of_words(width, reader.list()?.to_vec())?.iter().for_each(|row| _ = seen.insert(row));
            observations.push(seen);
        }
        let ends = reader.list()?.iter().map(|&end| end as usize).collect();
        Some(Strategy { observations, ends, taken: reader.list()?.iter().map(|&word| word != 0).collect() })
    }

    /// Whether it has not worked anything out yet.
    pub fn is_new(&self) -> bool {
        self.layers.all().is_empty() && self.sweeps.is_empty()
    }
}

//! Makes the choices that look past their own run, by the means of their aims in a chain of the model.
//!
//! It works out only the states that follow from those that it is asked about, and remembers them.

mod values;

use std::sync::Arc;

use itertools::Itertools;

use super::chain::{Advice, Chain, Forks, Likeness, Meters};
use super::flow::{Act, Choice, Field, Flow, Options};
use super::flows::Model;
use crate::engine::classes::Classes;
use crate::engine::cost::Cost;
use crate::engine::stages::meter::Outcome;
use crate::engine::stages::policies::Policies;
use crate::engine::stages::state::Rows;
use crate::engine::stages::words::{Reader, Writer};
use crate::expr::stages::Ties;
use values::Values;

pub struct Advisor {
    pub model: Arc<Model>,
    pub chain: Chain,
    values: Values,
}

impl Model {
    /// Whether a tie goes to the first or the last of some subsets, which then have to be listed card by card.
    fn lists_subsets(&self, block: usize) -> bool {
        let is_of_subsets =
            matches!(self.flow.blocks[block].act, Act::Choice(Choice { options: Options::Subsets { .. }, .. }));
        is_of_subsets && self.choosers[block].as_ref().is_some_and(|chooser| chooser.rule.ties != Ties::Even)
    }

    /// Rows of a choice of another flow, as the model holds them.
    pub fn translate(&self, flow: &Flow, choice: &Choice, rows: &Rows) -> Rows {
        let block = &self.flow.blocks[self.flow.block_of(choice.id)];
        let Act::Choice(own_choice) = &block.act else { unreachable!("it is a choice") };
        let asked = choice.asked.iter().flatten().copied().zip(block.layout.held_fields());
        let scale = |flow: &Flow, field: Field| flow.game.graph.grid(field.node).map(|grid| grid.scale);
        let mut translated = Rows::zeros(rows.len(), block.layout.width);
        for (from, to) in asked.chain(choice.result.zip(own_choice.result)) {
            let scales = scale(flow, from).zip(scale(&self.flow, to));
            for (row, own) in rows.iter().zip(translated.iter_mut()) {
                match scales {
                    Some((from_scale, to_scale)) => to.set_number(
                        own,
                        (i128::from(from.number(row)) * i128::from(to_scale) / i128::from(from_scale)) as i64,
                    ),
                    None => own[to.words()].copy_from_slice(&row[from.words()]),
                }
            }
        }
        translated
    }
}

impl Advisor {
    pub fn new(model: Arc<Model>, policies: Policies) -> Advisor {
        let deck = model.flow.game.deck.cards();
        let likeness = Likeness::of(&model.flow, |block, classes| {
            if model.lists_subsets(block) {
                classes.separate(deck);
            }
        });
        let chain = Chain::new(Arc::clone(&model.flow), Arc::new(likeness), policies);
        Advisor { values: Values::new(Arc::clone(&model)), model, chain }
    }

    /// Makes the classes of a block of another flow tell apart all that the model does there.
    pub fn refine(&self, act: &Act, classes: &mut Classes) {
        if let Act::Choice(Choice { id, asked: Some(_), .. }) = act {
            classes.refine(self.chain.likeness.classes(self.model.flow.block_of(*id)));
        }
    }

    /// What working out all the choices takes. The states that this visits are not kept, as play may never reach them.
    pub fn estimate(&self, meters: Meters) -> Outcome<Cost> {
        self.chain.blank().estimate(2 * self.model.aims.len(), None, meters)
    }

    /// For each branch of some forks of a block of the model, whether it is taken.
    pub fn best(&mut self, block: usize, forks: Forks, meters: Meters) -> Outcome<Vec<bool>> {
        // What an earlier question has left undone comes first, so that no state is added while others are valued.
        self.catch_up(meters)?;
        let branches = forks.branches().collect_vec();
        let arrivals = self.chain.follow(block, forks, meters.own)?;
        self.catch_up(meters)?;
        let chooser = self.model.choosers[block].as_ref().expect("the choice is advised");
        let mut is_taken = Vec::new();
        for options in branches {
            let worths = arrivals[options]
                .iter()
                .map(|option| self.values.worth(chooser.aim, option.state, &option.increments))
                .collect_vec();
            is_taken.extend(self.values.best_of(&worths, chooser.rule.ties));
        }
        meters.own.add(self.values.take_cost());
        Ok(is_taken)
    }

    pub fn save(&self, writer: &mut Writer) {
        self.chain.save(writer);
        self.values.save(writer);
    }

    /// It changes nothing unless all of it can be read.
    pub fn restore(&mut self, reader: &mut Reader) -> Option<()> {
        let mut chain = self.chain.blank();
        chain.restore(reader)?;
        let mut values = Values::new(Arc::clone(&self.model));
        values.restore(reader, &chain)?;
        (self.chain, self.values) = (chain, values);
        Some(())
    }

    fn catch_up(&mut self, meters: Meters) -> Outcome<()> {
        self.chain.explore(None, meters)?;
        self.values.extend(&self.chain, meters.own)
    }
}

impl Advice for Advisor {
    fn judge(&mut self, flow: &Flow, choice: &Choice, forks: &Forks, meters: Meters) -> Outcome<Vec<bool>> {
        let block = self.model.flow.block_of(choice.id);
        let own = Forks { rows: self.model.translate(flow, choice, &forks.rows), ..forks.clone() };
        self.best(block, own, meters)
    }
}

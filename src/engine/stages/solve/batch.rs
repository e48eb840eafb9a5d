//! Some states of one layer whose branches have been listed, and which wait for the means of those.

use std::collections::VecDeque;
use std::sync::Arc;

use super::transitions::Transitions;
use crate::base::number::Whole;
use crate::engine::stages::fractions::Fractions;
use crate::engine::stages::layer::{Layer, Span};
use crate::engine::stages::meter::Meter;
use crate::engine::stages::state::Rows;
use crate::engine::stages::tree::Dealing;

pub struct Batch {
    pub layer: Arc<Layer>,
    pub dealing: Dealing,
    /// In the order of their states.
    pub pieces: VecDeque<Piece>,
    pub branches: usize,
    /// Whether it takes no more pieces.
    pub is_full: bool,
}

pub struct Piece {
    pub span: Span,
    pub content: Content,
}

pub enum Content {
    Solved(Fractions),
    /// With what the chooser sees of each state, if that is not all.
    Waiting(Box<Transitions>, Option<Rows>),
}

impl Piece {
    /// Its branches, and what the chooser sees of its states. It must not have been solved by a tail.
    pub fn waiting(&self) -> (&Transitions, Option<&Rows>) {
        let Content::Waiting(transitions, seen) = &self.content else {
            unreachable!("a tail has no partly observed choice")
        };
        (transitions, seen.as_ref())
    }
}

/// Gives means to these spans, which are the next states of a layer to have none.
pub fn store(layer: &Layer, mut solved: Vec<(&Span, Fractions)>, meter: &Meter) {
    meter.control.map(solved.iter_mut().collect(), |(_, means)| means.reduce_if_long());
    layer.admit(&solved.iter().fold(Whole::ONE, |multiple, (_, means)| multiple.lcm(&means.denominator)));
    let denominator = layer.denominator();
    meter.control.map(solved.iter_mut().collect(), |(_, means)| means.expand_to(&denominator));
    solved.into_iter().for_each(|(span, means)| layer.append(span, means.numerators));
}

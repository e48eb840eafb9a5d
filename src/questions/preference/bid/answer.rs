//! What a hand is worth and what it should call, for programs and for people.

use super::advice::{Advice, by_play};
use super::analysis::Analysis;
use super::decision::Call;
use super::play::Played;
use super::seat_values::SeatValues;
use super::weights_advice::by_weights;
use super::{figures, play_views, views};
use crate::output::typed::Cell;
use crate::output::{Table, View};
use crate::questions::hint::{Hint, Words};
use crate::questions::preference::notation::Notation;

/// What a [`BidQuestion`](super::BidQuestion) comes to. Values are in vists.
#[derive(Clone, Debug)]
pub struct BidAnswer {
    pub(super) analysis: Analysis,
    /// `None` if the advice is by suit weights.
    pub(super) played: Option<Played>,
    pub(super) notation: Notation,
}

impl BidAnswer {
    fn advised(&self, words: Words) -> Advice {
        match &self.played {
            Some(played) => by_play(played, words),
            None => by_weights(&self.analysis, words),
        }
    }

    /// What to do. Where that depends on a seat that was not given, it is the call of two seats, or else the middle one.
    pub fn call(&self) -> Call {
        self.advised(Hint::plain).call
    }

    /// The call with its reasons and doubts, in a few sentences.
    pub fn advice(&self, words: Words) -> String {
        self.advised(words).line
    }

    /// What each call is worth in open play, for the seat or for each. It is empty if the advice is by suit weights.
    pub fn seats(&self) -> Vec<&SeatValues> {
        self.played.iter().flat_map(|played| &played.seats).map(|seat| &seat.values).collect()
    }

    /// The tricks that the hand has by suit weights, before the talon.
    pub fn tricks(&self) -> usize {
        self.analysis.tricks
    }

    /// The exact mean over all talons, by suit weights, of bidding one trick more than that: six at least, ten at most.
    pub fn vists(&self) -> Cell {
        Cell::of_number(&self.analysis.exact.vists)
    }

    /// The worth of an all-pass, if the hand's tricks in one were given.
    pub fn all_pass_vists(&self) -> Option<Cell> {
        self.analysis.all_pass.as_ref().map(Cell::of_number)
    }

    /// Every figure, one a row, with the columns of `dealodds bid --format csv`.
    pub fn table(&self, words: Words) -> Table {
        figures::summary(&self.analysis, self.played.as_ref(), self.advised(words))
    }

    /// The analysis as people read it, part by part. The last is the advice.
    pub fn views(&self, words: Words) -> Vec<View> {
        let mut views = views::of_the_model(&self.analysis, self.notation, words);
        views.extend(self.played.iter().flat_map(|played| play_views::all(played, &self.analysis, words)));
        views.push(View { notes: vec![self.advice(words)], ..View::default() });
        views
    }
}

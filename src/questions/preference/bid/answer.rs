//! What a hand is worth and what it should call, for programs and for people.

use super::advice::{Advice, Call};
use super::analysis::Analysis;
use super::play::{BidValue, MisereValue, Played};
use super::{figures, views};
use crate::output::typed::Cell;
use crate::output::{Table, View};
use crate::questions::hint::{Hint, Words};
use crate::questions::preference::notation::Notation;

/// What a [`BidQuestion`](super::BidQuestion) comes to. Values are in vists.
#[derive(Clone, Debug)]
pub struct BidAnswer {
    pub(super) analysis: Analysis,
    pub(super) played: Played,
    pub(super) notation: Notation,
}

impl BidAnswer {
    /// What to do. Where that depends on a seat that was not given, it is the call of the seats that do not bid misère.
    pub fn call(&self) -> Call {
        Advice::of(&self.analysis, &self.played, Hint::plain).call
    }

    /// The call with its reasons and doubts, in a few sentences.
    pub fn advice(&self, words: Words) -> String {
        Advice::of(&self.analysis, &self.played, words).line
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

    /// In open play, each bid from the lowest up to the first that loses. It is empty unless the game was played out.
    pub fn auction(&self) -> &[BidValue] {
        self.played.game.as_ref().map_or(&[], |game| &game.auction)
    }

    /// A misère in open play, for the seat or for each. It is empty if a misère is hopeless, or too late to bid.
    pub fn miseres(&self) -> &[MisereValue] {
        &self.played.miseres
    }

    /// Every figure, one a row, with the columns of `dealodds bid --format csv`.
    pub fn table(&self, words: Words) -> Table {
        figures::summary(&self.analysis, &self.played, words)
    }

    /// The analysis as people read it, part by part. The last is the advice.
    pub fn views(&self, words: Words) -> Vec<View> {
        views::all(&self.analysis, &self.played, self.notation, words)
    }
}

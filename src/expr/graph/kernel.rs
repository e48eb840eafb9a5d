//! Game functions that look at whole sets of cards, which the planner cannot see into.

use std::sync::Arc;

use super::facts::{Grid, ranks_held};
use crate::base::vector::Column;
use crate::cards::CardSet;
use crate::poker::{BEST_LOW, Evaluator, Flushes, omaha_low};
use crate::preference::play::Question;
use crate::preference::{Hand, TalonMeasure};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Kernel {
    Category(Arc<Evaluator>, Flushes),
    Strength(Arc<Evaluator>, Flushes),
    OmahaLow,
    Talon(TalonMeasure),
    /// Of the three hands and the strain. The strain is a set too, so that the planner sees which suit it names.
    Play(Question),
}

impl Kernel {
    pub fn range(&self) -> Grid {
        match self {
            Kernel::OmahaLow => Grid::whole(0, BEST_LOW.into()),
            Kernel::Category(..) => Grid::whole(0, 9),
            Kernel::Strength(evaluator, _) => Grid::whole(1, evaluator.strongest().into()),
            Kernel::Play(question) => Grid::whole(0, question.most().into()),
            Kernel::Talon(measure) => Grid::whole(0, measure.most().into()),
        }
    }

    /// The same function in a game with no flushes.
    pub fn without_flushes(&self) -> Kernel {
        match self.clone() {
            Kernel::Category(evaluator, _) => Kernel::Category(evaluator, Flushes::Ignored),
            Kernel::Strength(evaluator, _) => Kernel::Strength(evaluator, Flushes::Ignored),
            other => other,
        }
    }

    /// The cards of one suit that each operand must have for suits to matter; `None` if they always do.
    pub fn flush_sizes(&self) -> Option<&'static [usize]> {
        matches!(self, Kernel::Category(..) | Kernel::Strength(..)).then_some(&[5])
    }

    pub fn sees_ranks_only(&self) -> bool {
        matches!(self, Kernel::Category(_, Flushes::Ignored) | Kernel::Strength(_, Flushes::Ignored) | Kernel::OmahaLow)
    }

    /// Whether it takes so long that no row should be computed in vain.
    pub fn is_search(&self) -> bool {
        matches!(self, Kernel::Play(_))
    }

    /// Rough nanoseconds a deal.
    pub fn cost(&self) -> f64 {
        match self {
            Kernel::Category(..) => 0.5,
            Kernel::Strength(..) | Kernel::OmahaLow => 1.3,
            Kernel::Talon(measure) => measure.cost(),
            Kernel::Play(question) => question.cost(),
        }
    }

    /// Sets of a size that the function is not defined for give some value in its range.
    pub fn evaluate(&self, sets: &[CardSet]) -> u16 {
        match self {
            Kernel::OmahaLow => omaha_low(ranks_held(sets[0]), ranks_held(sets[1])),
            Kernel::Category(evaluator, flushes) => evaluator.category(sets[0].suits(), *flushes),
            Kernel::Strength(evaluator, flushes) => evaluator.strength(sets[0].suits(), *flushes),
            Kernel::Play(question) => question.answer([0, 1, 2, 3].map(|at| Hand::from(sets[at]).into())).into(),
            Kernel::Talon(measure) => measure.of(sets[0].into(), sets[1].into()),
        }
    }

    /// `suits` gives the four planes of an operand. Only the `live` rows need a value.
    #[inline(always)]
    pub fn run<'a>(&self, suits: impl Fn(usize) -> [&'a Column<u16>; 4], live: &Column<u16>, out: &mut Column<u16>) {
        match self {
            Kernel::Play(question) => {
                let sets = [0, 1, 2, 3].map(&suits);
                let cards = |row: usize| sets.map(|planes| Hand::from_planes(planes.map(|plane| plane[row])).into());
                out.set(|row| if live[row] == 0 { 0 } else { question.answer(cards(row)).into() });
            }
            Kernel::OmahaLow => {
                let (hole, board) = (suits(0), suits(1));
                let ranks =
                    |suits: [&Column<u16>; 4], row: usize| suits.iter().fold(0, |ranks, suit| ranks | suit[row]);
                out.set(|row| omaha_low(ranks(hole, row), ranks(board, row)));
            }
            Kernel::Category(evaluator, flushes) => evaluator.categories(suits(0), *flushes, out),
            Kernel::Strength(evaluator, flushes) => evaluator.strengths(suits(0), *flushes, out),
            Kernel::Talon(measure) => {
                let (hands, others) = (suits(0), suits(1));
                let cards = |planes: [&Column<u16>; 4], row: usize| Hand::from_planes(planes.map(|plane| plane[row]));
                measure.of_rows(|row| (cards(hands, row), cards(others, row)), &mut out[..]);
            }
        }
    }
}

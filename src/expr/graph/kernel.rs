//! Game functions that look at whole sets of cards, which the planner cannot see into.

use std::sync::Arc;

use super::facts::{Grid, ranks_held};
use crate::base::vector::Column;
use crate::cards::CardSet;
use crate::poker::{BEST_LOW, Evaluator, Flushes, omaha_low};
use crate::preference::{Hand, TalonMeasure};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Kernel {
    Category(Arc<Evaluator>, Flushes),
    Strength(Arc<Evaluator>, Flushes),
    OmahaLow,
    Talon(TalonMeasure),
}

impl Kernel {
    pub fn range(&self) -> Grid {
        match self {
            Kernel::OmahaLow => Grid::whole(0, BEST_LOW.into()),
            Kernel::Category(..) => Grid::whole(0, 9),
            Kernel::Strength(evaluator, _) => Grid::whole(1, evaluator.strongest().into()),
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

    /// Rough nanoseconds a deal.
    pub fn cost(&self) -> f64 {
        match self {
            Kernel::Category(..) => 0.5,
            Kernel::Strength(..) | Kernel::OmahaLow => 1.3,
            Kernel::Talon(measure) => measure.cost(),
        }
    }

    /// Sets of a size that the function is not defined for give some value in its range.
    pub fn evaluate(&self, sets: &[CardSet]) -> u16 {
        match self {
            Kernel::OmahaLow => omaha_low(ranks_held(sets[0]), ranks_held(sets[1])),
            Kernel::Category(evaluator, flushes) => evaluator.category(sets[0].suits(), *flushes),
            Kernel::Strength(evaluator, flushes) => evaluator.strength(sets[0].suits(), *flushes),
            Kernel::Talon(measure) => measure.of(sets[0].into(), sets[1].into()),
        }
    }

    /// `suits` gives the four planes of an operand.
    #[inline(always)]
    pub fn run<'a>(&self, suits: impl Fn(usize) -> [&'a Column<u16>; 4], out: &mut Column<u16>) {
        match self {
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

//! The kernels behind poker's functions.

use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::base::vector::Column;
use crate::cards::{CardSet, ranks_held};
use crate::expr::graph::{Grid, Kernel, Reads, SetColumns, SetFunction, SuitColumns};
use crate::games::poker::{
    BEST_LOW, Evaluator, Flushes, Game, HAND_SIZES, HandValue, Reading, Valuer, Wilds, best_of_all_fives, omaha_low,
};

/// Suits matter only to a hand that has a flush.
const FLUSH_SIZE: usize = 5;

fn reads(flushes: Flushes) -> Reads {
    match flushes {
        Flushes::Counted => Reads::Cards,
        Flushes::Ignored => Reads::Ranks,
    }
}

/// The category or the strength of the best five among five to seven cards.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct BestFive {
    pub evaluator: Arc<Evaluator>,
    pub value: HandValue,
    pub flushes: Flushes,
}

impl SetFunction for BestFive {
    fn range(&self) -> Grid {
        match self.value {
            HandValue::Category => Grid::whole(0, 9),
            HandValue::Strength => Grid::whole(1, self.evaluator.strongest().into()),
        }
    }

    fn cost(&self) -> f64 {
        if self.value == HandValue::Category { 0.5 } else { 1.3 }
    }

    fn reads(&self) -> Reads {
        reads(self.flushes)
    }

    fn evaluate(&self, sets: &[CardSet], _: &[u16]) -> u16 {
        self.evaluator.value(self.value, sets[0].suits(), self.flushes)
    }

    #[inline(always)]
    fn run(&self, columns: &SetColumns, out: &mut Column<u16>) {
        self.evaluator.values(self.value, columns.suits(0), self.flushes, out);
    }

    fn suit_thresholds(&self) -> Option<Vec<usize>> {
        Some(vec![FLUSH_SIZE])
    }

    fn without_suits(&self) -> Option<Kernel> {
        Some(Kernel::new(BestFive { flushes: Flushes::Ignored, ..self.clone() }))
    }
}

/// Something of a hand of any size and deck. Its operands are the natural cards, and how many are wild and bugs.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct AnyHand {
    valuer: Arc<Valuer>,
    reading: Reading,
    flushes: Flushes,
    /// The greatest value that these cards can have.
    most: u16,
    most_wilds: usize,
}

impl AnyHand {
    pub fn kernel(valuer: Arc<Valuer>, reading: Reading, most: u16, most_wilds: usize) -> Kernel {
        let flushes = if valuer.game() == Game::AceToFive { Flushes::Ignored } else { Flushes::Counted };
        Kernel::new(AnyHand { valuer, reading, flushes, most, most_wilds })
    }
}

impl SetFunction for AnyHand {
    fn range(&self) -> Grid {
        Grid::whole(0, self.most.into())
    }

    fn cost(&self) -> f64 {
        let reading_copies = if self.valuer.deck().is_ordinary() { 0.0 } else { 10.0 };
        let valuing = match (self.valuer.game(), self.reading) {
            (_, Reading::Category) => 4.0,
            (Game::DeuceToSeven, _) => 50.0,
            _ => 12.0,
        };
        reading_copies + valuing
    }

    fn reads(&self) -> Reads {
        reads(self.flushes)
    }

    fn planes(&self) -> usize {
        self.valuer.planes()
    }

    fn evaluate(&self, sets: &[CardSet], counts: &[u16]) -> u16 {
        let wilds = Wilds { full: counts[0], bugs: counts[1] };
        self.valuer.value(self.reading, self.flushes, &sets[0], wilds).min(self.most)
    }

    #[inline(always)]
    fn run(&self, columns: &SetColumns, out: &mut Column<u16>) {
        let (naturals, counts) = columns.all.split_at(self.planes());
        let wilds = (self.most_wilds > 0).then_some(Wilds { full: counts[0], bugs: counts[1] });
        self.valuer.values(self.reading, self.flushes, naturals, wilds, out);
        out.iter_mut().for_each(|value| *value = self.most.min(*value));
    }

    fn for_sizes(&self, sizes: RangeInclusive<usize>) -> Option<Kernel> {
        let Game::High(ranking) = self.valuer.game() else { return None };
        let fits = HAND_SIZES.contains(sizes.start()) && HAND_SIZES.contains(sizes.end());
        if !fits || self.most_wilds > 0 || !self.valuer.deck().is_plain() {
            return None;
        }
        let value = match self.reading {
            Reading::Category => HandValue::Category,
            Reading::Strength => HandValue::Strength,
            // Only a hand of fewer than five cards has any.
            Reading::Hundredths => return Some(Kernel::new(AnyHand { most: 0, ..self.clone() })),
            Reading::LowTop => return None,
        };
        let evaluator = Evaluator::new(self.valuer.deck(), ranking);
        Some(Kernel::new(BestFive { evaluator, value, flushes: self.flushes }))
    }

    fn suit_thresholds(&self) -> Option<Vec<usize>> {
        let needed = match self.flushes {
            Flushes::Counted => self.valuer.game().hand_size().checked_sub(self.most_wilds)?,
            Flushes::Ignored => usize::MAX,
        };
        Some(vec![needed])
    }

    fn without_suits(&self) -> Option<Kernel> {
        Some(Kernel::new(AnyHand { flushes: Flushes::Ignored, ..self.clone() }))
    }
}

/// The category or the strength of two hole cards with three of the board, in a plain deck.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct OmahaHigh {
    pub evaluator: Arc<Evaluator>,
    pub value: HandValue,
    /// The most that there can be.
    pub hole_cards: usize,
}

impl SetFunction for OmahaHigh {
    fn range(&self) -> Grid {
        match self.value {
            HandValue::Category => Grid::whole(0, 9),
            HandValue::Strength => Grid::whole(0, self.evaluator.strongest().into()),
        }
    }

    fn cost(&self) -> f64 {
        3.0 + 0.4 * (self.hole_cards * (self.hole_cards - 1)) as f64
    }

    fn reads(&self) -> Reads {
        Reads::Cards
    }

    fn evaluate(&self, sets: &[CardSet], _: &[u16]) -> u16 {
        best_of_all_fives(&self.evaluator, self.value, sets[0].words()[0], sets[1].words()[0])
    }

    #[inline(always)]
    fn run(&self, columns: &SetColumns, out: &mut Column<u16>) {
        self.evaluator.omaha_table(self.value).values(columns.suits(0), columns.suits(1), self.hole_cards, out);
    }
}

/// The low hand that hole cards make with a board.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct OmahaLow;

impl SetFunction for OmahaLow {
    fn range(&self) -> Grid {
        Grid::whole(0, BEST_LOW.into())
    }

    fn cost(&self) -> f64 {
        1.3
    }

    fn reads(&self) -> Reads {
        Reads::Ranks
    }

    fn evaluate(&self, sets: &[CardSet], _: &[u16]) -> u16 {
        omaha_low(ranks_held(sets[0]), ranks_held(sets[1]))
    }

    #[inline(always)]
    fn run(&self, columns: &SetColumns, out: &mut Column<u16>) {
        let (hole, board) = (columns.suits(0), columns.suits(1));
        out.set(|row| omaha_low(ranks_in(hole, row), ranks_in(board, row)));
    }
}

#[inline(always)]
fn ranks_in([a, b, c, d]: SuitColumns, row: usize) -> u16 {
    a[row] | b[row] | c[row] | d[row]
}

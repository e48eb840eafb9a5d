//! The numbers about the talon that an expression can ask of each deal.

use std::cell::RefCell;

use super::discard::{talon_counts, tricks_after_discard};
use super::features::{Feature, Features};
use super::hand::{HAND_SIZE, Hand};

/// The pairs in the deck.
const PAIRS: u16 = 32 * 31 / 2;

/// A hand and the cards seen elsewhere, with their talons for each number of tricks.
type Counted = ((Hand, Hand), [u16; HAND_SIZE + 1]);

thread_local! {
    /// The last column. An expected value asks for all eleven counts in turn, and finding one finds them all.
    static COUNTED: RefCell<Vec<Option<Counted>>> = const { RefCell::new(Vec::new()) };
}

/// A function of a hand and a second set of cards. It has a value for any two sets, and treats all suits alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TalonMeasure {
    /// The tricks after the best discard; the second set is the talon.
    Tricks,
    /// Here and below, the second set is the cards seen elsewhere.
    Feature(Feature),
    /// The talons that bring the hand to so many tricks.
    Talons(usize),
    /// The talons that allow a clean misère.
    MisereTalons,
}

impl TalonMeasure {
    pub fn of(self, hand: Hand, other: Hand) -> u16 {
        match self {
            Self::Tricks => tricks_after_discard(hand.with(other)) as u16,
            Self::Feature(feature) => Features::of(hand, other).count(feature) as u16,
            Self::Talons(tricks) => talon_counts(hand, other)[tricks],
            Self::MisereTalons => hand.misere_talons(other).count() as u16,
        }
    }

    /// The same for a column of deals.
    pub fn of_rows(self, sets: impl Fn(usize) -> (Hand, Hand), out: &mut [u16]) {
        let rows = out.len();
        let cells = (0..rows).map(sets).zip(out);
        let Self::Talons(tricks) = self else {
            return cells.for_each(|((hand, other), cell)| *cell = self.of(hand, other));
        };
        COUNTED.with_borrow_mut(|counted| {
            counted.resize(rows, None);
            for ((sets, cell), known) in cells.zip(counted) {
                known.take_if(|(earlier, _)| *earlier != sets);
                *cell = known.get_or_insert_with(|| (sets, talon_counts(sets.0, sets.1))).1[tricks];
            }
        });
    }

    pub fn most(self) -> u16 {
        match self {
            Self::Tricks => HAND_SIZE as u16,
            Self::Feature(feature) => feature.most(),
            Self::Talons(_) | Self::MisereTalons => PAIRS,
        }
    }

    /// Rough nanoseconds a deal.
    pub fn cost(self) -> f64 {
        match self {
            Self::Tricks => 10.0,
            Self::Feature(_) => 50.0,
            // Eleven of these share one count.
            Self::Talons(_) => 100.0,
            Self::MisereTalons => 4000.0,
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::super::hand::examples::hand_and_seen;
    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(30))]
        #[test]
        fn columns_agree_with_single_deals_whatever_came_before(mut rows in vec(hand_and_seen(8), 1..20)) {
            for measure in (0..=HAND_SIZE).map(TalonMeasure::Talons).chain([TalonMeasure::MisereTalons]) {
                let mut column = vec![0; rows.len()];
                measure.of_rows(|row| rows[row], &mut column);
                let plain: Vec<u16> = rows.iter().map(|&(hand, seen)| measure.of(hand, seen)).collect();
                prop_assert_eq!(column, plain);
                rows[0].1 = Hand::default();
                let half = rows.len() / 2;
                rows[..=half].rotate_left(1);
            }
        }
    }
}

//! The random part of a deal.

use std::sync::Arc;

use num_bigint::BigUint;

use crate::base::number::multinomial;
use crate::cards::{CardSet, HandRange};

/// The cards that are not known, and the places that they are dealt to.
///
/// A place is the random part of a zone, or the undealt cards. The places share out all the free cards, so the last one
/// is never stored: it holds what the others leave.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Layout {
    pub free: CardSet,
    /// How many cards each place takes. Never empty.
    pub sizes: Vec<usize>,
    /// The places that take their cards from a range, in order. The last place is never one.
    pub ranges: Vec<(usize, Arc<HandRange>)>,
}

impl Layout {
    pub fn new(free: CardSet, sizes: Vec<usize>) -> Layout {
        Layout { free, sizes, ranges: Vec::new() }
    }

    pub fn range(&self, place: usize) -> Option<&HandRange> {
        self.ranges.iter().find(|(ranged, _)| *ranged == place).map(|(_, range)| &**range)
    }

    /// Whether a range has hands of more than two cards, as in Omaha.
    pub fn has_large_hands(&self) -> bool {
        self.ranges.iter().any(|(_, range)| range.hand_size() > 2)
    }

    pub fn places(&self) -> usize {
        self.sizes.len()
    }

    /// The sizes of all places but the last.
    pub fn stored(&self) -> &[usize] {
        &self.sizes[..self.sizes.len() - 1]
    }

    /// With ranges, deals count by their weights, and those in which two ranges share a card count too.
    pub fn deals(&self) -> BigUint {
        let plain = (0..self.places()).filter(|&place| self.range(place).is_none()).map(|place| self.sizes[place]);
        self.ranges.iter().fold(multinomial(plain), |deals, (_, range)| deals * range.total_weight())
    }

    /// As [`Layout::deals`], but each deal counts once whatever its weight.
    pub fn distinct_deals(&self) -> BigUint {
        let mut deals = self.deals();
        for (_, range) in &self.ranges {
            deals = deals / range.total_weight() * range.hands().len();
        }
        deals
    }
}

//! A weighted set of hands of one size, from which a zone is dealt.

use std::hash::{Hash, Hasher};
use std::sync::OnceLock;

use itertools::Itertools;

use super::set::{CardSet, PLANE_BITS, with_suits_swapped};

/// A search for a deal gives up after looking at so many hands.
const SEARCHED_HANDS: usize = 5_000_000;

/// Hands of an ordinary deck with whole weights, in a fixed order.
#[derive(Clone, Debug)]
pub struct HandRange {
    hands: Vec<RangeHand>,
    /// For each two suits, whether it treats them alike. The planner asks often, and a range may be long.
    symmetries: [[OnceLock<bool>; 4]; 4],
}

impl PartialEq for HandRange {
    fn eq(&self, other: &HandRange) -> bool {
        self.hands == other.hands
    }
}

impl Eq for HandRange {}

impl Hash for HandRange {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.hands.hash(state);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RangeHand {
    /// A bit for each card. A range may have millions of hands, and a [`CardSet`] is large.
    pub slots: u64,
    pub weight: u64,
}

impl RangeHand {
    /// The slots of a hand of two cards, the lower first.
    #[inline(always)]
    pub fn two_slots(self) -> [u32; 2] {
        [self.slots.trailing_zeros(), self.slots.ilog2()]
    }

    pub fn plane(self, plane: usize) -> u16 {
        (self.slots >> (plane * PLANE_BITS)) as u16
    }
}

impl HandRange {
    /// Each hand is listed once. They are sorted, so that equal ranges compare equal.
    pub fn new(hands: impl IntoIterator<Item = RangeHand>) -> HandRange {
        HandRange { hands: hands.into_iter().sorted_unstable().collect(), symmetries: Default::default() }
    }

    /// Any `size` of `cards`.
    pub fn any(cards: CardSet, size: usize) -> HandRange {
        let mut hands = Vec::new();
        HandRange::for_each_hand(cards.words()[0], size, &mut |slots| hands.push(RangeHand { slots, weight: 1 }));
        HandRange::new(hands)
    }

    /// Calls `visit` with each `size` of the bits of `slots`.
    pub fn for_each_hand(slots: u64, size: usize, visit: &mut impl FnMut(u64)) {
        fn extend(hand: u64, mut rest: u64, size: usize, visit: &mut impl FnMut(u64)) {
            if size == 0 {
                return visit(hand);
            }
            while rest != 0 {
                let card = rest & rest.wrapping_neg();
                rest ^= card;
                extend(hand | card, rest, size - 1, visit);
            }
        }
        extend(0, slots, size, visit);
    }

    pub fn hands(&self) -> &[RangeHand] {
        &self.hands
    }

    /// The cards in a hand.
    pub fn hand_size(&self) -> usize {
        self.hands.first().map_or(0, |hand| hand.slots.count_ones() as usize)
    }

    pub fn total_weight(&self) -> u64 {
        self.hands.iter().map(|hand| hand.weight).sum()
    }

    /// Whether some hand counts more than once, so that a count is no longer a number of deals.
    pub fn is_weighted(&self) -> bool {
        self.hands.iter().any(|hand| hand.weight != 1)
    }

    /// The hands that are made of `cards`.
    pub fn within(&self, cards: CardSet) -> HandRange {
        let outside = !cards.words()[0];
        HandRange::new(self.hands.iter().copied().filter(|hand| hand.slots & outside == 0))
    }

    /// Whether it stays as it is when two suits change places.
    pub fn treats_alike(&self, suits: [usize; 2]) -> bool {
        let swapped = |hand: &RangeHand| RangeHand { slots: with_suits_swapped(hand.slots, suits), ..*hand };
        let has_its_image =
            |hand: &RangeHand| swapped(hand) == *hand || self.hands.binary_search(&swapped(hand)).is_ok();
        *self.symmetries[suits[0]][suits[1]].get_or_init(|| self.hands.iter().all(has_its_image))
    }

    /// Whether each range can have a hand at once. A search that takes too long says yes, and leaves it to the count.
    pub fn can_be_dealt(ranges: &[&HandRange]) -> bool {
        fn search(ranges: &[&HandRange], taken: u64, steps: &mut usize) -> bool {
            let Some((first, others)) = ranges.split_first() else { return true };
            *steps += ranges.iter().map(|range| range.hands.len()).sum::<usize>();
            let all_hands = ranges.iter().flat_map(|range| &range.hands);
            let offered =
                all_hands.fold(0, |offered, hand| offered | if hand.slots & taken == 0 { hand.slots } else { 0 });
            let mut left = first.hands.iter().map(|hand| hand.slots).filter(|slots| slots & taken == 0);
            let needed: usize = ranges.iter().map(|range| range.hand_size()).sum();
            let has_cards = offered.count_ones() as usize >= needed;
            *steps > SEARCHED_HANDS || has_cards && left.any(|hand| search(others, taken | hand, steps))
        }
        search(&ranges.iter().copied().sorted_by_key(|range| range.hands.len()).collect_vec(), 0, &mut 0)
    }
}

//! Holdings that cannot be made to take a trick.

use super::hand::Hand;
use super::holding::Holding;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MisereTest {
    DefendersLead,
    OwnLead,
    EverySuit,
}

impl MisereTest {
    pub const NAMED: [(&str, MisereTest); 3] = [
        ("defenders_lead", MisereTest::DefendersLead),
        ("own_lead", MisereTest::OwnLead),
        ("every_suit", MisereTest::EverySuit),
    ];
}

impl Holding {
    /// Whether the holder can duck every lead: the lowest cards are at most the seven, nine, jack and king.
    pub fn is_misere_safe(self) -> bool {
        self.ducks(self.missing())
    }

    /// Whether the holder can lead the suit once, be beaten for certain, and stay safe. At worst the defenders part
    /// with one card only, their highest. A void passes, as nothing in it can go wrong.
    pub fn is_misere_safe_on_lead(self) -> bool {
        let missing = self.missing();
        let Some((lowest, highest)) = missing.cards().next().zip(missing.cards().last()) else { return false };
        let stays_safe = |lead: Holding| lead.0 < lowest.0 && self.without(lead).ducks(missing.without(highest));
        self.is_empty() || self.cards().any(stays_safe)
    }

    pub fn hole_count(self) -> usize {
        self.holes(self.missing()).count()
    }

    fn ducks(self, defenders: Holding) -> bool {
        self.holes(defenders).next().is_none()
    }

    /// The cards that have more of the defenders' cards below them than the holder has played before them.
    pub(super) fn holes(self, defenders: Holding) -> impl Iterator<Item = Holding> {
        let is_hole = move |&(played, card): &(usize, Holding)| Holding(defenders.0 & (card.0 - 1)).len() > played;
        self.cards().enumerate().filter(is_hole).map(|(_, card)| card)
    }

    /// The lowest hole and all above it. Discarding anything lower only opens the hole wider.
    fn unsafe_top(self) -> Holding {
        self.holes(self.missing()).next().map_or(Holding(0), |hole| self.without(Holding(hole.0 - 1)))
    }
}

impl Hand {
    /// The talons after which some discard leaves no hole.
    pub fn misere_talons(self, seen: Hand) -> impl Iterator<Item = Hand> {
        self.unseen(seen).pairs().filter(move |&talon| self.with(talon).discards_for_misere() <= 2)
    }

    /// The fewest that leave no hole. More do no harm, since a safe suit can always spare its highest card.
    pub(super) fn discards_for_misere(self) -> usize {
        Hand(self.0.map(Holding::unsafe_top)).len()
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;
    use proptest::prelude::*;

    use super::super::hand::examples::{hand, hand_and_seen};
    use super::*;

    fn is_clean(hand: Hand) -> bool {
        hand.0.iter().all(|held| held.is_misere_safe())
    }

    #[test]
    fn a_hole_is_a_card_above_the_seven_nine_jack_and_king() {
        assert_eq!(hand("79JK.78A.89T.-").holes(), hand("-.A.8.-"));
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(300))]
        #[test]
        fn counting_discards_agrees_with_trying_them_all((hand, seen) in hand_and_seen(4)) {
            let unseen = hand.unseen(seen);
            let by_pair = |&talon: &Hand| hand.with(talon).pairs().any(|out| is_clean(hand.with(talon).without(out)));
            prop_assert_eq!(hand.misere_talons(seen).collect_vec(), unseen.pairs().filter(by_pair).collect_vec());
            let by_card = |&card: &Hand| hand.with(card).cards().any(|out| is_clean(hand.with(card).without(out)));
            prop_assert_eq!(hand.mending_cards(seen), unseen.cards().filter(by_card).collect());
        }
    }
}

//! The cards and pairs that the talon formula counts, found from what each adds to the practical weight.

use std::sync::LazyLock;

use super::hand::Hand;
use super::holding::Holding;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Feature {
    /// X: cards that add a trick or more.
    Helpful,
    /// K: those of them that add two or more.
    Double,
    /// Kt: those of the K that are trumps.
    DoubleTrumps,
    /// L: two cards of a suit, neither helpful, that add a trick or more together.
    IdlePairs,
    /// m: a card that adds one trick and an unhelpful one of its suit, that add two or more together.
    MixedPairs,
    /// F: two trumps that add one trick each, and three or more together.
    TrumpPairs,
}

impl Feature {
    /// In the order in which the formula takes them.
    pub const ALL: [Feature; 6] =
        [Self::Helpful, Self::Double, Self::DoubleTrumps, Self::IdlePairs, Self::MixedPairs, Self::TrumpPairs];

    pub fn name(self) -> &'static str {
        ["helpful", "double", "double_trumps", "idle_pairs", "mixed_pairs", "trump_pairs"][self as usize]
    }

    pub fn symbol(self) -> &'static str {
        ["X", "K", "Kt", "L", "m", "F"][self as usize]
    }

    pub fn is_of_pairs(self) -> bool {
        matches!(self, Self::IdlePairs | Self::MixedPairs | Self::TrumpPairs)
    }

    /// The most that any cards can have: all the cards or pairs of the suits that it looks at.
    pub fn most(self) -> u16 {
        (if self.is_of_pairs() { 28 } else { 8 }) * if self.is_of_trumps() { 1 } else { 4 }
    }

    fn is_of_trumps(self) -> bool {
        matches!(self, Self::DoubleTrumps | Self::TrumpPairs)
    }

    /// The cards or pairs that have this feature when the whole rest of the suit is unseen.
    fn in_suit(self, held: Holding) -> &'static [Holding] {
        static FOUND: LazyLock<Vec<[Vec<Holding>; 6]>> =
            LazyLock::new(|| Holding::all().map(|held| Feature::ALL.map(|feature| feature.search(held))).collect());
        &FOUND[usize::from(held.0)][self as usize]
    }

    fn search(self, held: Holding) -> Vec<Holding> {
        let gain = |cards: Holding| held.with(cards).tricks().saturating_sub(held.tricks());
        let cards = |least| held.missing().cards().filter(|&card| gain(card) >= least).collect();
        // Of pairs with no double card, the formula moves up by one trick those that beat their cards' sum.
        let pairs = |apart| {
            let gains = |pair: Holding| pair.cards().map(gain);
            let fits = |&pair: &Holding| gains(pair).all(|gain| gain < 2) && gains(pair).sum::<usize>() == apart;
            held.missing().pairs().filter(fits).filter(|&pair| gain(pair) > apart).collect()
        };
        match self {
            Self::Helpful => cards(1),
            Self::Double | Self::DoubleTrumps => cards(2),
            Self::IdlePairs => pairs(0),
            Self::MixedPairs => pairs(1),
            Self::TrumpPairs => pairs(2),
        }
    }
}

/// A hand as the talon formula sees it.
#[derive(Clone, Copy, Debug)]
pub struct Features {
    hand: Hand,
    unseen: Hand,
    trumps: usize,
}

impl Features {
    pub fn of(hand: Hand, seen: Hand) -> Features {
        let unseen = hand.unseen(seen);
        // Suits that tie on all of this have the same features, so no count depends on the order of the suits.
        let merit = |&suit: &usize| {
            let (held, unseen) = (hand.0[suit], unseen.0[suit]);
            (held.len(), held.tricks(), held.0, unseen.len(), unseen.0)
        };
        Features { hand, unseen, trumps: (0..4).max_by_key(merit).expect("there are suits") }
    }

    /// The longest suit; of several, the one with the most tricks, then with the highest cards.
    pub fn trumps(self) -> usize {
        self.trumps
    }

    /// Each card or pair that has the feature.
    pub fn members(self, feature: Feature) -> impl Iterator<Item = Hand> {
        (0..4).filter(move |&suit| !feature.is_of_trumps() || suit == self.trumps).flat_map(move |suit| {
            let is_unseen = move |cards: &&Holding| cards.without(self.unseen.0[suit]).is_empty();
            feature.in_suit(self.hand.0[suit]).iter().filter(is_unseen).map(move |&cards| Hand::of_suit(suit, cards))
        })
    }

    pub fn count(self, feature: Feature) -> usize {
        self.members(feature).count()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::super::hand::examples::{hand, hand_and_seen};
    use super::*;

    fn counts(hand: Hand, seen: Hand) -> [usize; 6] {
        Feature::ALL.map(|feature| Features::of(hand, seen).count(feature))
    }

    #[test]
    fn the_articles_hand() {
        let held = hand("A7.AJ9.T.AKJ8");
        assert_eq!(counts(held, Hand::default()), [11, 3, 1, 13, 6, 3]);
        assert_eq!(counts(held, hand("KQ.KQ.AKQJ.7")), [6, 1, 1, 6, 0, 1]);
        let doubles: Hand = Features::of(held, Hand::default()).members(Feature::Double).collect();
        assert_eq!(doubles, hand("-.KQ.-.Q"));
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(500))]
        #[test]
        fn the_tables_agree_with_weighing_the_whole_hand((hand, seen) in hand_and_seen(8)) {
            let (unseen, trumps) = (hand.unseen(seen), Features::of(hand, seen).trumps());
            let gain = |cards: Hand| hand.with(cards).tricks() - hand.tricks();
            let in_trumps = Hand::of_suit(trumps, unseen.0[trumps]);
            let cards = |among: Hand, least| among.cards().filter(|&card| gain(card) >= least).count();
            let pairs = |among: Hand, alone: [usize; 2], least| {
                let fits = |pair: &Hand| itertools::equal(itertools::sorted(pair.cards().map(gain)), alone);
                among.pairs().filter(fits).filter(|&pair| gain(pair) >= least).count()
            };
            let plain = [
                cards(unseen, 1),
                cards(unseen, 2),
                cards(in_trumps, 2),
                pairs(unseen, [0, 0], 1),
                pairs(unseen, [0, 1], 2),
                pairs(in_trumps, [1, 1], 3),
            ];
            prop_assert_eq!(counts(hand, seen), plain);
        }

        #[test]
        fn the_order_of_the_suits_changes_no_count((hand, seen) in hand_and_seen(4)) {
            let reversed = |Hand([a, b, c, d]): Hand| Hand([d, c, b, a]);
            prop_assert_eq!(counts(hand, seen), counts(reversed(hand), reversed(seen)));
        }
    }
}

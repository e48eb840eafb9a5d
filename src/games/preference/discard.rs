//! The tricks of a hand that has taken the talon and made its best discard.
//!
//! The ten cards that stay are weighed like any hand, so the discard counts among the missing cards.

use std::sync::LazyLock;

use itertools::Itertools;

use super::hand::{HAND_SIZE, Hand};
use super::holding::Holding;

/// The most tricks that some suits keep when they give up no card, one card and two.
#[derive(Clone, Copy)]
struct Kept([i16; 3]);

impl Kept {
    /// For a suit with too few cards; no other suits can make up for it.
    const IMPOSSIBLE: i16 = -100;
    const NO_SUITS: Kept = Kept([0, Kept::IMPOSSIBLE, Kept::IMPOSSIBLE]);

    fn of(holding: Holding) -> Kept {
        static KEPT: LazyLock<[Kept; 256]> =
            LazyLock::new(|| std::array::from_fn(|mask| Kept::search(Holding(mask as u8))));
        KEPT[usize::from(holding.0)]
    }

    fn search(holding: Holding) -> Kept {
        Kept([0, 1, 2].map(|count| {
            let left = |gone: Vec<Holding>| gone.into_iter().fold(holding, Holding::without).tricks() as i16;
            holding.cards().combinations(count).map(left).max().unwrap_or(Kept::IMPOSSIBLE)
        }))
    }

    fn join(self, other: Kept) -> Kept {
        let ([a0, a1, a2], [b0, b1, b2]) = (self.0, other.0);
        Kept([a0 + b0, (a0 + b1).max(a1 + b0), (a0 + b2).max(a1 + b1).max(a2 + b0)])
    }

    /// Clamped, so that any number of cards has an answer.
    fn tricks(self) -> usize {
        self.0[2].clamp(0, HAND_SIZE as i16) as usize
    }
}

/// The tricks that twelve cards keep.
pub fn tricks_after_discard(cards: Hand) -> usize {
    cards.0.map(Kept::of).into_iter().fold(Kept::NO_SUITS, Kept::join).tricks()
}

/// For each number of tricks, how many talons of unseen cards bring the hand to it.
pub fn talon_counts(hand: Hand, seen: Hand) -> [u16; HAND_SIZE + 1] {
    let (unseen, kept) = (hand.unseen(seen).0, hand.0.map(Kept::of));
    let others = |a, b| (0..4).filter(|&suit| suit != a && suit != b).fold(Kept::NO_SUITS, |all, s| all.join(kept[s]));
    let drawing = |suit: usize, cards: Holding| Kept::of(hand.0[suit].with(cards));
    let mut counts = [0; HAND_SIZE + 1];
    for suit in 0..4 {
        let rest = others(suit, suit);
        unseen[suit].pairs().for_each(|pair| counts[rest.join(drawing(suit, pair)).tricks()] += 1);
        for later in suit + 1..4 {
            let rest = others(suit, later);
            for first in unseen[suit].cards() {
                let rest = rest.join(drawing(suit, first));
                unseen[later].cards().for_each(|second| counts[rest.join(drawing(later, second)).tricks()] += 1);
            }
        }
    }
    counts
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::super::hand::examples::{hand, hand_and_seen};
    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(200))]
        #[test]
        fn the_tables_agree_with_trying_every_discard_of_every_talon((hand, seen) in hand_and_seen(8)) {
            let mut counts = [0; HAND_SIZE + 1];
            for twelve in hand.unseen(seen).pairs().map(|talon| hand.with(talon)) {
                let most = twelve.pairs().map(|discard| twelve.without(discard).tricks()).max().unwrap();
                prop_assert_eq!(tricks_after_discard(twelve), most);
                counts[most] += 1;
            }
            prop_assert_eq!(talon_counts(hand, seen), counts);
        }
    }

    #[test]
    fn the_discard_can_cost_a_trick() {
        let twelve = hand("AKQ7.AKQ7.AKQ7.-");
        assert_eq!((twelve.tricks(), tricks_after_discard(twelve)), (12, 10));
    }

    #[test]
    fn any_number_of_cards_has_an_answer() {
        let (none, all) = (Hand::default(), Hand([Holding(u8::MAX); 4]));
        assert_eq!((tricks_after_discard(none), tricks_after_discard(all)), (0, 10));
        assert_eq!((talon_counts(none, none)[0], talon_counts(all, all)), (496, [0; 11]));
    }
}

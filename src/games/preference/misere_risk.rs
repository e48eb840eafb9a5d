//! How many tricks a misère may be given, suit by suit. It serves to choose a discard without playing the deal out.

use std::array::from_fn;
use std::sync::LazyLock;

use super::hand::Hand;
use super::holding::Holding;
use super::weight::split_chance;

/// A risk is a whole number of these parts of a trick.
pub const RISK_UNITS: u16 = 1000;

/// What each further card adds to a suit whose lowest card is a hole. That figure and the division by rounds were fitted
/// to the best discards of eleven hands in open play.
const RISK_OF_LENGTH: f64 = 0.3;

/// The sum over the suits, each played alone, of the mean tricks that the defenders can force on the hand. Those are
/// divided by the rounds that it takes to reach the first hole, since the hand may throw the card away meanwhile.
pub fn misere_risk(hand: Hand, discard: Hand) -> u16 {
    static RISKS: LazyLock<Vec<u16>> = LazyLock::new(risks);
    let defenders = hand.unseen(discard);
    (0..4).map(|suit| RISKS[place_of_risk(hand.0[suit], defenders.0[suit])]).sum()
}

fn place_of_risk(held: Holding, defenders: Holding) -> usize {
    usize::from(held.0) << 8 | usize::from(defenders.0)
}

fn risks() -> Vec<u16> {
    let chances: [[f64; 9]; 9] = from_fn(|left| from_fn(|right| split_chance(left, right).to_f64()));
    let mut mean_tricks = vec![0.0; LAYOUTS];
    for (code, tricks) in forced_tricks().into_iter().enumerate() {
        let layout = Layout::of(code);
        let chance = chances[layout.left.len()][layout.right.len()];
        mean_tricks[place_of_risk(layout.held, layout.left.with(layout.right))] += chance * f64::from(tricks);
    }

    let mut risks = vec![0; LAYOUTS];
    for held in Holding::all() {
        for defenders in Holding::all().filter(|&cards| cards.without(held) == cards) {
            let Some(first_hole) = held.holes(defenders).next() else { continue };
            let rounds = held.cards().take_while(|card| card.0 <= first_hole.0).count();
            let of_length = if rounds == 1 { RISK_OF_LENGTH * (held.len() - 1) as f64 } else { 0.0 };
            let place = place_of_risk(held, defenders);
            risks[place] = ((mean_tricks[place] / rounds as f64 + of_length) * f64::from(RISK_UNITS)).round() as u16;
        }
    }
    risks
}

/// Each of the eight cards is gone, or has one of three owners.
const LAYOUTS: usize = 1 << 16;

/// The cards of one suit that are in play.
#[derive(Clone, Copy)]
struct Layout {
    held: Holding,
    left: Holding,
    right: Holding,
}

impl Layout {
    /// The low byte of a code has the cards of the declarer and of `left`, and the high byte those of both defenders.
    /// So a layout with a card less has a lower code.
    fn of(code: usize) -> Layout {
        let (low, defenders) = (code as u8, (code >> 8) as u8);
        Layout { held: Holding(low & !defenders), left: Holding(low & defenders), right: Holding(defenders & !low) }
    }

    fn code_without(self, cards: Holding) -> usize {
        let low = self.held.with(self.left).without(cards);
        let defenders = self.left.with(self.right).without(cards);
        usize::from(defenders.0) << 8 | usize::from(low.0)
    }
}

/// For each layout, the tricks that the declarer must take if the defenders lead to every trick and he plays last.
fn forced_tricks() -> Vec<u8> {
    let mut tricks = vec![0; LAYOUTS];
    for code in 0..LAYOUTS {
        let layout = Layout::of(code);
        let defenders = layout.left.with(layout.right);
        if layout.held.is_empty() || defenders.is_empty() {
            continue;
        }
        let mut most = 0;
        for left in layout.left.plays() {
            for right in layout.right.plays() {
                let after = |own: Holding| {
                    let is_taken = own.0 > left.0.max(right.0);
                    u8::from(is_taken) + tricks[layout.code_without(own.with(left).with(right))]
                };
                most = most.max(layout.held.cards().map(after).min().unwrap_or(0));
            }
        }
        tricks[code] = most;
    }
    tricks
}

#[cfg(test)]
mod tests {
    use super::super::hand::examples::hand;
    use super::*;

    #[test]
    fn a_suit_with_no_hole_has_no_risk() {
        for held in Holding::all().filter(|held| held.is_misere_safe()) {
            assert_eq!(misere_risk(Hand::of_suit(0, held), Hand::default()), 0, "{held:?}");
        }
    }

    #[test]
    fn a_high_card_is_safer_behind_a_seven_and_two_bare_eights_are_safer_than_an_eight_with_a_nine() {
        let risk = |text| misere_risk(hand(text), Hand::default());
        assert!(risk("7A.-.-.-") < risk("7.Q.-.-"));
        assert!(risk("8.8.-.-") < risk("89.-.-.-"));
    }

    #[test]
    fn a_bare_eight_is_caught_only_if_the_seven_can_be_played_alone() {
        // The other defender must be void: 2 × C(13, 3) / C(20, 10) of the layouts.
        let expected = 1000.0 * 2.0 * 286.0 / 184_756.0;
        assert_eq!(misere_risk(hand("8.-.-.-"), Hand::default()), f64::round(expected) as u16);
        assert_eq!(misere_risk(hand("8.-.-.-"), hand("7.-.-.-")), 0);
    }
}

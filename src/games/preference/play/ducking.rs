//! Which card to try first in misère. It bears on speed alone, never on an answer.
//!
//! Replies need no learning: a few rules of thumb find the right one as often, in a fraction of the time.

use std::hint::select_unpredictable;

use super::position::{DECLARER, Position, Trick, highest, lowest, next, suit_of, whole_suit};

/// One of the `open` cards, for the second or third player of a trick.
#[inline(always)]
pub fn best_duck<const TURN: usize>(position: &Position, trick: &Trick, seat: usize, open: u32) -> u32 {
    let led = whole_suit(trick.cards[0]);
    if open & led == 0 {
        return best_discard(position, seat, open);
    }
    let mut to_stay_under = trick.best;
    if seat == DECLARER && TURN == 1 {
        let still_to_play = position.hands[next(DECLARER)] & led;
        to_stay_under =
            select_unpredictable(still_to_play != 0, to_stay_under.min(lowest(still_to_play)), to_stay_under);
    }
    let under = open & to_stay_under.wrapping_neg();
    let must_duck = seat == DECLARER || trick.winner == DECLARER;
    highest(select_unpredictable(must_duck & (under != 0), under, open))
}

/// The highest card of the suit that is best to be rid of.
#[inline(always)]
fn best_discard(position: &Position, seat: usize, mut open: u32) -> u32 {
    let (mut best, mut best_score) = (0, i32::MIN);
    while open != 0 {
        let card = highest(open);
        open &= !whole_suit(card);
        let lengths = [0, 1, 2].map(|seat| position.length(seat, suit_of(card)));
        let cards_above = (card.trailing_zeros() % 8) as i32;
        let score = if seat == DECLARER {
            let danger = lengths[1] + lengths[2] - cards_above - (lengths[DECLARER] - 1);
            6 * danger.signum() - lengths[DECLARER]
        } else {
            let covers_the_declarer = position.hands[DECLARER] & whole_suit(card) > card;
            16 * i32::from(covers_the_declarer) - cards_above - 3 * lengths[seat]
        };
        (best, best_score) = select_unpredictable(score > best_score, (card, score), (best, best_score));
    }
    best
}

/// What to add to the learnt score of the declarer's lead: the highest card that is sure to lose is the likeliest.
#[inline(always)]
pub fn lead_hunch(position: &Position, card: u32) -> i32 {
    let [left, right] = [1, 2].map(|seat| position.hands[seat] & whole_suit(card));
    let is_exit = left.wrapping_sub(1).min(right.wrapping_sub(1)) < card - 1;
    let lets_one_discard = (left == 0) | (right == 0);
    let is_single = position.hands[DECLARER] & whole_suit(card) == card;
    let cards_above = (card.trailing_zeros() % 8) as i32;
    200 * i32::from(is_exit) - 100 * i32::from(lets_one_discard) + 30 * i32::from(is_single) - 30 * cards_above
}

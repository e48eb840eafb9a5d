//! Which card to try first in misère. It bears on speed alone, never on an answer.
//!
//! Replies need no learning: a few rules of thumb find the right one as often, in a fraction of the time.

use super::position::{DECLARER, Position, Trick, next, suit_of, whole_suit};

#[inline(always)]
fn highest(cards: u32) -> u32 {
    cards & cards.wrapping_neg()
}

/// One of the `open` cards, for the second or third player of a trick.
#[inline(always)]
pub fn best_reply<const TURN: usize>(position: &Position, trick: &Trick, seat: usize, open: u32) -> u32 {
    let led = whole_suit(trick.cards[0]);
    if open & (open - 1) == 0 {
        return open;
    }
    if open & led == 0 {
        return best_discard(position, seat, open);
    }
    if seat != DECLARER && trick.winner != DECLARER {
        return highest(open);
    }
    let mut to_stay_under = trick.best;
    let still_to_play = position.hands[next(DECLARER)] & led;
    if seat == DECLARER && TURN == 1 && still_to_play != 0 {
        to_stay_under = to_stay_under.min(1 << still_to_play.ilog2());
    }
    let under = open & to_stay_under.wrapping_neg();
    highest(if under != 0 { under } else { open })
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
            let against = lengths[1] + lengths[2];
            let danger = against - cards_above - (lengths[DECLARER] - 1);
            2 * danger.signum() - 4 * i32::from(against == 0) - lengths[DECLARER]
        } else {
            let covers_the_declarer = position.hands[DECLARER] & whole_suit(card) > card;
            16 * i32::from(covers_the_declarer) - cards_above - 3 * lengths[seat]
        };
        if score > best_score {
            (best, best_score) = (card, score);
        }
    }
    best
}

/// What to add to the learnt score of the declarer's lead: the highest card that is sure to lose is the likeliest.
#[inline(always)]
pub fn lead_hunch(position: &Position, card: u32) -> i32 {
    let defenders = [1, 2].map(|seat| position.hands[seat] & whole_suit(card));
    let is_exit = defenders.iter().any(|&held| held != 0 && held < card);
    let lets_one_discard = defenders.contains(&0);
    let is_single = position.length(DECLARER, suit_of(card)) == 1;
    let cards_above = (card.trailing_zeros() % 8) as i32;
    200 * i32::from(is_exit) - 100 * i32::from(lets_one_discard) + 30 * i32::from(is_single) - 30 * cards_above
}

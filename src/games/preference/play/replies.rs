//! Which card to try first after the lead, in a game for tricks. It bears on speed alone, never on an answer.

use std::hint::select_unpredictable;

use super::position::{DECLARER, Position, Trick, highest, lowest, next, replies, suit_of, whole_suit};

/// One of the `open` cards, for the second or third player of a trick: the cheapest that wins it, if that is needed
/// and can be done, and otherwise the lowest.
#[inline(always)]
pub fn best_reply<const GAME: usize, const TURN: usize>(
    position: &Position,
    trick: &Trick,
    seat: usize,
    open: u32,
) -> u32 {
    let own_suit = whole_suit(open);
    if open & !own_suit != 0 {
        return best_discard(position, seat, open);
    }
    let mut winners = open & trick.beaten_by::<GAME>();
    let mut is_needed = seat == DECLARER || trick.winner == DECLARER;
    if TURN == 1 && (seat == DECLARER || next(seat) == DECLARER) {
        let answer = highest(replies::<GAME>(position.hands[next(seat)], trick.cards[0]));
        let is_threat = answer & trick.beaten_by::<GAME>() != 0;
        is_needed |= is_threat;
        winners &= select_unpredictable(is_threat, answer - 1, u32::MAX);
    }
    lowest(select_unpredictable(is_needed & (winners != 0), winners, open))
}

/// The lowest card of the suit that can best spare one.
#[inline(always)]
fn best_discard(position: &Position, seat: usize, mut open: u32) -> u32 {
    let (mut best, mut best_score) = (0, i32::MIN);
    while open != 0 {
        let card = lowest(open);
        let (suit, cards) = (suit_of(card), whole_suit(card));
        open &= !cards;
        let length = |seat: usize| position.length(seat, suit);
        let cards_above = (card.trailing_zeros() % 8) as i32;
        let score = if seat == DECLARER {
            let is_beaten = (position.hands[1] | position.hands[2]) & cards & (card - 1) != 0;
            let is_longest = length(DECLARER) > length(1).max(length(2));
            8 * i32::from(is_beaten) + 8 * i32::from(is_longest) + 7 * length(DECLARER) + cards_above
        } else {
            9 * cards_above - 8 * length(seat)
        };
        (best, best_score) = select_unpredictable(score > best_score, (card, score), (best, best_score));
    }
    best
}

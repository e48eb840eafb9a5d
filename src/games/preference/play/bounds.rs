//! Tricks that are certain without a search. Each rule is argued under forced trumping; those of bridge do not carry over.
//!
//! A rule gives the top cards that it relied on, and holds wherever those and the suit lengths are the same.

use super::guards::losers;
use super::position::{DECLARER, MISERE, Position, TRUMPS, next};
use super::proof::Proof;

/// Whether the declarer takes `target` tricks, if that is plain.
#[inline(always)]
pub fn settle<const GAME: usize>(position: &Position, target: i32) -> Option<Proof> {
    let to_defeat = position.size - target + 1;
    if GAME == MISERE {
        let ranks = if to_defeat == 1 { loses_a_trick(position) } else { ducks(position, to_defeat) };
        return ranks.map(|ranks| Proof::new(false, ranks));
    }
    if GAME == TRUMPS {
        let [declarer, left, right] = [0, 1, 2].map(|seat| position.holding(seat, 0));
        let lengths = [0, 1, 2].map(|seat| position.length(seat, 0));
        if lengths[0] >= target
            && let Some(ranks) = trump_tricks(declarer, left | right, lengths[0] - lengths[1] - lengths[2], target)
        {
            return Some(Proof::new(true, ranks));
        }
        for (own, length) in [(left, lengths[1]), (right, lengths[2])] {
            if length >= to_defeat
                && let Some(ranks) = trump_tricks(own, declarer, length - lengths[0], to_defeat)
            {
                return Some(Proof::new(false, ranks));
            }
        }
    }
    let is_declarer = position.leader == DECLARER;
    if let Some(ranks) = cash::<GAME>(position, if is_declarer { target } else { to_defeat }) {
        return Some(Proof::new(is_declarer, ranks));
    }
    losers::<GAME>(position, to_defeat).map(|ranks| Proof::new(false, ranks))
}

/// However the play goes, each of a hand's trumps falls on a trick of its own, which its side wins unless a higher trump
/// of the other side falls there too. So among the top trumps, whatever it has more than that side are tricks.
#[inline(always)]
fn trump_tricks(own: u32, against: u32, surplus: i32, wanted: i32) -> Option<u32> {
    if surplus >= wanted {
        return Some(0);
    }
    let (mut balance, mut card) = (0, 1);
    while card <= own {
        balance += i32::from(own & card != 0) - i32::from(against & card != 0);
        if balance >= wanted {
            return Some(2 * card - 1);
        }
        card *= 2;
    }
    None
}

/// The leader plays top trumps and then top cards of the other suits, and so keeps the lead. A suit is played only
/// while each other hand that still has a trump can follow, as even a partner would have to trump it.
#[inline(always)]
fn cash<const GAME: usize>(position: &Position, wanted: i32) -> Option<u32> {
    let (leader, others) = (position.leader, [next(position.leader), next(next(position.leader))]);
    let tops = |suit: usize| position.holding(leader, suit).trailing_ones() as i32;
    let lengths = |suit: usize| others.map(|seat| position.length(seat, suit));
    let (mut tricks, mut ranks, mut trumps_left) = (0, 0, [0; 2]);
    if GAME == TRUMPS {
        let [a, b] = lengths(0);
        let rounds = tops(0).min(a.max(b));
        trumps_left = [(a - rounds).max(0), (b - rounds).max(0)];
        // Each trump that the other side has left can beat one of the leader's.
        let against = [trumps_left[0] + trumps_left[1], trumps_left[1], trumps_left[0]][leader];
        (tricks, ranks) = (rounds.max(position.length(leader, 0) - against), (1 << rounds) - 1);
    }
    for suit in usize::from(GAME == TRUMPS)..4 {
        if tricks >= wanted {
            break;
        }
        let ([a, b], tops) = (lengths(suit), tops(suit));
        let winners = if tops >= a.max(b) { position.length(leader, suit) } else { tops };
        let unruffed = |length: i32, trumps: i32| if trumps > 0 { length } else { i32::MAX };
        let cashed = winners.min(unruffed(a, trumps_left[0])).min(unruffed(b, trumps_left[1])).min(wanted - tricks);
        tricks += cashed;
        ranks |= ((1u32 << cashed.min(a.max(b))) - 1) << (8 * suit);
    }
    (tricks >= wanted).then_some(ranks)
}

/// The cards of a suit down to the lowest of `holding`, which must have one.
#[inline(always)]
const fn down_to_lowest(holding: u32) -> u32 {
    (2 << holding.ilog2()) - 1
}

/// In misère, with two tricks or more to play, the declarer stays under a defender who has only higher cards in a suit.
///
/// On lead one such suit is enough. Otherwise the declarer loses this trick, or wins it and then leads such a suit.
/// Only the leader's partner can discard before that, and only one card.
#[inline(always)]
fn loses_a_trick(position: &Position) -> Option<u32> {
    let cover = |seat: usize, suit: usize| {
        let held = position.holding(seat, suit);
        // Of two holdings, the smaller number has the higher lowest card.
        (held != 0 && held < position.holding(DECLARER, suit)).then(|| down_to_lowest(held) << (8 * suit))
    };
    if position.leader == DECLARER {
        return (0..4).find_map(|suit| [1, 2].into_iter().filter_map(|seat| cover(seat, suit)).min());
    }
    let (leader, partner) = (position.leader, 3 - position.leader);
    let (mut can_win, mut can_discard) = (false, false);
    let (mut covering_cards, mut ranks) = (0, 0);
    for suit in 0..4 {
        if let Some(ranks) = cover(leader, suit) {
            return Some(ranks);
        }
        if let Some(own_ranks) = cover(partner, suit).filter(|_| covering_cards < 2) {
            covering_cards += position.length(partner, suit);
            ranks |= own_ranks;
        }
        let is_contested = position.holding(DECLARER, suit) != 0 && position.holding(leader, suit) != 0;
        can_win |= is_contested;
        can_discard |= is_contested && position.holding(partner, suit) == 0;
    }
    if can_win { (covering_cards > i32::from(can_discard)).then_some(ranks) } else { Some(0) }
}

/// In misère and off lead, the declarer loses the next `wanted` tricks if in every suit, for n up to `wanted`, the n-th
/// lowest card has fewer than n of the defenders' below it. Playing the highest of those cards that is under the lead,
/// or else discarding the highest card of a suit, keeps that so for one trick fewer.
#[inline(always)]
fn ducks(position: &Position, wanted: i32) -> Option<u32> {
    if position.leader == DECLARER {
        return None;
    }
    let (mut tricks, mut ranks) = (u8::MAX, 0);
    let all = position.hands[0] | position.hands[1] | position.hands[2];
    for suit in 0..4 {
        let past_the_last = (all >> (8 * suit) & 0xff) + 1;
        let own = DUCKING[(position.holding(DECLARER, suit) | past_the_last) as usize];
        tricks = tricks.min(own.tricks);
        ranks |= u32::from(own.ranks) << (8 * suit);
    }
    (i32::from(tricks) >= wanted).then_some(ranks)
}

/// For how many tricks the declarer can duck in one suit, and the top cards that show it.
#[derive(Clone, Copy)]
struct Ducking {
    tricks: u8,
    ranks: u8,
}

impl Ducking {
    const ALWAYS: Ducking = Ducking { tricks: u8::MAX, ranks: 0 };

    const fn of(mut own: u32, all: u32) -> Ducking {
        if own == 0 || own == all {
            return Ducking::ALWAYS;
        }
        // The cards below the defenders' lowest are all the declarer's, by the suit lengths.
        let ranks = down_to_lowest(all ^ own) as u8;
        // With n − 1 of each side's below it at most, the n-th lowest is among the lowest 2n − 1 cards of the suit.
        let (mut tricks, mut highest_safe) = (0, 1 << all.ilog2());
        while own != 0 && own >= highest_safe {
            (tricks, own, highest_safe) = (tricks + 1, own ^ 1 << own.ilog2(), highest_safe >> 2);
        }
        Ducking { tricks: if own == 0 { u8::MAX } else { tricks }, ranks }
    }
}

/// By the declarer's holding, with one more bit just past the last card of the suit.
static DUCKING: [Ducking; 512] = {
    let (mut table, mut at) = ([Ducking::ALWAYS; 512], 1u32);
    while at < 512 {
        let all = (1 << at.ilog2()) - 1;
        table[at as usize] = Ducking::of(at & all, all);
        at += 1;
    }
    table
};

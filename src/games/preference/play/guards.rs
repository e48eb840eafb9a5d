//! The declarer's cards that can never win, because a defender keeps higher ones.
//!
//! The declarer takes one trick for each card that wins, so every card that is beaten or discarded is a trick lost.

use super::position::{DECLARER, Position, TRUMPS};

/// How many of the declarer's cards in one suit a defender beats, and the top cards that show it.
#[derive(Clone, Copy)]
struct Guard {
    losers: u8,
    ranks: u8,
}

impl Guard {
    const NONE: Guard = Guard { losers: 0, ranks: 0 };

    /// The defender plays one of his top cards to each round, and the declarer wins only with a card among those.
    const fn of(declarer: usize, defender: usize) -> Guard {
        let mut best = Guard::NONE;
        let mut ranks = 1;
        while ranks <= 0xff {
            let rounds = (defender & ranks).count_ones();
            let losers = rounds.saturating_sub((declarer & ranks).count_ones()) as u8;
            if rounds <= declarer.count_ones() && losers > best.losers {
                best = Guard { losers, ranks: ranks as u8 };
            }
            ranks = 2 * ranks + 1;
        }
        best
    }
}

/// By the declarer's holding, and then the defender's.
static GUARDS: [[Guard; 256]; 256] = {
    let mut guards = [[Guard::NONE; 256]; 256];
    let mut at = 0;
    while at < 256 * 256 {
        let (declarer, defender) = (at / 256, at % 256);
        if declarer & defender == 0 {
            guards[declarer][defender] = Guard::of(declarer, defender);
        }
        at += 1;
    }
    guards
};

/// The top cards that show that the declarer loses `wanted` tricks, if the defenders' guards do.
///
/// In each suit one defender keeps his guard, which is no longer than the declarer's holding. So he has a card to spare
/// unless his whole hand matches the declarer's; and then his partner leads one of those suits, or wins every trick.
/// A guard in trumps counts only if its holder cannot be made to trump while the declarer follows suit.
#[inline(always)]
pub fn losers<const GAME: usize>(position: &Position, wanted: i32) -> Option<u32> {
    let always_follows =
        |seat: usize| (1..4).all(|side| position.length(seat, side) >= position.length(DECLARER, side));
    let (mut losers, mut ranks) = (0, 0);
    for suit in (0..4).rev() {
        let is_trumps = GAME == TRUMPS && suit == 0;
        let guards = &GUARDS[position.holding(DECLARER, suit) as usize];
        let mut best = Guard::NONE;
        for seat in [1, 2] {
            let guard = guards[position.holding(seat, suit) as usize];
            let is_better = (guard.losers > best.losers) & (!is_trumps || always_follows(seat));
            best = std::hint::select_unpredictable(is_better, guard, best);
        }
        losers += i32::from(best.losers);
        ranks |= u32::from(best.ranks) << (8 * suit);
        if losers >= wanted {
            return Some(ranks);
        }
    }
    None
}

//! Open play: random full deals, against a textbook solver.

// The solver is private to the crate, so its files are compiled again here, where only a part of it is used.
#[allow(dead_code, unused_imports)]
#[path = "../../src/preference/play/mod.rs"]
mod solver;
mod textbook;

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::harness::{Row, peak_memory, race, time};
use solver::{Cards, Deal, Seat, Solver, Strain};
use textbook::Textbook;

pub const ROWS: &[Row] = &[
    ("open play, random trumps, a deal", || row(2000, |_, word| Strain::Trumps(word as u8 % 4))),
    ("open play, the longest suit as trumps, a deal", || row(2000, |hand, _| longest(hand))),
    ("open play, no trump, a deal", || row(1000, |_, _| Strain::NoTrump)),
    ("open play, misère, a deal", || row(300, |_, _| Strain::Misere)),
];

fn longest(hand: Cards) -> Strain {
    Strain::Trumps((0..4).max_by_key(|&suit| (hand & Cards::of_suit(suit)).len()).unwrap())
}

fn deals(count: usize, strain: fn(Cards, u32) -> Strain) -> Vec<Deal> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let deal = |number: usize| {
        let mut pack: Vec<u32> = (0..32).map(|card| 1 << card).collect();
        pack.sort_by_cached_key(|_| random.next_u64());
        let hands = [0, 10, 20].map(|start| Cards(pack[start..][..10].iter().sum()));
        Deal::new(hands, strain(hands[0], random.next_u32()), Seat::Declarer.after(number)).unwrap()
    };
    (0..count).map(deal).collect()
}

fn by_textbook(textbook: &mut Textbook, deal: &Deal) -> u8 {
    let trumps = if let Strain::Trumps(suit) = deal.strain { Some(suit) } else { None };
    let hands = Seat::NAMED.map(|(_, seat)| deal.hand(seat).0);
    textbook.tricks(hands, trumps, deal.strain == Strain::Misere, deal.leader as usize)
}

/// Each pass starts with a new solver, which would otherwise remember the deals.
fn row(count: usize, strain: fn(Cards, u32) -> Strain) -> String {
    let deals = deals(count, strain);
    let solve = || {
        let mut solver = Solver::new();
        deals.iter().map(|deal| solver.tricks(deal)).collect::<Vec<u8>>()
    };
    peak_memory();
    let (answers, memory) = (solve(), peak_memory());
    let check_textbook = || {
        let mut textbook = Textbook::default();
        assert_eq!(deals.iter().map(|deal| by_textbook(&mut textbook, deal)).collect::<Vec<u8>>(), answers);
    };
    let [ours, theirs] = race(|| assert_eq!(solve(), answers), check_textbook).map(|seconds| seconds / count as f64);
    format!("{}, {memory} | textbook alpha-beta | {} | {:.1}×", time(ours), time(theirs), theirs / ours)
}

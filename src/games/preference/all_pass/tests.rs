//! The search against the rules as they are written.

use std::cmp::Reverse;

use rand::RngExt;
use rand::seq::SliceRandom;

use super::{AllPass, tricks};
use crate::games::preference::play::{Card, Cards};
use crate::testing::{generator, seeds};

/// Tries every legal card, and remembers nothing. `talon` has the suits that are still to be turned.
fn plain(hands: [Cards; 3], talon: &[u8], leader: usize, played: &[Card]) -> [u8; 3] {
    let led_suit = talon.first().copied().or(played.first().map(|card| card.suit()));
    if played.len() == 3 {
        let following = (0..3).filter(|&turn| Some(played[turn].suit()) == led_suit);
        let winner = following.max_by_key(|&turn| played[turn]).map(|turn| (leader + turn) % 3);
        let mut taken = match talon.split_first() {
            Some((_, later)) => plain(hands, later, 0, &[]),
            None => plain(hands, &[], winner.unwrap(), &[]),
        };
        winner.into_iter().for_each(|seat| taken[seat] += 1);
        return taken;
    }
    let seat = (leader + played.len()) % 3;
    let following = led_suit.map(|suit| hands[seat] & Cards::of_suit(suit)).filter(|cards| !cards.is_empty());
    let results = following.unwrap_or(hands[seat]).iter().map(|card| {
        let mut left = hands;
        left[seat] = hands[seat] - card.into();
        plain(left, talon, leader, &[played, &[card]].concat())
    });
    results.min_by_key(|taken| (taken[seat], Reverse(taken[(seat + 1) % 3]))).unwrap_or_default()
}

#[test]
fn the_search_agrees_with_trying_every_card_on_short_hands() {
    for seed in seeds(1500) {
        let mut random = generator(seed);
        let size = if seed % 25 == 0 { 5 } else { random.random_range(0..=4) };
        // With few suits they are long, and with all four the hands have voids.
        let mut pack: Vec<Card> = Cards(u32::MAX >> (8 * random.random_range(0..=2))).iter().collect();
        pack.shuffle(&mut random);
        let hand =
            |seat: usize| pack[seat * size..][..size].iter().fold(Cards::default(), |all, &card| all | card.into());
        let hands = [0, 1, 2].map(hand);
        let talon_suits = random.random_bool(0.5).then(|| [random.random_range(0..4), random.random_range(0..4)]);

        let deal = AllPass { hands, talon_suits };
        let talon = talon_suits.map_or(Vec::new(), Vec::from);
        assert_eq!(tricks(deal), plain(hands, &talon, 0, &[]), "{deal:?}");
    }
}

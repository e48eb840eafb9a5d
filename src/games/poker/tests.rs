use std::collections::BTreeMap;

use itertools::Itertools;
use rand::seq::IndexedRandom;

use super::{Category, Evaluator, Flushes, HandValue, Ranking};
use crate::base::vector::{Column, Level, ROWS};
use crate::cards::{Card, CardSet, Deck, Suited};
use crate::testing::generator;

/// The rules as a player would say them: the category's place, then the ranks in the order that they count.
fn naive(cards: &[Card], deck: &Suited, ranking: Ranking) -> (usize, [u8; 5]) {
    let mut ranks: [u8; 5] = std::array::from_fn(|card| cards[card].rank.value());
    let times = |rank: u8| cards.iter().filter(|card| card.rank.value() == rank).count();
    ranks.sort_by_key(|&rank| std::cmp::Reverse((times(rank), rank)));
    let low = deck.ranks[0].value();
    if ranks == [14, low + 3, low + 2, low + 1, low] {
        ranks = [low + 3, low + 2, low + 1, low, low - 1];
    }
    let straight = ranks.windows(2).all(|pair| pair[0] == pair[1] + 1);
    let flush = cards.iter().all(|card| card.suit == cards[0].suit);
    let category = match (times(ranks[0]), times(ranks[3])) {
        _ if straight && flush && ranks[0] == 14 => Category::RoyalFlush,
        _ if straight && flush => Category::StraightFlush,
        _ if straight => Category::Straight,
        _ if flush => Category::Flush,
        (4, _) => Category::FourOfAKind,
        (3, 2) => Category::FullHouse,
        (3, _) => Category::ThreeOfAKind,
        (2, 2) => Category::TwoPair,
        (2, _) => Category::Pair,
        _ => Category::HighCard,
    };
    (ranking.order().iter().position(|&placed| placed == category).unwrap(), ranks)
}

fn all_cards(deck: &Suited) -> Vec<Card> {
    deck.suits.iter().flat_map(|&suit| deck.ranks.iter().map(move |&rank| Card { rank, suit })).collect()
}

fn masks(deck: &Suited, cards: &[Card]) -> [u16; 4] {
    cards.iter().map(|&card| deck.copies_of(card)).collect::<CardSet>().suits()
}

fn games() -> [(Suited, Ranking); 3] {
    [(Suited::poker(), Ranking::Standard), (Suited::short(), Ranking::Short), (Suited::short(), Ranking::ShortTrips)]
}

#[test]
fn every_five_card_hand_is_ordered_as_the_naive_rules_order_it() {
    for ((deck, ranking), expected_classes) in games().into_iter().zip([7462, 1404, 1404]) {
        let evaluator = Evaluator::new(&deck, ranking);
        let mut strengths = BTreeMap::new();
        for hand in all_cards(&deck).into_iter().array_combinations::<5>() {
            let (suits, class) = (masks(&deck, &hand), naive(&hand, &deck, ranking));
            let strength = evaluator.strength(suits, Flushes::Counted);
            assert_eq!(*strengths.entry(class).or_insert(strength), strength, "{hand:?}");
            assert_eq!(usize::from(evaluator.category(suits, Flushes::Counted)), class.0, "{hand:?}");
        }
        assert!(strengths.into_values().eq(1..=expected_classes));
        assert_eq!(evaluator.strongest(), expected_classes);
    }
}

#[test]
fn columns_of_larger_hands_take_the_best_five_on_every_vector_path() {
    let mut rng = generator(1);
    for ((deck, ranking), size, _) in itertools::iproduct!(games(), [6, 7], 0..20) {
        let (evaluator, cards) = (Evaluator::new(&deck, ranking), all_cards(&deck));
        let hands: Vec<Vec<Card>> = (0..ROWS).map(|_| cards.sample(&mut rng, size).copied().collect()).collect();
        let best = |hand: &Vec<Card>| {
            let fives = hand.iter().copied().array_combinations::<5>().map(|five| masks(&deck, &five));
            fives
                .map(|five| (evaluator.strength(five, Flushes::Counted), evaluator.category(five, Flushes::Counted)))
                .max()
        };
        let expected = hands.iter().filter_map(best).collect_vec();
        let suits = [0, 1, 2, 3].map(|suit| Column(std::array::from_fn(|row| masks(&deck, &hands[row])[suit])));
        for level in Level::available() {
            let (mut strengths, mut categories) = (Column([0; ROWS]), Column([0; ROWS]));
            level.run(
                #[inline(always)]
                || {
                    evaluator.values(HandValue::Strength, suits.each_ref(), Flushes::Counted, &mut strengths);
                    evaluator.values(HandValue::Category, suits.each_ref(), Flushes::Counted, &mut categories);
                },
            );
            assert_eq!(strengths.into_iter().zip(categories.0).collect_vec(), expected);
        }
    }
}

#[test]
fn the_table_has_the_strength_of_every_holding_of_ranks() {
    for ((deck, ranking), size, flushes) in itertools::iproduct!(games(), 5..=7, [Flushes::Counted, Flushes::Ignored]) {
        let evaluator = Evaluator::new(&deck, ranking);
        let mut hands = Vec::new();
        for ranks in deck.ranks.iter().combinations_with_replacement(size) {
            let times = ranks.into_iter().counts();
            if times.values().all(|&times| times <= 4) {
                // The first suit has every rank, so that most hands are flushes unless those are ignored.
                let suit =
                    |suit| times.iter().filter(|(_, times)| **times > suit).map(|(rank, _)| 1 << rank.bit()).sum();
                hands.push([0, 1, 2, 3].map(suit));
            }
        }
        for hands in hands.chunks(ROWS) {
            let suits = [0, 1, 2, 3].map(|suit| Column(std::array::from_fn(|row| hands[row % hands.len()][suit])));
            let mut strengths = Column([0; ROWS]);
            evaluator.values(HandValue::Strength, suits.each_ref(), flushes, &mut strengths);
            let expected = hands.iter().map(|&hand| evaluator.strength(hand, flushes)).collect_vec();
            assert_eq!(strengths[..hands.len()], expected);
        }
    }
}

fn strength(cards: &str) -> u16 {
    let cards = Deck::Suited(Suited::poker()).take(cards, CardSet::EMPTY).unwrap();
    Evaluator::new(&Suited::poker(), Ranking::Standard).strength(cards.suits(), Flushes::Counted)
}

#[test]
fn the_wheel_is_the_lowest_straight() {
    assert_eq!(strength("As 2h 3d 4c 5s") + 1, strength("2h 3d 4c 5s 6s"));
    assert_eq!(strength("As 2h 3d 4c 5s") - 1, strength("As Ah Ad Kc Qs"));
}

#[test]
fn of_three_pairs_the_third_can_only_kick() {
    assert_eq!(strength("Ks Kh 9d 9c 5s 5h 2d"), strength("Ks Kh 9d 9c 5s"));
    assert_eq!(strength("Ks Kh 9d 9c 5s 5h Qd"), strength("Ks Kh 9d 9c Qd"));
}

#[test]
fn two_trips_are_a_full_house() {
    assert_eq!(strength("9s 9h 9d 4c 4s 4h Ad"), strength("9s 9h 9d 4c 4s"));
}

#[test]
fn the_fifth_flush_card_counts_and_the_sixth_does_not() {
    assert!(strength("As Js 9s 7s 4s") > strength("As Js 9s 7s 3s"));
    assert_eq!(strength("As Js 9s 7s 4s 3s Kd"), strength("As Js 9s 7s 4s 2s Qd"));
}

#[test]
fn a_board_that_plays_is_a_tie() {
    assert_eq!(strength("Ts Jh Qd Kc As 2h 2d"), strength("Ts Jh Qd Kc As Ah Ad"));
}

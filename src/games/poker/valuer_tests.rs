//! The valuer against the rules as a player would apply them: every card for a wild one, and every five.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use itertools::Itertools;
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

use super::{Category, Evaluator, Flushes, Game, Ranking, Reading, Valuer, Wilds};
use crate::base::vector::{Column, Level, ROWS};
use crate::cards::{Card, CardSet, Rank, Slot, Suit, Suited};
use crate::testing::{generator, seeds};

/// The place of the category, and then the ranks in the order in which they count.
type Worth = (usize, Vec<u8>);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Held {
    Natural(Card),
    Wild,
    Bug,
}

struct Table {
    deck: Suited,
    game: Game,
}

impl Table {
    fn place(&self, category: Category) -> Option<usize> {
        self.game.order().iter().position(|&placed| placed == category)
    }

    /// Of cards that all count.
    fn worth(&self, cards: &[Card]) -> Worth {
        let is_full = cards.len() == self.game.hand_size();
        let counts_suits = is_full && self.game != Game::AceToFive;
        let value =
            |card: &Card| if card.rank == Rank::ACE && self.game == Game::AceToFive { 1 } else { card.rank.value() };
        let descending = cards.iter().map(value).sorted().rev().collect_vec();
        let times = |rank: u8| descending.iter().filter(|&&other| other == rank).count();
        let grouped = descending.iter().copied().sorted_by_key(|&rank| Reverse(times(rank))).collect_vec();
        let pattern = grouped.iter().dedup().map(|&rank| times(rank)).collect_vec();
        let of_a_kind = match pattern[..] {
            [5] => Category::FiveOfAKind,
            [4, ..] => Category::FourOfAKind,
            [3, 2] => Category::FullHouse,
            [3, ..] => Category::ThreeOfAKind,
            [2, 2, ..] => Category::TwoPair,
            [2, ..] => Category::Pair,
            _ => Category::HighCard,
        };
        let mut readings = vec![(of_a_kind, grouped)];

        let mut runs = vec![descending.clone()];
        if descending.first() == Some(&14) && self.game != Game::DeuceToSeven {
            let low_ace = if self.deck.ranks[0] == Rank::SIX { 5 } else { 1 };
            runs.push([&descending[1..], &[low_ace]].concat());
        }
        let run = runs.into_iter().find(|run| counts_suits && run.windows(2).all(|pair| pair[0] == pair[1] + 1));
        // Without copies a wild card may repeat a card, but that makes no flush.
        let may_be_flush = self.deck.copies > 1 || cards.iter().all_unique();
        let is_flush = counts_suits && may_be_flush && cards.iter().map(|card| card.suit).all_equal();
        readings.extend(is_flush.then_some((Category::Flush, descending)));
        if let Some(run) = run {
            readings.extend((is_flush && run[0] == 14).then(|| (Category::RoyalFlush, run.clone())));
            readings.push((if is_flush { Category::StraightFlush } else { Category::Straight }, run));
        }
        readings.into_iter().filter_map(|(category, ranks)| Some((self.place(category)?, ranks))).max().unwrap()
    }

    fn best(&self, hand: &[Held]) -> Worth {
        let faces =
            self.deck.ranks.iter().cartesian_product(&self.deck.suits).map(|(&rank, &suit)| Card { rank, suit });
        let faces = faces.collect_vec();
        let runs_and_flushes = [Category::Straight, Category::Flush, Category::StraightFlush, Category::RoyalFlush];
        let mut worths = Vec::new();
        for chosen in hand.iter().copied().combinations(self.game.hand_size().min(hand.len())) {
            let options =
                chosen.iter().map(|held| if let Held::Natural(card) = held { vec![*card] } else { faces.clone() });
            for cards in options.multi_cartesian_product() {
                let worth = self.worth(&cards);
                let bugs_are_aces =
                    chosen.iter().zip(&cards).all(|(held, card)| *held != Held::Bug || card.rank == Rank::ACE);
                if bugs_are_aces || runs_and_flushes.contains(&self.game.order()[worth.0]) {
                    worths.push(worth);
                }
            }
        }
        if self.game.is_low() { worths.into_iter().min() } else { worths.into_iter().max() }.unwrap()
    }
}

fn any_table(random: &mut impl Rng, game: Game) -> Table {
    let ranks = match random.random_range(0..4) {
        0 => Suited::poker().ranks,
        1 => Suited::short().ranks,
        2 => [2, 3, 4, 5, 6, 7, 14].into_iter().filter_map(Rank::new).collect(),
        _ => [3, 10, 11, 12, 13, 14].into_iter().filter_map(Rank::new).collect(),
    };
    // The plain rules take long over a wild card in a large deck.
    let suits = Suit::ALL[..random.random_range(2..=if ranks.len() > 7 { 3 } else { 4 })].to_vec();
    let copies = *[1, 1, 2, 5].choose(random).unwrap();
    Table { deck: Suited { ranks, suits, copies, ..Suited::poker() }, game }
}

struct Dealt {
    naturals: CardSet,
    wilds: Wilds,
    worth: Worth,
}

fn deal(table: &Table, random: &mut impl Rng) -> Dealt {
    let is_high = matches!(table.game, Game::High(_));
    let size = match table.game {
        Game::High(_) => random.random_range(0..=8),
        Game::ThreeCard => 3,
        Game::AceToFive | Game::DeuceToSeven => random.random_range(5..=8),
    };
    let most_wilds = if size > 6 { 1 } else { 2 };
    let all_wilds = if random.random_bool(0.5) { 0 } else { random.random_range(0..=most_wilds).min(size) };
    let bugs = if is_high && random.random_bool(0.4) { random.random_range(0..=all_wilds) } else { 0 };

    // One suit, or a few ranks, make the rare hands common.
    let favoured = match random.random_range(0..3) {
        0 => table.deck.suit_sets()[0],
        1 => table.deck.rank_sets().sample(random, 3).copied().collect(),
        _ => CardSet::EMPTY,
    };
    let weight = |slot: &Slot| if favoured.contains(*slot) { 30 } else { 1 };
    let slots = table.deck.naturals().iter().collect_vec();
    let naturals: CardSet = slots.sample_weighted(random, size - all_wilds, weight).unwrap().copied().collect();

    let mut hand = naturals.iter().filter_map(|slot| table.deck.card(slot)).map(Held::Natural).collect_vec();
    hand.extend((0..all_wilds).map(|nth| if nth < bugs { Held::Bug } else { Held::Wild }));
    Dealt { naturals, wilds: Wilds { full: (all_wilds - bugs) as u16, bugs: bugs as u16 }, worth: table.best(&hand) }
}

fn check_columns(valuer: &Valuer, reading: Reading, hands: &[Dealt]) {
    let column = |value: &dyn Fn(&Dealt) -> u16| Column(std::array::from_fn(|row| value(&hands[row % hands.len()])));
    let planes = (0..valuer.planes()).map(|plane| column(&|hand| hand.naturals.plane(plane))).collect_vec();
    let wilds = Wilds { full: &column(&|hand| hand.wilds.full), bugs: &column(&|hand| hand.wilds.bugs) };
    for flushes in [Flushes::Counted, Flushes::Ignored] {
        let expected = column(&|hand| valuer.value(reading, flushes, &hand.naturals, hand.wilds));
        for level in Level::available() {
            let mut out = Column([0; ROWS]);
            level.run(|| valuer.values(reading, flushes, &planes.iter().collect_vec(), Some(wilds), &mut out));
            assert_eq!(out.0, expected.0);
            level.run(|| valuer.values(reading, flushes, &planes.iter().collect_vec(), None, &mut out));
            assert!((0..ROWS).all(|row| wilds.full[row] + wilds.bugs[row] > 0 || out[row] == expected[row]));
        }
    }
}

fn check_game(game: Game) {
    for seed in seeds(12) {
        let mut random = generator(seed);
        let table = any_table(&mut random, game);
        let valuer = Valuer::new(&table.deck, game);
        let hands = (0..100).map(|_| deal(&table, &mut random)).collect_vec();
        let mut strengths = BTreeMap::new();
        for hand in &hands {
            let read = |reading| valuer.value(reading, Flushes::Counted, &hand.naturals, hand.wilds);
            let context = format!("seed {seed}: {:?} with {:?} is {:?}", hand.naturals, hand.wilds, hand.worth);
            if game.is_low() {
                let top = if hand.worth.0 == 0 { hand.worth.1[0] } else { 0 };
                assert_eq!(read(Reading::LowTop), u16::from(top), "{context}");
            } else {
                assert_eq!(usize::from(read(Reading::Category)), hand.worth.0, "{context}");
            }
            let strength = (read(Reading::Strength), read(Reading::Hundredths));
            assert!(strength.1 < 100 && (strength.0 > 0 || hand.worth.1.len() < game.hand_size()), "{context}");
            assert_eq!(*strengths.entry(&hand.worth).or_insert(strength), strength, "{context}");
        }
        for ((worth, lower), (_, higher)) in strengths.iter().tuple_windows() {
            assert!(if game.is_low() { lower > higher } else { lower < higher }, "seed {seed}: above {worth:?}");
        }
        let other = if game.is_low() { Reading::LowTop } else { Reading::Category };
        for reading in [Reading::Strength, Reading::Hundredths, other] {
            check_columns(&valuer, reading, &hands);
        }
    }
}

#[test]
fn high_hands_are_ordered_as_the_plain_rules_order_them() {
    Ranking::NAMED.into_iter().for_each(|(_, ranking)| check_game(Game::High(ranking)));
}

#[test]
fn three_cards_are_ordered_as_the_plain_rules_order_them() {
    check_game(Game::ThreeCard);
}

#[test]
fn lows_are_ordered_as_the_plain_rules_order_them() {
    Game::LOWBALLS.into_iter().for_each(|(_, game)| check_game(game));
}

#[test]
fn each_game_has_its_known_number_of_classes() {
    let classes = |game| Valuer::new(&Suited::poker(), game).most(Reading::Strength);
    let games = [Game::High(Ranking::Standard), Game::ThreeCard, Game::AceToFive, Game::DeuceToSeven];
    assert_eq!(games.map(classes), [7462 + 13, 741, 6175, 7462]);
}

#[test]
fn the_valuer_and_the_evaluator_have_one_scale() {
    for (deck, ranking) in [(Suited::poker(), Ranking::Standard), (Suited::short(), Ranking::ShortTrips)] {
        let (valuer, evaluator) = (Valuer::new(&deck, Game::High(ranking)), Evaluator::new(&deck, ranking));
        let slots = deck.naturals().iter().collect_vec();
        for seed in seeds(5000) {
            let cards: CardSet = slots.sample(&mut generator(seed), 5 + seed as usize % 3).copied().collect();
            let strength = valuer.value(Reading::Strength, Flushes::Counted, &cards, Wilds::default());
            assert_eq!(strength, evaluator.strength(cards.suits(), Flushes::Counted));
        }
    }
}

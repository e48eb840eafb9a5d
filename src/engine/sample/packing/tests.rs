//! The proposal deals the ranges with exactly their weights, and its frame turns attempts into the number of deals.

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;
use num_traits::ToPrimitive;
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::*;
use crate::base::vector::Column;
use crate::cards::{CardSet, Deck, HandRange, RangeHand, Suited};
use crate::engine::sample::tests::assert_chi_square;
use crate::expr::graph::Layout;
use crate::scenario::Generator;
use crate::testing::generator;

/// For each range, the places of its cards, in order.
type Deal = Vec<Vec<u16>>;

#[derive(Clone, Copy)]
struct Shape {
    seats: usize,
    /// The cards in a hand.
    size: usize,
    hands: usize,
    ranks: usize,
}

/// Ranges of a few weighted hands from few ranks, so that they block each other. One card is dead.
fn crowded_layout(seed: u64, Shape { seats, size, hands, ranks }: Shape) -> Layout {
    let mut random = generator(seed);
    let cards = Deck::Suited(Suited { ranks: Suited::poker().ranks[13 - ranks..].to_vec(), ..Suited::poker() }).cards();
    let free = cards - CardSet::from(*cards.iter().collect_vec().choose(&mut random).unwrap());
    let mut layout = Layout::new(free, [vec![size; seats], vec![free.len() - size * seats]].concat());
    for seat in 0..seats {
        let chosen = HandRange::any(free, size).hands().sample(&mut random, hands).copied().collect_vec();
        let weighted = chosen.into_iter().map(|hand| RangeHand { weight: random.random_range(1..=3), ..hand });
        layout.ranges.push((seat, Arc::new(HandRange::new(weighted))));
    }
    layout
}

/// The oracle: every combination of hands that share no card, with its weight.
fn all_deals(layout: &Layout) -> BTreeMap<Deal, u64> {
    let mut deals = BTreeMap::new();
    for hands in layout.ranges.iter().map(|(_, range)| range.hands()).multi_cartesian_product() {
        if hands.iter().tuple_combinations().all(|(a, b)| a.slots & b.slots == 0) {
            let place = |slot| layout.free.iter().position(|card| card == slot).unwrap() as u16;
            let cards = |hand: &&RangeHand| CardSet::from_words(&[hand.slots]).iter().map(place).collect_vec();
            deals.insert(hands.iter().map(cards).collect(), hands.iter().map(|hand| hand.weight).product());
        }
    }
    deals
}

struct Drawn {
    deals: Vec<Deal>,
    attempts: u64,
}

fn draw(proposal: &Proposal, shape: Shape, columns: usize, level: Level, generator: Generator) -> Drawn {
    let (mut attempts, mut words) = (Attempts::new(proposal), RandomWords::new(generator, 1, 0));
    let mut filled = RangeColumns::new(shape.size * shape.seats);
    let mut drawn = Drawn { deals: Vec::new(), attempts: 0 };
    for _ in 0..columns {
        fill(&mut attempts, &mut words, level, &mut filled);
        drawn.attempts += u64::from(filled.tries.iter().sum::<u32>());
        for row in (0..ROWS).filter(|&row| filled.fits[row] == 1) {
            let hand = |cards: &[Column<u16>]| cards.iter().map(|card| card[row]).sorted().collect();
            drawn.deals.push(filled.cards.chunks(shape.size).map(hand).collect());
        }
    }
    drawn
}

#[test]
fn deals_come_in_proportion_to_their_weights_and_attempts_measure_their_total() {
    let shapes = [(2, 2, 20, 3), (3, 2, 12, 2), (4, 2, 9, 3), (5, 2, 7, 4), (6, 2, 6, 5), (3, 4, 12, 6), (2, 5, 20, 5)];
    let mut crowded = 0;
    for (seed, (seats, size, hands, ranks)) in (0..21).zip(shapes.into_iter().cycle()) {
        let shape = Shape { seats, size, hands, ranks };
        let layout = crowded_layout(seed, shape);
        let weights = all_deals(&layout);
        let total = weights.values().sum::<u64>() as f64;
        let proposal = Proposal::new(&layout).unwrap();
        crowded += usize::from(proposal.seats[0].choices.is_some());

        let drawn = draw(&proposal, shape, 300, Level::current(), Generator::Xoshiro);
        let times = drawn.deals.iter().counts();
        assert!(times.keys().all(|&deal| weights.contains_key(deal)), "seed {seed}: a deal that cannot be");
        let mut statistic = 0.0;
        for (deal, &weight) in &weights {
            let expected = drawn.deals.len() as f64 * weight as f64 / total;
            statistic += (times.get(deal).copied().unwrap_or(0) as f64 - expected).powi(2) / expected;
        }
        assert_chi_square(statistic, weights.len() - 1, &format!("seed {seed}"));

        let chance = total / proposal.frame.to_f64().unwrap();
        let expected = chance * drawn.attempts as f64;
        let deviation = (expected * (1.0 - chance)).sqrt();
        assert!((drawn.deals.len() as f64 - expected).abs() <= 4.0 * deviation, "seed {seed}");
    }
    assert!((9..=15).contains(&crowded), "{crowded} layouts had crowded ranks");
}

/// Its urn has more cells than half of a random word can pick.
#[test]
fn every_part_of_a_very_long_range_is_drawn_by_its_weight() {
    let shape = Shape { seats: 1, size: 4, hands: 200_000, ranks: 13 };
    let layout = crowded_layout(1, shape);
    let weights = all_deals(&layout).into_iter().map(|(deal, weight)| (deal[0][3], weight)).into_grouping_map().sum();
    let drawn = draw(&Proposal::new(&layout).unwrap(), shape, 200, Level::current(), Generator::Xoshiro);
    let times = drawn.deals.iter().map(|deal| deal[0][3]).counts();
    let total = weights.values().sum::<u64>() as f64;
    let mut statistic = 0.0;
    for (card, &weight) in &weights {
        let expected = drawn.deals.len() as f64 * weight as f64 / total;
        statistic += (times.get(card).copied().unwrap_or(0) as f64 - expected).powi(2) / expected;
    }
    assert_chi_square(statistic, weights.len() - 1, "the last card");
}

const PINNED: [Shape; 3] = [
    Shape { seats: 3, size: 2, hands: 60, ranks: 13 },
    Shape { seats: 7, size: 2, hands: 40, ranks: 5 },
    Shape { seats: 3, size: 4, hands: 500, ranks: 13 },
];

#[test]
fn every_vector_path_packs_the_same_deals() {
    for (shape, generator) in itertools::iproduct!(PINNED, [Generator::Xoshiro, Generator::ChaCha]) {
        let proposal = Proposal::new(&crowded_layout(1, shape)).unwrap();
        let on = |level| draw(&proposal, shape, 2, level, generator).deals;
        assert!(Level::available().into_iter().map(on).all_equal());
    }
}

/// This snapshot never changes: other deals need a stream of their own.
#[test]
fn the_first_deals_of_the_stream_are_pinned() {
    let mut lines = Vec::new();
    for shape in PINNED {
        let proposal = Proposal::new(&crowded_layout(1, shape)).unwrap();
        let drawn = draw(&proposal, shape, 2, Level::current(), Generator::Xoshiro);
        lines.push(format!("{} attempts in a frame of {}", drawn.attempts, proposal.frame));
        lines.extend([0, 1, 600].map(|at| format!("{at}: {:?}", drawn.deals[at])));
    }
    insta::assert_snapshot!("first_packed_deals", lines.join("\n"));
}

#[test]
fn ranges_without_a_deal_leave_the_column_empty_and_count_their_attempts() {
    let shape = Shape { seats: 2, size: 4, hands: 1, ranks: 13 };
    let mut layout = crowded_layout(1, shape);
    layout.ranges[1].1 = Arc::clone(&layout.ranges[0].1);
    let drawn = draw(&Proposal::new(&layout).unwrap(), shape, 1, Level::current(), Generator::Xoshiro);
    assert_eq!((drawn.deals.len(), drawn.attempts), (0, MOST_ATTEMPTS.into()));
}

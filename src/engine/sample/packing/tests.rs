//! Each proposal deals the ranges with exactly their weights, and its frame turns attempts into the number of deals.

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;
use num_traits::ToPrimitive;
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::*;
use crate::cards::{CardSet, Deck, RangeHand, Suited};
use crate::engine::sample::tests::assert_chi_square;
use crate::scenario::Generator;
use crate::testing::generator;

/// For each range, the places of its two cards.
type Deal = Vec<[u16; 2]>;

/// Ranges of a few weighted hands from few ranks, so that they block each other. One card is dead.
fn crowded_layout(seed: u64, seats: usize, hands: usize, ranks: usize) -> Layout {
    let mut random = generator(seed);
    let cards = Deck::Suited(Suited { ranks: Suited::poker().ranks[13 - ranks..].to_vec(), ..Suited::poker() }).cards();
    let free = cards - CardSet::from(*cards.iter().collect_vec().choose(&mut random).unwrap());
    let mut layout = Layout::new(free, [vec![2; seats], vec![free.len() - 2 * seats]].concat());
    for seat in 0..seats {
        let chosen = HandRange::any(free, 2).hands().sample(&mut random, hands).copied().collect_vec();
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
            let cards =
                |hand: &&RangeHand| CardSet::from_words(&[hand.slots]).iter().map(place).collect_array().unwrap();
            deals.insert(hands.iter().map(cards).collect(), hands.iter().map(|hand| hand.weight).product());
        }
    }
    deals
}

fn proposals(layout: &Layout) -> [Box<dyn RangeProposal>; 2] {
    [Box::new(GroupedProposal::new(layout).unwrap()), Box::new(SequentialProposal::new(layout).unwrap())]
}

struct Drawn {
    deals: Vec<Deal>,
    attempts: u64,
}

fn draw(proposal: &dyn RangeProposal, seats: usize, columns: usize, level: Level, generator: Generator) -> Drawn {
    let (mut attempts, mut words) = (proposal.attempts(), RandomWords::new(generator, 1, 0));
    let mut filled = RangeColumns::new(2 * seats);
    let mut drawn = Drawn { deals: Vec::new(), attempts: 0 };
    for _ in 0..columns {
        fill(&mut *attempts, &mut words, level, &mut filled);
        drawn.attempts += u64::from(filled.tries.iter().sum::<u32>());
        for row in (0..ROWS).filter(|&row| filled.fits[row] == 1) {
            drawn.deals.push(filled.cards.chunks(2).map(|cards| [cards[0][row], cards[1][row]]).collect());
        }
    }
    drawn
}

#[test]
fn deals_come_in_proportion_to_their_weights_and_attempts_measure_their_total() {
    let mut crowded = 0;
    for seed in 0..12 {
        let (seats, hands, ranks) = [(2, 20, 3), (3, 12, 2), (4, 9, 3), (5, 7, 4)][seed as usize % 4];
        let layout = crowded_layout(seed, seats, hands, ranks);
        let weights = all_deals(&layout);
        let total = weights.values().sum::<u64>() as f64;
        crowded += usize::from(!SequentialProposal::new(&layout).unwrap().seats[0].choices.is_empty());

        for (at, proposal) in proposals(&layout).iter().enumerate() {
            let drawn = draw(&**proposal, seats, 300, Level::current(), Generator::Xoshiro);
            let times = drawn.deals.iter().counts();
            assert!(times.keys().all(|&deal| weights.contains_key(deal)), "seed {seed}: a deal that cannot be");
            let mut statistic = 0.0;
            for (deal, &weight) in &weights {
                let expected = drawn.deals.len() as f64 * weight as f64 / total;
                statistic += (times.get(deal).copied().unwrap_or(0) as f64 - expected).powi(2) / expected;
            }
            assert_chi_square(statistic, weights.len() - 1, &format!("seed {seed}, proposal {at}"));

            let chance = total / proposal.frame().to_f64().unwrap();
            let expected = chance * drawn.attempts as f64;
            let deviation = (expected * (1.0 - chance)).sqrt();
            assert!((drawn.deals.len() as f64 - expected).abs() <= 4.0 * deviation, "seed {seed}, proposal {at}");
        }
    }
    assert!((6..12).contains(&crowded), "{crowded} layouts had crowded ranks");
}

#[test]
fn every_vector_path_packs_the_same_deals() {
    for (proposal, generator) in
        itertools::iproduct!(&proposals(&crowded_layout(1, 6, 40, 5)), [Generator::Xoshiro, Generator::ChaCha])
    {
        let on = |level| draw(&**proposal, 6, 2, level, generator).deals;
        assert!(Level::available().into_iter().map(on).all_equal());
    }
}

/// This snapshot never changes: other deals need a stream of their own.
#[test]
fn the_first_deals_of_the_stream_are_pinned() {
    let mut lines = Vec::new();
    for (seats, hands, ranks) in [(3, 60, 13), (7, 40, 5)] {
        let proposal = cheapest_proposal(&crowded_layout(1, seats, hands, ranks)).unwrap();
        let drawn = draw(&*proposal, seats, 2, Level::current(), Generator::Xoshiro);
        lines.push(format!("{} attempts in a frame of {}", drawn.attempts, proposal.frame()));
        lines.extend([0, 1, 600].map(|at| format!("{at}: {:?}", drawn.deals[at])));
    }
    insta::assert_snapshot!("first_packed_deals", lines.join("\n"));
}

#[test]
fn ranges_without_a_deal_leave_the_column_empty_and_count_their_attempts() {
    let mut layout = crowded_layout(1, 2, 1, 13);
    let only_hand = RangeHand { weight: 200, ..layout.ranges[0].1.hands()[0] };
    layout.ranges = vec![(0, Arc::new(HandRange::new([only_hand]))), (1, Arc::new(HandRange::new([only_hand])))];
    let drawn = draw(&GroupedProposal::new(&layout).unwrap(), 2, 1, Level::current(), Generator::Xoshiro);
    assert_eq!((drawn.deals.len(), drawn.attempts), (0, MOST_ATTEMPTS.into()));
    assert!(cheapest_proposal(&layout).is_none());
}

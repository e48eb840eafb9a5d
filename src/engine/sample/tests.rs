//! The dealer is uniform, and deals the same cards on every vector path and in every release of a stream.

use itertools::Itertools;
use num_traits::ToPrimitive;

use super::FIRST_STREAM;
use super::dealer::{DealStyle, Dealer};
use super::generator::RandomWords;
use crate::base::vector::{Column, Level, ROWS};
use crate::cards::{CardSet, Deck, Suited};
use crate::expr::columns::DealColumns;
use crate::expr::graph::Layout;
use crate::scenario::Generator;

const STYLES: [DealStyle; 2] = [DealStyle::ByCard, DealStyle::BySeat];
const GENERATORS: [Generator; 2] = [Generator::Xoshiro, Generator::ChaCha];

/// The cards of `deck` that are not `known`, dealt to `zones`.
fn layout(deck: &Deck, known: &str, zones: &[usize]) -> Layout {
    let free = deck.cards() - deck.take(known, CardSet::EMPTY).unwrap();
    let undealt = Some(free.len() - zones.iter().sum::<usize>()).filter(|&undealt| undealt > 0);
    Layout::new(free, zones.iter().copied().chain(undealt).collect())
}

fn real_layouts() -> Vec<Layout> {
    let named = |name| Deck::named(name).unwrap();
    vec![
        layout(&named("preference"), "", &[10, 10, 10, 2]),
        layout(&named("bridge"), "", &[13, 13, 13, 13]),
        layout(&named("short"), "", &[2, 2, 5]),
        layout(&named("poker"), "As Ah 2s 2c 3c 7d", &[2, 2, 1]),
        layout(&Deck::Suited(Suited { copies: 6, ..Suited::poker() }), "As As Td", &[2, 2, 3]),
        layout(&Deck::with_kinds(vec![("land".into(), 200), ("spell".into(), 312)]).unwrap(), "", &[7, 3]),
    ]
}

/// The first `count` deals of a chunk, each with the cards of every place.
fn deals(layout: &Layout, style: DealStyle, level: Level, generator: Generator, count: usize) -> Vec<Vec<CardSet>> {
    let (dealer, planes) = (Dealer::with_style(layout, style), layout.free.planes());
    let (mut words, mut scratch) = (RandomWords::new(generator, 1, 0), dealer.scratch());
    let (mut cards, mut live) = (vec![Column::filled(0); planes * layout.stored().len()], Column::filled(0));
    let mut deals = Vec::new();
    while deals.len() < count {
        dealer.deal(level, &mut words, &mut scratch, DealColumns { cards: &mut cards, live: &mut live });
        for row in (0..ROWS).filter(|&row| live[row] == 1) {
            let place = |columns: &[Box<Column<u16>>]| CardSet::from_planes(columns.iter().map(|column| column[row]));
            let mut deal = cards.chunks(planes).map(place).collect_vec();
            deal.push(layout.free - deal.iter().copied().collect());
            // With these sizes, places that overlapped or took a known card would leave too many for the last.
            assert!(deal.iter().map(|place| place.len()).eq(layout.sizes.iter().copied()));
            deals.push(deal);
        }
    }
    deals.truncate(count);
    deals
}

/// Fails a true chi-square about once in 15,000 times, be it too large or too small (Wilson and Hilferty).
pub fn assert_chi_square(statistic: f64, freedom: usize, what: &str) {
    let variance = 2.0 / (9.0 * freedom as f64);
    let deviations = ((statistic / freedom as f64).cbrt() - (1.0 - variance)) / variance.sqrt();
    assert!(deviations.abs() < 4.0, "{what}: {statistic} on {freedom} degrees of freedom");
}

#[test]
fn every_deal_of_a_toy_deck_is_equally_likely() {
    const EXPECTED: usize = 100;
    let toy = Deck::Suited(Suited { ranks: Suited::poker().ranks[..2].to_vec(), ..Suited::poker() });
    let one_card = toy.list(toy.cards().iter().nth(3).unwrap().into());
    let layouts = [layout(&toy, "", &[3, 2, 2, 1]), layout(&toy, &one_card, &[2, 1, 2])];
    for (layout, style, generator) in itertools::iproduct!(&layouts, STYLES, GENERATORS) {
        let all = layout.deals().to_usize().unwrap();
        let times = deals(layout, style, Level::current(), generator, all * EXPECTED).into_iter().counts();
        assert_eq!(times.len(), all);
        let squares: usize = times.values().map(|seen| seen.abs_diff(EXPECTED).pow(2)).sum();
        assert_chi_square(squares as f64 / EXPECTED as f64, all - 1, &format!("{style:?}, {generator:?}"));
    }
}

#[test]
fn every_card_of_a_real_deck_goes_to_each_zone_in_proportion() {
    const DEALS: usize = 40_000;
    for (layout, style) in real_layouts().iter().cartesian_product(STYLES) {
        let (cards, stored) = (layout.free.len(), layout.stored().len());
        let mut times = vec![vec![0; stored]; layout.free.iter().last().unwrap().index() + 1];
        for deal in deals(layout, style, Level::current(), Generator::Xoshiro, DEALS) {
            for (place, held) in deal[..stored].iter().enumerate() {
                held.iter().for_each(|card| times[card.index()][place] += 1);
            }
        }
        let mut statistic = 0.0;
        for seen in layout.free.iter().map(|card| &times[card.index()]) {
            let last = DEALS - seen.iter().sum::<usize>();
            for (&seen, size) in seen.iter().chain([&last]).zip(&layout.sizes) {
                let expected = (DEALS * size) as f64 / cards as f64;
                statistic += (seen as f64 - expected).powi(2) / expected;
            }
        }
        // Cards are dealt without replacement, which makes the sum n / (n - 1) times a chi-square.
        let statistic = statistic * (cards - 1) as f64 / cards as f64;
        assert_chi_square(statistic, (cards - 1) * stored, &format!("{style:?}, {:?}", layout.sizes));
    }
}

#[test]
fn every_vector_path_deals_the_same_cards() {
    for (layout, style, generator) in itertools::iproduct!(&real_layouts(), STYLES, GENERATORS) {
        let on = |level| deals(layout, style, level, generator, 3 * ROWS);
        assert!(Level::available().into_iter().map(on).all_equal(), "{style:?}, {generator:?}, {:?}", layout.sizes);
    }
}

/// This snapshot never changes: other deals need a stream of their own.
#[test]
fn the_first_deals_of_the_stream_are_pinned() {
    let mut lines = vec![format!("stream {FIRST_STREAM}")];
    for (name, known, zones) in [("preference", "", &[10, 10, 10, 2][..]), ("poker", "Ah Kh", &[2, 5])] {
        let deck = Deck::named(name).unwrap();
        for (style, generator) in STYLES.into_iter().cartesian_product(GENERATORS) {
            let deals = deals(&layout(&deck, known, zones), style, Level::current(), generator, 1000);
            for at in [0, 1, 999] {
                let hands = deals[at][..zones.len()].iter().map(|&hand| deck.list(hand)).join(" | ");
                lines.push(format!("{name} {style:?} {generator:?} {at}: {hands}"));
            }
        }
    }
    insta::assert_snapshot!("first_deals", lines.join("\n"));
}

#[test]
fn the_largest_deck_is_dealt_evenly_and_without_waste() {
    const PARTS: usize = 64;
    let deck = Deck::with_kinds(vec![("card".into(), 4096)]).unwrap();
    for (style, size) in [(DealStyle::ByCard, 2000), (DealStyle::BySeat, 150)] {
        let mut seen = [0usize; PARTS];
        let dealt = deals(&layout(&deck, "", &[size, 7]), style, Level::current(), Generator::Xoshiro, ROWS);
        dealt.iter().flat_map(|deal| deal[1].iter()).for_each(|slot| seen[slot.index() * PARTS / 4096] += 1);
        let expected = 7 * ROWS / PARTS;
        let squares: usize = seen.iter().map(|seen| seen.abs_diff(expected).pow(2)).sum();
        assert_chi_square(squares as f64 / expected as f64, PARTS - 1, &format!("{style:?}"));
    }
}

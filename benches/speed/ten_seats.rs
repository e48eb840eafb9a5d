//! Frequency tables of a sampled hold'em showdown among ten seats, beside a plain loop around `pokers`.

use dealodds::Method;
use itertools::Itertools;
use pokers::Hand;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::harness::{Row, check_mean, moments, one_thread, race, rates, run};

pub const ROWS: &[Row] = &[
    ("ten seats, the number of winners", || {
        row("count(seat in seats: value(seat) == best)", |values| values.iter().max_set().len() as f64)
    }),
    ("ten seats, the hands that beat the first", || {
        row("count(seat in seats: value(seat) > value(p0))", |values| {
            values.iter().filter(|&&value| value > values[0]).count() as f64
        })
    }),
];

const SEATS: usize = 10;

/// `key` and `outcome` are one number, for dealodds and for the loop.
fn row(key: &str, outcome: fn(&[u16; SEATS]) -> f64) -> String {
    let seats = (0..SEATS).map(|seat| format!("p{seat}")).collect_vec();
    let deal = seats.iter().map(|seat| format!("{seat} = 2")).join(", ");
    let key = key.replace("seats", &format!("[{}]", seats.join(", ")));
    let values = seats.iter().map(|seat| format!("value({seat})")).join(", ");
    let text = format!(
        "deck = 'poker'\ndeal = {{ board = 5, {deal} }}\n\
         let = {{ 'value(seat)' = 'strength(seat + board)', best = 'max({values})' }}\n\
         table = [{{ name = 't', by = {{ key = '{key}' }} }}]"
    );
    let samples = [10_000_000, 1_000_000];
    let (mut ours, mut theirs) = ((0.0, 0.0), 0.0);
    let seconds = race(
        || ours = moments(&run(&text, &one_thread(Method::Sample).samples(samples[0]))),
        || theirs = mean_by_a_loop(samples[1], outcome),
    );
    check_mean(theirs, ours, samples[1]);
    rates("a loop with `pokers`", samples, seconds)
}

fn mean_by_a_loop(samples: u64, outcome: fn(&[u16; SEATS]) -> f64) -> f64 {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut deck: [u8; 52] = std::array::from_fn(|card| card as u8);
    let mut sum = 0.0;
    for _ in 0..samples {
        let (dealt, _) = deck.partial_shuffle(&mut random, 5 + 2 * SEATS);
        let with =
            |hand: Hand, cards: &[u8]| cards.iter().fold(hand, |hand, &card| hand + pokers::CARDS[usize::from(card)]);
        let board = with(Hand::default(), &dealt[..5]);
        let values = std::array::from_fn(|seat| with(board, &dealt[5 + 2 * seat..][..2]).evaluate());
        sum += outcome(&values);
    }
    sum / samples as f64
}

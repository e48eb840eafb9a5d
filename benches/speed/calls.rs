//! The default advice of `bid` on random hands: its time, and its calls beside those of the full analysis.
//!
//! The default is for all three seats. The full analysis, which has another seed, takes one seat of each hand in turn.

use dealodds::Options;
use dealodds::preference::{BidQuestion, Call, Place, SeatValues};
use itertools::Itertools;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::harness::{time, timed};

const HANDS: usize = 200;
const SEATS: [Place; 3] = [Place::First, Place::Second, Place::Third];

fn random_hand(random: &mut Xoshiro256PlusPlus) -> String {
    let mut pack = "789TJQKA".chars().cartesian_product("scdh".chars()).collect_vec();
    pack.sort_by_cached_key(|_| random.next_u64());
    pack[..10].iter().map(|(rank, suit)| format!("{rank}{suit}")).join(" ")
}

/// The worth of a game, and of a misère.
fn bids(values: &SeatValues) -> [f64; 2] {
    [values.auction[0].vists.value, values.misere.map_or(f64::MIN, |misere| misere.vists.value)]
}

/// What the decisions that `quick` leads to lose, by the values of `full`. It is the worst of four: which bid to make,
/// whether to make it over another player's, whether to make it if nobody else bids, and how high to go.
fn cost(quick: &SeatValues, full: &SeatValues) -> f64 {
    let chosen = usize::from(bids(quick)[1] > bids(quick)[0]);
    let (believed, worth) = (bids(quick)[chosen], bids(full)[chosen]);
    let best = bids(full).into_iter().fold(f64::MIN, f64::max);

    let over_a_bid = best.max(0.0) - if believed >= 0.0 { worth } else { 0.0 };
    let is_all_pass_sure = |value: f64| value < 0.0 || full.seat == Place::Third;
    let alone = match full.all_pass.or(quick.all_pass).map(|all_pass| all_pass.vists.value) {
        Some(all_pass) => {
            let at_best = if is_all_pass_sure(best) { best.max(all_pass) } else { best };
            at_best - if quick.call() == Call::Pass { all_pass } else { worth }
        }
        None => 0.0,
    };
    let wins = |values: &SeatValues| values.auction.iter().filter(|bid| bid.vists.value >= 0.0).count();
    let disputed = wins(quick).min(wins(full))..wins(quick).max(wins(full));
    let of_limit = full.auction.iter().take(disputed.end).skip(disputed.start).map(|bid| bid.vists.value.abs());
    of_limit.filter(|_| chosen == 0).fold(over_a_bid.max(alone), f64::max)
}

pub fn run() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let options = || Options::new().threads(2);
    let mut times = Vec::new();
    let mut costs = Vec::new();
    let mut other_calls = 0;
    println!("\n| hand | seat | default | full analysis | cost |\n|---|---|---|---|--:|");
    for number in 0..HANDS {
        let mut question = BidQuestion::new(random_hand(&mut random));
        let (quick, seconds) = timed(|| question.answer(&options()).unwrap());
        times.push(seconds);

        let seat = number % SEATS.len();
        (question.seat, question.play) = (Some(SEATS[seat]), true);
        let full = question.answer(&options().seed(2)).unwrap();
        let (quick, full) = (quick.seats()[seat], full.seats()[0]);
        let cost = cost(quick, full);
        other_calls += usize::from(quick.call() != full.call());
        if cost > 0.0 {
            println!(
                "| {} | {} | {:?} | {:?} | {cost:.1} |",
                question.hand,
                full.seat.name(),
                quick.call(),
                full.call()
            );
            costs.push(cost);
        }
    }

    times.sort_by(f64::total_cmp);
    let quick_hands = times.iter().filter(|&&seconds| seconds < 1.0).count();
    let [median, longest] = [HANDS / 2, HANDS - 1].map(|at| time(times[at]));
    println!(
        "\nOf {HANDS} hands, {quick_hands} take under a second; the median is {median}, and the longest {longest}."
    );
    let (total, worst) = (costs.iter().sum::<f64>(), costs.iter().copied().fold(0.0, f64::max));
    println!("{other_calls} calls differ, and some decision does for {} hands.", costs.len());
    println!("That costs {:.3} vists a hand, and {worst:.1} at worst.", total / HANDS as f64);
    assert!(total / (HANDS as f64) < 0.5, "the default advice is far from that of the full analysis");
}

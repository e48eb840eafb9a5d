//! Generated questions of equity beside `pokers`, to find the kinds in which dealodds is slower.

use std::collections::BTreeMap;

use dealodds::Method;
use itertools::Itertools;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::harness::{numbers, one_thread, run as run_scenario, time, timed};
use crate::holdem::Question;

const QUESTIONS: u64 = 300;
const OMAHA_QUESTIONS: u64 = 30;
const SAMPLES: u64 = 1_000_000;
/// A question is counted if it has no more deals than this, which `pokers` gets through in about a second.
const MOST_DEALS: f64 = 2e8;
/// Below this on both sides, nobody waits for either.
const INSTANT: f64 = 0.005;
/// A question with a lower ratio is measured up to `ROUNDS` times, and the best time of each side counts.
const CLOSE: f64 = 2.0;
const ROUNDS: usize = 3;
/// How far two sampled equities may be apart. Those of `pokers` are not independent, and so stray further than ours.
const TOLERANCE: f64 = 0.01;

const NARROW: [&str; 7] =
    ["QQ+,AK", "TT+,AQ+", "88+,AJs+,KQs", "99+,AJs+", "77+,ATs+,AQo+", "22+", "JTs,T9s,98s,87s,76s"];
const WIDE: [&str; 5] = [
    "22+,A2s+,KTs+,ATo+",
    "55+,A8s+,KJs+,QJs,AJo+,KQo",
    "22+,A2s+,K9s+,Q9s+,J9s+,T8s+,98s,87s,A9o+,KTo+,QTo+,JTo",
    "22+,A2+,K2s+,K7o+,Q5s+,Q8o+,J7s+,J8o+,T7s+,T8o+,96s+,98o,86s+,75s+,65s,54s",
    "random",
];
const WEIGHTED: [&str; 3] = [
    "QQ+,AKs,JJ@50,AKo@50",
    "88+,ATs+,KQs,77@75,66@25,AQo+,AJo@50,KJs@75",
    "22+,A2s+,KTs+,QTs+,JTs,T9s@63,98s@41,AJo+,ATo@87,KQo@92,KJo@18",
];
const OMAHA: [&str; 5] = ["AAxx", "KKxx ds", "JT98", "AKxx ss", "random"];

#[derive(Clone, Copy, Debug)]
enum Hands {
    Known,
    Narrow,
    Wide,
    Weighted,
    Mixed,
}

struct Outcome {
    question: Question,
    /// Of dealodds and of `pokers`, for the same work.
    seconds: [f64; 2],
    /// Whether the answer of `pokers` is not ours, which a third opinion has confirmed.
    differs: bool,
}

impl Outcome {
    fn ratio(&self) -> f64 {
        self.seconds[1] / self.seconds[0]
    }
}

fn shuffled_deck(random: &mut Xoshiro256PlusPlus) -> Vec<String> {
    let mut deck =
        "23456789TJQKA".chars().cartesian_product("shdc".chars()).map(|(a, b)| format!("{a}{b}")).collect_vec();
    deck.shuffle(random);
    deck
}

fn generate(seed: u64) -> Question {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut deck = shuffled_deck(&mut random);
    let board = deck.split_off(deck.len() - [0, 0, 3, 3, 4, 5].choose(&mut random).unwrap()).concat();
    let kinds = [Hands::Known, Hands::Narrow, Hands::Wide, Hands::Weighted];
    let kind = if random.random_bool(0.4) { Hands::Mixed } else { *kinds.choose(&mut random).unwrap() };
    let mut players = Vec::new();
    for _ in 0..*[2, 2, 2, 3, 3, 3, 4, 4, 5, 6, 6, 7, 8, 9].choose(&mut random).unwrap() {
        let own = if let Hands::Mixed = kind { *kinds.choose(&mut random).unwrap() } else { kind };
        let ranges: &[&str] = match own {
            Hands::Known | Hands::Mixed => &[],
            Hands::Narrow => &NARROW,
            Hands::Wide => &WIDE,
            Hands::Weighted => &WEIGHTED,
        };
        players.push(
            ranges
                .choose(&mut random)
                .map_or_else(|| deck.split_off(deck.len() - 2).concat(), |&range| range.to_owned()),
        );
    }
    Question { players, board }
}

fn is_countable(question: &Question) -> bool {
    let to_come = 5 - question.board.len() / 2;
    let left = 52 - question.board.len() / 2 - 2 * question.players.len();
    let boards: f64 = (0..to_come).map(|card| (left - card) as f64 / (card + 1) as f64).product();
    boards * question.ranges().iter().map(|range| range.hands.len() as f64).product::<f64>() <= MOST_DEALS
}

/// `None` if the ranges have no deal, or `pokers` finds none.
fn measure(question: &Question, method: Method) -> Option<Outcome> {
    let (ours, our_seconds) = timed(|| question.ours(None, &one_thread(method).samples(SAMPLES)));
    let ours = ours.inspect_err(|error| eprintln!("left out: {question}: {error}")).ok()?;
    let (theirs, their_seconds, tolerance) = if method == Method::Exact {
        let (equities, seconds) = timed(|| question.counted_by_pokers());
        (equities, seconds, 1e-9)
    } else {
        let (results, seconds) = timed(|| question.sampled_by_pokers(SAMPLES));
        let results = results?;
        (results.equities, seconds * SAMPLES as f64 / results.eval_count as f64, TOLERANCE)
    };
    let differs = ours.iter().zip(&theirs).any(|(a, b)| (a - b).abs() > tolerance);
    if differs {
        question.check_by_a_loop(&ours);
    }
    Some(Outcome { question: question.clone(), seconds: [our_seconds, their_seconds], differs })
}

pub fn run() {
    let mut kinds = BTreeMap::<String, Vec<Outcome>>::new();
    for question in (0..QUESTIONS).map(generate) {
        let method = if is_countable(&question) { Method::Exact } else { Method::Sample };
        let Some(mut outcome) = measure(&question, method) else { continue };
        // The machine may have been busy, and the worst ratio is the likeliest to show it.
        for _ in 1..ROUNDS {
            if let Some(again) = (outcome.ratio() < CLOSE).then(|| measure(&question, method)).flatten() {
                outcome.seconds = [0, 1].map(|side| outcome.seconds[side].min(again.seconds[side]));
            }
        }
        let manner = if method == Method::Exact { "exact" } else { "sampled" };
        let kind = match question.players.len() {
            _ if outcome.seconds.iter().all(|&seconds| seconds < INSTANT) => {
                format!("{manner}, under 5 ms on both sides")
            }
            players if outcome.differs => format!("{manner}, {players} players, where `pokers` is off"),
            2 => format!("{manner}, 2 players"),
            3..=4 => format!("{manner}, 3 or 4 players"),
            5..=6 => format!("{manner}, 5 or 6 players"),
            _ => format!("{manner}, 7 to 9 players"),
        };
        kinds.entry(kind).or_default().push(outcome);
    }

    println!("\n| questions | how many | lost | worst ratio | median ratio |\n|---|--:|--:|--:|--:|");
    for (kind, outcomes) in &mut kinds {
        outcomes.sort_by(|a, b| a.ratio().total_cmp(&b.ratio()));
        let lost = outcomes.iter().filter(|outcome| outcome.ratio() < 1.0).count();
        let [worst, median] = [0, outcomes.len() / 2].map(|at| outcomes[at].ratio());
        println!("| {kind} | {} | {lost} | {worst:.2}× | {median:.2}× |", outcomes.len());
    }
    for (kind, outcomes) in &kinds {
        for Outcome { question, seconds, .. } in
            outcomes.iter().filter(|own| own.ratio() < 1.0 && own.seconds[0] >= INSTANT)
        {
            println!("lost, {kind}: {} against {}: {question}", time(seconds[0]), time(seconds[1]));
        }
    }
    omaha();
}

/// `pokers` has no Omaha, so these are timed alone.
fn omaha() {
    let mut rates = Vec::new();
    for seed in 0..OMAHA_QUESTIONS {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let board = shuffled_deck(&mut random)[..*[0, 3, 4].choose(&mut random).unwrap()].concat();
        let seats = random.random_range(2..=5);
        let mut text = format!("deck = 'poker'\ndeal.board = {{ known = '{board}', size = 5 }}\n");
        for (at, range) in OMAHA.sample(&mut random, seats).enumerate() {
            text += &format!("deal.p{at} = {{ range = '{range}', size = 4 }}\n");
        }
        let hands = |first: usize| (0..seats).map(|at| format!("omaha(p{}, board)", (first + at) % seats)).join(", ");
        let values = (0..seats).map(|player| format!("E(share({}))", hands(player))).collect_vec();
        text += &format!("table = [{{ name = 't', values = {values:?} }}]");

        let (table, seconds) = timed(|| run_scenario(&text, &one_thread(Method::Sample).samples(SAMPLES / 10)));
        assert!((numbers(&table, "value").iter().sum::<f64>() - 1.0).abs() < 1e-9, "the shares make one pot");
        rates.push((SAMPLES / 10) as f64 / seconds / 1e6);
    }
    rates.sort_by(f64::total_cmp);
    println!(
        "Omaha ranges, sampled: at worst {:.2} M/s, and {:.2} M/s in the median",
        rates[0],
        rates[rates.len() / 2]
    );
}

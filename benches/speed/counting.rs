//! The exact methods.

use dealodds::{Method, Scenario};
use pokers::Hand;

use crate::dealer;
use crate::harness::{Row, best_time, check_mean, column, moments, one_thread, peak_memory, race, run, time, times};

pub const ROWS: &[Row] = &[
    ("exact clean-game table", clean_games),
    ("exact seven-card categories", seven_cards),
    ("exact no-trump question", no_trump),
    ("all 24 special deals, three tables each", special_deals),
];

fn clean_games() -> String {
    let text = "deck = 'preference'\ndeal.hand = 10\ntable = [{ name = 't', by = { tricks = \"weight(hand, 'practical')\" } }]";
    let count =
        |method| move || assert_eq!(column(&run(text, &one_thread(method)), "count")[8..], ["365998", "59264", "4864"]);
    times("`--method enumerate`", race(count(Method::Exact), count(Method::Enumerate)))
}

/// Straight flushes include the royal ones.
const SEVEN_CARDS: [u64; 9] =
    [23_294_460, 58_627_800, 31_433_400, 6_461_620, 6_180_020, 4_047_644, 3_473_184, 224_848, 41_584];

fn seven_cards() -> String {
    let ours = || {
        let table = run(
            "deck = 'poker'\ndeal.hand = 7\ntable = [{ name = 't', by = 'category(hand)' }]",
            &one_thread(Method::Exact),
        );
        let mut counts: Vec<u64> = column(&table, "count").iter().map(|count| count.parse().unwrap()).collect();
        counts[8] += counts[9];
        assert_eq!(counts[..9], SEVEN_CARDS);
    };
    let theirs = || {
        let mut counts = [0; 16];
        macro_rules! deal {
            ($hand:expr, $from:expr,) => { counts[usize::from($hand.evaluate() >> 12)] += 1 };
            ($hand:expr, $from:expr, $card:ident $($later:ident)*) => {
                for $card in $from..52 {
                    let hand = $hand + pokers::CARDS[$card];
                    deal!(hand, $card + 1, $($later)*);
                }
            };
        }
        deal!(Hand::default(), 0, a b c d e f g);
        assert_eq!(counts[1..10], SEVEN_CARDS);
    };
    times("a full loop with `pokers`", race(ours, theirs))
}

fn no_trump() -> String {
    let count = || run(dealer::SCENARIO, &one_thread(Method::Exact));
    let (exact, Some((accepted, _))) = (moments(&count()), dealer::million()) else {
        return dealer::MISSING.to_owned();
    };
    let ours = || assert_eq!(column(&count(), "count")[0], "306901671481351044");
    times("`dealer`, a million deals", race(ours, || check_mean(dealer::million().unwrap().1, exact, accepted)))
}

fn special_deals() -> String {
    let scenario =
        Scenario::load(concat!(env!("CARGO_MANIFEST_DIR"), "/scenarios/preference/special_deals.toml")).unwrap();
    peak_memory();
    let seconds = best_time(&mut || {
        let tables = dealodds::run(&scenario, &one_thread(Method::Exact)).unwrap();
        assert_eq!(column(&tables[0], "count")[0], "106536801186816");
    });
    format!("{}, {} | | |", time(seconds), peak_memory())
}

//! Questions that can be meant in two ways, and the hints for words that are not ours.

use itertools::Itertools;

use crate::support::{Folder, Outcome, ask};

const BURN: &str =
    "{ cards = { bolt = 4, shock = 2, ring = 1, crypt = 1, land = 52 }, groups = { rocks = ['ring', 'crypt'] } }";

/// What the help of a refusal puts in backticks.
fn offers(refusal: Outcome) -> Vec<String> {
    let refusal = refusal.exits(2);
    let (_, help) = refusal.messages.split_once("help:").unwrap();
    help.split('`').skip(1).step_by(2).map(str::to_owned).collect()
}

fn chance(deck: &str, condition: &str) -> Outcome {
    ask("--deal hand=7 --deal top=1", &["--deck", deck, &format!("P({condition})")])
}

fn fraction(answer: Outcome) -> String {
    answer.csv().pick("numerator denominator").remove(0).replace(' ', "/")
}

#[test]
fn a_card_with_copies_in_a_hand_is_refused_and_each_offer_answers() {
    // 1 - C(56, 7) / C(60, 7), and C(56, 3) / C(60, 7).
    let refusal = chance(BURN, "bolt in hand").says("`bolt in hand` is ambiguous");
    let offered = offers(refusal);
    assert_eq!(offered, ["has(hand, bolt)", "has_all(hand, bolt)"]);
    assert_eq!(offered.iter().map(|offer| fraction(chance(BURN, offer))).collect_vec(), ["38962/97527", "7/97527"]);
}

#[test]
fn every_way_to_ask_for_one_or_all_is_refused_with_offers_that_mean_what_they_say() {
    let shoe = "{ copies = 2, jokers = 2 }";
    let questions: [(&str, &str, &[&str]); 10] = [
        (BURN, "cards('bolt') not in hand + top", &["len((hand + top) & bolt) == 0", "len((hand + top) & bolt) < 4"]),
        (BURN, "rocks in hand", &["len(hand & rocks) > 0", "len(hand & rocks) == 2"]),
        (
            BURN,
            "bolt + ring in hand",
            &[
                "len(hand & (bolt + ring)) > 0",
                "len(hand & (bolt + ring)) == 5",
                "len(hand & bolt) > 0 and ring in hand",
            ],
        ),
        (BURN, "top == bolt", &["top in bolt"]),
        (BURN, "shock != top", &["top not in shock"]),
        (BURN, "top in [bolt, ring]", &["top in bolt + ring"]),
        (shoe, "cards('As') in hand", &["len(hand & cards('As')) > 0", "len(hand & cards('As')) == 2"]),
        (shoe, "jokers in hand", &["len(hand & jokers) > 0", "len(hand & jokers) == 2"]),
        (shoe, "top == cards('As')", &["top in cards('As')"]),
        ("{ jokers = 2 }", "jokers in hand", &["len(hand & jokers) > 0", "len(hand & jokers) == 2"]),
    ];
    for (deck, question, meanings) in questions {
        let offered = offers(chance(deck, question).says("is ambiguous"));
        assert_eq!(offered.len(), meanings.len(), "{question}");
        for (offer, meaning) in offered.iter().zip(meanings) {
            assert_eq!(fraction(chance(deck, offer)), fraction(chance(deck, meaning)), "{offer}");
        }
    }
    let chosen = ["--deck", BURN, "--deal", "hand=7", "--deal", "card={ choose = '[bolt, shock]' }", "P(card in hand)"];
    ask("", &chosen).exits(2).says("is ambiguous");
    for hidden in ["any(c in [bolt, shock]: c in hand)", "(if top in land then bolt else ring) in hand"] {
        chance(BURN, hidden).exits(2).says("is ambiguous");
    }
}

#[test]
fn a_card_is_never_equal_to_several_and_the_offer_asks_for_one_of_them() {
    // Each question has `?` in the place of its comparison.
    let questions = [
        (BURN, "any(c in hand: ?)", "c == bolt", "has(hand, bolt)"),
        (BURN, "any(c in hand: ?)", "c in [bolt, shock]", "has(hand, bolt + shock)"),
        (BURN, "count(c in hand: ?) == 7", "rocks != c", "not has(hand, rocks)"),
        (BURN, "any(c in hand & bolt where ?: true)", "c == bolt", "has(hand, bolt)"),
        (BURN, "count(c in deck: ?) == 4", "c == bolt", "true"),
        (BURN, "?", "top == ring + crypt", "top in rocks"),
        ("poker", "?", "top == aces", "top in aces"),
        ("poker", "?", "top == cards('As Ks')", "top in cards('As Ks')"),
        ("poker", "?", "top not in [aces, kings]", "top not in aces + kings"),
        ("poker", "?", "aces in [top]", "top in aces"),
        ("poker", "any(c in hand: ?)", "c == spades", "has(hand, spades)"),
        ("poker", "any(s in [spades, hearts]: ?)", "top == s", "top in spades + hearts"),
    ];
    for (deck, question, comparison, meaning) in questions {
        let offered = offers(chance(deck, &question.replace('?', comparison)).says(comparison));
        let answer = chance(deck, &question.replace('?', &offered[0]));
        assert_eq!(fraction(answer), fraction(chance(deck, meaning)), "{comparison}");
    }
    let through_function = ["--let", "is_ace(card)=card == aces", "P(any(c in hand: is_ace(c)))"];
    ask("--deck poker --deal hand=5", &through_function).exits(2).says("`has(card, aces)`");
}

#[test]
fn a_fold_over_sets_may_compare_them() {
    let questions = [
        ("poker", "any(s in suits: s == spades and top in s)", "1/4"),
        ("poker", "any(r in ranks: r in [aces, kings] and top in r)", "2/13"),
        ("poker", "any(c in top: c == cards('As'))", "1/52"),
        ("poker", "any(part in subsets(top + cards('As')): part == cards('As Ks'))", "1/52"),
        (BURN, "any(n in names(deck): cards(n) == bolt and has(top, n))", "1/15"),
        (BURN, "any(c in top: any(kind in [ring, bolt]: kind == bolt and c in kind))", "1/15"),
    ];
    for (deck, question, answer) in questions {
        assert_eq!(fraction(chance(deck, question)), answer, "{question}");
    }
}

#[test]
fn an_omaha_item_in_a_zone_of_any_size_is_refused_with_readings_that_work() {
    let zone = |range: &str, size: &str| {
        ask("--deck poker --deal", &[&format!("h={{ range = '{range}', size = {size} }}"), "deals()"])
    };
    let items =
        [("AxKxQxJx", "2", 2), ("AxKxQJ", "2", 3), ("AxKxQJ", "6", 3), ("AsKsQsJx", "2", 2), ("AxKxQJ r", "4", 1)];
    for (item, size, count) in items {
        let messages = zone(item, size).exits(2).says("in different ways").messages;
        assert_eq!(messages.contains("`size = 4`"), size == "2", "{item}");
        let help = messages.split_once("help:").unwrap().1.lines().next().unwrap();
        let readings = help.split("; or ").collect_vec();
        let ranges = readings.iter().map(|reading| reading.split('`').nth(1).unwrap());
        assert_eq!(ranges.clone().unique().count(), count, "{help}");
        for (range, reading) in ranges.zip(&readings) {
            zone(range, reading.split_once("in a hand of ").map_or(size, |(_, own)| own)).exits(0);
        }
    }
    assert!(!zone("AKQJT987", "2").exits(2).messages.contains("size = 8"));
}

#[test]
fn in_with_one_reading_is_answered() {
    let questions = [
        ("ring in hand", "7/60"),
        ("cards(['ring', 'crypt']) in hand", "7/590"),
        ("top in bolt", "1/15"),
        ("hand & bolt == bolt", "7/97527"),
        ("all(c in bolt: c in hand)", "7/97527"),
        ("bolt in bolt + shock", "1/1"),
    ];
    for (question, answer) in questions {
        assert_eq!(fraction(chance(BURN, question)), answer, "{question}");
    }
    assert_eq!(fraction(chance("poker", "aces in hand")), "1/7735");
    assert_eq!(fraction(chance("{ copies = 2 }", "spades in suit(top)")), "1/4");
    let known = ["--deck", BURN, "--deal", "held=shock shock", "--deal", "kept={ size = 1, from = 'held' }"];
    assert_eq!(fraction(ask("", &[&known[..], &["P(held in kept)"]].concat())), "0/1");
}

#[test]
fn a_range_with_two_readings_is_refused_and_each_offer_is_a_range() {
    let equity = |range: &str, flags: &str| {
        let words = format!("equity --format csv --board 2c3d9h4s5s --method sample --samples 100 {flags} random");
        Outcome::of(Folder::new().command(&words).arg(range))
    };
    let doubtful =
        [("76s+", ""), ("AxKxQJ", "--game omaha"), ("AsKsQsJx", "--game omaha"), ("AKxQJ", "--game omaha_hilo")];
    for (range, flags) in doubtful {
        let offered = offers(equity(range, flags).says("in different ways"));
        let ranges = offered.iter().filter(|offer| *offer != "x").collect_vec();
        assert!(ranges.len() >= 2, "{range}");
        for offer in ranges {
            equity(offer, flags).exits(0);
        }
    }
}

#[test]
fn rank_in_a_deck_of_another_order_is_refused_and_the_offer_follows_that_order() {
    let value = |ranks: &str, value: &str| {
        let deck = format!("{{ ranks = '{ranks}' }}");
        ask("--deal ten=Th --deal two=KhTs --deal one=1", &["--deck", &deck, value])
    };
    let orders = [("9 J Q K T A", "5"), ("A T K Q J 9", "5"), ("A 2 3 T K", "4")];
    for (ranks, place_of_ten) in orders {
        let offered = offers(value(ranks, "rank(ten)").says("`rank` is ambiguous"));
        assert_eq!(value(ranks, &offered[0]).csv().pick("value"), [place_of_ten], "{ranks}");
        assert_eq!(value(&offered[1], "rank(ten)").csv().pick("value"), ["10"], "{ranks}");
    }

    let pinochle = |text: &str| value("9 J Q K T A", text);
    assert_eq!(pinochle(&offers(pinochle("rank(two)"))[0]).csv().pick("value"), ["5"]);
    let of_nines = offers(pinochle("E(rank((one + ten) & nines))")).remove(0);
    assert_eq!(fraction(pinochle(&format!("E({of_nines})"))), "4/21");
    assert_eq!(pinochle("hcp(two)").csv().pick("value"), ["3"]);
    assert_eq!(value("A K Q J T 9", "rank(two)").csv().pick("value"), ["13"]);
}

#[test]
fn a_hint_is_right_or_there_is_none() {
    let refusal = |value: &str| ask("--deck bridge --deal hand=13", &[value]).exits(2);
    let hints = [
        ("E(lenght(hand))", "did you mean `len`?"),
        ("E(length(hand))", "did you mean `len`?"),
        ("prob(true)", "did you mean `P`?"),
        ("P(has_any(hand, aces))", "did you mean `has`?"),
        ("P(contains(hand, aces))", "or `has_all(hand, cards)` for all"),
        ("suit_lengths(hand)", "did you mean `lengths`?"),
        ("percentile(hcp(hand), 1)", "`quantile(x, 0.95)` for the 95th"),
        ("ln(2)", "`log`"),
        ("median(hcp(hand))", "write `quantile(x, 0.5)`"),
        ("P(shape(hand) == '4-4-1-4')", "did you mean `4-4-4-1`?"),
        ("P(category(hand) == 'trips')", "did you mean `three_of_a_kind`?"),
    ];
    for (value, hint) in hints {
        refusal(value).says(hint);
    }
    for value in [
        "sort(hand)",
        "distribution(hand)",
        "unique(hand)",
        "round_down(-1.5)",
        "mode(hand)",
        "last(hand)",
        "suited(hand)",
        "P(category(hand) == 'Carré')",
        "P(shape(hand) == '5-3-3-3')",
        "E(len(land))",
    ] {
        assert!(!refusal(value).messages.contains("did you mean"), "{value}");
    }
}

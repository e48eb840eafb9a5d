//! Each way to write a range gives its hands, a warning or a refusal.

use itertools::Itertools;

use super::error::RangeWarning;
use super::*;
use crate::base::error::Result;
use crate::cards::{CardSet, Deck, HandRange, Suited};

fn parse(text: &str) -> Result<HandRange> {
    Ok(ReadRange::parse(text, &Deck::Suited(Suited::poker()), 2)?.range)
}

#[test]
fn each_form_has_its_number_of_hands() {
    let sizes = [
        ("AA", 6),
        ("AKs", 4),
        ("AKo", 12),
        ("AK", 16),
        ("AhKd", 1),
        ("A♡K♢", 1),
        ("random", 1326),
        ("100%", 1326),
        ("0.1%", 6),
        ("TT+", 30),
        ("ATs+", 16),
        ("AK+", 16),
        ("75s+", 8),
        ("Ax", 198),
        ("A*", 198),
        ("xa", 198),
        ("Axs", 48),
        ("Axo", 150),
        ("Ahx", 51),
        ("Ax, Kx", 380),
    ];
    for (text, hands) in sizes {
        assert_eq!(parse(text).unwrap().hands().len(), hands, "{text}");
    }
}

#[test]
fn spellings_of_one_range_are_equal() {
    let pairs = [
        ("22-55", "55 44,33 , 22"),
        ("55 - 22", "22-55"),
        ("A5s-A2s", "a2S-a5s"),
        ("A2s-A5s", "A5s A4s A3s A2s"),
        ("JTs-76s", "J10s,109s,98s,87s,76s"),
        ("KTo+", "KQo KJo TKo"),
        ("AA, QQ+, AhAs", "QQ+"),
        ("AA, AKs:0.25", "AA [25%]AKs[/25%]"),
        ("AA, AKs@25, KK:0", "AA,[25]AKs[/25]"),
        ("QQ+, AA:0.5", "QQ, KK, AA@50"),
        ("3%", "88+"),
    ];
    for (a, b) in pairs {
        assert_eq!(parse(a).unwrap(), parse(b).unwrap(), "{a}");
    }
}

#[test]
fn weights_are_scaled_to_whole_numbers() {
    assert_eq!(distinct_weights("KK, QQ:0.7"), [7, 10]);
}

#[test]
fn nothing_else_is_a_range() {
    let texts = [
        "",
        "A",
        "AAs",
        "AKx",
        "AKQ",
        "AKh",
        "AhAh",
        "AhKdQc",
        "AK++",
        "AK-",
        "22-AK",
        "AKs-AQo",
        "AKs-T8s",
        "AA-A2",
        "AA:2",
        "AA@150",
        "AA:",
        "AA:-1",
        "101%",
        "[25%]AA",
        "AA[/25%]",
        "[25%]AA[/50%]",
        "[25%]AA:0.5[/25%]",
        "AA:0",
        "AA;KK",
        "A.K",
        "AA:0.5:0.5",
        "any",
    ];
    for text in texts {
        assert!(parse(text).is_err(), "{text}");
    }
    assert!(ReadRange::parse("22+", &Deck::Suited(Suited::short()), 2).is_err());
}

fn warnings(text: &str) -> Vec<RangeWarning> {
    ReadRange::parse(text, &Deck::Suited(Suited::poker()), 2).unwrap().warnings
}

fn distinct_weights(text: &str) -> Vec<u64> {
    parse(text).unwrap().hands().iter().map(|hand| hand.weight).sorted().dedup().collect()
}

#[test]
fn a_comma_that_may_be_a_decimal_one_is_refused() {
    let texts = [
        "AA:0,25, KK",
        "AA:0,25,KK",
        "AA : 0,5",
        "AA:,5",
        "AA:1,0",
        "AA:1,5",
        "AA:0,22",
        "AA:12,5%",
        "AA@12,5",
        "AA@33,33",
        "AA:2,5e-1",
        "[50,5]AA[/50,5]",
        "[50,5%]AA[/50,5%]",
        "2,5%",
        "22,5%",
        "22,5%:0.5",
    ];
    for text in texts {
        let error = parse(text).unwrap_err();
        assert!(matches!(error.cause(), Some(RangeError::DecimalComma(_))), "{text}: {error}");
    }
}

#[test]
fn a_comma_that_can_only_separate_hands_does() {
    let texts = [
        "AA:1,22",
        "AA:0.5,22",
        "AA@100,22",
        "AA@50%,22",
        "AA@50,22+",
        "AA@50,76s",
        "AA:0,22-55",
        "AA:0,22:0.5",
        "AA:0, 22",
        "[50]33,22[/50],44",
        "A2,5%",
        ",22",
    ];
    for text in texts {
        assert_eq!(parse(text).unwrap(), parse(&text.replace(',', " ")).unwrap(), "{text}");
    }
}

/// What the refusal of an item offers in its place.
fn offers(text: &str, deck: Suited, size: usize) -> Vec<String> {
    let error = ReadRange::parse(text, &Deck::Suited(deck), size).err().unwrap();
    assert!(matches!(error.cause(), Some(RangeError::TwoReadings(_))), "{text}: {error}");
    let message = error.to_string();
    let quoted = message.split_once("help:").unwrap().1.split('`').skip(1).step_by(2);
    quoted.filter(|offer| *offer != "x").map(str::to_owned).collect()
}

#[test]
fn a_connector_with_a_plus_is_refused_with_both_readings() {
    let connectors = [
        ("76s+", [("76s", 4), ("AKs-76s", 32)]),
        ("109o+:0.5", [("T9o:0.5", 12), ("AKo-T9o:0.5", 60)]),
        ("qk+", [("KQ", 16), ("AK-KQ", 32)]),
    ];
    for (text, readings) in connectors {
        assert_eq!(offers(text, Suited::poker(), 2), readings.map(|(offer, _)| offer));
        assert!(readings.iter().all(|&(offer, hands)| parse(offer).unwrap().hands().len() == hands), "{text}");
    }
}

#[test]
fn the_offered_line_ends_within_the_deck() {
    let mut no_aces = Suited::poker();
    no_aces.ranks.pop();
    assert_eq!(offers("76s+", no_aces, 2), ["76s", "KQs-76s"]);
}

#[test]
fn an_x_that_may_be_a_suit_is_refused_with_each_reading() {
    let items: [(&str, &[(&str, usize)]); 6] = [
        ("AxKxQJ", &[("AKQJ", 4), ("AsKsQJ, AhKhQJ, AdKdQJ, AcKcQJ", 4), ("AKQJxx", 6)]),
        ("AxAxKK ds@50", &[("AAKK ds@50", 4), ("AAKKxx ds@50", 6)]),
        ("AsKsQxJx", &[("AsKsQJ", 4), ("AsKsQhJh, AsKsQdJd, AsKsQcJc", 4), ("AsKsQJxx", 6)]),
        ("AsKsQsJx", &[("AsKsQsJ", 4), ("AsKsQsJ*", 5)]),
        ("AKxQJ", &[("AKQJ", 4), ("AKQJx", 5)]),
        ("AxKx", &[("AKxx", 4), ("AsKsxx, AhKhxx, AdKdxx, AcKcxx", 4)]),
    ];
    for (text, readings) in items {
        assert_eq!(offers(text, Suited::poker(), 4), readings.iter().map(|(offer, _)| *offer).collect_vec());
        for &(offer, size) in readings {
            assert!(omaha(offer, size).is_ok(), "{offer}");
        }
    }
    assert_eq!(offers("AxKxQJ", Suited::poker(), 6)[0], "AKQJ");
    for (text, size) in [("AsKsQx", 4), ("AKQx", 4), ("A*K*", 4), ("AKxQJ", 5), ("AsKsQxx", 5)] {
        assert!(omaha(text, size).is_ok(), "{text}");
    }
}

#[test]
fn two_weights_for_one_hand_give_one_warning() {
    let two = RangeWarning::TwoWeights { earlier: "QQ+".into(), later: "AA:0.5".into() };
    assert_eq!(warnings("QQ+, AA:0.5"), [two]);
    assert_eq!(warnings("QQ+, AA:0, [50]KK[/50]"), [RangeWarning::ManyWeights { items: 2, later: "AA:0".into() }]);
    assert_eq!(warnings("QQ+, AA, JJ:0.5, JJ@50"), []);
}

#[test]
fn sixteen_decimals_are_exact() {
    assert_eq!(distinct_weights("KK, QQ:0.1234567891"), [1_234_567_891, 10_000_000_000]);
    let text = "22+, A2+:0.3333333333333333";
    assert_eq!(distinct_weights(text), [3_333_333_333_333_333, 10_000_000_000_000_000]);
    assert_eq!(warnings(text), []);
}

#[test]
fn finer_weights_are_rounded_with_a_warning_and_no_hand_is_lost() {
    let text = "KK, QQ:0.66666666666666663, JJ:1e-30";
    assert_eq!(distinct_weights(text), [1, 6_666_666_666_666_666, 10_000_000_000_000_000]);
    assert_eq!(warnings(text), [RangeWarning::Rounded(16)]);
    assert_eq!(distinct_weights("KK:1e-30, QQ:2e-30"), [1, 2]);
}

#[test]
fn the_largest_weights_of_all_hands_add_up() {
    let range = parse("random, AhKh:0.9999999999999999").unwrap();
    assert_eq!(range.total_weight(), 1326 * 10_000_000_000_000_000 - 1);
}

fn omaha(text: &str, size: usize) -> Result<HandRange> {
    Ok(ReadRange::parse(text, &Deck::Suited(Suited::poker()), size)?.range)
}

#[test]
fn omaha_items_have_their_known_sizes() {
    let sizes = [
        ("KKxx", 6961),
        ("AAxx ds", 864),
        ("aa**DS", 864),
        ("AAxx, KKxx", 2 * 6961 - 36),
        ("A♠K♠10x r", 0),
        ("AKQ10r", 24),
    ];
    for (text, hands) in sizes {
        assert_eq!(omaha(text, 4).map_or(0, |range| range.hands().len()), hands, "{text}");
    }
    assert_eq!(omaha("AAxx ds:0.5, AAKK", 4).unwrap().total_weight(), 864 - 6 + 2 * 36);
}

#[test]
fn an_omaha_item_is_the_hands_that_fit_it() {
    let ranks = crate::cards::parse_ranks("J Q K A").unwrap();
    let deck = Deck::Suited(Suited { ranks, jokers: 1, ..Suited::poker() });
    let items = ["A A x x", "A K Q x x", "As A x x", "Kh Ks Q Q x x", "x x x x", "A A A K x x"];
    for (item, suffix) in items.into_iter().cartesian_product(["", "ds", "ss", "r"]) {
        let wanted = item.split(' ').collect_vec();
        let fits = |cards: &Vec<String>| {
            let suits = cards.iter().filter(|card| *card != "Jk").map(|card| &card[1..]).counts();
            let repeated = suits.values().filter(|&&length| length > 1).count();
            let stands_for =
                |(card, wanted): (&&String, &&str)| *wanted == "x" || (*card != "Jk" && card.starts_with(wanted));
            (suffix.is_empty() || suffix == ["r", "ss", "ds"][repeated.min(2)])
                && cards.iter().permutations(cards.len()).any(|order| order.iter().zip(&wanted).all(stands_for))
        };
        let hands = deck.cards().iter().combinations(wanted.len());
        let hands = hands.filter(|hand| fits(&hand.iter().map(|&slot| deck.list(slot.into())).collect()));
        let expected = hands.map(|hand| CardSet::from_iter(hand).words()[0]).sorted().collect_vec();

        let read = ReadRange::parse(&format!("{} {suffix}", wanted.concat()), &deck, wanted.len());
        let found = read.map_or(Vec::new(), |read| read.range.hands().iter().map(|hand| hand.slots).collect());
        assert_eq!(found, expected, "{item} {suffix}");
    }
}

#[test]
fn what_tools_read_in_different_ways_is_refused() {
    let refusal = |text, size| omaha(text, size).unwrap_err().to_string();
    assert!(refusal("AxKx", 2).contains("`AKs` for one suit, or `AK`"));
    assert!(refusal("AKQJs", 4).contains("write `Js` first"));
    assert_eq!(omaha("JsAKQ", 4).map(drop).ok(), Some(()));
    assert!(refusal("AA", 4).contains("has 2 cards"));
    assert!(refusal("AAxx", 2).contains("size = 4"));
    for text in ["AAxxs", "AAxx+", "15%", "AsAsxx", "AAxx ds ss", "AKxs"] {
        assert!(omaha(text, 4).is_err(), "{text}");
    }
    let with_joker = Deck::Suited(Suited { jokers: 1, ..Suited::poker() });
    assert!(ReadRange::parse("AAJk", &with_joker, 4).is_err());
}

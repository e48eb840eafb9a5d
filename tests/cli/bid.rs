//! `dealodds bid --weights`: the talon article's model.

use crate::support::{Csv, Folder, Outcome, ask};

const ARTICLE: &str = "Т7 ТВ9 10 ТКВ8";
const SITUATION_3: &str = "♥7, ♦AKQJ, ♠KQ, ♣KQ";
const MODEL: &str = " That is by the talon article's model, with no play; open play often decides otherwise.";

fn bid(arguments: &[&str]) -> Outcome {
    Outcome::of(Folder::new().command("bid --weights").args(arguments))
}

fn figures(arguments: &[&str]) -> Csv {
    bid(&[arguments, &["--format", "csv"]].concat()).csv()
}

/// The named columns of the rows of one section.
pub fn section(figures: &Csv, name: &str, columns: &str) -> Vec<String> {
    let rows = figures.rows.iter().zip(figures.pick(columns));
    rows.filter(|(row, _)| row["section"] == name).map(|(_, picked)| picked.trim().to_owned()).collect()
}

fn advice(arguments: &[&str]) -> String {
    section(&figures(arguments), "advice", "text").remove(0).strip_suffix(MODEL).unwrap().to_owned()
}

#[test]
fn the_articles_hand() {
    let found = figures(&[ARTICLE]);
    assert_eq!(section(&found, "talons", "name value"), ["all 231", "5 42", "6 94", "7 64", "8 28", "9 3"]);
    assert_eq!(section(&found, "tricks", "value"), ["1", "1", "0", "3"]);
    assert_eq!(section(&found, "feature", "value"), ["5", "", "22", "11", "3", "1", "13", "6", "3"]);
    let values = section(&found, "expected_value", "name numerator denominator");
    assert_eq!(values, ["exact 1588 231", "formula 142 21", "all_pass", "misere"]);
}

#[test]
fn in_situation_3_the_formula_is_exact() {
    let found = figures(&[ARTICLE, "--seen", SITUATION_3]);
    assert_eq!(section(&found, "talons", "name value"), ["all 78", "5 15", "6 41", "7 16", "8 6"]);
    assert_eq!(section(&found, "chance", "value"), section(&found, "formula_chance", "value"));
    assert_eq!(found, figures(&[ARTICLE, "--seen", "7h", "--seen", "KQ.KQ.AKQJ.-"]));
}

#[test]
fn the_page_echoes_the_hand_names_the_cards_and_ends_with_the_advice() {
    let page = bid(&[ARTICLE]).exits(0).out;
    assert!(page.starts_with("Hand: ♠Т7 ♣ТВ9 ♦10 ♥ТКВ8 (♠A7 ♣AJ9 ♦10 ♥AKJ8)\n"), "{page}");
    assert!(page.contains("♣КД ♥Д") && page.contains("♥109 ♥107 ♥97") && page.contains("(1588/231)"), "{page}");
    assert!(page.trim_end().ends_with(&format!("\nBid up to 6: that wins 6.87 vists on average.{MODEL}")), "{page}");
}

#[test]
fn json_and_markdown_hold_the_same_figures() {
    let json: serde_json::Value = serde_json::from_str(&bid(&[ARTICLE, "--format", "json"]).exits(0).out).unwrap();
    let exact = json["bid"].as_array().unwrap().iter().find(|row| row["name"] == "exact").unwrap();
    assert_eq!([&exact["numerator"], &exact["denominator"]], ["1588", "231"]);
    assert!(bid(&[ARTICLE, "--format", "markdown"]).exits(0).out.contains("| 6 | 6 made | 94 |"));
}

#[test]
fn the_listed_talons_add_up_to_the_expected_value() {
    let talons = figures(&["A7.AJ9.T.AKJ8", "--talons"]);
    assert_eq!(talons.pick("talon discard tricks")[0], "♣KQ ♠7 ♦10 9");
    let vists: Vec<i64> = talons.pick("vists").iter().map(|vists| vists.parse().unwrap()).collect();
    assert_eq!((vists.iter().sum::<i64>(), vists.len()), (1588, 231));
}

#[test]
fn a_losing_bid_is_weighed_against_the_all_pass() {
    let losing = [ARTICLE, "--seen", SITUATION_3, "--system", "rostov"];
    let with_all_pass = |tricks| advice(&[&losing[..], &["--pass-tricks", tricks]].concat());
    assert!(advice(&losing).starts_with("Pass: bidding 6 loses 0.67 vists"));
    assert!(
        with_all_pass("4-5").starts_with("Bid up to 6: that loses 0.67 vists on average, but an all-pass loses 25.77")
    );
    assert!(with_all_pass("2").starts_with("Pass: bidding 6 loses 0.67 vists on average, and an all-pass wins"));
}

#[test]
fn a_hand_with_a_game_is_never_told_to_pass() {
    assert!(advice(&["AKQ7.AK.87.87"]).starts_with("Bid up to 6: the hand has those tricks, but going on to 7 loses"));
    assert_eq!(advice(&["AKQJ.AKQ.AK.A"]), "Bid up to 10: that wins 75.00 vists on average.");
}

#[test]
fn a_weak_hand_gets_the_exact_answer_and_the_reason() {
    let found = figures(&["-.AK7.A87.J987"]);
    let values = section(&found, "expected_value", "name value");
    assert!(values[0].starts_with("exact -") && values[1] == "formula", "{values:?}");
    assert!(section(&found, "remark", "text")[0].contains("it needs 5 tricks in hand, and this has 4"));
}

#[test]
fn a_misere_with_one_hole() {
    let found = figures(&["78910ВД, 789, Д, -", "--seat=первая"]);
    // Eight of the 22 cards mend it, which leaves 14 × 13 / 2 = 91 bad talons.
    let expected = ["holes 1 ♦Q", "mending_cards 8 ♠AK ♣KQJ10 ♦7 ♥7", "mending_pairs 0", "talons 140"];
    assert_eq!(section(&found, "misere", "name value text")[..4], expected);
    assert_eq!(section(&found, "advice", "name"), ["misere"]);
}

#[test]
fn only_the_third_hand_can_make_sure_of_an_all_pass() {
    let on_hand = |seat| figures(&[ARTICLE, "--pass-tricks=1", "--seat", seat]);
    assert_eq!(section(&on_hand("third"), "expected_value", "text")[0], "all_pass");
    assert!(section(&on_hand("third"), "advice", "text")[0].starts_with("Pass if the other two have passed"));
    assert!(section(&on_hand("first"), "advice", "text")[0].contains("if you can be sure of one, wins 15.00 vists."));
    let rostov = figures(&[ARTICLE, "--pass-tricks=4", "--system=Ростов"]);
    assert!(section(&rostov, "remark", "text")[0].contains("the others' tricks"));
}

#[test]
fn an_x_is_the_lowest_card_that_is_left() {
    let input = |arguments: &[&str]| section(&figures(arguments), "input", "text")[..2].to_vec();
    assert_eq!(input(&["ТКхх Дх хх Тx"]), ["♠AK87 ♣Q7 ♦87 ♥A7", ""]);
    assert_eq!(input(&["AK7x.Qx.xx.Ax", "--seen=♣7 ♥x"]), ["♠AK87 ♣Q8 ♦87 ♥A7", "♣7 ♥8"]);
    bid(&["AKX7.Q7.87.A7"]).exits(2).says("`X`");
    ask("--deck poker --deal hand=Axs", &["deals()"]).exits(2).says("`x`");
}

#[test]
fn bad_input_is_refused_with_its_reason() {
    let cases: [(&[&str], &str); 9] = [
        (&["Т7 ТВ9 10 ТКВ"], "a hand has 10 cards, but this one has 9"),
        (&["Т7 ТВ9 10 ТКВ87"], "but this one has 11"),
        (&["T7 TВ9 10 TКВ8"], "ambiguous ten"),
        (&["Т7 ТВ9 10 ТКВВ"], "used twice"),
        (&[ARTICLE, "--seen", "♠ТК"], "both held and seen elsewhere: ♠Т"),
        (&[ARTICLE, "--seen", "KQJT98.KQT87.AKQJ987.QT9"], "21 cards are seen"),
        (&[ARTICLE, "--players", "5"], "3 or 4"),
        (&[ARTICLE, "--pass-tricks", "5-4"], "a rising range"),
        (&[ARTICLE, "--system", "piter"], "leningrad"),
    ];
    for (arguments, reason) in cases {
        assert_eq!(bid(arguments).exits(2).says(reason).out, "");
    }
}

#[test]
fn the_flags_that_other_commands_take_need_no_play() {
    assert_eq!(bid(&[ARTICLE, "--threads", "1", "--seed", "2", "--quiet"]).exits(0).out, bid(&[ARTICLE]).out);
    bid(&[ARTICLE, "--bid", "7h"]).exits(2).says("--weights");
}

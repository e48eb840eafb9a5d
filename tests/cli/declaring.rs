//! Calls and discards that are judged by open play: `bid` and `declare`.

use std::fs;

use itertools::Itertools;

use crate::bid::section;
use crate::support::{Csv, Folder, Outcome, Row, ask, number, project};

const ARTICLE: &str = "A7.AJ9.T.AKJ8";
/// Eighteen cards, which leave that hand six talons.
const FEW_TALONS: &str = "KQJT98.KQT87.AKQJ9.T9";
const ONE_HOLE: &str = "789TJQ.789.Q.-";

fn bid(arguments: &[&str]) -> Outcome {
    Outcome::of(Folder::new().command("bid").args(arguments))
}

fn figures(arguments: &[&str]) -> Csv {
    bid(&[arguments, &["--format", "csv"]].concat()).csv()
}

fn advice(arguments: &[&str]) -> String {
    section(&figures(arguments), "advice", "text").remove(0)
}

fn figure(summary: &Csv, section: &str, name: &str) -> f64 {
    number(summary.rows.iter().find(|row| row["section"] == section && row["name"] == name).unwrap(), "value")
}

fn declare(cards: &str, flags: &str) -> Outcome {
    Outcome::of(Folder::new().command(&format!("declare {flags}")).arg(cards))
}

#[test]
fn a_sure_ten_is_bid_and_scored_in_full() {
    let talons = figures(&[
        "AKQJT987.AK.-.-",
        "--seen=-.QJT98.AKQJT987.AKQJT9",
        "--play",
        "--seat=first",
        "--layouts=16",
        "--talons",
    ]);
    assert_eq!(talons.pick("contract made vists std_error"), vec!["10 1 75 "; 3]);
}

#[test]
fn the_value_of_open_play_is_the_mean_over_the_talons_whatever_the_threads() {
    let run = |flags: &[&str]| figures(&[&[ARTICLE, "--seen", FEW_TALONS, "--play", "--layouts=64"], flags].concat());
    let (summary, talons) = (run(&["--seat=second", "--threads=1"]), run(&["--seat=2", "--threads=3", "--talons"]));
    let mean = talons.rows.iter().map(|row| number(row, "vists")).sum::<f64>() / 6.0;
    assert_eq!(talons.rows.len(), 6);
    assert!((figure(&summary, "play", "expected_value") - mean).abs() < 1e-9);
    assert!(figure(&summary, "play", "ci_low") < mean && mean < figure(&summary, "play", "ci_high"));
    assert_eq!(section(&summary, "play", "name value")[8..], ["misere_value", "misere_std_error", "misere_made"]);
    assert_ne!(summary, run(&["--seat=second", "--seed=2"]));
    assert_ne!(summary, run(&["--seat=first"]));
    bid(&[ARTICLE, "--play"]).exits(2).says("--seat");
}

#[test]
fn no_contract_is_below_the_bid_in_the_auctions_order() {
    let flags = ["AKQJ7.A7.A7.7", "--seen=98.KQJT9.KQJT9.AKQJT", "--play", "--seat=first", "--layouts=32"];
    let talons = figures(&[&flags[..], &["--bid=7♦", "--talons"]].concat());
    assert!(talons.rows.iter().all(|row| number(row, "contract") >= if row["strain"] == "spades" { 8.0 } else { 7.0 }));

    let summary = figures(&flags);
    assert_eq!(figure(&summary, "auction", "6♠"), figure(&summary, "auction", "7♠"));
    assert!(figure(&summary, "auction", "7♣") < 0.0);
    assert!(section(&summary, "advice", "text")[0].starts_with("Bid up to 7♠"));
}

/// The full analysis has 7.6 and 15.6 vists for these hands, and suit weights pass both.
#[test]
fn the_default_follows_open_play_where_weights_would_pass() {
    for (hand, seat, vists) in [("AQ97.KQ8.A7.8", "first", 7.6), ("AKJ87.K9.A7.8", "second", 15.6)] {
        assert!(advice(&[hand, "--weights"]).starts_with("Pass"));
        let found = figures(&[hand, "--seat", seat]);
        assert_eq!(section(&found, "advice", "name"), ["bid"]);
        assert!((figure(&found, "game_play", &format!("{seat}_value")) - vists).abs() < 4.0, "{hand}");
    }
}

#[test]
fn the_default_is_for_each_seat_and_does_not_depend_on_the_threads() {
    let found = figures(&["J97.K8.QT8.97", "--threads=1"]);
    assert_eq!(section(&found, "call", "name"), ["first_pass", "second_pass", "third_pass"]);
    assert!(section(&found, "advice", "text")[0].starts_with("Pass on any hand"));
    assert!(section(&found, "remark", "text").iter().any(|remark| remark.contains("all three see every card")));
    assert_eq!(found, figures(&["J97.K8.QT8.97", "--threads=3"]));
}

#[test]
fn an_all_pass_is_played_only_where_passing_is_in_question_and_no_tricks_are_given() {
    let all_pass = |arguments: &[&str]| section(&figures(arguments), "all_pass_play", "name").len();
    assert_eq!(all_pass(&[ARTICLE, "--seat=first"]), 0);
    assert_eq!(all_pass(&["J97.K8.QT8.97", "--seat=first"]), 3);
    assert_eq!(all_pass(&["J97.K8.QT8.97", "--seat=first", "--pass-tricks=1"]), 0);
    assert_eq!(all_pass(&["J97.K8.QT8.97", "--seat=first", "--bid=6c"]), 0);
}

#[test]
fn a_losing_game_is_bid_if_an_all_pass_loses_more() {
    let line = advice(&["KQ9.AJ9.KJ.AJ", "--seat=second"]);
    assert!(line.starts_with("Bid up to 6♠") && line.contains("pass if another player bids"), "{line}");
}

#[test]
fn the_default_keeps_to_the_lowest_bid_and_to_the_cards_that_are_seen() {
    // Only two low clubs are left for the talon, so the hand has eight tricks and no more.
    let flags = ["AKQJT98.A.7.7", "--seen=7.KQJT9.AKQJT98.AKQJT98", "--seat=first"];
    assert!(advice(&flags).contains("in open play 6♠ wins 33.00 vists"));
    assert!(advice(&[&flags[..], &["--bid=10♥"]].concat()).starts_with("Pass: in open play 10♥ loses"));
}

#[test]
fn calls_that_the_sample_cannot_tell_apart_are_said_to_be_so() {
    let flags = [ARTICLE, "--seen", FEW_TALONS, "--play", "--seat=third", "--layouts=16", "--pass-tricks=1"];
    assert!(advice(&flags).contains("A game and an all-pass are within their errors."));
}

#[test]
#[ignore = "slow"]
fn a_misere_is_worth_what_another_program_found() {
    let reference = Csv::parse(&fs::read_to_string(project("tests/data/misere_bids.csv")).unwrap());
    for row in &reference.rows {
        let place = [("declarer", "first"), ("right", "second"), ("left", "third")];
        let place = place.into_iter().find(|(leader, _)| *leader == row["leader"]).unwrap().1;
        let found = figures(&[&row["hand"], "--seat", place]);
        let own = |name: &str| {
            let is_it = |own: &&Row| own["section"] == "misere_play" && own["name"] == format!("{place}_{name}");
            found.rows.iter().find(is_it).unwrap()
        };
        let error = number(row, "std_error").hypot(own("std_error")["value"].parse().unwrap_or(0.0));
        assert!(
            (number(own("value"), "value") - number(row, "vists")).abs() < 3.0 * error,
            "{row:?} {:?}",
            own("value")
        );
        // A misère that is lost is at least 150 vists worse than one that is made.
        assert!((number(own("made"), "value") - number(row, "made")).abs() < 3.0 * error / 150.0, "{row:?}");
        let bids_misere = section(&found, "call", "text")[0].contains("misère");
        let alternative = figure(&found, "game_play", &format!("{place}_value")).max(0.0);
        let lead = number(row, "vists") - alternative;
        assert!(bids_misere == (lead > 0.0) || lead.abs() < error, "{row:?}");
        assert!(section(&found, "remark", "text").last().unwrap().contains("floor"));
    }
}

#[test]
fn with_no_seat_a_misere_is_played_for_all_three() {
    let found = figures(&[ONE_HOLE]);
    assert_eq!(section(&found, "call", "name"), ["first_misere", "second_pass", "third_pass"]);
    let line = section(&found, "advice", "text").remove(0);
    assert!(
        line.starts_with("Bid misère on the first hand") && line.contains("Pass on the second or third hand"),
        "{line}"
    );
}

#[test]
fn a_miseres_result_stands_beside_its_own_discard() {
    let listed = figures(&[ONE_HOLE, "--talons"]).pick("talon clean_misere misere_discard");
    assert!(listed.contains(&"♠A ♥A true ♦Q ♥A".to_owned()), "{listed:?}");
    let seen = "--seen=K.AKQJT.AKJT98.KQJT987";
    let played = figures(&[ONE_HOLE, seen, "--play", "--seat=first", "--layouts=16", "--talons"]);
    assert!(played.pick("talon discard strain contract made").contains(&"♠A ♥A ♦Q ♥A misere 0 1".to_owned()));
}

#[test]
fn declare_agrees_with_a_count_of_every_layout() {
    let choices = declare("Т7 ТВ9 1087 ТКВ8", "--seat вторая --layouts 1000 --format csv").csv();
    let vists = choices.rows.iter().map(|row| number(row, "vists"));
    assert!(vists.rev().is_sorted());
    // Of 184,756 layouts, these make six in 168,688 and in 133,918.
    for (discard, chance) in [("♦87", 0.913_031), ("♣9 ♦7", 0.724_837)] {
        let at = choices.pick("discard strain contract").iter().position(|row| *row == format!("{discard} hearts 6"));
        let made = number(&choices.rows[at.unwrap()], "made");
        assert!((made - chance).abs() < 4.0 * (chance * (1.0 - chance) / 1000.0_f64).sqrt(), "{discard}: {made}");
    }
    assert_eq!(choices.pick("discard strain contract")[0], "♦87 hearts 6");
}

#[test]
fn declare_keeps_to_the_bid_that_won() {
    let contracts = |bid: &str| {
        let choices = declare("AKQJ7.A7.AK7.87", &format!("--seat 1 --layouts 16 --format csv --bid {bid}")).csv();
        choices.pick("contract strain")
    };
    assert_eq!(contracts("6s")[0], "8 spades");
    assert!(!contracts("8ч").contains(&"8 spades".to_owned()) && contracts("8ч")[0] == "8 no_trump");
    assert!(contracts("10nt").iter().all(|contract| contract == "10 no_trump"));
    assert!(contracts("мизер").iter().all(|contract| contract == "0 misere"));
}

#[test]
fn declare_words_its_advice_and_refuses_bad_input() {
    let page = declare("789TJQ.789.QK.7", "--bid misere --layouts 16").exits(0).out;
    assert!(page.contains("floor") && page.trim_end().ends_with("Discard ♦KQ and play misère on any hand."), "{page}");
    declare(ARTICLE, "").exits(2).says("has 12 cards, but this one has 10");
    declare("A7.AJ9.T87.AKJ8", "--bid 5h").exits(2).says("from 6 to 10");
}

#[test]
fn only_low_cards_outside_the_trumps_are_worth_discarding() {
    let listed = |list: &str| {
        let step = format!("option={{ choose = \"{list}\" }}");
        ask("--deck preference --deal hand=A7.AJ9.T.AKJ987", &["--deal", &step, "--by", "option"]).csv().pick("option")
    };
    let mut discards = listed("talon_discards(hand, 'червы')");
    discards.sort();
    assert_eq!(discards, ["7s 9c", "7s Td", "9c Td", "Jc 9c"]);
    assert_eq!(listed("talon_discards(hand, 'no_trump')").len(), 8);
    assert_eq!(listed("talon_strains(hand, 'spades')"), ["hearts", "no_trump"]);
    assert_eq!(listed("talon_strains(hand, 'no_trump')"), ["no_trump"]);
}

#[test]
fn a_misere_is_not_advised_once_the_auction_has_passed_it() {
    let after =
        |bid| advice(&[ONE_HOLE, "--seen=K.AKQJT.AKJT98.KQJT98", "--play", "--seat=1", "--layouts=16", "--bid", bid]);
    assert!(after("8nt").starts_with("Bid misère") && after("8nt").contains("first call"));
    assert!(after("9s").starts_with("Pass") && !after("9s").contains("misère"));
}

#[test]
fn a_certain_contract_is_seldom_dropped_for_a_risk_that_shows_late() {
    let flags = ["AKQJ.AKQ.AK.A", "--seen=987.987.T987.T987", "--play", "--seat=second", "--talons"];
    // Ten tricks are sure at no trump, and in spades some layouts give a ruff.
    let strains = figures(&flags).pick("strain");
    assert!(4 * strains.iter().filter(|strain| *strain == "no_trump").count() > 3 * strains.len(), "{strains:?}");
}

#[test]
fn a_misere_that_is_slow_to_solve_gets_quick_discards_and_says_so() {
    let flags = ["789.789.7K.7K", "--seen=AKQJ.AKQJ.AQJT9.AQJT9", "--seat=second", "--play", "--pass-tricks=2"];
    assert!(bid(&flags).exits(0).out.contains("chosen suit by suit"));
    assert!(!bid(&[&flags[..], &["--layouts=16"]].concat()).exits(0).out.contains("chosen suit by suit"));
}

#[test]
fn with_no_seat_declare_answers_for_each_where_they_differ() {
    // On lead the hand cashes eight tricks. Otherwise the defenders may make it ruff.
    let page = declare("AKQJ.AKQJ.87.87", "--layouts 64").exits(0).out;
    assert!(
        page.contains("play 8♠ on the first hand.") && page.contains("play 6♠ on the second or third hand."),
        "{page}"
    );
    let choices = declare("AKQJ.AKQJ.87.87", "--layouts 16 --format csv").csv();
    assert_eq!(choices.pick("seat").iter().dedup().collect_vec(), ["first", "second", "third"]);
}

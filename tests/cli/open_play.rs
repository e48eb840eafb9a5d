//! `dealodds solve`, and `tricks` in expressions.

use std::fs;

use crate::support::{Csv, Folder, Outcome, ask, number, project, table};

const KOVALEVSKAYA: &str = "solve T987.8.987.98 AK.QJT.A.AKQT QJ.97.KQJT.J7 --strain misere --leader right";
const HEADER: &str = "declarer,left,right,strain,leader\n";
/// Three cards each from the twelve aces, kings and queens.
const ENDINGS: &str = "deck = 'preference'
    deal = { a = 3, b = 3, c = 3, dead = 'JT987.JT987.JT987.JT987' }\n[[table]]\nname = 't'\n";

#[test]
fn a_batch_gives_the_reference_tricks_in_order() {
    let text = fs::read_to_string(project("tests/data/open_play.csv")).unwrap();
    let expected = text.split_once('\n').unwrap().1;
    let folder = Folder::new();
    folder.write("d.csv", text.replace(",7\n", ",0\n"));
    for threads in [1, 3] {
        let outcome = folder.run(&format!("solve --batch d.csv --times --threads {threads}")).says("of 150: mean");
        assert_eq!(outcome.csv(), Csv::parse(expected));
    }
}

#[test]
fn kovalevskayas_misere_is_caught_for_one_trick() {
    let rows = Folder::new().run(&format!("{KOVALEVSKAYA} --format csv")).csv().pick("section tricks");
    assert_eq!((rows.len(), &*rows[0], &*rows[20]), (21, "deal 1", "line 1"));
    assert!(rows.contains(&"lead 1".to_owned()));
    assert!(Folder::new().run(KOVALEVSKAYA).exits(0).out.starts_with("The declarer takes 1 of 10"));
}

#[test]
fn bad_deals_are_refused_with_the_cause_and_the_row() {
    for (hands, strain, leader, cause) in [
        (["AsKs", "Qs", "Js"], "spades", "left", "declarer has 2 cards, left 1 and right 1"),
        (["As", "Qs", "As"], "spades", "left", "♠A is in two hands: declarer and right"),
        (["As", "Qs", "Js"], "spaids", "left", "`spaids` is not a strain"),
        (["As", "Qs", "Js"], "spades", "west", "`west` is not a leader"),
        (["As", "2s", "Js"], "spades", "left", "in the hand `left`"),
    ] {
        let folder = Folder::new();
        folder.run(&format!("solve {} --strain {strain} --leader {leader}", hands.join(" "))).exits(2).says(cause);
        folder.write("d.csv", format!("{HEADER}As,Ks,Qs,misere,left\n{},{strain},{leader}\n", hands.join(",")));
        assert_eq!(folder.run("solve --batch d.csv").exits(2).says(cause).says("in row 2").says("d.csv:3").out, "");
    }
    let folder = Folder::new();
    folder.write("d.csv", "declarer,left,right,strain\nAs,Ks,Qs,misere\n");
    folder.run("solve --batch d.csv").exits(2).says("no column `leader`");
}

#[test]
fn bad_deals_are_refused_in_expressions() {
    let refused = |expression: &str| ask("--deck preference --deal a=2 --deal b=2 --deal c=2", &[expression]).exits(2);
    refused("E(tricks(a - aces, b, c, 'spades', 'left'))").says("equal size");
    refused("E(tricks(a, b, b, 'spades', 'left'))").says("left and right share one");
    refused("E(tricks(a, b, c, 'spaids', 'left'))").says("not a strain");
    refused("E(tricks(a, b, c, if rank(a) > 9 then 'spades' else 'none', 'left'))").says("not a strain");
}

#[test]
#[ignore = "slow"]
fn the_articles_hand_has_the_reference_counts_over_all_layouts() {
    let scenario = "deck = 'preference'
        deal = { hand = 'A7.AJ.87.AKJ8', discard = '9c Td', left = 10, right = 10 }
        [[table]]\nname = 't'\nby = { taken = \"tricks(hand, left, right, 'hearts', 'right')\" }";
    assert_eq!(table(scenario, "--method exact").pick("taken count"), ["4 750", "5 50088", "6 133918"]);

    // The discard that the article's 77.78% is a lower bound for.
    let three_clubs_kept = scenario.replace("A7.AJ.87.AKJ8", "A7.AJ9.T.AKJ8").replace("9c Td", "8d 7d");
    let rows = table(&three_clubs_kept, "--method exact").rows;
    let made = rows.iter().filter(|row| number(row, "taken") >= 6.0).map(|row| number(row, "count"));
    assert_eq!(made.sum::<f64>(), 168_688.0);
}

#[test]
fn suit_symmetry_does_not_change_a_count() {
    for strain in ["'clubs'", "'no_trump'", "'misere'", "best_trumps(a)"] {
        let by = format!("by = {{ taken = \"tricks(a, b, c, {strain}, 'left')\", hearts = 'len(b & hearts)' }}");
        let counts = |method| table(&format!("{ENDINGS}{by}"), method).pick("taken hearts count");
        assert_eq!(counts("--method exact"), counts("--method enumerate"), "{strain}");
    }
}

#[test]
fn two_card_hands_are_not_taken_for_a_poker_contest() {
    let deal =
        "deck = 'preference'\ndeal = { a = 2, b = 2, c = 2, dead = 'JT987.JT987.JT987.JT987', x = 'AsKh', y = 'KsAh' }";
    for by in
        ["tricks(a, b, c, 'clubs', 'left')", "tricks(a, x, y, 'clubs', 'left') > tricks(b, x, y, 'clubs', 'left')"]
    {
        let scenario = format!("{deal}\n[[table]]\nname = 't'\nby = {{ key = \"{by}\" }}");
        let counts = |method| table(&scenario, method).pick("key count");
        assert_eq!(counts("--method exact"), counts("--method enumerate"), "{by}");
    }
}

#[test]
fn a_comparison_agrees_with_the_number() {
    let tests = ["T >= 2", "T > 1", "T > 1.5", "not T < 2", "not T <= 1", "not T < 1.5", "2 <= T", "T * T >= 4"];
    let tests = tests.map(|test| format!("\"deals({})\"", test.replace('T', "tricks(a, b, c, 'hearts', 'right')")));
    let counts = table(&format!("{ENDINGS}values = [{}]", tests.join(", ")), "--method exact").pick("value");
    assert_eq!(counts, vec![counts[7].clone(); 8]);
    assert_ne!(counts[0], "0");
}

#[test]
fn the_best_trumps_are_the_longest_then_the_strongest_suit() {
    for (hand, suit) in [("AKQ.T987.A.AK", "clubs"), ("KQJT.A987.A.A", "spades"), ("AK7.AK7.AK7.7", "diamonds")] {
        let question = format!("if best_trumps(cards('{hand}')) == '{suit}' then 1 else 0");
        assert_eq!(ask("--deck preference", &[&question]).csv().pick("value"), ["1"], "{hand}");
    }
    let same = "P(tricks(a, b, c, best_trumps(a), 'left') == tricks(a, b, c, 'diamonds', 'left'))";
    let flags = "--deck preference --deal a=A7.AJ.KT987.A --deal b=10 --deal c=10 --samples 50 --method sample";
    assert_eq!(ask(flags, &[same]).csv().pick("value"), ["1"]);
}

#[test]
fn samples_agree_with_counts_under_any_condition() {
    let taken = "tricks(a, b, c, 'hearts', 'right')";
    for given in ["len(a & aces) == 1".to_owned(), format!("{taken} >= 1")] {
        let scenario = format!("{ENDINGS}given = \"{given}\"\nvalues = {{ mean = \"E({taken})\" }}");
        let sample = |threads| table(&scenario, &format!("--method reject --samples 3001 --threads {threads}"));
        let (exact, sampled) = (table(&scenario, "--method exact"), sample(1));
        assert_eq!(sampled, sample(3));
        assert_eq!(sampled.pick("samples"), ["3001"]);
        let miss = number(&sampled.rows[0], "value") - number(&exact.rows[0], "value");
        assert!(miss.abs() < 4.0 * number(&sampled.rows[0], "std_error"), "{given}");
    }
}

#[test]
fn small_cards_and_russian_words_are_read_across_the_hands() {
    let solved = |words: &str| Folder::new().run(&format!("solve {words} --format csv")).csv();
    assert_eq!(solved("♠Тх ♠К7 ♠Дx --strain бк --leader слева"), solved("♠Т8 ♠К7 ♠Д9 --strain no_trump --leader left"));
    Folder::new().run("solve ♠Тхх ♠Кхх ♠Дхх --strain пики --leader left").exits(2).says("no card of spades is left");
}

#[test]
fn a_batch_keeps_other_columns_and_reads_standard_input() {
    let text = "Name;Leader;Strain;Declarer;Left;Right\nx;left;No trump;♠Т ♣7;♠К ♣8;♠Д ♣9\n";
    let solved = Outcome::of(Folder::new().command("solve --batch -").write_stdin(text)).csv();
    assert_eq!(solved.pick("Name tricks"), ["x 1"]);
}

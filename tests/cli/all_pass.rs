//! The all-pass of preference: its tricks and its score.

use crate::support::{ask, for_each_row};

fn values(expressions: &[&str]) -> Vec<String> {
    ask("--deck preference", expressions).csv().pick("value")
}

#[test]
fn full_deals_have_the_tricks_that_another_program_found() {
    let cards = "cards(of_first), cards(of_second), cards(of_third), cards(of_upper), cards(of_lower)";
    let tricks = ["first", "second", "third"].map(|seat| format!("all_pass_tricks('{seat}', {cards})"));
    let (reference, found) = for_each_row("preference", "all_pass.csv", &format!("label({})", tricks.join(", ")));
    assert_eq!(found.len(), 40);
    assert_eq!(found, reference.pick("first_tricks second_tricks third_tricks"));
}

#[test]
fn the_talon_gives_the_suits_and_takes_no_trick() {
    let hands = "cards('As 7c'), cards('7s Ac'), cards('8s 8c')";
    let second = |talon: &str| format!("all_pass_tricks('вторая', {hands}{talon})");
    // On the diamond each throws a card, and the second hand is rid of its ace.
    assert_eq!(values(&[&second(""), &second(", cards('Ad'), cards('Kc')")]), ["1", "0"]);
}

#[test]
fn a_sample_and_a_count_give_all_the_tricks_to_the_three() {
    let zones = "--deck preference --deal a=2 --deal b=2 --deal c=2 --deal dead=QJT987.QJT987.QJT987.QJT987";
    let total = "E(sum(seat in ['first', 'second', 'third']: all_pass_tricks(seat, a, b, c)))";
    for method in ["exact", "sample"] {
        assert_eq!(ask(&format!("{zones} --method {method}"), &[total]).csv().pick("value"), ["2"]);
    }
}

#[test]
fn bad_deals_are_refused() {
    let refused = |call: &str| ask("--deck preference --deal a=2 --deal b=2 --deal c=2 --deal t=1", &[call]).exits(2);
    refused("E(all_pass_tricks('first', a + t, b, c))").says("equal size");
    refused("E(all_pass_tricks('first', a, b, c, t))").says("both cards of the talon");
    refused("E(all_pass_tricks('first', a, b, c, t, t))").says("upper and lower share one");
    refused("E(all_pass_tricks('left', a, b, c))").says("not a seat");
}

#[test]
fn each_system_scores_it_by_its_own_rules() {
    let cases = [
        // Four players share ten points of mountain, and a point of pool for no trick.
        ("'sochi', 4, 4, 3, 3", "-15"),
        ("'sochi', 4, 0, 4, 6", "32.5"),
        ("'sochi', 4, 4, 0, 6", "-17.5"),
        ("'leningrad', 4, 0, 4, 6", "65"),
        ("'rostov', 3, 2, 3, 5", "40"),
        ("'rostov', 3, 3, 2, 5", "-15"),
        ("'rostov', 3, 2, 2, 6", "15"),
        ("'rostov', 3, 6, 2, 2", "-30"),
        // The dealer writes a point too.
        ("'rostov', 4, 0, 4, 6", "55"),
        // The others take 0 and 1, or 1 and 0.
        ("'rostov', 4, 9", "-50"),
    ];
    for (arguments, vists) in cases {
        assert_eq!(values(&[&format!("all_pass_value({arguments})")]), [vists], "{arguments}");
    }
    ask("", &["all_pass_value('rostov', 3, 2, 2, 2)"]).exits(2).says("10 together");
}

#[test]
fn three_players_win_nothing_together() {
    let each = "all_pass_value(system, 3, a, b, 10 - a - b) + all_pass_value(system, 3, b, 10 - a - b, a) \
                + all_pass_value(system, 3, 10 - a - b, a, b)";
    let all = format!("all(system in ['sochi', 'rostov']: all(a in 0..10: all(b in 0..10 - a: {each} == 0)))");
    assert_eq!(values(&[&all]), ["true"]);
}

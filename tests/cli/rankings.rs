//! Wild cards, short and long hands, and lowball, as expressions meet them. The orders themselves are held to an oracle
//! in `src/games/poker/valuer_tests.rs`, and whole tables to the claims of the bundled scenarios.

use itertools::Itertools;

use crate::support::ask;

#[track_caller]
fn check(deck: &str, cases: &[(&str, &str)]) {
    let (values, expected): (Vec<&str>, Vec<&str>) = cases.iter().copied().unzip();
    assert_eq!(ask("", &[&["--deck", deck], &values[..]].concat()).csv().pick("value"), expected);
}

#[test]
fn wild_cards_and_the_bug_keep_the_scale_of_a_plain_deck() {
    check(
        "{ jokers = 1 }",
        &[
            ("category(cards('Ks Kh Kd Kc Jk'))", "five_of_a_kind"),
            ("category(cards('Ks Kh Kd Kc Jk'), jokers, 'bug')", "four_of_a_kind"),
            ("category(cards('Ks Kh 9d 2c Jk'), twos)", "four_of_a_kind"),
            ("category(cards('Ks Kh 9d 2c Jk'), twos, 'bug')", "three_of_a_kind"),
            ("strength(cards('As Ks Qs Js Jk'))", "7462"),
            ("strength(cards('aces') + jokers)", "7475"),
            ("strength(cards('As Ks 9s 3s Jk')) == strength(cards('Ah Kh Qh 9h 3h'))", "true"),
            ("three_card_category(cards('As 3s Jk'))", "straight_flush"),
            ("low_top(cards('As 3s 4h 5h Jk'), 'ace_to_five')", "5"),
            ("low_top(cards('2s 3s 4s 5s Jk'), 'deuce_to_seven')", "7"),
            ("omaha_category(cards('Jk 9s 8h 2c'), cards('9h 9d 9c'))", "five_of_a_kind"),
        ],
    );
}

#[test]
fn five_of_a_kind_is_a_label_only_where_it_can_occur() {
    let asked = |value: &str| ask("--deck poker --deal hand=5", &[value]);
    asked("P(category(hand) == 'five_of_a_kind')").exits(2).says("not a poker category");
    assert_eq!(asked("deals(category(hand, twos) == 'five_of_a_kind')").csv().pick("value"), ["672"]);
    assert_eq!(asked("P(category(hand) <= category(hand, twos))").csv().pick("value"), ["1"]);
    ask("--deck poker --deal hand=3", &["P(category(hand) < three_card_category(hand))"]).exits(2).says("`==`");
}

#[test]
fn a_short_hand_falls_between_the_full_ones() {
    let hands = [
        "",
        "2s",
        "3s 2h",
        "7s 5h 4d 3c 2s",
        "As Kh",
        "As Kh 4d 3c 2s",
        "Qs Qh",
        "Qs Qh 5d",
        "Qs Qh 5d 3c 2s",
        "2s 2h 2d",
    ];
    let chain = hands.map(|hand| format!("strength(cards('{hand}'))")).join(" < ");
    check("poker", &[(&chain, "true"), ("category(cards('As Ks Qs Js'))", "high_card")]);
    let of_three = ask("--deck poker --deal hand=3 --by c=category(hand)", &[]).csv().pick("c count");
    assert_eq!(of_three, ["high_card 18304", "pair 3744", "three_of_a_kind 52"]);
}

#[test]
fn a_long_hand_is_worth_its_best_five() {
    for deck in
        ["{ ranks = '9 T J Q K A', suits = 's h d' }", "{ ranks = 'T J Q K A', suits = 's h', copies = 2, jokers = 1 }"]
    {
        let values =
            ["strength(cards)", "category(cards, kings)", "low(cards, 'ace_to_five')", "low(cards, 'deuce_to_seven')"];
        let agree = |value: &str| {
            format!(
                "P({} == max(five in subsets(hand, 5): {}))",
                value.replace("cards", "hand"),
                value.replace("cards", "five")
            )
        };
        let asked = values.map(agree);
        let arguments = ["--deck", deck].into_iter().chain(asked.iter().map(String::as_str)).collect_vec();
        assert_eq!(ask("--deal hand=8", &arguments).csv().pick("value method"), ["1 exact"; 4], "{deck}");
    }
}

#[test]
fn a_card_that_a_set_and_a_run_both_want_goes_where_it_saves_most() {
    check(
        "poker",
        &[
            ("deadwood(cards('7s 7h 7d 8s 9s'))", "14"),
            ("deadwood(cards('7s 7h 7d 7c 8s 9s'))", "0"),
            ("deadwood(cards('Qs Ks As'))", "21"),
            ("deadwood(cards('As 2s 3s Kd'))", "10"),
        ],
    );
}

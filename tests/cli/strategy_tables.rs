//! Strategy tables, on games that are small enough to work out by hand.

use std::fs;

use crate::support::{Csv, Folder, project, table};

/// Two each of the cards 1, 2 and 3. A call wins 2 if our card is above the mean of the other two, and else loses 2.
const HIGH_CARD: &str = r#"
    deck = { cards = { one = 2, two = 2, three = 2 } }
    params = { stake = 2 }

    [deal]
    mine = 1
    up = 1
    hole = { size = 1, hidden = true }
    move = { choose = "['fold', 'call']", maximize = "gain" }

    [let]
    "pips(cards)" = "points(cards, 'one=1 two=2 three=3')"
    gain = "if move == 'fold' then -1 else if 2 * pips(mine) > pips(up + hole) then stake else -stake"
"#;

const CHART: &str = r#"
    [[table]]
    name = "chart"
    strategy = "move"
    by = { held = "pips(mine)", shown = "pips(up)" }
    pivot = "shown"
"#;

const RED_AND_BLACK: &str = "deck = { cards = { red = 2, black = 2 } }\n";

/// Each red card wins 1 and each black one loses 1.
const STOP: &str = "deal.drawn = { until = 'len(drawn) == 4', maximize = 'len(drawn & red) - len(drawn & black)' }\n";

/// A red card lets the player bet 2 that the next is black.
const BETS: &str = r#"
    [deal]
    hand = 1
    bet = { choose = "if hand in red then [0, 1, 2] else [0, 1]", maximize = "bet * len(next & black)" }
    next = 1
"#;

fn strategy(game: &str, step: &str, keys: &str) -> String {
    format!("{game}\n[[table]]\nname = 'chart'\nstrategy = '{step}'\n{keys}\n")
}

/// What a terminal shows of a scenario, with single spaces.
fn shown(scenario: &str, flags: &str) -> Vec<String> {
    let out = Folder::with(scenario).run(&format!("run s.toml {flags}")).exits(0).out;
    out.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
}

fn with_chart(scenario: &str, keys: &str, chart: &str) -> Folder {
    let folder = Folder::with(&format!("{scenario}\n[[claim]]\nname = 'c'\ntable = 'chart'\nfile = 'c.csv'\n{keys}"));
    folder.write("c.csv", chart);
    folder
}

fn verdicts(scenario: &str, keys: &str, chart: &str, status: i32) -> Csv {
    Csv::parse(&with_chart(scenario, keys, chart).run("verify s.toml --format csv").exits(status).out)
}

#[test]
fn each_group_has_the_value_of_each_option_with_the_best_first() {
    let answer = table(&strategy(HIGH_CARD, "move", "by = { total = 'pips(mine)' }"), "");
    assert_eq!(answer.header.join(","), "total,option,value,numerator,denominator,probability,best,method");
    // A 2 wins against 1 and 1, or 1 and 2, which are 3 of the 10 pairs.
    assert_eq!(
        answer.pick("total option numerator denominator best"),
        [
            "1 fold -1 1 true",
            "1 call -2 1 false",
            "2 call -4 5 true",
            "2 fold -1 1 false",
            "3 call 2 1 true",
            "3 fold -1 1 false"
        ]
    );
    assert_eq!(answer.pick("probability method"), ["0.333333333333333 exact"; 6]);
}

#[test]
fn the_best_option_is_not_the_most_frequent_one() {
    // Three cards in four are passed over, and the fourth makes up for them.
    let game = "deck = { cards = { prize = 1, blank = 3 } }\n\
                deal = { card = 1, bet = { choose = '0..1', maximize = 'bet * (if card in prize then 7 else -1)' } }";
    let answer = table(&strategy(game, "bet", "by = { cards = 'len(card)' }"), "");
    assert_eq!(answer.pick("option value best"), ["1 1 true", "0 0 false"]);
}

#[test]
fn the_keys_are_by_default_what_the_choice_sees() {
    assert_eq!(table(&strategy(HIGH_CARD, "move", ""), "").header[..3], ["mine", "up", "option"]);
    let by_sees = HIGH_CARD.replace("maximize", "sees = ['pips(up)', 'mine in three'], maximize");
    assert_eq!(table(&strategy(&by_sees, "move", ""), "").header[..3], ["pips(up)", "mine in three", "option"]);
    let blind = table(&strategy(&HIGH_CARD.replace("maximize", "sees = [], maximize"), "move", ""), "");
    assert_eq!(blind.pick("option numerator denominator probability"), ["call -4 15 1", "fold -1 1 1"]);
}

#[test]
fn keys_and_conditions_may_read_what_is_hidden() {
    let keys = "by = { under = 'pips(hole)' }\ngiven = ['mine in two', 'up in one']";
    let answer = table(&strategy(HIGH_CARD, "move", keys), "");
    let best = answer.pick("best under option probability").into_iter().filter(|row| row.starts_with("true"));
    assert_eq!(best.collect::<Vec<_>>(), ["true 1 call 0.25", "true 2 call 0.25", "true 3 fold 0.5"]);
}

#[test]
fn a_stop_has_a_group_for_its_cards_so_far_and_lists_its_own_way_out_of_a_tie_first() {
    let keys = "by = { reds = 'len(drawn & red)', blacks = 'len(drawn & black)' }";
    let rows = |ties: &str| {
        let game = format!("{RED_AND_BLACK}{}", STOP.replace("maximize", &format!("{ties} maximize")));
        table(&strategy(&game, "drawn", keys), "").pick("reds blacks option numerator denominator best")
    };
    assert_eq!(rows("")[..2], ["0 0 draw 2 3 true", "0 0 stop 0 1 false"]);
    assert_eq!(rows("")[6..8], ["1 0 stop 1 1 true", "1 0 draw 1 1 true"]);
    assert_eq!(rows("ties = 'first',")[6..8], ["1 0 draw 1 1 true", "1 0 stop 1 1 true"]);
}

#[test]
fn a_condition_on_the_cards_of_a_stop_picks_groups_and_leaves_their_probabilities() {
    let game = format!("{RED_AND_BLACK}{STOP}");
    let answer = table(&strategy(&game, "drawn", "given = 'len(drawn) == 2'"), "");
    let groups = answer.pick("drawn probability").into_iter().step_by(2).collect::<Vec<_>>();
    assert_eq!(groups, ["black black 0.166666666666667", "red black 0.333333333333333"]);
    Folder::with(&strategy(&game, "drawn", "given = 'len(drawn) == 4'"))
        .run("run s.toml")
        .exits(0)
        .says("never has a choice");
}

#[test]
fn the_keys_of_a_stop_need_no_value_where_it_is_not_asked() {
    let game = format!(
        "{RED_AND_BLACK}[deal]\nhand = 1\ndrawn = {{ until = 'hand in black or len(drawn) == 1', maximize = 'len(drawn & black)' }}"
    );
    let answer = table(&strategy(&game, "drawn", "by = { key = '1 / len(hand & red)' }"), "");
    assert_eq!(answer.pick("key option numerator denominator probability"), ["1 draw 2 3 0.5", "1 stop 0 1 0.5"]);
}

#[test]
fn the_options_may_be_sets_of_cards_and_the_lowest_value_the_best() {
    let options = |steps: &str| {
        let game = format!("{RED_AND_BLACK}[deal]\nhand = 2\n{steps}");
        table(&strategy(&game, "picked", "given = 'len(hand & red) == 1'"), "").pick("option value best")
    };
    let kept = "picked = { choose = 'subsets(hand)', minimize = 'len((picked + new) & black)' }\n\
                new = { size = '2 - len(picked)' }";
    assert_eq!(options(kept), ["red 0.5 true", "- 1 false", "red black 1 false", "black 1.5 false"]);
    let discarded = "picked = { choose = 'subsets(hand)', minimize = 'len((hand - picked + new) & black)' }\n\
                     new = { size = 'len(picked)' }";
    assert_eq!(options(discarded), ["black 0.5 true", "- 1 false", "red black 1 false", "red 1.5 false"]);
}

#[test]
fn a_value_that_rests_on_a_root_has_no_fraction() {
    let game = HIGH_CARD.replace("maximize = \"gain\"", "maximize = 'sqrt(gain + 4)'");
    let answer = table(&strategy(&game, "move", "by = 'mine'\ngiven = 'mine in one'"), "");
    assert_eq!(answer.pick("option value numerator"), ["fold 1.73205080756888 ", "call 1.4142135623731 "]);
}

#[test]
fn options_are_compared_only_over_the_deals_that_offer_them_together() {
    // A bet of 2 has the highest mean, but only because it is on offer with the better card. There 1 does better.
    let game =
        format!("{RED_AND_BLACK}{}", BETS.replace("bet * len(next & black)", "len(next & black) - abs(bet - 1) / 10"));
    let outcome = Folder::with(&strategy(&game, "bet", "by = 'len(hand)'")).run("run s.toml --format csv");
    let answer = outcome.says("differ between the deals of a group").csv();
    assert_eq!(answer.pick("option numerator denominator best"), ["1 1 2 true", "2 17 30 false", "0 2 5 false"]);

    let mixed = strategy(&format!("{RED_AND_BLACK}{BETS}"), "bet", "by = { held = 'len(hand)' }\npivot = 'held'");
    assert!(shown(&mixed, "").contains(&"2 / 1".to_owned()));
    for (cell, verdict) in [("2", "inconclusive"), ("1", "inconclusive"), ("0", "contradicted")] {
        assert_eq!(verdicts(&mixed, "", &format!("held,published\n1,{cell}\n"), 1).pick("verdict"), [verdict]);
    }
}

#[test]
fn lists_with_the_same_options_are_one_offer() {
    let game = format!("{RED_AND_BLACK}{}", BETS.replace("[0, 1, 2]", "[1, 1, 0]"));
    let outcome = Folder::with(&strategy(&game, "bet", "by = 'len(hand)'")).run("run s.toml --format csv");
    assert!(!outcome.messages.contains("warning"), "{}", outcome.messages);
    assert_eq!(outcome.csv().pick("option value"), ["1 0.5", "0 0"]);
}

#[test]
fn a_pivot_shows_the_best_options_and_leaves_the_file_long() {
    let scenario = format!("{HIGH_CARD}{CHART}");
    let lines = shown(&scenario, "");
    assert_eq!(lines[1], "held shown = 1 2 3");
    assert_eq!(lines[3..6], ["1 fold fold fold", "2 call call fold", "3 call call call"]);
    assert_eq!(shown(&scenario, "--set stake=1")[3], "1 fold or call fold or call fold or call");
    assert_eq!(table(&scenario, "").rows.len(), 18);
}

#[test]
fn each_point_of_a_sweep_has_its_own_strategy() {
    let scenario = strategy(HIGH_CARD, "move", "by = { held = 'pips(mine)' }\ngiven = 'mine in two'");
    assert_eq!(
        table(&scenario, "--set stake=[2,3]").pick("stake option value best"),
        ["2 call -0.8 true", "2 fold -1 false", "3 fold -1 true", "3 call -1.2 false"]
    );
}

#[test]
fn shards_merge_to_the_bytes_of_one_run() {
    let folder = Folder::with(&format!("{HIGH_CARD}{CHART}"));
    folder.run("run s.toml").exits(0);
    for shard in 1..=3 {
        folder.run(&format!("run s.toml --shard {shard}/3 --out parts/{shard}")).exits(0);
    }
    folder.run("merge parts --out merged").exits(0);
    assert_eq!(folder.read("merged/s/chart.csv"), folder.read("results/s/chart.csv"));
}

#[test]
fn it_is_counted_even_where_the_other_tables_are_sampled() {
    let folder = Folder::with(&format!("{HIGH_CARD}{CHART}"));
    let under = |method: &str| folder.run(&format!("run s.toml --format csv --method {method}")).csv();
    assert_eq!(under("sample"), under("exact"));
}

#[test]
fn a_table_that_is_too_large_to_count_is_not_sampled_instead() {
    let game = "deck = 'poker'\n\
                deal = { hand = 13, bet = { choose = '0..1', maximize = 'bet * (hcp(hand + more) - 20)' }, more = 13 }";
    Folder::with(&strategy(game, "bet", ""))
        .run("plan s.toml --max-memory 20M")
        .exits(2)
        .says("too large to count")
        .says("coarser keys");
    let by_points = Folder::with(&strategy(game, "bet", "by = 'hcp(hand)'"));
    assert!(by_points.run("plan s.toml --max-memory 20M").exits(0).out.contains("exact"));
}

#[test]
fn a_published_chart_is_judged_cell_by_cell() {
    let (scenario, labels) = (format!("{HIGH_CARD}{CHART}"), "labels = { F = 'fold', C = 'call' }");
    let right = verdicts(&scenario, labels, "held,1,2,3\n1,F,F,F\n2,C,C,F\n3,call,Call,C\n", 0);
    assert_eq!(right.pick("verdict"), ["confirmed"; 9]);

    let wrong = verdicts(&scenario, labels, "held,1,2,3\n1,F,R,F\n2–3,C,C,C\n4,C,-,-\n", 1);
    let expected = ["confirmed", "inconclusive", "confirmed", "confirmed", "confirmed", "contradicted", "inconclusive"];
    assert_eq!(wrong.pick("verdict"), expected);
    assert_eq!(wrong.rows[5]["note"], "It differs at held=2,shown=3. Its value is -2, and that of the best option -1.");

    let by_roles = format!("{labels}\nroles = ['shown', 'skip', 'best', 'held']");
    assert_eq!(verdicts(&scenario, &by_roles, "a,b,c,d\n3,C,F,2\n", 0).pick("verdict"), ["confirmed"]);

    let all_wrong = verdicts(&scenario, labels, "held,1,2,3\n1,C,C,C\n3,F,F,F\n", 1);
    assert_eq!(all_wrong.pick("verdict"), ["contradicted"; 6]);
}

#[test]
fn either_option_of_a_tie_is_confirmed() {
    let ties = verdicts(&format!("{HIGH_CARD}{CHART}"), "at = { stake = 1 }", "held,1,2\n1,fold,call\n", 0);
    assert_eq!(ties.pick("verdict computed"), ["confirmed fold", "confirmed call"]);
    assert_eq!(ties.rows[1]["note"], "It ties with `fold`.");
}

#[test]
fn a_wrong_cell_passes_only_with_the_right_correction() {
    let scenario = format!("{HIGH_CARD}{CHART}");
    let list = |correct: &str| format!("held,shown,published,correct\n2,3,call,{correct}\n");
    assert_eq!(verdicts(&scenario, "", &list("fold"), 0).pick("verdict"), ["contradicted"]);
    assert_eq!(verdicts(&scenario, "", &list("call"), 1).pick("verdict"), ["contradicted"]);
}

#[test]
fn a_cell_may_be_a_number_or_a_set_of_cards() {
    let bets = strategy(&format!("{RED_AND_BLACK}{BETS}"), "bet", "");
    assert_eq!(verdicts(&bets, "", "hand,Bet\nred,2\nblack,1\n", 0).pick("verdict"), ["confirmed"; 2]);
    let wrong = verdicts(&bets, "", "hand,Bet\nred,1.9\nblack,2\n", 1);
    assert_eq!(wrong.pick("verdict"), ["inconclusive", "contradicted"]);

    let holds = "deck = { ranks = 'K A', suits = 's h' }\n\
                 deal = { hand = 2, held = { choose = 'subsets(hand)', maximize = 'len(held & aces) - len(held & kings)' } }";
    let chart = "hand,Hold\nAs Ah,Ah As\nAs Ks,Ks\nKs Kh,nothing\n";
    let checked = verdicts(&strategy(holds, "held", ""), "labels = { nothing = '-' }", chart, 1);
    assert_eq!(checked.pick("verdict"), ["confirmed", "contradicted", "confirmed"]);
}

#[test]
fn the_report_has_the_best_options_and_marks_a_wrong_cell() {
    let report = |scenario: &str| {
        let folder = with_chart(scenario, "", "held,2,3\n2,call,call\n");
        folder.run("report s.toml").exits(1);
        folder.read("results/report.html")
    };
    let with_pivot = report(&format!("{HIGH_CARD}{CHART}"));
    let cell =
        r#"{"keys":[1,2],"brief":"fold","figures":["fold","-1","0.133333"],"best":["fold"],"published":{"text":"call""#;
    assert!(with_pivot.contains(cell), "{with_pivot}");
    let long = report(&format!("{HIGH_CARD}{}", CHART.replace("pivot", "# pivot")));
    assert!(long.contains(r#"{"keys":[1,2,1],"brief":"-2","figures":["-2","","0.133333",""]}"#), "{long}");
}

#[test]
fn joined_labels_are_sorted_part_by_part() {
    let key = "label(if card in spades then 'spade' else 'other', 3 * rank(card) - 40, rank(card) / 2)";
    let scenario =
        format!("deck = {{ ranks = 'Q K A' }}\ndeal.card = 1\n[[table]]\nname = 't'\nby = {{ key = \"{key}\" }}");
    assert_eq!(
        table(&scenario, "").pick("key count"),
        ["spade -4 6 1", "spade -1 6.5 1", "spade 2 7 1", "other -4 6 3", "other -1 6.5 3", "other 2 7 3"]
    );
}

#[test]
fn the_bundled_blackjack_chart_stands_on_a_hard_12_against_a_4() {
    let scenario = fs::read_to_string(project("scenarios/blackjack/best_play.toml")).unwrap();
    let rows = table(&scenario, "--table chart").pick("hand up option best");
    for cell in ["hard 12 3 hit", "hard 12 4 stand", "hard 11 6 double", "soft 18 6 double", "soft 18 9 hit"] {
        assert!(rows.contains(&format!("{cell} true")), "{cell}");
    }
    assert!(rows.contains(&"hard 12 4 hit false".to_owned()));
}

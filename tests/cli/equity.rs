//! Poker equity, from the command and from scenarios.

use itertools::Itertools;

use crate::support::{Folder, Outcome, ask, number, table};

/// Deals by set of winners, as in `1:40 1+2:2`.
fn winners(text: &str) -> Vec<(Vec<usize>, u64)> {
    let entry = |entry: &str| {
        let (players, deals) = entry.split_once(':').unwrap();
        (players.split('+').map(|player| player.parse().unwrap()).collect(), deals.parse().unwrap())
    };
    text.split(' ').map(entry).collect()
}

fn reference() -> Vec<csv::StringRecord> {
    let text = include_str!("../data/poker_equity.csv");
    csv::ReaderBuilder::new().comment(Some(b'#')).from_reader(text.as_bytes()).records().map(Result::unwrap).collect()
}

fn equity(players: &[&str], flags: &str) -> Outcome {
    Outcome::of(Folder::new().command(&format!("equity --format csv {flags}")).args(players))
}

#[test]
fn the_command_matches_every_reference_row_to_the_integer() {
    for row in reference() {
        let flags = format!("--method exact --game {} --board={} --dead={}", &row[0], &row[2], &row[3]);
        let (computed, winners) = (equity(&row[1].split(" vs ").collect_vec(), &flags).csv(), winners(&row[5]));
        let expected = (1..).zip(row[6].split(' ')).map(|(player, _)| {
            let deals = |alone: bool| {
                winners
                    .iter()
                    .filter(|(set, _)| set.contains(&player) && (set.len() == 1) == alone)
                    .map(|entry| entry.1)
                    .sum::<u64>()
            };
            format!("{} {} {} exact", deals(true), deals(false), &row[4])
        });
        assert_eq!(computed.pick("wins ties total method"), expected.collect_vec(), "{row:?}");
        for (line, expected) in computed.rows.iter().zip(row[6].split(' ')) {
            assert!((number(line, "equity") - expected.parse::<f64>().unwrap()).abs() < 1e-12, "{row:?}");
        }
    }
}

#[test]
fn a_scenario_gives_the_deals_by_set_of_winners() {
    for row in
        reference().iter().filter(|row| &row[0] == "holdem" && row[1].matches(" vs ").count() > 1 && row[3].is_empty())
    {
        let ranges = row[1].split(" vs ").collect_vec();
        let zones = (1..).zip(&ranges).map(|(at, range)| format!("deal.p{at} = {{ range = '{range}' }}\n")).join("");
        let hands = (1..=ranges.len()).map(|at| format!("strength(p{at} + board)")).collect_vec();
        let mask = (1..)
            .zip(&hands)
            .map(|(at, hand)| format!("(if {hand} == max({}) then 2^{at} else 0)", hands.join(", ")))
            .join(" + ");
        let text = format!(
            "deck = 'poker'\n{zones}deal.board = {{ known = '{}', size = 5 }}\n[[table]]\nname = 't'\nby.set = '{mask}'",
            &row[2]
        );
        let expected = winners(&row[5])
            .into_iter()
            .map(|(set, deals)| (set.iter().map(|at| 1 << at).sum::<u32>(), deals))
            .sorted();
        assert_eq!(
            table(&text, "--method exact").pick("set count"),
            expected.map(|(set, deals)| format!("{set} {deals}")).collect_vec()
        );
    }
}

#[test]
fn weighted_ranges_and_high_low_match_their_references() {
    let cases = [
        (["AA,72o", "KK,QQ:0.7"], "--board Kc7d2h", 0.497_772_597_773),
        (["AA", "QQ:0.01,22"], "", 0.822_101_078_632),
        (["AsAh2s3h", "KdKcQdJc"], "--game omaha_hilo", 0.693_754_557_977),
    ];
    for (players, flags, expected) in cases {
        let computed = number(&equity(&players, &format!("--method exact {flags}")).csv().rows[0], "equity");
        assert!((computed - expected).abs() < 1e-12, "{players:?}: {computed}");
    }
}

/// Filling one seat after the other would give 0.477 for the first pair.
#[test]
fn sampled_ranges_are_not_biased() {
    let cases = [
        (["AA,22", "AA,KK"], "", 0.398_684),
        (["AA,72o", "KK,QQ:0.7"], "--board Kc7d2h", 0.497_773),
        (["AA", "random"], "", 0.852_037),
    ];
    for (players, flags, expected) in cases {
        let row = &equity(&players, &format!("--method sample --samples 300000 {flags}")).csv().rows[0];
        assert!((number(row, "equity") - expected).abs() < 4.0 * number(row, "std_error"), "{row:?}");
        assert!(number(row, "std_error") < 0.001);
    }
}

#[test]
fn many_weighted_ranges_that_block_each_other_are_sampled_as_they_are_counted() {
    let fields: [&[&str]; 3] = [
        &["QQ+, AK:0.5", "TT+, AQs:0.25", "AJs+, KQs, 88:0.7"],
        &["AA, KK:0.3, AKs, 55", "KK, AKo:0.2, QQ", "AQs+, KQs:0.6", "AA:0.9, QQ, JJ:0.1", "AKs, KQo:0.15, 55"],
        &["AA, KK, QQ:0.5", "AKs, AQs", "AK:0.3, JJ", "KQs, QQ", "AJs+, TT:0.1", "KK:0.7, JJ", "QJs, AQo:0.01"],
    ];
    for field in fields {
        let zones =
            field.iter().enumerate().map(|(at, range)| format!("deal.p{at} = {{ range = '{range}' }}\n")).join("");
        let hands = (0..field.len()).map(|at| format!("strength(p{at} + board)")).join(", ");
        let text = format!(
            "deck = 'poker'\n{zones}deal.board = {{ known = 'Jc 7d 5h Ts', size = 5 }}\n[[table]]\nname = 't'\n\
             values = ['E(share({hands}))', 'E(len(p1 & clubs))', 'P(len(p2 & spades) > 0)', 'deals()']"
        );
        let (counted, sampled) = (table(&text, "--method exact"), table(&text, "--method sample --samples 400000"));
        for (counted, sampled) in counted.rows.iter().zip(&sampled.rows) {
            let error = (number(sampled, "value") - number(counted, "value")).abs();
            assert!(error <= 4.0 * number(sampled, "std_error"), "{field:?}: {sampled:?} is not {counted:?}");
            assert!(number(sampled, "std_error") < 0.005 * number(counted, "value").max(0.5), "{sampled:?}");
        }
    }
}

#[test]
fn three_wide_ranges_are_counted_on_a_flop_with_dead_cards_and_by_starting_hand() {
    let players = ["22+,A2s+,KTs+,ATo+", "55+,A8s+,KJs+,AJo+", "99+,AJs+"];
    let whole = equity(&players, "--board Kc7d2h").csv();
    assert_eq!(whole.pick("total method"), ["492738204 exact"; 3]);
    // From `pokers` 0.10.0.
    for (row, expected) in whole.rows.iter().zip([0.254_047_287_147, 0.304_628_506_135, 0.441_324_206_718]) {
        assert!((number(row, "equity") - expected).abs() < 1e-11, "{row:?}");
    }

    let whole = equity(&players, "--board Kc7d2h --dead As9c").csv();
    let split = equity(&players, "--board Kc7d2h --dead As9c --by starting_hand").csv();
    assert!(split.pick("method").iter().all(|method| method == "exact"));
    for player in &whole.rows {
        let own = split.rows.iter().filter(|row| row["player"] == player["player"]);
        assert_eq!(own.map(|row| number(row, "wins")).sum::<f64>(), number(player, "wins"));
    }
}

/// The counts of so small a group are kept in 16 bits, and emptied many times on the way.
#[test]
fn one_cell_of_a_table_by_both_starting_hands_is_their_equity() {
    let text = "deck = 'poker'\ndeal = { a = 2, b = 2, board = { known = 'Kc 7d', size = 5 } }\n[[table]]\nname = 't'\n\
                by = { a = 'starting_hand(a)', b = 'starting_hand(b)' }\n\
                values = ['E(share(strength(a + board), strength(b + board)))']";
    let whole = table(text, "--method exact");
    for pair in [["AQo", "T9o"], ["55", "K7s"]] {
        let cell = whole.rows.iter().find(|row| [&row["a"], &row["b"]] == pair).unwrap();
        let alone = text.replace("a = 2, b = 2", &format!("a.range = '{}', b.range = '{}'", pair[0], pair[1]));
        assert_eq!(*cell, table(&alone, "--method enumerate").rows[0]);
    }
}

#[test]
fn an_unmentioned_range_still_removes_cards() {
    let question = ["--deal", "other={ range = 'AA' }", "P(card in aces)", "deals()"];
    assert_eq!(ask("--deck poker --deal card=1", &question).csv().pick("value"), ["0.04", "300"]);
}

#[test]
fn figures_split_by_starting_hand_and_by_category_add_up() {
    let (players, flags) = (["QQ+, AKs", "JTs, 99"], "--board Ts9h2c");
    let whole = equity(&players, flags).csv();
    for split in ["starting_hand", "category"] {
        let parts = equity(&players, &format!("{flags} --by {split}")).csv();
        for (row, column) in whole.rows.iter().cartesian_product(["wins", "ties", "total"]) {
            let own = parts.rows.iter().filter(|part| part["player"] == row["player"]);
            assert_eq!(own.map(|part| number(part, column)).sum::<f64>(), number(row, column));
        }
    }
    let hands = equity(&players, &format!("{flags} --by starting_hand")).csv().pick("starting_hand");
    assert_eq!(hands, ["AA", "AKs", "KK", "QQ", "JTs", "99"]);
}

#[test]
fn every_two_cards_have_their_starting_hand() {
    let counts = ask("--deck poker --deal hole=2", &["--by", "hand=starting_hand(hole)"]).csv().pick("hand count");
    assert_eq!((counts.len(), &counts[..3]), (169, &["AA 6", "AKs 4", "AKo 12"].map(String::from)[..]));
    assert!(counts.iter().all(|row| row.ends_with(if row.contains('s') {
        " 4"
    } else if row.contains('o') {
        " 12"
    } else {
        " 6"
    })));
    let known = ask("--deck poker --deal a=7h2h --deal b=Td9c", &["starting_hand(a)", "starting_hand(b)"]);
    assert_eq!(known.csv().pick("value"), ["72s", "T9o"]);
}

#[test]
fn ten_players_and_five_card_omaha_share_the_whole_pot() {
    let cases = [
        (&["random"; 10][..], "holdem"),
        (&["AsAhKsKhQd", "random", "random"], "omaha_hilo"),
        (&["AA", "random"], "short_trips"),
    ];
    for (players, game) in cases {
        let rows = equity(players, &format!("--game {game} --method sample --samples 2000")).csv().rows;
        assert!((rows.iter().map(|row| number(row, "equity")).sum::<f64>() - 1.0).abs() < 1e-9);
    }
}

#[test]
fn an_omaha_range_is_counted_on_a_flop_and_sampled_before() {
    let players = ["AAxx", "9s8s7d6d"];
    let on_flop = equity(&players, "--game omaha --board Ts5d2c").csv().pick("wins ties total method");
    assert_eq!(on_flop, ["3172000 7632 4169700 exact", "990068 7632 4169700 exact"]);
    assert_eq!(equity(&players, "--game omaha --samples 1000").csv().pick("method"), ["sample"; 2]);
}

#[test]
fn omaha_ranges_give_what_their_hands_give_one_by_one() {
    // A range of one hand is valued from a table of the boards, and a known hand by all its twos and threes.
    let hands = ["AsAh3s2h", "KdKcQd4c", "AsAh3s2hJd", "KdKcQd4c9h", "AsAh3s2hJd7c", "KdKcQd4c9h8h"];
    for ((first, second), game) in hands.iter().tuples().cartesian_product(["omaha", "omaha_hilo"]) {
        let flags = format!("--game {game} --board Ts5d2c --by category");
        let figures = |first: &str| equity(&[first, second], &flags).csv().pick("category wins ties total equity");
        assert_eq!(figures(&format!("{first}:1")), figures(first));
    }
}

#[test]
#[ignore = "slow"]
fn two_omaha_ranges_agree_by_boards_by_deals_and_by_sampling() {
    let cases = [
        (["AA2x ds:0.5, A32x r", "KK4x ss, AK32"], "--board Ts5d4c9h"),
        (["AAKQx ds", "KKQJx ds, AsKQJ2:0.25"], "--board Ts5d2cJh"),
        (["AsAKhK3d2", "AAQQ4h3 ds"], "--board Ts5d6c"),
    ];
    for ((players, board), game) in cases.iter().cartesian_product(["omaha", "omaha_hilo"]) {
        let by =
            |method: &str| equity(players, &format!("--game {game} {board} --method {method} --samples 50000")).csv();
        let (counted, sampled) = (by("exact"), by("sample"));
        assert_eq!(counted, by("enumerate"));
        let difference = number(&counted.rows[0], "equity") - number(&sampled.rows[0], "equity");
        assert!(difference.abs() <= 4.0 * number(&sampled.rows[0], "std_error"), "{players:?} {game}");
    }
}

#[test]
fn impossible_requests_are_refused_with_the_cause() {
    let cases = [
        (&["AA", "AA", "AA"][..], "", "always share a card"),
        (&["AA", "KK"], "--board AsAhAd", "known to be elsewhere"),
        (&["AhKh", "AhQd"], "", "Ah is used twice"),
        (&["AhKh", "QQ"], "--dead Kh", "Kh is used twice"),
        (&["AKx", "QQ"], "", "`AKx` has 3 cards"),
        (&["AxKx", "QQ"], "", "write `AKs` for one suit, or `AK`"),
        (&["AAxx", "QQ"], "", "--game omaha"),
        (&["AhKh", "QQ"], "--board 2c3c4c5c6c7c", "6 known cards"),
        (&["AsAhKsKh", "QQ"], "--game omaha", "`QQ` has 2 cards"),
        (&["AsAhKsKh", "QsQhJsJh9c"], "--game omaha", "as many cards"),
        (&["55", "QQ"], "--game short", "the deck has no `55`"),
    ];
    for (players, flags, cause) in cases {
        equity(players, flags).exits(2).says(cause);
    }
}

#[test]
fn a_decimal_comma_is_refused_with_both_readings() {
    equity(&["AA:0,25, KK", "QQ"], "").exits(2).says("decimal comma").says("`AA:0.25`").says("`AA:0, 25`");
}

#[test]
fn every_command_that_reads_a_range_warns_of_it_once() {
    let folder = Folder::with(
        "deck = 'poker'
        params = { hands = ['AA', 'QQ+, AA:0.5'], unused = [1, 2] }
        deal = { villain = { range = '{hands}' } }
        [[table]]\nname = 't'\nvalues = { count = 'deals()' }
        [[claim]]\nname = 'c'\nvalue = 'deals()'\nat = { hands = 'QQ+, AA:0.5' }\npublished = '30'\nsource = 's'",
    );
    let mut outcomes = vec![
        equity(&["QQ+, AA:0.5", "AA"], "--board 2c3d9h --by category"),
        ask("--deck poker", &["--deal", "villain={ range = 'QQ+, AA:0.5' }", "deals()"]),
    ];
    for command in ["run s.toml", "verify s.toml", "plan s.toml", "deal s.toml", "run s.toml --shard 1/2 --out parts"] {
        outcomes.push(folder.run(command));
    }
    for outcome in outcomes {
        let outcome = outcome.exits(0);
        assert_eq!(outcome.messages.matches("two weights").count(), 1, "{outcome:?}");
    }

    let scenario = dealodds::Scenario::load(folder.path("s.toml")).unwrap();
    let tables = dealodds::run(&scenario, &dealodds::Options::new()).unwrap();
    assert!(matches!(tables[0].warnings(), [warning] if warning.contains("`villain`, `QQ+` and `AA:0.5`")));
}

/// Every hand that is not a pair, each with a weight of its own of so many decimals.
fn solver_range(decimals: usize) -> Vec<(String, String)> {
    let kinds = "AKQJT98765432".chars().tuple_combinations().cartesian_product(['s', 'o']);
    let item = |(at, ((high, low), suits)): (usize, ((char, char), char))| {
        (format!("{high}{low}{suits}"), format!("{:.decimals$}", (at + 1) as f64 / 157.0))
    };
    kinds.enumerate().map(item).collect()
}

fn written(range: &[(String, String)]) -> String {
    range.iter().map(|(hand, weight)| format!("{hand}:{weight}")).join(",")
}

#[test]
fn a_long_range_with_fine_weights_has_the_weighted_mean_of_its_hands() {
    let board = "--board Kc7d2h9s";
    let unweighted = solver_range(1).iter().map(|(hand, _)| hand.clone()).join(",");
    let by_hand = equity(&[&unweighted, "QQ+"], &format!("{board} --method exact --by starting_hand")).csv();
    for decimals in [10, 16, 20] {
        let range = solver_range(decimals);
        let (mut pots, mut total) = (0.0, 0.0);
        for row in by_hand.rows.iter().filter(|row| row["player"] == "1") {
            let (_, weight) = range.iter().find(|(hand, _)| *hand == row["starting_hand"]).unwrap();
            let weight = weight.parse::<f64>().unwrap() * number(row, "total");
            pots += weight * number(row, "equity");
            total += weight;
        }
        let players = [&written(&range), "QQ+:0.9999999999"];

        let counted = equity(&players, &format!("{board} --method exact"));
        assert_eq!(counted.messages.contains("rounded"), decimals > 16, "{}", counted.messages);
        assert!((number(&counted.csv().rows[0], "equity") - pots / total).abs() < 1e-12, "{decimals}");

        let sampled = &equity(&players, &format!("{board} --method sample --samples 300000")).csv().rows[0];
        assert!((number(sampled, "equity") - pots / total).abs() < 4.0 * number(sampled, "std_error"), "{decimals}");
    }
}

#[test]
fn a_long_weighted_range_fits_the_terminal_and_its_total_is_a_weight() {
    let range = written(&solver_range(10));
    let shown = |flags: &str| {
        let command = format!("equity --board Kc7d2h9s {flags}");
        Outcome::of(Folder::new().command(&command).args([&range, "QQ+"])).exits(0).out
    };
    for flags in ["", "--by starting_hand", "--method sample --samples 1000"] {
        let out = shown(flags);
        assert!(out.lines().all(|line| line.chars().count() <= 80), "{out}");
        assert_eq!(out.contains("total weight"), !flags.contains("sample"), "{out}");
    }
    assert_eq!(equity(&[&range, "QQ+"], "--board Kc7d2h9s").csv().rows[0]["hand"], range);
}

#[test]
fn a_footer_calls_a_total_deals_only_if_each_counts_once() {
    let footer = |range: &str| {
        let zone = format!("hand={{ range = '{range}' }}");
        Outcome::of(Folder::new().command("ask --deck poker deals() --deal").arg(zone)).exits(0).out
    };
    assert!(footer("AA, KK:0.5").contains("Exact, over weighted deals with a total weight of 18."));
    assert!(footer("AA, KK").contains("Exact, over 12 deals."));
}

#[test]
fn a_mark_before_three_digits_of_a_sample_marks_thousands() {
    for samples in ["100.000", "100,000", "1e5", "100000.0"] {
        let words = format!("equity AhKh QQ --method sample --samples {samples}");
        assert!(Folder::new().run(&words).exits(0).out.contains("from 100,000 deals"), "{samples}");
    }
}

//! Tables as pages and books print them, under headers and labels that are not ours.

use std::fs;

use itertools::Itertools;

use crate::support::{Csv, Folder, Outcome, project};

const HANDS: &str = "--deck poker --deal hand=5 --by category(hand)";
/// In five cards: 1,712,304, 778,320, 103,776, 4,512 and 48 deals of 2,598,960.
const ACES: &str = "--deck poker --deal hand=5 --by held=len(hand&aces)";
/// Aces in two and in five cards.
const SWEPT: &str = "--deck poker --set n=[2,5] --deal hand={n} --by held=len(hand&aces)";

fn against(question: &str, table: &str, flags: &[&str]) -> Outcome {
    let folder = Folder::new();
    Outcome::of(folder.command(&format!("ask {question} --against - --format csv")).args(flags).write_stdin(table))
}

/// Each claim without the `ask[` and `]` around its keys, and its verdict.
#[track_caller]
fn verdicts(outcome: &Outcome) -> Vec<String> {
    assert!(matches!(outcome.status, Some(0 | 1)), "{}", outcome.messages);
    let claims = Csv::parse(&outcome.out).pick("claim verdict");
    claims.iter().map(|claim| claim.replacen("ask[", "", 1).replacen("] ", " ", 1)).collect()
}

/// Every table has the same figures in the same order, so only the verdicts are compared.
#[track_caller]
fn assert_verdicts(question: &str, tables: &[&str], expected: &str) {
    for table in tables {
        let outcome = against(question, table, &[]);
        assert!(matches!(outcome.status, Some(0 | 1)), "{table}\n{}", outcome.messages);
        assert_eq!(Csv::parse(&outcome.out).pick("verdict").join(" "), expected, "{table}\n{}", outcome.messages);
    }
}

#[test]
fn each_stored_table_gets_its_verdicts() {
    let cases = fs::read_dir(project("tests/data/printed")).unwrap().map(|entry| entry.unwrap().path()).collect_vec();
    assert_eq!(cases.len(), 12);
    for case in cases {
        let expected = Csv::parse(&fs::read_to_string(case.join("expected.csv")).unwrap()).pick("verdict");
        let outcome = Outcome::of(Folder::new().command("verify --format csv").arg(case.join("s.toml")));
        if expected == ["refused"] {
            outcome.exits(2).says("unit");
        } else {
            assert_eq!(Csv::parse(&outcome.exits(1).out).pick("verdict"), expected, "{case:?}");
        }
    }
}

#[test]
fn a_fraction_above_one_is_in_the_unit_of_its_header() {
    let tables = [
        "Hand\t1 in\nHigh card\t2548/1277\nPair\t833/352\nTwo pair\t4165/189\n",
        "Hand\t%\nHigh card\t31925/637\nPair\t35200/833\nTwo pair\t3690/833\n",
        "Hand\tOdds against\nFull house\t4159/6\nPair\t481/352\nTwo pair\t3976/198\n",
    ];
    assert_verdicts(HANDS, &tables, "confirmed confirmed contradicted");
}

#[test]
fn counts_may_have_zeros_as_decimals() {
    let tables = [
        "Hand,Count\nFour of a kind,624.0\nFull house,3744.0\nFlush,5180.0\n",
        "Hand\tFrequency\nFour of a kind\t624.00\nFull house\t3,744.00\nFlush\t5,180.00\n",
        "Hand;Anzahl\nFour of a kind;624,0\nFull house;3744,0\nFlush;5180,0\n",
    ];
    assert_verdicts(HANDS, &tables, "confirmed confirmed contradicted");
    against(ACES, "Aces\tFrequency\n0\t66.0\n1\t30.0\n2\t4.0\n", &[]).exits(2).says("--unit %");
    assert_verdicts("--deck poker --deal hand=5 --by held=len(hand)", &["Held\tFrequency\n5\t1.0\n"], "confirmed");
}

#[test]
fn labels_may_stand_after_several_columns_of_figures() {
    let table = "Probability,Frequency,Hand\n0.000240,624,Four of a kind\n0.001441,3474,Full house\n";
    assert_verdicts(HANDS, &[table, &table.replace(',', "\t")], "confirmed confirmed confirmed contradicted");
}

#[test]
fn probabilities_are_not_taken_for_a_missing_key() {
    against(ACES, "Probability\tCount\n0.2995\t778320\n0.0399\t103776\n", &[]).exits(2).says("`held` is missing");
}

#[test]
fn every_plain_column_is_checked_and_the_others_are_named() {
    let table = "Hand\tDistinct hands\tFrequency\tProbability\tCumulative probability\tOdds against\tFormula\n\
                 Four of a kind\t156\t624\t0.02401%\t0.0256%\t4,164 : 1\t13 × 48\n\
                 Full house\t156\t3,474\t0.1441%\t0.17%\t693.1667 : 1\t13 × 4 × 12 × 6\n";
    let outcome = against(HANDS, table, &[]);
    let expected = [
        "category(hand)=four_of_a_kind,column=Frequency confirmed",
        "category(hand)=four_of_a_kind,column=Probability confirmed",
        "category(hand)=four_of_a_kind,column=Cumulative probability near",
        "category(hand)=four_of_a_kind,column=Odds against confirmed",
        "category(hand)=full_house,column=Frequency contradicted",
        "category(hand)=full_house,column=Probability confirmed",
        "category(hand)=full_house,column=Cumulative probability confirmed",
        "category(hand)=full_house,column=Odds against confirmed",
    ];
    assert_eq!(verdicts(&outcome), expected);
    let outcome = outcome.exits(1).says("`Frequency` as counts of deals, `Probability` as percentages");
    outcome.says("left out `Distinct hands` (distinct hands), `Formula` (formulas)");

    let one_column = against(HANDS, table, &["--published-column", "probability"]).exits(0);
    assert_eq!(
        verdicts(&one_column),
        ["category(hand)=four_of_a_kind confirmed", "category(hand)=full_house confirmed"]
    );
    against(HANDS, table, &["--published-column", "Probabilty"]).exits(2).says("did you mean `Probability`?");
    against(HANDS, table, &["--published-column", "Cumulative probability"]).exits(0);
}

#[test]
fn the_layout_makes_no_difference() {
    let tables = [
        "Hand,Probability\nFull House,0.144%\nFlush,0.179%\nThree of a kind,2.11%\n",
        "Poker hands\n\nHand             Probability\n---------------  -----------\nFull House       0.144 %\n\
         Flush            0.179 %\nThree of a kind  2.11 %\n\nSource: a book, 1999\n",
        "Hand Probability\nFull House 0.144%\nFlush 0.179%\nThree of a Kind 2.11%\n",
        "| Rank | Hand | Example | % |\n|--|--|--|--|\n| 4 | Boat | KKK22 | 0.144 |\n| 5 | Flush | | 0.179 |\n| 7 | Trips | | 2.11 |",
        "Full house\t0.144%\nFlush\t0.179%\nSet\t2.11%\n",
        "\tProbability\n4. Full house\t0.144%\n5. Flush\t0.179\n7. 3 of a kind\t2.11\n",
        "Hand\tProbability\n\t(%)\nFull house\t0.144\nFlush\t0.179\nTrips\t2.11\n",
        "Hand\tPercent\nFull house\t0.144\nFlush\t0.179\nHand\tPercent\nTrips\t2.11\n",
        "Hand\tProbability\nFull house\nking king king two two\n\t0.144%\nFlush 0.179%\nThree of a kind\n\t2.11%\n",
        "Hand\tFull house\tFlush\tTrips\nProbability\t0.144%\t0.179%\t2.11%\n",
        "Hand\tChance\tHand\tChance\nFull house\t0.144%\tTrips\t2.11%\nFlush\t0.179%\t\t\n",
        "Комбинация;Вероятность, %\nФулл-хаус;0,144\nФлэш;0,179\nСет (тройка);2,11\nИсточник: книга, 2005\n",
        "Kombination\tWahrscheinlichkeit\nFull House\t0,144 %\nFlush\t0,179 %\nDrilling\t2,11 %\n",
        "Hand\tPays\tOdds\nFull house\t9 to 1\t693 to 1\nFlush\t6 to 1\t558 to 1\nThree of a kind\t3 to 1\t46 to 1\n",
        "Hand\t1 in\nFull house\t694\nFlush\t559\nThree of a kind\t47.3\n",
        "Hand\tCombinations\nFull house\t3,744\nFlush\t5,180\nThree of a kind\t54,912\n",
        "Blatt\tAnzahl\nFull House\t3.744\nFlush\t5.180\nDrilling\t54.912\n",
        "Hand\tChance\nFull house\t1/694\nFlush\t1/559\nThree of a kind\t21 in 1000\n",
    ];
    assert_verdicts(HANDS, &tables, "confirmed contradicted confirmed");
}

#[test]
fn the_column_of_a_number_is_found_under_any_header() {
    let tables = [
        "# of aces\tProbability\n0\t0.6588\n1\t0.2959\n2\t0.0399\n",
        "Number of aces\tNumber of hands\n0\t1 712 304\n1\t778 230\n2\t103 776\n",
        "Percent\tAces held\n65.88\t0\n29.59\t1\n3.99\t2\n",
        "k\t0\t1\t2\nP(X = k)\t0.6588\t0.2959\t0.0399\n",
        "You hold\tChance\nNo aces\t65.88%\nExactly one ace\t29.59%\nTwo aces\t3.99%\n",
    ];
    assert_verdicts(ACES, &tables, "confirmed contradicted confirmed");
    against(ACES, "Place\tAces\tChance\n1\t0\t65.88%\n2\t1\t29.95%\n", &[]).exits(2).says("--key-column");
    against(ACES, "Place\tAces\tChance\n1\t0\t65.88%\n2\t1\t29.95%\n", &["--key-column", "held=Aces"]).exits(0);
    against(ACES, "Aces\tChance\n0\t65.88%\n", &["--key-column", "hold=Aces"]).exits(2).says("did you mean `held`?");
}

#[test]
fn grids_and_merged_cells_give_the_same_figures() {
    let tables = [
        "Cards\tAces\tChance\n2\t0\t85.07%\n\t1\t14.84%\n5\t0\t65.88%\n\t1\t29.95%\n",
        "Cards\tAces\tChance\n2\t0\t85.07%\n1\t14.84%\n5\t0\t65.88%\n1\t29.95%\n",
        "Cards\t0\t1\t4\n2\t85.07%\t14.84%\t–\n5\t65.88%\t29.95%\t—\n",
        "Cards\tAces held (%)\n0\t1\n2\t85.07\t14.84\n5\t65.88\t29.95\n",
        "\tAces held\t\nCards\t0 aces\t1 ace\n2 cards\t85.07%\t14.84%\n5 cards\t65.88%\t29.95%\n",
    ];
    for table in tables {
        let flags = if table.contains("Chance") { &["--key-column", "n=Cards"][..] } else { &[] };
        let expected =
            ["n=2,held=0 confirmed", "n=2,held=1 contradicted", "n=5,held=0 confirmed", "n=5,held=1 confirmed"];
        assert_eq!(verdicts(&against(SWEPT, table, flags)), expected, "{table}");
    }
}

#[test]
fn two_header_rows_may_give_both_a_key_and_a_kind() {
    let rows = "0\t1128\t85.07%\t1712304\t65.88%\n3\t0\t0%\t4512\t0.71%\n";
    for header in [
        "Aces\t2 cards\t\t5 cards\t\n\tHands\tChance\tHands\tChance\n",
        "Aces\t2 cards\t5 cards\nHands\tChance\tHands\tChance\n",
    ] {
        let verdicts = verdicts(&against(SWEPT, &format!("{header}{rows}"), &[]));
        assert_eq!(verdicts.len(), 8, "{header}");
        assert_eq!(
            verdicts.iter().filter(|verdict| !verdict.ends_with("confirmed")).collect_vec(),
            ["n=5,held=3,column=Chance contradicted"]
        );
    }
}

#[test]
fn a_group_is_the_sum_of_its_rows() {
    let table = "Aces\tHands\n0-1\t2,490,624\n2 or more\t108,336\n> 3\t48\n1 or 3\t782,823\nTotal\t2,598,960\n";
    let expected = [
        "held=0..1 confirmed",
        "held>=2 confirmed",
        "held>3 confirmed",
        "held=1+3 contradicted",
        "held=total confirmed",
    ];
    assert_eq!(verdicts(&against(ACES, table, &[])), expected);

    let table =
        "Hand\tCount\nFull house or better\t4,408\nFlush (including straight flush)\t5,144\nAll other\t2,589,444\n";
    assert_verdicts(HANDS, &[table], "confirmed confirmed confirmed");
}

#[test]
fn a_sampled_group_has_an_error_and_its_counts_are_of_all_deals() {
    let table = "Aces\tHands\tChance\n0-1\t2,490,624\t95.832%\n2+\t118,336\t4.568%\n";
    let outcome = against(ACES, table, &["--method", "sample"]);
    let verdicts = Csv::parse(&outcome.out).pick("verdict method");
    assert_eq!(verdicts, ["consistent sample", "consistent sample", "contradicted sample", "contradicted sample"]);
}

#[test]
fn a_row_that_may_mean_something_else_is_not_accused() {
    for (rows, verdict, note) in [
        ("Straight flush\t40", "confirmed", "straight_flush+royal_flush"),
        ("Royal flush\t4\nStraight flush\t40", "contradicted", ""),
        ("Pair (jacks or better)\t337920", "inconclusive", "jacks or better"),
        ("Stright\t10200", "inconclusive", "the nearest is `straight`"),
        ("Quads\t624\nBoat\t3744\nTotal\t4368", "confirmed", "rows that are listed"),
        ("Quads\t624\nBoat\t3744\nTotal\t4386", "contradicted", ""),
        ("Quads\t624\n\t2598960", "inconclusive", "no key"),
        ("Quads\t624\nRoyal flush\tfew", "inconclusive", "cannot be read as a figure"),
    ] {
        let checks = Csv::parse(&against(HANDS, &format!("Hand\tCombinations\n{rows}\n"), &[]).out);
        let last = checks.rows.last().expect(rows);
        assert!(last["verdict"] == verdict && last["note"].contains(note), "{rows}: {last:?}");
    }
    assert_verdicts(ACES, &["Split\tChance\n2-2\t40.7%\n1-3\t49.7%\n"], "unchecked unchecked");
}

#[test]
fn their_words_can_be_given_for_our_labels() {
    let table = "Main\tProbability\nBrelan\t2.11%\nQuinte flush\t0.00154%\n";
    against(HANDS, table, &[]).exits(1);
    let labels = ["Brelan=three_of_a_kind", "Quinte flush=straight_flush", "Quinte flush=royal_flush"];
    let flags = labels.into_iter().flat_map(|label| ["--label", label]).collect_vec();
    against(HANDS, table, &flags).exits(0);
}

#[test]
fn shapes_and_starting_hands_have_their_usual_spellings() {
    let table = "Shape\t%\n5332\t15.52\n5.4.3.1\t12.93\n5 4 2 2\t10.58\n4–3–3–3\t10.54\n(10)111\t0.0004\n5-4-3-2\t1\n";
    let expected = "confirmed confirmed confirmed confirmed confirmed inconclusive";
    assert_verdicts("--deck bridge --deal hand=13 --by shape(hand)", &[table], expected);
    let table = "Hand\tCombos\nPocket aces\t6\nA-K suited\t4\nA10o\t12\n7-2 offsuit\t16\n";
    assert_verdicts(
        "--deck poker --deal hand=2 --by starting_hand(hand)",
        &[table],
        "confirmed confirmed confirmed contradicted",
    );
}

#[test]
fn a_unit_in_doubt_is_a_refusal() {
    for (header, figures, unit) in [
        ("Probability", ["65.9", "29.9", "3.99"], "%"),
        ("Frequency", ["66", "30", "4"], "%"),
        ("Probability", ["1.52", "3.34", "25.0"], "one_in"),
        ("Odds", ["1.518", "3.339", "25.04"], "one_in"),
        ("Probability", ["0.518", "2.34", "24.0"], "odds"),
        ("Percent", ["0.659", "0.299", "0.0399"], "plain"),
    ] {
        let rows = figures.iter().enumerate().map(|(held, figure)| format!("{held}\t{figure}\n")).join("");
        let table = format!("Aces\t{header}\n{rows}");
        let refusal = against(ACES, &table, &[]).exits(2).says(&format!("--unit {unit}"));
        assert_eq!(refusal.out, "");
        against(ACES, &table, &["--unit", unit]).exits(0);
    }
    against(ACES, "held,published\n3,0.174\n4,0.00185\n", &[]).exits(2).says("--unit %");
    against(ACES, "Aces\tCount\n0\t658812\n1\t299501\n2\t39950\n3\t1720\n", &[]).exits(2).says("another total");
    assert_verdicts(ACES, &["Aces\tProbability\n0\t0.659\n1\t2.99\n2\t0.0399\n"], "confirmed contradicted confirmed");
}

#[test]
fn one_to_n_is_odds_and_says_when_only_one_in_n_fits() {
    let table = "Hand\tOdds\nRoyal flush\t1:649,739\nFour of a kind\t1:4,165\nFull house\t1:639\n";
    let checks = Csv::parse(&against(HANDS, table, &[]).exits(1).out);
    assert_eq!(checks.pick("verdict"), ["confirmed", "inconclusive", "contradicted"]);
    assert!(checks.rows[1]["note"].contains("one in N"));
    against(
        HANDS,
        "Hand\tOdds\nRoyal flush\t1:649,740\nFour of a kind\t1:4,165\nStraight\t1:255\n",
        &["--unit", "one_in"],
    )
    .exits(0);
}

#[test]
fn what_can_be_read_in_two_ways_is_refused() {
    for (table, cause) in [
        ("Hand\tProbability\nFlush\t0.197%\nHand\tOdds\nFlush\t508\n", "second table"),
        ("Hand\tOdds\nFlush\t5,108\nStraight\t10,200\n", "decimal or a thousands mark"),
        ("Hand Count\nPair 1 098 240\nFlush 5 108\n", "single spaces"),
        ("Hand\tCount\tChance\nPair\t1098240\t42.3%\nFlush 0.197%\n", "which column"),
    ] {
        against(HANDS, table, &[]).exits(2).says(cause);
    }
}

#[test]
fn two_figures_in_a_cell_are_both_checked() {
    let table = "Hand\tProbability\nFlush\t0.197% (1 in 509)\nStraight\t0.392% (1 in 225)\n";
    let with_counts = "Hand\tChance\nFlush\t0.197% (5,108)\nStraight\t0.329% (10,200)\n";
    assert_verdicts(HANDS, &[with_counts], "confirmed confirmed contradicted confirmed");
    assert_verdicts(HANDS, &[table], "confirmed confirmed confirmed contradicted");
}

#[test]
fn values_are_found_by_their_names_down_or_across() {
    let question = "--deck poker --set n=[2,5] --deal hand={n} no_ace=P(len(hand&aces)==0) mean_aces=E(len(hand&aces))";
    let tables = [
        "Cards\tNo ace\tMean aces\n2\t85.07%\t0.154\n5\t56.88%\t0.385\n",
        "Cards\tWhat\tFigure\n2\tNo ace\t85.07%\n\tMean aces\t0.154\n5\tNo ace\t56.88%\n\tMean aces\t0.385\n",
    ];
    assert_verdicts(question, &tables, "confirmed confirmed contradicted confirmed");
}

#[test]
fn errata_apply_to_a_pasted_table_in_its_own_unit() {
    let claim = "[[claim]]\nname = 'c'\ntable = 't'\nfile = 'p.txt'\nerrata = 'e.csv'";
    let folder = Folder::with(&format!(
        "deck = 'poker'\ndeal.hand = 5\n[[table]]\nname = 't'\nby.made = 'category(hand)'\n{claim}"
    ));
    folder.write("p.txt", "Hand\tCount\tPercent\nOne pair\t1,098,240\t43.26\nTrips\t54,912\t2.11\n");
    folder.write("e.csv", "made,correct\npair,42.26\n");
    folder.run("verify s.toml").exits(2).says("several columns");
    for errata in ["made,column,correct\npair,Percent,42.26\n", "made,published,correct\nOne pair,43.26,42.26\n"] {
        folder.write("e.csv", errata);
        folder.run("verify s.toml").exits(0).says("`Percent` as percentages");
    }
}

#[test]
fn a_result_file_can_be_checked_as_it_is() {
    let own = Outcome::of(&mut Folder::new().command(&format!("ask {ACES} --format csv"))).exits(0).out;
    assert_eq!(verdicts(&against(ACES, &own, &[]).exits(0)).len(), 20);
}

#[test]
fn lists_frames_and_markup_are_tables_too() {
    let tables = [
        "• Full house — 0.144%\n• Flush — 0.179%\n• Three of a kind — 2.11%\n",
        "* Full house: 1 in 694\n* Flush: 1 in 5,090\n* Three of a kind: once in 47 hands\n",
        "┌───────┬───────┐\n│ Hand  │ Count │\n├───────┼───────┤\n│ Boat  │ 3744  │\n│ Flush │ 5180  │\n│ Trips │ 54912 │\n",
        "Hand & Chance \\\\\n\\hline\nBoat & 0.144\\% \\\\\nFlush & 0.179\\% \\\\\nTrips & 2.11\\% \\\\ \\hline\n",
        "| Hand | Chance |\n|-|-|\n| [Boat](boat.html) | $0.144\\%$ |\n| *Flush* | _0.179%_ |\n| Trips | 2.11% |\n",
        "Poker Hand Number of Ways\nFull House 3,744\nFlush 5,180\n3 of a Kind 54,912\n",
        "Hand\tChance\n#4 Full house\t0.144%\n* Flush\t0.179%\nTrips\t2.11%\nSource: a book\t1999\n",
    ];
    assert_verdicts(HANDS, &tables, "confirmed contradicted confirmed");
    let tables = [
        "P(X = 0) = 0.6588\nP(X = 1) = 0.2959\nP(X ≥ 2) = 0.0417\n",
        "0 aces: 65.88%\n1 ace: 29.59%\n2 aces: 3.99%\n",
        "Aces\t0\t1\t2\nShare of players\t65.88%\t29.59%\t3.99%\n",
        "0\t1\t2\n65.88%\t29.59%\t3.99%\n",
        "Aces\tChance\n0 to 1\t95.83%\n1 to 2\t39.34%\n2 to 4\t4.17%\n",
        "Aces (at least)\tChance\n1\t34.12%\n2\t4.71%\n3\t0.175%\n",
    ];
    assert_verdicts(ACES, &tables, "confirmed contradicted confirmed");
    assert_verdicts(HANDS, &["Hand Count\n2 Pair 123,552\n1 Pair 1,098,240\n"], "confirmed confirmed");
}

#[test]
fn figures_may_be_a_bookmakers_odds_shares_or_the_results_of_formulas() {
    let tables = [
        "Hand\tOdds\nFull house\t693/1\nFlush\t558/1\nThree of a kind\t46/1\n",
        "Hand\tOdds\nFull house\t693-1\nFlush\t558-1\nThree of a kind\t46-1\n",
        "Blatt\tChance (1 zu …)\nFull House\t693,2\nFlush\t570,8\nDrilling\t46,3\n",
        "Hand\tFrequency per 10,000 hands\nFull house\t14\nFlush\t18\nThree of a kind\t211\n",
        "Hand\tProbability (‰)\nFull house\t1.44\nFlush\t1.79\nThree of a kind\t21.1\n",
        "Hand\tWays\nFull house\t13 × 4 × 72 = 3,744\nFlush\t5,148 − 40 = 5,180\nTotal number of hands\t2,598,960 hands\n",
    ];
    assert_verdicts(HANDS, &tables, "confirmed contradicted confirmed");
    let table = "Hand\tChance\nFlush\t0.197% or 1 in 509\nStraight\t0.392% or 1 in 225\n";
    assert_verdicts(HANDS, &[table], "confirmed confirmed confirmed contradicted");
}

#[test]
fn a_column_about_something_else_is_not_accused() {
    for (header, first, second) in [("#", "12", "24"), ("House edge", "3.2%", "2.1%"), ("Held up", "93%", "82%")] {
        let table = format!("Hand\tProbability\t{header}\nFlush\t0.00197\t{first}\nStraight\t0.00392\t{second}\n");
        let outcome = against(HANDS, &table, &[]).exits(1).says("--roles key,probability,skip");
        assert_eq!(Csv::parse(&outcome.out).pick("verdict").iter().counts()[&"unchecked".to_owned()], 2);
    }
    let tables = [
        "Hand\tCount\tChance of losing\nFlush\t5108\t0.17%\nStraight\t10200\t0.367%\n",
        "Hand\tFive cards\tSeven cards\nFlush\t0.197%\t3.03%\nStraight\t0.392%\t4.62%\n",
    ];
    assert_verdicts(HANDS, &tables, "confirmed unchecked confirmed unchecked");
    let table = tables[0];
    let alone = against(HANDS, table, &["--published-column", "Chance of losing"]);
    assert_eq!(Csv::parse(&alone.out).pick("verdict"), ["contradicted", "contradicted"]);
}

#[test]
fn a_right_figure_under_a_loose_key_or_without_its_zeros_is_not_accused() {
    for (question, rows, expected) in [
        (HANDS, "Pair (not aces)\t39.0%\nFlush (not royal)\t0.179%", "inconclusive contradicted"),
        (HANDS, "Two pair\t4.75%\nNothing\t79.4%", "confirmed inconclusive"),
        (ACES, "0/1\t95.83%\n2\t3.99%", "inconclusive confirmed"),
        (ACES, "0\t0.66\n1\t0.3\n2\t0\n4\t0", "confirmed confirmed contradicted inconclusive"),
    ] {
        assert_verdicts(question, &[&format!("Key\tProbability\n{rows}\n")], expected);
    }
}

#[test]
fn a_row_is_not_skipped_as_text() {
    let tables =
        ["Hand\tChance\nFlush\t0.197%\nStright 0.392%\nPage 2\n", "Hand\tChance\nFlush\t0.197%\n† Stright\t0.392%\n"];
    assert_verdicts(HANDS, &tables, "confirmed inconclusive");
}

#[test]
fn sections_give_a_key_or_are_refused_as_two_tables() {
    let table = "Aces\tChance\n2 cards\nno aces\t85.07%\none ace\t14.84%\n5 cards\nno aces\t65.88%\none ace\t29.95%\n";
    let expected = ["n=2,held=0 confirmed", "n=2,held=1 contradicted", "n=5,held=0 confirmed", "n=5,held=1 confirmed"];
    assert_eq!(verdicts(&against(SWEPT, table, &[])), expected);
    against(ACES, table, &[]).exits(2).says("two rows for `no aces`");

    let dittos = "n\theld\tChance\n2\t0\t85.07%\n〃\t1\t14.84%\n5\t0\t65.88%\n〃\t1\t29.95%\n";
    assert_eq!(verdicts(&against(SWEPT, dittos, &[])), expected);
    let centred = "n\theld\tChance\n\t0\t85.07%\n2\t1\t14.48%\n\t2\t0.45%\n\t0\t65.88%\n5\t1\t29.95%\n";
    against(SWEPT, centred, &[]).exits(2).says("nothing under `n`");
}

#[test]
fn a_value_may_be_headed_by_what_it_is() {
    let question = "--deck poker --set n=[2,5] --deal hand={n} p=P(len(hand&aces)>0)";
    let tables = ["Cards\tAt least one ace (%)\n2\t14.93\n5\t43.12\n", "Cards drawn\t2\t5\nAce\t14.93%\t43.12%\n"];
    assert_verdicts(question, &tables, "confirmed contradicted");
}

#[test]
fn our_own_lists_and_grids_are_not_taken_for_another_layout() {
    let tables = ["0,n,1\n85.1%,2,41.5%\n", "note,n,held,published\nSource book,2,0,85.1%\n* late,2,1,41.5%\n"];
    assert_verdicts(SWEPT, &tables, "confirmed contradicted");

    let table = "[[table]]\nname = 't'\nvalues.v = 'a > b'\npivot = 'b'";
    let claim = "[[claim]]\nname = 'c'\ntable = 't'\nfile = 'p.csv'";
    let folder = Folder::with(&format!("params = {{ a = [1, 2], b = [1, 2] }}\n{table}\n{claim}"));
    folder.write("p.csv", ",1,2\n1,false,false\n2,true,true\n");
    folder.run("verify s.toml").exits(1).says("3 of 4");
}

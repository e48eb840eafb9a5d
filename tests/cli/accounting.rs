//! A pass means that every figure of a published table was checked, and the advice of a failure works.

use std::fs;

use itertools::Itertools;

use crate::support::{Csv, Folder, Outcome, project};

const HANDS: &str = "--deck short --deal hand=3 --by three_card_category(hand)";
/// In five cards: 1,712,304, 778,320, 103,776, 4,512 and 48 deals of 2,598,960.
const ACES: &str = "--deck poker --deal hand=5 --by held=len(hand&aces)";
const BRIDGE_ACES: &str = "--deck bridge --deal hand=13 --by held=len(hand&aces)";

/// Runs the command that a folder of `tests/data/tables` has in its file `cmd`.
fn stored(case: &str, flags: &[&str]) -> Outcome {
    let folder = project("tests/data/tables").join(case);
    let words = shlex::split(&fs::read_to_string(folder.join("cmd")).unwrap()).unwrap();
    Outcome::of(Folder::new().command("").current_dir(folder).args(&words[1..]).args(flags))
}

fn against(question: &str, table: impl Into<Vec<u8>>, flags: &[&str]) -> Outcome {
    Outcome::of(
        Folder::new().command(&format!("ask {question} --against - --format csv")).args(flags).write_stdin(table),
    )
}

/// The published figure and the verdict of each claim that fails.
fn failures(outcome: &Outcome) -> Vec<String> {
    let claims = Csv::parse(&outcome.out).rows.into_iter().filter(|row| row["passed"] == "false");
    claims.map(|row| format!("{} {}", row["published"], row["verdict"])).collect()
}

/// The first piece of advice that starts with `flag`, as a shell would split it.
#[track_caller]
fn advice(outcome: &Outcome, flag: &str) -> Vec<String> {
    let all = format!("{}{}", outcome.messages, outcome.out);
    let quoted = all.split('`').find(|part| part.starts_with(&format!("{flag} ")));
    shlex::split(quoted.unwrap_or_else(|| panic!("no `{flag}` in:\n{all}"))).unwrap()
}

fn as_flags(words: &[String]) -> Vec<&str> {
    words.iter().map(String::as_str).collect()
}

#[test]
fn a_wrong_figure_is_named_wherever_it_stands() {
    for (case, expected) in [
        ("cumulative-unchecked", &["39.9% contradicted"][..]),
        ("foreign-count-column", &["1 782 contradicted"]),
        ("grid-brackets", &["91.3% contradicted"]),
        ("near-passes", &["1% contradicted", "1% contradicted"]),
        ("return-unchecked", &["0.934454 contradicted", "0.25 contradicted"]),
        ("rows-as-text", &["1 chance in 78 contradicted", "Four of a kind one in a million unchecked"]),
        ("tab-aligned", &["61128 contradicted", "1782 contradicted"]),
        ("top-rows-dropped", &["0.9% inconclusive", "0.72% inconclusive"]),
        ("wiki-markup", &["23 contradicted"]),
    ] {
        assert_eq!(failures(&stored(case, &["--format", "csv"]).exits(1)), expected, "{case}");
    }
}

#[test]
fn right_tables_pass_with_all_their_figures_checked() {
    for (case, figures) in [
        ("cell-per-line", 6),
        ("headerless-blocks", 12),
        ("html-xlsx", 2),
        ("mixed-marks", 6),
        ("other-total", 8),
        ("round-figures", 5),
        ("sentence-rows", 6),
        ("shared-word", 3),
        ("split-keys", 3),
        ("strategy-chart", 9),
        ("total-row-shift", 21),
        ("value-columns", 6),
    ] {
        let out = stored(case, &[]).exits(0).out;
        assert!(out.contains(&format!("checked {figures} of {figures} figures")), "{case}: {out}");
    }
}

#[test]
fn a_column_that_is_not_ours_is_unchecked_until_it_is_waived() {
    for (case, summary) in [("spaced-header", "checked 3 of 6 figures"), ("wrapped-header", "checked 6 of 15 figures")]
    {
        let outcome = stored(case, &[]).exits(1).says("was read as this grid");
        assert!(outcome.out.contains(summary) && !outcome.out.contains("contradicted"), "{}", outcome.out);
        let waived = stored(case, &as_flags(&advice(&outcome, "--roles"))).exits(0);
        assert!(waived.out.contains(summary) && waived.out.contains("(waived)"), "{}", waived.out);
    }
    let by_average_win = stored("wrapped-header", &["--roles", "key,skip,skip,count,probability,pays,return"]);
    assert!(by_average_win.exits(0).out.contains("checked 9 of 15"));
}

#[test]
fn foreign_labels_are_given_as_the_advice_says() {
    let outcome = stored("foreign-labels", &[]).exits(1);
    assert_eq!(advice(&outcome, "--label"), ["--label", "Carré=OURS"]);
    assert!(outcome.out.contains("four_of_a_kind"));
    let labels = ["Carré=four_of_a_kind", "Couleur=flush", "Brelan=three_of_a_kind", "Paire=pair"];
    stored("foreign-labels", &labels.into_iter().flat_map(|label| ["--label", label]).collect_vec()).exits(0);
}

#[test]
fn the_roles_that_are_advised_work() {
    let values = "--deck poker --set n=[1,2] --deal hand={n} ace=P(len(hand&aces)>0) none=P(len(hand&aces)==0)";
    let swept = "--deck poker --set n=[1,2] --deal hand={n} --by min(len(hand&aces),2)";
    for (question, table, roles) in [
        (ACES, "Aces\tWays\tProbability\n0\t1712304\t65.9\n1\t778320\t29.9\n", "key,count,percent"),
        (ACES, "Aces\tChance\tRareté\n1\t29.9%\t3.34\n2\t3.99%\t25.04\n", "key,percent,one_in"),
        (ACES, "Aces\tChance\tMinimum\n1\t29.9%\t34.1%\n2\t3.99%\t4.17%\n3\t0.174%\t0.175%\n", "key,percent,at_least"),
        (ACES, "Aces\tProbability\n0\t65.9\n1\t29.9\n", "key,percent"),
        (ACES, "Aces\tPlace\tChance\n0\t7\t65.9%\n1\t5\t29.9%\n", "key,skip,percent"),
        (values, "Cards\tHit\tMiss\n1\t7.69%\t92.31%\n2\t14.93%\t85.07%\n", "n,ace,none"),
        (swept, "1\t1\t7.69%\n2\t1\t14.48%\n2\t2\t0.45%\n", "n,min(len(hand&aces),2),percent"),
    ] {
        let mut flags = Vec::new();
        // A refusal of the keys comes before anything is computed, so the roles may be corrected once more.
        for _ in 0..2 {
            let outcome = against(question, table, &as_flags(&flags));
            assert!(flags.is_empty() || outcome.status != Some(2), "{table}\n{}", outcome.messages);
            if outcome.status != Some(0) {
                assert!(outcome.messages.contains("was read as this grid"), "{table}\n{}", outcome.messages);
                flags = advice(&outcome, "--roles");
            }
        }
        assert_eq!(flags, ["--roles", roles], "{table}");
        against(question, table, &as_flags(&flags)).exits(0);
    }
}

#[test]
fn roles_override_the_headers_and_are_judged_as_given() {
    let table = "Notes\tOdds\tPays\n0\t65.88\t1712304\n1\t92.95\t778320\n";
    assert_eq!(failures(&against(ACES, table, &["--roles", "key,percent,count"]).exits(1)), ["92.95 contradicted"]);
    against(ACES, table, &["--roles", "key,percent"]).exits(2).says("2 roles for 3 columns").says("this grid");
    against(ACES, table, &["--roles", "key,precent,count"]).exits(2).says("did you mean `percent`?");
    against(ACES, table, &["--roles", "key,key,count"]).exits(2).says("make it `skip`");
    against(ACES, table, &["--roles", "key,skip,skip"]).exits(2).says("no column of figures");
    against(ACES, "0 65.88 3 0.17\n2 3.99 4 0.00\n", &["--roles", "key,percent,key,percent"]).exits(0);
}

#[test]
fn a_line_that_could_be_a_row_is_unchecked_until_it_is_mended() {
    let rows = "Pair\t1728\t24.2%\nFlush\t304\t4.26%\n";
    for line in ["Straight, in 408 ways", "Sequence is 6.72% of all", "Run 408"] {
        let table = |line: &str| format!("Hand\tWays\tChance\n{rows}{line}\n");
        let outcome = against(HANDS, table(line), &[]).exits(1);
        assert_eq!(failures(&outcome), [format!("{line} unchecked")]);
        against(HANDS, table(&format!("# {line}")), &[]).exits(0);
    }
    let titled =
        format!("Table 2: 3 cards of 36\nHand\tWays\tChance\n{rows}Source: a book, page 12\nAll assume 36 cards.\n");
    against(HANDS, titled.replace("All", "They"), &[]).exits(0);
    let above = against(HANDS, format!("Straight 408\nHand\tWays\tChance\n{rows}"), &[]).exits(1);
    assert_eq!(failures(&above), ["Straight 408 unchecked"]);
}

#[test]
fn no_figure_hides_in_a_key_a_footnote_or_a_formula() {
    let with_row = |row: &str| format!("Hand\tChance\nPair\t24.2%\n{row}\n");
    for (row, right, wrong) in [
        ("Flush\t304/7140 = 0.0426 = 4.26%", "304", "340"),
        ("Flush\t304 ÷ 7140 = 4.26%", "304", "340"),
        ("Flush\t4 × 76 = 304 = 4.26%", "304", "340"),
        ("Flush\t4.26% / 22.5:1", "22.5", "25.2"),
        ("Flush\t4.26% [304]", "304", "340"),
        ("Flush\t4.26% (304 possible hands)", "304", "340"),
        ("Flush (304 ways to make it)\t4.26%", "304", "340"),
    ] {
        against(HANDS, with_row(row), &[]).exits(0);
        against(HANDS, with_row(&row.replace(right, wrong)), &[]).exits(1);
    }
    for line in ["Flush (340 of 7140)\t4.26%", "(Total 7410)", "Average\t0.785 pairs"] {
        against(HANDS, with_row(line), &[]).exits(1);
    }
    against(HANDS, "Hand\tPays\tChance\nPair\t1\t24.2%\nHouse edge\t6.32%\t\n", &[]).exits(1);
    against(HANDS, "Hand\tChance\tCalculation\nPair\t24.2%\t42.2%\n", &[]).exits(1);
    against(ACES, "Aces\t0\t1\n# of hands\t5712304\t778320\nChance\t65.9%\t29.9%\n", &[]).exits(1);
    against(HANDS, with_row("# Flush\t4.62%"), &[])
        .exits(0)
        .says("checked 1 of 2 figures; left out: line 3 (a comment)");
    against(HANDS, "Hand\tChance\nPair\t24.2% ± 0.3%\n", &[]).exits(2).says("`24.2% ± 0.3%` cannot be read");
    for row in ["Flush (4.62%)\t4.26%", "Flush\t4.26% [1 in 32]", "Flush\t4.62% = 1 in 23 = 22:1"] {
        against(HANDS, format!("Hand\tChance\nPair\t24.2%\n{row}\n"), &[]).exits(1);
    }
    let table = "Hand\tWays\tChance (source A)\nPair\t1728\t24.2%\nFlush\t304\t4.62%\nStraight\t480\t6.72%\n";
    assert_eq!(failures(&against(HANDS, table, &[]).exits(1)), ["4.62% contradicted"]);
}

#[test]
fn a_short_row_that_fits_in_two_ways_accuses_nobody() {
    let table = |total: &str| {
        format!(
            "Hand Pays Ways Probability Return\nPair 1 1728 0.242017 0.242017\nFlush 4 304 0.042577 0.170308\nTotal {total}\n"
        )
    };
    assert_eq!(failures(&against(HANDS, table("2032 0.412325"), &[]).exits(1)), ["0.412325 unchecked"]);
    against(HANDS, table("- 2032 - 0.412325"), &[]).exits(0);
}

#[test]
fn counts_out_of_another_total_need_that_total() {
    let doubled = "Hand\tWays\nPair\t3456\nFlush\t608\nStraight\t960\n";
    against(HANDS, doubled, &[]).exits(2).says("add it as a row `Total`");
    against(HANDS, format!("{doubled}Total\t14280\n"), &[]).exits(0);
    assert_eq!(failures(&against(HANDS, format!("{doubled}Total\t14820\n"), &[]).exits(1)), ["14820 contradicted"]);
    // The ways to deal the missing cards alone are close to our counts out of 16, and are none of them.
    let splits = "--deck {cards={trump=4,other=22}} --deal left=13 --by k=len(left&trump)";
    let outcome = against(splits, "Split\tChance\tWays\n2-2\t41%\t6\n3-1\t50%\t8\n4-0\t10%\t2\n", &[]).exits(1);
    assert_eq!(failures(&outcome), ["6 unchecked", "8 unchecked", "2 unchecked"]);
    let whole = "Aces\tWays\n0\t3424608\n1\t1556640\n2\t207552\n3\t9042\n4\t96\n";
    assert_eq!(failures(&against(ACES, whole, &[]).exits(1)), ["9042 contradicted"]);
}

#[test]
fn pays_are_read_as_casinos_print_them() {
    let table = "Hand\tPays\tReturn\nStraight flush\t40 to 1\t0.1793\nThree of a kind\t30-1\t0.1513\nStraight\t3:2\t0.1008\n\
                 Flush\t$4\t0.1703\nPair\tPush\t0\nAll other\tLoss\t-0.6387\nTotal\t\t-0.0370\n";
    assert_eq!(against(HANDS, table, &[]).csv().rows.len(), 7);
    let unsaid = against(HANDS, "Hand\tPays\tReturn\nFlush\t4\t0.1703\nPair\t-\t0\nHigh card\t-\t-0.6387\n", &[]);
    assert_eq!(failures(&unsaid), ["-0.6387 inconclusive"]);
    against(ACES, "Aces\tP(x)\tx·P(x)\n1\t0.2995\t0.2995\n2\t0.0399\t0.0799\n3\t0.0017\t0.0052\n", &[]).exits(0);
}

#[test]
fn a_cumulative_column_may_run_either_way() {
    for (rows, wrong) in [
        ("0\t65.88%\n1\t95.83%\n2\t99.28%\n3\t100.00%\n", "99.28%"),
        ("1\t34.12%\n2\t4.71%\n3\t0.18%\n4\t0.002%\n", "4.71%"),
        ("1\t29.95%\n0\t95.83%\n3\t96.50%\n2\t100.00%\n", "96.50%"),
    ] {
        let outcome = against(ACES, format!("Aces\tCumulative\n{rows}"), &[]).exits(1);
        assert_eq!(failures(&outcome), [format!("{wrong} contradicted")]);
    }
}

#[test]
fn a_bound_may_be_strict_and_may_run_across_a_grid() {
    against(ACES, "Aces\tMore than\tP(X < k)\n1\t4.17%\t65.88%\n2\t0.175%\t95.83%\n", &[]).exits(0);
    let swept = "--deck poker --set n=[2,5] --deal hand={n} --by held=len(hand&aces)";
    let grid = "n\t1\t2\n2\t14.93%\t0.45%\n5\t34.12%\t4.17%\n";
    against(swept, format!("\tAt least\t\n{grid}"), &[]).exits(0);
    let unsaid = against(swept, grid, &[]).exits(2);
    against(swept, grid, &as_flags(&advice(&unsaid, "--roles"))).exits(0);
}

#[test]
fn a_mean_over_no_deals_has_no_value() {
    let question = "--deck poker --deal hand=2 --by held=len(hand&aces) points=E(hcp(hand))";
    assert_eq!(failures(&against(question, "Aces\tPoints\n2\t8.0\n3\t0\n", &[]).exits(1)), ["0 inconclusive"]);
    let counts = "--deck poker --deal hand=2 --by held=len(hand&aces) ways=deals()";
    against(counts, "Aces\tWays\n2\t6\n3\t0\n", &[]).exits(0);
}

#[test]
fn a_round_figure_is_held_to_its_digits_only_if_it_says_so() {
    let verdict = |header: &str, figure: &str| {
        Csv::parse(&against(ACES, format!("Aces\t{header}\n4\t{figure}\n"), &[]).out).pick("verdict").join(" ")
    };
    assert_eq!(verdict("Chance", "about 1 in 54,000"), "confirmed");
    assert_eq!(verdict("Approx. chance", "1 in 54,000"), "confirmed");
    assert_eq!(verdict("Chance", "~1/54000"), "confirmed");
    assert_eq!(verdict("Chance", "about 1 in 45,000"), "contradicted");
    assert_eq!(verdict("Chance", "1 in 54,000"), "contradicted");
    assert_eq!(failures(&against(ACES, "Aces\tChance\n0\tabout 100%\n", &[])), ["about 100% contradicted"]);
    against(ACES, "Aces\tChance\n4\t1 in 54,000\n", &["--round-to", "1000"]).exits(0);
    against(ACES, "Aces\tChance\n4\t1 in 54,000\n", &["--tolerance", "1%"]).exits(0);
}

#[test]
fn a_split_is_checked_whichever_holding_our_key_is() {
    let table = "Split\tChance\n3-2\t67.83%\n4-1\t28.62%\n5-0\t3.91%\n";
    let deal = "--deck {cards={trump=5,other=21}} --deal left=13 --deal right=13 --let l=len(left&trump)";
    for key in ["min(l,5-l)", "max(l,5-l)", "l"] {
        assert_eq!(failures(&against(&format!("{deal} --by k={key}"), table, &[]).exits(1)), ["28.62% contradicted"]);
    }
}

#[test]
fn a_cell_of_a_chart_must_hold_for_its_whole_range() {
    let question = "--deck skat --deal mine=1 --set up=[8,10] --by mine=rank(mine) wins=E(rank(mine))>up";
    let chart = |cell: &str| format!("Mine\t8\t10\n11+\tyes\tyes\n9-10\tyes\tno\n7–8\t{cell}\tno\n");
    against(question, chart("no"), &[]).exits(0);
    let wrong = against(question, chart("no").replace("9-10", "8-10"), &[]).exits(1);
    assert_eq!(failures(&wrong), ["yes contradicted"]);
    assert!(wrong.out.contains("It differs at up=8,mine=8"), "{}", wrong.out);
    assert_eq!(failures(&against(question, chart("L"), &[]).exits(1)), ["L inconclusive"]);
    against(question, chart("L"), &["--label", "L=false"]).exits(0);
}

#[test]
fn a_source_s_sample_is_allowed_its_error() {
    let table = "Aces\tPercent\n0\t28.75%\n1\t45.40%\n2\t21.25%\n3\t4.40%\n4\t0.20%\n";
    against(BRIDGE_ACES, table, &[]).exits(1);
    against(BRIDGE_ACES, table, &["--source-samples", "2000"]).exits(0);
    // Three hits where half a hit is expected are no surprise, though they are 3.4 standard errors off.
    against(BRIDGE_ACES, "Aces\tPercent\n4\t1.5%\n", &["--source-samples", "200"]).exits(0);
    against(BRIDGE_ACES, "Aces\tPercent\n4\t3.0%\n", &["--source-samples", "200"]).exits(1);
}

#[test]
fn observed_counts_are_a_sample_with_a_test_of_fit() {
    let table = |counts: [u32; 5]| {
        format!("Aces\tHands\n{}Total\t2000\n", (0..).zip(counts).map(|(held, n)| format!("{held}\t{n}\n")).join(""))
    };
    let fair = against(BRIDGE_ACES, table([575, 908, 425, 88, 4]), &["--observed"]).csv();
    let fit = fair.rows.last().unwrap();
    // By hand: the statistic is 3.500 on four degrees of freedom, whose tail is (1 + x/2) · exp(−x/2).
    assert_eq!((&*fit["claim"], &fit["computed"][..4]), ("ask[fit]", "0.47"));

    // Each row is within its allowance, and all of them together are not.
    let skewed = against(BRIDGE_ACES, table([550, 850, 480, 108, 12]), &["--observed"]).exits(1);
    assert_eq!(failures(&skewed), [">= 0.001 contradicted"]);
    against(BRIDGE_ACES, "Aces\tPercent\n0\t28.75%\n", &["--observed"]).exits(2).says("--source-samples");
    against(BRIDGE_ACES, "Aces\tHands\n0+\t20\n1+\t14\n", &["--observed"]).exits(2).says("each deal in one row");
}

#[test]
fn a_workbook_is_read_as_its_cells_are_shown() {
    let workbook = fs::read(project("tests/data/tables/html-xlsx/table.xlsx")).unwrap();
    let several = against(HANDS, workbook.clone(), &[]).exits(2).says("has 2 tables").says("`Plain`");
    let first = against(HANDS, workbook.clone(), &as_flags(&advice(&several, "--sheet"))).exits(1);
    assert_eq!(Csv::parse(&first.out).pick("published")[..3], ["1728", "24.20%", "3.1 to 1"]);
    assert_eq!(failures(&first), ["7.00% contradicted"]);
    assert_eq!(against(HANDS, workbook.clone(), &["--sheet", "plain"]).csv().rows.len(), 2);
    against(HANDS, &workbook[..workbook.len() / 2], &[]).exits(2).says("is not text");

    let claim = "[[claim]]\nname = 'c'\ntable = 't'\nfile = 'p.xlsx'\nsheet = 2\nroles = ['key', 'probability']";
    let folder = Folder::with(&format!(
        "deck = 'short'\ndeal.hand = 3\n[[table]]\nname = 't'\nby = 'three_card_category(hand)'\n{claim}"
    ));
    folder.write("p.xlsx", workbook);
    folder.run("verify s.toml").exits(0);
}

#[test]
fn other_formats_are_refused_by_name() {
    against(HANDS, "%PDF-1.7\n1 0 obj\nPair 1728\n", &[]).exits(2).says("the format PDF");
    against(HANDS, *b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", &[]).exits(2).says("the format PNG");
    against(HANDS, "<!DOCTYPE html><p>Pair 1728", &[]).exits(2).says("has no table");
}

#[test]
fn a_table_in_a_western_code_page_is_read() {
    let outcome = against(HANDS, *b"Blatt;Anzahl\nStra\xdfe;480\nPaar;1728\n", &[]).exits(0);
    assert!(!outcome.messages.contains("warning"), "{}", outcome.messages);
}

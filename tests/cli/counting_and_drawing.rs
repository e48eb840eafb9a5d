//! Exact counts and direct draws at full size, and `deal`.

use itertools::Itertools;

use crate::support::{Folder, Outcome, ask, number, project, table};

const SPECIAL: &str = "scenarios/preference/special_deals.toml";
const RARE: &str = "--set kind=skewed --set talon_kind=marriage";

fn on(file: &str, command: &str) -> Outcome {
    Outcome::of(Folder::new().command(command).arg(project(file)))
}

/// The conditions say nothing of weights or points.
#[test]
fn directly_drawn_deals_fit_the_exact_table() {
    let one_in_a_billion = "deck = 'bridge'\ndeal = { n = 13, s = 13, e = 13 }\n\
                            given = ['len(n & spades) >= 9', 'len(s & hearts) >= 9', 'len(e & clubs) >= 7']\n\
                            [[table]]\nname = 'clean_games'\nby.tricks = 'hcp(s)'";
    let folder = Folder::with(one_in_a_billion);
    for (file, flags) in [(project(SPECIAL), RARE), (folder.path("s.toml"), "")] {
        let run =
            |command: &str| Outcome::of(folder.command(&format!("{command} --format csv {flags}")).arg(&file)).csv();
        assert_eq!(run("plan --method sample").rows[0]["technique"], "draw directly");
        let [exact, sampled] = ["exact", "sample"]
            .map(|method| run(&format!("run --table clean_games --samples 200000 --method {method}")));
        let cells = exact.rows.iter().map(|row| {
            let seen = sampled.rows.iter().find(|sampled| sampled["tricks"] == row["tricks"]);
            (200_000.0 * number(row, "probability"), seen.map_or(0.0, |seen| number(seen, "count")))
        });
        let terms = cells
            .filter(|&(expected, _)| expected >= 10.0)
            .map(|(expected, seen)| (seen - expected).powi(2) / expected)
            .collect_vec();
        let (statistic, freedom) = (terms.iter().sum::<f64>(), terms.len() as f64 - 1.0);
        assert!(
            freedom >= 8.0 && statistic < freedom + 4.0 * (2.0 * freedom).sqrt(),
            "chi-square {statistic} on {freedom}"
        );
    }
}

#[test]
fn a_condition_that_is_counted_in_part_is_drawn_from_that_part() {
    let question = [
        "--given",
        "len(hand & aces) == 4",
        "--given",
        "category(hand + extra) > 'four_of_a_kind' or rank(extra) > 7",
        "deals()",
    ];
    let [exact, sampled] = ["exact", "sample"].map(|method| {
        ask(&format!("--deck poker --deal hand=5 --deal extra=1 --samples 50000 --method {method}"), &question).csv()
    });
    assert!(
        (number(&sampled.rows[0], "value") - number(&exact.rows[0], "value")).abs()
            < 4.0 * number(&sampled.rows[0], "std_error")
    );
}

#[test]
fn printed_deals_meet_the_condition_and_read_back() {
    for ranks in ["latin", "russian"] {
        let deals = on(SPECIAL, &format!("deal -n 4 --format csv --ranks {ranks} {RARE}")).csv();
        assert_eq!(deals.rows.len(), 4);
        for deal in &deals.rows {
            let zones = ["south", "west", "east", "talon"].map(|zone| format!("--deal={zone}={}", deal[zone]));
            let checks = ["is_deal('skewed', south, west, east)", "is_talon('marriage', talon)"];
            let arguments = zones.iter().map(String::as_str).chain(checks).collect_vec();
            assert_eq!(ask("--deck preference", &arguments).csv().pick("value"), ["true", "true"]);
        }
    }
}

#[test]
fn fewer_deals_are_a_prefix_and_another_seed_differs() {
    let [few, more, other] =
        ["-n 2", "-n 600", "-n 2 --seed 2"].map(|flags| on(SPECIAL, &format!("deal {flags} {RARE}")).exits(0).out);
    assert!(more.starts_with(&few) && few != other && few.starts_with("Deal 1\n  south  ♠"));
    let json: serde_json::Value =
        serde_json::from_str(&on(SPECIAL, "deal -n 2 --format json --set kind=bad").out).unwrap();
    assert_eq!(json["deals"].as_array().unwrap().len(), 2 * 4);
}

#[test]
fn bridge_deals_come_as_pbn() {
    let pbn = on("scenarios/bridge/no_trump.toml", "deal -n 5 --format pbn").exits(0).out;
    let deals = pbn.lines().filter_map(|line| line.strip_prefix("[Deal \"")?.strip_suffix("\"]")).collect_vec();
    assert_eq!(deals.len(), 5);
    for (dealer, deal) in (0..4).cycle().zip(deals) {
        let mut hands = deal.strip_prefix(["N:", "E:", "S:", "W:"][dealer]).unwrap().split(' ').collect_vec();
        hands.rotate_right(dealer);
        assert!(
            hands.len() == 4 && hands.iter().all(|hand| hand.len() == 13 + 3) && hands[2].find('.') >= Some(5),
            "{hands:?}"
        );
    }
    on(SPECIAL, "deal --format pbn").exits(2).says("PBN is for bridge");
}

#[test]
fn a_hopeless_count_is_refused_with_its_size_and_a_sample_names_its_cause() {
    let zones = "deck = 'poker'\ndeal = { a = 2, b = 2, c = 2, d = 2, board = 5 }\n";
    let folder = Folder::with(&format!(
        "{zones}[[table]]\nname = 't'\nby = 'count(h in [a, b, c, d]: category(h + board) == \"flush\")'"
    ));
    folder.run("run s.toml --method exact").exits(2).says("there are 2,059,501,377,037,104,000 deals");
    let plan = folder.run("plan s.toml --format csv").csv();
    assert!(plan.rows[0]["reason"].contains("`category(h + board)` in line 5"), "{plan:?}");
}

#[test]
fn counting_shows_a_condition_impossible_under_every_method() {
    for method in ["auto", "exact", "sample", "reject"] {
        let given = ["--given", "hcp(n) + hcp(s) >= 39 and len((n + s) & aces) == 3", "deals()"];
        ask(&format!("--deck bridge --deal n=13 --deal s=13 --method {method}"), &given)
            .exits(2)
            .says("it is impossible");
    }
}

#[test]
fn values_that_are_countable_alone_are_counted_together() {
    let deal = "--deck bridge --deal n=13 --deal e=13 --deal s=13 --deal w=13";
    let values = [
        "P(all(h in [n, e, s, w]: shape(h) == '4-3-3-3'))",
        "E(hcp(n) / (1 + hcp(s) + hcp(e)))",
        "deals(rank(w) < 10)",
    ];
    let alone =
        values.iter().flat_map(|value| ask(deal, &[value]).csv().pick("numerator denominator method")).collect_vec();
    assert_eq!(ask(deal, &values).csv().pick("numerator denominator method"), alone);
    assert!(alone.iter().all(|row| row.ends_with("exact")));
    ask(deal, &[values[0], "E(1 / hcp(n))"]).exits(2).says("division by zero");
}

#[test]
fn the_members_of_each_are_counted_apart() {
    let deal =
        "deck = { ranks = '9 T J Q K A' }\ndeal = { a = 5, b = 5, c = 4, d = 5, up = 1 }\n[[table]]\nname = 't'\n";
    let held = |zone: &str| format!("by.held = 'len({zone} & (suit(up) + jacks))'");
    let counts = |keys: String| -> Vec<u128> {
        table(&format!("{deal}{keys}"), "").pick("count").iter().map(|count| count.parse().unwrap()).collect()
    };
    let together = format!("each.hand = ['a', 'b', 'c', 'd']\n{}", held("hand"));
    assert!(Folder::with(&format!("{deal}{together}")).run("plan s.toml").exits(0).out.contains("in 4 parts"));
    let (of_five, of_four) = (counts(held("a")), counts(held("c")));
    let expected: Vec<u128> =
        of_five.iter().enumerate().map(|(at, count)| 3 * count + of_four.get(at).unwrap_or(&0)).collect();
    assert_eq!(counts(together), expected);
}

#[test]
fn a_point_has_the_same_deals_alone_as_in_its_sweep() {
    let folder = Folder::with("deck = 'poker'\ndeal = { hand = 5 }\nparams = { n = [7, 8] }\ngiven = 'len(hand) < n'");
    let hands = |flags: &str| folder.run(&format!("deal s.toml -n 3 --format csv {flags}")).csv().pick("hand");
    assert_eq!(hands(""), [hands("--set n=7"), hands("--set n=8")].concat());
    assert_ne!(hands("--set n=7"), hands("--set n=8"));
}

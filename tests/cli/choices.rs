//! What choices see, and the verdicts on figures that depend on their ties.

use crate::support::{Csv, Folder, table};

const NOT_PROVED: &str = "so the strategy is one that no single change improves, and is not proved best.";
const SMALL_DECK: &str = "deck = { cards = { high = 3, low = 3 } }\n";

/// The lines about choices under the table of a small game. `top` has the keys that stand above `[deal]`.
fn lines(top: &str, deal: &str, gain: &str) -> Vec<String> {
    let scenario = format!(
        "{SMALL_DECK}{top}\n[deal]\n{deal}\n[let]\ngain = '{gain}'\n[[table]]\nname = 't'\nvalues.v = 'E(gain)'"
    );
    let out = Folder::with(&scenario).run("run s.toml").exits(0).out;
    out.lines().filter(|line| line.contains("` sees ")).map(str::to_owned).collect()
}

/// A bet on the hidden card, with these further keys.
fn bet(name: &str, keys: &str) -> String {
    format!("{name} = {{ choose = '[0, 1]', maximize = 'gain'{keys} }}\n")
}

const CARDS: &str = "hand = 1\nhole = { size = 1, hidden = true }\nup = 1\n";
const ONE_BET: &str = "move * (2 * len(hole & high) - 1)";
const TWO_BETS: &str = "(move + raise) * (2 * len(hole & high) - 1)";

#[test]
fn a_line_says_what_each_choice_saw() {
    let with = |keys: &str| lines("", &format!("{CARDS}{}last = 1", bet("move", keys)), ONE_BET);
    assert_eq!(with(""), ["`move` sees hand, up."]);
    assert_eq!(with(", sees = ['len(hand  &  high)', 'hole']"), ["`move` sees len(hand & high), hole."]);
    assert_eq!(with(", sees = []"), ["`move` sees nothing."]);

    let with_means = "hand = 1\nworth = { mean = 'len(hole & high)' }\nhole = { size = 1, hidden = true }\n\
                      secret = { mean = 'len(hole & high)' }\ncoin = { choose = '[0, 1]' }\n";
    assert_eq!(lines("", &format!("{with_means}{}", bet("move", "")), ONE_BET), ["`move` sees hand, worth, coin."]);
    assert_eq!(lines("", "hole = 1\nmove = { choose = '[0, 1]' }", ONE_BET), [""; 0]);
}

#[test]
fn the_line_says_where_given_reads_more() {
    let with =
        |given: &str| lines(&format!("given = '{given}'"), &format!("{CARDS}{}last = 1", bet("move", "")), ONE_BET);
    assert_eq!(with("len((hand + up) & high) < 2 and move == 1"), ["`move` sees hand, up."]);
    assert_eq!(
        with("len((hand + hole + last) & high) > 0"),
        ["`move` sees hand, up. `given` reads hole, last, which it does not see."]
    );
    // The condition reads the hidden card at the second point only.
    assert_eq!(
        lines(
            "given = 'peek == 0 or hole in low'\nparams.peek = [0, 1]",
            &format!("{CARDS}{}", bet("move", "")),
            ONE_BET
        ),
        ["`move` sees hand, up. `given` reads hole, which it does not see."]
    );
}

#[test]
fn a_choice_that_may_forget_another_is_not_proved_best() {
    let forgets = |first: &str, second: &str| {
        let lines = lines("", &format!("{CARDS}{}{}", bet("move", first), bet("raise", second)), TWO_BETS);
        assert!(!lines[0].contains("proved"), "{lines:?}");
        lines[1].ends_with(&format!("It may not know what `move` saw and did, {NOT_PROVED}"))
    };
    assert!(!forgets("", ""));
    assert!(!forgets("", ", sees = ['hand', 'up', 'move']"));
    assert!(!forgets(", sees = ['len(hand & high)']", ""));
    assert!(!forgets(", sees = ['len(hand & high)']", ", sees = ['hand', 'move']"));
    assert!(!forgets(", hidden = true", ""));

    assert!(forgets("", ", sees = ['hand', 'up']"));
    assert!(forgets("", ", sees = ['hand', 'move']"));
    assert!(forgets("", ", sees = ['hand + up', 'move']"));
    assert!(forgets(", sees = ['hole']", ""));
    assert!(forgets(", sees = ['hand'], hidden = true", ""));
}

#[test]
fn a_stop_that_may_forget_its_cards_is_not_proved_best() {
    let with = |keys: &str| {
        let deal = format!("hand = 1\nhits = {{ until = 'len(hits) == 2', maximize = 'gain'{keys} }}");
        lines("", &deal, "2 * len(hits & high) - len(hits)").concat()
    };
    assert_eq!(with(""), "`hits` sees hand and its own cards.");
    assert_eq!(with(", sees = ['hits']"), "`hits` sees hits.");
    for sees in ["hand", "len(hits & high)"] {
        assert_eq!(
            with(&format!(", sees = ['{sees}']")),
            format!("`hits` sees {sees}. It may not know what it saw before an earlier card, {NOT_PROVED}")
        );
    }
}

#[test]
fn the_lines_reach_claims_and_reports_but_no_csv() {
    let folder = Folder::with(&format!(
        "{SMALL_DECK}[deal]\n{CARDS}{}[let]\ngain = '{ONE_BET}'\n[[table]]\nname = 't'\nvalues.v = 'E(gain)'\n\
         [[claim]]\nname = 'all'\nvalue = 'E(gain)'\npublished = '1/10'\n\
         [[claim]]\nname = 'lost'\ngiven = 'hole in low'\nvalue = 'E(gain)'\npublished = '< 0'",
        bet("move", ", sees = ['hand', 'len(hand & high)<len(up & high)', 'up']")
    ));
    let line = "`move` sees hand, len(hand & high)<len(up & high), up.";
    let out = folder.run("verify s.toml").exits(0).out;
    assert!(out.contains(&format!("In all: {line}\nIn lost: {line} `given` reads hole,")), "{out}");

    folder.run("report s.toml").exits(0);
    let report = folder.read("results/report.html");
    assert_eq!(
        report.matches("<code>move</code> sees hand, len(hand &amp; high)&lt;len(up &amp; high), up.").count(),
        3
    );

    for command in ["run", "verify"] {
        assert!(!folder.run(&format!("{command} s.toml --format csv")).exits(0).out.contains("sees"));
    }
}

#[test]
fn known_cards_are_hidden_as_the_error_advises() {
    let scenario = "deck = 'poker'\ngiven = \"hole == cards('Ah')\"\n\
                    [deal]\nhole = { size = 1, hidden = true }\nguess = { choose = '[0, 1]', maximize = 'right' }\n\
                    [let]\nright = 'guess == len(hole & aces)'\n[[table]]\nname = 't'\nvalues.v = 'P(right)'";
    assert_eq!(table(scenario, "").pick("value"), ["0"]);
}

/// A card of 1, 2 or 3, and then a stake of 0, 1 or 4 that returns the card less 2. With a 2 all stakes are equally
/// good, so the mean stake is 4/3, 17/9 or 8/3 with the first, even or last ties. The mean gain is always 4/3.
fn stakes(keys: &str, rest: &str) -> String {
    format!(
        "deck = {{ cards = {{ one = 1, two = 1, three = 1 }} }}\n\
         [deal]\ncard = 1\nstake = {{ choose = '[0, 1, 4]', maximize = 'gain'{keys} }}\n\
         [let]\ngain = 'stake * (len(card & three) - len(card & one))'\n{rest}"
    )
}

fn claim(value: &str, published: &str) -> String {
    format!("[[claim]]\nname = 'c'\nvalue = '{value}'\npublished = '{published}'\n")
}

fn checks(folder: &Folder, flags: &str) -> Csv {
    let outcome = folder.run(&format!("verify s.toml --format csv {flags}"));
    assert!(!outcome.out.is_empty(), "{}", outcome.messages);
    let checks = Csv::parse(&outcome.out);
    outcome.exits(i32::from(checks.pick("passed").contains(&"false".to_owned())));
    checks
}

/// The verdict and the note of the one claim of a scenario.
fn verdict(scenario: &str) -> String {
    checks(&Folder::with(scenario), "").pick("verdict note").concat()
}

#[test]
fn a_figure_that_another_rule_for_ties_gives_is_confirmed_with_that_rule() {
    for (published, ties, other) in [("1.333", "first", "last"), ("8/3", "last", "even")] {
        let with = |keys: &str| verdict(&stakes(keys, &claim("E(stake)", published)));
        assert_eq!(
            with(""),
            format!(
                "inconclusive It depends on how the ties of `stake` are broken. With `ties = \"{ties}\"` there, it is confirmed."
            )
        );
        assert_eq!(with(&format!(", ties = '{ties}'")), "confirmed ");
        assert_eq!(with(&format!(", ties = '{other}'")), "contradicted ");
    }
}

#[test]
fn a_figure_is_spared_only_within_the_reach_of_ties() {
    // The middle stake is neither the first nor the last, so these extremes take a search.
    let cases = [
        ("P(stake == 1)", "1/3", "0.335"),
        ("P(stake != 1)", "2/3", "0.664"),
        ("E((stake - 1) ^ 2)", "10/3", "3.331"),
        ("P(stake == 1 | stake > 0)", "1/2", "0.502"),
        ("P(stake == 1) / P(stake > 0)", "1/2", "0.502"),
        ("E(gain) / E(abs(stake - 1))", "1/1", "1.002"),
        ("sd(stake)", "1.700", "1.697"),
    ];
    for (value, extreme, beyond) in cases {
        let spared = verdict(&stakes("", &claim(value, extreme)));
        assert!(spared.starts_with("inconclusive") && spared.contains("can bring ours to"), "{value}: {spared}");
        let wrong = verdict(&stakes("", &claim(value, beyond)));
        assert!(wrong.starts_with("contradicted") && wrong.contains("bring ours only to"), "{value}: {wrong}");
    }
    assert!(verdict(&stakes("", &claim("E(stake)", "2.222"))).starts_with("inconclusive"));
    assert_eq!(verdict(&stakes("", &claim("E(gain)", "1.300"))), "contradicted ");
}

#[test]
fn a_value_that_jumps_is_spared_only_if_some_ties_give_it() {
    assert!(verdict(&stakes("", &claim("P(stake == 1) > 0.3", "true"))).starts_with("inconclusive"));
    assert_eq!(verdict(&stakes("", &claim("P(stake == 1) > 0.4", "true"))), "contradicted ");
    // The median is 0, 1 or 4, and never lies between them.
    assert!(verdict(&stakes("", &claim("quantile(stake, 0.5)", "4"))).contains("`ties = \"last\"`"));
    assert_eq!(verdict(&stakes("", &claim("quantile(stake, 0.5)", "2.500"))), "contradicted ");
}

#[test]
fn the_reach_of_ties_allows_for_given() {
    // With a 2, the lowest mean comes from a stake of 1. A stake of 0 would take the deal out of the count.
    let with = |published| verdict(&stakes("", &(claim("E(stake)", published) + "given = 'stake > 0'")));
    assert!(with("2.500").starts_with("inconclusive"));
    assert!(with("2.498").starts_with("contradicted"));
}

#[test]
fn a_value_that_reads_a_mean_is_tried_with_each_rule() {
    let with = |published| {
        verdict(
            &stakes("", &claim("E(expected)", published))
                .replace("card = 1\n", "card = 1\nexpected = { mean = 'stake' }\n"),
        )
    };
    assert!(with("8/3").contains("`ties = \"last\"`"));
    assert!(with("2.222").starts_with("inconclusive"));
    assert!(with("2.700").starts_with("contradicted"));
}

#[test]
fn a_stop_with_no_rule_for_ties_may_also_draw() {
    let scenario = |published| {
        let deal = "[deal]\nhits = { until = 'len(hits) == 1', maximize = '2 * len(hits & high) - len(hits)' }\n";
        format!("{SMALL_DECK}{deal}{}", claim("E(len(hits))", published))
    };
    assert_eq!(verdict(&scenario("0.000")), "confirmed ");
    assert!(verdict(&scenario("1.000")).contains("With `ties = \"first\"` there, it is confirmed."));
    assert!(verdict(&scenario("0.500")).contains("With `ties = \"even\"` there, it is confirmed."));
    assert!(verdict(&scenario("1.010")).starts_with("contradicted"));
}

#[test]
fn each_figure_of_a_published_table_is_set_against_the_ties() {
    let table = "[[table]]\nname = 't'\nby = 'stake'\n[[claim]]\nname = 'c'\ntable = 't'\nfile = 'p.csv'";
    let verdicts = |keys: &str, published: &str| {
        let folder = Folder::with(&stakes(keys, table));
        folder.write("p.csv", published);
        checks(&folder, "").pick("verdict")
    };
    let of_last = "stake,probability\n0,0.3333\n1,0.0000\n4,0.6667\n";
    assert_eq!(verdicts("", of_last), ["inconclusive"; 3]);
    assert_eq!(verdicts(", ties = 'last'", of_last), ["confirmed"; 3]);
    assert_eq!(
        verdicts("", "stake,probability\n0,0.4444\n1,0.3333\n4,0.7000\n"),
        ["confirmed", "inconclusive", "contradicted"]
    );
    // The chance of a stake up to 1 is at most 2/3, though that of each can rise by more.
    assert_eq!(verdicts("", "stake,probability\n0-1,0.6000\n4,0.4444\n"), ["inconclusive", "confirmed"]);
    assert_eq!(verdicts("", "stake,probability\n0-1,0.7000\n4,0.4444\n"), ["contradicted", "confirmed"]);
    // These are out of our nine, though other ties have other denominators.
    assert_eq!(verdicts("", "stake,count\n0,4\n1,3\n4,4\n"), ["confirmed", "inconclusive", "confirmed"]);
    assert_eq!(verdicts("", "stake,count\n0,4\n1,4\n4,4\n"), ["confirmed", "contradicted", "confirmed"]);
}

#[test]
fn the_fit_of_real_deals_is_spared_with_their_counts() {
    let table =
        "[[table]]\nname = 't'\nby = 'stake'\n[[claim]]\nname = 'c'\ntable = 't'\nfile = 'p.csv'\nobserved = true";
    let verdicts = |published: &str| {
        let folder = Folder::with(&stakes("", table));
        folder.write("p.csv", published);
        checks(&folder, "").pick("verdict")
    };
    assert_eq!(verdicts("stake,count\n0,1000\n1,1000\n4,1000\n"), ["inconclusive"; 4]);
    assert_eq!(verdicts("stake,count\n0,1300\n1,1200\n4,500\n")[2..], ["contradicted"; 2]);
}

#[test]
fn ties_are_tried_at_the_point_of_the_figure() {
    let table = "[params]\nleast = [0, 1]\n[[table]]\nname = 't'\neach.z = ['card', 'deck - card']\n\
                 values.v = 'P(stake == 1 and len(z & two) >= least)'\n[[claim]]\nname = 'c'\ntable = 't'\nfile = 'p.csv'";
    let folder = Folder::with(&stakes("", table));
    folder.write("p.csv", "least,value\n0,0.3000\n1,0.1700\n");
    let checks = checks(&folder, "");
    assert_eq!(checks.pick("verdict"), ["inconclusive", "contradicted"]);
    assert!(checks.rows[1]["note"].ends_with("only to 0.166667."), "{checks:?}");
}

#[test]
fn a_strategy_table_has_the_lines_and_its_wrong_cells_stay_wrong() {
    let table = "[[table]]\nname = 't'\nstrategy = 'stake'\n[[claim]]\nname = 'c'\ntable = 't'\nfile = 'p.csv'";
    let folder = Folder::with(&stakes("", table));
    folder.write("p.csv", "card,best\none,1\ntwo,1\nthree,4\n");
    assert!(folder.run("run s.toml").exits(0).out.contains("`stake` sees card.\n"));
    assert_eq!(checks(&folder, "").pick("verdict"), ["contradicted", "confirmed", "confirmed"]);
}

#[test]
fn other_ties_leave_stored_work_as_it_is() {
    let folder = Folder::with(&stakes("", &claim("E(stake)", "2.222")));
    let first = checks(&folder, "--out results");
    assert_eq!(first.pick("computed verdict"), ["1.88888888888889 inconclusive"]);
    assert_eq!(checks(&folder, "--out results"), first);
}

#[test]
fn a_sampled_figure_says_that_ties_were_not_tried() {
    let folder = Folder::with(&stakes("", &claim("E(stake)", "8/3")));
    let checks = checks(&folder, "--method sample --samples 10000");
    assert_eq!(
        checks.pick("verdict note"),
        ["contradicted Other ways to break the ties of `stake` were not tried, as the value is sampled."]
    );
}

#[test]
fn nothing_may_be_kept_before_a_draw_of_nothing() {
    let scenario = |draw: &str, drawn: &str| {
        format!(
            "deck = {{ cards = {{ a = 6, b = 6, land = 24, other = 24 }} }}
            table = [{{ name = 't', values = 'P(ready)' }}]
            [deal]
            first = 7
            second = {{ size = 'if keep then 0 else 7', from = 'deck' }}
            bottom = {{ choose = 'subsets(second, if keep then 0 else 1)', maximize = 'ready' }}
            {draw}
            [let]
            keep = 'len(first & land) in 2..5'
            opening = 'if keep then first else second'
            seen = 'opening - bottom {drawn}'
            ready = 'has(seen, a) and has(seen, b) and has(seen, land)'"
        )
    };
    let chance = |scenario: String| table(&scenario, "").pick("numerator denominator");
    assert_eq!(
        chance(scenario("draws = { size = '0', from = 'deck - opening' }", "+ draws")),
        chance(scenario("", ""))
    );
}

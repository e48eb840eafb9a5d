//! Bridge: double dummy in expressions and in `solve`, scores, and measures of a hand.

use contract_bridge::{Contract, Penalty, Strain};
use itertools::{Itertools, iproduct};

use crate::support::{Folder, Outcome, ask, for_each_row, number, table};

const HANDS: [&str; 4] = ["AJ52.K975.JT3.A7", "QT93.T32.K764.T9", "K7.A864.AQ8.6432", "864.QJ.952.KQJ85"];
/// South takes all three at no trump, by a finesse.
const ENDING: [&str; 4] = ["AQ...2", "32...3", "54...A", "K6...4"];
const FOUR_ZONES: &str = "--deck bridge --deal n=13 --deal e=13 --deal s=13 --deal w=13";

#[test]
fn full_deals_have_the_tricks_that_libdds_found() {
    let hands = "cards(of_north), cards(of_east), cards(of_south), cards(of_west)";
    let (reference, found) =
        for_each_row("bridge", "bridge_tricks.csv", &format!("bridge_tricks({hands}, of_strain, of_declarer)"));
    assert_eq!(found.len(), 60);
    assert_eq!(found, reference.pick("tricks"));
}

#[test]
fn a_comparison_a_lead_and_a_declarer_that_varies_agree_with_the_value() {
    let scenario = r#"
        deck = "bridge"
        deal = { n = 4, e = 4, s = 4, w = 4 }
        [let]
        declarer = "if hcp(n) > hcp(e) then 'north' else 'east'"
        strain = "if len(n & hearts) > 1 then 'hearts' else 'NT'"
        taken = "bridge_tricks(n, e, s, w, strain, declarer)"
        [[table]]
        name = "t"
        [table.values]
        comparison = "P((taken >= 3) == (min(taken, 3) == 3))"
        lead = "P(taken == min(card in (if declarer == 'north' then e else s): bridge_tricks(n, e, s, w, strain, declarer, card)))"
        declarer_apart = "P(declarer == 'north' or taken == bridge_tricks(n, e, s, w, strain, 'east'))"
    "#;
    assert_eq!(table(scenario, "--samples 100").pick("value"), ["1", "1", "1"]);
}

#[test]
fn a_slow_question_has_a_small_default_sample_and_its_cost_in_the_plan() {
    let scenario = "deck = 'bridge'\ndeal = { n = 13, e = 13, s = 13, w = 13 }
        [[table]]\nname = 't'\nvalues = \"E(bridge_tricks(n, e, s, w, 'spades', 'south'))\"";
    let plan = |flags: &str| Folder::with(scenario).run(&format!("plan s.toml {flags}")).exits(0).out;
    assert!(plan("").contains(" 40 s"), "{}", plan(""));
    assert!(plan("--samples 1000000").contains(" 11 h"));
}

#[test]
fn a_search_in_given_follows_the_other_conditions_whatever_the_threads() {
    // One deal in 20,000 has so many points. To solve them all would take hours.
    let given = "bridge_tricks(n, e, s, w, 'no_trump', 'south') >= 12 and hcp(n + s) >= 37";
    let sample =
        |flags: &str| ask(&format!("{FOUR_ZONES} --samples 12 {flags}"), &["--given", given, "E(hcp(n))"]).csv();
    assert_eq!(sample("--threads 1 --method reject"), sample("--threads 3 --method reject"));
    assert!(number(&sample("").rows[0], "value") > 10.0);
}

#[test]
fn a_staged_deal_solves_only_what_meets_given() {
    let steps = "--deck bridge --deal w=KQ72.J95.T84.A63 --deal lead={choose='w'} --deal n=13 --deal e=13 --deal s=13";
    let tricks = "E(bridge_tricks(n, e, s, w, 'no_trump', 'south', lead))";
    let found = ask(&format!("{steps} --samples 6"), &["--given", "hcp(e) == 0 and hcp(s) == 15", tricks]).csv();
    assert!(number(&found.rows[0], "value") >= 9.0);
}

#[test]
fn shards_of_a_slow_sample_merge_to_the_whole() {
    let scenario = "deck = 'bridge'\ndeal = { n = 13, e = 13, s = 13, w = 13 }\ngiven = 'hcp(n + s) >= 33'
        [run]\nsamples = 8\n[[table]]\nname = 't'\nby = { t = \"bridge_tricks(n, e, s, w, 'no_trump', 'south')\" }";
    let folder = Folder::with(scenario);
    folder.run("run s.toml --out whole").exits(0);
    folder.run("run s.toml --shard 1/2 --out one").exits(0);
    folder.run("run s.toml --shard 2/2 --out two").exits(0);
    folder.run("merge one two --out merged").exits(0);
    assert_eq!(folder.read("merged/s/t.csv"), folder.read("whole/s/t.csv"));
}

#[test]
fn bad_deals_are_refused_in_expressions() {
    let refused = |call: &str| ask(FOUR_ZONES, &[&format!("E(bridge_tricks({call}))")]).exits(2);
    refused("n, e, s, w - aces, 'spades', 'south'").says("four hands of equal size");
    refused("n, e, s, s, 'spades', 'south'").says("south and west share one");
    refused("n, e, s, w, 'spades', s").says("in quotes");
    refused("n, e, s, w, 'misere', 'south'").says("not a strain");
    refused("n, e, s, w, 'spades', 'south', cards('As')").says("against south must be one of west's cards");
    ask("--deck preference --deal n=2", &["E(losers(n))"]).exits(2).says("the bridge deck");
}

#[test]
fn every_score_is_that_of_another_library() {
    let scenario =
        "[params]\nlevel = { from = 1, to = 7 }\nstrain = ['clubs', 'diamonds', 'hearts', 'spades', 'no_trump']
        tricks = { from = 0, to = 13 }\nvulnerable = [false, true]\ndoubled = [0, 1, 2]
        [[table]]\nname = 't'\nvalues = 'bridge_score(level, strain, tricks, vulnerable, doubled)'";
    let penalties = [Penalty::Undoubled, Penalty::Doubled, Penalty::Redoubled];
    let expected = iproduct!(1..=7, Strain::ASC, 0..=13, [false, true], penalties).map(
        |(level, strain, tricks, vulnerable, penalty)| {
            Contract::new(level, strain, penalty).score(tricks, vulnerable).to_string()
        },
    );
    assert_eq!(table(scenario, "").pick("value"), expected.collect_vec());
    assert_eq!(ask("", &["bridge_score(4, '♠', 10, true)"]).csv().pick("value"), ["620"]);
    ask("", &["bridge_score(8, 'spades', 10, true)"]).exits(2).says("from 1 to 7");
}

#[test]
fn imps_follow_the_scale() {
    let differences =
        [0, 10, 20, -40, 50, 420, 430, -590, 600, 1490, 1500, 3990, 4000, -7600].map(|own| format!("imps({own})"));
    let found = ask("", &differences.each_ref().map(String::as_str)).csv().pick("value");
    assert_eq!(found, ["0", "0", "1", "-1", "2", "9", "10", "-11", "12", "16", "17", "23", "24", "-24"]);
}

#[test]
fn a_hand_has_its_losers_controls_and_lengths() {
    let of = |hand: &str| {
        ask(&format!("--deck bridge --deal h={hand}"), &["losers(h)", "controls(h)", "lengths(h)"]).csv().pick("value")
    };
    assert_eq!(of("AQ32.KJ54.K.Q876"), ["6", "4", "4-4-1-4"]);
    assert_eq!(of("Q2.-.A.KQJT987654"), ["3", "3", "2-0-1-10"]);
}

#[test]
fn lengths_and_shapes_compare_with_their_digits() {
    let counts = |conditions: &[&str]| {
        let values = conditions.iter().map(|condition| format!("deals({condition})")).collect_vec();
        ask("--deck bridge --deal h=13", &values.iter().map(String::as_str).collect_vec()).csv().pick("value")
    };
    // C(13, 4)³ × 13, and four times that.
    assert_eq!(counts(&["lengths(h) == '4414'", "lengths(h) == '4-4-1-4'"]), ["4751836375"; 2]);
    assert_eq!(counts(&["shape(h) in ['4441']"]), ["19007345500"]);
    ask("--deck bridge --deal h=13", &["P(shape(h) == '4414')"]).exits(2).says("`lengths`");
    // That may be 11-1-1-0 or 1-1-1-10.
    ask("--deck bridge --deal h=13", &["P(lengths(h) == '11110')"]).exits(2);
}

fn solve(arguments: &[&str]) -> Outcome {
    Outcome::of(Folder::new().command("solve --format csv").args(arguments))
}

#[test]
fn solve_gives_the_table_of_four_hands() {
    let rows = solve(&HANDS).csv().pick("strain declarer tricks");
    assert_eq!(rows.len(), 20);
    assert!(rows.contains(&"diamonds east 3".to_owned()), "{rows:?}");

    let [north, east, south, west] = ENDING;
    assert!(solve(&ENDING).csv().pick("strain declarer tricks").contains(&"no_trump south 3".to_owned()));
    assert_eq!(solve(&[&format!("W:{west} {north} {east} {south}")]).csv(), solve(&ENDING).csv());
    solve(&[north, east, south, "K6"]).exits(2);
    solve(&[north, east, south, "K6..."]).exits(2).says("south 3 and west 2");
    solve(&[north, east, south, "A6...4"]).exits(2).says("As is in two hands: north and west");
    solve(&[north, east, south]).exits(2).says("--strain");
    solve(&[north, east, south, west, "--strain=hearts"]).exits(2).says("every strain");
}

#[test]
fn a_pbn_file_is_read_as_programs_and_people_write_it() {
    let [north, east, south, west] = ENDING;
    let text = format!(
        "% PBN 2.1 [Deal \"no\"]\r\n[Event \"a \\\"{{\\\" b\"]\r\n\r\n\
         [Deal \"S:{south} {west}  {north} {east}\"] [Board \"7\"] ; [Deal \"no\"]\r\n\
         {{ a comment\r\n\r\n[Deal \"no\"] }}\r\n[Auction \"N\"]\r\n1NT AP\r\n\
         [ board \"8\" ]\r\n[DEAL \"#\"]\r\n\r\n[Deal \"n:{} {east} {south} {west}\"]",
        north.to_lowercase()
    );
    let folder = Folder::new();
    folder.write("boards.pbn", text);
    let found = folder.run("solve boards.pbn --format csv").csv();
    assert_eq!(found.pick("board").iter().dedup().collect_vec(), ["7", "8", "3"]);
    assert_eq!(found.pick("tricks"), vec![solve(&ENDING).csv().pick("tricks"); 3].concat());
    assert_eq!(found, folder.run("solve --batch boards.pbn --format csv").csv());
}

#[test]
fn a_bad_pbn_file_is_refused_at_its_line() {
    let [north, east, south, west] = HANDS;
    for (tag, cause) in [
        (format!("[Deal \"N:{north} - - {west}\"]"), "does not give all four hands"),
        (format!("[Deal \"N:{north} {east} {south}\"]"), "this one has 3"),
        (format!("[Deal \"{north} {east} {south} {west}\"]"), "must start with the seat"),
        (format!("[Deal \"N:{north} {east} {south} {west}]"), "not well formed"),
        ("{ [Deal".to_owned(), "never closed"),
    ] {
        let folder = Folder::new();
        folder.write("bad.pbn", format!("[Deal \"N:{north} {east} {south} -\"]\n\n{tag}\n"));
        assert_eq!(folder.run("solve bad.pbn").exits(2).says(cause).says("bad.pbn:3").out, "");
    }
    Folder::with("deck = 'bridge'").run("solve s.toml").exits(2).says("no `Deal` tag");
}

#[test]
fn dealt_boards_start_with_the_dealer_and_keep_their_seats() {
    let zones = ["north", "east", "south", "west"].iter().zip(HANDS).map(|(seat, hand)| format!("{seat} = '{hand}'"));
    let folder = Folder::with(&format!("deck = 'bridge'\n[deal]\n{}", zones.format("\n")));
    let pbn = folder.run("deal s.toml -n 2 --format pbn").exits(0).out;
    let [north, east, south, west] = HANDS;
    assert!(
        pbn.contains(&format!("[Dealer \"E\"]\n[Vulnerable \"NS\"]\n[Deal \"E:{east} {south} {west} {north}\"]")),
        "{pbn}"
    );
}

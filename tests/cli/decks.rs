//! Decks with jokers and with named cards, and deck lists.

use std::fs;

use itertools::Itertools;

use crate::support::{Csv, Folder, Outcome, ask, number, project, table};

const LISTED: &str = r#"
deck = { list = "lists/deck.txt" }
groups = { land = ["Fen", "Rook // Ruin"], fire = "Tinker's Gambit" }
deal = { hand = 3 }
table = [{ name = "t", by = { lands = "len(hand & land)" } }]
"#;
const LIST: &str = "Deck\n5 Fen (AB1) 3\n1 Rook // Ruin\n4 Tinker's Gambit\n\nSideboard\n2 Moth\n";

fn listed(list: &str) -> Folder {
    let folder = Folder::new();
    folder.write("in/s.toml", LISTED);
    folder.write("in/lists/deck.txt", list);
    folder
}

fn fractions(answer: Outcome) -> Vec<String> {
    answer.csv().pick("numerator denominator")
}

fn ask_file(name: &str, hand: usize, value: &str) -> Outcome {
    ask(&format!("--deal hand={hand}"), &["--deck", project(name).to_str().unwrap(), value])
}

#[test]
fn a_cube_and_a_ydk_file_give_their_known_answers() {
    let opened = "P(cards(['Sable Reeve', 'Hollow Quarry']) in hand and \
                  len(hand & cards('Lunar Oracle, Umber Accord, Vesper Zealot')) > 0)";
    assert_eq!(fractions(ask_file("tests/data/decks/cube.txt", 360, opened).says("540 cards")), ["12461249 29143191"]);
    let starts = "P(len(hand & cards(['28034063', '08472357', '18470054'])) > 0 and len(hand & cards(44234785)) == 0)";
    assert_eq!(fractions(ask_file("tests/data/decks/deck.ydk", 5, starts).says("40 cards")), ["22547 36556"]);
}

#[test]
fn an_apostrophe_in_a_name_needs_no_other_quotes() {
    let names = ["'Tinker's Gambit'", "\"Tinker's Gambit\"", "'tinker’s gambit'", "['Pilgrims' Shortcut']"];
    for name in names {
        let chance = format!("P(hand in cards({name}))");
        assert_eq!(fractions(ask_file("scenarios/magic/deck_list.txt", 1, &chance)), ["1 15"], "{name}");
    }
    ask("", &["if 1 < 2 then 'a' els 'b'"]).exits(2).says("els");
}

#[test]
fn a_wrong_name_or_line_is_shown_with_what_to_do() {
    let asked =
        |name: &str| ask_file("scenarios/magic/deck_list.txt", 7, &format!("E(len(hand & cards('{name}')))")).exits(2);
    asked("Tidal Falt").says("did you mean `Tidal Flat`?");
    asked("Null the Ledger").says("not in the main deck");
    listed("4 Fen\nRook\n").run("run in/s.toml").exits(2).says("line 2 of the deck list").says("deck.txt:2:1");
    ask("--deck lost.txt --deal hand=1", &["deals()"]).exits(2).says("cannot read lost.txt");
}

#[test]
fn named_cards_are_known_in_zones_valued_and_dealt() {
    let deck =
        r#"{ cards = { "Ash, the Elder" = 2, "Tidal Flat" = 3, moth = 1 }, groups = { old = ["Ash, the Elder"] } }"#;
    let asked = ["--deck", deck, "--deal", "seen=Ash, the Elder, moth", "--deal", "hand=1"];
    let values = ["P(hand in old)", "E(points(hand, 'Ash, the Elder=8, Tidal Flat=4'))"];
    assert_eq!(fractions(ask("", &[&asked[..], &values].concat())), ["1 4", "5 1"]);
    let keys = ask("", &[&asked[..], &["--by", "all=seen + hand"]].concat()).csv().pick("all count");
    assert_eq!(
        keys.iter().sorted().collect_vec(),
        ["Ash, the Elder; Ash, the Elder; moth 1", "Ash, the Elder; Tidal Flat; moth 3"]
    );
}

#[test]
fn a_changed_list_starts_new_work_and_a_changed_sideboard_does_not() {
    let folder = listed(LIST);
    let counts = || folder.csv("results/s/t.csv").pick("count");
    folder.run("run in/s.toml").exits(0).says("a main deck of 10 cards, 3 different; the 2 outside it are not dealt");
    assert_eq!(counts(), ["4", "36", "60", "20"]);
    folder.write("in/lists/deck.txt", LIST.replace("2 Moth", "3 Moth").replace('\n', "\r\n"));
    folder.run("run in/s.toml").exits(0).says("1 skipped");
    folder.write("in/lists/deck.txt", LIST.replace("5 Fen", "4 Fen"));
    folder.run("run in/s.toml").exits(0);
    assert_eq!(counts(), ["4", "30", "40", "10"]);
}

#[test]
fn a_shard_carries_its_list() {
    let folder = listed(LIST);
    let run = |flags: &str| folder.run(&format!("run in/s.toml --method sample --samples 3e6 {flags}")).exits(0);
    run("--out whole");
    run("--shard 1/2 --out first");
    run("--shard 2/2 --out second");
    folder.write("in/lists/deck.txt", LIST.replace("5 Fen", "4 Fen"));
    run("--shard 2/2 --out other");
    fs::remove_dir_all(folder.path("in")).unwrap();

    folder.run("merge first second --out merged").exits(0);
    assert_eq!(folder.read("merged/s/t.csv"), folder.read("whole/s/t.csv"));
    folder.run("merge first other --out mixed").exits(2).says("they differ in the deck list");
}

#[test]
fn the_largest_deck_is_counted_sampled_and_drawn_from_in_steps() {
    let cards = (0..4096).map(|card| format!("'Card {card}' = 1")).join(", ");
    let scenario = |deal: &str| {
        let value = "P(len(hand & cards(['Card 7', 'Card 4000'])) == 2)";
        format!(
            "deck = {{ cards = {{ {cards} }} }}\ndeal = {{ {deal} }}\n[[table]]\nname = 't'\nvalues.v = \"{value}\""
        )
    };
    let exact = |table: Csv| table.pick("numerator denominator method");
    assert_eq!(exact(table(&scenario("hand = 2048"), "")), ["2047 8190 exact"]);
    assert_eq!(exact(table(&scenario("n = { choose = '[2]' }, hand = { size = 'n' }"), "")), ["1 8386560 exact"]);
    let sampled = table(&scenario("hand = 2048"), "--method sample --samples 4000").rows.remove(0);
    assert!((number(&sampled, "value") - 2047.0 / 8190.0).abs() < 4.0 * number(&sampled, "std_error"));
}

#[test]
fn a_joker_has_no_rank_and_no_suit() {
    for deck in ["{ jokers = 2 }", "{ jokers = 13 }", "{ jokers = 4, copies = 2 }"] {
        let values = [
            "rank(one)",
            "shape(hand)",
            "points(hand, 'Jk=50 K=10 J=1')",
            "count(s in suits: one in s)",
            "len(hand & jokers)",
        ];
        let asked = [&["--deck", deck, "--deal", "one=Jk", "--deal", "hand=Jk Ks 2s"], &values[..]].concat();
        assert_eq!(ask("", &asked).csv().pick("value"), ["0", "2-0-0-0", "60", "0", "1"], "{deck}");
    }
    let dealt = Folder::with("deck = { jokers = 1 }\ndeal = { hand = 53 }").run("deal s.toml --count 1 --format csv");
    assert!(dealt.csv().pick("hand")[0].ends_with("3c 2c Jk"));
    ask("--deck poker --deal hand=5", &["E(len(hand & jokers))"]).exits(2).says("jokers");
}

/// The values of some expressions, and the summary of the list.
fn counts_in(name: &str, values: &[&str]) -> (Vec<String>, String) {
    let path = project("tests/data/decks").join(name);
    let answer = ask("", &[&["--deck", path.to_str().unwrap()], values].concat());
    let summary = answer.messages.split_once(".txt: ").unwrap().1.trim().to_owned();
    (answer.csv().pick("value"), summary)
}

#[test]
fn printings_add_up_under_the_bare_name_and_keep_their_own() {
    let names = ["len(Nora)", "len(cards('Nora CCC 185 PH'))", "len(cards('Basic {L} Energy'))", "len(pokemon)"];
    let (counts, summary) = counts_in("pokemon.txt", &names);
    assert_eq!(counts, ["3", "1", "12", "14"]);
    assert_eq!(summary, "a main deck of 60 cards, 9 different; groups: pokémon (14), trainer (32), energy (14)");
    let (counts, summary) =
        counts_in("printings_in_brackets.txt", &["len(cards('Big Bat'))", "len(cards('Big Bat (Set2 #538)'))"]);
    assert_eq!(counts, ["4", "3"]);
    assert_eq!(summary, "a main deck of 8 cards, 3 different");

    let keys = ask_file("tests/data/decks/printings_in_brackets.txt", 1, "--by=hand").csv().pick("hand count");
    assert_eq!(keys.iter().sorted().collect_vec(), ["Arrow 1", "Big Bat 4", "Hex 3"]);
}

#[test]
fn the_exports_of_other_clients_are_read_or_refused_with_the_cause() {
    let lists = [
        ("hearthstone.txt", "Mud Totem", "2", "a main deck of 5 cards, 3 different"),
        ("spanish_headings.txt", "Choque", "4", "a main deck of 60 cards, 2 different; the 3 outside it are not dealt"),
        ("tags.txt", "Esper", "2", "a main deck of 98 cards, 3 different; the 2 outside it are not dealt"),
    ];
    for (list, card, copies, summary) in lists {
        let read = counts_in(list, &[&format!("len(cards('{card}'))")]);
        assert_eq!(read, (vec![copies.to_owned()], summary.to_owned()));
    }
    ask_file("tests/data/decks/lands_after_a_gap.txt", 1, "deals()")
        .exits(2)
        .says("70 cards above it are no whole deck");
    ask_file("tests/data/decks/link.txt", 1, "deals()").exits(2).says("is a link");
    ask("--deck ydke://o6lXBZyFNAI=! --deal hand=1", &["deals()"]).exits(2).says("is a link");
}

const HEADED: &str = "Lands:\n5 Fen\n1 Rook // Ruin\nCard draw:\n4 Tinker's Gambit\n";

fn ask_of(list: &str, flags: &str, arguments: &[&str]) -> Outcome {
    let folder = Folder::new();
    folder.write("deck.txt", list);
    Outcome::of(folder.command(&format!("ask --format csv --deck deck.txt {flags}")).args(arguments))
}

#[test]
fn a_heading_is_a_group_unless_its_name_is_taken() {
    let sizes = [
        "len(lands)",
        "len(Lands)",
        "len(card_draw)",
        "len(cards('Card draw'))",
        "points(deck, 'Lands=2 Card draw=1')",
    ];
    assert_eq!(ask_of(HEADED, "", &sizes).csv().pick("value"), ["6", "6", "4", "4", "16"]);
    assert_eq!(ask_of(HEADED, "--let lands=len(Fen)", &["lands"]).csv().pick("value"), ["5"]);
    assert_eq!(ask_of("Lands:\n5 Fen\n2 Lands", "", &["len(cards('lands'))"]).csv().pick("value"), ["2"]);
    ask_of(HEADED, "", &["len(land)"]).exits(2).says("did you mean `lands`?");
    ask_of(HEADED, "", &["len(rook_ruin)"]).exits(2).says("did you mean `cards('Rook // Ruin')`?");

    let doubtful = "Lands:\n5 Fen\n\n4 Moth\nSideboard\n1 Ash";
    ask_of(doubtful, "", &["len(lands)"]).exits(2).says("from line 4").says("`Other:`");
    assert_eq!(ask_of(&doubtful.replace("4 Moth", "Other:\n4 Moth"), "", &["len(lands)"]).csv().pick("value"), ["5"]);

    let miscounted = "Lands (6)\n5 Fen\n4 Moth";
    ask_of(miscounted, "", &["len(lands)"]).exits(2).says("the number in line 1").says("correct the number");
    assert_eq!(ask_of(miscounted, "", &["len(deck)"]).csv().pick("value"), ["9"]);
    assert_eq!(ask_of(&miscounted.replace('6', "9"), "", &["len(lands)"]).csv().pick("value"), ["9"]);
}

#[test]
fn a_moved_heading_starts_new_work_only_where_its_group_is_used() {
    let moved = HEADED.replace("1 Rook // Ruin\nCard draw:", "Card draw:\n1 Rook // Ruin");
    for group in ["lands", "cards('Lands')", "cards(part)", "own"] {
        let folder = listed(HEADED);
        let deal = "deck = { list = 'lists/deck.txt' }\ndeal.hand = 1";
        let names = match group {
            "own" => "groups.own = ['Lands']",
            "cards(part)" => "params.part = 'lands'",
            _ => "",
        };
        folder.write(
            "in/s.toml",
            format!("{deal}\n{names}\n[[table]]\nname = 't'\nvalues.p = \"P(has(hand, {group}))\""),
        );
        folder.run("run in/s.toml").exits(0);
        folder.write("in/lists/deck.txt", &moved);
        folder.run("run in/s.toml").exits(0);
        assert_eq!(folder.csv("results/s/t.csv").pick("value"), ["0.5"], "{group}");
    }
    let folder = listed(HEADED);
    folder.run("run in/s.toml").exits(0);
    folder.write("in/lists/deck.txt", &moved);
    folder.run("run in/s.toml").exits(0).says("1 skipped");
}

#[test]
fn one_question_gives_the_chance_of_each_card() {
    let rows = |names: &str| {
        let answer =
            ask_of(HEADED, &format!("--set card={names} --set n=[1,2] --deal seen={{n}}"), &["P(has(seen, card))"]);
        answer.csv().pick("card n numerator denominator")
    };
    let lands = ["Fen 1 1 2", "Fen 2 7 9", "Rook // Ruin 1 1 10", "Rook // Ruin 2 1 5"];
    assert_eq!(rows("names(lands)"), lands);
    assert_eq!(rows("{names(deck)}"), [&lands[..], &["Tinker's Gambit 1 2 5", "Tinker's Gambit 2 2 3"]].concat());

    // The chances of the three cards in two add up to 7/9 + 1/5 + 2/3.
    let folds =
        ["E(len(names(seen)))", "E(count(n in names(deck): has(seen, n)))", "sum(n in names(deck): P(has(seen, n)))"];
    assert_eq!(fractions(ask_of(HEADED, "--deal seen=2", &folds)), ["74 45"; 3]);
    assert_eq!(ask_of(HEADED, "", &["count(n in names(deck): n != 'Fen')"]).csv().pick("value"), ["2"]);
    ask_of(HEADED, "", &["count(n in names(deck): n != 'fen')"]).exits(2).says("did you mean `Fen`?");
    ask_of(HEADED, "--set card=names(seen) --deal seen=1", &["P(has(seen, card))"]).exits(2).says("before the deal");
    ask_of(HEADED, "--set card=names(lands-deck) --deal seen=1", &["P(has(seen, card))"]).exits(2).says("no card here");
}

#[test]
fn a_sweep_over_names_is_set_pinned_and_merged_like_any_other() {
    let folder = listed(HEADED);
    folder.write(
        "in/s.toml",
        "deck = { list = 'lists/deck.txt' }\nparams.card = 'names(deck)'\ndeal.hand = 1
        table = [{ name = 't', values = 'P(has(hand, card))' }]
        claim = [{ name = 'c', value = 'P(has(hand, card))', at = { card = 'Fen' }, published = '1/2' }]",
    );
    folder.run("verify in/s.toml").exits(0);
    let chances =
        |setting: &str| folder.run(&format!("run in/s.toml --format csv --set {setting}")).csv().pick("card value");
    assert_eq!(chances("card=Fen"), ["Fen 0.5"]);
    assert_eq!(chances("card=names(card_draw)"), ["Tinker's Gambit 0.4"]);
    for shard in ["1/2", "2/2"] {
        folder.run(&format!("run in/s.toml --shard {shard} --out parts")).exits(0);
    }
    fs::remove_dir_all(folder.path("in")).unwrap();
    folder.run("merge parts --out merged").exits(0);
    assert_eq!(folder.csv("merged/s/t.csv").pick("value"), ["0.5", "0.1", "0.4"]);
}

#[test]
fn a_sweep_has_the_names_that_the_deck_has_at_any_point() {
    let deck = "{ cards = { land = '{n}', spell = 2 } }";
    let answer = ask("--set n=[0,2] --set card=names(deck) --deal hand=1", &["--deck", deck, "P(has(hand, card))"]);
    assert_eq!(answer.csv().pick("n card value"), ["0 spell 1", "0 land 0", "2 spell 0.5", "2 land 0.5"]);
}

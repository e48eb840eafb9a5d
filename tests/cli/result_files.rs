//! What a run may replace in the results folder, and what it must leave.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use crate::support::{ACES_TABLE, Folder, Outcome, TWO_CARDS};

const PUBLISHED: &str = "aces,published\n2,1/221\n";
const OVERWRITES: &str = "would overwrite an input";
const ASK: &str = "ask --deck poker --deal hand=2 --by aces=len(hand&aces)";

/// A scenario whose claim on its table has these keys.
fn claiming(keys: &str) -> String {
    format!("{TWO_CARDS}{ACES_TABLE}[[claim]]\nname = 'c'\ntable = 't'\n{keys}\n")
}

fn counting(published: &str) -> String {
    format!("{TWO_CARDS}[[claim]]\nname = 'c'\nvalue = 'deals()'\npublished = '{published}'\nsource = 'Book'\n")
}

/// Every file and folder, with the bytes of each file.
fn contents(folder: &Folder) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
    let paths = walkdir::WalkDir::new(folder.path("")).into_iter().map(|entry| entry.unwrap().into_path());
    paths.map(|path| (path.clone(), fs::read(path).ok())).collect()
}

/// The command must be refused for this cause, and leave not even a checkpoint.
#[track_caller]
fn assert_refused(folder: &Folder, words: &str, cause: &str) {
    let before = contents(folder);
    assert_eq!(folder.run(words).exits(2).says(cause).out, "");
    assert_eq!(contents(folder), before);
}

#[test]
fn no_command_overwrites_a_published_table_or_its_errata() {
    let outputs = [
        ("verify s.toml", "claims.csv"),
        ("verify s.toml --shard 1/2", "s/claims-1-of-2.shard"),
        ("run s.toml", "s/t.csv"),
        ("run s.toml", "s/run.json"),
        ("run s.toml --shard 1/2", "s/tables-1-of-2.shard"),
        ("report s.toml", "report.html"),
    ];
    for (command, output) in outputs {
        let path = format!("results/{output}");
        let as_table = Folder::with(&claiming(&format!("file = '{path}'")));
        as_table.write(&path, PUBLISHED);
        assert_refused(&as_table, command, OVERWRITES);
        as_table.run(&format!("{command} --out elsewhere")).exits(0);

        let as_errata = Folder::with(&claiming(&format!("file = 'p.csv'\nerrata = '{path}'")));
        as_errata.write(&path, "");
        assert_refused(&as_errata, command, OVERWRITES);
    }
}

#[test]
fn an_input_is_known_by_any_spelling_of_its_path() {
    let folder = Folder::new();
    folder.write("in/s.toml", claiming("file = '../in/claims.csv'"));
    folder.write("in/claims.csv", PUBLISHED);
    for out in ["in", "./in/", "in/../in", "new/../in", "in/new/deep/../..", folder.path("in").to_str().unwrap()] {
        assert_refused(&folder, &format!("verify in --out {out}"), OVERWRITES);
    }
}

#[cfg(unix)]
#[test]
fn an_input_is_known_through_links() {
    use std::os::unix::fs::symlink;
    let folder = Folder::with(&claiming("file = 'p.csv'"));
    folder.write("real/claims.csv", PUBLISHED);
    symlink("real/claims.csv", folder.path("p.csv")).unwrap();
    symlink("real", folder.path("alias")).unwrap();
    fs::create_dir(folder.path("soft")).unwrap();
    symlink("../p.csv", folder.path("soft/claims.csv")).unwrap();
    fs::create_dir(folder.path("hard")).unwrap();
    fs::hard_link(folder.path("real/claims.csv"), folder.path("hard/claims.csv")).unwrap();
    for out in ["real", "alias", "soft", "hard"] {
        assert_refused(&folder, &format!("verify s.toml --out {out}"), OVERWRITES);
    }
}

#[test]
fn scenarios_and_deck_lists_are_inputs_too() {
    let folder = Folder::new();
    folder.write("report.html", claiming("file = 'p.csv'"));
    assert_refused(&folder, "report report.html --out .", OVERWRITES);
    folder.write("ask/ask.csv", "4 Spark\n56 Fen\n");
    assert_refused(&folder, "ask --deck ask/ask.csv --deal hand=7 deals() --out .", OVERWRITES);
}

#[test]
fn one_scenario_does_not_overwrite_the_input_of_another() {
    let folder = Folder::with(&format!("{TWO_CARDS}{ACES_TABLE}"));
    folder.write("z.toml", claiming("file = 's/t.csv'"));
    folder.write("s/t.csv", PUBLISHED);
    assert_refused(&folder, "run . --out .", "which `z` reads");
    folder.write("z.toml", claiming("file = 's/t.csv'\nslip ="));
    assert_refused(&folder, "run . --out .", "z.toml names");
}

#[test]
fn merge_ask_and_accordion_spare_their_inputs() {
    let folder = Folder::with(&claiming("file = 's/t.csv'"));
    folder.write("s/t.csv", PUBLISHED);
    folder.run("run s.toml --shard 1/1 --out parts").exits(0);
    assert_refused(&folder, "merge parts --out .", OVERWRITES);

    folder.write("claims.csv", PUBLISHED);
    assert_refused(&folder, &format!("{ASK} --against claims.csv --out ."), OVERWRITES);

    folder.write("flop.txt", "2H 7S\nAD AC\n2C 7C AH\n");
    assert_refused(&folder, "accordion flop.txt ./flop.txt", OVERWRITES);
}

#[cfg(unix)]
#[test]
fn a_file_on_standard_input_is_an_input() {
    let folder = Folder::new();
    folder.write("flop.txt", "2H 7S\nAD AC\n2C 7C AH\n");
    let mut shell = assert_cmd::Command::new("sh");
    shell.args(["-c", "exec \"$0\" accordion - flop.txt <flop.txt", env!("CARGO_BIN_EXE_dealodds")]);
    Outcome::of(shell.current_dir(folder.path(""))).exits(2).says("an input: standard input");
}

#[test]
fn only_a_file_of_verdicts_is_replaced_by_verdicts() {
    let folder = Folder::with(&counting("1326"));
    folder.write("results/claims.csv", PUBLISHED);
    assert_refused(&folder, "verify s.toml", "something other than verdicts");

    let saved_by_a_spreadsheet = "\u{feff}\"scenario\";\"claim\";\"published\";\"computed\"\r\n";
    for earlier in ["", saved_by_a_spreadsheet] {
        folder.write("results/claims.csv", earlier);
        folder.run("verify s.toml").exits(0);
        assert_eq!(folder.csv("results/claims.csv").pick("verdict"), ["confirmed"]);
    }
}

#[test]
fn nothing_to_verify_is_no_success_and_changes_nothing() {
    let folder = Folder::with(&counting("1326"));
    folder.write("tables.toml", format!("{TWO_CARDS}{ACES_TABLE}"));
    folder.run("verify s.toml tables.toml").exits(0).says("No claims to check in: tables.");
    for flags in ["", "--format csv", "--shard 1/2"] {
        assert_refused(&folder, &format!("verify tables.toml {flags}"), "no `[[claim]]` to check");
    }
}

#[test]
fn the_earlier_verdicts_of_a_scenario_that_fails_are_marked_unchecked() {
    let unreadable = Some("deck = ".to_owned());
    let undefined_in_a_deal = Some(counting("1").replace("deals()", "E(1 / len(hand & aces))"));
    for broken in [unreadable, Some(counting("many")), undefined_in_a_deal, None] {
        for paths in ["other.toml s.toml", "s.toml"] {
            let folder = Folder::with(&counting("1326"));
            folder.write("other.toml", counting("1326"));
            folder.run("verify other.toml s.toml").exits(0);
            match &broken {
                Some(text) => folder.write("s.toml", text),
                None => fs::remove_file(folder.path("s.toml")).unwrap(),
            }
            folder.run(&format!("verify {paths}")).exits(2);

            let claims = folder.csv("results/claims.csv");
            assert_eq!(
                claims.pick("scenario claim published computed verdict passed method source"),
                ["other c 1326 1326 confirmed true exact Book", "s c 1326  unchecked false  Book"]
            );
            assert!(claims.rows[1]["note"].starts_with("Not checked: "), "{claims:?}");
        }
    }
}

#[test]
fn a_question_that_fails_does_not_leave_its_earlier_verdicts_standing() {
    let folder = Folder::new();
    folder.write("p.csv", PUBLISHED);
    folder.run(&format!("{ASK} --against p.csv --out o")).exits(0);
    folder.run(&format!("{ASK} --against p.csv --out o --given false")).exits(2);
    assert_eq!(folder.csv("o/claims.csv").pick("verdict"), ["unchecked"]);
}

#[test]
fn a_file_that_cannot_be_replaced_leaves_all_the_earlier_ones() {
    let scenario = |tables: &str, value: u32| -> String {
        tables.chars().map(|name| format!("[[table]]\nname = '{name}'\nvalues = '{value}'\n")).collect()
    };
    for blocked in ["a.csv", "c.csv", "run.json"] {
        let folder = Folder::with(&scenario("ac", 1));
        folder.run("run s.toml").exits(0);
        folder.write("s.toml", scenario("abc", 2));
        let blocked = folder.path("results/s").join(blocked);
        fs::remove_file(&blocked).unwrap();
        fs::create_dir(&blocked).unwrap();

        let before = contents(&folder);
        folder.run("run s.toml").exits(3).says("move that folder away");
        assert_eq!(contents(&folder), before);

        fs::remove_dir(&blocked).unwrap();
        folder.run("run s.toml").exits(0);
        assert_eq!(folder.csv("results/s/a.csv").pick("value"), ["2"]);
        assert_eq!(folder.path("results/s").read_dir().unwrap().count(), 4);
    }
}

//! One question with no file.

use crate::support::{Folder, ask};

#[test]
fn five_cards_fall_into_the_textbook_categories() {
    let expected = [
        "high_card 1302540",
        "pair 1098240",
        "two_pair 123552",
        "three_of_a_kind 54912",
        "straight 10200",
        "flush 5108",
        "full_house 3744",
        "four_of_a_kind 624",
        "straight_flush 36",
        "royal_flush 4",
    ];
    assert_eq!(ask("--deck poker --deal hand=5 --by category(hand)", &[]).csv().pick("category(hand) count"), expected);
}

#[test]
fn a_value_with_no_name_is_named_by_its_expression() {
    // Of 19600 flops, 165 * 64 pair nothing, and 165 flushes and 63 other straights are among those.
    let pair = "P(category(hero + board) >= 'pair')";
    let answer = ask("--deck poker --deal hero=AhKh --deal board=3", &[pair, "flops=deals()"]).csv();
    assert_eq!(answer.pick("name"), [pair, "flops"]);
    assert_eq!(answer.pick("numerator denominator"), ["331 700", "19600 1"]);
}

#[test]
fn conditions_names_and_parameters_can_be_given() {
    let flags = "--deck poker --deal hand=2 --let n=len(hand&aces) --given n>0 --given len(hand&kings)==0 --set k=1..2";
    assert_eq!(ask(flags, &["deals(n == k)"]).csv().pick("k value"), ["1 176", "2 6"]);
}

#[test]
fn files_are_written_only_on_request() {
    let folder = Folder::new();
    folder.run("ask 1+1").exits(0);
    assert_eq!(folder.path("").read_dir().unwrap().count(), 0);
    folder.run("ask 1+1 --out o").exits(0);
    assert_eq!(folder.csv("o/ask/ask.csv").pick("value"), ["2"]);
}

#[test]
fn a_bad_question_is_refused() {
    ask("--deck poker", &[]).exits(2).says("--by");
    ask("--deck pocker --deal hand=2", &["deals()"]).exits(2).says("did you mean `poker`?");
    ask("--deck poker --deal hand=2", &["E(hcp(hnd))"]).exits(2).says("did you mean `hand`?");
    for flags in ["--deal hand", "--samples 0", "--samples 1.5", "--threads 0", "--rng mersenne", "--max-memory lots"] {
        assert_eq!(ask(flags, &["1"]).exits(2).out, "", "{flags}");
    }
}

#[test]
fn a_mistake_is_shown_in_the_words_that_were_typed() {
    let cases = [
        ("--deal hand=2", r#"P(category(hand) == "pair" and hnd > 1)"#, "hnd"),
        ("--deal hand=2 --let n=len(hnd)", "E(n)", "hnd"),
        ("--deal hand={size=2,knwn=1}", "deals()", "knwn"),
        ("--deal hand=2 --deal hand=3", "deals()", "hand"),
        ("--deal hand=AhAh", "deals()", "AhAh"),
    ];
    for (flags, value, at_fault) in cases {
        let said = ask(&format!("--deck poker {flags}"), &[value]).exits(2).messages;
        let lines: Vec<&str> = said.lines().collect();
        let marks = lines.iter().position(|line| line.contains('^')).unwrap();
        let (start, end) = (lines[marks].find('^').unwrap(), lines[marks].rfind('^').unwrap());
        assert_eq!(&lines[marks - 1][start..=end], at_fault, "{said}");
        assert!(!said.contains("-->") && !said.contains('\\'), "{said}");
    }
}

#[test]
fn the_record_tells_questions_apart_and_names_no_line() {
    let folder = Folder::new();
    let record = |question: &str| {
        folder.run(&format!("ask --deck poker --samples 1000 --out o {question}")).exits(0);
        serde_json::from_str::<serde_json::Value>(&folder.read("o/ask/run.json")).unwrap()
    };
    let hash = |question: &str| record(question)["scenario_hash"].clone();
    assert_eq!(hash("--deal hand=2 deals()"), hash("--deal hand=2 deals()"));
    assert_ne!(hash("--deal hand=2 deals()"), hash("--deal hand=3 deals()"));

    let sampled = record("--deal a=7 --deal b=7 --deal c=7 P(strength(a)>strength(b)+strength(c))");
    let reason = sampled["tables"]["ask"]["plan"][0]["reason"].as_str().unwrap();
    assert!(reason.contains("the cause is `strength(") && reason.ends_with('`'), "{reason}");
}

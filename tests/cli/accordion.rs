//! The olympiad problem in its own format.

use crate::support::{Folder, Outcome};

const FIRST: &str = "2H 7S\nAD AC\n2C 7C AH\n";
/// 2, 164 and 824 of 990.
const FIRST_ANSWER: &str = "0.002020 0.165657 0.832323\n";

fn play(flags: &str, input: &str) -> Outcome {
    Outcome::of(Folder::new().command(&format!("accordion {flags}")).write_stdin(input))
}

#[test]
fn both_examples_of_the_problem() {
    assert_eq!(play("", FIRST).exits(0).out, FIRST_ANSWER);
    assert_eq!(play("", "AC KC\nAH KH\nQC JC TC\n").exits(0).out, "1.000000 0.000000 0.000000\n");
}

#[test]
fn kickers_settle_the_ties_of_category() {
    // In every tie the aces have the better full house or four of a kind.
    assert_eq!(play("--kickers", FIRST).exits(0).out, "0.002020 0.000000 0.997980\n");
}

#[test]
fn files_stand_in_for_the_standard_streams() {
    let folder = Folder::new();
    folder.write("input.txt", FIRST);
    assert_eq!(folder.run("accordion input.txt").exits(0).out, FIRST_ANSWER);
    assert_eq!(folder.run("accordion input.txt output.txt").exits(0).out, "");
    assert_eq!(folder.read("output.txt"), FIRST_ANSWER);

    folder.write("input.txt", "2H 7S\n");
    folder.run("accordion input.txt output.txt").exits(2);
    folder.run("accordion missing.txt output.txt").exits(2).says("missing.txt");
    assert_eq!(folder.read("output.txt"), FIRST_ANSWER);
}

#[test]
fn the_form_in_which_the_input_was_saved_makes_no_difference() {
    for input in ["\u{feff}2H 7S\r\nAD AC\r\n2C 7C AH", "\n 2h\t7s \n\nad ac\n2c 7c ah\n\n"] {
        assert_eq!(play("", input).exits(0).out, FIRST_ANSWER);
    }
}

#[test]
fn bad_input_is_refused_at_its_line() {
    for (input, line, words) in [
        ("2H 7S\nAD 2H\n2C 7C AH\n", 2, "used twice"),
        ("2H 7S\nAD AC\n2C 7C\n", 3, "expected 3 cards"),
        ("2H 7X\nAD AC\n2C 7C AH\n", 1, "not a rank or a suit"),
        ("2H 7S\nAD AC\n2C 7C AH\n3C 4C\n", 4, "lines"),
    ] {
        assert_eq!(play("", input).exits(2).says(words).says(&format!("standard input:{line}:")).out, "");
    }
    play("", "").exits(2).says("help:");
}

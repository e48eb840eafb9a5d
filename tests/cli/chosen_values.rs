//! Checking a published table for only some values of a swept parameter.

use crate::support::{Csv, Folder, Outcome, project};

const SCENARIO: &str = "
deck = 'poker'
params = { n = [1, 2, 3] }
deal = { hand = '{n}' }
table = [{ name = 'aces', by = { aces = 'len(hand & aces)' }, pivot = 'n' }]

[[claim]]
name = 'book'
table = 'aces'
file = 'book.csv'
errata = 'errata.csv'
";
const ONE_FIGURE: &str = "[[claim]]\nname = 'half'\nvalue = '1 / 2'\npublished = '0.5'\n";

/// The figures for one ace are wrong, and both are known to be.
fn with_a_book(scenario: &str) -> Folder {
    let folder = Folder::with(scenario);
    folder.write("book.csv", "aces,1,2\n0,92.3%,85.1%\n1,6.6%,41.5%\n");
    folder.write("errata.csv", "n,aces,correct\n1,1,7.7%\n2,1,14.5%\n");
    folder
}

#[test]
fn the_figures_for_other_values_are_left_out_and_counted() {
    let folder = with_a_book(SCENARIO);
    for n in [1, 2] {
        let outcome = folder.run(&format!("verify s.toml --set n={n} --format csv")).exits(0);
        let claims = outcome.says("checked 2 of 4 figures; left out: 2 for other values of `n`").csv();
        assert_eq!(claims.pick("claim"), [format!("book[n={n},aces=0]"), format!("book[n={n},aces=1]")]);
    }
}

#[test]
fn a_wrong_figure_or_a_stray_key_still_fails() {
    let folder = with_a_book(SCENARIO);
    folder.write("errata.csv", "n,aces,correct\n");
    let claims = Csv::parse(&folder.run("verify s.toml --set n=2 --format csv").exits(1).out);
    assert_eq!(claims.pick("verdict"), ["confirmed", "contradicted"]);

    folder.write("book.csv", "n,aces,published\n1,0,92.3%\n2,0,85.1%\n22,1,14.5%\n");
    let claims = Csv::parse(&folder.run("verify s.toml --set n=2 --format csv").exits(1).out);
    assert_eq!(claims.pick("verdict"), ["confirmed", "inconclusive"]);
}

#[test]
fn a_run_that_checks_nothing_does_not_pass() {
    let claims = Csv::parse(&with_a_book(SCENARIO).run("verify s.toml --set n=3 --format csv").exits(1).out);
    assert_eq!(claims.pick("verdict"), ["unchecked"]);

    let outcome = with_a_book(&format!("{SCENARIO}{ONE_FIGURE}")).run("verify s.toml --set n=3 --format csv").exits(0);
    assert_eq!(outcome.says("`book` is left out").csv().pick("claim"), ["half"]);
}

#[test]
fn a_correction_in_the_claim_of_a_table_is_sent_to_its_errata() {
    with_a_book(&format!("{SCENARIO}correct = '7.7%'")).run("verify s.toml").exits(2).says("name it with `errata`");
}

#[test]
fn a_pasted_table_is_read_as_it_is_for_the_whole_sweep_or_else_as_one_for_the_chosen_value() {
    let folder = with_a_book(&SCENARIO.replace(", pivot = 'n'", "").replace("errata = 'errata.csv'", ""));
    let tables = [
        "Aces\t1 card\t2 cards\n0 aces\t92.3%\t85.1%\n1 ace\t7.7%\t14.5%\n",
        "Cards\tAces\tChance\n1\t0\t92.3%\n1\t1\t7.7%\n2\t0\t85.1%\n2\t1\t14.5%\n",
        "Aces\tChance\n0\t85.1%\n1\t14.5%\n",
    ];
    for table in tables {
        folder.write("book.csv", table);
        let claims = folder.run("verify s.toml --set n=2 --format csv").exits(0).csv();
        assert_eq!(claims.pick("published"), ["85.1%", "14.5%"], "{table}");
    }

    // The claim itself says that all its figures are for two cards.
    folder.write("s.toml", folder.read("s.toml") + "at = { n = 2 }");
    folder.write("book.csv", tables[0]);
    let claims = Csv::parse(&folder.run("verify s.toml --format csv").exits(1).out);
    assert_eq!(claims.pick("verdict"), ["inconclusive", "confirmed", "inconclusive", "confirmed"]);
}

#[test]
fn one_column_of_a_grid_is_picked_by_roles() {
    let claim = SCENARIO.replace("errata = 'errata.csv'", "at = { n = 1 }");
    let folder = Folder::with(&format!("{claim}published_column = '1 card'"));
    folder.write("book.csv", "Aces,1 card,2 cards\n0,92.3%,85.1%\n1,7.7%,14.5%\n");
    folder.run("verify s.toml").exits(2).says("`skip` those that are not to be checked");
    folder.write("s.toml", format!("{claim}roles = ['key', 'auto', 'skip']"));
    folder.run("verify s.toml").exits(0);
}

#[test]
fn a_value_can_be_chosen_beside_one_that_the_claim_fixes() {
    let scenario = project("scenarios/preference/talon_tables.toml");
    let outcome = Outcome::of(Folder::new().command("verify --set players=3 --format csv").arg(scenario));
    outcome.exits(0).says("left out: 132 for other values of `players`");
}

//! What the planner promises: exact where it can be, within the memory, and with any kind of work able to resume.

use std::fs;

use crate::long_runs::checkpoints;
use crate::support::{Folder, Row, ask, number, project};

const FOUR_HANDS: &str = "deck = 'bridge'\ndeal = { n = 13, e = 13, s = 13, w = 13 }\n";

/// One of the questions that are short to write, and on which a planner can go far wrong.
fn hard_question(name: &str) -> Folder {
    let path = project(&format!("benches/speed/estimates/planner/{name}.toml"));
    Folder::with(&fs::read_to_string(path).unwrap())
}

fn first_row(folder: &Folder, command: &str) -> Row {
    folder.run(&format!("{command} s.toml --format csv")).csv().rows.remove(0)
}

fn choose(n: u128, k: u128) -> u128 {
    (0..k).fold(1, |ways, taken| ways * (n - taken) / (taken + 1))
}

/// A counted value must be within five standard errors of a sampled one.
#[track_caller]
fn assert_exact_and_like_a_sample(folder: &Folder) {
    let counted = first_row(folder, "run");
    let sampled = first_row(folder, "run --method sample --samples 2000000");
    assert_eq!(counted["method"], "exact");
    let gap = number(&counted, "value") - number(&sampled, "value");
    assert!(gap.abs() < 5.0 * number(&sampled, "std_error"), "{counted:?}\n{sampled:?}");
}

#[test]
fn eight_seats_that_are_treated_alike_are_counted() {
    let row = first_row(&hard_question("kings_meet_aces"), "run");
    // Any of the eight seats has two aces, less the deals in which two seats do.
    let first_hands = choose(50, 2);
    let second_hands = choose(48, 2);
    let hits = 8 * choose(4, 2) * second_hands - choose(8, 2) * choose(4, 2);
    let numerator: u128 = row["numerator"].parse().unwrap();
    let denominator: u128 = row["denominator"].parse().unwrap();
    assert_eq!(numerator * first_hands * second_hands, denominator * hits);
}

#[test]
fn a_void_in_any_of_four_hands_is_counted() {
    assert_exact_and_like_a_sample(&hard_question("any_void"));
}

#[test]
#[ignore = "slow"]
fn two_flushes_on_one_board_are_counted() {
    assert_exact_and_like_a_sample(&hard_question("both_flushes"));
}

#[test]
fn a_convolution_whose_machines_outgrow_the_budget_is_not_planned() {
    let plan = first_row(&hard_question("passed_out"), "plan");
    assert_eq!(plan["technique"], "sample");
    assert!(plan["reason"].contains("too many states"), "{plan:?}");
}

#[test]
fn a_table_with_too_many_rows_is_refused_by_its_plan() {
    let folder = hard_question("too_many_rows");
    for command in ["plan", "run"] {
        folder.run(&format!("{command} s.toml")).exits(2).says("more rows than the limit");
    }
}

#[test]
fn a_counted_value_beside_a_sampled_one_stays_exact() {
    let deal = "--deck poker --deal a=2 --deal b=2 --deal c=2 --deal d=2 --deal board=5 --samples 10000";
    let countable = "P(len(a & aces) == 2)";
    let uncountable = "P(strength(a + board) > max(h in [b, c, d]: strength(h + board)))";
    let both = ask(deal, &[countable, uncountable]).csv();
    assert_eq!(both.pick("method"), ["exact", "sample"]);
    assert_eq!(both.pick("numerator denominator")[0], "1 221");
}

/// The percentage of the work that is done when a run with next to no time stops.
fn percent_after_a_short_run(folder: &Folder) -> u32 {
    let outcome = folder.run("run s.toml --threads 1 --time-limit 1ms").exits(2).says("the time limit came with ");
    let (_, rest) = outcome.messages.split_once("the time limit came with ").unwrap();
    rest.split_once('%').unwrap().0.parse().unwrap()
}

fn assert_resumes_to_the_same_bytes(scenario: &str, technique: &str) {
    let folder = Folder::with(scenario);
    assert_eq!(first_row(&folder, "plan")["technique"], technique);

    let first = percent_after_a_short_run(&folder);
    let second = percent_after_a_short_run(&folder);
    assert!(first < second, "{first}% and then {second}%");
    assert!(!folder.path("results/s/t.csv").exists());

    folder.run("run s.toml").exits(0);
    folder.run("run s.toml --out alone").exits(0);
    for file in ["t.csv", "run.json"] {
        assert_eq!(folder.read(&format!("results/s/{file}")), folder.read(&format!("alone/s/{file}")));
    }
}

#[test]
#[ignore = "slow"]
fn a_convolution_that_runs_out_of_time_goes_on_later() {
    let table = "[[table]]\nname = 't'\nby = ['hcp(n)', 'shape(n)', 'hcp(s)']";
    assert_resumes_to_the_same_bytes(&format!("{FOUR_HANDS}{table}"), "convolve");
}

#[test]
#[ignore = "slow"]
fn a_sweep_of_formulas_that_runs_out_of_time_goes_on_later() {
    let terms = (1..=300).map(|k| format!("(n + {k}) % 7")).collect::<Vec<_>>();
    let sums = terms.chunks(20).map(|terms| format!("({})", terms.join(" + "))).collect::<Vec<_>>();
    let table = format!("[[table]]\nname = 't'\nvalues.v = 'n + {}'", sums.join(" + "));
    assert_resumes_to_the_same_bytes(&format!("params.n = {{ from = 1, to = 4000 }}\n{table}"), "formula");
}

#[test]
fn max_memory_bounds_the_tallies_of_a_count_and_of_a_sample() {
    let deal = "deck = 'poker'\ndeal = { a = 1, b = 1, c = 1, d = 1 }\n";
    let folder =
        Folder::with(&format!("{deal}[[table]]\nname = 't'\nby = ['rank(a)', 'rank(b)', 'rank(c)', 'rank(d)']"));
    for method in ["enumerate", "sample"] {
        let command = format!("run s.toml --format csv --fresh --method {method} --samples 300000 --max-memory");
        folder.run(&format!("{command} 4M")).exits(2).says("the table does not fit `--max-memory`");
        let rows = folder.run(&format!("{command} 100M")).csv().rows.len();
        assert!(rows > 28_000, "{method} gave {rows} of the 13^4 rows");
    }
}

#[test]
fn a_given_that_no_deal_meets_leaves_no_checkpoint() {
    let scenario = "deck = 'poker'\ndeal.hand = 7\ngiven = \"category(hand) == 'flush' and len(hand & aces) == 4\"\n\
                    [[table]]\nname = 't'\nby = 'category(hand)'";
    let folder = Folder::with(scenario);
    folder.run("run s.toml").exits(2).says("it is impossible");
    assert!(!folder.path("results").exists());

    // Only the end of this count shows that no deal is left, and by then a part of it has been saved.
    folder.run("run s.toml --method enumerate --threads 1 --time-limit 1ms").exits(2).says("the time limit came");
    assert_eq!(checkpoints(&folder).len(), 1);
    folder.run("run s.toml --method enumerate").exits(2).says("it is impossible");
    assert!(checkpoints(&folder).is_empty());
}

//! The all-pass, on one thread. It needs the program `all_pass` in the folder that `DEALODDS_PEER_PROGRAMS` names.
//!
//! That prints random deals as CSV, with the tricks of each seat. The product solves the same deals.

use std::env;
use std::path::Path;
use std::process::Command;

use crate::harness::{Row, beside_a_program, race, show_memory};
use crate::program::{LONG_LIMIT, table_within};

pub const ROWS: &[Row] = &[("open play, an all-pass, a deal", row)];

const DEALS: usize = 100;
const SCENARIO: &str = r#"
[let]
"taken(seat)" = "all_pass_tricks(seat, cards(first), cards(second), cards(third), cards(upper), cards(lower))"

[[table]]
name = "t"
values = { tricks = "100 * taken('first') + taken('second')" }
"#;

fn row() -> String {
    let Some(folder) = env::var_os("DEALODDS_PEER_PROGRAMS") else {
        return "| there is no peer program | |".to_owned();
    };
    let solve_by_peer = || {
        let program = Path::new(&folder).join("all_pass");
        String::from_utf8(Command::new(program).args(["deals", &DEALS.to_string(), "1"]).output().unwrap().stdout)
            .unwrap()
    };
    let solved = solve_by_peer();

    let mut scenario = "deck = 'preference'\n".to_owned();
    let mut expected = Vec::new();
    for (number, line) in solved.lines().skip(1).enumerate() {
        let cells: Vec<&str> = line.split(',').collect();
        scenario += &format!("[[case]]\nname = 'deal {number}'\n");
        for (name, cards) in ["first", "second", "third", "upper", "lower"].into_iter().zip(&cells) {
            scenario += &format!("{name} = '{cards}'\n");
        }
        let [first, second] = [5, 6].map(|at| cells[at].parse::<u32>().unwrap());
        expected.push((100 * first + second).to_string());
    }
    scenario += SCENARIO;

    let mut peak = None;
    let ours = || {
        let finished = table_within(LONG_LIMIT, &scenario, "auto").unwrap();
        let tricks: Vec<&str> = finished.output.lines().skip(1).map(|line| line.split(',').nth(2).unwrap()).collect();
        assert_eq!(tricks, expected);
        peak = finished.peak_kilobytes;
    };
    let seconds = race(ours, || assert_eq!(solve_by_peer(), solved));
    beside_a_program(seconds.map(|seconds| seconds / DEALS as f64), &show_memory(peak))
}

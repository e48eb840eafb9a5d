//! In generated tables of every layout, a right table is never contradicted, and one wrong figure is never a pass.

mod print;
mod table;

use itertools::Itertools;
use rand::RngExt;

use crate::base::error::Result;
use crate::testing::{generator, seeds};
use crate::{Check, Options, Scenario, Verdict};
use print::Print;
use table::Table;

/// So many figures of each table are made wrong, one at a time.
const MISPRINTS: usize = 3;

fn verify(table: &Table, text: &str, roles: &[String]) -> Result<Vec<Check>> {
    let roles = if roles.is_empty() { String::new() } else { format!("roles = {roles:?}") };
    let claim = format!("[[claim]]\nname = 'c'\ntable = 't'\nfile = 'printed'\n{roles}");
    let mut scenario = Scenario::parse("s", &format!("{}\n{claim}", table.scenario))?;
    scenario.attach("printed", text)?;
    crate::verify(&scenario, &Options::new().threads(1))
}

fn passes(outcome: &Result<Vec<Check>>) -> bool {
    outcome.as_ref().is_ok_and(|checks| checks.iter().all(Check::passed))
}

fn described(outcome: &Result<Vec<Check>>) -> String {
    match outcome {
        Ok(checks) => {
            let failed = checks.iter().filter(|check| !check.passed()).take(3);
            let lines = failed.map(|check| format!("{} {} {}\n", check.name(), check.verdict(), check.note()));
            format!("{}\n{}", checks[0].reading().unwrap(), lines.collect::<String>())
        }
        Err(error) => error.to_string(),
    }
}

/// The roles that an unchecked figure or a refusal advises, as a user would copy them.
fn advised_roles(outcome: &Result<Vec<Check>>) -> Option<Vec<String>> {
    let message = described(outcome);
    let (_, rest) = message.split_once("`--roles ")?;
    Some(rest.split('`').next()?.split(',').map(str::to_owned).collect())
}

/// Whether the right table passes with no help. The error says how the reader failed.
fn try_table(seed: u64) -> Result<bool, String> {
    let mut random = generator(seed);
    let table = Table::generate(&mut random);
    let print = Print::generate(&table, &mut random);
    let (text, figures) = (print.text(&table), table.figures());

    let unaided = verify(&table, &text, &[]);
    let advised = advised_roles(&unaided).map(|roles| verify(&table, &text, &roles));
    for outcome in [&unaided].into_iter().chain(&advised) {
        if outcome.iter().flatten().any(|check| check.verdict() == Verdict::Contradicted) {
            return Err(format!("a right table is contradicted\n{text}\n{}", described(outcome)));
        }
    }
    if passes(&unaided) && unaided.iter().flatten().count() != figures.len() {
        return Err(format!("not every figure has a verdict\n{text}\n{}", described(&unaided)));
    }

    for _ in 0..MISPRINTS {
        let wrong = table.with_misprint(figures[random.random_range(0..figures.len())], &mut random);
        let text = print.text(&wrong);
        for roles in [Vec::new(), table.roles()] {
            let outcome = verify(&table, &text, &roles);
            if passes(&outcome) {
                return Err(format!("a wrong figure passes with {roles:?}\n{text}\n{}", described(&outcome)));
            }
        }
    }
    Ok(passes(&unaided))
}

#[test]
fn every_figure_is_accounted_for() {
    let seeds = seeds(100);
    let all = seeds.end - seeds.start;
    let outcomes = seeds.map(|seed| try_table(seed).map_err(|failure| format!("seed {seed}: {failure}")));
    let (passed, failures): (Vec<bool>, Vec<String>) = outcomes.partition_result();
    assert!(failures.is_empty(), "{} of {all} tables fail:\n{}", failures.len(), failures.iter().take(20).join("\n"));

    // A reader that refused everything would meet all of the above. Many headers are made unknown on purpose.
    let passed = passed.into_iter().filter(|&passes| passes).count() as u64;
    println!("{passed} of {all} right tables pass with no help");
    assert!(2 * passed > all);
}

//! In generated tables of every layout, a right table is never contradicted, and one wrong figure is never a pass.

mod print;
mod table;

use rand::RngExt;

use crate::base::error::Result;
use crate::testing::{cases, generator};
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
            let failed = checks.iter().filter(|check| !check.passed());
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

#[test]
fn every_figure_is_accounted_for() {
    let (all, mut passed_unaided) = (cases(400), 0);
    for seed in 0..all {
        let mut random = generator(seed);
        let table = Table::generate(&mut random);
        let print = Print::generate(&table, &mut random);
        let text = print.text(&table);

        let unaided = verify(&table, &text, &[]);
        let advised = advised_roles(&unaided).map(|roles| verify(&table, &text, &roles));
        for outcome in [&unaided].into_iter().chain(&advised) {
            let is_accused = outcome.iter().flatten().any(|check| check.verdict() == Verdict::Contradicted);
            assert!(!is_accused, "seed {seed}: a right table is contradicted\n{text}\n{}", described(outcome));
        }
        if let (true, Ok(checks)) = (passes(&unaided), &unaided) {
            assert_eq!(checks.len(), table.figures().len(), "seed {seed}: not every figure has a verdict\n{text}");
            passed_unaided += 1;
        }

        for _ in 0..MISPRINTS {
            let figures = table.figures();
            let wrong = table.with_misprint(figures[random.random_range(0..figures.len())], &mut random);
            let text = print.text(&wrong);
            for roles in [Vec::new(), table.roles()] {
                let outcome = verify(&table, &text, &roles);
                assert!(
                    !passes(&outcome),
                    "seed {seed}: a wrong figure passes with {roles:?}\n{text}\n{}",
                    described(&outcome)
                );
            }
        }
    }
    // A reader that refused everything would meet all of the above.
    assert!(10 * passed_unaided >= 7 * all, "only {passed_unaided} of {all} right tables pass with no help");
}

//! Plans and runs one question, with a clock.

use dealodds::Options;

use super::check::check;
use super::questions::{Expected, Question};
use crate::harness::timed;

/// An optional question whose estimate is longer than this is planned, but not run.
pub const LONGEST_ESTIMATE: f64 = 1.5;

/// Times are in seconds.
pub struct Measurement {
    pub name: String,
    /// That of the slowest plan, where the points of a sweep have several.
    pub technique: String,
    pub planning: f64,
    pub outcome: Outcome,
}

pub enum Outcome {
    /// `real` is the time of `run`, which plans again.
    Ran {
        estimate: f64,
        real: f64,
    },
    Skipped {
        estimate: f64,
    },
    /// As it should be, and after this long.
    Refused {
        real: f64,
    },
}

pub fn measure(question: &Question) -> Measurement {
    let fail = |error: dealodds::Error| -> ! { panic!("{}: {error}\n{}", question.name, question.text) };
    let scenario = question.scenario().unwrap_or_else(|error| fail(error));
    let options = Options::new().threads(1);
    let name = question.name.clone();

    let (plans, planning) = timed(|| dealodds::plan(&scenario, &options));

    if matches!(question.expected, Expected::TooManyRows) {
        let (outcome, real) = timed(|| dealodds::run(&scenario, &options));
        let error = outcome.err().unwrap_or_else(|| panic!("{name} was not refused"));
        assert!(error.to_string().contains("rows"), "{name}: {error}");
        return Measurement { name, technique: String::new(), planning, outcome: Outcome::Refused { real } };
    }

    let plans = plans.unwrap_or_else(|error| fail(error));
    let estimate: f64 = plans.iter().map(|plan| plan.seconds()).sum();
    let slowest = plans.iter().max_by(|a, b| a.seconds().total_cmp(&b.seconds())).unwrap();
    let technique = slowest.technique().to_owned();
    if question.is_optional && estimate > LONGEST_ESTIMATE {
        return Measurement { name, technique, planning, outcome: Outcome::Skipped { estimate } };
    }

    let (tables, real) = timed(|| dealodds::run(&scenario, &options).unwrap_or_else(|error| fail(error)));
    check(question, &scenario, &tables[0]);
    Measurement { name, technique, planning, outcome: Outcome::Ran { estimate, real } }
}

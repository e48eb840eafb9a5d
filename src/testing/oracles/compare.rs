//! Holds the product's table to the oracle's answer, under each method that counts.

use super::oracle::{self, Figure};
use super::question::Question;
use crate::{Error, ErrorKind, Method, Options, Scenario, Table};

/// What a comparison was worth.
#[derive(Default)]
pub struct Compared {
    /// There was a table, and it depends on the deal.
    pub is_telling: bool,
    /// The planner found something quicker than going through the deals.
    pub took_a_shortcut: bool,
}

const METHODS: [Method; 3] = [Method::Auto, Method::Exact, Method::Enumerate];

fn compute(text: &str, method: Method) -> Result<Table, Error> {
    let scenario = Scenario::parse("generated", text)?;
    let mut tables = crate::run(&scenario, &Options::new().method(method))?;
    Ok(tables.remove(0))
}

pub fn compare(question: &Question) -> Compared {
    let text = question.text();
    let Some(expected) = oracle::answer(question).filter(|answer| answer.has_deals) else {
        assert_refused(&text);
        return Compared::default();
    };
    for method in METHODS {
        let context = format!("under {method:?}:\n{text}\n");
        let table = compute(&text, method).unwrap_or_else(|error| panic!("{error}\n{context}"));
        assert_rows(&table, &expected.rows, &context);
    }
    let plans = crate::plan(&Scenario::parse("generated", &text).unwrap(), &Options::new()).unwrap();
    let took_a_shortcut = plans.iter().any(|plan| !["enumerate", "formula"].contains(&plan.technique()));
    Compared { is_telling: expected.varies, took_a_shortcut }
}

/// A deal reaches a failure, or none meets `given`.
fn assert_refused(text: &str) {
    for method in METHODS {
        match compute(text, method) {
            Ok(table) => panic!("no error under {method:?}:\n{text}\n{}", table.to_csv()),
            Err(error) => assert_eq!(error.kind(), ErrorKind::Input, "{error}\nunder {method:?}:\n{text}"),
        }
    }
}

fn assert_rows(table: &Table, expected: &[oracle::Row], context: &str) {
    let context = format!("{context}{}", table.to_csv());
    assert_eq!(table.rows().count(), expected.len(), "{expected:?}\n{context}");
    for (cells, row) in table.rows().zip(expected) {
        let cell = |name: &str| {
            let place = table.columns().iter().position(|column| column == name).unwrap();
            cells[place].as_str()
        };
        let is_right = cells.starts_with(&row.labels) && cell("method") == "exact" && shows(&cell, &row.figure);
        assert!(is_right, "{cells:?} is not {row:?}\n{context}");
    }
}

/// Whether a row has this figure. `cell` looks up the row's columns by name.
fn shows<'a>(cell: &dyn Fn(&str) -> &'a str, figure: &Figure) -> bool {
    match figure {
        Figure::Frequency { count, total } => {
            cell("count") == count.to_string()
                && cell("total") == total.to_string()
                && is_close(cell("probability"), *count as f64 / *total as f64)
        }
        Figure::Exact(number) => {
            let fraction = number.to_ratio();
            cell("numerator") == fraction.numer().to_string()
                && cell("denominator") == fraction.denom().to_string()
                && is_close(cell("value"), number.to_f64())
        }
        Figure::Root(square) => is_close(cell("value"), square.to_f64().sqrt()),
        Figure::Undefined => cell("value").is_empty(),
    }
}

/// Cells have 15 significant digits.
fn is_close(cell: &str, expected: f64) -> bool {
    cell.parse::<f64>().is_ok_and(|shown| (shown - expected).abs() <= 1e-13 * expected.abs())
}

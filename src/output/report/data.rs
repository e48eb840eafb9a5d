//! A table as the page's script takes it; `page/model.js` has the same types. Every figure that the page prints is worded
//! here, as for a terminal, and floats serve only to draw.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::base::number::Number;
use crate::claims::Check;
use crate::engine::{Quantity, Row};
use crate::expr::compile::{Meaning, Scalar};
use crate::output::checks::outcome;
use crate::output::results::Results;
use crate::output::view::{figure_columns, figures_of, value_with_margin};
use crate::scenario::Sweep;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct TableData {
    dimensions: Vec<Dimension>,
    pivot: Option<usize>,
    is_frequency: bool,
    /// The headings of each row's `figures`.
    figures: Vec<String>,
    rows: Vec<RowData>,
}

/// A key column and its values, in order.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Dimension {
    name: String,
    role: Role,
    is_numeric: bool,
    values: Vec<String>,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
enum Role {
    Swept,
    By,
    Name,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct RowData {
    /// A place among the values of each dimension.
    keys: Vec<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    interval: Option<(f64, f64)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    quantity: Option<&'static str>,
    /// The value and its margin in one cell.
    brief: String,
    figures: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    published: Option<Published>,
}

#[derive(Serialize)]
struct Published {
    value: f64,
    text: String,
    verdict: String,
    agrees: bool,
}

impl Dimension {
    fn new(name: &str, role: Role, values: &[Scalar]) -> Dimension {
        let is_numeric = values.iter().all(|value| matches!(value, Scalar::Number(_)));
        Dimension { name: name.to_owned(), role, is_numeric, values: values.iter().map(Scalar::to_string).collect() }
    }

    pub fn swept(sweep: &Sweep) -> Vec<Dimension> {
        sweep.axes().map(|axis| Dimension::new(&axis.name, Role::Swept, &axis.values)).collect()
    }
}

/// The values of a `by` column over the whole sweep, in their natural order.
fn by_values(results: &Results, column: usize) -> Vec<Scalar> {
    let keys = results.answer.points.iter().flat_map(|point| {
        let meaning = point.tallied.as_ref().map(|tallied| &tallied.key_meanings[column]);
        point.rows.iter().map(move |row| (&row.keys[column], meaning))
    });
    let place = |&(key, meaning): &(&Scalar, Option<&Meaning>)| match (key, meaning) {
        (Scalar::Number(number), _) => Some(number.clone()),
        (Scalar::Truth(truth), _) => Some(usize::from(*truth).into()),
        (Scalar::Text(label), Some(Meaning::Label(labels))) => labels.code(label).map(Number::from),
        (Scalar::Text(_), _) => None,
    };
    keys.unique_by(|&(key, _)| key).sorted_by_cached_key(place).map(|(key, _)| key.clone()).collect()
}

impl TableData {
    /// `table` is the table's place in its scenario, and `checks` are those of the scenario.
    pub fn new(results: &Results, table: usize, checks: &[Check]) -> TableData {
        let swept = results.sweep.axes().count();
        let by = (0..results.keys.len() - swept).map(|column| by_values(results, column)).collect_vec();
        let mut dimensions = Dimension::swept(&results.sweep);
        dimensions
            .extend(results.keys[swept..].iter().zip(&by).map(|(name, values)| Dimension::new(name, Role::By, values)));
        if !results.values.is_empty() {
            let values = results.values.clone();
            dimensions.push(Dimension { name: "name".to_owned(), role: Role::Name, is_numeric: false, values });
        }

        let values = results.sweep.axes().map(|axis| &*axis.values).chain(by.iter().map(Vec::as_slice));
        let places: Vec<FxHashMap<&Scalar, usize>> = values.map(|values| values.iter().zip(0..).collect()).collect();
        let claimed = checks
            .iter()
            .filter_map(|check| check.row.as_ref().filter(|(own, _)| *own == table).map(|(_, keys)| (keys, check)));
        let claimed = claimed.into_group_map();
        let row = |(keys, row): (Vec<Scalar>, &Row)| {
            let name = (!results.values.is_empty()).then_some(row.cell);
            let keys = keys.iter().zip(&places).map(|(key, places)| places[key]).chain(name).collect_vec();
            let shown =
                keys.iter().zip(&dimensions).map(|(&key, dimension)| dimension.values[key].clone()).collect_vec();
            RowData::new(keys, row, claimed.get(&shown).map_or(&[], Vec::as_slice))
        };
        TableData {
            rows: results.rows().map(row).collect(),
            pivot: dimensions.iter().position(|dimension| Some(&dimension.name) == results.pivot.as_ref()),
            is_frequency: results.values.is_empty(),
            figures: figure_columns(results),
            dimensions,
        }
    }
}

impl RowData {
    fn new(keys: Vec<usize>, row: &Row, checks: &[&Check]) -> RowData {
        let estimate = row.estimate.as_ref().ok().filter(|_| row.meaning == Meaning::Number);
        let computed = estimate.map(|estimate| Scalar::Number(estimate.value.clone()));
        // A claim's `at` may change a fixed parameter, and then its row is not this one.
        let check = checks.iter().filter(|check| check.computed == computed).min_by_key(|check| check.verdict.agrees());
        let published = check.and_then(|check| {
            let value = check.comparison.as_ref()?.published;
            let published = Published {
                value,
                text: check.published.clone(),
                verdict: outcome(check),
                agrees: check.verdict.agrees(),
            };
            value.is_finite().then_some(published)
        });
        RowData {
            keys,
            value: estimate.map(|estimate| estimate.value.to_f64()).filter(|value| value.is_finite()),
            interval: estimate.and_then(|estimate| estimate.interval).filter(|(low, high)| (high - low).is_finite()),
            quantity: estimate.and_then(|estimate| match estimate.quantity {
                Quantity::Probability => Some("probability"),
                Quantity::Count => Some("count"),
                Quantity::Other => None,
            }),
            brief: value_with_margin(row),
            figures: figures_of(row),
            published,
        }
    }
}

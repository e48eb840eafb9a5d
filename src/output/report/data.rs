//! A table as the page's script takes it; `page/model.js` has the same types. Every figure that the page prints is worded
//! here, as for a terminal, and floats serve only to draw.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::marks::{Mark, by_attention};
use crate::claims::{Check, Column};
use crate::engine::{Quantity, Row};
use crate::expr::compile::{Meaning, Scalar};
use crate::expr::graph::Extreme;
use crate::output::checks::outcome;
use crate::output::results::Results;
use crate::output::strategy::{OPTION_FIGURES, option_figures, option_name};
use crate::output::view::{figure_columns, figures_of, value_with_margin};
use crate::scenario::{STRATEGY_COLUMNS, Sweep};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct TableData {
    heading: Heading,
    /// If the rows are the options of a choice: whether the `highest` value is the best, or the `lowest`.
    best_option: Option<&'static str>,
    dimensions: Vec<Dimension>,
    pivot: Option<usize>,
    is_frequency: bool,
    /// The headings of each row's `figures`.
    figures: Vec<&'static str>,
    rows: Vec<RowData>,
}

/// What tells a saved picture of the table from any other.
#[derive(Serialize)]
pub struct Heading {
    pub title: String,
    /// The name of the table's file, without its ending.
    pub file: String,
    /// Those that are not swept, as `players = 4`.
    pub parameters: Vec<String>,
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

#[derive(Default, Serialize)]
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
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    has_unknown_error: bool,
    /// The value and its margin in one cell.
    brief: String,
    figures: Vec<String>,
    /// In a strategy table, the best options of the row's group. A row for one option has that one, or none.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    best: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    published: Option<Published>,
}

#[derive(Serialize)]
struct Published {
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<f64>,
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

impl TableData {
    pub fn new<'a>(
        heading: Heading,
        best_option: Option<Extreme>,
        results: &Results,
        marks: impl Iterator<Item = &'a Mark>,
        checks: &[Check],
    ) -> TableData {
        let (columns, swept) = (results.key_values(), results.sweep.axes().count());
        let role = |at: usize| match at {
            _ if at < swept => Role::Swept,
            _ if at < results.keys.len() => Role::By,
            _ => Role::Name,
        };
        let named = results.key_names().into_iter().zip(&columns).enumerate();
        let dimensions = named.map(|(at, (name, values))| Dimension::new(name, role(at), values)).collect_vec();
        let marks = marks.into_group_map_by(|mark| mark.row);
        let row = |(at, (keys, row)): (usize, (Vec<usize>, &Row))| {
            // Of several figures for one row, the one that most needs attention is shown.
            let mark =
                marks.get(&at).and_then(|marks| marks.iter().min_by_key(|mark| by_attention(&checks[mark.check])));
            RowData::new(keys, row, mark.map(|mark| Published::new(&checks[mark.check], mark.column, row)))
        };
        let table = TableData {
            heading,
            best_option: best_option.map(|end| if end == Extreme::Max { "highest" } else { "lowest" }),
            rows: results.placed_rows(&columns).enumerate().map(row).collect(),
            pivot: results.pivot_place(),
            is_frequency: results.is_of_frequencies(),
            figures: figure_columns(results),
            dimensions,
        };
        if results.is_strategy && table.pivot.is_none() { table.with_a_row_for_each_option(results) } else { table }
    }

    /// A published cell is about a whole group, and is shown beside its first option.
    fn with_a_row_for_each_option(mut self, results: &Results) -> TableData {
        let mut names = Vec::new();
        let mut places = FxHashMap::default();
        for (mut group, (_, row)) in std::mem::take(&mut self.rows).into_iter().zip(results.rows()) {
            let Some(decision) = &row.decision else { continue };
            for option in &decision.options {
                let place = *places.entry(option_name(row, option)).or_insert_with_key(|name| {
                    names.push(name.clone());
                    names.len() - 1
                });
                let keys = [&group.keys[..], &[place]].concat();
                let figures = option_figures(decision, option);
                let brief = figures[0].clone();
                self.rows.push(RowData {
                    keys,
                    brief,
                    figures,
                    best: option.is_best().then(|| option_name(row, option)).into_iter().collect(),
                    published: group.published.take(),
                    ..RowData::default()
                });
            }
        }
        let name = STRATEGY_COLUMNS[0].to_owned();
        self.dimensions.push(Dimension { name, role: Role::By, is_numeric: false, values: names });
        TableData { figures: OPTION_FIGURES.to_vec(), ..self }
    }
}

/// Near the ends of a float's range the arithmetic of an axis overflows. Such a value is printed, but not drawn.
fn is_drawable(value: f64) -> bool {
    value == 0.0 || (1e-280..1e280).contains(&value.abs())
}

impl Published {
    fn new(check: &Check, column: Column, row: &Row) -> Published {
        let figure = check.comparison.as_ref().and_then(|comparison| comparison.published);
        Published {
            value: figure.and_then(|figure| as_value(figure, check, column, row)).filter(|&value| is_drawable(value)),
            text: check.published.clone(),
            verdict: outcome(check),
            agrees: check.verdict.agrees(),
        }
    }
}

/// Where a figure of one of the row's columns stands on the axis of the row's value.
fn as_value(figure: f64, check: &Check, column: Column, row: &Row) -> Option<f64> {
    match (column, &check.computed) {
        (Column::Value, _) => Some(figure),
        (Column::OneIn, _) => Some(1.0 / figure),
        (Column::Count | Column::Deals, Some(Scalar::Number(count))) => {
            Some(figure / count.to_f64() * row.estimate.as_ref().ok()?.value.to_f64())
        }
        _ => None,
    }
}

impl RowData {
    fn new(keys: Vec<usize>, row: &Row, published: Option<Published>) -> RowData {
        let estimate = row.estimate.as_ref().ok().filter(|_| row.meaning == Meaning::Number && row.decision.is_none());
        let leading = row.decision.iter().flat_map(|decision| decision.leading_options());
        RowData {
            keys,
            value: estimate.map(|estimate| estimate.value.to_f64()).filter(|&value| is_drawable(value)),
            interval: estimate
                .and_then(|estimate| estimate.interval)
                .filter(|&(low, high)| is_drawable(low) && is_drawable(high)),
            quantity: estimate.and_then(|estimate| match estimate.quantity {
                Quantity::Probability => Some("probability"),
                Quantity::Count => Some("count"),
                Quantity::Other => None,
            }),
            has_unknown_error: estimate.is_some_and(|estimate| estimate.is_sampled && estimate.interval.is_none()),
            brief: value_with_margin(row),
            figures: figures_of(row),
            best: leading.map(|option| option_name(row, option)).collect(),
            published,
        }
    }
}

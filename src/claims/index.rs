//! Finds the computed row that a published figure is about.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::error::ClaimError;
use super::published::{Key, KeyColumn, key_columns};
use crate::base::error::Result;
use crate::base::number::Number;
use crate::base::sheet::folded;
use crate::engine::{Answer, PointAnswer, Row};
use crate::expr::compile::{Meaning, Scalar};
use crate::scenario::{ClaimSpec, Context};

/// The rows of an answer, by their keys.
pub struct Index<'a> {
    context: &'a Context<'a>,
    columns: Vec<KeyColumn>,
    points: FxHashMap<Vec<String>, &'a PointAnswer>,
    rows: FxHashMap<(usize, Vec<String>, usize), &'a Row>,
}

fn shown(keys: &[Scalar]) -> Vec<String> {
    keys.iter().map(Scalar::to_string).collect()
}

/// The choice that `written` names, in its own letter case if that tells two apart.
fn pick(written: &str, choices: impl Iterator<Item = String> + Clone) -> Option<String> {
    choices
        .clone()
        .find(|choice| choice == written)
        .or_else(|| choices.filter(|choice| folded(choice) == folded(written)).exactly_one().ok())
}

impl<'a> Index<'a> {
    pub fn new(spec: &ClaimSpec, context: &'a Context, answer: &'a Answer) -> Index<'a> {
        let rows = answer
            .points
            .iter()
            .flat_map(|point| point.rows.iter().map(|row| ((point.index, shown(&row.keys), row.cell), row)));
        let points = answer.points.iter().map(|point| (shown(&context.sweep.keys(point.index)), point)).collect();
        Index { context, columns: key_columns(spec, context), points, rows: rows.collect() }
    }

    /// The row, after its keys as results show them. A key that could occur but never does gives a row of zero. One that
    /// could not is an error.
    pub fn find(&self, keys: &[Key]) -> Result<(Vec<String>, Row)> {
        let mut written =
            self.columns.iter().map(|column| (&column.name, keys.iter().find(|key| key.column == column.name)));
        let mut resolve = |default: Option<String>, choose: &dyn Fn(&str) -> Option<String>| match written.next() {
            Some((column, Some(key))) => choose(&key.shown)
                .ok_or_else(|| ClaimError::NoSuchRow { column: column.clone(), key: key.shown.clone() }),
            _ => Ok(default.unwrap_or_default()),
        };
        let axes = self.context.sweep.axes();
        let at: Vec<String> = axes
            .map(|axis| {
                resolve(Some(axis.values[0].to_string()), &|key| pick(key, axis.values.iter().map(Scalar::to_string)))
            })
            .try_collect()?;
        let point = self.points[&at];
        let by = point.tallied.iter().flat_map(|tallied| &tallied.key_meanings).map(|meaning| {
            resolve(None, &|key| match meaning {
                Meaning::Number => Number::parse(key).map(|_| key.to_owned()),
                Meaning::Truth => pick(key, [true, false].into_iter().map(|truth| truth.to_string())),
                Meaning::Label(labels) => pick(key, labels.entries.iter().map(|(_, label)| label.to_string())),
            })
        });
        let by: Vec<String> = by.collect::<Result<_, _>>()?;
        let names = self.context.question.values.iter().map(|(name, _)| name.value.clone());
        let name = resolve(names.clone().next(), &|key| pick(key, names.clone()))?;
        let cell = names.clone().position(|known| known == name).unwrap_or(0);
        let keys = at.iter().chain(&by).cloned().chain(names.clone().nth(cell)).collect();
        match (self.rows.get(&(point.index, by, cell)), &point.tallied) {
            (Some(&row), _) => Ok((keys, row.clone())),
            (None, Some(tallied)) if !point.is_impossible() => Ok((keys, tallied.absent_row(vec![]))),
            (None, _) => Err(ClaimError::NoDeals.into()),
        }
    }
}

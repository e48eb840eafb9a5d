//! The values of one parameter: a lone one, a list or a range.

use itertools::Itertools;

use super::document::Entry;
use super::error::ScenarioError;
use crate::base::error::{BadInput, Result};
use crate::base::limits::SWEEP_POINTS;
use crate::base::number::Number;
use crate::expr::compile::Scalar;

pub(super) const RANGE_KEYS: [&str; 3] = ["from", "to", "step"];

pub fn kind(value: &Scalar) -> &'static str {
    match value {
        Scalar::Number(_) => "a number",
        Scalar::Truth(_) => "a truth value",
        Scalar::Text(_) => "text",
    }
}

/// The values, and whether they are swept.
pub fn read_values(entry: Entry) -> Result<(Vec<Scalar>, bool)> {
    if let Some(items) = entry.list() {
        if items.is_empty() {
            return Err(ScenarioError::Expected("at least one value").at(entry.span));
        }
        check_commas(&items)?;
        return Ok((distinct_values(&items)?, true));
    }
    if !entry.is_section() {
        return Ok((vec![entry.scalar()?], false));
    }
    let range = entry.section()?.only(&RANGE_KEYS)?;
    let (from, to) = (range.require("from")?.number()?, range.require("to")?.number()?);
    let values = stepped(&from, &to, range.optional("step", Entry::number)?);
    Ok((values.map_err(|error| error.at(entry.span))?, true))
}

/// `[0,5, 1,25]` is four numbers to TOML, and two to its author. Numbers that stand in order are taken as they are.
fn check_commas(items: &[Entry]) -> Result<()> {
    let Ok(numbers) = items.iter().map(|item| item.number()).collect::<Result<Vec<_>>>() else { return Ok(()) };
    let is_tight = items.windows(2).map(|pair| pair[0].touches(pair[1])).collect_vec();
    let is_paired = is_tight.contains(&false) && !is_tight.windows(2).any(|pair| pair == [true; 2]);
    let is_in_order = numbers.is_sorted_by(|a, b| a < b) || numbers.is_sorted_by(|a, b| a > b);
    match is_tight.iter().position(|&is_tight| is_tight) {
        Some(at) if is_paired && !is_in_order && numbers.iter().all(Number::is_whole) => {
            let help = "write `0.5` or `1_500` for one number, and put a space after the comma between two";
            Err(ScenarioError::DoubtfulComma.at(items[at].span.to(items[at + 1].span)).help(help))
        }
        _ => Ok(()),
    }
}

pub fn distinct_values(items: &[Entry]) -> Result<Vec<Scalar>> {
    let values: Vec<Scalar> = items.iter().map(|item| item.scalar()).try_collect()?;
    if let Some((_, item)) = values.iter().zip(items).find(|(value, _)| kind(value) != kind(&values[0])) {
        return Err(item.mismatch(kind(&values[0])).help("the values of a parameter are of one type"));
    }
    match values.iter().zip(items).duplicates_by(|&(value, _)| value).next() {
        Some((value, item)) => Err(ScenarioError::Repeated(value.to_string()).at(item.span).help("remove one")),
        None => Ok(values),
    }
}

/// A range that runs downwards may give its step with either sign.
pub fn stepped(from: &Number, to: &Number, step: Option<Number>) -> Result<Vec<Scalar>> {
    let (distance, step) = (to - from, step.unwrap_or(Number::ONE));
    let step = if distance.is_negative() { -&step.abs() } else { step };
    let steps = distance.over(&step).filter(|steps| !steps.is_negative());
    let steps = steps.ok_or(ScenarioError::Expected("a step that leads from `from` to `to`"))?.floor();
    let steps = steps.to_i64().filter(|&steps| steps < SWEEP_POINTS as i64);
    let steps = steps.ok_or_else(|| ScenarioError::TooManyPoints.error().help("shorten it, or give it a `step`"))?;
    Ok((0..=steps).map(|taken| Scalar::Number(from + &(&step * &taken.into()))).collect())
}

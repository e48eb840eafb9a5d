//! One field of a table, before a format words it.

use std::fmt;
use std::ops::RangeInclusive;

use crate::base::number::Number;
use crate::engine::Estimate;
use crate::expr::compile::Scalar;

#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    /// It does not apply.
    Empty,
    Text(String),
    Truth(bool),
    Number(Number),
    /// A whole number that may be too long for a float, so JSON gets it as a string.
    Count(Number),
    /// A number that rests on a sample. It is written as any other.
    Sampled(Box<Sampled>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Sampled {
    pub value: Number,
    pub std_error: Option<f64>,
    pub interval: Option<RangeInclusive<f64>>,
}

impl Cell {
    pub fn text(text: impl Into<String>) -> Cell {
        Some(text.into()).filter(|text| !text.is_empty()).map_or(Cell::Empty, Cell::Text)
    }

    /// A share of a sample is a fraction too, but must not pass for the exact value.
    pub fn estimate(estimate: &Estimate) -> Cell {
        let value = estimate.value.clone();
        if !estimate.is_sampled {
            return Cell::Number(value);
        }
        let interval = estimate.interval.map(|(low, high)| low..=high);
        Cell::Sampled(Box::new(Sampled { value, std_error: estimate.std_error, interval }))
    }

    pub fn float(value: Option<f64>) -> Cell {
        value.and_then(Number::from_float).map_or(Cell::Empty, Cell::Number)
    }
}

impl From<Scalar> for Cell {
    fn from(scalar: Scalar) -> Cell {
        match scalar {
            Scalar::Number(number) => Cell::Number(number),
            Scalar::Truth(truth) => Cell::Truth(truth),
            Scalar::Text(text) => Cell::text(&*text),
        }
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Cell::Empty => Ok(()),
            Cell::Text(text) => text.fmt(f),
            Cell::Truth(truth) => truth.fmt(f),
            Cell::Number(number) | Cell::Count(number) => number.fmt(f),
            Cell::Sampled(sampled) => sampled.value.fmt(f),
        }
    }
}

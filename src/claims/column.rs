//! The column of a computed table that a claim is about.

use super::error::ClaimError;
use crate::base::error::{BadInput, Result};
use crate::base::number::Number;
use crate::base::suggest::suggestion;
use crate::engine::{Estimate, Quantity, Row};
use crate::scenario::{Context, TableFile};

#[derive(Clone, Copy, Debug)]
pub enum Column {
    /// `value` or `probability`.
    Value,
    Count,
    Total,
    OneIn,
    Numerator,
    Denominator,
}

impl Column {
    pub fn read(file: &TableFile, context: &Context) -> Result<Column> {
        use Column::{Count, Denominator, Numerator, OneIn, Total, Value};
        let columns: &[(&str, Column)] = if context.question.values.is_empty() {
            &[("probability", Value), ("count", Count), ("total", Total), ("one_in", OneIn)]
        } else {
            &[("value", Value), ("numerator", Numerator), ("denominator", Denominator)]
        };
        let Some(name) = &file.column else { return Ok(Value) };
        columns.iter().find(|(known, _)| *known == name.value).map(|&(_, column)| column).ok_or_else(|| {
            let help = suggestion(&name.value, columns.iter().map(|&(known, _)| known));
            ClaimError::NoSuchColumn(name.value.clone()).at(name.span).help(help)
        })
    }

    pub fn of(self, row: &Row) -> Result<Estimate> {
        let estimate = row.estimate.clone()?;
        let total = || row.counts.as_ref().map_or(Number::ZERO, |(_, total)| total.clone());
        let part = |at: usize| {
            let parts = estimate.fraction().ok_or(ClaimError::NotExact)?;
            Ok(Estimate::exact(parts[at].clone(), Quantity::Count))
        };
        match self {
            Column::Value => Ok(estimate),
            Column::Count => Ok(estimate.times(&total(), Quantity::Count)),
            Column::Total => Ok(Estimate::exact(total(), Quantity::Count)),
            Column::OneIn => Ok(estimate.reciprocal().ok_or(ClaimError::NeverOccurs)?),
            Column::Numerator => part(0),
            Column::Denominator => part(1),
        }
    }
}

//! A table of cells, as it goes into a CSV file.

use itertools::Either;

use super::cell::Cell;
use super::results::Results;
use crate::base::error::Result;
use crate::base::number::Number;
use crate::engine::Answer;
use crate::scenario::{Context, Settings, TableSpec};

/// A computed table, with the columns of its CSV file.
#[derive(Clone, Debug)]
pub struct Table {
    pub(super) name: String,
    pub(super) columns: Vec<String>,
    body: Body,
}

#[derive(Clone, Debug)]
enum Body {
    Listed(Vec<Vec<Cell>>),
    /// Cells are made as they are read, since there may be millions.
    Computed(Box<Results>),
}

impl Table {
    pub(crate) fn computed(
        spec: &TableSpec,
        context: &Context,
        settings: Settings,
        mut answer: Answer,
    ) -> Result<Table> {
        let ranges = context.range_notes();
        answer.warnings.extend(ranges.warnings);
        let results = Results {
            title: spec.title.clone(),
            keys: context.key_columns()?,
            values: spec.question.values.iter().map(|(name, _)| name.value.clone()).collect(),
            is_strategy: spec.question.strategy.is_some(),
            pivot: spec.pivot.as_ref().map(|pivot| pivot.value.clone()),
            sweep: context.sweep.clone(),
            settings,
            answer,
            is_weighted: ranges.is_weighted,
            is_staged: context.is_staged(),
        };
        let fixed = spec.question.fixed_columns();
        let columns = results.keys.iter().cloned().chain(fixed.iter().map(|&column| column.to_owned())).collect();
        Ok(Table { name: spec.name.clone(), columns, body: Body::Computed(Box::new(results)) })
    }

    /// A table that is put together from the values of others.
    pub(crate) fn listed(name: &str, columns: &[&str], rows: Vec<Vec<Cell>>) -> Table {
        Table {
            name: name.to_owned(),
            columns: columns.iter().map(|&column| column.to_owned()).collect(),
            body: Body::Listed(rows),
        }
    }

    /// The value or probability of each row, exactly.
    pub(crate) fn values(&self) -> Result<Vec<Number>> {
        let rows = self.results().into_iter().flat_map(Results::rows);
        rows.map(|(_, row)| Ok(row.estimate.clone()?.value)).collect()
    }

    /// The table's name in its scenario.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The header of the CSV file.
    pub fn columns(&self) -> &[String] {
        &self.columns
    }

    /// The rows as text, with every digit of a whole number. A cell that does not apply is empty.
    /// To compute with them, take [`Table::typed_rows`].
    pub fn rows(&self) -> impl Iterator<Item = Vec<String>> {
        self.cells().map(|row| row.iter().map(Cell::to_string).collect())
    }

    #[cfg(feature = "cli")]
    pub(crate) fn computed_rows(&self) -> usize {
        self.results().iter().flat_map(|results| &results.answer.points).map(|point| point.rows.len()).sum()
    }

    /// What a reader should know, such as values that are undefined.
    pub fn warnings(&self) -> &[String] {
        self.results().map_or(&[], |results| &results.answer.warnings)
    }

    pub(crate) fn results(&self) -> Option<&Results> {
        if let Body::Computed(results) = &self.body { Some(results) } else { None }
    }

    /// The latest stream of its samples, unless that is the first.
    #[cfg(feature = "cli")]
    pub(crate) fn later_stream(&self) -> Option<u32> {
        let tallied = self.results()?.answer.points.iter().filter_map(|point| point.tallied.as_ref());
        let streams = tallied.filter_map(|tallied| Some(tallied.population.sample.as_ref()?.stream));
        streams.max().filter(|&stream| stream > crate::engine::FIRST_STREAM)
    }

    pub(crate) fn cells(&self) -> impl Iterator<Item = Vec<Cell>> {
        match &self.body {
            Body::Listed(rows) => Either::Left(rows.iter().cloned()),
            Body::Computed(results) => Either::Right(results.cells()),
        }
    }
}

//! A table as people read it: fewer digits, no empty columns, and the pivot spread across the page.

use std::ops::Range;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::results::{Results, fraction};
use super::table::{Cell, Table};
use crate::base::number::Number;
use crate::base::units::grouped;
use crate::engine::Row;
use crate::expr::compile::Scalar;

const DIGITS: usize = 6;
/// A longer fraction says nothing to a reader; the CSV file has it.
const FRACTION_LENGTH: usize = 28;

#[derive(Clone, Debug, Default)]
pub struct View {
    pub title: String,
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
    pub notes: Vec<String>,
}

impl View {
    pub fn new(title: impl Into<String>, header: &[&str], rows: Vec<Vec<String>>) -> View {
        View {
            title: title.into(),
            header: header.iter().map(|&column| column.to_owned()).collect(),
            rows,
            notes: vec![],
        }
    }

    pub fn with_notes(self, notes: impl IntoIterator<Item = String>) -> View {
        View { notes: notes.into_iter().collect(), ..self }
    }

    /// At most `most_rows` of the table's rows are shown.
    pub fn of(table: &Table, title: &str, most_rows: usize) -> View {
        let mut view = match table.results() {
            Some(results) => View::of_results(results, most_rows),
            None => {
                let rows = table.cells().map(|row| row.iter().map(readable).collect()).collect();
                View { header: table.columns.clone(), rows, ..View::default() }
            }
        };
        let own = std::mem::take(&mut view.title);
        view.title = [title, &own].into_iter().filter(|part| !part.is_empty()).join(": ");
        view.without_empty_columns()
    }

    fn of_results(results: &Results, most_rows: usize) -> View {
        let mut header = results.keys.clone();
        header.extend((!results.values.is_empty()).then(|| "name".to_owned()));
        let keyed = results.rows().map(|(keys, row)| {
            (keys.iter().map(Scalar::to_string).chain(results.values.get(row.cell).cloned()).collect_vec(), row)
        });
        let pivot = results.pivot.as_ref().and_then(|pivot| header.iter().position(|column| column == pivot));
        let (mut view, all_rows) = match pivot {
            Some(pivot) => {
                let without_pivot = |column: usize| column - usize::from(pivot < column);
                spread(
                    header,
                    pivot,
                    without_pivot(results.sweep.axes().count())..without_pivot(results.keys.len()),
                    keyed,
                    most_rows,
                )
            }
            None => {
                header.extend(figure_columns(results));
                let rows = keyed.take(most_rows).map(|(keys, row)| [keys, figures_of(row)].concat()).collect();
                (View { header, rows, ..View::default() }, results.row_count())
            }
        };
        if all_rows > view.rows.len() {
            view.notes
                .push(format!("{} more rows are in the CSV file.", grouped(&(all_rows - view.rows.len()).to_string())));
        }
        view.notes.push(provenance(results));
        View { title: results.title.clone().unwrap_or_default(), ..view }
    }

    pub fn without_empty_columns(mut self) -> View {
        let is_empty = |at: usize| !self.rows.is_empty() && self.rows.iter().all(|row| row[at].is_empty());
        for at in (0..self.header.len()).rev().filter(|&at| is_empty(at)).collect_vec() {
            self.rows.iter_mut().chain([&mut self.header]).for_each(|row| drop(row.remove(at)));
        }
        self
    }

    /// Whether a column holds numbers, which are set flush right.
    pub fn is_numeric(&self, column: usize) -> bool {
        self.rows.iter().all(|row| row[column].chars().all(|c| c.is_ascii_digit() || " ,.-/%e±".contains(c)))
    }
}

fn readable(cell: &Cell) -> String {
    match cell {
        Cell::Number(number) | Cell::Count(number) => short(number),
        other => other.to_string(),
    }
}

pub fn short(number: &Number) -> String {
    let whole_digits = number.abs().floor().to_string().len();
    grouped(&number.significant(if whole_digits <= 15 { DIGITS.max(whole_digits) } else { DIGITS }))
}

fn value_of(row: &Row) -> String {
    row.estimate.as_ref().map_or(String::new(), |estimate| readable(&row.meaning.scalar(&estimate.value).into()))
}

/// The headings of [`figures_of`].
pub fn figure_columns(results: &Results) -> Vec<String> {
    let own = if results.values.is_empty() { &["count", "probability", "one in"][..] } else { &["value", "fraction"] };
    own.iter().chain(&["95% interval"]).map(|&column| column.to_owned()).collect()
}

pub fn figures_of(row: &Row) -> Vec<String> {
    let interval = row.estimate.as_ref().ok().and_then(|estimate| estimate.interval);
    let interval = interval
        .map_or(String::new(), |(low, high)| [low, high].map(|end| readable(&Cell::float(Some(end)))).join(" to "));
    match &row.counts {
        Some((count, total)) => {
            vec![short(count), value_of(row), total.over(count).as_ref().map_or(String::new(), short), interval]
        }
        None => {
            let fraction = fraction(row).filter(|[_, below]| *below != Number::ONE).map(|parts| parts.iter().join("/"));
            let value = Some(value_of(row)).filter(|value| !value.is_empty()).unwrap_or_else(|| "undefined".to_owned());
            vec![value, fraction.filter(|text| text.len() <= FRACTION_LENGTH).unwrap_or_default(), interval]
        }
    }
}

/// A sampled value never stands without its margin.
pub fn value_with_margin(row: &Row) -> String {
    let interval = row.estimate.as_ref().ok().and_then(|estimate| estimate.interval);
    match interval.and_then(|(low, high)| Number::from_float((high - low) / 2.0)) {
        Some(margin) => format!("{} ±{}", value_of(row), margin.significant(2)),
        None => value_of(row),
    }
}

/// `by` are the places of the `by` columns once the pivot is taken out. Also gives the number of rows that the whole grid has.
fn spread<'a>(
    mut header: Vec<String>,
    pivot: usize,
    by: Range<usize>,
    keyed: impl Iterator<Item = (Vec<String>, &'a Row)>,
    most_rows: usize,
) -> (View, usize) {
    let (mut across, mut down, mut cells) = (Vec::<String>::new(), FxHashMap::default(), FxHashMap::default());
    let mut previous: Option<(Vec<String>, usize)> = None;
    for (mut keys, row) in keyed {
        let heading = keys.remove(pivot);
        // A key that earlier rows lacked goes after its neighbour in this row, which keeps the natural order.
        let after = previous.filter(|(before, _)| before[..pivot] == keys[..pivot]).map_or(0, |(_, at)| at + 1);
        let at = across.iter().position(|known| *known == heading).unwrap_or_else(|| {
            let is_later =
                |known: &String| Number::parse(known).zip(Number::parse(&heading)).is_some_and(|(a, b)| a > b);
            let at = if after > 0 { after } else { across.iter().position(is_later).unwrap_or(across.len()) };
            across.insert(at, heading.clone());
            at
        });
        previous = Some((keys.clone(), at));
        let rows_so_far = down.len();
        let line = *down.entry(keys).or_insert(rows_so_far);
        if line < most_rows {
            cells.insert((line, heading), value_with_margin(row));
        }
    }
    let (name, all_rows) = (header.remove(pivot), down.len());
    header.extend(
        across
            .iter()
            .enumerate()
            .map(|(at, heading)| if at == 0 && name != "name" { format!("{name} = {heading}") } else { heading.clone() }),
    );
    let mut row = |(keys, line): (Vec<String>, usize)| {
        keys.into_iter()
            .chain(across.iter().map(|heading| cells.remove(&(line, heading.clone())).unwrap_or_default()))
            .collect()
    };
    // A number that only a later column has is met late, so numbers are put in order within each point of the sweep.
    let mut points = FxHashMap::default();
    let mut place = |(keys, line): &(Vec<String>, usize)| {
        let point = *points.entry(keys[..by.start].to_vec()).or_insert(*line);
        (point, keys[by.clone()].iter().map_while(|key| Number::parse(key)).collect_vec(), *line)
    };
    let lines = down.into_iter().filter(|&(_, line)| line < most_rows).sorted_by_key(|&(_, line)| line);
    let rows = lines.map(|line| (place(&line), line)).sorted().map(|(_, line)| row(line)).collect();
    (View { header, rows, ..View::default() }, all_rows)
}

/// How the table was computed, in one line.
pub fn provenance(results: &Results) -> String {
    let populations = results.answer.points.iter().filter_map(|point| Some(&point.tallied.as_ref()?.population));
    let (sampled, counted): (Vec<_>, Vec<_>) = populations.partition(|population| population.sampling.is_some());
    let settings = results.settings;
    let sample =
        sampled.iter().map(|population| &population.deals).min().map(|deals| {
            format!("from {} deals, seed {}, {}", short(deals), settings.seed(), settings.generator().name())
        });
    match (counted.iter().map(|population| &population.deals).all_equal_value(), sample) {
        (Err(None), Some(sample)) => format!("Sampled {sample}."),
        (_, Some(sample)) => format!("Exact where no interval is shown; elsewhere sampled {sample}."),
        (Ok(deals), None) => format!("Exact, over {} deals.", short(deals)),
        (Err(_), None) => "Exact.".to_owned(),
    }
}

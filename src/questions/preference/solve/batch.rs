//! A table of deals, solved in parallel.

use std::path::Path;
use std::time::{Duration, Instant};

use hdrhistogram::Histogram;
use itertools::Itertools;

use super::question::SolveQuestion;
use crate::base::control::Control;
use crate::base::error::{BadInput, Error, Result};
use crate::base::sheet::{Row, Sheet, folded};
use crate::base::text;
use crate::games::preference::play::{Deal, Solver};
use crate::output::{Cell, Table};

/// The hands come first, in the order of the seats.
const FIELDS: [&str; 5] = ["declarer", "left", "right", "strain", "leader"];
const TRICKS: &str = "tricks";

#[derive(Debug, thiserror::Error)]
#[error("the table has no column `{0}`")]
struct MissingColumn(&'static str);

impl BadInput for MissingColumn {}

pub struct Batch {
    sheet: Sheet,
    deals: Vec<Deal>,
}

pub struct Solved {
    tricks: u8,
    time: Duration,
}

impl Batch {
    /// Every row is checked before any is solved.
    pub fn read(path: &Path) -> Result<Batch> {
        let sheet = Sheet::parse(text::read_argument(path)?, &FIELDS)?;
        let find = |name| {
            let missing =
                || MissingColumn(name).at(sheet.header[0].span).help(format!("it needs {}", FIELDS.join(", ")));
            sheet.column(name).ok_or_else(|| missing().in_source(&sheet.source))
        };
        let columns: Vec<usize> = FIELDS.into_iter().map(find).try_collect()?;
        let read = |(row, number): (&Row, usize)| {
            let cells @ [declarer, left, right, strain, leader] = std::array::from_fn(|field| &row[columns[field]]);
            let locate = |error: Error, span| error.note(format!("in row {number}")).at(span).in_source(&sheet.source);
            let question = SolveQuestion::new(
                [&declarer.value, &left.value, &right.value],
                strain.value.parse().map_err(|error| locate(error, strain.span))?,
                leader.value.parse().map_err(|error| locate(error, leader.span))?,
            );
            question.deal(|error, seat| locate(error, cells[seat as usize].span))
        };
        let deals = sheet.rows.iter().zip(1..).map(read).try_collect()?;
        Ok(Batch { sheet, deals })
    }

    pub fn solve(&self, control: Control) -> Vec<Solved> {
        let solve = |deal| {
            let solved = Solver::with(|solver| {
                let started = Instant::now();
                Solved { tricks: solver.tricks(deal), time: started.elapsed() }
            });
            control.advance(1.0 / self.deals.len() as f64, 1);
            solved
        };
        control.map(self.deals.iter().collect(), solve)
    }

    /// The columns that were read, other ones included, and then the tricks.
    pub fn table(&self, solved: &[Solved]) -> Table {
        let name = |at: usize| self.sheet.header[at].value.as_str();
        let kept = (0..self.sheet.header.len()).filter(|&at| !["", TRICKS].contains(&&*folded(name(at)))).collect_vec();
        let row = |(row, solved): (&Row, &Solved)| {
            let tricks = Cell::Number(usize::from(solved.tricks).into());
            kept.iter().map(|&at| Cell::text(&row[at].value)).chain([tricks]).collect()
        };
        let columns = kept.iter().map(|&at| name(at)).chain([TRICKS]).collect_vec();
        Table::listed("solve", &columns, self.sheet.rows.iter().zip(solved).map(row).collect())
    }
}

pub fn spread(solved: &[Solved]) -> String {
    let mut times = Histogram::<u64>::new(3).expect("three digits are allowed");
    for Solved { time, .. } in solved {
        times.record(time.as_nanos() as u64).expect("the histogram grows");
    }
    let quantiles = [("median", 0.5), ("90%", 0.9), ("99%", 0.99), ("longest", 1.0)];
    let quantiles = quantiles.map(|(name, level)| (name, times.value_at_quantile(level) as f64));
    let mut figures =
        [("mean", times.mean())].into_iter().chain(quantiles).map(|(name, time)| format!("{name} {:.3}", time / 1e6));
    format!("Milliseconds a deal, of {}: {}", solved.len(), figures.join(", "))
}

//! Estimates the cost of tallying, from the number of distinct rows in a small sample with a fixed seed.

use rustc_hash::FxHashMap;

use crate::base::limits::TABLE_ROWS;
use crate::base::vector::ROWS;
use crate::engine::cost::Cost;
use crate::engine::sample::{ColumnSampler, DealSource, RandomWords};
use crate::engine::tally::{Aggregation, HELD_ROWS};
use crate::engine::technique::CountingProblem;
use crate::expr::columns::{Program, Readout};

/// To add one counted row of outputs to the exact sums.
const FOLD_COST: Cost = Cost::nanoseconds(2000.0);
/// To turn one group of sums into a row of the table, and to write it.
const TABLE_ROW_COST: Cost = Cost::nanoseconds(5000.0);
/// Outputs with no more rows than this are not worth a trial.
const FEW_ROWS: f64 = 4096.0;
/// With so many deals, a table at the limit on rows still shows some twice.
const TRIAL_DEALS: usize = 1 << 15;
/// The modelled nanoseconds that the trial may take, and so many times its deals must be tallied for it to be worth it.
const TRIAL_COST: f64 = 2e7;
const WORTH_A_TRIAL: f64 = 8.0;

#[derive(Default)]
pub struct TallyCost {
    readouts: Vec<Cardinality>,
    /// The share of the cases that meet `given`.
    acceptance: f64,
    /// The largest table almost surely has at least so many rows.
    pub fewest_rows: f64,
}

/// How many different rows one group of outputs has.
struct Cardinality {
    rows: f64,
    /// The share of the deals that make a new row in a histogram that is emptied whenever it is full.
    miss_rate: f64,
    /// Whether they are rows of the table, and not only values within one.
    are_keys: bool,
}

fn is_small(readout: &Readout) -> bool {
    readout.most_rows() <= FEW_ROWS
}

pub fn of_sample(source: &DealSource, samples: u64) -> Cost {
    if source.program.readouts.iter().all(is_small) {
        return Cost::ZERO;
    }
    let deals = (samples as f64 / WORTH_A_TRIAL).min(TRIAL_DEALS as f64) as usize;
    let tally = TallyCost::tried(source, &source.program, &source.aggregation, deals);
    TallyCost { acceptance: 1.0, ..tally }.for_cases(samples as f64)
}

impl TallyCost {
    pub fn of_count(problem: &CountingProblem) -> TallyCost {
        if problem.program.readouts.iter().all(is_small) {
            return TallyCost::default();
        }
        TallyCost::tried(&DealSource::new(problem.job, None, 0.0), &problem.program, &problem.aggregation, TRIAL_DEALS)
    }

    fn tried(source: &DealSource, program: &Program, aggregation: &Aggregation, deals: usize) -> TallyCost {
        let mut seen = vec![FxHashMap::<Vec<i64>, u32>::default(); program.readouts.len()];
        let mut sampler = ColumnSampler::new(source, program);
        let mut words = RandomWords::for_trials();
        let most_attempts = TRIAL_COST / (source.dealing_cost() + program.cost());
        let (mut accepted, mut attempts) = (0, 0);
        let deals = deals / program.readouts.iter().filter(|readout| !is_small(readout)).count();
        while accepted < deals as u64 && (attempts + ROWS as u64) as f64 <= most_attempts {
            let column = sampler.next(&mut words, u64::MAX);
            accepted += column.accepted;
            attempts += column.attempts;
            for (readout, seen) in program.readouts.iter().zip(&mut seen).filter(|(readout, _)| !is_small(readout)) {
                for row in (0..ROWS).filter(|&row| sampler.machine.live()[row] != 0) {
                    *seen.entry(sampler.machine.row_key(readout, row)).or_default() += 1;
                }
            }
        }

        let mut tally = TallyCost { acceptance: accepted as f64 / attempts.max(1) as f64, ..TallyCost::default() };
        for (at, (readout, seen)) in
            program.readouts.iter().zip(&seen).enumerate().filter(|(_, (_, seen))| !seen.is_empty())
        {
            let seen_so_often = |times: u32| seen.values().filter(|&&own| own == times).count() as f64;
            // Chao's estimate, from the rows that were seen once and twice. It is a lower bound, so it is doubled.
            let unseen = seen_so_often(1) * (seen_so_often(1) - 1.0) / (seen_so_often(2) + 1.0);
            let rows = (seen.len() as f64 + unseen).min(readout.most_rows());
            let is_emptied = readout.packed_keys.is_none() && rows > HELD_ROWS as f64;
            let miss_rate = if is_emptied { seen.len() as f64 / accepted as f64 } else { 0.0 };
            let are_keys = aggregation.are_keys(at);
            tally.readouts.push(Cardinality { rows, miss_rate, are_keys });
            if are_keys && readout.has_plain_outputs() {
                tally.fewest_rows = tally.fewest_rows.max(fewest_rows(seen.values(), accepted as f64));
            }
        }
        tally
    }

    pub fn fits_row_limit(&self) -> bool {
        self.fewest_rows <= TABLE_ROWS as f64
    }

    /// The cost for a technique that puts so many cases into histograms.
    pub fn for_cases(&self, cases: f64) -> Cost {
        let tallied = cases * self.acceptance;
        let of_readout = |cardinality: &Cardinality| {
            let rows = cardinality.rows.min(tallied);
            let folding = FOLD_COST * (tallied * cardinality.miss_rate).max(rows);
            folding + TABLE_ROW_COST * if cardinality.are_keys { rows } else { 0.0 }
        };
        self.readouts.iter().map(of_readout).sum()
    }
}

/// A lower bound on the number of rows, by the birthday problem: two deals share a row with a chance of at least 1 /
/// rows. So rows ≥ pairs of deals / expected pairs that share a row.
fn fewest_rows<'a>(counts: impl Iterator<Item = &'a u32>, deals: f64) -> f64 {
    let pairs_among = |deals: f64| deals * (deals - 1.0) / 2.0;
    let equal_pairs: f64 = counts.map(|&count| pairs_among(count.into())).sum();
    // Five standard deviations above the number that was seen.
    let most_expected = (2.5 + (equal_pairs + 6.25).sqrt()).powi(2);
    pairs_among(deals) / most_expected
}

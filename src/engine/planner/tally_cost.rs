//! What the tallying costs, from the different rows in a small sample with a fixed seed.

use rustc_hash::FxHashMap;

use crate::base::limits::TABLE_ROWS;
use crate::base::vector::ROWS;
use crate::engine::cost::Cost;
use crate::engine::sample::{Drawing, Supply, Words};
use crate::engine::tally::{HELD_ROWS, Probes};
use crate::engine::technique::Case;
use crate::expr::columns::{Program, Readout};

/// To add one counted row of outputs to the exact sums.
const FOLD_COST: Cost = Cost::nanoseconds(2000.0);
/// To turn one group of sums into a row of the table, and to write it.
const TABLE_ROW_COST: Cost = Cost::nanoseconds(5000.0);
/// Outputs with no more rows than this are not worth a trial.
const FEW_ROWS: f64 = 4096.0;
/// With so many deals, a table at the limit on rows still shows some twice.
const TRIAL_DEALS: usize = 1 << 15;
/// The nominal nanoseconds that the trial may take, and so many times its deals must be tallied for it to be worth it.
const TRIAL_COST: f64 = 2e7;
const WORTH_A_TRIAL: f64 = 8.0;

#[derive(Default)]
pub struct TallyCost {
    readouts: Vec<Variety>,
    /// The share of the cases that meet `given`.
    acceptance: f64,
    /// The largest table almost surely has at least so many rows.
    pub fewest_rows: f64,
}

/// How many different rows one group of outputs has.
struct Variety {
    rows: f64,
    /// The share of the deals that make a new row in a histogram that is emptied whenever it is full.
    miss_rate: f64,
    /// Whether they are rows of the table, and not only values within one.
    are_keys: bool,
}

fn is_small(readout: &Readout) -> bool {
    readout.most_rows() <= FEW_ROWS
}

pub fn of_sample(supply: &Supply, samples: u64) -> Cost {
    if supply.program.readouts.iter().all(is_small) {
        return Cost::ZERO;
    }
    let deals = (samples as f64 / WORTH_A_TRIAL).min(TRIAL_DEALS as f64) as usize;
    let tally = TallyCost::tried(supply, &supply.program, &supply.probes, deals);
    TallyCost { acceptance: 1.0, ..tally }.for_cases(samples as f64)
}

impl TallyCost {
    pub fn of_count(case: &Case) -> TallyCost {
        if case.program.readouts.iter().all(is_small) {
            return TallyCost::default();
        }
        TallyCost::tried(&Supply::new(case.job, None, 0.0), &case.program, &case.probes, TRIAL_DEALS)
    }

    fn tried(supply: &Supply, program: &Program, probes: &Probes, deals: usize) -> TallyCost {
        let mut seen = vec![FxHashMap::<Vec<i64>, u32>::default(); program.readouts.len()];
        let mut drawing = Drawing::new(supply, program);
        let mut words = Words::for_trials();
        let most_attempts = TRIAL_COST / (supply.dealing_cost() + program.cost());
        let (mut accepted, mut attempts) = (0, 0);
        let deals = deals / program.readouts.iter().filter(|readout| !is_small(readout)).count();
        while accepted < deals as u64 && (attempts + ROWS as u64) as f64 <= most_attempts {
            let column = drawing.next(&mut words, u64::MAX);
            accepted += column.accepted;
            attempts += column.attempts;
            for (readout, seen) in program.readouts.iter().zip(&mut seen).filter(|(readout, _)| !is_small(readout)) {
                for row in (0..ROWS).filter(|&row| drawing.machine.live()[row] != 0) {
                    *seen.entry(drawing.machine.row_key(readout, row)).or_default() += 1;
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
            let are_keys = probes.are_keys(at);
            tally.readouts.push(Variety { rows, miss_rate, are_keys });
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
        let of_readout = |variety: &Variety| {
            let rows = variety.rows.min(tallied);
            let folding = FOLD_COST * (tallied * variety.miss_rate).max(rows);
            folding + TABLE_ROW_COST * if variety.are_keys { rows } else { 0.0 }
        };
        self.readouts.iter().map(of_readout).sum()
    }
}

/// Two deals fall in one row with a chance of at least one in the number of rows. So few such pairs mean many rows.
fn fewest_rows<'a>(counts: impl Iterator<Item = &'a u32>, deals: f64) -> f64 {
    let pairs_among = |deals: f64| deals * (deals - 1.0) / 2.0;
    let equal_pairs: f64 = counts.map(|&count| pairs_among(count.into())).sum();
    // Five standard deviations above the number that was seen.
    let most_expected = (2.5 + (equal_pairs + 6.25).sqrt()).powi(2);
    pairs_among(deals) / most_expected
}

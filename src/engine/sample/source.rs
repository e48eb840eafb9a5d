//! Where a sample's deals come from: the dealer, or a direct draw among the deals that meet part of `given`.
//!
//! The conditions of a direct draw are the entries of `given`, and the operands of an `and` or `all` at their top. If
//! only some can be convolved, or their tables would be too large, deals are drawn under those and rejected on the rest.

use num_bigint::BigUint;

use super::dealer::{Dealer, Scratch};
use super::generator::{RandomWords, SingleWords};
use super::packing::Proposal;
use crate::base::vector::{Level, ROWS};
use crate::engine::convolve::DirectDraw;
use crate::engine::job::Job;
use crate::engine::tally::{Aggregation, Purpose};
use crate::engine::work::{CHUNK_COST, chunk_size_for_slow_searches};
use crate::expr::columns::{Machine, Program};

/// A pilot run ends at this many accepted deals.
const PILOT_DEALS: u64 = 100;
/// With a slow search in `given`, it ends at this many accepted deals or searched ones.
const SLOW_PILOT_DEALS: u64 = 10;
const SLOW_PILOT_SEARCHES: u64 = 1000;
/// The most deals of one column that such a condition is tested on.
const SCREENED_ROWS: u64 = 8;
const LARGEST_CHUNK: u64 = 1 << 20;
const SEARCH_CHUNK: u64 = 32;

pub struct DealSource {
    dealer: Dealer,
    pub draw: Option<DirectDraw>,
    /// Rejects the deals that do not meet the rest of `given`, and computes the outputs.
    pub program: Program,
    pub aggregation: Aggregation,
    /// The number of whole deals that are drawn from.
    pub frame: BigUint,
    pub rejects: bool,
    /// What a pilot run saw.
    pub pilot: Acceptance,
    /// Modelled nanoseconds a deal for the slow searches of `given`, and for all slow searches.
    slow_conditions: f64,
    slow_searches: f64,
}

#[derive(Clone, Copy, Debug)]
pub struct Acceptance {
    pub accepted: u64,
    pub attempts: u64,
    /// The attempts that got a row of a column.
    pub rows: u64,
    /// The rows that met the conditions before the first slow one, if there is one.
    screened: u64,
}

impl Acceptance {
    pub fn rate(self) -> f64 {
        self.accepted as f64 / self.attempts as f64
    }
}

impl DealSource {
    /// `draw` must have a deal to give. The pilot run may cost `pilot_budget`.
    pub fn new(job: &Job, draw: Option<DirectDraw>, pilot_budget: f64) -> DealSource {
        let frame = draw.as_ref().map_or_else(|| job.all_deals(), |draw| &draw.deals * &job.multiplier);
        DealSource::of(job, Dealer::new(job.layout()), draw, frame, pilot_budget)
    }

    pub fn packed(job: &Job, proposal: Proposal, pilot_budget: f64) -> DealSource {
        let mut frame = job.all_deals() * &proposal.frame;
        for (_, range) in &job.layout().ranges {
            frame /= range.total_weight();
        }
        let mut dealer = Dealer::new(job.layout());
        dealer.proposal = Some(proposal);
        DealSource::of(job, dealer, None, frame, pilot_budget)
    }

    fn of(job: &Job, dealer: Dealer, draw: Option<DirectDraw>, frame: BigUint, pilot_budget: f64) -> DealSource {
        let (aggregation, mut conditions) = (Aggregation::new(job, Purpose::Sample), job.graph.conjuncts(job.given));
        conditions.retain(|condition| draw.as_ref().is_none_or(|draw| !draw.conditions.contains(condition)));
        let mut source = DealSource {
            dealer,
            program: Program::new(&job.graph, &conditions, &aggregation.outputs),
            slow_conditions: job.graph.slow_cost(&conditions),
            slow_searches: job.graph.slow_cost(&[conditions.clone(), aggregation.outputs.concat()].concat()),
            aggregation,
            frame,
            draw,
            rejects: !conditions.is_empty() || job.layout().ranges.len() > 1,
            pilot: Acceptance { accepted: 1, attempts: 1, rows: 1, screened: 1 },
        };
        if source.rejects {
            source.pilot = source.try_out(&Program::new(&job.graph, &conditions, &[]), pilot_budget);
        }
        source
    }

    /// Measures the acceptance rate in a pilot run. Its seed is fixed, so that the plan depends on the scenario alone.
    fn try_out(&self, conditions: &Program, budget: f64) -> Acceptance {
        let most_rows = (budget / (self.dealing_cost() + conditions.cost() - self.slow_conditions)) as u64;
        let has_seen_enough = |seen: Acceptance| match self.slow_conditions > 0.0 {
            true => seen.accepted >= SLOW_PILOT_DEALS || seen.screened >= SLOW_PILOT_SEARCHES,
            false => seen.accepted >= PILOT_DEALS,
        };
        let mut sampler = ColumnSampler::new(self, conditions);
        let mut words = RandomWords::for_trials();
        let mut seen = Acceptance { accepted: 0, attempts: 0, rows: 0, screened: 0 };
        while !has_seen_enough(seen) && seen.rows <= most_rows && self.attempting_cost(seen.attempts) <= budget {
            let batch = sampler.next(&mut words, u64::MAX);
            seen.accepted += batch.accepted;
            seen.attempts += batch.attempts;
            seen.rows += batch.rows;
            seen.screened += batch.screened;
        }
        seen
    }

    fn attempting_cost(&self, attempts: u64) -> f64 {
        self.dealer.proposal.as_ref().map_or(0.0, |proposal| proposal.attempt_cost() * attempts as f64)
    }

    /// Modelled nanoseconds for a row.
    pub fn dealing_cost(&self) -> f64 {
        self.draw.as_ref().map_or_else(|| self.dealer.cost(), |draw| draw.cost)
    }

    /// Modelled nanoseconds for each deal that meets `given`; infinite if the pilot run saw none.
    pub fn cost(&self) -> f64 {
        // A search for an output is made only in the deals that are accepted.
        let [_, searches] = self.program.search_costs();
        let spared = self.slow_conditions * (1.0 - self.pilot.screened as f64 / self.pilot.rows.max(1) as f64);
        let row = self.dealing_cost() + self.program.cost() - searches - spared;
        let rows_an_attempt = self.pilot.rows as f64 / self.pilot.attempts as f64;
        (row * rows_an_attempt + self.attempting_cost(1)) / self.pilot.rate() + searches
    }

    /// The deals in a chunk. It is a power of two, so that small changes to the cost model seldom change it.
    pub fn chunk_size(&self) -> u64 {
        if self.slow_searches > 0.0 {
            return chunk_size_for_slow_searches(self.slow_searches);
        }
        // Every chunk deals a whole column and tests its conditions, which must not outweigh the searches that count.
        let smallest = match self.program.search_costs().map(|cost| cost > 0.0) {
            [true, _] => ((2 * ROWS) as f64 * self.pilot.rate()) as u64 + 1,
            [false, true] => SEARCH_CHUNK,
            [false, false] => 1,
        };
        ((CHUNK_COST / self.cost()) as u64).clamp(smallest, LARGEST_CHUNK).next_power_of_two()
    }
}

/// Deals and evaluates one column after another, on one thread.
pub struct ColumnSampler<'a> {
    source: &'a DealSource,
    scratch: Scratch<'a>,
    pub machine: Machine<'a>,
}

impl<'a> ColumnSampler<'a> {
    pub fn new(source: &'a DealSource, program: &'a Program) -> ColumnSampler<'a> {
        ColumnSampler { source, scratch: source.dealer.scratch(), machine: Machine::new(program, Level::current()) }
    }

    /// Deals and runs one column. It ends at the row of the last deal that is `wanted`.
    pub fn next(&mut self, words: &mut RandomWords, wanted: u64) -> Acceptance {
        let level = self.machine.level();
        match &self.source.draw {
            Some(draw) => draw.deal(&mut SingleWords::new(words, level), self.machine.deals()),
            None => self.source.dealer.deal(level, words, &mut self.scratch, self.machine.deals()),
        }
        if !self.source.rejects {
            self.machine.keep_first(wanted);
        }
        let dealt = self.machine.live().clone();
        self.machine
            .deals()
            .live
            .iter_mut()
            .zip(self.scratch.ranges.fits.iter())
            .for_each(|(live, fits)| *live &= fits);
        let is_screened = self.source.slow_conditions > 0.0;
        let end_of_screened = if is_screened { self.machine.screen(wanted.min(SCREENED_ROWS)) } else { ROWS };
        let screened = if is_screened { self.machine.live_rows() as u64 } else { 0 };
        let accepted = self.machine.run_for(wanted) as u64;
        let end = if accepted >= wanted { self.machine.keep_first(wanted) } else { end_of_screened };
        let rows = dealt[..end].iter().sum::<u16>().into();
        let attempts = match self.source.dealer.proposal {
            Some(_) => (0..end).map(|row| u32::from(dealt[row]) * self.scratch.ranges.tries[row]).sum::<u32>().into(),
            None => rows,
        };
        Acceptance { accepted: accepted.min(wanted), attempts, rows, screened }
    }
}

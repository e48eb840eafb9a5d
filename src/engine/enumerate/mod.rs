//! Counting by going through the deals, or through one representative of each class of them.

mod by_ranks;
mod census;
mod holdings;
mod listing;
mod route;
mod techniques;
mod walk;

use std::sync::Arc;

pub use by_ranks::ByRanks;
pub use census::{Shares, Sizes, for_each_share, plus};
pub use listing::grouping_cost;
pub use route::{Route, room};
pub use techniques::{Lump, Plain, UpToSuits};
pub use walk::{ChunkedWalk, Rows, Walk};

use super::tally::{Probes, Summary, Tally, Weight, with_weight};
use super::work::{CHUNK_COST, Chunks, Worker};
use crate::base::number::Number;
use crate::expr::columns::Program;
use crate::expr::graph::Layout;

/// Nominal nanoseconds to put a row into a machine, and to list a holding.
const ROW_COST: f64 = 0.7;
const HOLDING_COST: f64 = 20.0;

/// A route, and what to run on it.
struct Itinerary {
    route: Route,
    runs: Vec<Run>,
}

struct Run {
    /// Its readouts are the outputs of the job's probes.
    program: Arc<Program>,
    /// The whole deals that a row of weight one adds, which is negative where deals are taken back.
    multiplier: Number,
}

/// Nominal nanoseconds for one row.
fn row_cost(layout: &Layout, program: &Program) -> f64 {
    program.cost() + ROW_COST * with_weight!(layout.deals(), W => W::SLOWNESS)
}

impl Route {
    /// Nominal nanoseconds to list the route and to run `programs` on it.
    pub fn cost<'a>(&self, programs: impl IntoIterator<Item = &'a Program>) -> f64 {
        let row: f64 = programs.into_iter().map(|program| row_cost(&self.layout, program)).sum();
        self.rows * row + self.holdings * HOLDING_COST
    }
}

impl Itinerary {
    fn cost(&self) -> f64 {
        self.route.cost(self.runs.iter().map(|run| &*run.program))
    }

    /// For each run, the rows that make a chunk of about the usual cost.
    fn chunk_sizes(&self) -> impl Iterator<Item = u64> {
        self.runs.iter().map(|run| ((CHUNK_COST / row_cost(&self.route.layout, &run.program)) as u64).max(1))
    }
}

struct Enumeration<W> {
    legs: Vec<Leg<W>>,
    probes: Arc<Probes>,
}

/// One run along its walk.
struct Leg<W> {
    run: Run,
    walk: ChunkedWalk<W>,
}

impl<W: Weight> Enumeration<W> {
    /// There is a chunk size for each run.
    fn new(itineraries: Vec<Itinerary>, chunk_sizes: &[u64], probes: Arc<Probes>) -> Enumeration<W> {
        let mut legs = Vec::new();
        for Itinerary { route, runs } in itineraries {
            let walk = Arc::new(Walk::new(&route));
            for run in runs {
                let chunk_size = chunk_sizes[legs.len()].into();
                legs.push(Leg { run, walk: ChunkedWalk::new(Arc::clone(&walk), chunk_size) });
            }
        }
        Enumeration { legs, probes }
    }
}

impl<W: Weight> Chunks for Enumeration<W> {
    fn count(&self) -> u64 {
        self.legs.iter().map(|leg| leg.walk.chunks()).sum()
    }

    fn worker(&self) -> Box<dyn Worker + '_> {
        let mut walkers = Vec::new();
        for leg in &self.legs {
            let tally = Tally::new(&leg.run.program, &self.probes, leg.run.multiplier.clone());
            walkers.push(Walker { leg, rows: Rows::new(&leg.run.program), tally });
        }
        Box::new(Enumerator(walkers))
    }

    fn subtracts(&self) -> bool {
        self.legs.iter().any(|leg| leg.run.multiplier.is_negative())
    }
}

struct Enumerator<'a, W>(Vec<Walker<'a, W>>);

struct Walker<'a, W> {
    leg: &'a Leg<W>,
    rows: Rows<'a, W>,
    tally: Tally<'a, W>,
}

impl<W: Weight> Worker for Enumerator<'_, W> {
    fn run(&mut self, mut chunk: u64) -> u64 {
        for Walker { leg, rows, tally } in &mut self.0 {
            if chunk < leg.walk.chunks() {
                return leg.walk.run(chunk, rows, &mut |machine, live, weights| tally.add(machine, live, weights));
            }
            chunk -= leg.walk.chunks();
        }
        0
    }

    fn held_rows(&self) -> usize {
        self.0.iter().map(|walker| walker.tally.held_rows()).sum()
    }

    fn take(&mut self) -> Summary {
        let mut summary = Summary::default();
        for walker in &mut self.0 {
            summary.merge(walker.tally.take());
        }
        summary
    }
}

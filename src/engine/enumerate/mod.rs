//! Counting by going through the deals, or through one representative of each class of them.

mod by_ranks;
mod case_space;
mod holdings;
mod shares;
mod size_estimate;
mod techniques;
mod walk;

use std::sync::Arc;

pub use by_ranks::ByRanks;
pub use case_space::{CaseSpace, room};
pub use shares::{Shares, Sizes, for_each_share, plus};
pub use size_estimate::grouping_cost;
pub use techniques::{Lump, Plain, UpToSuits};
pub use walk::{CaseWalk, ChunkedWalk, RowBuffer};

use super::tally::{Aggregation, Summary, Tally, Weight, with_weight};
use super::work::{CHUNK_COST, Chained, Chunks, Worker};
use crate::base::number::Number;
use crate::expr::columns::Program;
use crate::expr::graph::Layout;

/// Modelled nanoseconds to put a row into a machine, and to list a holding.
const ROW_COST: f64 = 0.7;
const HOLDING_COST: f64 = 20.0;

/// A space of cases, and the programs to evaluate on each case.
struct Scan {
    space: CaseSpace,
    evaluations: Vec<Evaluation>,
}

struct Evaluation {
    /// Its readouts are the outputs of the job's aggregation.
    program: Arc<Program>,
    /// The whole deals that a row of weight one adds, which is negative where deals are taken back.
    multiplier: Number,
}

/// Modelled nanoseconds for one row.
fn row_cost(layout: &Layout, program: &Program) -> f64 {
    program.cost() + ROW_COST * with_weight!(layout.deals(), W => W::SLOWNESS)
}

impl CaseSpace {
    /// Modelled nanoseconds to list the holdings and to run `programs` on every case.
    pub fn cost<'a>(&self, programs: impl IntoIterator<Item = &'a Program>) -> f64 {
        let row: f64 = programs.into_iter().map(|program| row_cost(&self.layout, program)).sum();
        self.rows * row + self.holdings * HOLDING_COST
    }
}

impl Scan {
    fn cost(&self) -> f64 {
        self.space.cost(self.evaluations.iter().map(|evaluation| &*evaluation.program))
    }

    /// For each evaluation, the rows that make a chunk of about the usual cost.
    fn chunk_sizes(&self) -> impl Iterator<Item = u64> {
        self.evaluations
            .iter()
            .map(|evaluation| ((CHUNK_COST / row_cost(&self.space.layout, &evaluation.program)) as u64).max(1))
    }
}

/// The passes of all the scans. There is a chunk size for each evaluation.
fn passes<W: Weight>(scans: Vec<Scan>, chunk_sizes: &[u64], aggregation: &Arc<Aggregation>) -> Chained {
    let mut parts: Vec<Box<dyn Chunks>> = Vec::new();
    for Scan { space, evaluations } in scans {
        let walk = Arc::new(CaseWalk::<W>::new(&space));
        for evaluation in evaluations {
            let walk = ChunkedWalk::<W>::new(Arc::clone(&walk), chunk_sizes[parts.len()].into());
            parts.push(Box::new(CasePass { walk, evaluation, aggregation: Arc::clone(aggregation) }));
        }
    }
    Chained { parts, repeats_deals: false }
}

/// One pass over a space of cases: a walk, and the evaluation that it feeds.
struct CasePass<W> {
    walk: ChunkedWalk<W>,
    evaluation: Evaluation,
    aggregation: Arc<Aggregation>,
}

impl<W: Weight> Chunks for CasePass<W> {
    fn count(&self) -> u64 {
        self.walk.chunks()
    }

    fn worker(&self) -> Box<dyn Worker + '_> {
        let Evaluation { program, multiplier } = &self.evaluation;
        let tally = Tally::new(program, &self.aggregation, multiplier.clone());
        Box::new(PassWorker { walk: &self.walk, rows: RowBuffer::new(program), tally })
    }

    fn subtracts(&self) -> bool {
        self.evaluation.multiplier.is_negative()
    }
}

struct PassWorker<'a, W> {
    walk: &'a ChunkedWalk<W>,
    rows: RowBuffer<'a, W>,
    tally: Tally<'a, W>,
}

impl<W: Weight> Worker for PassWorker<'_, W> {
    fn run(&mut self, chunk: u64) -> u64 {
        self.walk.run(chunk, &mut self.rows, &mut |machine, live, weights| self.tally.add(machine, live, weights))
    }

    fn held_rows(&self) -> usize {
        self.tally.held_rows()
    }

    fn take(&mut self) -> Summary {
        self.tally.take()
    }
}

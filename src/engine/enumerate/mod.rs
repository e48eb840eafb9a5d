//! Counting by going through the deals, or through one representative of each class of them.

mod census;
mod classes;
mod holdings;
mod route;
mod symmetry;
mod walk;

use std::sync::Arc;

pub use census::{Sizes, for_each_share, plus};
pub use classes::Classes;
pub use route::{Route, room};
pub use symmetry::suit_families;
pub use walk::{Rows, Walk};

use super::tally::{Probes, Summary, Tally, Weight, with_weight};
use super::work::{CHUNK_COST, Work, Worker};
use crate::base::number::Number;
use crate::expr::columns::Program;
use crate::expr::graph::Layout;

/// Rough nanoseconds to put a row into a machine, and to list a holding.
const ROW_COST: f64 = 0.7;
const HOLDING_COST: f64 = 20.0;

/// A route, and the programs to run on it.
#[derive(Clone)]
pub struct Pass {
    pub route: Route,
    /// A program's readouts are the outputs of the job's probes. Its number is the whole deals that a row of weight one
    /// adds, which is negative where deals are taken back.
    pub programs: Vec<(Arc<Program>, Number)>,
}

/// Rough nanoseconds for one row.
pub fn row_cost(layout: &Layout, program: &Program) -> f64 {
    program.cost() + ROW_COST * with_weight!(layout.deals(), W => W::SLOWNESS)
}

impl Route {
    /// Rough nanoseconds to list the route and to run `programs` on it.
    pub fn cost<'a>(&self, programs: impl IntoIterator<Item = &'a Program>) -> f64 {
        let row: f64 = programs.into_iter().map(|program| row_cost(&self.layout, program)).sum();
        self.rows * row + self.holdings * HOLDING_COST
    }
}

impl Pass {
    pub fn cost(&self) -> f64 {
        self.route.cost(self.programs.iter().map(|(program, _)| &**program))
    }
}

/// The passes must share a layout.
pub fn work(passes: Vec<Pass>, probes: Probes) -> Box<dyn Work> {
    with_weight!(passes[0].route.layout.deals(), W => Box::new(Enumeration::<W>::new(passes, probes)))
}

struct Enumeration<W> {
    stages: Vec<Stage<W>>,
    probes: Probes,
}

struct Stage<W> {
    program: Arc<Program>,
    unit: Number,
    walk: Arc<Walk<W>>,
    /// Positions in a chunk.
    chunk_size: u128,
    chunks: u64,
}

impl<W: Weight> Enumeration<W> {
    fn new(passes: Vec<Pass>, probes: Probes) -> Enumeration<W> {
        let stages = passes.into_iter().flat_map(|Pass { route, programs }| {
            let walk = Arc::new(Walk::new(&route));
            programs.into_iter().map(move |(program, unit)| {
                let chunk_size = ((CHUNK_COST / row_cost(&route.layout, &program)) as u128).max(1);
                Stage {
                    chunks: walk.positions.div_ceil(chunk_size) as u64,
                    program,
                    unit,
                    walk: Arc::clone(&walk),
                    chunk_size,
                }
            })
        });
        Enumeration { stages: stages.collect(), probes }
    }
}

impl<W: Weight> Work for Enumeration<W> {
    fn chunks(&self) -> u64 {
        self.stages.iter().map(|stage| stage.chunks).sum()
    }

    fn worker(&self) -> Box<dyn Worker + '_> {
        let states = self
            .stages
            .iter()
            .map(|stage| (Rows::new(&stage.program), Tally::new(&stage.program, &self.probes, stage.unit.clone())));
        Box::new(Enumerator { stages: &self.stages, states: states.collect() })
    }

    fn subtracts(&self) -> bool {
        self.stages.iter().any(|stage| stage.unit.is_negative())
    }
}

struct Enumerator<'a, W> {
    stages: &'a [Stage<W>],
    states: Vec<(Rows<'a, W>, Tally<'a, W>)>,
}

impl<W: Weight> Worker for Enumerator<'_, W> {
    fn run(&mut self, mut chunk: u64) -> u64 {
        for (stage, (rows, tally)) in self.stages.iter().zip(&mut self.states) {
            if chunk < stage.chunks {
                let start = u128::from(chunk) * stage.chunk_size;
                return stage.walk.run(start..start + stage.chunk_size, rows, &mut |machine, live, weights| {
                    tally.add(machine, live, weights);
                });
            }
            chunk -= stage.chunks;
        }
        0
    }

    fn take(&mut self) -> Summary {
        let mut summary = Summary::default();
        self.states.iter_mut().for_each(|(_, tally)| summary.merge(tally.take()));
        summary
    }
}

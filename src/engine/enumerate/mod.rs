//! Counting by going through the deals, or through one representative of each class of them.

mod census;
mod classes;
mod holdings;
mod route;
mod walk;

use std::sync::Arc;

pub use classes::Classes;
pub use route::Route;

use super::tally::{Probes, Summary, Tally, Weight, with_weight};
use super::work::{CHUNK_COST, Work, Worker};
use crate::base::number::Number;
use crate::expr::columns::Program;
use walk::{Rows, Walk};

/// Rough nanoseconds to put a row into a machine, and to list a holding.
const ROW_COST: f64 = 0.7;
const HOLDING_COST: f64 = 20.0;

/// One walk, and what to compute on it.
#[derive(Clone)]
pub struct Pass {
    pub route: Route,
    /// Its readouts are the outputs of the job's probes.
    pub program: Arc<Program>,
    /// The whole deals that a row of weight one adds. It is negative in a pass that takes deals back.
    pub unit: Number,
}

impl Pass {
    fn row_cost(&self) -> f64 {
        let weights = with_weight!(self.route.layout.deals(), W => W::SLOWNESS);
        self.program.cost() + ROW_COST * weights
    }

    /// Rough nanoseconds.
    pub fn cost(&self) -> f64 {
        self.route.rows * self.row_cost() + self.route.holdings * HOLDING_COST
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
    pass: Pass,
    walk: Walk<W>,
    /// Positions in a chunk.
    chunk_size: u128,
    chunks: u64,
}

impl<W: Weight> Enumeration<W> {
    fn new(passes: Vec<Pass>, probes: Probes) -> Enumeration<W> {
        let stage = |pass: Pass| {
            let walk = Walk::new(&pass.route);
            let chunk_size = ((CHUNK_COST / pass.row_cost()) as u128).max(1);
            Stage { chunks: walk.positions.div_ceil(chunk_size) as u64, pass, walk, chunk_size }
        };
        Enumeration { stages: passes.into_iter().map(stage).collect(), probes }
    }
}

impl<W: Weight> Work for Enumeration<W> {
    fn chunks(&self) -> u64 {
        self.stages.iter().map(|stage| stage.chunks).sum()
    }

    fn worker(&self) -> Box<dyn Worker + '_> {
        let states = self.stages.iter().map(|Stage { pass, .. }| {
            (Rows::new(&pass.program), Tally::new(&pass.program, &self.probes, pass.unit.clone()))
        });
        Box::new(Enumerator { stages: &self.stages, states: states.collect() })
    }

    fn subtracts(&self) -> bool {
        self.stages.iter().any(|stage| stage.pass.unit.is_negative())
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

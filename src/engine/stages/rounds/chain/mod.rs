//! The states of a flow as a Markov chain: a graph whose edges say in how many ways one state leads to another.

mod components;
mod estimate;
mod forks;
mod likeness;
mod linear;
mod moves;
mod saved;
mod shares;
mod spread;

use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

pub use components::Components;
pub use estimate::folding_cost;
pub use forks::Forks;
pub use likeness::Likeness;
pub use linear::{Coupling, System};
pub use shares::{Share, Shares};
pub use spread::Spread;

use super::flow::{Act, Choice, Flow};
use super::subgame::Counts;
use crate::base::limits::{NUMBER_BITS, PASSES};
use crate::base::number::Whole;
use crate::engine::stages::meter::{Meter, Outcome, Stop};
use crate::engine::stages::policies::Policies;
use crate::engine::stages::state::{RowSet, Rows};
use crate::expr::graph::Grid;
use moves::Moves;

/// The states that a thread takes at a time.
const PIECE: usize = 256;
const PIECES_A_THREAD: usize = 16;
/// Rough nanoseconds to look a branch up and to add its edge.
const EDGE_COST: f64 = 90.0;
/// A result with more bits would be past the limit on numbers.
pub const MOST_BITS: u64 = NUMBER_BITS - 1024;
/// A state that holds the number of passes of a round with no bound has others after it for ever, unless something else
/// ends the round. It is taken not to, once a state is less likely than one in two to the power of this.
const MOST_BITS_WITH_ENDLESS_PASSES: u64 = 4096;

pub struct Chain {
    pub flow: Arc<Flow>,
    pub likeness: Arc<Likeness>,
    counts: Counts,
    /// For each block.
    tables: Vec<Table>,
    states: Vec<State>,
    edges: Vec<Edge>,
    labels: IndexSet<Label, FxBuildHasher>,
    most_bits: u64,
}

/// The states of one block.
struct Table {
    rows: RowSet,
    /// For each row.
    states: Vec<u32>,
    /// The rows before this one have their edges.
    explored: usize,
}

#[derive(Clone)]
struct State {
    block: u32,
    row: u32,
    /// `None` until it has been explored.
    edges: Option<Range<u32>>,
    /// The size of the denominator of the first way to it that was found.
    bits: f32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Edge {
    pub target: u32,
    label: u32,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Label {
    /// Out of those of all the edges of its state.
    pub ways: Whole,
    /// For each sum.
    pub increments: Vec<i64>,
}

/// Where a branch leads.
#[derive(Clone)]
pub struct Arrival {
    pub state: usize,
    pub increments: Vec<i64>,
}

/// Says which options of a choice are taken.
pub trait Advice {
    /// `forks` are those of a block of `flow`.
    fn judge(&mut self, flow: &Flow, choice: &Choice, forks: &Forks, meters: Meters) -> Outcome<Vec<bool>>;
}

/// Subgames are metered apart, since planning has to count some that a trial would not.
#[derive(Clone, Copy)]
pub struct Meters<'a> {
    pub own: &'a Meter<'a>,
    pub subgames: &'a Meter<'a>,
}

impl Chain {
    pub fn new(flow: Arc<Flow>, likeness: Arc<Likeness>, policies: Policies) -> Chain {
        let table = |width: usize| Table { rows: RowSet::new(width), states: Vec::new(), explored: 0 };
        let endless = Some(Grid::whole(0, PASSES as i64 + 1));
        let mut held = flow.blocks.iter().flat_map(|block| &block.layout.held);
        let holds_endless_passes = held.any(|&node| flow.game.graph.grid(node) == endless);
        Chain {
            tables: flow.blocks.iter().map(|block| table(block.layout.width)).collect(),
            most_bits: if holds_endless_passes { MOST_BITS_WITH_ENDLESS_PASSES } else { MOST_BITS },
            flow,
            likeness,
            counts: Counts::new(policies),
            states: Vec::new(),
            edges: Vec::new(),
            labels: IndexSet::default(),
        }
    }

    /// A chain of the same flow, with no states yet.
    pub fn blank(&self) -> Chain {
        Chain::new(Arc::clone(&self.flow), Arc::clone(&self.likeness), self.counts.policies.clone())
    }

    pub fn len(&self) -> usize {
        self.states.len()
    }

    pub fn block_of(&self, state: usize) -> usize {
        self.states[state].block as usize
    }

    pub fn row_of(&self, state: usize) -> &[u64] {
        self.tables[self.block_of(state)].rows.rows().get(self.states[state].row as usize)
    }

    /// None until the state has been explored.
    pub fn edges_of(&self, state: usize) -> &[Edge] {
        self.states[state].edges.as_ref().map_or(&[], |edges| &self.edges[edges.start as usize..edges.end as usize])
    }

    pub fn label(&self, edge: Edge) -> &Label {
        &self.labels[edge.label as usize]
    }

    pub fn total_ways(&self, edges: impl IntoIterator<Item = Edge>) -> Whole {
        let mut total = Whole::ZERO;
        edges.into_iter().for_each(|edge| total += &self.label(edge).ways);
        total
    }

    /// The step of the block with the most states.
    pub fn largest_step(&self) -> usize {
        self.flow.step_at(self.tables.iter().position_max_by_key(|table| table.states.len()).unwrap_or(0))
    }

    /// The error for a chain that outgrows its limits.
    pub fn too_large(&self) -> Stop {
        Stop::TooLarge(self.largest_step())
    }

    /// The fault for states that no deal ever leaves. It names the outermost round among them.
    pub fn endless(&self, states: impl Iterator<Item = usize>) -> Stop {
        let code_of =
            |block: usize| if let Act::Test(test) = &self.flow.blocks[block].act { test.endless } else { None };
        let code = states.map(|state| self.block_of(state)).sorted().find_map(code_of);
        Stop::Fault(code.expect("only a round comes back to a state").into())
    }

    pub fn bytes(&self) -> usize {
        let of_rows: usize = self.tables.iter().map(|table| table.rows.bytes()).sum();
        // A state will also have a number, and a place in the order of the components.
        of_rows
            + self.states.len() * (size_of::<State>() + 80)
            + self.edges.len() * size_of::<Edge>()
            + self.labels.len() * 100
    }

    /// The first state of a deal.
    pub fn start(&mut self, meter: &Meter) -> Outcome<Arrival> {
        let moves = Moves::of_the_start(&self.flow, &self.likeness, meter)?;
        Ok(self.arrivals(&moves, 0..1).remove(0))
    }

    /// Adds the states that the branches of some forks of a block lead to.
    pub fn follow(&mut self, block: usize, forks: Forks, meter: &Meter) -> Outcome<Vec<Arrival>> {
        let moves = Moves::of_forks(&self.flow, &self.likeness, block, forks, meter)?;
        meter.add(EDGE_COST * moves.ways.len() as f64);
        Ok(self.arrivals(&moves, 0..moves.ways.len()))
    }

    fn arrivals(&mut self, moves: &Moves, branches: Range<usize>) -> Vec<Arrival> {
        let arrival = |branch: usize| {
            let (block, row) = moves.target_of(branch);
            let table = &mut self.tables[block];
            let place = table.rows.insert(row);
            if place == table.states.len() {
                table.states.push(self.states.len() as u32);
                self.states.push(State { block: block as u32, row: place as u32, edges: None, bits: 0.0 });
            }
            Arrival { state: table.states[place] as usize, increments: moves.increments_of(branch).to_vec() }
        };
        branches.map(arrival).collect()
    }

    pub fn is_explored(&self) -> bool {
        self.tables.iter().all(|table| table.explored == table.states.len())
    }

    /// Finds the edges of every state, and so of all that those lead to.
    pub fn explore(&mut self, mut advice: Option<&mut (dyn Advice + '_)>, meters: Meters) -> Outcome<()> {
        while !self.is_explored() {
            for block in 0..self.tables.len() {
                let table = &self.tables[block];
                let end =
                    table.states.len().min(table.explored + PIECE * PIECES_A_THREAD * meters.own.control.threads());
                let states = table.states[table.explored..end].iter().map(|&state| state as usize).collect_vec();
                self.expand(block, &states, advice.as_deref_mut(), meters)?;
                self.tables[block].explored = end;
            }
        }
        Ok(())
    }

    /// Finds the edges of those of these states of a block that have none yet.
    fn expand(
        &mut self,
        block: usize,
        states: &[usize],
        advice: Option<&mut (dyn Advice + '_)>,
        meters: Meters,
    ) -> Outcome<()> {
        let states = states.iter().copied().filter(|&state| self.states[state].edges.is_none()).collect_vec();
        if states.is_empty() {
            return Ok(());
        }
        meters.own.allow(self.flow.step_at(block))?;
        let rows_of = |piece: &[usize]| {
            self.tables[block].rows.rows().picked(piece.iter().map(|&state| self.states[state].row as usize))
        };
        let pieces = states.chunks(PIECE).map(rows_of).collect_vec();
        let mut forks = self.forks(block, pieces, meters)?;
        if let (Act::Choice(choice @ Choice { asked: Some(_), .. }), Some(advice)) =
            (&self.flow.blocks[block].act, advice)
        {
            for own in &mut forks {
                *own = own.only(&advice.judge(&self.flow, choice, own, meters)?);
            }
        }
        let moves =
            meters.own.map(forks, |forks| Moves::of_forks(&self.flow, &self.likeness, block, forks, meters.own))?;
        for (piece, moves) in states.chunks(PIECE).zip(moves) {
            meters.own.add(EDGE_COST * moves.ways.len() as f64);
            for (nth, &state) in piece.iter().enumerate() {
                self.add_edges(state, &moves, moves.branches_of(nth))?;
            }
        }
        meters.own.note_advance();
        meters.own.hold(self.flow.step_at(block), self.bytes()).map_err(|_| self.too_large())
    }

    /// A subgame has the threads for itself.
    fn forks(&self, block: usize, pieces: Vec<Rows>, meters: Meters) -> Outcome<Vec<Forks>> {
        match &self.flow.blocks[block].act {
            Act::Subgame(subgame) => {
                pieces.iter().map(|rows| Forks::of_a_subgame(&self.flow, subgame, rows, &self.counts, meters)).collect()
            }
            _ => meters.own.map(pieces, |rows| Forks::of(&self.flow, block, &rows, Some(&self.likeness), meters.own)),
        }
    }

    /// Branches that lead to the same are one edge, and the ways are in lowest terms. Those of a choice keep their
    /// order, by which it may break its ties.
    fn add_edges(&mut self, state: usize, moves: &Moves, branches: Range<usize>) -> Outcome<()> {
        let first_new = self.states.len();
        let arrivals = self.arrivals(moves, branches.clone());
        let mut edges = arrivals.into_iter().zip(moves.ways[branches].iter().cloned()).collect_vec();
        if !matches!(self.flow.blocks[self.block_of(state)].act, Act::Choice(_)) {
            edges.sort_unstable_by(|(a, _), (b, _)| (a.state, &a.increments).cmp(&(b.state, &b.increments)));
        }
        edges.dedup_by(|(arrival, ways), (kept, all_ways)| {
            let is_the_same = (arrival.state, &arrival.increments) == (kept.state, &kept.increments);
            if is_the_same {
                *all_ways += ways;
            }
            is_the_same
        });
        let common = edges
            .iter()
            .fold(Whole::ZERO, |common, (_, ways)| if common == Whole::ONE { common } else { ways.gcd(&common) });
        let first = self.edges.len() as u32;
        for (Arrival { state: target, increments }, ways) in edges {
            let (label, _) = self.labels.insert_full(Label { ways: &ways / &common, increments });
            self.edges.push(Edge { target: target as u32, label: label as u32 });
        }
        let last = u32::try_from(self.edges.len()).map_err(|_| self.too_large())?;
        self.states[state].edges = Some(first..last);
        let bits = self.states[state].bits + log2(&self.total_ways(self.edges_of(state).iter().copied()));
        self.states[first_new..].iter_mut().for_each(|new| new.bits = bits);
        if first_new < self.states.len() && bits > self.most_bits as f32 { Err(self.too_large()) } else { Ok(()) }
    }
}

/// About the logarithm to base 2, or 0 for 0.
fn log2(number: &Whole) -> f32 {
    number.to_i128().map_or(number.bits() as f32, |small| libm::log2f(small.max(1) as f32))
}

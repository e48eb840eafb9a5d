//! Backward induction: the mean of each quantity from a state on, when every later choice is made by its own rule.
//!
//! It goes down the layers with a batch of each, and comes back up with their means. Every state is remembered. The
//! batches that are open are a stack of its own, so the work can be paused between any two short pieces.

mod advice;
mod batch;
mod edges;
mod gains;
mod improve;
mod saved;
mod strategy;
mod sweeping;
mod transitions;

use std::sync::Arc;

use itertools::Itertools;

pub use advice::{Judged, Query};

use super::fractions::Fractions;
use super::layer::{Layer, Layers, Phase, Span, Turn};
use super::meter::{Meter, Outcome, Stop};
use super::model::Model;
use super::state::Rows;
use super::survey::{self, Role};
use super::tail::Sweep;
use super::tree::Dealing;
use crate::base::stack;
use crate::engine::cost::Cost;
use batch::{Batch, Content, Piece, store};
use improve::Search;
use strategy::{Strategy, verdict};
use transitions::Transitions;

/// The pieces that each thread gets between two pauses, and the branches of a batch.
pub const PIECES_A_THREAD: usize = 32;
const MOST_BRANCHES: usize = 1 << 19;
/// About what a branch takes, with the state that it may lead to.
const BRANCH_BYTES: usize = 150;
/// So many states of a layer tell whether a sweep pays.
pub const SAMPLED_STATES: usize = 4000;
/// The work after which the memory is weighed again.
pub const BETWEEN_WEIGHINGS: Cost = Cost::seconds(0.05);

pub struct Solver {
    pub model: Arc<Model>,
    threads: usize,
    layers: Layers,
    /// By their turns.
    open: Vec<Batch>,
    /// Those that are under way or worth keeping. The first is that of `swept`.
    sweeps: Vec<Sweep>,
    swept: Option<(Arc<Layer>, Span)>,
    /// For the choices that do not see the whole state.
    strategy: Option<Arc<Strategy>>,
    search: Option<Search>,
    /// For each `mean` step.
    nested: Vec<Option<Solver>>,
    /// Whether the planner is the quicker for its tail, once that has been asked.
    prefers_the_planner: Option<bool>,
    /// A tail may reach a fault in a deal that cannot happen. The solver then begins again without tails.
    uses_tails: bool,
    has_used_blockers: bool,
    has_given_up_sweeping: bool,
    /// The work since its memory was last weighed.
    unweighed: Cost,
}

impl Solver {
    pub fn new(model: Arc<Model>, threads: usize) -> Solver {
        Solver {
            nested: model
                .links
                .iter()
                .map(|link| Some(Solver::new(Arc::clone(&link.as_ref()?.model), threads)))
                .collect(),
            model,
            threads,
            layers: Layers::new(threads),
            open: Vec::new(),
            sweeps: Vec::new(),
            swept: None,
            strategy: None,
            search: None,
            prefers_the_planner: None,
            uses_tails: true,
            has_used_blockers: false,
            has_given_up_sweeping: false,
            unweighed: Cost::ZERO,
        }
    }

    /// One for a single thread, which shares its tables and its strategy and has no states yet.
    pub fn assistant(&self) -> Solver {
        Solver { strategy: self.strategy.clone(), ..Solver::new(Arc::clone(&self.model), 1) }
    }

    pub fn bytes(&self) -> usize {
        let of_branches: usize = self.open.iter().map(|batch| 24 * batch.branches).sum();
        self.layers.bytes() + of_branches + self.nested.iter().flatten().map(Solver::bytes).sum::<usize>()
    }

    /// Works out every state that some way of playing reaches.
    pub fn solve_all(&mut self, meter: &Meter) -> Outcome<()> {
        self.with_means_of(meter, |solver| {
            solver.insert_the_start(meter);
            Ok(())
        })
    }

    /// Goes on with the states that it was asked about before it was paused.
    pub fn finish_what_is_asked(&mut self, meter: &Meter) -> Outcome<()> {
        self.with_means_of(meter, |_| Ok(()))
    }

    fn insert_the_start(&self, meter: &Meter) {
        let tree = &self.model.tree;
        self.layers.insert(&tree.arriving(0, tree.frames.start(), meter));
    }

    /// Lets `ask` add states, and finds their means. If it is paused, the next call goes on with them first.
    fn with_means_of<T>(&mut self, meter: &Meter, ask: impl Fn(&Solver) -> Outcome<T>) -> Outcome<T> {
        loop {
            let asked = self.catch_up(meter).and_then(|()| {
                let asked = ask(self)?;
                self.work(meter).map(|()| asked)
            });
            match asked {
                Err(Stop::Fault(_)) if self.has_used_blockers => {
                    *self = Solver { uses_tails: false, ..Solver::new(Arc::clone(&self.model), self.threads) };
                }
                Err(stop @ (Stop::Fault(_) | Stop::TooLarge(_))) => {
                    *self = Solver::new(Arc::clone(&self.model), self.threads);
                    return Err(stop);
                }
                asked => return asked,
            }
        }
    }

    /// Finishes what it has been asked. A strategy needs the whole game, and so comes before any question.
    fn catch_up(&mut self, meter: &Meter) -> Outcome<()> {
        if self.needs_a_strategy() && self.open.is_empty() {
            self.insert_the_start(meter);
        }
        self.work(meter)?;
        self.weigh_memory(meter, 0)
    }

    fn needs_a_strategy(&self) -> bool {
        self.strategy.is_none() && self.model.is_partly_observed_from(0)
    }

    fn work(&mut self, meter: &Meter) -> Outcome<()> {
        loop {
            let top = self.open.last().map(|batch| batch.layer.turn);
            let next = self.layers.next_after(top);
            let Some(turn) = next.as_ref().map(|layer| layer.turn).or(top) else { return Ok(()) };
            meter.allow(turn.step)?;
            let before = meter.spent();
            match next {
                _ if self.swept.is_some() => self.sweep_some(meter),
                _ if self.open.last().is_some_and(|batch| !batch.is_full) => self.list_some(meter)?,
                Some(layer) => self.begin(layer, meter),
                None if self.is_of_the_strategy(turn) => self.search_some(meter)?,
                None => self.close_some(meter)?,
            }
            self.unweighed = self.unweighed + meter.spent() - before;
            self.weigh_memory(meter, turn.step)?;
        }
    }

    /// Whether the means of a layer wait for the strategy.
    fn is_of_the_strategy(&self, turn: Turn) -> bool {
        self.strategy.is_none() && self.model.is_partly_observed_from(turn.step)
    }

    /// All that it knows can be worked out again, so it forgets before it gives up.
    fn weigh_memory(&mut self, meter: &Meter, step: usize) -> Outcome<()> {
        if self.unweighed < BETWEEN_WEIGHINGS {
            return Ok(());
        }
        self.unweighed = Cost::ZERO;
        if self.bytes() as u64 > meter.resources.memory / 4 * 3 {
            self.layers.forget_all_but(&self.open.iter().map(|batch| batch.layer.turn).collect_vec());
        }
        meter.hold(step, self.bytes())
    }

    fn begin(&mut self, layer: Arc<Layer>, meter: &Meter) {
        let (model, turn, span) = (Arc::clone(&self.model), layer.turn, layer.rest());
        if span.is_empty() {
            return self.layers.mark_as_taken(turn);
        }
        let is_for_a_tail = turn.phase == Phase::Start && self.uses_tails;
        let sample = layer.sample(&span, if is_for_a_tail { SAMPLED_STATES } else { 1 });
        let mut dealing = model.tree.dealing(turn, sample.get(0), span.len());
        if is_for_a_tail && model.tree.tails.planned_from == Some(turn.step) {
            let ask = || survey::planner_pays(Role::Solving(&model), turn, &sample, span.len(), meter);
            dealing = if *self.prefers_the_planner.get_or_insert_with(ask) { Dealing::ByThePlanner } else { dealing };
        }
        if is_for_a_tail && dealing != Dealing::ByThePlanner && self.find_sweep(&layer, &span, &sample, meter).is_some()
        {
            self.swept = Some((layer, span));
        } else {
            self.has_used_blockers |= is_for_a_tail && model.tree.tails.blockers_at(turn.step).is_some();
            self.open.push(Batch { layer, dealing, pieces: Default::default(), branches: 0, is_full: false });
        }
    }

    /// Adds pieces to the last batch.
    fn list_some(&mut self, meter: &Meter) -> Outcome<()> {
        let (model, batch) = (Arc::clone(&self.model), self.open.last().expect("a batch is open"));
        let (layer, dealing, rest) = (Arc::clone(&batch.layer), batch.dealing, batch.layer.rest());
        let size = model.tree.piece_size(layer.turn, layer.sample(&rest, 1).get(0), dealing);
        let a_thread = if dealing == Dealing::ByThePlanner { 1 } else { PIECES_A_THREAD };
        let spans = rest.pieces(size).take(a_thread * self.threads).collect_vec();
        let mut all_rows = spans.iter().map(|span| layer.rows(span)).collect_vec();
        if let Some(link) = model.links.get(layer.turn.step).and_then(Option::as_ref) {
            let nested = self.nested[layer.turn.step].as_mut().expect("a mean has a solver");
            stack::descend(|| nested.fill_in_digits(link, &model.tree.frames, layer.turn.step, &mut all_rows, meter))?;
        }
        let turn = Turn { phase: if self.uses_tails { layer.turn.phase } else { Phase::Dealing }, ..layer.turn };
        let contents = meter.map(all_rows, |rows| self.content(turn, &rows, dealing, rest.len(), meter))?;

        let room = meter.resources.memory as usize / BRANCH_BYTES / 2;
        let most = match model.wants_all_at_once() {
            _ if self.is_of_the_strategy(layer.turn) => usize::MAX,
            true => room,
            false => room.min(MOST_BRANCHES),
        };
        let batch = self.open.last_mut().expect("a batch is open");
        for (span, content) in spans.into_iter().zip(contents) {
            layer.take(&span);
            batch.branches +=
                if let Content::Waiting(transitions, _) = &content { transitions.branches() } else { span.len() };
            batch.pieces.push_back(Piece { span, content });
        }
        let is_all = layer.rest().is_empty();
        batch.is_full = is_all || batch.branches > most || dealing == Dealing::ByThePlanner;
        if is_all {
            self.layers.mark_as_taken(layer.turn);
        }
        Ok(())
    }

    /// `expected` is the number of states in the layer.
    fn content(&self, turn: Turn, rows: &Rows, dealing: Dealing, expected: usize, meter: &Meter) -> Outcome<Content> {
        let (model, tree) = (&*self.model, &self.model.tree);
        let Some(frame) = tree.frames.get(turn.step) else {
            return self.means_at_the_end(rows, meter).map(Content::Solved);
        };
        frame.check_faults(rows)?;
        let keeps = tree.tails.keeps_at(turn.step);
        if let Some(means) = keeps.and_then(|keeps| keeps.means(&tree.frames, rows, expected, meter)) {
            return Ok(Content::Solved(means));
        }
        let seen = model.observation(turn.step).map(|observation| observation.of(rows, meter)).transpose()?;
        let moves = tree.moves(turn, rows, dealing, meter, meter)?;
        let transitions =
            Transitions::new(model, turn.step, moves, meter, |arrivals| Some(self.layers.insert(arrivals)));
        Ok(Content::Waiting(Box::new(transitions.expect("every state has been placed")), seen))
    }

    fn means_at_the_end(&self, rows: &Rows, meter: &Meter) -> Outcome<Fractions> {
        let end = &self.model.tree.frames.end;
        meter.add(end.cost() * rows.len() as f64);
        let mut numbers = Vec::new();
        for row in rows.iter() {
            numbers.append(&mut end.checked_values(row, self.model.quantities)?);
        }
        Ok(Fractions::of_numbers(&numbers))
    }

    /// Finds the means of the first pieces of the last batch.
    fn close_some(&mut self, meter: &Meter) -> Outcome<()> {
        let batch = self.open.last_mut().expect("a batch is open");
        let pieces = batch.pieces.drain(..batch.pieces.len().min(2 * PIECES_A_THREAD * self.threads)).collect_vec();
        let layer = Arc::clone(&batch.layer);
        if batch.pieces.is_empty() {
            self.open.pop();
        }
        let (spans, contents): (Vec<Span>, Vec<Content>) =
            pieces.into_iter().map(|piece| (piece.span, piece.content)).unzip();
        let means = meter.control.map(contents, |content| match content {
            Content::Solved(means) => means,
            Content::Waiting(transitions, seen) => {
                let worths = transitions.worths(self.model.quantities, meter);
                let strategy = self.strategy.as_deref().zip(seen.as_ref());
                verdict(&self.model, layer.turn.step, &transitions, &worths, strategy)
                    .means(&transitions.branching, &worths)
            }
        });
        store(&layer, spans.iter().zip(means).collect(), meter);
        meter.note_advance();
        Ok(())
    }

    fn search_some(&mut self, meter: &Meter) -> Outcome<()> {
        if self.search.get_or_insert_with(Search::default).improve(&self.model, &self.open, meter)? {
            self.strategy = self.search.take().map(|search| Arc::new(search.into_strategy()));
            self.open.clear();
        }
        meter.note_advance();
        Ok(())
    }
}

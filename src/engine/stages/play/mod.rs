//! Carries probabilities forwards through a tree, layer by layer, and asks a solver at each choice.

mod course;
mod fold;
mod saved;

use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;

pub use course::Course;
pub use fold::Folder;

use super::fractions::Fractions;
use super::layer::{Arrivals, Layer, Layers, Phase, Span, Turn};
use super::meter::{Meter, Outcome};
use super::policies::Solvers;
use super::solve::{BETWEEN_WEIGHINGS, Judged, PIECES_A_THREAD, Query, SAMPLED_STATES};
use super::state::{BATCH_BRANCHES, Frame, Move, Rows};
use super::survey::{self, Role, most_bytes_a_layer};
use super::tail::Sweep;
use super::tree::{Dealing, Moves, Reach};
use super::verdict::Verdict;
use crate::base::number::Whole;
use crate::engine::cost::Cost;
use crate::engine::tally::Summary;
use crate::expr::stages::Entry;
use fold::{Finished, entries};

/// The states at the frontier are shared out among so many chunks.
pub const CHUNKS: u64 = 240;

pub struct Play {
    course: Arc<Course>,
    folder: Arc<Folder>,
    pub solvers: Solvers,
    /// Those that have not been begun.
    layers: Layers,
    /// Those that have, by their turns. All but the last wait until the layers after them are played out.
    open: Vec<Open>,
    /// The chunks to play, until the states of the others have been dropped.
    chunks: Option<Range<u64>>,
    sweeping: Option<Sweeping>,
    /// The work since the layers were last weighed.
    unweighed: Cost,
}

struct Open {
    layer: Arc<Layer>,
    dealing: Dealing,
    /// Whether the layers after it have grown so large that they are played first.
    is_waiting: bool,
}

/// A sweep of the last open layer. What it has reached is held apart, since it may yet be given up.
struct Sweeping {
    sweep: Sweep,
    reached: Layers,
}

/// Some states with their probabilities.
struct Piece {
    rows: Rows,
    weights: Fractions,
}

impl Play {
    pub fn new(course: Arc<Course>, folder: Arc<Folder>, solvers: Solvers, chunks: Range<u64>, meter: &Meter) -> Play {
        let layers = Layers::new(meter.control.threads());
        let certain = Fractions { numerators: vec![Whole::ONE], denominator: Whole::ONE };
        layers.add(&course.tree.arriving(0, course.tree.frames.start(), meter), &certain);
        let chunks = Some(chunks).filter(|chunks| *chunks != (0..CHUNKS));
        Play { course, folder, solvers, layers, open: Vec::new(), chunks, sweeping: None, unweighed: Cost::ZERO }
    }

    /// Plays to the end, unless the meter stops it.
    pub fn run(&mut self, summary: &mut Summary, meter: &Meter) -> Outcome<()> {
        while let Some(turn) = self.next_turn(meter) {
            meter.allow(turn.step)?;
            let before = meter.spent();
            match self.sweeping {
                Some(_) => self.sweep_some(meter),
                None => self.play_some(summary, meter)?,
            }
            meter.note_advance();
            self.unweighed = self.unweighed + meter.spent() - before;
            if self.unweighed > BETWEEN_WEIGHINGS && self.chunks.is_none() {
                self.unweighed = Cost::ZERO;
                let is_large =
                    self.layers.all().iter().any(|layer| layer.bytes() > most_bytes_a_layer(meter.resources.memory));
                self.open.last_mut().into_iter().for_each(|open| open.is_waiting = is_large && self.sweeping.is_none());
            }
        }
        Ok(())
    }

    /// Makes the layer to go on with the last open one.
    fn next_turn(&mut self, meter: &Meter) -> Option<Turn> {
        loop {
            self.open.pop_if(|open| open.layer.rest().is_empty());
            let last = self.open.last().map(|open| open.layer.turn);
            match (self.open.last_mut(), self.layers.next_after(last)) {
                (Some(open), next) if !open.is_waiting || next.is_none() => {
                    open.is_waiting = false;
                    return last;
                }
                (_, Some(next)) if next.turn.step >= self.course.frontier && self.chunks.is_some() => {
                    self.keep_own_chunks(meter)
                }
                (_, next) => self.begin(next?, meter),
            }
        }
    }

    /// Each chunk has a run of the states at the frontier, in the order of their rows.
    fn keep_own_chunks(&mut self, meter: &Meter) {
        let chunks = self.chunks.take().expect("they have not been dropped yet");
        for layer in std::mem::replace(&mut self.layers, Layers::new(meter.control.threads())).all() {
            let (rows, weights) = (layer.rows(&layer.rest()), layer.fractions(&layer.rest(), 1));
            let boundary = |chunk: u64| (chunk as usize * rows.len()).div_ceil(CHUNKS as usize);
            let mut states = (0..rows.len()).collect_vec();
            let mut own = &mut states[..];
            for cut in [boundary(chunks.end), boundary(chunks.start)] {
                if cut < own.len() {
                    own.select_nth_unstable_by_key(cut, |&state| rows.get(state));
                }
                own = &mut own[..cut];
            }
            let own = &states[boundary(chunks.start)..boundary(chunks.end)];
            let arrivals = Arrivals::at(layer.turn, rows.picked(own.iter().copied()));
            let numerators = own.iter().map(|&state| weights.numerators[state].clone()).collect();
            self.layers.add(&arrivals, &Fractions { numerators, ..weights });
        }
    }

    fn begin(&mut self, layer: Arc<Layer>, meter: &Meter) {
        let (tree, turn, span) = (&self.course.tree, layer.turn, layer.rest());
        self.layers.remove(turn);
        let dealing = self.dealing_of(&layer, meter);
        if let Some(showdown) =
            tree.tails.showdown_at(turn.step).filter(|_| turn.phase == Phase::Start && dealing != Dealing::ByThePlanner)
            && let sample = layer.sample(&span, SAMPLED_STATES)
            && showdown.pays(&tree.frames, &sample, span.len() as f64, meter)
        {
            let sweep = Sweep::to_play(showdown, &tree.frames, &layer, &span, meter);
            self.sweeping = sweep.map(|sweep| Sweeping { sweep, reached: Layers::new(1) });
        }
        self.open.push(Open { layer, dealing, is_waiting: false });
    }

    fn dealing_of(&self, layer: &Layer, meter: &Meter) -> Dealing {
        let (tree, turn, span) = (&self.course.tree, layer.turn, layer.rest());
        let may_be_planned = turn.phase == Phase::Start && tree.tails.planned_from == Some(turn.step);
        let sample = layer.sample(&span, if may_be_planned { SAMPLED_STATES } else { 1 });
        match may_be_planned
            && survey::planner_pays(Role::Playing(tree, &self.course.links), turn, &sample, span.len(), meter)
        {
            true => Dealing::ByThePlanner,
            false => tree.dealing(turn, sample.get(0), span.len()),
        }
    }

    fn sweep_some(&mut self, meter: &Meter) {
        let (tree, layer) = (&self.course.tree, &self.open.last().expect("a layer is open").layer);
        let showdown = tree.tails.showdown_at(layer.turn.step).expect("the step has a showdown");
        let Sweeping { mut sweep, reached } = self.sweeping.take().expect("a layer is being swept");
        let Some(outcomes) = sweep.play_some(showdown, &tree.frames, meter) else { return };
        for (rows, weights) in outcomes {
            reached.add(&tree.arriving(showdown.next_step(), rows, meter), &weights);
        }
        if !sweep.is_finished() {
            self.sweeping = Some(Sweeping { sweep, reached });
            return;
        }
        for own in reached.all() {
            let rows = own.rows(&own.rest());
            self.layers.add(&Arrivals::at(own.turn, rows), &own.fractions(&own.rest(), 1));
        }
        layer.take(&layer.rest());
    }

    /// Nothing is added to the later layers or to the sums unless all of the pieces are.
    fn play_some(&mut self, summary: &mut Summary, meter: &Meter) -> Outcome<()> {
        let course = Arc::clone(&self.course);
        let Open { layer, dealing, .. } = self.open.last().expect("a layer is open");
        let (layer, dealing, rest) = (Arc::clone(layer), *dealing, layer.rest());
        let link = course
            .links
            .get(layer.turn.step)
            .and_then(Option::as_ref)
            .filter(|_| layer.turn.step < course.tree.frames.end.step);
        if link.is_some() {
            self.solvers.of_mut(layer.turn.step).finish_what_is_asked(meter)?;
        }
        let count = match dealing {
            Dealing::ByThePlanner => meter.control.threads(),
            _ if link.is_some_and(|link| link.model.wants_all_at_once()) => usize::MAX,
            _ => PIECES_A_THREAD * meter.control.threads(),
        };
        let spans = rest
            .pieces(course.tree.piece_size(layer.turn, layer.sample(&rest, 1).get(0), dealing))
            .take(count)
            .collect_vec();
        let pieces = meter.control.map(spans.iter().collect(), |span| Piece::of(&layer, span));
        for own in self.play(layer.turn, dealing, pieces, rest.len(), meter)? {
            summary.merge(own);
        }
        spans.iter().for_each(|span| layer.take(span));
        Ok(())
    }

    /// Returns the sums of the deals that end with these pieces.
    fn play(
        &mut self,
        turn: Turn,
        dealing: Dealing,
        pieces: Vec<Piece>,
        expected: usize,
        meter: &Meter,
    ) -> Outcome<Vec<Summary>> {
        let (course, step) = (Arc::clone(&self.course), turn.step);
        let (tree, folder) = (&course.tree, Arc::clone(&self.folder));
        let fold = |finished: Finished| folder.fold(&tree.frames.end, &finished, meter);
        let Some(frame) = tree.frames.get(step) else {
            return Ok(meter
                .control
                .map(pieces, |Piece { rows, weights }| fold(Finished { rows, weights, inputs: Vec::new() })));
        };
        let (mut all_rows, all_weights): (Vec<Rows>, Vec<Fractions>) =
            pieces.into_iter().map(|piece| (piece.rows, piece.weights)).unzip();
        match (&course.links[step], &frame.action) {
            (Some(link), Move::Mean { .. }) if course.ends_in_means && step + 1 == tree.frames.end.step => {
                let means = self.solvers.of_mut(step).means(link, frame, &all_rows, meter)?;
                let pieces = all_rows.iter().zip(all_weights).zip(means).collect();
                return Ok(meter.control.map(pieces, |((rows, weights), inputs)| {
                    fold(Finished { rows: frame.leave(rows, meter), weights, inputs })
                }));
            }
            (Some(link), Move::Mean { .. }) => {
                self.solvers.of_mut(step).fill_in_digits(link, &tree.frames, step, &mut all_rows, meter)?
            }
            (Some(link), _) => {
                let all_judged = self.solvers.of_mut(step).judge(Query { link, frame, expected }, &all_rows, meter)?;
                let pieces = all_rows.iter().zip(all_weights).zip(all_judged).collect();
                return Ok(meter.control.map(pieces, |((rows, weights), judged): ((_, Fractions), Judged)| {
                    let is_tabled = tree.frames.game.steps[step].is_tabled();
                    let summary = is_tabled.then(|| fold(entries(frame, link, rows, &weights, &judged, meter)));
                    self.pass_on(frame, judged.moves, &judged.verdict, &weights, meter);
                    summary.unwrap_or_default()
                }));
            }
            (None, _) => {}
        }
        // Only a fault or a step that is too large can stop this, and no count goes on after either.
        meter.map(all_rows.iter().zip(all_weights).collect(), |(rows, weights)| {
            let moves = tree.moves(turn, rows, dealing, meter, meter)?;
            let verdict = Verdict::of_chance(&moves.branching);
            self.pass_on(frame, moves, &verdict, &weights, meter);
            Ok(Summary::default())
        })
    }

    fn pass_on(&self, frame: &Frame, moves: Moves, verdict: &Verdict, weights: &Fractions, meter: &Meter) {
        let tree = &self.course.tree;
        let spread = verdict.spread(&moves.branching, weights);
        let send = |rows: Rows, shares: Fractions, reach: Reach| {
            let Piece { mut rows, weights } = Piece { rows, weights: shares }.without_zeros();
            if rows.is_empty() {
                return;
            }
            // Past its first card, a deal has been entered in the table already.
            frame.entry.into_iter().for_each(|entry| rows.iter_mut().for_each(|row| row[entry] = Entry::Asked as u64));
            meter.add(rows.len() as f64 * if weights.denominator.bits() < 120 { 20.0 } else { 150.0 });
            if rows.len() <= 2 * BATCH_BRANCHES {
                return self.layers.add(&tree.drawn(frame.step, rows, reach, meter), &weights);
            }
            // One state may have a million draws.
            meter.control.map(weights.numerators.chunks(BATCH_BRANCHES).enumerate().collect(), |(nth, numerators)| {
                let own = rows.picked((nth * BATCH_BRANCHES..).take(numerators.len()));
                let weights = Fractions { numerators: numerators.to_vec(), denominator: weights.denominator.clone() };
                self.layers.add(&tree.drawn(frame.step, own, reach, meter), &weights);
            });
        };
        // The deals of a strategy table end at its choice.
        if frame.entry.is_none() {
            send(moves.options, spread.of_options, Reach::Over);
        }
        send(moves.draws, spread.of_draws, moves.reach);
    }
}

impl Piece {
    fn of(layer: &Layer, span: &Span) -> Piece {
        let mut piece = Piece { rows: layer.rows(span), weights: layer.fractions(span, 1) }.without_zeros();
        piece.weights.reduce_if_long();
        piece
    }

    fn without_zeros(mut self) -> Piece {
        if self.weights.numerators.iter().any(Whole::is_zero) {
            self.rows = self.rows.picked(self.weights.numerators.iter().positions(|weight| !weight.is_zero()));
            self.weights.numerators.retain(|weight| !weight.is_zero());
        }
        self
    }
}

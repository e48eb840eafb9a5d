//! What a solver answers to the states of another tree: which options are best, and what the means are.

use itertools::Itertools;

use super::Solver;
use super::transitions::Transitions;
use crate::base::number::Whole;
use crate::engine::stages::fractions::Fractions;
use crate::engine::stages::layer::{Arrivals, Targets};
use crate::engine::stages::meter::{Meter, Outcome, Stop};
use crate::engine::stages::model::Link;
use crate::engine::stages::state::{Frame, Frames, Move, Rows};
use crate::engine::stages::tree::Moves;
use crate::engine::stages::verdict::{Verdict, Worths};
use crate::expr::graph::digits::digits_of;
use crate::expr::stages::Action;

/// States of another tree, at a choice.
#[derive(Clone, Copy)]
pub struct Query<'a> {
    pub link: &'a Link,
    pub frame: &'a Frame,
    /// How many such states will be asked about in all.
    pub expected: usize,
}

/// The moves of some states in the asking tree, and which of them are taken.
pub struct Judged {
    pub moves: Moves,
    pub verdict: Verdict,
    /// Without the rewards so far. They are there if the link wants a mean.
    pub worths: Option<Worths>,
}

/// Moves whose verdict may wait for the means of their branches.
struct Asked {
    moves: Moves,
    verdict: Option<Verdict>,
    transitions: Option<Transitions>,
}

impl Solver {
    /// The pieces are shared among the threads.
    pub fn judge(&mut self, query: Query, pieces: &[Rows], meter: &Meter) -> Outcome<Vec<Judged>> {
        let asked = self.with_means_of(meter, |solver| {
            meter.map(pieces.iter().collect(), |rows| {
                solver.ask(query, rows, meter, |arrivals| Some(solver.layers.insert(arrivals)))
            })
        })?;
        Ok(meter.control.map(asked.into_iter().flatten().collect(), |asked| self.answer(query, asked, meter)))
    }

    /// `None` unless it knows the answer already.
    pub fn recall(&self, query: Query, rows: &Rows, meter: &Meter) -> Outcome<Option<Judged>> {
        let asked = self.ask(query, rows, meter, |arrivals| self.layers.find(arrivals, self.model.quantities))?;
        Ok(asked.map(|asked| self.answer(query, asked, meter)))
    }

    fn ask(
        &self,
        query: Query,
        rows: &Rows,
        meter: &Meter,
        place: impl Fn(&Arrivals) -> Option<Targets>,
    ) -> Outcome<Option<Asked>> {
        let (Query { link, frame, expected }, tree) = (query, &self.model.tree);
        let own_frame = tree.frames.at(link.step);
        let ties = self.model.preference(link.step).ties;
        let wants_worths = !link.wanted.is_empty();
        frame.check_faults(rows)?;
        let keeps = tree.tails.keeps_at(link.step).filter(|_| !wants_worths);
        if let Some(best) =
            keeps.and_then(|keeps| keeps.best(&tree.frames, &link.rows(frame, rows), expected, ties, meter))
        {
            let moves = Moves::of_forks(frame.forks_to(rows, &best));
            return Ok(Some(Asked { verdict: Some(Verdict::of_chance(&moves.branching)), moves, transitions: None }));
        }

        let moves = Moves::of_forks(frame.forks(rows, true, meter)?);
        let mut verdict = None;
        if let Some((observation, strategy)) = self.model.observation(link.step).zip(self.strategy.as_ref()) {
            verdict =
                Some(strategy.verdict(link.step, &observation.of(&link.rows(frame, rows), meter)?, &moves.branching));
        } else if moves.draws.is_empty() && moves.options.len() == rows.len() {
            verdict = Some(Verdict::of_chance(&moves.branching));
        }
        if verdict.is_some() && !wants_worths {
            return Ok(Some(Asked { moves, verdict, transitions: None }));
        }
        let mut draws = link.rows(frame, &moves.draws);
        own_frame.forget(&mut draws, meter);
        let own = Moves {
            branching: moves.branching.clone(),
            options: link.rows(frame, &moves.options),
            draws,
            reach: moves.reach,
        };
        Ok(Transitions::new(&self.model, link.step, own, meter, place).map(|own| Asked {
            moves,
            verdict,
            transitions: Some(own),
        }))
    }

    fn answer(&self, query: Query, asked: Asked, meter: &Meter) -> Judged {
        let Asked { moves, verdict, transitions } = asked;
        let preference = self.model.preference(query.link.step);
        let worths = transitions.map(|transitions| transitions.worths(self.model.quantities, meter));
        let verdict = verdict.unwrap_or_else(|| {
            Verdict::best(&moves.branching, worths.as_ref().expect("they have been asked for"), preference)
        });
        Judged { moves, verdict, worths: worths.filter(|_| !query.link.wanted.is_empty()) }
    }

    /// For each piece and each mean that the link wants, that mean in each state.
    pub fn means(
        &mut self,
        link: &Link,
        frame: &Frame,
        pieces: &[Rows],
        meter: &Meter,
    ) -> Outcome<Vec<Vec<Fractions>>> {
        let targets = self.with_means_of(meter, |solver| {
            let place = |rows: &Rows| {
                solver.layers.insert(&solver.model.tree.arriving(link.step, link.rows(frame, rows), meter))
            };
            Ok(meter.control.map(pieces.iter().collect(), place))
        })?;
        Ok(meter.control.map(pieces.iter().zip(targets).collect(), |(rows, targets)| {
            self.means_at(link, frame, rows, &targets, meter)
        }))
    }

    fn means_at(&self, link: &Link, frame: &Frame, rows: &Rows, targets: &Targets, meter: &Meter) -> Vec<Fractions> {
        let quantities = self.model.quantities;
        let (parts, denominators): (Vec<_>, Vec<Whole>) =
            targets.layers.iter().map(|layer| (layer.parts(), layer.denominator())).unzip();
        let divisors = targets.places.iter().map(|place| denominators[usize::from(place.layer)].clone()).collect_vec();
        let of_wanted = link.wanted.iter().map(|wanted| {
            let numerators = targets.places.iter().map(|place| {
                let part = &parts[usize::from(place.layer)][usize::from(place.part)];
                part.numerators[place.state as usize * quantities + wanted.goal.quantity].clone()
            });
            meter.add(40.0 * rows.len() as f64);
            wanted.with_rewards(frame, rows, Fractions::with_divisors(numerators.collect(), &divisors, &Whole::ONE))
        });
        of_wanted.collect()
    }

    /// Writes its mean into each state of a `mean` step.
    pub fn fill_in_digits(
        &mut self,
        link: &Link,
        frames: &Frames,
        step: usize,
        pieces: &mut [Rows],
        meter: &Meter,
    ) -> Outcome<()> {
        let means = self.means(link, frames.at(step), pieces, meter)?;
        meter.map(pieces.iter_mut().zip(means).collect(), |(rows, means)| {
            write_digits(frames, step, rows, &means[0], meter)
        })?;
        Ok(())
    }

    /// The same if it knows all the means already. Says whether it does.
    pub fn recall_digits(
        &self,
        link: &Link,
        frames: &Frames,
        step: usize,
        rows: &mut Rows,
        meter: &Meter,
    ) -> Outcome<bool> {
        let arrivals = self.model.tree.arriving(link.step, link.rows(frames.at(step), rows), meter);
        let Some(targets) = self.layers.find(&arrivals, self.model.quantities) else { return Ok(false) };
        let means = self.means_at(link, frames.at(step), rows, &targets, meter);
        write_digits(frames, step, rows, &means[0], meter).map(|()| true)
    }
}

fn write_digits(frames: &Frames, step: usize, rows: &mut Rows, means: &Fractions, meter: &Meter) -> Outcome<()> {
    let (Move::Mean { digits: offsets }, Action::Mean { too_long, .. }) =
        (&frames.at(step).action, &frames.game.steps[step].action)
    else {
        unreachable!("only a mean has digits")
    };
    meter.add(300.0 * rows.len() as f64);
    for (at, row) in rows.iter_mut().enumerate() {
        let digits = digits_of(&means.get(at)).ok_or_else(|| Stop::Fault((*too_long).into()))?;
        offsets
            .iter()
            .zip(digits)
            .for_each(|(offset, digit)| offset.iter().for_each(|&offset| row[offset] = digit as u64));
    }
    Ok(())
}

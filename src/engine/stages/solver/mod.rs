//! Backward induction: the mean of each objective from a state on, when every later choice is made by its own rule.

mod keeps;
mod totals;

use std::sync::Arc;

use itertools::Itertools;

use super::meter::{Meter, Outcome, Stop};
use super::ratio::Ratio;
use super::rows::{RowSet, Rows};
use super::shortcuts::Endings;
use super::tree::{Forks, Frame, Trees};
use super::verdict::{Means, Verdict};
use crate::base::stack;
use keeps::Keeps;
use totals::Totals;

/// Rough nanoseconds to add one mean to another.
const ADDING_COST: f64 = 20.0;

/// Whether the last choice of a game is made without a state for each option.
pub fn has_quick_keeps(trees: &Trees) -> bool {
    Totals::new(trees).is_some() && Keeps::new(trees).is_some()
}

pub struct Solver {
    trees: Arc<Trees>,
    /// For each step, and then for the end.
    known: Vec<Known>,
    endings: Option<Endings>,
    totals: Option<Totals>,
    keeps: Option<Keeps>,
}

/// The states of one step that have been met.
struct Known {
    states: RowSet,
    means: Means,
    is_solved: Vec<bool>,
}

impl Solver {
    pub fn new(trees: Arc<Trees>) -> Solver {
        let known = |step: usize| Known {
            states: RowSet::new(trees.choosing.layout(step).width),
            means: Means::new(trees.objectives.len()),
            is_solved: Vec::new(),
        };
        Solver {
            known: (0..=trees.choosing.end.step).map(known).collect(),
            endings: trees.last_draw(&trees.choosing).and_then(Endings::new),
            totals: Totals::new(&trees),
            keeps: Keeps::new(&trees),
            trees,
        }
    }

    pub fn bytes(&self) -> usize {
        // The digits of a long fraction take about as much again.
        let of_means = 2 * size_of::<Ratio>() * self.trees.objectives.len();
        let of_states: usize = self.known.iter().map(|known| known.states.bytes(of_means)).sum();
        of_states + self.endings.as_ref().map_or(0, Endings::bytes) + self.keeps.as_ref().map_or(0, Keeps::bytes)
    }

    /// The forks of some states, and what is best at each. The frame has a rule, and may be one of either tree.
    pub fn judge(&mut self, frame: &Frame, rows: &Rows, meter: &mut Meter) -> Outcome<(Forks, Verdict)> {
        // All that it knows can be worked out again.
        if self.bytes() as u64 > meter.memory / 2 {
            *self = Solver::new(Arc::clone(&self.trees));
        }
        let trees = Arc::clone(&self.trees);
        let own_frame = trees.chooser(frame.step);
        frame.check_faults(rows)?;
        if let Some(best) = self.best_keeps(own_frame, &frame.as_chooser_sees(rows, meter), meter)? {
            return Ok(Verdict::by_chance(frame.forks_to(rows, &best)));
        }
        let forks = frame.forks(rows, true, meter)?;
        let leaving = frame.as_chooser_sees(&forks.leaving.rows, meter);
        let drawn = frame.as_chooser_sees(&forks.drawn.rows, meter);
        let leaving = self.after(own_frame, &leaving, meter)?;
        let drawing = self.of_drawing(own_frame, &forks, drawn, meter)?;
        let objective = trees.objective_of(frame.step).expect("the step has a rule");
        meter.add(ADDING_COST * forks.leaving.ways.len() as f64);
        let verdict = Verdict::best(&forks, &leaving, &drawing, objective);
        Ok((forks, verdict))
    }

    /// The means of states at a step, or at the end.
    pub fn at(&mut self, step: usize, rows: Rows, meter: &mut Meter) -> Outcome<Means> {
        let states = self.solve(step, rows, meter)?;
        let mut means = Means::new(self.trees.objectives.len());
        for state in states {
            means.values.extend_from_slice(self.known[step].means.of(state));
        }
        Ok(means)
    }

    /// The means of states in which the frame's step is over.
    fn after(&mut self, frame: &Frame, rows: &Rows, meter: &mut Meter) -> Outcome<Means> {
        let rows = frame.leave(rows, meter);
        let trees = Arc::clone(&self.trees);
        if let Some(next) = trees.last_draw(&trees.choosing).filter(|last| last.step == frame.step + 1)
            && let Some(means) = self.by_totals(next, &rows, meter)?
        {
            return Ok(means);
        }
        self.at(frame.step + 1, rows, meter)
    }

    /// For each fork, the mean over its `drawn` branches; zero if it has none.
    fn of_drawing(&mut self, frame: &Frame, forks: &Forks, drawn: Rows, meter: &mut Meter) -> Outcome<Means> {
        let mut means = Means::new(self.trees.objectives.len());
        if drawn.is_empty() {
            return Ok(means);
        }
        if self.trees.choosing.is_last(frame.step) && frame.should_leave_unmerged(&drawn) {
            let ends = self.solve(frame.step + 1, frame.leave(&drawn, meter), meter)?;
            return Ok(self.means_of_ends(forks, &ends, meter));
        }
        let states = self.solve(frame.step, drawn, meter)?;
        let known = &self.known[frame.step].means;
        for (fork, objective) in forks.forks.iter().cartesian_product(0..means.objectives) {
            let terms =
                fork.drawn.clone().map(|branch| (known.get(states[branch], objective), forks.drawn.ways[branch]));
            means.values.push(if fork.drawn.is_empty() { Ratio::ZERO } else { Ratio::mean(terms) });
        }
        meter.add(ADDING_COST * (states.len() * means.objectives) as f64);
        Ok(means)
    }

    /// The same, from the end that each drawn branch comes to. A fork has few different ones, so they are counted
    /// first.
    fn means_of_ends(&self, forks: &Forks, ends: &[usize], meter: &mut Meter) -> Means {
        let known = &self.known[self.trees.choosing.end.step].means;
        let mut means = Means::new(known.objectives);
        let mut ways = vec![0; self.known[self.trees.choosing.end.step].states.len()];
        let mut different = Vec::new();
        for fork in &forks.forks {
            for branch in fork.drawn.clone() {
                different.extend((ways[ends[branch]] == 0).then_some(ends[branch]));
                ways[ends[branch]] += forks.drawn.ways[branch];
            }
            for objective in 0..known.objectives {
                let terms = different.iter().map(|&end| (known.get(end, objective), ways[end]));
                means.values.push(if different.is_empty() { Ratio::ZERO } else { Ratio::mean(terms) });
            }
            different.drain(..).for_each(|end| ways[end] = 0);
        }
        meter.add(ADDING_COST * ends.len() as f64);
        means
    }

    /// Works out the states that are new, and returns the number of each among those that are known.
    fn solve(&mut self, step: usize, mut rows: Rows, meter: &mut Meter) -> Outcome<Vec<usize>> {
        let trees = Arc::clone(&self.trees);
        let frame = trees.choosing.frame(step);
        if let Some(frame) = frame {
            frame.normalise_all(&mut rows, meter);
        }
        let known = &mut self.known[step];
        let states = rows.iter().map(|row| known.states.insert(row)).collect_vec();
        known.is_solved.resize(known.states.len(), false);
        known.means.values.resize(known.states.len() * known.means.objectives, Ratio::ZERO);
        let new_states = states.iter().copied().filter(|&state| !known.is_solved[state]).sorted_unstable().dedup();
        let mut waiting = new_states.collect_vec();
        drop(rows);

        while !waiting.is_empty() {
            let first = self.known[step].states.rows().get(waiting[0]);
            meter.allow(step.min(trees.choosing.end.step - 1), frame.map_or(0.0, |frame| frame.least_cost(first)))?;
            meter.hold(step.min(trees.choosing.end.step - 1), self.bytes())?;
            let size = frame.map_or(usize::MAX, |frame| frame.batch_size(first)).min(waiting.len());
            // An earlier batch may have met a state on its way.
            let batch =
                waiting.drain(waiting.len() - size..).filter(|&state| !self.known[step].is_solved[state]).collect_vec();
            let rows = self.known[step].states.rows().picked(batch.iter().copied());
            match frame {
                Some(frame) => stack::descend(|| self.work_out(frame, batch, rows, meter))?,
                None => self.work_out_ends(batch, rows, meter)?,
            }
        }
        Ok(states)
    }

    fn store(&mut self, step: usize, state: usize, mean_of: impl Fn(usize) -> Ratio) {
        let known = &mut self.known[step];
        for objective in 0..known.means.objectives {
            known.means.values[state * known.means.objectives + objective] = mean_of(objective);
        }
        known.is_solved[state] = true;
    }

    fn work_out_ends(&mut self, states: Vec<usize>, rows: Rows, meter: &mut Meter) -> Outcome<()> {
        let trees = Arc::clone(&self.trees);
        let end = &trees.choosing.end;
        meter.add(end.cost() * states.len() as f64);
        for (state, row) in states.into_iter().zip(rows.iter()) {
            let values = end.values(row);
            if let Some(code) = values[trees.objectives.len()..].iter().max().filter(|code| !code.is_zero()) {
                return Err(Stop::Fault(code.clone()));
            }
            self.store(end.step, state, |objective| Ratio::of(&values[objective]));
        }
        Ok(())
    }

    fn work_out(&mut self, frame: &Frame, mut states: Vec<usize>, mut rows: Rows, meter: &mut Meter) -> Outcome<()> {
        if self.trees.choosing.is_last(frame.step) && self.endings.is_some() {
            self.work_out_by_endings(frame, &states, &rows, meter)?;
            states.retain(|&state| !self.known[frame.step].is_solved[state]);
            rows = self.known[frame.step].states.rows().picked(states.iter().copied());
        }
        let objective = self.trees.objective_of(frame.step);
        frame.check_faults(&rows)?;
        let mut forks = match self.best_keeps(frame, &rows, meter)? {
            Some(best) => frame.forks_to(&rows, &best),
            None => frame.forks(&rows, objective.is_some(), meter)?,
        };
        let drawn = std::mem::replace(&mut forks.drawn.rows, Rows::new(rows.width()));
        let leaving = self.after(frame, &forks.leaving.rows, meter)?;
        let drawing = self.of_drawing(frame, &forks, drawn, meter)?;
        let verdict = match objective {
            Some(objective) => Verdict::best(&forks, &leaving, &drawing, objective),
            None => Verdict::of_chance(&forks),
        };
        meter.add(2.0 * ADDING_COST * leaving.values.len() as f64);
        for (at, (state, fork)) in states.into_iter().zip(&forks.forks).enumerate() {
            self.store(frame.step, state, |objective| match verdict.draws(fork) {
                true => drawing.get(at, objective).clone(),
                false => Ratio::mean(
                    verdict.taken(fork).map(|taken| (leaving.get(taken, objective), forks.leaving.ways[taken])),
                ),
            });
        }
        Ok(())
    }

    fn work_out_by_endings(&mut self, frame: &Frame, states: &[usize], rows: &Rows, meter: &mut Meter) -> Outcome<()> {
        let Some(endings) = &mut self.endings else { return Ok(()) };
        let all_ended = endings.finish(frame, rows, meter)?;
        let mut ends = Rows::new(self.trees.choosing.end.layout.width);
        for row in all_ended.iter().flatten().flat_map(|ended| ended.rows.iter()) {
            ends.push(row);
        }
        let means = self.at(frame.step + 1, ends, meter)?;
        let mut first = 0;
        for (&state, ended) in states.iter().zip(all_ended) {
            let Some(ended) = ended else { continue };
            let terms = |objective| {
                (first..).zip(&ended.ways).map(|(at, &ways)| (means.get(at, objective), ways)).collect_vec()
            };
            self.store(frame.step, state, |objective| Ratio::mean(terms(objective)));
            first += ended.ways.len();
        }
        Ok(())
    }
}

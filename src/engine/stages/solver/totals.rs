//! The means of a last draw of a known size, as sums of whole numbers over the terms of its blockers.

use std::sync::Arc;

use super::Solver;
use crate::base::number::Whole;
use crate::engine::stages::meter::{Meter, Outcome, Stop};
use crate::engine::stages::ratio::Ratio;
use crate::engine::stages::rows::Rows;
use crate::engine::stages::shortcuts::{Blocked, Blockers};
use crate::engine::stages::tree::{Frame, Trees};
use crate::engine::stages::verdict::Means;

/// Rough nanoseconds to make one term and to add it.
const TERM_COST: f64 = 20.0;

/// Each objective summed over all the draws of a state, in steps of its grid.
pub struct Totals {
    blockers: Arc<Blockers>,
    /// For each objective, the steps in one.
    scales: Vec<i64>,
    /// By the number of the state, and the objective.
    sums: Vec<Option<i128>>,
}

impl Totals {
    /// `None` unless the tree of choosing ends in such a draw, and every objective has a grid.
    pub fn new(trees: &Trees) -> Option<Totals> {
        let blockers = Arc::new(Blockers::new(trees.last_draw(&trees.choosing)?)?);
        let scales = trees.objectives.iter().map(|&node| Some(trees.game.graph.grid(node)?.scale));
        Some(Totals { blockers, scales: scales.collect::<Option<_>>()?, sums: Vec::new() })
    }
}

impl Solver {
    /// The means of states at the start of the last draw. `None` if they have to be drawn card by card.
    pub(super) fn by_totals(&mut self, frame: &Frame, rows: &Rows, meter: &mut Meter) -> Outcome<Option<Means>> {
        let Some(Totals { blockers, scales, .. }) = &self.totals else { return Ok(None) };
        let (blockers, scales) = (Arc::clone(blockers), scales.clone());
        let all_blocked: Option<Vec<Blocked>> = rows.iter().map(|row| blockers.of(frame, row)).collect();
        let Some(all_blocked) = all_blocked else { return Ok(None) };

        let mut terms = Rows::new(rows.width());
        for (row, blocked) in rows.iter().zip(&all_blocked) {
            for term in blocked.terms() {
                blocked.make_term(frame, term, terms.push(row));
            }
        }
        let states = match self.solve(frame.step, terms, meter) {
            Ok(states) => states,
            // The fault may be in a draw that no state can make. Drawing card by card will tell.
            Err(Stop::Fault(_)) => {
                self.totals = None;
                return Ok(None);
            }
            Err(stop) => return Err(stop),
        };
        meter.add(TERM_COST * states.len() as f64);

        let mut means = Means::new(scales.len());
        let mut rest = &states[..];
        for blocked in &all_blocked {
            let own = rest.split_off(..blocked.terms().count()).expect("each term has a state");
            for (objective, &scale) in scales.iter().enumerate() {
                let mut sum = Whole::ZERO;
                for (term, &state) in blocked.terms().zip(own) {
                    let Some(total) = self.total(frame, state, objective) else { return Ok(None) };
                    sum += &Whole::from(if term.count_ones() % 2 == 0 { total } else { -total });
                }
                means.values.push(Ratio::new(sum, i128::from(blockers.draws(blocked)) * i128::from(scale)));
            }
        }
        Ok(Some(means))
    }

    /// Of a state of the last draw that is solved.
    #[inline]
    pub(super) fn total(&mut self, frame: &Frame, state: usize, objective: usize) -> Option<i128> {
        let Totals { blockers, scales, sums } = self.totals.as_mut()?;
        let known = &self.known[frame.step];
        sums.resize(known.states.len() * scales.len(), None);
        Some(*sums[state * scales.len() + objective].get_or_insert_with(|| {
            let draws = blockers.draws_of_row(frame, known.states.rows().get(state));
            let mean = known.means.get(state, objective);
            let steps = Whole::from(i128::from(draws) * i128::from(scales[objective]));
            let sum = &(&mean.numerator * &steps) / &mean.denominator;
            sum.to_i128().expect("the draws and the steps of a grid each fit a word")
        }))
    }

    /// An objective at a solved end, in steps of its grid.
    #[inline]
    pub(super) fn steps_at_end(&self, state: usize, objective: usize) -> Option<i32> {
        let scale = self.totals.as_ref()?.scales[objective];
        let value = self.known[self.trees.choosing.end.step].means.get(state, objective);
        let steps = match scale {
            1 => value.numerator.to_i128(),
            _ => (&(&value.numerator * &scale.into()) / &value.denominator).to_i128(),
        };
        steps?.try_into().ok()
    }
}

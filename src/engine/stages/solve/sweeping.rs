//! The means of a whole layer at once, from a sweep of the dealer's hands.

use itertools::Itertools;

use super::batch::store;
use super::{PIECES_A_THREAD, Solver};
use crate::engine::stages::layer::{Layer, Span};
use crate::engine::stages::meter::Meter;
use crate::engine::stages::state::{BATCH_BRANCHES, Rows};
use crate::engine::stages::tail::Sweep;

impl Solver {
    /// Puts a sweep that has all these states first, if there is one or a new one pays.
    pub(super) fn find_sweep(&mut self, layer: &Layer, span: &Span, sample: &Rows, meter: &Meter) -> Option<()> {
        let frames = &self.model.tree.frames;
        let showdown = self.model.tree.tails.showdown_at(layer.turn.step).filter(|_| !self.has_given_up_sweeping)?;
        let has_all = |sweep: &Sweep| {
            let has = |rows: &Rows| sweep.means(showdown, frames, rows, meter).is_some();
            let has_piece = |piece: Span| has(&layer.rows(&piece));
            sweep.first_step == showdown.first_step
                && has(sample)
                && !meter.control.map(span.pieces(BATCH_BRANCHES).collect(), has_piece).contains(&false)
        };
        let sweep = match self.sweeps.iter().position(has_all) {
            Some(known) => self.sweeps.remove(known),
            None if showdown.pays(frames, sample, span.len() as f64, meter) => {
                // One from a checkpoint, of other states than these, would never be finished.
                self.sweeps.retain(|sweep| sweep.is_finished() || sweep.first_step != showdown.first_step);
                Sweep::to_solve(showdown, frames, layer, span, meter)?
            }
            None => return None,
        };
        self.sweeps.insert(0, sweep);
        Some(())
    }

    pub(super) fn sweep_some(&mut self, meter: &Meter) {
        let (layer, span) = self.swept.take().expect("a layer is being swept");
        let (frames, sweep) = (&self.model.tree.frames, &mut self.sweeps[0]);
        let showdown = self.model.tree.tails.showdown_at(layer.turn.step).expect("the step has a showdown");
        if !sweep.is_finished() {
            self.has_given_up_sweeping = sweep.solve_some(showdown, frames, meter).is_none();
            self.swept = (!self.has_given_up_sweeping).then_some((layer, span));
        } else {
            let pieces = span.pieces(BATCH_BRANCHES).take(PIECES_A_THREAD * self.threads).collect_vec();
            let means_of =
                |piece| (piece, sweep.means(showdown, frames, &layer.rows(piece), meter).expect("the sweep has them"));
            store(&layer, meter.control.map(pieces.iter().collect(), means_of), meter);
            pieces.iter().for_each(|piece| layer.take(piece));
            let rest = layer.rest();
            self.swept = (!rest.is_empty()).then_some((layer, rest));
        }
        if self.swept.is_none() {
            // An unfinished one further on is from a checkpoint, and its layer is still to come.
            let latest = self.sweeps.remove(0);
            if latest.is_finished() && latest.is_large() {
                self.sweeps.retain(|sweep| !sweep.is_finished());
                self.sweeps.insert(0, latest);
            }
        }
    }
}

//! What a reader should know about the ranges that a question deals from.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::context::Context;
use super::model::Scenario;
use super::ranges::RangeSpec;
use super::template::Scope;
use crate::base::error::Result;
use crate::games::poker::ReadRange;

#[derive(Default)]
pub struct RangeNotes {
    /// Each one once, however many points of the sweep have it.
    pub warnings: Vec<String>,
    /// Whether, at some point of the sweep, counts are sums of weights and not numbers of deals.
    pub is_weighted: bool,
}

impl Context<'_> {
    /// A range that cannot be read is passed over, as computing the question reports it.
    pub fn range_notes(&self) -> RangeNotes {
        let mut notes = RangeNotes::default();
        for (zone, written) in self.deal().into_iter().flat_map(|deal| deal.ranges()) {
            let is_swept = written.templates().any(|template| template.expression().is_some());
            let points = if is_swept { self.sweep.points() } else { 1 };
            let mut seen = FxHashSet::default();
            for point in 0..points {
                let Ok(Some(read)) = self.read_if_new(written, point, &mut seen) else { continue };
                notes.is_weighted |= read.range.is_weighted();
                for warning in &read.warnings {
                    notes.warnings.push(format!("in the range of `{zone}`, {warning}"));
                }
            }
        }
        notes.warnings = notes.warnings.into_iter().unique().collect();
        notes
    }

    /// The range at one point of the sweep, unless its text is among those `seen` at other points.
    fn read_if_new(
        &self,
        written: &RangeSpec,
        point: usize,
        seen: &mut FxHashSet<(String, usize)>,
    ) -> Result<Option<Arc<ReadRange>>> {
        let Some(deck) = self.deck() else { return Ok(None) };
        let parameters = self.sweep.bindings(point);
        let names = self.names(&parameters);
        let (deck, ranking) = deck.resolve(names)?;
        let scope = Scope { names, deck: &deck, ranking };
        let is_new = seen.insert((written.hands.value(scope)?.to_string(), written.size(scope)?));
        if is_new { written.read(scope) } else { Ok(None) }
    }
}

impl Scenario {
    /// The warnings about the tables' ranges, for a command that computes no table to carry them.
    #[cfg(feature = "cli")]
    pub(crate) fn table_range_warnings(&self) -> Vec<String> {
        range_warnings(self.tables.iter().filter_map(|table| table.context(self).ok()))
    }

    /// The warnings about the claims' ranges.
    pub(crate) fn claim_range_warnings(&self) -> Vec<String> {
        range_warnings(self.claims.iter().filter_map(|claim| claim.context(self).ok()))
    }
}

fn range_warnings<'a>(contexts: impl Iterator<Item = Context<'a>>) -> Vec<String> {
    contexts.flat_map(|context| context.range_notes().warnings).unique().collect()
}

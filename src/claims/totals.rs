//! Counts that are out of another total than ours: that of a source which counts in its own way, or of real deals.

use itertools::Itertools;

use crate::base::number::Number;
use crate::engine::{Estimate, Quantity};

/// Counts out of a smaller total must be exact. Rounded ones would agree by chance.
const LEAST_ROUNDED_TOTAL: i64 = 100;

#[derive(Clone, Debug, PartialEq)]
pub struct OwnTotal {
    pub deals: Number,
    /// Whether they were really dealt, so that each figure has the error of a sample of this size.
    pub is_observed: bool,
}

/// A published count beside our probability for its rows.
pub struct Counted {
    pub count: Number,
    pub chance: Estimate,
    /// Whether it is that of a row such as `Total`.
    pub is_total: bool,
}

impl OwnTotal {
    /// Makes a probability into a count, if `as_count`.
    pub fn apply(&self, mut estimate: Estimate, as_count: bool) -> Estimate {
        if self.is_observed && estimate.quantity == Quantity::Probability {
            let chance = estimate.value.to_f64();
            estimate.source_error = Some((chance * (1.0 - chance) / self.deals.to_f64()).sqrt());
        }
        if as_count { estimate.times(&self.deals, Quantity::Count) } else { estimate }
    }

    /// The totals that the counts of one column may be out of, the likeliest first. Counts that are all twice ours are
    /// simply wrong, unless the table shows its total: in a row of its own, or by listing every deal.
    pub fn candidates(rows: &[Counted], source_trials: Option<u64>) -> Vec<OwnTotal> {
        let stated = rows.iter().find(|row| row.chance.value == Number::ONE).map(|row| row.count.clone());
        let parts = || rows.iter().filter(|row| !row.is_total);
        let lists_all = parts().map(|row| row.chance.value.clone()).sum::<Number>() == Number::ONE;

        // One wrong count spoils the sum, and leaves the others each with the right total.
        let implied = rows.iter().filter_map(|row| row.count.over(&row.chance.value)).filter(Number::is_whole).sorted();
        let commonest = implied.dedup_with_count().max_by_key(|(rows, _)| *rows).filter(|(rows, _)| *rows > 1);
        let commonest = commonest.map(|(_, total)| total).filter(|_| stated.is_some() || lists_all);
        let stated = stated.filter(|total| *total >= LEAST_ROUNDED_TOTAL.into());

        let totals = [commonest, stated, source_trials.map(Number::from)].into_iter().flatten();
        totals
            .filter(|deals| *deals > Number::ZERO)
            .dedup()
            .map(|deals| OwnTotal { deals, is_observed: false })
            .collect()
    }
}

//! Tests of whether counts of real deals fit the computed probabilities.

use std::f64::consts::SQRT_2;

use statrs::function::gamma::{gamma_lr, gamma_ur};

use super::totals::Counted;
use crate::base::number::Number;
use crate::engine::{Estimate, Quantity};

/// A table whose p-value is below this fails.
pub const LEAST_P_VALUE: &str = ">= 0.001";
/// Pearson's statistic has its usual distribution only if each class expects about so many deals.
const LEAST_EXPECTED: f64 = 5.0;

/// Pearson's chi-squared test, over one sample or several.
#[derive(Default)]
pub struct Fit {
    statistic: f64,
    degrees_of_freedom: usize,
    has_impossible_deal: bool,
}

#[derive(Clone, Copy, Default)]
struct Class {
    observed: f64,
    expected: f64,
}

impl Class {
    fn add(&mut self, other: Class) {
        self.observed += other.observed;
        self.expected += other.expected;
    }
}

impl Fit {
    /// The rows that a sample's table leaves out did not occur in it.
    pub fn add_sample(&mut self, rows: &[Counted]) {
        let deals: f64 = rows.iter().map(|row| row.count.to_f64()).sum();
        let class = |row: &Counted| Class { observed: row.count.to_f64(), expected: deals * row.chance.value.to_f64() };
        let mut classes: Vec<Class> = rows.iter().map(class).collect();
        let listed: Number = rows.iter().map(|row| row.chance.value.clone()).sum();
        classes.push(Class { observed: 0.0, expected: deals * (&Number::ONE - &listed).to_f64() });
        self.has_impossible_deal |=
            rows.iter().any(|row| !row.chance.is_sampled && row.chance.value.is_zero() && !row.count.is_zero());

        let classes = pooled(classes);
        let statistic: f64 = classes.iter().map(|own| (own.observed - own.expected).powi(2) / own.expected).sum();
        // Where our probabilities are sampled too, the differences have both variances.
        let our_share = |row: &Counted| {
            let chance = row.chance.value.to_f64();
            Some(deals * row.chance.std_error?.powi(2) / (chance * (1.0 - chance))).filter(|share| share.is_finite())
        };
        self.statistic += statistic / (1.0 + rows.iter().filter_map(our_share).fold(0.0, f64::max));
        self.degrees_of_freedom += classes.len().saturating_sub(1);
    }

    /// `None` if there are too few deals to say.
    pub fn p_value(&self) -> Option<f64> {
        match self.degrees_of_freedom {
            _ if self.has_impossible_deal => Some(0.0),
            0 => None,
            _ if self.statistic <= 0.0 => Some(1.0),
            _ if !self.statistic.is_finite() => Some(0.0),
            degrees => Some(gamma_ur(degrees as f64 / 2.0, self.statistic / 2.0)),
        }
    }
}

/// Joins the rarest classes, until each expects enough deals.
fn pooled(mut classes: Vec<Class>) -> Vec<Class> {
    classes.sort_by(|one, other| one.expected.total_cmp(&other.expected));
    let mut pools = Vec::new();
    let mut pool = Class::default();
    for class in classes {
        pool.add(class);
        if pool.expected >= LEAST_EXPECTED {
            pools.push(std::mem::take(&mut pool));
        }
    }
    // If even the largest class expects too few, some deals may be left over.
    if let Some(last) = pools.last_mut() {
        last.add(pool);
    }
    pools
}

/// Whether a source's sample could well have met a rare event as often as it says. The normal curve, on which standard
/// errors rest, makes three hits where half a hit is expected far too unlikely. This takes Poisson's distribution.
pub fn is_within_chance(published: &Number, ours: &Estimate, tolerated_errors: f64) -> bool {
    let Some(error) = ours.source_error.filter(|&error| error > 0.0 && ours.quantity != Quantity::Other) else {
        return false;
    };
    let (mut published, mut value) = (published.to_f64(), ours.value.to_f64());
    if ours.quantity == Quantity::Probability && value > 0.5 {
        (published, value) = (1.0 - published, 1.0 - value);
    }
    let expected_hits = (value / error).powi(2);
    let hits = expected_hits * published / value;
    let is_rare = expected_hits > 0.0 && expected_hits < 100.0;
    is_rare
        && hits > expected_hits
        && hits.is_finite()
        && 2.0 * gamma_lr(hits, expected_hits) >= libm::erfc(tolerated_errors / SQRT_2)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn p_value(rows: &[(i64, &str)]) -> Option<f64> {
        let counted = |&(count, chance): &(i64, &str)| Counted {
            count: count.into(),
            chance: Estimate::exact(Number::parse_fraction(chance).unwrap(), Quantity::Probability),
            is_total: false,
        };
        let mut fit = Fit::default();
        fit.add_sample(&rows.iter().map(counted).collect::<Vec<_>>());
        fit.p_value()
    }

    #[test]
    fn the_p_value_is_that_of_the_closed_forms() {
        // With one degree of freedom it is erfc(√(x/2)), and with two exp(−x/2). Here x is 4, and then 6.
        assert!((p_value(&[(60, "1/2"), (40, "1/2")]).unwrap() - libm::erfc(SQRT_2)).abs() < 1e-9);
        assert!((p_value(&[(120, "1/3"), (90, "1/3"), (90, "1/3")]).unwrap() - (-3.0_f64).exp()).abs() < 1e-9);
    }

    #[test]
    fn a_row_that_is_left_over_joins_the_last_pool() {
        // The pools have 4 deals for 8 expected and 16 for 12, so the statistic is 10/3.
        let rows = [2, 2, 2, 2, 12].map(|count| (count, "1/5"));
        assert!((p_value(&rows).unwrap() - libm::erfc((5.0_f64 / 3.0).sqrt())).abs() < 1e-9);
    }

    #[test]
    fn rare_rows_are_pooled_and_missing_ones_count() {
        assert!(p_value(&[(50, "0.4999"), (49, "0.5"), (1, "0.0001")]).unwrap() > 0.5);
        assert!(p_value(&[(50, "0.4"), (50, "0.4")]).unwrap() < 0.001);
        assert_eq!(p_value(&[(50, "1/2"), (50, "1/2"), (1, "0")]), Some(0.0));
        assert_eq!(p_value(&[(2, "1/2"), (1, "1/2")]), None);
    }
}

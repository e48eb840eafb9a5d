//! How far a sampled value may be from the truth, counting the outcomes that the sample has not met.
//!
//! The standard error rests on the values that were met. But among n deals, an outcome with a chance of z² / n is missed
//! as easily as a sample strays by z standard errors. If it could move the value by h, an arm of the interval is
//! `h / 2 + √(h² / 4 + z² × error²)`. For a proportion that is Wilson's interval, up to terms in 1 / n.

use super::estimate::Z_95;
use crate::expr::graph::Extremes;

/// Unseen outcomes that could move a value by less than this part of the usual arm leave the arm as it is. They would
/// lengthen it by an eighth at most.
const NEGLIGIBLE: f64 = 0.25;
/// An interval is shown as one margin if its shorter arm is at least this part of the longer.
const EVEN_ARMS: f64 = 0.9;

/// Distances from a value, down and up.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Arms {
    pub below: f64,
    pub above: f64,
}

impl Arms {
    pub fn longer(self) -> f64 {
        self.below.max(self.above)
    }

    /// Whether people can be shown one margin for both.
    pub fn are_even(self) -> bool {
        self.below.min(self.above) >= EVEN_ARMS * self.longer()
    }

    pub fn map(self, change: impl Fn(f64) -> f64) -> Arms {
        Arms { below: change(self.below), above: change(self.above) }
    }

    /// How far one more trial, with the lowest or the highest outcome, would move a mean of so many.
    pub(super) fn pull_on_mean(mean: f64, extremes: Extremes, trials: f64) -> Arms {
        if extremes.width() == 0.0 {
            return Arms::default();
        }
        let room = Arms { below: mean - extremes.low, above: extremes.high - mean };
        room.map(|room| room.max(0.0) / (trials + Z_95 * Z_95))
    }

    /// The same for a standard deviation. If a part p of the trials moves to a distance d from the mean, the variance
    /// becomes `(1 − p) × (variance + p × d²)`.
    pub(super) fn pull_on_deviation(deviation: f64, mean: f64, extremes: Extremes, trials: f64) -> Arms {
        let squared = Z_95 * Z_95;
        let part = squared / (trials + squared);
        let furthest = Arms::pull_on_mean(mean, extremes, trials).longer() * (trials + squared);
        let with_distance = |distance: f64| (1.0 - part).sqrt() * libm::hypot(deviation, part.sqrt() * distance);
        let change = Arms { below: deviation - with_distance(0.0), above: with_distance(furthest) - deviation };
        change.map(|change| change.max(0.0) / squared)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SampleError {
    /// The standard error, from the outcomes that were met.
    pub seen: f64,
    /// How far one more deal could move the value.
    pub pull: Arms,
}

impl SampleError {
    /// The arms at the confidence of so many standard `errors`, with all that unseen outcomes could add.
    pub fn full_arms(self, errors: f64) -> Arms {
        self.pull.map(|pull| self.full_arm(pull, errors))
    }

    /// The same, but plain standard errors on a side where nothing large can hide.
    pub fn arms(self, errors: f64) -> Arms {
        let arm = |pull| if self.is_large(pull, errors) { self.full_arm(pull, errors) } else { errors * self.seen };
        self.pull.map(arm)
    }

    /// Whether unseen outcomes widen the 95% interval.
    pub fn hides_much(self) -> bool {
        self.is_large(self.pull.longer(), Z_95)
    }

    /// Not if nothing can vary, or if nothing bounds what can.
    pub(super) fn has_interval(self) -> bool {
        let longer = self.arms(Z_95).longer();
        longer > 0.0 && longer.is_finite()
    }

    /// The standard error to report, if any variation was seen. 1.96 of them to either side cover the whole interval.
    pub fn std_error(self) -> Option<f64> {
        let error = if self.hides_much() { self.arms(Z_95).longer() / Z_95 } else { self.seen };
        (self.seen > 0.0 && self.has_interval()).then_some(error)
    }

    /// The 95% interval.
    pub(super) fn interval(self, value: f64) -> Option<(f64, f64)> {
        let arms = self.arms(Z_95);
        self.has_interval().then_some((value - arms.below, value + arms.above))
    }

    /// The error of the value times `factor`.
    pub fn times(self, factor: f64) -> SampleError {
        let Arms { below, above } = self.pull.map(|pull| pull * factor.abs());
        let pull = if factor < 0.0 { Arms { below: above, above: below } } else { Arms { below, above } };
        SampleError { seen: self.seen * factor.abs(), pull }
    }

    /// The error of the sum of two values, if nothing is known of how they go together. None can be larger.
    pub fn plus(self, other: SampleError) -> SampleError {
        let pull = Arms { below: self.pull.below + other.pull.below, above: self.pull.above + other.pull.above };
        SampleError { seen: self.seen + other.seen, pull }
    }

    /// The error of the sum of the values of two separate samples. One more deal can be in only one of them.
    #[cfg(feature = "cli")]
    pub fn plus_independent(self, other: SampleError) -> SampleError {
        let pull = Arms { below: self.pull.below.max(other.pull.below), above: self.pull.above.max(other.pull.above) };
        SampleError { seen: libm::hypot(self.seen, other.seen), pull }
    }

    fn is_large(self, pull: f64, errors: f64) -> bool {
        errors * pull > NEGLIGIBLE * self.seen
    }

    fn full_arm(self, pull: f64, errors: f64) -> f64 {
        let half = errors * errors * pull / 2.0;
        half + libm::hypot(half, errors * self.seen)
    }
}

#[cfg(test)]
mod tests {
    use super::super::estimate::wilson;
    use super::*;

    fn of_proportion(hits: f64, trials: f64) -> SampleError {
        let p = hits / trials;
        let pull = Arms::pull_on_mean(p, Extremes { low: 0.0, high: 1.0 }, trials);
        SampleError { seen: (p * (1.0 - p) / trials).sqrt(), pull }
    }

    #[test]
    fn a_rare_event_gets_the_upper_end_of_wilsons_interval() {
        for hits in [0.0, 1.0, 5.0, 40.0] {
            let (_, high) = of_proportion(hits, 1e6).interval(hits / 1e6).unwrap();
            assert!((high / wilson(hits / 1e6, 1e6).1 - 1.0).abs() < 1e-4, "{hits} hits");
        }
    }

    #[test]
    fn a_common_event_keeps_its_standard_error() {
        let error = of_proportion(300.0, 1000.0);
        assert_eq!(error.std_error(), Some(error.seen));
        assert_eq!(error.interval(0.3), Some((0.3 - Z_95 * error.seen, 0.3 + Z_95 * error.seen)));
    }
}

//! How far a sampled value may be from the truth, counting the outcomes that the sample has not met.
//!
//! The standard error rests on the values that were met. But among n deals, an outcome with a chance of z² / n is missed
//! as easily as a sample strays by z standard errors. If it could move the value by h, an arm of the interval is
//! `h / 2 + √(h² / 4 + z² × error²)`. For a proportion that is Wilson's interval, up to terms in 1 / n.

use super::estimate::Z_95;
use crate::expr::graph::Extremes;

/// Unseen outcomes, or the bend of a formula, leave the usual arm as it is if they could move a value by less than this
/// part of it.
const NEGLIGIBLE: f64 = 0.25;
/// The confidences, in standard errors, at which the bend of a formula is kept. Any other takes that of the next.
const LEVELS: [f64; 4] = [Z_95, 3.0, 4.5, 7.0];
/// An interval is shown as one margin if its shorter arm is at least this part of the longer.
const EVEN_ARMS: f64 = 0.9;

/// Distances from a value, down and up.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Arms {
    pub below: f64,
    pub above: f64,
}

impl Arms {
    pub(super) const ENDLESS: Arms = Arms { below: f64::INFINITY, above: f64::INFINITY };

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

    fn zip(self, other: Arms, join: impl Fn(f64, f64) -> f64) -> Arms {
        Arms { below: join(self.below, other.below), above: join(self.above, other.above) }
    }

    fn plus(self, other: Arms) -> Arms {
        self.zip(other, |own, other| own + other)
    }

    /// Those of the value times `factor`.
    fn times(self, factor: f64) -> Arms {
        let Arms { below, above } = self.map(|arm| arm * factor.abs());
        if factor < 0.0 { Arms { below: above, above: below } } else { Arms { below, above } }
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

/// How a formula leaves its tangent while its statistics stay within their intervals.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Bend {
    /// What that may add to the tangent's arms.
    stray: Arms,
    /// The value cannot move further than this, whatever the tangent says.
    limit: Arms,
}

impl Bend {
    const NONE: Bend = Bend { stray: Arms { below: 0.0, above: 0.0 }, limit: Arms::ENDLESS };
    const UNKNOWN: Bend = Bend { stray: Arms::ENDLESS, limit: Arms::ENDLESS };

    /// From how far the value would reach if the formula were straight, and how far it does.
    pub(super) fn between(straight: Arms, limit: Arms) -> Bend {
        let gap = |straight: f64, limit: f64| if limit.is_finite() { (limit - straight).abs() } else { f64::INFINITY };
        Bend { stray: straight.zip(limit, gap), limit }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SampleError {
    /// The standard error, from the outcomes that were met.
    pub seen: f64,
    /// How far one more deal could move the value.
    pub pull: Arms,
    /// For a formula, at each of the [`LEVELS`]. The other fields are then those of its tangent.
    bends: Option<[Bend; LEVELS.len()]>,
}

impl SampleError {
    pub(super) fn new(seen: f64, pull: Arms) -> SampleError {
        SampleError { seen, pull, bends: None }
    }

    /// `bend_at` is given a number of standard errors.
    pub(super) fn with_bends(self, bend_at: impl Fn(f64) -> Bend) -> SampleError {
        SampleError { bends: Some(LEVELS.map(bend_at)), ..self }
    }

    /// The arms at the confidence of so many standard `errors`, with all that unseen outcomes and a bend could add.
    pub fn full_arms(self, errors: f64) -> Arms {
        let bend = self.bend(errors);
        self.pull.map(|pull| self.full_arm(pull, errors)).plus(bend.stray).zip(bend.limit, f64::min)
    }

    /// The same, but plain standard errors on a side where nothing large can hide.
    pub fn arms(self, errors: f64) -> Arms {
        let (full, stray) = (self.full_arms(errors), self.bend(errors).stray);
        let arm = |pull: f64, stray: f64, full: f64| {
            if self.is_large(pull, errors) || self.is_bent(stray, errors) { full } else { errors * self.seen }
        };
        Arms {
            below: arm(self.pull.below, stray.below, full.below),
            above: arm(self.pull.above, stray.above, full.above),
        }
    }

    /// Whether unseen outcomes or a bend change the 95% interval.
    pub fn hides_much(self) -> bool {
        self.is_large(self.pull.longer(), Z_95) || self.is_bent(self.bend(Z_95).stray.longer(), Z_95)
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
        let scaled = |bend: Bend| Bend { stray: bend.stray.times(factor), limit: bend.limit.times(factor) };
        let bends = self.bends.filter(|_| factor != 0.0).map(|bends| bends.map(scaled));
        SampleError { seen: self.seen * factor.abs(), pull: self.pull.times(factor), bends }
    }

    /// The error of one over a positive `value`.
    pub(super) fn of_reciprocal(self, value: f64) -> SampleError {
        let tangent = SampleError::new(self.seen, self.pull).times(-1.0 / (value * value));
        tangent.with_bends(|errors| {
            let arms = self.full_arms(errors);
            let (low, high) = (1.0 / (value + arms.above), 1.0 / (value - arms.below).max(0.0));
            Bend::between(tangent.full_arms(errors), Arms { below: 1.0 / value - low, above: high - 1.0 / value })
        })
    }

    /// The error of the sum of two values, if nothing is known of how they go together. None can be larger.
    pub fn plus(self, other: SampleError) -> SampleError {
        SampleError::new(self.seen + other.seen, self.pull.plus(other.pull)).with_bends_of(self, other)
    }

    /// The error of the sum of the values of two separate samples. One more deal can be in only one of them.
    pub fn plus_independent(self, other: SampleError) -> SampleError {
        let tangent = SampleError::new(libm::hypot(self.seen, other.seen), self.pull.zip(other.pull, f64::max));
        tangent.with_bends_of(self, other)
    }

    /// Gives a sum the bends of its two terms.
    fn with_bends_of(self, one: SampleError, other: SampleError) -> SampleError {
        if one.bends.is_none() && other.bends.is_none() {
            return self;
        }
        self.with_bends(|errors| Bend {
            stray: one.bend(errors).stray.plus(other.bend(errors).stray),
            limit: one.full_arms(errors).plus(other.full_arms(errors)),
        })
    }

    fn bend(self, errors: f64) -> Bend {
        let Some(bends) = self.bends else { return Bend::NONE };
        // The allowance of a lone figure is found by halving, and may be a hair above its level.
        let level = LEVELS.iter().position(|&level| errors <= level + 1e-6);
        level.map_or(Bend::UNKNOWN, |level| bends[level])
    }

    fn is_bent(self, stray: f64, errors: f64) -> bool {
        stray > NEGLIGIBLE * errors * self.seen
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
        SampleError::new((p * (1.0 - p) / trials).sqrt(), pull)
    }

    #[test]
    fn a_rare_event_gets_the_upper_end_of_wilsons_interval() {
        for hits in [0.0, 1.0, 5.0, 40.0] {
            let (_, high) = of_proportion(hits, 1e6).interval(hits / 1e6).unwrap();
            assert!((high / wilson(hits / 1e6, 1e6).1 - 1.0).abs() < 1e-4, "{hits} hits");
        }
    }

    #[test]
    fn a_reciprocal_reaches_as_far_as_its_value_does() {
        let error = of_proportion(100.0, 1e6);
        let (own, inverse) = (error.full_arms(3.0), error.of_reciprocal(1e-4).full_arms(3.0));
        assert!((1e4 + inverse.above - 1.0 / (1e-4 - own.below)).abs() < 1e-6);
        assert!((1e4 - inverse.below - 1.0 / (1e-4 + own.above)).abs() < 1e-6);
    }

    #[test]
    fn a_common_event_keeps_its_standard_error() {
        let error = of_proportion(300.0, 1000.0);
        assert_eq!(error.std_error(), Some(error.seen));
        assert_eq!(error.interval(0.3), Some((0.3 - Z_95 * error.seen, 0.3 + Z_95 * error.seen)));
    }
}

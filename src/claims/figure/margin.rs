//! A sampled value in the form of a published figure: with its 95% margin, and no more digits than that supports.

use super::{Figure, Scale};
use crate::base::number::Number;
use crate::base::units::grouped;
use crate::engine::{Arms, Estimate};
use crate::expr::compile::Scalar;

/// Marks a sampled value that has no margin, which would pass for an exact one.
const SAMPLED: &str = "(sampled)";

impl Figure {
    /// As `5.472% ±0.041%`, or with two arms as `0.36 +0.77 -0.02`. `computed` is the value of the estimate.
    pub fn restate_sampled(&self, computed: &Scalar, estimate: &Estimate) -> String {
        let with_margin = match (&self.numeric, computed) {
            (Some(figure), Scalar::Number(_)) => with_margin(&figure.scale, estimate),
            _ => None,
        };
        with_margin.unwrap_or_else(|| format!("{} {SAMPLED}", self.restate(computed)))
    }
}

/// `None` if there is no interval.
fn with_margin(scale: &Scale, estimate: &Estimate) -> Option<String> {
    let (low, high) = estimate.interval?;
    // "1 in N" has no N for a chance of zero, and such a value is shown as a plain one.
    in_scale(scale, &estimate.value, [low, high]).or_else(|| in_scale(&Scale::Plain, &estimate.value, [low, high]))
}

fn in_scale(scale: &Scale, value: &Number, ends: [f64; 2]) -> Option<String> {
    let shown = scale.printed(value)?;
    let distance = |end: f64| Some((&scale.printed(&Number::from_float(end)?)? - &shown).to_f64().abs());
    let (down, up) = (distance(ends[0])?, distance(ends[1])?);
    let arms = if scale.falls() { Arms { below: up, above: down } } else { Arms { below: down, above: up } };

    let digits = |number: &Number| rounded_to_margin(number, arms.longer());
    let percent = if *scale == Scale::percent() { "%" } else { "" };
    let arm = |length: f64| Some(format!("{}{percent}", digits(&Number::from_float(length)?)));
    let margin = match arms.are_even() {
        true => format!("±{}", arm(arms.longer())?),
        false => format!("+{} -{}", arm(arms.above)?, arm(arms.below)?),
    };
    Some(match percent {
        "" => scale.write(&format!("{} {margin}", digits(&shown))),
        _ => format!("{} {margin}", scale.write(&digits(&shown))),
    })
}

/// To the place of the second significant digit of the margin.
fn rounded_to_margin(number: &Number, margin: f64) -> String {
    if !margin.is_normal() {
        return grouped(&number.significant(6));
    }
    let place = libm::log10(margin).floor() as i64 - 1;
    let rounded = &(number * &Number::power_of_ten(-place)).round() * &Number::power_of_ten(place);
    grouped(&rounded.marked(false).fixed((-place).max(0) as usize))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Quantity;

    fn restated(figure: &str, value: &str, interval: Option<(f64, f64)>) -> String {
        let value = Number::parse(value).unwrap();
        let estimate = Estimate { is_sampled: true, interval, ..Estimate::exact(value.clone(), Quantity::Other) };
        Figure::parse(figure, None).unwrap().restate_sampled(&Scalar::Number(value), &estimate)
    }

    #[test]
    fn the_margin_decides_the_digits() {
        assert_eq!(restated("5.470%", "0.0547234", Some((0.0543134, 0.0551334))), "5.472% ±0.041%");
        assert_eq!(restated("0.6702", "0.364123", Some((0.346, 1.134))), "0.36 +0.77 -0.02");
        assert_eq!(restated("54 912", "54321.5", Some((53087.5, 55555.5))), "54,300 ±1,200");
        assert_eq!(restated("5", "5", Some((5.0, 5.0))), "5 ±0");
    }

    #[test]
    fn the_margin_is_in_the_terms_of_the_figure() {
        assert_eq!(restated("1 in 500", "0.002", Some((0.001, 0.0025))), "1 in 500 +500 -100");
        assert_eq!(restated("1 in 500", "0", Some((0.0, 0.0038))), "0.0000 +0.0038 -0.0000");
    }

    #[test]
    fn a_value_with_no_margin_is_marked() {
        assert_eq!(restated("5", "5", None), "5 (sampled)");
    }
}

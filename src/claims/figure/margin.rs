//! A sampled value in the form of a published figure: with its 95% margin, and no more digits than that supports.

use super::{Figure, Scale};
use crate::base::number::Number;
use crate::base::units::grouped;
use crate::engine::{Estimate, Margins};
use crate::expr::compile::Scalar;

/// Marks a sampled value that has no margin, which would pass for an exact one.
const SAMPLED: &str = "(sampled)";
/// However short a margin is, it asks for no more significant digits of the value than this.
const MOST_DIGITS: i64 = 6;

impl Figure {
    /// As `5.472% ±0.041%`, or with two margins as `0.36 +0.78 -0.02`. `computed` is the value of the estimate.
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
    let margins = if scale.falls() { Margins { below: up, above: down } } else { Margins { below: down, above: up } };

    // The margins are measured from the value as it is shown, and rounded up, so that they hold the whole interval.
    let place = last_place(shown.to_f64(), margins);
    let rounded = &(&shown * &Number::power_of_ten(-place)).round() * &Number::power_of_ten(place);
    let shift = (&rounded - &shown).to_f64();
    let percent = if *scale == Scale::percent() { "%" } else { "" };
    let show = |length: f64| Some(format!("{}{percent}", rounded_up(length.max(0.0), place)?));
    let from_rounded = Margins { below: margins.below + shift, above: margins.above - shift };
    let margin = match margins.are_even() {
        true => format!("±{}", show(from_rounded.longer())?),
        false => format!("+{} -{}", show(from_rounded.above)?, show(from_rounded.below)?),
    };
    let digits = written(&rounded, place);
    Some(match percent {
        "" => scale.write(&format!("{digits} {margin}")),
        _ => format!("{} {margin}", scale.write(&digits)),
    })
}

/// The power of ten of a number's `nth` significant digit. Zero has none.
fn place_of_digit(number: f64, nth: i64) -> Option<i64> {
    number.is_normal().then(|| libm::log10(number.abs()).floor() as i64 + 1 - nth)
}

/// The power of ten to which a value is shown: that of the second digit of its margin. A long margin on one side says
/// little of the value, so there the shorter margin keeps one digit, and the value two.
fn last_place(value: f64, margins: Margins) -> i64 {
    let finest = place_of_digit(value, MOST_DIGITS);
    let Some(of_longer) = place_of_digit(margins.longer(), 2) else {
        return if value.fract() == 0.0 { 0 } else { finest.unwrap_or(0) };
    };
    if margins.are_even() {
        return of_longer;
    }
    let of_shorter =
        place_of_digit(margins.below.min(margins.above), 1).map(|place| place.max(finest.unwrap_or(place)));
    [of_shorter, place_of_digit(value, 2)].into_iter().flatten().fold(of_longer, i64::min)
}

/// To two significant digits, but no further than the value's `last_place`.
fn rounded_up(length: f64, last_place: i64) -> Option<String> {
    let place = place_of_digit(length, 2).map_or(last_place, |place| place.max(last_place));
    let unit = Number::power_of_ten(place);
    // The error of a float must not add a unit.
    let units = (length / unit.to_f64() - 1e-6).ceil().max(0.0);
    Some(written(&(&Number::from_float(units)? * &unit), place))
}

fn written(number: &Number, place: i64) -> String {
    grouped(&number.clone().marked(false).fixed((-place).max(0) as usize))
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
        assert_eq!(restated("5.470%", "0.0547234", Some((0.0543134, 0.0551334))), "5.472% ±0.042%");
        assert_eq!(restated("0.6702", "0.364123", Some((0.346, 1.134))), "0.36 +0.78 -0.02");
        assert_eq!(restated("54 912", "54321.5", Some((53087.5, 55555.5))), "54,300 ±1,300");
        assert_eq!(restated("5", "5", Some((5.0, 5.0))), "5 ±0");
    }

    #[test]
    fn a_long_arm_does_not_round_away_the_value_or_the_short_arm() {
        assert_eq!(restated("0.5", "0.5", Some((0.5, 15.7))), "0.50 +16 -0.00");
        assert_eq!(restated("248.3", "9.137", Some((8.71, 1745.0))), "9.1 +1,800 -0.4");
        assert_eq!(restated("0.004", "0.10944", Some((0.00057, 0.11481))), "0.109 +0.006 -0.11");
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

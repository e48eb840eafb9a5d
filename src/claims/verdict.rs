//! How a published figure stands to a computed value.

use std::f64::consts::SQRT_2;
use std::fmt;

use super::band::Band;
use super::figure::{Figure, Form, Numeric};
use crate::base::number::Number;
use crate::engine::{Estimate, Quantity};
use crate::expr::compile::Meaning;

const TOLERATED_ERRORS: f64 = 3.0;
const FEWEST_HITS: f64 = 10.0;

/// How a published figure stands to the computed value. The first that applies is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Verdict {
    /// The value is undefined, or the sample is too small to say.
    Inconclusive,
    /// The value, or its whole interval, rounds to the figure.
    Confirmed,
    /// The difference is within sampling error, the source's and ours together.
    Consistent,
    /// The difference is less than one in the last printed digit.
    Near,
    /// None of the above.
    Contradicted,
    /// A number in a published table that could not be set against any of ours.
    Unchecked,
}

impl Verdict {
    /// Whether the figure holds, as far as its digits and its sample go.
    pub(crate) fn agrees(self) -> bool {
        !matches!(self, Verdict::Contradicted | Verdict::Inconclusive | Verdict::Unchecked)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["inconclusive", "confirmed", "consistent", "near", "contradicted", "unchecked"][*self as usize])
    }
}

/// The standard errors to allow each of `cells` figures, so that all pass as often as a lone one does (Šidák).
pub fn tolerated_errors(cells: usize) -> f64 {
    let tail = |errors: f64| libm::erfc(errors / SQRT_2);
    let each = -libm::expm1(libm::log1p(-tail(TOLERATED_ERRORS)) / cells as f64);
    let halve = |(low, high): (f64, f64), _| {
        if tail(low.midpoint(high)) > each { (low.midpoint(high), high) } else { (low, low.midpoint(high)) }
    };
    (0..50).fold((TOLERATED_ERRORS, 40.0), halve).0
}

/// The verdict and, if it is inconclusive, why. `None` if the figure is not of the value's type.
pub fn judge(
    figure: &Figure,
    estimate: &Estimate,
    meaning: &Meaning,
    tolerated: f64,
) -> Option<(Verdict, Option<String>)> {
    let word = match meaning {
        Meaning::Number | Meaning::Cards(_) => None,
        Meaning::Truth => Some(i64::from(figure.text.to_lowercase().parse::<bool>().ok()?)),
        // A value that is one fixed label does not know the others that it might have been.
        Meaning::Label(labels) if labels.entries.len() == 1 => Some(labels.code(&figure.text).unwrap_or(-1)),
        Meaning::Label(labels) => Some(labels.code(&figure.text)?),
    };
    let judged = match word {
        Some(code) => Ok(if estimate.value == code.into() { Verdict::Confirmed } else { Verdict::Contradicted }),
        None => judge_number(figure.numeric.as_ref()?, estimate, tolerated),
    };
    Some(match check_sample(estimate).and(judged) {
        Ok(verdict) => (verdict, None),
        Err(why) => (Verdict::Inconclusive, Some(format!("{why}; take more samples, or count."))),
    })
}

fn check_sample(estimate: &Estimate) -> Result<(), &'static str> {
    let is_proportion = estimate.quantity != Quantity::Other;
    match estimate {
        Estimate { is_sampled: false, .. } => Ok(()),
        Estimate { fewest: Some(fewest), .. } if *fewest < FEWEST_HITS => {
            Err("The sample has under ten hits or misses")
        }
        Estimate { std_error: Some(error), value, .. } if is_proportion && *error > value.to_f64() / 10.0 => {
            Err("The standard error is above a tenth of the value")
        }
        Estimate { interval: None, is_settled: false, .. } => Err("The sample cannot say how far off it is"),
        _ => Ok(()),
    }
}

fn judge_number(figure: &Numeric, estimate: &Estimate, tolerated: f64) -> Result<Verdict, &'static str> {
    let band = Band::of(figure, estimate.quantity);
    let distance = band.distance(&estimate.value);
    let ends = estimate.interval.and_then(|(low, high)| Some([Number::from_float(low)?, Number::from_float(high)?]));
    let ends_inside = ends.map_or([distance.is_none(); 2], |ends| ends.map(|end| band.distance(&end).is_none()));
    if matches!(band.form, Form::Bound { .. }) && ends_inside[0] != ends_inside[1] {
        return Err("The interval lies across the bound");
    }
    let error = libm::hypot(estimate.std_error.unwrap_or(0.0), estimate.source_error.unwrap_or(0.0));
    let is_near = |shown: Number| (&shown - &figure.printed.value).abs().compare(&figure.printed.unit).is_lt();
    Ok(if ends_inside == [true; 2] {
        Verdict::Confirmed
    } else if distance.is_none_or(|distance| error > 0.0 && distance <= tolerated * error) {
        Verdict::Consistent
    } else if band.form == Form::Rounded
        && estimate.quantity != Quantity::Count
        && figure.scale.printed(&estimate.value).is_some_and(is_near)
    {
        Verdict::Near
    } else {
        Verdict::Contradicted
    })
}

#[cfg(test)]
mod tests {
    use super::Verdict::{Confirmed, Consistent, Contradicted, Inconclusive, Near};
    use super::*;

    fn verdict(text: &str, estimate: &Estimate) -> Verdict {
        judge(&Figure::parse(text, None).unwrap(), estimate, &Meaning::Number, 3.0).unwrap().0
    }

    fn exact(value: &str, quantity: Quantity) -> Estimate {
        Estimate::exact(Number::parse_fraction(value).unwrap(), quantity)
    }

    fn sampled(value: &str, error: f64, fewest: f64) -> Estimate {
        let estimate = exact(value, Quantity::Probability);
        let interval = Some((estimate.value.to_f64() - 2.0 * error, estimate.value.to_f64() + 2.0 * error));
        Estimate {
            is_sampled: true,
            std_error: Some(error),
            interval,
            fewest: Some(fewest),
            is_settled: false,
            ..estimate
        }
    }

    #[test]
    fn an_exact_value_is_judged_by_the_last_digit() {
        let p = exact("187/231", Quantity::Probability);
        let figures = [
            "80.95%",
            "0.81",
            "80.9%",
            "80.92%",
            "187/231",
            "81/100",
            "1 in 1.24",
            "1 in 1.23",
            "> 80%",
            "< 80.9%",
            "1",
        ];
        let expected = [
            Confirmed,
            Confirmed,
            Near,
            Contradicted,
            Confirmed,
            Contradicted,
            Confirmed,
            Near,
            Confirmed,
            Contradicted,
            Contradicted,
        ];
        assert_eq!(figures.map(|figure| verdict(figure, &p)), expected);
        assert_eq!(
            ["< 0.5", "<= 0.5"].map(|figure| verdict(figure, &exact("1/2", Quantity::Other))),
            [Contradicted, Confirmed]
        );
    }

    #[test]
    fn a_count_is_never_near() {
        assert_eq!(verdict("1.2e3", &exact("1290", Quantity::Other)), Near);
        assert_eq!(verdict("1.2e3", &exact("1290", Quantity::Count)), Contradicted);
    }

    #[test]
    fn a_sample_confirms_only_with_its_whole_interval() {
        let p = sampled("0.3", 0.001, 1000.0);
        let figures = ["0.30", "0.300", "0.303", "0.305", "< 0.301", "< 0.31"];
        assert_eq!(
            figures.map(|figure| verdict(figure, &p)),
            [Confirmed, Consistent, Consistent, Contradicted, Inconclusive, Confirmed]
        );
        assert_eq!(verdict("0.30", &sampled("0.3", 0.001, 9.0)), Inconclusive);
        assert_eq!(verdict("0.3", &sampled("0.3", 0.031, 1000.0)), Inconclusive);
    }

    #[test]
    fn the_allowance_grows_with_the_table() {
        assert!((tolerated_errors(1) - 3.0).abs() < 1e-9);
        assert!((tolerated_errors(100) - 4.1971).abs() < 1e-3);
    }
}

//! How a published figure stands to a computed value.

use std::f64::consts::SQRT_2;
use std::fmt;

use super::band::Band;
use super::figure::{Figure, Form, Numeric};
use crate::base::number::Number;
use crate::engine::{Estimate, FURTHER_ERRORS, Margins, Quantity};
use crate::expr::compile::Meaning;

const TOLERATED_ERRORS: f64 = 3.0;
const FEWEST_HITS: f64 = 10.0;
/// A figure is `near` only within this part of the value, however few digits it has.
const NEAR_WITHIN: f64 = 0.05;
/// A figure is `consistent` only with a sample that would have caught one that is this part off.
const MUST_CATCH: f64 = 0.1;
/// A growing sample goes on until it is so many times sharper than `consistent` needs.
const SHARPER: f64 = 10.0;

/// How a published figure stands to the computed value. The first that applies is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Verdict {
    /// The value is undefined, or the sample is too small to say.
    Inconclusive,
    /// The value, or its whole interval, rounds to the figure.
    Confirmed,
    /// The difference is within sampling error, the source's and ours together, and ours is small enough to have caught a
    /// figure a tenth off.
    Consistent,
    /// The difference is less than one in the last printed digit, and no more than 5% of the value.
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

pub struct Judgement {
    pub verdict: Verdict,
    /// Why it is inconclusive.
    pub remark: Option<String>,
    /// Whether a sample that could grow may stop here.
    pub is_final: bool,
}

/// `None` if the figure is not of the value's type.
pub fn judge(figure: &Figure, estimate: &Estimate, meaning: &Meaning, tolerated: f64) -> Option<Judgement> {
    let word = match meaning {
        Meaning::Number | Meaning::Cards(_) => None,
        Meaning::Truth => Some(i64::from(figure.text.to_lowercase().parse::<bool>().ok()?)),
        // A value that is one fixed label does not know the others that it might have been.
        Meaning::Label(labels) if labels.entries.len() == 1 => Some(labels.code(&figure.text).unwrap_or(-1)),
        Meaning::Label(labels) => Some(labels.code(&figure.text)?),
    };
    let (verdict, is_final) = match word {
        Some(code) => {
            let verdict = if estimate.value == code.into() { Verdict::Confirmed } else { Verdict::Contradicted };
            (Ok(verdict), estimate.is_settled_beyond_doubt)
        }
        None => {
            let figure = figure.numeric.as_ref()?;
            let test = FigureTest { figure, band: Band::of(figure, estimate.quantity), estimate, tolerated };
            (test.verdict(), test.is_final())
        }
    };
    Some(match check_sample(estimate).and(verdict) {
        Ok(verdict) => Judgement { verdict, remark: None, is_final },
        Err(why) => Judgement {
            verdict: Verdict::Inconclusive,
            remark: Some(format!("{why}; take more samples, or count.")),
            is_final: false,
        },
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

/// A numeric figure set against an estimate.
struct FigureTest<'a> {
    figure: &'a Numeric,
    band: Band,
    estimate: &'a Estimate,
    /// In standard errors.
    tolerated: f64,
}

impl FigureTest<'_> {
    fn verdict(&self) -> Result<Verdict, &'static str> {
        let FigureTest { band, estimate, .. } = self;
        let is_inside = |value: &Number| band.distance(value).is_none();
        let ends =
            estimate.interval.and_then(|(low, high)| Some([Number::from_float(low)?, Number::from_float(high)?]));
        let ends_inside = ends.map_or([is_inside(&estimate.value); 2], |ends| ends.each_ref().map(is_inside));
        if ends_inside == [true; 2] {
            return Ok(Verdict::Confirmed);
        }
        if self.is_bound() && ends_inside[0] != ends_inside[1] {
            return Err("The interval lies across the bound");
        }
        let agreement = if self.is_within(self.tolerated) {
            Verdict::Consistent
        } else if self.is_near() {
            Verdict::Near
        } else {
            return Ok(Verdict::Contradicted);
        };
        if self.is_sharp(1.0) { Ok(agreement) } else { Err("The sample would not have caught a figure a tenth off") }
    }

    /// A sample stops when it is sharp, which does not depend on how it has strayed, or when its finding is beyond doubt.
    /// So it is as good as tested once, however often it is looked at.
    fn is_final(&self) -> bool {
        let estimate = self.estimate;
        if !estimate.is_sampled || estimate.interval.is_none() {
            return estimate.is_settled_beyond_doubt;
        }
        let errors = self.tolerated + FURTHER_ERRORS;
        let is_beyond_doubt =
            self.band.holds(&estimate.value, estimate.error().full_margins(errors)) || !self.is_within(errors);
        // Past this, all that is left in doubt is the source's sample.
        let outdoes_source =
            estimate.source_error.zip(estimate.std_error).is_some_and(|(theirs, ours)| theirs >= SHARPER * ours);
        is_beyond_doubt || !self.is_bound() && (self.is_sharp(SHARPER) || outdoes_source)
    }

    fn is_bound(&self) -> bool {
        matches!(self.band.form, Form::Bound { .. })
    }

    /// Whether the band is within so many standard errors, ours and the source's together.
    fn is_within(&self, errors: f64) -> bool {
        let theirs = errors * self.estimate.source_error.unwrap_or(0.0);
        let margins: Margins = self.estimate.error().full_margins(errors).map(|ours| libm::hypot(ours, theirs));
        self.band.meets(&self.estimate.value, margins)
    }

    /// Whether our error is so many `times` smaller than it takes to catch a figure that is a tenth off, or off its band.
    fn is_sharp(&self, times: f64) -> bool {
        let size = self.figure.value().map_or(0.0, |value| value.to_f64().abs());
        times * self.estimate.error().margins(TOLERATED_ERRORS).longer()
            <= (MUST_CATCH * size).max(self.band.half_width())
    }

    fn is_near(&self) -> bool {
        let FigureTest { figure, estimate, .. } = self;
        let is_within_a_unit =
            |shown: Number| (&shown - &figure.printed.value).abs().compare(&figure.printed.unit).is_lt();
        let is_close = |published: Number| {
            let gap = (&published - &estimate.value).over(&estimate.value);
            gap.is_some_and(|gap| gap.to_f64().abs() <= NEAR_WITHIN)
        };
        self.band.form == Form::Rounded
            && estimate.quantity != Quantity::Count
            && figure.scale.printed(&estimate.value).is_some_and(is_within_a_unit)
            && figure.value().is_some_and(is_close)
    }
}

#[cfg(test)]
mod tests {
    use super::Verdict::{Confirmed, Consistent, Contradicted, Inconclusive, Near};
    use super::*;

    fn verdict(text: &str, estimate: &Estimate) -> Verdict {
        judge(&Figure::parse(text, None).unwrap(), estimate, &Meaning::Number, 3.0).unwrap().verdict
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
        assert_eq!(verdict("1.2e3", &exact("1260", Quantity::Other)), Near);
        assert_eq!(verdict("1.2e3", &exact("1260", Quantity::Count)), Contradicted);
    }

    #[test]
    fn a_near_figure_is_within_a_twentieth_of_the_value() {
        assert_eq!(verdict("1%", &exact("0.0197", Quantity::Probability)), Contradicted);
        assert_eq!(verdict("1 in 2", &exact("0.35", Quantity::Probability)), Contradicted);
        assert_eq!(verdict("19", &exact("19.99", Quantity::Other)), Near);
        assert_eq!(verdict("18", &exact("18.99", Quantity::Other)), Contradicted);
        assert_eq!(verdict("-19", &exact("-19.99", Quantity::Other)), Near);
    }

    #[test]
    fn a_consistent_figure_needs_a_sample_that_would_have_caught_one_a_tenth_off() {
        let mean = |error: f64| Estimate { quantity: Quantity::Other, ..sampled("0.055", error, 1e6) };
        assert_eq!(verdict("5.400%", &mean(0.0017)), Consistent);
        assert_eq!(verdict("5.400%", &mean(0.0019)), Inconclusive);
        // Its band reaches 0.05 to either side, which is more than a tenth of it.
        assert_eq!(verdict("0.1", &mean(0.016)), Consistent);
        assert_eq!(verdict("0.1", &mean(0.017)), Inconclusive);
        // A weak sample can still show that a figure is far off.
        assert_eq!(verdict("9.000%", &mean(0.005)), Contradicted);
    }

    #[test]
    fn a_sample_stops_early_only_for_a_finding_beyond_doubt() {
        let is_final = |text: &str, error: f64| {
            let figure = Figure::parse(text, None).unwrap();
            judge(&figure, &sampled("0.3", error, 1000.0), &Meaning::Number, 3.0).unwrap().is_final
        };
        assert_eq!(["0.3000", "0.3080", "0.3100", "0.3"].map(|text| is_final(text, 0.002)), [false, false, true, true]);
        assert_eq!(["0.3000", "0.3020", "< 0.3015"].map(|text| is_final(text, 0.0005)), [true, true, false]);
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

//! The values that a published figure stands for.

use std::cmp::Ordering;

use super::figure::{Form, Numeric, Scale, Tolerance};
use crate::base::number::Number;
use crate::engine::{Margins, Quantity};

/// An end that is `None` is open.
pub struct Band {
    pub form: Form,
    pub low: Option<Number>,
    pub high: Option<Number>,
    includes_ends: bool,
}

impl Band {
    pub fn of(figure: &Numeric, quantity: Quantity) -> Band {
        let is_whole = figure.scale == Scale::Plain && figure.printed.unit == Number::ONE;
        let is_certainty =
            quantity == Quantity::Probability && is_whole && matches!(figure.printed.value.to_i64(), Some(0 | 1));
        let form = if is_certainty && figure.form == Form::Rounded { Form::Exact } else { figure.form };
        let centre = figure.value();
        let half = &figure.printed.unit * &Number::fraction(if figure.scale.falls() { -1 } else { 1 }, 2);
        let (low, high, includes_ends) = match form {
            Form::Rounded => (
                figure.scale.plain(&(&figure.printed.value - &half)),
                figure.scale.plain(&(&figure.printed.value + &half)),
                true,
            ),
            Form::Exact => (centre.clone(), centre.clone(), true),
            Form::Bound { side: Ordering::Less, inclusive } => (None, centre.clone(), inclusive),
            Form::Bound { inclusive, .. } => (centre.clone(), None, inclusive),
        };
        let (Some(tolerance), Some(centre)) = (&figure.tolerance, centre) else {
            return Band { form, low, high, includes_ends };
        };
        let reach = match tolerance {
            Tolerance::Absolute(reach) => reach.clone(),
            Tolerance::Relative(part) => part * &centre.abs(),
        };
        Band {
            form,
            low: low.map(|low| low.min(&centre - &reach)),
            high: high.map(|high| high.max(&centre + &reach)),
            includes_ends,
        }
    }

    /// Half its width; zero if it is open.
    pub fn half_width(&self) -> f64 {
        self.low.as_ref().zip(self.high.as_ref()).map_or(0.0, |(low, high)| (high - low).to_f64() / 2.0)
    }

    /// Whether it holds all from `margins.below` under the value to `margins.above` over it.
    pub fn holds(&self, value: &Number, margins: Margins) -> bool {
        let holds_end =
            |margin: f64| Number::from_float(margin).is_some_and(|margin| self.distance(&(value + &margin)).is_none());
        holds_end(-margins.below) && holds_end(margins.above)
    }

    /// Whether it has any value from `margins.below` under this one to `margins.above` over it.
    pub fn meets(&self, value: &Number, margins: Margins) -> bool {
        let is_above = self.low.as_ref().is_some_and(|low| value <= low);
        let margin = if is_above { margins.above } else { margins.below };
        self.distance(value).is_none_or(|distance| margin > 0.0 && distance <= margin)
    }

    /// How far outside the band a value is; `None` if it is inside.
    pub fn distance(&self, value: &Number) -> Option<f64> {
        let beyond = self.low.iter().map(|low| low - value).chain(self.high.iter().map(|high| value - high));
        beyond.filter(|gap| !(gap.is_negative() || self.includes_ends && gap.is_zero())).map(|gap| gap.to_f64()).next()
    }
}

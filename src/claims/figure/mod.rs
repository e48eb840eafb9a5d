//! A figure as it was printed, and the values that it stands for.

mod footnote;
mod forms;
mod margin;
mod numeric;
mod scale;

pub use footnote::{starts_with_footnote_mark, without_footnote_marks};
pub use forms::is_formula;
pub use numeric::{Form, Numeric, Tolerance};
pub use scale::Scale;

use crate::base::error::Result;
use crate::base::number::Number;
use crate::base::units::{grouped, short};
use crate::expr::compile::Scalar;
use crate::scenario::DecimalMark;

pub const FORMS: &str = "write it as printed: `54,912`, `0.0890%`, `1 in 7 463`, `2/990`, `< 0.1%` or `true`";

#[derive(Clone, Debug, PartialEq)]
pub struct Figure {
    pub text: String,
    /// `None` for a word, such as `true` or a label.
    pub numeric: Option<Numeric>,
}

impl Figure {
    pub fn parse(text: &str, mark: Option<DecimalMark>) -> Result<Figure> {
        Ok(Figure { text: text.trim().to_owned(), numeric: forms::read(text, mark)? })
    }

    /// Whichever mark the text has, it is taken for thousands where it can be.
    pub fn parse_with_thousands(text: &str) -> Option<Figure> {
        let mark = if text.contains(',') { DecimalMark::Point } else { DecimalMark::Comma };
        Figure::parse(text, Some(mark)).ok()
    }

    /// As [`Numeric::value`]. A word has none.
    pub fn value(&self) -> Option<Number> {
        self.numeric.as_ref()?.value()
    }

    /// The same printed number, taken to be on another scale.
    pub fn read_as(&self, scale: &Scale) -> Figure {
        Figure { text: self.text.clone(), numeric: self.numeric.as_ref().map(|numeric| numeric.read_as(scale)) }
    }

    /// `value` in this figure's form, with two more digits than it has.
    pub fn restate(&self, value: &Scalar) -> String {
        let (Some(figure), Scalar::Number(value)) = (&self.numeric, value) else { return value.to_string() };
        let Some(shown) = figure.scale.printed(value) else { return value.to_string() };
        let places = (0..20).find(|&places| Number::power_of_ten(-places) <= figure.printed.unit).unwrap_or(20);
        let digits = match figure.form {
            // A figure with all its digits is shown against all of ours.
            _ if shown.is_whole() && figure.printed.unit <= Number::ONE => grouped(&shown.to_string()),
            _ if shown.is_whole() => short(&shown),
            Form::Rounded if shown.abs() >= Number::power_of_ten(-places) => shown.fixed(places as usize + 2),
            _ => shown.significant(6),
        };
        figure.scale.write(&digits)
    }
}

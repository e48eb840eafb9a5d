//! What a check computed, as typed values.

use super::cell::{Cell, Estimate};
use crate::claims::Check;
use crate::expr::compile::Scalar;

impl Check {
    /// The value that [`Check::computed`] words, or [`Cell::Empty`] if it is undefined. A sampled number is an
    /// estimate with its standard error, but with no interval.
    ///
    /// ```
    /// use dealodds::{BigRational, Cell, Options, Scenario};
    ///
    /// let text = r#"
    ///     deck = "poker"
    ///     deal = { hand = 5 }
    ///     claim = [{ name = "flush", value = "P(category(hand) == 'flush')", published = "0.2%" }]
    /// "#;
    /// let checks = dealodds::verify(&Scenario::parse("flushes", text)?, &Options::new())?;
    ///
    /// assert_eq!(checks[0].value(), Cell::Fraction(BigRational::new(5108.into(), 2_598_960.into())));
    /// # Ok::<(), dealodds::Error>(())
    /// ```
    pub fn value(&self) -> Cell {
        match &self.computed {
            None => Cell::Empty,
            Some(Scalar::Number(number)) if self.is_sampled => {
                Cell::Estimate(Estimate { value: number.to_f64(), std_error: self.std_error, interval: None })
            }
            Some(scalar) => Cell::of_written(scalar.clone().into()),
        }
    }

    /// The standard error of a sampled value, where the sample tells of one.
    pub fn std_error(&self) -> Option<f64> {
        self.std_error
    }

    /// Whether the deals were sampled, not counted.
    pub fn is_sampled(&self) -> bool {
        self.is_sampled
    }

    /// The name of the scenario that has the claim.
    pub fn scenario(&self) -> &str {
        &self.scenario
    }

    /// Where the figure was published, if the claim says.
    pub fn source(&self) -> Option<&str> {
        Some(self.source.as_str()).filter(|source| !source.is_empty())
    }
}

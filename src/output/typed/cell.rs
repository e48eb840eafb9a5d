//! One typed value.

use std::ops::RangeInclusive;

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::ToPrimitive;

use crate::base::number::Number;
use crate::output::cell::{Cell as Written, Sampled};

/// A value in a [`Table`](crate::Table) or a [`Check`](crate::Check). Its variant says how well it is known.
///
/// ```
/// use dealodds::{BigRational, Cell, Options, Scenario};
///
/// let text = r#"table = [{ name = "numbers", values = { a = "6 / 3", b = "1 / 3", c = "sqrt(2)" } }]"#;
/// let tables = dealodds::run(&Scenario::parse("numbers", text)?, &Options::new())?;
/// let values: Vec<Cell> = tables[0].typed_column("value").unwrap().collect();
///
/// assert_eq!(values[0], Cell::Integer(2.into()));
/// assert_eq!(values[1], Cell::Fraction(BigRational::new(1.into(), 3.into())));
/// assert_eq!(values[2], Cell::Rounded(2f64.sqrt()));
/// # Ok::<(), dealodds::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Cell {
    /// The column does not apply to the row, or the value is undefined.
    Empty,
    /// An exact whole number, of any size. An exact probability of 0 or 1 is one too.
    Integer(BigInt),
    /// An exact number that is not whole, in lowest terms.
    Fraction(BigRational),
    /// A number that is known only to so many digits, though not for want of samples: an irrational one such as most
    /// values of `sd`, or what is made from one. Standard errors and the ends of intervals are of this kind too.
    /// Past the range of `f64` it is infinite.
    Rounded(f64),
    /// A number that rests on sampled deals.
    Estimate(Estimate),
    /// A label or other text, such as `flush`.
    Label(String),
    /// A truth value.
    Truth(bool),
}

impl Cell {
    /// The number, if it is exact: an integer or a fraction.
    pub fn to_fraction(&self) -> Option<BigRational> {
        match self {
            Cell::Integer(integer) => Some(BigRational::from_integer(integer.clone())),
            Cell::Fraction(fraction) => Some(fraction.clone()),
            Cell::Rounded(_) | Cell::Estimate(_) | Cell::Empty | Cell::Label(_) | Cell::Truth(_) => None,
        }
    }

    /// The nearest float to a number of any kind.
    pub fn to_f64(&self) -> Option<f64> {
        match self {
            Cell::Integer(integer) => integer.to_f64(),
            Cell::Fraction(fraction) => fraction.to_f64(),
            Cell::Rounded(value) => Some(*value),
            Cell::Estimate(estimate) => Some(estimate.value),
            Cell::Empty | Cell::Label(_) | Cell::Truth(_) => None,
        }
    }

    pub(crate) fn of_written(cell: Written) -> Cell {
        match cell {
            Written::Empty => Cell::Empty,
            Written::Text(text) => Cell::Label(text),
            Written::Truth(truth) => Cell::Truth(truth),
            Written::Number(number) | Written::Count(number) => Cell::of_number(&number),
            Written::Sampled(sampled) => {
                let Sampled { value, std_error, interval } = *sampled;
                Cell::Estimate(Estimate { value: value.to_f64(), std_error, interval })
            }
        }
    }

    pub(crate) fn of_number(number: &Number) -> Cell {
        if number.is_rounded() {
            Cell::Rounded(number.to_f64())
        } else if number.is_whole() {
            Cell::Integer(number.to_ratio().to_integer())
        } else {
            Cell::Fraction(number.to_ratio())
        }
    }
}

/// A sampled number, with what is known of its error.
///
/// ```
/// use dealodds::{Cell, Method, Options, Scenario};
///
/// let text = r#"
///     deck = "poker"
///     deal = { hand = 5 }
///     table = [{ name = "pairs", values = { pair = "P(category(hand) == 'pair')" } }]
/// "#;
/// let options = Options::new().method(Method::Sample).samples(10_000);
/// let tables = dealodds::run(&Scenario::parse("pairs", text)?, &options)?;
///
/// let Some(Cell::Estimate(pair)) = tables[0].typed_column("value").unwrap().next() else { panic!() };
/// assert!((pair.value() - 0.4226).abs() < 4.0 * pair.std_error().unwrap());
/// assert!(pair.interval().unwrap().contains(&pair.value()));
/// # Ok::<(), dealodds::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Estimate {
    pub(super) value: f64,
    pub(super) std_error: Option<f64>,
    pub(super) interval: Option<RangeInclusive<f64>>,
}

impl Estimate {
    /// What the sample gave.
    pub fn value(&self) -> f64 {
        self.value
    }

    /// The standard error. `None` where the sample tells of none, as for an event that it never saw.
    pub fn std_error(&self) -> Option<f64> {
        self.std_error
    }

    /// The 95% interval, which need not be centred on the value. `None` where the sample gives none.
    pub fn interval(&self) -> Option<RangeInclusive<f64>> {
        self.interval.clone()
    }
}

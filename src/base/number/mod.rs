//! Exact rational numbers, quick while they fit machine words.

mod combinatorics;
mod decimal;
mod functions;
mod long;
pub mod printed;
mod stored;
mod whole;

use std::cmp::Ordering;
use std::ops::{Add, AddAssign, Mul, Neg, Sub};

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::float::FloatCore;
use num_traits::{Signed, ToPrimitive};

pub use combinatorics::{binomial, multinomial};
pub use decimal::is_digits;
pub use functions::{ArithmeticError, Operator};
pub use whole::Whole;

/// A rational number. The result of a root is a nearby rational marked as rounded, and so is all that is made from it.
/// Sums are exact even then, so the order of adding never matters.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Number {
    value: Ratio,
    rounded: bool,
}

/// In lowest terms with a positive denominator, and `Small` whenever it fits, so that equal values are equal here.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Ratio {
    Small(i64, i64),
    Big(Box<BigRational>),
}

impl Number {
    pub const ZERO: Number = Number::whole(0);
    pub const ONE: Number = Number::whole(1);

    pub const fn whole(value: i64) -> Number {
        Number { value: Ratio::Small(value, 1), rounded: false }
    }

    /// `denominator` must be positive.
    #[inline]
    pub fn fraction(numerator: i128, denominator: i128) -> Number {
        match i64::try_from(numerator) {
            Ok(whole) if denominator == 1 => Number::whole(whole),
            _ => Number::reduced(numerator, denominator),
        }
    }

    fn reduced(numerator: i128, denominator: i128) -> Number {
        let (numerator, denominator) = if denominator == 1 {
            (numerator, 1)
        } else if let (Ok(numerator), Ok(denominator)) = (i64::try_from(numerator), i64::try_from(denominator)) {
            match common_divisor(numerator, denominator) {
                1 => (i128::from(numerator), i128::from(denominator)),
                common => (i128::from(numerator / common), i128::from(denominator / common)),
            }
        } else {
            let common = numerator.gcd(&denominator);
            (numerator / common, denominator / common)
        };
        let value = match (i64::try_from(numerator), i64::try_from(denominator)) {
            (Ok(numerator), Ok(denominator)) => Ratio::Small(numerator, denominator),
            _ => Ratio::Big(Box::new(BigRational::new_raw(numerator.into(), denominator.into()))),
        };
        Number { value, rounded: false }
    }

    /// The exact value of a finite float, marked as rounded.
    pub fn from_float(value: f64) -> Option<Number> {
        // The denominator is a power of two, so lowest terms need no greatest common divisor.
        let (mantissa, exponent, sign) = value.is_finite().then(|| value.integer_decode())?;
        let zeros = mantissa.trailing_zeros() % u64::BITS;
        let exponent = if mantissa == 0 { 0 } else { i32::from(exponent) + zeros as i32 };
        let numerator = BigInt::from(i64::from(sign) * (mantissa >> zeros) as i64) << exponent.max(0);
        Some(Number::from(BigRational::new_raw(numerator, BigInt::from(1) << (-exponent).max(0))).marked(true))
    }

    pub fn marked(self, rounded: bool) -> Number {
        Number { rounded, ..self }
    }

    pub fn is_rounded(&self) -> bool {
        self.rounded
    }

    pub fn is_zero(&self) -> bool {
        matches!(self.value, Ratio::Small(0, _))
    }

    pub fn is_negative(&self) -> bool {
        match &self.value {
            Ratio::Small(numerator, _) => *numerator < 0,
            Ratio::Big(value) => value.is_negative(),
        }
    }

    pub fn is_whole(&self) -> bool {
        match &self.value {
            Ratio::Small(_, denominator) => *denominator == 1,
            Ratio::Big(value) => value.is_integer(),
        }
    }

    /// Numerator and denominator, where both fit a machine word.
    #[inline]
    pub fn small_parts(&self) -> Option<(i64, i64)> {
        match self.value {
            Ratio::Small(numerator, denominator) => Some((numerator, denominator)),
            Ratio::Big(_) => None,
        }
    }

    #[inline]
    pub fn to_i64(&self) -> Option<i64> {
        self.small_parts().filter(|&(_, denominator)| denominator == 1).map(|(numerator, _)| numerator)
    }

    pub fn to_ratio(&self) -> BigRational {
        match &self.value {
            Ratio::Small(numerator, denominator) => BigRational::new_raw((*numerator).into(), (*denominator).into()),
            Ratio::Big(value) => (**value).clone(),
        }
    }

    pub fn to_f64(&self) -> f64 {
        match &self.value {
            Ratio::Small(numerator, denominator) => *numerator as f64 / *denominator as f64,
            Ratio::Big(value) => value.to_f64().unwrap_or(f64::NAN),
        }
    }

    /// The length of the longer of numerator and denominator.
    pub fn bits(&self) -> u64 {
        match &self.value {
            Ratio::Small(numerator, denominator) => {
                u64::from((numerator.unsigned_abs() | denominator.unsigned_abs()).ilog2()) + 1
            }
            Ratio::Big(value) => value.numer().bits().max(value.denom().bits()),
        }
    }

    /// Orders by value alone, whereas `Ord` also tells a rounded number from an exact one.
    pub fn compare(&self, other: &Number) -> Ordering {
        match self.small_pair(other) {
            Some([a, b, c, d]) => (a * d).cmp(&(c * b)),
            None => self.to_ratio().cmp(&other.to_ratio()),
        }
    }

    pub fn abs(&self) -> Number {
        if self.is_negative() { -self } else { self.clone() }
    }

    pub fn floor(&self) -> Number {
        match &self.value {
            Ratio::Small(numerator, denominator) => Number::whole(numerator.div_euclid(*denominator)),
            Ratio::Big(value) => value.floor().into(),
        }
    }

    pub fn ceil(&self) -> Number {
        -&(-self).floor()
    }

    /// Halves go away from zero.
    pub fn round(&self) -> Number {
        let magnitude = (&self.abs() + &Number::fraction(1, 2)).floor();
        if self.is_negative() { -&magnitude } else { magnitude }
    }

    /// `None` for a zero divisor.
    pub fn over(&self, divisor: &Number) -> Option<Number> {
        if divisor.is_zero() {
            return None;
        }
        let quotient = match self.small_pair(divisor) {
            Some([a, b, c, d]) => Number::fraction(a * d * c.signum(), b * c.abs()),
            None => (self.to_ratio() / divisor.to_ratio()).into(),
        };
        Some(quotient.marked(self.rounded || divisor.rounded))
    }

    fn small_pair(&self, other: &Number) -> Option<[i128; 4]> {
        let ((a, b), (c, d)) = (self.small_parts()?, other.small_parts()?);
        Some([a, b, c, d].map(i128::from))
    }
}

/// The greatest one. `denominator` must be positive.
fn common_divisor(numerator: i64, denominator: i64) -> i64 {
    let numerator = numerator.unsigned_abs();
    let denominator = denominator.unsigned_abs();
    let smaller = numerator.min(denominator);
    // The binary method takes a step for each bit of the larger number, which one division cuts down first.
    let remainder = numerator.max(denominator).checked_rem(smaller).unwrap_or(denominator);
    smaller.gcd(&remainder) as i64
}

impl Add for &Number {
    type Output = Number;

    #[inline]
    fn add(self, other: &Number) -> Number {
        if let Some(sum) = self.to_i64().zip(other.to_i64()).and_then(|(a, b)| a.checked_add(b)) {
            return Number::whole(sum).marked(self.rounded || other.rounded);
        }
        let sum = match self.small_pair(other) {
            Some([a, b, c, d]) => Number::fraction(a * d + c * b, b * d),
            None => long::sum(&self.to_ratio(), &other.to_ratio()).into(),
        };
        sum.marked(self.rounded || other.rounded)
    }
}

impl AddAssign<&Number> for Number {
    fn add_assign(&mut self, other: &Number) {
        *self = &*self + other;
    }
}

impl Mul for &Number {
    type Output = Number;

    #[inline]
    fn mul(self, other: &Number) -> Number {
        if let Some(product) = self.to_i64().zip(other.to_i64()).and_then(|(a, b)| a.checked_mul(b)) {
            return Number::whole(product).marked(self.rounded || other.rounded);
        }
        let product = match self.small_pair(other) {
            Some([a, b, c, d]) => Number::fraction(a * c, b * d),
            None => long::product(&self.to_ratio(), &other.to_ratio()).into(),
        };
        product.marked(self.rounded || other.rounded)
    }
}

impl Neg for &Number {
    type Output = Number;

    fn neg(self) -> Number {
        let negated = match &self.value {
            // It is in lowest terms already.
            &Ratio::Small(numerator, denominator) if numerator != i64::MIN => {
                Number { value: Ratio::Small(-numerator, denominator), rounded: false }
            }
            _ => (-self.to_ratio()).into(),
        };
        negated.marked(self.rounded)
    }
}

impl Sub for &Number {
    type Output = Number;

    fn sub(self, other: &Number) -> Number {
        self + &-other
    }
}

impl std::iter::Sum for Number {
    fn sum<I: Iterator<Item = Number>>(terms: I) -> Number {
        terms.fold(Number::ZERO, |sum, term| &sum + &term)
    }
}

impl Ord for Number {
    fn cmp(&self, other: &Number) -> Ordering {
        self.compare(other).then(self.rounded.cmp(&other.rounded))
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Number) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Default for Number {
    fn default() -> Number {
        Number::ZERO
    }
}

impl From<BigRational> for Number {
    fn from(value: BigRational) -> Number {
        let value = match (value.numer().to_i64(), value.denom().to_i64()) {
            (Some(numerator), Some(denominator)) => Ratio::Small(numerator, denominator),
            _ => Ratio::Big(Box::new(value)),
        };
        Number { value, rounded: false }
    }
}

impl From<BigInt> for Number {
    fn from(value: BigInt) -> Number {
        BigRational::from_integer(value).into()
    }
}

impl From<BigUint> for Number {
    fn from(value: BigUint) -> Number {
        BigInt::from(value).into()
    }
}

impl From<u128> for Number {
    fn from(value: u128) -> Number {
        i64::try_from(value).map_or_else(|_| BigInt::from(value).into(), Number::whole)
    }
}

macro_rules! from_word {
    ($($word:ty),*) => {$(
        impl From<$word> for Number {
            fn from(value: $word) -> Number {
                Number::fraction(value as i128, 1)
            }
        }
    )*};
}
from_word!(bool, u8, u16, i32, i64, u64, usize);

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn edgy() -> impl Strategy<Value = (i64, i64)> {
        let numerator = prop_oneof![-9i64..9, any::<i64>(), Just(i64::MIN), Just(i64::MAX)];
        (numerator, prop_oneof![1i64..9, 1..=i64::MAX, Just(i64::MAX)])
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(2000))]
        #[test]
        fn a_float_becomes_the_fraction_that_it_is(value in prop_oneof![any::<f64>(), Just(0.0), Just(f64::NAN)]) {
            prop_assert_eq!(Number::from_float(value), BigRational::from_float(value).map(|own| Number::from(own).marked(true)));
        }

        #[test]
        fn machine_words_agree_with_big_rationals((a, b) in edgy(), (c, d) in edgy()) {
            let (x, y) = (Number::fraction(a.into(), b.into()), Number::fraction(c.into(), d.into()));
            let (p, q) = (BigRational::new(a.into(), b.into()), BigRational::new(c.into(), d.into()));
            prop_assert_eq!(&x + &y, Number::from(&p + &q));
            prop_assert_eq!(&x - &y, Number::from(&p - &q));
            prop_assert_eq!(&x * &y, Number::from(&p * &q));
            prop_assert_eq!(x.over(&y), (c != 0).then(|| Number::from(&p / &q)));
            prop_assert_eq!(x.compare(&y), p.cmp(&q));
            prop_assert_eq!([x.floor(), x.ceil(), x.round()], [p.floor(), p.ceil(), p.round()].map(Number::from));
        }
    }
}

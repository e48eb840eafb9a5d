//! Exact fractions that are never reduced.
//!
//! The means of one step mostly share a denominator, a falling factorial, so adding them is adding whole numbers.

use std::cmp::Ordering;

use num_rational::BigRational;

use crate::base::number::{Number, Whole};

#[derive(Clone, Debug)]
pub struct Ratio {
    pub numerator: Whole,
    /// Positive.
    pub denominator: Whole,
}

/// The least number that `multiple` must be multiplied by for `divisor` to divide it.
pub fn missing_factor(multiple: &Whole, divisor: &Whole) -> Whole {
    divisor / &multiple.gcd(divisor)
}

impl Ratio {
    pub const ZERO: Ratio = Ratio { numerator: Whole::ZERO, denominator: Whole::ONE };

    pub fn new(numerator: impl Into<Whole>, denominator: impl Into<Whole>) -> Ratio {
        Ratio { numerator: numerator.into(), denominator: denominator.into() }
    }

    pub fn of(number: &Number) -> Ratio {
        match number.small_parts() {
            Some((numerator, denominator)) => Ratio::new(numerator, denominator),
            None => {
                let (numerator, denominator) = number.to_ratio().into_raw();
                Ratio::new(numerator, denominator)
            }
        }
    }

    pub fn to_number(&self) -> Number {
        let common = self.numerator.gcd(&self.denominator);
        let reduced = |part: &Whole| (part / &common).to_big().into_owned();
        BigRational::new_raw(reduced(&self.numerator), reduced(&self.denominator)).into()
    }

    /// The mean of some values, each so many times. There is at least one.
    #[inline]
    pub fn mean<'a, W: Into<u128>>(terms: impl IntoIterator<Item = (&'a Ratio, W)>) -> Ratio {
        let mut sum = Ratio::ZERO;
        let mut all_times = 0u128;
        for (value, times) in terms {
            let times = times.into();
            sum.add(value, times);
            all_times += times;
        }
        if all_times != 1 {
            sum.denominator *= &all_times.into();
        }
        sum
    }

    #[inline]
    pub fn add(&mut self, other: &Ratio, times: u128) {
        if other.numerator.is_zero() {
            return;
        }
        if self.denominator == other.denominator {
            match times {
                1 => self.numerator += &other.numerator,
                _ => self.numerator += &(&other.numerator * &times.into()),
            }
        } else if self.numerator.is_zero() {
            *self = Ratio { numerator: &other.numerator * &times.into(), denominator: other.denominator.clone() };
        } else {
            let common = self.denominator.gcd(&other.denominator);
            let (own_factor, other_factor) = (&other.denominator / &common, &self.denominator / &common);
            self.numerator *= &own_factor;
            self.numerator += &(&other.numerator * &(&other_factor * &times.into()));
            self.denominator *= &own_factor;
        }
    }

    #[inline]
    pub fn compare(&self, other: &Ratio) -> Ordering {
        if self.denominator == other.denominator {
            return self.numerator.cmp(&other.numerator);
        }
        (&self.numerator * &other.denominator).cmp(&(&other.numerator * &self.denominator))
    }
}

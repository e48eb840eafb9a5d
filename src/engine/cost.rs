//! What work costs. Costs are counted by a fixed model and never timed, so that a plan is the same on every machine.

use std::cmp::Ordering;
use std::fmt;
use std::iter::Sum;
use std::ops::{Add, Mul, Sub};

use crate::base::units::duration;

/// A time on one thread.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub struct Cost {
    nanoseconds: f64,
}

impl Cost {
    pub const ZERO: Cost = Cost::nanoseconds(0.0);
    pub const ENDLESS: Cost = Cost::nanoseconds(f64::INFINITY);

    pub const fn nanoseconds(nanoseconds: f64) -> Cost {
        Cost { nanoseconds }
    }

    pub const fn seconds(seconds: f64) -> Cost {
        Cost::nanoseconds(seconds * 1e9)
    }

    pub fn in_nanoseconds(self) -> f64 {
        self.nanoseconds
    }

    pub fn in_seconds(self) -> f64 {
        self.nanoseconds * 1e-9
    }

    /// For storing it without rounding.
    pub fn to_bits(self) -> u64 {
        self.nanoseconds.to_bits()
    }

    pub fn from_bits(bits: u64) -> Cost {
        Cost::nanoseconds(f64::from_bits(bits))
    }

    pub fn total_cmp(&self, other: &Cost) -> Ordering {
        self.nanoseconds.total_cmp(&other.nanoseconds)
    }

    pub fn min(self, other: Cost) -> Cost {
        Cost::nanoseconds(self.nanoseconds.min(other.nanoseconds))
    }

    pub fn max(self, other: Cost) -> Cost {
        Cost::nanoseconds(self.nanoseconds.max(other.nanoseconds))
    }
}

impl Add for Cost {
    type Output = Cost;

    fn add(self, other: Cost) -> Cost {
        Cost::nanoseconds(self.nanoseconds + other.nanoseconds)
    }
}

impl Sub for Cost {
    type Output = Cost;

    fn sub(self, other: Cost) -> Cost {
        Cost::nanoseconds(self.nanoseconds - other.nanoseconds)
    }
}

impl Mul<f64> for Cost {
    type Output = Cost;

    fn mul(self, times: f64) -> Cost {
        Cost::nanoseconds(self.nanoseconds * times)
    }
}

impl Sum for Cost {
    fn sum<I: Iterator<Item = Cost>>(costs: I) -> Cost {
        costs.fold(Cost::ZERO, Add::add)
    }
}

impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&duration(self.in_seconds()))
    }
}

//! Sums and products of long fractions, most of whose time goes to greatest common divisors.
//!
//! The operands are in lowest terms, so only some of their parts can have one (Knuth, TAOCP 4.5.1). `BigRational` also
//! reduces each whole result.

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{Signed, Zero};

pub fn sum(left: &BigRational, right: &BigRational) -> BigRational {
    if left.is_integer() && right.is_integer() {
        return BigRational::from_integer(left.numer() + right.numer());
    }
    let shared = common_divisor(left.denom(), right.denom());
    let left_rest = left.denom() / &shared;
    let right_rest = right.denom() / &shared;
    let numerator = left.numer() * right_rest + right.numer() * &left_rest;
    let cancelled = common_divisor(&numerator, &shared);
    BigRational::new_raw(numerator / &cancelled, left_rest * (right.denom() / cancelled))
}

pub fn product(left: &BigRational, right: &BigRational) -> BigRational {
    if left.is_integer() && right.is_integer() {
        return BigRational::from_integer(left.numer() * right.numer());
    }
    let falling = common_divisor(left.numer(), right.denom());
    let rising = common_divisor(right.numer(), left.denom());
    let numerator = (left.numer() / &falling) * (right.numer() / &rising);
    BigRational::new_raw(numerator, (left.denom() / rising) * (right.denom() / falling))
}

/// The binary method takes a step for each bit of the longer number. Two divisions spare most of them where one number
/// is short, or is nearly a multiple of the other, as denominators often are.
fn common_divisor(number: &BigInt, denominator: &BigInt) -> BigInt {
    let remainder = number % denominator;
    if remainder.is_zero() {
        return denominator.clone();
    }
    let next = denominator % &remainder;
    if next.is_zero() { remainder.abs() } else { remainder.gcd(&next) }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    /// Of few primes, so that many parts have divisors in common.
    fn fraction() -> impl Strategy<Value = BigRational> {
        let whole =
            || vec(1..40u32, 0..30).prop_map(|factors| factors.into_iter().map(BigInt::from).product::<BigInt>());
        (-1..=1, whole(), whole()).prop_map(|(sign, above, below)| BigRational::new(above * sign, below))
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(300))]
        #[test]
        fn the_terms_are_those_of_big_rationals(a in fraction(), b in fraction()) {
            for b in [b, -&a, a.clone()] {
                prop_assert_eq!(sum(&a, &b).into_raw(), (&a + &b).into_raw());
                prop_assert_eq!(product(&a, &b).into_raw(), (&a * &b).into_raw());
            }
        }
    }
}

//! Ways to choose.

use num_bigint::BigUint;

pub fn binomial(n: usize, k: usize) -> BigUint {
    if k > n {
        return BigUint::ZERO;
    }
    let in_words = (0..k.min(n - k))
        .try_fold(1u64, |ways, taken| Some(ways.checked_mul((n - taken) as u64)? / (taken as u64 + 1)));
    if let Some(ways) = in_words {
        return ways.into();
    }
    (0..k.min(n - k)).fold(BigUint::from(1u8), |ways, taken| ways * (n - taken) / (taken + 1))
}

/// The ways to split as many cards as `sizes` add up to into sets of those sizes.
pub fn multinomial(sizes: impl IntoIterator<Item = usize>) -> BigUint {
    let mut cards = 0;
    let choices = sizes.into_iter().map(|size| {
        cards += size;
        binomial(cards, size)
    });
    choices.product()
}

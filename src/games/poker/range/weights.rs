//! Weights: as they are written, and as the whole numbers that deals are counted with.

use num_bigint::BigInt;
use num_integer::Integer;

use super::error::RangeError;
use crate::base::error::{BadInput, Result};
use crate::base::number::Number;

/// No whole weight is above ten to this power, so that those of all the hands of a size add up within 64 bits.
pub fn weight_digits(size: usize) -> u32 {
    if size == 2 { 16 } else { 12 }
}

pub fn read_weight(text: &str, is_percent: bool) -> Result<Number> {
    let (digits, is_percent) = text.strip_suffix('%').map_or((text, is_percent), |digits| (digits, true));
    let unit = Number::fraction(1, if is_percent { 100 } else { 1 });
    match Number::parse(digits).map(|number| &number * &unit) {
        Some(weight) if (Number::ZERO..=Number::ONE).contains(&weight) => Ok(weight),
        _ => {
            let help = "write `AQs:0.75` from 0 to 1, or `AQs@75` from 0 to 100";
            Err(RangeError::BadWeight(text.to_owned()).error().help(help))
        }
    }
}

pub struct WholeWeights {
    pub weights: Vec<u64>,
    /// Whether they are only nearly in the proportions that were written.
    pub is_rounded: bool,
}

impl WholeWeights {
    /// Multiplies `weights`, which are above zero, by the least number that makes them whole, if they then fit.
    pub fn new(weights: &[Number], digits: u32) -> WholeWeights {
        let mut denominator = BigInt::from(1);
        for weight in weights {
            denominator = denominator.lcm(weight.to_ratio().denom());
        }
        let greatest = weights.iter().max().expect("a range has hands");
        let limit = Number::power_of_ten(digits.into());
        let largest_scale = limit.over(greatest).expect("weights are above zero");
        let scale = Number::from(denominator).min(largest_scale);

        let mut whole = WholeWeights { weights: Vec::new(), is_rounded: false };
        for weight in weights {
            let scaled = weight * &scale;
            whole.is_rounded |= !scaled.is_whole();
            // However rare a hand is, it stays in the range.
            let rounded = scaled.round().max(Number::ONE);
            whole.weights.push(rounded.to_i64().expect("the scale keeps weights within the limit") as u64);
        }
        whole
    }
}

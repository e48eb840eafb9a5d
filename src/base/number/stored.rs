//! Numbers in checkpoints: `7`, `-2/3`, or `~5/4` for one that is rounded.

use num_rational::BigRational;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Number;

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&format_args!("{}{}", if self.rounded { "~" } else { "" }, self.to_ratio()))
    }
}

impl<'de> Deserialize<'de> for Number {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Number, D::Error> {
        let text = String::deserialize(deserializer)?;
        let ratio: BigRational = text.trim_start_matches('~').parse().map_err(D::Error::custom)?;
        Ok(Number::from(ratio).marked(text.starts_with('~')))
    }
}

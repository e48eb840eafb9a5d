//! How to compute, as the page's fields have it.

use dealodds::Options;
use serde::Deserialize;

use crate::failure::Failure;
use crate::host;

/// A float holds every whole number below this.
const EXACT_FLOATS: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;

/// What is left out is as the scenario says.
#[derive(Clone, Default, PartialEq, Deserialize)]
pub struct Settings {
    method: Option<String>,
    samples: Option<String>,
    seed: Option<String>,
    rng: Option<String>,
}

impl Settings {
    pub fn options(&self) -> Result<Options, Failure> {
        let mut options =
            Options::new().threads(1).on_progress(|progress| host::progress(progress.name(), progress.done()));
        if let Some(method) = &self.method {
            options = options.method(method.parse()?);
        }
        if let Some(samples) = &self.samples {
            options = options.samples(whole("samples", samples)?);
        }
        if let Some(seed) = &self.seed {
            options = options.seed(whole("seed", seed)?);
        }
        if let Some(generator) = &self.rng {
            options = options.generator(generator.parse()?);
        }
        Ok(options)
    }
}

/// Reads `1000000`, `1_000_000` or `1e6` from the field of this label.
pub fn whole(label: &'static str, text: &str) -> Result<u64, Failure> {
    let digits = text.trim().replace('_', "");
    let with_exponent = || {
        let number: f64 = digits.parse().ok()?;
        (number.fract() == 0.0 && (0.0..EXACT_FLOATS).contains(&number)).then_some(number as u64)
    };
    digits.parse().ok().or_else(with_exponent).ok_or_else(|| Failure::NotWhole { label, text: text.to_owned() })
}

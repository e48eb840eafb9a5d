//! How to compute, as the page's fields have it.

use std::str::FromStr;

use dealodds::{Error, Options};
use serde::Deserialize;

use crate::failure::{Failure, of_field};
use crate::host;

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
        if let Some(method) = parsed("method", &self.method)? {
            options = options.method(method);
        }
        // The engine takes as many as a signed number holds.
        match count::<i64>("samples", &self.samples)? {
            Some(0) => return Err(Failure::new("samples", "a sample needs some deals".into(), "give 1 or more")),
            Some(samples) => options = options.samples(samples.unsigned_abs()),
            None => {}
        }
        if let Some(seed) = count("seed", &self.seed)? {
            options = options.seed(seed);
        }
        if let Some(generator) = parsed("rng", &self.rng)? {
            options = options.generator(generator);
        }
        Ok(options)
    }
}

/// What a field holds, unless it is empty.
pub fn parsed<T: FromStr<Err = Error>>(field: &str, text: &Option<String>) -> Result<Option<T>, Failure> {
    text.as_deref().map(str::parse).transpose().map_err(of_field(field))
}

/// As [`parsed`], for a whole number.
pub fn count<T: TryFrom<u64>>(field: &str, text: &Option<String>) -> Result<Option<T>, Failure> {
    let Some(text) = text else { return Ok(None) };
    let refusal = || Failure::new(field, format!("`{text}` is not a whole number"), "write it as `1000` or `1,000`");
    let too_large = |_| Failure::new(field, format!("`{text}` is too large"), "give a smaller number");
    dealodds::parse_count(text).ok_or_else(refusal)?.try_into().map(Some).map_err(too_large)
}

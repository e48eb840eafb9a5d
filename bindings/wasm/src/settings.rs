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
        if let Some(samples) = count("samples", &self.samples)? {
            options = options.samples(samples);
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
pub fn count(field: &str, text: &Option<String>) -> Result<Option<u64>, Failure> {
    let Some(text) = text else { return Ok(None) };
    let refusal = || Failure::new(field, format!("`{text}` is not a whole number"), "write it as `1000` or `1,000`");
    dealodds::parse_count(text).map(Some).ok_or_else(refusal)
}

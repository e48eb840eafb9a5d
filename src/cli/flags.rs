//! The flags that commands share.

use std::ops::RangeInclusive;
use std::time::Duration;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::format::Format;
use crate::base::limits;
use crate::base::number::Number;
use crate::base::number::printed::parse_count;
use crate::batch::Options;
use crate::engine::{FIRST_STREAM, LATEST_STREAM, Precision};
use crate::scenario::{Generator, Method, Settings};

const STREAMS: RangeInclusive<i64> = FIRST_STREAM as i64..=LATEST_STREAM as i64;

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Computing")]
pub struct Computing {
    /// Count or sample [default: the scenario's, or auto]
    #[arg(long, value_parser = named(&Method::NAMED))]
    method: Option<Method>,
    /// Deals that meet `given` in a sample, such as 1e9 [default: the scenario's, or 1000000]
    #[arg(long, value_name = "N", value_parser = samples)]
    samples: Option<u64>,
    /// Stop a sample when every 95% interval is within this of its value, such as 0.0001 or 1%
    #[arg(long, value_name = "WIDTH", value_parser = precision)]
    precision: Option<Precision>,
    /// Share this time among the samples, such as 90s, 20m, 8h or 1h30m
    #[arg(long, value_name = "TIME", value_parser = time_limit)]
    time_limit: Option<Duration>,
    /// The seed of a sample [default: the scenario's, or 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The random generator [default: the scenario's, or xoshiro]
    #[arg(long, value_parser = named(&Generator::NAMED))]
    rng: Option<Generator>,
    /// Use version N of the sampling algorithm, to reproduce the results of an older release [default: the latest]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(STREAMS))]
    stream: Option<u32>,
    /// Threads to use; results do not depend on it [default: one a core]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    /// Memory for the states of one count and for the tallies of one table, such as 512MiB [default: 2GiB of states]
    #[arg(long, value_name = "SIZE", value_parser = bytes)]
    max_memory: Option<u64>,
}

impl Computing {
    pub fn options(&self) -> Options {
        let settings = Settings { method: self.method, samples: self.samples, seed: self.seed, generator: self.rng };
        Options {
            settings,
            threads: self.threads,
            stream: self.stream,
            max_memory: self.max_memory,
            precision: self.precision,
            time_limit: self.time_limit,
            ..Options::default()
        }
    }
}

#[derive(Args, Clone, Copy)]
#[command(next_help_heading = "Output")]
pub struct Printing {
    /// The format of standard output [default: table]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// Show no progress; with `run`, print tables only if --format is given or no files are written
    #[arg(long, short)]
    pub quiet: bool,
}

impl Printing {
    pub fn format(self) -> Format {
        self.format.unwrap_or_default()
    }

    pub fn format_or(self, default: Format) -> Format {
        self.format.unwrap_or(default)
    }

    /// Whether results that also go into files should be left unprinted.
    pub fn is_silent(self) -> bool {
        self.quiet && self.format.is_none()
    }
}

pub fn named<T: Copy + Send + Sync + 'static>(
    choices: &'static [(&'static str, T)],
) -> impl TypedValueParser<Value = T> {
    let chosen = |name: String| choices.iter().find(|choice| choice.0 == name).expect("clap has checked it").1;
    PossibleValuesParser::new(choices.iter().map(|choice| choice.0)).map(chosen)
}

/// Reads `NAME=VALUE`.
pub fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE")?;
    Ok((name.trim().to_owned(), value.trim().to_owned()))
}

pub fn samples(text: &str) -> Result<u64, String> {
    parse_count(text)
        .filter(|count| (1..=limits::SAMPLES).contains(count))
        .ok_or_else(|| format!("expected {}", Settings::SAMPLES_RANGE))
}

fn bytes(text: &str) -> Result<u64, &'static str> {
    let (digits, unit) = text.split_at(text.find(|c: char| c.is_alphabetic()).unwrap_or(text.len()));
    let unit = unit.to_lowercase();
    let power = ["", "k", "m", "g", "t"]
        .iter()
        .position(|&prefix| ["", "b", "ib"].iter().any(|end| unit == [prefix, end].concat()));
    let size = Number::parse(digits.trim())
        .zip(power)
        .and_then(|(count, power)| (&count * &(1u64 << (10 * power)).into()).floor().to_i64());
    size.and_then(|size| u64::try_from(size).ok())
        .filter(|&size| size > 0)
        .ok_or("expected a size such as 512MiB or 2G")
}

fn precision(text: &str) -> Result<Precision, &'static str> {
    let width = Number::parse(text.strip_suffix('%').unwrap_or(text).trim()).map(|width| width.to_f64());
    let width = width
        .filter(|width| width.is_normal() && *width > 0.0)
        .ok_or("expected a width above zero, such as 0.0001 or 1%")?;
    Ok(if text.ends_with('%') { Precision::Relative(width / 100.0) } else { Precision::Absolute(width) })
}

/// A bare number is seconds.
fn time_limit(text: &str) -> Result<Duration, &'static str> {
    const UNITS: [(&str, f64); 7] =
        [("", 1.0), ("ms", 1e-3), ("s", 1.0), ("m", 60.0), ("min", 60.0), ("h", 3600.0), ("d", 86_400.0)];
    const HELP: &str = "expected a time such as 90s, 20m, 8h or 1h30m, of a year at most";
    let (mut rest, mut seconds) = (text.trim(), 0.0);
    while !rest.is_empty() {
        let (digits, after) = rest.split_at(rest.find(char::is_alphabetic).unwrap_or(rest.len()));
        let (unit, after) = after.split_at(after.find(|c: char| !c.is_alphabetic()).unwrap_or(after.len()));
        let unit = UNITS.iter().find(|(name, _)| *name == unit && (seconds == 0.0 || !unit.is_empty())).ok_or(HELP)?;
        seconds += Number::parse(digits.trim()).filter(|count| !count.is_negative()).ok_or(HELP)?.to_f64() * unit.1;
        rest = after;
    }
    (seconds > 0.0 && seconds <= limits::TIME.as_secs_f64()).then(|| Duration::from_secs_f64(seconds)).ok_or(HELP)
}

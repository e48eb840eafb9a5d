//! What the caller decides, over the scenario's `[run]`.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::listener::Listener;
use super::{BatchError, Cancel, Progress};
use crate::base::error::Result;
use crate::base::limits;
use crate::base::vector::Level;
use crate::engine::Precision;
use crate::scenario::{Generator, Method, Settings};

const MOST_THREADS: usize = 4096;

/// How to compute. What is set here overrides a scenario's `[run]`.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub(crate) settings: Settings,
    pub(crate) threads: Option<usize>,
    pub(crate) max_memory: Option<u64>,
    pub(crate) precision: Option<Precision>,
    pub(crate) time_limit: Option<Duration>,
    /// Whether a sample may take however long it seems to need.
    pub(crate) is_patient: bool,
    /// The latest stream that a sample may have.
    pub(crate) stream: Option<u32>,
    pub(crate) listener: Listener,
}

impl Options {
    /// Leaves everything to the scenario.
    pub fn new() -> Options {
        Options::default()
    }

    /// Whether to count or to sample.
    #[must_use]
    pub fn method(mut self, method: Method) -> Options {
        self.settings.method = Some(method);
        self
    }

    /// How many deals that meet `given` a sample has.
    #[must_use]
    pub fn samples(mut self, samples: u64) -> Options {
        self.settings.samples = Some(samples);
        self
    }

    /// Ends a sample when every 95% interval is within `width` of its value.
    #[must_use]
    pub fn precision(mut self, width: f64) -> Options {
        self.precision = Some(Precision::Absolute(width));
        self
    }

    /// As [`Options::precision`], with the width as a part of the value: 0.01 is 1%.
    #[must_use]
    pub fn relative_precision(mut self, part: f64) -> Options {
        self.precision = Some(Precision::Relative(part));
        self
    }

    /// The time that the samples of a run share. Their sizes then depend on the machine.
    #[must_use]
    pub fn time_limit(mut self, limit: Duration) -> Options {
        self.time_limit = Some(limit);
        self
    }

    /// The seed of a sample.
    #[must_use]
    pub fn seed(mut self, seed: u64) -> Options {
        self.settings.seed = Some(seed);
        self
    }

    /// The source of random numbers.
    #[must_use]
    pub fn generator(mut self, generator: Generator) -> Options {
        self.settings.generator = Some(generator);
        self
    }

    /// How many threads to use; by default one for each core. Results do not depend on it.
    ///
    /// With 1, all is done on the calling thread and none is started.
    #[must_use]
    pub fn threads(mut self, threads: usize) -> Options {
        self.threads = Some(threads);
        self
    }

    /// The bytes that the states of one exact plan may take, and the tallies of one table.
    #[must_use]
    pub fn max_memory(mut self, bytes: u64) -> Options {
        self.max_memory = Some(bytes);
        self
    }

    /// Lets `cancel` stop the run.
    #[must_use]
    pub fn cancel_with(mut self, cancel: Cancel) -> Options {
        self.listener.cancel = cancel;
        self
    }

    /// Calls `report` as the work goes on, up to about a thousand times a second from any of the threads, one at a time.
    #[must_use]
    pub fn on_progress(mut self, report: impl Fn(&Progress) + Send + Sync + 'static) -> Options {
        self.listener.report = Some(Arc::new(Mutex::new(Box::new(report))));
        self
    }

    pub(super) fn validate(&self) -> Result<(), BatchError> {
        if !(1..=limits::SAMPLES).contains(&self.settings.samples()) {
            return Err(BatchError::BadOption(Settings::SAMPLES_RANGE));
        }
        if self.threads.is_some_and(|threads| !(1..=MOST_THREADS).contains(&threads)) {
            return Err(BatchError::BadOption("from 1 to 4096 threads"));
        }
        if let Some(Precision::Absolute(width) | Precision::Relative(width)) = self.precision
            && !(width > 0.0 && width.is_finite())
        {
            return Err(BatchError::BadOption("a precision above zero"));
        }
        if self.time_limit.is_some_and(|limit| limit.is_zero() || limit > limits::TIME) {
            return Err(BatchError::BadOption("a time limit above zero, and of a year at most"));
        }
        Level::requested().map(drop).ok_or(BatchError::BadVectorLevel)
    }
}

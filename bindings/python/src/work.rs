//! Runs the library on a thread of its own, while the caller's thread looks out for Ctrl-C without holding the GIL.

use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use dealodds::{Cancel, Error, Progress};
use pyo3::prelude::*;

use crate::failure::{exception, without_panic};
use crate::options::Options;
use crate::warnings;

const TICK: Duration = Duration::from_millis(50);
/// How long an interrupted caller waits for the work to stop. A longer piece is left to end by itself.
const GRACE: Duration = Duration::from_millis(300);
/// As a program's main thread has.
const STACK_BYTES: usize = 8 << 20;

/// Work that has no options and reports no progress, such as reading a file.
pub fn plain<T: Send + 'static>(
    py: Python<'_>,
    work: impl FnOnce() -> Result<T, Error> + Send + 'static,
) -> PyResult<T> {
    Worker::start(work)?.wait(py, || Ok(()))
}

/// Work that may be long.
pub fn computing<T: Send + 'static>(
    options: &Options<'_>,
    work: impl FnOnce(&dealodds::Options) -> Result<T, Error> + Send + 'static,
) -> PyResult<T> {
    let py = options.report.py();
    let cancel = Cancel::new();
    let latest: Arc<Mutex<Option<Progress>>> = Arc::default();
    let written = Arc::clone(&latest);
    let library_options =
        options.for_library().map_err(exception)?.cancel_with(cancel.clone()).on_progress(move |progress| {
            *written.lock().unwrap_or_else(PoisonError::into_inner) = Some(progress.clone())
        });

    let mut worker = Worker::start(move || work(&library_options))?;
    worker.cancel = cancel;
    worker.wait(py, || {
        let progress = latest.lock().unwrap_or_else(PoisonError::into_inner).clone();
        if let Some(progress) = progress {
            options.report.call1((progress.name(), progress.done()))?;
        }
        Ok(())
    })
}

struct Worker<T> {
    outcome: Receiver<Outcome<T>>,
    cancel: Cancel,
}

struct Outcome<T> {
    result: PyResult<T>,
    warnings: Vec<String>,
}

impl<T: Send + 'static> Worker<T> {
    fn start(work: impl FnOnce() -> Result<T, Error> + Send + 'static) -> PyResult<Worker<T>> {
        warnings::collect();
        let (sender, outcome) = mpsc::channel();
        thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
            let result = without_panic(|| work().map_err(exception));
            // Nobody listens after an interrupt.
            let _ = sender.send(Outcome { result, warnings: warnings::take_from_this_thread() });
        })?;
        Ok(Worker { outcome, cancel: Cancel::new() })
    }

    fn wait(mut self, py: Python<'_>, each_tick: impl Fn() -> PyResult<()>) -> PyResult<T> {
        loop {
            if let Some(outcome) = self.outcome_within(py, TICK) {
                warnings::issue(py, outcome.warnings)?;
                return outcome.result;
            }
            if let Err(interrupt) = py.check_signals().and_then(|()| each_tick()) {
                self.cancel.cancel();
                self.outcome_within(py, GRACE);
                return Err(interrupt);
            }
        }
    }

    fn outcome_within(&mut self, py: Python<'_>, time: Duration) -> Option<Outcome<T>> {
        let outcome = &mut self.outcome;
        py.detach(move || outcome.recv_timeout(time).ok())
    }
}

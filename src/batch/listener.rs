//! How a caller follows a run, and stops it.

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use crate::base::control::Monitor;
use crate::scenario::Scenario;

/// Hears of each table or claim as it starts.
pub trait Observer: Sync {
    fn begin(&self, scenario: &Scenario, subject: &str) -> Box<dyn Monitor + '_>;
}

/// Stops a run, from another thread or from a report of progress. Its clones are all one switch.
///
/// ```
/// use dealodds::{Cancel, ErrorKind, Options, Scenario};
///
/// let text = "deck = 'poker'\ndeal.hand = 7\n[[table]]\nname = 't'\nby = 'category(hand)'";
/// let scenario = Scenario::parse("long", text)?;
/// let cancel = Cancel::new();
/// let switch = cancel.clone();
/// let options = Options::new().method(dealodds::Method::Sample).samples(1 << 50).cancel_with(cancel);
/// let options = options.on_progress(move |progress| {
///     if progress.deals() > 1_000_000 {
///         switch.cancel();
///     }
/// });
/// assert_eq!(dealodds::run(&scenario, &options).unwrap_err().kind(), ErrorKind::Interrupted);
/// # Ok::<(), dealodds::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// A switch that is not thrown.
    pub fn new() -> Cancel {
        Cancel::default()
    }

    /// Makes every run with this switch end soon, with an error of the kind [`Interrupted`](crate::ErrorKind::Interrupted).
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether [`Cancel::cancel`] has been called.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// How far one table or claim is. With several threads, several may be under way.
#[derive(Clone, Debug)]
pub struct Progress {
    name: String,
    done: f64,
    deals: u64,
}

impl Progress {
    /// The name of the table or claim.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The share of its work that is done, from 0 to 1. It never falls.
    pub fn done(&self) -> f64 {
        self.done.min(1.0)
    }

    /// The deals that have been drawn or gone through. Some techniques go through none.
    pub fn deals(&self) -> u64 {
        self.deals
    }
}

type Report = dyn Fn(&Progress) + Send + Sync;

/// The observer that a caller of the library has set up.
#[derive(Clone, Default)]
pub struct Listener {
    pub cancel: Cancel,
    /// Tables run side by side, and the lock lets one report at a time.
    pub report: Option<Arc<Mutex<Box<Report>>>>,
}

impl fmt::Debug for Listener {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Listener").field("cancel", &self.cancel).finish_non_exhaustive()
    }
}

impl Observer for Listener {
    fn begin(&self, _: &Scenario, subject: &str) -> Box<dyn Monitor + '_> {
        let progress = Mutex::new(Progress { name: subject.to_owned(), done: 0.0, deals: 0 });
        Box::new(Listening { listener: self, progress })
    }
}

struct Listening<'a> {
    listener: &'a Listener,
    progress: Mutex<Progress>,
}

impl Monitor for Listening<'_> {
    fn advance(&self, part: f64, deals: u64) {
        let Some(report) = &self.listener.report else { return };
        // The lock is poisoned if the report has panicked, which ends the run anyway.
        let Ok(mut progress) = self.progress.lock() else { return };
        let Ok(report) = report.lock() else { return };
        progress.done += part;
        progress.deals = progress.deals.saturating_add(deals);
        report(&progress);
    }

    fn is_cancelled(&self) -> bool {
        self.listener.cancel.is_cancelled()
    }
}

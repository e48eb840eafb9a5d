//! Answers a question again and again, each time from a sample that extends the last.

use std::sync::{Arc, Mutex, MutexGuard};

use rustc_hash::FxHashMap;

use super::Task;
use super::key::key_of_round;
use crate::base::error::Result;
use crate::base::limits;
use crate::engine::answer::Answer;
use crate::engine::cost::Cost;
use crate::engine::ledger::{Ledger, Record};
use crate::engine::planner::Planner;
use crate::engine::request::Request;
use crate::scenario::Settings;

/// Each round has so many times the deals of the one before, which halves its errors.
const GROWTH: u64 = 4;

/// The sizes of its rounds follow from the cost model, and so are the same on every machine.
pub struct GrowingSample<'a> {
    task: Task<'a>,
    rounds: Rounds<'a>,
    samples: u64,
    /// What the budget allows. It is worked out when the sample first has to grow.
    most_samples: Option<u64>,
}

impl<'a> GrowingSample<'a> {
    /// The modelled time on one thread that the largest sample may take.
    pub const BUDGET: Cost = Cost::seconds(20.0);

    pub fn new(task: Task<'a>) -> GrowingSample<'a> {
        let rounds = Rounds { ledger: task.ledger, held: Mutex::default(), round: 0 };
        GrowingSample { task, rounds, samples: task.request.settings.samples(), most_samples: None }
    }

    pub fn samples(&self) -> u64 {
        self.samples
    }

    pub fn answer(&self) -> Result<Answer> {
        let task = Task { ledger: Some(&self.rounds), ..self.task };
        if self.rounds.round == 0 {
            return task.answer();
        }
        let settings = Settings { samples: Some(self.samples), ..task.request.settings };
        // Nobody knows how many rounds there will be, so the first has had all of the progress.
        Task { request: Request { settings, ..task.request }, control: task.control.for_part(0.0), ..task }.answer()
    }

    /// Goes on to the next round, unless the budget or the time is spent. `latest` is this round's answer.
    pub fn grow(&mut self, latest: &Answer) -> Result<bool> {
        let most_samples = match self.most_samples {
            Some(known) => known,
            None => self.affordable_samples(latest)?,
        };
        self.most_samples = Some(most_samples);
        if most_samples <= self.samples || self.task.control.is_out_of_time() {
            return Ok(false);
        }
        self.samples = self.samples.saturating_mul(GROWTH).min(most_samples);
        self.rounds.round += 1;
        Ok(true)
    }

    /// The largest multiple of the first sample that is within the budget.
    fn affordable_samples(&self, first: &Answer) -> Result<u64> {
        let request = Request { is_patient: true, ..self.task.request };
        let costs = self.task.for_each_bundle(|bundle| {
            let Some(job) = bundle.job.as_ref().filter(|_| first.points[bundle.points[0].index].is_sampled()) else {
                return Ok(Cost::ZERO);
            };
            Ok(Planner::new(&request, self.task.control).sampled(job, None)?.price.expected)
        })?;
        let seconds = costs.into_iter().sum::<Cost>().in_seconds();
        let times = if seconds > 0.0 { (GrowingSample::BUDGET.in_seconds() / seconds) as u64 } else { 1 };
        Ok(self.samples.saturating_mul(times).min(limits::SAMPLES))
    }
}

/// Keeps the records of each round under keys of their own. A longer record would otherwise replace a shorter one, and
/// a resumed run needs the shorter to come to the same decision at the same round.
struct Rounds<'a> {
    ledger: Option<&'a dyn Ledger>,
    /// By key, if there is no ledger.
    held: Mutex<FxHashMap<String, Vec<Arc<Record>>>>,
    round: usize,
}

impl Rounds<'_> {
    fn held(&self) -> MutexGuard<'_, FxHashMap<String, Vec<Arc<Record>>>> {
        self.held.lock().expect("no panic while the records are held")
    }
}

impl Ledger for Rounds<'_> {
    fn records(&self, job: &str) -> Vec<Arc<Record>> {
        let under = |key: String| match self.ledger {
            Some(ledger) => ledger.records(&key),
            None => self.held().get(&key).cloned().unwrap_or_default(),
        };
        (0..=self.round).flat_map(|round| under(key_of_round(job, round))).collect()
    }

    fn is_empty(&self) -> bool {
        self.ledger.map_or_else(|| self.held().is_empty(), Ledger::is_empty)
    }

    fn keep(&self, record: Record) -> Result<()> {
        let record = Record { job: key_of_round(&record.job, self.round), ..record };
        match self.ledger {
            Some(ledger) => ledger.keep(record)?,
            None => self.held().entry(record.job.clone()).or_default().push(Arc::new(record)),
        }
        Ok(())
    }

    fn forget(&self, key: &str) {
        self.ledger.inspect(|ledger| ledger.forget(key));
    }

    fn is_closed(&self) -> bool {
        self.ledger.is_some_and(Ledger::is_closed)
    }
}

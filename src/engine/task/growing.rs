//! Answers a question again and again, each time from a sample that extends the last.

use super::Task;
use crate::base::error::Result;
use crate::base::limits;
use crate::engine::answer::Answer;
use crate::engine::cost::Cost;
use crate::engine::planner::Planner;
use crate::engine::request::Request;
use crate::engine::stored::MemoryLedger;
use crate::scenario::Settings;

/// Each round has so many times the deals of the one before, which halves its errors.
const GROWTH: u64 = 4;

/// The sizes of its rounds follow from the cost model, and so are the same on every machine.
pub struct GrowingSample<'a> {
    task: Task<'a>,
    /// Holds the earlier rounds, if the task has no ledger.
    held: MemoryLedger,
    round: u32,
    samples: u64,
    /// What the budget allows. It is worked out when the sample first has to grow.
    most_samples: Option<u64>,
}

impl<'a> GrowingSample<'a> {
    /// The modelled time on one thread that the largest sample may take.
    pub const BUDGET: Cost = Cost::seconds(20.0);

    pub fn new(task: Task<'a>) -> GrowingSample<'a> {
        let samples = task.request.settings.samples();
        GrowingSample { task, held: MemoryLedger::default(), round: 0, samples, most_samples: None }
    }

    pub fn samples(&self) -> u64 {
        self.samples
    }

    pub fn answer(&self) -> Result<Answer> {
        let task = Task { ledger: self.task.ledger.or(Some(&self.held)), ..self.task };
        if self.round == 0 {
            return task.answer();
        }
        let settings = Settings { samples: Some(self.samples), ..task.request.settings };
        // The number of rounds is not known in advance, so only the first reports progress.
        Task {
            request: Request { settings, round: self.round, ..task.request },
            control: task.control.for_part(0.0),
            ..task
        }
        .answer()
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
        self.round += 1;
        Ok(true)
    }

    /// The largest multiple of the first sample that is within the budget.
    fn affordable_samples(&self, first: &Answer) -> Result<u64> {
        let request = Request { is_patient: true, ..self.task.request };
        let costs = self.task.for_each_point_group(|point_group, _, control| {
            let Some(job) = point_group.job.as_ref().filter(|_| first.points[point_group.points[0].index].is_sampled())
            else {
                return Ok(Cost::ZERO);
            };
            Ok(Planner::new(&request, control).sampled(job, None)?.cost)
        })?;
        let seconds = costs.into_iter().sum::<Cost>().in_seconds();
        let times = if seconds > 0.0 { (GrowingSample::BUDGET.in_seconds() / seconds) as u64 } else { 1 };
        Ok(self.samples.saturating_mul(times).min(limits::SAMPLES))
    }
}

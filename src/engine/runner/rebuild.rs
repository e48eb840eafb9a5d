//! Makes the work of a stored cut again.

use super::JobRunner;
use crate::engine::job::Job;
use crate::engine::plan::{SampleOutline, Work};
use crate::engine::planner::{Planner, SUBPLANNER, technique_named};
use crate::engine::stored::{Cut, CutWork, PartCut, SampleCut};
use crate::engine::summands::Summands;
use crate::engine::technique::{CountingProblem, TrialBudget};
use crate::engine::{sample, stages};
use crate::expr::compile::StatisticKind;

impl JobRunner<'_> {
    /// The work of each part. `None` if this release cannot make it, or not within the memory.
    pub(super) fn rebuild(&self, cut: &mut Cut) -> Option<Vec<Work>> {
        match &mut cut.work {
            CutWork::Count(parts) if parts.is_empty() => None,
            CutWork::Count(parts) => parts.iter().map(|part| self.work_of_part(part)).collect(),
            CutWork::Sample(sample) if cut.summands.is_empty() => Some(vec![self.work_of_sample(self.job, sample)?]),
            CutWork::Sample(sample) => {
                let (summands, counted) = (Summands::of(self.job), cut.summands.concat());
                let are_own = summands.job.has_measures(&counted);
                Some(vec![self.work_of_sample(&are_own.then(|| summands.rest(&counted))?, sample)?])
            }
        }
    }

    fn work_of_part(&self, part: &PartCut) -> Option<Work> {
        let technique =
            technique_named(&part.technique).filter(|technique| technique.name().version == part.version)?;
        let mut job = self.job.clone();
        for portion in &part.portions {
            job = job.has(portion).then(|| job.narrowed_to(portion))?;
        }
        let trials = TrialBudget::new();
        let problem = CountingProblem::new(&job, self.request, &trials, SUBPLANNER, self.control.for_part(0.0));
        let mut work = technique.work(&problem, &part.arguments)?;
        (work.list() == part.chunks).then_some(work)
    }

    /// The work of a stored sample. If this release lacks its sampler, the current one draws the missing chunks. They
    /// are independent of the stored ones, as each chunk has its own seed. So the sums can be added. Only an estimate
    /// of `deals` also needs both samplers to have the same sampling frame.
    fn work_of_sample(&self, job: &Job, cut: &mut SampleCut) -> Option<Work> {
        if let Some(work) = self.sampler(job, &cut.technique, &cut.outline) {
            return Some(work);
        }
        let plan = Planner::new(self.request, self.control).sampled(job, None).ok()?;
        let today = SampleOutline { chunk_size: cut.outline.chunk_size, ..plan.sample? };
        let counts_deals = job.measures.iter().any(|measure| measure.statistics.contains(&StatisticKind::Deals));
        if today.rejects != cut.outline.rejects || (counts_deals && today.frame != cut.outline.frame) {
            return None;
        }
        cut.continued_in = Some(today.stream);
        self.sampler(job, plan.parts[0].technique.stored, &today)
    }

    fn sampler(&self, job: &Job, technique: &str, outline: &SampleOutline) -> Option<Work> {
        match job.is_staged() {
            true => stages::work_of_sample(job, self.request, technique, outline, SUBPLANNER),
            false => sample::work(job, self.request, technique, outline, self.control.for_part(0.0)),
        }
    }
}

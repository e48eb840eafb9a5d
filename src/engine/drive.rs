//! Takes one job as far as it is to go: from the chunks that are kept already, to the end or to a reason to stop.

use std::ops::Range;
use std::time::{Duration, Instant};

use itertools::Itertools;

use super::EngineError;
use super::job::Job;
use super::ledger::{Extent, Ledger, Outline, Record, Shard, join};
use super::plan::{Plan, Request, Way};
use super::precision::Precision;
use super::tally::Summary;
use super::work::{Watch, Work, execute};
use crate::base::error::{BadInput, Result};
use crate::base::interrupt;

/// A running job hands over its tallies this often, or less often if copying them takes long.
const KEEPING_INTERVAL: Duration = Duration::from_millis(1500);
const KEEPING_SHARE: u32 = 200;

pub struct Drive<'a> {
    pub job: &'a Job,
    pub request: &'a Request,
    /// With the job's key in it.
    pub ledger: Option<(&'a dyn Ledger, String)>,
    pub shard: Shard,
    /// A sample ends at the first, with what it has. A count cannot, so it may go on to the second.
    pub deadlines: Option<(Instant, Instant)>,
    pub is_precise: &'a dyn Fn(&Outline, &Summary) -> bool,
    /// Hears of each further part of the job that is done, and of the deals that took.
    pub advance: &'a (dyn Fn(f64, u64) + Sync),
}

/// The shard's whole chunks, and then the short one if it has it.
pub struct Driven {
    pub plan: Outline,
    pub parts: Vec<Part>,
    pub ending: Ending,
}

pub struct Part {
    pub span: Range<u64>,
    pub short_by: u64,
    pub reached: u64,
    pub summary: Summary,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Complete,
    Precise,
    OutOfTime,
    /// A deal went wrong.
    Fault,
}

impl Drive<'_> {
    pub fn run(&self) -> Result<Driven> {
        let records = self.ledger.as_ref().map_or(Vec::new(), |(ledger, key)| ledger.records(key));
        let resumed = |plan: &Outline| {
            let (chunks, short_by) = plan.chunks(self.request.settings.samples());
            let (own, whole) = (self.shard.of(chunks), chunks - u64::from(short_by > 0));
            let spans =
                [(own.start.min(whole)..own.end.min(whole), 0), (own.start.max(whole)..own.end.max(whole), short_by)];
            let part = |(span, short_by): (Range<u64>, u64)| {
                let usable = records.iter().filter(|record| record.plan.matches(plan) && record.short_by == short_by);
                let (reached, summary) = join(usable.map(|record| &**record), &span);
                Part { span, short_by, reached, summary }
            };
            Driven { plan: plan.clone(), parts: spans.into_iter().map(part).collect(), ending: Ending::Complete }
        };
        let plans = records.iter().map(|record| &record.plan).dedup_by(|a, b| a.matches(b));
        if let Some(finished) =
            plans.map(resumed).find(|driven| driven.parts.iter().all(|part| part.reached == part.span.end))
        {
            (self.advance)(1.0, 0);
            return Ok(finished);
        }
        if self.ledger.as_ref().is_some_and(|(ledger, _)| ledger.is_closed()) {
            return Err(EngineError::WorkMissing.error().help("compute the shards again with this release"));
        }

        let plan = Plan::new(self.job, self.request)?;
        let sampled = if let Way::Sample(source) = &plan.way {
            Some(Extent::Sampled {
                chunk_size: source.chunk_size().try_into().expect("a power of two is not zero"),
                frame: source.frame.clone().into(),
                rejects: source.rejects,
            })
        } else {
            None
        };
        let (explanation, work) = (plan.explanation.clone(), plan.into_work(self.job, self.request));
        let mut driven =
            resumed(&Outline { explanation, extent: sampled.unwrap_or(Extent::Counted { chunks: work.chunks() }) });
        let chunks = driven.parts.iter().map(|part| part.span.end - part.span.start).sum::<u64>().max(1) as f64;
        (self.advance)(driven.parts.iter().map(|part| part.reached - part.span.start).sum::<u64>() as f64 / chunks, 0);
        for at in 0..driven.parts.len() {
            driven.ending =
                self.extend(&*work, &driven.plan, &mut driven.parts[at], &|deals| (self.advance)(1.0 / chunks, deals))?;
            if driven.ending != Ending::Complete {
                driven.parts.truncate(at + 1);
                break;
            }
        }
        Ok(driven)
    }

    fn extend(
        &self,
        work: &dyn Work,
        plan: &Outline,
        part: &mut Part,
        advance: &(dyn Fn(u64) + Sync),
    ) -> Result<Ending> {
        let is_sample = !plan.explanation.technique.is_exact();
        let deadline = self.deadlines.map(|(of_sample, of_count)| if is_sample { of_sample } else { of_count });
        let looks = is_sample && self.request.precision.is_some() && part.short_by == 0;
        let (start, short_by, mut kept, mut due) =
            (part.span.start, part.short_by, part.reached, Instant::now() + KEEPING_INTERVAL);
        let mut keep = |reached: u64, summary: &Summary, is_last: bool| {
            let Some((ledger, key)) =
                self.ledger.as_ref().filter(|_| reached > kept && (is_last || Instant::now() >= due))
            else {
                return Ok(());
            };
            let began = Instant::now();
            let outcome = ledger.keep(Record {
                job: key.clone(),
                plan: plan.clone(),
                chunks: start..reached,
                short_by,
                summary: summary.clone(),
            });
            (kept, due) = (reached, Instant::now() + KEEPING_INTERVAL.max(began.elapsed() * KEEPING_SHARE));
            outcome
        };
        let ending = loop {
            if looks
                && part.reached > 0
                && Precision::next_look(part.reached - 1) == part.reached
                && (self.is_precise)(plan, &part.summary)
            {
                break Ending::Precise;
            }
            if part.reached == part.span.end {
                break Ending::Complete;
            }
            let end = if looks { Precision::next_look(part.reached).min(part.span.end) } else { part.span.end };
            let watch = Watch { advance, deadline, after_wave: &mut |reached, summary| keep(reached, summary, false) };
            part.reached = execute(work, part.reached..end, &mut part.summary, watch)?;
            if part.summary.fault().is_some() && !work.subtracts() {
                return Ok(Ending::Fault);
            }
            if interrupt::is_requested()
                || (part.reached < part.span.end && deadline.is_some_and(|deadline| Instant::now() >= deadline))
            {
                break Ending::OutOfTime;
            }
        };
        keep(part.reached, &part.summary, true)?;
        interrupt::check()?;
        if ending == Ending::OutOfTime && (!is_sample || self.shard != Shard::WHOLE) {
            let percent = 100 * u128::from(part.reached - start) / u128::from(part.span.end - start);
            return Err(EngineError::OutOfTime(percent).error().help("run the same command again to go on from there"));
        }
        Ok(ending)
    }
}

impl Driven {
    pub fn into_summary(self) -> Summary {
        let mut whole = Summary::default();
        self.parts.into_iter().for_each(|part| whole.merge(part.summary));
        whole
    }

    pub fn into_records(self, job: &str) -> Vec<Record> {
        let record = |part: Part| Record {
            job: job.to_owned(),
            plan: self.plan.clone(),
            chunks: part.span.start..part.reached,
            short_by: part.short_by,
            summary: part.summary,
        };
        self.parts.into_iter().map(record).collect()
    }
}

//! The count of a game, as a technique.

use std::ops::Range;
use std::sync::Arc;

use super::meter::{Meter, Outcome, Resources, Stop};
use super::model::Detail;
use super::play::{CHUNKS, Course, Folder, Play};
use super::policies::{Policies, Solvers};
use super::survey::{Role, survey};
use super::words::{Reader, Writer, fingerprint};
use crate::base::control::Control;
use crate::base::number::Number;
use crate::engine::cost::Cost;
use crate::engine::job::Job;
use crate::engine::plan::{Plan, TechniqueName, Work};
use crate::engine::tally::{Purpose, Summary};
use crate::engine::technique::{Alternatives, CountingProblem, Offer, Technique};
use crate::engine::work::{Abandoned, SavedStates, Strides, progress_of};
use crate::expr::graph::Op;
use crate::scenario::Method;

pub const TOO_MANY_STATES: &str = "the steps have too many states to count";

/// A small game is counted at once.
const TRIAL: Cost = Cost::seconds(0.02);
/// A count is abandoned if it takes so many times its estimate, and as many times its budget.
const MOST_OVERRUN: f64 = 20.0;
const MOST_OVER_BUDGET: f64 = 3.0;
/// A deal without steps is tried as a showdown only if the other techniques are slower than this.
const WORTH_A_SHOWDOWN: Cost = Cost::seconds(1.0);

pub struct StepByStep;

impl Technique for StepByStep {
    fn name(&self) -> TechniqueName {
        TechniqueName { version: 2, ..TechniqueName::exact("step_by_step", "count step by step") }
    }

    fn offer(&self, problem: &CountingProblem, alternatives: &Alternatives) -> Offer {
        let job = problem.job;
        let is_sequence = job.is_staged() || job.has_order;
        if problem.has_ranges() || !(is_sequence || (alternatives.least() > WORTH_A_SHOWDOWN && may_be_a_showdown(job)))
        {
            return Offer::None;
        }
        let count = Count::new(problem);
        if !is_sequence && count.course.tree.tails.showdowns.is_empty() {
            return Offer::None;
        }
        match count.into_plan(problem, alternatives.budget) {
            plan if plan.cost == Cost::ENDLESS => Offer::None,
            plan if matches!(plan.parts[0].work, Work::Done(_)) => Offer::Decisive(plan),
            plan => Offer::Plan(plan),
        }
    }

    /// Its arguments are its forecast and its limit. A count that planning has finished has none.
    fn work(&self, problem: &CountingProblem, arguments: &[u64]) -> Option<Work> {
        let mut count = Count::new(problem);
        let &[forecast, limit] = arguments else { return count.finish(Cost::ENDLESS, problem.control).map(Work::Done) };
        (count.forecast, count.limit) = (Cost::from_bits(forecast), Cost::from_bits(limit));
        Some(Work::Strides(Box::new(count), Summary::default()))
    }
}

/// The count of a staged deal, whatever it costs. If that is more than the budget, its obstacle is the largest step.
pub fn plan(problem: &CountingProblem, budget: Cost) -> Plan {
    Count::new(problem).into_plan(problem, budget)
}

/// Two hands and perhaps a board, of a deck that fits one word, with no search to make for each.
fn may_be_a_showdown(job: &Job) -> bool {
    let is_search = |id| matches!(&job.graph.node(id).op, Op::Kernel(kernel) if kernel.is_search());
    job.deck.ordinary().is_some()
        && (3..=6).contains(&job.layout().places())
        && !job.graph.below(&job.roots()).into_iter().any(is_search)
}

struct Count {
    course: Arc<Course>,
    folder: Arc<Folder>,
    policies: Policies,
    resources: Resources,
    chunks: Range<u64>,
    /// It is made when the threads are known.
    play: Option<Play>,
    spent: Cost,
    /// Of all the chunks.
    forecast: Cost,
    limit: Cost,
    /// What one stride takes on each thread.
    stride: Cost,
    /// Whether the next stride first does again what a checkpoint does not hold.
    is_catching_up: bool,
}

impl Count {
    fn new(problem: &CountingProblem) -> Count {
        let (job, request) = (problem.job, problem.request);
        let detail = if request.settings.method() == Method::Enumerate { Detail::Plain } else { Detail::Simplified };
        let only_sums = CountingProblem::purpose(request) == Purpose::Count;
        let multiplier = if job.is_staged() { Number::ONE } else { job.all_deals().into() };
        Count {
            course: Arc::new(Course::new(job, &problem.aggregation.outputs.concat(), only_sums, detail)),
            folder: Arc::new(Folder { aggregation: Arc::clone(&problem.aggregation), multiplier }),
            policies: job.policies.clone(),
            resources: Resources::new(request, problem.subplanner),
            chunks: 0..CHUNKS,
            play: None,
            spent: Cost::ZERO,
            forecast: Cost::ZERO,
            limit: Cost::ENDLESS,
            stride: problem.trials.stride,
            is_catching_up: false,
        }
    }

    fn into_plan(mut self, problem: &CountingProblem, budget: Cost) -> Plan {
        let meter = Meter::new(self.resources, Control::default());
        let estimate = survey(Role::Playing(&self.course.tree, &self.course.links), &meter);
        problem.trials.survey(meter.spent());
        let has_choices = self.course.links.iter().any(Option::is_some);
        let reason = match has_choices {
            true => "the choices are worked out backwards, and alike states are merged",
            false => "states that the rest of the deal cannot tell apart are merged",
        };
        let mut cost = estimate.cost;
        if cost <= problem.trials.allowance().min(TRIAL).min(budget) {
            problem.trials.spend(cost);
            match self.finish(TRIAL * MOST_OVERRUN, problem.control) {
                Some(summary) => return Plan::new(StepByStep.name(), reason, cost, Work::Done(summary)),
                None => cost = TRIAL * MOST_OVERRUN,
            }
        }
        (self.forecast, self.limit) = (cost, (cost * MOST_OVERRUN).max(budget * MOST_OVER_BUDGET));
        let arguments = vec![self.forecast.to_bits(), self.limit.to_bits()];
        let mut plan = Plan::new(StepByStep.name(), reason, cost, Work::Strides(Box::new(self), Summary::default()))
            .with_arguments(arguments);
        let largest =
            problem.job.steps.iter().find(|step| step.id == estimate.largest_step).or(problem.job.steps.last());
        plan.explanation.obstacle = largest.filter(|_| cost > budget).map(|step| step.name.span);
        plan
    }

    /// Counts all of it in one go. `None` if that takes more than the allowance.
    fn finish(&mut self, allowance: Cost, control: Control) -> Option<Summary> {
        let mut summary = Summary::default();
        let is_finished =
            self.go_on(allowance, &mut summary, Control { deadlines: None, is_parallel: false, ..control });
        self.begin(0..CHUNKS);
        is_finished.ok()?.then_some(summary)
    }

    fn play(&mut self, meter: &Meter) -> &mut Play {
        self.play.get_or_insert_with(|| {
            let solvers = Solvers::new(&self.course.links, &self.policies, meter.control.threads());
            Play::new(Arc::clone(&self.course), Arc::clone(&self.folder), solvers, self.chunks.clone(), meter)
        })
    }

    /// Says whether it is finished.
    fn go_on(&mut self, allowance: Cost, summary: &mut Summary, control: Control) -> Outcome<bool> {
        let mut meter = Meter::new(self.resources, control);
        (meter.allowance, meter.limit) = (allowance, self.limit - self.spent);
        if std::mem::take(&mut self.is_catching_up) {
            meter.begin_to_catch_up();
        }
        let outcome = self.play(&meter).run(summary, &meter);
        self.spent = self.spent + meter.spent_anew();
        match outcome {
            Ok(()) => {}
            Err(Stop::Paused) => return Ok(false),
            Err(Stop::Fault(code)) => *summary = Summary::of_fault(code),
            Err(stop) => return Err(stop),
        }
        self.play = None;
        Ok(true)
    }

    fn fingerprint(&self) -> u64 {
        let of_models = self.course.links.iter().flatten().map(|link| &link.model.tree.frames);
        fingerprint(of_models.chain([&self.course.tree.frames]))
    }
}

impl Strides for Count {
    fn chunks(&self) -> u64 {
        CHUNKS
    }

    fn begin(&mut self, chunks: Range<u64>) {
        (self.chunks, self.play, self.spent) = (chunks, None, Cost::ZERO);
    }

    fn stride(&mut self, summary: &mut Summary, control: Control) -> Result<bool, Abandoned> {
        self.go_on(self.stride * control.threads() as f64, summary, control).map_err(|_| Abandoned)
    }

    fn progress(&self) -> f64 {
        progress_of(self.spent, self.forecast * ((self.chunks.end - self.chunks.start) as f64 / CHUNKS as f64))
    }

    fn save(&self) -> SavedStates {
        let mut writer = Writer::with_header(self.fingerprint(), self.spent);
        self.play.iter().for_each(|play| play.save(&mut writer));
        writer.into_saved()
    }

    fn restore(&mut self, saved: &SavedStates, control: Control) -> bool {
        let mut reader = Reader(&saved.position);
        let Some(spent) = reader.header(self.fingerprint()) else { return false };
        let meter = Meter::new(self.resources, control);
        if self.play(&meter).restore(&mut reader, &meter).is_none() {
            return false;
        }
        (self.spent, self.is_catching_up) = (spent, true);
        true
    }
}

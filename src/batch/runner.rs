//! Plans and runs scenarios.

use std::ops::ControlFlow;
use std::sync::Arc;

use itertools::Itertools;

use super::listener::Observer;
use super::threads::Threads;
use super::{Options, Plan};
use crate::base::control::{Cancellable, Clock, Control, Deadlines, Shared};
use crate::base::error::Result;
use crate::base::limits;
use crate::claims::Claim;
use crate::engine::{self, CountedTables, Ledger, Policies, Request, Task};
use crate::output::Table;
use crate::scenario::{Context, Question, Scenario, TableSpec};

/// Where a sample to a precision ends if nothing else caps it, since a cell that is never hit would keep it going.
const SAMPLES_FOR_PRECISION: u64 = 10_000_000_000;
/// The default where a deal takes milliseconds, and the usual million would take hours.
const SLOW_SAMPLES: u64 = 1000;

#[derive(Clone)]
pub struct Runner<'a> {
    pub(super) options: &'a Options,
    observer: &'a dyn Observer,
    threads: Threads,
    pub(super) ledger: Option<&'a dyn Ledger>,
    policies: Policies,
    tables: CountedTables,
    shared: Arc<Shared>,
    /// Its monitor only cancels. Each table or claim gets one of its own to follow it.
    pub(super) control: Control<'a>,
}

/// A table or a claim, checked.
pub(super) struct Subject<'a> {
    pub name: &'a str,
    pub context: &'a Context<'a>,
    /// The trials behind a published estimate.
    pub source_trials: Option<u64>,
}

pub(super) struct CheckedTable<'a> {
    spec: &'a TableSpec,
    context: Context<'a>,
}

impl CheckedTable<'_> {
    pub fn subject(&self) -> Subject<'_> {
        Subject { name: &self.spec.name, context: &self.context, source_trials: None }
    }
}

impl Claim<'_> {
    pub(super) fn subject(&self) -> Subject<'_> {
        Subject { name: &self.spec.name, context: &self.context, source_trials: self.source_trials() }
    }
}

impl<'a> Runner<'a> {
    pub fn new(options: &'a Options, observer: &'a dyn Observer) -> Result<Runner<'a>> {
        options.validate()?;
        let threads = Threads::new(options.threads)?;
        let control = Control {
            clock: if options.time_limit.is_some() { Clock::started() } else { Clock::default() },
            deadlines: options.time_limit.map(|limit| Deadlines { own: limit, last: limit }),
            is_parallel: matches!(threads, Threads::Pool(_)),
            ..Control::default()
        };
        let tables = CountedTables::new(options.settings);
        let (policies, shared) = (Policies::default(), Arc::default());
        Ok(Runner { options, observer, threads, ledger: None, policies, tables, shared, control })
    }

    /// The same runner, for the first of `waiting` things that share its time equally. What one leaves goes to the rest.
    pub fn with_share_of_time(&self, waiting: usize) -> Runner<'a> {
        Runner { control: self.control.with_share_of_time(1.0 / waiting.max(1) as f64), ..self.clone() }
    }

    /// Runs `work` on the runner's threads.
    pub fn with_threads<T: Send>(&self, work: impl FnOnce(Control) -> T + Send) -> T {
        self.threads.run(|| work(Control { shared: Some(&self.shared), ..self.control }))
    }

    /// As [`Control::side_by_side`], with a runner for each task.
    pub fn side_by_side<A: Send, T: Send>(
        &self,
        tasks: Vec<A>,
        work: impl Fn(A, &Runner) -> T + Sync + Send,
        deliver: impl FnMut(T) -> ControlFlow<()> + Send,
    ) {
        let work = |task, control: Control| work(task, &Runner { control, ..self.clone() });
        self.with_threads(|control| control.side_by_side(tasks, work, deliver));
    }

    /// As [`Control::try_map`], with a runner for each task.
    pub(super) fn try_map<A: Send, T: Send>(
        &self,
        tasks: Vec<A>,
        work: impl Fn(A, &Runner) -> Result<T> + Sync + Send,
    ) -> Result<Vec<T>> {
        let work = |task, control: Control| work(task, &Runner { control, ..self.clone() });
        self.with_threads(|control| control.try_map(tasks, work))
    }

    /// Runs `work` on the threads, with the control of one subject of a scenario. Its errors are pointed at the scenario.
    pub fn on<T: Send>(
        &self,
        scenario: &Scenario,
        subject: &str,
        work: impl FnOnce(Control) -> Result<T> + Send,
    ) -> Result<T> {
        let observed = |control: Control| {
            let monitor = self.observer.begin(scenario, subject);
            let monitor = Cancellable { monitor: &*monitor, is_needless: || control.monitor.is_cancelled() };
            work(Control { monitor: &monitor, ..control })
        };
        self.with_threads(observed).map_err(|error| error.in_source(&scenario.source))
    }

    pub fn request(&self, context: &Context, source_trials: Option<u64>) -> Request {
        let Options { precision, time_limit, max_memory, .. } = *self.options;
        let mut settings = self.options.settings.or(context.settings);
        let open_ended = time_limit.map(|_| limits::SAMPLES).or(precision.map(|_| SAMPLES_FOR_PRECISION));
        settings.samples = settings.samples.or(open_ended).or(context.has_slow_function.then_some(SLOW_SAMPLES));
        let is_patient = self.options.is_patient || open_ended.is_some();
        Request {
            settings,
            max_memory,
            source_trials,
            precision,
            is_patient,
            must_count: false,
            stream: self.options.stream,
            keeps_sums_whole: false,
            round: 0,
        }
    }

    pub(super) fn task<T: Send>(&self, subject: &Subject, work: impl FnOnce(Task) -> Result<T> + Send) -> Result<T> {
        let context = subject.context;
        let request = self.request(context, subject.source_trials);
        self.on(context.scenario, subject.name, |control| {
            work(Task {
                context,
                request,
                ledger: self.ledger,
                policies: &self.policies,
                tables: &self.tables,
                control,
            })
        })
    }

    /// The context of the file's own deal, for drawing examples of it.
    pub fn context_of_examples<'s>(&self, scenario: &'s Scenario, question: &'s Question) -> Result<Context<'s>> {
        let context = self.checking(scenario, || scenario.context(question, scenario.parameters.clone()))?;
        self.task(&Subject { name: "deals", context: &context, source_trials: None }, |task| task.read_tables())?;
        Ok(context)
    }

    pub fn plan(&self, scenario: &Scenario) -> Result<Vec<Plan>> {
        let (tables, claims) = (self.checked_tables(scenario)?, self.checked_claims(scenario)?);
        let tables = tables.iter().map(|table| (table.subject(), false));
        let claims = claims.iter().map(|claim| (claim.subject(), true));
        let plans = self.try_map(tables.chain(claims).collect(), |(subject, is_claim), runner| {
            let uses = runner.task(&subject, |task| task.explain())?;
            Ok(uses.into_iter().map(|one_use| Plan::new(scenario, subject.name, is_claim, one_use)).collect_vec())
        })?;
        Ok(plans.into_iter().flatten().collect())
    }

    pub fn run(&self, scenario: &Scenario) -> Result<Vec<Table>> {
        // Work with one thread needs a large stack too, and this one serves all of it.
        Threads::One.run(|| {
            let tables = self.checked_tables(scenario)?;
            self.try_map(tables.iter().enumerate().collect(), |(at, table), runner| {
                let compute =
                    |task: Task| Table::computed(table.spec, &table.context, task.request.settings, task.answer()?);
                runner.with_share_of_time(tables.len() - at).task(&table.subject(), compute)
            })
        })
    }

    /// Everything is checked before anything is computed, so that a slip in the last table does not wait for the first.
    /// Only a table that reads others cannot be compiled until they are counted.
    pub(super) fn checked_tables<'s>(&self, scenario: &'s Scenario) -> Result<Vec<CheckedTable<'s>>> {
        let check = |spec: &'s TableSpec| {
            let context = spec.context(scenario)?;
            // A lone table is compiled at once anyway.
            if scenario.tables.len() > 1 && !context.waits_for_tables() {
                engine::check(&context)?;
            }
            Ok(CheckedTable { spec, context })
        };
        self.checking(scenario, || scenario.tables.iter().map(check).collect())
    }

    pub(super) fn checked_claims<'s>(&self, scenario: &'s Scenario) -> Result<Vec<Claim<'s>>> {
        self.checking(scenario, || scenario.claims.iter().map(|spec| Claim::read(scenario, spec)).collect())
    }

    /// It stays on the calling thread, so that a logger can tell whose call a warning belongs to.
    fn checking<T: Send>(&self, scenario: &Scenario, check: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        Threads::One.run(check).map_err(|error| error.in_source(&scenario.source))
    }
}

//! Compares the exact methods.

use std::sync::Arc;

use super::{Explanation, Plan, Request, Technique, Way, parts, poker, ranges};
use crate::base::source::Span;
use crate::base::units::{duration, roughly};
use crate::engine::convolve::{Budget, Failure, convolve};
use crate::engine::enumerate::{Classes, Pass, Route, row_cost, suit_families};
use crate::engine::job::Job;
use crate::engine::tally::Probes;
use crate::expr::columns::Program;
use crate::expr::graph::Graph;
use crate::scenario::Method;

/// A count that takes no more nanoseconds than this is not worth planning further.
const TRIVIAL: f64 = 2e5;
/// A count that takes longer than this in one pass is tried in parts.
const WORTH_PARTING: f64 = 1e8;
/// Ten minutes. A convolution cannot be cut into chunks, so it gets less than an enumeration does.
const CONVOLUTION_BUDGET: f64 = 600e9;

/// Why a job cannot be counted within a budget.
pub struct Refusal {
    /// The nanoseconds of the best enumeration.
    pub cost: f64,
    pub reason: String,
    pub obstacle: Option<Span>,
}

/// The methods, each of which gives a plan if it applies.
pub struct Methods<'a> {
    pub job: &'a Job,
    pub probes: Probes,
    pub program: Arc<Program>,
    classes: Classes,
}

impl Plan {
    pub(super) fn cost(&self) -> f64 {
        self.explanation.seconds * 1e9
    }

    /// `reason` is followed by the number of rows.
    pub(super) fn enumeration(technique: Technique, reason: &str, passes: Vec<Pass>) -> Plan {
        let rows: f64 = passes.iter().map(|pass| pass.route.rows).sum();
        let explanation = Explanation::new(
            technique,
            if rows < 1.5 { format!("{reason}: one case") } else { format!("{reason}: about {} cases", roughly(rows)) },
            passes.iter().map(Pass::cost).sum(),
        );
        Plan { explanation, way: Way::Enumerate(passes) }
    }
}

impl<'a> Methods<'a> {
    pub fn new(job: &'a Job, request: &Request) -> Methods<'a> {
        let probes = Probes::new(job, request.purpose());
        let program = Arc::new(Program::new(&job.graph, &job.graph.conjuncts(job.given), &probes.outputs));
        Methods { job, probes, program, classes: Classes::of(&job.graph, &job.deck, &job.roots()) }
    }

    fn along(&self, route: Route, technique: Technique, reason: &str) -> Plan {
        let programs = vec![(Arc::clone(&self.program), self.job.multiplier.clone().into())];
        Plan::enumeration(technique, reason, vec![Pass { route, programs }])
    }

    fn plain_cost(&self) -> f64 {
        Route::plain_rows(self.job.layout()) * row_cost(self.job.layout(), &self.program)
    }

    /// Cards that a range treats apart cannot be lumped, so only some methods take ranges.
    pub fn has_ranges(&self) -> bool {
        !self.job.layout().ranges.is_empty()
    }

    pub fn plain(&self) -> Option<Plan> {
        let route = Route::new(self.job.layout(), &Classes::singletons(self.job.layout().free))?;
        Some(self.along(route, Technique::Enumerate, "every deal of the mentioned zones"))
    }

    pub fn lumped(&self) -> Option<Plan> {
        let route = self.classes.lumps().then(|| Route::new(self.job.layout(), &self.classes))??;
        Some(self.along(
            route,
            Technique::Lump,
            &format!("only {} classes of cards are told apart", self.classes.0.len()),
        ))
    }

    pub fn symmetric(&self) -> Option<Plan> {
        let suits = self.job.deck.suited()?.suit_sets();
        let families = suit_families(&self.job.graph, &self.job.roots(), &suits);
        let has_twins = families.iter().enumerate().any(|(suit, &family)| family != suit);
        let route = has_twins.then(|| Route::by_suits(self.job.layout(), &self.classes, &suits, families))??;
        let reason = format!("one deal stands for up to {} arrangements of the suits", route.arrangements());
        Some(self.along(route, Technique::Symmetry, &reason))
    }

    /// The only way to learn what a convolution costs is to do it, so its plan holds the answer.
    pub fn convolved(&self, mut budget: Budget) -> Result<Plan, Failure> {
        let (summary, blocks) = convolve(self.job, &self.probes, &mut budget)?;
        let reason = format!("the deal enters only through terms that each read one {}", blocks.unit);
        Ok(Plan { explanation: Explanation::new(Technique::Convolve, reason, budget.spent), way: Way::Known(summary) })
    }
}

pub fn plan(job: &Job, request: &Request, budget: f64) -> Result<Plan, Refusal> {
    if job.given == Graph::FALSE {
        return Ok(Plan::impossible("`given` can never hold"));
    }
    let methods = Methods::new(job, request);
    let (mut plans, mut failure) = (Vec::new(), None);
    let least_cost = |plans: &[Plan]| plans.iter().map(Plan::cost).fold(methods.plain_cost(), f64::min);
    let is_open = |plans: &[Plan]| request.settings.method() != Method::Enumerate && least_cost(plans) > TRIVIAL;
    if is_open(&plans) && !methods.has_ranges() {
        plans.extend(methods.lumped());
    }
    if let Some(apart) =
        (is_open(&plans) && least_cost(&plans) > WORTH_PARTING).then(|| parts::by_parts(job, request, budget)).flatten()
    {
        // Parts repeat the walk, so where they are too slow one pass for all may still do.
        if apart.is_ok() || least_cost(&plans) > 24.0 * budget {
            return apart;
        }
    }
    if is_open(&plans) && !methods.has_ranges() {
        // Where an enumeration would do, a failed attempt must not cost as much again.
        let cost = least_cost(&plans);
        let limit = if cost <= budget { cost / 4.0 } else { budget };
        match methods.convolved(Budget::new(limit.min(CONVOLUTION_BUDGET), request.max_memory)) {
            Ok(plan) => return Ok(plan),
            Err(given_up) => failure = Some(given_up),
        }
        plans.extend(poker::by_classes(&methods));
        if least_cost(&plans) > cost / 24.0 {
            plans.extend(methods.symmetric());
        }
    }
    if is_open(&plans) {
        plans.extend(ranges::by_shared_zone(&methods));
    }
    if is_open(&plans) {
        plans.extend(ranges::by_hands(&methods, request, least_cost(&plans).min(budget)));
    }
    let cost = least_cost(&plans);
    if cost == methods.plain_cost() && cost <= budget {
        plans.extend(methods.plain());
    }
    let best = plans.into_iter().min_by(|a, b| a.cost().total_cmp(&b.cost()));
    best.filter(|_| cost <= budget).ok_or_else(|| {
        let structure = match failure {
            None if methods.has_ranges() => ", as the ranges have too many combinations of hands",
            None => "",
            Some(Failure::Opaque(_)) => ", and part of the question cannot be split by suit or by rank",
            Some(Failure::TooSlow(_)) => ", and counting by suit or by rank has too many states",
            Some(Failure::TooLarge(_)) => ", and the states of counting by suit or by rank do not fit `--max-memory`",
        };
        let reason = format!("going through the deals would take {}{structure}", duration(cost * 1e-9));
        Refusal { cost, reason, obstacle: failure.and_then(Failure::node).and_then(|node| job.origin(node)) }
    })
}

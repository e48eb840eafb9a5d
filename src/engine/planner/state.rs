//! What the planner holds while it plans one job, and what it may spend.

use crate::base::control::Control;
use crate::engine::cost::Cost;
use crate::engine::job::Job;
use crate::engine::request::{ASKED_BUDGET, Request};
use crate::engine::technique::TrialBudget;
use crate::scenario::Method;

/// `auto` counts a point of a sweep if that takes no more than this.
pub const AUTO_BUDGET: Cost = Cost::seconds(7.0);

pub struct Planner<'a> {
    pub(super) request: &'a Request,
    pub(super) control: Control<'a>,
    pub trials: TrialBudget,
    /// The stored names of techniques whose count of this job outgrew its limits.
    pub(super) abandoned: Vec<String>,
}

impl<'a> Planner<'a> {
    pub fn new(request: &'a Request, control: Control<'a>) -> Planner<'a> {
        // A trial is not progress.
        let control = control.for_part(0.0);
        Planner { request, control, trials: TrialBudget::new(), abandoned: Vec::new() }
    }

    /// The planner for another attempt, after the count by each of these techniques was abandoned.
    pub fn without(self, abandoned: Vec<String>) -> Planner<'a> {
        Planner { abandoned, trials: TrialBudget::new(), ..self }
    }

    pub fn budget(&self, job: &Job) -> Cost {
        match self.request.settings.method() {
            Method::Exact | Method::Enumerate => ASKED_BUDGET,
            Method::Auto | Method::Sample | Method::Reject => AUTO_BUDGET * job.points as f64,
        }
    }
}

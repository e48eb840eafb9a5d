//! Plans a strategy table. It is always counted: a sample plays one option, and does not learn what the others are worth.

use super::staged::too_many_states;
use super::state::Planner;
use crate::base::error::Result;
use crate::engine::job::Job;
use crate::engine::plan::Plan;
use crate::engine::request::ASKED_BUDGET;
use crate::scenario::Method;

const TOO_LARGE_HELP: &str = "a strategy table is never sampled; group it by fewer or coarser keys, make some cards \
                              known in `[deal]`, or allow more `--max-memory`";

impl Planner<'_> {
    pub(super) fn strategy_table(&self, job: &Job) -> Result<Plan> {
        let budget = match self.request.settings.method() {
            // The count may take as long as the sample that would otherwise be made.
            Method::Auto | Method::Sample | Method::Reject => {
                self.request.sample_budget().min(ASKED_BUDGET).max(self.budget(job))
            }
            Method::Exact | Method::Enumerate => self.budget(job),
        };
        self.exact(job, budget).map_err(|refusal| {
            let help =
                if refusal.cost <= ASKED_BUDGET { "count it anyway with `--method exact`" } else { TOO_LARGE_HELP };
            too_many_states(job, &refusal).help(help)
        })
    }
}

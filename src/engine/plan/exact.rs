//! Compares the exact methods.

use std::sync::Arc;

use super::{Explanation, Plan, Request, Technique, Way};
use crate::base::source::Span;
use crate::base::units::{duration, roughly};
use crate::engine::enumerate::{Classes, Pass, Route};
use crate::engine::job::Job;
use crate::engine::tally::{Probes, Summary};
use crate::expr::columns::Program;
use crate::expr::graph::Graph;

/// Why a job cannot be counted within a budget.
pub struct Refusal {
    /// The nanoseconds of the best enumeration, if they can be reckoned.
    pub cost: Option<f64>,
    pub reason: String,
    pub obstacle: Option<Span>,
}

pub fn plan(job: &Job, request: &Request, budget: f64) -> Result<Plan, Refusal> {
    if job.given == Graph::FALSE {
        let explanation = Explanation::new(Technique::Formula, "`given` can never hold", 0.0);
        return Ok(Plan { explanation, way: Way::Known(Summary::default()) });
    }
    let probes = Probes::new(job, request.purpose());
    let program = Arc::new(Program::new(&job.graph, &job.graph.conjuncts(job.given), &probes.outputs));
    let route = Route::new(job.layout(), &Classes::singletons(job.layout().free));
    let pass = route.map(|route| Pass { route, program, unit: job.multiplier.clone().into() });
    match pass {
        Some(pass) if pass.cost() <= budget => {
            let reason = format!("about {} deals of the mentioned zones", roughly(pass.route.rows));
            Ok(Plan {
                explanation: Explanation::new(Technique::Enumerate, reason, pass.cost()),
                way: Way::Enumerate(vec![pass]),
            })
        }
        _ => {
            let cost = pass.map(|pass| pass.cost());
            let reason =
                format!("counting would take {}", cost.map_or("ages".to_owned(), |cost| duration(cost * 1e-9)));
            Err(Refusal { cost, reason, obstacle: None })
        }
    }
}

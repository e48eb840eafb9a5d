//! Whole deals that meet a scenario's `given`, for people to look at.

use std::ops::ControlFlow;

use super::job::Job;
use super::plan::{Plan, Request, Way};
use super::point::Point;
use super::sample::{Drawing, Words};
use crate::base::error::{Error, Result};
use crate::base::interrupt;
use crate::base::vector::ROWS;
use crate::cards::CardSet;
use crate::expr::columns::Program;
use crate::expr::compile::{Names, Setup, Workspace};
use crate::scenario::{Context, Method, Settings};

/// Hands `receive` the zones of as many deals as the request has samples, at one point of the sweep. Fewer deals are a
/// prefix of more. Returns false if no deal meets `given`.
pub fn draw_deals(
    context: &Context,
    index: usize,
    request: &Request,
    receive: &mut dyn FnMut(&Setup, &[CardSet]) -> ControlFlow<()>,
) -> Result<bool> {
    let parameters = context.sweep.bindings(index);
    let names = Names { definitions: &context.scenario.definitions, parameters: &parameters, aliases: &[] };
    let mut workspace = Workspace::new(context.setup(names)?);
    let point = Point::compile(context, index, names, &mut workspace)?;
    let Workspace { setup, graph, faults, .. } = workspace;
    let job = Job::counting(graph, setup.deck.clone(), point.given, point.fault, 1u8.into());

    let settings = Settings { method: Some(Method::Sample), ..request.settings };
    let at_given = |error: Error| context.given.iter().rev().fold(error, |error, given| error.at(given.span));
    let Way::Sample(source) = Plan::new(&job, &Request { settings, ..*request }).map_err(at_given)?.way else {
        return Ok(false);
    };
    let program = Program::new(&job.graph, &job.graph.conjuncts(job.given), &[vec![job.fault]]);
    // Each point has its own chunk, so that the points of a sweep do not show the same deals.
    let (mut drawing, mut words) =
        (Drawing::new(&source, &program), Words::new(settings.generator(), settings.seed(), index as u64));
    let mut wanted = settings.samples();
    while wanted > 0 {
        interrupt::check()?;
        wanted -= drawing.next(&mut words, wanted).accepted;
        let machine = &drawing.machine;
        for row in (0..ROWS).filter(|&row| machine.live()[row] != 0) {
            if let Some(error) = faults.error(&machine.values(&program.readouts[0], row)[0]) {
                return Err(error.clone());
            }
            if receive(&setup, &setup.zone_cards(&machine.deal(&setup.layout, row))).is_break() {
                return Ok(true);
            }
        }
    }
    Ok(true)
}

//! Draws the example deals that a page shows.

use std::ops::ControlFlow;

use itertools::Itertools;

use super::error::BatchError;
use super::runner::Runner;
use crate::base::control::Control;
use crate::base::error::Result;
use crate::engine::{Examples, Request};
use crate::output::report::{Gallery, GalleryPoint};
use crate::scenario::{Context, Generator, Question, Scenario, Settings};

/// Example deals are drawn for sweeps of up to this many points, as each point is planned and stored apart.
const GALLERY_POINTS: usize = 200;

impl Runner<'_> {
    pub fn example_deals(&self, scenario: &Scenario, deals: u64) -> Result<Option<Gallery>> {
        self.on(scenario, "deals", |control| self.gallery(scenario, deals, control))
    }

    fn gallery(&self, scenario: &Scenario, deals: u64, control: Control) -> Result<Option<Gallery>> {
        if deals == 0 || !scenario.has_zones() {
            return Ok(None);
        }
        let question = Question::default();
        let context = self.context_of_examples(scenario, &question)?;
        if context.sweep.points() > GALLERY_POINTS {
            return Err(BatchError::TooManyGalleryPoints(GALLERY_POINTS).into());
        }
        let request = self.request(&context, None);
        let request = Request { settings: Settings { samples: Some(deals), ..request.settings }, ..request };
        let points = (0..context.sweep.points()).collect();
        Ok(Some(Gallery {
            points: control.try_map(points, |index, control| gallery_point(&context, index, &request, control))?,
            wording: context.wording(),
            settings: request.settings,
            sweep: context.sweep,
        }))
    }
}

fn gallery_point(context: &Context, index: usize, request: &Request, control: Control) -> Result<Option<GalleryPoint>> {
    let Some(examples) = Examples::plan(context, index, request, control)? else { return Ok(None) };
    let draw = |generator| -> Result<_> {
        let (settings, mut deals) = (Settings { generator: Some(generator), ..request.settings }, Vec::new());
        let keep = |zones| {
            deals.push(zones);
            ControlFlow::<()>::Continue(())
        };
        examples.draw(settings, control, keep).map(|_| (generator, deals))
    };
    let deals = Generator::NAMED.into_iter().map(|(_, generator)| draw(generator)).try_collect()?;
    Ok(Some(GalleryPoint { deals, deck: examples.setup.deck, names: examples.names }))
}

//! The techniques that go through deals: all of them, or one for each class of deals that are alike.

use std::sync::Arc;

use itertools::Itertools;

use super::listing::Listing;
use super::route::Route;
use super::{Enumeration, Itinerary, Run, row_cost};
use crate::base::units::roughly;
use crate::engine::classes::Classes;
use crate::engine::cost::Cost;
use crate::engine::plan::{Plan, TechniqueName, Work};
use crate::engine::symmetry::suit_families;
use crate::engine::tally::with_weight;
use crate::engine::technique::{Case, Obstacle, Offer, Rivals, Technique};
use crate::engine::work::Chunks;

/// The most that putting suits in order can save.
const SUIT_ORDERS: f64 = 24.0;
/// An offer that is so many times dearer than a rival will not be taken, and need not be priced with care.
const HOPELESS: f64 = 100.0;

pub struct Plain;
pub struct Lump;
pub struct UpToSuits;

impl Plain {
    /// The least that it can cost.
    pub fn cost(case: &Case) -> Cost {
        let layout = case.job.layout();
        Cost::nanoseconds(Route::plain_rows(layout) * row_cost(layout, &case.program))
    }

    fn route(case: &Case) -> Option<Route> {
        let layout = case.job.layout();
        Route::new(layout, &Classes::singletons(layout.free))
    }
}

impl Technique for Plain {
    fn name(&self) -> TechniqueName {
        TechniqueName::exact("enumerate", "enumerate")
    }

    fn offer(&self, case: &Case, rivals: &Rivals) -> Offer {
        if rivals.least() < Plain::cost(case) || Plain::cost(case) > rivals.budget {
            return Offer::None;
        }
        let Some(route) = Plain::route(case) else { return Offer::None };
        offer(along(route, case), self.name(), "every deal of the mentioned zones", case, rivals)
    }

    fn work(&self, case: &Case, chunk_sizes: &[u64]) -> Option<Work> {
        work(along(Plain::route(case)?, case), chunk_sizes, case)
    }
}

impl Technique for Lump {
    fn name(&self) -> TechniqueName {
        TechniqueName::exact("lump", "lump equal cards")
    }

    fn offer(&self, case: &Case, rivals: &Rivals) -> Offer {
        let classes = Classes::of_job(case.job);
        if case.has_ranges() || !classes.lumps() {
            return Offer::None;
        }
        let Some(route) = Route::surveyed(case.job.layout(), &classes, |cost| case.trials.survey(cost)) else {
            return Offer::None;
        };
        let reason = format!("only {} classes of cards are told apart", classes.0.len());
        offer(along(route, case), self.name(), &reason, case, rivals)
    }

    fn work(&self, case: &Case, chunk_sizes: &[u64]) -> Option<Work> {
        let route = Route::new(case.job.layout(), &Classes::of_job(case.job))?;
        work(along(route, case), chunk_sizes, case)
    }
}

impl UpToSuits {
    /// `None` unless some suits are interchangeable.
    fn route(case: &Case) -> Option<Route> {
        let job = case.job;
        let suits = job.deck.suited().filter(|_| !case.has_ranges())?.suit_sets();
        let families = suit_families(&job.graph, &job.roots(), &suits);
        if families.iter().all_unique() {
            return None;
        }
        Route::by_suits(job.layout(), &Classes::of_job(job), &suits, families)
    }
}

impl Technique for UpToSuits {
    fn name(&self) -> TechniqueName {
        TechniqueName::exact("symmetry", "enumerate up to suits")
    }

    fn offer(&self, case: &Case, rivals: &Rivals) -> Offer {
        if rivals.least() <= rivals.of(Lump.name()) * (1.0 / SUIT_ORDERS) {
            return Offer::None;
        }
        let Some(route) = UpToSuits::route(case) else { return Offer::None };
        let reason = format!("one deal stands for up to {} arrangements of the suits", route.arrangements());
        offer(along(route, case), self.name(), &reason, case, rivals)
    }

    fn work(&self, case: &Case, chunk_sizes: &[u64]) -> Option<Work> {
        work(along(UpToSuits::route(case)?, case), chunk_sizes, case)
    }
}

/// The job's own program, run once along the route.
fn along(route: Route, case: &Case) -> Vec<Itinerary> {
    let run = Run { program: Arc::clone(&case.program), multiplier: case.job.multiplier.clone().into() };
    vec![Itinerary { route, runs: vec![run] }]
}

/// `reason` is followed by the number of cases. The itineraries must share a layout.
pub(super) fn offer(
    itineraries: Vec<Itinerary>,
    technique: TechniqueName,
    reason: &str,
    case: &Case,
    rivals: &Rivals,
) -> Offer {
    let cases: f64 = itineraries.iter().map(|itinerary| itinerary.route.rows).sum();
    let reason = match cases < 1.5 {
        true => format!("{reason}: one case"),
        false => format!("{reason}: about {} cases", roughly(cases)),
    };
    // Finding what the listing adds is work too, so it is left out where the rows alone rule the plan out.
    let mut cost = Cost::nanoseconds(itineraries.iter().map(Itinerary::cost).sum());
    if cost <= rivals.budget && cost <= rivals.least() * HOPELESS {
        let Some(listings) = listings(&itineraries, case) else {
            let reason = "and the list of its cases does not fit `--max-memory`";
            return Offer::Obstacle(Obstacle { reason, span: None });
        };
        cost = itineraries.iter().zip(&listings).map(|(itinerary, listing)| listing.expected_cost(itinerary)).sum();
    }
    let chunk_sizes = itineraries.iter().flat_map(Itinerary::chunk_sizes).collect_vec();
    let work = enumeration(itineraries, chunk_sizes.clone(), case);
    Offer::Plan(Plan { cases, ..Plan::new(technique, reason, cost, work).with_arguments(chunk_sizes) })
}

pub(super) fn work(itineraries: Vec<Itinerary>, chunk_sizes: &[u64], case: &Case) -> Option<Work> {
    let runs: usize = itineraries.iter().map(|itinerary| itinerary.runs.len()).sum();
    let fits = chunk_sizes.len() == runs && !chunk_sizes.contains(&0) && listings(&itineraries, case).is_some();
    fits.then(|| enumeration(itineraries, chunk_sizes.to_vec(), case))
}

/// `None` if they do not fit the memory.
fn listings(itineraries: &[Itinerary], case: &Case) -> Option<Vec<Listing>> {
    let listings = itineraries.iter().map(|itinerary| Listing::of(&itinerary.route)).collect_vec();
    case.trials.survey(listings.iter().map(|listing| listing.survey).sum());
    let bytes: f64 = listings.iter().map(Listing::bytes).sum();
    (bytes <= case.request.memory_for_states() as f64).then_some(listings)
}

fn enumeration(itineraries: Vec<Itinerary>, chunk_sizes: Vec<u64>, case: &Case) -> Work {
    let probes = Arc::clone(&case.probes);
    let deals = itineraries[0].route.layout.deals();
    Work::Chunks(Box::new(move || -> Box<dyn Chunks> {
        with_weight!(deals, W => Box::new(Enumeration::<W>::new(itineraries, &chunk_sizes, probes)))
    }))
}

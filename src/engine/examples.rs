//! Whole deals that meet a scenario's `given`, for people to look at.

use std::ops::ControlFlow;

use itertools::Itertools;

use super::EngineError;
use super::job::Job;
use super::planner::{Planner, SUBPLANNER};
use super::point::Point;
use super::request::Request;
use super::sample::{ColumnSampler, DealSource, FIRST_STREAM, RandomWords};
use super::stages::{Dealer, dealer_of};
use super::tally::Summary;
use crate::base::control::Control;
use crate::base::digest::short_digest;
use crate::base::error::{Error, Result};
use crate::base::number::Number;
use crate::base::vector::ROWS;
use crate::cards::{CardSet, Deck};
use crate::expr::columns::Program;
use crate::expr::compile::{Faults, Meaning, Scalar, Setup, StepValue, Workspace};
use crate::expr::graph::NodeId;
use crate::scenario::{Context, Method, Settings};

/// People look at few deals, so no more than these are made together where there is a choice.
const LARGEST_BATCH: usize = 64;

/// The deals of one point of a sweep.
pub struct Examples {
    pub setup: Setup,
    /// Of the entries of `[deal]`.
    pub names: Vec<String>,
    /// The chunk number that seeds the point's random generator.
    chunk: u64,
    dealing: ExampleSource,
    faults: Faults,
}

enum ExampleSource {
    AtOnce {
        source: Box<DealSource>,
        program: Box<Program>,
    },
    /// The dealer's outputs are the fault, and then the nodes of each entry.
    InSteps {
        dealer: Box<dyn Dealer>,
        batch: usize,
        entries: Vec<EntryKind>,
    },
}

enum EntryKind {
    Cards,
    Ordered(usize),
    Chosen(Meaning),
}

/// What one entry of `[deal]` came to.
#[derive(Clone, Debug)]
#[expect(clippy::large_enum_variant, reason = "nearly all are cards")]
pub enum Dealt {
    Cards(CardSet),
    /// The cards one by one.
    Ordered(Vec<CardSet>),
    Chosen(Scalar),
}

impl Dealt {
    #[cfg(feature = "cli")]
    pub fn cards(&self) -> CardSet {
        match self {
            Dealt::Cards(cards) => *cards,
            Dealt::Ordered(cards) => cards.iter().copied().collect(),
            Dealt::Chosen(_) => CardSet::EMPTY,
        }
    }

    /// As in a file: a plain list of cards.
    pub fn listed(&self, deck: &Deck) -> String {
        match self {
            Dealt::Cards(cards) => deck.list(*cards),
            Dealt::Ordered(cards) => {
                cards.iter().filter(|card| !card.is_empty()).map(|&card| deck.list(card)).join(deck.separator())
            }
            Dealt::Chosen(item) => item.to_string(),
        }
    }
}

impl Examples {
    /// `None` if no deal meets `given`.
    pub fn plan(context: &Context, index: usize, request: &Request, control: Control) -> Result<Option<Examples>> {
        let parameters = context.sweep.bindings(index);
        let names = context.names(&parameters);
        let mut workspace = Workspace::new(context.setup(names)?);
        let point = Point::compile(context, index, names, &mut workspace)?;
        // An example shows every card.
        EngineError::check_places(workspace.setup.layout.stored().len(), workspace.setup.deck.cards().len())?;
        let (outputs, entries) = entries_of_steps(&mut workspace);
        let job = Job::counting(&workspace, &point);

        let settings = Settings { method: Some(Method::Sample), ..request.settings };
        let at_given = |error: Error| context.given.iter().rev().fold(error, |error, given| error.at(given.span));
        // Few deals are drawn, so speed does not matter. The first stream lets a seed give the same deals in every
        // release.
        let request = Request { settings, stream: Some(FIRST_STREAM), ..*request };
        let dealing = if job.is_staged() {
            let dealer = dealer_of(&job, &[&[job.fault], &outputs[..]].concat(), &request, SUBPLANNER);
            let batch = dealer.trial(&request, control).map_err(at_given)?.batch.min(LARGEST_BATCH);
            if let Some(mut preparation) = dealer.preparation(settings.samples()) {
                while preparation.stride(&mut Summary::default(), control).is_ok_and(|is_finished| !is_finished) {
                    control.check()?;
                }
            }
            ExampleSource::InSteps { dealer, batch, entries }
        } else {
            let Some(source) = Planner::new(&request, control).deal_source(&job).map_err(at_given)? else {
                return Ok(None);
            };
            let program = Program::new(&job.graph, &job.graph.conjuncts(job.given), &[vec![job.fault]]);
            ExampleSource::AtOnce { source: Box::new(source), program: Box::new(program) }
        };
        // The seed depends on the point's parameter values, not its index. So `--set` gives the same deals as the whole
        // sweep does at that point.
        let is_swept = context.sweep.axes().next().is_some();
        let chunk = if is_swept { short_digest(context.sweep.describe(index).as_bytes()).into() } else { 0 };

        let Workspace { setup, faults, steps, .. } = workspace;
        let of_steps = steps.into_iter().filter(|step| step.round.is_none()).map(|step| step.name.value);
        let names = setup.zones.iter().map(|(name, _)| name.clone()).chain(of_steps).collect();
        Ok(Some(Examples { setup, names, chunk, dealing, faults }))
    }

    /// Hands `receive` as many deals as `settings` has samples, until it breaks. Fewer deals are a prefix of more.
    pub fn draw<B>(
        &self,
        settings: Settings,
        control: Control,
        mut receive: impl FnMut(Vec<Dealt>) -> ControlFlow<B>,
    ) -> Result<ControlFlow<B>> {
        let mut words = RandomWords::new(settings.generator(), settings.seed(), self.chunk);
        let mut next_deals = self.batches(control);
        let mut wanted = settings.samples();
        while wanted > 0 {
            control.check()?;
            for deal in next_deals(&mut words, wanted) {
                wanted -= 1;
                let flow = receive(deal?);
                if flow.is_break() {
                    return Ok(flow);
                }
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    /// A function that gives the next deals, no more than are wanted.
    fn batches<'a>(&'a self, control: Control<'a>) -> Box<Batches<'a>> {
        match &self.dealing {
            ExampleSource::AtOnce { source, program } => {
                let mut sampler = ColumnSampler::new(source, program);
                Box::new(move |words, wanted| {
                    sampler.next(words, wanted);
                    let machine = &sampler.machine;
                    let deal = |row: usize| {
                        self.check(&machine.values(&program.readouts[0], row)[0])?;
                        Ok(self.zones(&machine.deal(&self.setup.layout, row)))
                    };
                    (0..ROWS).filter(|&row| machine.live()[row] != 0).map(deal).collect()
                })
            }
            ExampleSource::InSteps { dealer, batch, entries } => {
                let mut dealing = dealer.begin(*batch);
                Box::new(move |words, wanted| {
                    match dealing.next(words, wanted, Control { deadlines: None, ..control }) {
                        Some(Ok(accepted)) => {
                            accepted.rows.iter().map(|end| self.steps(&**dealer, entries, end)).collect()
                        }
                        Some(Err(code)) => vec![Err(EngineError::of_fault(&code, &self.faults))],
                        None => Vec::new(),
                    }
                })
            }
        }
    }

    fn check(&self, fault: &Number) -> Result<()> {
        self.faults.error(fault).cloned().map_or(Ok(()), Err)
    }

    fn zones(&self, places: &[CardSet]) -> Vec<Dealt> {
        let mut zones = Vec::new();
        for (name, zone) in &self.setup.zones {
            zones.push(match self.setup.orders.iter().find(|(ordered, _)| ordered == name) {
                Some((_, own)) => Dealt::Ordered(places[own.clone()].to_vec()),
                None => Dealt::Cards(zone.cards(places)),
            });
        }
        zones
    }

    fn steps(&self, dealer: &dyn Dealer, entries: &[EntryKind], end: &[u64]) -> Result<Vec<Dealt>> {
        let (numbers, sets) = dealer.outputs(end);
        let (mut numbers, mut sets) = (numbers.into_iter(), sets.into_iter());
        self.check(&numbers.next().expect("the fault comes first"))?;
        let dealt = |entry: &EntryKind| match entry {
            EntryKind::Cards => sets.next().map(Dealt::Cards),
            EntryKind::Ordered(cards) => Some(Dealt::Ordered(sets.by_ref().take(*cards).collect())),
            EntryKind::Chosen(meaning) => numbers.next().map(|item| Dealt::Chosen(meaning.scalar(&item))),
        };
        Ok(entries.iter().filter_map(dealt).collect())
    }
}

type Batches<'a> = dyn FnMut(&mut RandomWords, u64) -> Vec<Result<Vec<Dealt>>> + 'a;

/// The outputs that show every step outside the passes of rounds, and what each entry of `[deal]` takes of them.
fn entries_of_steps(workspace: &mut Workspace) -> (Vec<NodeId>, Vec<EntryKind>) {
    let graph = &mut workspace.graph;
    let mut outputs = Vec::new();
    let mut entries = Vec::new();
    for value in workspace.steps.iter().filter(|step| step.round.is_none()).filter_map(|step| step.value.as_ref()) {
        match value {
            StepValue::Cards(set, Some(pile)) => {
                let cards = pile.one_by_one(graph, graph.set_bounds(*set).most);
                entries.push(EntryKind::Ordered(cards.len()));
                outputs.extend(cards);
            }
            StepValue::Cards(set, None) => {
                outputs.push(*set);
                entries.push(EntryKind::Cards);
            }
            StepValue::Other(node, meaning) => {
                outputs.push(*node);
                entries.push(EntryKind::Chosen(meaning.clone()));
            }
        }
    }
    (outputs, entries)
}

//! Plays the subgames of the lanes.
//!
//! One that starts alike again and again is counted once, and a deal then draws its outcome. Any other is dealt card by
//! card, by the sampler of deals without rounds.

use std::sync::{Arc, Mutex};

use itertools::Itertools;
use num_bigint::BigInt;
use num_traits::ToPrimitive;
use rustc_hash::FxHashMap;

use crate::base::control::Control;
use crate::base::number::Whole;
use crate::base::vector::Level;
use crate::engine::convolve::Randomness;
use crate::engine::cost::Cost;
use crate::engine::request::Request;
use crate::engine::sample::{RandomWords, SingleWords};
use crate::engine::stages::meter::{Meter, Outcome, Stop};
use crate::engine::stages::policies::Policies;
use crate::engine::stages::rounds::chain::Meters;
use crate::engine::stages::rounds::flow::{Act, Field, Flow, store};
use crate::engine::stages::rounds::subgame::{JOB_COST, Start, Subgame};
use crate::engine::stages::sample::{Dealer, GameDealer};
use crate::engine::stages::state::{RowSet, Rows};
use crate::expr::columns::{Active, Lanes};
use crate::expr::stages::Step;

/// A subgame is counted if that takes no longer.
const LONGEST_COUNT: Cost = Cost::seconds(7.0);
/// Past so many starts, those that are known are forgotten.
const MOST_STARTS: usize = 4096;
/// A subgame that may start alike again is prepared as if for so many deals.
const DEALS_IN_SIGHT: u64 = 1_000_000;

pub struct Subgames {
    policies: Policies,
    request: Request,
    known: Mutex<FxHashMap<Start, Arc<Source>>>,
}

/// Where the outcomes of one start come from.
enum Source {
    Counted {
        outcomes: Rows,
        /// For each outcome but the last: the part of all words that gives it or an earlier one.
        thresholds: Vec<u64>,
    },
    Dealt(Box<GameDealer>),
}

impl Subgames {
    pub fn new(policies: Policies, request: Request) -> Subgames {
        Subgames { policies, request, known: Mutex::default() }
    }

    /// Whether some choice may be made on sampled continuations.
    pub fn looks_ahead(&self, flow: &Flow) -> bool {
        let is_dealt = |subgame: &Subgame| {
            let known = self.known.lock().expect("no holder panics");
            !subgame.inputs.is_empty()
                || known.get(&subgame.start(&[])).is_none_or(|source| matches!(**source, Source::Dealt(_)))
        };
        let has_lookahead = |step: &Step| step.rule.as_ref().is_some_and(|rule| rule.lookahead.is_some());
        flow.subgames()
            .any(|subgame| flow.game.steps[subgame.steps.clone()].iter().any(has_lookahead) && is_dealt(subgame))
    }

    pub fn play(
        &self,
        flow: &Flow,
        block: usize,
        lanes: &mut Lanes,
        active: &Active,
        words: &mut RandomWords,
        meters: Meters,
    ) -> Outcome<()> {
        let own = &flow.blocks[block];
        let Act::Subgame(subgame) = &own.act else { unreachable!("it is a subgame") };
        let mut starts = RowSet::new(own.layout.width);
        let mut lanes_of: Vec<Vec<usize>> = Vec::new();
        let mut row = vec![0; own.layout.width];
        for lane in active.lanes() {
            row.fill(0);
            store(&subgame.inputs, lanes, lane, &mut row);
            let start = starts.insert(&row);
            lanes_of.resize(starts.len(), Vec::new());
            lanes_of[start].push(lane);
        }
        for (row, own_lanes) in starts.rows().iter().zip(lanes_of) {
            match &*self.source(flow, subgame, row, meters)? {
                Source::Counted { outcomes, thresholds } => {
                    let mut luck = SingleWords::new(words, Level::current());
                    meters.own.add(30.0 * own_lanes.len() as f64);
                    for lane in own_lanes {
                        let word = luck.word();
                        let outcome = outcomes.get(thresholds.partition_point(|&threshold| threshold <= word));
                        subgame
                            .outputs
                            .iter()
                            .zip(outcome)
                            .for_each(|(output, &number)| lanes.write(output.storage, lane, &[number]));
                    }
                }
                Source::Dealt(dealer) => {
                    let solving = if starts_alike(subgame) { meters.subgames } else { meters.own };
                    // The steps of its own job have other places.
                    let ends = dealer
                        .deal_some(own_lanes.len(), words, meters.own, solving)
                        .map_err(|stop| stop.blaming(subgame.steps.start))?;
                    own_lanes
                        .into_iter()
                        .zip(ends.iter())
                        .for_each(|(lane, end)| give(flow, subgame, dealer, end, lanes, lane));
                }
            }
        }
        Ok(())
    }

    fn source(&self, flow: &Flow, subgame: &Subgame, row: &[u64], meters: Meters) -> Outcome<Arc<Source>> {
        if !starts_alike(subgame) {
            meters.own.add(3.0 * JOB_COST.in_nanoseconds());
            meters.own.allow(subgame.steps.start)?;
            return Ok(Arc::new(Source::Dealt(Box::new(self.dealer(flow, subgame, row, meters.own)))));
        }
        // The other threads wait for it, since they are about to need the same.
        let mut known = self.known.lock().expect("no holder panics");
        let start = subgame.start(row);
        if let Some(source) = known.get(&start) {
            return Ok(Arc::clone(source));
        }
        let source = match self.counted(flow, subgame, row, meters.subgames)? {
            Some(source) => source,
            None => {
                let dealer = self.dealer(flow, subgame, row, meters.subgames);
                dealer.prepare(DEALS_IN_SIGHT, meters.subgames).map_err(|stop| stop.blaming(subgame.steps.start))?;
                Source::Dealt(Box::new(dealer))
            }
        };
        if known.len() >= MOST_STARTS {
            known.clear();
        }
        Ok(Arc::clone(known.entry(start).or_insert(Arc::new(source))))
    }

    fn dealer(&self, flow: &Flow, subgame: &Subgame, row: &[u64], meter: &Meter) -> GameDealer {
        let job = subgame.job(&flow.game, row, &self.policies);
        GameDealer::new(&job, &job.measures[0].members[0].keys, &self.request, meter.resources.subplanner)
    }

    /// `None` if it is too large for that, or gives cards, which are quicker to deal.
    fn counted(&self, flow: &Flow, subgame: &Subgame, row: &[u64], meter: &Meter) -> Outcome<Option<Source>> {
        if !subgame.gives_only_numbers() {
            return Ok(None);
        }
        meter.allow(subgame.steps.start)?;
        let mut own = Meter::new(meter.resources, Control { deadlines: None, ..meter.control });
        own.limit = LONGEST_COUNT;
        let outcomes = match subgame.count(&flow.game, row, &self.policies, &own) {
            Err(Stop::TooLarge(_)) => return Ok(None),
            outcomes => outcomes?,
        };
        meter.add(own.spent().in_nanoseconds());
        let sums = outcomes.ways.iter().scan(Whole::ZERO, |sum, ways| {
            *sum += ways;
            Some(sum.to_big().into_owned())
        });
        let mut sums: Vec<BigInt> = sums.collect_vec();
        let total = sums.pop().expect("a subgame has an outcome");
        let thresholds =
            sums.into_iter().map(|sum| ((sum << 64u8) / &total).to_u64().expect("it is a part of the total")).collect();
        Ok(Some(Source::Counted { outcomes: outcomes.rows, thresholds }))
    }
}

/// Whether it reads no cards of the past, which seldom are the same twice.
fn starts_alike(subgame: &Subgame) -> bool {
    !subgame.inputs.iter().any(|input| input.is_set())
}

/// Gives a lane the outputs of one finished deal of the subgame.
fn give(flow: &Flow, subgame: &Subgame, dealer: &GameDealer, end: &[u64], lanes: &mut Lanes, lane: usize) {
    let (numbers, sets) = dealer.outputs(end);
    let (of_sets, of_numbers): (Vec<&Field>, Vec<&Field>) = subgame.outputs.iter().partition(|output| output.is_set());
    for (output, set) in of_sets.into_iter().zip(sets) {
        lanes.write(output.storage, lane, set.words());
    }
    for (output, number) in of_numbers.into_iter().zip(numbers) {
        let numerator = flow.game.graph.grid(output.node).and_then(|grid| grid.numerator(&number));
        lanes.write(output.storage, lane, &[numerator.expect("a value is on its grid") as u64]);
    }
}

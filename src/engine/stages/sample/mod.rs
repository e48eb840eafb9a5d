//! Samples of a staged deal. `chunks` serves any, and the rest deals one that has no rounds.

mod chunks;
mod contest;
mod lookahead;
mod pilot;
mod player;
mod solving;
mod trees;
mod walk;

use std::sync::{Arc, OnceLock};

pub use chunks::{Accepted, Batches, Dealer, LOOKAHEAD, Trial, dealer_of, plan, too_slow, work};
pub use walk::draw_subset;

use super::meter::{Meter, Outcome, Resources, Stop};
use super::policies::{Policies, Solvers};
use super::state::Rows;
use crate::base::control::Control;
use crate::base::error::Result;
use crate::base::number::Number;
use crate::base::vector::Level;
use crate::cards::CardSet;
use crate::engine::job::Job;
use crate::engine::request::Request;
use crate::engine::sample::{RandomWords, SingleWords};
use crate::engine::tally::Summary;
use crate::engine::technique::Subplanner;
use crate::engine::work::{Strides, chunk_size_for_slow_searches};
use crate::expr::graph::{Graph, NodeId};
use lookahead::Lookahead;
use player::{Choosing, Decisions, Player};
use solving::{Preparation, Solving};
use trees::Trees;
use walk::{Deals, Walk};

/// Deals a game at random.
pub struct GameDealer {
    trees: Arc<Trees>,
    decisions: Decisions,
    /// The deals that are made side by side. Which cards a seed gives depends on it.
    batch: usize,
    resources: Resources,
    solving: Solving,
    policies: Policies,
    /// The solvers of the whole game, if it is solved beforehand.
    known: Arc<OnceLock<Solvers>>,
}

impl GameDealer {
    pub fn new(job: &Job, outputs: &[NodeId], request: &Request, subplanner: Subplanner) -> GameDealer {
        let trees = Arc::new(Trees::new(job, outputs));
        // A chunk is shorter where a deal may take long.
        let batch_for = |lookahead: &Lookahead| {
            let most = if lookahead.is_race && trees.lookaheads.len() > 1 { 1 } else { 32 };
            (32_768 / lookahead.continuations.next_power_of_two()).clamp(1, most)
        };
        let exact_batch = if trees.objectives.is_empty() { 4096 } else { 256 };
        let slow_cost = trees.game.graph.slow_cost(&[trees.roots.clone(), trees.objectives.clone()].concat());
        let batch = match slow_cost > 0.0 {
            true => chunk_size_for_slow_searches(slow_cost) as usize,
            false => trees.lookaheads.iter().map(batch_for).min().unwrap_or(exact_batch),
        };
        let resources = Resources::new(request, subplanner);
        GameDealer {
            batch,
            decisions: Decisions::new(trees.lookaheads.clone(), request.settings.seed()),
            resources,
            solving: Solving::new(&trees, resources),
            policies: job.policies.clone(),
            known: Arc::default(),
            trees,
        }
    }

    /// Does the work that is best done before so many deals are made.
    pub fn prepare(&self, deals: u64, meter: &Meter) -> Outcome<()> {
        meter.add(self.solving.least_for(deals as f64).in_nanoseconds());
        meter.allow(0)?;
        let Some(mut preparation) = self.preparation(deals) else { return Ok(()) };
        let control = Control { deadlines: None, ..meter.control };
        while preparation.stride(&mut Summary::default(), control).is_ok_and(|is_finished| !is_finished) {
            control.check().map_err(|_| Stop::Paused)?;
        }
        Ok(())
    }

    /// The last states of so many deals, of a job that has no `given`.
    pub fn deal_some(&self, deals: usize, words: &mut RandomWords, meter: &Meter, solving: &Meter) -> Outcome<Rows> {
        Ok(self.deal(&mut self.player(), deals, words, meter, solving)?.rows)
    }

    fn player(&self) -> Player<'_> {
        let known = self.known.get();
        let own = known.map_or_else(|| Solvers::new(&self.trees.links, &Policies::default(), 1), Solvers::assistants);
        Player::new(&self.trees, &self.decisions, Choosing::Exactly { known, own })
    }

    fn meets_given(&self, end: &[u64]) -> bool {
        let given = self.trees.roots[0];
        self.trees.play.end.layout.offset_of(given).map_or(given == Graph::TRUE, |offset| end[offset] != 0)
    }

    fn deal(
        &self,
        player: &mut Player,
        deals: usize,
        words: &mut RandomWords,
        meter: &Meter,
        solving: &Meter,
    ) -> Outcome<Deals> {
        let mut luck = SingleWords::new(words, Level::current());
        Walk { luck: &mut luck, player, meter, solving }
            .finish(&self.trees.play, Deals::at_the_start(&self.trees.play, deals))
    }
}

impl Dealer for GameDealer {
    /// Its batch is its own, whatever the size of a chunk is.
    fn begin(&self, _: usize) -> Box<dyn Batches + '_> {
        Box::new(GameBatches { dealer: self, player: self.player() })
    }

    fn end_width(&self) -> usize {
        self.trees.play.end.layout.width
    }

    fn outputs(&self, end: &[u64]) -> (Vec<Number>, Vec<CardSet>) {
        let Trees { game, roots, play, .. } = &*self.trees;
        let layout = &play.end.layout;
        let sets = roots.iter().filter(|&&node| game.graph.is_set(node)).filter_map(|&node| layout.offset_of(node));
        (play.end.values(end, &[]).split_off(1), sets.map(|offset| layout.cards(end, offset)).collect())
    }

    fn trial(&self, request: &Request, control: Control) -> Result<Trial> {
        let pilot = self.pilot(request, control)?;
        Ok(Trial {
            cost: self.cost(&pilot, request.settings.samples()),
            accepted: pilot.accepted,
            attempts: pilot.attempts,
            fault: pilot.fault,
            batch: self.batch,
            has_choices: !self.trees.objectives.is_empty(),
            looks_ahead: !self.trees.lookaheads.is_empty(),
        })
    }

    fn preparation(&self, deals: u64) -> Option<Box<dyn Strides>> {
        let preparation = || Preparation::new(&self.trees, &self.solving, &self.policies, self.resources, &self.known);
        self.solving.is_quicker_beforehand(deals as f64).then(|| Box::new(preparation()) as Box<dyn Strides>)
    }
}

struct GameBatches<'a> {
    dealer: &'a GameDealer,
    player: Player<'a>,
}

impl Batches for GameBatches<'_> {
    fn next(&mut self, words: &mut RandomWords, wanted: u64, control: Control) -> Option<Result<Accepted, Number>> {
        let dealer = self.dealer;
        let memory = dealer.resources.memory / control.threads() as u64;
        let meter = Meter::new(Resources { memory, ..dealer.resources }, Control { is_parallel: false, ..control });
        let deals = match dealer.deal(&mut self.player, dealer.batch, words, &meter, &meter) {
            Ok(deals) => deals,
            Err(Stop::Paused) => return None,
            Err(Stop::Fault(code)) => return Some(Err(code)),
            Err(Stop::TooLarge(step)) => {
                let rule =
                    dealer.choice_above(dealer.trees.game.steps[step].id).and_then(|choice| choice.rule.as_ref());
                return Some(Err(rule.map_or(Summary::OUT_OF_MEMORY, |rule| rule.too_large.into())));
            }
        };
        Some(Ok(Accepted::of(&deals.rows, deals.numbers, dealer.batch, wanted, |end| dealer.meets_given(end))))
    }
}

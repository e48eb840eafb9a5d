//! Three or more hands that meet only in who has the best value.
//!
//! Up to three hands of two cards are the sides. All else is the board, other players' hands too. The boards are walked
//! once, each side's hands are valued once a board, and the trios are counted by their winners.

mod pot;
mod trios;
mod worker;

use std::num::Wrapping;
use std::sync::Arc;

use itertools::Itertools;
use num_traits::ToPrimitive;

use super::board_route::{BoardRoute, two_card_hands};
use crate::base::number::{Number, binomial};
use crate::base::vector::ROWS;
use crate::cards::RangeHand;
use crate::engine::enumerate::{ChunkedWalk, Walk};
use crate::engine::job::Job;
use crate::engine::tally::Probes;
use crate::engine::work::{Chunks, Worker};
use crate::expr::columns::Program;
use pot::{BOARD, Pot};
use trios::{SIDES, TILE};
use worker::ShowdownWorker;

/// So many choices of sides are tried.
const MOST_CHOICES: usize = 40;
/// Nanoseconds on one board: to lay a hand on it and sort that into its lot, and for each byte of a step in counting.
const PLACING_COST: f64 = 0.3;
const STEP_COST: f64 = 0.02;
/// To add up the counts of a trio of lots on one board.
const ADDING_COST: f64 = 6.0;
/// To turn a count into sums, and for each step of the outputs then.
const CELL_COST: f64 = 500.0;
const OUTPUT_COST: f64 = 60.0;
/// About what a chunk should take. It ends with a column that is not full, so it should not be short.
const CHUNK_COST: f64 = 3e7;
const LARGEST_CHUNK: usize = 32 * ROWS;

pub struct Showdown {
    pot: Pot,
    sides: [Side; SIDES],
    /// For each party. The first readout is of its tags, and the others are of its values.
    programs: [Program; SIDES + 1],
    boards: BoardRoute,
    /// The size of a count on one board.
    count_bytes: usize,
    multiplier: Number,
}

struct Side {
    /// `None` for a stand-in, which has one hand of no cards.
    place: Option<usize>,
    hands: Vec<RangeHand>,
}

impl Side {
    fn new(job: &Job, place: Option<usize>) -> Side {
        let hands = match place {
            Some(place) => two_card_hands(job.layout(), place),
            None => vec![RangeHand { slots: 0, weight: 1 }],
        };
        Side { place, hands }
    }
}

/// The places that might be the sides, with those that leave the fewest boards first. In each, the smallest side leads.
fn choices(job: &Job) -> Vec<Vec<usize>> {
    let layout = job.layout();
    let any_two = binomial(layout.free.len(), 2).to_u64().unwrap_or(u64::MAX);
    let hands = |&place: &usize| layout.range(place).map_or(any_two, |range| range.hands().len() as u64);
    let places = (0..layout.stored().len()).filter(|&place| layout.sizes[place] == 2).sorted_by_key(hands);
    let places = places.collect_vec();
    let mut choices = (1..=SIDES).flat_map(|count| places.iter().copied().combinations(count)).collect_vec();
    choices.sort_by_cached_key(|places| std::cmp::Reverse(places.iter().map(hands).product::<u64>()));
    choices.truncate(MOST_CHOICES);
    choices
}

impl Showdown {
    /// `None` also if it would take more than `budget` nanoseconds.
    pub fn new(job: &Job, probes: &Probes, budget: f64) -> Option<Showdown> {
        let layout = job.layout();
        if job.deck.ordinary().is_none() || layout.free.planes() > 4 || layout.deals().bits() > 127 {
            return None;
        }
        let deals = layout.distinct_deals().to_f64()?;
        let outputs = probes.outputs.concat();
        for choice in choices(job) {
            let mut places = [None; SIDES];
            for (side, &place) in places[SIDES - choice.len()..].iter_mut().zip(&choice) {
                *side = Some(place);
            }
            let sides = places.map(|place| Side::new(job, place));
            // Suits leave at least one board in 24, and none takes under a nanosecond.
            if deals / sides.iter().map(|side| side.hands.len() as f64).product::<f64>() / 24.0 > budget {
                return None;
            }
            let Some(pot) = Pot::new(&job.graph, job.given, &outputs, places) else { continue };
            let Some(showdown) = Showdown::of(job, pot, sides) else { continue };
            if showdown.cost() <= budget && showdown.pot.is_settled_by_winners(&job.graph) {
                return Some(showdown);
            }
        }
        None
    }

    fn of(job: &Job, pot: Pot, sides: [Side; SIDES]) -> Option<Showdown> {
        let mut trios: u64 = 1;
        for side in &sides {
            trios = trios.checked_mul(side.hands.iter().map(|hand| hand.weight).sum())?;
        }
        let count_bytes = [2, 4].into_iter().find(|bytes| trios >> (8 * bytes) == 0).unwrap_or(8);

        let programs = pot.parties.each_ref().map(|party| {
            let mut outputs = vec![party.tags.clone()];
            outputs.extend(party.values.iter().map(|value| vec![value.node]));
            Program::new(&job.graph, &party.conditions, &outputs)
        });
        if programs.iter().any(|program| program.readouts[0].packed_keys.is_none()) {
            return None;
        }
        let boards = BoardRoute::new(job, &sides.iter().filter_map(|side| side.place).collect_vec())?;
        if boards.route.layout.deals().bits() > 64 {
            return None;
        }
        Some(Showdown { pot, sides, programs, boards, count_bytes, multiplier: job.multiplier.clone().into() })
    }

    pub fn boards(&self) -> f64 {
        self.boards.rows()
    }

    fn possible_tags(&self, party: usize) -> f64 {
        self.programs[party].readouts[0].packed_keys.unwrap_or(1) as f64
    }

    /// At most how many different tags a side has on a tile of boards. The hands with one tag are a lot.
    fn lots(&self, side: usize) -> f64 {
        match self.pot.parties[side].has_fixed_tags {
            true => self.possible_tags(side).min(self.sides[side].hands.len() as f64),
            false => self.possible_tags(side),
        }
    }

    /// The hands in all lots of a side. A hand whose tag depends on the board may be in each.
    fn entries(&self, side: usize) -> f64 {
        let times = if self.pot.parties[side].has_fixed_tags { 1.0 } else { self.lots(side) };
        times * self.sides[side].hands.len() as f64
    }

    /// Nanoseconds to value all hands on one board.
    fn valuing_cost(&self) -> f64 {
        let of_side =
            |side: usize| self.sides[side].hands.len() as f64 * (PLACING_COST + self.programs[side].step_cost());
        (0..SIDES).map(of_side).sum::<f64>() + self.programs[BOARD].cost()
    }

    /// Nanoseconds to count the trios on one board.
    fn counting_cost(&self) -> f64 {
        let mut steps = 0.0;
        for side in 0..SIDES {
            let [first, second] = [(side + 1) % SIDES, (side + 2) % SIDES];
            let passes = [self.entries(first) * self.lots(second), self.entries(second) * self.lots(first)];
            let pairs_of_lots = self.lots(first) * self.lots(second);
            let twins = passes[0].min(passes[1]);
            steps += self.entries(side) * (1.5 * (passes[0] + passes[1]) + 2.5 * twins + 10.0 * pairs_of_lots);
        }
        let trios_of_lots: f64 = (0..SIDES).map(|side| self.lots(side)).product();
        steps * STEP_COST * self.count_bytes as f64 + trios_of_lots * ADDING_COST
    }

    /// Rough nanoseconds. A column or a tile costs the same however few boards it has.
    pub fn cost(&self) -> f64 {
        let marks = self.pot.parties[BOARD].values.len() as i32;
        let kinds_of_board = self.boards().min(self.possible_tags(BOARD) * 2f64.powi(marks));
        let cells = kinds_of_board * (0..SIDES).map(|side| 2.0 * self.lots(side)).product::<f64>();
        self.boards.cost()
            + self.valuing_cost() * (self.boards() + ROWS as f64)
            + self.counting_cost() * (self.boards() + TILE as f64)
            + cells * (CELL_COST + OUTPUT_COST * self.pot.steps() as f64)
    }

    /// The boards in a chunk, unless stored work says otherwise.
    pub fn chunk_size(&self) -> u64 {
        let boards = (CHUNK_COST / (self.valuing_cost() + self.counting_cost())) as usize;
        boards.clamp(TILE, LARGEST_CHUNK).next_power_of_two() as u64
    }

    pub fn into_chunks(self, probes: Arc<Probes>, chunk_size: u64) -> impl Chunks {
        ShowdownChunks { walk: ChunkedWalk::new(Walk::new(&self.boards.route), chunk_size.into()), plan: self, probes }
    }
}

struct ShowdownChunks {
    plan: Showdown,
    probes: Arc<Probes>,
    walk: ChunkedWalk<u64>,
}

impl Chunks for ShowdownChunks {
    fn count(&self) -> u64 {
        self.walk.chunks()
    }

    fn worker(&self) -> Box<dyn Worker + '_> {
        match self.plan.count_bytes {
            2 => Box::new(ShowdownWorker::<Wrapping<i16>>::new(self)),
            4 => Box::new(ShowdownWorker::<Wrapping<i32>>::new(self)),
            _ => Box::new(ShowdownWorker::<Wrapping<i64>>::new(self)),
        }
    }
}

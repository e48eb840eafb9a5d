//! What a sweep takes, judged from a sample of its states.

use itertools::Itertools;
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::Showdown;
use super::recipe::{MOST_RUNS, RecipeKey, Recipes};
use super::sweep::listing_stride;
use crate::base::bits::set_bits;
use crate::engine::stages::distinct::distinct;
use crate::engine::stages::meter::{Eagerness, Meter};
use crate::engine::stages::state::{Frames, Lumps, Rows, selections};
use crate::engine::stages::tail::subset_index::choose;

/// The states, and the dealer's hands against each, from which the runs are judged.
const PROBED_STATES: usize = 6;
const PROBED_HANDS: usize = 500;
/// Rough nanoseconds to begin a board, and to begin a sweep.
const BOARD_COST: f64 = 12_000.0;
const SWEEP_COST: f64 = 300_000.0;
/// Rough nanoseconds for a state with a whole board, in a sweep that begins there.
const LATER_SWEEP_COST: f64 = 500.0;

/// All are estimates.
#[derive(Clone, Copy)]
struct SweepSize {
    states: f64,
    boards: f64,
    /// On each board.
    hands: f64,
    columns: f64,
    blockers: usize,
    /// The different lists of numbers that the states have.
    situations: f64,
}

/// How finely the dealer's hands are read.
#[derive(Clone, Copy)]
struct Reading {
    classes: f64,
    runs: f64,
    options: f64,
}

impl Showdown {
    fn dealer_hands(&self) -> f64 {
        choose(self.pack.count_ones() as usize - self.cards_to_come(), self.dealer.size)
    }

    /// For one of the dealer's hands.
    pub(super) fn cost_of_valuing(&self) -> f64 {
        3.0 + self.dealer.features.features.cost()
    }

    /// For all of them on one board.
    pub(super) fn cost_of_listing(&self) -> f64 {
        BOARD_COST / 4.0 + self.dealer_hands() * self.cost_of_valuing()
    }

    /// Once the dealer's hands have been valued. `counts` are those that all the hands need together.
    pub(super) fn cost_of_a_board(&self, hands: f64, blockers: usize, counts: f64, columns: f64) -> f64 {
        let of_a_dealer = 4.0 + f64::from(1 << self.dealer.size);
        let of_a_hand = 12.0 + self.board_draw.as_ref().map_or(0.0, |draw| draw.features.features.cost());
        let of_counts = (counts - hands) * 0.9 * f64::from(1 << blockers) + counts * 2.0;
        BOARD_COST + self.dealer_hands() * of_a_dealer + hands * of_a_hand + of_counts + 4.0 * columns
    }

    /// `sample` is spread evenly over so many states.
    fn size(&self, frames: &Frames, sample: &Rows, states: f64) -> SweepSize {
        let sets = frames.at(self.first_step).layout.sets;
        let mut columns = sample.clone();
        let boards =
            sample.iter().zip(columns.iter_mut()).map(|(row, column)| self.split(row, sets, column)).collect_vec();
        let (board_size, blockers) =
            (boards[0].count_ones() as usize, (columns.get(0)[0] & self.pack).count_ones() as usize);
        let boards = distinct(boards.iter(), states);
        let situations = distinct(columns.iter().map(|column| &column[sets..]), states);
        let all_hands = choose(self.pack.count_ones() as usize, blockers);
        if self.board_draw.is_none() {
            let columns = states / boards;
            return SweepSize { states, boards, hands: columns.min(all_hands), columns, blockers, situations };
        }
        let (hands, columns) =
            (distinct(columns.iter().map(|column| &column[..sets]), states), distinct(columns.iter(), states));
        let suits = self.suits_for(board_size, boards, hands, blockers);
        let images = (all_hands / hands).clamp(1.0, suits.size() as f64);
        let boards = self.whole_boards(board_size, boards, suits);
        SweepSize { states, boards, hands: hands * images, columns: columns * images, blockers, situations }
    }

    /// Whether a sweep is quicker than dealing card by card, for so many states of which these are a sample.
    pub fn pays(&self, frames: &Frames, sample: &Rows, states: f64, meter: &Meter) -> bool {
        self.pays_at_size(frames, self.size(frames, sample, states), sample.get(0), meter)
    }

    fn pays_at_size(&self, frames: &Frames, size: SweepSize, row: &[u64], meter: &Meter) -> bool {
        let (first, dealer) = (frames.at(self.first_step), frames.at(self.dealer.step));
        let draws = |lumps: &Lumps, size: usize| {
            selections(lumps.left_in_classes(&first.pack, row).into_iter().map(usize::from), size)[size]
        };
        let of_the_dealer = draws(&dealer.lumps, self.dealer.size) * (dealer.row_cost() + self.cost_of_valuing());
        let usual = Reading { classes: self.dealer_hands().min(2000.0), runs: 4.0, options: 2.0 };
        let by_dealing = match &self.board_draw {
            Some(draw) => {
                let states = size.states * draws(&first.lumps, draw.size);
                // The dealer's hands may still be swept, for one board after another.
                let of_a_board = self.cost_of_valuing_a_board(size) + self.cost_of_a_board(0.0, 0, 0.0, 0.0);
                let by_later_sweeps = states * LATER_SWEEP_COST + size.boards * of_a_board;
                states * 2.0 * first.row_cost() + by_later_sweeps.min(states * of_the_dealer)
            }
            None => size.states * of_the_dealer,
        };
        meter.resources.eagerness == Eagerness::AlwaysTables || self.cost_with(size, usual) < by_dealing
    }

    /// With its share of the listing.
    fn cost_of_valuing_a_board(&self, size: SweepSize) -> f64 {
        let of_listing = self.cost_of_listing() / listing_stride(size.boards as usize) as f64;
        of_listing + self.dealer_hands() * self.cost_of_valuing()
    }

    /// Rough nanoseconds for a whole sweep. `None` if it does not pay, or would be given up.
    pub fn cost(&self, frames: &Frames, sample: &Rows, states: f64, meter: &Meter) -> Option<f64> {
        let size = self.size(frames, sample, states);
        if !self.pays_at_size(frames, size, sample.get(0), meter) {
            return None;
        }
        let reading = self.probe(frames, sample, meter)?;
        let runs = self.recipes(size, reading) * reading.options * reading.runs;
        (runs <= MOST_RUNS as f64).then(|| self.cost_with(size, reading))
    }

    fn recipes(&self, size: SweepSize, reading: Reading) -> f64 {
        let has_features = self.board_draw.as_ref().is_some_and(|draw| !draw.sets.is_empty());
        size.situations * if has_features { reading.classes.min(size.boards * size.hands) } else { 1.0 }
    }

    fn cost_with(&self, size: SweepSize, reading: Reading) -> f64 {
        let of_a_board = self.cost_of_valuing_a_board(size)
            + self.cost_of_a_board(size.hands, size.blockers, reading.runs * size.hands, size.columns);
        SWEEP_COST
            + 140.0 * size.states
            + size.boards * of_a_board
            + self.recipes(size, reading) * reading.options * self.cost_of_runs(reading.classes)
    }

    /// Makes a few recipes, for random boards and some random hands of the dealer.
    fn probe(&self, frames: &Frames, sample: &Rows, meter: &Meter) -> Option<Reading> {
        let mut generator = Xoshiro256PlusPlus::seed_from_u64(0);
        let mut draw = |cards: u64, size: usize| {
            set_bits(cards).collect_vec().sample(&mut generator, size).map(|slot| 1 << slot).sum::<u64>()
        };
        let rows = sample.iter().step_by(sample.len().div_ceil(PROBED_STATES)).collect_vec();
        let mut boards = Vec::new();
        let mut codes = Vec::new();
        for row in &rows {
            let board = self.board_of(row) | draw(self.pack & !row[0], self.cards_to_come());
            let hands = (0..PROBED_HANDS).map(|_| draw(self.pack & !board, self.dealer.size)).collect_vec();
            codes.extend(self.value_dealers(&hands, &[board]).codes);
            boards.push(board);
        }
        let recipes =
            Recipes::new(self.classes(frames, codes.iter().copied().unique()), frames.layout(self.next_step()).width);
        let seen = recipes.classes.codes.len() as f64;
        // A few boards show only a small part of the classes that all boards have.
        let unseen = if self.board.is_some() { 4.0 } else { 1.0 };
        let classes = (unseen * distinct(codes.iter(), f64::MAX))
            .min(self.dealer.features.digits.iter().map(|digit| digit.base as f64).product());

        let (mut runs, mut options) = (0.0, 0.0);
        for (row, board) in rows.iter().zip(boards) {
            let key = RecipeKey { features: 0, situation: 0 };
            let recipe = recipes.make(self, frames, key, Rows::repeated(row, 1), board, meter)?;
            let own_runs = recipe.runs() as f64;
            runs += if own_runs > seen / 4.0 && own_runs > 16.0 { own_runs * classes / seen } else { own_runs };
            options += recipe.options() as f64;
        }
        Some(Reading { classes, runs: runs / rows.len() as f64, options: options / rows.len() as f64 })
    }
}

//! Finds the players of a job, and what it costs to count them. Times are in nanoseconds.

use itertools::Itertools;
use num_traits::ToPrimitive;

use super::trios::TILE;
use crate::base::number::{Number, binomial};
use crate::base::vector::ROWS;
use crate::cards::{HandRange, RangeHand};
use crate::engine::job::Job;
use crate::engine::ranges::boards::Boards;
use crate::engine::ranges::showdown::{BOARD, PLAYERS, Showdown};
use crate::engine::tally::Aggregation;
use crate::expr::columns::Program;

/// So many choices of players are tried.
const MOST_CHOICES: usize = 40;
/// On one board: to lay a hand on it and sort that into its bucket, and for each byte of a step in counting.
const PLACING_COST: f64 = 0.6;
const STEP_COST: f64 = 0.04;
/// How much longer valuing takes than the steps of its programs say.
const VALUING_SLOWNESS: f64 = 2.0;
/// To add up the counts of a trio of buckets on one board.
const ADDING_COST: f64 = 12.0;
/// To turn a count into sums, and for each step of the outputs then.
const SUMMING_COST: f64 = 1000.0;
const OUTPUT_COST: f64 = 120.0;
/// About what a chunk should take. It ends with a column that is not full, so it should not be short.
const CHUNK_COST: f64 = 6e7;
const LARGEST_CHUNK: usize = 32 * ROWS;

pub struct Multiway {
    /// The index of its choice of players. Each choice has other boards, so stored work must hold it.
    pub choice: u64,
    pub(super) showdown: Showdown,
    pub(super) players: [Player; PLAYERS],
    /// For each player, and then the board. The first readout is of the features, and the others are of the values.
    pub(super) programs: [Program; PLAYERS + 1],
    pub(super) boards: Boards,
    /// The size of a count on one board.
    pub(super) count_bytes: usize,
    pub(super) multiplier: Number,
}

pub struct Player {
    /// `None` for an absent player, who has one hand of no cards.
    pub place: Option<usize>,
    pub hands: Vec<RangeHand>,
}

impl Player {
    fn new(job: &Job, place: Option<usize>) -> Player {
        let hands = match place.map(|place| job.layout().range(place)) {
            Some(Some(range)) => range.hands().to_vec(),
            Some(None) => HandRange::any(job.layout().free, 2).hands().to_vec(),
            None => vec![RangeHand { slots: 0, weight: 1 }],
        };
        Player { place, hands }
    }
}

/// Places that might be the players.
struct Choice {
    /// Those with the fewest hands come first, and so the absent ones.
    places: [Option<usize>; PLAYERS],
    trios: u64,
}

/// Those that leave the fewest boards come first.
fn choices(job: &Job) -> Vec<Choice> {
    let layout = job.layout();
    if job.deck.ordinary().is_none() || layout.deals().bits() > 127 {
        return Vec::new();
    }
    let any_two = binomial(layout.free.len(), 2).to_u64().unwrap_or(u64::MAX);
    let hands = |&place: &usize| layout.range(place).map_or(any_two, |range| range.hands().len() as u64);
    let places = (0..layout.stored().len()).filter(|&place| layout.sizes[place] == 2).sorted_by_key(hands);
    let choice = |present: Vec<usize>| Choice {
        places: std::array::from_fn(|player| Some(present[(player + present.len()).checked_sub(PLAYERS)?])),
        trios: present.iter().map(hands).product(),
    };
    let choices = (1..=PLAYERS).flat_map(|count| places.clone().combinations(count)).map(choice);
    choices.sorted_by_key(|choice| std::cmp::Reverse(choice.trios)).take(MOST_CHOICES).collect()
}

impl Multiway {
    /// That of the first choice of players for which the job is a showdown, and costs no more than the budget.
    pub fn first_within(job: &Job, aggregation: &Aggregation, budget: f64) -> Option<Multiway> {
        let deals = job.layout().distinct_deals().to_f64()?;
        // Suits leave at least one board in 24, and none takes under two nanoseconds.
        let may_fit = |choice: &Choice| 2.0 * deals / choice.trios as f64 / 24.0 <= budget;
        let mut choices = 0..choices(job).into_iter().take_while(may_fit).count() as u64;
        choices.find_map(|choice| Multiway::new(job, aggregation, choice).filter(|plan| plan.cost() <= budget))
    }

    /// `None` unless the job is a showdown with this choice of players.
    pub fn new(job: &Job, aggregation: &Aggregation, choice: u64) -> Option<Multiway> {
        let places = choices(job).get(usize::try_from(choice).ok()?)?.places;
        let showdown = Showdown::multiway(&job.graph, job.given, &aggregation.outputs.concat(), places)?;
        let players = places.map(|place| Player::new(job, place));
        let mut weight: u64 = 1;
        for player in &players {
            weight = weight.checked_mul(player.hands.iter().map(|hand| hand.weight).sum())?;
        }
        let count_bytes = [2, 4].into_iter().find(|bytes| weight >> (8 * bytes) == 0).unwrap_or(8);

        let programs = showdown.inputs.each_ref().map(|inputs| {
            let mut outputs = vec![inputs.features.clone()];
            outputs.extend(inputs.values.iter().map(|value| vec![value.node]));
            Program::new(&job.graph, &inputs.conditions, &outputs)
        });
        if programs.iter().any(|program| program.readouts[0].packed_keys.is_none()) {
            return None;
        }
        let boards = Boards::new(job, &places.into_iter().flatten().collect_vec())?;
        if boards.space.layout.deals().bits() > 64 {
            return None;
        }
        let multiplier = job.multiplier.clone().into();
        Some(Multiway { choice, showdown, players, programs, boards, count_bytes, multiplier })
    }

    pub fn boards(&self) -> f64 {
        self.boards.count()
    }

    /// Of a player, or of the board.
    fn possible_buckets(&self, owner: usize) -> f64 {
        self.programs[owner].readouts[0].packed_keys.unwrap_or(1) as f64
    }

    /// At most how many buckets a player has on a tile of boards.
    fn buckets(&self, player: usize) -> f64 {
        match self.showdown.inputs[player].has_fixed_features {
            true => self.possible_buckets(player).min(self.players[player].hands.len() as f64),
            false => self.possible_buckets(player),
        }
    }

    /// The hands in all buckets of a player. A hand whose features depend on the board may be in each.
    fn entries(&self, player: usize) -> f64 {
        let times = if self.showdown.inputs[player].has_fixed_features { 1.0 } else { self.buckets(player) };
        times * self.players[player].hands.len() as f64
    }

    /// To value all hands on one board.
    fn valuing_cost(&self) -> f64 {
        let of_hand = |player: usize| PLACING_COST + VALUING_SLOWNESS * self.programs[player].step_cost();
        let of_players = (0..PLAYERS).map(|player| self.players[player].hands.len() as f64 * of_hand(player));
        of_players.sum::<f64>() + VALUING_SLOWNESS * self.programs[BOARD].cost()
    }

    /// To count the trios on one board.
    fn counting_cost(&self) -> f64 {
        let mut steps = 0.0;
        for player in 0..PLAYERS {
            let [first, second] = [(player + 1) % PLAYERS, (player + 2) % PLAYERS];
            let passes = [self.entries(first) * self.buckets(second), self.entries(second) * self.buckets(first)];
            let pairs_of_buckets = self.buckets(first) * self.buckets(second);
            let identical = passes[0].min(passes[1]);
            steps += self.entries(player) * (1.5 * (passes[0] + passes[1]) + 2.5 * identical + 10.0 * pairs_of_buckets);
        }
        let trios_of_buckets: f64 = (0..PLAYERS).map(|player| self.buckets(player)).product();
        steps * STEP_COST * self.count_bytes as f64 + trios_of_buckets * ADDING_COST
    }

    /// A column or a tile costs the same however few boards it has.
    pub fn cost(&self) -> f64 {
        let board_values = self.showdown.inputs[BOARD].values.len() as i32;
        let kinds_of_board = self.boards().min(self.possible_buckets(BOARD) * 2f64.powi(board_values));
        let counts = kinds_of_board * (0..PLAYERS).map(|player| 2.0 * self.buckets(player)).product::<f64>();
        2.0 * self.boards.cost()
            + self.valuing_cost() * (self.boards() + ROWS as f64)
            + self.counting_cost() * (self.boards() + TILE as f64)
            + counts * (SUMMING_COST + OUTPUT_COST * self.showdown.steps() as f64)
    }

    /// The boards in a chunk. Stored work that does not give the size of its chunks was cut by this rule, and so by
    /// the costs of valuing and of counting.
    pub fn chunk_size(&self) -> u64 {
        let boards = (CHUNK_COST / (self.valuing_cost() + self.counting_cost())) as usize;
        boards.clamp(TILE, LARGEST_CHUNK).next_power_of_two() as u64
    }
}

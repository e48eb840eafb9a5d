//! One of the two players: the hands, and the programs that give the value and the bucket of each.

use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;
use num_traits::ToPrimitive;

use crate::base::number::binomial;
use crate::base::vector::{Level, ROWS};
use crate::cards::{HandRange, RangeHand};
use crate::engine::job::Job;
use crate::engine::ranges::boards::Boards;
use crate::engine::ranges::showdown::Inputs;
use crate::expr::columns::{Machine, Program};

pub const HERO: usize = 0;
pub const VILLAIN: usize = 1;

pub struct Player {
    pub place: usize,
    /// In a hand.
    pub cards: usize,
    /// How many there are.
    pub hands: f64,
    /// `None` for random cards, whose hands are listed only if the plan is run.
    range: Option<Arc<HandRange>>,
    pub value_program: Program,
    pub shift: u16,
    pub bucket_program: Program,
    /// How many there can be.
    pub buckets: usize,
    /// Whether each hand has the same bucket on every board.
    pub has_fixed_buckets: bool,
}

impl Player {
    /// Whether they all have one bucket and one weight.
    pub fn are_hands_alike(&self) -> bool {
        self.buckets == 1 && self.range.as_ref().is_none_or(|range| !range.is_weighted())
    }

    /// `None` if the features have too many values to be packed.
    pub fn new(job: &Job, place: usize, inputs: &Inputs) -> Option<Player> {
        let layout = job.layout();
        let cards = layout.sizes[place];
        let range = layout.ranges.iter().find(|(ranged, _)| *ranged == place).map(|(_, range)| Arc::clone(range));
        let hands = match &range {
            Some(range) => range.hands().len() as f64,
            None => binomial(layout.free.len(), cards).to_f64()?,
        };
        let bucket_program = Program::new(&job.graph, &[], std::slice::from_ref(&inputs.features));
        Some(Player {
            place,
            cards,
            hands,
            range,
            value_program: Program::new(&job.graph, &[], &[inputs.values.iter().map(|value| value.node).collect()]),
            shift: inputs.shift(),
            buckets: bucket_program.readouts[0].packed_keys?,
            bucket_program,
            has_fixed_buckets: inputs.has_fixed_features,
        })
    }
}

/// The hands of a player, listed.
pub struct Hands {
    place: usize,
    range: Arc<HandRange>,
    /// For each plane, the cards of each hand in it.
    planes: Vec<Vec<u16>>,
    /// The bucket of each hand, if it is the same on every board.
    pub fixed_buckets: Option<Vec<u16>>,
}

impl Hands {
    pub fn new(player: &Player, boards: &Boards) -> Hands {
        let any = || Arc::new(HandRange::any(boards.space.layout.free, player.cards));
        let range = player.range.clone().unwrap_or_else(any);
        let planes = (0..boards.planes()).map(|plane| range.hands().iter().map(|hand| hand.plane(plane)).collect());
        let mut hands = Hands { place: player.place, planes: planes.collect(), range, fixed_buckets: None };
        if player.has_fixed_buckets {
            let empty_board = Machine::new(&boards.program, Level::current());
            let mut buckets = Keys::new(&player.bucket_program);
            buckets.compute(&hands, boards, &empty_board, 0..1);
            hands.fixed_buckets = Some(buckets.keys);
        }
        hands
    }

    pub fn all(&self) -> &[RangeHand] {
        self.range.hands()
    }

    /// The most that the hands of one bucket can weigh on a board.
    pub fn heaviest_bucket(&self) -> u64 {
        let weights = self.all().iter().map(|hand| hand.weight);
        let Some(buckets) = &self.fixed_buckets else { return weights.sum() };
        buckets.iter().zip(weights).into_grouping_map().sum().into_values().max().unwrap_or(0)
    }
}

/// What one program gives for every hand on each of some boards.
pub struct Keys<'a> {
    program: &'a Program,
    machine: Machine<'a>,
    /// Board after board.
    pub keys: Vec<u16>,
}

impl<'a> Keys<'a> {
    pub fn new(program: &'a Program) -> Keys<'a> {
        Keys { program, machine: Machine::new(program, Level::current()), keys: Vec::new() }
    }

    /// For the boards in these rows of `walked`. A row of its own machine is one hand on one board, so its columns are
    /// full whether the hands are few or many.
    pub fn compute(&mut self, hands: &Hands, boards: &Boards, walked: &Machine, rows: Range<usize>) {
        let (planes, all) = (hands.planes.len(), hands.all().len());
        let total = rows.len() * all;
        self.keys.clear();
        let mut done = 0;
        while done < total {
            let (board, hand, filled) = (rows.start + done / all, done % all, done % ROWS);
            let count = (all - hand).min(ROWS - filled);
            let deals = self.machine.deals();
            for plane in 0..planes {
                for (from, &to) in boards.places.iter().enumerate() {
                    deals.cards[to * planes + plane][filled..][..count]
                        .fill(walked.dealt()[from * planes + plane][board]);
                }
                let of_hands = &hands.planes[plane][hand..][..count];
                deals.cards[hands.place * planes + plane][filled..][..count].copy_from_slice(of_hands);
            }
            done += count;
            let filled = filled + count;
            if filled == ROWS || done == total {
                deals.live[..filled].fill(1);
                deals.live[filled..].fill(0);
                self.machine.run();
                self.keys.extend_from_slice(&self.machine.keys(&self.program.readouts[0])[..filled]);
            }
        }
    }
}

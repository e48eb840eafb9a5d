//! Finds the two players of a job.

use std::ops::RangeInclusive;

use itertools::Itertools;

use super::player::{HERO, Player, VILLAIN};
use crate::base::number::Number;
use crate::engine::job::Job;
use crate::engine::ranges::boards::Boards;
use crate::engine::ranges::showdown::Showdown;
use crate::engine::tally::Aggregation;

const LARGEST_HAND: usize = 6;
/// So many pairs of places are tried as the players.
const MOST_CHOICES: usize = 10;
const MOST_COUNTS: u64 = 1 << 21;

pub struct HeadsUp {
    /// Its first output is `given`.
    pub(super) showdown: Showdown,
    pub(super) players: [Player; 2],
    pub(super) boards: Boards,
    pub(super) multiplier: Number,
    /// Whether to compare every pair of hands, and not to sweep. Both give the same counts.
    pub is_pairwise: bool,
}

impl HeadsUp {
    /// Both players hold two cards.
    pub fn of_two_cards(job: &Job, aggregation: &Aggregation) -> Option<HeadsUp> {
        HeadsUp::new(job, aggregation, 2..=2)
    }

    /// One player at least has a range of hands with more than two cards.
    pub fn of_large_hands(job: &Job, aggregation: &Aggregation) -> Option<HeadsUp> {
        if !job.layout().has_large_hands() {
            return None;
        }
        HeadsUp::new(job, aggregation, 0..=LARGEST_HAND)
    }

    /// `None` unless the job is a showdown of two places with such sizes, and no other place has a range.
    fn new(job: &Job, aggregation: &Aggregation, sizes: RangeInclusive<usize>) -> Option<HeadsUp> {
        let layout = job.layout();
        if job.deck.ordinary().is_none() || layout.deals().bits() > 64 {
            return None;
        }
        let places = (0..layout.stored().len()).filter(|&place| sizes.contains(&layout.sizes[place]));
        let has_all_ranges = |places: &[usize; 2]| layout.ranges.iter().all(|(place, _)| places.contains(place));
        let mut choices = places.array_combinations().filter(has_all_ranges).take(MOST_CHOICES);
        let roots = aggregation.roots(job.given);
        let (places, showdown) =
            choices.find_map(|places| Some((places, Showdown::heads_up(&job.graph, &roots, places)?)))?;

        let hero = Player::new(job, places[HERO], &showdown.inputs[HERO])?;
        let villain = Player::new(job, places[VILLAIN], &showdown.inputs[VILLAIN])?;
        if 3 * hero.buckets as u64 * villain.buckets as u64 > MOST_COUNTS {
            return None;
        }
        let boards = Boards::new(job, &places)?;
        let multiplier = job.multiplier.clone().into();
        let mut plan = HeadsUp { showdown, players: [hero, villain], boards, multiplier, is_pairwise: false };
        plan.is_pairwise = plan.can_be_pairwise() && plan.pairwise_cost() < plan.sweep_cost();
        Some(plan)
    }

    pub fn boards(&self) -> f64 {
        self.boards.count()
    }

    pub fn can_be_pairwise(&self) -> bool {
        self.players.iter().all(|player| player.cards == 2 && player.has_fixed_buckets)
    }

    pub(super) fn compares_values(&self) -> bool {
        !self.showdown.inputs[HERO].values.is_empty()
    }
}

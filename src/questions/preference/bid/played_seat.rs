//! What is known of one seat's calls so far, and which of them needs more deals.

use itertools::Itertools;

use super::efforts::{Effort, GAME_EFFORTS, Kind, MISERE_EFFORTS, Step};
use super::full_play::FullPlay;
use super::quick_play::Choosing;
use super::seat_values::{AllPassValue, MisereValue, SeatValues};
use crate::engine::Z_95;
use crate::questions::preference::declaration::Mean;
use crate::questions::preference::rules::Place;

#[derive(Clone, Debug)]
pub struct PlayedSeat {
    pub values: SeatValues,
    /// `None` unless the full analysis was wanted.
    pub full: Option<FullPlay>,
    /// For each [`Kind`] of call, how many of its efforts are done with.
    efforts_done: [usize; 3],
    /// The same, for how much more it may be worth than its value says.
    shortfalls: [f64; 3],
}

/// Where the worth of a call may be.
#[derive(Clone, Copy)]
struct Interval {
    kind: Kind,
    low: f64,
    high: f64,
}

impl PlayedSeat {
    pub fn new(seat: Place, given_all_pass: Option<Mean>) -> PlayedSeat {
        let all_pass = given_all_pass.map(|vists| AllPassValue { tricks: None, vists });
        let values = SeatValues { seat, auction: Vec::new(), misere: None, all_pass };
        let mut seat = PlayedSeat { values, full: None, efforts_done: [0; 3], shortfalls: [0.0; 3] };
        if all_pass.is_some() {
            seat.finish(Kind::AllPass);
        }
        seat
    }

    pub fn finish(&mut self, kind: Kind) {
        self.efforts_done[kind as usize] = kind.efforts();
    }

    pub fn skip_choices_by_weights(&mut self) {
        self.efforts_done[Kind::Game as usize] = 1;
    }

    pub fn record(&mut self, kind: Kind, effort: Effort, vists: Mean) {
        let deviation = vists.as_seen().std_error().unwrap_or(0.0) * (effort.deals as f64).sqrt();
        self.shortfalls[kind as usize] = effort.shortfall * deviation;
        self.efforts_done[kind as usize] += 1;
    }

    pub fn take_full(&mut self, full: FullPlay) {
        self.values.auction = full.auction.clone();
        self.finish(Kind::Game);
        if let Some(miseres) = &full.miseres {
            let made = miseres.mean(|declaration| declaration.made);
            self.values.misere = Some(MisereValue { made, vists: miseres.vists() });
            self.finish(Kind::Misere);
        }
        // A misère that is too slow to play after every talon gets the greatest of the other efforts.
        let done = &mut self.efforts_done[Kind::Misere as usize];
        *done = (*done).max(MISERE_EFFORTS.len() - 1);
        self.full = Some(full);
    }

    /// The effort that its game was valued with, unless that was the full analysis.
    pub fn game_effort(&self) -> Option<(Choosing, Effort)> {
        self.full.is_none().then(|| GAME_EFFORTS[self.efforts_done[Kind::Game as usize] - 1])
    }

    /// How much more the best choices may win in a game than those that were made.
    pub fn game_shortfall(&self) -> f64 {
        self.shortfalls[Kind::Game as usize]
    }

    fn interval(&self, kind: Kind) -> Option<Interval> {
        let vists = match kind {
            Kind::Game => self.values.auction.first()?.vists,
            Kind::Misere => self.values.misere?.vists,
            Kind::AllPass => self.values.all_pass?.vists,
        };
        let margins = vists.error.margins(Z_95);
        let high = vists.value + margins.above + self.shortfalls[kind as usize];
        Some(Interval { kind, low: vists.value - margins.below, high })
    }

    /// The kind of call that the decision hangs on most, and which of its efforts is next. `None` if the decision is
    /// clear, or all that it hangs on has had its greatest effort. No all-pass wins more than `best_all_pass`.
    pub fn next_step(&self, best_all_pass: f64) -> Option<Step> {
        let next = |kind: Kind| {
            Some(Step { kind, nth: self.efforts_done[kind as usize] }).filter(|step| step.nth < kind.efforts())
        };
        let first_look = |kind: Kind| next(kind).filter(|_| self.interval(kind).is_none());
        if let Some(wanted) = first_look(Kind::Game).or(first_look(Kind::Misere)) {
            return Some(wanted);
        }

        let mut bids = [Kind::Game, Kind::Misere].into_iter().filter_map(|kind| self.interval(kind)).collect_vec();
        let least_of_best = bids.iter().map(|bid| bid.low).fold(f64::MIN, f64::max);
        bids.retain(|bid| bid.high >= least_of_best);
        // A bid that wins is worth making, unless the hand can make sure of an all-pass that wins more.
        let is_last = self.values.seat == Place::Third;
        let is_passing_in_question = least_of_best < if is_last { best_all_pass } else { 0.0 };
        if let Some(wanted) = first_look(Kind::AllPass).filter(|_| is_passing_in_question) {
            return Some(wanted);
        }

        let all_pass = self.interval(Kind::AllPass).filter(|_| is_passing_in_question);
        let may_be_made = |bid: &&Interval| bid.high >= all_pass.map_or(0.0, |all_pass| all_pass.low.min(0.0));
        let contenders = bids.iter().filter(may_be_made).collect_vec();
        let mut in_doubt: Vec<Interval> = Vec::new();
        for &bid in &contenders {
            // Choices by weights tell too little of how high a game may go.
            let is_by_weights =
                bid.kind == Kind::Game && bid.high >= 0.0 && self.efforts_done[Kind::Game as usize] == 1;
            if contenders.len() > 1 || is_by_weights || (bid.low < 0.0 && bid.high >= 0.0) {
                in_doubt.push(*bid);
            }
            if let Some(all_pass) =
                all_pass.filter(|all_pass| all_pass.overlaps(*bid) && (is_last || all_pass.low < 0.0))
            {
                in_doubt.extend([*bid, all_pass]);
            }
        }
        in_doubt.sort_by(|a, b| b.width().total_cmp(&a.width()));
        // More deals for a narrow interval would be wasted while a far wider one cannot be narrowed.
        let widest = in_doubt.first()?.width();
        in_doubt
            .into_iter()
            .filter(|interval| 1.5 * interval.width() >= widest)
            .find_map(|interval| next(interval.kind))
    }
}

impl Interval {
    fn width(self) -> f64 {
        self.high - self.low
    }

    fn overlaps(self, other: Interval) -> bool {
        self.low <= other.high && other.low <= self.high
    }
}

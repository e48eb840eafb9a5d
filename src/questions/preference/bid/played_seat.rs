//! What is known of one seat's calls so far, and which of them needs more deals.

use itertools::Itertools;

use super::efforts::{Effort, GAME_EFFORTS, Kind, MISERE_EFFORTS, NthEffort};
use super::full_play::FullPlay;
use super::quick_play::Choosing;
use super::seat_values::{AllPassValue, BidValue, MisereValue, SeatValues};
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

    pub fn take_full(&mut self, full: FullPlay, auction: Vec<BidValue>) {
        self.values.auction = auction;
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
    pub fn next_effort(&self, best_all_pass: f64) -> Option<NthEffort> {
        if let Some(first) = self.first_effort(Kind::Game).or(self.first_effort(Kind::Misere)) {
            return Some(first);
        }

        let mut bids = [Kind::Game, Kind::Misere].into_iter().filter_map(|kind| self.interval(kind)).collect_vec();
        let least_of_best = bids.iter().map(|bid| bid.low).fold(f64::MIN, f64::max);
        bids.retain(|bid| bid.high >= least_of_best);
        // A bid that wins is worth making, unless the hand can make sure of an all-pass that wins more.
        let is_passing_in_question = least_of_best < if self.calls_last() { best_all_pass } else { 0.0 };
        if let Some(first) = self.first_effort(Kind::AllPass).filter(|_| is_passing_in_question) {
            return Some(first);
        }

        let all_pass = self.interval(Kind::AllPass).filter(|_| is_passing_in_question);
        let mut in_doubt = self.in_doubt(bids, all_pass);
        in_doubt.sort_by(|a, b| b.width().total_cmp(&a.width()));
        // More deals for a narrow interval would be wasted while a far wider one cannot be narrowed.
        let widest = in_doubt.first()?.width();
        in_doubt.retain(|interval| 1.5 * interval.width() >= widest);
        in_doubt.into_iter().find_map(|interval| self.next_effort_for(interval.kind))
    }

    fn next_effort_for(&self, kind: Kind) -> Option<NthEffort> {
        let nth = self.efforts_done[kind as usize];
        (nth < kind.efforts()).then_some(NthEffort { kind, nth })
    }

    /// `None` if the call has a value already, or is to get none.
    fn first_effort(&self, kind: Kind) -> Option<NthEffort> {
        self.next_effort_for(kind).filter(|_| self.interval(kind).is_none())
    }

    fn calls_last(&self) -> bool {
        self.values.seat == Place::Third
    }

    /// The calls whose intervals leave the decision open. Each of the `bids` may be the best one.
    fn in_doubt(&self, mut bids: Vec<Interval>, all_pass: Option<Interval>) -> Vec<Interval> {
        let least_worth_making = all_pass.map_or(0.0, |all_pass| all_pass.low.min(0.0));
        bids.retain(|bid| bid.high >= least_worth_making);
        let rival = all_pass.filter(|all_pass| self.calls_last() || all_pass.low < 0.0);

        let mut in_doubt = Vec::new();
        for &bid in &bids {
            // Choices by weights tell too little of how high a game may go.
            let is_by_weights = bid.kind == Kind::Game && self.efforts_done[Kind::Game as usize] == 1;
            let may_win = bid.high >= 0.0;
            if bids.len() > 1 || (may_win && (is_by_weights || bid.low < 0.0)) {
                in_doubt.push(bid);
            }
            if let Some(all_pass) = rival.filter(|all_pass| all_pass.overlaps(bid)) {
                in_doubt.extend([bid, all_pass]);
            }
        }
        in_doubt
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

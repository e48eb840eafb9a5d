//! Plays the calls out with open cards, and spends more deals on one only while the decision hangs on it.
//!
//! The efforts are numbers of deals and never times, so a seed gives the same advice on every machine.

use itertools::Itertools;

use super::analysis::Analysis;
use super::full_play::{DEFAULT_LAYOUTS, FullPlay, is_quick_misere};
use super::question::BidQuestion;
use super::quick_play::Choosing;
use super::seat_values::{AllPassValue, MisereValue, SeatValues};
use crate::base::error::Result;
use crate::engine::Z_95;
use crate::games::preference::{Contract, HAND_SIZE, LOWEST_LEVEL};
use crate::questions::preference::computing::Computing;
use crate::questions::preference::declaration::Mean;
use crate::questions::preference::open_play::OpenPlay;
use crate::questions::preference::player::Player;
use crate::questions::preference::rules::Place;

/// In the auction a misère ranks above the games of this level.
const LEVEL_BELOW_MISERE: usize = 8;
const TRIAL_DEALS: u64 = 64;
/// A misère wins only if it is made more often than not. This leaves room for the trial's luck.
const PLAUSIBLE_CHANCE: f64 = 0.3;
/// A hand with so many tricks by weight is likely to bid, so its choices are never made by weights.
const PROMISING_TRICKS: usize = 5;
/// In the full analysis, the deals of an all-pass for each layout that a talon gets.
const ALL_PASSES_A_LAYOUT: u64 = 4;

/// One way to value a call.
#[derive(Clone, Copy)]
pub struct Effort {
    pub deals: u64,
    /// How much the best choices may win beyond these, as a part of the standard deviation of a deal's result.
    shortfall: f64,
}

/// Each list has the efforts from the least up.
const GAME_EFFORTS: [(Choosing, Effort); 3] = [
    (Choosing::ByWeights, Effort { deals: 256, shortfall: 0.25 }),
    (Choosing::OnLayouts(16), Effort { deals: 512, shortfall: 0.12 }),
    (Choosing::OnLayouts(48), Effort { deals: 2048, shortfall: 0.04 }),
];
const MISERE_EFFORTS: [Effort; 2] = [Effort { deals: 192, shortfall: 0.05 }, Effort { deals: 1536, shortfall: 0.05 }];
const ALL_PASS_EFFORTS: [Effort; 2] = [Effort { deals: 24, shortfall: 0.0 }, Effort { deals: 96, shortfall: 0.0 }];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Kind {
    Game,
    Misere,
    AllPass,
}

#[derive(Clone, Debug)]
pub struct Played {
    pub seed: u64,
    pub seats: Vec<PlayedSeat>,
}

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

/// What all the efforts for one question have in common.
struct Auction<'a> {
    player: Player<'a>,
    lowest: Contract,
    /// The worth of an all-pass with the tricks that were given.
    given_all_pass: Option<Mean>,
    /// The most that an all-pass can win.
    best_all_pass: f64,
    /// In place of the efforts of an all-pass.
    all_pass_deals: Option<u64>,
}

impl Played {
    /// With `every_talon`, a misère is played after each one, however long that takes.
    pub fn of(question: &BidQuestion, analysis: &Analysis, computing: Computing, every_talon: bool) -> Result<Played> {
        let situation = &analysis.situation;
        let player = Player { computing, rules: situation.rules, hand: situation.hand, seen: situation.seen };
        let is_full = question.play || question.layouts.is_some();
        let layouts = question.layouts.unwrap_or(DEFAULT_LAYOUTS);
        let auction = Auction {
            player,
            lowest: question.lowest_bid.unwrap_or(Contract::lowest_of(LOWEST_LEVEL)),
            given_all_pass: analysis.all_pass.as_ref().map(|vists| Mean::exact(vists.to_f64())),
            best_all_pass: analysis.best_all_pass.to_f64(),
            all_pass_deals: is_full.then_some(ALL_PASSES_A_LAYOUT * u64::from(layouts)),
        };
        let places = Place::or_all(situation.place);
        let has_misere = auction.lowest.level <= LEVEL_BELOW_MISERE
            && player.chances_of_misere(&places, TRIAL_DEALS)?.into_iter().any(|chance| chance >= PLAUSIBLE_CHANCE);

        let mut seats = places.into_iter().map(|place| PlayedSeat::new(place, auction.given_all_pass)).collect_vec();
        for seat in &mut seats {
            // By weights the strain may be one that a bid of ten rules out.
            let skips_weights = analysis.tricks >= PROMISING_TRICKS || auction.lowest.level == HAND_SIZE;
            seat.efforts_done[Kind::Game as usize] = usize::from(skips_weights);
            if !has_misere {
                seat.finish(Kind::Misere);
            }
            if is_full {
                let mut full =
                    FullPlay::of_games(player, seat.values.seat, analysis, question.lowest_bid, question.layouts)?;
                if has_misere && (every_talon || is_quick_misere(player.hand)) {
                    full.miseres = Some(OpenPlay { player, layouts }.misere(seat.values.seat)?);
                }
                seat.take_full(full);
            }
        }
        while let Some(wanted) = next_effort(&seats, &auction) {
            let is_wanting = |seat: &&mut PlayedSeat| seat.wanted_effort(&auction) == Some(wanted);
            auction.spend(wanted, &mut seats.iter_mut().filter(is_wanting).collect_vec())?;
        }
        Ok(Played { seed: computing.seed(), seats })
    }
}

/// The least effort that some seat wants. So the seats that come to want a greater one can share it.
fn next_effort(seats: &[PlayedSeat], auction: &Auction) -> Option<(Kind, usize)> {
    seats.iter().filter_map(|seat| seat.wanted_effort(auction)).min_by_key(|&(kind, effort)| (effort, kind as usize))
}

impl Kind {
    fn efforts(self) -> usize {
        match self {
            Kind::Game => GAME_EFFORTS.len(),
            Kind::Misere => MISERE_EFFORTS.len(),
            Kind::AllPass => ALL_PASS_EFFORTS.len(),
        }
    }
}

impl Auction<'_> {
    /// Values one kind of call anew for some seats, with its nth effort.
    fn spend(&self, (kind, nth): (Kind, usize), seats: &mut [&mut PlayedSeat]) -> Result<()> {
        let places = seats.iter().map(|seat| seat.values.seat).collect_vec();
        match kind {
            Kind::Game => {
                let (choosing, effort) = GAME_EFFORTS[nth];
                // With the greatest effort the first hand, which leads, makes choices of its own.
                let choose_alike = |a: &Place, _: &Place| nth + 1 < GAME_EFFORTS.len() || *a != Place::First;
                let mut auctions = Vec::new();
                for places in places.chunk_by(choose_alike) {
                    auctions.extend(self.player.games(places, self.lowest, choosing, effort.deals)?);
                }
                for (seat, auction) in seats.iter_mut().zip(auctions) {
                    seat.values.auction = auction;
                    seat.record(kind, effort, seat.values.game());
                }
            }
            Kind::Misere => {
                let effort = MISERE_EFFORTS[nth];
                for (seat, misere) in seats.iter_mut().zip(self.player.miseres(&places, effort.deals)?) {
                    seat.values.misere = Some(misere);
                    seat.record(kind, effort, misere.vists);
                }
            }
            Kind::AllPass => {
                let effort = ALL_PASS_EFFORTS[nth];
                let deals = self.all_pass_deals.filter(|_| nth > 0).unwrap_or(0).max(effort.deals);
                for (seat, all_pass) in seats.iter_mut().zip(self.player.all_passes(&places, deals)?) {
                    seat.values.all_pass = Some(all_pass);
                    seat.record(kind, effort, all_pass.vists);
                }
            }
        }
        Ok(())
    }
}

impl PlayedSeat {
    fn new(seat: Place, given_all_pass: Option<Mean>) -> PlayedSeat {
        let all_pass = given_all_pass.map(|vists| AllPassValue { tricks: None, vists });
        let values = SeatValues { seat, auction: Vec::new(), misere: None, all_pass };
        let mut seat = PlayedSeat { values, full: None, efforts_done: [0; 3], shortfalls: [0.0; 3] };
        if all_pass.is_some() {
            seat.finish(Kind::AllPass);
        }
        seat
    }

    fn finish(&mut self, kind: Kind) {
        self.efforts_done[kind as usize] = kind.efforts();
    }

    fn record(&mut self, kind: Kind, effort: Effort, vists: Mean) {
        let deviation = vists.as_seen().std_error().unwrap_or(0.0) * (effort.deals as f64).sqrt();
        self.shortfalls[kind as usize] = effort.shortfall * deviation;
        self.efforts_done[kind as usize] += 1;
    }

    fn take_full(&mut self, full: FullPlay) {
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
    /// clear, or all that it hangs on has had its greatest effort.
    fn wanted_effort(&self, auction: &Auction) -> Option<(Kind, usize)> {
        let next = |kind: Kind| Some((kind, self.efforts_done[kind as usize])).filter(|&(_, nth)| nth < kind.efforts());
        let first_look = |kind: Kind| next(kind).filter(|_| self.interval(kind).is_none());
        if let Some(wanted) = first_look(Kind::Game).or(first_look(Kind::Misere)) {
            return Some(wanted);
        }

        let mut bids = [Kind::Game, Kind::Misere].into_iter().filter_map(|kind| self.interval(kind)).collect_vec();
        let least_of_best = bids.iter().map(|bid| bid.low).fold(f64::MIN, f64::max);
        bids.retain(|bid| bid.high >= least_of_best);
        // A bid that wins is worth making, unless the hand can make sure of an all-pass that wins more.
        let is_last = self.values.seat == Place::Third;
        let is_passing_in_question = least_of_best < if is_last { auction.best_all_pass } else { 0.0 };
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

//! Plays the calls out with open cards, and spends more deals on one only while the decision hangs on it.
//!
//! Before a misère is valued, 64 deals show whether it is made in three of ten. If it is not, it cannot win.
//! The full analysis shows the contracts for `--bid`, or else for one trick more than the hand's weight, and at least six.

use itertools::Itertools;

use super::analysis::Analysis;
use super::efforts::{ALL_PASS_EFFORTS, GAME_EFFORTS, Kind, MISERE_EFFORTS, NthEffort};
use super::full_play::{DEFAULT_LAYOUTS, FullPlay, is_quick_misere};
use super::played_seat::PlayedSeat;
use super::question::BidQuestion;
use crate::base::error::Result;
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

#[derive(Clone, Debug)]
pub struct Played {
    pub seed: u64,
    pub seats: Vec<PlayedSeat>,
}

/// What all the efforts for one question have in common.
struct Playout<'a> {
    player: Player<'a>,
    lowest: Contract,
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
        let playout = Playout {
            player,
            lowest: question.lowest_bid.unwrap_or(Contract::lowest_of(LOWEST_LEVEL)),
            all_pass_deals: is_full.then_some(ALL_PASSES_A_LAYOUT * u64::from(layouts)),
        };
        let places = Place::or_all(situation.place);
        let has_misere = playout.lowest.level <= LEVEL_BELOW_MISERE
            && player.chances_of_misere(&places, TRIAL_DEALS)?.into_iter().any(|chance| chance >= PLAUSIBLE_CHANCE);

        let given_all_pass = analysis.all_pass.as_ref().map(|vists| Mean::exact(vists.to_f64()));
        let mut seats = places.into_iter().map(|place| PlayedSeat::new(place, given_all_pass)).collect_vec();
        for seat in &mut seats {
            // By weights the strain may be one that a bid of ten rules out.
            if analysis.tricks >= PROMISING_TRICKS || playout.lowest.level == HAND_SIZE {
                seat.skip_choices_by_weights();
            }
            // If the lowest bid is gone, somebody has bid.
            if playout.lowest > Contract::lowest_of(LOWEST_LEVEL) {
                seat.finish(Kind::AllPass);
            }
            if !has_misere {
                seat.finish(Kind::Misere);
            }
            if is_full {
                let (mut full, auction) =
                    FullPlay::of_games(player, seat.values.seat, analysis, question.lowest_bid, question.layouts)?;
                if has_misere && (every_talon || is_quick_misere(player.hand)) {
                    full.miseres = Some(OpenPlay { player, layouts }.misere(seat.values.seat)?);
                }
                seat.take_full(full, auction);
            }
        }

        // The least effort comes first, so that the seats which come to want a greater one can share it.
        let next_effort = |seat: &PlayedSeat| seat.next_effort(analysis.best_all_pass.to_f64());
        while let Some(least) = seats.iter().filter_map(next_effort).min_by_key(|own| (own.nth, own.kind as usize)) {
            let mut wanting_it = seats.iter_mut().filter(|seat| next_effort(seat) == Some(least)).collect_vec();
            playout.spend(least, &mut wanting_it)?;
        }
        Ok(Played { seed: computing.seed(), seats })
    }
}

impl Playout<'_> {
    /// Values one kind of call anew for some seats, with its nth effort.
    fn spend(&self, NthEffort { kind, nth }: NthEffort, seats: &mut [&mut PlayedSeat]) -> Result<()> {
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

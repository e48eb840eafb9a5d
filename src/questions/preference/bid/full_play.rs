//! The full analysis of one seat, in which every talon gets its own choice.

use itertools::Itertools;

use super::analysis::Analysis;
use super::seat_values::{BidValue, up_to_a_loss};
use crate::base::error::Result;
use crate::games::preference::{Contract, Hand, LOWEST_LEVEL};
use crate::output::{Cell, Table};
use crate::questions::preference::declaration::{AllTalons, Declaration, Mean};
use crate::questions::preference::notation::Notation;
use crate::questions::preference::open_play::OpenPlay;
use crate::questions::preference::player::Player;
use crate::questions::preference::rules::Place;

pub const DEFAULT_LAYOUTS: u32 = 160;
/// A hand of so few tricks is slow to solve, and loses too much in a game for its errors to matter.
const HOPELESS_TRICKS: usize = 3;

#[derive(Clone, Debug)]
pub struct FullPlay {
    pub layouts: u32,
    /// The bid that is shown in full, and what comes of it.
    pub bid: Contract,
    pub games: AllTalons,
    /// `None` unless a misère was played after every talon.
    pub miseres: Option<AllTalons>,
}

impl FullPlay {
    /// It has no misère yet. With it comes the worth of each bid.
    pub fn of_games(
        player: Player,
        seat: Place,
        analysis: &Analysis,
        lowest: Option<Contract>,
        layouts: Option<u32>,
    ) -> Result<(FullPlay, Vec<BidValue>)> {
        let layouts = layouts.unwrap_or(DEFAULT_LAYOUTS / if analysis.tricks <= HOPELESS_TRICKS { 2 } else { 1 });
        let games = OpenPlay { player, layouts }.games(seat, lowest.unwrap_or(Contract::lowest_of(LOWEST_LEVEL)))?;
        let values = games.bid.and_higher().map_while(|bid| Some(BidValue { bid, vists: games.after(bid)?.vists() }));
        let bid = lowest.unwrap_or(Contract::lowest_of(analysis.bid));
        let full = FullPlay {
            layouts,
            bid,
            games: games.after(bid).expect("the choices were made for this bid, or every strain meets it"),
            miseres: None,
        };
        Ok((full, up_to_a_loss(values)))
    }

    /// Every talon with its choice, the best first. They are a misère's if that is worth more than the `game`.
    pub fn talons(&self, game: Mean, notation: Notation) -> Table {
        let is_better = |miseres: &&AllTalons| miseres.vists().value > game.value;
        let all_talons = self.miseres.as_ref().filter(is_better).unwrap_or(&self.games);
        let mut rows = Vec::new();
        for declaration in all_talons.0.iter().sorted_by(|a, b| b.vists.value.total_cmp(&a.vists.value)) {
            rows.push([vec![Cell::text(notation.cards(declaration.talon))], declaration.cells(notation)].concat());
        }
        Table::listed("talons", &[&["talon"], &Declaration::COLUMNS[..]].concat(), rows)
    }
}

/// With more holes, or with one and no long suit, a deal can take many times as long to solve.
pub fn is_quick_misere(hand: Hand) -> bool {
    let has_long_suit = hand.0.iter().any(|held| held.len() >= 5);
    hand.holes().len() <= usize::from(has_long_suit)
}

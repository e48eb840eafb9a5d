//! Discards and contracts, with how they did in open play.

use super::notation::{Notation, listed};
use super::rules::Place;
use crate::cards::Card;
use crate::engine::{SampleError, Z_95};
use crate::games::preference::{Bid, Contract, Hand};
use crate::output::Cell;

/// To be said wherever a misère is valued.
pub const MISERE_FLOOR: &str = "Open play is a floor for a misère: at the table the defenders do not see the discard.";

/// A mean over sampled layouts.
#[derive(Clone, Copy, Debug)]
pub struct Mean {
    /// What the sample gave.
    pub value: f64,
    pub(super) error: SampleError,
}

impl Mean {
    pub(super) fn exact(value: f64) -> Mean {
        Mean { value, error: SampleError::default() }
    }

    /// With the error that the deals of the sample show, and no allowance for the worst that a deal could bring.
    pub(super) fn as_seen(mut self) -> Mean {
        self.error.influence = Default::default();
        self
    }

    /// Half the width of the 95% interval.
    pub fn margin(self) -> f64 {
        Z_95 * self.std_error().unwrap_or(0.0)
    }

    /// The standard error. `None` if no variation was seen.
    pub fn std_error(self) -> Option<f64> {
        self.error.std_error().filter(|_| self.error.seen > 1e-9)
    }

    /// Whether the samples leave it open which is larger.
    pub fn is_close_to(self, other: Mean) -> bool {
        (self.value - other.value).abs() < self.margin().hypot(other.margin())
    }

    pub(super) fn with_margin(self) -> String {
        match self.std_error() {
            Some(_) => format!("{:.2} ± {:.2}", self.value, self.margin()),
            None => format!("{:.2}", self.value),
        }
    }
}

/// A discard and a contract, with how they did in open play.
#[derive(Clone, Copy, Debug)]
pub struct Declaration {
    /// It is empty unless the declaration is one of those for each talon.
    pub(super) talon: Hand,
    pub(super) discard: Hand,
    /// The declarer's place in the order of play.
    pub seat: Place,
    /// The game to play, or a misère.
    pub contract: Bid,
    /// The declarer's mean tricks in the layouts that were tried.
    pub tricks: f64,
    /// The share of those layouts in which the contract was made.
    pub made: f64,
    /// The declarer's mean result.
    pub vists: Mean,
}

impl Declaration {
    /// The two cards to put away.
    pub fn discard(&self) -> Vec<Card> {
        listed(self.discard)
    }

    pub(super) const COLUMNS: [&str; 7] = ["discard", "strain", "contract", "tricks", "made", "vists", "std_error"];

    pub(super) fn cells(&self, notation: Notation) -> Vec<Cell> {
        vec![
            Cell::text(notation.cards(self.discard)),
            Cell::text(self.contract.strain().name()),
            Cell::Number(self.contract.tricks().into()),
            Cell::float(Some(self.tricks)),
            Cell::float(Some(self.made)),
            Cell::float(Some(self.vists.value)),
            Cell::float(self.vists.std_error()),
        ]
    }
}

/// What is declared after each talon, once a bid has won.
#[derive(Clone, Debug)]
pub struct AllTalons(pub Vec<Declaration>);

impl AllTalons {
    pub fn mean(&self, figure: impl Fn(&Declaration) -> f64) -> f64 {
        self.0.iter().map(figure).sum::<f64>() / self.0.len() as f64
    }

    /// Every talon counts once, so only the layouts add error.
    pub fn vists(&self) -> Mean {
        let errors = self.0.iter().map(|declaration| declaration.vists.error);
        let error = errors.fold(SampleError::default(), SampleError::plus_independent).times(1.0 / self.0.len() as f64);
        Mean { value: self.mean(|declaration| declaration.vists.value), error }
    }
}

/// The discard and the contract that were chosen for one talon.
pub struct Game {
    pub chosen: Contract,
    /// The same discard and strain at every level.
    pub levels: Vec<Declaration>,
}

/// A game for tricks after every talon.
pub struct Games {
    /// The bid that the choices were made for.
    pub bid: Contract,
    pub talons: Vec<Game>,
}

impl Games {
    /// With the same discards and strains, at a higher level where `bid` needs it. `None` if that is past ten.
    pub fn after(&self, bid: Contract) -> Option<AllTalons> {
        let mut talons = Vec::new();
        for game in &self.talons {
            let contract = Bid::Game(game.chosen.raised_to(bid)?);
            talons.push(*game.levels.iter().find(|declaration| declaration.contract == contract)?);
        }
        Some(AllTalons(talons))
    }
}

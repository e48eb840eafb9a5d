//! Discards and contracts, with how they did in open play.

use super::notation::{Notation, listed};
use crate::cards::Card;
use crate::engine::{SampleError, Z_95};
use crate::games::preference::{Bid, Contract, Hand};
use crate::output::Cell;
use crate::output::typed::Estimate;

/// To be said wherever a misère is valued.
pub const MISERE_FLOOR: &str = "Open play is a floor for a misère: at the table the defenders do not see the discard.";

/// A mean that the engine has estimated.
#[derive(Clone, Copy, Debug)]
pub struct Mean {
    pub value: f64,
    pub error: SampleError,
}

impl Mean {
    pub fn exact(value: f64) -> Mean {
        Mean { value, error: SampleError::default() }
    }

    /// Half the width of the 95% interval.
    pub fn margin(self) -> f64 {
        Z_95 * self.std_error().unwrap_or(0.0)
    }

    /// `None` if no variation was seen.
    pub fn std_error(self) -> Option<f64> {
        self.error.std_error().filter(|_| self.error.seen > 1e-9)
    }

    /// As the library hands it out.
    pub fn estimate(self) -> Estimate {
        let interval = self.std_error().map(|_| self.value - self.margin()..=self.value + self.margin());
        Estimate::new(self.value, self.std_error(), interval)
    }

    /// Whether the samples leave it open which is larger.
    pub fn is_close_to(self, other: Mean) -> bool {
        (self.value - other.value).abs() < self.margin().hypot(other.margin())
    }

    pub fn with_margin(self) -> String {
        match self.std_error() {
            Some(_) => format!("{:.2} ± {:.2}", self.value, self.margin()),
            None => format!("{:.2}", self.value),
        }
    }
}

/// A discard and a contract, with how they did in open play.
#[derive(Clone, Copy, Debug)]
pub struct Declaration {
    pub(super) discard: Hand,
    pub(super) contract: Bid,
    pub(super) tricks: f64,
    pub(super) made: f64,
    pub(super) vists: Mean,
}

impl Declaration {
    /// The two cards to put away.
    pub fn discard(&self) -> Vec<Card> {
        listed(self.discard)
    }

    /// The game to play, or a misère.
    pub fn contract(&self) -> Bid {
        self.contract
    }

    /// The declarer's mean tricks in the layouts that were tried.
    pub fn tricks(&self) -> f64 {
        self.tricks
    }

    /// The share of those layouts in which the contract was made.
    pub fn made(&self) -> f64 {
        self.made
    }

    /// The declarer's mean result.
    pub fn vists(&self) -> Estimate {
        self.vists.estimate()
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

/// Of a call, over all talons.
#[derive(Clone, Copy, Debug)]
pub struct Worth {
    pub made: f64,
    pub vists: Mean,
}

#[derive(Clone, Debug)]
pub struct TalonDeclaration {
    pub talon: Hand,
    pub declaration: Declaration,
}

/// What is declared after each talon, once a bid has won.
#[derive(Clone, Debug)]
pub struct AllTalons(pub Vec<TalonDeclaration>);

impl AllTalons {
    pub fn mean(&self, figure: impl Fn(&Declaration) -> f64) -> f64 {
        self.0.iter().map(|talon| figure(&talon.declaration)).sum::<f64>() / self.0.len() as f64
    }

    pub fn worth(&self) -> Worth {
        Worth { made: self.mean(|declaration| declaration.made), vists: self.vists() }
    }

    /// Every talon counts once, so only the layouts add error.
    pub fn vists(&self) -> Mean {
        let errors = self.0.iter().map(|talon| talon.declaration.vists.error);
        let error = errors.fold(SampleError::default(), SampleError::plus_independent).times(1.0 / self.0.len() as f64);
        Mean { value: self.mean(|declaration| declaration.vists.value), error }
    }
}

/// The discard and the contract that were chosen for one talon.
pub struct Game {
    pub talon: Hand,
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
            let declaration = *game.levels.iter().find(|declaration| declaration.contract == contract)?;
            talons.push(TalonDeclaration { talon: game.talon, declaration });
        }
        Some(AllTalons(talons))
    }
}

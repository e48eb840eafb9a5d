//! Discards and contracts, with how they did in open play.

use crate::cli::notation::Notation;
use crate::engine::{SampleError, Z_95};
use crate::games::preference::{Bid, Contract, Hand};
use crate::output::Cell;

/// A mean that the engine has estimated.
#[derive(Clone, Copy)]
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
        Z_95 * self.known_error().unwrap_or(0.0)
    }

    /// `None` if no variation was seen.
    pub fn known_error(self) -> Option<f64> {
        self.error.std_error().filter(|_| self.error.seen > 1e-9)
    }

    /// Whether the samples leave it open which is larger.
    pub fn is_close_to(self, other: Mean) -> bool {
        (self.value - other.value).abs() < self.margin().hypot(other.margin())
    }

    pub fn with_margin(self) -> String {
        match self.known_error() {
            Some(_) => format!("{:.2} ± {:.2}", self.value, self.margin()),
            None => format!("{:.2}", self.value),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Declaration {
    pub discard: Hand,
    pub contract: Bid,
    pub tricks: f64,
    /// The chance.
    pub made: f64,
    pub vists: Mean,
}

impl Declaration {
    pub const COLUMNS: [&str; 7] = ["discard", "strain", "contract", "tricks", "made", "vists", "std_error"];

    pub fn cells(&self, notation: Notation) -> Vec<Cell> {
        vec![
            Cell::text(notation.cards(self.discard)),
            Cell::text(self.contract.strain().name()),
            Cell::Number(self.contract.tricks().into()),
            Cell::float(Some(self.tricks)),
            Cell::float(Some(self.made)),
            Cell::float(Some(self.vists.value)),
            Cell::float(self.vists.known_error()),
        ]
    }
}

/// Of a call, over all talons.
#[derive(Clone, Copy)]
pub struct Worth {
    pub made: f64,
    pub vists: Mean,
}

pub struct Purchase {
    pub talon: Hand,
    pub declaration: Declaration,
}

/// What is declared after each talon, once a bid has won.
pub struct Bidding(pub Vec<Purchase>);

impl Bidding {
    pub fn mean(&self, figure: impl Fn(&Declaration) -> f64) -> f64 {
        self.0.iter().map(|purchase| figure(&purchase.declaration)).sum::<f64>() / self.0.len() as f64
    }

    pub fn worth(&self) -> Worth {
        Worth { made: self.mean(|declaration| declaration.made), vists: self.vists() }
    }

    /// Every talon counts once, so only the layouts add error.
    pub fn vists(&self) -> Mean {
        let errors = self.0.iter().map(|purchase| purchase.declaration.vists.error);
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
    pub fn after(&self, bid: Contract) -> Option<Bidding> {
        let mut purchases = Vec::new();
        for game in &self.talons {
            let contract = Bid::Game(game.chosen.raised_to(bid)?);
            let declaration = *game.levels.iter().find(|declaration| declaration.contract == contract)?;
            purchases.push(Purchase { talon: game.talon, declaration });
        }
        Some(Bidding(purchases))
    }
}

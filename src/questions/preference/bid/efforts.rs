//! How much work a call may get. It is counted in deals and never in time, so a seed gives the same advice on every machine.

use super::quick_play::Choosing;

/// One way to value a call.
#[derive(Clone, Copy)]
pub struct Effort {
    pub deals: u64,
    /// How much the best choices may win beyond these, as a part of the standard deviation of a deal's result.
    pub shortfall: f64,
}

/// Each list has the efforts from the least up.
pub const GAME_EFFORTS: [(Choosing, Effort); 3] = [
    (Choosing::ByWeights, Effort { deals: 256, shortfall: 0.25 }),
    (Choosing::OnLayouts(16), Effort { deals: 512, shortfall: 0.12 }),
    (Choosing::OnLayouts(48), Effort { deals: 2048, shortfall: 0.04 }),
];
pub const MISERE_EFFORTS: [Effort; 2] =
    [Effort { deals: 192, shortfall: 0.05 }, Effort { deals: 1536, shortfall: 0.05 }];
pub const ALL_PASS_EFFORTS: [Effort; 2] = [Effort { deals: 24, shortfall: 0.0 }, Effort { deals: 96, shortfall: 0.0 }];

/// A kind of call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Game,
    Misere,
    AllPass,
}

/// One of the efforts for a kind of call.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct NthEffort {
    pub kind: Kind,
    /// Its place in the list.
    pub nth: usize,
}

impl Kind {
    pub fn efforts(self) -> usize {
        match self {
            Kind::Game => GAME_EFFORTS.len(),
            Kind::Misere => MISERE_EFFORTS.len(),
            Kind::AllPass => ALL_PASS_EFFORTS.len(),
        }
    }
}

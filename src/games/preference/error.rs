//! Why a talon formula has no value.

use crate::base::error::{BadInput, Mistake};

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FormulaError {
    #[error("the talon formula is for hands of 5 to 9 tricks")]
    Tricks,
    #[error("impossible features: N, the number of unseen cards, is a whole number from 2 to 22")]
    Unseen,
    #[error("impossible features: K, Kt, L, m and F are whole numbers, and none is negative")]
    NotCounts,
    #[error("impossible features: Kt is above K, but the trumps that add two tricks are among the K cards that do")]
    TrumpsAboveDoubles,
    #[error("impossible features: K is above X, but the cards that add two tricks are among the X that help")]
    DoublesAboveHelpful,
    #[error("impossible features: X is not from 0 to N, but the cards that help are among the N unseen")]
    Helpful,
    #[error("impossible features: L, m or F is more pairs than the cards can make, which gives a negative probability")]
    NegativeProbability,
    #[error("the equation has no root: no X from K to N gives the formula this value")]
    NoRoot,
}

impl BadInput for FormulaError {
    fn mistake(&self) -> Mistake {
        match self {
            FormulaError::NoRoot => Mistake::Never,
            // A sweep is bound to cross features that no hand has; alone, they are a slip.
            _ => Mistake::UnlessSwept,
        }
    }
}

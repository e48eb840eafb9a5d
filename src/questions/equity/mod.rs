//! The poker equity of hands and ranges against each other.

mod answer;
mod game;
mod question;

pub use answer::{EquityAnswer, EquityRow};
pub use game::{EquitySplit, PokerGame};
pub use question::Equity;

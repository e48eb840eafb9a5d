//! Questions that need no scenario file. Each writes a scenario in memory, and so takes the same way as a file.

mod against;
mod ask;
mod equity;

pub use against::Against;
pub use ask::Ask;
pub use equity::{Equity, EquitySplit, PokerGame};

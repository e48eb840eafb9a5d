//! Questions that need no scenario file. Each puts a scenario together as data, and the engine answers it as any other.
//!
//! Nothing here names a flag, an argument or a field of a form: a [`Hint`] leaves those words to the caller.

mod against;
mod ask;
pub mod bridge;
mod equity;
mod error;
mod hint;
pub mod preference;

pub use against::Against;
pub use ask::Ask;
pub use equity::{Equity, EquityAnswer, EquityRow, EquitySplit, PokerGame};
pub use error::QuestionError;
pub use hint::{Hint, Words};

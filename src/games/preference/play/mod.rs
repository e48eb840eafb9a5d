//! Open play: the tricks that the declarer takes when everybody sees all three hands.

mod bounds;
mod ducking;
mod guards;
mod line;
mod order;
mod position;
mod proof;
mod question;
mod replies;
mod rules;
mod search;
mod table;

pub use line::{Trick, best_line, lead_values};
pub use question::Question;
pub use rules::{Card, Cards, Deal, DealError, MOST_CARDS, Seat, Strain};
pub use search::Solver;

//! Whether a hand should bid for the talon, or bid misère.

mod advice;
mod analysis;
mod answer;
mod calculator;
mod figures;
mod play;
mod question;
mod situation;
mod views;

pub use advice::Call;
pub use answer::BidAnswer;
pub use play::{BidValue, MisereValue};
pub use question::BidQuestion;
pub use situation::PassTricks;

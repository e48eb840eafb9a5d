//! Whether a hand should bid for the talon, bid misère or pass.

mod advice;
mod analysis;
mod answer;
mod calculator;
mod decision;
mod efforts;
mod figures;
mod full_play;
mod play;
mod play_views;
mod played_seat;
mod question;
mod quick_play;
mod seat_values;
mod situation;
mod views;
mod weights_advice;

pub use answer::BidAnswer;
pub use decision::Call;
pub use question::BidQuestion;
pub use seat_values::{AllPassValue, BidValue, MisereValue, SeatValues};
pub use situation::PassTricks;

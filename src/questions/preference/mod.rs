//! Questions about one hand or one deal of preference: those of the commands `bid`, `declare` and `solve`.
//!
//! Cards are text, with suit signs or as four groups in the order ♠ ♣ ♦ ♥, in Latin or Russian letters. Of the
//! [`Options`](crate::Options), these questions use the seed, the threads, the progress and the cancelling.

mod bid;
mod computing;
mod declaration;
mod declare;
mod notation;
mod open_play;
mod player;
mod rules;
mod solve;

pub use bid::{AllPassValue, BidAnswer, BidQuestion, BidValue, Call, MisereValue, PassTricks, SeatValues};
pub use declaration::{Declaration, Mean};
pub use declare::{DeclareAnswer, DeclareQuestion};
#[cfg(feature = "cli")]
pub(crate) use open_play::LAYOUTS;
pub use rules::{Place, Rules, System};
#[cfg(feature = "cli")]
pub(crate) use solve::batch;
pub use solve::{Lead, SolveAnswer, SolveQuestion, Trick};

pub use crate::games::preference::play::{Seat, Strain};
pub use crate::games::preference::{Bid, Contract, NotABid};

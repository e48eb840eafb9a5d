//! Exact techniques for players who meet at a showdown, and for ranges.
//!
//! | word | meaning |
//! |---|---|
//! | player | A place whose hands are counted together on each board |
//! | hand | One set of cards that a player may hold. It has a weight |
//! | board | All that is dealt to the other places |
//! | value | The number by which hands are compared, such as their poker strength |
//! | feature | Any other number that the question reads of one hand or of the board |
//! | bucket | The hands of a player that have the same features. It is known by their packed key |
//! | blocker | A card that one hand or the board holds, so that no other hand can |
//!
//! `showdown` recognises the structure. `heads_up` counts it for two players, and `multiway` for more.

mod boards;
mod by_hands;
mod count;
mod heads_up;
mod multiway;
mod showdown;
mod techniques;

#[cfg(test)]
pub use heads_up::HeadsUp;
pub use techniques::{BoardByBoard, CountShowdown, HandByHand, SweepSharedZone};

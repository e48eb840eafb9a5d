//! A showdown of two players, hero and villain, with hands of any size.
//!
//! It goes through the boards once, and values each hand once on each. Then it counts the pairs of hands that share no
//! card, by their buckets and by who wins. `sweep` does that in the order of the values. For short ranges it is quicker
//! to compare every pair, on many boards at once, as `pairwise` does.

mod below;
mod blockers;
mod chunks;
mod cost;
mod counts;
mod pairwise;
mod plan;
mod player;
mod ranking;
mod sweep;

pub use plan::HeadsUp;

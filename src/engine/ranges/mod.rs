//! Exact methods for two-card hands, whether dealt at random or from ranges.

mod by_hands;
mod contest;
mod pairs;
mod shared_zone;

pub use by_hands::ByHands;
pub use shared_zone::SharedZone;

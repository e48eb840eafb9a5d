//! Cards, sets of cards, decks and the ways that players write them.

mod alphabet;
mod card;
mod deck;
mod error;
mod kinds;
mod list;
mod notation;
mod range;
mod set;
mod suited;

pub use alphabet::Alphabet;
pub use card::{Card, Rank, Suit};
pub use deck::Deck;
pub use kinds::Kinds;
pub use list::{DeckList, EXPORT, HeadingGroup};
pub use notation::{JOKER, is_separator, parse_ranks, parse_suits, rank_of_letter, suit_of_letter, written_suits};
pub use range::{HandRange, RangeHand};
pub use set::{
    CardSet, PLANE_BITS, PLANES_A_WORD, RANK_BITS, Slot, ranks_held, top_rank, with_ace_lowest, with_suits_swapped,
};
pub use suited::{JOKER_SLOTS, Suited};

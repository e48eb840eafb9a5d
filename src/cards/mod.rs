//! Cards, sets of cards, decks and the ways that players write them.

mod card;
mod deck;
mod notation;
mod set;

pub use card::{Card, Rank, Suit};
pub use deck::{Deck, DeckError, Suited};
pub use notation::{Alphabet, NotationError, parse_cards, parse_ranks, parse_suits, write_hand};
pub use set::{CardSet, PLANE_BITS, Slot};

//! Feeds arbitrary and mutated text to every parser. None may panic or hang, and what one accepts must make sense.
//!
//! `DEALODDS_SEARCH=100 cargo test --lib fuzz` searches for longer.

mod mutate;
mod stored;
mod text;

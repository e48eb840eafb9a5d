//! x
mod base;
mod cards;
mod expr;
mod poker;
mod preference;
#[cfg(test)]
mod testing;

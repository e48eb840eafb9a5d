//! What every other module stands on: numbers, errors, text files, limits and vector dispatch.

pub mod bits;
pub mod control;
pub mod digest;
pub mod document;
pub mod error;
pub mod limits;
pub mod number;
pub mod sheet;
pub mod source;
pub mod stack;
pub mod suggest;
pub mod text;
pub mod units;
pub mod vector;
pub mod windows;

//! The rules of games. They know no expressions, files, threads or printing.

pub mod bridge;
pub mod poker;
pub mod preference;
pub mod rummy;
pub mod words;

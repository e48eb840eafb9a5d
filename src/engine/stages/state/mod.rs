//! States: what each holds at each step, which of them are alike, and where each can go.

mod build;
mod end;
mod features;
mod forks;
mod frame;
mod layout;
mod lumps;
mod relevance;
mod rows;
mod screen;
mod suit_group;
mod suits;

pub use build::{Blueprint, Likeness, Needs};
pub use end::End;
pub use features::Features;
pub use forks::{BATCH_BRANCHES, Fork, Forks};
pub use frame::{Frame, Frames, Move};
pub use layout::{Holds, RowLayout, Variable, projected};
pub use lumps::{Group, Lumps, MOST_SETS, group_of, selections};
pub use rows::{RowSet, Rows, hash_of};
pub use suit_group::{Permutation, SuitGroup};

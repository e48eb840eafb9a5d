//! Whole scenarios and folders of them: computing, and the results folder.

#[cfg(feature = "cli")]
mod attempt;
#[cfg(feature = "cli")]
mod checkpoints;
#[cfg(feature = "cli")]
mod claims_file;
#[cfg(feature = "cli")]
mod discover;
#[cfg(feature = "cli")]
mod disk;
mod error;
#[cfg(feature = "cli")]
mod files;
mod gallery;
#[cfg(feature = "cli")]
mod inputs;
#[cfg(feature = "cli")]
mod keeping;
mod listener;
mod options;
mod plan;
#[cfg(feature = "cli")]
mod record;
#[cfg(feature = "cli")]
mod replace;
#[cfg(feature = "cli")]
mod report;
#[cfg(feature = "cli")]
mod results;
mod runner;
#[cfg(feature = "cli")]
mod sealed;
#[cfg(feature = "cli")]
mod shards;
mod threads;
mod verification;
mod warnings;

#[cfg(feature = "cli")]
pub use checkpoints::Checkpoints;
#[cfg(feature = "cli")]
pub use claims_file::ClaimsFile;
#[cfg(feature = "cli")]
pub use discover::discover;
pub use error::BatchError;
#[cfg(feature = "cli")]
pub use files::{write_file, write_new_file};
#[cfg(feature = "cli")]
pub use inputs::{Inputs, OTHER_FOLDER};
pub use listener::{Cancel, Observer, Progress};
pub use options::Options;
pub use plan::Plan;
#[cfg(feature = "cli")]
pub use report::{report_path, write_report};
#[cfg(feature = "cli")]
pub use results::{table_paths, write_tables};
pub use runner::Runner;
#[cfg(feature = "cli")]
pub use shards::{Gathered, Questions, gather, shard_path, write_shard};
#[cfg(feature = "cli")]
pub use verification::{UNFINISHED, Verification};
pub use warnings::on_warning;

//! Work as it is kept between runs and passed between machines.

mod cut;
mod key;
mod ledger;
mod migration;
mod record;
mod shard;
mod store;

pub use cut::{Cut, CutWork, PartCut, SampleCut};
pub use key::{key_of_formulas, key_of_job, key_of_segment};
#[cfg(feature = "cli")]
pub use ledger::Records;
pub use ledger::{Ledger, MemoryLedger};
pub use migration::migrate;
#[cfg(feature = "cli")]
pub use migration::{read_jobs, read_records};
pub use record::{Record, RecordContent, StoredStrides, StoredValue, Tallies};
pub use shard::Shard;
pub use store::Store;

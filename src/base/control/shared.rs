//! What the tasks of one run share: turns at work that they have in common, and the memory.
//!
//! Both decide only when a task goes on, and never what it gives.

use std::hash::{BuildHasher, Hash};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::Control;
use crate::base::error::Result;

#[derive(Default)]
pub struct Shared(Mutex<InUse>);

#[derive(Default)]
struct InUse {
    /// The hashes of the work that some task has its turn at.
    turns: FxHashSet<u64>,
    /// The bytes of each count that is under way.
    counts: Vec<Arc<AtomicU64>>,
}

impl Shared {
    fn in_use(&self) -> MutexGuard<'_, InUse> {
        self.0.lock().expect("no panic while the lists are held")
    }
}

/// While it lasts, other tasks that want the same work wait. They then find that work done.
pub struct Turn<'a> {
    shared: Option<&'a Shared>,
    work: u64,
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        if let Some(shared) = self.shared {
            shared.in_use().turns.remove(&self.work);
        }
    }
}

/// One count's part of the memory.
pub struct MemoryShare<'a> {
    shared: Option<&'a Shared>,
    bytes: Arc<AtomicU64>,
}

impl MemoryShare<'_> {
    pub fn bytes(&self) -> &AtomicU64 {
        &self.bytes
    }

    /// Once the counts together hold half of the `limit`, only the largest goes on. It may need the whole limit.
    pub fn wait_for_room(&self, limit: u64, control: Control) -> Result<()> {
        let Some(shared) = self.shared else { return Ok(()) };
        let bytes = |count: &Arc<AtomicU64>| count.load(Ordering::Relaxed);
        control.wait_until(|| {
            let in_use = shared.in_use();
            let largest = in_use.counts.iter().max_by_key(|count| bytes(count));
            let is_largest = largest.is_some_and(|largest| Arc::ptr_eq(largest, &self.bytes));
            is_largest || in_use.counts.iter().map(bytes).sum::<u64>() <= limit / 2
        })
    }
}

impl Drop for MemoryShare<'_> {
    fn drop(&mut self) {
        if let Some(shared) = self.shared {
            shared.in_use().counts.retain(|count| !Arc::ptr_eq(count, &self.bytes));
        }
    }
}

impl<'a> Control<'a> {
    /// Waits until no other task has its turn at this `work`.
    pub fn take_turn(self, work: impl Hash) -> Result<Turn<'a>> {
        let work = FxBuildHasher.hash_one(work);
        if let Some(shared) = self.shared {
            self.wait_until(|| shared.in_use().turns.insert(work))?;
        }
        Ok(Turn { shared: self.shared, work })
    }

    pub fn share_memory(self) -> MemoryShare<'a> {
        let bytes = Arc::default();
        if let Some(shared) = self.shared {
            shared.in_use().counts.push(Arc::clone(&bytes));
        }
        MemoryShare { shared: self.shared, bytes }
    }

    /// A count says so whenever its states grow.
    pub fn note_memory(self, bytes: u64) {
        if let Some(held) = self.held_bytes.filter(|held| held.load(Ordering::Relaxed) < bytes) {
            held.fetch_max(bytes, Ordering::Relaxed);
        }
    }
}

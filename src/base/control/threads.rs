//! Spreads work over the threads. It comes in two sizes.
//!
//! A *task*, such as a scenario, a table or a point, may take long and may wait for another task. A *piece*, such as some
//! chunks, is short and never waits. A thread that has to wait does pieces meanwhile. It never begins a task in the middle
//! of other work, since the new task might wait for the very work that it has interrupted.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::iter::Enumerate;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use rayon::{Scope, Yield};

use super::{Cancellable, Control};
use crate::base::error::Result;

/// How long a thread that waits, and finds no piece to do, sleeps before it looks again.
const NAP: Duration = Duration::from_micros(500);

/// What a thread is doing.
#[derive(Clone, Copy, Default)]
struct Activity {
    /// How many lists of tasks it is inside: 1 for a scenario, 2 for its table, and so on.
    depth: u32,
    /// If not, it only waits for other threads to finish the innermost list.
    is_busy: bool,
}

thread_local!(static ACTIVITY: Cell<Activity> = Cell::default());

impl Activity {
    fn during<T>(self, work: impl FnOnce() -> T) -> T {
        /// The threads of a pool outlive a panic.
        struct Restore(Activity);
        impl Drop for Restore {
            fn drop(&mut self) {
                ACTIVITY.set(self.0);
            }
        }
        let _restore = Restore(ACTIVITY.replace(self));
        work()
    }
}

/// A list of tasks, which any free thread may take the next of.
struct Tasks<'c, A, T, W, D> {
    depth: u32,
    control: Control<'c>,
    waiting: Mutex<Enumerate<std::vec::IntoIter<A>>>,
    work: W,
    outcomes: Mutex<Outcomes<T, D>>,
    /// Whether a request for help is on its way, or none is needed any more.
    has_asked: AtomicBool,
    is_stopped: AtomicBool,
}

struct Outcomes<T, D> {
    delivered: usize,
    /// Those that are ready before their turn, by their places in the list.
    early: BTreeMap<usize, T>,
    deliver: D,
}

impl<A: Send, T: Send, W: Fn(A, Control) -> T + Sync, D: FnMut(T) -> ControlFlow<()> + Send> Tasks<'_, A, T, W, D> {
    fn waiting(&self) -> MutexGuard<'_, Enumerate<std::vec::IntoIter<A>>> {
        self.waiting.lock().expect("taking a task cannot panic")
    }

    /// The request may reach a busy thread, which turns it down. So it is made again and again.
    fn ask_for_help<'s>(&'s self, scope: &Scope<'s>) {
        if self.has_asked.load(Ordering::Relaxed) || self.has_asked.swap(true, Ordering::Relaxed) {
            return;
        }
        scope.spawn(|scope| {
            self.has_asked.store(self.waiting().len() == 0, Ordering::Relaxed);
            let activity = ACTIVITY.get();
            if !activity.is_busy && activity.depth < self.depth {
                self.work_through(scope);
            }
        });
    }

    fn work_through<'s>(&'s self, scope: &Scope<'s>) {
        // A long task often looks whether it is cancelled, and so keeps asking.
        let is_needless = || {
            self.ask_for_help(scope);
            self.is_stopped.load(Ordering::Relaxed)
        };
        let monitor = Cancellable { monitor: self.control.monitor, is_needless };
        let control = Control { monitor: &monitor, ..self.control };
        while !self.is_stopped.load(Ordering::Relaxed) {
            let Some((at, task)) = self.waiting().next() else { return };
            self.ask_for_help(scope);
            Activity { depth: self.depth, is_busy: true }.during(|| self.hand_in(at, (self.work)(task, control)));
        }
    }

    fn hand_in(&self, at: usize, outcome: T) {
        // The lock is poisoned if a delivery has panicked, which ends the run anyway.
        let Ok(mut outcomes) = self.outcomes.lock() else { return };
        let Outcomes { delivered, early, deliver } = &mut *outcomes;
        early.insert(at, outcome);
        while let Some(outcome) = early.remove(delivered) {
            if deliver(outcome).is_break() {
                return self.is_stopped.store(true, Ordering::Relaxed);
            }
            *delivered += 1;
        }
    }
}

impl Control<'_> {
    pub fn threads(self) -> usize {
        if self.is_parallel { rayon::current_num_threads() } else { 1 }
    }

    /// `work` of each piece, in order, on as many threads as there are.
    pub fn map<A: Send, T: Send>(self, pieces: Vec<A>, work: impl Fn(A) -> T + Sync + Send) -> Vec<T> {
        if !self.is_parallel || pieces.len() <= 1 {
            return pieces.into_iter().map(work).collect();
        }
        let busy = Activity { is_busy: true, ..ACTIVITY.get() };
        let do_piece = &|piece| Some(busy.during(|| work(piece)));
        let mut outcomes: Vec<Option<T>> = pieces.iter().map(|_| None).collect();
        // A parallel iterator would wait between the pieces on threads that do not know that they are busy.
        busy.during(|| {
            rayon::in_place_scope_fifo(|scope| {
                for (piece, outcome) in pieces.into_iter().zip(&mut outcomes) {
                    scope.spawn_fifo(move |_| *outcome = do_piece(piece));
                }
            });
        });
        outcomes.into_iter().map(|outcome| outcome.expect("every piece is done")).collect()
    }

    /// Does `work` on the tasks side by side, and delivers the outcomes in the order of the tasks. If `deliver` breaks off,
    /// the later tasks are cancelled.
    ///
    /// Tasks that share a time limit run one after another, each with all the threads.
    pub fn side_by_side<A: Send, T: Send>(
        self,
        tasks: Vec<A>,
        work: impl Fn(A, Control) -> T + Sync,
        deliver: impl FnMut(T) -> ControlFlow<()> + Send,
    ) {
        if self.threads() == 1 || tasks.len() <= 1 || self.deadlines.is_some() {
            let _ = tasks.into_iter().map(|task| work(task, self)).try_for_each(deliver);
            return;
        }
        let tasks = Tasks {
            depth: ACTIVITY.get().depth + 1,
            control: self,
            waiting: Mutex::new(tasks.into_iter().enumerate()),
            work,
            outcomes: Mutex::new(Outcomes { delivered: 0, early: BTreeMap::new(), deliver }),
            has_asked: AtomicBool::new(false),
            is_stopped: AtomicBool::new(false),
        };
        let waiting_for_others = Activity { depth: tasks.depth, is_busy: false };
        waiting_for_others.during(|| rayon::in_place_scope(|scope| tasks.work_through(scope)));
    }

    /// The results of tasks that run side by side. The error is that of the first to have one, whichever is quicker.
    pub fn try_map<A: Send, T: Send>(
        self,
        tasks: Vec<A>,
        work: impl Fn(A, Control) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let mut outcomes = Vec::new();
        self.side_by_side(tasks, work, |outcome| {
            let goes_on = outcome.is_ok();
            outcomes.push(outcome);
            if goes_on { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        outcomes.into_iter().collect()
    }

    /// Helps with the pieces of other tasks until `is_ready` holds, or the run is cancelled. Only a task may wait.
    pub fn wait_until(self, mut is_ready: impl FnMut() -> bool) -> Result<()> {
        Activity { is_busy: true, ..ACTIVITY.get() }.during(|| {
            while !is_ready() {
                if rayon::yield_now() != Some(Yield::Executed) {
                    self.check()?;
                    std::thread::sleep(NAP);
                }
            }
            Ok(())
        })
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicUsize;

    use itertools::Itertools;

    use super::*;
    use crate::base::control::Shared;
    use crate::base::error::{Error, ErrorKind};

    pub fn on_threads<T: Send>(threads: usize, work: impl FnOnce(Control) -> T + Send) -> T {
        let shared = Shared::default();
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| work(Control { is_parallel: true, shared: Some(&shared), ..Control::default() }))
    }

    #[test]
    fn outcomes_come_in_order_though_the_first_task_ends_last() {
        let ended = AtomicUsize::new(0);
        let work = |task: usize, control: Control| {
            control.wait_until(|| task > 0 || ended.load(Ordering::Relaxed) == 19)?;
            ended.fetch_add(1, Ordering::Relaxed);
            Ok(task)
        };
        let tasks = (0..20).collect_vec();
        assert_eq!(on_threads(2, |control| control.try_map(tasks.clone(), work)).unwrap(), tasks);
    }

    #[test]
    fn an_error_cancels_the_later_tasks_and_is_the_one_that_is_told() {
        let has_begun = AtomicBool::new(false);
        let work = |task: usize, control: Control| -> Result<()> {
            if task == 0 {
                control.wait_until(|| has_begun.load(Ordering::Relaxed))?;
                return Err(Error::new(ErrorKind::Input, std::fmt::Error));
            }
            has_begun.store(true, Ordering::Relaxed);
            control.wait_until(|| false)
        };
        let error = on_threads(3, |control| control.try_map(vec![0, 1, 2, 3], work)).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Input);
    }

    #[test]
    fn nested_tasks_that_take_turns_all_end_and_never_overlap() {
        let inside = [(); 3].map(|()| AtomicUsize::new(0));
        let point = |key: usize, control: Control| {
            let _turn = control.take_turn(key)?;
            assert_eq!(inside[key].fetch_add(1, Ordering::Relaxed), 0);
            let pieces = control.map(vec![0; 4], |_| control.map(vec![1; 3], std::hint::black_box).len());
            inside[key].fetch_sub(1, Ordering::Relaxed);
            Ok(pieces.len())
        };
        let table = |_, control: Control| control.try_map(vec![0, 1, 2, 0, 1], point);
        for threads in [2, 3, 16] {
            let tables = on_threads(threads, |control| control.try_map(vec![(); 100], table)).unwrap();
            assert_eq!(tables.concat(), [4; 500]);
        }
    }

    #[test]
    fn a_count_waits_while_a_larger_one_fills_the_memory() {
        let (is_full, has_ended) = (AtomicBool::new(false), AtomicBool::new(false));
        let count = |bytes: u64, control: Control| {
            let share = control.share_memory();
            let control = Control { held_bytes: Some(share.bytes()), ..control };
            control.note_memory(bytes);
            if bytes == 80 {
                share.wait_for_room(100, control)?;
                is_full.store(true, Ordering::Relaxed);
                std::thread::sleep(20 * NAP);
                has_ended.store(true, Ordering::Relaxed);
            } else {
                control.wait_until(|| is_full.load(Ordering::Relaxed))?;
                share.wait_for_room(100, control)?;
            }
            Ok(has_ended.load(Ordering::Relaxed))
        };
        assert_eq!(on_threads(2, |control| control.try_map(vec![10, 80], count)).unwrap(), [true, true]);
    }
}

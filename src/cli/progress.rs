//! The progress bar.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use itertools::Itertools;

use super::console::{BARS, say, wants_colour};
use super::signals;
use crate::base::control::Monitor;
use crate::base::units::duration;
use crate::batch::Observer;
use crate::output::terminal::printable;
use crate::scenario::Scenario;

const STEPS: u64 = 1000;
/// Also the time before the bar first shows, so that quick tables do not flicker.
const REDRAW: Duration = Duration::from_millis(200);

/// Where no bar can be drawn, as in a file or on a dumb terminal, a plain line is written this often.
const LINE_INTERVAL: Duration = Duration::from_secs(10);
/// A sample with this many seconds left is one that something else will end.
const OPEN_ENDED: f64 = 1e9;

pub struct Progress {
    pub quiet: bool,
}

impl Observer for Progress {
    fn begin(&self, scenario: &Scenario, subject: &str) -> Box<dyn Monitor + '_> {
        self.task(&format!("{}/{subject}", scenario.name()))
    }
}

/// It shows nothing, and still stops at a signal.
struct Hidden;

impl Monitor for Hidden {
    fn advance(&self, _: f64, _: u64) {}

    fn is_cancelled(&self) -> bool {
        signals::is_received()
    }
}

impl Progress {
    pub const HIDDEN: Progress = Progress { quiet: true };

    pub fn task(&self, label: &str) -> Box<dyn Monitor> {
        if self.quiet {
            return Box::new(Hidden);
        }
        let (label, now) = (printable(label), Instant::now());
        Box::new(Task {
            label,
            started: now,
            can_draw_bar: !ProgressDrawTarget::stderr().is_hidden(),
            state: Mutex::new(State { done: 0.0, taken_up: 0.0, deals: 0.0, drawn: now, bar: None }),
        })
    }
}

struct Task {
    label: String,
    started: Instant,
    can_draw_bar: bool,
    state: Mutex<State>,
}

struct State {
    done: f64,
    /// The part that was done before this run, which says nothing of its speed.
    taken_up: f64,
    deals: f64,
    drawn: Instant,
    bar: Option<ProgressBar>,
}

fn rate(per_second: f64) -> String {
    let (scale, prefix) = [(1e9, " G"), (1e6, " M"), (1e3, " k")]
        .into_iter()
        .find(|&(scale, _)| per_second >= scale)
        .unwrap_or((1.0, ""));
    format!("{:.1}{prefix} deals/s", per_second / scale)
}

impl Task {
    fn bar(&self) -> ProgressBar {
        let template = if wants_colour() {
            "{prefix} {wide_bar:.cyan} {percent}% {msg}"
        } else {
            "{prefix} {wide_bar} {percent}% {msg}"
        };
        let style = ProgressStyle::with_template(template).expect("a valid template");
        BARS.add(ProgressBar::new(STEPS).with_style(style).with_prefix(self.label.clone()))
    }
}

impl Monitor for Task {
    fn is_cancelled(&self) -> bool {
        signals::is_received()
    }

    fn advance(&self, part: f64, deals: u64) {
        let mut state = self.state.lock().expect("no panic while progress is drawn");
        (state.done, state.deals) = (state.done + part, state.deals + deals as f64);
        if deals == 0 && state.deals == 0.0 && self.started.elapsed() < REDRAW {
            state.taken_up = state.done;
        }
        if state.drawn.elapsed() < if self.can_draw_bar { REDRAW } else { LINE_INTERVAL } {
            return;
        }
        state.drawn = Instant::now();
        let (done, seconds) = (state.done.min(1.0), self.started.elapsed().as_secs_f64());
        let speed = (state.deals > 0.0).then(|| rate(state.deals / seconds));
        let left =
            Some(seconds * (1.0 - done) / (done - state.taken_up)).filter(|left| (0.0..OPEN_ENDED).contains(left));
        let message = speed.into_iter().chain(left.map(|left| format!("{} left", duration(left)))).join(", ");
        if !self.can_draw_bar {
            return say(&format!("{}: {:.0}%, {message}", self.label, (100.0 * done).floor()));
        }
        let bar = state.bar.get_or_insert_with(|| self.bar());
        bar.set_position((done * STEPS as f64) as u64);
        bar.set_message(message);
    }
}

impl Drop for State {
    fn drop(&mut self) {
        if let Some(bar) = &self.bar {
            bar.finish_and_clear();
            BARS.remove(bar);
        }
    }
}

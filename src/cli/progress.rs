//! The progress bar.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::console::wants_colour;
use crate::base::units::duration;
use crate::batch::Observer;
use crate::engine::{Monitor, Quiet};
use crate::output::terminal::printable;
use crate::scenario::Scenario;

const STEPS: u64 = 1000;
/// Also the time before the bar first shows, so that quick tables do not flicker.
const REDRAW: Duration = Duration::from_millis(200);

pub struct Progress {
    pub quiet: bool,
}

impl Observer for Progress {
    fn begin(&self, scenario: &Scenario, subject: &str) -> Box<dyn Monitor + '_> {
        self.task(&format!("{}/{subject}", scenario.name()))
    }
}

impl Progress {
    pub fn task(&self, label: &str) -> Box<dyn Monitor> {
        if self.quiet {
            return Box::new(Quiet);
        }
        let (label, now) = (printable(label), Instant::now());
        Box::new(Task {
            label,
            started: now,
            state: Mutex::new(State { done: 0.0, deals: 0.0, drawn: now, bar: None }),
        })
    }
}

struct Task {
    label: String,
    started: Instant,
    state: Mutex<State>,
}

struct State {
    done: f64,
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
        ProgressBar::with_draw_target(Some(STEPS), ProgressDrawTarget::stderr())
            .with_style(style)
            .with_prefix(self.label.clone())
    }
}

impl Monitor for Task {
    fn advance(&self, part: f64, deals: u64) {
        let mut state = self.state.lock().expect("no panic while progress is drawn");
        (state.done, state.deals) = (state.done + part, state.deals + deals as f64);
        if state.drawn.elapsed() < REDRAW {
            return;
        }
        state.drawn = Instant::now();
        let (done, seconds) = (state.done.min(1.0), self.started.elapsed().as_secs_f64());
        let speed = if state.deals > 0.0 { format!("{}, ", rate(state.deals / seconds)) } else { String::new() };
        let bar = state.bar.get_or_insert_with(|| self.bar());
        bar.set_position((done * STEPS as f64) as u64);
        bar.set_message(format!("{speed}{} left", duration(seconds * (1.0 - done) / done)));
    }
}

impl Drop for State {
    fn drop(&mut self) {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
    }
}

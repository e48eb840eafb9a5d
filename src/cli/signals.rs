//! Ctrl-C and SIGTERM. SIGHUP is left as it was found, so that `nohup` works.

use std::sync::Arc;
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};

use super::console::{Status, say};
use crate::base::interrupt;

/// How long the work has to notice. Planning does not look, and it has nothing to save.
const GRACE: Duration = Duration::from_millis(1500);
const TICK: Duration = Duration::from_millis(50);

/// From now on a signal asks the work to save and stop. A second one ends the process at once.
pub fn stop_gently() {
    for signal in [SIGINT, SIGTERM] {
        // Without a handler the signal still ends the process, and the last checkpoint stands.
        let _ = signal_hook::flag::register_conditional_shutdown(
            signal,
            Status::Interrupted as i32,
            Arc::clone(&interrupt::FLAG),
        );
        let _ = signal_hook::flag::register(signal, Arc::clone(&interrupt::FLAG));
    }
    std::thread::spawn(|| {
        while !interrupt::is_requested() {
            std::thread::sleep(TICK);
        }
        std::thread::sleep(GRACE);
        say("error: interrupted");
        std::process::exit(Status::Interrupted as i32);
    });
}

//! The bundled scenarios as one batch: on one thread, on two, on a simulated machine of many cores, and by an earlier
//! version.
//!
//! `DEALODDS_EARLIER` names a checkout of that version, in which `cargo build --release` has been run.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{env, fs, thread};

use crate::files::project;
use crate::harness::{Row, time, timed, times};

pub const ROWS: &[Row] = &[
    ("bundled scenarios on two threads", two_threads),
    ("bundled scenarios on 64 simulated cores", many_cores),
    ("bundled scenarios of an earlier version", earlier_version),
];

const OURS: &str = env!("CARGO_BIN_EXE_dealodds");
const ROUNDS: usize = 3;
const CORES: usize = 64;
/// Long enough for each of the threads to get several turns on two real cores.
const INTERVAL: Duration = Duration::from_millis(500);

/// The CSV files of a run, by their paths.
type Tables = BTreeMap<PathBuf, String>;

fn start(program: &Path, scenarios: &Path, threads: usize, out: &Path) -> Child {
    let mut command = Command::new(program);
    command.arg("run").arg(scenarios).arg("--out").arg(out).args(["--quiet", "--threads", &threads.to_string()]);
    command.stdout(Stdio::null()).spawn().unwrap()
}

fn tables_in(out: &Path) -> Tables {
    let paths = walkdir::WalkDir::new(out).into_iter().map(|entry| entry.unwrap().into_path());
    let paths = paths.filter(|path| path.extension().is_some_and(|extension| extension == "csv"));
    let tables: Tables =
        paths.map(|path| (path.strip_prefix(out).unwrap().to_owned(), fs::read_to_string(path).unwrap())).collect();
    assert!(!tables.is_empty(), "{} has no tables", out.display());
    tables
}

/// One way to run a batch, with its best time and its last results.
struct Side {
    program: PathBuf,
    threads: usize,
    seconds: f64,
    tables: Tables,
}

impl Side {
    fn new(program: impl Into<PathBuf>, threads: usize) -> Side {
        Side { program: program.into(), threads, seconds: f64::MAX, tables: Tables::new() }
    }

    fn run(&mut self, scenarios: &Path) {
        let out = tempfile::tempdir().unwrap();
        let (status, seconds) = timed(|| start(&self.program, scenarios, self.threads, out.path()).wait().unwrap());
        assert!(status.success());
        self.seconds = self.seconds.min(seconds);
        self.tables = tables_in(out.path());
    }
}

fn take_turns(scenarios: &Path, mut sides: [Side; 2]) -> [Side; 2] {
    for _ in 0..ROUNDS {
        sides.iter_mut().for_each(|side| side.run(scenarios));
    }
    sides
}

fn two_threads() -> String {
    let [two, one] = take_turns(&project("scenarios"), [Side::new(OURS, 2), Side::new(OURS, 1)]);
    assert!(two.tables == one.tables, "the threads change the tables");
    format!("{} | one thread | {} | {:.2}×", time(two.seconds), time(one.seconds), one.seconds / two.seconds)
}

/// The system shares the real cores evenly among the threads that have work. With a core for each, a short interval
/// would last as long as its busiest thread ran. The sum of these is the chain of work that was not divided.
fn many_cores() -> String {
    if !Path::new("/proc/self/schedstat").exists() {
        return "| this system does not give the times of threads | |".to_owned();
    }
    let out = tempfile::tempdir().unwrap();
    let mut program = start(Path::new(OURS), &project("scenarios"), CORES, out.path());
    let mut earlier = HashMap::new();
    let (mut chain, mut whole) = (0.0, 0.0);
    while program.try_wait().unwrap().is_none() {
        thread::sleep(INTERVAL);
        let mut busiest: f64 = 0.0;
        for (thread, seconds) in thread_seconds(program.id()) {
            let more = seconds - earlier.insert(thread, seconds).unwrap_or(0.0);
            busiest = busiest.max(more);
            whole += more;
        }
        chain += busiest;
    }
    assert!(program.wait().unwrap().success());
    let mut two = Side::new(OURS, 2);
    two.run(&project("scenarios"));
    assert!(tables_in(out.path()) == two.tables, "the threads change the tables");
    format!("{} | all threads' time | {} | {:.1}% of it", time(chain), time(whole), 100.0 * chain / whole)
}

/// How long each thread of a process has run.
fn thread_seconds(process: u32) -> HashMap<PathBuf, f64> {
    let threads = fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten();
    let seconds = |thread: &Path| {
        let figures = fs::read_to_string(thread.join("schedstat")).ok()?;
        let nanoseconds: f64 = figures.split(' ').next()?.parse().ok()?;
        Some(nanoseconds / 1e9)
    };
    threads.filter_map(|thread| Some((thread.path(), seconds(&thread.path())?))).collect()
}

/// On one thread, so the time is processor time.
fn earlier_version() -> String {
    let Some(checkout) = env::var_os("DEALODDS_EARLIER").map(PathBuf::from) else {
        return "| `DEALODDS_EARLIER` is not set | |".to_owned();
    };
    let sides = [Side::new(OURS, 1), Side::new(checkout.join("target/release/dealodds"), 1)];
    let [ours, theirs] = take_turns(&checkout.join("scenarios"), sides);
    assert!(ours.tables.keys().eq(theirs.tables.keys()), "the versions write different files");
    let changed = ours.tables.iter().filter(|(path, table)| theirs.tables[*path] != **table);
    for (path, _) in changed.clone() {
        eprintln!("the versions differ in {}", path.display());
    }
    assert!(10 * changed.count() < ours.tables.len(), "the versions differ in too many tables to be compared");
    times("that version", [ours.seconds, theirs.seconds])
}

//! Checkpoints, signals, and runs that end on precision or time.

use std::fs;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::support::{ACES_TABLE, Folder, Outcome, TWO_CARDS, number, project};

const PROGRAM: &str = env!("CARGO_BIN_EXE_dealodds");
pub const MIXED: &str = include_str!("../data/shards/mixed.toml");

/// The bytes of every result of the scenario `s`.
pub fn results(folder: &Folder, out: &str) -> Vec<String> {
    ["sampled.csv", "counted.csv", "swept.csv", "run.json"].map(|file| folder.read(&format!("{out}/s/{file}"))).to_vec()
}

pub fn checkpoints(folder: &Folder) -> Vec<PathBuf> {
    let paths =
        fs::read_dir(folder.path("results/.dealodds/s")).into_iter().flatten().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|end| end == "checkpoint")).collect()
}

/// Starts the program in the background, under `nohup` so that it ignores a hangup.
fn start(folder: &Folder, words: &str) -> Child {
    let mut command = Command::new(if cfg!(unix) { "nohup" } else { PROGRAM });
    command.args(cfg!(unix).then_some(PROGRAM)).args(words.split(' ')).current_dir(folder.path(""));
    command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
}

fn aces() -> Folder {
    Folder::with(&format!("{TWO_CARDS}{ACES_TABLE}"))
}

#[test]
#[ignore = "slow"]
fn a_run_killed_ten_times_ends_as_one_left_alone() {
    let (folder, mut rng) = (Folder::with(MIXED), Xoshiro256PlusPlus::seed_from_u64(1));
    // The sample grows with each start, so that every kill finds the run at work on a machine of any speed.
    let command = |round: u64| format!("run s.toml -q --threads 1 --samples {}", 20_000_001 * round);
    for round in 1..=10 {
        let mut child = start(&folder, &command(round));
        sleep(Duration::from_millis(if round % 5 == 0 {
            rng.random_range(2000..2600)
        } else {
            rng.random_range(0..400)
        }));
        child.kill().unwrap();
        child.wait().unwrap();
    }
    folder.run(&command(10)).exits(0);
    folder.run("run s.toml -q --samples 200000010 --out alone").exits(0);
    assert_eq!(results(&folder, "results"), results(&folder, "alone"));
}

#[test]
fn finished_work_is_skipped_extended_or_done_afresh() {
    let folder = Folder::with(MIXED);
    folder.run("run s.toml").exits(0);
    let first = results(&folder, "results");
    assert_eq!(folder.read("results/.dealodds/.gitignore"), "*\n");
    folder.run("run s.toml").exits(0).says("0 done, 1 skipped");
    assert!(!folder.run("run s.toml --fresh").exits(0).messages.contains("skipped"));
    assert_eq!(results(&folder, "results"), first);
    for (samples, out) in [(1_000_003, "more"), (77, "fewer")] {
        folder.run(&format!("run s.toml --samples {samples}")).exits(0);
        folder.run(&format!("run s.toml --samples {samples} --out {out}")).exits(0);
        assert_eq!(results(&folder, "results"), results(&folder, out));
    }
}

#[test]
fn stale_work_is_never_mixed_in() {
    let folder = Folder::with(MIXED);
    folder.run("run s.toml").exits(0);
    let edited = MIXED.replace("== 0", "== 1");
    for (at, (text, flags)) in
        [(MIXED, "--seed 2"), (MIXED, "--rng chacha"), (MIXED, "--set size=7"), (&edited, "")].into_iter().enumerate()
    {
        folder.write("s.toml", text);
        folder.run(&format!("run s.toml {flags} --out results")).exits(0);
        folder.run(&format!("run s.toml {flags} --out clean{at}")).exits(0);
        assert_eq!(results(&folder, "results"), results(&folder, &format!("clean{at}")), "{flags}");
    }
}

#[test]
fn verify_uses_the_work_of_run_and_reads_the_published_file_anew() {
    let claim = "[[claim]]\nname = 'c'\ntable = 't'\nfile = 'p.csv'\ncolumn = 'count'\n";
    let folder = Folder::with(&format!("{TWO_CARDS}{ACES_TABLE}{claim}"));
    folder.run("run s.toml").exits(0);
    for (count, status) in [(6, 0), (7, 1)] {
        folder.write("p.csv", format!("aces,published\n2,{count}\n"));
        folder.run("verify s.toml").exits(status).says("1 skipped");
    }
}

#[test]
fn a_cut_off_or_altered_checkpoint_is_named_and_its_work_done_again() {
    let folder = Folder::with(MIXED);
    folder.run("run s.toml").exits(0);
    let first = results(&folder, "results");
    let damages: [fn(String) -> String; 3] = [
        |text| text[..text.len() / 2].to_owned(),
        |text| text.replacen("\"deals\":\"", "\"deals\":\"1", 1),
        |_| String::new(),
    ];
    for damage in damages {
        let path = checkpoints(&folder).remove(0);
        fs::write(&path, damage(fs::read_to_string(&path).unwrap())).unwrap();
        folder.run("run s.toml").exits(0).says("is damaged").says(path.file_name().unwrap().to_str().unwrap());
        assert_eq!(results(&folder, "results"), first);
    }
}

/// The tests may themselves be started with a signal ignored. A child inherits that, but not a handler.
#[cfg(unix)]
fn stop_ignoring_signals() {
    for signal in [signal_hook::consts::SIGINT, signal_hook::consts::SIGTERM] {
        signal_hook::flag::register_conditional_default(signal, std::sync::Arc::new(true.into())).unwrap();
    }
}

#[cfg(unix)]
fn send(signal: &str, child: &Child) {
    assert!(Command::new("sh").args(["-c", &format!("kill -{signal} {}", child.id())]).status().unwrap().success());
}

/// Waits for a checkpoint that is not there yet, while the program must go on running.
#[cfg(unix)]
fn await_new_checkpoint(folder: &Folder, child: &mut Child) {
    let before = checkpoints(folder);
    while checkpoints(folder).iter().all(|path| before.contains(path)) {
        assert_eq!(child.try_wait().unwrap(), None);
        sleep(Duration::from_millis(50));
    }
}

#[cfg(unix)]
#[test]
#[ignore = "slow"]
fn a_signal_that_is_ignored_at_the_start_stays_ignored() {
    stop_ignoring_signals();
    for (ignored, heeded) in [("INT", "TERM"), ("TERM", "INT")] {
        let folder = aces();
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("trap '' {ignored}; exec \"$@\""), "sh", PROGRAM]);
        shell.args("run s.toml --method sample --samples 1e15 --threads 1".split(' '));
        let mut child = shell.current_dir(folder.path("")).stderr(Stdio::null()).spawn().unwrap();
        await_new_checkpoint(&folder, &mut child);

        send(ignored, &child);
        // A run that stops saves once more, so it takes two checkpoints to show that this one goes on.
        await_new_checkpoint(&folder, &mut child);
        await_new_checkpoint(&folder, &mut child);
        assert_eq!(child.try_wait().unwrap(), None);

        send(heeded, &child);
        assert_eq!(child.wait().unwrap().code(), Some(130));
    }
}

#[cfg(unix)]
#[test]
#[ignore = "slow"]
fn a_signal_saves_the_work_and_nohup_ignores_a_hangup() {
    stop_ignoring_signals();
    for signals in [&["INT"][..], &["TERM"], &["HUP", "TERM"]] {
        let folder = aces();
        let mut child = start(&folder, "run s.toml --method sample --samples 1e15 --threads 1");
        await_new_checkpoint(&folder, &mut child);
        let before = checkpoints(&folder);
        for signal in signals {
            sleep(Duration::from_millis(100));
            send(signal, &child);
        }
        assert_eq!(child.wait().unwrap().code(), Some(130), "{signals:?}");
        assert!(
            checkpoints(&folder).len() == 1
                && checkpoints(&folder) != before
                && !folder.path("results/s/t.csv").exists()
        );
    }
}

const QUICK_CLAIM: &str = "[[claim]]\nname = 'quick'\nvalue = 'P(len(hand & aces) == 2)'\npublished = '1/221'\n";

/// A claim on a deal of its own, with these `[run]` settings.
fn claim_on_hands(name: &str, deal: &str, value: &str, settings: &str) -> String {
    format!(
        "[[claim]]\nname = '{name}'\ndeal = {{ {deal} }}\nvalue = '{value}'\npublished = '1'\nrun = {{ {settings} }}\n"
    )
}

/// A count that takes hours.
fn slow_claim() -> String {
    claim_on_hands("slow", "a = 5, b = 4", "E(strength(a) + hcp(b) * len(b & hearts))", "method = 'enumerate'")
}

#[cfg(unix)]
#[test]
fn quick_verdicts_are_shown_and_saved_before_a_slow_claim_and_outlive_a_signal() {
    use std::io::{BufRead, BufReader};
    stop_ignoring_signals();
    for (signal, status) in [("INT", Some(130)), ("KILL", None)] {
        let folder = Folder::with(&format!("{TWO_CARDS}{}{QUICK_CLAIM}", slow_claim()));
        folder.write("later.toml", format!("{TWO_CARDS}{QUICK_CLAIM}"));
        let mut command = Command::new(PROGRAM);
        command.args(["verify", "s.toml", "later.toml", "--threads", "1"]).current_dir(folder.path(""));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        while !folder.path("results/claims.csv").exists() && child.try_wait().unwrap().is_none() {
            sleep(Duration::from_millis(50));
        }
        send(signal, &child);
        assert_eq!(child.wait().unwrap().code(), status);

        let lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
        assert_eq!(lines.filter(|line| line.contains("quick") && line.contains("confirmed")).count(), 2);
        assert_eq!(
            folder.csv("results/claims.csv").pick("scenario claim verdict passed"),
            ["s slow unchecked false", "s quick confirmed true", "later quick confirmed true"]
        );
    }
}

#[test]
fn a_claim_that_is_refused_or_runs_out_of_time_costs_only_its_own_verdict() {
    let beats = "P(strength(a) > strength(b) > strength(c) > strength(d))";
    let hopeless = claim_on_hands("slow", "a = 7, b = 7, c = 7, d = 7", beats, "method = 'exact'");
    for (claim, flags, cause) in
        [(hopeless, "", "too large to count"), (slow_claim(), "--time-limit 0.2s", "time limit")]
    {
        let folder = Folder::with(&format!("{TWO_CARDS}{claim}{QUICK_CLAIM}"));
        let printed = folder.run(&format!("verify s.toml --format csv {flags}")).exits(2).says(cause).out;
        assert_eq!(printed, folder.read("results/claims.csv"));
        let claims = folder.csv("results/claims.csv");
        assert_eq!(claims.pick("claim verdict"), ["slow unchecked", "quick confirmed"]);
        assert!(claims.rows[0]["note"].contains(cause));

        folder.run(&format!("report s.toml --deals 0 {flags}")).exits(1).says("1 of 2 claims passed");
    }
}

/// With no time left, no claim is quick.
#[test]
fn claims_that_are_put_off_give_the_same_file() {
    let sampled = claim_on_hands("sampled", "a = 5", "E(strength(a))", "method = 'sample', samples = 100");
    let folder = Folder::with(&format!("{TWO_CARDS}{sampled}{QUICK_CLAIM}"));
    folder.run("verify s.toml --time-limit 0.000001ms --out late").exits(1).says("Still to check");
    folder.run("verify s.toml").exits(1);
    assert_eq!(folder.read("late/claims.csv"), folder.read("results/claims.csv"));
}

#[test]
fn two_runs_on_one_folder_leave_the_results_of_one() {
    let folder = Folder::with(MIXED);
    let expected = [1, 2].map(|seed| {
        folder.run(&format!("run s.toml --seed {seed} --out alone")).exits(0);
        results(&folder, "alone")
    });
    let children = [1, 2, 1, 2].map(|seed| start(&folder, &format!("run s.toml --seed {seed} --fresh")));
    assert!(children.map(|mut child| child.wait().unwrap().success()) == [true; 4]);
    assert!(expected.contains(&results(&folder, "results")));
}

#[test]
fn precision_stops_alike_on_any_threads_and_the_count_repeats_it() {
    let folder = aces();
    let run = |flags: &str| folder.run(&format!("run s.toml --method sample --format csv --fresh {flags}")).csv();
    for (precision, is_relative) in [("0.0003", false), ("1%", true)] {
        let table = run(&format!("--precision {precision} --threads 1"));
        let width = |row| {
            (number(row, "ci_high") - number(row, "ci_low"))
                / 2.0
                / if is_relative { 0.01 * number(row, "probability") } else { 0.0003 }
        };
        let widest = table.rows.iter().map(width).fold(0.0, f64::max);
        assert!((0.9..=1.0).contains(&widest), "{widest}");
        assert!(folder.read("results/s/run.json").contains(&format!("\"samples\": {}", table.rows[0]["total"])));
        assert_eq!(run(&format!("--precision {precision} --threads 7")), table);
        assert_eq!(run(&format!("--samples {}", table.rows[0]["total"])), table);
    }
    folder.run("run s.toml --precision 1% --shard 1/2").exits(2);
}

#[test]
fn a_cell_with_no_hits_is_not_precise() {
    let folder =
        Folder::with("deck = 'bridge'\ndeal.hand = 13\n[[table]]\nname = 't'\nvalues = 'P(len(hand & spades) == 13)'");
    let outcome = folder.run("run s.toml --method sample --precision 0.01 --samples 3e6 --format csv");
    assert_eq!(outcome.says("not reached within 3,000,000 samples").csv().pick("samples"), ["3000000"]);
}

#[test]
fn a_time_limit_is_shared_and_says_what_was_reached() {
    let folder = aces();
    folder.write("other.toml", folder.read("s.toml"));
    folder
        .run("run s.toml other.toml --method sample --time-limit 0.6s")
        .exits(0)
        .says("the time limit ended the sample at");
    for name in ["s", "other"] {
        let table = folder.csv(&format!("results/{name}/t.csv"));
        assert_eq!(
            folder
                .run(&format!(
                    "run {name}.toml --table t --method sample --format csv --samples {}",
                    table.rows[0]["total"]
                ))
                .csv(),
            table
        );
    }
}

#[test]
fn a_count_that_runs_out_of_time_is_no_result_and_goes_on_later() {
    let folder = Folder::with("deck = 'poker'\ndeal.hand = 7\n[[table]]\nname = 't'\nby = 'category(hand)'");
    folder.run("run s.toml --method enumerate --threads 1 --time-limit 1ms").exits(2).says("the time limit came with");
    assert!(!folder.path("results/s/t.csv").exists() && checkpoints(&folder).len() == 1);
    assert_eq!(
        folder.run("run s.toml --method enumerate --format csv").csv().pick("count")[..2],
        ["23294460", "58627800"]
    );
}

#[cfg(unix)]
#[test]
fn a_disk_that_takes_no_more_loses_no_result() {
    let folder = Folder::with(MIXED);
    folder.run("run s.toml").exits(0);
    let first = results(&folder, "results");
    // A limit on the size of files makes writes fail part of the way, as a full disk does.
    let mut limited = assert_cmd::Command::new("sh");
    limited.current_dir(folder.path("")).args([
        "-c",
        "trap '' XFSZ; ulimit -f 2; exec \"$0\" run s.toml --seed 2",
        PROGRAM,
    ]);
    Outcome::of(&mut limited).exits(3).says("cannot write");
    assert_eq!(results(&folder, "results"), first);
    assert_eq!(fs::read_dir(folder.path("results/s")).unwrap().count(), 4);
    folder.write("file", "");
    folder.run("run s.toml --out file/results").exits(3).says("cannot write");
}

#[test]
fn a_batch_ends_with_a_summary() {
    let folder = aces();
    folder.run("run s.toml").exits(0);
    folder.write("bad.toml", "dek = 'poker'");
    folder.write("new.toml", folder.read("s.toml"));
    folder.run("run .").exits(2).says("1 done, 1 skipped as done before, 1 failed.\n  bad: unknown key `dek`");
}

#[test]
#[ignore = "slow"]
fn more_samples_than_32_bits_hold_are_honoured() {
    let table = aces().run("run s.toml --method sample --samples 4294967300 --format csv").csv();
    assert_eq!(table.rows.iter().map(|row| number(row, "count")).sum::<f64>(), 4_294_967_300.0);
    assert!(
        table.rows[0]["total"] == "4294967300"
            && (number(&table.rows[0], "probability") - 1128.0 / 1326.0).abs() < 3e-5
    );
}

/// The fixture must never be written again: it stands for what users have stored.
#[test]
fn a_checkpoint_of_format_1_is_still_read() {
    let folder = Folder::with(&fs::read_to_string(project("tests/data/format_1/s.toml")).unwrap());
    for entry in fs::read_dir(project("tests/data/format_1/checkpoints")).unwrap().map(Result::unwrap) {
        folder.write(&format!("results/.dealodds/s/{}", entry.file_name().display()), fs::read(entry.path()).unwrap());
    }
    folder.run("run s.toml").exits(0).says("1 skipped");
    for table in ["sampled.csv", "counted.csv"] {
        assert_eq!(
            folder.read(&format!("results/s/{table}")),
            fs::read_to_string(project("tests/data/format_1").join(table)).unwrap()
        );
    }
}

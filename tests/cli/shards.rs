//! `--shard` and `merge`.

use std::fs;

use crate::long_runs::{MIXED, results};
use crate::support::{Folder, Outcome, project};

fn sharded(count: u64) -> Folder {
    let folder = Folder::with(MIXED);
    (1..=count).for_each(|shard| {
        drop(folder.run(&format!("run s.toml --shard {shard}/{count} --out parts/{shard}")).exits(0))
    });
    folder
}

#[test]
fn merged_shards_are_the_bytes_of_one_run() {
    let whole = Folder::with(MIXED);
    whole.run("run s.toml").exits(0);
    for count in [1, 3, 16] {
        let folder = sharded(count);
        fs::rename(folder.path("s.toml"), folder.path("elsewhere")).unwrap();
        folder.run("merge parts --out merged").exits(0);
        assert_eq!(results(&folder, "merged"), results(&whole, "results"), "{count}");
        folder.write("s.toml", MIXED);
        folder.run("run s.toml --out merged").exits(0).says("1 skipped");
    }
}

#[test]
fn verify_judges_merged_claims_without_computing() {
    let folder = Folder::with(MIXED);
    ["1/2", "2/2"]
        .into_iter()
        .for_each(|shard| drop(folder.run(&format!("verify s.toml --shard {shard} --out parts")).exits(0)));
    folder.run("merge parts --out merged").exits(0);
    folder.run("verify s.toml --out merged").exits(0).says("1 skipped");
    folder.run("verify s.toml").exits(0);
    assert_eq!(folder.read("merged/claims.csv"), folder.read("results/claims.csv"));
}

#[test]
fn shards_that_do_not_make_one_run_are_named_and_nothing_is_written() {
    const SECOND: &str = "parts/2/s/tables-2-of-3.shard";
    let folder = sharded(3);
    let good = folder.read(SECOND);
    let refused = |folders: &str, cause: &str| {
        folder.run(&format!("merge {folders} --out merged")).exits(2).says(cause);
        assert!(!folder.path("merged/s").exists());
        folder.write(SECOND, &good);
    };
    folder.write(SECOND, good.replace('\n', "\r\n"));
    folder.run("merge parts --out copied").exits(0);
    refused("parts/1", "missing: 2/3, 3/3");
    folder.write("copy/again.shard", &good);
    refused("parts copy", "shard 2/3 is there twice: parts/2/s/tables-2-of-3.shard and copy/again.shard");
    folder.write(SECOND, &good[..good.len() - 9]);
    refused("parts", "tables-2-of-3.shard is damaged");
    folder.write(SECOND, good.replacen("shard 2 ", "shard 3 ", 1));
    refused("parts", "is of format 3");
    folder.run("run s.toml --shard 2/3 --out parts/2 --seed 2").exits(0);
    refused("parts", "they differ in the seed");
    folder.write("s.toml", MIXED.replace("== 0", "== 1"));
    folder.run("run s.toml --shard 2/3 --out parts/2").exits(0);
    refused("parts", "they differ in the scenario");
}

#[test]
fn a_shard_is_numbered_from_one() {
    for shard in ["0/2", "3/2", "2", "1/0", "a/b"] {
        Folder::with(MIXED).run(&format!("run s.toml --shard {shard}")).exits(2).says("expected I/N");
    }
}

/// The fixture must never be written again: it stands for what users have stored.
#[test]
fn shards_of_format_1_are_still_merged() {
    let (folder, fixture) = (Folder::new(), project("tests/data/format_1"));
    Outcome::of(folder.command("merge --out merged").arg(fixture.join("shards"))).exits(0);
    for table in ["sampled.csv", "counted.csv"] {
        assert_eq!(folder.read(&format!("merged/s/{table}")), fs::read_to_string(fixture.join(table)).unwrap());
    }
}

/// `scripts/run-slurm`, with stand-ins for Slurm's commands.
#[cfg(unix)]
mod slurm {
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    /// Runs a job at once. Its id is its line in the file `jobs`. It refuses the job that `REFUSED` numbers.
    const SBATCH: &str = r#"#!/bin/sh
set -e
tasks=1 dependency=none
while [ "$1" != /dev/stdin ]; do
    case $1 in
        --array) tasks=${2#1-} ;;
        --dependency) dependency=$2 ;;
    esac
    shift
done
shift
echo "$tasks $dependency" >>jobs
id=$(grep -c . jobs)
[ "$id" != "$REFUSED" ]
cat >job
for task in $(seq "$tasks"); do
    SLURM_ARRAY_TASK_ID=$task SLURM_CPUS_PER_TASK=1 sh job "$@" >&2
done
echo "$id;cluster"
"#;

    /// `config` is what `scontrol show config` prints.
    fn submit(folder: &Folder, shards: &str, config: &str, refused: &str) -> Outcome {
        let commands = [
            ("bin/sbatch", SBATCH),
            ("bin/scontrol", "#!/bin/sh\necho \"$CONFIG\""),
            ("bin/scancel", "#!/bin/sh\necho \"$@\" >cancelled"),
        ];
        for (name, script) in commands {
            folder.write(name, script);
            fs::set_permissions(folder.path(name), fs::Permissions::from_mode(0o755)).unwrap();
        }
        let mut script = assert_cmd::Command::new(project("scripts/run-slurm"));
        script.args([shards, "out", "s.toml"]).current_dir(folder.path(""));
        script.env("PATH", format!("{}:{}", folder.path("bin").display(), std::env::var("PATH").unwrap()));
        script.env("DEALODDS", env!("CARGO_BIN_EXE_dealodds")).env("CONFIG", config).env("REFUSED", refused);
        Outcome::of(&mut script)
    }

    #[test]
    fn more_shards_than_an_array_holds_go_into_several() {
        for config in ["MaxArraySize     = 4", "MaxArraySize = 99\nSchedulerParameters = defer,max_array_tasks=3"] {
            let folder = Folder::with(MIXED);
            assert_eq!(submit(&folder, "7", config, "none").exits(0).out, "1 2 3 4\n");
            assert_eq!(folder.read("jobs"), "3 none\n3 none\n1 none\n1 afterok:1:2:3\n");
            folder.run("run s.toml --out alone").exits(0);
            assert_eq!(results(&folder, "out"), results(&folder, "alone"));
        }
    }

    #[test]
    fn an_array_holds_a_thousand_shards_unless_the_cluster_says_otherwise() {
        let folder = Folder::with(MIXED);
        submit(&folder, "1001", "", "1").exits(1);
        assert_eq!(folder.read("jobs"), "1000 none\n");
    }

    #[test]
    fn what_the_cluster_cannot_hold_is_refused_before_anything_is_submitted() {
        let folder = Folder::with(MIXED);
        submit(&folder, "50", "MaxJobCount = 50", "none").exits(2).says("MaxJobCount");
        submit(&folder, "2", "MaxArraySize = 0", "none").exits(2).says("no job arrays");
        assert!(!folder.path("jobs").exists());
    }

    #[test]
    fn a_refusal_cancels_the_arrays_before_it() {
        let folder = Folder::with(MIXED);
        submit(&folder, "3", "MaxArraySize = 2", "3").exits(1).says("are cancelled");
        assert_eq!(folder.read("cancelled"), "1 2\n");
    }
}

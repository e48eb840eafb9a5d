//! The readers of checkpoints and shards.

use std::fs;
use std::path::Path;

use proptest::prelude::*;

use super::mutate::{hostile, mutated};
use crate::base::digest::hex_digest;
use crate::batch::{Checkpoints, Runner, gather};
use crate::engine::Ledger;
use crate::output::View;
use crate::testing::search;
use crate::{Options, Scenario};

const SCENARIO: &str = include_str!("../../../tests/data/format_1/s.toml");
const NAME: &str = "0729020329b9f524-954a8e0a84fc2a7c.checkpoint";
const CHECKPOINT: &str =
    include_str!("../../../tests/data/format_1/checkpoints/0729020329b9f524-954a8e0a84fc2a7c.checkpoint");
const SHARDS: [&str; 2] = [
    include_str!("../../../tests/data/format_1/shards/tables-1-of-2.shard"),
    include_str!("../../../tests/data/format_1/shards/tables-2-of-2.shard"),
];

/// The file with a first line that fits whatever follows it, which no accident would give it.
fn sealed_anew(kind: &str, file: &str) -> String {
    let body = format!("{}\n", file.split_once('\n').unwrap_or_default().1.trim_end());
    format!("dealodds {kind} 1 {}\n{body}", hex_digest(body.as_bytes()))
}

fn open(out: &Path, scenario: &Scenario, file: &str) -> Checkpoints {
    let folder = out.join(".dealodds/s");
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join(NAME), file).unwrap();
    Checkpoints::open(out, scenario, false).unwrap()
}

fn compute(scenario: &Scenario, options: &Options, ledger: &dyn Ledger) -> bool {
    let tables = Runner::new(options, &options.listener).and_then(|runner| runner.keeping(ledger).run(scenario));
    for table in tables.iter().flatten() {
        assert_eq!(table.to_csv().lines().count(), table.rows().count() + 1);
        assert!(View::of(table, "", 10).rows.len() <= 10);
    }
    tables.is_ok()
}

#[test]
fn any_change_to_a_checkpoint_is_noticed() {
    let (out, scenario) = (tempfile::tempdir().unwrap(), Scenario::parse("s", SCENARIO).unwrap());
    search(200, prop_oneof![Just(CHECKPOINT.to_owned()), hostile(&[CHECKPOINT])], |file| {
        let is_accepted = !open(out.path(), &scenario, &file).is_empty();
        assert!(!is_accepted || file.split_whitespace().eq(CHECKPOINT.split_whitespace()));
        is_accepted
    });
}

#[test]
fn so_is_any_change_to_a_shard() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("2.shard"), SHARDS[1]).unwrap();
    search(200, prop_oneof![Just(SHARDS[0].to_owned()), hostile(&[SHARDS[0]])], |file| {
        fs::write(folder.path().join("1.shard"), &file).unwrap();
        let is_accepted = gather(&[folder.path().to_owned()]).iter().all(Result::is_ok);
        assert!(!is_accepted || file.split_whitespace().eq(SHARDS[0].split_whitespace()));
        is_accepted
    });
}

#[test]
fn a_forged_checkpoint_causes_no_panic() {
    let (out, scenario) = (tempfile::tempdir().unwrap(), Scenario::parse("s", SCENARIO).unwrap());
    search(250, mutated(&[CHECKPOINT]), |file| {
        let checkpoints = open(out.path(), &scenario, &sealed_anew("checkpoint", &file));
        !checkpoints.is_empty() && compute(&scenario, &Options::new().threads(1), &checkpoints)
    });
}

#[test]
fn nor_does_a_forged_shard() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("2.shard"), SHARDS[1]).unwrap();
    search(250, mutated(&[SHARDS[0]]), |file| {
        fs::write(folder.path().join("1.shard"), sealed_anew("shard", &file)).unwrap();
        let runs = gather(&[folder.path().to_owned()]);
        runs.iter()
            .all(|run| run.as_ref().is_ok_and(|run| compute(&run.scenario, &run.options.clone().threads(1), run)))
    });
}

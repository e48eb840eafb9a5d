//! `--shard` and `merge`.

use std::fs;

use sha2::{Digest, Sha256};

use crate::long_runs::{MIXED, results};
use crate::support::{Folder, Outcome, project};

fn sharded(count: u64) -> Folder {
    let folder = Folder::with(MIXED);
    (1..=count).for_each(|shard| {
        drop(folder.run(&format!("run s.toml --shard {shard}/{count} --out parts/{shard}")).exits(0))
    });
    folder
}

/// Gives a shard an older stream number, with a valid seal.
fn restream(folder: &Folder, name: &str) {
    let text = folder.read(name);
    let body = text.split_once('\n').unwrap().1.replace("\"stream\":1,", "\"stream\":0,");
    let digest: String = Sha256::digest(&body).iter().map(|byte| format!("{byte:02x}")).collect();
    folder.write(name, format!("dealodds shard 1 {digest}\n{body}"));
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
    folder.write(SECOND, good.replacen("shard 1 ", "shard 2 ", 1));
    refused("parts", "is of format 2");
    restream(&folder, SECOND);
    refused("parts", "tables-2-of-3.shard are not parts of one run: they differ in the stream number");
    folder.run("run s.toml --shard 2/3 --out parts/2 --seed 2").exits(0);
    refused("parts", "they differ in the seed");
    folder.write("s.toml", MIXED.replace("== 0", "== 1"));
    folder.run("run s.toml --shard 2/3 --out parts/2").exits(0);
    refused("parts", "they differ in the scenario");
}

#[test]
fn shards_of_another_stream_merge_with_their_own_kind_and_go_no_further() {
    let folder = sharded(2);
    (1..=2).for_each(|shard| restream(&folder, &format!("parts/{shard}/s/tables-{shard}-of-2.shard")));
    folder.run("merge parts --out merged").exits(0);
    assert!(folder.read("merged/s/run.json").contains("\"stream\": 0"));
    assert!(!folder.run("run s.toml --out merged").exits(0).messages.contains("skipped"));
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

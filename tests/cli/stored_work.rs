//! Checkpoints and shards of earlier releases, for each kind of plan. The fixtures' README says how they were made.

use std::fs;
use std::path::PathBuf;

use itertools::Itertools;
use num_rational::BigRational;
use num_traits::One;
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::long_runs::checkpoints;
use crate::support::{Csv, Folder, Outcome, number, project};

const SHARDS: [usize; 3] = [1, 2, 3];

/// A change to each stored record.
type Edit = fn(&mut Value);

struct Fixture(PathBuf);

impl Fixture {
    fn new(release: &str, name: &str) -> Fixture {
        Fixture(project("tests/data/format_1").join(release).join(name))
    }

    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.0.join(file)).unwrap()
    }

    fn stored(&self, file: &str, edit: Option<Edit>) -> String {
        edit.map_or(self.read(file), |edit| edit_records(&self.read(file), edit))
    }

    /// With the checkpoint that lies in one of its folders.
    fn with_checkpoint(&self, within: &str, edit: Option<Edit>) -> Folder {
        let names = fs::read_dir(self.0.join(within)).unwrap().map(|entry| entry.unwrap().file_name());
        let names = names.map(|name| name.into_string().unwrap()).filter(|name| name.ends_with(".checkpoint"));
        let name = names.exactly_one().unwrap();
        let folder = Folder::with(&self.read("s.toml"));
        folder.write(&format!("results/.dealodds/s/{name}"), self.stored(&format!("{within}/{name}"), edit));
        folder
    }

    /// Only the first shard is edited.
    fn with_shards(&self, shards: &[usize], edit: Option<Edit>) -> Folder {
        let folder = Folder::with(&self.read("s.toml"));
        for &shard in shards {
            let name = format!("tables-{shard}-of-3.shard");
            folder.write(&format!("parts/s/{name}"), self.stored(&name, edit.filter(|_| shard == 1)));
        }
        folder
    }

    #[track_caller]
    fn assert_as_released(&self, folder: &Folder) {
        assert_eq!(folder.read("results/s/t.csv"), self.read("t.csv"));
        let version = format!("\"version\": \"{}\"", env!("CARGO_PKG_VERSION"));
        assert_eq!(
            folder.read("results/s/run.json"),
            self.read("run.json").replace("\"version\": \"0.1.0\"", &version)
        );
    }
}

/// Changes the content of a stored file, and seals the file again with the SHA-256 of that.
fn resealed(sealed: &str, edit: impl FnOnce(&mut Value)) -> String {
    let (first_line, body) = sealed.split_once('\n').unwrap();
    let (kind_and_format, _old_digest) = first_line.rsplit_once(' ').unwrap();
    let mut content: Value = serde_json::from_str(body).unwrap();
    edit(&mut content);
    let body = format!("{content}\n");
    let digest = Sha256::digest(&body).iter().map(|byte| format!("{byte:02x}")).join("");
    format!("{kind_and_format} {digest}\n{body}")
}

pub fn edit_records(sealed: &str, edit: impl Fn(&mut Value)) -> String {
    resealed(sealed, |content| content["records"].as_array_mut().unwrap().iter_mut().for_each(edit))
}

/// Changes what a record holds, so that the result shows whether it was used.
fn alter(record: &mut Value) {
    for measure in record["summary"]["measures"].as_array_mut().unwrap() {
        for group in measure.as_array_mut().unwrap() {
            let sum = group[1]["sums"].as_array_mut().unwrap().last_mut().unwrap();
            let stored: BigRational = sum.as_str().unwrap().parse().unwrap();
            *sum = (stored - BigRational::one()).to_string().into();
        }
    }
    let Some(states) = record.get_mut("states") else { return };
    let add_one = |number: &mut Value| *number = (number.as_u64().unwrap() + 1).into();
    let layers = states["layers"].as_array_mut().unwrap();
    if layers.is_empty() {
        return add_one(states["position"].as_array_mut().unwrap().last_mut().unwrap());
    }
    for group in layers.iter_mut().flat_map(|layer| layer.as_array_mut().unwrap()) {
        add_one(&mut group["ways"][0]);
    }
}

/// The words of a record must not matter to its use.
fn alter_and_reword(record: &mut Value) {
    alter(record);
    record["plan"]["explanation"]["reason"] = "as another release puts it".into();
}

/// Runs a command that must find the stored work of use as it is.
#[track_caller]
fn run_without_redoing(folder: &Folder, words: &str) -> Outcome {
    let outcome = folder.run(words).exits(0);
    assert!(!outcome.messages.contains("done again") && !outcome.messages.contains("undone"), "{}", outcome.messages);
    outcome
}

fn check_resuming(fixture: &Fixture) {
    let folder = fixture.with_checkpoint(".", None);
    run_without_redoing(&folder, "run s.toml");
    fixture.assert_as_released(&folder);

    let folder = fixture.with_checkpoint(".", Some(alter_and_reword));
    run_without_redoing(&folder, "run s.toml");
    assert_ne!(fixture.read("altered.csv"), fixture.read("t.csv"), "the alteration must show");
    assert_eq!(folder.read("results/s/t.csv"), fixture.read("altered.csv"));
}

fn check_merging(fixture: &Fixture) {
    let folder = fixture.with_shards(&SHARDS, None);
    run_without_redoing(&folder, "merge parts");
    fixture.assert_as_released(&folder);
    folder.run("run s.toml").exits(0).says("1 skipped");

    let folder = fixture.with_shards(&SHARDS, Some(alter_and_reword));
    run_without_redoing(&folder, "merge parts");
    assert_ne!(folder.read("results/s/t.csv"), fixture.read("t.csv"));
}

/// The new shard is computed in a folder of its own, as on another machine. Both its ends must meet the old ones.
fn check_completing(fixture: &Fixture, flags: &str) {
    let folder = fixture.with_shards(&[1, 3], None);
    folder.run(&format!("run s.toml --shard 2/3 --out parts/new {flags}")).exits(0);
    run_without_redoing(&folder, "merge parts");
    fixture.assert_as_released(&folder);
}

fn check_opening(fixture: &Fixture) {
    let folder = fixture.with_checkpoint("finished", None);
    folder.run("run s.toml").exits(0).says("1 skipped");
    fixture.assert_as_released(&folder);

    // It is now stored as today's work is, and so outlives an edit.
    assert!(
        checkpoints(&folder).iter().all(|path| fs::read_to_string(path).unwrap().starts_with("dealodds checkpoint 2"))
    );
    folder.write("s.toml", format!("# A comment.\n{}", fixture.read("s.toml")));
    folder.run("run s.toml").exits(0).says("1 skipped");
    assert_eq!(folder.read("results/s/t.csv"), fixture.read("t.csv"));
}

/// The new table is a sample of the same size and of the same thing, but of other deals.
#[track_caller]
fn assert_near(folder: &Folder, fixture: &Fixture) {
    let (new, old) = (folder.csv("results/s/t.csv"), Csv::parse(&fixture.read("t.csv")));
    assert_eq!(new.pick("total"), old.pick("total"));
    assert_ne!(new.pick("count"), old.pick("count"));
    for (new, old) in new.rows.iter().zip(&old.rows) {
        let difference = number(new, "probability") - number(old, "probability");
        assert!(difference.abs() < 6.0 * number(old, "std_error"), "{new:?} is not {old:?}");
    }
}

/// A test for each fixture, so that a failure names the kind of plan.
macro_rules! test_fixtures {
    ($release:ident, $also:expr, $($name:ident),* $(,)?) => {
        mod $release {
            use super::*;
            $(
                #[test]
                fn $name() {
                    let fixture = Fixture::new(stringify!($release), stringify!($name));
                    check_resuming(&fixture);
                    check_merging(&fixture);
                    check_completing(&fixture, "");
                    let also: fn(&Fixture) = $also;
also(&fixture);
                }
            )*
        }
    };
}

test_fixtures!(
    first_release,
    |_| (),
    convolution,
    direct_draw,
    enumerate,
    hand_by_hand,
    lump,
    parts_convolution_first,
    parts_convolution_last,
    poker_classes,
    rejection,
    sampled_neighbours,
    shared_zone,
    up_to_suits,
);

test_fixtures!(
    second_release,
    check_opening,
    alike_seats,
    board_by_board,
    convolution_states,
    counted_beside_sample,
    parts,
    showdown,
    staged_sample,
);

/// Its game can be counted now.
mod lookahead {
    use super::*;

    fn fixture() -> Fixture {
        Fixture::new("second_release", "lookahead")
    }

    #[test]
    fn stored_work_stays_a_sample() {
        check_opening(&fixture());
        check_resuming(&fixture());
        check_merging(&fixture());
    }

    #[test]
    fn a_new_sample_has_the_same_deals() {
        let folder = Folder::with(&fixture().read("s.toml"));
        folder.run("run s.toml --method sample").exits(0);
        assert_eq!(folder.read("results/s/t.csv"), fixture().read("t.csv"));
    }
}

/// The technique has other states now.
mod step_by_step {
    use super::*;

    fn fixture() -> Fixture {
        Fixture::new("second_release", "step_by_step")
    }

    #[test]
    fn finished_work_is_used() {
        check_opening(&fixture());
        check_merging(&fixture());
    }

    #[test]
    fn an_unfinished_count_is_begun_again() {
        let folder = fixture().with_checkpoint(".", Some(alter_and_reword));
        folder.run("run s.toml").exits(0).says("done again");
        fixture().assert_as_released(&folder);
    }

    #[test]
    fn a_new_shard_can_be_merged_with_old_ones() {
        let folder = fixture().with_shards(&[1, 3], None);
        folder.run("run s.toml --shard 2/3 --out parts/new").exits(0);
        folder.run("merge parts").exits(0);
        fixture().assert_as_released(&folder);
    }
}

/// A new job of this kind has a later stream.
mod sampled_ranges {
    use super::*;

    fn fixture() -> Fixture {
        Fixture::new("first_release", "sampled_ranges")
    }

    #[test]
    fn stored_work_goes_on_under_its_own_stream() {
        check_resuming(&fixture());
        check_merging(&fixture());
    }

    #[test]
    fn a_new_run_has_the_later_stream_unless_the_first_is_asked_for() {
        let folder = Folder::with(&fixture().read("s.toml"));
        folder.run("run s.toml").exits(0);
        assert!(folder.read("results/s/run.json").contains("\"stream\": 4"));
        assert_near(&folder, &fixture());

        folder.run("run s.toml --stream 1").exits(0);
        fixture().assert_as_released(&folder);
    }

    #[test]
    fn a_new_shard_completes_old_ones_only_under_their_stream() {
        check_completing(&fixture(), "--stream 1");

        let folder = fixture().with_shards(&[1, 2], None);
        folder.run("run s.toml --shard 3/3 --out parts").exits(0);
        folder.run("merge parts").exits(2).says("the stream number, which `--stream` sets").says("`--stream 1`");
    }
}

/// Its sampler has gone.
mod stream_2 {
    use super::*;

    fn fixture() -> Fixture {
        Fixture::new("second_release", "stream_2")
    }

    #[test]
    fn finished_work_is_used() {
        check_opening(&fixture());
        check_merging(&fixture());
    }

    #[test]
    fn an_unfinished_sample_keeps_its_sums_and_goes_on_with_other_deals() {
        let folder = fixture().with_checkpoint(".", None);
        folder.run("run s.toml").exits(0);
        assert_near(&folder, &fixture());
        assert!(folder.read("results/s/run.json").contains("the rest was drawn in stream 4"));

        let altered = fixture().with_checkpoint(".", Some(alter_and_reword));
        altered.run("run s.toml").exits(0);
        assert_ne!(altered.read("results/s/t.csv"), folder.read("results/s/t.csv"));
    }

    #[test]
    fn a_new_sample_cannot_have_it() {
        let folder = Folder::with(&fixture().read("s.toml"));
        folder.run("run s.toml --stream 2").exits(2).says("a release whose latest stream is 2");
    }

    #[test]
    fn shards_with_one_missing_are_computed_again_as_the_message_says() {
        let folder = fixture().with_shards(&[1, 2], None);
        folder.run("run s.toml --shard 3/3 --out parts").exits(0);
        folder.run("merge parts").exits(2).says("compute the shards of stream 2 again with this release");
        for shard in [1, 2] {
            folder.run(&format!("run s.toml --shard {shard}/3 --out parts")).exits(0);
        }
        folder.run("merge parts").exits(0);
        assert_near(&folder, &fixture());
    }
}

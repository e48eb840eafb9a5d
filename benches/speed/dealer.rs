//! The bridge no-trump question, for the product and for Debian's `dealer`.

use std::io::Write;
use std::process::{Command, Stdio};

pub const SCENARIO: &str = r#"
deck = "bridge"
given = ["15 <= hcp(north) <= 17", "shape(north) in ['4-3-3-3', '4-4-3-2', '5-3-3-2']", "len(south & spades) >= 5"]
deal = { north = 13, south = 13 }
table = [{ name = "t", by = { points = "hcp(south)" } }]
"#;
pub const MISSING: &str = "| `dealer` is not installed | |";

/// Generates a million deals. Gives how many were accepted and South's mean points, or `None` with no `dealer`.
pub fn million() -> Option<(u64, f64)> {
    let script = "generate 1000000\nproduce 1000000\n\
                  condition hcp(north) >= 15 and hcp(north) <= 17 and shape(north, any 4333 + any 4432 + any 5332) \
                  and spades(south) >= 5\naction frequency \"points\" (hcp(south), 0, 37)\n";
    let start =
        |program| Command::new(program).args(["-s", "1"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().ok();
    let mut child = ["dealer", "/usr/games/dealer"].into_iter().find_map(start)?;
    child.stdin.take()?.write_all(script.as_bytes()).unwrap();
    let output = String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();
    let row = |line: &str| match line.split_whitespace().collect::<Vec<_>>()[..] {
        [points, count] => points.parse::<u64>().ok().zip(count.parse::<u64>().ok()),
        _ => None,
    };
    let (accepted, points) =
        output.lines().filter_map(row).fold((0, 0), |(all, sum), (points, count)| (all + count, sum + points * count));
    Some((accepted, points as f64 / accepted as f64))
}

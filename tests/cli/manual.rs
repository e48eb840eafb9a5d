//! Runs every example of the README and the docs. docs/architecture.md gives the convention.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::{Folder, Outcome, project};

fn copy_scenarios(folder: &Folder) {
    for entry in ["scenarios", "overnight"].into_iter().flat_map(|top| walkdir::WalkDir::new(project(top))) {
        let path = entry.unwrap().into_path();
        if path.is_file() {
            folder.write(path.strip_prefix(project("")).unwrap().to_str().unwrap(), fs::read(&path).unwrap());
        }
    }
}

fn pages() -> Vec<PathBuf> {
    let docs = fs::read_dir(project("docs")).unwrap().map(|entry| entry.unwrap().path());
    docs.filter(|page| page.extension().is_some_and(|end| end == "md")).chain([project("README.md")]).collect()
}

fn run_example(folder: &Folder, example: &str) {
    let (line, shown) = example.split_once('\n').unwrap();
    let status = line.split_once("# exit status ").map_or(0, |(_, status)| status.parse().unwrap());
    let printed = Outcome::of(folder.command("").args(shlex::split(line).unwrap())).exits(status).out;
    let (printed, shown) = (printed.trim_end(), shown.trim_end());
    let is_as_shown =
        shown.strip_prefix("…\n").map_or(shown.is_empty() || printed == shown, |end| printed.ends_with(end));
    assert!(is_as_shown, "{line}\n{printed}");
}

/// A command that is too long or needs too much to be run here.
fn check_shell_line(folder: &Folder, line: &str) {
    let words = shlex::split(line).unwrap();
    let flags = match words[0].as_str() {
        "cargo" | "npm" | "pip" | "python3" => return,
        "nohup" => &words[3..],
        script => {
            assert!(project(script).is_file(), "{line}");
            if script.starts_with("scripts/run-") { &words[1..] } else { &[] }
        }
    };
    let help = folder.run("run --help").exits(0).out;
    assert!(
        flags.iter().filter(|word| word.starts_with("--")).all(|flag| help.contains(&format!("{flag} "))),
        "{line}"
    );
}

/// Returns the number of commands that it ran.
fn run_page(page: &Path) -> usize {
    let (text, folder, mut commands) = (fs::read_to_string(page).unwrap(), Folder::new(), 0);
    copy_scenarios(&folder);
    for (language, body) in text.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap()) {
        let name = body.lines().next().and_then(|line| line.strip_prefix("# "));
        match (language, name.filter(|name| name.ends_with(&format!(".{language}")))) {
            ("console", _) => {
                commands += body.split("$ dealodds ").skip(1).map(|own| run_example(&folder, own)).count()
            }
            // The tests of the Python package run these.
            ("pycon", _) if page.ends_with("python.md") => {}
            ("sh", _) => body.lines().for_each(|line| check_shell_line(&folder, line)),
            ("toml" | "csv" | "txt", Some(name)) => {
                folder.write(name, body);
                assert!(language != "toml" || dealodds::Scenario::load(folder.path(name)).is_ok(), "{name}");
            }
            _ => panic!("{} has a block that cannot be run:\n{body}", page.display()),
        }
    }
    commands
}

#[test]
#[ignore = "slow"]
fn every_example_runs_and_prints_what_it_shows() {
    let commands: usize = pages().iter().map(|page| run_page(page)).sum();
    assert!(commands >= 40, "only {commands} examples were found");
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let anchor = |heading: &str| {
        heading
            .trim_start_matches(['#', ' '])
            .to_lowercase()
            .replace(|c: char| !c.is_alphanumeric() && !" -_".contains(c), "")
            .replace(' ', "-")
    };
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        for link in text.split("](").skip(1).map(|rest| rest.split(')').next().unwrap()) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_heading = || {
                fs::read_to_string(&target)
                    .unwrap()
                    .lines()
                    .any(|line| line.starts_with('#') && anchor(line) == heading)
            };
            assert!(target.exists() && (heading.is_empty() || has_heading()), "{}: {link}", page.display());
        }
    }
}

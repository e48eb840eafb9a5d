//! Runs every example of the README and the docs. docs/architecture.md gives the convention.

use std::fs;
use std::path::Path;

use crate::support::{Folder, Outcome, project};

/// Splits a command line as a shell does, for the quoting that the examples use.
fn words(line: &str) -> Vec<String> {
    let (mut words, mut word, mut quote) = (Vec::new(), None::<String>, None);
    for character in line.chars() {
        match (quote, character) {
            (None, ' ') => words.extend(word.take()),
            (None, '\'' | '"') => (quote, word) = (Some(character), word.or(Some(String::new()))),
            (Some(open), _) if open == character => quote = None,
            _ => word.get_or_insert_default().push(character),
        }
    }
    words.into_iter().chain(word).collect()
}

fn copy_scenarios(folder: &Folder) {
    for entry in ["scenarios", "overnight"].into_iter().flat_map(|top| walkdir::WalkDir::new(project(top))) {
        let path = entry.unwrap().into_path();
        if path.is_file() {
            folder.write(path.strip_prefix(project("")).unwrap().to_str().unwrap(), fs::read(&path).unwrap());
        }
    }
}

/// Returns the number of commands that it ran.
fn run_page(page: &Path) -> usize {
    let (text, folder, mut commands) = (fs::read_to_string(page).unwrap(), Folder::new(), 0);
    copy_scenarios(&folder);
    for (language, body) in text.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n')) {
        let file = body
            .lines()
            .next()
            .and_then(|line| line.strip_prefix("# "))
            .filter(|name| name.ends_with(&format!(".{language}")));
        if let Some(name) = file {
            folder.write(name, body);
            assert!(
                language != "toml" || dealodds::Scenario::load(folder.path(name)).is_ok(),
                "{}: {name}",
                page.display()
            );
        }
        for example in body.split("$ dealodds ").skip(1).filter(|_| language == "console") {
            let (line, shown) = example.split_once('\n').unwrap();
            let outcome = Outcome::of(folder.command("").args(words(line))).exits(0);
            assert!(
                shown.is_empty() || outcome.out.trim_end() == shown.trim_end(),
                "{}: {line}\n{}",
                page.display(),
                outcome.out
            );
            commands += 1;
        }
    }
    commands
}

#[test]
fn every_example_runs_and_prints_what_it_shows() {
    let pages = fs::read_dir(project("docs")).unwrap().map(|entry| entry.unwrap().path()).chain([project("README.md")]);
    let commands: usize =
        pages.filter(|page| page.extension().is_some_and(|end| end == "md")).map(|page| run_page(&page)).sum();
    assert!(commands >= 15, "only {commands} examples were found");
}

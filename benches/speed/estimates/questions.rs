//! What is measured, and the questions that come from files.

use std::fs;
use std::path::PathBuf;

use dealodds::{Options, Scenario};
use walkdir::WalkDir;

use crate::files::{one_for_each_table, project};

/// A scenario with one table and no claims.
pub struct Question {
    pub name: String,
    pub text: String,
    /// Where the files are that it names, such as a deck list.
    pub folder: PathBuf,
    pub expected: Expected,
    /// Whether it is left out when its estimate is long.
    pub is_optional: bool,
}

impl Question {
    pub fn scenario(&self) -> Result<Scenario, dealodds::Error> {
        let mut scenario = Scenario::parse("question", &self.text)?;
        let side_files: Vec<String> = scenario.side_files().into_iter().map(str::to_owned).collect();
        for file in side_files {
            scenario.attach(&file, fs::read(self.folder.join(&file)).unwrap())?;
        }
        Ok(scenario)
    }
}

/// What the result is checked against.
pub enum Expected {
    /// This file of `results/`.
    Published(PathBuf),
    /// A small sample with another seed.
    LikeASample,
    /// The formulas are identities, whose value is 1.
    AllOnes,
    /// No table, but an error that says that it has too many rows.
    TooManyRows,
}

struct ScenarioFile {
    name: String,
    text: String,
    folder: PathBuf,
}

fn scenario_files(folder: &str) -> Vec<ScenarioFile> {
    let mut files = Vec::new();
    for entry in WalkDir::new(project(folder)).sort_by_file_name() {
        let path = entry.unwrap().into_path();
        if path.extension().is_some_and(|end| end == "toml") {
            let name = path.file_stem().unwrap().display().to_string();
            let folder = path.parent().unwrap().to_owned();
            files.push(ScenarioFile { name, text: fs::read_to_string(&path).unwrap(), folder });
        }
    }
    files
}

/// Every table of the bundled scenarios that can do without the other tables of its file.
pub fn bundled() -> Vec<Question> {
    let mut questions = Vec::new();
    for file in scenario_files("scenarios") {
        for text in one_for_each_table(&file.text) {
            let document: toml::Table = text.parse().unwrap();
            let name = format!("{}/{}", file.name, document["table"][0]["name"].as_str().unwrap());
            let expected = Expected::Published(project(&format!("results/{name}.csv")));
            let folder = file.folder.clone();
            let question = Question { name: format!("bundled/{name}"), text, folder, expected, is_optional: false };
            match question.scenario().and_then(|scenario| dealodds::plan(&scenario, &Options::new())) {
                Ok(_) => questions.push(question),
                Err(error) => eprintln!("left out: {name} alone: {}", error.message()),
            }
        }
    }
    questions
}

/// Questions that are short to write, and on which a planner can go far wrong.
pub fn hard_for_the_planner() -> Vec<Question> {
    let mut questions = Vec::new();
    for ScenarioFile { name, text, folder } in scenario_files("benches/speed/estimates/planner") {
        let expected = if name == "too_many_rows" { Expected::TooManyRows } else { Expected::LikeASample };
        questions.push(Question { name: format!("planner/{name}"), text, folder, expected, is_optional: false });
    }
    questions
}

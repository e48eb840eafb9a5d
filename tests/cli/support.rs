//! Runs the program in a temporary folder, and reads what it writes.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use assert_cmd::Command;
use itertools::Itertools;
use tempfile::TempDir;

/// Two cards from 52, which tests can count by hand: 1326 deals, of which 1128, 192 and 6 have 0, 1 and 2 aces.
pub const TWO_CARDS: &str = "deck = 'poker'\ndeal = { hand = 2 }\n";
pub const ACES_TABLE: &str = "[[table]]\nname = 't'\nby = { aces = 'len(hand & aces)' }\n";

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn toml_files(folder: &str) -> Vec<PathBuf> {
    let paths = walkdir::WalkDir::new(project(folder)).sort_by_file_name().into_iter();
    let paths = paths.map(|entry| entry.unwrap().into_path());
    let files = paths.filter(|path| path.extension().is_some_and(|end| end == "toml")).collect_vec();
    assert!(!files.is_empty(), "no scenarios in {folder}");
    files
}

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Folder {
        Folder(TempDir::new().unwrap())
    }

    /// A folder with one scenario, `s.toml`.
    pub fn with(scenario: &str) -> Folder {
        let folder = Folder::new();
        folder.write("s.toml", scenario);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|cause| panic!("{name}: {cause}"))
    }

    pub fn csv(&self, name: &str) -> Csv {
        Csv::parse(&self.read(name))
    }

    /// `words` are split at spaces; an argument that has some goes in `arg`.
    pub fn command(&self, words: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_dealodds"));
        command.current_dir(self.0.path()).env_remove("DEALODDS_VECTOR").args(words.split_whitespace());
        command
    }

    pub fn run(&self, words: &str) -> Outcome {
        Outcome::of(&mut self.command(words))
    }
}

#[derive(Debug)]
pub struct Outcome {
    pub status: Option<i32>,
    pub out: String,
    pub messages: String,
}

impl Outcome {
    pub fn of(command: &mut Command) -> Outcome {
        let (output, text) = (command.output().unwrap(), |bytes| String::from_utf8(bytes).unwrap());
        Outcome { status: output.status.code(), out: text(output.stdout), messages: text(output.stderr) }
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Outcome {
        assert_eq!(self.status, Some(status), "{}\n{}", self.out, self.messages);
        self
    }

    #[track_caller]
    pub fn says(self, words: &str) -> Outcome {
        assert!(self.messages.contains(words), "no `{words}` in:\n{}", self.messages);
        self
    }

    #[track_caller]
    pub fn csv(self) -> Csv {
        Csv::parse(&self.exits(0).out)
    }
}

pub type Row = HashMap<String, String>;

#[derive(Debug, PartialEq)]
pub struct Csv {
    pub header: Vec<String>,
    pub rows: Vec<Row>,
}

impl Csv {
    pub fn parse(text: &str) -> Csv {
        let mut reader = csv::Reader::from_reader(text.as_bytes());
        let header = reader.headers().unwrap().iter().map(str::to_owned).collect_vec();
        let row = |record: csv::StringRecord| header.iter().cloned().zip(record.iter().map(str::to_owned)).collect();
        let rows = reader.records().map(|record| row(record.unwrap())).collect();
        Csv { header, rows }
    }

    /// The named columns of every row, joined by spaces.
    pub fn pick(&self, columns: &str) -> Vec<String> {
        self.rows.iter().map(|row| columns.split(' ').map(|column| &row[column]).join(" ")).collect()
    }
}

/// The values of a formula for each row of a file under `tests/data`, whose columns are its parameters.
pub fn for_each_row(deck: &str, file: &str, formula: &str) -> (Csv, Vec<String>) {
    let text = fs::read_to_string(project(&format!("tests/data/{file}"))).unwrap();
    let (_source, rows) = text.split_once('\n').unwrap();
    let reference = Csv::parse(rows);
    let mut scenario = format!("deck = '{deck}'\n[[table]]\nname = 't'\nvalues = {{ found = \"{formula}\" }}\n");
    for (number, row) in reference.rows.iter().enumerate() {
        scenario += &format!("[[case]]\nname = 'row {number}'\n");
        row.iter().for_each(|(column, cell)| scenario += &format!("of_{column} = '{cell}'\n"));
    }
    let values = table(&scenario, "").pick("value");
    (reference, values)
}

#[track_caller]
pub fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap_or_else(|_| panic!("no number under `{column}` in {row:?}"))
}

/// The one table of a scenario.
#[track_caller]
pub fn table(scenario: &str, flags: &str) -> Csv {
    Folder::with(scenario).run(&format!("run s.toml --format csv {flags}")).csv()
}

pub fn ask(flags: &str, arguments: &[&str]) -> Outcome {
    Outcome::of(Folder::new().command(&format!("ask --format csv {flags}")).args(arguments))
}

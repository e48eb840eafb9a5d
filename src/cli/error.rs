//! Mistakes in a command that its parser cannot see.

use std::path::PathBuf;

use crate::base::error::BadInput;

#[derive(Debug, thiserror::Error)]
pub enum CommandError {
    #[error("`--format csv` takes one table, and there are {0}")]
    SeveralTables(usize),
    #[error("no scenario has a {what} `{name}`")]
    NoSuch { what: &'static str, name: String },
    #[error("there is no `[[claim]]` to check")]
    NoClaims,
    #[error("a shard needs a folder to be written to")]
    ShardWithoutFolder,
    #[error("with `--set` the results are not the scenarios' own, so the report needs a folder of its own")]
    ReportWithoutFolder,
    #[error("{} is there already", .0.display())]
    FileExists(PathBuf),
    #[error("expected {expected} cards for {whose}, found {found}")]
    CardCount { expected: usize, whose: &'static str, found: usize },
    #[error("expected three lines of cards, found {0}")]
    LineCount(usize),
}

impl BadInput for CommandError {}

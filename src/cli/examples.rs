//! `dealodds examples`

use std::path::PathBuf;

use clap::Args;

use super::bundled::Bundled;
use super::console::say;
use super::error::CommandError;
use crate::base::error::{BadInput, Result};
use crate::base::text;
use crate::batch::write_new_file;
use crate::output::terminal::printable;

#[derive(Args)]
#[command(after_help = "Examples:\n  dealodds examples scenarios\n  dealodds examples overnight --overnight")]
pub struct Examples {
    /// The folder to write them to, with a folder for each game inside
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Write the long scenarios instead, whose results are large or slow
    #[arg(long)]
    overnight: bool,
    /// Say nothing unless something is wrong
    #[arg(long, short)]
    quiet: bool,
}

impl Examples {
    pub fn execute(self) -> Result<()> {
        let files = if self.overnight { Bundled::overnight() } else { Bundled::quick() };
        let placed = files.iter().map(|file| (self.folder.join(file.path()), file.text().replace("\r\n", "\n")));
        let (present, missing): (Vec<_>, Vec<_>) = placed.partition(|(path, _)| path.symlink_metadata().is_ok());
        // Everything is looked at first, so that a refusal leaves the folder as it was.
        let is_same =
            |(path, bundled): &&(PathBuf, String)| text::read_file(path).is_ok_and(|own| own.text == *bundled);
        if let Some((path, _)) = present.iter().find(|file| !is_same(file)) {
            let help = "it differs from the bundled one, so nothing was written; move it away, or name another folder";
            return Err(CommandError::FileExists(path.clone()).error().help(help));
        }
        missing.iter().try_for_each(|(path, text)| write_new_file(path, text))?;
        if !self.quiet {
            let scenarios = files.iter().filter_map(|file| file.scenario_name()).count();
            say(&printable(&format!(
                "{scenarios} scenarios are in {}. Give that folder to `dealodds run`, `verify` or `report`.",
                self.folder.display()
            )));
        }
        Ok(())
    }
}

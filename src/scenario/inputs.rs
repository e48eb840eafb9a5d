//! Where on disk a scenario's side files are.

use std::path::PathBuf;

use super::Scenario;

impl Scenario {
    /// The path that each of the [side files](Scenario::side_files) is read from.
    pub(crate) fn side_file_paths(&self) -> Vec<PathBuf> {
        let path_of = |written: &str| match self.attached.get(written) {
            // A document that was read from a file is named after it.
            Some(document) => PathBuf::from(&document.name),
            None => self.folder.join(written),
        };
        self.side_files().into_iter().map(path_of).collect()
    }
}
